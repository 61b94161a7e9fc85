//! Conversions, bitcasts and packing.

use crate::table::Expected::{self, Near};
use crate::table::{Number, Table, Type, tests_of};

const INTEGERS: [&str; 8] = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"];
const FLOATS: [&str; 3] = ["f16", "f32", "f64"];

/// Every bitcast from `%a` and its vectors to integers of the same total size.
fn add_bitcasts(table: &mut Table, from: Type) {
    let suffix = |count| if count == 1 { String::new() } else { format!("x{count}") };
    for to in ["u8", "i16", "i32", "u64"].map(Type::named) {
        for count in [1, 2, 4] {
            let parts = from.bits * count / to.bits;
            if !(1..=4).contains(&parts) || to == from {
                continue;
            }
            table.whole(&format!("OpBitcast {to}{} %a{}", suffix(parts), suffix(count)), |x| {
                let bit = |n: u32| x[0][(n / from.bits) as usize].u() >> (n % from.bits) & 1;
                let part = |p: u32| (0..to.bits).map(|n| bit(p * to.bits + n) << n).sum::<i128>();
                (0..parts).map(part).collect()
            });
        }
    }
}

tests_of!(from_integer:
    i8("i8"), u8("u8"), i16("i16"), u16("u16"), i32("i32"), u32("u32"), i64("i64"), u64("u64"));

fn from_integer(name: &str) {
    let from = Type::named(name);
    let mut table = Table::new(&[&from.edges()]);
    for to in INTEGERS.into_iter().filter(|to| Type::named(to).bits != from.bits) {
        table.each(&format!("OpSConvert %{to}# %a#"), |x| x[0].s());
        if to.starts_with('u') {
            table.each(&format!("OpUConvert %{to}# %a#"), |x| x[0].u());
        }
    }
    for to in FLOATS {
        let in_range = |value: i128| (to != "f16" || value.abs() < 65504).then_some(value as f64);
        table.each(&format!("OpConvertSToF %{to}# %a#"), |x| in_range(x[0].s()));
        table.each(&format!("OpConvertUToF %{to}# %a#"), |x| in_range(x[0].u()));
    }
    add_bitcasts(&mut table, from);
    table.check();
}

tests_of!(from_float: half("f16"), single("f32"), double("f64"));

fn from_float(name: &str) {
    let from = Type::named(name);
    let values = [0.0, -0.0, 0.7, -0.7, 1.5, -100.9, 127.0, 200.5, 4e4, -3e4, 3e9, -2e9, 1e19];
    let mut table = Table::new(&[&from.floats(&values)]);
    for to in INTEGERS {
        let size = 2f64.powi(Type::named(to).bits as i32);
        let within =
            |x: Number, start: f64| (start..start + size).contains(&x.f()).then_some(x.f() as i128);
        table.each(&format!("OpConvertFToS %{to}# %a#"), |x| within(x[0], -size / 2.0));
        if to.starts_with('u') {
            table.each(&format!("OpConvertFToU %{to}# %a#"), |x| within(x[0], 0.0));
        }
    }
    for to in FLOATS.into_iter().filter(|&to| to != name) {
        table.each(&format!("OpFConvert %{to}# %a#"), |x| {
            (to != "f16" || x[0].f().abs() < 65504.0).then_some(x[0].f())
        });
    }
    add_bitcasts(&mut table, from);
    table.check();
}

#[test]
fn quantizing_rounds_flushes_and_overflows() {
    let values = [1.0, -1.5, 1.000_1, 1e-6, -1e-7, 2f64.powi(-14), 65504.0, 1e6, -1e6, f64::NAN];
    let mut table = Table::new(&[&Type::named("f32").floats(&values)]);
    table.each("OpQuantizeToF16 T# %a#", |x| Type::named("f16").float(x[0].f()).f());
    table.check();
}

#[test]
fn packing_and_unpacking() {
    let floats = Type::named("f32").floats(&[0.0, 0.25, -0.25, 0.75, 1.0, -1.0, 2.0, -3.0]);
    let halves = Type::named("u32").integers([0x3c00_c100, 0x0400_7bff, 0x8000_3555]);
    let doubles = Type::named("f64").floats(&[0.1, -1e300, 3.0]);
    let mut table = Table::new(&[&floats, &Type::named("i32").edges(), &halves, &doubles]);
    for (format, count, is_signed) in [
        ("Snorm4x8", 4, true),
        ("Unorm4x8", 4, false),
        ("Snorm2x16", 2, true),
        ("Unorm2x16", 2, false),
    ] {
        let field = Type::named(&format!("u{}", 32 / count));
        let scale = f64::from((1 << (field.bits - u32::from(is_signed))) - 1);
        let lowest = -f64::from(is_signed);
        table.whole(&format!("OpExtInst %i32 %glsl Pack{format} %ax{count}"), |x| {
            let scaled = |c: usize| (x[0][c].f().clamp(lowest, 1.0) * scale).round() as i64;
            let placed = |c| field.number(scaled(c) as u64).u() << (c * 32 / count);
            vec![(0..count).map(placed).sum::<i128>()]
        });
        table.whole(&format!("OpExtInst Tx{count} %glsl Unpack{format} %b"), |x| {
            let fields = (0..count).map(|c| field.number(x[1][0].bits >> (c * 32 / count)));
            let values = fields.map(|field| if is_signed { field.s() } else { field.u() });
            values.map(|value| Near((value as f64 / scale).max(-1.0))).collect::<Vec<Expected>>()
        });
    }
    let half = Type::named("f16");
    table.whole("OpExtInst %u32 %glsl PackHalf2x16 %ax2", |x| {
        vec![half.float(x[0][0].f()).u() | half.float(x[0][1].f()).u() << 16]
    });
    for text in ["OpExtInst Tx2 %glsl UnpackHalf2x16 %c", "OpBitcast %f16x2 %c"] {
        table.whole(text, |x| [0, 16].map(|shift| half.number(x[2][0].bits >> shift).f()).into());
    }
    table.whole("OpExtInst %i32x2 %glsl UnpackDouble2x32 %d", |x| {
        vec![x[3][0].u(), x[3][0].u() >> 32]
    });
    table.whole("OpExtInst %f64 %glsl PackDouble2x32 %cx2", |x| {
        vec![f64::from_bits(x[2][0].bits | x[2][1].bits << 32)]
    });
    table.check();
}
