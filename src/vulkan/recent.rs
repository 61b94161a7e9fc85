//! The latest results, so that equal text is compiled once. States often leave a stage's text as it is.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::glslang::{Failure, Source};

/// Of text and SPIR-V. Two generations are kept.
const GENERATION_BYTES: usize = 8 << 20;
/// What an entry takes beside those.
const ENTRY_BYTES: usize = 256;

type Outcome = Result<Vec<u32>, Failure>;
type Entries = HashMap<Arc<Source>, Arc<OnceLock<Outcome>>>;

#[derive(Default)]
pub(super) struct Recent(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    young: Entries,
    old: Entries,
    young_bytes: usize,
}

impl Recent {
    /// A thread waits only for another that is compiling the same text.
    pub fn get_or_compile(
        &self,
        source: Source,
        compile: impl FnOnce(&Source) -> Outcome,
    ) -> Outcome {
        let source = Arc::new(source);
        let (slot, is_added) = self.lock().slot(&source);
        let outcome = slot.get_or_init(|| compile(&source)).clone();
        if is_added {
            let result_bytes = match &outcome {
                Ok(words) => 4 * words.len(),
                Err(Failure::Rejected(text) | Failure::Other(text)) => text.len(),
            };
            self.lock().grow(ENTRY_BYTES + source.text.len() + result_bytes);
        }
        outcome
    }

    fn lock(&self) -> MutexGuard<'_, Generations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Generations {
    /// With whether it is new to the young generation.
    fn slot(&mut self, source: &Arc<Source>) -> (Arc<OnceLock<Outcome>>, bool) {
        if let Some(slot) = self.young.get(source) {
            return (slot.clone(), false);
        }
        let slot = self.old.remove(source).unwrap_or_default();
        self.young.insert(source.clone(), slot.clone());
        (slot, true)
    }

    fn grow(&mut self, bytes: usize) {
        self.young_bytes += bytes;
        if self.young_bytes > GENERATION_BYTES {
            (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use super::*;
    use crate::Stage;

    fn source(text: &str, stage: Stage) -> Source {
        Source { text: text.into(), stage, needs_vulkan_1_2: false }
    }

    #[test]
    fn threads_share_one_compilation_of_a_text_for_a_stage() {
        let (recent, runs) = (Recent::default(), AtomicU32::new(0));
        let compile = |stage: Stage| {
            let counted = |_: &Source| Ok(vec![stage as u32, runs.fetch_add(1, Relaxed)]);
            recent.get_or_compile(source("text", stage), counted).unwrap()[0]
        };
        std::thread::scope(|scope| {
            for stage in [Stage::Vertex, Stage::Fragment].repeat(4) {
                scope.spawn(move || assert_eq!(compile(stage), stage as u32));
            }
        });
        assert_eq!(runs.into_inner(), 2);
    }

    #[test]
    fn what_is_not_asked_for_is_forgotten() {
        let recent = Recent::default();
        let is_compiled = |text: &str| {
            let mut ran = false;
            let large = |_: &Source| Ok((vec![0; GENERATION_BYTES / 16], ran = true).0);
            recent.get_or_compile(source(text, Stage::Vertex), large).unwrap();
            ran
        };
        assert!(is_compiled("once") && is_compiled("often"));
        for other in 0..12 {
            assert!(is_compiled(&other.to_string()) && !is_compiled("often"));
        }
        assert!(is_compiled("once"));
    }
}
