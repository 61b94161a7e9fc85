//! Global variables: varyings, resources, and shared and private memory.

use super::cursor::{lookup, unknown};
use super::{Reader, Symbol};
use crate::HandleSource;
use crate::error::{Result, ensure, refuse};
use crate::handles::HandlePart;
use crate::ir::{
    Bank, Binding, Builtin, Global, LayoutId, Member, Memory, Name, Op, Qualifiers, Role, Span,
    Storage, Type, Value, Varying,
};
use crate::stage::{Stage, Stages};
use crate::state::CAPTURE_BUFFERS;
use crate::text::lexer::Token;
use crate::text::words;

const VARYING_WORDS: [&str; 8] = [
    "builtin",
    "location",
    "component",
    "index",
    "stream",
    "capture_buffer",
    "capture_offset",
    "capture_stride",
];
const GLOBAL_WORDS: [&str; 20] = [
    "semantic",
    "binding",
    "tag",
    "layout",
    "member",
    "input_attachment",
    "offset",
    "address",
    "handle",
    "scale_slot",
    "located_by",
    "bound",
    "packing",
    "unflattened",
    "role",
    "stage_suffix",
    "omits_instance",
    "interface",
    "read_only_slot",
    "counter_slot",
];

pub(super) fn builtin_words() -> impl Iterator<Item = (&'static str, Builtin)> {
    Builtin::ALL.iter().map(|&builtin| (builtin.row().name, builtin))
}

impl<'a> Reader<'a> {
    pub(super) fn global(&mut self, storage: Storage) -> Result<()> {
        let word = self.word("the variable's name")?;
        let mut name = self.name(word)?;
        self.expect(":")?;
        let mut ty = self.ty()?;
        let is_member = storage.is_block() && !self.m.is_struct(self.m.innermost(ty));
        if is_member {
            ty = self.m.struct_of(Name::NONE, &[Member { name: std::mem::take(&mut name), ty }])?;
        }
        let (mut global, inner) = (Global { storage, ..Global::default() }, self.m.innermost(ty));
        let mut tag = None;
        while let Some(property) = self.next_word() {
            if property.text == "tag" {
                tag = Some(self.argument()?);
            } else if !self.varying_property(&mut global.varying, property)? {
                self.global_property(&mut global, inner, property)?;
            }
        }
        if self.eat("=") {
            let initializer = self.constant(Some(ty))?;
            self.m.expect_type(self.m.ty(initializer), ty)?;
            global.initializer = Some(initializer);
        }
        self.m.position = word.position;
        if global.varying.qualifiers.contains(Qualifiers::BLOCK) {
            self.give_members(&mut global, inner)?;
        }
        if storage.is_block() && global.layout == LayoutId::default() {
            global.layout = self.natural_layout(inner, words::default_packing(storage))?;
        }
        self.check_global(&global, ty)?;
        let value = self.m.add_global(name, ty, global);
        if tag.is_some() {
            let Some((class, slot)) = self.m.tag_key(&Global { value, ..global }) else {
                refuse!(Invalid, "only a resource with a `binding` can have a `tag`")
            };
            self.m.set_tag(class, slot, tag);
        }
        self.define(word, Symbol { value, is_member })
    }

    /// False if the word is not one.
    fn varying_property(&mut self, varying: &mut Varying, word: Token<'_>) -> Result<bool> {
        match word.text {
            "builtin" => {
                let name = self.inside(|reader| reader.word("a built-in"))?;
                varying.builtin = Some(lookup("built-in", name, &Vec::from_iter(builtin_words()))?);
            }
            "location" => varying.location = Some(self.argument()?),
            "component" => varying.component = self.argument()?,
            "index" => varying.index = self.argument()?,
            "stream" => varying.stream = self.argument()?,
            "capture_buffer" => varying.capture_buffer = Some(self.argument()?),
            "capture_offset" => varying.capture_offset = Some(self.argument()?),
            "capture_stride" => varying.capture_stride = Some(self.argument()?),
            text => return Ok(words::set_flag(&mut varying.qualifiers, text)),
        }
        Ok(true)
    }

