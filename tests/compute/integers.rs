//! Integer and bit instructions at every width. The instruction says how to read the sign, so each
//! runs on operands of both types.

use crate::table::{Binary, Number, Table, Type, tests_of};

type Meaning = fn(Number, Number) -> i128;
/// Of the base, the inserted value, the offset and a mask of the width.
type FieldMeaning = fn(i128, i128, i128, i128) -> i128;

const BINARY: &[(&str, Meaning)] = &[
    ("OpIAdd", |a, b| a.s() + b.s()),
    ("OpISub", |a, b| a.s() - b.s()),
    ("OpIMul", |a, b| a.s() * b.s()),
    ("OpBitwiseAnd", |a, b| a.u() & b.u()),
    ("OpBitwiseOr", |a, b| a.u() | b.u()),
    ("OpBitwiseXor", |a, b| a.u() ^ b.u()),
];

const COMPARISONS: &[Binary<Number, bool>] = &[
    ("OpIEqual", |a, b| a.u() == b.u()),
    ("OpINotEqual", |a, b| a.u() != b.u()),
    ("OpULessThan", |a, b| a.u() < b.u()),
    ("OpULessThanEqual", |a, b| a.u() <= b.u()),
    ("OpUGreaterThan", |a, b| a.u() > b.u()),
    ("OpUGreaterThanEqual", |a, b| a.u() >= b.u()),
    ("OpSLessThan", |a, b| a.s() < b.s()),
    ("OpSLessThanEqual", |a, b| a.s() <= b.s()),
    ("OpSGreaterThan", |a, b| a.s() > b.s()),
    ("OpSGreaterThanEqual", |a, b| a.s() >= b.s()),
];

tests_of!(arithmetic:
    i8_u8("i8", "u8"), u8_i8("u8", "i8"), i16_i16("i16", "i16"), u16_i16("u16", "i16"),
    i32_u32("i32", "u32"), u32_i32("u32", "i32"), i64_u64("i64", "u64"), u64_u64("u64", "u64"));

fn arithmetic(first: &str, second: &str) {
    let (ty, other) = (Type::named(first), Type::named(second));
    let shifts = Type::named(if ty.bits == 32 { "u16" } else { "i32" }).integers(0..ty.bits.into());
    let mut table = Table::new(&[&ty.edges(), &other.edges(), &shifts, &ty.edges()]);
    for (op, meaning) in BINARY {
        table.each(&format!("{op} T# %a# %b#"), |x| meaning(x[0], x[1]));
    }
    for (op, meaning) in COMPARISONS {
        table.each(&format!("{op} %bool# %a# %b#"), |x| meaning(x[0], x[1]));
    }
    table.each("OpSNegate T# %b#", |x| -x[1].s());
    table.each("OpNot T# %b#", |x| !x[1].s());
    table.each("OpShiftLeftLogical T# %b# %c#", |x| x[1].u() << x[2].u());
    table.each("OpShiftRightLogical T# %a# %c#", |x| x[0].u() >> x[2].u());
    table.each("OpShiftRightArithmetic T# %a# %c#", |x| x[0].s() >> x[2].u());
    table.each("OpIMul T# %a# %b#; OpShiftRightLogical T# $ %c#", |x| {
        ty.number((x[0].s() * x[1].s()) as u64).u() >> x[2].u()
    });
    table.each("OpIAdd T# %a# %b#; OpSLessThan %bool# $ T#_0", |x| {
        ty.number((x[0].s() + x[1].s()) as u64).s() < 0
    });
    table.each("OpExtInst T# %glsl SAbs %a#", |x| x[0].s().abs());
    table.each("OpExtInst T# %glsl SSign %a#", |x| x[0].s().signum());
    for (sign, value) in [('S', Number::s as fn(_) -> _), ('U', Number::u)] {
        let call = format!("OpExtInst T# %glsl {sign}");
        table.each(&format!("{call}Min %a# %b#"), |x| value(x[0]).min(value(x[1])));
        table.each(&format!("{call}Max %a# %b#"), |x| value(x[0]).max(value(x[1])));
        table.each(&format!("{call}Clamp %a# %b# %d#"), |x| {
            (value(x[1]) <= value(x[3])).then(|| value(x[0]).clamp(value(x[1]), value(x[3])))
        });
    }
    table.check();
}

tests_of!(division_and_wide_results: bits_8(8), bits_16(16), bits_32(32), bits_64(64));

