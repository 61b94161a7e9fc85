//! Seeded programs on vector registers, with statements and functions. The interpreter must find
//! the same before and after the clean-up, and so must the drivers.

use crate::builder::{Builder, Function, Operand, Register, Type, Value};
use crate::ir::interpret::{self, Cell, Class, Key, Setup};
use crate::oracle::kit::Case;
use crate::oracle::random::{Random, for_each_seed};
use crate::text::write_as;
use crate::{Options, Request, Stage, Translator, harness, ir};

const LANES: u32 = 8;
const REGISTERS: usize = 5;
pub(crate) const EDGES: [u32; 12] = [0, 1, 2, 3, 16, 31, 32, 255, !0, !1, 1 << 31, 0x7fc0_0001];

struct Writer<'a> {
    b: &'a Builder,
    random: Random,
    /// The first only ever holds floats that are exact.
    registers: Vec<Register>,
    predicates: Vec<Register>,
    functions: Vec<Function>,
    open_loops: u32,
}

impl Writer<'_> {
    fn read(&mut self, register: usize, count: u32) -> Register {
        let components = Vec::from_iter((0..count).map(|_| self.random.below(4) as u32));
        self.registers[register].swizzle(&components)
    }

    fn bits(&mut self, count: u32) -> Operand {
        let register = 1 + self.random.below(REGISTERS - 1);
        match self.random.below(8) {
            0 => self.b.constant(Type::UINT.vector(count), self.random.pick(&EDGES)).into(),
            1 => self
                .b
                .constant_memory(0, 4 * self.random.below(9) as u32, Type::UINT.vector(count))
                .into(),
            _ => self.read(register, count).into(),
        }
    }

    fn integers(&mut self, count: u32) -> [Value; 2] {
        let (b, is_signed) = (self.b, self.random.one_in(2));
        [(); 2]
            .map(|()| self.bits(count))
            .map(|x| if is_signed { b.as_int(x) } else { b.as_uint(x) })
    }

    fn condition(&mut self) -> Value {
        let (b, predicate) = (self.b, self.random.pick(&self.predicates));
        let [x, y] = self.integers(1);
        match self.random.below(8) {
            0 => b.less(x, y),
            1 => b.equal(b.bit_and(x, 1), 0),
            2 => b.as_bool(x),
            3 => b.less(b.as_float(self.read(0, 1)), 2.0),
            4 | 5 => b.not(predicate),
            _ => b.get(predicate),
        }
    }

    fn integer_result(&mut self, count: u32) -> Operand {
        let (b, [x, y]) = (self.b, self.integers(count));
        let small = self.random.pick(&[0, 1, 4, 31, 32, -1, -4]);
        match self.random.below(24) {
            0..4 => return self.bits(count),
            4 => return self.read(0, count).into(),
            5 => b.as_float(self.bits(count)),
            6 => b.add(x, y),
            7 => b.sub(b.add(x, y), x),
            8 => b.add(b.add(x, small), self.random.pick(&[4, -4, 7])),
            9 => b.mul(x, small),
            10 => b.bit_and(x, y),
            11 => b.bit_or(x, b.bit_not(y)),
            12 => b.bit_xor(x, y),
            13 => b.shift_right(x, y),
            14 => b.shift_left_clamped(x, small),
            15 => b.less(x, y),
            16 => b.bit_and(b.as_uint(b.not_equal(x, y)), self.bits(count)),
            17 => b.select(self.condition(), self.bits(count), self.bits(count)),
            18 => b.select(b.as_bool(x), self.read(0, count), self.bits(count)),
            19 => b.max(x, b.add(y, b.neg(x))),
            20 => b.extract_field(x, self.bits(1), small),
            21 => b.find_msb(x),
            22 => b.insert_field(x, y, small, self.bits(1)),
            _ => self.condition(),
        }
        .into()
    }

    fn wide_result(&mut self) -> Value {
        let (b, ty) = (self.b, self.random.pick(&[Type::INT64, Type::UINT64]));
        let [x, y] = [(); 2].map(|()| b.bitcast(self.bits(2), ty));
        let number = self.random.pick(&[0, 1, -1, -4, 1 << 32, i64::MIN]);
        match self.random.below(7) {
            0 => b.sub(b.add(x, number), self.random.pick(&[4, -4])),
            1 => b.shift_right(x, self.bits(1)),
            2 => b.shift_left_clamped(x, self.random.pick(&[0, 31, 32, 63, 64, -1])),
            3 => b.bit_and(b.bit_not(b.select(self.condition(), b.constant(ty, -1), 0)), y),
            4 => b.select(b.less(x, y), x, number),
            5 => b.convert(self.integers(1)[0], ty),
            _ => b.mul(b.neg(x), number),
        }
    }

    fn float_result(&mut self, count: u32) -> Operand {
        let b = self.b;
        let [x, y] = [(); 2].map(|()| self.read(0, count)).map(|it| b.as_float(it));
        match self.random.below(6) {
            0 => return self.read(0, count).into(),
            1 => b.convert(b.bit_and(self.integers(count)[0], 7), Type::FLOAT),
            // GLSL leaves the sign of a zero open, and Mesa gives -0 for some magnitudes.
            2 => b.min(b.add(b.abs(b.add(x, b.neg(y))), 0.25), 64.0),
            3 => b.max(b.add(x, -0.5), -64.0),
            4 => b.select(self.condition(), x, 1.5),
            _ => b.get(self.random.pick(&[0.25f32, 2.0, -3.0])),
        }
        .into()
    }

    fn body(&mut self, depth: u32) {
        (0..1 + self.random.below(5)).for_each(|_| self.statement(depth));
    }

    fn statement(&mut self, depth: u32) {
        let (b, mask) = (self.b, self.random.pick(&[1, 2, 4, 8, 1, 3, 7, 15, 15, 5, 12]));
        match self.random.below(if depth < 3 { 22 } else { 14 }) {
            0..7 => {
                let register = self.random.pick(&self.registers[1..]);
                b.set(register.mask(mask), self.integer_result(u32::count_ones(mask)));
            }
            7..9 => b.set(self.registers[0].mask(mask), self.float_result(mask.count_ones())),
            9 | 10 => b.set(self.random.pick(&self.predicates), self.condition()),
            11 if !self.functions.is_empty() => _ = b.call(self.random.pick(&self.functions), &[]),
            12 if self.open_loops > 0 => b.when(self.condition(), || b.break_out()),
            13 if self.open_loops > 0 => b.when(self.condition(), || b.continue_loop()),
            11..14 => self.keep(),
            14 | 15 => {
                let predicate = self.random.pick(&self.predicates);
                for _ in 0..1 + self.random.below(4) {
                    let condition =
                        if self.random.one_in(2) { b.not(predicate) } else { b.get(predicate) };
                    b.when(condition, || self.statement(3));
                }
            }
            16 => {
                b.begin_if(self.condition());
                self.body(depth + 1);
                b.begin_else();
                self.body(depth + 1);
                b.end_if();
            }
            17 => {
                b.begin_switch(b.bit_and(self.integers(1)[0], 3));
                for label in 0..3 {
                    if label == 1 && self.random.one_in(2) {
                        b.default_case()
                    } else {
                        b.case(label)
                    }
                    self.body(depth + 1);
                    self.random.one_in(2).then(|| b.break_out());
                }
                b.end_switch();
            }
            19 => {
                let (again, after, counter) = (b.label(), b.label(), b.register());
                b.set(counter, 0);
                b.place(again);
                self.body(depth + 1);
                b.jump_if(self.condition(), after);
                self.statement(3);
                b.set(counter, b.add(counter, 1));
                b.jump_if(b.less(counter, 3), again);
                self.statement(3);
                b.place(after);
            }
            20 => {
                let (wide, pair) = (self.wide_result(), self.random.pick(&[3, 5, 12]));
                b.set(
                    self.random.pick(&self.registers[1..]).mask(pair),
                    b.bitcast(wide, Type::UVEC2),
                );
            }
            18 if depth > 0 => b.when(self.condition(), || b.ret()),
            _ => {
                let counter = b.register();
                b.set(counter, 0);
                b.begin_loop();
                b.set(counter, b.add(counter, 1));
                b.when(b.greater(counter, 3), || b.break_out());
                self.open_loops += 1;
                self.body(depth + 1);
                self.open_loops -= 1;
                b.end_loop();
            }
        }
    }

    fn own(&self, word: u32, ty: Type) -> crate::builder::Variable {
        let b = self.b;
        b.storage_memory(0, b.add(b.mul(b.packed_thread_id(), 128u32), 4 * word), ty)
    }

    /// Makes one component matter here, whatever becomes of it.
    fn keep(&mut self) {
        let (b, sum, register) = (self.b, self.own(31, Type::UINT), self.random.below(REGISTERS));
        b.set(sum, b.add(b.mul(sum, 3), self.read(register, 1)));
    }
}

