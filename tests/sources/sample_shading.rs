use glslgen::{Request, Target};

use crate::harness::{Job, Resource, Stage};
use crate::support::{Spirv, TARGETS, run};

const VERTEX: &str = "#version 450
    layout(location = 0) in vec4 position;
    layout(location = 0) out vec4 shade;
    void main() { gl_Position = position; shade = position; }";

fn counting(declaration: &str, statement: &str) -> Spirv {
    let source = format!(
        "#version 450
        layout(binding = 0) buffer Count {{ uint count; }};
        layout(location = 0) out vec4 color;
        {declaration}
        void main() {{ atomicAdd(count, 1u); color = vec4(1.0); {statement} }}"
    );
    Spirv::glsl(Stage::Fragment, &source)
}

/// How often the shader runs for one pixel of four samples, on each driver.
fn invocations(fragment: &Spirv) -> [u32; 2] {
    let job = Job::fullscreen(1, 1).multisampled().bind(0, Resource::storage(&[0u32]));
    let vertex = Spirv::glsl(Stage::Vertex, VERTEX);
    TARGETS.map(|target| run(target, &job, &[&vertex, fragment]).read::<u32>(0)[0])
}

#[test]
fn an_input_that_is_not_needed_still_makes_the_shader_run_for_each_sample() {
    // Clipping may cut the triangle in two within the pixel.
    assert!(invocations(&counting("", "")).iter().all(|count| (1..=2).contains(count)));
    for (declaration, statement) in [
        ("", "int unused = gl_SampleID;"),
        ("", "vec2 unused = gl_SamplePosition;"),
        ("layout(location = 0) sample in vec4 shade;", ""),
        ("layout(location = 0) in Block { sample vec4 shade; };", "vec4 unused = shade;"),
    ] {
        assert_eq!(
            invocations(&counting(declaration, statement)),
            [4; 2],
            "{declaration}{statement}"
        );
    }
}

#[test]
fn the_position_may_ask_for_each_sample() {
    let text = counting("", "color = gl_FragCoord;")
        .disassembly()
        .replace("OpCapability Shader", "OpCapability Shader\nOpCapability SampleRateShading")
        .replace("BuiltIn FragCoord", "BuiltIn FragCoord\nOpDecorate %gl_FragCoord Sample");
    assert_eq!(invocations(&Spirv::assemble_for("vulkan1.1", &text)), [4; 2]);
}

#[test]
fn a_shader_that_runs_for_each_sample_is_not_told_of_one_invocation() {
    let extension = "GL_EXT_fragment_invocation_density";
    let source = format!(
        "#extension {extension} : require
        layout(location = 0) out vec4 color;
        void main() {{ color = vec4(gl_SampleID, gl_FragInvocationCountEXT, 0, 1); }}"
    );
    let error =
        Spirv::glsl(Stage::Fragment, &source).try_translate(Target::OpenGl, &Request::new());
    assert!(error.unwrap_err().to_string().contains(extension));
}
