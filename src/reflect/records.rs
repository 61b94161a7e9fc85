//! The reflection as a shader stores it: plain records over one pool of text.

use super::BlockMember;
use crate::error::Result;
use crate::extension::Extensions;
use crate::ir::{self, Image, Modes, Scalar, Span};
use crate::limits::Allowance;
use crate::state::CAPTURE_BUFFERS;
use crate::{Binding, ConstantWord, HandleSource, ResourceId, ResourceKind, Stage};

#[derive(Debug, Clone, Default)]
pub(crate) struct Data {
    pub text: String,
    pub entry: Span,
    pub stage: Stage,
    pub modes: Modes,
    pub workgroup_size: Option<[u32; 3]>,
    pub subgroup_size_needed: u32,
    pub extensions: Extensions,
    pub vulkan_minor: u32,
    pub is_passthrough: bool,
    /// The stride and the stream of each buffer.
    pub captures: [Option<(u32, u32)>; CAPTURE_BUFFERS],
    pub resources: Vec<ResourceData>,
    pub members: Vec<MemberData>,
    pub varyings: Vec<VaryingData>,
    pub constants: Vec<ConstantData>,
}

impl Data {
    pub fn clear(&mut self) {
        self.text.clear();
        self.captures = Default::default();
        self.resources.clear();
        self.members.clear();
        self.varyings.clear();
        self.constants.clear();
    }

    pub fn add_text(&mut self, text: &str) -> Span {
        self.text.push_str(text);
        Span::new(self.text.len() - text.len(), self.text.len())
    }

    /// Many resources can share one struct, and each lists its members.
    pub fn check_size(&self, allowance: &Allowance) -> Result<()> {
        allowance.check_parts(self.members.len(), "members of structs and blocks")?;
        allowance.check_bytes(self.text.len(), "bytes of names")
    }

    pub fn members(&self, span: Span) -> impl Iterator<Item = BlockMember<'_>> {
        self.members.get(span.range()).unwrap_or_default().iter().map(|it| BlockMember(self, it))
    }

    /// Spans may come from a file.
    pub fn text(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }
}

#[derive(Debug, Clone)]
pub(crate) struct ResourceData {
    pub id: Option<ResourceId>,
    pub kind: ResourceKind,
    pub name: Span,
    pub glsl_name: Span,
    pub ty: Span,
    pub source_binding: Option<Binding>,
    pub binding: Option<Binding>,
    pub location: Option<u32>,
    pub input_attachment: Option<u32>,
    pub offset: Option<u32>,
    pub count: Option<u32>,
    pub size: Option<u32>,
    pub bytes_used: Option<u32>,
    pub members: Span,
    pub image: Option<Image>,
    pub is_shadow: bool,
    pub tag: Option<u32>,
    pub scale_slot: Option<u32>,
    pub capture_buffer: Option<u32>,
    pub sampler: Option<SamplerData>,
    pub is_read: bool,
    pub is_written: bool,
    pub has_atomics: bool,
    pub handle: Option<HandleSource>,
    pub located_by: Option<ConstantWord>,
    pub is_handle_table: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct SamplerData {
    pub name: Span,
    pub binding: Option<Binding>,
    pub handle: Option<HandleSource>,
    pub tag: Option<u32>,
    pub element: Option<u32>,
    pub count: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct MemberData {
    pub name: Span,
    pub offset: u32,
    pub size: u32,
    pub count: Option<u32>,
    pub scalar: Option<Scalar>,
    pub rows: u32,
    pub columns: u32,
    pub array_stride: Option<u32>,
    pub matrix_stride: Option<u32>,
    pub is_row_major: bool,
    pub members: Span,
}

#[derive(Debug, Clone)]
pub(crate) struct VaryingData {
    pub name: Span,
    pub glsl_name: Span,
    pub ty: Span,
    pub count: u32,
    pub is_output: bool,
    pub is_used: bool,
    pub scalar: Option<Scalar>,
    pub rows: u32,
    pub locations: u32,
    pub used_components: u128,
    pub semantic: Option<(Span, u32)>,
    pub varying: ir::Varying,
}

#[derive(Debug, Clone)]
pub(crate) struct ConstantData {
    pub name: Span,
    pub ty: Span,
    pub id: u32,
    pub bits: u64,
}