pub(crate) fn build(seed: u64) -> Builder {
    build_after(seed, |_| {})
}

fn build_after(seed: u64, prelude: fn(&Builder)) -> Builder {
    let b = Builder::new(Stage::Compute);
    prelude(&b);
    b.set_workgroup_size([LANES, 1, 1]);
    let registers = Vec::from_iter((0..REGISTERS).map(|_| b.vector_register(4)));
    let predicates = vec![b.predicate(), b.predicate()];
    let mut writer = Writer {
        b: &b,
        random: Random::new(seed),
        registers,
        predicates,
        functions: Vec::new(),
        open_loops: 0,
    };
    for _ in 0..writer.random.pick(&[0, 0, 1, 3]) {
        let function = b.function("", &[], None);
        b.begin_function(function);
        writer.body(1);
        b.end_function();
        writer.functions.push(function);
    }
    // The last register starts unwritten.
    (1..REGISTERS - 1).for_each(|index| {
        b.set(writer.registers[index], writer.own(4 * index as u32, Type::UVEC4))
    });
    (0..4).for_each(|_| writer.body(0));
    for index in 0..REGISTERS {
        if !writer.random.one_in(4) {
            b.set(writer.own(4 * index as u32, Type::UVEC4), writer.registers[index]);
        }
    }
    b
}

