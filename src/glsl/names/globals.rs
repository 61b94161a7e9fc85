//! Names for the variables, blocks, constants and functions of the global scope.

use std::fmt::Write;

use super::{Draft, LONGEST, Names};
use crate::error::Result;
use crate::fnv::hash_of;
use crate::glsl::reserved::{self, Reserved};
use crate::glsl::scan::{Scan, TypeUse};
use crate::host::Host;
use crate::ir::{Dialect, Global, ImageKind, Module, Op, Span, Spelling, Storage, Type, Value};

impl Names {
    /// Resources go first: programs look them up.
    pub fn name_globals(&mut self, m: &Module, host: &Host, scan: &mut Scan) -> Result<()> {
        self.is_vulkan = host.is_vulkan();
        self.pool.clear();
        self.taken.clear();
        self.scoped.clear();
        self.placed_members.clear();
        self.values.reset(m.insts.len());
        for (table, size) in [
            (&mut self.types, m.types.len()),
            (&mut self.members, m.members.len()),
            (&mut self.blocks, m.globals.len()),
            (&mut self.functions, m.functions.len()),
        ] {
            table.clear();
            table.resize(size, Span::default());
        }
        self.first_members.clear();
        self.first_members.resize(m.globals.len(), 0);
        for local in scan
            .helpers
            .iter()
            .filter(|instance| instance.place.is_some())
            .flat_map(|instance| instance.hidden_names())
        {
            self.taken.insert(hash_of(local.as_bytes()), 1);
        }
        self.protect_outside_calls(m, scan);
        let is_looked_up = !host.is_vulkan() && m.dialect != Dialect::Vulkan;
        let globals = || scan.globals.iter().map(|&index| &m.globals[index]);
        for global in globals().filter(|global| global.storage.is_resource()) {
            self.ignores_source = self.is_anonymous && !self.needs_its_name(m, global);
            self.name_global(m, scan, global, is_looked_up);
            self.check_size(m)?;
        }
        // The name of a plain uniform goes on with those of its members.
        let needs_types =
            |it: &Global| m.traits(m.ty(it.value)).has_struct && self.needs_its_name(m, it);
        self.ignores_source = self.is_anonymous && !globals().any(needs_types);
        self.name_types(m, scan, TypeUse::InResource);
        self.ignores_source = self.is_anonymous;
        for global in globals().filter(|global| !global.storage.is_resource()) {
            self.name_global(m, scan, global, is_looked_up && global.storage == Storage::Input);
        }
        self.ignores_source = false;
        self.name_user_helpers(m, scan);
        self.ignores_source = self.is_anonymous;
        self.name_types(m, scan, TypeUse::Used);
        if !self.is_vulkan {
            self.rename_hidden_types(m);
        }
        self.name_constants(m, scan);
        for (number, &function) in (0..).zip(&m.order) {
            self.functions[function.index()] = match function == m.entry().function {
                true => self.fixed("main"),
                false => {
                    let draft =
                        self.draft_or(m.text(m.function(function).name), "function", Some(number));
                    if reserved::may_be_of_an_extension(&self.pool[draft.start..]) {
                        self.append_suffix("f", None);
                    }
                    self.claim(draft)
                }
            };
        }
        self.ignores_source = false;
        for instance in &mut scan.helpers {
            instance.name = match instance.place {
                Some(place) => {
                    let draft = self.draft(instance.helper.name);
                    let root =
                        m.root(if m[place].op == Op::Texel { m.arg(place, 0) } else { place });
                    if self.has_name(root) {
                        self.pool.push('_');
                        let name = self.values[root].range();
                        self.pool.extend_from_within(
                            name.start + usize::from(self.pool[name.clone()].starts_with('_'))
                                ..name.end,
                        );
                    }
                    self.claim(Draft { may_hide: true, ..draft })
                }
                None => self.fixed(instance.helper.name),
            };
        }
        self.ignores_source = self.is_anonymous;
        for hash in self.placed_members.drain(..) {
            self.taken.remove(&hash);
        }
        Ok(())
    }

