//! Expressions as trees. A part whose type is open can then wait for those beside it.

use super::cursor::{too_deep, unknown};
use super::{Reader, literals};
use crate::error::{Result, refuse};
use crate::ir::{Flags, Op, Operand, Type};
use crate::text::DEPTH;
use crate::text::lexer::{Kind, Token};
use crate::text::words::{self, INFIXES, PREFIXES, meaning_of};

/// The type that an open expression gets when nothing around it says more. A later one wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guess {
    Integer,
    Word,
    Negative,
    Float,
}

impl Guess {
    pub fn ty(self) -> Type {
        match self {
            Self::Integer | Self::Negative => Type::INT,
            Self::Word => Type::UINT,
            Self::Float => Type::FLOAT,
        }
    }
}

pub(super) struct Expression<'a> {
    /// The number, the name or the operator.
    pub token: Token<'a>,
    pub form: Form<'a>,
    pub parts: Vec<Expression<'a>>,
    /// `None` if it has a type of its own.
    pub guess: Option<Guess>,
    /// The name before a texture operand's `=`.
    pub label: Option<Token<'a>>,
    height: u32,
}

pub(super) enum Form<'a> {
    Number {
        is_negative: bool,
    },
    Name,
    Operation(Op),
    /// A vector or matrix from its parts.
    Numeric(Type),
    Call,
    Marked(Flags),
    Typed(Type),
    /// The first part, and steps into it: a member's name, or `None` for the next part as an index.
    Path(Vec<Option<Token<'a>>>),
}

/// It has the type that an operation is generic over, or that type's component.
pub(super) fn is_generic(operand: Operand) -> bool {
    use Operand::*;
    matches!(operand, Same | Spread | Component | Out | Atomic | Interpolant)
}

/// The strongest guess, if all of them are open.
fn joint_guess<'e, 'a: 'e>(mut parts: impl Iterator<Item = &'e Expression<'a>>) -> Option<Guess> {
    parts.try_fold(None, |best: Option<Guess>, part| Some(best.max(Some(part.guess?))))?
}

