//! Host files.

use glslgen::{ErrorKind, Host, Profile, Target};

use crate::{accepted, host, ir, switched_on, table};

/// What a user of version 1 may have stored.
const VERSION_1: [&str; 2] =
    [include_str!("version1-opengl.toml"), include_str!("version1-vulkan.toml")];

#[test]
fn version_1_keeps_every_key_and_value() {
    for file in VERSION_1 {
        let read = Host::from_toml(file).unwrap();
        let mut known = Vec::from_iter(read.to_toml().lines().map(String::from));
        for line in file.lines().skip(1).filter(|line| !line.is_empty()) {
            if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                known =
                    table(&read, name).iter().map(|it| format!("{} = {}", it.0, it.1)).collect();
            } else {
                assert!(known.iter().any(|it| it == line), "{line} is lost");
            }
        }
    }
}

#[test]
fn version_1_has_its_meaning() {
    let [opengl, vulkan] = VERSION_1.map(|file| Host::from_toml(file).unwrap());
    assert_eq!((opengl.target(), vulkan.target()), (Target::OpenGl, Target::Vulkan));
    assert_eq!(opengl.clone().with_profile(Profile::Compatibility), opengl);
    assert_eq!(
        opengl.clone().with_subgroup_sizes(32, 32).with_storage_buffer_alignment(16),
        opengl
    );
    assert_eq!(opengl.clone().with_quirk("keeps_stale_distances", true).unwrap(), opengl);
    assert_eq!(opengl.clone().without_extension("GL_ARB_shader_stencil_export"), opengl);
    assert_eq!(vulkan.clone().with_feature("four_offset_gather", false).unwrap(), vulkan);
    assert_eq!((opengl.limits().capture_components, opengl.limits().min_texel_offset), (127, -8));
    let shader = accepted(&opengl, &ir("entry compute main workgroup(1) {}"));
    assert!(shader.glsl().starts_with("#version 460"));
}

#[test]
fn every_host_reads_back() {
    for name in Host::names() {
        let named = Host::named(name).unwrap();
        let changed = (named.clone().with_profile(Profile::Compatibility))
            .without_extension("GL_KHR_shader_subgroup_basic")
            .with_subgroup_sizes(16, 64)
            .with_subtexel_bits(4)
            .with_feature("geometry_shaders", false)
            .and_then(|it| it.with_quirk("loses_builtins_in_tessellation", true));
        for host in [named, changed.unwrap()] {
            assert_eq!(Host::from_toml(&host.to_toml()).unwrap(), host, "{name}");
        }
    }
}

#[test]
fn every_key_is_optional() {
    assert_eq!(Host::from_toml("").unwrap(), Host::portable(Target::OpenGl));
    assert_eq!(
        Host::from_toml("version = 1\ntarget = 'vulkan'").unwrap(),
        Host::portable(Target::Vulkan)
    );
    assert_eq!(host(Target::Vulkan, "[limits]"), Host::portable(Target::Vulkan));
    assert_eq!(host(Target::Vulkan, "base = 'llvmpipe'"), Host::named("llvmpipe").unwrap());
}

#[test]
fn a_file_changes_its_base_only_where_it_says() {
    let file = "base = 'nvidia-vulkan'\nsubgroup_sizes = [32, 64]
        [extensions]\nGL_NV_viewport_array2 = false
        [features]\nfloat64 = false\n[limits]\ndraw_buffers = 4";
    let base = Host::named("nvidia-vulkan").unwrap();
    let mut limits = base.limits().clone();
    limits.draw_buffers = 4;
    let expected = base.with_subgroup_sizes(32, 64).without_extension("GL_NV_viewport_array2");
    assert_eq!(
        host(Target::OpenGl, file),
        expected.with_limits(limits).with_feature("float64", false).unwrap()
    );
    let ballots =
        host(Target::OpenGl, "base = 'opengl-4.5'\nextensions.GL_ARB_shader_ballot = true");
    assert_eq!(switched_on(&ballots, "extensions"), ["GL_ARB_shader_ballot"]);
}

