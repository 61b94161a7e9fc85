//! A renderer keeps shaders as bytes, and asks at draw time whether one still serves.

use glslgen::builder::{Builtin, Sampling, Source, Type};
use glslgen::{
    AttributeType, Dimension, ErrorKind, GENERATOR_VERSION, Options, OutputSource, PipelineState,
    Request, ResourceClass, Setting, Shader, SpirvCompiler, Stage, Target, TextureType, Translator,
};

use crate::allocations;
use crate::harness::{self, Job, Resource, vulkan};
use crate::kit::*;
use crate::support::{Spirv, TARGETS};

/// All that the accessors give.
fn everything(shader: &Shader) -> String {
    let reflection = shader.reflection();
    let resources = reflection.resources().map(|it| {
        let members = Vec::from_iter(it.members().map(|member| member.name()));
        let handle = it.handle().map(|handle| handle.resolve(3, |word| word.offset));
        let sampler = it.sampler().map(|sampler| sampler.name());
        format!("{:?}", (it, it.name(), it.glsl_name(), it.glsl_type(), members, sampler, handle))
    });
    let varyings = reflection.inputs().chain(reflection.outputs());
    let varyings =
        varyings.map(|it| format!("{:?}", (it, it.name(), it.glsl_name(), it.glsl_type())));
    let constants =
        reflection.specialization_constants().map(|it| [it.name(), it.glsl_type()].concat());
    let positions = (0..=shader.glsl().lines().count()).map(|line| shader.source_position(line));
    let dependencies = shader.state_dependencies();
    let whole = (
        (shader.glsl(), shader.target(), shader.stage(), shader.diagnostics()),
        (reflection, reflection.entry_point(), Vec::from_iter(reflection.extensions())),
        (reflection.components_read(), reflection.components_written()),
        (Vec::from_iter(dependencies.keys()), dependencies.matches(&PipelineState::default())),
        Vec::from_iter(positions),
    );
    format!("{whole:?}") + &String::from_iter(resources.chain(varyings).chain(constants))
}

/// A vertex shader that depends on keys, an attribute and a texture, and the state that it is for.
fn with_state(target: Target) -> (Shader, PipelineState) {
    let module = build(Stage::Vertex, |b| {
        b.at(0x40);
        let texture = b.texture_with_sampler(Source::handle(word(b, 1, 8)), PLANE, 2);
        b.tag(ResourceClass::UniformBuffer, 40, 7);
        let texel = b.sample(texture, b.input(3, Type::VEC2), Sampling::new());
        b.set(
            b.builtin_output(Builtin::Position),
            b.mul(texel, b.mul(float(b, 40), b.y_direction())),
        );
    });
    let mut state = PipelineState::default();
    state.negate_y = Setting::InBlock;
    state.point_size = Some(Setting::Fixed(0.1));
    state.attributes[3] = Some(AttributeType::Uint);
    state.transform_feedback[1].capture(OutputSource::Position, 0..4, 0);
    state.set_texture_type(module.handles().next().unwrap().0, TextureType::new(Dimension::D3));
    (emit(&module, target, &Request::new().state(state.clone())), state)
}

#[test]
fn a_shader_reads_back_as_it_was() {
    let files = std::fs::read_dir("examples/shaders").unwrap().map(|entry| entry.unwrap().path());
    let files = Vec::from_iter(files.filter(|path| path.extension().is_some_and(|it| it == "spv")));
    assert!(files.len() >= 10);
    for target in TARGETS {
        let mut translator = Translator::new(Options::new(target));
        let examples =
            files.iter().map(|it| translator.translate(&std::fs::read(it).unwrap()).unwrap());
        for shader in examples.chain([with_state(target).0]) {
            let bytes = shader.to_bytes();
            let copy = Shader::from_bytes(&bytes).unwrap();
            assert_eq!(everything(&copy), everything(&shader));
            assert_eq!(copy.to_bytes(), bytes);
        }
    }
}

