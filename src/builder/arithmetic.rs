//! Operations on numbers and truths. They take scalars or vectors; a scalar beside a vector stands
//! for each component. An integer's type says whether it is signed.

use super::handles::Blank;
use super::{Builder, Operand, State, Value};
use crate::Rounding;
use crate::error::Result;
use crate::ir::{self, Flags, Op, Scalar};

/// The modifiers of operations on floats. The default leaves them to the driver, as GLSL does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub struct FloatMode {
    /// Each operation is rounded on its own, and keeps its place among the others.
    pub precise: bool,
    /// Denormal operands and results of 32 bits become zeros of their sign, also in conversions.
    /// What only moves a value, such as `set` or `select`, leaves them alone.
    pub flush_denormals: bool,
    /// How `add`, `sub`, `mul`, `fma` and `fused_fma` round. Conversions state their own.
    pub rounding: Rounding,
    /// In `mul` and `fma` a zero factor gives zero even against NaN or infinity, as in Direct3D 9.
    pub zero_wins: bool,
}

/// A 32-bit sum with its flags. Those that are not used cost nothing.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Sum {
    /// The sum, as a `uint`.
    pub value: Value,
    /// It is 0.
    pub zero: Value,
    /// Its top bit is set.
    pub sign: Value,
    /// The unsigned sum does not fit.
    pub carry: Value,
    /// The signed sum does not fit.
    pub overflow: Value,
}

impl Blank for Sum {
    const BLANK: Self = {
        let value = Value::BLANK;
        Self { value, zero: value, sign: value, carry: value, overflow: value }
    };
}

/// Declares a method for each row, which is emitted under the float mode.
macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident($($arg:ident),*) = $op:ident $(($($order:ident),*))?;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self, $($arg: impl Into<Operand>),*) -> Value {
            let given = operations!(@order [$($arg),*] $([$($order),*])?);
            self.operation(stringify!($name), Op::$op, given)
        }
    )*};
    (@order [$($arg:ident),*]) => { [$($arg.into()),*] };
    (@order [$($arg:ident),*] [$($order:ident),*]) => { [$($order.into()),*] };
}
pub(super) use operations;

impl Builder {
    /// Sets the modifiers of the operations from here on.
    pub fn set_float_mode(&self, mode: FloatMode) {
        self.0.borrow_mut().mode = mode;
    }

    operations! {
        /// `x + y`. Integers wrap.
        add(x, y) = Add;
        /// `x - y`.
        sub(x, y) = Subtract;
        /// `x * y`.
        mul(x, y) = Multiply;
        /// `x / y`. Undefined for an integer divided by 0, or the least one by -1.
        div(x, y) = Divide;
        /// The upper 32 bits of the product of two 32-bit integers.
        mul_high(x, y) = MultiplyHigh;
        /// `-x`.
        neg(x) = Negate;
        /// The magnitude.
        abs(x) = Abs;
        /// The lesser; undefined if either is NaN.
        min(x, y) = Min;
        /// The greater; undefined if either is NaN.
        max(x, y) = Max;
        /// `min(max(x, low), high)`; undefined with NaN, or if the bounds are crossed.
        clamp(x, low, high) = Clamp;
        /// The lesser of two floats, where NaN loses.
        number_min(x, y) = NumberMin;
        /// The greater of two floats, where NaN loses.
        number_max(x, y) = NumberMax;
        /// A float between two bounds, where NaN gives the lower.
        number_clamp(x, low, high) = NumberClamp;
        /// A float between 0 and 1, where NaN gives 0.
        saturate(x) = Saturate;
        /// `x * y + z`, which the driver may round once or twice.
        fma(x, y, z) = Fma;
        /// The square root; undefined below 0.
        sqrt(x) = Sqrt;
        /// The reciprocal of the square root; undefined from 0 down.
        rsqrt(x) = InverseSqrt;
        /// The sine of an angle in radians.
        sin(x) = Sin;
        /// The cosine.
        cos(x) = Cos;
        /// 2 to the power of `x`.
        exp2(x) = Exp2;
        /// The logarithm to base 2; undefined from 0 down.
        log2(x) = Log2;
        /// `x` to the power of `y`; undefined for `x` below 0.
        pow(x, y) = Pow;
        /// The nearest whole number, and the even one of two.
        round_even(x) = RoundEven;
        /// The whole number towards negative infinity.
        floor(x) = Floor;
        /// The whole number towards positive infinity.
        ceil(x) = Ceil;
        /// The whole number towards zero.
        trunc(x) = Trunc;
        /// `x - floor(x)`.
        fract(x) = Fract;
        /// The sum of the products of the components.
        dot(x, y) = Dot;
        /// Whether it is NaN.
        is_nan(x) = IsNan;
        /// Whether it is infinite.
        is_infinite(x) = IsInf;

        /// `x == y`; false with NaN.
        equal(x, y) = Equal;
        /// `x != y`; true with NaN.
        not_equal(x, y) = NotEqual;
        /// `x < y`; false with NaN.
        less(x, y) = Less;
        /// `x <= y`; false with NaN.
        less_equal(x, y) = LessEqual;
        /// `x > y`; false with NaN.
        greater(x, y) = Greater;
        /// `x >= y`; false with NaN.
        greater_equal(x, y) = GreaterEqual;
        /// `x != y`; false with NaN.
        ordered_not_equal(x, y) = OrderedNotEqual;
        /// `x == y`; true with NaN.
        unordered_equal(x, y) = UnorderedEqual;
        /// `x < y`; true with NaN.
        unordered_less(x, y) = UnorderedLess;
        /// `x <= y`; true with NaN.
        unordered_less_equal(x, y) = UnorderedLessEqual;
        /// `x > y`; true with NaN.
        unordered_greater(x, y) = UnorderedLess(y, x);
        /// `x >= y`; true with NaN.
        unordered_greater_equal(x, y) = UnorderedLessEqual(y, x);

        /// The opposite of a truth.
        not(x) = Not;
        /// Some component of a vector of truths holds.
        any(x) = Any;
        /// Every component holds.
        all(x) = All;

        /// `~x`.
        bit_not(x) = BitNot;
        /// `x & y`.
        bit_and(x, y) = BitAnd;
        /// `x | y`.
        bit_or(x, y) = BitOr;
        /// `x ^ y`.
        bit_xor(x, y) = BitXor;
        /// `x << count`, with the count taken modulo the width.
        shift_left(x, count) = ShiftLeftMasked;
        /// `x >> count`, likewise. A signed `x` keeps its sign.
        shift_right(x, count) = ShiftRightMasked;
        /// `x << count`, which is 0 for an unsigned count from the width up.
        shift_left_clamped(x, count) = ShiftLeftClamped;
        /// `x >> count`, where such a count shifts out every bit.
        shift_right_clamped(x, count) = ShiftRightClamped;
        /// `x` with `width` bits from bit `first` replaced. The field ends at bit 31 at the latest.
        insert_field(x, field, first, width) = FieldInsertClamped;
        /// `width` bits from bit `first`, extended by the sign if `x` is signed.
        extract_field(x, first, width) = FieldExtractClamped;
        /// The bits in the opposite order.
        reverse_bits(x) = BitReverse;
        /// How many bits are set, as an `int`.
        count_bits(x) = BitCount;
        /// The number of the lowest bit that is set, or -1.
        find_lsb(x) = FindLsb;
        /// The number of the highest bit that is set, or clear in a negative `int`; or -1.
        find_msb(x) = FindMsb;
    }

