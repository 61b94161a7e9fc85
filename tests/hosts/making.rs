//! The built-in hosts, and those that are made from what a driver lists.

use glslgen::{ErrorKind, Host, Limits, Profile, Target};

use crate::harness::Stage;
use crate::support::{self, Spirv};
use crate::{accepted, host, ir, refused, switched_on};

fn opengl(version: (u32, u32), names: &[&str]) -> Host {
    Host::opengl(version, names, Limits::default()).unwrap()
}

fn vulkan(version: (u32, u32), names: &[&str]) -> Host {
    Host::vulkan(version, names, Limits::default()).unwrap()
}

/// What a Vulkan device has beyond the barest.
fn gained(names: &[&str]) -> Vec<String> {
    let all =
        |host: &Host| [switched_on(host, "extensions"), switched_on(host, "features")].concat();
    let bare = all(&vulkan((1, 1), &[]));
    all(&vulkan((1, 1), names)).into_iter().filter(|it| !bare.contains(it)).collect()
}

#[test]
fn a_wrong_name_gets_the_nearest() {
    let error = Host::named("opengl4.5").unwrap_err().to_string();
    assert!(error.contains("the nearest is \"opengl-4.5\""), "{error}");
    assert_eq!(Host::named("OpenGL-4.5").unwrap(), Host::named("opengl-4.5").unwrap());
}

#[test]
fn the_core_hosts_are_those_of_drivers_without_extensions() {
    let core = Host::named("opengl-4.5").unwrap();
    assert_eq!(core, opengl((4, 5), &[]).with_limits(core.limits().clone()));
    assert!(switched_on(&core, "extensions").is_empty());
    let features = "geometryShader tessellationShader sampleRateShading imageCubeArray multiview \
        vertexPipelineStoresAndAtomics fragmentStoresAndAtomics shaderImageGatherExtended \
        shaderTessellationAndGeometryPointSize shaderStorageImageMultisample shaderDrawParameters \
        shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat shaderFloat64 \
        shaderInt64 shaderInt16 shaderResourceResidency shaderResourceMinLod storageBuffer16BitAccess";
    let core = Host::named("vulkan-1.1").unwrap();
    let made = Host::vulkan((1, 1), features.split(' '), core.limits().clone()).unwrap();
    assert_eq!(core, made.with_subgroup_operations(0xff));
}

#[test]
fn opengl_takes_the_extensions_that_it_knows() {
    let listed =
        ["GL_KHR_debug", "GL_ARB_shader_ballot", "GL_KHR_shader_subgroup", "GL_EXT_multiview", ""];
    let host = opengl((4, 6), &listed);
    assert_eq!(
        switched_on(&host, "extensions"),
        ["GL_KHR_shader_subgroup_basic", "GL_ARB_shader_ballot"]
    );
    // GL_SUBGROUP_FEATURE_BASIC_BIT_KHR, ARITHMETIC and QUAD.
    let kinds = switched_on(&host.with_subgroup_operations(0x1 | 0x4 | 0x80), "extensions");
    let kinds = kinds.iter().filter_map(|it| it.strip_prefix("GL_KHR_shader_subgroup_"));
    assert_eq!(Vec::from_iter(kinds), ["basic", "arithmetic", "quad"]);
}

#[test]
fn vulkans_names_give_extensions_of_glsl_and_features() {
    assert_eq!(gained(&["VK_KHR_swapchain", "depthClamp", "GL_ARB_shader_ballot"]), [""; 0]);
    assert_eq!(gained(&["VK_NV_viewport_array2"]), ["GL_NV_viewport_array2"]);
    assert_eq!(gained(&["VK_EXT_transform_feedback"]), ["transform_feedback"]);
    assert_eq!(gained(&["shaderFloat64"]), ["float64"]);
    assert_eq!(gained(&["shader_float64"]), ["float64"]);
    assert_eq!(gained(&["GL_EXT_texture_shadow_lod"]), ["GL_EXT_texture_shadow_lod"]);
    // Each is a part of what one switch stands for.
    assert_eq!(gained(&["shaderFloat16", "geometryStreams", "runtimeDescriptorArray"]), [""; 0]);
}

#[test]
fn the_text_has_the_hosts_version() {
    let shader = ir("entry vertex main {}");
    for (host, line) in [
        (opengl((4, 5), &[]), "#version 450\n"),
        (opengl((4, 6), &[]), "#version 460\n"),
        (host(Target::OpenGl, "glsl_version = 460\nprofile = 'compatibility'"), "#version 460\n"),
        (vulkan((1, 1), &[]), "#version 460\n"),
    ] {
        assert!(accepted(&host, &shader).glsl().starts_with(line));
    }
}

#[test]
fn a_version_that_is_too_old_is_refused_by_name() {
    let error = Host::opengl((4, 1), [""], Limits::default()).unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("OpenGL 4.1"));
    let error = Host::vulkan((1, 0), [""], Limits::default()).unwrap_err();
    assert!(error.to_string().contains("Vulkan 1.0"));
    assert_eq!(vulkan((2, 0), &[]), vulkan((1, 4), &[]));
}

#[test]
fn vulkans_version_caps_the_spirv() {
    let source =
        "#extension GL_ARB_shader_viewport_layer_array : require\nvoid main() { gl_Layer = 1; }";
    let source = Spirv::glsl_for("vulkan1.2", Stage::Vertex, source).bytes();
    for (version, spirv) in [("1.1", 0x0001_0300), ("1.2", 0x0001_0500), ("1.4", 0x0001_0500)] {
        let host = host(Target::Vulkan, &format!("vulkan_version = '{version}'"));
        assert_eq!(support::compile(&accepted(&host, &source))[1], spirv);
    }
}

#[test]
fn a_constant_that_needs_vulkan_1_2_is_refused_on_1_1() {
    let shader =
        ir("const small: u32 = specialization(0, 4)\nconst large: u64 = convert(small):u64
        storage_buffer x: u64 binding(0)\nentry compute main workgroup(1) { x = large }");
    assert_eq!(
        support::compile(&accepted(&Host::portable(Target::Vulkan), &shader))[1],
        0x0001_0500
    );
    let error = refused(&Host::named("vulkan-1.1").unwrap(), &shader);
    assert!(error.to_string().contains("Vulkan 1.2") && error.position() == Some(4), "{error}");
}

#[test]
fn nvidia_has_native_passthrough_in_the_compatibility_profile_only() {
    let source = "#extension GL_NV_geometry_shader_passthrough : require
        layout(triangles) in;
        layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
        void main() { gl_Layer = 1; }";
    let source = Spirv::glsl(Stage::Geometry, source).bytes();
    let is_native = |profile| {
        let host = Host::named("nvidia-opengl").unwrap().with_profile(profile);
        accepted(&host, &source).glsl().contains("GL_NV_geometry_shader_passthrough")
    };
    assert_eq!([Profile::Core, Profile::Compatibility].map(is_native), [false, true]);
}

#[test]
fn what_builds_on_something_goes_with_it() {
    let host = Host::portable(Target::Vulkan).without_extension("GL_KHR_shader_subgroup_basic");
    assert!(
        !switched_on(&host, "extensions").iter().any(|it| it.starts_with("GL_KHR_shader_subgroup"))
    );
    let host = host.with_feature("transform_feedback", false).unwrap();
    assert!(!switched_on(&host, "features").contains(&"geometry_streams".into()));
    let error = host.with_feature("geometry_streams", true).unwrap_err();
    assert!(error.to_string().contains("transform_feedback"), "{error}");
}