#[test]
fn a_file_as_people_save_and_type_it_is_the_same_host() {
    let clean = "base = \"lavapipe\"\nvulkan_version = \"1.2\"\n[limits]\ndraw_buffers = 4\n";
    for typed in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.to_uppercase(),
        clean.replace('_', "-").replace('\n', "  # why\n\n"),
        clean.replace("\"1.2\"", "1.2"),
    ] {
        assert_eq!(host(Target::OpenGl, &typed), host(Target::OpenGl, clean), "{typed}");
    }
}

#[test]
fn a_fault_gets_its_line_and_the_nearest_valid_choice() {
    let faults = [
        ("version = 2", "the latest is 1"),
        ("taget = 'vulkan'", "the nearest is \"target\""),
        ("target = 'vulcan'", "the nearest is \"vulkan\""),
        ("base = 'lavapip'", "the nearest is \"lavapipe\""),
        ("base = 'llvmpipe'\ntarget = 'vulkan'", "the nearest target is \"opengl\""),
        ("glsl_version = 410", "no text in GLSL 410 for OpenGL; the nearest is 450"),
        ("target = 'vulkan'\nglsl_version = 450", "the nearest is 460"),
        ("glsl_version = '450'", "must be an integer"),
        ("profile = 'compat'", "the nearest is \"compatibility\""),
        ("target = 'vulkan'\nprofile = 'core'", "a host for Vulkan has no profile"),
        ("vulkan_version = '1.3'", "a host for OpenGL has no vulkan_version"),
        ("target = 'vulkan'\nvulkan_version = '1.0'", "the nearest is \"1.1\""),
        ("target = 'vulkan'\nvulkan_version = 1.0", "the nearest is \"1.1\""),
        ("subgroup_sizes = [64, 32]", "the nearest is [32, 64]"),
        ("subgroup_sizes = [8, 33]", "the nearest is 32"),
        ("subgroup_sizes = [0, 8]", "the nearest is 1"),
        ("subgroup_sizes = [8]", "needs 2 values"),
        ("storage_buffer_alignment = 60", "the nearest is 64"),
        ("storage_buffer_alignment = 4294967295", "the nearest is 65536"),
        ("subtexel_bits = 40", "the nearest is 16"),
        ("[extensions]\nGL_ARB_shader_balot = true", "the nearest is \"GL_ARB_shader_ballot\""),
        ("[extensions]\nGL_EXT_multiview = true", "GL_EXT_multiview is not for OpenGL"),
        ("[extensions]\nGL_ARB_shader_ballot = 1", "must be true or false"),
        ("extensions = ['GL_ARB_shader_ballot']", "must be a table"),
        (
            "base = 'opengl-4.5'\n[extensions]\nGL_KHR_shader_subgroup_vote = true",
            "needs GL_KHR_shader_subgroup_basic = true",
        ),
        ("[features]\nfloat46 = false", "the nearest is \"float64\""),
        (
            "[features]\ngeometry_shaders = false\ngeometry_streams = true",
            "needs geometry_shaders = true",
        ),
        ("[quirks]\nreject_passthrough = true", "the nearest is \"rejects_passthrough\""),
        ("[limits]\ndraw_bufers = 4", "the nearest is \"draw_buffers\""),
        ("[limits]\ndraw_buffers = -1", "must be from 0"),
        ("[limits]\ndraw_buffers = 4\nDraw_Buffers = 5", "twice"),
        ("[limits]\nmin_texel_offset = 8", "the nearest is 0"),
        ("[limits]\nmax_gather_offset = -1", "the nearest is 0"),
        ("[limits]\ndraw_buffers = ", "line"),
    ];
    for (lines, hint) in faults {
        let error = Host::from_toml(&format!("# a host\n\n{lines}\n")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
        assert_eq!(error.position(), Some(lines.lines().count() as u32 + 2), "{error}");
        assert!(error.to_string().contains(hint), "{error}");
    }
}
