//! What linking adds to the shaders.

use super::Stored;
use crate::{Pipeline, PipelineBinding, PushConstantRange, ScalarKind, VertexInput};

records! {
    Pipeline { shaders vertex_inputs bindings push_constants dependencies }
    VertexInput { location kind bits components }
    PipelineBinding { binding kind count stages }
    PushConstantRange { offset size stages }
}

enumerations! {
    ScalarKind { 0 Float, 1 Int, 2 Uint, 3 Bool, }
}