    fn global_property(&mut self, global: &mut Global, inner: Type, word: Token<'_>) -> Result<()> {
        let storage = global.storage;
        let applies = match word.text {
            "binding" | "bound" | "role" => storage.is_resource(),
            "layout" | "packing" | "unflattened" | "omits_instance" => storage.is_block(),
            "member" | "address" | "semantic" | "interface" => storage.is_varying(),
            "input_attachment" | "handle" | "scale_slot" => self.m.is_opaque(inner),
            "offset" => storage == Storage::Counter,
            "located_by" | "read_only_slot" | "counter_slot" => storage == Storage::StorageBuffer,
            _ => true,
        };
        let kind = words::word_for(words::STORAGES, storage);
        ensure!(applies, "`{}` does not apply to this `{kind}`", word.text);
        match word.text {
            "binding" => global.source_binding = Some(self.inside(Self::binding)?),
            "layout" => global.layout = self.inside(|reader| reader.layout_for(inner))?,
            "member" => self.inside(|reader| reader.member_varying(global, inner))?,
            "input_attachment" => global.input_attachment = Some(self.argument()?),
            "offset" => global.counter_offset = self.argument()?,
            "address" => global.address = Some(self.argument()?),
            "semantic" => global.semantic = Some(self.inside(Self::semantic)?),
            "handle" => global.handle = Some(self.inside(Self::handle_source)?),
            "scale_slot" => global.scale_slot = Some(self.argument()?),
            "located_by" => global.located_by = Some(self.inside(Self::constant_word)?),
            "bound" => global.binding = Some(self.inside(Self::binding)?),
            "packing" => global.packing = self.packing()?,
            "unflattened" => global.unflattened = Some(self.inside(Self::unflattened)?),
            "role" => global.role = self.inside(Self::role)?,
            "stage_suffix" => global.needs_stage_suffix = true,
            "omits_instance" => global.omits_instance = true,
            "interface" => global.is_interface = true,
            "read_only_slot" => global.bank = Bank::ReadOnly,
            "counter_slot" => global.bank = Bank::Counters,
            text if words::set_flag(&mut global.memory, text) => {}
            _ => {
                let own = VARYING_WORDS.into_iter().chain(GLOBAL_WORDS).map(String::from);
                let flags =
                    words::flag_words(Qualifiers::all()).chain(words::flag_words(Memory::all()));
                return Err(unknown("property of a variable", word, own.chain(flags)));
            }
        }
        Ok(())
    }

    fn semantic(&mut self) -> Result<crate::ir::Semantic> {
        let word = self.word("a semantic's name")?;
        let name = self.m.add_name(&crate::text::lexer::name_in(word.text)?);
        self.expect(",")?;
        Ok(crate::ir::Semantic { name, index: self.number("a semantic's index")? })
    }

    fn binding(&mut self) -> Result<Binding> {
        let first = self.number("a binding")?;
        Ok(match self.eat(",") {
            true => Binding { set: first, slot: self.number("a binding")? },
            false => Binding { set: 0, slot: first },
        })
    }

    fn give_members(&mut self, global: &mut Global, block: Type) -> Result<()> {
        let is_block = global.storage.is_varying() && self.m.is_struct(block);
        ensure!(is_block, "only a struct of inputs or outputs can be a `block`");
        global.varying.qualifiers |= Qualifiers::BLOCK;
        if global.members.is_empty() {
            let first = self.m.member_varyings.len();
            let end = first + self.m.members_of(block).len();
            self.m.member_varyings.resize(end, Varying::default());
            global.members = Span::new(first, end);
        }
        Ok(())
    }

    fn member_varying(&mut self, global: &mut Global, block: Type) -> Result<()> {
        self.give_members(global, block)?;
        let index = self.number("a member's number")?;
        self.m.part_type(block, index)?;
        self.expect(",")?;
        let slot = (global.members.start + index) as usize;
        let mut varying = self.m.member_varyings[slot];
        while let Some(word) = self.next_word() {
            if !self.varying_property(&mut varying, word)? {
                let choices = words::flag_words(Qualifiers::all());
                let choices = choices.chain(VARYING_WORDS.map(String::from));
                return Err(unknown("property of a member", word, choices));
            }
        }
        self.m.member_varyings[slot] = varying;
        Ok(())
    }

    fn handle_source(&mut self) -> Result<HandleSource> {
        let first = self.handle_part()?;
        let second = self.eat("|").then(|| self.handle_part()).transpose()?;
        let stride = if self.eat("stride") { self.argument()? } else { 0 };
        Ok(HandleSource { first, second, stride })
    }

