//! Runs shaders beside a reference, on seeded inputs. `docs/comparison-runs.md` has the method.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod comparison;
mod contents;
mod corpus;
mod dxbc;
mod explanation;
mod feeder;
mod planted;
mod program;
mod reference;
mod repairs;
mod report;
mod results;
mod scene;
mod seeds;
mod spirv;
mod translation;
mod vkd3d;
mod worker;