fn operation_guess(op: Op, parts: &[Expression<'_>]) -> Option<Guess> {
    match (op, op.row().signature) {
        (Op::Attribute, _) => Some(Guess::Float),
        (Op::Select | Op::Specialization, _) => joint_guess(parts.iter().skip(1)),
        (Op::Load, _) => joint_guess(parts.iter()),
        (_, Some(signature)) if signature.result == Operand::Same => {
            let generic = parts.iter().zip(signature.operands).filter(|it| is_generic(*it.1));
            joint_guess(generic.map(|it| it.0))
        }
        _ => words::needs_type(op).then_some(Guess::Word),
    }
}

impl<'a> Reader<'a> {
    pub(super) fn expression(&mut self) -> Result<Expression<'a>> {
        self.binary(0)
    }

    /// Operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u32) -> Result<Expression<'a>> {
        let mut left = self.nested(Self::unary)?;
        while let Some((op, binding)) =
            meaning_of(INFIXES, self.peek().text).filter(|it| it.1 > floor)
        {
            let token = self.take();
            let right = self.nested(|reader| reader.binary(binding))?;
            left = self.node(token, Form::Operation(op), vec![left, right])?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expression<'a>> {
        let is_number =
            |token: Token<'_>| token.kind == Kind::Number || matches!(token.text, "inf" | "nan");
        let is_negative = self.peek().text == "-" && is_number(self.ahead(1));
        if is_negative || is_number(self.peek()) {
            self.next += usize::from(is_negative);
            let token = self.take();
            let number = self.node(token, Form::Number { is_negative }, Vec::new())?;
            return self.suffixes(number);
        }
        if let Some(op) = meaning_of(PREFIXES, self.peek().text) {
            let token = self.take();
            let operand = self.nested(Self::unary)?;
            return self.node(token, Form::Operation(op), vec![operand]);
        }
        let primary = self.primary()?;
        self.suffixes(primary)
    }

    fn primary(&mut self) -> Result<Expression<'a>> {
        if self.peek().text == "(" {
            return self.inside(Self::expression);
        }
        let mut token = self.word("a value")?;
        let form = match token.text {
            "call" => {
                token = self.word("a function")?;
                Form::Call
            }
            _ if self.peek().text != "(" => return self.node(token, Form::Name, Vec::new()),
            _ => self.applied(token)?,
        };
        let parts = self.arguments(Self::operand)?;
        self.node(token, form, parts)
    }

    /// What a word before parentheses means.
    fn applied(&self, word: Token<'a>) -> Result<Form<'a>> {
        let text = word.text;
        let op = Op::ALL.into_iter().find(|op| op.row().name == text);
        Ok(match (text, op, words::numeric_type(text)) {
            ("precise", ..) => Form::Marked(Flags::PRECISE),
            ("non_uniform", ..) => Form::Marked(Flags::NON_UNIFORM),
            (_, Some(op), _) => Form::Operation(op),
            (_, _, Some(ty)) if ty.is_scalar() => {
                refuse!(
                    Invalid,
                    "write `convert(..):{text}` for the number, or `bitcast(..):{text}` for the bits"
                )
            }
            (_, _, Some(ty)) => Form::Numeric(ty),
            _ if self.names.functions.contains_key(text) => {
                refuse!(Invalid, "a function is called as `call {text}(..)`")
            }
            _ => {
                let others = ["precise", "non_uniform", "f32x2", "f32x3", "f32x4"];
                let choices = Op::ALL.into_iter().map(|op| op.row().name).chain(others);
                return Err(unknown("operation", word, choices));
            }
        })
    }

    fn operand(&mut self) -> Result<Expression<'a>> {
        let has_label = self.peek().kind == Kind::Word && self.ahead(1).text == "=";
        let label = has_label.then(|| [self.take(), self.take()][0]);
        let mut operand = self.expression()?;
        operand.label = label;
        Ok(operand)
    }

    fn suffixes(&mut self, mut base: Expression<'a>) -> Result<Expression<'a>> {
        loop {
            let token = base.token;
            base = match self.peek().text {
                ":" => {
                    self.take();
                    let ty = self.ty()?;
                    self.node(token, Form::Typed(ty), vec![base])?
                }
                "." | "[" => self.steps(base)?,
                _ => return Ok(base),
            };
        }
    }

    fn steps(&mut self, base: Expression<'a>) -> Result<Expression<'a>> {
        let (token, mut parts, mut steps) = (base.token, vec![base], Vec::new());
        loop {
            if self.eat(".") {
                steps.push(Some(self.word("a member or components")?));
            } else if self.eat("[") {
                steps.push(None);
                parts.push(self.expression()?);
                self.expect("]")?;
            } else {
                return self.node(token, Form::Path(steps), parts);
            }
        }
    }

    fn node(
        &mut self,
        token: Token<'a>,
        form: Form<'a>,
        parts: Vec<Expression<'a>>,
    ) -> Result<Expression<'a>> {
        self.m.position = token.position;
        let height = 1 + parts.iter().map(|part| part.height).max().unwrap_or(0);
        if height > DEPTH {
            return Err(too_deep());
        }
        if parts.len() > u16::MAX.into() {
            refuse!(Limit, "an instruction has over {} operands", u16::MAX);
        }
        let takes_labels =
            matches!(form, Form::Operation(op) if op.is_texture() || op == Op::Texel);
        if let Some(label) = parts.iter().find_map(|part| part.label).filter(|_| !takes_labels) {
            self.m.position = label.position;
            refuse!(Invalid, "only the operands of texture operations have names");
        }
        let guess = match form {
            Form::Number { is_negative } => literals::guess(token.text, is_negative),
            Form::Name => {
                let symbol = self.names.values.get(token.text);
                symbol.filter(|it| self.m[it.value].op == Op::Register).map(|_| Guess::Word)
            }
            Form::Operation(op) => operation_guess(op, &parts),
            Form::Path(_) => parts[0].guess.filter(|_| matches!(parts[0].form, Form::Name)),
            Form::Marked(_) => joint_guess(parts.iter()),
            Form::Numeric(_) | Form::Call | Form::Typed(_) => None,
        };
        Ok(Expression { token, form, parts, guess, label: None, height })
    }
}
