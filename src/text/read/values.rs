//! From expressions to values and places: names, paths, registers and assignments.

use super::cursor::unknown;
use super::globals::builtin_words;
use super::syntax::{Expression, Form};
use super::{Reader, Symbol};
use crate::error::{Result, ensure, refuse};
use crate::ir::{Flags, Lanes, Length, Op, Storage, Type, Value};
use crate::text::lexer::{self, Token};
use crate::text::words::{self, LANES};

/// A value or a place; with lanes, those components of a register or of a vector's place.
type Term = (Value, Option<Lanes>);

pub(super) fn lanes(word: Token<'_>) -> Result<Lanes> {
    let text = word.text;
    let add = |lanes: Lanes, letter| Some(lanes.and(LANES.find(letter)? as u32));
    match text.chars().take(4).try_fold(Lanes::default(), add) {
        Some(lanes) if text.len() <= 4 => Ok(lanes),
        _ => refuse!(Invalid, "`{text}` is not one to four of the components x, y, z and w"),
    }
}

impl<'a> Reader<'a> {
    pub(super) fn symbol(&mut self, word: Token<'_>, is_written: bool) -> Result<Symbol> {
        self.m.position = word.position;
        if let Some(&symbol) = self.names.values.get(word.text) {
            return Ok(symbol);
        }
        let value = match (word.text, builtin_words().find(|it| it.0 == word.text)) {
            ("true" | "false", _) => self.m.boolean(word.text == "true"),
            (_, Some((_, builtin))) => self.implied_builtin(builtin, is_written)?,
            _ => {
                let builtins = builtin_words().map(|it| it.0).chain(["true", "false"]);
                return Err(unknown(
                    "name",
                    word,
                    self.names.values.keys().copied().chain(builtins),
                ));
            }
        };
        Ok(Symbol { value, is_member: false })
    }

    /// A place is loaded. `hint` is the type for an expression whose own is open.
    pub(super) fn value(
        &mut self,
        expression: &Expression<'a>,
        hint: Option<Type>,
    ) -> Result<Value> {
        let value = self.evaluate(expression, hint)?;
        self.m.position = expression.token.position;
        self.loaded(value)
    }

    pub(super) fn loaded(&mut self, value: Value) -> Result<Value> {
        let is_counter = self.m.storage_of(value) == Some(Storage::Counter);
        ensure!(!is_counter, "a counter is read by `atomic_load`");
        if self.m[value].op.is_place() { self.m.load(value) } else { Ok(value) }
    }

    /// A place stays one.
    pub(super) fn evaluate(
        &mut self,
        expression: &Expression<'a>,
        hint: Option<Type>,
    ) -> Result<Value> {
        let Expression { token, form, parts, .. } = expression;
        self.m.position = token.position;
        match *form {
            Form::Number { is_negative } => self.literal(token.text, is_negative, hint),
            Form::Name | Form::Path(_) => {
                let term = self.term(expression, false)?;
                self.gather(term, hint)
            }
            Form::Operation(op) => self.operation(op, *token, parts, hint),
            Form::Numeric(ty) => self.numeric(ty, parts),
            Form::Call => self.call(*token, parts),
            Form::Marked(flag) => self.marked(flag, parts, hint),
            Form::Typed(ty) => {
                let value = self.evaluate(&parts[0], Some(ty))?;
                self.m.position = token.position;
                self.check_typed(value, ty).map(|()| value)
            }
        }
    }

    /// A scalar type also stands for its vectors.
    fn check_typed(&self, value: Value, ty: Type) -> Result<()> {
        let found = self.m.ty(value);
        let is_narrow =
            self.m[value].op == Op::Bytes && self.m.bytes(value).narrow == Some(ty.bits());
        if is_narrow || found.is_vector() && found.component() == ty {
            return Ok(());
        }
        self.m.expect_type(found, ty)
    }

