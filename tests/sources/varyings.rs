use glslgen::{Options, Request, Target};

use crate::harness::{Stage, opengl};
use crate::support::{Source, Spirv, TARGETS, compile};

#[test]
fn a_control_shaders_position_stays_invariant() {
    let vertex = "#version 450\nvoid main() { gl_Position = vec4(1.0); }";
    let control = "#version 450
        layout(vertices = 3) out;
        out gl_PerVertex { invariant vec4 gl_Position; } gl_out[];
        void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position * 3.0 + 1.0; }";
    let evaluation = "#version 450
        layout(triangles) in;
        void main() { gl_Position = gl_in[1].gl_Position; }";
    let stages = [Stage::Vertex, Stage::TessControl, Stage::TessEvaluation];
    let modules = [0, 1, 2].map(|at| Spirv::glsl(stages[at], [vertex, control, evaluation][at]));
    let member = "    invariant vec4 gl_Position;";
    for (is_separable, mark) in [(false, "\n#pragma STDGL invariant(all)\n"), (true, member)] {
        let mut options = Options::new(Target::OpenGl);
        options.separable = is_separable;
        let shaders = modules.each_ref().map(|spirv| spirv.emit(&options, &Request::new()));
        assert!(shaders[1].glsl().contains(mark), "{}", shaders[1].glsl());
        opengl::link(&[0, 1, 2].map(|at| (stages[at], shaders[at].glsl()))).unwrap();
    }
    let for_vulkan = modules[1].translate(Target::Vulkan);
    assert!(for_vulkan.glsl().contains(member), "{}", for_vulkan.glsl());
    compile(&for_vulkan);
}

#[test]
fn the_caller_hears_where_opengl_packs_long_attributes_closer() {
    for (ty, is_closer) in [("dmat3", true), ("dvec4[2]", true), ("dmat2", false), ("dvec4", false)]
    {
        let source = format!(
            "#version 450
            layout(location = 0) in {ty} wide;
            void main() {{ gl_Position = vec4(wide[1]{}); }}",
            if ty == "dvec4" { "" } else { ".x" }
        );
        let spirv = Spirv::glsl(Stage::Vertex, &source);
        for target in TARGETS {
            let shader = spirv.translate(target);
            let is_told = shader.diagnostics().iter().any(|it| it.code() == "location-moved");
            assert_eq!(is_told, is_closer && target == Target::OpenGl, "{ty}");
        }
    }
}