/// The constant buffer and the storage buffer.
fn inputs(seed: u64) -> [Vec<u32>; 2] {
    let mut random = Random::new(!seed);
    let mut word = |_| if random.one_in(2) { random.pick(&EDGES) } else { random.bits() as u32 };
    [(0..12).map(&mut word).collect(), (0..32 * LANES).map(&mut word).collect()]
}

fn interpret(m: &ir::Module, seed: u64) -> Vec<Cell> {
    let (mut setup, [constants, words]) = (Setup::default(), inputs(seed));
    setup.memory.bind(Key::new(Class::Uniform, 0), &harness::bytes(&constants));
    setup.memory.bind(Key::new(Class::Storage, 0), &harness::bytes(&words));
    interpret::run(m, &setup).unwrap().memory.words(Key::new(Class::Storage, 0))
}

#[test]
fn in_the_interpreter() {
    compare(150, |_| {});
}

/// The registers are too many for so many calls to be followed one by one.
#[test]
fn with_a_variable_for_each_component() {
    compare(6, |b| {
        let function = b.function("", &[], None);
        b.begin_function(function);
        (0..300).for_each(|_| b.set(b.vector_register(4), 1));
        b.end_function();
        b.when(b.equal(b.packed_thread_id(), LANES), || {
            (0..600).for_each(|_| _ = b.call(function, &[]));
        });
    });
}

fn compare(seeds: u64, prelude: fn(&Builder)) {
    for_each_seed(seeds, |seed| {
        let build = || build_after(seed, prelude);
        let (raw, module) = (build().finish_as_built().unwrap(), build().finish().unwrap());
        let mut translator = Translator::new(Options::default());
        let wanted = interpret(&raw, seed);
        assert!(wanted.iter().filter(|cell| cell.is_exact()).count() * 2 > wanted.len());
        for m in [&module.ir, translator.lower(&module, &Request::new()).unwrap()] {
            let found = interpret(m, seed);
            let differs =
                |&at: &usize| wanted[at].is_exact() && wanted[at].word() != found[at].word();
            let fault = (0..wanted.len()).find(differs);
            assert!(
                fault.is_none(),
                "word {fault:?} of\n{}\n{}",
                write_as(&raw, true),
                write_as(m, true)
            );
        }
    });
}

#[test]
fn on_the_drivers() {
    for_each_seed(8, |seed| {
        let [constants, words] = inputs(seed);
        let case =
            Case::module(build(seed).finish().unwrap()).raw(build(seed).finish_as_built().unwrap());
        case.uniform(0, &constants).storage(0, &words).check();
    });
}
