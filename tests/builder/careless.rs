//! Calls of the builder that take little care to be right, each chosen by a seed.

use glslgen::builder::{
    Atomic, Block, Builder, Builtin, FloatMode, Function, Label, Layout, Location, Member, Operand,
    Parameter, Place, Sampling, Shuffle, Source, Type, Value, Variable,
};
use glslgen::{
    Dimension, ImageFormat, Module, Primitive, ResourceClass, Rounding, Spacing, Stage, TextureType,
};

use crate::random::Random;

pub const STAGES: [Stage; 6] = [
    Stage::Vertex,
    Stage::TessellationControl,
    Stage::TessellationEvaluation,
    Stage::Geometry,
    Stage::Fragment,
    Stage::Compute,
];

#[rustfmt::skip]
const BUILTINS: [Builtin; 24] = {
    use Builtin::*;
    [
        Position, PointSize, ClipDistances(2), CullDistances(3), VertexId, InstanceId, BaseVertex,
        DrawIndex, PrimitiveId, InvocationId, Layer, ViewportIndex, ViewportMask, OuterLevels,
        TessellationCoordinate, PatchVertices, FragmentCoordinate, FrontFacing, SampleId,
        SampleMask, Depth, ThreadId, ThreadIndex, WorkgroupCount,
    ]
};

#[rustfmt::skip]
const UNARY: [fn(&Builder, Operand) -> Value; 24] = [
    Builder::abs, Builder::saturate, Builder::sqrt, Builder::sin, Builder::round_even,
    Builder::fract, Builder::is_nan, Builder::not, Builder::any, Builder::bit_not,
    Builder::reverse_bits, Builder::count_bits, Builder::find_msb, Builder::rcp, Builder::as_uint,
    Builder::as_bool, Builder::unpack_halves, Builder::dx, Builder::dy_fine, Builder::vote_all,
    Builder::vote_equal, Builder::ballot, Builder::get, Builder::trunc,
];

#[rustfmt::skip]
const BINARY: [fn(&Builder, Operand, Operand) -> Value; 14] = [
    Builder::mul_high, Builder::min, Builder::number_max, Builder::pow, Builder::equal,
    Builder::not_equal, Builder::unordered_less, Builder::bit_or, Builder::bit_xor,
    Builder::shift_left, Builder::shift_right_clamped, Builder::or, Builder::xor, Builder::modulo,
];

const TYPES: [Type; 19] = [
    Type::BOOL,
    Type::INT,
    Type::UINT,
    Type::UINT,
    Type::FLOAT,
    Type::FLOAT,
    Type::VEC2,
    Type::VEC3,
    Type::VEC4,
    Type::IVEC2,
    Type::UINT16,
    Type::DOUBLE.vector(3),
    Type::UVEC4,
    Type::DOUBLE,
    Type::INT64,
    Type::INT8,
    Type::HALF,
    Type::BOOL.vector(2),
    Type::FLOAT.array(2),
];

const NAMES: [&str; 6] = ["", "a", "main", "gl_x", "é 1", "texture"];

struct Caller {
    b: Builder,
    operands: Vec<Operand>,
    places: Vec<Place>,
    variables: Vec<Variable>,
    labels: [Label; 3],
    function: Function,
    /// What closes each open statement.
    closers: Vec<fn(&Builder)>,
}

impl Caller {
    fn new(stage: Stage) -> Self {
        let b = Builder::new(stage);
        match stage {
            Stage::Compute => b.set_workgroup_size([4, 1, 1]),
            Stage::Geometry => b.set_geometry(Primitive::Lines, Primitive::Points, 2),
            Stage::TessellationControl => b.set_output_vertices(2),
            Stage::TessellationEvaluation => {
                b.set_tessellation(Primitive::Isolines, Spacing::Equal, None)
            }
            _ => {}
        }
        b.set_local_size(16);
        if stage == Stage::Compute {
            b.set_shared_size(32);
        }
        let function = b.function("f", &[Parameter::in_out("x", Type::UINT)], Some(Type::FLOAT));
        let registers = [b.register(), b.register(), b.predicate(), b.vector_register(4).mask(6)];
        b.begin_function(function);
        b.set(registers[0], b.add(registers[0], b.parameter(0)));
        b.end_function();
        let numbers = [
            0.into(),
            1.into(),
            5u32.into(),
            (-1).into(),
            0.5.into(),
            f32::NAN.into(),
            true.into(),
        ];
        Self {
            operands: registers.map(Operand::from).into_iter().chain(numbers).collect(),
            places: registers.map(Place::from).to_vec(),
            variables: vec![b.variable("", Type::VEC2)],
            labels: [(); 3].map(|()| b.label()),
            function,
            closers: Vec::new(),
            b,
        }
    }

