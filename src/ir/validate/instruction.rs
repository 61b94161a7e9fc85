//! The rules for one instruction, which also give the type of its result.

use crate::error::{Result, ensure, refuse};
use crate::ir::{
    FunctionId, Image, ImageKind, Lanes, Length, Module, Op, Passing, Scalar, Shape, Type, Value,
};

impl Module {
    /// Checks an instruction that is not a texture operation. `wanted` is the result's type for
    /// the operations whose operands leave it open.
    #[inline]
    pub fn result_type(
        &self,
        op: Op,
        wanted: Type,
        args: &[Value],
        immediate: u64,
    ) -> Result<Type> {
        match &op.row().signature {
            Some(signature) => match *args {
                [left, right] if let Some(ty) = self.usual_result(op, [left, right]) => Ok(ty),
                _ => self.tabled_result(op, signature, args),
            },
            None => self.special_result(op, wanted, args, immediate),
        }
    }

    #[inline]
    pub fn value_type(&self, value: Value) -> Result<Type> {
        let inst = &self[value];
        ensure!(!inst.op.is_place(), "a place where a value is needed");
        ensure!(inst.ty != Type::VOID, "an instruction without a result is used as a value");
        Ok(inst.ty)
    }

    #[inline]
    pub fn expect_type(&self, found: Type, wanted: Type) -> Result<()> {
        ensure!(
            found == wanted,
            "{} where {} is needed",
            self.describe(found),
            self.describe(wanted)
        );
        Ok(())
    }

    #[inline]
    pub(super) fn expect_value(&self, value: Value, wanted: Type) -> Result<()> {
        self.expect_type(self.value_type(value)?, wanted)
    }

    #[inline]
    pub fn extract_result(&self, composite: Value, index: u64) -> Result<Type> {
        let ty = self.value_type(composite)?;
        let in_range = index < self.part_count(ty).unwrap_or(0).into();
        ensure!(in_range, "{} has no part {index}", self.describe(ty));
        Ok(self.part_or_void(ty, index as u32))
    }

    #[inline(never)]
    fn special_result(&self, op: Op, wanted: Type, args: &[Value], immediate: u64) -> Result<Type> {
        Ok(match (op, args) {
            (Op::Load, &[place]) => self.load_result(place)?,
            (Op::Store, &[place, value]) => self.check_store(place, value).map(|()| Type::VOID)?,
            (Op::Extract, &[composite]) => self.extract_result(composite, immediate)?,
            (Op::Construct, _) => self.check_parts(wanted, args).map(|()| wanted)?,
            (Op::Access, &[root, ref path @ ..]) => {
                self.check_not_guest(root)?;
                ensure!(self[root].op != Op::Access, "a path that does not start at its root");
                path.iter()
                    .try_fold(self.place_type(root)?, |ty, &index| self.step_type(ty, index))?
            }
            (Op::Deref, &[address]) => match self.shape(self.value_type(address)?) {
                Shape::Address(pointee) => self.pointees[pointee as usize].ty,
                _ => refuse!(Invalid, "{} is not an address", self.describe(self.ty(address))),
            },
            (Op::Pair, &[texture, sampler]) => {
                self.expect_type(self.place_type(sampler)?, Type::SAMPLER)?;
                let (texture, pair) =
                    (self.as_image(self.place_type(texture)?), self.as_image(wanted));
                let unpaired =
                    pair.map(|pair| Image { kind: ImageKind::Texture, shadow: false, ..pair });
                ensure!(
                    texture.is_some() && texture == unpaired,
                    "a sampler can only be paired with a texture"
                );
                wanted
            }
            (Op::StoreLanes, &[place, value]) => {
                self.check_not_guest(place)?;
                let (ty, lanes) = (self.writable_type(place)?, Lanes(immediate));
                let distinct = lanes.mask().count_ones() == lanes.count();
                ensure!(
                    ty.is_vector() && distinct && lanes.mask() >> ty.rows() == 0,
                    "a bad write mask"
                );
                self.expect_value(value, ty.with_rows(lanes.count()))?;
                Type::VOID
            }
            (Op::ArrayLength, &[place]) => {
                let is_runtime =
                    matches!(self.as_array(self.place_type(place)?), Some((_, Length::Runtime)));
                ensure!(
                    is_runtime && !self.is_opaque(self.ty(place)),
                    "the length of what is no runtime array"
                );
                Type::INT
            }
            (Op::Swizzle, &[vector]) => {
                let (ty, lanes) = (self.value_type(vector)?, Lanes(immediate));
                ensure!(ty.is_vector() && lanes.mask() >> ty.rows() == 0, "a bad swizzle");
                ty.with_rows(lanes.count())
            }
            (Op::Index, &[composite, index]) => {
                self.step_type(self.value_type(composite)?, index)?
            }
            (Op::Select, &[condition, yes, no]) => {
                let ty = self.value_type(yes)?;
                self.expect_value(no, ty)?;
                let each = ty.is_vector() && self.ty(condition).is_vector();
                self.expect_value(
                    condition,
                    if each { ty.with_scalar(Scalar::Bool) } else { Type::BOOL },
                )?;
                ty
            }
            (Op::Convert | Op::Bitcast, &[value]) => {
                self.conversion_result(op, self.value_type(value)?, wanted)?
            }
            (Op::Product | Op::OuterProduct | Op::Transpose | Op::Determinant | Op::Inverse, _) => {
                self.matrix_result(op, args)?
            }
            _ if op.calls_helper() => self.helper_result(immediate, args)?,
            (Op::Read | Op::Write | Op::Bytes | Op::Attribute | Op::Handle | Op::Bindless, _)
            | (Op::ConvertRounded | Op::ConvertSaturated, _) => {
                self.guest_result(op, wanted, args, immediate)?
            }
            (Op::Call, _) => self.call_result(FunctionId(immediate as u32), args)?,
            (Op::Print, _) => {
                for &arg in args {
                    ensure!(
                        self.value_type(arg)?.is_scalar_or_vector(),
                        "only numbers can be printed"
                    );
                }
                Type::VOID
            }
            (Op::If, &[condition]) => {
                self.expect_value(condition, Type::BOOL).map(|()| Type::VOID)?
            }
            (Op::Switch, &[selector]) => {
                self.expect_type(self.value_type(selector)?.with_sign(true), Type::INT)?;
                ensure!(self.ty(selector).is_integer(), "a selector that is not an integer");
                Type::VOID
            }
            (Op::Loop | Op::Block | Op::Return, [])
            | (Op::Else | Op::Continuing | Op::End | Op::Break | Op::Continue | Op::Return, [_])
            | (Op::Case, [_, ..]) => Type::VOID,
            _ => refuse!(Invalid, "{} cannot take {} operands", op.row().name, args.len()),
        })
    }

