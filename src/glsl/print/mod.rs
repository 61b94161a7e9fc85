//! Writes down what the passes and the planner have decided.

mod assignments;
mod expressions;
mod helpers;
mod literals;
mod places;
mod statements;
mod textures;

pub(super) use literals::is_constant_expression;

use super::names::Names;
use super::plan::Planner;
use super::scan::Scan;
use crate::error::Result;
use crate::ir::{Length, Module, Type, Value};

#[derive(Debug, Default)]
pub(super) struct Output {
    pub text: String,
    /// For each statement: where its line starts in the text, and its instruction.
    pub lines: Vec<(u32, Value)>,
    /// For the open case of each switch: it has braces.
    braced_cases: Vec<bool>,
}

impl Output {
    pub fn clear(&mut self) {
        self.text.clear();
        self.lines.clear();
        self.braced_cases.clear();
    }
}

pub(super) struct Printer<'a> {
    pub m: &'a Module,
    pub scan: &'a Scan,
    names: &'a Names,
    pub plan: &'a Planner,
    pub out: &'a mut String,
    lines: &'a mut Vec<(u32, Value)>,
    braced_cases: &'a mut Vec<bool>,
    indent: usize,
    /// While a helper's place is printed: how many of its indices have become parameters.
    parameters: Option<usize>,
}

impl<'a> Printer<'a> {
    pub fn new(
        m: &'a Module,
        scan: &'a Scan,
        names: &'a Names,
        plan: &'a Planner,
        output: &'a mut Output,
    ) -> Self {
        let Output { text: out, lines, braced_cases } = output;
        Self { m, scan, names, plan, out, lines, braced_cases, indent: 0, parameters: None }
    }

    #[inline]
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    #[inline]
    fn name(&mut self, value: Value) {
        self.names.copy_to(self.out, self.names.value_span(value));
    }

    #[inline]
    fn member(&mut self, slot: usize) {
        self.names.copy_to(self.out, self.names.member_span(slot));
    }

    #[inline]
    fn small_number(&mut self, number: u32) {
        match char::from_digit(number, 10) {
            Some(digit) => self.out.push(digit),
            None => self.number(number),
        }
    }

    fn number(&mut self, number: impl itoa::Integer) {
        self.out.push_str(itoa::Buffer::new().format(number));
    }

    /// Prints items with commas between them.
    #[inline]
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut each: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ");
            }
            each(self, item);
        }
    }

    #[inline]
    fn sizes(&mut self, ty: Type) {
        for length in self.m.dimensions(ty) {
            self.out.push('[');
            match length {
                Length::Fixed(count) => self.number(count),
                Length::Specialized { constant, .. } => self.put(self.names.value(constant)),
                Length::Runtime => {}
            }
            self.out.push(']');
        }
    }

    /// A type on its own, as in a constructor.
    fn ty(&mut self, ty: Type) {
        self.put(self.names.ty(ty));
        self.sizes(ty);
    }

    fn is_full(&self) -> bool {
        !self.m.allowance.has_room_for(self.out.len())
    }

    pub fn check_length(&self) -> Result<()> {
        self.m.allowance.check_bytes(self.out.len(), "bytes of GLSL")
    }
}
