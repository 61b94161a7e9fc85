//! The text IR.

mod round_trips;

use glslgen::{Options, Target, Translator};

const VERSION_1: &str = include_str!("version1.ir");

fn translator(target: Target) -> Translator {
    Translator::new(Options::new(target))
}
