use glslgen::Target;

use crate::harness::Stage;
use crate::support::{Spirv, TARGETS, compile};

/// Mesa has no barycentrics, so only the text can be checked.
#[test]
fn barycentrics_are_taken_at_the_centroid_or_the_sample_if_the_source_says_so() {
    let source = "#version 450
        #extension GL_EXT_fragment_shader_barycentric : require
        layout(location = 0) out vec4 color;
        void main() { color = vec4(gl_BaryCoordEXT, gl_BaryCoordNoPerspEXT.y); }";
    let text = Spirv::glsl(Stage::Fragment, source).disassembly();
    let decorations = "OpDecorate %gl_BaryCoordEXT Centroid
        OpDecorate %gl_BaryCoordNoPerspEXT Sample
        OpDecorate %color";
    let text = text
        .replace("OpCapability Shader", "OpCapability Shader\nOpCapability SampleRateShading")
        .replacen("OpDecorate %color", decorations, 1);
    let spirv = Spirv::assemble_for("vulkan1.1", &text);
    for (target, suffix) in TARGETS.map(|it| (it, if it == Target::Vulkan { "EXT" } else { "NV" }))
    {
        let shader = spirv.translate(target);
        for call in [
            format!("interpolateAtCentroid(gl_BaryCoord{suffix})"),
            format!("interpolateAtSample(gl_BaryCoordNoPersp{suffix}, gl_SampleID).y"),
        ] {
            assert!(shader.glsl().contains(&call), "{}", shader.glsl());
        }
        if target == Target::Vulkan {
            compile(&shader);
        }
    }
}
