//! Finds what the final IR uses, so that nothing else is declared, and checks that the stage and
//! the host have it.

mod instructions;
mod operands;
mod reasons;
mod types;
mod versions;

use super::helpers::{Included, Instance};
use crate::diagnostic::Code;
use crate::error::{Result, error, refuse};
use crate::extension::{Extension, Extensions};
use crate::host::Host;
use crate::ir::{
    Builtin, Flags, Global, ImageKind, ModeFlags, Module, Op, Packing, Qualifiers, Storage, Table,
    Type, Usage, Value,
};
use crate::limits::{self, Bound};
use crate::{Diagnostic, Error, Stage};
pub(crate) use reasons::{Cause, HelperReason, Reasons};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum TypeUse {
    #[default]
    Unused,
    Used,
    /// A program may look it up by name.
    InResource,
}

#[derive(Debug, Clone, Copy, Default)]
struct ConstantUse {
    is_used: bool,
    /// It is indexed, or is the length of an array.
    needs_name: bool,
}

#[derive(Debug, Default)]
pub(super) struct Scan {
    pub extensions: Extensions,
    /// The globals to declare, by binding or location.
    pub globals: Vec<usize>,
    /// By interned type.
    pub types: Vec<TypeUse>,
    /// The constants that get a declaration, each after those that it uses.
    pub constants: Vec<Value>,
    /// The specialisation constants that are declared as the workgroup's size.
    pub workgroup_constants: [Option<Value>; 3],
    /// Each after those that it calls.
    pub helpers: Vec<Instance>,
    pub user_helpers: Included,
    /// The lines for the extensions that helpers can do without, or that glslgen does not know.
    pub other_extensions: String,
    /// It compares against the first level of a cube array, on OpenGL.
    pub compares_cube_arrays: bool,
    pub vulkan_minor: u32,
    constant_uses: Table<ConstantUse>,
    scalars: u16,
    pending_types: Vec<Type>,
}

struct Scanner<'a> {
    m: &'a Module,
    host: &'a Host,
    usage: &'a Usage,
    scan: &'a mut Scan,
}

impl Scan {
    pub fn run(
        &mut self,
        m: &Module,
        host: &Host,
        usage: &Usage,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        self.extensions = Extensions::default();
        self.globals.clear();
        self.types.clear();
        self.types.resize(m.types.len(), TypeUse::Unused);
        self.constants.clear();
        self.helpers.clear();
        self.user_helpers.reset(m);
        self.other_extensions.clear();
        self.compares_cube_arrays = false;
        self.pending_types.clear();
        self.constant_uses.reset(m.insts.len());
        self.scalars = 0;
        let mut scanner = Scanner { m, host, usage, scan: self };
        scanner.modes(diagnostics)?;
        scanner.globals()?;
        for &function in &m.order {
            scanner.ty(m.function(function).result, TypeUse::Used)?;
            m.params(function)
                .iter()
                .try_for_each(|&param| scanner.ty(m.ty(param), TypeUse::Used))?;
        }
        scanner.code()?;
        scanner.variables_and_constants()?;
        scanner.scalars()?;
        scanner.helper_extensions()?;
        self.globals.sort_unstable_by_key(|&index| {
            let global = &m.globals[index];
            let binding = global.binding.map(|binding| (binding.set, binding.slot));
            (
                global.storage == Storage::PushConstants,
                binding,
                global.varying.location,
                global.varying.component,
                index,
            )
        });
        self.vulkan_minor = versions::vulkan_minor(m, host, self)?;
        Ok(())
    }
}

