//! Seeded sequences of careless calls. None may panic, and what is accepted must compile.

use glslgen::{Options, Request, Target, Translator};

use crate::careless::{self, STAGES};
use crate::random::{Random, for_each_seed};
use crate::support::compile;

#[test]
fn what_is_accepted_compiles() {
    let compiled = std::sync::atomic::AtomicUsize::new(0);
    for_each_seed(40, |seed| {
        let mut random = Random::new(seed);
        let stage = random.pick(&STAGES);
        let module = careless::build(stage, (0..80).map(|_| random.bits()));
        drop(Translator::new(Options::default()).emit(&module, &Request::new()));
        if let Ok(shader) =
            Translator::new(Options::new(Target::Vulkan)).emit(&module, &Request::new())
        {
            compile(&shader);
            compiled.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        }
    });
    assert!(compiled.into_inner() > 0);
}
