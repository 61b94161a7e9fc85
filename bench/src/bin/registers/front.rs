//! The machine's front end.

use glslgen::builder::{Builder, Sampling, Type, Value};
use glslgen::{Dimension, Error, Module, Rounding, Stage, TextureType};

use crate::program::{Action, Instruction, PREDICATES, REGISTERS, Source};

pub fn build(code: &[Instruction]) -> Result<Module, Error> {
    let b = Builder::new(Stage::Fragment);
    let r = [(); REGISTERS].map(|()| b.register());
    let p = [(); PREDICATES].map(|()| b.predicate());
    let float = |source: Source| -> Value {
        match source {
            Source::Register(number) => b.as_float(r[number]),
            Source::Constant(offset) => b.get(b.constant_memory(0, offset, Type::FLOAT)),
            Source::Immediate(number) => b.get(number),
        }
    };
    let perform = |action: Action| match action {
        Action::Move(to, Source::Register(from)) => b.set(r[to], r[from]),
        Action::Move(to, x) => b.set(r[to], float(x)),
        Action::Add(to, [x, y]) => b.set(r[to], b.add(float(x), float(y))),
        Action::Multiply(to, [x, y]) => b.set(r[to], b.mul(float(x), float(y))),
        Action::Fma(to, [x, y, z]) => b.set(r[to], b.fma(float(x), float(y), float(z))),
        Action::InverseRoot(to, x) => b.set(r[to], b.rsqrt(float(x))),
        Action::Truncate(to, x) => {
            b.set(r[to], b.convert_exactly(float(x), Type::INT, Rounding::Zero))
        }
        Action::AddInteger(to, x, y) => b.set(r[to], b.add(r[x], y)),
        Action::ShiftLeft(to, x, count) => b.set(r[to], b.shift_left(r[x], count)),
        Action::LoadConstant(to, offset) => {
            b.set(r[to], b.constant_memory(1, r[offset], Type::UINT))
        }
        Action::LoadInput(to, word) => {
            b.set(r[to], b.element(b.input(word / 4, Type::VEC4), word % 4))
        }
        Action::StoreOutput(word, x) => b.set(b.element(b.output(0, Type::VEC4), word), r[x]),
        Action::Sample(to, at, slot) => {
            let texture = b.texture(slot, TextureType::new(Dimension::D2));
            let texel =
                b.sample(texture, b.construct(Type::VEC2, at.map(|x| r[x])), Sampling::new());
            (0..2).for_each(|index| b.set(r[to + index], b.extract(texel, index as u32)));
        }
        Action::SetLess(to, [x, y]) => b.set(p[to], b.less(float(x), float(y))),
        Action::SetLessInteger(to, x, y) => b.set(p[to], b.less(r[x], y)),
        Action::Jump(target) => b.jump(b.label_for(target as u32)),
    };
    for (address, instruction) in (0..).zip(code) {
        b.at(address);
        if instruction.is_target {
            b.place(b.label_for(address));
        }
        match (instruction.predicate, instruction.action) {
            (Some(number), Action::Jump(target)) => {
                b.jump_if(p[number], b.label_for(target as u32))
            }
            (Some(number), action) => b.when(p[number], || perform(action)),
            (None, action) => perform(action),
        }
    }
    b.finish()
}
