//! Each method of the builder means what it says. The rows behind them have their edge values elsewhere.

use crate::builder::{Builder, FloatMode, Operand, Parameter, Type, Value};
use crate::oracle::kit::Case;
use crate::{Rounding, Stage};

/// A shader that stores results one after another.
struct Sheet {
    b: Builder,
    /// Whether operands are literals, which fold, or come from a buffer.
    folds: bool,
    operands: Vec<u32>,
    wanted: Vec<u32>,
}

impl Sheet {
    fn operand(&mut self, bits: u32, ty: Type) -> Value {
        self.operands.push(bits);
        let loaded = self.b.storage_memory(1, 4 * (self.operands.len() as u32 - 1), Type::UINT);
        self.b.bitcast(if self.folds { Operand::from(bits) } else { loaded.into() }, ty)
    }

    fn float(&mut self, number: f32) -> Value {
        self.operand(number.to_bits(), Type::FLOAT)
    }

    fn int(&mut self, number: i32) -> Value {
        self.operand(number as u32, Type::INT)
    }

    fn uint(&mut self, number: u32) -> Value {
        self.operand(number, Type::UINT)
    }

    fn expect(&mut self, result: impl Fn(&Builder) -> Value, bits: u32) {
        let b = &self.b;
        b.set(b.storage_memory(0, 4 * self.wanted.len() as u32, Type::UINT), b.as_uint(result(b)));
        self.wanted.push(bits);
    }

    fn expect_float(&mut self, result: impl Fn(&Builder) -> Value, number: f32) {
        self.expect(result, number.to_bits());
    }

    /// To a hundredth.
    fn expect_near(&mut self, result: impl Fn(&Builder) -> Value, number: f32) {
        let hundredths = |b: &Builder| b.convert(b.round_even(b.mul(result(b), 100.0)), Type::INT);
        self.expect(hundredths, (number * 100.0).round() as i32 as u32);
    }

    fn expect_truth(&mut self, result: impl Fn(&Builder) -> Value, truth: bool) {
        self.expect(result, if truth { !0 } else { 0 });
    }
}

fn check(fill: impl Fn(&mut Sheet)) {
    for folds in [false, true] {
        let b = Builder::new(Stage::Compute);
        b.set_workgroup_size([1; 3]);
        let mut sheet = Sheet { b, folds, operands: vec![0], wanted: Vec::new() };
        fill(&mut sheet);
        let Sheet { b, operands, wanted, .. } = sheet;
        let case = Case::module(b.finish().unwrap()).storage(1, &operands);
        case.storage(0, &vec![0xdead_u32; wanted.len()]).expect(0, &wanted).check();
    }
}

#[test]
fn integers() {
    check(|s| {
        let (x, y, u, count) = (s.int(-7), s.int(3), s.uint(0xf000_0010), s.uint(33));
        s.expect(|b| b.add(x, y), -4i32 as u32);
        s.expect(|b| b.sub(x, y), -10i32 as u32);
        s.expect(|b| b.mul(x, y), -21i32 as u32);
        s.expect(|b| b.div(x, y), -2i32 as u32);
        s.expect(|b| b.rem(x, y), -1i32 as u32);
        s.expect(|b| b.modulo(x, y), 2);
        s.expect(|b| b.modulo(u, 7), 0xf000_0010 % 7);
        s.expect(|b| b.mul_high(x, y), !0);
        s.expect(|b| b.mul_high(u, 16), 15);
        s.expect(|b| b.neg(x), 7);
        s.expect(|b| b.abs(x), 7);
        s.expect(|b| b.min(x, y), -7i32 as u32);
        s.expect(|b| b.max(u, 5), 0xf000_0010);
        s.expect(|b| b.clamp(x, -2, y), -2i32 as u32);
        s.expect(|b| b.bit_not(x), 6);
        s.expect(|b| b.bit_and(x, y), 1);
        s.expect(|b| b.bit_or(u, 1), 0xf000_0011);
        s.expect(|b| b.bit_xor(x, y), -6i32 as u32);
        s.expect(|b| b.shift_left(y, count), 6);
        s.expect(|b| b.shift_right(x, count), -4i32 as u32);
        s.expect(|b| b.shift_right(u, count), 0x7800_0008);
        s.expect(|b| b.shift_left_clamped(y, count), 0);
        s.expect(|b| b.shift_right_clamped(x, count), !0);
        s.expect(|b| b.insert_field(u, 0xab, 8, count), 0xab10);
        s.expect(|b| b.extract_field(u, 28, y), 7);
        s.expect(|b| b.extract_field(x, 1, y), -4i32 as u32);
        s.expect(|b| b.reverse_bits(u), 0x0800_000f);
        s.expect(|b| b.count_bits(u), 5);
        s.expect(|b| b.find_lsb(u), 4);
        s.expect(|b| b.find_msb(u), 31);
        s.expect(|b| b.find_msb(x), 2);
    });
}

