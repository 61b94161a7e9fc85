//! Floats of 32 bits.

use super::table::Expected::{self, Anything, Bits, Float, Near};
use super::table::{Row, by_lane, check, mask, pairs, row};
use crate::case::{Case, FULLSCREEN};
use crate::harness::Job;

const EDGES: [f32; 18] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -1.5,
    2.5,
    0.3,
    3e-6,
    65519.0,
    -70000.0,
    2147483648.0,
    -2147483904.0,
    4294967296.0,
    1e30,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

fn float(code: &str, model: impl Fn([f32; 4]) -> Expected + 'static) -> Row {
    row(code, move |it| model(it.map(f32::from_bits)))
}

/// Direct3D allows about 2^-21.
fn nearly(exact: f32) -> Expected {
    Near(exact, exact.abs() * 1e-6)
}

fn saturate(x: f32) -> f32 {
    if x > 0.0 { x.min(1.0) } else { 0.0 }
}

fn from_half(bits: u32) -> f32 {
    let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f32);
    let magnitude = match exponent {
        0 => fraction * 2f32.powi(-24),
        31 if fraction == 0.0 => f32::INFINITY,
        31 => f32::NAN,
        _ => (1024.0 + fraction) * 2f32.powi(exponent - 25),
    };
    if bits & 0x8000 != 0 { -magnitude } else { magnitude }
}

/// Towards zero.
fn to_half(x: f32) -> Expected {
    let magnitude = (0..=0x7c00).rev().find(|&half| from_half(half) <= x.abs());
    magnitude.map_or(Anything, |it| Bits(it | x.to_bits() >> 16 & 0x8000))
}

fn edges() -> Vec<super::table::Sources> {
    by_lane(&pairs(&EDGES.map(f32::to_bits)))
}

#[test]
fn floats_follow_the_rules_for_nan_and_infinity() {
    let halves = EDGES.map(to_half);
    let rows = [
        float("add r0, $a, $b", |[a, b, ..]| Float(a + b)),
        float("add r0, -$a, |$b|", |[a, b, ..]| Float(b.abs() - a)),
        float("add_sat r0, $a, -|$b|", |[a, b, ..]| Float(saturate(a - b.abs()))),
        float("add r0, $a, l(-1.0, -1.0, -1.0, -1.0)", |[a, ..]| Float(a - 1.0)),
        float("mul r0, $a, $b", |[a, b, ..]| Float(a * b)),
        float("div r0, $a, $b", |[a, b, ..]| nearly(a / b)),
        float("min r0, $a, $b", |[a, b, ..]| Float(a.min(b))),
        float("max r0, $a, $b", |[a, b, ..]| Float(a.max(b))),
        float("max r5, $a, l(-1.0)\nmin r0, r5, l(2.0)", |[a, ..]| {
            Float(if a > -1.0 { a.min(2.0) } else { -1.0 })
        }),
        float("mov_sat r0, $a", |[a, ..]| Float(saturate(a))),
        float("mov r0, -|$a|", |[a, ..]| Float(-a.abs())),
        float("movc_sat r0, $a, -$b, $c", |[a, b, c, _]| {
            Float(saturate(if a.to_bits() != 0 { -b } else { c }))
        }),
        float("eq r0, $a, $b", |[a, b, ..]| Bits(mask(a == b))),
        float("ne r0, $a, $b", |[a, b, ..]| Bits(mask(a != b))),
        float("lt r0, $a, $b", |[a, b, ..]| Bits(mask(a < b))),
        float("ge r0, $a, $b", |[a, b, ..]| Bits(mask(a >= b))),
        float("lt r5, $a, $b\nnot r0, r5", |[a, b, ..]| Bits(!mask(a < b))),
        float("round_ne r0, $a", |[a, ..]| Float(a.round_ties_even())),
        float("round_ni r0, $a", |[a, ..]| Float(a.floor())),
        float("round_pi r0, $a", |[a, ..]| Float(a.ceil())),
        float("round_z r0, $a", |[a, ..]| Float(a.trunc())),
        float("frc r0, $a", |[a, ..]| Float(a - a.floor())),
        float("frc r0, l(inf)", |_| Float(f32::NAN)),
        float("ftou r0, l(2147483648.0)", |_| Bits(1 << 31)),
        float("ftoi r0, l(-2147483904.0)", |_| Bits(1 << 31)),
        (
            "mov r5, $a\nlt r0.x, l(0.5), r5.x\nge r0.y, l(0.5), r5.y\nand r0.zw, r0.xxxx, r5"
                .into(),
            Box::new(|[a, ..]| {
                let [x, y] = [0.5 < f32::from_bits(a[0]), 0.5 >= f32::from_bits(a[1])].map(mask);
                [x, y, x & a[2], x & a[3]].map(Bits)
            }),
        ),
        float("lt r5, $a, $b\nand r0, r5, l(1.0)", |[a, b, ..]| Float(f32::from(a < b))),
        float("ftoi r0, $a", |[a, ..]| Bits(a as i32 as u32)),
        float("ftou r0, $a", |[a, ..]| Bits(a as u32)),
        float("max r5, $a, l(-9.0)\nmin r5, r5, l(9.0)\nftoi r0, r5", |[a, ..]| {
            Bits(if a > -9.0 { a.min(9.0) as i32 } else { -9 } as u32)
        }),
        row("f32tof16 r0, $a", move |[a, ..]| {
            halves[EDGES.iter().position(|it| it.to_bits() == a).unwrap()]
        }),
        row("f16tof32 r0, $a", |[a, ..]| Float(from_half(a))),
        row("ushr r5, $a, l(16)\nf16tof32 r0, r5", |[a, ..]| Float(from_half(a >> 16))),
    ];
    check(&rows, &edges(), false);
}

