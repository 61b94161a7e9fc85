//! Where the parts of a type lie in a buffer, kept apart from the type itself.

use super::{LayoutId, Module, Shape, Span, Type};
use crate::error::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// A scalar, a vector or an address.
    Plain,
    Matrix {
        stride: u32,
        row_major: bool,
    },
    Array {
        stride: u32,
        element: LayoutId,
    },
    Struct {
        fields: Span,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Field {
    pub offset: u32,
    pub layout: LayoutId,
    /// For a block's member: its packing alone would put it elsewhere.
    pub needs_offset: bool,
    /// For a block's member: the matrices in it are by row.
    pub row_major: bool,
}

impl Field {
    pub fn at(offset: u32, layout: LayoutId) -> Self {
        Self { offset, layout, needs_offset: false, row_major: false }
    }
}

/// The sets of layout rules that GLSL has a qualifier for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Packing {
    #[default]
    Std140,
    Std430,
    Scalar,
}

/// The size and alignment of a type, in bytes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    pub size: u64,
    pub align: u64,
}

impl Packing {
    pub fn name(self) -> &'static str {
        ["std140", "std430", "scalar"][self as usize]
    }

    /// A scalar or a vector.
    pub fn vector(self, ty: Type) -> Extent {
        let bytes = ty.scalar().map_or(8, |scalar| u64::from(scalar.bytes()));
        let rows = u64::from(ty.rows());
        let align = if self == Self::Scalar { bytes } else { bytes * rows.next_power_of_two() };
        Extent { size: bytes * rows, align }
    }

    /// The alignment of an array or struct whose parts need `align`.
    pub fn aggregate_align(self, align: u64) -> u64 {
        if self == Self::Std140 { align.max(16) } else { align }
    }

    /// An element of an array: its size is the stride.
    pub fn element(self, element: Extent) -> Extent {
        let align = self.aggregate_align(element.align);
        Extent { size: element.size.next_multiple_of(align), align }
    }
}

impl Module {
    pub fn add_layout(&mut self, layout: Layout) -> LayoutId {
        self.layouts.push(layout);
        LayoutId(self.layouts.len() as u32 - 1)
    }

    pub fn struct_layout(&mut self, fields: &[Field]) -> LayoutId {
        let first = self.fields.len();
        self.fields.extend_from_slice(fields);
        self.add_layout(Layout::Struct { fields: Span::new(first, self.fields.len()) })
    }

    pub fn layout(&self, id: LayoutId) -> Layout {
        self.layouts[id.index()]
    }

    pub fn fields_of(&self, id: LayoutId) -> &[Field] {
        match self.layout(id) {
            Layout::Struct { fields } => &self.fields[fields.range()],
            _ => &[],
        }
    }

    /// The depth of types bounds the recursion.
    pub fn has_row_major(&self, id: LayoutId) -> bool {
        match self.layout(id) {
            Layout::Plain => false,
            Layout::Matrix { row_major, .. } => row_major,
            Layout::Array { element, .. } => self.has_row_major(element),
            Layout::Struct { .. } => {
                self.fields_of(id).iter().any(|it| self.has_row_major(it.layout))
            }
        }
    }

    /// The offset just past a type's last byte. A runtime array counts as empty.
    pub fn byte_size(&self, ty: Type, layout: LayoutId) -> u32 {
        let strided = |count: u32, stride: u32, last: u32| {
            stride.saturating_mul(count - 1).saturating_add(last)
        };
        let bytes = ty.scalar().map_or(8, |scalar| scalar.bytes());
        match (self.layout(layout), self.shape(ty)) {
            (Layout::Matrix { stride, row_major: true }, _) => {
                strided(ty.rows(), stride, ty.columns() * bytes)
            }
            (Layout::Matrix { stride, .. }, _) => strided(ty.columns(), stride, ty.rows() * bytes),
            (Layout::Array { stride, element: inner }, Shape::Array { element, length }) => length
                .count()
                .map_or(0, |count| strided(count, stride, self.byte_size(element, inner))),
            (Layout::Struct { .. }, _) => {
                let parts = self.members_of(ty).iter().zip(self.fields_of(layout));
                parts.max_by_key(|(_, field)| field.offset).map_or(0, |(member, field)| {
                    field.offset.saturating_add(self.byte_size(member.ty, field.layout))
                })
            }
            _ => ty.rows() * bytes,
        }
    }

    /// Lays a type out by a packing's own rules, with matrices by column.
    pub fn natural_layout(&mut self, ty: Type, packing: Packing) -> (LayoutId, Extent) {
        let (layout, extent) = match self.shape(ty) {
            Shape::Array { element, length } => {
                let (element, extent) = self.natural_layout(element, packing);
                let Extent { size, align } = packing.element(extent);
                let total = size.saturating_mul(length.count().map_or(0, u64::from));
                (Layout::Array { stride: size as u32, element }, Extent { size: total, align })
            }
            Shape::Struct { members, .. } => {
                let mut whole = Extent { size: 0, align: packing.aggregate_align(1) };
                let mut fields = Vec::new();
                for member in members.range() {
                    let (layout, extent) = self.natural_layout(self.members[member].ty, packing);
                    let offset = whole.size.next_multiple_of(extent.align);
                    fields.push(Field::at(offset as u32, layout));
                    whole =
                        Extent { size: offset + extent.size, align: whole.align.max(extent.align) };
                }
                return (self.struct_layout(&fields), packing.element(whole));
            }
            _ if ty.is_matrix() => {
                let Extent { size, align } = packing.element(packing.vector(ty));
                let layout = Layout::Matrix { stride: size as u32, row_major: false };
                (layout, Extent { size: size * u64::from(ty.columns()), align })
            }
            _ => return (LayoutId::default(), packing.vector(ty)),
        };
        (self.add_layout(layout), extent)
    }

    /// The layout inside any arrays.
    pub fn innermost_layout(&self, mut layout: LayoutId) -> LayoutId {
        while let Layout::Array { element, .. } = self.layout(layout) {
            layout = element;
        }
        layout
    }
}

/// A position inside a buffer: a type, its layout, and how far apart a vector's components are.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cursor {
    pub ty: Type,
    pub layout: LayoutId,
    /// Set for a column of a row-major matrix.
    component_stride: Option<u32>,
}

/// How far a part lies from the start of what holds it.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Distance {
    Bytes(u32),
    /// This many bytes times the index.
    Stride(u32),
}

impl Cursor {
    pub fn new(ty: Type, layout: LayoutId) -> Self {
        Self { ty, layout, component_stride: None }
    }

    /// Steps into a part. Only for a struct does the index matter.
    pub fn step(self, m: &Module, index: u32) -> Result<(Self, Distance)> {
        let part = Self::new(m.part_type(self.ty, index)?, LayoutId::default());
        let bytes = self.ty.bits() / 8;
        Ok(match m.layout(self.layout) {
            Layout::Struct { .. } => {
                let field = m.fields_of(self.layout)[index as usize];
                (Self { layout: field.layout, ..part }, Distance::Bytes(field.offset))
            }
            Layout::Array { stride, element } => {
                (Self { layout: element, ..part }, Distance::Stride(stride))
            }
            Layout::Matrix { stride, row_major: true } => {
                (Self { component_stride: Some(stride), ..part }, Distance::Stride(bytes))
            }
            Layout::Matrix { stride, .. } => (part, Distance::Stride(stride)),
            Layout::Plain => (part, Distance::Stride(self.component_stride.unwrap_or(bytes))),
        })
    }
}
