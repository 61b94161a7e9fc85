//! Expressions, with the parentheses that a reader needs.

use super::Printer;
use super::literals::is_negative;
use crate::glsl::helpers::for_each_index;
use crate::glsl::plan::Form;
use crate::ir::{Inst, Lanes, Name, Op, Precedence, Scalar, Spelling, Type, Value};

impl Printer<'_> {
    /// A value where nothing binds to it.
    #[inline]
    pub fn value(&mut self, value: Value) {
        self.operand(value, Precedence::Conditional);
    }

    /// A value, in parentheses unless it binds at least as tightly as `least`.
    pub(super) fn operand(&mut self, mut value: Value, mut least: Precedence) {
        loop {
            let holder =
                if let Form::Stored(variable) = self.plan.form(value) { variable } else { value };
            if self.names.has_name(holder) {
                return self.named(holder);
            }
            match self.m[value].op {
                Op::Load => (value, least) = (self.m.arg(value, 0), Precedence::Postfix),
                _ => return self.definition(value, least),
            }
        }
    }

    #[inline(never)]
    fn named(&mut self, value: Value) {
        self.name(value);
    }

    /// The instruction, if its text stands at its uses.
    pub(super) fn folded(&self, value: Value) -> Option<Op> {
        (self.plan.form(value) == Form::Folded && !self.names.has_name(value))
            .then(|| self.m[value].op)
    }

    #[inline(always)]
    fn enclosed(&mut self, own: Precedence, least: Precedence, print: impl FnOnce(&mut Self)) {
        if own < least {
            self.out.push('(');
        }
        print(self);
        if own < least {
            self.out.push(')');
        }
    }

    pub(super) fn call(&mut self, function: &str, args: &[Value]) {
        self.put(function);
        self.out.push('(');
        self.list(args, |printer, &arg| printer.value(arg));
        self.out.push(')');
    }

    /// What computes a value, whether or not it has a name.
    #[inline(always)]
    pub fn definition(&mut self, value: Value, least: Precedence) {
        let op = self.m[value].op;
        match op.row().spelling {
            _ if op == Op::Access => self.access(value),
            _ if op == Op::Extract => self.extract(value),
            _ if op == Op::Literal => self.signed_literal(value, least),
            Spelling::Special => self.special(value, least),
            Spelling::Infix(symbol, own) => self.infix(value, symbol, own, least),
            _ => self.spelled(value, least),
        }
    }

    #[inline(never)]
    fn extract(&mut self, value: Value) {
        let whole = self.m.arg(value, 0);
        self.operand(whole, Precedence::Postfix);
        self.part(self.m.ty(whole), self.m[value].immediate as u32);
    }

    #[inline(never)]
    fn signed_literal(&mut self, value: Value, least: Precedence) {
        let Inst { ty, immediate: bits, .. } = self.m[value];
        let is_enclosed = least == Precedence::Postfix && is_negative(ty, bits);
        let own = if is_enclosed { Precedence::Prefix } else { least };
        self.enclosed(own, least, |printer| printer.literal(ty, bits));
    }

    #[inline(never)]
    fn spelled(&mut self, value: Value, least: Precedence) {
        let (inst, args) = (&self.m[value], self.m.args(value));
        match inst.op.row().spelling {
            Spelling::Special => self.special(value, least),
            Spelling::Infix(symbol, own) => self.infix(value, symbol, own, least),
            Spelling::Call(function) => self.call(function, args),
            Spelling::Compare(_, _, function) if inst.ty.is_vector() => self.call(function, args),
            Spelling::Compare(..) if inst.op == Op::Not => self.negation(args[0], least),
            Spelling::Compare(symbol, own, _) => self.infix(value, symbol, own, least),
            Spelling::Prefix(symbol) => self.prefix(symbol, args[0], least),
            Spelling::Atomic(suffix) => {
                self.put(if self.m[args[0]].op == Op::Texel { "imageAtomic" } else { "atomic" });
                self.call(suffix, args);
            }
            Spelling::Helper(name) => self.helper_call(name, value),
        }
    }

    fn prefix(&mut self, symbol: &str, operand: Value, least: Precedence) {
        self.enclosed(Precedence::Prefix, least, |printer| {
            printer.put(symbol);
            printer.operand(operand, Precedence::Postfix);
        });
    }

    fn infix(&mut self, value: Value, symbol: &str, own: Precedence, least: Precedence) {
        use Precedence::*;
        let (left, right) = (self.m.arg(value, 0), self.m.arg(value, 1));
        // Few know how the bit operators rank, or `&&` against `||`, so those are spelled out.
        let (mut left_least, right_least) = match own {
            Sum => (Sum, Product),
            Product => (Product, Prefix),
            Equality | Relation => (Sum, Sum),
            LogicalOr | LogicalAnd => (Equality, Equality),
            _ => (Prefix, Prefix),
        };
        if own <= BitAnd && self.m[left].op == self.m[value].op {
            left_least = own;
        }
        self.enclosed(
            own,
            least,
            #[inline(always)]
            |printer| {
                printer.operand(left, left_least);
                match *symbol.as_bytes() {
                    [only] => [b' ', only & 0x7f, b' ']
                        .into_iter()
                        .for_each(|byte| printer.out.push(byte.into())),
                    _ => printer.out.extend([" ", symbol, " "]),
                }
                printer.operand(right, right_least);
            },
        );
    }

    /// The opposite of a condition. Floats keep their comparison, for the sake of NaN.
    pub(super) fn negation(&mut self, condition: Value, least: Precedence) {
        let on_integers = || self.m.ty(self.m.arg(condition, 0)).is_integer();
        let (symbol, own) = match self.folded(condition) {
            Some(Op::Not) => return self.operand(self.m.arg(condition, 0), least),
            Some(Op::Equal) => ("!=", Precedence::Equality),
            Some(Op::NotEqual) => ("==", Precedence::Equality),
            Some(Op::Less) if on_integers() => (">=", Precedence::Relation),
            Some(Op::LessEqual) if on_integers() => (">", Precedence::Relation),
            Some(Op::Greater) if on_integers() => ("<=", Precedence::Relation),
            Some(Op::GreaterEqual) if on_integers() => ("<", Precedence::Relation),
            _ => return self.prefix("!", condition, least),
        };
        self.infix(condition, symbol, own, least);
    }

    pub(super) fn lanes(&mut self, lanes: Lanes) {
        self.out.push('.');
        lanes.iter().for_each(|lane| self.lane(lane));
    }

    #[inline]
    pub(super) fn lane(&mut self, lane: u32) {
        self.out.push(char::from(b"xyzw"[lane as usize & 3] & 0x7f));
    }

    #[inline(never)]
    fn special(&mut self, value: Value, least: Precedence) {
        let (m, inst, args) = (self.m, &self.m[value], self.m.args(value));
        match inst.op {
            Op::Load => self.operand(args[0], Precedence::Postfix),
            Op::Swizzle => {
                self.operand(args[0], Precedence::Postfix);
                self.lanes(m.lanes(value));
            }
            Op::Construct | Op::Convert if self.is_full() => {}
            Op::Construct if args.is_empty() => self.zero(inst.ty),
            Op::Construct if !inst.ty.is_numeric() && self.plan.hides_row(m, inst.ty) => {
                self.ty(inst.ty);
                self.put("((0, ");
                self.value(args[0]);
                self.put("))");
            }
            Op::Construct | Op::Convert => {
                self.ty(inst.ty);
                self.call("", args);
            }
            op if op.is_place() => self.place(value),
            op if op.is_texture() => self.texture(value),
            _ => self.rare(value, least),
        }
    }

    #[inline(never)]
    fn rare(&mut self, value: Value, least: Precedence) {
        let (m, inst, args) = (self.m, &self.m[value], self.m.args(value));
        match inst.op {
            Op::Call => self.call(self.names.function(m.callee(value)), args),
            op if op.calls_helper() => {
                self.call(self.names.user_helper(m, inst.immediate as usize), args)
            }
            Op::Bitcast => self.call(
                bitcast_function(m.ty(args[0]), inst.ty).unwrap_or(self.names.ty(inst.ty)),
                args,
            ),
            Op::Select if m.ty(args[0]).is_vector() => {
                self.call("mix", &[args[2], args[1], args[0]])
            }
            Op::Select => self.enclosed(Precedence::Conditional, least, |printer| {
                printer.operand(args[0], Precedence::Equality);
                printer.put(" ? ");
                printer.operand(args[1], Precedence::LogicalOr);
                printer.put(" : ");
                printer.value(args[2]);
            }),
            Op::Index => {
                self.operand(args[0], Precedence::Postfix);
                self.subscript(args[1]);
            }
            Op::ArrayLength => {
                self.value(args[0]);
                self.put(".length()");
            }
            Op::Zero => self.zero(inst.ty),
            Op::Specialization => self.default_literal(inst.ty, m[args[0]].immediate),
            Op::Print => {
                self.put("debugPrintfEXT(");
                self.string(m.text(Name(inst.immediate as u32)));
                for &arg in args {
                    self.put(", ");
                    self.value(arg);
                }
                self.out.push(')');
            }
            Op::Demote => self.put("demote"),
            Op::Discard => self.put("discard"),
            Op::Break => self.put("break"),
            Op::Continue => self.put("continue"),
            Op::Return => {
                self.put(if args.is_empty() { "return" } else { "return " });
                self.list(args, |printer, &arg| printer.value(arg));
            }
            op => debug_assert!(false, "{op:?} is no expression"),
        }
    }

    /// Anything but plain ASCII is escaped, so that no string can end itself or its line.
    fn string(&mut self, text: &str) {
        self.out.push('"');
        for byte in text.bytes() {
            match byte {
                b'\n' => self.put("\\n"),
                b' '..=b'~' if !b"\"\\".contains(&byte) => self.out.push(byte.into()),
                _ => self.out.extend(['\\'].into_iter().chain(
                    [byte >> 6, byte >> 3 & 7, byte & 7].map(|digit| char::from(b'0' + digit)),
                )),
            }
        }
        self.out.push('"');
    }

    fn helper_call(&mut self, name: &str, value: Value) {
        let (m, args) = (self.m, self.m.args(value));
        let Some(instance) =
            self.scan.helpers.iter().find(|instance| instance.acts_for(m, name, value))
        else {
            return self.call(name, args);
        };
        self.put(self.names.text(instance.name));
        self.out.push('(');
        for_each_index(m, args[0], &mut |index| {
            self.value(index);
            self.put(", ");
        });
        self.list(&args[1..], |printer, &arg| printer.value(arg));
        self.out.push(')');
    }
}

/// `None` where a constructor keeps the bits.
fn bitcast_function(from: Type, to: Type) -> Option<&'static str> {
    use Scalar::*;
    Some(match (from.scalar()?, to.scalar()?) {
        (F32, I32) => "floatBitsToInt",
        (F32, U32) => "floatBitsToUint",
        (I32, F32) => "intBitsToFloat",
        (U32, F32) => "uintBitsToFloat",
        (F64, I64) => "doubleBitsToInt64",
        (F64, U64) => "doubleBitsToUint64",
        (I64, F64) => "int64BitsToDouble",
        (U64, F64) => "uint64BitsToDouble",
        (F16, I16) => "float16BitsToInt16",
        (F16, U16) => "float16BitsToUint16",
        (I16, F16) => "int16BitsToFloat16",
        (U16, F16) => "uint16BitsToFloat16",
        _ => return None,
    })
}
