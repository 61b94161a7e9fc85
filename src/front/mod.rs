//! Front ends: each reads one format into the IR, and knows nothing of GLSL.

pub(crate) mod dxbc;
pub(crate) mod spirv;
