//! Values and places as expressions.

use super::Writer;
use super::names::spelled;
use crate::ir::{
    Bytes, Flags, Inst, Lanes, Memory, Name, Op, Scalar, TextureArgs, Type, Value, half_to_f32,
    sign_extend,
};
use crate::text::lexer;
use crate::text::words::{self, ATTRIBUTES, INFIXES, LANES, PREFIXES, ROUNDINGS, SPACES, word_for};

/// How tightly an expression binds; infix operators are below all of these.
const PREFIXED: u32 = 10;
const TYPED: u32 = 11;
const WHOLE: u32 = 12;
/// Larger structs are indexed by number, since finding a member by name takes a search.
const MOST_NAMED_MEMBERS: usize = 1 << 10;

type Text = (String, u32);

fn at_least((text, binding): Text, needed: u32) -> String {
    if binding < needed { format!("({text})") } else { text }
}

pub(super) fn lanes_text(lanes: Lanes) -> String {
    lanes.iter().map(|lane| &LANES[lane as usize..=lane as usize]).collect()
}

/// The shortest digits that give the same bits back.
fn float_text(scalar: Scalar, bits: u64) -> String {
    let text = match scalar {
        Scalar::F16 => format!("{:?}", half_to_f32(bits as u16)),
        Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        _ => format!("{:?}", f64::from_bits(bits)),
    };
    if text == "NaN" { format!("{bits:#x}") } else { text }
}

