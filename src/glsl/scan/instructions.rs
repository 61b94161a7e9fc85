//! What each instruction, and each helper that one calls, needs of the stage and the host.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Scanner, TypeUse};
use crate::Stage;
use crate::error::{Result, error, refuse};
use crate::extension::Extension;
use crate::glsl::helpers;
use crate::ir::{Dim, ImageKind, Op, Scalar, Spelling, Type, Value};

impl Scanner<'_> {
    pub(super) fn code(&mut self) -> Result<()> {
        let m = self.m;
        debug_assert!(self.usage.has_landmarks_of(m));
        for &value in self.usage.landmarks.iter().filter(|&&value| !m[value].op.is_structure()) {
            self.instruction(value).map_err(|error| m.blame(value, error))?;
        }
        // The rest can need no more than its kind of number.
        if m.scalars_seen & (Scalar::NARROW | Scalar::mask(&[Scalar::I64, Scalar::U64])) != 0 {
            let values = m.all_code().filter(|&value| !m[value].op.is_place());
            self.scan.scalars |= values.fold(0, |kinds, value| kinds | m.ty(value).kind());
        }
        Ok(())
    }

    pub(super) fn instruction(&mut self, value: Value) -> Result<()> {
        let (m, inst) = (self.m, &self.m[value]);
        let (row, stage) = (inst.op.row(), m.entry().stage);
        if !row.stages.has(stage) {
            refuse!(Unsupported, "a {stage} shader cannot do this");
        }
        if !inst.op.is_place() || matches!(inst.op, Op::Pair | Op::Bindless) {
            self.ty(inst.ty, TypeUse::Used)?;
        }
        if let Some(extension) = row.extension {
            self.need(extension)?;
        }
        if let Spelling::Helper(name) = row.spelling {
            helpers::include(&mut self.scan.helpers, m, name, value)?;
        }
        match inst.op {
            Op::Access if m.is_non_uniform(value) => self.need(Extension::NonUniform),
            Op::Index if m[m.arg(value, 0)].is_constant() => {
                self.scan.constant_uses[m.arg(value, 0)].needs_name = true;
                Ok(())
            }
            Op::Bitcast
                if [inst.ty, m.ty(m.arg(value, 0))].contains(&Type::UVEC2)
                    && inst.ty.bits() != m.ty(m.arg(value, 0)).bits() =>
            {
                self.need(Extension::BufferReferenceWords)
            }
            Op::Dx
            | Op::Dy
            | Op::Width
            | Op::DxFine
            | Op::DyFine
            | Op::WidthFine
            | Op::DxCoarse
            | Op::DyCoarse
            | Op::WidthCoarse
                if stage == Stage::Compute =>
            {
                self.need(Extension::ComputeDerivatives)
            }
            op if op.calls_helper() => {
                let helper = m.called_helper(value);
                if !helper.definition().stages.has(stage) {
                    refuse!(Unsupported, "a {stage} shader cannot do what {} does", helper.name());
                }
                self.scan.user_helpers.insert(inst.immediate as usize);
                Ok(())
            }
            Op::EmitStreamVertex | Op::EndStreamPrimitive => self.stream(value),
            op if op.is_texture() => self.texture(value),
            op if op.is_atomic() => self.atomic(value),
            // Their own extension only adds them to this one.
            Op::QuadAll | Op::QuadAny => self.need(Extension::SubgroupVote),
            op if op.is_subgroup() && op < Op::ArbVoteAll => self.subgroup(value),
            _ => Ok(()),
        }
    }

    fn texture(&mut self, value: Value) -> Result<()> {
        let (m, args) = (self.m, self.m.texture_args(value));
        let image = m.image_of(args.image)?;
        let adjusts_level =
            args.bias.is_some() || args.min_lod.is_some() && m[value].op == Op::Sample;
        if adjusts_level && !matches!(m.entry().stage, Stage::Fragment | Stage::Compute) {
            let what =
                if args.bias.is_some() { "a bias" } else { "a least level and no gradients" };
            refuse!(Unsupported, "a {} shader cannot sample with {what}", m.entry().stage);
        }
        if args.offset.or(args.offsets).is_some() {
            self.offsets(m[value].op, &args)?;
        }
        let is_cube_array = image.dim == Dim::Cube && image.arrayed;
        if args.reference.is_some() && args.dx.is_some() && is_cube_array && !self.host.is_vulkan()
        {
            refuse!(Unsupported, "OpenGL cannot compare against a cube array with gradients");
        }
        let is_first = args.lod.is_some_and(|lod| m.is_zero(lod));
        let has_stand_in = is_cube_array && is_first && !self.host.is_vulkan();
        self.scan.compares_cube_arrays |= has_stand_in && args.reference.is_some();
        let needs = [
            (image.kind == ImageKind::Texture, Extension::Samplerless),
            (args.needs_shadow_lod(image) && !has_stand_in, Extension::ShadowLod),
            (
                m[value].op == Op::ImageLoad && m[args.image].op == Op::Bindless,
                Extension::FormattedLoad,
            ),
            (args.sparse.is_some(), Extension::SparseTexture),
            (args.min_lod.is_some(), Extension::SparseClamp),
        ];
        needs.into_iter().filter(|need| need.0).try_for_each(|need| self.need(need.1))
    }

    fn atomic(&mut self, value: Value) -> Result<()> {
        let (op, place) = (self.m[value].op, self.m.arg(value, 0));
        match self.m.ty(place).scalar() {
            // NVIDIA has the unsigned forms only with both.
            Some(Scalar::U64) if !self.host.has(Extension::AtomicInt64) => self
                .need(Extension::NvAtomicInt64)
                .and_then(|()| self.need(Extension::NvGpuShader5)),
            Some(Scalar::I64 | Scalar::U64) => {
                self.need_either(Extension::AtomicInt64, Extension::NvAtomicInt64)
            }
            Some(Scalar::F32) if op == Op::AtomicExchange && self.m[place].op == Op::Texel => {
                Ok(())
            }
            Some(scalar)
                if scalar == Scalar::F16
                    || scalar.is_float() && matches!(op, Op::AtomicMin | Op::AtomicMax) =>
            {
                self.need(Extension::AtomicFloat2)
            }
            Some(Scalar::F32) => self.need_either(Extension::AtomicFloat, Extension::NvAtomicFloat),
            Some(Scalar::F64) => self.need(Extension::AtomicFloat),
            _ => Ok(()),
        }
    }

    fn subgroup(&mut self, value: Value) -> Result<()> {
        match self.m.args(value).first().and_then(|&first| self.m.ty(first).scalar()) {
            Some(Scalar::I8 | Scalar::U8) => self.need(Extension::SubgroupInt8),
            Some(Scalar::I16 | Scalar::U16) => self.need(Extension::SubgroupInt16),
            Some(Scalar::I64 | Scalar::U64) => self.need(Extension::SubgroupInt64),
            Some(Scalar::F16) => self.need(Extension::SubgroupFloat16),
            _ => Ok(()),
        }
    }

    pub(super) fn helper_extensions(&mut self) -> Result<()> {
        let m = self.m;
        self.scan.user_helpers.complete(m);
        let built_in = self.scan.helpers.iter().flat_map(|it| it.helper.extensions).copied();
        let users = self.scan.user_helpers.extensions(m);
        let users = users.map(|extension| (extension.name.as_str(), extension.is_required));
        let mut asked = IndexMap::<_, _, FxBuildHasher>::default();
        for (name, is_required) in built_in.chain(users) {
            *asked.entry(name).or_insert(false) |= is_required;
        }
        for (name, is_required) in asked {
            match Extension::named(name) {
                Some(extension) if is_required => self
                    .need(extension)
                    .map_err(|error| error!(Unsupported, "{error}, for a helper that it calls"))?,
                Some(extension) if self.scan.extensions.has(extension) => {}
                // Even if the host lacks it: the driver may still define its macro.
                _ => {
                    let behaviour = if is_required { "require" } else { "enable" };
                    self.scan.other_extensions.extend(["\n#extension ", name, " : ", behaviour]);
                }
            }
        }
        Ok(())
    }
}
