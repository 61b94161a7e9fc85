//! Lists the members of a block, and those of the structs in it.

use super::Data;
use super::records::MemberData;
use crate::ir::{Layout, LayoutId, Module, Span, Type};

impl Data {
    /// A struct's own members stand together, before those of the structs in it.
    pub(super) fn add_members(&mut self, m: &Module, ty: Type, layout: LayoutId) -> Span {
        let (first, parts) = (self.members.len(), m.members_of(ty).iter().zip(m.fields_of(layout)));
        for (member, field) in parts.clone() {
            let element = m.innermost(member.ty);
            let (rows, columns) =
                element.scalar().map_or((0, 0), |_| (element.rows(), element.columns()));
            let (matrix_stride, is_row_major) = match m.layout(m.innermost_layout(field.layout)) {
                Layout::Matrix { stride, row_major } => (Some(stride), row_major),
                _ => (None, false),
            };
            let member = MemberData {
                name: self.add_text(m.text(member.name)),
                offset: field.offset,
                size: m.byte_size(member.ty, field.layout),
                count: m.element_count(member.ty),
                scalar: element.scalar(),
                rows,
                columns,
                array_stride: even_stride(m, member.ty, field.layout),
                matrix_stride,
                is_row_major,
                members: Span::default(),
            };
            self.members.push(member);
        }
        let own = Span::new(first, self.members.len());
        for (index, (member, field)) in own.range().zip(parts) {
            // Names are repeated for each use of a struct. Past the limit, `check_size` refuses.
            if self.members[index].scalar.is_none() && m.allowance.has_room_for(self.text.len()) {
                let (ty, layout) = (m.innermost(member.ty), m.innermost_layout(field.layout));
                self.members[index].members = self.add_members(m, ty, layout);
            }
        }
        own
    }
}

/// The distance between an array's innermost elements, if it is the same throughout.
fn even_stride(m: &Module, ty: Type, layout: LayoutId) -> Option<u32> {
    let Layout::Array { stride, element: inner_layout } = m.layout(layout) else { return None };
    let (inner, _) = m.as_array(ty)?;
    if m.as_array(inner).is_none() {
        return Some(stride);
    }
    let step = even_stride(m, inner, inner_layout)?;
    (step.checked_mul(m.element_count(inner)?) == Some(stride)).then_some(step)
}