    pub fn check_parts(&self, ty: Type, parts: &[Value]) -> Result<()> {
        if ty.is_vector() {
            let mut rows = 0;
            for &part in parts {
                let found = self.value_type(part)?;
                self.expect_type(found, ty.with_rows(found.rows()))?;
                rows += found.rows();
            }
            ensure!(rows == ty.rows() || rows == 1, "{} from {rows} components", self.describe(ty));
            return Ok(());
        }
        let complete =
            self.part_count(ty) == Some(parts.len() as u32) && parts.len() <= u16::MAX.into();
        ensure!(complete, "{} from {} parts", self.describe(ty), parts.len());
        (0..)
            .zip(parts)
            .try_for_each(|(index, &part)| self.expect_value(part, self.part_type(ty, index)?))
    }

    fn conversion_result(&self, op: Op, from: Type, to: Type) -> Result<Type> {
        let numbers =
            from.is_scalar_or_vector() && to.is_scalar_or_vector() && from.rows() == to.rows();
        let has_bits = |ty: Type| ty.scalar() != Some(Scalar::Bool);
        let holds_address = |ty| self.is_address(ty) || ty == Type::UINT64 || ty == Type::UVEC2;
        let possible = match op {
            Op::Convert => numbers,
            _ if self.is_address(from) || self.is_address(to) => {
                holds_address(from) && holds_address(to)
            }
            _ => numbers && from.bits() == to.bits() && has_bits(from) && has_bits(to),
        };
        ensure!(
            possible,
            "no {} from {} to {}",
            op.row().name,
            self.describe(from),
            self.describe(to)
        );
        Ok(to)
    }

    fn matrix_result(&self, op: Op, args: &[Value]) -> Result<Type> {
        let unary = matches!(op, Op::Transpose | Op::Determinant | Op::Inverse);
        ensure!(args.len() == if unary { 1 } else { 2 }, "a wrong number of operands");
        let (left, right) = (self.value_type(args[0])?, self.value_type(args[args.len() - 1])?);
        let scalar =
            left.scalar().filter(|&scalar| scalar.is_float() && right.scalar() == Some(scalar));
        let is_square = left.is_matrix() && left.columns() == left.rows();
        let size = match op {
            Op::Product if left.is_matrix() && right.is_scalar() => {
                Some((left.columns(), left.rows()))
            }
            Op::Product if left.is_matrix() && left.columns() == right.rows() => {
                Some((right.columns(), left.rows()))
            }
            Op::Product if left.is_vector() && right.is_matrix() && left.rows() == right.rows() => {
                Some((1, right.columns()))
            }
            Op::OuterProduct if left.is_vector() && right.is_vector() => {
                Some((right.rows(), left.rows()))
            }
            Op::Transpose if left.is_matrix() => Some((left.rows(), left.columns())),
            Op::Inverse if is_square => Some((left.columns(), left.rows())),
            Op::Determinant if is_square => Some((1, 1)),
            _ => None,
        };
        match scalar.zip(size) {
            Some((scalar, (columns, rows))) => Ok(Type::matrix(scalar, columns, rows)),
            None => refuse!(
                Invalid,
                "no {} of {} and {}",
                op.row().name,
                self.describe(left),
                self.describe(right)
            ),
        }
    }

    fn call_result(&self, function: FunctionId, args: &[Value]) -> Result<Type> {
        let params = self.params(function);
        ensure!(
            args.len() == params.len(),
            "{} arguments for {} parameters",
            args.len(),
            params.len()
        );
        for (&arg, &param) in args.iter().zip(params) {
            let ty = self.ty(param);
            let by_value = self[param].passing() == Passing::In && !self.is_opaque(ty);
            ensure!(self[arg].op != Op::Texel, "a texel's place as an argument");
            self.check_not_guest(arg)?;
            let given = if by_value { self.value_type(arg)? } else { self.place_type(arg)? };
            if given != ty && !self.only_adds_format(given, ty) {
                self.expect_type(given, ty)?;
            }
        }
        Ok(self.function(function).result)
    }

    /// GLSL's image parameters have no format, and glslang hands them images that have one.
    fn only_adds_format(&self, argument: Type, parameter: Type) -> bool {
        let [given, wanted] = [argument, parameter].map(|ty| self.as_image(self.innermost(ty)));
        given.is_some_and(|image| Some(Image { format: None, ..image }) == wanted)
            && self.dimensions(argument).eq(self.dimensions(parameter))
    }
}
