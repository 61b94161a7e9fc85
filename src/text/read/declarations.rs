//! What stands outside functions: the dialect, constants, registers, a guest's memory, and the
//! heads of functions.

use super::cursor::unknown;
use super::{Pending, Reader};
use crate::ConstantWord;
use crate::error::{Result, ensure, refuse};
use crate::ir::{
    Buffer, Flags, FunctionId, Memory, Module, Name, Op, Passing, Scalar, Space, Type, Value,
};
use crate::text::lexer::Token;
use crate::text::words::{self, DIALECTS, LANES, SPACES, STORAGES};
use crate::{Binding, ResourceClass};

const DECLARATIONS: [&str; 11] = [
    "dialect", "struct", "address", "layout", "const", "register", "memory", "helpers", "fn",
    "entry", "caveat",
];
/// Each one is compared with all before it.
const MOST_BUFFERS: usize = 256;

impl<'a> Reader<'a> {
    pub(super) fn declaration(&mut self) -> Result<()> {
        let word = self.word("a declaration")?;
        match (word.text, words::meaning_of(STORAGES, word.text)) {
            (_, Some(storage)) => self.global(storage),
            ("dialect", _) => self.dialect(),
            ("struct", _) => self.struct_declaration(),
            ("address", _) => self.address_declaration(),
            ("layout", _) => self.layout_declaration(),
            ("const", _) => self.constant_declaration(),
            ("register", _) => self.registers(),
            ("memory", _) => self.guest_memory(),
            ("helpers", _) => self.helper_file(),
            ("caveat", _) => self.caveat(),
            ("fn", _) => self.function(),
            ("entry", _) => self.entry(),
            _ => Err(unknown(
                "declaration",
                word,
                STORAGES.iter().map(|it| it.0).chain(DECLARATIONS),
            )),
        }
    }

    fn caveat(&mut self) -> Result<()> {
        let message = self.word("a message in quotes").and_then(|word| self.name(word))?;
        self.m.caveats.push(message);
        Ok(())
    }

    fn dialect(&mut self) -> Result<()> {
        let is_first = self.m.insts.is_empty() && self.m.functions.is_empty();
        ensure!(is_first, "`dialect` comes before constants, variables and functions");
        self.m.dialect = self.choose("dialect", DIALECTS)?;
        while let Some(word) = self.next_word() {
            match word.text {
                "vulkan_minor" => self.m.source_vulkan_minor = self.argument()?,
                "prepared" => self.is_prepared = true,
                _ => {
                    return Err(unknown(
                        "property of a dialect",
                        word,
                        ["vulkan_minor", "prepared"],
                    ));
                }
            }
        }
        Ok(())
    }

    fn constant_declaration(&mut self) -> Result<()> {
        let word = self.word("the constant's name")?;
        let ty = self.optional_type()?;
        self.expect("=")?;
        let first_new = self.m.insts.len();
        let value = self.constant(ty)?;
        if let Some(ty) = ty {
            self.m.expect_type(self.m.ty(value), ty)?;
        }
        // Literals are shared, so they take no name.
        let is_own = value.index() >= first_new && self.m[value].op != Op::Literal;
        if self.eat("frozen") {
            ensure!(is_own && !self.m[value].is_literal(), "a literal cannot be `frozen`");
            self.m.set_flag(value, Flags::FROZEN);
        }
        if is_own {
            self.m[value].name = self.name(word)?;
        }
        self.define_value(word, value)
    }

    /// Reads an expression outside any function.
    pub(super) fn constant(&mut self, hint: Option<Type>) -> Result<Value> {
        let expression = self.expression()?;
        let value = self.value(&expression, hint)?;
        for computed in std::mem::take(&mut self.m.code) {
            let inst = self.m[computed];
            self.m.position = inst.position;
            if !self.m.is_constant_form(computed) || self.m.traits(inst.ty).has_address {
                refuse!(Invalid, "GLSL cannot compute this {} in a constant", inst.op.row().name);
            }
            self.m.mark_constant(computed);
        }
        ensure!(self.m[value].is_constant(), "a constant is needed here");
        Ok(value)
    }

    pub(super) fn optional_type(&mut self) -> Result<Option<Type>> {
        self.eat(":").then(|| self.ty()).transpose()
    }

    fn registers(&mut self) -> Result<()> {
        ensure!(
            !self.is_prepared,
            "a `prepared` module has no registers; take that word off the dialect"
        );
        loop {
            let (word, mut rows) = (self.word("a register's name")?, 1);
            if self.eat(".") {
                let sizes = [1, 2, 3, 4].map(|rows| (&LANES[..rows], rows as u32));
                rows = self.choose("size of a register", &sizes)?;
            }
            let name = self.name(word)?;
            let register = self.m.add(Op::Register, Type::vector(Scalar::U32, rows), &[], 0);
            self.m[register].name = name;
            self.define_value(word, register)?;
            if !self.eat(",") {
                return Ok(());
            }
            self.skip_line_ends();
        }
    }

