//! From SPIR-V to OpenGL text, on one thread.

use std::hint::black_box;
use std::time::Duration;

use glslgen::{Options, Translator};
use glslgen_bench::contest::{self, Contender, Glslgen, Outcome};
use glslgen_bench::input::Input;
use glslgen_bench::timing::time;

use crate::chart;
use crate::translators::{Naga, SpirvCross};

pub fn run(inputs: Vec<Input>, rounds: usize) -> Outcome {
    measure(&inputs, rounds).map(drop)
}

pub fn run_and_draw(inputs: Vec<Input>, rounds: usize) -> Outcome {
    let lines = measure(&inputs, rounds)?;
    chart::draw(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/performance.svg"), &lines)
}

/// Returns each translator's times for the files that all translate, and the floor.
fn measure(inputs: &[Input], rounds: usize) -> Outcome<Vec<chart::Line>> {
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

    let is_common = |&file: &usize| contenders.iter().all(|it| it.best[file].is_some());
    let common = Vec::from_iter((0..inputs.len()).filter(is_common));
    let sizes = || common.iter().map(|&file| inputs[file].words.len());
    let line = |it: &Contender| {
        (it.name, sizes().zip(common.iter().filter_map(|&file| it.best[file])).collect())
    };
    let floor = floor(&Vec::from_iter(common.iter().map(|&file| &inputs[file])), rounds)?;
    let per_word = floor.iter().sum::<Duration>().as_nanos() as f64 / sizes().sum::<usize>() as f64;
    println!("\nThe floor, for the files that all translate: {per_word:.2} ns a word");
    Ok(contenders.iter().map(line).chain([("floor", sizes().zip(floor).collect())]).collect())
}

/// One pass over each input's instructions, and one copy of its output.
fn floor(inputs: &[&Input], rounds: usize) -> Outcome<Vec<Duration>> {
    let mut translator = Translator::new(Options::default());
    let shaders: Vec<_> =
        Result::from_iter(inputs.iter().map(|it| translator.translate(&it.bytes)))?;
    let mut times = vec![Duration::MAX; inputs.len()];
    for _ in 0..rounds {
        for ((input, shader), best) in inputs.iter().zip(&shaders).zip(&mut times) {
            time(best, || {
                Outcome::Ok((black_box(input).instruction_count(), shader.glsl().to_owned()))
            })?;
        }
    }
    Ok(times)
}