    /// Both of two truths hold. For bits there is [`bit_and`](Self::bit_and).
    pub fn and(&self, x: impl Into<Operand>, y: impl Into<Operand>) -> Value {
        self.logic("and", Op::And, [x.into(), y.into()])
    }

    /// Either holds.
    pub fn or(&self, x: impl Into<Operand>, y: impl Into<Operand>) -> Value {
        self.logic("or", Op::Or, [x.into(), y.into()])
    }

    /// Just one holds.
    pub fn xor(&self, x: impl Into<Operand>, y: impl Into<Operand>) -> Value {
        self.logic("xor", Op::NotEqual, [x.into(), y.into()])
    }

    fn logic(&self, call: &str, op: Op, [x, y]: [Operand; 2]) -> Value {
        self.compute(call, |s| {
            let (x, y) = (s.value(x, Scalar::Bool)?, s.value(y, Scalar::Bool)?);
            let ty = ir::Type::BOOL.with_rows(s.m.ty(x).rows().max(s.m.ty(y).rows()));
            let (x, y) = (s.spread(x, ty.rows())?, s.spread(y, ty.rows())?);
            s.m.expect_type(s.m.value_type(x)?, ty)?;
            // GLSL has no `&&` or `||` of vectors.
            match op {
                Op::And if ty.is_vector() => s.m.select(x, y, x),
                Op::Or if ty.is_vector() => s.m.select(x, x, y),
                _ => s.m.op(op, &[x, y]),
            }
        })
    }

    /// The remainder of a division, with the sign of `x`. Undefined if `y` is 0.
    pub fn rem(&self, x: impl Into<Operand>, y: impl Into<Operand>) -> Value {
        self.remainder("rem", [Op::FloatRemainder, Op::SignedRemainder], [x.into(), y.into()])
    }

    /// The remainder of a division, with the sign of `y`. Undefined if `y` is 0.
    pub fn modulo(&self, x: impl Into<Operand>, y: impl Into<Operand>) -> Value {
        self.remainder("modulo", [Op::FloatModulo, Op::SignedModulo], [x.into(), y.into()])
    }

    fn remainder(&self, call: &str, [float, signed]: [Op; 2], given: [Operand; 2]) -> Value {
        self.compute(call, |s| {
            let args = s.operands(Op::Clamp, given)?;
            let ty = s.m.ty(args[0]);
            let integer = if ty.is_signed() { signed } else { Op::UnsignedModulo };
            s.under_mode(if ty.is_float() { float } else { integer }, args)
        })
    }

    /// `1.0 / x`.
    pub fn rcp(&self, x: impl Into<Operand>) -> Value {
        self.operation("rcp", Op::Divide, [1.0.into(), x.into()])
    }

