//! Views of constants, types, resources and memory.

use std::ops::Range;

use super::Header;
use super::views::{Block, Qualifiers, Sizes, Variable};
use crate::glsl::scan::TypeUse;
use crate::ir::{Flags, Global, ImageKind, LayoutId, Memory, Op, Scalar, Storage, Type, Value};

impl<'a> Header<'a> {
    pub(super) fn sizes(&self, ty: Type) -> Sizes<'a> {
        Sizes { m: self.m, names: self.names, ty, is_per_vertex: false }
    }

    /// A constant or a global, with no qualifiers yet.
    pub(super) fn variable(&self, value: Value) -> Variable<'a> {
        let ty = self.m.ty(value);
        Variable {
            qualifiers: Qualifiers::default(),
            ty: self.names.ty(ty),
            name: self.names.value(value),
            sizes: self.sizes(ty),
            initializer: self.initializers.of(value),
        }
    }

    /// A struct under a name, with no qualifiers, layout or instance yet.
    fn block(&self, name: &'a str, ty: Type) -> Block<'a> {
        Block {
            qualifiers: Qualifiers::default(),
            name,
            instance: "",
            sizes: self.sizes(Type::VOID),
            ty,
            layout: LayoutId::default(),
            first_name: self.m.member_span(ty).start as usize,
        }
    }

    pub(super) fn member_indices(&self, block: &Block<'a>) -> Range<usize> {
        0..self.m.member_span(block.ty).len()
    }

    #[inline]
    pub(super) fn member(&self, block: &Block<'a>, index: &usize) -> Variable<'a> {
        let ty = self.m.members_of(block.ty)[*index].ty;
        let mut member = Variable {
            qualifiers: Qualifiers::default(),
            ty: self.names.ty(ty),
            name: self.names.member(block.first_name + index),
            sizes: self.sizes(ty),
            initializer: None,
        };
        if let Some(field) = self.m.fields_of(block.layout).get(*index) {
            member.qualifiers.set("offset", field.needs_offset.then_some(field.offset));
            member.qualifiers.flag(field.row_major.then_some("row_major"));
        }
        member
    }

    fn constants(&self, numeric: bool) -> impl Iterator<Item = Variable<'a>> {
        let m = self.m;
        self.scan.constants.iter().filter(move |&&value| m.ty(value).is_numeric() == numeric).map(
            move |&value| {
                let mut constant = self.variable(value);
                let has_id = m[value].op == Op::Specialization
                    && self.host.is_vulkan()
                    && !m[value].flags.contains(Flags::FROZEN);
                constant.qualifiers.set("constant_id", has_id.then_some(m[value].immediate as u32));
                constant
                    .qualifiers
                    .word_if(self.initializers.is_const(value) == Some(true), "const");
                constant
            },
        )
    }

    pub(super) fn numeric_constants(&self) -> impl Iterator<Item = Variable<'a>> {
        self.constants(true)
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = Variable<'a>> {
        self.constants(false)
    }

    fn types(&self) -> impl Iterator<Item = Type> + use<'a> {
        let used =
            self.scan.types.iter().enumerate().filter(|&(_, &level)| level != TypeUse::Unused);
        used.map(|(index, _)| Type::from_interned(index))
    }

    pub(super) fn structs(&self) -> impl Iterator<Item = Block<'a>> {
        self.types().filter(|&ty| self.m.is_struct(ty)).map(|ty| {
            let mut block = self.block(self.names.ty(ty), ty);
            block.qualifiers.word("struct");
            block
        })
    }

    pub(super) fn address_names(&self) -> impl Iterator<Item = &'a str> {
        self.types().filter(|&ty| self.m.is_address(ty)).map(|ty| self.names.ty(ty))
    }

    pub(super) fn addressed_blocks(&self) -> impl Iterator<Item = Block<'a>> {
        self.types().filter_map(|ty| {
            let pointee = self.m.pointee(ty)?;
            let mut block =
                Block { layout: pointee.layout, ..self.block(self.names.ty(ty), pointee.ty) };
            // Every address of it is a multiple of its largest scalar, and no more is known.
            let traits = self.m.traits(pointee.ty);
            let scalars = Scalar::ALL
                .into_iter()
                .filter(|scalar| traits.kinds & scalar.bit() != 0)
                .map(Scalar::bytes);
            block.qualifiers.flag(Some("buffer_reference"));
            block.qualifiers.set(
                "buffer_reference_align",
                scalars.chain(traits.has_address.then_some(8)).max(),
            );
            block.qualifiers.flag(Some(pointee.packing.name()));
            memory_qualifiers(
                &mut block.qualifiers,
                pointee.memory & (Memory::COHERENT | Memory::VOLATILE),
            );
            block.qualifiers.word("buffer");
            Some(block)
        })
    }

    fn binding(&self, qualifiers: &mut Qualifiers, global: &Global) {
        qualifiers.set(
            "set",
            global.binding.filter(|_| self.host.is_vulkan()).map(|binding| binding.set),
        );
        qualifiers.set("binding", global.binding.map(|binding| binding.slot));
    }

    /// The source's promises, less any that the final code breaks.
    fn kept_promises(&self, global: &Global) -> Memory {
        let (mut memory, usage) = (global.memory, self.usage[global.value]);
        memory.set(Memory::READ_ONLY, memory.contains(Memory::READ_ONLY) && usage.writes == 0);
        memory.set(Memory::WRITE_ONLY, memory.contains(Memory::WRITE_ONLY) && usage.reads == 0);
        memory
    }

    pub(super) fn buffers(&self) -> impl Iterator<Item = &'a Global> {
        self.globals().filter(|global| global.storage.is_block())
    }

    pub(super) fn buffer(&self, global: &Global) -> Block<'a> {
        let ty = self.m.ty(global.value);
        let mut block = Block {
            instance: self.names.value(global.value),
            sizes: self.sizes(ty),
            layout: global.layout,
            first_name: self.names.first_member(self.m, global.value),
            ..self.block(self.names.block(self.m, global), self.m.innermost(ty))
        };
        let qualifiers = &mut block.qualifiers;
        qualifiers.flag(
            (global.storage == Storage::PushConstants && self.host.is_vulkan())
                .then_some("push_constant"),
        );
        self.binding(qualifiers, global);
        qualifiers.flag(Some(global.packing.name()));
        if global.storage == Storage::StorageBuffer {
            memory_qualifiers(qualifiers, self.kept_promises(global));
        }
        qualifiers.word(if global.storage == Storage::StorageBuffer {
            "buffer"
        } else {
            "uniform"
        });
        block
    }

    pub(super) fn uniforms(&self) -> impl Iterator<Item = &'a Global> {
        self.globals()
            .filter(|global| matches!(global.storage, Storage::Uniform | Storage::Counter))
    }

    pub(super) fn uniform(&self, global: &Global) -> Variable<'a> {
        let mut uniform = self.variable(global.value);
        let (qualifiers, is_counter) =
            (&mut uniform.qualifiers, global.storage == Storage::Counter);
        let image = self.m.image_in(global);
        qualifiers.set(
            "location",
            global.varying.location.filter(|_| !self.host.is_vulkan() && !is_counter),
        );
        if image.is_some_and(|image| image.kind == ImageKind::Subpass) {
            qualifiers.set("input_attachment_index", global.input_attachment.or(Some(0)));
        }
        self.binding(qualifiers, global);
        if is_counter {
            qualifiers.set("binding", global.binding.is_none().then_some(0));
            qualifiers.set("offset", Some(global.counter_offset));
            uniform.ty = "atomic_uint";
        } else if let Some(image) = image.filter(|image| image.kind == ImageKind::Storage) {
            let mut memory = self.kept_promises(global);
            // Without a format, only this spares the extension for reading one.
            if image.format.is_none() && self.usage[global.value].reads == 0 {
                memory |= Memory::WRITE_ONLY;
            }
            qualifiers.flag(image.format.map(|format| format.qualifier()));
            memory_qualifiers(qualifiers, memory);
        }
        qualifiers.word("uniform");
        uniform
    }

    pub(super) fn memory(&self) -> impl Iterator<Item = Variable<'a>> {
        self.globals()
            .filter(|global| matches!(global.storage, Storage::Shared | Storage::Private))
            .map(|global| {
                let mut variable = self.variable(global.value);
                variable.qualifiers.word_if(global.storage == Storage::Shared, "shared");
                variable
            })
    }
}

fn memory_qualifiers(qualifiers: &mut Qualifiers, memory: Memory) {
    qualifiers.word_if(memory.contains(Memory::COHERENT), "coherent");
    qualifiers.word_if(memory.contains(Memory::VOLATILE), "volatile");
    qualifiers.word_if(memory.contains(Memory::RESTRICT), "restrict");
    qualifiers.word_if(memory.contains(Memory::READ_ONLY), "readonly");
    qualifiers.word_if(memory.contains(Memory::WRITE_ONLY), "writeonly");
}
