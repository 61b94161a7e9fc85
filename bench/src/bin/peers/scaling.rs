//! Time and memory for each instruction, at the usual size, ten times that and a hundred.

use std::time::Duration;

use glslgen::{Options, Target, Translator};
use glslgen_bench::allocations;
use glslgen_bench::contest::Outcome;
use glslgen_bench::input::{Input, count_instructions};
use glslgen_bench::timing::time;

use crate::shapes::{self, SHAPES, Unit};

const FACTORS: [usize; 3] = [1, 10, 100];
/// Each size has this many usual shaders' worth of code.
const TOTAL: usize = 400;
const UNIT_INSTRUCTIONS: usize = 40;

struct Group {
    target: Target,
    modules: Vec<(Vec<u8>, Duration)>,
    instructions: usize,
}

/// The usual size is the mean of the files.
pub fn run(inputs: Vec<Input>, rounds: usize) -> Outcome {
    let usual = inputs.iter().map(Input::instruction_count).sum::<usize>() / inputs.len();
    let (compiler, units) = (shaderc::Compiler::new()?, (usual / UNIT_INSTRUCTIONS).max(1));
    let mut groups = Vec::new();
    for (_, target, unit) in SHAPES {
        for factor in FACTORS {
            groups.push(Group::new(&compiler, (target, unit), units * factor, TOTAL / factor)?);
        }
    }
    let mut translators =
        [Target::OpenGl, Target::Vulkan].map(|it| Translator::new(Options::new(it)));
    for _ in 0..rounds {
        for group in &mut groups {
            let translator = &mut translators[usize::from(group.target == Target::Vulkan)];
            for (bytes, best) in &mut group.modules {
                time(best, || translator.translate(bytes))?;
            }
        }
    }
    println!("The files have {usual} instructions in the mean.");
    println!("{:16}{:>14}{:>18}{:>18}", "", "instructions", "ns for each", "bytes for each");
    for ((name, ..), groups) in SHAPES.iter().zip(groups.chunks(FACTORS.len())) {
        let [usual_time, usual_bytes] = groups[0].costs();
        for group in groups {
            let ([time, bytes], size) = (group.costs(), group.instructions / group.modules.len());
            let [longer, larger] = [time / usual_time, bytes / usual_bytes];
            println!("{name:16}{size:14}{time:11.0} ({longer:.2}){bytes:11.0} ({larger:.2})");
        }
    }
    Ok(())
}

impl Group {
    fn new(
        compiler: &shaderc::Compiler,
        (target, unit): (Target, Unit),
        units: usize,
        count: usize,
    ) -> Outcome<Self> {
        let mut group = Self { target, modules: Vec::new(), instructions: 0 };
        for seed in 0..count {
            // Sizes vary by a third either way, since arrays grow by doubling.
            let units = units * (2 * count + 2 * seed + 1) / (3 * count);
            let text = shapes::shader(unit, units.max(1), seed as u64);
            let module = compiler.compile_into_spirv(
                &text,
                shaderc::ShaderKind::Fragment,
                "shape",
                "main",
                None,
            )?;
            group.instructions += count_instructions(module.as_binary());
            group.modules.push((module.as_binary_u8().into(), Duration::MAX));
        }
        Ok(group)
    }

    /// Nanoseconds, and the most bytes in use in a new translator.
    fn costs(&self) -> [f64; 2] {
        let peak = |bytes: &[u8]| {
            allocations::peak_bytes(|| {
                drop(Translator::new(Options::new(self.target)).translate(bytes))
            })
        };
        let time: Duration = self.modules.iter().map(|it| it.1).sum();
        let bytes: usize = self.modules.iter().map(|it| peak(&it.0)).sum();
        [time.as_nanos() as f64, bytes as f64].map(|total| total / self.instructions as f64)
    }
}
