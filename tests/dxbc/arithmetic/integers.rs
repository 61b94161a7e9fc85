//! Integers, bits and moves.

use super::table::Expected::{self, Bits};
use super::table::{Row, by_lane, check, mask, pairs, row};

const EDGES: [u32; 16] = [
    0,
    1,
    2,
    7,
    24,
    31,
    32,
    33,
    0xffff,
    0x0100_0001,
    0x12ff_0078,
    0x7fff_ffff,
    0x7f80_0001,
    0x8000_0000,
    0xffff_ff00,
    u32::MAX,
];

fn unsigned(code: &str, model: fn([u32; 4]) -> u32) -> Row {
    row(code, move |it| Bits(model(it)))
}

fn signed(code: &str, model: fn([i32; 4]) -> i32) -> Row {
    row(code, move |it| Bits(model(it.map(|it| it as i32)) as u32))
}

fn ibfe([width, first, x, _]: [i32; 4]) -> i32 {
    match (width & 31, first & 31) {
        (0, _) => 0,
        (width, first) if width + first < 32 => x << (32 - width - first) >> (32 - width),
        (_, first) => x >> first,
    }
}

fn ubfe([width, first, x, _]: [u32; 4]) -> u32 {
    x >> (first & 31) & ((1 << (width & 31)) - 1)
}

fn bfi([width, first, field, base]: [u32; 4]) -> u32 {
    let mask = ((1 << (width & 31)) - 1) << (first & 31);
    field << (first & 31) & mask | base & !mask
}

fn msad([reference, source, sum, _]: [u32; 4]) -> u32 {
    let bytes = reference.to_le_bytes().into_iter().zip(source.to_le_bytes());
    bytes.filter(|it| it.0 != 0).fold(sum, |sum, (x, y)| sum.saturating_add(x.abs_diff(y).into()))
}

fn from_top(x: u32) -> u32 {
    if x == 0 { u32::MAX } else { x.leading_zeros() }
}

