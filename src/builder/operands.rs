//! From what a caller gives to typed values.

use super::State;
use super::handles::{Given, Handle, Operand};
use crate::error::{Result, ensure, refuse};
use crate::ir::{self, HALF_INFINITY, Op, Scalar, Type, nearest_half};

impl State {
    #[inline]
    pub(super) fn handle(&self, inst: ir::Value) -> Handle {
        let block = self.body.nesting.flow.current_block().unwrap_or_default().0;
        Handle { builder: self.id, inst, function: self.function(), block }
    }

    #[inline]
    pub(super) fn check_builder(&self, builder: u32) -> Result<()> {
        ensure!(builder == self.id, "a handle from another builder");
        Ok(())
    }

    /// The instruction behind a handle, if it may be used here.
    #[inline]
    pub(super) fn inst(&mut self, handle: Handle) -> Result<ir::Value> {
        self.check_builder(handle.builder)?;
        let (here, inst) = (self.handle(handle.inst), &self.m[handle.inst]);
        if here == handle || inst.is_constant() || inst.op == Op::Global {
            return Ok(handle.inst);
        }
        ensure!(here.function == handle.function, "a value or variable of another function");
        if !inst.floats() {
            self.body.far_uses.add([handle.block(), here.block()], self.m.position);
        }
        Ok(handle.inst)
    }

    /// The kind of scalar that an operand has of itself.
    #[inline]
    pub(super) fn own_scalar(&self, operand: Operand) -> Option<Scalar> {
        match operand.0 {
            Given::Value(handle) | Given::Variable(handle) if handle.builder == self.id => {
                self.m.ty(handle.inst).scalar()
            }
            Given::Register(register) if register.is_predicate => Some(Scalar::Bool),
            _ => None,
        }
    }

    /// The operand has this type, or can take it.
    pub(super) fn could_be(&self, operand: Operand, ty: Type) -> bool {
        match operand.0 {
            Given::Value(handle) | Given::Variable(handle) => {
                handle.builder == self.id && self.m.ty(handle.inst) == ty
            }
            Given::Register(register) if register.is_predicate => ty == Type::BOOL,
            Given::Register(register) => {
                ty.bits() == 32 && ty == ty.with_rows(register.lanes().count())
            }
            Given::Number(Scalar::Bool, _) => ty == Type::BOOL,
            Given::Number(scalar, _) => {
                ty.is_scalar() && (ty.is_float() || ty.is_integer() && scalar.is_integer())
            }
        }
    }

    /// The kind that some operands call for: a typed one's, or else a number's.
    #[inline]
    pub(super) fn common_scalar(
        &self,
        operands: impl Iterator<Item = Operand> + Clone,
    ) -> Option<Scalar> {
        let of_number = |operand: Operand| match operand.0 {
            Given::Number(Scalar::F64, _) => Some(Scalar::F32),
            Given::Number(scalar, _) => Some(scalar),
            _ => None,
        };
        let typed = operands.clone().find_map(|operand| self.own_scalar(operand));
        typed.or_else(|| operands.filter_map(of_number).max_by_key(|&scalar| scalar as u8))
    }

    /// An operand as a value. A register or a number becomes a `scalar`; others keep their type.
    #[inline]
    pub(super) fn value(&mut self, operand: Operand, scalar: Scalar) -> Result<ir::Value> {
        match operand.0 {
            Given::Value(handle) => self.inst(handle),
            Given::Variable(handle) => self.inst(handle).and_then(|place| self.m.load(place)),
            Given::Register(register) => {
                let scalar = if register.is_predicate { Scalar::Bool } else { scalar };
                self.read(register, scalar)
            }
            Given::Number(from, bits) if from == scalar => {
                Ok(self.m.literal(Type::vector(scalar, 1), bits))
            }
            Given::Number(from, bits) => self.number(from, bits, scalar),
        }
    }

    /// An operand where nothing calls for a type. A register gives its bits.
    #[inline]
    pub(super) fn any_value(&mut self, operand: Operand) -> Result<ir::Value> {
        let scalar = self.common_scalar([operand].into_iter());
        self.value(operand, scalar.unwrap_or(Scalar::U32))
    }

    /// An operand of a type. An integer may have the other sign, and a scalar fills a vector.
    #[inline]
    pub(super) fn typed(&mut self, operand: Operand, ty: Type) -> Result<ir::Value> {
        let mut value = self.value(operand, ty.scalar().unwrap_or(Scalar::U32))?;
        let found = self.m.ty(value);
        if found == ty {
            return Ok(value);
        }
        if found.is_integer() && ty.is_integer() {
            value = self.m.with_sign(value, ty.is_signed())?;
        }
        let value = self.spread(value, ty.rows())?;
        self.m.expect_type(self.m.value_type(value)?, ty).map(|()| value)
    }

