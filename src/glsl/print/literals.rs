//! Numbers that read back to the same bits.

use std::fmt::Write;

use super::Printer;
use crate::glsl::plan::Planner;
use crate::ir::{Module, Op, Precedence, Scalar, Shape, Type, Value, half_to_f32, sign_extend};

/// The one float whose shortest decimal form becomes its neighbour when it is read as a double
/// first, as glslang does.
const MISREAD: u32 = 0x15ae_43fd;

/// A float that has no literal, or one that compilers may flush: it is printed as a cast of its bits.
fn needs_bits(scalar: Scalar, bits: u64) -> bool {
    match scalar {
        Scalar::F16 => !half_to_f32(bits as u16).is_finite(),
        Scalar::F32 => bits << 33 != 0 && !f32::from_bits(bits as u32).is_normal(),
        // glslang reads what is below 1e-300 as 0.
        Scalar::F64 => bits << 1 != 0 && !(1e-299..1e299).contains(&f64::from_bits(bits).abs()),
        _ => false,
    }
}

/// The literal starts with a minus sign.
pub(super) fn is_negative(ty: Type, bits: u64) -> bool {
    (ty.is_signed() || ty.is_float()) && bits >> (ty.bits() - 1) & 1 != 0
}

/// glslang takes neither a cast of bits nor an aggregate of specialisation constants for one.
/// `declared` has the answers for the constants that are declared before it.
pub(in crate::glsl) fn is_constant_expression(
    m: &Module,
    plan: &Planner,
    constant: Value,
    declared: &dyn Fn(Value) -> Option<bool>,
) -> bool {
    let is_so = |&part: &Value| {
        declared(part).unwrap_or_else(|| is_constant_expression(m, plan, part, declared))
    };
    match (m[constant].op, m.ty(constant).scalar()) {
        (Op::Literal, Some(scalar)) => !needs_bits(scalar, m[constant].immediate),
        (Op::Zero | Op::Construct, None) if has_lone_row(m, plan, m.ty(constant)) => false,
        (Op::Construct, _) if m[constant].is_literal() => m.args(constant).iter().all(is_so),
        _ => m[constant].is_literal() || m.ty(constant).is_scalar_or_vector(),
    }
}

fn has_lone_row(m: &Module, plan: &Planner, ty: Type) -> bool {
    match m.as_array(ty) {
        Some((element, _)) => plan.hides_row(m, ty) || has_lone_row(m, plan, element),
        None => m.members_of(ty).iter().any(|member| has_lone_row(m, plan, member.ty)),
    }
}

