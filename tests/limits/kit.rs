//! Pieces of inputs, and ways to run them.

use std::{env, fs, thread};

use glslgen::{Error, Shader};
use walkdir::WalkDir;

use crate::assembler::assemble;
use crate::inputs::examples;

pub const STACK_BYTES: usize = 256 << 10;

pub fn on_small_stack<T: Send>(name: &str, work: impl FnOnce() -> T + Send) -> T {
    let builder = thread::Builder::new().name(name.into()).stack_size(STACK_BYTES);
    thread::scope(|scope| builder.spawn_scoped(scope, work).unwrap().join().unwrap())
}

pub fn setting(name: &str, default: usize) -> usize {
    env::var(name).map_or(default, |number| number.parse().unwrap())
}

/// The text for each number from 1 to `count`, which stands for `#`; `@` is the number before.
pub fn each(count: usize, text: &str) -> String {
    let one = |i: usize| text.replace('#', &i.to_string()).replace('@', &(i - 1).to_string());
    (1..=count).map(one).collect()
}

/// Text IR of a compute shader with a buffer `data`.
pub fn compute(declarations: &str, body: &str) -> Vec<u8> {
    let declarations = format!("storage_buffer data: u32[] binding(0)\n{declarations}");
    stage("compute main workgroup(4)", &declarations, body)
}

pub fn stage(entry: &str, declarations: &str, body: &str) -> Vec<u8> {
    format!("glslgen 1\n{declarations}\nentry {entry} {{\n{body}\n}}\n").into()
}

/// All that a caller can see of a translation.
pub fn observed(outcome: Result<Shader, Error>) -> Result<Vec<u8>, String> {
    outcome.map(|shader| shader.to_bytes()).map_err(|error| error.to_string())
}

/// Small shaders in every format, by name.
pub fn samples() -> Vec<(String, Vec<u8>)> {
    let pixel = "ps_5_0
        .bind Scene cbuffer 0
        .buffer Scene 32
        .member float4 tint[2] 0
        dcl_constantbuffer cb0[2], immediateIndexed
        dcl_sampler s0, mode_default
        dcl_resource_texture2d (float,float,float,float) t0
        dcl_input_ps linear v0.xy
        dcl_output o0.xyzw
        dcl_temps 2
        sample r0.xyzw, v0.xyxx, t0.xyzw, s0
        loop
        lt r1.x, r0.x, cb0[1].x
        breakc_nz r1.x
        mul r0.xyzw, r0.xyzw, cb0[0].xyzw
        endloop
        mov o0.xyzw, r0.xyzw
        ret";
    let others = [
        ("pixel.dxbc", assemble(pixel)),
        ("version1.ir", include_bytes!("../library/text/version1.ir").into()),
        ("guest.ir", include_bytes!("../library/text/guest.ir").into()),
    ];
    examples().into_iter().chain(others.map(|(name, bytes)| (name.into(), bytes))).collect()
}

/// The binaries under `GLSLGEN_CORPUS` and `GLSLGEN_DXBC_CORPUS`, by path.
pub fn corpus() -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for (variable, suffix) in [("GLSLGEN_CORPUS", ".spv"), ("GLSLGEN_DXBC_CORPUS", ".dxbc")] {
        let folder = env::var(variable).unwrap_or_else(|_| panic!("set {variable}"));
        let (before, entries) = (files.len(), WalkDir::new(&folder).sort_by_file_name());
        let paths = entries.into_iter().map(|it| it.unwrap().path().display().to_string());
        files.extend(
            paths.filter(|it| it.ends_with(suffix)).map(|it| (it.clone(), fs::read(it).unwrap())),
        );
        assert!(files.len() > before, "{folder} has no {suffix} file");
    }
    files
}
