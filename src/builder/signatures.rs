//! What an API with signatures says about its stages: semantics, and conventions that GLSL lacks.

use super::{Builder, Value, Variable};
use crate::error::{ensure, refuse};
use crate::ir::{DepthTest, ModeFlags, Op, Semantic};
use crate::stage::Stages;

/// How the depth that a fragment shader writes compares with the rasteriser's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DepthChange {
    /// It is the same or greater.
    Greater,
    /// It is the same or less.
    Less,
}

impl Builder {
    /// Gives a scalar or vector at a location a semantic, which the reflection hands back. Where
    /// both of two linked stages have semantics, they meet by those, in any letter case.
    pub fn set_semantic(&self, varying: Variable, name: &str, index: u32) {
        self.act("set_semantic", |s| {
            let (inst, name) = (s.inst(varying.0)?, s.m.add_name(name));
            let Some(global) = s.m.as_global_mut(inst) else {
                refuse!(Invalid, "only a whole input or output can have a semantic")
            };
            ensure!(
                global.storage.is_varying() && global.varying.location.is_some(),
                "only an input or output at a location can have a semantic"
            );
            global.semantic = Some(Semantic { name, index });
            Ok(())
        });
    }

    /// Promises which way a fragment shader moves the depth, so that some tests can come early.
    pub fn set_depth_change(&self, change: DepthChange) {
        self.set_modes("set_depth_change", Stages::FRAGMENT, |modes| {
            modes.depth_test = Some(match change {
                DepthChange::Greater => DepthTest::Greater,
                DepthChange::Less => DepthTest::Less,
            });
            Ok(())
        });
    }

    /// Says that an evaluation shader's winding, wherever it is stated, is meant for a domain whose
    /// origin is at the upper left, as in Direct3D and Vulkan. Text for OpenGL gets the other one.
    pub fn set_upper_left_domain(&self) {
        self.set_modes("set_upper_left_domain", Stages::EVALUATION, |modes| {
            modes.flags |= ModeFlags::ORIGIN_UPPER_LEFT;
            Ok(())
        });
    }

    /// Says that points are one pixel wide, as in Direct3D. Vulkan needs that size written, so a
    /// shader that may give points gets it there, unless it or the state has another.
    pub fn set_unit_points(&self) {
        self.set_modes("set_unit_points", Stages::BEFORE_RASTER, |modes| {
            modes.flags |= ModeFlags::UNIT_POINTS;
            Ok(())
        });
    }

    /// A counter of the processor's cycles as a `uvec2`, with the low word first.
    pub fn clock(&self) -> Value {
        self.compute("clock", |s| s.emit(Op::Clock, &[]))
    }
}
