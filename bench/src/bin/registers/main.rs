//! Times building and printing register shaders, beside the SPIR-V path, for each instruction.

mod front;
mod program;

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use glslgen::{Options, Request, Translator};
use glslgen_bench::timing::time;
use glslgen_bench::{allocations, input};
use program::{Action, Instruction};

const USAGE: &str = "usage: registers FOLDER [ROUNDS]";
const LENGTHS: [usize; 3] = [3_000, 30_000, 300_000];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or(USAGE)?;
    let rounds: usize = arguments.next().map_or(Ok(15), |text| text.parse())?;
    let mut translator = Translator::new(Options::default());
    let mut inputs = input::read_folder(Path::new(&folder), "spv")?;
    inputs.retain(|input| translator.translate(&input.bytes).is_ok());
    let programs = LENGTHS.map(program::generate);

    // Interleaved, so that a slow spell of the machine falls on both.
    let (mut of_files, mut of_programs) = (vec![Duration::MAX; inputs.len()], [Duration::MAX; 3]);
    for _ in 0..rounds {
        for (input, best) in inputs.iter().zip(&mut of_files) {
            time(best, || translator.translate(&input.bytes))?;
        }
        for (code, best) in programs.iter().zip(&mut of_programs) {
            time(best, || translate(&mut translator, code))?;
        }
    }

    let count: usize = inputs.iter().map(|input| input.instruction_count()).sum();
    let spirv = of_files.iter().sum::<Duration>().as_secs_f64() * 1e9 / count as f64;
    println!("SPIR-V: {} files, {count} instructions, {spirv:.0} ns for each", inputs.len());
    let mut before = None;
    for (code, best) in programs.iter().zip(of_programs) {
        let jumps = code.iter().filter(|it| matches!(it.action, Action::Jump(_))).count();
        let lines = translate(&mut translator, code)?.glsl().lines().count();
        let mut fresh = Translator::new(Options::default());
        let bytes = allocations::peak_bytes(|| drop(translate(&mut fresh, code)));
        let seconds = best.as_secs_f64();
        println!("\n{} instructions, {jumps} of them jumps, to {lines} lines", code.len());
        println!("  {:.2} ms, with at most {bytes} bytes in use", seconds * 1e3);
        let steps = code.iter().map(Instruction::steps).sum();
        for (count, what) in [(code.len(), "instructions"), (steps, "loads, operations and stores")]
        {
            let each = seconds * 1e9 / count as f64;
            println!(
                "  {each:.0} ns for each of its {count} {what}: {:.1} times SPIR-V's",
                each / spirv
            );
        }
        if let Some((time, memory)) = before.replace((seconds, bytes as f64)) {
            println!(
                "  {:.1} times the time and {:.1} times the bytes of the one before",
                seconds / time,
                bytes as f64 / memory
            );
        }
    }
    Ok(())
}

fn translate(
    translator: &mut Translator,
    code: &[Instruction],
) -> Result<glslgen::Shader, glslgen::Error> {
    translator.emit(&front::build(code)?, &Request::new())
}
