//! Seeded sequences of calls that take little care to be right. None may panic, and what is accepted
//! must compile.

use glslgen::builder::{
    Atomic, Builder, FloatMode, Function, Label, Operand, Parameter, Place, Sampling, Shuffle,
    Source, Type, Variable,
};
use glslgen::{
    Dimension, Options, Primitive, Request, Rounding, Stage, Target, TextureType, Translator,
};

use crate::random::{Random, for_each_seed};
use crate::support::compile;

const TYPES: [Type; 14] = [
    Type::BOOL,
    Type::INT,
    Type::UINT,
    Type::UINT,
    Type::FLOAT,
    Type::FLOAT,
    Type::VEC2,
    Type::UVEC4,
    Type::DOUBLE,
    Type::INT64,
    Type::INT8,
    Type::HALF,
    Type::BOOL.vector(2),
    Type::FLOAT.array(2),
];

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
            _ => {}
        }
        b.set_local_size(16);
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
        let texture =
            TextureType::new(random.pick(&[Dimension::D1, Dimension::D2, Dimension::Buffer]));
        let source = random.pick(&[number.into(), Source::handle(z), Source::element(4, 2, z)]);
        let mut open = |closer: fn(&Builder)| self.closers.push(closer);
        let found = match random.below(60) {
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
                ])(b);
            }
            19 => return b.map_attribute(variable, 16 * number),
            20 => Err(b.variable("", ty)),
            21 => Err(b.input(number, ty)),
            22 => Err(b.output(number, ty)),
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
            42 => Ok(b.sample(b.texture(source, texture), x, Sampling::new().offset(y))),
            43 => Ok(b.fetch(b.image(source, texture), x, Sampling::new())),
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
            48 => return b.name(x, random.pick(&["a", "main", "gl_x", "é 1"])),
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
            _ => Ok(b.bit_and(x, y)),
        };
        self.operands.push(found.map_or_else(Operand::from, Operand::from));
        self.variables.extend(found.err());
        self.places.extend(found.err().map(Place::from));
    }

    fn after(stage: Stage, calls: &[u64]) -> Builder {
        let mut caller = Self::new(stage);
        for (index, &seed) in calls.iter().enumerate() {
            caller
                .labels
                .get(index / 8)
                .filter(|_| index % 8 == 7)
                .inspect(|&&label| caller.b.place(label));
            caller.call(seed);
        }
        caller.closers.iter().rev().for_each(|close| close(&caller.b));
        caller.labels.iter().skip(calls.len() / 8).for_each(|&label| caller.b.place(label));
        caller.b
    }
}

#[test]
fn what_is_accepted_compiles() {
    let stages = [
        Stage::Vertex,
        Stage::TessellationControl,
        Stage::Geometry,
        Stage::Fragment,
        Stage::Compute,
    ];
    let compiled = std::sync::atomic::AtomicUsize::new(0);
    for_each_seed(40, |seed| {
        let mut random = Random::new(seed);
        let (stage, mut calls) = (random.pick(&stages), Vec::new());
        // Each call that is refused is taken back, so that the sequence gets somewhere.
        for _ in 0..80 {
            calls.push(random.bits());
            if Caller::after(stage, &calls).finish().is_err() {
                calls.pop();
            }
        }
        let module = Caller::after(stage, &calls).finish().unwrap();
        drop(Translator::new(Options::default()).emit(&module, &Request::new()));
        if let Ok(shader) =
            Translator::new(Options::new(Target::Vulkan)).emit(&module, &Request::new())
        {
            compile(&shader);
            compiled.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        }
    });
    assert!(compiled.into_inner() > 0);
}
