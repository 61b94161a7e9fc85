//! Translating on worker threads with the cache: `cargo run --example cached_workers -- FOLDER`.
//!
//! The first run translates each shader when the game first draws with it. A second has them all
//! ready at boot. Give a version after the folder to play an update of the emulator: the shaders are
//! then stale, and are made again at boot from the guest's code that the cache has kept.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

use glslgen::builder::Type;
use glslgen::{
    AlphaTest, Builder, Cache, CacheOptions, Comparison, Module, Options, PipelineState, Request,
    Shader, SpirvCompiler, Stage, Target, Translator,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const WORKERS: usize = 3;
/// glslang needs more than a thread gets by default.
const STACK_BYTES: usize = 16 << 20;

/// What the game draws: a program's id, its code, and the reference of an alpha test.
pub const DRAWS: [(u64, &[u8], Option<f32>); 6] = [
    (0x10, b"*+", None),
    (0x20, b"**+", None),
    (0x10, b"*+", Some(0.5)),
    (0x30, b"+*+*", Some(0.25)),
    (0x20, b"**+", None),
    (0x30, b"+*+*", Some(0.25)),
];

/// The guest is a colour combiner: step `n` multiplies by constant `n`, or adds it.
pub fn build(code: &[u8]) -> Result<Module> {
    let b = Builder::new(Stage::Fragment);
    let mut color = b.get(b.input(0, Type::VEC4));
    for (offset, step) in (0u32..).step_by(16).zip(code) {
        let constant = b.get(b.constant_memory(0, offset, Type::VEC4));
        color = match step {
            b'*' => b.mul(color, constant),
            b'+' => b.add(color, constant),
            _ => return Err(format!("there is no step {step:#x}").into()),
        };
    }
    b.set(b.output(0, Type::VEC4), color);
    Ok(b.finish()?)
}

pub fn state_with(alpha_reference: Option<f32>) -> PipelineState {
    let mut state = PipelineState::default();
    state.alpha_test = alpha_reference.map(|it| AlphaTest::new(Comparison::Greater, it));
    state
}

struct Job {
    key: Vec<u8>,
    code: Vec<u8>,
    state: PipelineState,
}

/// A renderer would make a `VkShaderModule` of it.
pub struct Program {
    pub shader: Shader,
    pub spirv: Vec<u32>,
    key: Vec<u8>,
    was_cached: bool,
}

/// Runs on a worker. On a hit, no module is built and nothing is compiled.
fn make(
    job: Job,
    cache: &Cache,
    translator: &mut Translator,
    compiler: &SpirvCompiler,
) -> Result<Program> {
    let Job { key, code, state } = job;
    let request = Request::new().state(state);
    let (shader, was_cached) = match cache.get(translator, &key, &request) {
        Some(shader) => (shader, true),
        None => (cache.insert(translator, &key, &code, &build(&code)?, &request)?, false),
    };
    Ok(Program { spirv: cache.compile(compiler, &shader)?, shader, key, was_cached })
}

#[derive(Default)]
pub struct Report {
    pub loaded_at_boot: usize,
    pub made_at_boot: usize,
    /// Each of these is a stutter, or a draw that is skipped.
    pub made_in_play: usize,
    /// The program of each draw.
    pub drawn: Vec<Arc<Program>>,
}

/// The render thread: it hands out jobs, and keeps what comes back.
fn emulate(cache: &Cache, jobs: Sender<Job>, done: Receiver<Result<Program>>) -> Result<Report> {
    let (mut report, mut pending) = (Report::default(), 0);
    let mut programs = HashMap::<Vec<u8>, Vec<Arc<Program>>>::new();

    // Without the list the game still runs, and meets its shaders again.
    for entry in cache.entries().unwrap_or_default() {
        for state in entry.states().iter().cloned() {
            jobs.send(Job { key: entry.key().into(), code: entry.payload().into(), state })?;
            pending += 1;
        }
    }
    for program in done.iter().take(pending) {
        let program = program?;
        report.loaded_at_boot += usize::from(program.was_cached);
        report.made_at_boot += usize::from(!program.was_cached);
        programs.entry(program.key.clone()).or_default().push(program.into());
    }

    for (id, code, alpha_reference) in DRAWS {
        let (key, state) = (id.to_le_bytes().to_vec(), state_with(alpha_reference));
        let variants = programs.entry(key.clone()).or_default();
        let found = variants.iter().find(|it| it.shader.state_dependencies().matches(&state));
        let program = match found {
            Some(program) => program.clone(),
            None => {
                jobs.send(Job { key, code: code.into(), state })?;
                let program = Arc::new(done.recv()??);
                variants.push(program.clone());
                report.made_in_play += 1;
                program
            }
        };
        report.drawn.push(program);
    }
    Ok(report)
}

pub fn run(folder: &Path, version: &str) -> Result<Report> {
    let mut options = CacheOptions::default();
    options.front_end_version = version.into();
    let (cache, compiler) = (&Cache::open_with(folder, &options)?, &SpirvCompiler::new()?);
    let ((jobs, queue), (results, done)) = (mpsc::channel(), mpsc::channel());
    let queue = &Mutex::new(queue);
    let report = thread::scope(|scope| {
        for results in vec![results; WORKERS] {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                // The cache and the compiler are shared; each thread has its own translator.
                let mut translator = Translator::new(Options::new(Target::Vulkan));
                let next = || queue.lock().ok()?.recv().ok();
                let made = std::iter::from_fn(next);
                made.map(|job| make(job, cache, &mut translator, compiler))
                    .all(|program| results.send(program).is_ok())
            })?;
        }
        emulate(cache, jobs, done)
    });
    if let Some(failure) = cache.take_failure() {
        eprintln!("warning: {failure}");
    }
    report
}

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().ok_or("usage: cached_workers FOLDER [VERSION]")?;
    let report = run(folder.as_ref(), &arguments.next().unwrap_or_default().to_string_lossy())?;
    println!("at boot: {} loaded, {} made again", report.loaded_at_boot, report.made_at_boot);
    println!("in play: {} made, for {} draws", report.made_in_play, report.drawn.len());
    if let Some(last) = report.drawn.last() {
        println!("the last has {} words of SPIR-V:\n\n{}", last.spirv.len(), last.shader.glsl());
    }
    Ok(())
}