    #[inline]
    pub(super) fn spread(&mut self, value: ir::Value, rows: u32) -> Result<ir::Value> {
        let ty = self.m.ty(value);
        if rows > 1 && ty.is_scalar() {
            self.m.construct(ty.with_rows(rows), &[value])
        } else {
            Ok(value)
        }
    }

    fn number(&mut self, from: Scalar, bits: u64, to: Scalar) -> Result<ir::Value> {
        let ty = Type::vector(to, 1);
        let whole = if from.is_signed() { i128::from(bits as i64) } else { i128::from(bits) };
        let real = match from {
            Scalar::F32 => f32::from_bits(bits as u32).into(),
            Scalar::F64 => f64::from_bits(bits),
            _ => whole as f64,
        };
        let bits = match to {
            _ if from == Scalar::Bool
                || to == Scalar::Bool
                || from.is_float() && !to.is_float() =>
            {
                let given = if from.is_float() { Type::FLOAT } else { Type::vector(from, 1) };
                return self.m.expect_type(given, ty).map(|()| ir::Value::default());
            }
            Scalar::F64 => real.to_bits(),
            Scalar::F32 | Scalar::F16 => {
                let (bits, is_infinite) = match to {
                    Scalar::F32 => {
                        let single = if from.is_float() { real as f32 } else { whole as f32 };
                        (single.to_bits(), single.is_infinite())
                    }
                    _ => (nearest_half(real), nearest_half(real.abs()) == HALF_INFINITY),
                };
                if is_infinite && real.is_finite() {
                    refuse!(Invalid, "{real:e} does not fit {}", self.m.describe(ty));
                }
                bits.into()
            }
            _ => {
                // A mask may be given with either sign.
                if !(-1 << (to.bits() - 1)..1 << to.bits()).contains(&whole) {
                    refuse!(Invalid, "{whole} does not fit {}", self.m.describe(ty));
                }
                bits
            }
        };
        Ok(self.m.literal(ty, bits))
    }

    /// The operands of a row of the table, each with the type that the row calls for.
    #[inline]
    pub(super) fn operands<const N: usize>(
        &mut self,
        op: Op,
        given: [Operand; N],
    ) -> Result<[ir::Value; N]> {
        use ir::Operand::{Constant, Counts, Is, Same, Spread};
        let mut args = [ir::Value::default(); N];
        let Some(signature) = &op.row().signature else { return Ok(args) };
        let kinds = given.into_iter().zip(signature.operands);
        let generic = kinds.clone().filter(|(_, kind)| matches!(kind, Same | Spread));
        let scalar = self.generic_scalar(op, signature.class.scalars, generic.map(|it| it.0))?;
        let mut rows = 1;
        for (arg, (operand, &kind)) in args.iter_mut().zip(kinds) {
            *arg = match kind {
                Is(ty) | Constant(ty) => self.typed(operand, ty)?,
                Counts => self.value(operand, Scalar::I32)?,
                _ => self.value(operand, scalar)?,
            };
            if !matches!(kind, Is(_) | Constant(_)) {
                rows = rows.max(self.m.ty(*arg).rows());
            }
        }
        for (arg, kind) in args.iter_mut().zip(signature.operands).filter(|_| rows > 1) {
            if matches!(kind, Same | Spread | Counts) {
                *arg = self.spread(*arg, rows)?;
            }
        }
        Ok(args)
    }

    #[inline]
    fn generic_scalar(
        &self,
        op: Op,
        class: u16,
        operands: impl Iterator<Item = Operand> + Clone,
    ) -> Result<Scalar> {
        let is_typed = || operands.clone().any(|operand| self.own_scalar(operand).is_some());
        match self.common_scalar(operands.clone()) {
            Some(scalar) if class & scalar.bit() != 0 || is_typed() => return Ok(scalar),
            _ => {}
        }
        let words = [Scalar::U32, Scalar::I32, Scalar::F32, Scalar::Bool];
        let mut possible = words.into_iter().filter(|scalar| class & scalar.bit() != 0);
        let first = possible.next().unwrap_or(Scalar::U32);
        ensure!(
            possible.next().is_none() || op.ignores_sign() && class & Scalar::F32.bit() == 0,
            "registers have no type, and nothing else here says which is meant: \
             give one as as_float, as_int or as_uint"
        );
        Ok(first)
    }

    /// Emits a row of the table.
    #[inline]
    pub(super) fn apply<const N: usize>(
        &mut self,
        op: Op,
        given: [Operand; N],
    ) -> Result<ir::Value> {
        let args = self.operands(op, given)?;
        self.emit(op, &args)
    }

    /// The same for operands that are values already.
    #[inline]
    pub(super) fn emit(&mut self, op: Op, args: &[ir::Value]) -> Result<ir::Value> {
        if !op.row().stages.has(self.stage) {
            refuse!(Unsupported, "a {} shader cannot do this", self.stage);
        }
        self.m.op(op, args)
    }
}
