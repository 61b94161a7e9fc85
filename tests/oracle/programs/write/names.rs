//! Names that GLSL has another use for, or cannot spell.

use super::Writer;
use crate::ir::{Op, Spelling};

const AWKWARD: &str = "main void int uint float vec4 uvec2 mat3 dmat2x3 i64vec2 f16vec3 uint64_t \
    true if for do switch default in out inout buffer shared uniform sample patch precise flat \
    layout struct input output filter half common active packed row_major std140 std430 binding \
    offset location sampler sampler2D texture2D image2D subpassInput defined VULKAN __LINE__ \
    __VERSION__ GL_core_profile GL_ARB_gpu_shader_int64 gl_Position gl_LocalInvocationIndex \
    gl_WorkGroupSize gl_ gl _ __ _a a_ a__b _1 1 1a length x xy r mix min floatBitsToUint \
    uintBitsToFloat packUint2x32 barrier words pass i j index result value v0 v1 v2 t0 c0 s0 r0 \
    a_1 a_2 a1 a.b f(vf4; größe 名 a\\n#error */";

impl Writer {
    /// A word of the text that is new, for a name that need not be.
    pub fn name(&mut self) -> String {
        if !self.has_awkward_names {
            return format!("n{}", self.next_tag());
        }
        let name = match self.random.below(8) {
            0 => String::new(),
            1 | 2 if !self.given_names.is_empty() => self.random.pick(&self.given_names),
            3 => match self.random.pick(&self.drawn_rows).row().spelling {
                Spelling::Call(name) | Spelling::Helper(name) | Spelling::Compare(_, _, name) => {
                    name.into()
                }
                _ => self.random.pick(&Op::ALL).row().name.into(),
            },
            _ => self.random.pick(&Vec::from_iter(AWKWARD.split(' '))).into(),
        };
        let word = format!("\"{name}\"${}", self.next_tag());
        self.given_names.push(name);
        word
    }

    /// Most values have no name, so that they can fold into expressions.
    pub fn value_name(&mut self) -> String {
        if self.random.one_in(6) { self.name() } else { format!("${}", self.next_tag()) }
    }

    pub fn label(&mut self) -> String {
        format!("label{}", self.next_tag())
    }

    fn next_tag(&mut self) -> u32 {
        self.tags += 1;
        self.tags
    }
}
