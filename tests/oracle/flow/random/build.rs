//! A front end for the random programs, through the public builder.

use super::LANES;
use super::program::*;
use crate::builder::{Label, Register, Type, Value};
use crate::{Builder, Stage};

/// Each program is a function, unless there is only one. Slot 0 takes the results of each program
/// and lane in turn, and slot 1 has the table.
pub fn build(programs: &[Program]) -> Builder {
    let b = Builder::new(Stage::Compute);
    b.set_workgroup_size([LANES as u32, 1, 1]);
    for (index, program) in programs.iter().enumerate() {
        if programs.len() == 1 {
            Machine::new(&b, index).translate(program);
            break;
        }
        let function = b.function(&format!("seed{}", program.seed), &[], None);
        b.begin_function(function);
        Machine::new(&b, index).translate(program);
        b.end_function();
        b.call(function, &[]);
    }
    b
}

struct Machine<'a> {
    b: &'a Builder,
    words: [Register; WORDS],
    floats: Register,
    predicates: [Register; PREDICATES],
    trace: Register,
    spent: Register,
    /// In bytes.
    first_slot: Value,
}

impl<'a> Machine<'a> {
    fn new(b: &'a Builder, index: usize) -> Self {
        let lane = b.packed_thread_id();
        let machine = Self {
            b,
            words: [(); WORDS].map(|()| b.register()),
            floats: b.vector_register(FLOATS as u32),
            predicates: [(); PREDICATES].map(|()| b.predicate()),
            trace: b.register(),
            spent: b.register(),
            first_slot: b.mul(b.add(lane, (index * LANES) as u32), 4 * SLOTS as u32),
        };
        for (word, &register) in (0..).zip(&machine.words[..WORDS - 1]) {
            b.set(register, machine.table(b.add(lane, 8u32 * word)));
        }
        machine
    }

    fn table(&self, index: Value) -> Value {
        self.b.get(self.b.storage_memory(1, self.b.mul(index, 4u32), Type::UINT))
    }

    fn store(&self, slot: usize, register: Register) {
        let offset = self.b.add(self.first_slot, 4 * slot as u32);
        self.b.set(self.b.storage_memory(0, offset, Type::UINT), register);
    }

    fn condition(&self, guard: Guard) -> Option<Value> {
        let (predicate, wanted) = guard?;
        let holds = self.b.get(self.predicates[predicate]);
        Some(if wanted { holds } else { self.b.not(holds) })
    }

    fn when(&self, condition: Option<Value>, then: impl FnOnce()) {
        match condition {
            Some(condition) => self.b.when(condition, then),
            None => then(),
        }
    }

    fn translate(&self, program: &Program) {
        let labels = Vec::from_iter((0..=program.blocks.len()).map(|_| self.b.label()));
        for (at, block) in program.blocks.iter().enumerate() {
            self.b.place(labels[at]);
            for &(guard, instruction) in &block.code {
                self.when(self.condition(guard), || self.instruction(instruction));
            }
            self.jump(&block.jump, at, &labels);
        }
        self.b.place(labels[program.blocks.len()]);
        program.ending().for_each(|instruction| self.instruction(instruction));
    }

    fn jump(&self, jump: &Jump, at: usize, labels: &[Label]) {
        let b = self.b;
        let has_fuel = jump.goes_back(at).then(|| {
            b.set(self.spent, b.add(self.spent, 1u32));
            b.less_equal(self.spent, FUEL)
        });
        let condition =
            |guard| self.condition(guard).into_iter().chain(has_fuel).reduce(|x, y| b.and(x, y));
        match *jump {
            Jump::None => {}
            Jump::To(guard, target) => match condition(guard) {
                Some(condition) => b.jump_if(condition, labels[target]),
                None => b.jump(labels[target]),
            },
            Jump::Inside(guard, target) => self.when(condition(guard), || b.jump(labels[target])),
            Jump::Table(word, ref targets) => self.when(has_fuel, || {
                let cases = Vec::from_iter((0..).zip(targets.iter().map(|&target| labels[target])));
                b.jump_table(b.bit_and(self.words[word], 3u32), &cases, labels[at + 1]);
            }),
        }
    }

    fn instruction(&self, instruction: Instruction) {
        use Instruction::*;
        let (b, w, p) = (self.b, &self.words, &self.predicates);
        let float = |lane: usize| b.as_float(self.floats.component(lane as u32));
        let low_bits = |word: usize, mask: u32| b.convert(b.bit_and(w[word], mask), Type::FLOAT);
        match instruction {
            Constant(d, bits) => b.set(w[d], bits),
            Move(d, x) => b.set(w[d], w[x]),
            Add(d, x, y) => b.set(w[d], b.add(b.as_int(w[x]), w[y])),
            Stir(d, x) => {
                let mixed = b.bit_xor(w[x], b.shift_right(b.as_uint(w[x]), 7u32));
                b.set(w[d], b.mul(mixed, 0x9e37_79b9u32))
            }
            SignedShift(d, x) => b.set(w[d], b.shift_right(b.as_int(w[x]), 3u32)),
            Load(d, x) => b.set(w[d], self.table(b.bit_and(w[x], TABLE as u32 - 1))),
            ToFloat(d, x) => b.set(w[d], low_bits(x, 0xffff)),
            FromFloat(d, x) => b.set(w[d], float(x)),
            Spread(mask, x) => b.set(self.floats.mask(mask), low_bits(x, 0xff)),
            AddFloats(mask, by) => {
                let lanes = (0..FLOATS as u32).filter(|lane| mask >> lane & 1 != 0);
                let rotated = Vec::from_iter(lanes.map(|lane| (lane + by as u32) % FLOATS as u32));
                let sum = b.add(b.as_float(self.floats.mask(mask)), self.floats.swizzle(&rotated));
                b.set(self.floats.mask(mask), b.min(sum, 4096.0f32))
            }
            TestBit(d, x, bit) => b.set(p[d], b.not_equal(b.bit_and(w[x], 1u32 << bit), 0u32)),
            SignedLess(d, x, y) => b.set(p[d], b.less(b.as_int(w[x]), w[y])),
            FloatLess(d, x, y) => b.set(p[d], b.less(float(x), float(y))),
            Either(d, x, y) => b.set(p[d], b.or(p[x], b.not(p[y]))),
            Store(slot, x) => self.store(slot, w[x]),
            Trace(number) => b.set(self.trace, b.add(b.mul(self.trace, 31u32), number)),
            Exit => {
                self.store(SLOTS - 1, self.trace);
                b.ret()
            }
        }
    }
}
