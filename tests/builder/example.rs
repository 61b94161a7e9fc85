//! The front end in `examples/` draws what its program says, and the README shows its output.

#[path = "../../examples/register_machine.rs"]
#[expect(dead_code, reason = "its `main`")]
mod register_machine;

use glslgen::builder::{Builder, Builtin, Type};
use glslgen::{Module, Options, Request, Shader, Stage, Target, Translator};
use register_machine::{PROGRAM, build};

use crate::harness::{Format, Job, Resource, Sampler, Shape, Slot, Texture};
use crate::support::{TARGETS, run_shaders};

fn emit(module: &Module, target: Target) -> Shader {
    Translator::new(Options::new(target)).emit(module, &Request::new()).unwrap()
}

/// The left edge has u = 0, and the tint's alpha rises from 0 there to 1 at the right.
fn vertex_shader() -> Module {
    let b = Builder::new(Stage::Vertex);
    let position = b.input(0, Type::VEC4);
    let across = b.fma(position, 0.5, 0.5);
    b.set(b.builtin_output(Builtin::Position), position);
    b.set(b.output(0, Type::VEC4), across);
    b.set(b.output(1, Type::VEC4), b.insert(b.constant(Type::VEC4, 2.0), 3, b.extract(across, 0)));
    b.finish().unwrap()
}

#[test]
fn it_draws_what_the_program_says() {
    let texels = [[1.0f32, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [1.0; 4]];
    // A texel's step and the least alpha; two taps; the other tint.
    let constants = [[0.25, 0.0, 0.25, 0.0].map(f32::to_bits), [2; 4], [4f32.to_bits(); 4]];
    let texture = Texture::new(Shape::D2, Format::Rgba32f, [4, 1, 1], &texels);
    let job = Job::fullscreen(4, 1)
        .clear_color([9.0; 4])
        .bind(Slot::new(0, 256, 18), Resource::uniform(&constants))
        .bind(Slot::new(0, 384, 32), Resource::Combined(texture, Sampler::NEAREST));
    for target in TARGETS {
        let shaders = vec![emit(&vertex_shader(), target), emit(&build(PROGRAM).unwrap(), target)];
        let wanted = [[1.0, 1.0, 0.0, 0.5], [9.0; 4], [2.0, 2.0, 4.0, 0.5], [4.0, 4.0, 4.0, 1.0]];
        assert_eq!(run_shaders(&job, shaders).pixels(), wanted);
    }
}

#[test]
fn the_readme_shows_its_output() {
    let shader = emit(&build(PROGRAM).unwrap(), Target::OpenGl);
    let main = &shader.glsl()[shader.glsl().find("void main").unwrap()..];
    assert!(include_str!("../../README.md").replace('\r', "").contains(main), "{main}");
}

#[test]
fn its_errors_name_the_address() {
    let error = build("mov r0, 1\nfadd r0.xy, r0.xyz, 1.0").unwrap_err();
    assert_eq!(
        error.to_string(),
        "f32x3 does not fit 2 of a register's 32-bit components (set at 0x1)"
    );
}
