//! OpenGL takes blocks and uniforms of one name in several stages for one, and SPIR-V does so with
//! those of one binding or location. This makes the names say what the numbers do.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::Stage;
use crate::error::{Result, ensure};
use crate::host::{Host, Quirk};
use crate::ir::{Global, Module, Role, Storage, Type, Usage};

/// A resource that an emitted stage declares without a suffix.
struct Declared {
    stage: Stage,
    /// Its own name first, then any others that it puts in the program's scope.
    names: Vec<String>,
    location: Option<u32>,
    /// All that must be equal where two declarations are one, but for a plain uniform's name.
    form: u64,
}

#[derive(Default)]
pub(super) struct UniformNames {
    declared: Vec<Declared>,
    has_met_others: bool,
}

impl UniformNames {
    /// The names of the last stage follow from what those before it declare.
    pub fn has_met_others(&self) -> bool {
        self.has_met_others
    }

    /// Renames a stage's resources, after the passes, to suit those of the stages so far.
    pub fn reconcile(&mut self, m: &mut Module, usage: &Usage, host: &Host) -> Result<()> {
        let (stage, others) = (m.entry().stage, self.declared.len());
        self.has_met_others = false;
        for index in 0..m.globals.len() {
            let global = m.globals[index];
            if !global.storage.is_resource()
                || !usage.is_used(global.value)
                || global.needs_stage_suffix
                || matches!(global.role, Role::Support | Role::ViewIndex)
            {
                continue;
            }
            let (own, others) = (describe(m, &global), &self.declared[..others]);
            self.has_met_others |= !others.is_empty();
            let has_location =
                |other: &&Declared| own.location.is_some() && other.location == own.location;
            let clashes = |other: &Declared| {
                other.names.iter().any(|name| own.names.contains(name))
                    && (other.form, &other.names) != (own.form, &own.names)
            };
            if let Some(other) = others.iter().find(has_location) {
                ensure!(
                    other.form == own.form,
                    "the {stage} shader's uniform {} differs from the {} shader's at the same location",
                    m.describe_global(&global),
                    other.stage
                );
                m[global.value].name = m.add_name(&other.names[0]);
            } else if others.iter().any(clashes) {
                let global = &mut m.globals[index];
                global.needs_stage_suffix = true;
                // A suffix would give the block the instance name that this host cannot store through.
                global.omits_instance |= host.suffers(Quirk::LosesStoresThroughInstances)
                    && global.storage == Storage::StorageBuffer
                    && usage[global.value].writes > 0;
                let is_array = m.as_array(m.ty(m.globals[index].value)).is_some();
                m.globals[index].omits_instance &= !is_array;
                let name = format!("{}_{}", own.names[0], stage.suffix());
                self.declared.push(Declared { names: vec![name], ..own });
            } else {
                self.declared.push(own);
            }
        }
        Ok(())
    }
}

fn describe(m: &Module, global: &Global) -> Declared {
    let (ty, instance) = (m.ty(global.value), m.name_of(global.value));
    let (inner, location) = (m.innermost(ty), global.varying.location);
    let own = if global.storage.is_block() { m.text(m.struct_name(inner)) } else { instance };
    // The text names the nameless by their number.
    let mut names = vec![match (own, global.source_binding.or(global.binding), location) {
        ("", None, Some(location)) => format!("uniform{location}"),
        ("", binding, _) => format!("{:?}{}", global.storage, binding.map_or(0, |it| it.slot)),
        _ => own.to_owned(),
    }];
    if global.storage.is_block() && (instance.is_empty() || global.omits_instance) {
        let members = m.members_of(inner).iter().filter(|member| member.name.is_some());
        names.extend(members.map(|member| format!("{instance}{}", m.text(member.name))));
    }
    let mut hasher = FxHasher::default();
    (global.storage as u8, global.packing as u8, global.memory.bits()).hash(&mut hasher);
    (global.binding, location, global.counter_offset, global.omits_instance).hash(&mut hasher);
    hash_type(m, ty, &mut hasher);
    for (member, field) in m.members_of(inner).iter().zip(m.fields_of(global.layout)) {
        (field.offset, field.row_major, m.byte_size(member.ty, field.layout)).hash(&mut hasher);
    }
    Declared { stage: m.entry().stage, names, location, form: hasher.finish() }
}

fn hash_type(m: &Module, ty: Type, hasher: &mut FxHasher) {
    m.dimensions(ty).for_each(|length| length.count().hash(hasher));
    let inner = m.innermost(ty);
    (inner.is_numeric().then_some(inner), m.as_image(inner), m.text(m.struct_name(inner)))
        .hash(hasher);
    for member in m.members_of(inner) {
        m.text(member.name).hash(hasher);
        hash_type(m, member.ty, hasher);
    }
}
