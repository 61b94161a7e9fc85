//! The table of operations: one row for each, read by the validator, the passes and the printer.

#[cfg(test)]
mod reference;
mod row;

pub(crate) use row::{Effect, Operand, Precedence, Row, Signature, Spelling};

use super::Scalar::*;
use super::Type;
use crate::extension::Extension as X;
use crate::stage::Stages;
use Effect::{Converges, Leaves, Orders, Reads, Structure, Writes};
use Operand::*;
use Precedence as P;
use row::{Class, row, special};

const BOOLS: Class = Class::of(&[Bool]);
const SIGNED: Class = Class::of(&[I8, I16, I32, I64]);
const UNSIGNED: Class = Class::of(&[U8, U16, U32, U64]);
const INTS: Class = SIGNED.or(UNSIGNED);
const INTS32: Class = Class::of(&[I32, U32]);
const WIDE_INTS: Class = Class::of(&[I32, U32, I64, U64]);
const FLOATS: Class = Class::of(&[F16, F32, F64]);
/// GLSL has no transcendental functions of doubles.
const SMALL_FLOATS: Class = Class::of(&[F16, F32]);
const FLOATS32: Class = Class::of(&[F32]);
const WIDE_FLOAT: Class = Class::of(&[F32, F64]).rows(1, 1);
const NUMBERS: Class = INTS.or(FLOATS);
const ANY: Class = NUMBERS.or(BOOLS);
const WORDS: Class = Class::of(&[I32, U32, I64, U64]).rows(1, 1);
const WORDS_OR_FLOATS: Class = WORDS.or(FLOATS);

const VOID: Operand = Is(Type::VOID);
const BOOL: Operand = Is(Type::BOOL);
const INT: Operand = Is(Type::INT);
const UINT: Operand = Is(Type::UINT);
const UINT64: Operand = Is(Type::UINT64);
const FLOAT: Operand = Is(Type::FLOAT);
const VEC2: Operand = Is(Type::VEC2);
const VEC4: Operand = Is(Type::VEC4);
const UVEC2: Operand = Is(Type::UVEC2);
const UVEC4: Operand = Is(Type::UVEC4);
const ROUNDING: Operand = Constant(Type::UINT);
const ONE: &[Operand] = &[Same];
const TWO: &[Operand] = &[Same, Same];
const THREE: &[Operand] = &[Same, Same, Same];
const EITHER: &[Operand] = &[Spread, Spread];
const IN_LANE: &[Operand] = &[UINT, UINT, UINT];
const DERIVING: Stages = Stages::FRAGMENT.or(Stages::COMPUTE);

/// An operation with no generic type.
const fn fixed(name: &'static str, operands: &'static [Operand], result: Operand) -> Row {
    row(name, Class::of(&[]), operands, result)
}

/// A function of one operand that GLSL knows by the same name.
const fn unary(name: &'static str, class: Class) -> Row {
    row(name, class, ONE, Same).call(name)
}

const fn approximate(name: &'static str) -> Row {
    unary(name, SMALL_FLOATS).inexact()
}

const fn comparison(name: &'static str, class: Class) -> Row {
    row(name, class, TWO, Many(Bool))
}

const fn derivative(name: &'static str, function: &'static str) -> Row {
    row(name, FLOATS32, ONE, Same).call(function).effect(Converges).only(DERIVING).inexact()
}

const fn interpolation(name: &'static str, operands: &'static [Operand]) -> Row {
    row(name, FLOATS32, operands, Same).effect(Converges).only(Stages::FRAGMENT).inexact()
}

const fn barrier(name: &'static str, function: &'static str) -> Row {
    fixed(name, &[], VOID).call(function).effect(Orders)
}

const fn atomic(name: &'static str, class: Class) -> Row {
    row(name, class, &[Atomic, Same], Same).effect(Writes)
}

const fn counter(name: &'static str, function: &'static str) -> Row {
    atomic(name, WORDS).call(function).needs(X::CounterOps)
}

const fn group(row: Row, function: &'static str, extension: X) -> Row {
    row.call(function).effect(Converges).needs(extension)
}

const fn exchange(name: &'static str, function: &'static str, extension: X) -> Row {
    group(row(name, ANY, &[Same, UINT], Same), function, extension)
        .undefined("the lane is inactive")
}

const fn scan(name: &'static str, class: Class, function: &'static str) -> Row {
    group(row(name, class, ONE, Same), function, X::SubgroupArithmetic)
}

const fn clustered(name: &'static str, class: Class, function: &'static str) -> Row {
    group(row(name, class, &[Same, Constant(Type::UINT)], Same), function, X::SubgroupClustered)
}

const fn warp_shuffle(name: &'static str) -> Row {
    row(name, INTS32.or(FLOATS32).rows(1, 1), &[Same, UINT, UINT], Same)
        .effect(Converges)
        .undefined("the source lane is inactive")
}

const fn lane_read(name: &'static str, function: &'static str) -> Row {
    fixed(name, &[UINT, UINT], UINT)
        .helper(function)
        .effect(Converges)
        .undefined("the lane is inactive")
}

/// An operation on two 64-bit integers that are pairs of words.
const fn on_pairs(name: &'static str, function: &'static str) -> Row {
    fixed(name, &[UVEC2, UVEC2], UVEC2).helper(function)
}

const fn pair_shift(name: &'static str, function: &'static str) -> Row {
    fixed(name, &[UVEC2, INT], UVEC2).helper(function).undefined("the count is not below 64")
}

