//! Reads and writes of registers. Where only one path leads from a write to a read, the read takes
//! the value at once, and a write that nothing has read by the next is dropped. The `registers` pass
//! would find the same, but most reads and writes need never get that far.

use super::State;
use super::flow::BlockId;
use super::handles::Register;
use crate::error::{Result, ensure};
use crate::ir::{self, Lanes, Op, Scalar, Type};

#[derive(Debug)]
pub(super) struct Registers {
    all: Vec<RegisterState>,
    /// Counts the places where paths may meet, or a function may change registers.
    stretch: u32,
    /// The stretch that began at the last such place that is not part of an `if`.
    region: u32,
    /// The registers that the open `if`s have written, with a bit for each component.
    written_in_arms: Vec<(u32, u32)>,
}

#[derive(Debug, Clone, Copy)]
struct RegisterState {
    inst: ir::Value,
    components: [Known; 4],
}

/// What a component holds.
#[derive(Debug, Clone, Copy, Default)]
struct Known {
    /// When that became known. There is no stretch 0.
    stretch: u32,
    value: ir::Value,
    lane: u32,
    /// It is known from a read. That does not outlast its stretch, or the text would need a copy.
    is_read: bool,
    /// The `Write` that gave it, and its block, unless a `Read` needs that.
    unread: Option<(ir::Value, BlockId)>,
}

impl Default for Registers {
    fn default() -> Self {
        Self { all: Vec::new(), stretch: 1, region: 1, written_in_arms: Vec::new() }
    }
}

impl Registers {
    /// From here on they may hold what another path, or a function, has put there.
    pub fn forget(&mut self) {
        self.stretch += 1;
        self.region = self.stretch;
    }

    pub fn begin_if(&self) -> usize {
        self.written_in_arms.len()
    }

    /// Forgets what an arm has written, given what `begin_if` returned.
    pub fn end_arm(&mut self, start: usize) {
        self.stretch += 1;
        for (index, mask) in self.written_in_arms.drain(start..) {
            for (lane, known) in self.all[index as usize].components.iter_mut().enumerate() {
                known.stretch *= !mask >> lane & 1;
            }
        }
    }

    #[inline]
    fn holds(&self, known: &Known) -> bool {
        known.stretch >= if known.is_read { self.stretch } else { self.region }
    }
}

impl State {
    pub(super) fn add_register(&mut self, components: u32, is_predicate: bool) -> Result<Register> {
        ensure!((1..=4).contains(&components), "a register of {components} components");
        let inst = self.m.add(Op::Register, Type::UINT.with_rows(components), &[], 0);
        let (index, lanes) =
            (self.registers.all.len() as u32, Lanes::range(0, components).0 as u16);
        self.registers.all.push(RegisterState { inst, components: Default::default() });
        Ok(Register { builder: self.id, index, lanes, is_predicate })
    }

    #[inline]
    pub(super) fn register(&self, register: Register) -> Result<ir::Value> {
        self.check_builder(register.builder)?;
        ensure!(register.lanes != 0, "a selection of components that the register does not have");
        Ok(self.registers.all[register.index as usize].inst)
    }

    /// The kind of scalar that all these components are known to hold.
    #[inline]
    pub(super) fn held_scalar(&self, register: Register) -> Option<Scalar> {
        let state = self.registers.all.get(register.index as usize)?;
        let held = |lane: u32| {
            let known = &state.components[lane as usize];
            self.registers.holds(known).then(|| self.m.ty(known.value).scalar())?
        };
        let mut lanes = register.lanes().iter();
        held(lanes.next()?).filter(|&first| lanes.all(|lane| held(lane) == Some(first)))
    }

    #[inline]
    pub(super) fn read(&mut self, register: Register, scalar: Scalar) -> Result<ir::Value> {
        let (inst, lanes) = (self.register(register)?, register.lanes());
        let (ty, is_scalar) = (Type::vector(scalar, lanes.count()), self.m.ty(inst).is_scalar());
        let is_at_hand = match (self.held_scalar(register), scalar) {
            // A float may be carried out of a loop in a variable, which is no place for an integer's bits.
            (Some(Scalar::F32), wanted) => wanted == Scalar::F32,
            (Some(Scalar::I32 | Scalar::U32), _) => is_word(scalar),
            // A predicate is read again, so that `if`s on the same one can be told.
            (Some(Scalar::Bool), Scalar::Bool) => !is_scalar,
            _ => false,
        };
        let stretch = self.registers.stretch;
        let components = &mut self.registers.all[register.index as usize].components;
        if is_at_hand {
            let source = |at| {
                let known = &components[lanes.get(at) as usize];
                (known.value, known.lane)
            };
            let sources = &[source(0), source(1), source(2), source(3)][..lanes.count() as usize];
            let first = sources[0].0;
            let is_whole = self.m.ty(first).rows() == lanes.count()
                && (0..).zip(sources).all(|(lane, &source)| source == (first, lane));
            let value = if is_whole { first } else { self.m.shuffle(sources)? };
            return self.m.bitcast(value, ty);
        }
        for lane in lanes.iter() {
            if let needed @ Some(_) = components[lane as usize].unread {
                components
                    .iter_mut()
                    .for_each(|it| _ = it.unread.take_if(|it| Some(*it) == needed));
            }
        }
        let value = self.m.emit(Op::Read, ty, &[inst], lanes.0)?;
        if is_scalar && is_word(scalar) {
            components[0] = Known { stretch, value, lane: 0, is_read: true, unread: None };
        }
        Ok(value)
    }

    /// The value has as many components as are selected.
    #[inline]
    pub(super) fn write(&mut self, register: Register, value: ir::Value) -> Result<ir::Value> {
        let (inst, lanes) = (self.register(register)?, register.lanes());
        let write = self.m.emit(Op::Write, Type::VOID, &[inst, value], lanes.0)?;
        let (stretch, block) = (self.registers.stretch, self.handle(write).block());
        let new = Known { stretch, value, lane: 0, is_read: false, unread: Some((write, block)) };
        let components = &mut self.registers.all[register.index as usize].components;
        for (lane, component) in (0..).zip(lanes.iter()) {
            let old = std::mem::replace(&mut components[component as usize], Known { lane, ..new });
            if let Some((dead, _)) = old.unread.filter(|it| it.1 == block && old.stretch == stretch)
                && components.iter().all(|it| it.unread != old.unread)
            {
                (self.m[dead].op, self.m[dead].arg_count) = (Op::Nop, 0);
            }
        }
        if !self.body.statements.is_empty() {
            self.registers.written_in_arms.push((register.index, lanes.mask()));
        }
        Ok(write)
    }
}

#[inline]
fn is_word(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32)
}
