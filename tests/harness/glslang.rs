//! GLSL to SPIR-V through glslang.

use std::io::Write;
use std::process::{self, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Stage;
use super::data::values;

/// Compiles for Vulkan 1.1.
#[track_caller]
pub fn compile(stage: Stage, source: &str) -> Vec<u32> {
    match try_compile(stage, source, &["--target-env", "vulkan1.1"]) {
        Ok(words) => words,
        Err(log) => panic!("glslang refused the {stage:?} shader:\n{log}\n{source}"),
    }
}

/// Checks text for OpenGL without making SPIR-V. The error is the compiler's log.
pub fn check(stage: Stage, source: &str) -> Result<(), String> {
    run(Command::new("glslangValidator").args(["--stdin", "-S", stage_name(stage)]), source)
}

/// `flags` choose the target, such as `-G` for OpenGL. The error is the compiler's log.
pub fn try_compile(stage: Stage, source: &str, flags: &[&str]) -> Result<Vec<u32>, String> {
    if let Some(words) = compile_in_process(stage, source, flags) {
        return Ok(words);
    }
    static NEXT_FILE: AtomicU32 = AtomicU32::new(0);
    let number = NEXT_FILE.fetch_add(1, Ordering::Relaxed);
    let name = format!("glslang-{}-{number}.spv", process::id());
    let path = std::env::temp_dir().join(name);

    let mut command = Command::new("glslangValidator");
    run(command.args(flags).args(["--stdin", "-S", stage_name(stage), "-o"]).arg(&path), source)?;
    let bytes = std::fs::read(&path).expect("glslangValidator wrote no SPIR-V");
    std::fs::remove_file(path).unwrap();
    Ok(values(&bytes))
}

/// The program takes a fifth of a second to start, so shaderc's copy of glslang does the usual work.
fn compile_in_process(stage: Stage, source: &str, flags: &[&str]) -> Option<Vec<u32>> {
    use shaderc::{CompileOptions, Compiler, EnvVersion, ShaderKind, TargetEnv};
    static COMPILER: LazyLock<Compiler> = LazyLock::new(|| Compiler::new().unwrap());
    let version = match flags.strip_prefix(&["-V"]).unwrap_or(flags) {
        ["--target-env", "vulkan1.1"] => EnvVersion::Vulkan1_1,
        ["--target-env", "vulkan1.2"] => EnvVersion::Vulkan1_2,
        _ => return None,
    };
    let kind = match stage {
        Stage::Vertex => ShaderKind::Vertex,
        Stage::TessControl => ShaderKind::TessControl,
        Stage::TessEvaluation => ShaderKind::TessEvaluation,
        Stage::Geometry => ShaderKind::Geometry,
        Stage::Fragment => ShaderKind::Fragment,
        Stage::Compute => ShaderKind::Compute,
    };
    let compile = || {
        let mut options = CompileOptions::new().unwrap();
        options.set_target_env(TargetEnv::Vulkan, version as u32);
        let compiled = COMPILER.compile_into_spirv(source, kind, "stdin", "main", Some(&options));
        Some(compiled.ok()?.as_binary().to_vec())
    };
    // glslang recurses, and some tests have a small stack.
    let thread = std::thread::Builder::new().stack_size(16 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, compile).unwrap().join().unwrap())
}

fn run(command: &mut Command, source: &str) -> Result<(), String> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("cannot run glslangValidator; install glslang-tools");
    // A refused flag closes the pipe early, and then the log says more than the write error.
    let sent = child.stdin.take().unwrap().write_all(source.as_bytes());
    let output = child.wait_with_output().unwrap();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into());
    }
    sent.unwrap();
    Ok(())
}

fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vert",
        Stage::TessControl => "tesc",
        Stage::TessEvaluation => "tese",
        Stage::Geometry => "geom",
        Stage::Fragment => "frag",
        Stage::Compute => "comp",
    }
}