macro_rules! operations {
    ($($(#[$doc:meta])* $variant:ident = $row:expr;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum Op { $($(#[$doc])* $variant,)* }

        impl Op {
            pub const ALL: [Self; [$(Op::$variant),*].len()] = [$(Op::$variant),*];
        }

        pub(crate) static ROWS: [Row; [$(Op::$variant),*].len()] = [$($row,)*];
    };
}

operations! {
    // Places. The four variables come first: `is_variable` and `is_place` rely on the order.
    /// The immediate indexes the module's globals.
    Global = special("global");
    Local = special("local");
    /// One to four typeless words that all functions share. Only `Read` and `Write` reach them.
    Register = special("register");
    /// The immediate is its `Passing`.
    Param = special("param");
    /// A root, then an index for each step into it.
    Access = special("access").undefined("an index is out of range");
    /// The block at a buffer address.
    Deref = special("deref").needs(X::BufferReference);
    /// A texture and a sampler.
    Pair = special("pair");
    /// A guest's memory. The immediate is the `Bytes`, whose space says what the operands are.
    Bytes = special("bytes").undefined("the offset is out of range");
    /// The varying's component at a byte address, then a vertex if varyings have one. The immediate
    /// is the `Attributes`. Where there is none it reads 0 and ignores stores.
    Attribute = special("attribute");
    /// The texture, image or sampler that a guest's 32-bit handle names.
    Handle = special("handle");
    /// The texture or image that OpenGL's 64-bit handle names.
    Bindless = special("bindless").needs(X::Bindless);
    /// A texel of an image, for atomics.
    Texel = special("texel");

    // Constants.
    /// A scalar; the immediate has its bits.
    Literal = special("literal");
    /// An array, struct or address that is all zeros.
    Zero = special("zero");
    /// The immediate is its id and the operand its default.
    Specialization = special("specialization");

    // Memory.
    Load = special("load").effect(Reads);
    Store = special("store").effect(Writes);
    /// Stores to some components of a vector; the immediate is their `Lanes`.
    StoreLanes = special("store_lanes").effect(Writes);
    /// The immediate is the register's `Lanes`. Gives their bits, or whether they are not 0.
    Read = special("read").effect(Reads);
    /// The same `Lanes` take a value's bits; true is all ones.
    Write = special("write").effect(Writes);
    ArrayLength = special("array_length");

    // Control flow. All but the openers and the ways out of a function name their construct first.
    /// The immediate may say which arm a guest has first: see `builder::flow`.
    If = special("if").effect(Structure);
    Else = special("else").effect(Structure);
    /// Runs until a `Break`.
    Loop = special("loop").effect(Structure);
    /// Code that ends each pass of a loop, also after a `Continue`.
    Continuing = special("continuing").effect(Structure);
    /// Runs once; a `Break` skips the rest.
    Block = special("block").effect(Structure);
    Switch = special("switch").effect(Structure);
    /// Its labels follow the construct; the immediate is 1 for the default. It falls through.
    Case = special("case").effect(Structure);
    End = special("end").effect(Structure);
    Break = special("break").effect(Leaves);
    Continue = special("continue").effect(Leaves);
    Return = special("return").effect(Leaves);
    Discard = fixed("discard", &[], VOID).effect(Leaves).only(Stages::FRAGMENT);
    Demote = fixed("demote", &[], VOID).effect(Orders).only(Stages::FRAGMENT).needs(X::Demote);
    IsHelper = fixed("is_helper", &[], BOOL).call("helperInvocationEXT").effect(Orders).only(Stages::FRAGMENT).needs(X::Demote);
    /// The immediate is the function.
    Call = special("call").effect(Orders);
    /// The immediate indexes the module's user helpers. `call_helper` picks among these four.
    CallHelper = special("call_helper").effect(Orders);
    CallPureHelper = special("call_pure_helper");
    CallConvergingHelper = special("call_converging_helper").effect(Converges);
    /// It writes only its arguments.
    CallWritingHelper = special("call_writing_helper").effect(Writes);
    /// What a pass leaves in place of an instruction that it no longer wants.
    Nop = fixed("nop", &[], VOID);

    // Composites and conversions.
    Construct = special("construct");
    /// The immediate is the index of the part.
    Extract = special("extract");
    /// The immediate is the `Lanes`.
    Swizzle = special("swizzle");
    Index = special("index").undefined("the index is out of range");
    /// A condition, or one for each component, then the value if true and the value if false.
    Select = special("select");
    Convert = special("convert").undefined("a float is out of the integer's range");
    /// Between components of one width, or between an address and 64 bits.
    Bitcast = special("bitcast");

    // Arithmetic. The type says whether an integer is signed.
    Negate = row("negate", NUMBERS.with_matrices(), ONE, Same).prefix("-");
    Add = row("add", NUMBERS, EITHER, Same).infix("+", P::Sum);
    Subtract = row("subtract", NUMBERS, EITHER, Same).infix("-", P::Sum);
    Multiply = row("multiply", NUMBERS, EITHER, Same).infix("*", P::Product);
    Divide = row("divide", NUMBERS, EITHER, Same).infix("/", P::Product).inexact().undefined("an integer is divided by 0, or the least one by -1");
    UnsignedModulo = row("unsigned_modulo", UNSIGNED, EITHER, Same).infix("%", P::Product).undefined("the divisor is 0");
    /// Takes the sign of the dividend.
    SignedRemainder = row("signed_remainder", SIGNED, TWO, Same).helper("signedRemainder").undefined("the division is");
    /// Takes the sign of the divisor.
    SignedModulo = row("signed_modulo", SIGNED, TWO, Same).helper("signedModulo").undefined("the division is");
    FloatRemainder = row("float_remainder", FLOATS, TWO, Same).helper("floatRemainder").inexact().undefined("the divisor is 0");
    FloatModulo = row("float_modulo", FLOATS, &[Same, Spread], Same).call("mod").inexact().undefined("the divisor is 0");
    AddCarry = row("add_carry", Class::of(&[U32]), &[Same, Same, Out], Same).call("uaddCarry").effect(Writes);
    SubtractBorrow = row("subtract_borrow", Class::of(&[U32]), &[Same, Same, Out], Same).call("usubBorrow").effect(Writes);
    /// Stores the high half, then the low.
    UnsignedMultiplyWide = row("unsigned_multiply_wide", Class::of(&[U32]), &[Same, Same, Out, Out], VOID).call("umulExtended").effect(Writes);
    SignedMultiplyWide = row("signed_multiply_wide", Class::of(&[I32]), &[Same, Same, Out, Out], VOID).call("imulExtended").effect(Writes);
    Abs = unary("abs", SIGNED.or(FLOATS));
    Sign = unary("sign", SIGNED.or(FLOATS));
    Min = row("min", NUMBERS, &[Same, Spread], Same).call("min").undefined("an operand is NaN");
    Max = row("max", NUMBERS, &[Same, Spread], Same).call("max").undefined("an operand is NaN");
    Clamp = row("clamp", NUMBERS, &[Same, Spread, Spread], Same).call("clamp").undefined("an operand is NaN, or the bounds are crossed");
    /// NaN loses to the other operand.
    NumberMin = row("number_min", FLOATS, TWO, Same).helper("numberMin");
    NumberMax = row("number_max", FLOATS, TWO, Same).helper("numberMax");
    NumberClamp = row("number_clamp", FLOATS, THREE, Same).helper("numberClamp").undefined("the bounds are crossed");
    Round = unary("round", FLOATS).inexact();
    RoundEven = row("round_even", FLOATS, ONE, Same).call("roundEven");
    Trunc = unary("trunc", FLOATS);
    Floor = unary("floor", FLOATS);
    Ceil = unary("ceil", FLOATS);
    Fract = unary("fract", FLOATS);
    Radians = approximate("radians");
    Degrees = approximate("degrees");
    Sin = approximate("sin");
    Cos = approximate("cos");
    Tan = approximate("tan");
    Asin = approximate("asin").undefined("|x| > 1");
    Acos = approximate("acos").undefined("|x| > 1");
    Atan = approximate("atan");
    Sinh = approximate("sinh");
    Cosh = approximate("cosh");
    Tanh = approximate("tanh");
    Asinh = approximate("asinh");
    Acosh = approximate("acosh").undefined("x < 1");
    Atanh = approximate("atanh").undefined("|x| >= 1");
    Atan2 = row("atan2", SMALL_FLOATS, TWO, Same).call("atan").inexact().undefined("both are 0");
    Pow = row("pow", SMALL_FLOATS, TWO, Same).call("pow").inexact().undefined("x < 0, or x = 0 and y <= 0");
    Exp = approximate("exp");
    Log = approximate("log").undefined("x <= 0");
    Exp2 = approximate("exp2");
    Log2 = approximate("log2").undefined("x <= 0");
    Sqrt = unary("sqrt", FLOATS).inexact().undefined("x < 0");
    InverseSqrt = unary("inversesqrt", FLOATS).inexact().undefined("x <= 0");
    Mix = row("mix", FLOATS, &[Same, Same, Spread], Same).call("mix").inexact();
    Step = row("step", FLOATS, &[Spread, Same], Same).call("step");
    SmoothStep = row("smoothstep", FLOATS, &[Spread, Spread, Same], Same).call("smoothstep").inexact().undefined("the edges are not ascending");
    Fma = row("fma", FLOATS, THREE, Same).call("fma").inexact();
    Modf = row("modf", FLOATS, &[Same, Out], Same).call("modf").effect(Writes).undefined("x is infinite");
    Frexp = row("frexp", FLOATS, &[Same, OutInts], Same).call("frexp").effect(Writes).undefined("x is not finite");
    Ldexp = row("ldexp", FLOATS, &[Same, Many(I32)], Same).call("ldexp").undefined("the result overflows, or the exponent is above 128 (1024 for f64)");
    /// The nearest 16-bit float, with denormals flushed.
    QuantizeToHalf = row("quantize_to_half", FLOATS32, ONE, Same).helper("quantizeToHalf").inexact();
    RoundToHalf = row("round_to_half", FLOATS32, ONE, Same).helper("roundToHalf").inexact();
    /// The low 8 or 16 bits, extended by the type's sign.
    Wrap8 = row("wrap8", INTS32, ONE, Same).helper("wrap8");
    Wrap16 = row("wrap16", INTS32, ONE, Same).helper("wrap16");

    // A guest's arithmetic, which is defined where GLSL's is not. Passes rely on the order.
    MultiplyHigh = row("multiply_high", INTS32, TWO, Same).helper("multiplyHigh");
    /// Its operand, which a GLSL compiler does not take for a constant.
    Unfolded = row("unfolded", INTS32, ONE, Same).helper("unfolded");
    /// Whether the unsigned sum carries out of bit 31.
    AddCarries = fixed("add_carries", &[UINT, UINT], BOOL).helper("addCarries");
    /// Whether the signed sum does not fit.
    AddOverflows = fixed("add_overflows", &[INT, INT], BOOL).helper("addOverflows");
    /// The count is taken modulo the width.
    ShiftLeftMasked = row("shift_left_masked", WIDE_INTS, &[Same, Counts], Same);
    ShiftRightMasked = row("shift_right_masked", WIDE_INTS, &[Same, Counts], Same);
    /// The count is unsigned, and from the width up every bit is shifted out.
    ShiftLeftClamped = row("shift_left_clamped", WIDE_INTS, &[Same, Counts], Same);
    ShiftRightClamped = row("shift_right_clamped", WIDE_INTS, &[Same, Counts], Same);
    /// The first bit and the width are unsigned, and the field ends at bit 31 at the latest.
    FieldInsertClamped = row("field_insert_clamped", INTS32, &[Same, Same, UINT, UINT], Same).helper("fieldInsertClamped");
    /// The same. Above bit 31 a signed value has its sign and an unsigned one zeros; no width gives 0.
    FieldExtractClamped = row("field_extract_clamped", INTS32, &[Same, UINT, UINT], Same).helper("fieldExtractClamped");
    /// Clamps to 0 and 1; NaN gives 0.
    Saturate = row("saturate", FLOATS, ONE, Same).helper("saturate");
    /// A denormal becomes a zero of its sign.
    FlushDenormal = row("flush_denormal", FLOATS32, ONE, Same).helper("flushDenormal");
    /// Direct3D 9's product: +0 if a factor is zero, even against NaN or infinity.
    MultiplyZeroWins = row("multiply_zero_wins", FLOATS32, TWO, Same).helper("multiplyZeroWins");
    /// What is left of `ConvertSaturated` to a full range. 64 bits come as two words.
    ToIntSaturated = row("to_int_saturated", WIDE_FLOAT, ONE, INT).helper("toIntSaturated");
    ToUintSaturated = row("to_uint_saturated", WIDE_FLOAT, ONE, UINT).helper("toUintSaturated");
    ToInt64Saturated = row("to_int64_saturated", WIDE_FLOAT, ONE, UVEC2).helper("toInt64Saturated");
    ToUint64Saturated = row("to_uint64_saturated", WIDE_FLOAT, ONE, UVEC2).helper("toUint64Saturated");
    /// The last operand is the `Rounding`.
    AddRounded = row("add_rounded", FLOATS, &[Same, Same, ROUNDING], Same).helper("addRounded");
    MultiplyRounded = row("multiply_rounded", FLOATS, &[Same, Same, ROUNDING], Same).helper("multiplyRounded");
    /// Rounds once, which GLSL's `fma` need not.
    FmaRounded = row("fma_rounded", FLOATS, &[Same, Same, Same, ROUNDING], Same).helper("fmaRounded");
    /// An integer or a float to a float; the second operand is the `Rounding`.
    ConvertRounded = special("convert_rounded");
    /// An integer or a float to a 32- or 64-bit integer, towards zero, clamped to the range of as
    /// many bits as the second operand says. NaN gives 0.
    ConvertSaturated = special("convert_saturated");
    /// What is left of `ConvertRounded`. A half comes as the low 16 bits of a word.
    ToFloatRounded = row("to_float_rounded", WORDS.or(Class::of(&[F64])), &[Same, ROUNDING], FLOAT).helper("toFloatRounded");
    ToDoubleRounded = row("to_double_rounded", Class::of(&[I64, U64]).rows(1, 1), &[Same, ROUNDING], Is(Type::DOUBLE)).helper("toDoubleRounded");
    ToHalfRounded = row("to_half_rounded", WIDE_FLOAT, &[Same, ROUNDING], UINT).helper("toHalfRounded");
    /// Two floats as the halves of a word, with a `Rounding`.
    PackHalves = fixed("pack_halves", &[VEC2, ROUNDING], UINT).helper("packHalves");
    /// The halves of a word as floats. Unlike GLSL's, it keeps a denormal on every driver.
    UnpackHalves = fixed("unpack_halves", &[UINT], VEC2).helper("unpackHalves");
    /// Of three words that each hold two halves, rounded once to the nearest.
    FmaHalves = fixed("fma_halves", &[UINT, UINT, UINT], UINT).helper("fmaHalves");

    // Geometry and matrices.
    Dot = row("dot", FLOATS, TWO, Component).call("dot").inexact();
    Length = row("length", FLOATS, ONE, Component).call("length").inexact();
    Distance = row("distance", FLOATS, TWO, Component).call("distance").inexact();
    Cross = row("cross", FLOATS.rows(3, 3), TWO, Same).call("cross").inexact();
    Normalize = unary("normalize", FLOATS).inexact();
    FaceForward = row("faceforward", FLOATS, THREE, Same).call("faceforward").inexact();
    Reflect = row("reflect", FLOATS, TWO, Same).call("reflect").inexact();
    Refract = row("refract", FLOATS, &[Same, Same, Component], Same).call("refract").inexact();
    /// The product of a matrix with a matrix, a vector or a scalar, or of a vector with a matrix.
    Product = special("product").infix("*", P::Product).inexact();
    OuterProduct = special("outer_product").call("outerProduct");
    Transpose = special("transpose").call("transpose");
    Determinant = special("determinant").call("determinant").inexact();
    Inverse = special("inverse").call("inverse").inexact().undefined("the matrix is singular");

    // Bits.
    BitNot = row("bit_not", INTS, ONE, Same).prefix("~");
    BitAnd = row("bit_and", INTS, EITHER, Same).infix("&", P::BitAnd);
    BitOr = row("bit_or", INTS, EITHER, Same).infix("|", P::BitOr);
    BitXor = row("bit_xor", INTS, EITHER, Same).infix("^", P::BitXor);
    ShiftLeft = row("shift_left", INTS, &[Same, Counts], Same).infix("<<", P::Shift).undefined("the count is not below the width");
    ShiftRight = row("shift_right", INTS, &[Same, Counts], Same).infix(">>", P::Shift).undefined("the count is not below the width");
    FieldInsert = row("field_insert", INTS32, &[Same, Same, INT, INT], Same).call("bitfieldInsert").undefined("the field passes bit 31");
    FieldExtract = row("field_extract", INTS32, &[Same, INT, INT], Same).call("bitfieldExtract").undefined("the field passes bit 31");
    BitReverse = row("bit_reverse", INTS32, ONE, Same).call("bitfieldReverse");
    BitCount = row("bit_count", INTS32, ONE, Many(I32)).call("bitCount");
    FindLsb = row("find_lsb", INTS32, ONE, Many(I32)).call("findLSB");
    FindMsb = row("find_msb", INTS32, ONE, Many(I32)).call("findMSB");
    PackSnorm4x8 = fixed("pack_snorm4x8", &[VEC4], UINT).call("packSnorm4x8").inexact();
    PackUnorm4x8 = fixed("pack_unorm4x8", &[VEC4], UINT).call("packUnorm4x8").inexact();
    PackSnorm2x16 = fixed("pack_snorm2x16", &[VEC2], UINT).call("packSnorm2x16").inexact();
    PackUnorm2x16 = fixed("pack_unorm2x16", &[VEC2], UINT).call("packUnorm2x16").inexact();
    PackHalf2x16 = fixed("pack_half2x16", &[VEC2], UINT).call("packHalf2x16").inexact();
    PackDouble = fixed("pack_double", &[UVEC2], Is(Type::DOUBLE)).call("packDouble2x32");
    PackUint64 = fixed("pack_uint64", &[UVEC2], UINT64).call("packUint2x32");
    UnpackSnorm4x8 = fixed("unpack_snorm4x8", &[UINT], VEC4).call("unpackSnorm4x8").inexact();
    UnpackUnorm4x8 = fixed("unpack_unorm4x8", &[UINT], VEC4).call("unpackUnorm4x8").inexact();
    UnpackSnorm2x16 = fixed("unpack_snorm2x16", &[UINT], VEC2).call("unpackSnorm2x16").inexact();
    UnpackUnorm2x16 = fixed("unpack_unorm2x16", &[UINT], VEC2).call("unpackUnorm2x16").inexact();
    UnpackHalf2x16 = fixed("unpack_half2x16", &[UINT], VEC2).call("unpackHalf2x16");
    UnpackDouble = fixed("unpack_double", &[Is(Type::DOUBLE)], UVEC2).call("unpackDouble2x32");
    UnpackUint64 = fixed("unpack_uint64", &[UINT64], UVEC2).call("unpackUint2x32");
    /// An address as two words, plus a signed index times a stride.
    OffsetAddress = fixed("offset_address", &[UVEC2, INT, INT], UVEC2).helper("offsetAddress");

    // For hosts without 64-bit types: an integer, or a double's bits, as two words, the low one first.
    Add64 = on_pairs("add64", "add64");
    Subtract64 = on_pairs("subtract64", "subtract64");
    Multiply64 = on_pairs("multiply64", "multiply64");
    DivideUnsigned64 = on_pairs("divide_unsigned64", "divideUnsigned64").undefined("the divisor is 0");
    DivideSigned64 = on_pairs("divide_signed64", "divideSigned64").undefined("the divisor is 0, or the least integer is divided by -1");
    RemainderUnsigned64 = on_pairs("remainder_unsigned64", "remainderUnsigned64").undefined("the division is");
    RemainderSigned64 = on_pairs("remainder_signed64", "remainderSigned64").undefined("the division is");
    ModuloSigned64 = on_pairs("modulo_signed64", "moduloSigned64").undefined("the division is");
    Negate64 = fixed("negate64", &[UVEC2], UVEC2).helper("negate64");
    Abs64 = fixed("abs64", &[UVEC2], UVEC2).helper("abs64");
    ShiftLeft64 = pair_shift("shift_left64", "shiftLeft64");
    ShiftRightUnsigned64 = pair_shift("shift_right_unsigned64", "shiftRightUnsigned64");
    ShiftRightSigned64 = pair_shift("shift_right_signed64", "shiftRightSigned64");
    LessUnsigned64 = fixed("less_unsigned64", &[UVEC2, UVEC2], BOOL).helper("lessUnsigned64");
    LessSigned64 = fixed("less_signed64", &[UVEC2, UVEC2], BOOL).helper("lessSigned64");
    FloatFromUnsigned64 = fixed("float_from_unsigned64", &[UVEC2, ROUNDING], FLOAT).helper("floatFromUnsigned64");
    FloatFromSigned64 = fixed("float_from_signed64", &[UVEC2, ROUNDING], FLOAT).helper("floatFromSigned64");
    DoubleFromUnsigned64 = fixed("double_from_unsigned64", &[UVEC2, ROUNDING], Is(Type::DOUBLE)).helper("doubleFromUnsigned64");
    DoubleFromSigned64 = fixed("double_from_signed64", &[UVEC2, ROUNDING], Is(Type::DOUBLE)).helper("doubleFromSigned64");
    FloatFromDoubleBits = fixed("float_from_double_bits", &[UVEC2, ROUNDING], FLOAT).helper("floatFromDoubleBits");
    DoubleBitsFromFloat = fixed("double_bits_from_float", &[FLOAT], UVEC2).helper("doubleBitsFromFloat");

    // Comparisons. With a NaN operand `NotEqual` and the unordered ones are true, the others false.
    Equal = comparison("equal", ANY).compare("==", P::Equality, "equal");
    NotEqual = comparison("not_equal", ANY).compare("!=", P::Equality, "notEqual");
    Less = comparison("less", NUMBERS).compare("<", P::Relation, "lessThan");
    LessEqual = comparison("less_equal", NUMBERS).compare("<=", P::Relation, "lessThanEqual");
    Greater = comparison("greater", NUMBERS).compare(">", P::Relation, "greaterThan");
    GreaterEqual = comparison("greater_equal", NUMBERS).compare(">=", P::Relation, "greaterThanEqual");
    OrderedNotEqual = comparison("ordered_not_equal", FLOATS).helper("orderedNotEqual");
    UnorderedEqual = comparison("unordered_equal", FLOATS).helper("unorderedEqual");
    UnorderedLess = comparison("unordered_less", FLOATS).helper("unorderedLess");
    UnorderedLessEqual = comparison("unordered_less_equal", FLOATS).helper("unorderedLessEqual");
    IsNan = row("is_nan", FLOATS, ONE, Many(Bool)).call("isnan");
    IsInf = row("is_inf", FLOATS, ONE, Many(Bool)).call("isinf");
    Not = row("not", BOOLS, ONE, Same).compare("!", P::Prefix, "not");
    And = fixed("and", &[BOOL, BOOL], BOOL).infix("&&", P::LogicalAnd);
    Or = fixed("or", &[BOOL, BOOL], BOOL).infix("||", P::LogicalOr);
    Any = row("any", BOOLS.rows(2, 4), ONE, BOOL).call("any");
    All = row("all", BOOLS.rows(2, 4), ONE, BOOL).call("all");

    // Fragments and primitives.
    Dx = derivative("dx", "dFdx");
    Dy = derivative("dy", "dFdy");
    Width = derivative("width", "fwidth");
    DxFine = derivative("dx_fine", "dFdxFine");
    DyFine = derivative("dy_fine", "dFdyFine");
    WidthFine = derivative("width_fine", "fwidthFine");
    DxCoarse = derivative("dx_coarse", "dFdxCoarse");
    DyCoarse = derivative("dy_coarse", "dFdyCoarse");
    WidthCoarse = derivative("width_coarse", "fwidthCoarse");
    AtCentroid = interpolation("at_centroid", &[Interpolant]).call("interpolateAtCentroid");
    AtSample = interpolation("at_sample", &[Interpolant, INT]).call("interpolateAtSample");
    AtOffset = interpolation("at_offset", &[Interpolant, VEC2]).call("interpolateAtOffset");
    BeginInterlock = barrier("begin_interlock", "beginInvocationInterlockARB").only(Stages::FRAGMENT).needs(X::Interlock);
    EndInterlock = barrier("end_interlock", "endInvocationInterlockARB").only(Stages::FRAGMENT).needs(X::Interlock);
    /// A critical section that lasts as long as the invocation.
    BeginOrdering = barrier("begin_ordering", "beginFragmentShaderOrderingINTEL").only(Stages::FRAGMENT).needs(X::IntelOrdering);
    EmitVertex = barrier("emit_vertex", "EmitVertex").only(Stages::GEOMETRY);
    EndPrimitive = barrier("end_primitive", "EndPrimitive").only(Stages::GEOMETRY);
    EmitStreamVertex = fixed("emit_stream_vertex", &[Constant(Type::INT)], VOID).call("EmitStreamVertex").effect(Orders).only(Stages::GEOMETRY);
    EndStreamPrimitive = fixed("end_stream_primitive", &[Constant(Type::INT)], VOID).call("EndStreamPrimitive").effect(Orders).only(Stages::GEOMETRY);

    // Textures and images. `TextureArgs` names their operands. `is_texture` relies on the order.
    Sample = special("sample").effect(Converges).inexact();
    /// A sample with a level or gradients.
    SampleExplicit = special("sample_explicit").effect(Reads).inexact();
    Gather = special("gather").effect(Reads);
    Fetch = special("fetch").effect(Reads).undefined("the texel is out of range");
    ImageLoad = special("image_load").effect(Reads).undefined("the texel is out of range");
    ImageStore = special("image_store").effect(Writes);
    QuerySize = special("query_size");
    QueryLevels = special("query_levels");
    QuerySamples = special("query_samples");
    QueryLod = special("query_lod").effect(Converges).only(DERIVING).inexact();
    IsResident = fixed("is_resident", &[INT], BOOL).call("sparseTexelsResidentARB").needs(X::SparseTexture);

    // Atomics return the old value.
    AtomicLoad = row("atomic_load", WORDS_OR_FLOATS, &[Atomic], Same).effect(Writes);
    AtomicAdd = atomic("atomic_add", WORDS_OR_FLOATS).atomic("Add");
    AtomicMin = atomic("atomic_min", WORDS_OR_FLOATS).atomic("Min");
    AtomicMax = atomic("atomic_max", WORDS_OR_FLOATS).atomic("Max");
    AtomicAnd = atomic("atomic_and", WORDS).atomic("And");
    AtomicOr = atomic("atomic_or", WORDS).atomic("Or");
    AtomicXor = atomic("atomic_xor", WORDS).atomic("Xor");
    AtomicExchange = atomic("atomic_exchange", WORDS_OR_FLOATS).atomic("Exchange");
    /// The expected value, then the new one.
    AtomicCompareSwap = row("atomic_compare_swap", WORDS, &[Atomic, Same, Same], Same).atomic("CompSwap");
    /// These compare with the sign that the word's type does not have.
    AtomicMinOtherSign = atomic("atomic_min_other_sign", WORDS).helper("atomicMinOtherSign");
    AtomicMaxOtherSign = atomic("atomic_max_other_sign", WORDS).helper("atomicMaxOtherSign");
    /// These treat an unsigned word as a float.
    AtomicAddFloatBits = row("atomic_add_float_bits", Class::of(&[U32]), &[Atomic, FLOAT], FLOAT).helper("atomicAddFloatBits").effect(Writes).inexact();
    AtomicMinFloatBits = row("atomic_min_float_bits", Class::of(&[U32]), &[Atomic, FLOAT], FLOAT).helper("atomicMinFloatBits").effect(Writes);
    AtomicMaxFloatBits = row("atomic_max_float_bits", Class::of(&[U32]), &[Atomic, FLOAT], FLOAT).helper("atomicMaxFloatBits").effect(Writes);
    /// 0 if the word has reached the operand, else one more.
    AtomicIncrementWrap = atomic("atomic_increment_wrap", Class::of(&[U32])).helper("atomicIncrementWrap");
    /// The operand if the word is 0 or above it, else one less.
    AtomicDecrementWrap = atomic("atomic_decrement_wrap", Class::of(&[U32])).helper("atomicDecrementWrap");
    /// These treat the word and the operand as two halves each.
    AtomicAddHalves = atomic("atomic_add_halves", Class::of(&[U32])).helper("atomicAddHalves");
    AtomicMinHalves = atomic("atomic_min_halves", Class::of(&[U32])).helper("atomicMinHalves");
    AtomicMaxHalves = atomic("atomic_max_halves", Class::of(&[U32])).helper("atomicMaxHalves");
    /// Replaces a field of a word, given by value, first bit and width, and no other bit.
    AtomicStoreField = row("atomic_store_field", Class::of(&[U32]), &[Atomic, Same, INT, INT], VOID).helper("storeField").effect(Writes);
    CounterLoad = row("counter_load", WORDS, &[Atomic], Same).call("atomicCounter").effect(Writes);
    CounterIncrement = row("counter_increment", WORDS, &[Atomic], Same).call("atomicCounterIncrement").effect(Writes);
    /// Returns the new value.
    CounterDecrement = row("counter_decrement", WORDS, &[Atomic], Same).call("atomicCounterDecrement").effect(Writes);
    CounterAdd = counter("counter_add", "atomicCounterAddARB");
    CounterMin = counter("counter_min", "atomicCounterMinARB");
    CounterMax = counter("counter_max", "atomicCounterMaxARB");
    CounterAnd = counter("counter_and", "atomicCounterAndARB");
    CounterOr = counter("counter_or", "atomicCounterOrARB");
    CounterXor = counter("counter_xor", "atomicCounterXorARB");
    CounterExchange = counter("counter_exchange", "atomicCounterExchangeARB");
    CounterCompareSwap = row("counter_compare_swap", WORDS, &[Atomic, Same, Same], Same).call("atomicCounterCompSwapARB").effect(Writes).needs(X::CounterOps);

    // Barriers. `Barrier` also orders shared memory and a control shader's outputs.
    Barrier = barrier("barrier", "barrier").only(Stages::COMPUTE.or(Stages::CONTROL));
    MemoryBarrier = barrier("memory_barrier", "memoryBarrier");
    BufferBarrier = barrier("buffer_barrier", "memoryBarrierBuffer");
    ImageBarrier = barrier("image_barrier", "memoryBarrierImage");
    SharedBarrier = barrier("shared_barrier", "memoryBarrierShared").only(Stages::COMPUTE);
    WorkgroupMemoryBarrier = barrier("workgroup_memory_barrier", "groupMemoryBarrier").only(Stages::COMPUTE);

    // Subgroups. `is_subgroup` relies on the order.
    SubgroupBarrier = barrier("subgroup_barrier", "subgroupBarrier").needs(X::SubgroupBasic);
    SubgroupMemoryBarrier = barrier("subgroup_memory_barrier", "subgroupMemoryBarrier").needs(X::SubgroupBasic);
    Elect = group(fixed("elect", &[], BOOL), "subgroupElect", X::SubgroupBasic);
    VoteAll = group(fixed("vote_all", &[BOOL], BOOL), "subgroupAll", X::SubgroupVote);
    VoteAny = group(fixed("vote_any", &[BOOL], BOOL), "subgroupAny", X::SubgroupVote);
    VoteEqual = group(row("vote_equal", ANY, ONE, BOOL), "subgroupAllEqual", X::SubgroupVote);
    Ballot = group(fixed("ballot", &[BOOL], UVEC4), "subgroupBallot", X::SubgroupBallot);
    InverseBallot = group(fixed("inverse_ballot", &[UVEC4], BOOL), "subgroupInverseBallot", X::SubgroupBallot);
    BallotBit = group(fixed("ballot_bit", &[UVEC4, UINT], BOOL), "subgroupBallotBitExtract", X::SubgroupBallot);
    BallotCount = group(fixed("ballot_count", &[UVEC4], UINT), "subgroupBallotBitCount", X::SubgroupBallot);
    BallotInclusiveCount = group(fixed("ballot_inclusive_count", &[UVEC4], UINT), "subgroupBallotInclusiveBitCount", X::SubgroupBallot);
    BallotExclusiveCount = group(fixed("ballot_exclusive_count", &[UVEC4], UINT), "subgroupBallotExclusiveBitCount", X::SubgroupBallot);
    BallotLsb = group(fixed("ballot_lsb", &[UVEC4], UINT), "subgroupBallotFindLSB", X::SubgroupBallot).undefined("no bit is set");
    BallotMsb = group(fixed("ballot_msb", &[UVEC4], UINT), "subgroupBallotFindMSB", X::SubgroupBallot).undefined("no bit is set");
    /// The lane is the same in all invocations.
    Broadcast = exchange("broadcast", "subgroupBroadcast", X::SubgroupBallot);
    BroadcastFirst = group(row("broadcast_first", ANY, ONE, Same), "subgroupBroadcastFirst", X::SubgroupBallot);
    Shuffle = exchange("shuffle", "subgroupShuffle", X::SubgroupShuffle);
    ShuffleXor = exchange("shuffle_xor", "subgroupShuffleXor", X::SubgroupShuffle);
    ShuffleUp = exchange("shuffle_up", "subgroupShuffleUp", X::SubgroupRelative);
    ShuffleDown = exchange("shuffle_down", "subgroupShuffleDown", X::SubgroupRelative);
    QuadBroadcast = exchange("quad_broadcast", "subgroupQuadBroadcast", X::SubgroupQuad);
    QuadSwapHorizontal = group(row("quad_swap_horizontal", ANY, ONE, Same), "subgroupQuadSwapHorizontal", X::SubgroupQuad);
    QuadSwapVertical = group(row("quad_swap_vertical", ANY, ONE, Same), "subgroupQuadSwapVertical", X::SubgroupQuad);
    QuadSwapDiagonal = group(row("quad_swap_diagonal", ANY, ONE, Same), "subgroupQuadSwapDiagonal", X::SubgroupQuad);
    QuadAll = group(fixed("quad_all", &[BOOL], BOOL), "subgroupQuadAll", X::QuadControl);
    QuadAny = group(fixed("quad_any", &[BOOL], BOOL), "subgroupQuadAny", X::QuadControl);
    ReduceAdd = scan("reduce_add", NUMBERS, "subgroupAdd").inexact();
    ReduceMultiply = scan("reduce_multiply", NUMBERS, "subgroupMul").inexact();
    ReduceMin = scan("reduce_min", NUMBERS, "subgroupMin");
    ReduceMax = scan("reduce_max", NUMBERS, "subgroupMax");
    ReduceAnd = scan("reduce_and", INTS.or(BOOLS), "subgroupAnd");
    ReduceOr = scan("reduce_or", INTS.or(BOOLS), "subgroupOr");
    ReduceXor = scan("reduce_xor", INTS.or(BOOLS), "subgroupXor");
    InclusiveAdd = scan("inclusive_add", NUMBERS, "subgroupInclusiveAdd").inexact();
    InclusiveMultiply = scan("inclusive_multiply", NUMBERS, "subgroupInclusiveMul").inexact();
    InclusiveMin = scan("inclusive_min", NUMBERS, "subgroupInclusiveMin");
    InclusiveMax = scan("inclusive_max", NUMBERS, "subgroupInclusiveMax");
    InclusiveAnd = scan("inclusive_and", INTS.or(BOOLS), "subgroupInclusiveAnd");
    InclusiveOr = scan("inclusive_or", INTS.or(BOOLS), "subgroupInclusiveOr");
    InclusiveXor = scan("inclusive_xor", INTS.or(BOOLS), "subgroupInclusiveXor");
    ExclusiveAdd = scan("exclusive_add", NUMBERS, "subgroupExclusiveAdd").inexact();
    ExclusiveMultiply = scan("exclusive_multiply", NUMBERS, "subgroupExclusiveMul").inexact();
    ExclusiveMin = scan("exclusive_min", NUMBERS, "subgroupExclusiveMin");
    ExclusiveMax = scan("exclusive_max", NUMBERS, "subgroupExclusiveMax");
    ExclusiveAnd = scan("exclusive_and", INTS.or(BOOLS), "subgroupExclusiveAnd");
    ExclusiveOr = scan("exclusive_or", INTS.or(BOOLS), "subgroupExclusiveOr");
    ExclusiveXor = scan("exclusive_xor", INTS.or(BOOLS), "subgroupExclusiveXor");
    ClusteredAdd = clustered("clustered_add", NUMBERS, "subgroupClusteredAdd").inexact();
    ClusteredMultiply = clustered("clustered_multiply", NUMBERS, "subgroupClusteredMul").inexact();
    ClusteredMin = clustered("clustered_min", NUMBERS, "subgroupClusteredMin");
    ClusteredMax = clustered("clustered_max", NUMBERS, "subgroupClusteredMax");
    ClusteredAnd = clustered("clustered_and", INTS.or(BOOLS), "subgroupClusteredAnd");
    ClusteredOr = clustered("clustered_or", INTS.or(BOOLS), "subgroupClusteredOr");
    ClusteredXor = clustered("clustered_xor", INTS.or(BOOLS), "subgroupClusteredXor");
    ArbVoteAll = group(fixed("arb_vote_all", &[BOOL], BOOL), "allInvocationsARB", X::ArbVote);
    ArbVoteAny = group(fixed("arb_vote_any", &[BOOL], BOOL), "anyInvocationARB", X::ArbVote);
    ArbVoteEqual = group(fixed("arb_vote_equal", &[BOOL], BOOL), "allInvocationsEqualARB", X::ArbVote);
    ArbBallot = group(fixed("arb_ballot", &[BOOL], UINT64), "ballotARB", X::ArbBallot);
    ArbBroadcast = group(row("arb_broadcast", INTS32.or(FLOATS32), &[Same, UINT], Same), "readInvocationARB", X::ArbBallot);
    ArbBroadcastFirst = group(row("arb_broadcast_first", INTS32.or(FLOATS32), ONE, Same), "readFirstInvocationARB", X::ArbBallot);

    // A guest's warp, which has 32 lanes whatever the host's subgroup has. Passes rely on the order.
    WarpLane = fixed("warp_lane", &[], UINT);
    WarpEqMask = fixed("warp_eq_mask", &[], UINT);
    WarpLtMask = fixed("warp_lt_mask", &[], UINT);
    WarpLeMask = fixed("warp_le_mask", &[], UINT);
    WarpGtMask = fixed("warp_gt_mask", &[], UINT);
    WarpGeMask = fixed("warp_ge_mask", &[], UINT);
    WarpAll = fixed("warp_all", &[BOOL], BOOL).effect(Converges);
    WarpAny = fixed("warp_any", &[BOOL], BOOL).effect(Converges);
    WarpEqual = fixed("warp_equal", &[BOOL], BOOL).effect(Converges);
    WarpBallot = fixed("warp_ballot", &[BOOL], UINT).effect(Converges);
    /// A value, a lane operand, and a control word with the clamp in bits 0 to 4 and the segment
    /// mask in bits 8 to 12. A lane whose source is out of range keeps its own value.
    WarpShuffle = warp_shuffle("warp_shuffle");
    WarpShuffleUp = warp_shuffle("warp_shuffle_up");
    WarpShuffleDown = warp_shuffle("warp_shuffle_down");
    WarpShuffleXor = warp_shuffle("warp_shuffle_xor");
    /// Whether the shuffle with this lane operand and control word is in range.
    WarpShuffleValid = fixed("warp_shuffle_valid", &[UINT, UINT], BOOL);
    WarpShuffleUpValid = fixed("warp_shuffle_up_valid", &[UINT, UINT], BOOL);
    WarpShuffleDownValid = fixed("warp_shuffle_down_valid", &[UINT, UINT], BOOL);
    WarpShuffleXorValid = fixed("warp_shuffle_xor_valid", &[UINT, UINT], BOOL);
    /// Two bits of the mask for each lane of a quad, from the top, pick a + b, b - a, a - b or b.
    SwizzleAdd = fixed("swizzle_add", &[FLOAT, FLOAT, UINT], FLOAT);

    // What the warp's operations become. The first eight take a lane, then a shuffle's operand and
    // control word.
    IndexValid = fixed("index_valid", IN_LANE, BOOL).helper("shuffleValid");
    UpValid = fixed("up_valid", IN_LANE, BOOL).helper("shuffleUpValid");
    DownValid = fixed("down_valid", IN_LANE, BOOL).helper("shuffleDownValid");
    XorValid = fixed("xor_valid", IN_LANE, BOOL).helper("shuffleXorValid");
    /// The lane of the warp to read: its own if the shuffle is not valid.
    IndexSource = fixed("index_source", IN_LANE, UINT).helper("shuffleSource");
    UpSource = fixed("up_source", IN_LANE, UINT).helper("shuffleUpSource");
    DownSource = fixed("down_source", IN_LANE, UINT).helper("shuffleDownSource");
    XorSource = fixed("xor_source", IN_LANE, UINT).helper("shuffleXorSource");
    /// The lane comes last.
    SwizzleAddInLane = fixed("swizzle_add_in_lane", &[FLOAT, FLOAT, UINT, UINT], FLOAT).helper("swizzleAdd");
    /// `Shuffle` from ARB's broadcast.
    ReadLaneInTurn = lane_read("read_lane_in_turn", "readLaneInTurn").needs(X::ArbBallot);
    /// These four take KHR's forms where the driver has them, and else ARB's.
    HostLane = fixed("host_lane", &[], UINT).helper("hostLane");
    HostLaneCount = fixed("host_lane_count", &[], UINT).helper("hostLaneCount");
    HostBallot = fixed("host_ballot", &[BOOL], UVEC4).helper("hostBallot").effect(Converges);
    HostShuffle = lane_read("host_shuffle", "hostShuffle");
    /// From the fragment's coordinates, through derivatives.
    QuadLane = fixed("quad_lane", &[VEC2], UINT).helper("quadLane").effect(Converges).only(Stages::FRAGMENT);
    /// A word, the lane in the quad, and the lane to read.
    QuadShuffle = fixed("quad_shuffle", &[UINT, UINT, UINT], UINT).helper("quadShuffle").effect(Converges).only(Stages::FRAGMENT).undefined("a lane of the quad is inactive");
    /// The loop guard: true if a private global is 0, and else it takes one from it.
    IsOutOfPasses = row("is_out_of_passes", Class::of(&[U32]).rows(1, 1), &[Out], BOOL).helper("isOutOfPasses").effect(Writes);

    // A guest's registers that depend on the pipeline.
    /// The vertices of the input primitive or patch, shifted left by 16; 0 in other stages.
    InvocationInfo = fixed("invocation_info", &[], UINT);
    /// -1 if the state negates y, else 1.
    YDirection = fixed("y_direction", &[], FLOAT);

    // Debugging.
    Clock = fixed("clock", &[], UVEC2).call("clock2x32ARB").effect(Orders).needs(X::Clock).inexact();
    RealtimeClock = fixed("realtime_clock", &[], UVEC2).call("clockRealtime2x32EXT").effect(Orders).needs(X::RealtimeClock).inexact();
    /// The immediate is the `Name` of the format string.
    Print = special("print").effect(Orders).needs(X::DebugPrintf);
}

impl Op {
    #[inline]
    pub fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// Its result follows from its operands, and every stage and host has it as it is.
    #[inline]
    pub fn is_plain(self) -> bool {
        static IS_PLAIN: [bool; Op::ALL.len()] = {
            use Op::*;
            let (mut table, mut index) = ([false; Op::ALL.len()], 0);
            while index < table.len() {
                let row = &ROWS[index];
                let is_built_in = !matches!(row.spelling, Spelling::Special | Spelling::Helper(_))
                    || matches!(Op::ALL[index], Construct | Extract | Swizzle | Select | Convert);
                table[index] = is_built_in
                    && matches!(row.effect, Effect::None)
                    && row.extension.is_none()
                    && row.stages.is_all();
                index += 1;
            }
            table
        };
        IS_PLAIN[self as usize]
    }

    #[inline]
    pub fn is_variable(self) -> bool {
        self <= Self::Param
    }

    #[inline]
    pub fn is_place(self) -> bool {
        self <= Self::Texel
    }

    #[inline]
    pub fn calls_helper(self) -> bool {
        (Self::CallHelper..=Self::CallWritingHelper).contains(&self)
    }

    #[inline]
    pub fn is_texture(self) -> bool {
        (Self::Sample..=Self::QueryLod).contains(&self)
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        (Self::AtomicLoad..=Self::CounterCompareSwap).contains(&self)
    }

    #[inline]
    pub fn is_subgroup(self) -> bool {
        (Self::SubgroupBarrier..=Self::ArbBroadcastFirst).contains(&self)
    }

    pub fn is_warp(self) -> bool {
        (Self::WarpLane..=Self::SwizzleAdd).contains(&self)
    }

    pub fn is_interpolation(self) -> bool {
        matches!(self, Self::AtCentroid | Self::AtSample | Self::AtOffset)
    }

    #[inline]
    pub fn is_store(self) -> bool {
        matches!(self, Self::Store | Self::StoreLanes)
    }

    /// It opens, divides or closes a construct.
    #[inline]
    pub fn is_structure(self) -> bool {
        (Self::If..=Self::End).contains(&self)
    }

    #[inline]
    pub fn opens_construct(self) -> bool {
        matches!(self, Self::If | Self::Loop | Self::Block | Self::Switch)
    }

    /// It ends one arm of a construct and starts the next.
    #[inline]
    pub fn starts_arm(self) -> bool {
        matches!(self, Self::Else | Self::Continuing | Self::Case)
    }
}
