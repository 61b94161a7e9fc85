//! Shaders that are kept on disk between runs, as `docs/cache.md` describes.

#[cfg(feature = "shaderc")]
mod compiler;
mod entries;
mod key;
mod store;
mod variants;

use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{EntryPoint, Error, Module, Pipeline, Request, Shader, Translator};
use key::{digest, digest_of_bytes};
use store::Store;

pub use entries::CacheEntry;
pub(crate) use key::{Keyed, keyed_as, keyed_fields};

/// Keeps shaders, pipelines and SPIR-V in a folder. All threads can share one, and any number of
/// processes its folder.
///
/// Each call gives what the call of the same name without a cache would. Trouble with the disk only
/// costs a new translation; [`take_failure`](Self::take_failure) tells of it.
///
/// ```
/// use glslgen::{Cache, Options, Request, Translator};
///
/// # let folder = tempfile::tempdir()?;
/// let cache = Cache::open(&folder)?;
/// let mut translator = Translator::new(Options::default());
/// let bytes = std::fs::read("examples/shaders/lit.frag.spv")?;
/// let made = cache.translate(&mut translator, &bytes, &Request::new())?;
/// let kept = cache.translate(&mut translator, &bytes, &Request::new())?;
/// assert_eq!((kept.glsl(), cache.statistics().hits), (made.glsl(), 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cache {
    store: Store,
    /// The versions of all that makes the shaders under a caller's keys.
    maker_of_entries: String,
    hits: AtomicU64,
    misses: AtomicU64,
}

/// How a [`Cache`] is opened.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheOptions {
    /// The most bytes that the cache's file may have. The default is 1 GiB. The shaders that were
    /// used least recently make room; your own keys and payloads never do.
    pub size_limit: u64,
    /// The version of your code that builds modules. Shaders that were [inserted](Cache::insert)
    /// under another are stale, as are those of another glslgen.
    pub front_end_version: String,
}

impl Default for CacheOptions {
    fn default() -> Self {
        Self { size_limit: 1 << 30, front_end_version: String::new() }
    }
}

/// What a [`Cache`] has done since it was opened.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheStatistics {
    /// Lookups of a shader, a pipeline or SPIR-V that found it.
    pub hits: u64,
    /// Those that did not.
    pub misses: u64,
    /// Reads and writes that failed or met damage.
    pub failures: u64,
}

impl Cache {
    /// Opens the cache in a folder, with the default options. The folder is made if it is missing,
    /// and other files in it are left alone.
    ///
    /// It is an error if the path cannot be a cache's folder. A full disk or damage is none.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(folder, &CacheOptions::default())
    }

    /// The same with these options.
    pub fn open_with(folder: impl AsRef<Path>, options: &CacheOptions) -> Result<Self, Error> {
        Ok(Self {
            store: Store::open(folder.as_ref(), options.size_limit)?,
            maker_of_entries: format!("{} {}", crate::GENERATOR_VERSION, options.front_end_version),
            hits: AtomicU64::new(0),
            misses: AtomicU64::new(0),
        })
    }

    /// As [`Translator::translate_with`]. On a hit the bytes are only hashed.
    pub fn translate(
        &self,
        translator: &mut Translator,
        bytes: &[u8],
        request: &Request,
    ) -> Result<Shader, Error> {
        let input = ("bytes", digest_of_bytes(bytes));
        self.find_or_make(input, translator, request, |it| it.translate_with(bytes, request))
    }

    /// As [`Translator::emit`], for a module that was read or built.
    pub fn emit(
        &self,
        translator: &mut Translator,
        module: &Module,
        request: &Request,
    ) -> Result<Shader, Error> {
        self.find_or_make(("module", module), translator, request, |it| it.emit(module, request))
    }

    /// As [`Translator::link`].
    pub fn link<'a>(
        &self,
        translator: &mut Translator,
        stages: impl IntoIterator<Item = impl Into<EntryPoint<'a>>>,
        request: &Request,
    ) -> Result<Pipeline, Error> {
        let stages = Vec::from_iter(stages.into_iter().map(Into::<EntryPoint<'a>>::into));
        let mut digests = Vec::from_iter(stages.iter().map(digest));
        // The order in which they are given makes no difference.
        digests.sort_unstable();
        self.find_or_make(("stages", digests), translator, request, |it| it.link(stages, request))
    }

    /// The counts of all threads together.
    pub fn statistics(&self) -> CacheStatistics {
        let (hits, misses) = (self.hits.load(Relaxed), self.misses.load(Relaxed));
        CacheStatistics { hits, misses, failures: self.store.failures() }
    }

    /// The first failure since the last call, for a log: a full disk, say, or damage.
    pub fn take_failure(&self) -> Option<Error> {
        self.store.take_failure()
    }

    fn count<T>(&self, found: Option<T>) -> Option<T> {
        if found.is_some() { &self.hits } else { &self.misses }.fetch_add(1, Relaxed);
        found
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").field("file", &self.store.path()).finish_non_exhaustive()
    }
}