    fn call(&mut self, seed: u64) {
        let (b, mut random) = (&self.b, Random::new(seed));
        let [x, y, z] = [(); 3].map(|()| random.pick(&self.operands));
        let (ty, variable, label) =
            (random.pick(&TYPES), random.pick(&self.variables), random.pick(&self.labels));
        let number = random.below(3) as u32;
        let (texture, how) = (texture_type(&mut random), sampling(&mut random, &self.operands));
        let location = location(&mut random);
        let source = random.pick(&[number.into(), Source::handle(z), Source::element(4, 2, z)]);
        let mut open = |closer: fn(&Builder)| self.closers.push(closer);
        let found = match random.below(84) {
            0..8 => return b.set(random.pick(&self.places), x),
            8..11 => return b.set(b.storage_memory(0, y, ty), x),
            11 => return b.jump_if(x, label),
            12 => return b.jump_table(x, &[(number, label)], random.pick(&self.labels)),
            13 => return (b.begin_if(x), open(Builder::end_if)).0,
            14 => return (b.begin_loop(), open(Builder::end_loop)).0,
            15 => return (b.begin_switch(x), b.case(number), open(Builder::end_switch)).0,
            16 | 17 => return self.closers.pop().map_or((), |close| close(b)),
            18 => {
                return random.pick(&[
                    Builder::begin_else,
                    Builder::break_out,
                    Builder::continue_loop,
                    Builder::ret,
                    Builder::barrier,
                    Builder::demote,
                    Builder::discard,
                    Builder::begin_interlock,
                    Builder::device_memory_barrier,
                ])(b);
            }
            19 => return b.map_attribute(variable, 16 * number),
            20 => Err(b.variable("", ty)),
            21 => Err(b.input(location, ty)),
            22 => Err(b.output(location, ty)),
            23 => Err(b.element(variable, x)),
            24 => Err(b.constant_memory(x, y, ty)),
            25 => Err(b.local_memory(x, ty)),
            26 => Err(b.global_memory(x, y, ty)),
            27 => Err(b.output_attribute(x, None, ty)),
            28 => Ok(b.add(x, y)),
            29 => Ok(b.less(x, y)),
            30 => Ok(b.div(x, y)),
            31 => Ok(b.shift_right(x, y)),
            32 => Ok(b.select(x, y, z)),
            33 => Ok(b.convert_exactly(x, ty, Rounding::Up)),
            34 => Ok(b.convert(x, ty)),
            35 => Ok(b.bitcast(x, ty)),
            36 => Ok(b.construct(ty, [x, y])),
            37 => Ok(b.extract(x, y)),
            38 => Ok(b.insert(x, y, z)),
            39 => Ok(b.as_float(x)),
            40 => Ok(b.call(self.function, &[x])),
            41 => Ok(b.atomic(
                random.pick(&[Atomic::Add, Atomic::Min, Atomic::IncrementWrap]),
                variable,
                x,
            )),
            42 => Ok(b.sample(b.texture(source, texture), x, how)),
            43 => Ok(b.fetch(b.image(source, texture), x, how)),
            44 => Ok(b.shuffle(Shuffle::Xor, x, y, z).value),
            45 => Ok(b.clamp(x, y, z)),
            46 => Ok(b.rem(x, y)),
            47 => {
                let mut mode = FloatMode::default();
                [mode.precise, mode.flush_denormals, mode.zero_wins] =
                    [(); 3].map(|()| random.one_in(2));
                mode.rounding = random.pick(&[Rounding::NearestEven, Rounding::Down]);
                return b.set_float_mode(mode);
            }
            48 => return b.name(x, random.pick(&NAMES)),
            49 => Ok(b.mul(x, y)),
            50 => Ok(b.fma(x, y, z)),
            51 => Ok(b.sub(x, b.neg(y))),
            52 => Ok(b.and(x, y)),
            53 => Ok(b.as_int(x)),
            54 => Ok(b.constant(ty, x)),
            55 => Ok(b.swizzle(x, &[number, 0])),
            56 => Ok(b.extract_field(x, y, z)),
            57 => Ok(b.dot(x, y)),
            58 => Ok(b.undefined(ty)),
            59 => Ok(b.bit_and(x, y)),
            60..63 => Ok(random.pick(&UNARY)(b, x)),
            63..66 => Ok(random.pick(&BINARY)(b, x, y)),
            66 => Err(b.builtin_input(random.pick(&BUILTINS))),
            67 => Err(b.builtin_output(random.pick(&BUILTINS))),
            68 => Ok(b.gather(b.texture_with_sampler(source, texture, number), x, number, how)),
            69 => Ok(b.fetch(b.texture_without_sampler(source, texture), x, how)),
            70 => return b.store_texel(b.image(source, texture), x, y, how),
            71 => Err(b.texel(b.image(source, texture), x, how)),
            72 => Ok(b.texture_size(b.texture(source, texture), x)),
            73 => Ok(b.texture_lod(b.texture(source, texture), x)),
            74 => Err(b.shared_memory(x, ty)),
            75 => Err(b.global_variable(random.pick(&NAMES), ty)),
            76 => {
                let class =
                    random.pick(&[ResourceClass::UniformBuffer, ResourceClass::StorageBuffer]);
                let members = [0, random.pick(&[4, 16, 64])].map(|at| member(&mut random, at, 2));
                let block = Block::new(class, (0, 4 + number), random.pick(&NAMES), &members);
                Err(b.block(if random.one_in(4) { block.array(Some(2)) } else { block }))
            }
            77 => Ok(b.at_offset(variable, x)),
            78 => Ok(b.atomic_compare_swap(variable, x, y)),
            79 => return b.set_masked(variable, 1 + 2 * number, x),
            80 => Err(b.input_attribute(x, random.one_in(2).then_some(y), ty)),
            81 => {
                return random.pick(&[Builder::emit_vertex, Builder::end_primitive])(b, number / 2);
            }
            82 => Ok(b.array_length(variable)),
            _ => Ok(b.insert_field(x, y, z, number)),
        };
        self.operands.push(found.map_or_else(Operand::from, Operand::from));
        self.variables.extend(found.err());
        self.places.extend(found.err().map(Place::from));
    }

