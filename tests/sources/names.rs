use glslgen::Target;

use crate::harness::{Job, Resource, Stage, glslang};
use crate::support::{Spirv, TARGETS, compile, run};

/// Compiles the source with `NAME` in it, and then calls that something else.
fn renamed(stage: Stage, source: &str, name: &str) -> Spirv {
    let text = Spirv::glsl(stage, source).disassembly();
    assert!(text.contains("\"NAME"));
    Spirv::assemble_for("vulkan1.1", &text.replace("\"NAME", &format!("\"{name}")))
}

#[test]
fn a_function_may_have_the_name_of_an_extensions() {
    let source = "#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer Data { uint word; };
        uint NAME(const uint x) { return x + 100u; }
        void main() { word = NAME(word); }";
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[5u32]));
    for name in ["countLeadingZeros", "addInvocationsAMD", "subgroupPartitionNV"] {
        let spirv = renamed(Stage::Compute, source, name);
        for target in TARGETS {
            assert_eq!(run(target, &job, &[&spirv]).read::<u32>(0), [105], "{name}");
        }
    }
}

#[test]
fn a_variable_does_not_hide_a_sparse_function_that_is_called() {
    let source = "#version 450
        #extension GL_ARB_sparse_texture2 : require
        layout(binding = 0) uniform sampler2D NAME;
        layout(location = 0) out vec4 color;
        void main() { color.x = sparseTextureARB(NAME, vec2(0.5), color); }";
    let spirv = renamed(Stage::Fragment, source, "sparseTextureARB");
    compile(&spirv.translate(Target::Vulkan));
    glslang::check(Stage::Fragment, spirv.translate(Target::OpenGl).glsl()).unwrap();
}
