//! Compiling and linking. Every error is the driver's log.

use glow::HasContext;

use super::context::Context;
use crate::harness::{Job, Stage};

/// The program in use for each stage.
pub struct Programs {
    stages: Vec<(Stage, glow::Program)>,
    pub log: String,
}

impl Programs {
    pub fn get(&self, stage: Stage) -> Option<glow::Program> {
        self.stages.iter().find(|entry| entry.0 == stage).map(|entry| entry.1)
    }
}

pub fn compile(gl: &Context, stage: Stage, text: &str) -> Result<(glow::Shader, String), String> {
    unsafe {
        let shader = gl.create_shader(type_and_bit(stage).0).unwrap();
        gl.shader_source(shader, text);
        gl.compile_shader(shader);
        let log = gl.get_shader_info_log(shader);
        if gl.get_shader_compile_status(shader) {
            Ok((shader, log))
        } else {
            Err(format!("{stage:?}: {log}"))
        }
    }
}

pub fn link(
    gl: &Context,
    stages: &[(Stage, &str)],
    separable: bool,
    captured: &[String],
) -> Result<(glow::Program, String), String> {
    unsafe {
        let program = gl.create_program().unwrap();
        let set_parameter: unsafe extern "system" fn(u32, u32, i32) =
            gl.function("glProgramParameteri");
        set_parameter(program.0.get(), glow::PROGRAM_SEPARABLE, separable.into());

        let mut log = String::new();
        for &(stage, text) in stages {
            let (shader, shader_log) = compile(gl, stage, text)?;
            gl.attach_shader(program, shader);
            log += &shader_log;
        }
        if !captured.is_empty() {
            let names = Vec::from_iter(captured.iter().map(String::as_str));
            gl.transform_feedback_varyings(program, &names, glow::INTERLEAVED_ATTRIBS);
        }
        gl.link_program(program);
        log += &gl.get_program_info_log(program);
        if gl.get_program_link_status(program) { Ok((program, log)) } else { Err(log) }
    }
}

pub fn use_stages(gl: &Context, job: &Job, stages: &[(Stage, &str)]) -> Result<Programs, String> {
    if job.is_separable { use_separable(gl, stages) } else { use_linked(gl, job, stages) }
}

fn use_linked(gl: &Context, job: &Job, stages: &[(Stage, &str)]) -> Result<Programs, String> {
    let (program, log) = link(gl, stages, false, &job.captured_names)?;
    unsafe { gl.use_program(Some(program)) };
    Ok(Programs { stages: stages.iter().map(|&(stage, _)| (stage, program)).collect(), log })
}

fn use_separable(gl: &Context, stages: &[(Stage, &str)]) -> Result<Programs, String> {
    unsafe {
        let create: unsafe extern "system" fn(i32, *mut u32) =
            gl.function("glCreateProgramPipelines");
        let use_stages: unsafe extern "system" fn(u32, u32, u32) =
            gl.function("glUseProgramStages");
        let bind: unsafe extern "system" fn(u32) = gl.function("glBindProgramPipeline");

        let mut pipeline = 0;
        create(1, &mut pipeline);
        let mut programs = Programs { stages: Vec::new(), log: String::new() };
        for objects in stages.chunk_by(|a, b| a.0 == b.0) {
            let (stage, (program, log)) = (objects[0].0, link(gl, objects, true, &[])?);
            use_stages(pipeline, type_and_bit(stage).1, program.0.get());
            programs.stages.push((stage, program));
            programs.log += &log;
        }
        bind(pipeline);
        Ok(programs)
    }
}

fn type_and_bit(stage: Stage) -> (u32, u32) {
    match stage {
        Stage::Vertex => (glow::VERTEX_SHADER, glow::VERTEX_SHADER_BIT),
        Stage::TessControl => (glow::TESS_CONTROL_SHADER, glow::TESS_CONTROL_SHADER_BIT),
        Stage::TessEvaluation => (glow::TESS_EVALUATION_SHADER, glow::TESS_EVALUATION_SHADER_BIT),
        Stage::Geometry => (glow::GEOMETRY_SHADER, glow::GEOMETRY_SHADER_BIT),
        Stage::Fragment => (glow::FRAGMENT_SHADER, glow::FRAGMENT_SHADER_BIT),
        Stage::Compute => (glow::COMPUTE_SHADER, glow::COMPUTE_SHADER_BIT),
    }
}