    /// Labels are placed among the first calls.
    fn step(&mut self, index: usize, seed: u64) {
        self.labels
            .get(index / 8)
            .filter(|_| index % 8 == 7)
            .inspect(|&&label| self.b.place(label));
        self.call(seed);
    }

    fn after(stage: Stage, calls: &[u64]) -> Self {
        let mut caller = Self::new(stage);
        calls.iter().enumerate().for_each(|(index, &seed)| caller.step(index, seed));
        caller
    }

    fn finish(self, calls: usize) -> Result<Module, glslgen::Error> {
        self.closers.iter().rev().for_each(|close| close(&self.b));
        self.labels.iter().skip(calls / 8).for_each(|&label| self.b.place(label));
        self.b.finish()
    }
}

/// Each call that is refused is taken back, so that the sequence gets somewhere.
pub fn build(stage: Stage, seeds: impl Iterator<Item = u64>) -> Module {
    let (mut caller, mut calls) = (Caller::new(stage), Vec::new());
    for seed in seeds {
        caller.step(calls.len(), seed);
        match caller.b.error() {
            Some(_) => caller = Caller::after(stage, &calls),
            None => calls.push(seed),
        }
    }
    // Some misuses show only at the end.
    let finish = |count: usize| Caller::after(stage, &calls[..count]).finish(count);
    finish(calls.len()).unwrap_or_else(|_| {
        let counts = Vec::from_iter(1..calls.len());
        finish(counts.partition_point(|&count| finish(count).is_ok())).unwrap()
    })
}

fn texture_type(random: &mut Random) -> TextureType {
    use Dimension::*;
    let plain = TextureType::new(random.pick(&[D1, D2, D2, D3, Cube, Buffer]));
    let changes: [fn(TextureType) -> TextureType; 5] = [
        TextureType::arrayed,
        TextureType::multisampled,
        TextureType::unsigned,
        |it| it.format(ImageFormat::R32ui),
        |it| it.format(ImageFormat::R32f),
    ];
    changes.into_iter().filter(|_| random.one_in(5)).fold(plain, |ty, change| change(ty))
}

fn sampling(random: &mut Random, operands: &[Operand]) -> Sampling {
    let changes: [fn(Sampling, Operand) -> Sampling; 8] = [
        Sampling::compare,
        Sampling::bias,
        Sampling::lod,
        Sampling::offset,
        Sampling::min_lod,
        Sampling::sample,
        |it, step| it.gradients(step, step),
        |it, offset| it.offsets([offset; 4]),
    ];
    (0..random.below(3))
        .fold(Sampling::new(), |how, _| random.pick(&changes)(how, random.pick(operands)))
}

fn location(random: &mut Random) -> Location {
    let changes: [fn(Location) -> Location; 7] = [
        Location::flat,
        Location::centroid,
        Location::per_sample,
        Location::patch,
        Location::invariant,
        Location::second_source,
        |it| it.component(2),
    ];
    let plain = Location::new(random.below(3) as u32);
    changes.into_iter().filter(|_| random.one_in(8)).fold(plain, |at, change| change(at))
}

fn member(random: &mut Random, offset: u32, depth: u32) -> Member {
    Member::new(random.pick(&NAMES), offset, layout(random, depth))
}

fn layout(random: &mut Random, depth: u32) -> Layout {
    let (ty, stride) = (random.pick(&TYPES), random.pick(&[4, 8, 16, 20, 32]));
    match random.below(if depth == 0 { 3 } else { 6 }) {
        0 | 1 => Layout::Plain(ty),
        2 => Layout::Matrix { column: ty, count: 2, stride },
        3 => Layout::Struct {
            name: random.pick(&NAMES).into(),
            members: vec![member(random, 0, depth - 1)],
        },
        _ => {
            let length = random.pick(&[Some(1), Some(2), None]);
            Layout::Array { element: layout(random, depth - 1).into(), length, stride }
        }
    }
}