fn division_and_wide_results(bits: u32) {
    let [unsigned, signed] = ['u', 'i'].map(|kind| Type::named(&format!("{kind}{bits}")));
    let mut table =
        Table::new(&[&unsigned.edges(), &unsigned.edges(), &signed.edges(), &signed.edges()]);
    table.each("OpUDiv T# %a# %b#", |x| x[0].u().checked_div(x[1].u()));
    table.each("OpUMod T# %a# %b#", |x| x[0].u().checked_rem(x[1].u()));
    let signed_divisions: [Binary<i128>; _] =
        [("OpSDiv", |a, b| a / b), ("OpSRem", |a, b| a % b), ("OpSMod", |a, b| (a % b + b) % b)];
    for (ty, operands, first) in [(unsigned, "%a# %b#", 0), (signed, "%c# %d#", 2)] {
        for (op, meaning) in signed_divisions {
            table.each(&format!("{op} {ty}# {operands}"), |x| {
                let (a, b) = (x[first].s(), x[first + 1].s());
                (b != 0 && a / b < 1 << (bits - 1)).then(|| meaning(a, b))
            });
        }
    }
    let wide: [(_, _, _, Meaning); _] = [
        ("OpIAddCarry", unsigned, 0, |a, b| a.u() + b.u()),
        ("OpISubBorrow", unsigned, 0, |a, b| (a.u() - b.u()) & ((2 << a.ty.bits) - 1)),
        ("OpUMulExtended", unsigned, 0, |a, b| a.u().wrapping_mul(b.u())),
        ("OpSMulExtended", unsigned, 0, |a, b| a.s() * b.s()),
        ("OpSMulExtended", signed, 2, |a, b| a.s() * b.s()),
    ];
    for (op, ty, first, meaning) in wide {
        let (name, operands) =
            (&ty.to_string()[1..], if first == 0 { "%a# %b#" } else { "%c# %d#" });
        for half in 0..2 {
            let text = format!(
                "{op} %struct_{name}#_{name}# {operands}; OpCompositeExtract {ty}# $ {half}"
            );
            table.each(&text, |x| meaning(x[first], x[first + 1]) >> (half * bits));
        }
    }
    table.check();
}

tests_of!(bit_fields: signed("i32", "u32"), unsigned("u32", "i32"), narrow_positions("u32", "u8"));

/// Vulkan has these for 32 bits only.
fn bit_fields(name: &str, position_name: &str) {
    let ty = Type::named(name);
    let positions = Type::named(position_name).integers([0, 1, 4, 7, 16, 25, 31, 32]);
    let mut table = Table::new(&[&ty.edges(), &ty.edges(), &positions, &positions]);
    let highest = |bits: i128| 127 - i128::from(bits.leading_zeros());
    for result in ["%i32#", "%u32#"] {
        table.each(&format!("OpBitCount {result} %a#"), |x| i128::from(x[0].bits.count_ones()));
        let call = format!("OpExtInst {result} %glsl Find");
        table.each(&format!("{call}ILsb %a#"), |x| highest(x[0].u() & -x[0].u()));
        table.each(&format!("{call}UMsb %a#"), |x| highest(x[0].u()));
        table.each(&format!("{call}SMsb %a#"), |x| highest(x[0].s().max(!x[0].s())));
    }
    table.each("OpBitReverse T# %a#", |x| i128::from((x[0].bits as u32).reverse_bits()));
    let fields: [(_, FieldMeaning); _] = [
        ("OpBitFieldUExtract T# %a#", |a, _, at, mask| a >> at & mask),
        ("OpBitFieldSExtract T# %a#", |a, _, at, mask| {
            let sign = (mask + 1) / 2;
            ((a >> at & mask) ^ sign) - sign
        }),
        ("OpBitFieldInsert T# %a# %b#", |a, b, at, mask| a & !(mask << at) | (b & mask) << at),
    ];
    for (text, meaning) in fields {
        for (suffix, count) in [("", 1), ("x3", 3)] {
            table.whole(&format!("{} %c %d", text.replace('#', suffix)), |x| {
                let (at, width) = (x[2][0].u(), x[3][0].u());
                let field = |c: usize| meaning(x[0][c].u(), x[1][c].u(), at, (1 << width) - 1);
                (0..count).map(|c| (at + width <= 32).then(|| field(c))).collect()
            });
        }
    }
    table.check();
}

tests_of!(dot_products:
    bytes_to_words(8, 32), bytes_to_bytes(8, 8), shorts_to_words(16, 32), words_to_words(32, 32),
    words_to_longs(32, 64));

