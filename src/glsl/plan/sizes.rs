//! Keeps expressions short enough to read.

use super::Planner;
use super::folding::is_selection;
use crate::ir::{Module, Op, Type, Usage, Value};

/// The operations and operands in one expression, above which its largest part gets a name. This
/// also bounds the printer's recursion.
const SIZE_LIMIT: u32 = 30;
const SMALLEST_SPLIT: u32 = 6;

impl Planner {
    /// Notes positions, and gives names to the parts of expressions that would be too long.
    #[inline(never)]
    pub(super) fn measure(&mut self, m: &Module, usage: &Usage, start: u32, code: &[Value]) {
        let mut stretch = start;
        for (at, &value) in (start..).zip(code) {
            let inst = &m[value];
            let args = m.args_of(inst);
            if inst.op.is_structure() {
                stretch = at;
            }
            // A load or a selection reads as part of its operand.
            let own =
                u32::from(!matches!(inst.op, Op::Load | Op::Access | Op::Extract | Op::Swizzle));
            let mut size = own
                + match *args {
                    [only] => self.size_of(only),
                    [left, right] => self.size_of(left) + self.size_of(right),
                    _ => args.iter().map(|&arg| self.size_of(arg)).sum(),
                };
            // A statement is no part of anything.
            if size > SIZE_LIMIT && (inst.ty != Type::VOID || args.len() > 2) {
                size = self.name_largest_parts(m, args, size);
            }
            let slot = &mut self.slots[value];
            slot.needs_name = inst.name.is_some() && !inst.op.is_place();
            let is_spelled_out =
                !slot.needs_name && (usage[value].count == 1 || is_selection(inst.op));
            slot.excess = if is_spelled_out { size.clamp(1, u8::MAX.into()) as u8 - 1 } else { 0 };
            (slot.position, slot.stretch) = (at, stretch);
        }
    }

    #[inline]
    fn size_of(&self, operand: Value) -> u32 {
        1 + u32::from(self.slots[operand].excess)
    }

    /// Returns the size that is left.
    #[cold]
    fn name_largest_parts(&mut self, m: &Module, args: &[Value], mut size: u32) -> u32 {
        let parts = args.iter().flat_map(|arg| {
            if m[*arg].op.is_place() { m.args(*arg) } else { std::slice::from_ref(arg) }
        });
        let parts = parts.copied().filter(|&part| !m[part].op.is_place());
        while size > SIZE_LIMIT
            && let Some(largest) = parts.clone().max_by_key(|&part| self.size_of(part))
            && self.size_of(largest) >= SMALLEST_SPLIT
        {
            size = size.saturating_sub(self.size_of(largest) - 1);
            (self.slots[largest].needs_name, self.slots[largest].excess) = (true, 0);
        }
        size
    }
}
