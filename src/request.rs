//! What may differ between two emissions of one module.

use std::sync::Arc;

use crate::error::{Result, refuse};
use crate::{BindingMap, Interface, PipelineState, Stage, ir};

/// Which entry point to emit, with which specialisation and for which state.
///
/// ```
/// let request = glslgen::Request::new().entry("main_fs").specialize(0, 4).specialize(1, 0.5f32.to_bits().into());
/// # let _ = request;
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Request {
    entry: Option<String>,
    stage: Option<Stage>,
    specializations: Vec<(u32, u64)>,
    pub(crate) state: Option<Arc<PipelineState>>,
    pub(crate) bindings: Option<Arc<BindingMap>>,
    pub(crate) previous: Option<Arc<Interface>>,
    pub(crate) next: Option<Arc<Interface>>,
    /// The stage before will be emitted for this one as it comes out, so its inputs may change.
    pub(crate) leads_previous: bool,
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

    /// Chooses the entry point by stage, among those of that name if there is one.
    #[must_use]
    pub fn stage(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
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
    pub fn state(self, state: impl Into<Arc<PipelineState>>) -> Self {
        Self { state: Some(state.into()), ..self }
    }

    /// Places bindings. What the map does not mention gets its usual one.
    #[must_use]
    pub fn bindings(self, bindings: impl Into<Arc<BindingMap>>) -> Self {
        Self { bindings: Some(bindings.into()), ..self }
    }

    /// Gives the stage before, so that inputs which it does not write read their defaults.
    #[must_use]
    pub fn previous(self, stage: impl Into<Arc<Interface>>) -> Self {
        Self { previous: Some(stage.into()), ..self }
    }

    /// Gives the stage after, so that the outputs are those that it reads, declared as its inputs.
    #[must_use]
    pub fn next(self, stage: impl Into<Arc<Interface>>) -> Self {
        Self { next: Some(stage.into()), ..self }
    }

    /// A stage's own choices, with what its pipeline's request says for all stages.
    pub(crate) fn within(self, shared: &Self) -> Self {
        let (entry, stage) = (self.entry.or_else(|| shared.entry.clone()), self.stage);
        let specializations = shared.specializations.clone();
        let request = Self { entry, stage, specializations, ..shared.for_other_module() };
        self.specializations.iter().fold(request, |all, own| all.specialize(own.0, own.1))
    }

    /// The state and the bindings alone.
    pub(crate) fn for_other_module(&self) -> Self {
        Self { state: self.state.clone(), bindings: self.bindings.clone(), ..Self::default() }
    }

    /// The index of the entry point that it chooses.
    pub(crate) fn find_entry(&self, m: &ir::Module) -> Result<usize> {
        let is_it = |entry: &ir::Entry| {
            self.entry.as_ref().is_none_or(|name| name == m.text(entry.name))
                && self.stage.is_none_or(|stage| stage == entry.stage)
        };
        if let Some(index) = m.entries.iter().position(is_it) {
            return Ok(index);
        }
        let name = self.entry.as_ref().map(|name| format!(" {name:?}")).unwrap_or_default();
        let stage = self.stage.map(|stage| format!(" of the {stage} stage")).unwrap_or_default();
        let all = m.entries.iter().map(|it| format!("{:?} ({})", m.text(it.name), it.stage));
        let all = Vec::from_iter(all).join(", ");
        refuse!(Request, "there is no entry point{name}{stage}; the module has {all}")
    }

    /// Puts the entry point first where its name alone would not choose it.
    pub(crate) fn choose_by_stage(&self, m: &mut ir::Module) -> Result<()> {
        if self.stage.is_some() {
            let index = self.find_entry(m)?;
            m.entries.swap(0, index);
        }
        Ok(())
    }

    pub(crate) fn entry_name(&self) -> Option<&str> {
        self.entry.as_deref()
    }

    pub(crate) fn specializations(&self) -> &[(u32, u64)] {
        &self.specializations
    }
}

#[cfg(feature = "cache")]
crate::cache::keyed_fields! {
    Request { entry stage specializations bindings previous next leads_previous; but state }
}