fn dot_products(bits: u32, result_bits: u32) {
    let [unsigned, total] = [bits, result_bits].map(|bits| Type::named(&format!("u{bits}")));
    let operands = [unsigned.edges(), unsigned.integers(-3..9)].concat();
    let words = Type::named("u32").edges();
    let mut table = Table::new(&[&operands, &operands, &total.edges(), &words]);
    table.add_code(
        "OpCapability DotProduct; OpCapability DotProductInputAll; OpCapability DotProductInput4x8Bit
         OpCapability DotProductInput4x8BitPacked; OpExtension \"SPV_KHR_integer_dot_product\"",
    );
    let (s, u) = (Number::s as fn(_) -> _, Number::u as fn(_) -> _);
    for (signs, left, right) in [("S", s, s), ("U", u, u), ("SU", s, u)] {
        let half = 1i128 << (result_bits - 1);
        let range = if signs == "U" { 0..=2 * half - 1 } else { -half..=half - 1 };
        for (operands, format) in [("%ax4 %bx4", ""), ("%d %d1", "PackedVectorFormat4x8Bit")] {
            let products = |x: &[[Number; 4]]| {
                let byte =
                    |word: usize, c: usize| Type::named("u8").number(x[3][word].bits >> (8 * c));
                [0, 1, 2, 3].map(|c| match format {
                    "" => left(x[0][c]) * right(x[1][c]),
                    _ => left(byte(0, c)) * right(byte(1, c)),
                })
            };
            table.whole(&format!("Op{signs}Dot {total} {operands} {format}"), |x| {
                vec![products(x).iter().sum::<i128>()]
            });
            table.whole(&format!("Op{signs}DotAccSat {total} {operands} %c {format}"), |x| {
                // Only the last addition may overflow.
                let fits = range.contains(&products(x).iter().map(|p| p.abs()).sum());
                let sum: i128 = products(x).iter().sum::<i128>() + left(x[2][0]);
                vec![fits.then_some(sum.clamp(*range.start(), *range.end()))]
            });
        }
    }
    table.check();
}

#[test]
fn logic_selection_and_vector_parts() {
    let ty = Type::named("u32");
    let mut table = Table::new(&[&ty.edges(), &ty.edges(), &ty.integers(0..4)]);
    for n in ["", "x2", "x3", "x4"] {
        table.add_code(&format!(
            "%p{n} = OpSLessThan %bool{n} %a{n} T{n}_0; %q{n} = OpSLessThan %bool{n} %b{n} T{n}_0"
        ));
    }
    let logic: [Binary<bool>; _] = [
        ("OpLogicalAnd %bool# %p# %q#", |p, q| p && q),
        ("OpLogicalOr %bool# %p# %q#", |p, q| p || q),
        ("OpLogicalEqual %bool# %p# %q#", |p, q| p == q),
        ("OpLogicalNotEqual %bool# %p# %q#", |p, q| p != q),
        ("OpLogicalNot %bool# %p#", |p, _| !p),
        ("OpLogicalNot %bool# %q#; OpSelect %bool# %p# %q# $", |p, q| p == q),
    ];
    for (text, meaning) in logic {
        table.each(text, |x| meaning(x[0].s() < 0, x[1].s() < 0));
    }
    table.each("OpSelect T# %p# %b# %c#", |x| x[if x[0].s() < 0 { 1 } else { 2 }].u());
    table.each("OpSelect %i8# %p# %i8#_1 %i8#_0", |x| x[0].s() < 0);
    table.each("OpSelect %i64# %p# %i64#_0 %i64#_n1", |x| -i128::from(x[0].s() >= 0));
    table.whole("OpSelect Tx2 %p %bx2 %cx2", |x| {
        x[if x[0][0].s() < 0 { 1 } else { 2 }][..2].iter().map(|n| n.u()).collect()
    });
    table.whole("OpAny %bool %px4", |x| vec![x[0].iter().any(|a| a.s() < 0)]);
    table.whole("OpAll %bool %px2", |x| vec![x[0][..2].iter().all(|a| a.s() < 0)]);
    table.whole("OpVectorExtractDynamic T %ax4 %c", |x| vec![x[0][x[2][0].bits as usize].u()]);
    table.whole("OpVectorInsertDynamic Tx4 %ax4 %b %c", |x| {
        (0..4).map(|c| if c == x[2][0].bits as usize { x[1][0] } else { x[0][c] }.u()).collect()
    });
    table.whole("OpVectorShuffle Tx4 %ax2 %bx3 4 1 2 0xffffffff", |x| {
        vec![Some(x[1][2].u()), Some(x[0][1].u()), Some(x[1][0].u()), None]
    });
    table.whole("OpCompositeInsert Tx2 %b %ax2 1", |x| vec![x[0][0].u(), x[1][0].u()]);
    table.check();
}
