//! Doubles, two to a register.

use super::table::Expected::{self, Anything, Bits, Float};
use super::table::{Row, Sources, check, mask, pairs};

const EDGES: [f64; 14] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.1,
    -2.75,
    1.0 + f64::EPSILON,
    1.0 - f64::EPSILON,
    2147483647.9,
    -2147483649.0,
    4294967296.5,
    1e100,
    f64::NEG_INFINITY,
    f64::NAN,
];

fn doubles(sources: Sources, half: usize) -> [f64; 4] {
    sources.map(|it| f64::from_bits(u64::from(it[2 * half]) | u64::from(it[2 * half + 1]) << 32))
}

/// Either zero stands for the other, and the high word of a NaN is one as a float.
fn words(x: f64) -> [Expected; 2] {
    match x {
        _ if x.is_nan() => [Anything, Float(f32::NAN)],
        0.0 => [Bits(0), Float(0.0)],
        _ => [Bits(x.to_bits() as u32), Bits((x.to_bits() >> 32) as u32)],
    }
}

fn both(code: &str, model: impl Fn(Sources, usize) -> [Expected; 2] + 'static) -> Row {
    let all = move |sources| {
        let ([x, y], [z, w]) = (model(sources, 0), model(sources, 1));
        [x, y, z, w]
    };
    (code.into(), Box::new(all))
}

fn double(code: &str, model: fn([f64; 4]) -> f64) -> Row {
    both(code, move |sources, half| words(model(doubles(sources, half))))
}

/// The results go to y and w.
fn narrowing(mnemonic: &str, sources: &str, model: fn([f64; 4]) -> Expected) -> Row {
    both(&format!("{mnemonic} r0.yw, {sources}"), move |it, half| {
        [Bits(0), model(doubles(it, half))]
    })
}

fn saturate(x: f64) -> f64 {
    if x > 0.0 { x.min(1.0) } else { 0.0 }
}

#[test]
fn doubles_are_computed_compared_and_converted() {
    let rows = [
        double("dadd r0, $a, -$b", |[a, b, ..]| a - b),
        double("dmul_sat r0, |$a|, $b", |[a, b, ..]| saturate(a.abs() * b)),
        double("dmul r0, $a, d(0.1, 0.1)", |[a, ..]| a * 0.1),
        double("dmin r0, $a, $b", |[a, b, ..]| a.min(b)),
        double("dmax r0, $a, $b", |[a, b, ..]| a.max(b)),
        double("dfma r0, $a, $b, l(0, 0xbff00000, 0, 0xbff00000)", |[a, b, ..]| a.mul_add(b, -1.0)),
        double("ddiv r0, $a, $b", |[a, b, ..]| a / b),
        double("drcp r0, $a", |[a, ..]| 1.0 / a),
        double("dmov_sat r0, -$a", |[a, ..]| saturate(-a)),
        double(
            "mov r5, $a\ndmov r5, r5.zwxy\ndmov r0.xy, r5.zwzw\ndmov r0.zw, r5.xyxy",
            |[a, ..]| a,
        ),
        both("dmovc r0, $c, $a, $b", |it, half| {
            words(doubles(it, half)[usize::from(it[2][half] == 0)])
        }),
        both("dmovc r0, $c, -$a, -$b", |it, half| {
            words(-doubles(it, half)[usize::from(it[2][half] == 0)])
        }),
        narrowing("deq", "$a, $b", |[a, b, ..]| Bits(mask(a == b))),
        narrowing("dne", "$a, $b", |[a, b, ..]| Bits(mask(a != b))),
        narrowing("dlt", "$a, $b", |[a, b, ..]| Bits(mask(a < b))),
        narrowing("dge", "$a, $b", |[a, b, ..]| Bits(mask(a >= b))),
        narrowing("dtof", "$a", |[a, ..]| Float(a as f32)),
        narrowing("dtoi", "$a", |[a, ..]| Bits(a as i32 as u32)),
        narrowing("dtou", "$a", |[a, ..]| Bits(a as u32)),
        both("mov r5, $a\nftod r0, r5.ywyy", |[a, ..], half| {
            words(f32::from_bits(a[2 * half + 1]).into())
        }),
        both("itod r0, $a", |[a, ..], half| words((a[half] as i32).into())),
        both("utod r0, $a", |[a, ..], half| words(a[half].into())),
    ];
    let registers = |halves: &[[u64; 4]]| {
        let words =
            |at: usize| [0, 1, 2, 3].map(|lane| (halves[lane / 2][at] >> (lane % 2 * 32)) as u32);
        [0, 1, 2, 3].map(words)
    };
    check(&rows, &Vec::from_iter(pairs(&EDGES.map(f64::to_bits)).chunks(2).map(registers)), false);
}