#[test]
fn integers_wrap_mask_and_divide_by_zero() {
    let rows = [
        unsigned("and r0, $a, $b", |[a, b, ..]| a & b),
        unsigned("or r0, $a, $b", |[a, b, ..]| a | b),
        unsigned("xor r0, $a, $b", |[a, b, ..]| a ^ b),
        unsigned("not r0, $a", |[a, ..]| !a),
        signed("iadd r0, $a, $b", |[a, b, ..]| a.wrapping_add(b)),
        signed("iadd r0, -$a, $b", |[a, b, ..]| b.wrapping_sub(a)),
        signed("ineg r0, $a", |[a, ..]| a.wrapping_neg()),
        signed("imad r0, $a, -$b, $c", |[a, b, c, _]| c.wrapping_sub(a.wrapping_mul(b))),
        unsigned("umad r0, $a, $b, $c", |[a, b, c, _]| a.wrapping_mul(b).wrapping_add(c)),
        signed("imul r0, null, $a, $b", |[a, b, ..]| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        signed("imul null, r0, $a, $b", |[a, b, ..]| a.wrapping_mul(b)),
        unsigned("umul r0, r5, $a, $b", |[a, b, ..]| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        unsigned("umul r5, r0, $a, $b", |[a, b, ..]| a.wrapping_mul(b)),
        unsigned("udiv r0, null, $a, $b", |[a, b, ..]| a.checked_div(b).unwrap_or(u32::MAX)),
        unsigned("mov r5, $a\nudiv r5, r0, r5, $b", |[a, b, ..]| {
            a.checked_rem(b).unwrap_or(u32::MAX)
        }),
        unsigned("udiv r0, null, $a, l(0, 0, 0, 0)", |_| u32::MAX),
        unsigned("uaddc r0, null, $a, $b", |[a, b, ..]| a.wrapping_add(b)),
        unsigned("uaddc r5, r0, $a, $b", |[a, b, ..]| a.overflowing_add(b).1.into()),
        unsigned("usubb r0, null, $a, $b", |[a, b, ..]| a.wrapping_sub(b)),
        unsigned("usubb r5, r0, $a, $b", |[a, b, ..]| (a < b).into()),
        signed("imin r0, $a, $b", |[a, b, ..]| a.min(b)),
        signed("imax r0, $a, -$b", |[a, b, ..]| a.max(b.wrapping_neg())),
        unsigned("umin r0, $a, $b", |[a, b, ..]| a.min(b)),
        unsigned("umax r0, $a, $b", |[a, b, ..]| a.max(b)),
        unsigned("ieq r0, $a, $b", |[a, b, ..]| mask(a == b)),
        unsigned("ine r0, $a, $b", |[a, b, ..]| mask(a != b)),
        signed("ilt r0, $a, $b", |[a, b, ..]| mask(a < b) as i32),
        signed("ige r0, $a, $b", |[a, b, ..]| mask(a >= b) as i32),
        unsigned("ult r0, $a, $b", |[a, b, ..]| mask(a < b)),
        unsigned("uge r0, $a, $b", |[a, b, ..]| mask(a >= b)),
        unsigned("ishl r0, $a, $b", |[a, b, ..]| a << (b & 31)),
        signed("ishr r0, $a, $b", |[a, b, ..]| a >> (b & 31)),
        unsigned("ushr r0, $a, $b", |[a, b, ..]| a >> (b & 31)),
        unsigned("ushr r0, $a, l(33)", |[a, ..]| a >> 1),
        unsigned("itof r0, $a", |[a, ..]| (a as i32 as f32).to_bits()),
        unsigned("utof r0, $a", |[a, ..]| (a as f32).to_bits()),
    ];
    check(&rows, &by_lane(&pairs(&EDGES)), false);
}

#[test]
fn bits_are_counted_found_and_moved() {
    let rows = [
        unsigned("bfrev r0, $a", |[a, ..]| a.reverse_bits()),
        unsigned("countbits r0, $a", |[a, ..]| a.count_ones()),
        unsigned("firstbit_lo r0, $a", |[a, ..]| from_top(a.reverse_bits())),
        unsigned("firstbit_hi r0, $a", |[a, ..]| from_top(a)),
        signed("firstbit_shi r0, $a", |[a, ..]| from_top(a.max(!a) as u32) as i32),
        unsigned("ubfe r0, $a, $b, $c", ubfe),
        signed("ibfe r0, $a, $b, $c", ibfe),
        unsigned("bfi r0, $a, $b, $c, $d", bfi),
        unsigned("ubfe r0, l(12), l(24), $a", |[a, ..]| ubfe([12, 24, a, 0])),
        signed("ibfe r0, l(37), l(4), $a", |[a, ..]| ibfe([37, 4, a, 0])),
        unsigned("bfi r0, l(30), l(6), $a, $b", |[a, b, ..]| bfi([30, 6, a, b])),
        unsigned("msad r0, $a, $b, $c", msad),
        unsigned("mov r0, $a\nnop\nabort\ndebug_break", |[a, ..]| a),
        unsigned("movc r0, $a, $b, $c", |[a, b, c, _]| if a != 0 { b } else { c }),
        unsigned("swapc r0, r5, $a, $b, $c", |[a, b, c, _]| if a != 0 { c } else { b }),
        unsigned(
            "mov r5, $b\nmov r0, $c\nswapc r5, r0, $a, r5, r0",
            |[a, b, c, _]| if a != 0 { b } else { c },
        ),
        // Masks that stand for truths, and guards that the operands decide or nearly decide.
        unsigned("ult r5, $a, $b\nand r0, r5, $c", |[a, b, c, _]| mask(a < b) & c),
        unsigned("ult r5, $a, $b\nor r0, $c, r5", |[a, b, c, _]| mask(a < b) | c),
        unsigned("ult r5, $a, $b\nine r6, $c, $d\nand r0, r5, r6", |[a, b, c, d]| {
            mask(a < b && c != d)
        }),
        unsigned("ult r5, $a, $b\nieq r6, $c, $d\nor r0, r5, r6", |[a, b, c, d]| {
            mask(a < b || c == d)
        }),
        unsigned("ult r5, $a, $b\nnot r6, r5\nmovc r0, $c, r5, r6", |[a, b, c, _]| {
            mask((a < b) == (c != 0))
        }),
        unsigned("and r5, $a, l(7)\nult r0, r5, l(7)", |[a, ..]| mask(a & 7 < 7)),
        unsigned("and r5, $a, l(7)\nuge r0, r5, l(8)", |_| 0),
        unsigned("ushr r5, $a, l(29)\numin r0, r5, l(6)", |[a, ..]| (a >> 29).min(6)),
        unsigned("ushr r5, $a, l(32)\numin r0, r5, l(6)", |[a, ..]| a.min(6)),
        signed("ibfe r5, l(3), l(0), $a\nimax r0, r5, l(-3)", |[a, ..]| (a << 29 >> 29).max(-3)),
        (
            "mov r0, $a\nmov r0.xzw, r0.wxxz".into(),
            Box::new(|[a, ..]| [a[3], a[1], a[0], a[2]].map(Bits)),
        ),
        (
            "ubfe r0.yw, l(0, 4, 0, 8), l(9, 4, 9, 0), $a".into(),
            Box::new(|[a, ..]| [0, a[1] >> 4 & 15, 0, a[3] & 255].map(Bits)),
        ),
    ];
    check(&rows, &by_lane(&pairs(&EDGES)), false);
}

#[test]
fn unguarded_code_is_right_where_glsl_is_defined() {
    let defined = |bits: Option<u32>| bits.map_or(Expected::Anything, Bits);
    let float = |it: u32| it as f32 / 4.0;
    let floats = "utof r5, $a\nmul r5, r5, l(0.25)\nutof r6, $b\nmul r6, r6, l(0.25)\n";
    let rows = [
        row("udiv r0, null, $a, $b", move |[a, b, ..]| defined(a.checked_div(b))),
        row("udiv null, r0, $a, $b", move |[a, b, ..]| defined(a.checked_rem(b))),
        unsigned("msad r0, $a, $b, $c", msad),
        row(&format!("{floats}ftoi r0, -r5"), |[a, ..]| Bits((a / 4).wrapping_neg())),
        row(&format!("{floats}min_sat r0, r5, r6"), move |[a, b, ..]| {
            Expected::Float(float(a.min(b).min(4)))
        }),
        row(&format!("{floats}max r0, r5, r6"), move |[a, b, ..]| Expected::Float(float(a.max(b)))),
    ];
    check(&rows, &by_lane(&pairs(&[1, 2, 3, 9, 300, 70_000])), true);
}