#[test]
fn flags_of_a_sum() {
    check(|s| {
        let edges = [0, 1, 0x7fff_ffff, 0x8000_0000, !0u32];
        let operands = edges.map(|bits| (bits, s.uint(bits)));
        let truths = [0, 1].map(|bit| (bit, s.uint(bit)));
        for (at, &(x, left)) in operands.iter().enumerate() {
            for (&(y, right), (carry, carry_in)) in
                operands[at..].iter().flat_map(|y| truths.map(|it| (y, it)))
            {
                let unsigned = u64::from(x) + u64::from(y) + u64::from(carry);
                let signed = i64::from(x as i32) + i64::from(y as i32) + i64::from(carry);
                let flags = [
                    unsigned as u32 == 0,
                    (unsigned as i32) < 0,
                    unsigned >> 32 != 0,
                    i32::try_from(signed).is_err(),
                ];
                let sum = s.b.add_with_flags(left, right, s.b.as_bool(carry_in));
                let found = [sum.zero, sum.sign, sum.carry, sum.overflow];
                let packed = |b: &Builder| {
                    found.iter().fold(sum.value, |all, &flag| {
                        b.add(b.mul(all, 3), b.select(flag, 1u32, 0u32))
                    })
                };
                s.expect(
                    packed,
                    flags.iter().fold(unsigned as u32, |all, &flag| {
                        all.wrapping_mul(3).wrapping_add(flag.into())
                    }),
                );
            }
        }
    });
}

#[test]
fn floats() {
    check(|s| {
        let (x, y, nan) = (s.float(-2.5), s.float(4.0), s.float(f32::NAN));
        s.expect_float(|b| b.add(x, y), 1.5);
        s.expect_float(|b| b.sub(x, y), -6.5);
        s.expect_float(|b| b.mul(x, 2), -5.0);
        s.expect_float(|b| b.abs(b.neg(y)), 4.0);
        s.expect_float(|b| b.clamp(x, -1.0, y), -1.0);
        s.expect_float(|b| b.number_min(nan, y), 4.0);
        s.expect_float(|b| b.number_max(x, nan), -2.5);
        s.expect_float(|b| b.number_clamp(nan, x, y), -2.5);
        s.expect_float(|b| b.saturate(y), 1.0);
        s.expect_float(|b| b.saturate(nan), 0.0);
        s.expect_float(|b| b.round_even(x), -2.0);
        s.expect_float(|b| b.floor(x), -3.0);
        s.expect_float(|b| b.ceil(b.neg(x)), 3.0);
        s.expect_float(|b| b.trunc(x), -2.0);
        s.expect_float(|b| b.fract(x), 0.5);
        s.expect_near(|b| b.div(y, x), -1.6);
        s.expect_near(|b| b.rcp(y), 0.25);
        s.expect_near(|b| b.rem(x, 2), -0.5);
        s.expect_near(|b| b.modulo(x, 2), 1.5);
        s.expect_near(|b| b.fma(x, y, 1), -9.0);
        s.expect_near(|b| b.sqrt(y), 2.0);
        s.expect_near(|b| b.rsqrt(y), 0.5);
        s.expect_near(|b| b.sin(x), (-2.5f32).sin());
        s.expect_near(|b| b.cos(x), (-2.5f32).cos());
        s.expect_near(|b| b.exp2(y), 16.0);
        s.expect_near(|b| b.log2(y), 2.0);
        s.expect_near(|b| b.pow(y, 1.5), 8.0);
        s.expect_near(|b| b.dot(b.construct(Type::VEC2, [x, y]), 2.0), 3.0);
    });
}

