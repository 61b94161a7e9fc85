//! What the templates see.

use std::fmt;

use crate::glsl::names::Names;
use crate::ir::{LayoutId, Length, Module, Type};

/// One entry of `layout(...)`.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct LayoutItem {
    pub name: &'static str,
    pub value: Option<u32>,
}

/// All that stands before a declaration's type.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Qualifiers {
    layout: [LayoutItem; 7],
    words: [&'static str; 7],
    layout_count: u8,
    word_count: u8,
}

impl Qualifiers {
    pub fn layout(&self) -> &[LayoutItem] {
        &self.layout[..self.layout_count.into()]
    }

    pub fn words(&self) -> &[&'static str] {
        &self.words[..self.word_count.into()]
    }

    fn add_item(&mut self, item: LayoutItem) {
        self.layout[usize::from(self.layout_count)] = item;
        self.layout_count += 1;
    }

    /// `layout(name)`, if there is a name.
    pub fn flag(&mut self, name: Option<&'static str>) {
        name.inspect(|name| self.add_item(LayoutItem { name, value: None }));
    }

    /// `layout(name = value)`, if there is a value.
    pub fn set(&mut self, name: &'static str, value: Option<u32>) {
        value.inspect(|_| self.add_item(LayoutItem { name, value }));
    }

    pub fn word(&mut self, word: &'static str) {
        self.words[usize::from(self.word_count)] = word;
        self.word_count += 1;
    }

    pub fn word_if(&mut self, applies: bool, word: &'static str) {
        if applies {
            self.word(word);
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Size<'a> {
    Open,
    Count(u32),
    Constant(&'a str),
}

impl fmt::Display for Size<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open => Ok(()),
            Self::Count(count) => f.write_str(itoa::Buffer::new().format(*count)),
            Self::Constant(name) => f.write_str(name),
        }
    }
}

/// The sizes of a declaration's arrays.
#[derive(Clone)]
pub(super) struct Sizes<'a> {
    pub m: &'a Module,
    pub names: &'a Names,
    pub ty: Type,
    /// The first is the number of vertices, which the stage knows.
    pub is_per_vertex: bool,
}

impl<'a> Iterator for Sizes<'a> {
    type Item = Size<'a>;

    #[inline]
    fn next(&mut self) -> Option<Size<'a>> {
        let (element, length) = self.m.as_array(self.ty)?;
        self.ty = element;
        Some(match length {
            _ if std::mem::take(&mut self.is_per_vertex) => Size::Open,
            Length::Fixed(count) => Size::Count(count),
            Length::Specialized { constant, .. } => Size::Constant(self.names.value(constant)),
            Length::Runtime => Size::Open,
        })
    }
}

pub(super) struct Variable<'a> {
    pub qualifiers: Qualifiers,
    pub ty: &'a str,
    pub name: &'a str,
    pub sizes: Sizes<'a>,
    pub initializer: Option<&'a str>,
}

/// A block or a struct.
pub(super) struct Block<'a> {
    pub qualifiers: Qualifiers,
    pub name: &'a str,
    pub instance: &'a str,
    pub sizes: Sizes<'a>,
    /// Where its members come from: the struct and its layout.
    pub ty: Type,
    pub layout: LayoutId,
    /// The slot of the name of its first member.
    pub first_name: usize,
}

pub(super) struct PerVertex<'a> {
    pub qualifiers: Qualifiers,
    pub members: [Option<PerVertexMember<'a>>; 4],
    pub instance: Option<&'static str>,
}

pub(super) struct PerVertexMember<'a> {
    pub ty: &'a str,
    pub name: &'static str,
    pub size: Option<Size<'a>>,
    pub is_invariant: bool,
    pub capture_offset: Option<u32>,
}
