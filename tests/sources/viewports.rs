use glslgen::{Request, Target};

use crate::harness::{Stage, glslang};
use crate::support::{Spirv, TARGETS, compile};

fn vertex(code: &str) -> Spirv {
    let source = format!(
        "#extension GL_NV_viewport_array2 : require
        layout(location = 0) in int word;
        layout(location = 0) out int copy;
        void main() {{ copy = word; {code} }}"
    );
    Spirv::glsl(Stage::Vertex, &source)
}

#[test]
fn the_mask_takes_an_index_that_varies() {
    // glslang gives the mask no size, so it refuses that index in the source too.
    let text = vertex("gl_ViewportMask[0] = 5;").disassembly();
    let loaded = text.lines().find_map(|line| line.split_once(" = OpLoad")).unwrap().0.trim();
    let text = text.replace("%gl_ViewportMask %int_0", &format!("%gl_ViewportMask {loaded}"));
    let spirv = Spirv::assemble_for("vulkan1.1", &text);
    let [opengl, vulkan] = [Target::OpenGl, Target::Vulkan].map(|target| spirv.translate(target));
    for part in ["if (word == 0) {", "gl_ViewportMask[0] = 5;"] {
        assert!(opengl.glsl().contains(part), "{}", opengl.glsl());
    }
    glslang::check(Stage::Vertex, opengl.glsl()).unwrap();
    compile(&vulkan);
}

#[test]
fn the_mask_and_the_index_exclude_each_other() {
    let spirv = vertex("gl_ViewportMask[0] = 5; gl_ViewportIndex = 1;");
    for target in TARGETS {
        let error = spirv.try_translate(target, &Request::new()).unwrap_err();
        assert!(error.to_string().contains("but not both"), "{error}");
    }
}