#[test]
fn comparisons_and_truths() {
    type Compare = fn(&Builder, Value, Value) -> Value;
    // For less, equal, greater and unordered operands.
    let relations: [(Compare, &str); 12] = [
        (|b, x, y| b.equal(x, y), "0100"),
        (|b, x, y| b.not_equal(x, y), "1011"),
        (|b, x, y| b.less(x, y), "1000"),
        (|b, x, y| b.less_equal(x, y), "1100"),
        (|b, x, y| b.greater(x, y), "0010"),
        (|b, x, y| b.greater_equal(x, y), "0110"),
        (|b, x, y| b.ordered_not_equal(x, y), "1010"),
        (|b, x, y| b.unordered_equal(x, y), "0101"),
        (|b, x, y| b.unordered_less(x, y), "1001"),
        (|b, x, y| b.unordered_less_equal(x, y), "1101"),
        (|b, x, y| b.unordered_greater(x, y), "0011"),
        (|b, x, y| b.unordered_greater_equal(x, y), "0111"),
    ];
    check(|s| {
        let (one, others) = (s.float(1.0), [0.0, 1.0, f32::INFINITY, f32::NAN].map(|x| s.float(x)));
        for (compare, outcomes) in relations {
            for (x, outcome) in others.into_iter().zip(outcomes.chars()) {
                s.expect_truth(|b| compare(b, x, one), outcome == '1');
            }
        }
        let (yes, no) = (s.b.is_nan(others[3]), s.b.is_infinite(one));
        let both = s.b.construct(Type::BOOL.vector(2), [yes, no]);
        s.expect_truth(|b| b.and(yes, no), false);
        s.expect_truth(|b| b.or(yes, no), true);
        s.expect_truth(|b| b.xor(yes, b.not(no)), false);
        s.expect_truth(|b| b.any(b.and(both, b.not(both))), false);
        s.expect_truth(|b| b.extract(b.and(both, yes), 0), true);
        s.expect_truth(|b| b.all(b.or(both, b.not(both))), true);
        s.expect_truth(|b| b.extract(b.or(no, both), 1), false);
        s.expect_truth(|b| b.extract(b.xor(both, true), 1), true);
        let registers = [s.b.register(), s.b.register()];
        registers.into_iter().zip([1, 2]).for_each(|(register, bits)| s.b.set(register, bits));
        s.expect_truth(|b| b.xor(registers[0], registers[1]), false);
        s.expect_truth(|b| b.any(both), true);
        s.expect_truth(|b| b.all(both), false);
    });
}

#[test]
fn float_modes() {
    let mode = |change: fn(&mut FloatMode)| {
        let mut mode = FloatMode::default();
        change(&mut mode);
        mode
    };
    check(|s| {
        let (one, tiny, infinity) = (s.float(1.0), s.float(1e-10), s.float(f32::INFINITY));
        let (zero, denormal, near) = (s.float(0.0), s.float(-1e-40), s.float(1.0 + f32::EPSILON));
        s.expect_float(
            |b| b.fused_fma(near, near, -1.0 - 2.0 * f32::EPSILON),
            f32::EPSILON * f32::EPSILON,
        );
        s.b.set_float_mode(mode(|mode| mode.rounding = Rounding::Up));
        s.expect_float(|b| b.add(one, tiny), 1f32.next_up());
        s.expect_float(|b| b.mul(near, near), 1.0 + 3.0 * f32::EPSILON);
        s.b.set_float_mode(mode(|mode| mode.rounding = Rounding::Zero));
        s.expect_float(|b| b.sub(one, tiny), 1f32.next_down());
        s.expect_float(|b| b.fma(one, -1.0, tiny), (-1f32).next_up());
        s.b.set_float_mode(mode(|mode| mode.flush_denormals = true));
        s.expect_float(|b| b.neg(denormal), 0.0);
        s.expect_truth(|b| b.less(denormal, zero), false);
        s.expect(|b| b.pack_halves(denormal, Rounding::Down), 0x8000_8000);
        s.b.set_float_mode(mode(|mode| mode.zero_wins = true));
        s.expect_float(|b| b.mul(infinity, zero), 0.0);
        s.expect_near(|b| b.fma(zero, infinity, one), 1.0);
        s.b.set_float_mode(mode(|mode| mode.precise = true));
        s.expect_float(|b| b.sub(b.add(tiny, one), one), 0.0);
    });
}

