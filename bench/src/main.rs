//! Times glslgen beside SPIRV-Cross and naga, from SPIR-V to OpenGL text, on one thread.

mod translators;

use std::process::ExitCode;

use glslgen_bench::contest::{self, Contender, Glslgen, Outcome};
use glslgen_bench::input::Input;
use translators::{Naga, SpirvCross};

fn main() -> ExitCode {
    contest::main("spv", run)
}

fn run(inputs: Vec<Input>, rounds: usize) -> Outcome {
    let inputs = &inputs;
    let mut contenders = [
        Contender::new("glslgen", Glslgen::default(), inputs),
        Contender::new("SPIRV-Cross", SpirvCross::new(), inputs),
        Contender::new("naga", Naga::new(), inputs),
    ];
    contest::race(&mut contenders, inputs, rounds)?;
    let [ours, spirv_cross, naga] = &mut contenders;
    contest::report_times("both peers translate", inputs, ours, &[spirv_cross, naga]);
    contest::report_times("SPIRV-Cross translates", inputs, ours, &[spirv_cross]);
    contest::report_allocations(inputs, ours);
    Ok(())
}
