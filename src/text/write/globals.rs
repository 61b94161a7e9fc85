//! Global variables, registers, and a guest's memory.

use super::names::spelled;
use super::{Item, Writer};
use crate::handles::HandlePart;
use crate::ir::{Bank, Binding, Buffer, Global, Op, Qualifiers, Role, Varying};
use crate::text::words::{self, LANES, SPACES, STORAGES, word_for};
use crate::{ConstantWord, HandleSource, ResourceClass};

const REGISTERS_ON_A_LINE: usize = 12;

fn varying_properties(varying: &Varying) -> String {
    let &Varying {
        builtin,
        qualifiers,
        location,
        component,
        index,
        stream,
        capture_buffer,
        capture_offset,
        capture_stride,
    } = varying;
    let mut text = builtin.map(|it| format!(" builtin({})", it.row().name)).unwrap_or_default();
    let nonzero = |number| Some(number).filter(|&number| number != 0);
    let numbers = [
        ("location", location),
        ("component", nonzero(component)),
        ("index", nonzero(index)),
        ("stream", nonzero(stream)),
        ("capture_buffer", capture_buffer),
        ("capture_offset", capture_offset),
        ("capture_stride", capture_stride),
    ];
    for (word, number) in numbers {
        number.inspect(|number| put!(text, " {word}({number})"));
    }
    words::flag_words(qualifiers).for_each(|word| put!(text, " {word}"));
    text
}

fn binding_text(Binding { set, slot }: Binding) -> String {
    if set == 0 { slot.to_string() } else { format!("{set}, {slot}") }
}

fn word_text(ConstantWord { slot, offset }: ConstantWord) -> String {
    format!("{slot}, {offset:#x}")
}

fn handle_text(HandleSource { first, second, stride }: HandleSource) -> String {
    let part = |HandlePart { word, rotation, mask }| {
        let mut text = word_text(word);
        if rotation != 0 {
            put!(text, " rotate({rotation})");
        }
        if mask != u32::MAX {
            put!(text, " mask({mask:#x})");
        }
        text
    };
    let mut text = part(first);
    second.inspect(|&second| put!(text, " | {}", part(second)));
    if stride != 0 {
        put!(text, " stride({stride})");
    }
    text
}

impl Writer<'_> {
    pub(super) fn global(&mut self, global: &Global) {
        let &Global {
            value,
            storage,
            initializer,
            varying,
            members,
            source_binding,
            bank,
            binding,
            input_attachment,
            counter_offset,
            memory,
            layout,
            packing,
            unflattened,
            role,
            address,
            semantic,
            handle,
            scale_slot,
            located_by,
            needs_stage_suffix,
            omits_instance,
            is_interface,
        } = global;
        let (m, ty) = (self.m, self.m.ty(value));
        let mut line =
            format!("{} {}: {}", word_for(STORAGES, storage), self.word(value), self.ty(ty));
        line += &varying_properties(&varying);
        // A block that a pass has split keeps its members, but they mean nothing.
        let members =
            if varying.qualifiers.contains(Qualifiers::BLOCK) { members.range() } else { 0..0 };
        for (index, member) in m.member_varyings[members].iter().enumerate() {
            let properties = Some(varying_properties(member)).filter(|it| !it.is_empty());
            properties.inspect(|properties| put!(line, " member({index},{properties})"));
        }
        let usual = words::default_packing(storage);
        if storage.is_block() {
            line += &self.layout_properties(m.innermost(ty), layout, packing, usual);
        }
        let unflattened = unflattened.map(|(ty, layout)| {
            format!("{}, {}", self.ty(ty), self.block_layout(ty, layout, usual))
        });
        let properties = [
            ("binding", source_binding.map(binding_text)),
            ("tag", m.tag_of(global).map(|tag| tag.to_string())),
            ("input_attachment", input_attachment.map(|index| index.to_string())),
            ("offset", (counter_offset != 0).then(|| counter_offset.to_string())),
            ("address", address.map(|address| format!("{address:#x}"))),
            (
                "semantic",
                semantic.map(|it| {
                    format!("{}, {}", crate::text::lexer::quoted(m.text(it.name)), it.index)
                }),
            ),
            ("handle", handle.map(handle_text)),
            ("scale_slot", scale_slot.map(|slot| slot.to_string())),
            ("located_by", located_by.map(word_text)),
            ("bound", binding.map(binding_text)),
            ("unflattened", unflattened),
            ("role", self.role(role)),
        ];
        for (word, argument) in properties {
            argument.inspect(|argument| put!(line, " {word}({argument})"));
        }
        words::flag_words(memory).for_each(|word| put!(line, " {word}"));
        let flags = [
            (" stage_suffix", needs_stage_suffix),
            (" omits_instance", omits_instance),
            (" interface", is_interface),
            (" read_only_slot", bank == Bank::ReadOnly),
            (" counter_slot", bank == Bank::Counters),
        ];
        line.extend(flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0));
        initializer.inspect(|&value| put!(line, " = {}", self.operand(value, false).0));
        self.put_item(Item::Value(value), &(line + "\n"));
    }

    fn role(&self, role: Role) -> Option<String> {
        Some(match role {
            Role::Declared => return None,
            Role::Pair { texture, sampler, element } => {
                let mut text = format!("pair {}", self.word(texture));
                sampler.inspect(|&sampler| put!(text, ", {}", self.word(sampler)));
                element.inspect(|element| put!(text, ", {element}"));
                text
            }
            Role::LooseUniforms => "loose_uniforms".into(),
            Role::Counters => "counters".into(),
            Role::Support => "support".into(),
            Role::ViewIndex => "view_index".into(),
            Role::HandleTable => "handle_table".into(),
            Role::Capture { buffer, stride } => format!("capture {buffer}, {stride}"),
        })
    }

    pub(super) fn buffer(&mut self, buffer: &Buffer) {
        let &Buffer { space, slot, name, size, memory, located_by } = buffer;
        self.out.push_str("memory ");
        if name.is_some() {
            put!(self.out, "{}: ", spelled(self.m.text(name)));
        }
        self.out.push_str(word_for(SPACES, space));
        if space.has_slots() {
            put!(self.out, "({slot})");
        }
        size.inspect(|size| put!(self.out, " size({size})"));
        let class = ResourceClass::of_guest_space(space);
        let tag = class.and_then(|class| self.m.tag(class, Binding::new(0, slot)));
        tag.inspect(|tag| put!(self.out, " tag({tag})"));
        located_by.inspect(|&word| put!(self.out, " located_by({})", word_text(word)));
        words::flag_words(memory).for_each(|word| put!(self.out, " {word}"));
        self.out.push('\n');
    }

    pub(super) fn registers(&mut self) {
        for registers in self.used(|op, _| op == Op::Register).chunks(REGISTERS_ON_A_LINE) {
            let declare = |&register| match self.m.ty(register).rows() as usize {
                1 => self.name_value(register),
                rows => format!("{}.{}", self.name_value(register), &LANES[..rows]),
            };
            let declared: Vec<_> = registers.iter().map(declare).collect();
            put!(self.out, "register {}\n", declared.join(", "));
        }
    }
}