    fn guest_memory(&mut self) -> Result<()> {
        let mut name = Name::NONE;
        if self.ahead(1).text == ":" {
            let word = self.word("the memory's name")?;
            name = self.name(word)?;
            self.take();
        }
        let space = self.choose("kind of memory", SPACES)?;
        ensure!(space != Space::Global, "global memory is declared as `storage` with `located_by`");
        let slot = if space.has_slots() { self.argument()? } else { 0 };
        let is_new = self.m.buffers.iter().all(|it| (it.space, it.slot) != (space, slot));
        ensure!(is_new, "this memory is declared twice");

        let mut buffer =
            Buffer { space, slot, name, size: None, memory: Memory::empty(), located_by: None };
        while let Some(word) = self.next_word() {
            match word.text {
                "size" => buffer.size = Some(self.argument()?),
                "tag" => {
                    let Some(class) = ResourceClass::of_guest_space(space) else {
                        refuse!(Invalid, "only constant and storage memory can have a `tag`")
                    };
                    let tag = self.argument()?;
                    self.m.set_tag(class, Binding::new(0, slot), Some(tag));
                }
                "located_by" => {
                    ensure!(space == Space::Storage, "only storage memory can be `located_by`");
                    buffer.located_by = Some(self.inside(Self::constant_word)?);
                }
                text if words::set_flag(&mut buffer.memory, text) => {}
                _ => {
                    let own = ["size", "tag", "located_by"].map(String::from);
                    let choices = words::flag_words(Memory::all()).chain(own);
                    return Err(unknown("property of memory", word, choices));
                }
            }
        }
        self.m.buffers.push(buffer);
        self.check_buffer_count()
    }

    /// Declares the buffer that a `Bytes` place names, as the passes that `prepared` skips would.
    pub(super) fn declare_buffer_of(&mut self, place: Value) -> Result<()> {
        if let Some(slot) = self.m.slot_of(place).filter(|_| self.is_prepared) {
            self.m.buffer(self.m.bytes(place).space, slot);
        }
        self.check_buffer_count()
    }

    fn check_buffer_count(&self) -> Result<()> {
        if self.m.buffers.len() > MOST_BUFFERS {
            refuse!(Limit, "the shader has over {MOST_BUFFERS} buffers");
        }
        Ok(())
    }

    pub(super) fn constant_word(&mut self) -> Result<ConstantWord> {
        let slot = self.number("a constant buffer's slot")?;
        self.expect(",")?;
        Ok(ConstantWord { slot, offset: self.number("a byte offset")? })
    }

    fn function(&mut self) -> Result<()> {
        let word = self.word("the function's name")?;
        let params = self.arguments(Self::parameter)?;
        let result = if self.eat("->") { self.value_type()? } else { Type::VOID };
        self.declare_function(word, &params, result).map(drop)
    }

    /// A type that a variable can have.
    pub(super) fn value_type(&mut self) -> Result<Type> {
        let ty = self.ty()?;
        let traits = self.m.traits(ty);
        ensure!(
            !traits.opaque && !traits.runtime_sized,
            "{} cannot be a value",
            self.m.describe(ty)
        );
        Ok(ty)
    }

    fn parameter(&mut self) -> Result<(Token<'a>, Value)> {
        let (mut passing, mut is_non_uniform) = (Passing::In, false);
        let mut word = self.word("a parameter")?;
        while let Some(next) = self.next_word() {
            match word.text {
                "out" => passing = Passing::Out,
                "ref" => passing = Passing::Reference,
                "non_uniform" => is_non_uniform = true,
                _ => return Err(unknown("kind of parameter", word, ["out", "ref", "non_uniform"])),
            }
            word = next;
        }
        self.expect(":")?;
        let ty = self.ty()?;
        let (traits, name) = (self.m.traits(ty), self.name(word)?);
        ensure!(
            !traits.opaque || passing == Passing::In,
            "a texture is passed without `out` or `ref`"
        );
        let has_size = traits.opaque || !traits.runtime_sized || passing == Passing::Reference;
        ensure!(has_size, "an array without a length can only be passed as `ref`");
        let param = self.m.add_param(name, ty, passing);
        if is_non_uniform {
            self.m.set_flag(param, Flags::NON_UNIFORM);
        }
        Ok((word, param))
    }

    /// Declares the function whose body comes next, and steps over that.
    pub(super) fn declare_function(
        &mut self,
        word: Token<'a>,
        params: &[(Token<'a>, Value)],
        result: Type,
    ) -> Result<FunctionId> {
        let (params, values): (Vec<_>, Vec<_>) = params.iter().copied().unzip();
        let name = self.name(word)?;
        Module::check_parameters(values.len())?;
        let function = self.m.add_function(name, result, &values);
        let is_new = self.names.functions.insert(word.text, function).is_none();
        ensure!(is_new, "the function `{}` is declared twice", word.text);
        self.open_brace()?;
        let (start, mut depth, mut has_jumps) = (self.next, 1, false);
        // The lexer has seen that braces match.
        while depth > 0 {
            match self.take().text {
                "{" => depth += 1,
                "}" => depth -= 1,
                text => has_jumps |= text == "goto",
            }
        }
        self.pending.push(Pending { function, params, start, has_jumps });
        Ok(function)
    }
}