    /// OpenGL looks it up by name, or links it only to one of the same name in another stage.
    fn needs_its_name(&self, m: &Module, global: &Global) -> bool {
        let is_bound_alone = global.binding.is_some()
            && global.varying.location.is_none()
            && !m.traits(m.ty(global.value)).has_struct;
        !self.is_vulkan
            && (global.storage == Storage::Counter
                || global.storage == Storage::Uniform && !is_bound_alone)
    }

    fn name_constants(&mut self, m: &Module, scan: &Scan) {
        for (axis, size) in ["x", "y", "z"].into_iter().zip(scan.workgroup_constants) {
            if let Some(size) = size {
                let start = self.pool.len();
                let (open, close) = if m.ty(size) == Type::UINT { ("", "") } else { ("int(", ")") };
                let _ = write!(self.pool, "{open}gl_WorkGroupSize.{axis}{close}");
                self.values[size] = Span::new(start, self.pool.len());
            }
        }
        for (number, &constant) in (0..).zip(&scan.constants) {
            let (word, number) = match m[constant].op {
                Op::Specialization => ("constant", m[constant].immediate as u32),
                _ if m.ty(constant).is_numeric() => ("derived", number),
                _ => ("table", number),
            };
            self.name_local(m, constant, word, || Some(number));
        }
    }

    fn name_global(&mut self, m: &Module, scan: &Scan, global: &Global, is_looked_up: bool) {
        if let Some(builtin) = global.varying.builtin {
            self.values[global.value] = self.fixed(builtin.row().name);
            return;
        }
        let inner = m.innermost(m.ty(global.value));
        let source = m.name_of(global.value);
        let is_block = global.storage.is_block();
        let (word, number) = fallback_name(m, global);
        // Made-up names would meet those of other stages on OpenGL, and not for the same thing.
        let may_meet = self.ignores_source && !self.is_vulkan && global.storage.is_resource();
        let needs_suffix = may_meet || global.needs_stage_suffix && !self.ignores_source;
        let suffix = needs_suffix.then(|| m.entry().stage.suffix());
        if is_block {
            let draft = self.draft(m.text(m.struct_name(inner)));
            if self.is_blank(draft) {
                self.append(word, number);
                self.pool[draft.start..=draft.start].make_ascii_uppercase();
            }
            suffix.inspect(|suffix| self.append_suffix(suffix, None));
            // NVIDIA's OpenGL takes no `sampler` or `subpassInput` here.
            let may_hide = is_looked_up
                && self.may_hide(m, scan, draft)
                && reserved::lookup(self.hash(draft), true) != Reserved::Keyword;
            self.blocks[m[global.value].immediate as usize] =
                self.claim(Draft { may_hide, ..draft });
            self.first_members[m[global.value].immediate as usize] =
                m.member_span(inner).start as usize;
            // Some drivers lose stores through an instance name, which a suffix would need.
            let is_writable = global.storage == Storage::StorageBuffer;
            if global.omits_instance || may_meet && is_writable && inner == m.ty(global.value) {
                return self.name_members_for_instance(m, global, suffix);
            }
            self.name_members(m, inner);
            let can_be_nameless = source.is_empty()
                && !self.ignores_source
                && suffix.is_none()
                && inner == m.ty(global.value)
                && global.unflattened.is_none();
            if can_be_nameless && self.claim_members(m, scan, inner, is_looked_up) {
                return;
            }
            if !self.is_vulkan {
                self.reserve_placed_members(m, global, inner);
            }
        }
        let draft = self.draft_or(source, word, number);
        suffix.filter(|_| !is_block).inspect(|suffix| self.append_suffix(suffix, None));
        let may_hide = is_looked_up && self.may_hide(m, scan, draft);
        self.values[global.value] = self.claim(Draft { may_hide, ..draft });
        while is_block && !self.is_vulkan && self.is_taken_for_member(m, global.value, inner) {
            let draft = self.draft_or(source, word, number);
            self.values[global.value] = self.claim(draft);
        }
    }

    /// NVIDIA's OpenGL loses the `offset` of a member that is named as a global is.
    fn reserve_placed_members(&mut self, m: &Module, global: &Global, block: Type) {
        for (slot, field) in m.member_span(block).range().zip(m.fields_of(global.layout)) {
            let hash = field.needs_offset.then(|| hash_of(self.member(slot).as_bytes()));
            if let Some(hash) = hash.filter(|hash| !self.taken.contains_key(hash)) {
                self.taken.insert(hash, 1);
                self.placed_members.push(hash);
            }
        }
    }