impl Printer<'_> {
    pub(super) fn literal(&mut self, ty: Type, bits: u64) {
        let scalar = ty.scalar().unwrap_or(Scalar::Bool);
        match scalar {
            Scalar::F32 if !needs_bits(scalar, bits) => self.float(f32::from_bits(bits as u32)),
            Scalar::Bool => self.put(if bits == 0 { "false" } else { "true" }),
            _ if scalar.is_integer() => self.integer(scalar, bits),
            _ if needs_bits(scalar, bits) => {
                let _ = match scalar {
                    Scalar::F64 => write!(
                        self.out,
                        "packDouble2x32(uvec2({:#x}u, {:#x}u))",
                        bits as u32,
                        bits >> 32
                    ),
                    Scalar::F32 => write!(self.out, "uintBitsToFloat({bits:#010x}u)"),
                    _ => write!(
                        self.out,
                        "float16_t(uintBitsToFloat({:#010x}u))",
                        half_to_f32(bits as u16).to_bits()
                    ),
                };
            }
            Scalar::F16 => {
                // As a double it is exact, and glslang rounds halves towards zero.
                self.put(ryu::Buffer::new().format_finite(f64::from(half_to_f32(bits as u16))));
                self.put("hf");
            }
            _ => {
                // NVIDIA's compiler misreads the shortest form of one that is not exact.
                let value = f64::from_bits(bits);
                if value.abs() < 1e9 && (value * 1024.0).fract() == 0.0 {
                    self.put(ryu::Buffer::new().format_finite(value));
                } else {
                    let _ = write!(self.out, "{value:.16e}");
                }
                self.put("lf");
            }
        }
    }

    /// The default of a specialisation constant, which must be a constant expression.
    pub(super) fn default_literal(&mut self, ty: Type, bits: u64) {
        let value = match ty.scalar() {
            Some(Scalar::F16) => half_to_f32(bits as u16).into(),
            Some(Scalar::F32) => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        };
        if !ty.scalar().is_some_and(|scalar| needs_bits(scalar, bits)) {
            return self.literal(ty, bits);
        }
        self.ty(ty);
        let _ = match value {
            _ if value.is_nan() => write!(self.out, "(0.0 / 0.0)"),
            _ if value.is_infinite() => write!(self.out, "({:.1} / 0.0)", value.signum()),
            _ => write!(self.out, "({value:e}{})", if ty.bits() == 64 { "lf" } else { "" }),
        };
    }

    fn float(&mut self, value: f32) {
        let whole = value as u16;
        if f32::from(whole).to_bits() == value.to_bits() {
            self.small_number(whole.into());
            self.put(".0");
        } else if value.abs().to_bits() == MISREAD {
            let _ = write!(self.out, "{value:.8e}");
        } else {
            self.put(ryu::Buffer::new().format_finite(value));
        }
    }

    fn integer(&mut self, scalar: Scalar, bits: u64) {
        let (width, is_signed) = (scalar.bits(), scalar.is_signed());
        // The least one is not the negation of anything, and 8-bit ones have no suffix.
        let needs_cast = width == 8 || is_signed && bits == 1 << (width - 1);
        if needs_cast {
            self.ty(Type::vector(scalar, 1));
            self.out.push('(');
        }
        let is_mask = bits > 0xffff && !bits.is_multiple_of(10)
            || bits >= 0xff && bits.wrapping_add(1).is_power_of_two();
        if is_signed && (!needs_cast || width == 8) {
            self.number(sign_extend(bits, width));
        } else if is_signed || is_mask {
            let _ = write!(self.out, "{bits:#x}u");
        } else {
            self.number(bits);
            self.out.push('u');
        }
        self.put(match width {
            16 => "s",
            64 => "l",
            _ => "",
        });
        if needs_cast {
            self.out.push(')');
        }
    }

    /// A constant that names no table, since a uniform is declared before those.
    pub fn in_full(&mut self, constant: Value) {
        let (m, ty) = (self.m, self.m.ty(constant));
        match m[constant].op {
            _ if ty.is_numeric() || self.is_full() => self.value(constant),
            Op::Construct if !m.args(constant).is_empty() => {
                self.ty(ty);
                self.out.push('(');
                self.list(m.args(constant), |printer, &part| printer.in_full(part));
                self.out.push(')');
            }
            _ => self.definition(constant, Precedence::Conditional),
        }
    }

    pub fn zero(&mut self, ty: Type) {
        if ty.is_scalar() {
            return self.literal(ty, 0);
        }
        self.ty(ty);
        self.out.push('(');
        match self.m.shape(ty) {
            Shape::Array { element, .. } if self.plan.hides_row(self.m, ty) => {
                self.put("(0, ");
                self.zero(element);
                self.put(")");
            }
            Shape::Array { element, length } => {
                self.list(0..length.count().unwrap_or(1), |printer, _| printer.zero(element))
            }
            Shape::Struct { members, .. } if members.is_empty() => self.put("0"),
            Shape::Struct { .. } => {
                self.list(self.m.members_of(ty), |printer, member| printer.zero(member.ty))
            }
            Shape::Address(_) => self.put("uvec2(0u)"),
            _ => self.literal(ty.component(), 0),
        }
        self.out.push(')');
    }
}

#[cfg(test)]
mod tests {
    use super::MISREAD;

    fn through_double(text: &str) -> u32 {
        (text.parse::<f64>().unwrap() as f32).to_bits()
    }

    #[test]
    fn the_misread_float_needs_nine_digits() {
        let value = f32::from_bits(MISREAD);
        assert_ne!(through_double(ryu::Buffer::new().format(value)), MISREAD);
        assert_eq!(through_double(&format!("{value:.8e}")), MISREAD);
    }
}
