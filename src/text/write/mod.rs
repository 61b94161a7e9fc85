//! The writer of the text IR. Reading its text gives the same instructions in the same order, and
//! keeps the order of all that the GLSL follows: types, constants, globals and variables.

/// Appends to a string, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let text = format!($($format)*);
        $out.push_str(&text);
    }};
}

mod code;
mod entries;
mod expressions;
mod globals;
mod names;
mod types;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::VERSION;
use super::lexer::{self, VERBATIM};
use super::words::{DIALECTS, word_for};
use crate::ir::{
    Dialect, Flags, FunctionId, LayoutId, Length, Module, Op, Shape, Table, Type, Value,
};
use names::Names;

/// Something that has lines of its own, in the text IR and in GLSL.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Value(Value),
    Type(Type),
    /// Its head.
    Function(FunctionId),
}

/// The bytes of the text that each item takes.
pub(crate) type Places = Vec<(Item, Range<usize>)>;

struct Writer<'a> {
    m: &'a Module,
    out: String,
    places: Places,
    /// How many operands name each value.
    uses: Table<u32>,
    /// It is written inside the instruction that uses it.
    is_inline: Table<bool>,
    names: Names,
    /// How many of the interned types have had their turn.
    types_done: usize,
    layouts: FxHashMap<LayoutId, String>,
    /// A copy to work out natural layouts in.
    scratch: Option<Module>,
}

/// `is_prepared`: the module has been through `passes::prepare`, which must not run again.
pub(crate) fn write_as(m: &Module, is_prepared: bool) -> String {
    write_with_places(m, is_prepared).0
}

pub(crate) fn write_with_places(m: &Module, is_prepared: bool) -> (String, Places) {
    let mut writer = Writer {
        m,
        out: format!("glslgen {VERSION}\n"),
        places: Places::new(),
        uses: Table::default(),
        is_inline: Table::default(),
        names: Names::default(),
        types_done: 0,
        layouts: FxHashMap::default(),
        scratch: None,
    };
    writer.count_uses();
    writer.dialect(is_prepared);
    writer.module();
    (writer.out, writer.places)
}

impl Writer<'_> {
    fn dialect(&mut self, is_prepared: bool) {
        let m = self.m;
        put!(self.out, "dialect {}", word_for(DIALECTS, m.dialect));
        if m.source_vulkan_minor != 0 {
            put!(self.out, " vulkan_minor({})", m.source_vulkan_minor);
        }
        let is_guest = m.dialect == Dialect::Guest
            || m.all_code().any(|it| matches!(m[it].op, Op::Bytes | Op::Handle));
        self.out.push_str(if is_prepared && is_guest { " prepared\n" } else { "\n" });
        for &message in &m.caveats {
            put!(self.out, "caveat {}\n", lexer::quoted(m.text(message)));
        }
    }

    fn helper_files(&mut self) {
        for file in self.m.helper_files() {
            put!(self.out, "\nhelpers {} {{\n", lexer::quoted(&file.name));
            for line in file.source.lines() {
                put!(self.out, "    {VERBATIM}{}{line}\n", if line.is_empty() { "" } else { " " });
            }
            self.out.push_str("}\n");
        }
    }

    fn module(&mut self) {
        let m = self.m;
        self.helper_files();
        self.paragraph();
        self.name_globals();
        for value in self.used(|op, flags| flags.contains(Flags::CONSTANT) && op != Op::Literal) {
            self.constant(value);
        }
        self.declare_types(m.types.len());
        self.pointees();
        self.paragraph();
        m.buffers.iter().for_each(|buffer| self.buffer(buffer));
        m.globals.iter().for_each(|global| self.global(global));
        self.registers();
        self.functions();
    }

    fn put_item(&mut self, item: Item, text: &str) {
        self.out.push_str(text);
        self.note(item, self.out.len() - text.len());
    }

    /// The item is what has been written from `start` on.
    fn note(&mut self, item: Item, start: usize) {
        self.places.push((item, start..self.out.len()));
    }

    fn paragraph(&mut self) {
        if !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    fn count_uses(&mut self) {
        let m = self.m;
        self.uses.reset(m.insts.len());
        self.is_inline.reset(m.insts.len());
        let code = m.all_code().filter(|&value| m[value].op != Op::Nop);
        let mut pending: Vec<Value> = code.flat_map(|value| m.args(value)).copied().collect();
        pending.extend(m.globals.iter().filter_map(|global| global.initializer));
        pending.extend(m.entries.iter().filter_map(|entry| entry.modes.workgroup_size).flatten());
        pending.extend(m.types.keys().filter_map(|shape| match *shape {
            Shape::Array { length: Length::Specialized { constant, .. }, .. } => Some(constant),
            _ => None,
        }));
        while let Some(value) = pending.pop() {
            self.uses[value] += 1;
            let inst = &m[value];
            let is_plain = inst.op == Op::Construct && inst.ty.is_numeric() && !inst.name.is_some();
            self.is_inline[value] = is_plain && inst.is_literal() && self.uses[value] == 1;
            if inst.is_constant() && self.uses[value] == 1 {
                pending.extend(m.args(value));
            }
        }
        // GLSL declares a constant that is indexed, so its place among the others matters.
        for value in m.all_code().filter(|&value| m[value].op == Op::Index) {
            self.is_inline[m.arg(value, 0)] = false;
        }
    }

    /// The values of some kind that are used and need a declaration, oldest first.
    fn used(&self, is_wanted: impl Fn(Op, Flags) -> bool) -> Vec<Value> {
        let values = (0..self.m.insts.len() as u32).map(Value);
        let values = values.filter(|&value| self.uses[value] > 0 && !self.is_inline[value]);
        values.filter(|&value| is_wanted(self.m[value].op, self.m[value].flags)).collect()
    }

    fn constant(&mut self, value: Value) {
        let inst = self.m[value];
        self.declare_types(inst.ty.interned().map_or(0, |index| index + 1));
        let (name, expression) = (self.name_value(value), self.definition(value, false).0);
        let frozen = if inst.flags.contains(Flags::FROZEN) { " frozen" } else { "" };
        self.put_item(Item::Value(value), &format!("const {name} = {expression}{frozen}\n"));
    }
}
