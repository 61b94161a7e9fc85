//! Makes the records from the IR. What only the text has, its names and types, is left empty.

use super::records::{ConstantData, ResourceData, SamplerData, VaryingData};
use super::{Data, Uses};
use crate::ir::{Global, Modes, Module, Role, Span, Storage, Usage, Value};
use crate::{ResourceKind, Stage};

impl Data {
    pub fn start(&mut self, m: &Module) {
        self.clear();
        let entry = m.entry();
        self.entry = self.add_text(m.text(entry.name));
        let Modes { flags, input, output, vertices, spacing, winding, .. } = entry.modes;
        self.modes = Modes { flags, input, output, vertices, spacing, winding, ..Modes::default() };
        self.stage = entry.stage;
        self.is_passthrough = entry.stage == Stage::Geometry && m.is_passthrough();
        self.subgroup_size_needed = m.subgroup_size_needed;
    }

    pub fn note_capture(&mut self, global: &Global) {
        let varying = &global.varying;
        let (buffer, stride) = match (global.role, varying.capture_stride) {
            (Role::Capture { buffer, stride }, _) => (buffer, stride),
            (_, Some(stride)) => (varying.capture_buffer.unwrap_or(0), stride),
            _ => return,
        };
        if let Some(capture) = self.captures.get_mut(buffer as usize)
            && (capture.is_none() || varying.capture_offset.is_some())
        {
            *capture = Some((stride, varying.stream));
        }
    }

    pub fn add_constant(&mut self, m: &Module, constant: Value, ty: &str) {
        let (name, ty) = (self.add_text(m.name_of(constant)), self.add_text(ty));
        let (id, bits) = (m[constant].immediate as u32, m[m.arg(constant, 0)].immediate);
        self.constants.push(ConstantData { name, ty, id, bits });
    }

    #[inline]
    pub fn resource(
        &mut self,
        m: &Module,
        usage: &Usage,
        uses: &Uses,
        global: &Global,
    ) -> ResourceData {
        let (ty, counts) = (m.ty(global.value), usage[global.value]);
        let (inner, is_block) = (m.innermost(ty), global.storage.is_block());
        let (block, layout) = global.unflattened.unwrap_or((inner, global.layout));
        let members = self.add_members(m, block, layout);
        let (source, sampler) = match global.role {
            Role::Pair { texture, sampler, element } => (texture, sampler.map(|it| (it, element))),
            _ => (global.value, None),
        };
        let name = Some(m.name_of(source)).filter(|name| !name.is_empty() || !is_block);
        let size = is_block.then(|| match global.unflattened {
            Some(_) => m.byte_size(block, layout).max(m.byte_size(inner, global.layout)),
            None => m.byte_size(block, layout),
        });
        let image = m.as_image(inner);
        ResourceData {
            id: None,
            kind: ResourceKind::of(m, global),
            name: self.add_text(name.unwrap_or_else(|| m.text(m.struct_name(block)))),
            glsl_name: Span::default(),
            ty: Span::default(),
            source_binding: global.source_binding,
            binding: global.binding,
            location: global.varying.location,
            input_attachment: global.input_attachment,
            offset: (global.storage == Storage::Counter).then_some(global.counter_offset),
            count: m.element_count(ty),
            size,
            bytes_used: size.and_then(|size| uses.bytes(m, usage, global, size)),
            members,
            image,
            is_shadow: image.is_some_and(|image| image.shadow) || uses.is_compared(global),
            tag: m.tag_of(global),
            scale_slot: global.scale_slot,
            capture_buffer: match global.role {
                Role::Capture { buffer, .. } => Some(buffer),
                _ => None,
            },
            sampler: sampler.map(|(sampler, element)| self.sampler(m, sampler, element)),
            is_read: counts.reads > 0,
            is_written: counts.writes > 0,
            has_atomics: counts.atomics > 0,
            handle: global.handle,
            located_by: global.located_by,
            is_handle_table: global.role == Role::HandleTable,
        }
    }

    fn sampler(&mut self, m: &Module, sampler: Value, element: Option<u32>) -> SamplerData {
        let global = m.as_global(sampler);
        SamplerData {
            name: self.add_text(m.name_of(sampler)),
            binding: global.and_then(|global| global.source_binding),
            handle: global.and_then(|global| global.handle),
            tag: global.and_then(|global| m.tag_of(global)),
            element,
            count: if element.is_some() { 1 } else { m.element_count(m.ty(sampler)).unwrap_or(1) },
        }
    }

    #[inline]
    pub fn varying(
        &mut self,
        m: &Module,
        usage: &Usage,
        uses: &Uses,
        global: &Global,
    ) -> VaryingData {
        let ty = m.vertex_type(global);
        let inner = m.innermost(ty);
        VaryingData {
            name: self.add_text(m.name_of(global.value)),
            glsl_name: Span::default(),
            ty: Span::default(),
            count: m.element_count(ty).unwrap_or(1),
            is_output: global.storage == Storage::Output,
            is_used: usage.is_used(global.value),
            scalar: inner.scalar(),
            rows: inner.rows(),
            locations: global.varying.location.map_or(0, |_| m.location_count(ty)),
            used_components: uses.components(m, usage, global),
            semantic: global.semantic.map(|it| (self.add_text(m.text(it.name)), it.index)),
            varying: global.varying,
        }
    }
}
