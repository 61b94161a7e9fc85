//! Entry points, and the heads of functions.

use super::names::spelled;
use super::{Item, Writer};
use crate::OutputSource;
use crate::ir::{Entry, Flags, FunctionId, Modes, Passing, Storage, Type, Value};
use crate::text::lexer;
use crate::text::words::{self, STAGES, word_for};

fn components(source: OutputSource, mask: u8) -> String {
    let name = match source {
        OutputSource::Location(location) => location.to_string(),
        _ => source.to_builtin().map_or("", |builtin| builtin.row().name).into(),
    };
    let lanes = words::LANES.char_indices().filter(|(lane, _)| mask >> lane & 1 != 0);
    match source.width() {
        width if mask.count_ones() == width => name,
        4 => format!("{name}: {}", String::from_iter(lanes.map(|lane| lane.1))),
        _ => format!("{name}: {mask:#x}"),
    }
}

impl Writer<'_> {
    pub(super) fn functions(&mut self) {
        let m = self.m;
        // The only entry point holds its function, if they have one name.
        let joined = match m.entries[..] {
            [entry] if self.entry_word(&entry) == self.names.functions[&entry.function] => {
                Some(entry)
            }
            _ => None,
        };
        for &function in &m.order {
            self.paragraph();
            self.in_scope(|writer| {
                let start = writer.out.len();
                match joined.filter(|entry| entry.function == function) {
                    Some(entry) => writer.entry(&entry, true),
                    None => writer.function_head(function),
                }
                writer.note(Item::Function(function), start);
                writer.body(function);
            });
        }
        if joined.is_none() {
            self.paragraph();
            for entry in &m.entries {
                self.entry(entry, false);
                self.out.push('\n');
            }
        }
    }

    fn entry_word(&self, entry: &Entry) -> String {
        if entry.name.is_some() { spelled(self.m.text(entry.name)) } else { lexer::quoted("") }
    }

    fn function_head(&mut self, function: FunctionId) {
        let result = self.m.function(function).result;
        let params: Vec<_> =
            self.m.params(function).iter().map(|&param| self.parameter(param)).collect();
        put!(self.out, "fn {}({})", self.names.functions[&function], params.join(", "));
        if result != Type::VOID {
            put!(self.out, " -> {}", self.ty(result));
        }
    }

    fn parameter(&mut self, param: Value) -> String {
        let inst = self.m[param];
        let uniformity = if inst.flags.contains(Flags::NON_UNIFORM) { "non_uniform " } else { "" };
        let passing = match inst.passing() {
            Passing::In => "",
            Passing::Out => "out ",
            Passing::Reference => "ref ",
        };
        format!("{uniformity}{passing}{}: {}", self.name_value(param), self.ty(inst.ty))
    }

    fn entry(&mut self, entry: &Entry, holds_function: bool) {
        let (m, &Entry { name: _, stage, function, interface, modes }) = (self.m, entry);
        put!(self.out, "entry {} {}", word_for(STAGES, stage), self.entry_word(entry));
        if !holds_function {
            put!(self.out, " = {}", self.names.functions[&function]);
        }
        self.modes(modes);
        if let Some(mask) = &m.passthrough_mask {
            let passed: Vec<_> =
                mask.iter().map(|(source, mask)| components(source, mask)).collect();
            put!(self.out, " passthrough({})", passed.join(", "));
        }
        // A pass may have made some of them private.
        let is_varying = |&value: &Value| m.storage_of(value).is_some_and(Storage::is_varying);
        let interface =
            Vec::from_iter(m.operands[interface.range()].iter().copied().filter(is_varying));
        let varyings = m.globals.iter().filter(|global| global.storage.is_varying());
        let is_default = varyings.clone().count() == interface.len()
            && (m.entries.len() == 1 || interface.is_empty())
            && varyings.into_iter().all(|global| interface.contains(&global.value));
        if !is_default {
            let listed: Vec<_> = interface.iter().map(|&value| self.word(value)).collect();
            put!(self.out, " interface({})", listed.join(", "));
        }
    }

    fn modes(&mut self, modes: Modes) {
        let Modes {
            flags,
            workgroup_size,
            input,
            output,
            vertices,
            invocations,
            spacing,
            winding,
            depth_test,
            interlock,
            derivative_group,
        } = modes;
        let size = |size: Value| match self.m.literal_bits(size) {
            Some(bits) if self.m.ty(size) == Type::UINT => bits.to_string(),
            Some(bits) => format!("{bits:#x}:{}", self.ty(self.m.ty(size))),
            None => self.operand(size, false).0,
        };
        let properties = [
            ("workgroup", workgroup_size.map(|sizes| sizes.map(size).join(", "))),
            ("input", input.map(|it| it.qualifier().into())),
            ("output", output.map(|it| it.qualifier().into())),
            ("vertices", vertices.map(|count| count.to_string())),
            ("invocations", invocations.map(|count| count.to_string())),
        ];
        for (word, argument) in properties {
            argument.inspect(|argument| put!(self.out, " {word}({argument})"));
        }
        let qualifiers = [
            spacing.map(|it| it.qualifier()),
            winding.map(|it| it.qualifier()),
            depth_test.map(|it| it.qualifier()),
            interlock.map(|it| it.qualifier()),
            derivative_group.map(|it| it.qualifier()),
        ];
        qualifiers.into_iter().flatten().for_each(|word| put!(self.out, " {word}"));
        words::flag_words(flags).for_each(|word| put!(self.out, " {word}"));
    }
}
