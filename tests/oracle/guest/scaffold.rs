//! Shaders that report values, and the textures that they read.

use crate::builder::{Builtin, Operand, Type, Value};
use crate::harness::{Format, Plain, Resource, Sampler, Shape, Texture};
use crate::ir::interpret::{Class, Key};
use crate::oracle::kit::{Case, Venue, Want};
use crate::{
    Builder, ConstantWord, Dimension, Error, Host, Module, Options, Request, Shader, Stage, Target,
    TextureType, Translator,
};

pub const PLANE: TextureType = TextureType::new(Dimension::D2);

/// The constant buffer whose first word is 0, which no compiler can know.
const ZEROS: u32 = 15;

/// Stores values one after another to storage buffer 0, and keeps what they should be.
pub struct Report<'a> {
    b: &'a Builder,
    wanted: Vec<Want>,
}

impl Report<'_> {
    pub fn expect<T: Plain>(&mut self, value: impl Into<Operand>, ty: Type, wanted: &[T]) {
        self.expect_words(value, ty, Want::all(wanted));
    }

    pub fn expect_words(&mut self, value: impl Into<Operand>, ty: Type, wanted: Vec<Want>) {
        self.b.set(self.b.storage_memory(0, 4 * self.wanted.len() as u32, ty), value);
        self.wanted.extend(wanted);
    }

    pub fn word(&mut self, value: impl Into<Operand>, wanted: u32) {
        self.expect(value, Type::UINT, &[wanted]);
    }

    pub fn float(&mut self, value: impl Into<Operand>, wanted: f32) {
        self.expect(value, Type::FLOAT, &[wanted]);
    }

    /// The first component of a texel.
    pub fn red(&mut self, texel: Value, wanted: u32) {
        self.float(self.b.extract(texel, 0), wanted as f32);
    }
}

/// A compute shader has one invocation unless it says otherwise.
pub fn builder(stage: Stage) -> Builder {
    let b = Builder::new(stage);
    if stage == Stage::Compute {
        b.set_workgroup_size([1; 3]);
    }
    b
}

pub fn try_build(stage: Stage, code: impl FnOnce(&Builder)) -> Result<Module, Error> {
    let b = builder(stage);
    code(&b);
    b.finish()
}

#[track_caller]
pub fn build(stage: Stage, code: impl FnOnce(&Builder)) -> Module {
    try_build(stage, code).unwrap()
}

/// A case that is also interpreted as it was built.
#[track_caller]
pub fn case(stage: Stage, code: impl Fn(&Builder)) -> Case {
    let raw = builder(stage);
    code(&raw);
    let case = Case::module(build(stage, code)).raw(raw.finish_as_built().unwrap());
    case.uniform(ZEROS, &[0u32; 4])
}

#[track_caller]
pub fn reporting_in(stage: Stage, code: impl Fn(&Builder, &mut Report<'_>)) -> Case {
    let wanted = std::cell::RefCell::new(Vec::new());
    let case = case(stage, |b| {
        let mut report = Report { b, wanted: Vec::new() };
        code(b, &mut report);
        wanted.replace(report.wanted);
    });
    let wanted = wanted.into_inner();
    case.storage(0, &vec![0xdead_beef_u32; wanted.len()]).expect_in(0, wanted)
}

#[track_caller]
pub fn reporting(code: impl Fn(&Builder, &mut Report<'_>)) -> Case {
    reporting_in(Stage::Compute, code)
}

/// A `uint` that is known only at run time.
pub fn unknown(b: &Builder, number: u32) -> Value {
    b.bit_xor(b.bit_xor(b.constant_memory(ZEROS, 0, Type::UINT), !number), u32::MAX)
}

pub fn unknown_truth(b: &Builder, truth: bool) -> Value {
    b.not_equal(unknown(b, truth.into()), 0)
}

pub fn constant(b: &Builder, slot: u32, offset: impl Into<Operand>) -> Value {
    b.get(b.constant_memory(slot, offset, Type::UINT))
}

pub fn word_at(slot: u32, offset: u32) -> ConstantWord {
    ConstantWord { slot, offset }
}

pub fn thread(b: &Builder) -> Value {
    b.get(b.builtin_input(Builtin::ThreadIndex))
}

/// Runs `body` with a register that counts from 0.
pub fn repeat(b: &Builder, count: u32, body: impl FnOnce(Value)) {
    let counter = b.register();
    b.set(counter, 0u32);
    b.begin_loop();
    b.when(b.greater_equal(b.as_uint(counter), count), || b.break_out());
    body(b.as_uint(counter));
    b.set(counter, b.add(counter, 1u32));
    b.end_loop();
}

/// Hands the position at location 0 on.
pub fn plain_vertex_shader() -> Module {
    build(Stage::Vertex, |b| {
        b.set(b.builtin_output(Builtin::Position), b.input(0, Type::VEC4));
        b.set(b.builtin_output(Builtin::PointSize), 1.0);
    })
}

pub fn emit_for(host: Host, module: &Module, request: &Request) -> Result<Shader, Error> {
    Translator::new(Options::for_host(host)).emit(module, request)
}

pub fn emit(target: Target, module: &Module) -> Result<Shader, Error> {
    emit_for(Host::portable(target), module, &Request::new())
}

pub fn codes(shader: &Shader) -> Vec<&'static str> {
    shader.diagnostics().iter().map(|diagnostic| diagnostic.code()).collect()
}

/// A texel says where it is: 1000 for each level, 100 for each layer, 10 for each row.
pub fn numbered(shape: Shape, size: [u32; 3], levels: u32) -> Resource {
    let texels = |level: u32| {
        let [width, height, depth] = size.map(|extent| (extent >> level).max(1));
        let layers = if shape == Shape::D3 { depth } else { size[2] };
        let number = |at| 1000 * level + at / width / height * 100 + at / width % height * 10;
        Vec::from_iter((0..width * height * layers).map(|at| (number(at) + at % width) as f32))
    };
    let base = Texture::new(shape, Format::R32f, size, &texels(0));
    let texture = (1..levels).fold(base, |texture, level| texture.mip(&texels(level)));
    Resource::Combined(texture, Sampler::NEAREST)
}

/// A texture of one texel.
pub fn single(number: u32) -> Resource {
    let texture = Texture::new(Shape::D2, Format::R32f, [1; 3], &[number as f32]);
    Resource::Combined(texture, Sampler::NEAREST)
}

/// An image of one row.
pub fn row_image<T: Plain>(format: Format, texels: &[T]) -> Resource {
    Resource::StorageImage(Texture::new(Shape::D2, format, [texels.len() as u32, 1, 1], texels))
}

/// An index into textures that differs between invocations: by a loop, and as NVIDIA can.
pub fn with_and_without_non_uniform_indices(case: Case) -> Vec<Case> {
    let native = case.clone().on(Target::OpenGl, Venue::Absent);
    vec![
        case.host(|host| host.without_extension("GL_EXT_nonuniform_qualifier")),
        native.on(Target::Vulkan, Venue::Nvidia("lavapipe has no descriptor indexing")),
    ]
}

pub fn handle(number: u32) -> Key {
    Key::new(Class::Handle, number)
}
