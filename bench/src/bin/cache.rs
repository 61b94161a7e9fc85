//! Times a hit in the disk cache, from an input's bytes to SPIR-V, beside shaderc alone.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use glslgen::{Cache, Options, Request, SpirvCompiler, Target, Translator};
use glslgen_bench::input;
use glslgen_bench::timing::time;

const USAGE: &str = "usage: cache FOLDER [ROUNDS]";
/// How many times as fast as shaderc a hit has to be.
const GOAL: f64 = 20.0;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or(USAGE)?;
    let rounds: usize = arguments.next().map_or(Ok(7), |text| text.parse())?;
    let (mut translator, request) = (Translator::new(Options::new(Target::Vulkan)), Request::new());
    let compiler = SpirvCompiler::new()?;
    let inputs = input::read_folder(Path::new(&folder), "spv")?.into_iter().filter_map(|input| {
        let shader = translator.translate(&input.bytes).ok()?;
        Some((input.bytes, compiler.compile(&shader).ok()?, shader))
    });
    let inputs = Vec::from_iter(inputs);
    if inputs.is_empty() || rounds == 0 {
        return Err(format!("{USAGE}, with SPIR-V in the folder and at least one round").into());
    }

    let place = tempfile::tempdir()?;
    let (cache, start) = (Cache::open(&place)?, Instant::now());
    for (bytes, ..) in &inputs {
        cache.compile(&compiler, &cache.translate(&mut translator, bytes, &request)?)?;
    }
    drop(cache);
    let filling = start.elapsed();

    // Interleaved, so that a slow spell of the machine falls on all.
    let mut times = [(); 4].map(|()| vec![Duration::MAX; inputs.len()]);
    let [compiling, hits, translating, text_hits] = &mut times;
    for _ in 0..rounds {
        for ((bytes, _, shader), best) in
            inputs.iter().zip(compiling.iter_mut().zip(&mut *translating))
        {
            // One that has seen the text would not compile it again.
            let fresh = SpirvCompiler::new()?;
            time(best.0, || fresh.compile(shader))?;
            time(best.1, || translator.translate(bytes))?;
        }
        // Opened anew, as in a later run, so that nothing is in the cache's own memory.
        let cache = Cache::open(&place)?;
        for ((bytes, ..), best) in inputs.iter().zip(&mut *hits) {
            let hit = |shader| cache.compile(&compiler, &shader);
            time(best, || cache.translate(&mut translator, bytes, &request).and_then(hit))?;
        }
        let again = Cache::open(&place)?;
        for ((bytes, ..), best) in inputs.iter().zip(&mut *text_hits) {
            time(best, || again.translate(&mut translator, bytes, &request))?;
        }
        if cache.statistics().misses + again.statistics().misses > 0 {
            return Err("the cache has missed".into());
        }
    }
    let cache = Cache::open(&place)?;
    for (bytes, words, _) in &inputs {
        if *words
            != cache.compile(&compiler, &cache.translate(&mut translator, bytes, &request)?)?
        {
            return Err("the cache has given other SPIR-V".into());
        }
    }

    let ratios = compiling.iter().zip(&*hits).map(|(slow, fast)| slow.div_duration_f64(*fast));
    let mut ratios = Vec::from_iter(ratios);
    ratios.sort_by(f64::total_cmp);
    let mean = |sum: Duration| sum.as_secs_f64() * 1e6 / inputs.len() as f64;
    let [compiling, hits, translating, text_hits] = times.map(|it| mean(it.iter().sum()));
    println!("{} files; the mean of each file's best of {rounds} rounds", inputs.len());
    println!("  compiling with shaderc       {compiling:7.1} µs");
    println!("  a hit of shader and SPIR-V   {hits:7.1} µs: {:.1} times as fast", compiling / hits);
    println!(
        "    file by file: median {:.1} times, least {:.1}; {} below {GOAL}",
        ratios[ratios.len() / 2],
        ratios[0],
        ratios.partition_point(|&ratio| ratio < GOAL)
    );
    println!("  translating                  {translating:7.1} µs");
    println!("  a hit of the shader alone    {text_hits:7.1} µs");
    println!("  a miss of both, timed once   {:7.1} µs", mean(filling));
    if compiling / hits < GOAL {
        return Err(format!("a hit is not {GOAL} times as fast").into());
    }
    Ok(())
}
