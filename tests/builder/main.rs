//! The public builder, as a front end's author meets it.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../compute/random.rs"]
#[expect(dead_code, reason = "the compute tests use the rest")]
mod random;
#[path = "../support/mod.rs"]
mod support;

mod any_calls;
mod careless;
mod example;
mod large;
mod misuse;
mod text;
