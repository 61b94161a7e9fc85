//! Each diagnostic is given where something is lost, and nowhere else.

use glslgen::{Diagnostic, ResourceKind, Target};

use crate::harness::Stage::{Compute, Fragment, Vertex};
use crate::inputs::empty_stage;
use crate::support::{Spirv, TARGETS};

#[track_caller]
fn assert_codes(spirv: &Spirv, on_opengl: &[&str], on_vulkan: &[&str]) {
    for (target, expected) in TARGETS.into_iter().zip([on_opengl, on_vulkan]) {
        let shader = spirv.translate(target);
        let codes = Vec::from_iter(shader.diagnostics().iter().map(Diagnostic::code));
        assert_eq!(codes, expected, "for {target:?}:\n{}", shader.glsl());
        for diagnostic in shader.diagnostics() {
            let shown = format!("{} [{}]", diagnostic.message(), diagnostic.code());
            assert_eq!(diagnostic.to_string(), shown);
        }
    }
}

#[test]
fn base_vertex_differs() {
    let source = "void main() { gl_Position = vec4(gl_BaseVertex); }";
    assert_codes(&Spirv::glsl(Vertex, source), &["base-vertex-differs"], &[]);
}

#[test]
fn binding_moved() {
    let source = "
        layout(set = 30, binding = 0) buffer Far { uint word; } far;
        void main() { far.word = 1; }";
    let spirv = Spirv::glsl(Compute, source);
    assert_codes(&spirv, &["binding-moved"], &[]);
    assert!(spirv.translate(Target::OpenGl).diagnostics()[0].message().contains("far"));
}

#[test]
fn deep_nesting() {
    // Loops can be merged into one, unless invocations must meet again after each.
    let nested = |innermost: &str| {
        let open = "while (word > 1) { word--;".repeat(90);
        let close = "} word++;".repeat(90);
        let main = format!("void main() {{ {open} {innermost} {close} }}");
        Spirv::glsl(Compute, &format!("layout(binding = 0) buffer B {{ uint word; }}; {main}"))
    };
    assert_codes(&nested(""), &[], &[]);
    assert_codes(&nested("barrier();"), &["deep-nesting"], &["deep-nesting"]);
}

#[test]
fn float_controls_dropped() {
    let modes = ["LocalSize 1 1 1", "DenormPreserve 32"];
    let codes = ["float-controls-dropped"];
    assert_codes(&empty_stage("DenormPreserve", "GLCompute", &modes), &codes, &codes);
}

#[test]
fn initializer_dropped() {
    let source = "
        layout(location = 0) uniform float size = 2.0;
        void main() { gl_Position = vec4(size); }";
    assert_codes(&Spirv::glsl_for("opengl4.5", Vertex, source), &[], &["initializer-dropped"]);
}

#[test]
fn print_dropped() {
    let source = "#extension GL_EXT_debug_printf : require
        void main() { debugPrintfEXT(\"%u\", gl_LocalInvocationIndex); }";
    assert_codes(&Spirv::glsl(Compute, source), &["print-dropped"], &[]);
}

#[test]
fn reconvergence_dropped() {
    let modes = ["LocalSize 1 1 1", "SubgroupUniformControlFlowKHR"];
    assert_codes(&empty_stage("Shader", "GLCompute", &modes), &["reconvergence-dropped"], &[]);
}

#[test]
fn specialization_frozen() {
    let computed_size = r#"
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpDecorate %half SpecId 0
        OpDecorate %size BuiltIn WorkgroupSize
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %uvec3 = OpTypeVector %uint 3
        %one = OpConstant %uint 1
        %half = OpSpecConstant %uint 4
        %width = OpSpecConstantOp %uint IAdd %half %half
        %size = OpSpecConstantComposite %uvec3 %width %one %one
        %main = OpFunction %void None %action
        %start = OpLabel
        OpReturn
        OpFunctionEnd"#;
    let spirv = Spirv::assemble(computed_size);
    assert_codes(&spirv, &[], &["specialization-frozen"]);
    for target in TARGETS {
        assert_eq!(spirv.translate(target).reflection().workgroup_size(), Some([8, 1, 1]));
    }
}

#[test]
fn subpass_as_texture() {
    let source = "
        layout(input_attachment_index = 2, binding = 1) uniform subpassInput previous;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(previous); }";
    let spirv = Spirv::glsl(Fragment, source);
    assert_codes(&spirv, &["subpass-as-texture"], &[]);
    let kinds = [ResourceKind::CombinedTexture, ResourceKind::InputAttachment];
    for (target, kind) in TARGETS.into_iter().zip(kinds) {
        let shader = spirv.translate(target);
        let found = shader.reflection().resources().map(|it| (it.kind(), it.input_attachment()));
        assert_eq!(Vec::from_iter(found), [(kind, Some(2))]);
    }
}

#[test]
fn tessellation_modes_moved() {
    let modes = ["OutputVertices 3", "Triangles"];
    let codes = ["tessellation-modes-moved"];
    assert_codes(&empty_stage("Tessellation", "TessellationControl", &modes), &codes, &codes);
    assert_codes(&empty_stage("Tessellation", "TessellationControl", &modes[..1]), &[], &[]);
}

#[test]
fn view_index_as_uniform() {
    let source = "#extension GL_EXT_multiview : require
        void main() { gl_Position = vec4(gl_ViewIndex); }";
    let spirv = Spirv::glsl(Vertex, source);
    assert_codes(&spirv, &["view-index-as-uniform"], &[]);
    let shader = spirv.translate(Target::OpenGl);
    let found = shader.reflection().resources().map(|it| (it.kind(), it.glsl_type()));
    assert_eq!(Vec::from_iter(found), [(ResourceKind::ViewIndex, "int")]);
}
