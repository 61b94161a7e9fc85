//! Shaders under a caller's own keys.

use super::Cache;
use super::key::digest_of_bytes;
use super::store::{Entry, Place};
use super::variants::{Variant, state_of};
use crate::{EntryPoint, Error, Module, Pipeline, PipelineState, Request, Shader, Translator};

/// One of your own keys, with all that you need to make its shaders again. Later releases of
/// glslgen read it as it was written.
#[derive(Debug, Clone)]
pub struct CacheEntry {
    pub(super) key: Vec<u8>,
    pub(super) payload: Vec<u8>,
    pub(super) states: Vec<PipelineState>,
    pub(super) is_stale: bool,
}

impl CacheEntry {
    /// The key that was given to [`Cache::insert`] or [`Cache::insert_pipeline`].
    pub fn key(&self) -> &[u8] {
        &self.key
    }

    /// The payload that was last given with it.
    pub fn payload(&self) -> &[u8] {
        &self.payload
    }

    /// Each state that it was inserted for, oldest first.
    pub fn states(&self) -> &[PipelineState] {
        &self.states
    }

    /// It has no shader that can be served: they are from another version of glslgen or of your
    /// front end, or have made room for others.
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }
}

impl Cache {
    /// The shader that was [inserted](Self::insert) under your key, with the same options, helpers
    /// and request, for a state that it [matches](crate::StateDependencies::matches).
    pub fn get(&self, translator: &Translator, key: &[u8], request: &Request) -> Option<Shader> {
        self.find(&self.place_of::<Shader>(translator, key, request), request)
    }

    /// The same for a pipeline.
    pub fn get_pipeline(
        &self,
        translator: &Translator,
        key: &[u8],
        request: &Request,
    ) -> Option<Pipeline> {
        self.find(&self.place_of::<Pipeline>(translator, key, request), request)
    }

    /// Emits a module, and keeps the shader under your key, beside those for other states and
    /// requests. The key stands for the module, so it must cover all that you built that from.
    ///
    /// The payload is whatever you need to build the module again, and replaces the key's last one.
    /// An error is one of [`Translator::emit`].
    pub fn insert(
        &self,
        translator: &mut Translator,
        key: &[u8],
        payload: &[u8],
        module: &Module,
        request: &Request,
    ) -> Result<Shader, Error> {
        let shader = translator.emit(module, request)?;
        Ok(self.keep_under(translator, key, payload, request, shader))
    }

    /// The same with [`Translator::link`]. The key stands for all the stages, with what their
    /// [`EntryPoint`]s choose.
    pub fn insert_pipeline<'a>(
        &self,
        translator: &mut Translator,
        key: &[u8],
        payload: &[u8],
        stages: impl IntoIterator<Item = impl Into<EntryPoint<'a>>>,
        request: &Request,
    ) -> Result<Pipeline, Error> {
        let pipeline = translator.link(stages, request)?;
        Ok(self.keep_under(translator, key, payload, request, pipeline))
    }

    /// All your keys with their payloads, stale or not, oldest first.
    pub fn entries(&self) -> Result<Vec<CacheEntry>, Error> {
        self.store.entries(&self.maker_of_entries)
    }

    /// The one of them that has this key.
    pub fn entry(&self, key: &[u8]) -> Result<Option<CacheEntry>, Error> {
        self.store.entry(key, &self.maker_of_entries)
    }

    /// Removes a key with its payload, states and shaders. It tells whether there was one.
    pub fn remove(&self, key: &[u8]) -> Result<bool, Error> {
        self.store.remove(key)
    }

    fn place_of<T: Variant>(
        &self,
        translator: &Translator,
        key: &[u8],
        request: &Request,
    ) -> Place<'_> {
        let name = T::name(("key", digest_of_bytes(key)), translator, request);
        Place { name, maker: &self.maker_of_entries }
    }

    fn keep_under<T: Variant>(
        &self,
        translator: &Translator,
        key: &[u8],
        payload: &[u8],
        request: &Request,
        variant: T,
    ) -> T {
        let entry = Entry { key, payload, state: &state_of(request).to_toml() };
        self.keep(&self.place_of::<T>(translator, key, request), request, &variant, Some(&entry));
        variant
    }
}
