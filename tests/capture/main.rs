//! Geometry passthrough and transform feedback, on the drivers.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod feedback;
mod kit;
mod later_stages;
mod passthrough;
mod passthrough_state;
mod refusals;
mod scene;
mod storage;
