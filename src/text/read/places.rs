//! What the passes assume of the places among an operation's operands. Other front ends can only
//! emit what holds it.

use super::Reader;
use crate::error::{Result, ensure};
use crate::ir::{Lanes, Name, Op, Operand, Passing, Storage, Type, Value};

impl Reader<'_> {
    /// Passes rewrite only the plain loads and stores of any other place.
    pub(super) fn is_own_variable(&self, place: Value) -> bool {
        self.m[self.m.root(place)].op == Op::Local
            || self.m.storage_of(place) == Some(Storage::Private)
    }

    pub(super) fn store_lanes(
        &mut self,
        place: Value,
        lanes: Lanes,
        value: Value,
    ) -> Result<Value> {
        let mut store = self.m.emit(Op::StoreLanes, Type::VOID, &[place, value], lanes.0)?;
        if !self.is_own_variable(place) {
            let m = &mut *self.m;
            m.code.pop();
            for (from, to) in (0..).zip(lanes.iter()) {
                let (part, component) = (m.part(place, to)?, m.component(value, from)?);
                store = m.store(part, component)?;
            }
        }
        Ok(store)
    }

    /// A second result reaches other memory by way of a variable.
    pub(super) fn emit_tabled(&mut self, op: Op, mut args: Vec<Value>) -> Result<Value> {
        let ty = self.m.result_type(op, Type::VOID, &args, 0)?;
        let mut copies = Vec::new();
        // GLSL leaves open which of two results is stored last.
        let overlap =
            matches!(args[..], [_, _, high, low] if self.m.root(high) == self.m.root(low));
        for (arg, operand) in
            args.iter_mut().zip(op.row().signature.map_or(&[][..], |it| it.operands))
        {
            match operand {
                Operand::Out | Operand::OutInts if overlap || !self.is_own_variable(*arg) => {
                    let variable = self.m.add_local(Name::NONE, self.m.ty(*arg));
                    copies.push((std::mem::replace(arg, variable), variable));
                }
                Operand::Atomic => self.check_atomic(op, *arg)?,
                _ => {}
            }
        }
        let result = self.m.push(op, ty, &args, 0);
        for (place, variable) in copies {
            let value = self.m.load(variable)?;
            self.m.store(place, value)?;
        }
        Ok(result)
    }

    fn check_atomic(&self, op: Op, place: Value) -> Result<()> {
        let root = self.m[self.m.root(place)];
        if root.op == Op::Param {
            let is_shared = root.passing() == Passing::Reference || self.m.is_opaque(root.ty);
            ensure!(is_shared, "an atomic can act on a parameter only if that is a `ref`");
            return Ok(());
        }
        let is_counter = self.m.storage_of(place) == Some(Storage::Counter);
        ensure!(
            is_counter || !(Op::CounterLoad..=Op::CounterCompareSwap).contains(&op),
            "`counter_` operations are for a `counter`"
        );
        Ok(())
    }
}
