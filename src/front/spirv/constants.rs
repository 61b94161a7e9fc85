//! Constants, and expressions over specialisation constants.

use spirv::Op as Spv;

use super::Reader;
use super::stream::Operands;
use crate::error::{Result, ensure, refuse};
use crate::ir::{Builtin, Module, Op, Type, Value};

impl Reader<'_> {
    pub(super) fn read_constant(&mut self, op: Spv, a: Operands<'_>) -> Result<Value> {
        let (ty, id, a) = (self.ty(a.get(0)?)?, a.get(1)?, a.rest(2));
        let first_new = self.m.insts.len();
        let mut value = match op {
            Spv::Constant | Spv::SpecConstant => {
                ensure!(
                    ty.is_scalar() && ty != Type::BOOL,
                    "a number of type {}",
                    self.m.describe(ty)
                );
                let high = if ty.bits() == 64 { a.get(1)? } else { 0 };
                self.m.literal(ty, u64::from(high) << 32 | u64::from(a.get(0)?))
            }
            Spv::ConstantTrue | Spv::SpecConstantTrue => self.m.boolean(true),
            Spv::ConstantFalse | Spv::SpecConstantFalse => self.m.boolean(false),
            Spv::ConstantNull | Spv::Undef if self.m.is_opaque(ty) => {
                refuse!(Unsupported, "an undefined texture or sampler")
            }
            Spv::ConstantNull | Spv::Undef => self.m.zero(ty)?,
            Spv::ConstantComposite | Spv::SpecConstantComposite => {
                self.with_values(a, |m, parts| m.construct(ty, parts))?
            }
            Spv::SpecConstantOp => self.read_constant_operation(ty, a)?,
            _ => refuse!(Unsupported, "this kind of constant is not supported"),
        };
        self.m.expect_type(self.m.ty(value), ty)?;
        while let Some(computed) = self.m.code.pop() {
            if !self.m[computed].op.is_constant_expression() {
                refuse!(
                    Unsupported,
                    "GLSL cannot compute {} in a constant",
                    self.m[computed].op.row().name
                );
            }
            self.m.mark_constant(computed);
        }
        if self.tables.ids.slot(id)?.last_note != 0 {
            let decorations = self.decorations(id)?;
            let is_scalar =
                matches!(op, Spv::SpecConstant | Spv::SpecConstantTrue | Spv::SpecConstantFalse);
            if let Some(constant_id) = decorations.specialization.filter(|_| is_scalar) {
                value = self.specialization(constant_id, value)?;
            }
            if decorations.varying.builtin == Some(Builtin::WorkgroupSize) {
                self.workgroup_size = Some(value);
                return Ok(value);
            }
        }
        // Literals are shared, so they take no name.
        if value.index() >= first_new
            && self.m[value].op != Op::Literal
            && !(ty.is_vector() && self.m[value].is_literal())
        {
            self.m[value].name = self.name(id)?;
        }
        Ok(value)
    }

    /// GLSL declares an id once, so constants that share one share its declaration.
    fn specialization(&mut self, id: u32, default: Value) -> Result<Value> {
        let m = &mut *self.m;
        let ty = m.ty(default);
        let Some(&first) = self.tables.specializations.get(&id) else {
            let value = m.add_constant(Op::Specialization, ty, &[default], id.into());
            self.tables.specializations.insert(id, value);
            return Ok(value);
        };
        let same_kind = m.ty(first) == ty
            || m.ty(first).is_integer() && ty.is_integer() && m.ty(first).bits() == ty.bits();
        if !same_kind || m[m.arg(first, 0)].immediate != m[default].immediate {
            refuse!(
                Unsupported,
                "two specialisation constants have the id {id} and differ in type or default"
            );
        }
        Ok(if m.ty(first) == ty { first } else { m.add_constant(Op::Bitcast, ty, &[first], 0) })
    }

    fn read_constant_operation(&mut self, ty: Type, a: Operands<'_>) -> Result<Value> {
        let (op, a) = (a.enumerant(0, "opcode", Spv::from_u32)?, a.rest(1));
        let value = match op {
            Spv::SRem | Spv::SMod => self.constant_remainder(op, a)?,
            _ => self.compute(op, ty, a)?,
        };
        let m = &mut *self.m;
        if m[value].op.is_constant_expression()
            && !m.is_constant_form(value)
            && m.code.pop_if(|last| *last == value).is_some()
        {
            let args = m.args(value).to_vec();
            let value = by_scalars(m, m[value].op, m.ty(value), &args)?;
            return m.bitcast(value, ty);
        }
        m.bitcast(value, ty)
    }

    /// A helper function cannot be called in a constant, so these are spelled out.
    fn constant_remainder(&mut self, op: Spv, a: Operands<'_>) -> Result<Value> {
        let (left, right) = (self.operand(a, 0)?, self.operand(a, 1)?);
        let m = &mut *self.m;
        let (left, right) = (m.with_sign(left, true)?, m.with_sign(right, true)?);
        let quotient = m.op(Op::Divide, &[left, right])?;
        let product = m.op(Op::Multiply, &[right, quotient])?;
        let remainder = m.op(Op::Subtract, &[left, product])?;
        if op == Spv::SRem {
            return Ok(remainder);
        }
        // The sign bit is set if the remainder is not 0 and its sign is not the divisor's.
        let negated = m.op(Op::Negate, &[remainder])?;
        let nonzero = m.op(Op::BitOr, &[remainder, negated])?;
        let differs = m.op(Op::BitXor, &[remainder, right])?;
        let both = m.op(Op::BitAnd, &[nonzero, differs])?;
        let mask = m.op_with(Op::ShiftRight, both, (m.ty(left).bits() - 1).into())?;
        let correction = m.op(Op::BitAnd, &[right, mask])?;
        m.op(Op::Add, &[remainder, correction])
    }
}

/// An operation on each scalar of some composites. An operand that is a scalar serves them all.
fn by_scalars(m: &mut Module, op: Op, ty: Type, args: &[Value]) -> Result<Value> {
    if ty.is_scalar() {
        return match (op, args) {
            (Op::Select, &[condition, yes, no]) => m.select(condition, yes, no),
            _ => m.op(op, args),
        };
    }
    m.composite_from(ty, |m, index| {
        let part =
            |&arg: &Value| if m.ty(arg).is_scalar() { Ok(arg) } else { m.extract(arg, index) };
        let parts = args.iter().map(part).collect::<Result<Vec<_>>>()?;
        by_scalars(m, op, m.part_type(ty, index)?, &parts)
    })
}
