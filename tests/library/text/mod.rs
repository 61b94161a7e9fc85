//! The text IR.

mod deep;
mod errors;
mod files;
mod mutations;
mod round_trips;
mod running;

use glslgen::{Options, Target, Translator};

/// What a user of version 1 may have stored.
const SAMPLES: [&str; 3] =
    [include_str!("version1.ir"), include_str!("version1-lowered.ir"), include_str!("guest.ir")];

fn translator(target: Target) -> Translator {
    Translator::new(Options::new(target))
}

/// A compute shader whose body starts on line 4, with a buffer `data`.
fn compute(body: &str) -> String {
    format!(
        "glslgen 1\nstorage_buffer data: u32[] binding(0)\nentry compute main workgroup(1) {{\n{body}\n}}\n"
    )
}

/// The blocks of text IR in the reference.
fn documented() -> Vec<&'static str> {
    let page = include_str!("../../../docs/text-ir.md");
    page.split("```ir\n").skip(1).map(|block| block.split("```").next().unwrap()).collect()
}