    fn marked(
        &mut self,
        flag: Flags,
        parts: &[Expression<'a>],
        hint: Option<Type>,
    ) -> Result<Value> {
        let [inner] = parts else { refuse!(Invalid, "this takes one operand") };
        let start = self.m.code.len();
        let value = match flag {
            Flags::PRECISE => self.value(inner, hint)?,
            _ => self.evaluate(inner, hint)?,
        };
        let is_computed = self.m.code[start..].last() == Some(&value);
        ensure!(is_computed, "this can only mark what is computed inside its parentheses");
        let is_place = self.m[value].op.is_place();
        ensure!(
            flag == Flags::PRECISE || is_place,
            "`non_uniform` marks an element of an array of resources"
        );
        self.m.set_flag(value, flag);
        for at in (start..self.m.code.len()).filter(|_| flag == Flags::PRECISE) {
            let inner = self.m.code[at];
            if words::takes_precise(self.m[inner].op, self.m.ty(inner)) {
                self.m.set_flag(inner, flag);
            }
        }
        Ok(value)
    }

    /// Reads the components that a term names.
    fn gather(&mut self, (value, lanes): Term, hint: Option<Type>) -> Result<Value> {
        match lanes {
            None => Ok(value),
            Some(lanes) if self.m[value].op == Op::Register => {
                let ty = hint.unwrap_or(Type::UINT).with_rows(lanes.count());
                self.m.emit(Op::Read, ty, &[value], lanes.0)
            }
            Some(lanes) => {
                let vector = self.loaded(value)?;
                self.m.emit(Op::Swizzle, Type::VOID, &[vector], lanes.0)
            }
        }
    }

    fn term(&mut self, expression: &Expression<'a>, is_written: bool) -> Result<Term> {
        let (base, steps, indices) = match &expression.form {
            Form::Path(steps) => (&expression.parts[0], &steps[..], &expression.parts[1..]),
            _ => (expression, &[][..], &[][..]),
        };
        let Symbol { value, is_member } = match base.form {
            Form::Name => self.symbol(base.token, is_written)?,
            _ => Symbol { value: self.evaluate(base, None)?, is_member: false },
        };
        if self.m[value].op == Op::Register {
            return match *steps {
                [] => Ok((value, Some(Lanes::range(0, self.m.ty(value).rows())))),
                [Some(word)] => Ok((value, Some(lanes(word)?))),
                _ => refuse!(Invalid, "a register has only components, as in `.xy`"),
            };
        }
        let mut walk = Walk { base: value, path: Vec::new(), ty: self.m.ty(value), lanes: None };
        if is_member {
            let first = self.m.int(0);
            self.step_by_index(&mut walk, first)?;
        }
        let mut indices = indices.iter();
        for &step in steps {
            if walk.lanes.is_some() || self.m[walk.base].op == Op::Bytes {
                let term = self.end_walk(&walk)?;
                let base = self.gather(term, None).and_then(|it| self.loaded(it))?;
                walk = Walk { base, path: Vec::new(), ty: self.m.ty(base), lanes: None };
            }
            if let Some(word) = step {
                self.step_by_name(&mut walk, word)?;
            } else if let Some(index) = indices.next() {
                let index = self.value(index, None)?;
                self.step_by_index(&mut walk, index)?;
            }
        }
        self.m.position = expression.token.position;
        self.end_walk(&walk)
    }

    fn step_by_name(&mut self, walk: &mut Walk, word: Token<'_>) -> Result<()> {
        self.m.position = word.position;
        let index = if self.m.is_struct(walk.ty) {
            let name = lexer::name_in(word.text)?;
            let names = self.m.members_of(walk.ty).iter().map(|member| self.m.text(member.name));
            let indices = self.names.members.entry(walk.ty).or_insert_with(|| {
                names.clone().enumerate().rev().map(|(index, name)| (name.into(), index)).collect()
            });
            let found = indices.get(&*name).copied().filter(|_| !name.is_empty());
            let index = found.ok_or_else(|| unknown("member", word, names))?;
            self.m.int(index as i32)
        } else {
            ensure!(
                walk.ty.is_vector(),
                "{} has no members or components",
                self.m.describe(walk.ty)
            );
            let lanes = lanes(word)?;
            let fits = lanes.mask() >> walk.ty.rows() == 0;
            ensure!(fits, "{} has no `.{}`", self.m.describe(walk.ty), word.text);
            if lanes.count() > 1 {
                walk.lanes = Some(lanes);
                return Ok(());
            }
            self.m.uint(lanes.get(0))
        };
        self.step_by_index(walk, index)
    }

    fn step_by_index(&mut self, walk: &mut Walk, index: Value) -> Result<()> {
        let (ty, known) = (walk.ty, self.m.literal_bits(index));
        walk.ty = self.m.step_type(ty, index)?;
        let count = match self.m.as_array(ty) {
            Some((_, Length::Runtime | Length::Specialized { .. })) => 1 << 31,
            _ => self.m.part_count(ty).unwrap_or(0),
        };
        if let Some(bits) = known.filter(|&bits| bits >= count.into()) {
            refuse!(Invalid, "{} has no part {}", self.m.describe(ty), bits as i32);
        }
        match known {
            _ if self.m[walk.base].op.is_place() => walk.path.push(index),
            Some(bits) => walk.base = self.m.emit(Op::Extract, Type::VOID, &[walk.base], bits)?,
            None => walk.base = self.m.emit(Op::Index, Type::VOID, &[walk.base, index], 0)?,
        }
        Ok(())
    }

    fn end_walk(&mut self, walk: &Walk) -> Result<Term> {
        match walk.path.is_empty() {
            true => Ok((walk.base, walk.lanes)),
            false => Ok((self.m.access(walk.base, &walk.path)?, walk.lanes)),
        }
    }

    /// The value is computed before the place.
    pub(super) fn assign(
        &mut self,
        target: &Expression<'a>,
        source: &Expression<'a>,
    ) -> Result<()> {
        let (bare, given) = match target.form {
            Form::Typed(ty) => (&target.parts[0], Some(ty)),
            _ => (target, None),
        };
        let is_path = matches!(bare.form, Form::Name | Form::Path(_));
        if !is_path && target.guess.is_some() {
            let hint = source.guess.map(|guess| target.guess.unwrap_or(guess).max(guess).ty());
            let value = self.value(source, hint)?;
            let place = self.evaluate(target, Some(self.m.ty(value)))?;
            return self.m.store(place, value).map(drop);
        }
        let start = self.m.code.len();
        let (place, lanes) = match is_path {
            true => self.term(bare, true)?,
            false => (self.evaluate(target, None)?, None),
        };
        ensure!(
            self.m[place].op.is_place(),
            "only a variable, a register or a place can be assigned"
        );
        let (place_code, is_register) =
            (self.m.code.len() - start, self.m[place].op == Op::Register);
        let hint = match is_register {
            true => given,
            false => {
                Some(lanes.map_or(self.m.ty(place), |it| self.m.ty(place).with_rows(it.count())))
            }
        };
        let mut value = self.value(source, hint)?;
        self.m.code[start..].rotate_left(place_code);
        if let Some(ty) = given.filter(|_| is_path) {
            self.check_typed(value, ty)?;
        }
        self.m.position = target.token.position;
        let Some(lanes) = lanes else { return self.m.store(place, value).map(drop) };
        let ty = self.m.ty(value);
        if lanes.count() > 1 && ty.is_scalar() {
            value = self.m.construct(ty.with_rows(lanes.count()), &[value])?;
        }
        match is_register {
            true => self.m.emit(Op::Write, Type::VOID, &[place, value], lanes.0).map(drop),
            false => self.store_lanes(place, lanes, value).map(drop),
        }
    }
}

/// Part of the way along a path. A place gathers its indices, to make one `Access` of them.
struct Walk {
    base: Value,
    path: Vec<Value>,
    ty: Type,
    lanes: Option<Lanes>,
}
