//! Types, pointees and layouts.

use super::names::Namespace;
use super::{Item, Writer};
use crate::ir::{
    Field, Image, Layout, LayoutId, Length, Member, Module, Packing, Pointee, Shape, Type,
};
use crate::text::words::{self, DIMS, IMAGE_KINDS, PACKINGS, SCALARS, word_for};

/// The layout of a type with more parts is spelled out, which takes time only for what differs.
const MOST_COMPARED: u32 = 1 << 10;
const LINE: usize = 100;

fn image_text(image: Image) -> String {
    let Image { kind, scalar, dim, arrayed, multisampled, shadow, format } = image;
    let mut parts = vec![word_for(DIMS, dim)];
    parts.push(format.map_or(word_for(SCALARS, scalar), |format| format.qualifier()));
    let flags = [("array", arrayed), ("multisampled", multisampled), ("shadow", shadow)];
    parts.extend(flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0));
    format!("{}({})", word_for(IMAGE_KINDS, kind), parts.join(", "))
}

fn is_same_layout(m: &Module, left: LayoutId, right: LayoutId) -> bool {
    match (m.layout(left), m.layout(right)) {
        (Layout::Array { stride, element }, Layout::Array { stride: other, element: inner }) => {
            stride == other && is_same_layout(m, element, inner)
        }
        (Layout::Struct { .. }, Layout::Struct { .. }) => {
            m.fields_of(left).iter().zip(m.fields_of(right)).all(|(left, right)| {
                *left == Field { layout: left.layout, ..*right }
                    && is_same_layout(m, left.layout, right.layout)
            })
        }
        (left, right) => left == right,
    }
}

impl Writer<'_> {
    pub(super) fn ty(&self, ty: Type) -> String {
        let inner = self.m.innermost(ty);
        let mut text = match self.m.shape(inner) {
            Shape::Image(image) => image_text(image),
            Shape::Struct { .. } | Shape::Address(_) => {
                self.names.types.get(&inner).cloned().unwrap_or_default()
            }
            Shape::Void | Shape::Numeric | Shape::Sampler | Shape::Array { .. } => {
                self.m.describe(inner).to_string()
            }
        };
        for length in self.m.dimensions(ty) {
            match length {
                Length::Fixed(count) => put!(text, "[{count}]"),
                Length::Specialized { constant, current: _ } => {
                    put!(text, "[{}]", self.word(constant))
                }
                Length::Runtime => text.push_str("[]"),
            }
        }
        text
    }

    /// Declares the structs and addresses among the first `count` interned types.
    pub(super) fn declare_types(&mut self, count: usize) {
        let m = self.m;
        for ty in (self.types_done..count).map(Type::from_interned) {
            let start = self.out.len();
            if m.is_address(ty) {
                let name = self.name_type(ty);
                put!(self.out, "address {name}\n");
            } else if m.is_struct(ty) {
                self.declare_struct(ty);
            }
            self.note(Item::Type(ty), start);
        }
        self.types_done = self.types_done.max(count);
    }

    fn declare_struct(&mut self, ty: Type) {
        let (name, mut member_words) = (self.name_type(ty), Namespace::default());
        let member = |&Member { name, ty }: &Member| {
            format!("{}: {}", member_words.claim(self.m.text(name), None, false), self.ty(ty))
        };
        let members: Vec<_> = self.m.members_of(ty).iter().map(member).collect();
        let line = format!("struct {name} {{ {} }}\n", members.join(", "));
        match line.len() <= LINE {
            true => self.out.push_str(&line),
            false => put!(self.out, "struct {name} {{\n    {}\n}}\n", members.join("\n    ")),
        }
    }

    pub(super) fn pointees(&mut self) {
        let m = self.m;
        for address in (0..m.types.len()).map(Type::from_interned) {
            let Some(&Pointee { ty, layout, packing, memory, wraps, stride }) = m.pointee(address)
            else {
                continue;
            };
            // The source announced it and never said more, so nothing can look behind it.
            if ty == Type::VOID {
                put!(self.out, "address {}: {{}}\n", self.ty(address));
                continue;
            }
            let mut line = format!("address {}: {}", self.ty(address), self.ty(ty));
            line += &self.layout_properties(ty, layout, packing, Packing::Std430);
            words::flag_words(memory).for_each(|word| put!(line, " {word}"));
            line += if wraps { " wraps" } else { "" };
            stride.inspect(|stride| put!(line, " stride({stride})"));
            put!(self.out, "{line}\n");
        }
    }

    /// Nothing for the defaults.
    pub(super) fn layout_properties(
        &mut self,
        ty: Type,
        layout: LayoutId,
        packing: Packing,
        usual: Packing,
    ) -> String {
        let mut text = match self.block_layout(ty, layout, usual) {
            text if text == word_for(PACKINGS, usual) => String::new(),
            text => format!(" layout({text})"),
        };
        if packing != Packing::default() {
            put!(text, " packing({})", word_for(PACKINGS, packing));
        }
        text
    }

    /// A packing's word if one gives this layout, and else the name of its declaration.
    pub(super) fn block_layout(&mut self, ty: Type, layout: LayoutId, usual: Packing) -> String {
        let traits = self.m.traits(ty);
        if traits.parts <= MOST_COMPARED && traits.scalars <= words::MOST_PACKED_SCALARS {
            let scratch = self.scratch.get_or_insert_with(|| self.m.clone());
            for packing in [usual, Packing::Std140, Packing::Std430, Packing::Scalar] {
                let natural = scratch.natural_layout(ty, packing).0;
                let is_same = is_same_layout(scratch, layout, natural);
                scratch.layouts.truncate(self.m.layouts.len());
                scratch.fields.truncate(self.m.fields.len());
                if is_same {
                    return word_for(PACKINGS, packing).into();
                }
            }
        }
        self.layout(layout).trim_start().into()
    }

    /// With a space in front, unless it is empty. A struct's is declared when it is first met.
    fn layout(&mut self, id: LayoutId) -> String {
        let m = self.m;
        match m.layout(id) {
            Layout::Plain => String::new(),
            Layout::Matrix { stride, row_major: true } => format!(" rows({stride})"),
            Layout::Matrix { stride, row_major: false } => format!(" columns({stride})"),
            Layout::Array { stride, element } => {
                format!(" array({stride}){}", self.layout(element))
            }
            Layout::Struct { .. } if self.layouts.contains_key(&id) => self.layouts[&id].clone(),
            Layout::Struct { .. } => {
                let field = |&Field { offset, layout, needs_offset, row_major }: &Field| {
                    let explicit = if needs_offset { " explicit" } else { "" };
                    let by_row = if row_major { " row_major" } else { "" };
                    format!("{offset}{}{explicit}{by_row}", self.layout(layout))
                };
                let fields: Vec<_> = m.fields_of(id).iter().map(field).collect();
                let name = format!(" ${}", self.layouts.len() + 1);
                put!(self.out, "layout{name} {{ {} }}\n", fields.join(", "));
                self.layouts.insert(id, name.clone());
                name
            }
        }
    }
}