    /// `x * y + z`, rounded once on every driver. That takes a helper where `fma` takes one step.
    pub fn fused_fma(
        &self,
        x: impl Into<Operand>,
        y: impl Into<Operand>,
        z: impl Into<Operand>,
    ) -> Value {
        self.operation("fused_fma", Op::FmaRounded, [x.into(), y.into(), z.into()])
    }

    /// `x + y + carry` of 32-bit integers, with its flags. `carry` is a truth.
    pub fn add_with_flags(
        &self,
        x: impl Into<Operand>,
        y: impl Into<Operand>,
        carry: impl Into<Operand>,
    ) -> Sum {
        let (x, y, carry) = (x.into(), y.into(), carry.into());
        self.run("add_with_flags", |s| {
            let terms = [s.typed(x, ir::Type::UINT)?, s.typed(y, ir::Type::UINT)?];
            let carry_in = s.typed(carry, ir::Type::BOOL)?;
            let m = &mut s.m;
            let mut sum = add_with_flags(m, terms)?;
            if !m.is_zero(carry_in) {
                let one = m.convert(carry_in, Scalar::U32)?;
                let [value, carry, overflow] = add_with_flags(m, [sum[0], one])?;
                // The second step can undo the first one's overflow.
                sum = [
                    value,
                    m.op(Op::Or, &[sum[1], carry])?,
                    m.op(Op::NotEqual, &[sum[2], overflow])?,
                ];
            }
            let signed = m.with_sign(sum[0], true)?;
            let (zero, sign) = (m.op_with(Op::Equal, sum[0], 0)?, m.op_with(Op::Less, signed, 0)?);
            let [value, carry, overflow, zero, sign] =
                [sum[0], sum[1], sum[2], zero, sign].map(|inst| Value(s.handle(inst)));
            Ok(Sum { value, zero, sign, carry, overflow })
        })
    }

    pub(super) fn operation<const N: usize>(
        &self,
        call: &str,
        op: Op,
        given: [Operand; N],
    ) -> Value {
        self.compute(call, |s| s.operands(op, given).and_then(|args| s.under_mode(op, args)))
    }
}

/// The sum, its carry and its overflow.
fn add_with_flags(m: &mut ir::Module, terms: [ir::Value; 2]) -> Result<[ir::Value; 3]> {
    let signed = [m.with_sign(terms[0], true)?, m.with_sign(terms[1], true)?];
    Ok([m.op(Op::Add, &terms)?, m.op(Op::AddCarries, &terms)?, m.op(Op::AddOverflows, &signed)?])
}

impl State {
    #[inline]
    fn under_mode<const N: usize>(
        &mut self,
        op: Op,
        mut args: [ir::Value; N],
    ) -> Result<ir::Value> {
        let is_float = args.first().is_some_and(|&first| self.m.ty(first).is_float());
        if op != Op::FmaRounded && (!is_float || self.mode == FloatMode::default()) {
            return self.emit(op, &args);
        }
        for arg in &mut args {
            *arg = self.flushed(*arg)?;
        }
        let result = self.rounded(op, &mut args)?;
        if self.mode.precise && self.m.ty(result).is_float() {
            self.m.set_flag(result, Flags::PRECISE);
        }
        self.flushed(result)
    }

    pub(super) fn flushed(&mut self, value: ir::Value) -> Result<ir::Value> {
        match self.mode.flush_denormals && self.m.ty(value).scalar() == Some(Scalar::F32) {
            true => self.m.op(Op::FlushDenormal, &[value]),
            false => Ok(value),
        }
    }

    fn rounded(&mut self, op: Op, args: &mut [ir::Value]) -> Result<ir::Value> {
        let (m, mode) = (&mut self.m, self.mode);
        let is_nearest = mode.rounding == Rounding::NearestEven && op != Op::FmaRounded;
        if mode.zero_wins && matches!(op, Op::Multiply | Op::Fma | Op::FmaRounded) {
            if is_nearest && op == Op::Multiply && m.ty(args[0]).bits() == 32 {
                return m.op(Op::MultiplyZeroWins, args);
            }
            let (factors, zero) = ([args[0], args[1]], m.zero(m.ty(args[0]))?);
            for factor in factors {
                let is_zero = m.op(Op::Equal, &[factor, zero])?;
                for arg in &mut args[..2] {
                    *arg = m.select(is_zero, zero, *arg)?;
                }
            }
        }
        let rounding = m.uint(mode.rounding as u32);
        match (op, &*args) {
            _ if is_nearest => self.emit(op, args),
            (Op::Add, &[x, y]) => m.op(Op::AddRounded, &[x, y, rounding]),
            (Op::Subtract, &[x, y]) => {
                let negated = m.op(Op::Negate, &[y])?;
                m.op(Op::AddRounded, &[x, negated, rounding])
            }
            (Op::Multiply, &[x, y]) => m.op(Op::MultiplyRounded, &[x, y, rounding]),
            (Op::Fma | Op::FmaRounded, &[x, y, z]) => m.op(Op::FmaRounded, &[x, y, z, rounding]),
            _ => self.emit(op, args),
        }
    }
}
