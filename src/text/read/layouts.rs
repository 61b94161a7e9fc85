//! Where the parts of a block lie.

use super::Reader;
use super::cursor::unknown;
use crate::error::{Result, ensure, refuse};
use crate::ir::{Field, Layout, LayoutId, Packing, Scalar, Shape, Type};
use crate::text::lexer::Kind;
use crate::text::words::{MOST_PACKED_SCALARS, PACKINGS, meaning_of};

const FIELD_WORDS: [&str; 2] = ["explicit", "row_major"];

impl Reader<'_> {
    pub(super) fn layout_declaration(&mut self) -> Result<()> {
        let word = self.word("the layout's name")?;
        let layout = self.layout()?;
        self.m.position = word.position;
        let is_new = self.names.layouts.insert(word.text, layout).is_none();
        ensure!(is_new, "the layout `{}` is declared twice", word.text);
        Ok(())
    }

    /// A packing's word, or a layout that fits the type.
    pub(super) fn layout_for(&mut self, ty: Type) -> Result<LayoutId> {
        let first = self.peek();
        if let Some(packing) = meaning_of(PACKINGS, first.text) {
            self.take();
            return self.natural_layout(ty, packing);
        }
        let layout = self.layout()?;
        self.m.position = first.position;
        self.check_layout(ty, layout).map(|()| layout)
    }

    pub(super) fn natural_layout(&mut self, ty: Type, packing: Packing) -> Result<LayoutId> {
        if let Some(&layout) = self.natural_layouts.get(&(ty, packing as u8)) {
            return Ok(layout);
        }
        if self.m.traits(ty).scalars > MOST_PACKED_SCALARS {
            refuse!(
                Limit,
                "a block of over {MOST_PACKED_SCALARS} scalars must spell its layout out"
            );
        }
        let layout = self.m.natural_layout(ty, packing).0;
        self.natural_layouts.insert((ty, packing as u8), layout);
        self.check_layout(ty, layout).map(|()| layout)
    }

    fn layout(&mut self) -> Result<LayoutId> {
        if self.eat("{") {
            let fields = self.nested(|reader| reader.list("}", Self::field))?;
            return Ok(self.m.struct_layout(&fields));
        }
        let word = self.word("a layout")?;
        let layout = match word.text {
            "columns" | "rows" => {
                Layout::Matrix { stride: self.argument()?, row_major: word.text == "rows" }
            }
            "array" => {
                // A run of arrays is read without recursion, since types may nest as deep as it can.
                let mut strides = vec![self.argument()?];
                while self.eat("array") {
                    strides.push(self.argument()?);
                }
                let innermost = self.optional_layout()?;
                let wrap = |element, stride| self.m.add_layout(Layout::Array { stride, element });
                return Ok(strides.into_iter().rev().fold(innermost, wrap));
            }
            name => {
                return self.names.layouts.get(name).copied().ok_or_else(|| {
                    let fixed = PACKINGS.iter().map(|it| it.0).chain(["array", "columns", "rows"]);
                    unknown("layout", word, fixed.chain(self.names.layouts.keys().copied()))
                });
            }
        };
        Ok(self.m.add_layout(layout))
    }

    fn optional_layout(&mut self) -> Result<LayoutId> {
        let next = self.peek();
        match next.text == "{" || next.kind == Kind::Word && !FIELD_WORDS.contains(&next.text) {
            true => self.layout(),
            false => Ok(LayoutId::default()),
        }
    }

    fn field(&mut self) -> Result<Field> {
        let (offset, layout) = (self.number("an offset")?, self.optional_layout()?);
        let [needs_offset, row_major] = FIELD_WORDS.map(|word| self.eat(word));
        Ok(Field { offset, layout, needs_offset, row_major })
    }

    fn check_layout(&mut self, ty: Type, layout: LayoutId) -> Result<()> {
        if !self.checked_layouts.insert((ty, layout)) {
            return Ok(());
        }
        let members = self.checked_layouts.len().max(self.m.fields.len());
        self.m.allowance.check_parts(members, "members of structs and blocks")?;
        let needed = match (self.m.shape(ty), self.m.layout(layout)) {
            (Shape::Numeric, Layout::Matrix { .. }) if ty.is_matrix() => return Ok(()),
            (Shape::Numeric, _) if ty.is_matrix() => "`columns(stride)` or `rows(stride)`",
            (Shape::Numeric | Shape::Address(_), given) if ty.scalar() != Some(Scalar::Bool) => {
                match given {
                    Layout::Plain => return Ok(()),
                    _ => "an offset and no more",
                }
            }
            (Shape::Array { element, .. }, Layout::Array { stride: 1.., element: inner }) => {
                return self.check_layout(element, inner);
            }
            (Shape::Array { .. }, _) => "`array(stride)` with a stride above 0",
            (Shape::Struct { members, .. }, Layout::Struct { fields })
                if members.len() == fields.len() =>
            {
                return members.range().zip(fields.range()).try_for_each(|(member, field)| {
                    self.check_layout(self.m.members[member].ty, self.m.fields[field].layout)
                });
            }
            (Shape::Struct { .. }, _) => "braces with an offset for each member",
            _ => refuse!(Invalid, "{} cannot be in a buffer", self.m.describe(ty)),
        };
        refuse!(Invalid, "the layout of {} must be {needed}", self.m.describe(ty))
    }
}
