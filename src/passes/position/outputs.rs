//! The built-in outputs that the state changes.

use crate::Stage;
use crate::ir::{Builtin, Global, Module, Name, Storage, Type, Value, Varying};
use crate::passes::Context;

/// Where the code leaves a value, and the output that the rasteriser takes. They may be the same.
#[derive(Clone, Copy)]
pub(super) struct Output {
    pub guest: Value,
    pub host: Value,
}

fn is_output(global: &Global, builtin: Builtin) -> bool {
    global.storage == Storage::Output && global.varying.builtin == Some(builtin)
}

/// The output, if the code uses it.
pub(super) fn written(context: &Context<'_>, builtin: Builtin) -> Option<Value> {
    let is_it = |global: &&Global| is_output(global, builtin);
    context.m.globals.iter().filter(is_it).find(|it| context.is_used(it)).map(|it| it.value)
}

/// Declares the output afresh, in place of any that the module has.
pub(super) fn declare(m: &mut Module, builtin: Builtin, ty: Type) -> Value {
    let mut varying = Varying { builtin: Some(builtin), ..Varying::default() };
    for old in m.globals.iter_mut().filter(|global| is_output(global, builtin)) {
        varying = old.varying;
        old.make_private();
    }
    let global =
        Global { storage: Storage::Output, varying, is_interface: true, ..Global::default() };
    m.add_global(Name::NONE, ty, global)
}

impl Output {
    /// The code keeps its value in a variable of this name, and the output gets another type.
    pub fn apart(m: &mut Module, guest: Value, name: &str, ty: Type) -> Self {
        let builtin = m.as_global(guest).and_then(|global| global.varying.builtin);
        m[guest].name = m.add_name(name);
        Self { guest, host: builtin.map_or(guest, |builtin| declare(m, builtin, ty)) }
    }

    /// Geometry shaders rely on an output keeping its value from one vertex to the next, so theirs
    /// cannot be changed in place.
    pub fn to_change(m: &mut Module, guest: Value, name: &str) -> Self {
        match m.entry().stage {
            Stage::Geometry => Self::apart(m, guest, name, m.ty(guest)),
            _ => Self { guest, host: guest },
        }
    }
}
