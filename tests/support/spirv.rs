//! Input modules, made with glslang and SPIRV-Tools.

use std::io::Write;
use std::process::{Command, Stdio};

use glslgen::{Error, Options, Request, Shader, Target, Translator};

use crate::harness::{Plain, Stage, bytes, glslang};

/// A module that spirv-val accepts, unless it was made as unchecked.
#[derive(Clone, Debug)]
pub struct Spirv {
    pub words: Vec<u32>,
    /// As SPIRV-Tools names it, such as `vulkan1.1`, `opengl4.5` or `spv1.4`.
    environment: String,
}

impl Spirv {
    /// For Vulkan 1.1. A source without a `#version` line gets 460.
    #[track_caller]
    pub fn glsl(stage: Stage, source: &str) -> Self {
        Self::glsl_for("vulkan1.1", stage, source)
    }

    /// `environment` is `vulkan1.0` to `vulkan1.3`, `spv1.0` to `spv1.6`, or `opengl4.5`.
    #[track_caller]
    pub fn glsl_for(environment: &str, stage: Stage, source: &str) -> Self {
        let version = if source.contains("#version") { "" } else { "#version 460\n" };
        let glslang_name = environment.replace("spv", "spirv");
        let flags: &[&str] = match environment {
            "opengl4.5" => &["-G"],
            _ => &["-V", "--target-env", &glslang_name],
        };
        Self::compile(environment, stage, &format!("{version}{source}"), flags)
    }

    /// For Vulkan 1.1, from the function `main`.
    #[track_caller]
    pub fn hlsl(stage: Stage, source: &str) -> Self {
        Self::compile(
            "vulkan1.1",
            stage,
            source,
            &["-D", "-e", "main", "--target-env", "vulkan1.1"],
        )
    }

    /// For Vulkan 1.1.
    #[track_caller]
    pub fn assemble(text: &str) -> Self {
        Self::assemble_for("vulkan1.1", text)
    }

    #[track_caller]
    pub fn assemble_for(environment: &str, text: &str) -> Self {
        Self::assemble_unchecked(environment, text).validated()
    }

    #[track_caller]
    pub fn assemble_unchecked(environment: &str, text: &str) -> Self {
        let arguments = ["--target-env", environment, "-o", "-", "-"];
        match pipe("spirv-as", &arguments, text.as_bytes()) {
            Ok(binary) => Self { words: words(&binary), environment: environment.into() },
            Err(log) => panic!("spirv-as refused the text:\n{log}\n{text}"),
        }
    }

    /// After `spirv-opt -O`.
    #[track_caller]
    pub fn optimized(&self) -> Self {
        self.after_passes(&["-O"])
    }

    /// After spirv-opt with these flags.
    #[track_caller]
    pub fn after_passes(&self, passes: &[&str]) -> Self {
        let environment = format!("--target-env={}", self.environment);
        let arguments = [&[&environment, "--scalar-block-layout", "-o", "-", "-"], passes].concat();
        match pipe("spirv-opt", &arguments, &self.bytes()) {
            Ok(binary) => Self { words: words(&binary), environment: self.environment.clone() },
            Err(log) => panic!("spirv-opt failed:\n{log}\n{}", self.disassembly()),
        }
    }

    #[track_caller]
    pub fn plain_and_optimized(&self) -> [Self; 2] {
        [self.clone(), self.optimized()]
    }

    pub fn bytes(&self) -> Vec<u8> {
        bytes(&self.words)
    }

    pub fn disassembly(&self) -> String {
        pipe("spirv-dis", &["--no-color", "-"], &self.bytes())
            .map_or_else(|log| log, |text| String::from_utf8_lossy(&text).into())
    }

    #[track_caller]
    pub fn translate(&self, target: Target) -> Shader {
        self.translate_with(target, &Request::new())
    }

    #[track_caller]
    pub fn translate_with(&self, target: Target, request: &Request) -> Shader {
        match self.try_translate(target, request) {
            Ok(shader) => shader,
            Err(error) => panic!("{}\nrefused for {target:?}: {error}", self.disassembly()),
        }
    }

    pub fn try_translate(&self, target: Target, request: &Request) -> Result<Shader, Error> {
        Translator::new(Options::new(target)).translate_with(&self.bytes(), request)
    }

    #[track_caller]
    fn compile(environment: &str, stage: Stage, source: &str, flags: &[&str]) -> Self {
        match glslang::try_compile(stage, source, flags) {
            Ok(words) => Self { words, environment: environment.into() }.validated(),
            Err(log) => panic!("glslang refused the {stage:?} shader:\n{log}\n{source}"),
        }
    }

    #[track_caller]
    fn validated(self) -> Self {
        let arguments = ["--target-env", &self.environment, "--scalar-block-layout", "-"];
        if let Err(log) = pipe("spirv-val", &arguments, &self.bytes()) {
            panic!("{}\nspirv-val refused the test's input: {log}", self.disassembly());
        }
        self
    }
}

fn words(binary: &[u8]) -> Vec<u32> {
    binary.chunks(4).map(u32::from_bytes).collect()
}

/// The program's output, or its log. Each of the tools reads all its input before it writes.
fn pipe(program: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|cause| panic!("cannot run {program} ({cause}); install spirv-tools"));
    // A refused flag closes the pipe early, and then the log says more than the write error.
    let sent = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    if !output.status.success() {
        return Err(format!("{}{}", String::from_utf8_lossy(&output.stderr), output.status));
    }
    sent.unwrap();
    Ok(output.stdout)
}
