//! Appending checked instructions to a module's code.

use std::ops::Range;

use super::{Flags, FunctionId, Module, Name, Op, Operand, Passing, Scalar, Type, Value};
use crate::error::{Result, ensure};

impl Module {
    /// Emits an instruction. `ty` matters only where the operands do not give the result's type.
    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value], immediate: u64) -> Result<Value> {
        let ty = self.result_type(op, ty, args, immediate)?;
        Ok(self.push(op, ty, args, immediate))
    }

    /// Emits an operation whose operands give its type.
    pub fn op(&mut self, op: Op, args: &[Value]) -> Result<Value> {
        self.op_in_line(op, args)
    }

    #[inline(always)]
    pub fn op_in_line(&mut self, op: Op, args: &[Value]) -> Result<Value> {
        let (ty, value) = match *args {
            [left, right] if let Some(ty) = self.usual_result(op, [left, right]) => {
                (ty, self.push_usual(op, ty, [left, right], 0))
            }
            _ => self.emit(op, Type::VOID, args, 0).map(|value| (self.ty(value), value))?,
        };
        if ty.is_vector() && args.iter().any(|&arg| self[arg].op == Op::Construct) {
            self.narrow_splats(value);
        }
        Ok(value)
    }

    /// Where an operation takes a scalar for a vector, gives it the scalar.
    pub fn narrow_splats(&mut self, value: Value) {
        use Operand::Spread;
        let Some(signature) = &self[value].op.row().signature else { return };
        let splat = |m: &Self, index| m.as_splat(m.arg(value, index));
        if let [Spread, Spread] = signature.operands {
            if self.ty(self.arg(value, 0)) == self.ty(self.arg(value, 1))
                && let Some((index, scalar)) =
                    [1, 0].into_iter().find_map(|i| Some((i, splat(self, i)?)))
            {
                self.set_arg(value, index, scalar);
            }
            return;
        }
        let spread = (0..signature.operands.len()).filter(|&i| signature.operands[i] == Spread);
        if spread.clone().all(|index| splat(self, index).is_some()) {
            for index in spread {
                let scalar = self.arg(self.arg(value, index), 0);
                self.set_arg(value, index, scalar);
            }
        }
    }

    /// An integer operation with a constant of the same type on the right.
    pub fn op_with(&mut self, op: Op, left: Value, right: u64) -> Result<Value> {
        let ty = match op {
            Op::ShiftLeft | Op::ShiftRight => self.ty(left).with_scalar(Scalar::I32),
            _ => self.ty(left),
        };
        ensure!(ty.is_scalar_or_vector(), "arithmetic on {}", self.describe(ty));
        let right = self.splat_literal(ty, right);
        self.op(op, &[left, right])
    }

    pub fn not(&mut self, value: Value) -> Result<Value> {
        if self[value].op == Op::Not { Ok(self.arg(value, 0)) } else { self.op(Op::Not, &[value]) }
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Result<Value> {
        let condition = self.as_splat(condition).unwrap_or(condition);
        let ty = self.result_type(Op::Select, Type::VOID, &[condition, yes, no], 0)?;
        let truth = |value| self.literal_bits(value).map(|bits| bits != 0);
        if let Some(known) = truth(condition) {
            return Ok(if known { yes } else { no });
        }
        if yes == no {
            return Ok(yes);
        }
        if ty != Type::BOOL {
            return Ok(self.push(Op::Select, ty, &[condition, yes, no], 0));
        }
        let is_negation = |a: Value, b: Value| self[a].op == Op::Not && self.arg(a, 0) == b;
        let when_true = truth(yes).or((yes == condition).then_some(true));
        let when_false = truth(no).or((no == condition).then_some(false));
        match (when_true, when_false.or(is_negation(condition, no).then_some(true))) {
            (Some(true), Some(false)) => Ok(condition),
            (Some(false), Some(true)) => self.not(condition),
            (Some(true), _) => self.op(Op::Or, &[condition, no]),
            (_, Some(false)) => self.op(Op::And, &[condition, yes]),
            (Some(false), _) => {
                let negated = self.not(condition)?;
                self.op(Op::And, &[negated, no])
            }
            (_, Some(true)) => {
                let negated = self.not(condition)?;
                self.op(Op::Or, &[negated, yes])
            }
            _ => Ok(self.push(Op::Select, ty, &[condition, yes, no], 0)),
        }
    }

    #[inline]
    pub fn load(&mut self, place: Value) -> Result<Value> {
        let ty = self.load_result(place)?;
        Ok(self.push_usual(Op::Load, ty, [place], 0))
    }

    #[inline]
    pub fn store(&mut self, place: Value, value: Value) -> Result<Value> {
        self.check_store(place, value)?;
        Ok(self.push_usual(Op::Store, Type::VOID, [place, value], 0))
    }

    pub fn call(&mut self, function: FunctionId, args: &[Value]) -> Result<Value> {
        self.emit(Op::Call, Type::VOID, args, function.0.into())
    }

    /// Makes a call in which locals stand in for the places that `copied_as` gives a passing, and
    /// stores them there afterwards.
    pub fn call_with_copies(
        &mut self,
        given: &[Value],
        copied_as: impl Fn(&Self, usize) -> Option<Passing>,
        call: impl FnOnce(&mut Self, &[Value]) -> Result<Value>,
    ) -> Result<Value> {
        let mut args = given.to_vec();
        for (index, arg) in args.iter_mut().enumerate() {
            let Some(passing) = copied_as(self, index) else { continue };
            let copy = self.add_local(Name::NONE, self.ty(*arg));
            if passing == Passing::Reference {
                self.load(*arg).and_then(|value| self.store(copy, value))?;
            }
            *arg = copy;
        }
        let result = call(self, &args)?;
        for (&place, &copy) in given.iter().zip(&args).filter(|(place, copy)| place != copy) {
            self.load(copy).and_then(|value| self.store(place, value))?;
        }
        Ok(result)
    }

    /// The same call again, with locals in the stead of the places that `needs_copy` holds for.
    pub fn call_again_with_copies(
        &mut self,
        call: Value,
        needs_copy: impl Fn(&Self, Value) -> bool,
    ) -> Result<Value> {
        let (given, callee) = (self.args(call).to_vec(), self.callee(call));
        let copied_as = |m: &Self, index: usize| {
            m.passing_of(call, index).filter(|_| needs_copy(m, given[index]))
        };
        self.call_with_copies(&given, copied_as, |m, args| m.call(callee, args))
    }

    pub fn open_if(&mut self, condition: Value, negated: bool) -> Result<Value> {
        let construct = self.emit(Op::If, Type::VOID, &[condition], 0)?;
        self[construct].flags.set(Flags::NEGATED, negated);
        Ok(construct)
    }

    /// Ends the code of a function with a `return` that is never reached, which GLSL wants to see.
    pub fn return_zero(&mut self, result: Type) -> Result<()> {
        if result != Type::VOID {
            let zero = self.zero(result)?;
            self.push(Op::Return, Type::VOID, &[zero], 0);
        }
        Ok(())
    }

    /// A function with this code and this result needs that.
    pub fn lacks_return(&self, code: Range<usize>, result: Type) -> bool {
        result != Type::VOID && !self.code[code].iter().rev().any(|&it| self[it].op == Op::Return)
    }

    /// Emits `Else`, `Continuing`, `End`, `Break` or `Continue`.
    pub fn mark(&mut self, op: Op, construct: Value) -> Value {
        self.push(op, Type::VOID, &[construct], 0)
    }

    /// Emits `if (condition) { then }`, or the same for a false condition.
    pub fn when<T>(
        &mut self,
        condition: Value,
        negated: bool,
        then: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let construct = self.open_if(condition, negated)?;
        let result = then(self)?;
        self.mark(Op::End, construct);
        Ok(result)
    }

    /// Emits a loop whose body gets an `int` from 0 up to `count`.
    pub fn repeat(
        &mut self,
        count: Value,
        body: &mut dyn FnMut(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let (counter, zero, count) =
            (self.add_local(Name::NONE, Type::INT), self.int(0), self.convert(count, Scalar::I32)?);
        self.store(counter, zero)?;
        let construct = self.op(Op::Loop, &[])?;
        let index = self.load(counter)?;
        let goes_on = self.op(Op::Less, &[index, count])?;
        self.when(goes_on, true, |m| Ok(m.mark(Op::Break, construct)))?;
        body(self, index)?;
        let next = self.op_with(Op::Add, index, 1)?;
        self.store(counter, next)?;
        self.mark(Op::End, construct);
        Ok(())
    }

    /// Emits an instruction again, with another first operand of the same type.
    pub fn copy_with_first(&mut self, value: Value, first: Value) -> Value {
        let (inst, mut args) = (self[value], self.args(value).to_vec());
        args[0] = first;
        self.push(inst.op, inst.ty, &args, inst.immediate)
    }
}