#[test]
fn dependencies_answer_without_allocating_also_when_read_back() {
    let (shader, state) = with_state(Target::OpenGl);
    let handle = shader.reflection().resources().find_map(|it| it.handle()).unwrap();
    let changed = |change: &dyn Fn(&mut PipelineState)| {
        let mut state = state.clone();
        change(&mut state);
        state
    };
    let states = [
        changed(&|_| {}),
        changed(&|it| (it.early_z, it.attributes[4]) = (true, Some(AttributeType::Int))),
        changed(&|it| it.point_size = Some(Setting::Fixed(0.2))),
        changed(&|it| it.attributes[3] = None),
        changed(&|it| it.transform_feedback[1].stride = Some(32)),
        changed(&|it| it.set_texture_type(handle, PLANE)),
        PipelineState::default(),
    ];
    let stateless = emit("glslgen 1\nentry fragment main { }", Target::OpenGl, &Request::new());
    let (copy, copying) = allocations::count(|| Shader::from_bytes(&shader.to_bytes()).unwrap());
    assert_ne!(copying, 0);
    for shader in [&shader, &copy] {
        let answers =
            || states.each_ref().map(|it| u8::from(shader.state_dependencies().matches(it)));
        assert_eq!(allocations::count(answers), ([1, 1, 0, 0, 0, 0, 0], 0));
    }
    assert_eq!(allocations::count(|| stateless.state_dependencies().matches(&state)), (true, 0));
}

/// Gives changed bytes the checksum that they would have been written with: FNV-1a.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.extend(bytes.iter().fold(0xcbf2_9ce4_8422_2325, step).to_le_bytes());
    bytes
}

fn changed(bytes: &[u8], index: usize, byte: u8) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[index] = byte;
    bytes
}

#[test]
fn damaged_bytes_are_an_error() {
    let bytes = with_state(Target::OpenGl).0.to_bytes();
    for index in 0..bytes.len() {
        assert_eq!(Shader::from_bytes(&bytes[..index]).unwrap_err().kind(), ErrorKind::Invalid);
        assert!(
            Shader::from_bytes(&changed(&bytes, index, bytes[index] ^ 1 << (index % 8))).is_err()
        );
    }
    assert!(Shader::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
}

#[test]
fn damage_that_the_checksum_misses_makes_no_accessor_panic() {
    let (shader, state) = with_state(Target::OpenGl);
    let (bytes, text) = (shader.to_bytes(), shader.glsl().as_bytes());
    let after_text = bytes.windows(text.len()).position(|it| it == text).unwrap() + text.len();
    let (mut taken, mut refused) = (0, 0);
    for index in after_text..bytes.len() - 8 {
        for byte in [bytes[index].wrapping_add(1), 0x7f, 0xff] {
            let Ok(shader) = Shader::from_bytes(&resealed(changed(&bytes, index, byte))) else {
                refused += 1;
                continue;
            };
            std::hint::black_box((
                everything(&shader),
                shader.state_dependencies().matches(&state),
            ));
            taken += 1;
        }
    }
    assert!(taken > 100 && refused > 100, "{taken} taken, {refused} refused");
}

#[test]
fn bytes_of_another_version_are_refused_by_name() {
    assert!(GENERATOR_VERSION.starts_with(env!("CARGO_PKG_VERSION")));
    let (bytes, version) = (with_state(Target::OpenGl).0.to_bytes(), GENERATOR_VERSION.as_bytes());
    let at = bytes.windows(version.len()).position(|it| it == version).unwrap();
    // Before the generator's version stand its length and the format's.
    for (index, byte, wanted) in [(at, b'9', GENERATOR_VERSION), (at - 2, 2, "format 2")] {
        let error = Shader::from_bytes(&resealed(changed(&bytes, index, byte))).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsupported && error.to_string().contains(wanted),
            "{error}"
        );
    }
}

#[test]
fn other_threads_compile_a_shader_that_was_read_back() {
    let source = "layout(binding = 0) buffer Out { uint v; }; void main() { v = v * 6; }";
    let shader = Spirv::glsl(harness::Stage::Compute, source).translate(Target::Vulkan);
    let (bytes, compiler) = (shader.to_bytes(), SpirvCompiler::new().unwrap());
    let compile = || compiler.compile(&Shader::from_bytes(&bytes).unwrap()).unwrap();
    let compiled = std::thread::scope(|scope| {
        [scope.spawn(compile), scope.spawn(compile)].map(|thread| thread.join().unwrap())
    });
    assert_eq!(compiled[0], compiled[1]);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[7u32]));
    assert_eq!(vulkan::run(&job, &[(harness::Stage::Compute, &compiled[0])]).read::<u32>(0), [42]);
}