/// GLSL leaves these open outside their domains, so this holds the drivers to Direct3D's tables.
#[test]
fn functions_give_infinity_and_nan_outside_their_domains() {
    let angle = |x: f32, exact| if x.abs() < 300.0 { Near(exact, 0.0008) } else { Anything };
    let rows = [
        float("rcp r0, $a", |[a, ..]| nearly(1.0 / a)),
        float("sqrt r0, $a", |[a, ..]| nearly(a.sqrt())),
        float("rsq r0, $a", |[a, ..]| nearly(1.0 / a.sqrt())),
        float("exp r0, $a", |[a, ..]| nearly(a.exp2())),
        float("log r0, $a", |[a, ..]| Near(a.log2(), a.log2().abs().max(1.0) * 1e-6)),
        float("sincos r0, null, $a", move |[a, ..]| angle(a, a.sin())),
        float("mov r5, $a\nsincos r5, r0, r5", move |[a, ..]| angle(a, a.cos())),
    ];
    let each = Vec::from_iter(EDGES.iter().cycle().take(20).map(|it| [it.to_bits(); 4]));
    check(&rows, &by_lane(&each), false);
}

#[test]
fn products_are_summed_and_precise_ones_are_not_rearranged() {
    let dot = |name: &str, count: usize| -> Row {
        let model = move |[a, b, ..]: [[u32; 4]; 4]| {
            let sum =
                (0..count).map(|lane| f32::from_bits(a[lane]) * f32::from_bits(b[lane])).sum();
            [Float(sum), Bits(0), Float(sum), Bits(0)]
        };
        (format!("{name} r0.xz, $a, $b"), Box::new(model))
    };
    let rows = [
        dot("dp2", 2),
        dot("dp3", 3),
        dot("dp4", 4),
        float("mad r0, $a, -$b, $c", |[a, b, c, _]| Float(c - a * b)),
        float("mad_sat [precise] r0, $a, $b, $c", |[a, b, c, _]| Float(saturate(a * b + c))),
        float("add [precise] r5, $a, l(1e10)\nadd [precise] r0, r5, l(-1e10)", |_| Float(0.0)),
    ];
    check(&rows, &by_lane(&pairs(&[0.5, -1.25, 3.0, 0.0, 17.0, -0.125].map(f32::to_bits))), false);
}

#[test]
fn derivatives_go_along_rows_and_columns() {
    // Of x * y at pixel centres. A coarse one may be that of either row or column of the quad.
    let listing = "ps_5_0
        dcl_input_ps_siv linear noperspective v0.xy, position
        dcl_output o0.xyzw
        dcl_output o1.xyzw
        dcl_temps 1
        mul r0.x, v0.x, v0.y
        mad r0.y, v0.x, l(3.0), -v0.y
        deriv_rtx_fine o0.x, r0.x
        deriv_rty_fine o0.y, r0.x
        deriv_rtx_coarse o1.x, r0.y
        deriv_rty_coarse o1.y, r0.y
        deriv_rtx o1.z, -r0.y
        deriv_rty_sat o1.w, -r0.y
        ret";
    let job = Job::fullscreen(2, 2).color_targets(&[crate::harness::Format::Rgba32f; 2]);
    for run in Case::new(job).run(&[FULLSCREEN, listing]) {
        let fine = Vec::from_iter(run.pixels().iter().map(|it| [it[0], it[1]]));
        assert_eq!(fine, [[0.5, 0.5], [0.5, 1.5], [1.5, 0.5], [1.5, 1.5]]);
        assert_eq!(run.color::<[f32; 4]>(1), [[3.0, -1.0, -3.0, 1.0]; 4]);
    }
}
