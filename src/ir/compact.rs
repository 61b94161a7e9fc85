//! Drops from a module's arrays what no function has any more. Every side table is as long as
//! they are, and the clean-up of registers leaves more instructions behind than it keeps.

use super::{Inst, Length, Module, Shape, Span, Table, Value};

/// What a module is compacted into. It gets the module's old arrays.
#[derive(Debug, Default)]
pub(crate) struct SpareArrays {
    numbers: Table<Value>,
    insts: Vec<Inst>,
    operands: Vec<Value>,
    code: Vec<Value>,
}

impl Module {
    pub fn compact(&mut self, spare: &mut SpareArrays) {
        // Types name such lengths, and are their own keys.
        let names_value = |shape: &Shape| {
            matches!(shape, Shape::Array { length: Length::Specialized { .. }, .. })
        };
        if self.types.keys().any(names_value) {
            return;
        }
        // What floats is kept, and in its order, so that a constant still follows its operands.
        let SpareArrays { numbers, insts, operands, code } = spare;
        numbers.reset(self.insts.len());
        insts.clear();
        insts.reserve(self.code.len().min(self.insts.len()));
        let mut keep = |value: Value| {
            numbers[value] = Value(insts.len() as u32);
            insts.push(self[value]);
        };
        (0..self.insts.len() as u32)
            .map(Value)
            .filter(|&value| self[value].floats())
            .for_each(&mut keep);
        self.all_code().for_each(keep);

        operands.clear();
        operands.reserve(2 * insts.len());
        let mut move_list = |list: Span| {
            let start = operands.len();
            operands.extend(self.operands[list.range()].iter().map(|old| numbers[*old]));
            Span::new(start, operands.len())
        };
        for Inst { first_arg, arg_count, .. } in &mut *insts {
            *first_arg =
                move_list(Span { start: *first_arg, end: *first_arg + u32::from(*arg_count) })
                    .start;
        }
        let renumber = |value: &mut Value| *value = numbers[*value];
        for entry in &mut self.entries {
            entry.interface = move_list(entry.interface);
            entry.modes.workgroup_size.iter_mut().flatten().for_each(renumber);
        }
        let bodies = Vec::from_iter(self.order.iter().map(|id| self.functions[id.index()].body));
        for function in &mut self.functions {
            (function.params, function.body) = (move_list(function.params), Span::default());
        }
        code.clear();
        for (id, body) in self.order.iter().zip(bodies) {
            code.extend(self.code[body.range()].iter().map(|old| numbers[*old]));
            self.functions[id.index()].body = Span::new(code.len() - body.len(), code.len());
        }
        for global in &mut self.globals {
            renumber(&mut global.value);
            global.initializer.iter_mut().for_each(renumber);
            if let super::Role::Pair { texture, sampler, .. } = &mut global.role {
                std::iter::once(texture).chain(sampler).for_each(renumber);
            }
        }
        self.literals.values_mut().for_each(renumber);
        std::mem::swap(&mut self.insts, insts);
        std::mem::swap(&mut self.operands, operands);
        std::mem::swap(&mut self.code, code);
    }
}
