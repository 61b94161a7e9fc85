//! Smaller extensions and features, on hosts without them.

use glslgen::{Options, ResourceKind, Target};

use crate::harness::{Job, Resource, Slot, Stage};
use crate::scaffold::*;
use crate::support::TARGETS;

fn fragment(extensions: &[&str], source: &str) -> Vec<u8> {
    glsl(Stage::Fragment, extensions, &format!("layout(location = 0) out vec4 color; {source}"))
        .bytes()
}

#[test]
fn derivative_control() {
    let source = |kind: &str| {
        let body = format!("dFdx{kind}(f), dFdy{kind}(f), fwidth{kind}(f), 1");
        fragment(
            &[],
            &format!(
                "void main() {{ float f = dot(gl_FragCoord.xy, vec2(2, -3)); color = vec4({body}); }}"
            ),
        )
    };
    for (kind, expected) in [("Fine", &["derivative-coarsened"][..]), ("Coarse", &[])] {
        for target in TARGETS {
            let run = draw(
                &Job::fullscreen(2, 2),
                &source(kind),
                &lacking(target, &["derivative_control"]),
            );
            assert!(!run.shaders[1].glsl().contains(kind));
            assert_eq!(codes(&run.shaders[1]), expected);
            assert_eq!(run.pixels(), [[2., -3., 5., 1.]; 4]);
        }
    }
}

#[test]
fn stencil_export_is_dropped_with_consent() {
    let extension = "GL_ARB_shader_stencil_export";
    for color in ["3", "gl_FragStencilRefARB"] {
        let source = format!(
            "void set() {{ gl_FragStencilRefARB = 3; }} void main() {{ set(); color = vec4({color}); }}"
        );
        let source = fragment(&[&extension[3..]], &source);
        for target in TARGETS {
            let options = lacking(target, &[extension]);
            assert_refused(&source, &options, &[extension, "allow store-dropped"]);
            let run = draw(&Job::fullscreen(1, 1), &source, &allowing(options, "store-dropped"));
            assert!(!run.shaders[1].glsl().contains("tencil"));
            assert_eq!(
                (run.pixels(), codes(&run.shaders[1])),
                (vec![[3.; 4]], vec!["store-dropped"])
            );
        }
    }
}

#[test]
fn post_depth_coverage_leaves_the_early_tests() {
    let extension = "GL_ARB_post_depth_coverage";
    for (color, expected) in [("1", &[][..]), ("gl_SampleMaskIn[0]", &["coverage-approximated"])] {
        let source =
            format!("layout(post_depth_coverage) in; void main() {{ color = vec4({color}); }}");
        let source = fragment(&[&extension[3..]], &source);
        for target in TARGETS {
            let run = draw(&Job::fullscreen(1, 1), &source, &lacking(target, &[extension]));
            let text = run.shaders[1].glsl();
            assert!(
                text.contains("layout(early_fragment_tests) in;") && !text.contains("post_depth")
            );
            assert_eq!(codes(&run.shaders[1]), expected);
            assert_eq!(run.pixels(), [[1.; 4]]);
        }
    }
}

#[test]
fn without_variable_rates_a_fragment_is_one_pixel() {
    let extensions = [
        "GL_EXT_fragment_shading_rate",
        "GL_EXT_fragment_invocation_density",
        "GL_EXT_device_group",
    ];
    let source = "void main() {
        color = vec4(gl_ShadingRateEXT + gl_DeviceIndex, gl_FragSizeEXT.y, gl_FragSizeEXT.x, gl_FragInvocationCountEXT);
    }";
    let source = fragment(&extensions.map(|name| &name[3..]), source);
    for target in TARGETS {
        let run = draw(&Job::fullscreen(1, 1), &source, &lacking(target, &extensions));
        assert_eq!((run.pixels(), codes(&run.shaders[1])), (vec![[0., 1., 1., 1.]], vec![]));
    }
    let vertex = "void main() { gl_Position = vec4(1); gl_PrimitiveShadingRateEXT = 5; }";
    let vertex = glsl(Stage::Vertex, &[&extensions[0][3..]], vertex).bytes();
    assert_refused(&vertex, &Options::default(), &[extensions[0], "allow store-dropped"]);
    assert!(!emit(&vertex, &allowing(Options::default(), "store-dropped")).glsl().contains("Rate"));
}

#[test]
fn the_view_index_is_a_uniform_on_vulkan_too() {
    let source = fragment(&["EXT_multiview"], "void main() { color = vec4(gl_ViewIndex); }");
    let options = lacking(Target::Vulkan, &["GL_EXT_multiview"]);
    let shader = emit(&source, &options);
    assert_eq!(codes(&shader), ["view-index-as-uniform"]);
    let block = shader.reflection().resources().next().unwrap();
    assert_eq!(block.kind(), ResourceKind::UniformBuffer);
    assert_eq!(
        Vec::from_iter(block.members().map(|it| (it.name(), it.offset()))),
        [("viewIndex", 0)]
    );
    let slot = block.binding().map(|it| Slot::vulkan(it.set, it.slot)).unwrap();
    let job = Job::fullscreen(1, 1).bind(slot, Resource::uniform(&[2, 0, 0, 0]));
    assert_eq!(draw(&job, &source, &options).pixels(), [[2.; 4]]);
}

#[test]
fn the_devices_clock_serves_for_the_subgroups() {
    let [own, device] = ["GL_ARB_shader_clock", "GL_EXT_shader_realtime_clock"];
    let source = "void main() {
        uint start = clock2x32ARB().x;
        for (uint k = 0; k < i[0]; k++) { atomicAdd(o[1], k); }
        o[0] = uint(clock2x32ARB().x != start);
    }";
    let source = kernel(1, &[&own[3..]], source).bytes();
    let run = dispatch(&kernel_job(&[20_000], 2), &source, &lacking(Target::Vulkan, &[own]));
    assert!(run.shaders[0].glsl().contains(device));
    assert_eq!(run.read::<u32>(1)[0], 1);
    for target in TARGETS {
        assert_refused(&source, &lacking(target, &[own, device]), &[own]);
    }
}

#[test]
fn what_has_no_stand_in_is_refused_by_name() {
    let cases: [(&[&str], &str); 3] = [
        (&["GL_EXT_shader_realtime_clock"], "clockRealtime2x32EXT().x"),
        (&["GL_NV_conservative_raster_underestimation"], "gl_FragFullyCoveredNV"),
        (
            &["GL_EXT_fragment_shader_barycentric", "GL_NV_fragment_shader_barycentric"],
            "gl_BaryCoordEXT.x",
        ),
    ];
    for (extensions, expression) in cases {
        let source = fragment(
            &[&extensions[0][3..]],
            &format!("void main() {{ color = vec4({expression}); }}"),
        );
        for target in TARGETS {
            let named =
                if target == Target::Vulkan { extensions.first() } else { extensions.last() };
            assert_refused(&source, &lacking(target, extensions), &[named.unwrap()]);
        }
    }
}
