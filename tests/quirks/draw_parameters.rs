//! The base vertex, base instance and draw index, from the driver and from the support block.

use glslgen::{Options, ResourceKind, Shader, SupportBlock, Target};

use crate::harness::{Job, Stage, Topology};
use crate::scaffold::*;
use crate::support::{Spirv, TARGETS, run_with_support};

fn without(target: Target) -> Options {
    let name =
        if target == Target::Vulkan { "draw_parameters" } else { "GL_ARB_shader_draw_parameters" };
    lacking(target, &[name])
}

fn has_block(shader: &Shader) -> bool {
    shader.reflection().resources().any(|it| it.kind() == ResourceKind::Support)
}

fn vertex(environment: &str, expression: &str) -> Spirv {
    let source = format!(
        "layout(location = 0, xfb_offset = 0) out ivec4 found;
        void main() {{ found = ivec4({expression}); gl_Position = vec4(0); gl_PointSize = 1; }}"
    );
    Spirv::glsl_for(environment, Stage::Vertex, &source)
}

/// Of index 2 with base vertex 10, in instances 5 and 6.
fn capture(source: &[u8], options: &Options, draw_index: i32) -> (Shader, Vec<[i32; 4]>) {
    let job =
        Job::draw(Topology::Points, 0..1).indexed(&[2], 10).instances(5..7).capture(&[0i32; 8]);
    let mut block = SupportBlock::default();
    (block.base_vertex, block.base_instance, block.draw_index) = (10, 5, draw_index);
    let run = run_with_support(&job, vec![emit(source, options)], &block);
    (run.shaders[0].clone(), run.captured(0))
}

#[test]
fn the_block_gives_what_the_driver_does() {
    let of_vulkan = "gl_VertexIndex - gl_BaseVertex, gl_InstanceIndex, gl_BaseInstance, gl_DrawID";
    let of_opengl = "gl_VertexID - gl_BaseVertex, gl_InstanceID + 5, gl_BaseInstance, gl_DrawID";
    let sources = [vertex("vulkan1.1", of_vulkan), vertex("opengl4.5", of_opengl)];
    for source in sources.iter().flat_map(forms) {
        for target in TARGETS {
            let (native, found) = capture(&source, &Options::new(target), 3);
            assert!(!has_block(&native));
            assert_eq!(found, [[2, 5, 5, 0], [2, 6, 5, 0]]);
            let (emulated, found) = capture(&source, &without(target), 3);
            let text = emulated.glsl();
            assert!(!text.contains("gl_Base") && !text.contains("gl_DrawID"), "{text}");
            assert!(!text.contains("draw_parameters") && codes(&emulated).is_empty(), "{text}");
            assert_eq!(found, [[2, 5, 5, 3], [2, 6, 5, 3]], "{text}");
        }
    }
}

#[test]
fn the_block_is_there_only_if_the_base_is_needed() {
    let cases = [
        (vertex("vulkan1.1", "gl_InstanceIndex"), 5, Target::OpenGl),
        (vertex("opengl4.5", "gl_InstanceID"), 0, Target::Vulkan),
        (vertex("vulkan1.1", "gl_InstanceIndex - gl_BaseInstance"), 0, Target::Vulkan),
    ];
    for (source, first, needs_block) in cases {
        for target in TARGETS {
            let (shader, found) = capture(&source.bytes(), &without(target), 0);
            assert_eq!(has_block(&shader), target == needs_block, "{}", shader.glsl());
            assert_eq!(found, [[first; 4], [first + 1; 4]]);
        }
    }
}
