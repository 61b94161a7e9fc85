//! The shaders or pipelines under one name, of which the state chooses one.

use std::sync::LazyLock;

use super::Cache;
use super::key::{Digest, Keyed, digest};
use super::store::{Entry, Place};
use crate::error::Result;
use crate::shader::stored::Stored;
use crate::{
    GENERATOR_VERSION, Pipeline, PipelineState, Request, Shader, StateDependencies, Translator,
};

pub(super) trait Variant: Stored {
    const KIND: &str;

    fn dependencies(&self) -> &StateDependencies;

    /// Stands for every argument but the state.
    fn name(input: impl Keyed, translator: &Translator, request: &Request) -> Digest {
        digest(((Self::KIND, input), translator.arguments(), request))
    }
}

impl Variant for Shader {
    const KIND: &str = "shader";

    fn dependencies(&self) -> &StateDependencies {
        self.state_dependencies()
    }
}

impl Variant for Pipeline {
    const KIND: &str = "pipeline";

    fn dependencies(&self) -> &StateDependencies {
        self.state_dependencies()
    }
}

pub(super) fn state_of(request: &Request) -> &PipelineState {
    static DEFAULT: LazyLock<PipelineState> = LazyLock::new(PipelineState::default);
    request.state.as_deref().unwrap_or(&DEFAULT)
}

fn encode(value: &impl Stored) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.put(&mut bytes);
    bytes
}

fn decode<T: Stored>(mut bytes: &[u8]) -> Option<T> {
    T::take(&mut bytes).filter(|_| bytes.is_empty())
}

/// Tells whether a variant with some condition is the one for the request.
fn serves(request: &Request) -> impl Fn(&[u8]) -> bool {
    let state = state_of(request);
    |condition| decode::<StateDependencies>(condition).is_some_and(|it| it.matches(state))
}

impl Cache {
    pub(super) fn find<T: Variant>(&self, place: &Place<'_>, request: &Request) -> Option<T> {
        // Emission refuses such a state even where the shader does not ask for the key at fault.
        let is_valid = request.state.as_ref().is_none_or(|state| state.check().is_ok());
        self.count(is_valid.then(|| self.store.find(place, &serves(request), decode)).flatten())
    }

    pub(super) fn keep(
        &self,
        place: &Place<'_>,
        request: &Request,
        variant: &impl Variant,
        entry: Option<&Entry<'_>>,
    ) {
        let (condition, bytes) = (encode(variant.dependencies()), encode(variant));
        self.store.keep(place, &serves(request), [&condition, &bytes], entry);
    }

    pub(super) fn find_or_make<T: Variant>(
        &self,
        input: impl Keyed,
        translator: &mut Translator,
        request: &Request,
        make: impl FnOnce(&mut Translator) -> Result<T>,
    ) -> Result<T> {
        let place = Place { name: T::name(input, translator, request), maker: GENERATOR_VERSION };
        if let Some(found) = self.find(&place, request) {
            return Ok(found);
        }
        make(translator).inspect(|made| self.keep(&place, request, made, None))
    }
}
