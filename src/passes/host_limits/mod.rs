//! Refuses a shader that is past a limit of the host, or that still needs a feature which the host
//! lacks. It comes last, so that it also sees what the other passes have added.

mod features;
mod overlap;
mod qualifiers;
mod resources;
mod shared_memory;
mod shorten;
mod stores;
mod varyings;

use std::fmt;

use super::Context;
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, error};
use crate::ir::{Global, Module};

/// One of the host's limits.
#[derive(Clone, Copy)]
struct Limit {
    name: &'static str,
    most: u32,
}

macro_rules! limit {
    ($context:expr, $name:ident) => {
        $crate::passes::host_limits::Limit {
            name: stringify!($name),
            most: $context.host.limits.$name,
        }
    };
}
use limit;

impl Limit {
    #[inline]
    fn takes(self, needed: impl Into<u64>) -> bool {
        needed.into() <= self.most.into()
    }

    /// `who` ends with a verb, such as "needs".
    #[cold]
    fn excess(self, who: impl fmt::Display, needed: u64) -> String {
        format!("{who} {needed}, past the host's limit {} = {}", self.name, self.most)
    }

    /// For a figure of the whole shader, which `what` names.
    #[inline]
    fn check(self, what: &str, needed: impl Into<u64> + Copy) -> Result<()> {
        match self.takes(needed) {
            true => Ok(()),
            false => {
                Err(error!(Limit, "{}", self.excess(format_args!("{what} is"), needed.into())))
            }
        }
    }

    /// For a figure that a global brings the shader to.
    #[inline]
    fn check_at(self, m: &Module, global: &Global, needed: impl Into<u64> + Copy) -> Result<()> {
        if self.takes(needed) {
            return Ok(());
        }
        let who = format!("with {} the {} shader needs", name(m, global), m.entry().stage);
        Err(m.blame(global.value, error!(Limit, "{}", self.excess(who, needed.into()))))
    }
}

fn name(m: &Module, global: &Global) -> String {
    global.varying.builtin.map_or_else(|| m.describe_global(global), |it| it.row().name.into())
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if context.host.lacks_features() {
        stores::run(context)?;
        features::check(context)?;
    }
    modes(context)?;
    if context.stage() == Stage::Compute {
        shared_memory::run(context)?;
    }
    varyings::run(context)?;
    resources::check(context)?;
    qualifiers::check(context)
}

fn modes(context: &Context<'_>) -> Result<()> {
    let (m, modes) = (&*context.m, &context.m.entry().modes);
    let vertices = modes.vertices.unwrap_or(0);
    match (context.stage(), modes.workgroup_size) {
        (Stage::TessellationControl, _) => {
            limit!(context, patch_vertices).check("the size of the output patch", vertices)
        }
        (Stage::Geometry, _) => {
            let invocations = modes.invocations.unwrap_or(1);
            limit!(context, geometry_invocations)
                .check("the number of invocations", invocations)?;
            limit!(context, geometry_output_vertices).check("max_vertices", vertices)
        }
        (Stage::Compute, Some(sizes)) => {
            let [x, y, z] = [m.evaluate(sizes[0])?, m.evaluate(sizes[1])?, m.evaluate(sizes[2])?];
            limit!(context, workgroup_size_x).check("the workgroup's width", x)?;
            limit!(context, workgroup_size_y).check("the workgroup's height", y)?;
            limit!(context, workgroup_size_z).check("the workgroup's depth", z)?;
            let all = x.saturating_mul(y).saturating_mul(z);
            limit!(context, workgroup_invocations).check("the workgroup's size", all)
        }
        _ => Ok(()),
    }
}

impl Context<'_> {
    /// Like `lose`, for what does not fit a limit.
    fn exceed(&mut self, code: Code, excess: String, loss: &str) -> Result<()> {
        if !self.options.allows(code) {
            return Err(error!(Limit, "{excess}; allow {} to accept that {loss}", code.name()));
        }
        self.lose(code, format!("{excess}, so {loss}"))
    }
}