    fn handle_part(&mut self) -> Result<HandlePart> {
        let word = self.constant_word()?;
        let rotation = if self.eat("rotate") { self.argument()? } else { 0 };
        ensure!(rotation < 32, "a rotation is below 32");
        let mask = if self.eat("mask") { self.argument()? } else { u32::MAX };
        Ok(HandlePart { word, rotation, mask })
    }

    fn unflattened(&mut self) -> Result<(Type, LayoutId)> {
        let ty = self.ty()?;
        ensure!(self.m.is_struct(ty), "a block is a struct");
        self.expect(",")?;
        Ok((ty, self.layout_for(ty)?))
    }

    fn role(&mut self) -> Result<Role> {
        if self.eat("capture") {
            let buffer = self.number("a buffer")?;
            self.expect(",")?;
            return Ok(Role::Capture { buffer, stride: self.number("a stride")? });
        }
        let plain = [
            ("pair", None),
            ("loose_uniforms", Some(Role::LooseUniforms)),
            ("counters", Some(Role::Counters)),
            ("support", Some(Role::Support)),
            ("view_index", Some(Role::ViewIndex)),
            ("handle_table", Some(Role::HandleTable)),
        ];
        if let Some(role) = self.choose("role", &plain)? {
            return Ok(role);
        }
        let texture = self.opaque_global()?;
        let sampler = self.eat(",").then(|| self.opaque_global()).transpose()?;
        let element = self.eat(",").then(|| self.number("an element")).transpose()?;
        Ok(Role::Pair { texture, sampler, element })
    }

    fn opaque_global(&mut self) -> Result<Value> {
        let word = self.word("a texture or sampler")?;
        let value = self.symbol(word, false)?.value;
        let fits = self.m[value].op == Op::Global && self.m.is_opaque(self.m.ty(value));
        ensure!(fits, "`{}` is no texture or sampler", word.text);
        Ok(value)
    }

    fn check_global(&self, global: &Global, ty: Type) -> Result<()> {
        let (m, storage) = (&*self.m, global.storage);
        let (inner, kind) = (m.innermost(ty), words::word_for(words::STORAGES, storage));
        m.check_storage(global, ty, format_args!("`{kind}`"))?;
        let is_one_array = m.dimensions(ty).count() == 1;
        let is_indexed =
            |handle: HandleSource| if handle.stride == 0 { inner == ty } else { is_one_array };
        ensure!(
            global.handle.is_none_or(is_indexed),
            "a handle has a `stride` if it names an array, and only then"
        );
        let has_role = match global.role {
            Role::Declared => true,
            Role::Pair { .. } => m.as_image(inner).is_some(),
            Role::LooseUniforms => storage == Storage::UniformBuffer,
            Role::Counters => storage == Storage::StorageBuffer,
            Role::Capture { buffer, .. } => {
                storage == Storage::StorageBuffer && buffer < CAPTURE_BUFFERS as u32
            }
            Role::Support => storage == Storage::UniformBuffer,
            Role::ViewIndex => storage == Storage::Uniform && ty == Type::INT,
            Role::HandleTable => storage.is_block() || m.traits(ty).opaque,
        };
        ensure!(has_role, "this `{kind}` cannot have that role");
        ensure!(!global.omits_instance || inner == ty, "an array of blocks needs its instance");
        Ok(())
    }

    /// Declares a built-in that the code names as GLSL does.
    pub(super) fn implied_builtin(&mut self, builtin: Builtin, is_written: bool) -> Result<Value> {
        let (row, stage) = (builtin.row(), self.body.stage);
        let is_output = row.written_in.has(stage) && (is_written || !row.read_in.has(stage));
        let storage = if is_output { Storage::Output } else { Storage::Input };
        if let Some(declared) = self.m.find_builtin(builtin, storage, None) {
            return Ok(declared);
        }
        let is_arrayed = builtin.is_per_vertex()
            && if is_output {
                stage == Stage::TessellationControl
            } else {
                Stages::PRIMITIVE.has(stage)
            };
        let name = row.name;
        ensure!(
            !row.is_array && !is_arrayed,
            "`{name}` is an array here, so it has to be declared, with its length and `builtin({name})`"
        );
        let varying = Varying { builtin: Some(builtin), ..Varying::default() };
        let name = self.m.add_name(name);
        Ok(self.m.add_global(name, row.ty, Global { storage, varying, ..Global::default() }))
    }
}