#[test]
fn conversions() {
    check(|s| {
        let (x, large, nan, odd) =
            (s.float(-2.5), s.float(3e9), s.float(f32::NAN), s.int(0x0100_0181));
        s.expect(|b| b.convert(x, Type::INT), -2i32 as u32);
        s.expect(|b| b.convert(odd, Type::INT8), -127i32 as u32);
        s.expect(|b| b.convert(odd, Type::UINT16), 0x181);
        for (rounding, whole) in Rounding::ALL.into_iter().zip([-2, -3, -2, -2i32]) {
            s.expect(|b| b.convert_exactly(x, Type::INT, rounding), whole as u32);
        }
        s.expect(|b| b.convert_exactly(b.neg(x), Type::INT, Rounding::Up), 3);
        s.expect(|b| b.convert_exactly(large, Type::INT, Rounding::Zero), i32::MAX as u32);
        s.expect(|b| b.convert_exactly(x, Type::UINT, Rounding::Zero), 0);
        s.expect(|b| b.convert_exactly(nan, Type::INT, Rounding::Down), 0);
        s.expect(|b| b.convert_exactly(odd, Type::UINT8, Rounding::Zero), 255);
        s.expect_float(|b| b.convert_exactly(odd, Type::FLOAT, Rounding::Up), 0x0100_0182 as f32);

        let halves = s.uint(0xc000_3e00);
        s.expect(
            |b| b.pack_halves(b.mul(b.unpack_halves(halves), 2.0), Rounding::Zero),
            0xc400_4200,
        );
        let least = s.uint(0x8001_0000);
        s.expect_float(|b| b.extract(b.unpack_halves(least), 1), -(2f32.powi(-24)));
        s.expect(|b| b.fma_halves(halves, halves, halves), 0x4000_4380);
        let words = s.b.construct(Type::UVEC2, [halves, s.b.as_uint(odd)]);
        let high = |b: &Builder, wide: Value| b.extract(b.bitcast(wide, Type::UVEC2), 1);
        s.expect(|b| high(b, b.add(b.bitcast(words, Type::INT64), 1i64 << 30)), 0x0100_0182);
        s.expect(|b| high(b, b.shift_left(b.bitcast(words, Type::UINT64), 36)), 0x0003_e000);
        s.expect(
            |b| high(b, b.mul(b.convert(x, Type::DOUBLE), 2.0)),
            ((-5f64).to_bits() >> 32) as u32,
        );
    });
}

#[test]
fn numbers_are_rounded_once_to_the_nearest() {
    check(|s| {
        let step = 2f64.powi(-10);
        for (number, half) in [
            (1.0 + 0.5 * step, 1.0),
            (1.0 + 0.500_000_001 * step, 1.0 + step),
            (1.0 + 1.5 * step, 1.0 + 2.0 * step),
            (2.0 - 0.25 * step, 2.0),
            (-65519.0, -65504.0),
            (0.999_9 * 2f64.powi(-14), 2f64.powi(-14)),
            (f64::INFINITY, f64::INFINITY),
        ] {
            s.expect_float(|b| b.convert(b.constant(Type::HALF, number), Type::FLOAT), half as f32);
        }
        s.expect(|b| b.constant(Type::FLOAT, (1u64 << 60) + (1 << 36) + 1), 0x5d80_0001);
    });
}

#[test]
fn variables_and_composites() {
    check(|s| {
        let (two, seven) = (s.int(2), s.int(7));
        let vector =
            s.b.construct(Type::IVEC4, [Operand::from(1), seven.into(), 3.into(), two.into()]);
        s.expect(|b| b.extract(vector, two), 3);
        s.expect(|b| b.extract(b.swizzle(vector, &[3, 1]), 1), 7);
        s.expect(|b| b.extract(b.insert(vector, two, 9), 2), 9);
        s.expect(|b| b.extract(b.insert(vector, 0, seven), 0), 7);
        s.expect(|b| b.extract(b.undefined(Type::INT.array(3)), two), 0);
        let table = s.b.variable("table", Type::INT.array(3));
        s.b.set(table, s.b.construct(Type::INT.array(3), [4, 5, 6]));
        s.b.set(s.b.element(table, two), seven);
        s.expect(|b| b.add(b.element(table, 2), b.element(table, 1)), 12);
    });
}

#[test]
fn functions() {
    check(|s| {
        let (five, b) = (s.int(5), &s.b);
        let parameters = [
            Parameter::input("x", Type::INT),
            Parameter::output("half", Type::FLOAT),
            Parameter::in_out("sum", Type::INT),
        ];
        let (split, calls) = (
            b.function("split", &parameters, Some(Type::INT)),
            b.global_variable("calls", Type::INT),
        );
        let (half, sum, untouched) = (b.register(), b.variable("sum", Type::INT), b.register());
        b.set(sum, 100);
        b.set(untouched, 9.0);
        let first = b.call(split, &[five.into(), half.into(), sum.into()]);
        b.begin_function(split);
        let [x, out, total] = [0, 1, 2].map(|index| b.parameter(index));
        b.set(calls, b.add(calls, 1));
        b.when(b.equal(x, 0), || b.ret_value(-1));
        b.set(out, b.mul(b.convert(x, Type::FLOAT), 0.5));
        b.set(total, b.add(total, x));
        b.ret_value(b.mul(x, x));
        b.end_function();
        let second = b.call(split, &[0.into(), untouched.into(), calls.into()]);
        s.expect(|_| first, 25);
        s.expect(|_| second, !0);
        s.expect_float(|b| b.get(half), 2.5);
        s.expect(|b| b.get(sum), 105);
        // An output starts as 0, and an argument is copied back over what the function did to it.
        s.expect(|b| b.get(untouched), 0);
        s.expect(|b| b.get(calls), 1);
    });
}
