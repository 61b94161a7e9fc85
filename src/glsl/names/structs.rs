//! Names for types and for their members.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::{Draft, Names};
use crate::fnv::hash_of;
use crate::glsl::reserved::{self, Reserved};
use crate::glsl::scan::{Scan, TypeUse};
use crate::glsl::types;
use crate::ir::{Dialect, Module, Shape, Span, Type};

impl Names {
    pub(super) fn name_members(&mut self, m: &Module, ty: Type) {
        self.siblings.clear();
        for (index, slot) in (0..).zip(m.member_span(ty).range()) {
            if !self.members[slot].is_empty() {
                return;
            }
            let draft = self.draft_or(m.text(m.members[slot].name), "m", Some(index));
            let mut hash = self.hash(draft);
            // glslang takes `.length` for the method, whatever comes before it.
            while self.reserved(hash) == Reserved::Keyword
                || hash == const { hash_of(b"length") }
                || !self.siblings.insert(hash)
            {
                self.append_suffix("", Some(index));
                hash = self.hash(draft);
            }
            self.members[slot] = Span::new(draft.start, self.pool.len());
        }
    }

    /// On NVIDIA's OpenGL a member hides a type of its name from the members after it.
    pub(super) fn rename_hidden_types(&mut self, m: &Module) {
        let hash = |name: &str| hash_of(name.as_bytes());
        let struct_in =
            |slot: usize| Some(m.innermost(m.members[slot].ty)).filter(|&it| m.is_struct(it));
        let mut renamed = FxHashMap::default();
        let latest = |renamed: &FxHashMap<Span, Span>, name| {
            successors(Some(name), |name| renamed.get(name).copied()).last().unwrap_or(name)
        };
        for shape in m.types.keys() {
            let Shape::Struct { members, .. } = *shape else { continue };
            let is_at_risk = members.range().skip(1).any(|slot| struct_in(slot).is_some());
            if !is_at_risk || self.members[members.start as usize].is_empty() {
                continue;
            }
            self.siblings.clear();
            for slot in members.range() {
                while let Some(index) = struct_in(slot).and_then(Type::interned)
                    && let old = latest(&renamed, self.types[index])
                    && self.siblings.contains(&hash(self.text(old)))
                {
                    let draft = self.draft("");
                    self.pool.extend_from_within(old.range());
                    renamed.insert(old, self.claim(draft));
                }
                self.siblings.insert(hash(self.member(slot)));
            }
        }
        if !renamed.is_empty() {
            self.types.iter_mut().for_each(|name| *name = latest(&renamed, *name));
        }
    }

    pub(super) fn name_types(&mut self, m: &Module, scan: &Scan, level: TypeUse) {
        let mut nameless = 1..;
        for (index, _) in scan.types.iter().enumerate().filter(|&(_, &used)| used == level) {
            let ty = Type::from_interned(index);
            self.types[index] = match m.shape(ty) {
                Shape::Array { element, .. } if element.interned().is_some() => {
                    self.types[element.interned().unwrap_or(0)]
                }
                Shape::Array { element, .. } => self.fixed(types::plain_name(element)),
                Shape::Image(image) => {
                    let start = self.pool.len();
                    types::write_image_name(&mut self.pool, image);
                    Span::new(start, self.pool.len())
                }
                Shape::Address(pointee) => {
                    let pointee = &m.pointees[pointee as usize];
                    self.name_members(m, pointee.ty);
                    let wrapped = m
                        .members_of(pointee.ty)
                        .first()
                        .filter(|_| pointee.wraps && m.members_of(pointee.ty)[0].ty.is_numeric());
                    let draft =
                        self.draft(wrapped.map_or(m.text(m.struct_name(pointee.ty)), |member| {
                            types::plain_name(member.ty)
                        }));
                    if pointee.wraps
                        || self.is_blank(draft)
                        || reserved::is_layout_word(&self.pool[draft.start..])
                    {
                        self.append("Pointer", None);
                    }
                    self.claim(draft)
                }
                _ => {
                    self.name_members(m, ty);
                    let draft = self.draft(m.text(m.struct_name(ty)));
                    if self.is_blank(draft) {
                        self.append(
                            if level == TypeUse::InResource { "Data" } else { "Struct" },
                            nameless.next(),
                        );
                    }
                    if reserved::is_layout_word(&self.pool[draft.start..]) {
                        self.append_suffix("t", None);
                    }
                    let may_hide = level == TypeUse::InResource
                        && m.dialect != Dialect::Vulkan
                        && self.may_hide(m, scan, draft);
                    self.claim(Draft { may_hide, ..draft })
                }
            };
        }
    }
}
