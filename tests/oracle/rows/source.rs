//! Cases from GLSL, which shaderc compiles to SPIR-V.

use std::sync::LazyLock;

use shaderc::{CompileOptions, Compiler, EnvVersion, Limit, ShaderKind, TargetEnv};

use crate::Module;
use crate::harness::{Job, bytes};
use crate::ir::Builtin;
use crate::ir::interpret::{Cell, Wire, Wires};
use crate::oracle::kit::{Case, read};

fn compile(environment: TargetEnv, kind: ShaderKind, extensions: &[&str], source: &str) -> Module {
    static COMPILER: LazyLock<Compiler> = LazyLock::new(|| Compiler::new().unwrap());
    let mut options = CompileOptions::new().unwrap();
    let version = if environment == TargetEnv::Vulkan {
        EnvVersion::Vulkan1_1
    } else {
        EnvVersion::OpenGL4_5
    };
    options.set_target_env(environment, version as u32);
    options.set_limit(Limit::MaxAtomicCounterBindings, 2);
    let header = extensions.iter().map(|name| format!("#extension GL_{name} : require\n"));
    let text = format!("#version 460\n{}{source}", String::from_iter(header));
    match COMPILER.compile_into_spirv(&text, kind, "case", "main", Some(&options)) {
        Ok(binary) => read(&bytes(binary.as_binary())),
        Err(log) => panic!("shaderc refused the case:\n{log}\n{text}"),
    }
}

pub(super) fn stage(kind: ShaderKind, extensions: &[&str], source: &str) -> Module {
    compile(TargetEnv::Vulkan, kind, extensions, source)
}

pub(super) fn compute(extensions: &[&str], source: &str) -> Case {
    Case::module(stage(ShaderKind::Compute, extensions, source))
}

/// With OpenGL's rules, which have atomic counters.
pub(super) fn opengl_compute(source: &str) -> Case {
    Case::module(compile(TargetEnv::OpenGL, ShaderKind::Compute, &[], source))
}

/// The width and the height of the target of `fragment`.
pub(super) const SIDE: u32 = 4;

/// The centre of each pixel, row by row.
pub(super) fn centres() -> impl Iterator<Item = [f32; 2]> {
    (0..SIDE * SIDE).map(|pixel| [pixel % SIDE, pixel / SIDE].map(|at| at as f32 + 0.5))
}

/// A shader that covers the target. It has `place`, the position in pixels, and writes `color`.
pub(super) fn fragment(extensions: &[&str], source: &str) -> Case {
    let vertex = format!(
        "layout(location = 0) in vec4 corner;
        layout(location = 0) out vec2 place;
        layout(location = 1) flat out int instance;
        void main() {{
            gl_Position = corner;
            place = (corner.xy + 1) * {SIDE} / 2;
            instance = gl_InstanceIndex;
        }}"
    );
    let source = format!(
        "layout(location = 0) in vec2 place; layout(location = 0) out vec4 color; {source}"
    );
    let inputs = |index: u32| {
        let quad = index / 4;
        let pixel = [quad % (SIDE / 2) * 2 + index % 2, quad / (SIDE / 2) * 2 + index / 2 % 2];
        Wires::from_iter((0..).zip(pixel).flat_map(|(axis, at)| {
            let centre = Cell::exact((at as f32 + 0.5).to_bits());
            [(Wire::at(0, axis), centre), (Wire::builtin(Builtin::FragCoord, axis), centre)]
        }))
    };
    Case::module(stage(ShaderKind::Fragment, extensions, &source))
        .with_stage(stage(ShaderKind::Vertex, &[], &vertex))
        .job(Job::fullscreen(SIDE, SIDE))
        .invocations((0..SIDE * SIDE).map(inputs).collect())
}
