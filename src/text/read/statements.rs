//! The bodies of functions, and the statements that do not steer control.

use super::cursor::unknown;
use super::syntax::Form;
use super::{Pending, Reader};
use crate::error::{Result, ensure, refuse};
use crate::ir::{Op, Type, Value};
use crate::text::lexer::{Kind, Token};
use crate::text::words::KEYWORDS;

impl<'a> Reader<'a> {
    pub(super) fn function_body(&mut self, pending: &Pending<'a>) -> Result<()> {
        self.begin_body(pending)?;
        for (index, &word) in pending.params.iter().enumerate() {
            self.define_value(word, self.m.params(pending.function)[index])?;
        }
        self.next = pending.start;
        loop {
            self.skip_line_ends();
            if self.peek().text == "}" && self.body.is_outermost() {
                self.take();
                self.leave_scope(0);
                return self.end_body(pending.function);
            }
            self.statement()?;
            self.m.check_size()?;
        }
    }

    fn statement(&mut self) -> Result<()> {
        let (first, second) = (self.peek(), self.ahead(1));
        self.m.position = first.position;
        self.check_has_case(first)?;
        let mut label = None;
        if first.kind == Kind::Word && second.text == ":" && first.text != "default" {
            match self.ahead(2) {
                Token { text: "loop" | "block" | "switch", .. } => {
                    label = Some(self.take());
                    self.take();
                }
                Token { kind: Kind::LineEnd, .. } | Token { text: ";" | "}", .. } => {
                    self.next += 2;
                    return self.place_label(first);
                }
                _ => {}
            }
        }
        match self.peek().text {
            "if" | "unless" | "loop" | "block" | "switch" => {
                return self.open_construct(label, false);
            }
            "case" | "default" => return self.case(),
            "}" => return self.close_arm(),
            "let" | "ref" | "var" => self.definition()?,
            "break" | "continue" => self.exit()?,
            "return" | "discard" | "unreachable" => self.leave_function()?,
            "goto" => self.jump()?,
            text @ ("else" | "continuing") => {
                refuse!(Invalid, "`{text}` must follow a closing brace")
            }
            _ => self.effect()?,
        }
        self.end_statement()
    }

    fn definition(&mut self) -> Result<()> {
        let (keyword, word) = (self.take().text, self.word("a name")?);
        let ty = match keyword {
            "var" => self.eat(":").then(|| self.value_type()).transpose()?,
            _ => self.optional_type()?,
        };
        let start = self.m.code.len();
        let value = match ty {
            Some(_) if keyword == "var" && self.at_statement_end() => None,
            _ => Some(self.initial_value(keyword == "ref", ty)?),
        };
        let name = self.name(word)?;
        if let Some(value) = value.filter(|_| keyword != "var") {
            if self.m.code[start..].last() == Some(&value) {
                self.m[value].name = name;
            }
            return self.define_value(word, value);
        }
        let ty = ty.or(value.map(|value| self.m.ty(value))).unwrap_or_default();
        let variable = self.m.add_local(name, ty);
        value.map(|value| self.m.store(variable, value)).transpose()?;
        self.define_value(word, variable)
    }

    fn initial_value(&mut self, is_place: bool, ty: Option<Type>) -> Result<Value> {
        self.expect("=")?;
        let expression = self.expression()?;
        let value =
            if is_place { self.evaluate(&expression, ty)? } else { self.value(&expression, ty)? };
        let found = if is_place { self.m.place_type(value)? } else { self.m.value_type(value)? };
        self.m.expect_type(found, ty.unwrap_or(found)).map(|()| value)
    }

    /// An assignment, or an operation whose result is not used.
    fn effect(&mut self) -> Result<()> {
        let (first, second) = (self.peek(), self.ahead(1));
        let is_bare = second.kind != Kind::Symbol || matches!(second.text, "{" | "}" | ";");
        if first.kind == Kind::Word && first.text != "call" && is_bare {
            let is_operation = Op::ALL.iter().any(|op| op.row().name == first.text);
            ensure!(!is_operation, "an operation needs parentheses: `{}(..)`", first.text);
            return Err(unknown("statement", first, KEYWORDS));
        }
        let target = self.expression()?;
        if self.eat("=") {
            let source = self.expression()?;
            return self.assign(&target, &source);
        }
        if !matches!(
            target.form,
            Form::Operation(_) | Form::Call | Form::Typed(_) | Form::Marked(_)
        ) || !self.at_statement_end()
        {
            return Err(self.expected("`=` or the end of the line"));
        }
        self.evaluate(&target, None).map(drop)
    }

    /// Reads an expression that has to be of a type.
    pub(super) fn value_of(&mut self, ty: Type) -> Result<Value> {
        let expression = self.expression()?;
        let value = self.value(&expression, Some(ty))?;
        self.m.expect_type(self.m.value_type(value)?, ty).map(|()| value)
    }
}