impl Writer<'_> {
    /// `in_precise`: it stands inside `precise(..)`.
    pub(super) fn operand(&self, value: Value, in_precise: bool) -> Text {
        match self.m.literal_bits(value) {
            Some(bits) => self.literal(self.m.ty(value), bits),
            None if self.is_inline[value] => self.definition(value, in_precise),
            None => (self.word(value).into(), WHOLE),
        }
    }

    /// An operand that a `.` or a `[` follows.
    pub(super) fn base(&self, value: Value, in_precise: bool) -> String {
        at_least(self.operand(value, in_precise), WHOLE)
    }

    fn literal(&self, ty: Type, bits: u64) -> Text {
        let scalar = ty.scalar().unwrap_or(Scalar::U64);
        let digits = match scalar {
            Scalar::Bool => return ((bits != 0).to_string(), WHOLE),
            _ if scalar.is_float() => float_text(scalar, bits),
            _ if scalar.is_signed() => sign_extend(bits, scalar.bits()).to_string(),
            _ if bits > 0xffff => format!("{bits:#x}"),
            _ => bits.to_string(),
        };
        match scalar {
            Scalar::U32 => (digits + "u", TYPED),
            Scalar::I32 | Scalar::F32 if !digits.starts_with("0x") => (digits, TYPED),
            _ => (format!("{digits}:{}", self.ty(ty)), TYPED),
        }
    }

    /// The register of a `Read` or a `Write`, with its components.
    pub(super) fn register(&self, value: Value) -> String {
        let (register, lanes) = (self.m.arg(value, 0), self.m.lanes(value));
        match lanes == Lanes::range(0, self.m.ty(register).rows()) {
            true => self.word(register).into(),
            false => format!("{}.{}", self.word(register), lanes_text(lanes)),
        }
    }

    /// What an instruction computes, with its flags. Those that it does not write follow from
    /// where it stands, or serve only while a graph is being structured.
    pub(super) fn definition(&self, value: Value, in_precise: bool) -> Text {
        let Inst {
            op: _,
            flags,
            arg_count: _,
            ty: _,
            first_arg: _,
            name: _,
            position: _,
            immediate: _,
        } = self.m[value];
        let is_precise = flags.contains(Flags::PRECISE) && !in_precise;
        let text = self.unmarked(value, in_precise || is_precise);
        match flags.contains(Flags::NON_UNIFORM) {
            true => (format!("non_uniform({})", text.0), WHOLE),
            false if is_precise => (format!("precise({})", text.0), WHOLE),
            false => text,
        }
    }

    fn unmarked(&self, value: Value, in_precise: bool) -> Text {
        let (m, inst, args) = (self.m, &self.m[value], self.m.args(value));
        let operand = |index: usize| self.operand(args[index], in_precise);
        let is_inline_load = |value: Value| m[value].op == Op::Load && self.is_inline[value];
        if let Some(&(symbol, (_, binding))) = INFIXES.iter().find(|infix| infix.1.0 == inst.op) {
            let (left, right) = (at_least(operand(0), binding), at_least(operand(1), binding + 1));
            return (format!("{left} {symbol} {right}"), binding);
        }
        // A minus before a number would make a literal.
        if let Some(&(symbol, _)) = PREFIXES.iter().find(|prefix| prefix.1 == inst.op)
            && m[args[0]].op != Op::Literal
        {
            return (format!("{symbol}{}", at_least(operand(0), TYPED)), PREFIXED);
        }
        let text = match inst.op {
            Op::Load => return operand(0),
            Op::Read => {
                return (
                    format!("{}:{}", self.register(value), self.ty(inst.ty.component())),
                    TYPED,
                );
            }
            Op::Access => {
                let steps = m.steps(value).map(|(ty, index)| self.step(ty, index, in_precise));
                self.base(args[0], in_precise) + &steps.collect::<String>()
            }
            Op::Extract => {
                let (ty, index) = (m.ty(args[0]), inst.immediate as u32);
                let step = self.named_step(ty, index).unwrap_or_else(|| format!("[{index}]"));
                match is_inline_load(args[0]) {
                    true => format!("load({}){step}", operand(0).0),
                    false => self.base(args[0], in_precise) + &step,
                }
            }
            Op::Swizzle if m.lanes(value).count() > 1 => {
                format!("{}.{}", self.base(args[0], in_precise), lanes_text(m.lanes(value)))
            }
            _ => return self.application(value, in_precise),
        };
        (text, WHOLE)
    }

    fn named_step(&self, ty: Type, index: u32) -> Option<String> {
        if ty.is_vector() {
            return Some(format!(".{}", lanes_text(Lanes::default().and(index))));
        }
        let members = Some(self.m.members_of(ty)).filter(|it| it.len() <= MOST_NAMED_MEMBERS)?;
        let name = self.m.text(members.get(index as usize)?.name);
        let is_first = members[..index as usize].iter().all(|it| self.m.text(it.name) != name);
        (is_first && !name.is_empty() && name != "goto").then(|| format!(".{}", spelled(name)))
    }

    /// A member's name stands for a signed index, and a component's for an unsigned one.
    fn step(&self, ty: Type, index: Value, in_precise: bool) -> String {
        let usual = if ty.is_vector() { Type::UINT } else { Type::INT };
        let known = self.m.literal_bits(index).filter(|_| self.m.ty(index) == usual);
        known
            .and_then(|bits| self.named_step(ty, bits as u32))
            .unwrap_or_else(|| format!("[{}]", self.operand(index, in_precise).0))
    }

    /// A name, and operands in parentheses.
    fn application(&self, value: Value, in_precise: bool) -> Text {
        let (m, inst, args) = (self.m, &self.m[value], self.m.args(value));
        let mut parts: Vec<_> = args.iter().map(|&arg| self.operand(arg, in_precise).0).collect();
        let mut head = inst.op.row().name.to_string();
        let mut ty = (words::needs_type(inst.op) || inst.op == Op::Pair).then_some(inst.ty);
        // The short form of a vector would make a constant of this instruction.
        let would_be_constant = !inst.is_constant() && args.iter().all(|&arg| m[arg].is_constant());
        match inst.op {
            Op::Call => head = format!("call {}", self.names.functions[&m.callee(value)]),
            op if op.calls_helper() => head = format!("call {}", m.called_helper(value).name()),
            Op::Construct if inst.ty.is_numeric() && !would_be_constant => {
                (head, ty) = (self.ty(inst.ty), None)
            }
            Op::Specialization => parts.insert(0, inst.immediate.to_string()),
            Op::Swizzle | Op::StoreLanes => parts.insert(1, lanes_text(m.lanes(value))),
            Op::Print => parts.insert(0, lexer::quoted(m.text(Name(inst.immediate as u32)))),
            Op::Attribute => parts.insert(0, word_for(ATTRIBUTES, m.attributes(value)).into()),
            Op::Handle => {
                parts.extend(words::flag_words(Memory::from_bits_truncate(inst.immediate as u8)))
            }
            Op::Bytes => {
                let Bytes { space, narrow } = m.bytes(value);
                parts.insert(0, word_for(SPACES, space).into());
                let narrow = narrow.and_then(|bits| Scalar::integer(bits, inst.ty.is_signed()));
                ty = narrow.map(|scalar| Type::vector(scalar, 1)).or(ty);
            }
            op if op.is_texture() || op == Op::Texel => {
                let names =
                    (0..).zip(TextureArgs::NAMES).filter(|it| inst.immediate >> it.0 & 1 != 0);
                for (part, (_, name)) in parts[1..].iter_mut().zip(names).filter(|it| it.1.0 != 0) {
                    *part = format!("{name} = {part}");
                }
            }
            op if words::takes_rounding(op) => {
                parts[args.len() - 1] =
                    word_for(ROUNDINGS, m.rounding(args[args.len() - 1])).into();
            }
            _ => {}
        }
        let text = format!("{head}({})", parts.join(", "));
        match ty {
            Some(ty) => (format!("{text}:{}", self.ty(ty)), TYPED),
            None => (text, WHOLE),
        }
    }
}
