//! What a renderer needs from the API: placing bindings, reflection, and keeping its own cache.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod allocations;
mod cache;
mod drawing;
mod json;
mod kit;
mod outline;
mod placing;
mod small_hosts;
mod uses;
