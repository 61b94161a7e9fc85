//! What may differ between two emissions of one module.

use crate::PipelineState;

/// Which entry point to emit, with which specialisation and for which state.
///
/// ```
/// let request = glslgen::Request::new().entry("main_fs").specialize(0, 4).specialize(1, 0.5f32.to_bits().into());
/// # let _ = request;
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Request {
    entry: Option<String>,
    specializations: Vec<(u32, u64)>,
    pub(crate) state: PipelineState,
}

impl Request {
    /// The first entry point, with the module's own defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the entry point by name.
    #[must_use]
    pub fn entry(mut self, name: impl Into<String>) -> Self {
        self.entry = Some(name.into());
        self
    }

    /// Gives a specialisation constant a value, as its bits; a Boolean is true unless they are 0.
    ///
    /// On OpenGL that is the constant's value. On Vulkan it is the new default, which a pipeline can
    /// still override. An id that the module does not have is ignored, as in Vulkan.
    #[must_use]
    pub fn specialize(mut self, id: u32, bits: u64) -> Self {
        match self.specializations.binary_search_by_key(&id, |given| given.0) {
            Ok(index) => self.specializations[index].1 = bits,
            Err(index) => self.specializations.insert(index, (id, bits)),
        }
        self
    }

    /// Gives the guest's state.
    #[must_use]
    pub fn state(self, state: PipelineState) -> Self {
        Self { state, ..self }
    }

    pub(crate) fn entry_name(&self) -> Option<&str> {
        self.entry.as_deref()
    }

    pub(crate) fn specializations(&self) -> &[(u32, u64)] {
        &self.specializations
    }
}
