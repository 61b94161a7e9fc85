//! Times emitting a module again for another state, beside its first translation.

use std::collections::BTreeMap;
use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glslgen::{
    AlphaTest, Comparison, DepthRange, Options, PipelineState, Request, Setting, Translator,
};
use glslgen_bench::timing::time;
use glslgen_bench::{allocations, input};

const USAGE: &str = "usage: states FOLDER [ROUNDS]";

/// The second gives vertex and fragment shaders more to do than the first.
fn states() -> [Arc<PipelineState>; 2] {
    let mut first = PipelineState::default();
    first.remap_depth = Some(DepthRange::ZeroToOne);
    first.alpha_test = Some(AlphaTest::new(Comparison::Less, 0.25));
    let mut second = first.clone();
    second.flip_y = true.into();
    second.alpha_test = Some(AlphaTest::new(Comparison::Greater, Setting::InBlock));
    [first, second].map(Arc::new)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or(USAGE)?;
    let rounds: usize = arguments.next().map_or(Ok(15), |text| text.parse())?;
    let states = states();
    let [first, second] = states.clone().map(|state| Request::new().state(state));
    let mut translator = Translator::new(Options::default());
    let mut inputs = input::read_folder(Path::new(&folder), "spv")?;
    inputs.retain(|input| translator.translate_with(&input.bytes, &first).is_ok());
    let modules = inputs.iter().map(|input| translator.read(&input.bytes));
    let modules = modules.collect::<Result<Vec<_>, _>>()?;

    // Interleaved, so that a slow spell of the machine falls on both.
    let [mut whole, mut again] = [(); 2].map(|()| vec![Duration::MAX; inputs.len()]);
    for _ in 0..rounds {
        for (input, best) in inputs.iter().zip(&mut whole) {
            time(best, || translator.translate_with(&input.bytes, &first))?;
        }
        for (module, best) in modules.iter().zip(&mut again) {
            time(best, || translator.emit(module, &second))?;
        }
    }
    let slower = whole.iter().zip(&again).filter(|(whole, again)| again >= whole).count();
    let [whole, again] = [whole, again].map(|times| times.iter().sum::<Duration>().as_secs_f64());
    println!("{} files; each file's best of {rounds} rounds, summed", inputs.len());
    println!("  first translation  {:.1} ms", whole * 1e3);
    println!(
        "  for another state  {:.1} ms: {:.2} of that; not less for {slower} files",
        again * 1e3,
        again / whole
    );

    let shaders = modules.iter().map(|module| translator.emit(module, &first));
    let shaders = shaders.collect::<Result<Vec<_>, _>>()?;
    let matching = |state: &PipelineState| {
        shaders.iter().filter(|it| black_box(it).state_dependencies().matches(state)).count()
    };
    let (start, mut unchanged) = (Instant::now(), 0);
    let allocated =
        allocations::count(|| (0..rounds).for_each(|_| unchanged = matching(&states[0])));
    let each = start.elapsed().as_secs_f64() * 1e9 / (rounds * unchanged) as f64;
    println!("\n`matches` takes {each:.0} ns where it holds, with {allocated} allocations in all");
    println!("  {} shaders match the other state and need no emitting", matching(&states[1]));

    let mut dependants = BTreeMap::<&str, usize>::new();
    for key in shaders.iter().flat_map(|shader| shader.state_dependencies().keys()) {
        *dependants.entry(key).or_default() += 1;
    }
    println!("\nShaders that do not depend on a key:");
    for (key, count) in dependants {
        println!("  {key:26}{:5}", shaders.len() - count);
    }
    Ok(())
}
