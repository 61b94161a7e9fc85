//! Constant buffers, raw and structured memory, atomics and their bindings.

mod atomics;
mod bindings;
mod constants;
mod storage;

use glslgen::{Options, Target, Translator};

use crate::assembler::assemble;
use crate::case::{Case, Run};
use crate::harness::Resource;

fn words(words: impl IntoIterator<Item = u32>) -> Resource {
    Resource::storage(&Vec::from_iter(words))
}

/// On both drivers, after a check that the text IR holds all of the module.
fn run(case: &Case, listing: &str) -> Vec<Run> {
    let mut translator = Translator::new(Options::new(Target::Vulkan));
    let bytes = assemble(listing);
    let text = translator.read(&bytes).unwrap().to_text();
    let again = translator.translate(text.as_bytes()).unwrap_or_else(|it| panic!("{it}\n{text}"));
    let ids = |it: &glslgen::Shader| Vec::from_iter(it.reflection().resources().map(|it| it.id()));
    assert_eq!(ids(&again), ids(&translator.translate(&bytes).unwrap()));
    case.run(&[listing]).collect()
}
