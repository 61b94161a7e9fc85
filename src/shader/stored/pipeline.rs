//! What linking adds to the shaders.

use super::Stored;
use crate::{Pipeline, PipelineBinding, PushConstantRange, ScalarKind, VertexInput};

records! {
    Pipeline { shaders vertex_inputs bindings push_constants dependencies }
    VertexInput { name location scalar_kind scalar_bits component_count }
    PipelineBinding { binding kind count stages }
    PushConstantRange { offset size stages }
}

enumerations! {
    ScalarKind { 0 Float, 1 Int, 2 Uint, 3 Bool, }
}