impl Scanner<'_> {
    fn need(&mut self, extension: Extension) -> Result<()> {
        if !self.host.has(extension) {
            let exists = extension.exists_on(self.host.target);
            let who = if exists { "the host" } else { self.host.api() };
            refuse!(
                Unsupported,
                "the shader needs {}, which {who} does not have",
                extension.name()
            );
        }
        self.scan.extensions.insert(extension);
        Ok(())
    }

    /// The first of two that the host has. An error names one that the target could have.
    fn need_either(&mut self, first: Extension, second: Extension) -> Result<()> {
        let is_out = self.host.has(second) || !first.exists_on(self.host.target);
        self.need(if self.host.has(first) || !is_out { first } else { second })
    }

    fn modes(&mut self, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
        let (m, modes) = (self.m, self.m.entry().modes);
        let needs = [
            (modes.interlock.is_some(), Extension::Interlock),
            (modes.derivative_group.is_some(), Extension::ComputeDerivatives),
            (modes.flags.contains(ModeFlags::POST_DEPTH_COVERAGE), Extension::PostDepthCoverage),
            (
                modes.flags.intersects(ModeFlags::FULL_QUADS | ModeFlags::QUAD_DERIVATIVES),
                Extension::QuadControl,
            ),
            (modes.flags.contains(ModeFlags::UNIFORM_CONTROL_FLOW), Extension::UniformControlFlow),
            (
                modes.flags.contains(ModeFlags::MAXIMAL_RECONVERGENCE),
                Extension::MaximalReconvergence,
            ),
        ];
        needs
            .into_iter()
            .filter(|need| need.0)
            .try_for_each(|need| self.need(need.1))
            .map_err(|error| error!(Unsupported, "{error}, for a mode of its entry point"))?;
        self.scan.workgroup_constants = [None; 3];
        let sizes = modes
            .workgroup_size
            .filter(|_| self.host.is_vulkan() && m.entry().stage == Stage::Compute);
        for (axis, size) in sizes.into_iter().flatten().enumerate() {
            if m[size].op == Op::Specialization
                && m.ty(size).bits() == 32
                && !m[size].flags.contains(Flags::FROZEN)
            {
                self.scan.workgroup_constants[axis] = Some(size);
            } else if !m[size].is_literal() {
                let message = "GLSL cannot compute a workgroup size from specialisation constants, so it is fixed at its present value";
                diagnostics.push(Diagnostic::new(Code::SpecializationFrozen, message));
            }
        }
        Ok(())
    }

    fn globals(&mut self) -> Result<()> {
        let m = self.m;
        for (index, global) in m.globals.iter().enumerate() {
            if !global.is_interface && !self.usage.is_used(global.value) {
                continue;
            }
            self.scan.globals.push(index);
            self.global(global).map_err(|error| {
                let builtin = global.varying.builtin.map(|it| it.row().name.into());
                let name = builtin.unwrap_or_else(|| m.describe_global(global));
                m.blame(global.value, Error::new(error.kind(), format_args!("{error}, for {name}")))
            })?;
        }
        Ok(())
    }

    #[inline]
    fn global(&mut self, global: &Global) -> Result<()> {
        let m = self.m;
        let (ty, level) = (
            m.ty(global.value),
            if global.storage.is_resource() { TypeUse::InResource } else { TypeUse::Used },
        );
        if global.storage.is_block() {
            m.dimensions(ty).for_each(|length| self.length(length));
            m.members_of(m.innermost(ty))
                .iter()
                .try_for_each(|member| self.ty(member.ty, level))?;
        } else {
            self.ty(ty, level)?;
        }
        if let Some(initializer) = global.initializer {
            self.scan.constant_uses[initializer].is_used = true;
        }
        if global.storage.is_varying() {
            self.varying(global)?;
        } else if global.storage.is_resource() {
            self.resource(global)?;
        }
        Ok(())
    }

    fn varying(&mut self, global: &Global) -> Result<()> {
        let qualifiers = global.varying.qualifiers;
        if qualifiers.contains(Qualifiers::PASSTHROUGH) {
            self.need(Extension::Passthrough)?;
        }
        if qualifiers.contains(Qualifiers::PER_VERTEX) {
            self.need_either(Extension::Barycentric, Extension::NvBarycentric)?;
        }
        let Some(builtin) = global.varying.builtin.filter(|_| self.usage.is_used(global.value))
        else {
            return Ok(());
        };
        let is_early =
            matches!(self.m.entry().stage, Stage::Vertex | Stage::TessellationEvaluation);
        match builtin.row().extension {
            // It stands in for the one that the host lacks, so an error should name that one.
            Some(Extension::NvBarycentric)
                if self.host.is_vulkan() && !self.host.has(Extension::Barycentric) =>
            {
                self.need(Extension::Barycentric)
            }
            Some(extension) => self.need(extension),
            None if is_early && matches!(builtin, Builtin::Layer | Builtin::ViewportIndex) => {
                self.need_either(Extension::ViewportLayer, Extension::ViewportArray2)
            }
            None => Ok(()),
        }
    }

    fn resource(&mut self, global: &Global) -> Result<()> {
        let (m, ty) = (self.m, self.m.ty(global.value));
        match m.element_count(ty) {
            None => self.need(Extension::NonUniform)?,
            Some(count) => {
                let what = format_args!("an array has {count} resources");
                m.allowance.limits.check(Bound::ArrayLength, count as usize, what)?;
            }
        }
        if global.packing == Packing::Scalar
            || global.packing == Packing::Std430 && global.storage == Storage::UniformBuffer
        {
            self.need(Extension::ScalarLayout)?;
        }
        let image = m.as_image(m.innermost(ty)).filter(|image| image.kind == ImageKind::Storage);
        if image.is_some_and(|image| image.scalar.bits() == 64) {
            self.need(Extension::ImageInt64)?;
        }
        if image.is_some_and(|image| image.format.is_none()) && self.usage[global.value].reads > 0 {
            self.need(Extension::FormattedLoad)?;
        }
        Ok(())
    }

    /// Goes backwards, since a constant comes after all that it uses.
    fn variables_and_constants(&mut self) -> Result<()> {
        let m = self.m;
        for (index, inst) in m.insts.iter().enumerate().rev() {
            let value = Value(index as u32);
            if !inst.is_constant() && inst.op != Op::Local {
                continue;
            }
            let (count, marks) = (self.usage[value].count, self.scan.constant_uses[value]);
            if count == 0 && !marks.is_used {
                continue;
            }
            self.ty(inst.ty, TypeUse::Used)?;
            if matches!(inst.op, Op::Local | Op::Literal) {
                continue;
            }
            for &arg in m.args(value) {
                self.scan.constant_uses[arg].is_used = true;
            }
            let traits = m.traits(inst.ty);
            if traits.has_address {
                self.need(Extension::BufferReferenceWords)?;
            }
            if inst.op == Op::Zero && traits.scalars >= limits::EXPANDED_SCALARS {
                refuse!(
                    Limit,
                    "a constant of {} has {} scalars or more",
                    m.describe(inst.ty),
                    limits::EXPANDED_SCALARS
                );
            }
            // What is written out in place has only names and literals inside, so it stays shallow.
            let is_leaf = |&arg: &Value| m[arg].is_literal() || !only_moves(m[arg].op);
            let needs_name = match inst.flags.contains(Flags::SPECIALIZED) {
                true => !only_moves(inst.op) || !m.args(value).iter().all(is_leaf),
                false => !inst.ty.is_numeric() && count > 1 && traits.scalars > 4,
            };
            let is_size = self.scan.workgroup_constants.contains(&Some(value));
            if (needs_name || marks.needs_name || inst.name.is_some())
                && !is_size
                && !traits.has_address
            {
                self.scan.constants.push(value);
            }
        }
        self.scan.constants.reverse();
        Ok(())
    }
}

fn only_moves(op: Op) -> bool {
    matches!(op, Op::Construct | Op::Extract | Op::Swizzle | Op::Bitcast)
}
