//! Numbers, which take their type from where they stand.

use super::Reader;
use super::syntax::Guess;
use crate::error::{Result, ensure, error, refuse};
use crate::ir::{Scalar, Type, Value, nearest_half};

fn hex_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or(text.strip_prefix("0X"))
}

pub(super) fn whole_number(text: &str) -> Option<u64> {
    let digits = text.replace('_', "");
    hex_digits(&digits).map_or(digits.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
}

/// `None` for a number with a `u`, which has a type of its own.
pub(super) fn guess(text: &str, is_negative: bool) -> Option<Guess> {
    match whole_number(text) {
        _ if text.ends_with(['u', 'U']) => None,
        None => Some(Guess::Float),
        Some(_) if is_negative => Some(Guess::Negative),
        Some(number) if number > i32::MAX as u64 || hex_digits(text).is_some() => Some(Guess::Word),
        Some(_) => Some(Guess::Integer),
    }
}

fn float_bits(text: &str, scalar: Scalar) -> Result<u64> {
    let digits = text.replace('_', "");
    let not_a_number = |_| error!(Invalid, "`{text}` is not a number");
    let (bits, infinity) = match scalar {
        Scalar::F32 => (digits.parse::<f32>().map_err(not_a_number)?.to_bits().into(), 0xff << 23),
        Scalar::F64 => (digits.parse::<f64>().map_err(not_a_number)?.to_bits(), 0x7ff << 52),
        _ => (nearest_half(digits.parse().map_err(not_a_number)?).into(), 0x1f << 10),
    };
    match text {
        // The highest bit of the fraction makes it quiet.
        "nan" => Ok(infinity | infinity >> 1),
        "inf" => Ok(infinity),
        _ if bits == infinity => {
            refuse!(Invalid, "`{text}` is too large for a {}-bit float", scalar.bits())
        }
        _ => Ok(bits),
    }
}

impl Reader<'_> {
    /// A hexadecimal number gives bits, whatever the type. A vector gets it in each component.
    pub(super) fn literal(
        &mut self,
        text: &str,
        is_negative: bool,
        hint: Option<Type>,
    ) -> Result<Value> {
        let (digits, ty) = match guess(text, is_negative) {
            Some(guess) => (text, hint.unwrap_or(guess.ty())),
            None => {
                let fitting = hint.filter(|hint| hint.component() == Type::UINT);
                (&text[..text.len() - 1], fitting.unwrap_or(Type::UINT))
            }
        };
        let scalar = ty.scalar().filter(|&scalar| scalar != Scalar::Bool && !ty.is_matrix());
        let Some(scalar) = scalar else {
            refuse!(Invalid, "a number where {} is needed", self.m.describe(ty))
        };
        let (sign_bit, is_hex) = (1u64 << (scalar.bits() - 1), hex_digits(digits).is_some());
        if scalar.is_float() && !is_hex {
            let bits = float_bits(digits, scalar)? | if is_negative { sign_bit } else { 0 };
            return Ok(self.m.splat_literal(ty, bits));
        }
        let Some(number) = whole_number(digits) else {
            refuse!(Invalid, "`{text}` where {} is needed", self.m.describe(ty))
        };
        let fits = match is_negative {
            true => scalar.is_signed() && number <= sign_bit,
            false if scalar.is_signed() && !is_hex => number < sign_bit,
            false => number >> 1 < sign_bit,
        };
        let minus = if is_negative { "-" } else { "" };
        ensure!(fits, "`{minus}{text}` does not fit {}", self.m.describe(ty.component()));
        Ok(self.m.splat_literal(ty, if is_negative { number.wrapping_neg() } else { number }))
    }
}
