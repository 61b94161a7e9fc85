//! Stages that are linked, or translated apart with each other's interfaces.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../compute/random.rs"]
#[allow(dead_code, reason = "the compute tests use the rest")]
mod random;
#[path = "../support/mod.rs"]
mod support;
#[path = "../command/workspace.rs"]
#[allow(dead_code, reason = "the tests of the other commands use the rest")]
mod workspace;

mod builtins;
mod command;
mod corpus;
mod dead_code;
mod declarations;
mod guests;
mod interfaces;
mod kit;
mod mismatches;
mod random_stages;
mod resources;
mod tessellation;
