//! The rules for one instruction, which also give the type of its result.

use crate::error::{Result, ensure, refuse};
use crate::ir::op::Signature;
use crate::ir::{
    Builtin, FunctionId, Image, ImageKind, Lanes, Length, Module, Op, Operand, Passing, Scalar,
    Shape, Space, Storage, Type, Value,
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

    /// Most operations take two values of one type, or a vector and a scalar.
    #[inline(always)]
    pub fn usual_result(&self, op: Op, [left, right]: [Value; 2]) -> Option<Type> {
        use Operand::{Same, Spread};
        let (signature, left, right) = (op.row().signature.as_ref()?, &self[left], &self[right]);
        let fits = match signature.operands {
            [Same | Spread, Spread] => right.ty == left.ty || right.ty == left.ty.component(),
            [Same, Same] => right.ty == left.ty,
            _ => false,
        };
        let are_values = !left.op.is_place() && !right.op.is_place();
        (fits && are_values && signature.class.has(left.ty)).then(|| match signature.result {
            Same => left.ty,
            other => other.resolve(left.ty),
        })
    }

    #[inline]
    pub fn value_type(&self, value: Value) -> Result<Type> {
        let inst = &self[value];
        ensure!(!inst.op.is_place(), "a place where a value is needed");
        ensure!(inst.ty != Type::VOID, "an instruction without a result is used as a value");
        Ok(inst.ty)
    }

    #[inline]
    pub fn place_type(&self, place: Value) -> Result<Type> {
        ensure!(self[place].op.is_place(), "a value where a place is needed");
        ensure!(self[place].op != Op::Register, "a register can only be read and written");
        Ok(self.ty(place))
    }

    #[inline]
    pub(super) fn writable_type(&self, place: Value) -> Result<Type> {
        let ty = self.place_type(place)?;
        self.check_guest_write(place)?;
        if let Some(global) = self.global_of(place).filter(|global| global.storage.is_read_only()) {
            let subject = match global.storage {
                Storage::Input if !self[global.value].name.is_some() => "an input".into(),
                _ => self.describe_global(global),
            };
            refuse!(Invalid, "a write to {subject}, which can only be read");
        }
        Ok(ty)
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

    #[inline(never)]
    fn tabled_result(&self, op: Op, signature: &Signature, args: &[Value]) -> Result<Type> {
        let Signature { class, operands, result } = *signature;
        let name = op.row().name;
        ensure!(args.len() == operands.len(), "{name} takes {} operands", operands.len());
        let mut generic = args.first().map_or(Type::VOID, |&first| self.ty(first));
        if operands.first() == Some(&Operand::Spread) && generic.is_scalar() {
            generic = self.ty(args[args.len() - 1]);
        }
        ensure!(class.scalars == 0 || class.has(generic), "{name} of {}", self.describe(generic));
        for (&operand, &arg) in operands.iter().zip(args) {
            let found = match operand {
                Operand::Same => self.value_type(arg)?,
                Operand::Spread if self.value_type(arg)? == generic.component() => generic,
                Operand::Counts => self.value_type(arg)?.with_sign(true),
                Operand::Out | Operand::OutInts => {
                    self.check_not_guest(arg)?;
                    self.memory_type(self.writable_type(arg)?, arg)?
                }
                Operand::Atomic => self.atomic_type(arg)?,
                Operand::Interpolant => {
                    let is_input = self.global_of(arg).is_some_and(|global| {
                        global.storage == Storage::Input
                            && global.varying.builtin != Some(Builtin::FragCoord)
                    });
                    ensure!(
                        is_input || self[self.root(arg)].op == Op::Param,
                        "{name} needs an input that is interpolated"
                    );
                    self.place_type(arg)?
                }
                Operand::Constant(_) => {
                    ensure!(self[arg].is_constant(), "{name} needs a constant");
                    self.ty(arg)
                }
                _ => self.value_type(arg)?,
            };
            self.expect_type(found, operand.resolve(generic))?;
        }
        if let [.., Operand::Spread, Operand::Spread] | [Operand::Spread, Operand::Spread, _] =
            operands
            && args.len() == 3
        {
            self.expect_type(
                self.ty(args[1]),
                self.ty(args[if operands[0] == Operand::Spread { 0 } else { 2 }]),
            )?;
        }
        if (Op::ClusteredAdd..=Op::ClusteredXor).contains(&op) {
            let is_power = self.literal_bits(args[1]).is_none_or(u64::is_power_of_two);
            ensure!(is_power, "a cluster's size must be a power of two");
        }
        if (Op::AddRounded..=Op::PackHalves).contains(&op) {
            self.check_rounding(args[args.len() - 1])?;
        }
        Ok(result.resolve(generic))
    }

    fn atomic_type(&self, place: Value) -> Result<Type> {
        let shared = match self.storage_of(place) {
            _ if self[place].op == Op::Texel => true,
            _ if self[place].op == Op::Bytes => {
                let bytes = self.bytes(place);
                ensure!(bytes.narrow.is_none(), "an atomic on less than a word");
                !matches!(bytes.space, Space::Constant | Space::Local)
            }
            Some(storage) => {
                matches!(storage, Storage::StorageBuffer | Storage::Shared | Storage::Counter)
            }
            None => matches!(self[self.root(place)].op, Op::Deref | Op::Param),
        };
        ensure!(shared, "an atomic on memory that no other invocation can reach");
        ensure!(self.ty(place).is_scalar(), "an atomic on {}", self.describe(self.ty(place)));
        self.place_type(place)
    }

    /// Checks that a place can be loaded or stored whole.
    #[inline]
    pub(super) fn memory_type(&self, ty: Type, place: Value) -> Result<Type> {
        ensure!(self[place].op != Op::Texel, "only an atomic can use a texel's place");
        if !ty.is_numeric() {
            let traits = self.traits(ty);
            ensure!(
                !traits.opaque && !traits.runtime_sized,
                "{} cannot be a value",
                self.describe(ty)
            );
        }
        Ok(ty)
    }

    /// The type that one index of a path leads to.
    #[inline]
    pub fn step_type(&self, ty: Type, index: Value) -> Result<Type> {
        let index_type = self.value_type(index)?;
        ensure!(
            index_type == Type::INT || index_type == Type::UINT,
            "an index of {}",
            self.describe(index_type)
        );
        match self.literal_bits(index) {
            Some(bits) => self.part_type(ty, bits as u32),
            None if self.is_struct(ty) => refuse!(Invalid, "a struct's index is not a literal"),
            None => self.part_type(ty, 0),
        }
    }

    #[inline(always)]
    pub fn load_result(&self, place: Value) -> Result<Type> {
        match &self[place] {
            inst if inst.is_plain_place() => Ok(inst.ty),
            _ => self.rare_load_result(place),
        }
    }

    #[inline(never)]
    fn rare_load_result(&self, place: Value) -> Result<Type> {
        self.memory_type(self.place_type(place)?, place)
    }

    #[inline(always)]
    pub fn check_store(&self, place: Value, value: Value) -> Result<()> {
        let (target, stored) = (&self[place], &self[value]);
        let is_usual = target.is_plain_place()
            && stored.ty == target.ty
            && !stored.op.is_place()
            && (target.op == Op::Local
                || !self.storage_of(place).is_some_and(Storage::is_read_only));
        if is_usual { Ok(()) } else { self.check_rare_store(place, value) }
    }

    #[inline(never)]
    fn check_rare_store(&self, place: Value, value: Value) -> Result<()> {
        self.expect_value(value, self.memory_type(self.writable_type(place)?, place)?)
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
