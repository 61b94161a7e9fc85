//! Makes SPIR-V, translates it, and runs the translation. The test crate also needs `mod harness`.
//!
//! ```ignore
//! for spirv in Spirv::glsl(Stage::Compute, source).plain_and_optimized() {
//!     for target in TARGETS {
//!         let run = support::run(target, &job, &[&spirv]);
//!         assert_eq!(run.read::<u32>(0), [1, 2]); // A failure prints the generated text.
//!     }
//! }
//! ```
//!
//! With [`Source`] in scope, SPIR-V, text IR and modules are emitted alike:
//!
//! ```ignore
//! let (options, request) = (Options::new(target), Request::new().state(state));
//! let shaders = vec![spirv.emit(&options, &request), text_ir.emit(&options, &request)];
//! let run = support::run_with_support(&job, shaders, &SupportBlock::default());
//! ```

#![allow(dead_code, unused_imports, reason = "each test crate uses a part")]

mod emit;
mod run;
mod spirv;

pub use emit::{Source, bind_support, run_with_support};
pub use run::{Run, TARGETS, compile, run, run_original, run_quietly, run_shaders, stage};
pub use spirv::Spirv;
