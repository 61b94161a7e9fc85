//! Functions that a user wrote in GLSL.

use super::{Module, Type, Value};
use crate::error::{Result, refuse};

#[derive(Debug, Clone)]
pub(crate) struct UserHelper {}

impl Module {
    /// Checks a `CallHelper`.
    pub(super) fn helper_result(&self, helper: u64, _args: &[Value]) -> Result<Type> {
        refuse!(Invalid, "the module has no helper {helper}")
    }
}
