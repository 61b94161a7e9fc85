//! From a line of the text back to the source's instruction.

use glslgen::Shader;
use spirv::Op;

use crate::harness::Stage;
use crate::inputs::positions_of;
use crate::support::{Spirv, TARGETS};

fn position_of_line(shader: &Shader, part: &str) -> Option<u32> {
    let index = shader.glsl().lines().position(|line| line.contains(part));
    shader.source_position(index.unwrap_or_else(|| panic!("no {part} in {}", shader.glsl())) + 1)
}

#[test]
fn statements_lead_to_their_instructions_and_other_lines_nowhere() {
    let source = "
        layout(push_constant) uniform Push { float cutoff; };
        layout(location = 0) in float alpha;
        layout(location = 0) out float first;
        layout(location = 1) out float second;
        void finish() { second = 2.0; }
        void main() {
            first = alpha * 3.0;
            if (alpha < cutoff) { discard; }
            finish();
        }";
    let spirv = Spirv::glsl(Stage::Fragment, source);
    for shader in TARGETS.map(|target| spirv.translate(target)) {
        for (line, op, occurrence) in [
            ("first =", Op::Store, 0),
            ("if (", Op::BranchConditional, 0),
            ("discard;", Op::Kill, 0),
            ("finish();", Op::FunctionCall, 0),
            ("second =", Op::Store, 1),
        ] {
            let expected = positions_of(&spirv.words, op)[occurrence];
            assert_eq!(position_of_line(&shader, line), Some(expected), "{line}");
        }
        assert_eq!(position_of_line(&shader, "#version"), None);
        for line in [0, shader.glsl().lines().count() + 1, usize::MAX] {
            assert_eq!(shader.source_position(line), None);
        }
    }
}
