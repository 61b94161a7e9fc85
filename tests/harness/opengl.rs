//! Runs jobs on OpenGL 4.5, by default each in a context of its own, which frees its objects.

mod context;
mod draw;
mod framebuffer;
mod program;
mod resources;

use glow::HasContext;

use super::job::Work;
use super::{Job, Output, Stage};
pub use context::Context;
pub use program::link as link_in;

/// Links the stages as the job says and runs it. Panics on any failure.
#[track_caller]
pub fn run(job: &Job, stages: &[(Stage, impl AsRef<str>)]) -> Output {
    run_texts(job, &texts(stages))
}

/// Like [`run`], with a separable program for each stage.
#[track_caller]
pub fn run_separable(job: &Job, stages: &[(Stage, impl AsRef<str>)]) -> Output {
    run(&job.clone().separable(), stages)
}

/// Both results hold the driver's log.
pub fn compile(stage: Stage, text: &str) -> Result<String, String> {
    program::compile(&Context::new(), stage, text).map(|(_, log)| log)
}

/// Compiles and links. Both results hold the driver's log.
pub fn link(stages: &[(Stage, impl AsRef<str>)]) -> Result<String, String> {
    program::link(&Context::new(), &texts(stages), false, &[]).map(|(_, log)| log)
}

/// Like [`link`], with the job's profile and kind of program. Nothing is run.
pub fn link_for(job: &Job, stages: &[(Stage, impl AsRef<str>)]) -> Result<String, String> {
    program::use_stages(&Context::for_job(job), job, &texts(stages)).map(|programs| programs.log)
}

pub fn has_extension(name: &str) -> bool {
    Context::new().supported_extensions().contains(name)
}

fn texts(stages: &[(Stage, impl AsRef<str>)]) -> Vec<(Stage, &str)> {
    stages.iter().map(|(stage, text)| (*stage, text.as_ref())).collect()
}

#[track_caller]
fn run_texts(job: &Job, stages: &[(Stage, &str)]) -> Output {
    thread_local!(static SHARED: &'static Context = Box::leak(Box::new(Context::new())));
    match job.shares_context {
        true => run_in(SHARED.with(|&gl| gl), job, stages),
        false => run_in(&Context::for_job(job), job, stages),
    }
}

#[track_caller]
fn run_in(gl: &Context, job: &Job, stages: &[(Stage, &str)]) -> Output {
    let programs = match program::use_stages(gl, job, stages) {
        Ok(programs) => programs,
        Err(log) => panic!("OpenGL refused the shaders:\n{log}\n{}", listing(stages)),
    };
    let writable = resources::bind_all(gl, job);
    gl.expect_no_error("binding resources");

    if job.has_point_origin_in_row_0 {
        unsafe {
            let set: unsafe extern "system" fn(u32, u32) = gl.function("glPointParameteri");
            set(glow::POINT_SPRITE_COORD_ORIGIN, glow::LOWER_LEFT);
        }
    }
    let mut output = Output::default();
    match &job.work {
        Work::Dispatch([x, y, z]) => unsafe { gl.dispatch_compute(*x, *y, *z) },
        Work::Draw(draw) => draw::run(gl, draw, &programs, &mut output),
    }
    gl.expect_no_error("running the job");

    unsafe { gl.memory_barrier(glow::ALL_BARRIER_BITS) };
    for (slot, element, object) in writable {
        output.written.push((slot, element, object.read(gl)));
    }
    gl.expect_no_error("reading back");
    output
}

fn listing(stages: &[(Stage, &str)]) -> String {
    let mut listing = String::new();
    for (stage, text) in stages {
        listing += &format!("--- {stage:?}\n");
        for (number, line) in (1..).zip(text.lines()) {
            listing += &format!("{number:4} {line}\n");
        }
    }
    listing
}
