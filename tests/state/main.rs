//! The pipeline state: its file, what shaders say they depend on, and what concerns vertices.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod attributes;
mod clipping;
mod dependencies;
mod files;
mod frame;
mod modes;
mod points;
mod position;
mod scaffold;
mod support_block;