    /// Mesa's OpenGL looks an instance's name up among the members, and refuses to index an array
    /// without a length if it finds another one than the last.
    fn is_taken_for_member(&self, m: &Module, instance: Value, block: Type) -> bool {
        let name = &self.pool[self.values[instance].range()];
        m.traits(block).runtime_sized
            && m.member_span(block).range().rev().skip(1).any(|slot| self.member(slot) == name)
    }

    /// The name is that of a function, but not of one that the text can call.
    pub(super) fn may_hide(&self, m: &Module, scan: &Scan, draft: Draft) -> bool {
        self.reserved(self.hash(draft)) == Reserved::Function
            && !is_called(m, scan, &self.pool[draft.start..])
    }

    /// Takes the names of a block's members for the global scope, if the source gave them and all
    /// are free.
    fn claim_members(&mut self, m: &Module, scan: &Scan, block: Type, is_looked_up: bool) -> bool {
        let hash = |names: &Self, slot| hash_of(names.member(slot).as_bytes());
        let is_free = |slot: usize| {
            let hash = hash(self, slot);
            let is_allowed = self.reserved(hash) == Reserved::No
                || is_looked_up && !is_called(m, scan, self.member(slot));
            m.members[slot].name.is_some() && is_allowed && !self.taken.contains_key(&hash)
        };
        let all_free = m.member_span(block).range().all(is_free);
        for slot in m.member_span(block).range().filter(|_| all_free) {
            self.taken.insert(hash(self, slot), 1);
        }
        all_free
    }

    /// Gives a block's members global names that start with what would have been its instance's.
    fn name_members_for_instance(&mut self, m: &Module, global: &Global, suffix: Option<&str>) {
        self.first_members[m[global.value].immediate as usize] = self.members.len();
        let ((word, number), members) =
            (fallback_name(m, global), m.members_of(m.ty(global.value)));
        for (index, member) in (0..).zip(members) {
            let draft = self.draft_or(m.name_of(global.value), word, number);
            let letters = self
                .usable(m.text(member.name))
                .split(|letter: char| !letter.is_ascii_alphanumeric());
            let before = self.pool.len();
            letters.filter(|word| !word.is_empty()).for_each(|word| self.append_suffix(word, None));
            if self.pool.len() == before && members.len() > 1 {
                self.append_suffix("m", Some(index));
            }
            self.pool.truncate(self.pool.len().min(draft.start + 2 * LONGEST));
            suffix.inspect(|suffix| self.append_suffix(suffix, None));
            let name = self.claim(draft);
            self.members.push(name);
        }
    }
}

/// What to call a global that the source does not name.
fn fallback_name(m: &Module, global: &Global) -> (&'static str, Option<u32>) {
    let inner = m.innermost(m.ty(global.value));
    let word = match global.storage {
        Storage::Input => return ("in", global.varying.location),
        Storage::Output => return ("out", global.varying.location),
        Storage::PushConstants => return ("push", None),
        Storage::Private => return ("global", Some(m[global.value].immediate as u32)),
        Storage::Shared => return ("shared", Some(m[global.value].immediate as u32)),
        Storage::UniformBuffer => "uniforms",
        Storage::StorageBuffer => "buffer",
        Storage::Counter => "counter",
        Storage::Uniform => match m.as_image(inner).map(|image| image.kind) {
            Some(ImageKind::Storage) => "image",
            Some(_) => "texture",
            None if inner == Type::SAMPLER => "sampler",
            None => return ("uniform", global.varying.location),
        },
    };
    (word, global.source_binding.or(global.binding).map(|binding| binding.slot))
}

fn is_called(m: &Module, scan: &Scan, name: &str) -> bool {
    let calls = |value: Value| matches!(m[value].op.row().spelling, Spelling::Call(function) | Spelling::Compare(_, _, function) if function == name);
    reserved::PRINTED_FUNCTIONS.split(' ').any(|function| function == name)
        || scan
            .helpers
            .iter()
            .any(|instance| instance.helper.name == name || instance.helper.calls.contains(&name))
        || m.all_code().any(calls)
}
