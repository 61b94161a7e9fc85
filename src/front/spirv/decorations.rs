//! Decorations and member names: noted where they stand, and read when their target is defined.

use spirv::{BuiltIn, Decoration, FPFastMathMode, Op as Spv};

use super::Reader;
use super::stream::{Instruction, Operands};
use crate::error::{Result, ensure, refuse};
use crate::ir::{Builtin, Flags, Memory, Qualifiers, Varying};

/// One decoration or member name, in a list for its target.
#[derive(Debug, Clone, Copy)]
pub(super) struct Note {
    at: u32,
    member: Option<u32>,
    earlier: u32,
}

/// All that is said about an id or a member.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Decorations {
    pub varying: Varying,
    pub memory: Memory,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub input_attachment: Option<u32>,
    pub specialization: Option<u32>,
    pub offset: Option<u32>,
    pub array_stride: Option<u32>,
    pub matrix_stride: Option<u32>,
    pub row_major: bool,
    pub buffer_block: bool,
}

impl Reader<'_> {
    #[inline]
    pub(super) fn note_decoration(&mut self, op: Spv, instruction: Instruction<'_>) -> Result<()> {
        let a = instruction.operands;
        let on_member =
            matches!(op, Spv::MemberName | Spv::MemberDecorate | Spv::MemberDecorateString);
        let member = if on_member { Some(a.get(1)?) } else { None };
        let flag = match a.get(1)? {
            _ if on_member => Flags::empty(),
            kind if kind == Decoration::NoContraction as u32 => Flags::PRECISE,
            kind if kind == Decoration::NonUniform as u32 => Flags::NON_UNIFORM,
            kind if kind == Decoration::FPFastMathMode as u32 => {
                let licences = FPFastMathMode::FAST | FPFastMathMode::ALLOW_CONTRACT;
                let is_strict = !FPFastMathMode::from_bits_truncate(a.get(2)?).intersects(licences);
                if is_strict { Flags::PRECISE } else { Flags::empty() }
            }
            kind => {
                self.prescribes_rounding |= kind == Decoration::FPRoundingMode as u32;
                Flags::empty()
            }
        };
        self.add_note(a.get(0)?, instruction.position, member, flag)
    }

    #[inline]
    fn add_note(&mut self, target: u32, at: u32, member: Option<u32>, flags: Flags) -> Result<()> {
        let slot = self.tables.ids.slot(target)?;
        self.tables.notes.push(Note { at, member, earlier: slot.last_note });
        slot.last_note = self.tables.notes.len() as u32;
        slot.flags |= flags;
        Ok(())
    }

    pub(super) fn apply_group(&mut self, op: Spv, a: Operands<'_>) -> Result<()> {
        let group = *self.tables.ids.slot(a.get(0)?)?;
        let step = if op == Spv::GroupMemberDecorate { 2 } else { 1 };
        for index in (1..a.len()).step_by(step) {
            let member = if step == 2 { Some(a.get(index + 1)?) } else { None };
            let mut next = group.last_note;
            while let Some(&note) = self.tables.notes.get((next as usize).wrapping_sub(1)) {
                // A group hands on its decorations, not the names of members.
                if self.stream.instruction(note.at)?.opcode != Spv::MemberName as u32 {
                    self.add_note(a.get(index)?, note.at, member, group.flags)?;
                }
                self.count_applied(1)?;
                next = note.earlier;
            }
        }
        Ok(())
    }

    /// The decorations of an id itself. Those of its `member_count` members go to `tables.members`.
    pub(super) fn decorations_with_members(
        &mut self,
        id: u32,
        member_count: usize,
    ) -> Result<Decorations> {
        let mut own = Decorations::default();
        if member_count > 0 {
            self.count_applied(member_count)?;
            self.tables.members.clear();
            self.tables.members.resize(member_count, own);
        }
        let mut next = self.tables.ids.slot(id)?.last_note;
        while let Some(&note) = self.tables.notes.get((next as usize).wrapping_sub(1)) {
            next = note.earlier;
            self.count_applied(1)?;
            let target = match note.member {
                None => &mut own,
                Some(member) if (member as usize) < member_count => {
                    &mut self.tables.members[member as usize]
                }
                Some(_) => continue,
            };
            let instruction = self.stream.instruction(note.at)?;
            if instruction.opcode == Spv::MemberName as u32 {
                continue;
            }
            let on_member = [Spv::MemberDecorate as u32, Spv::MemberDecorateString as u32]
                .contains(&instruction.opcode);
            let operands = instruction.operands.rest(1 + usize::from(on_member));
            target.apply(operands).map_err(|error| instruction.blame(error))?;
        }
        Ok(own)
    }

    pub(super) fn decorations(&mut self, id: u32) -> Result<Decorations> {
        self.decorations_with_members(id, 0)
    }

    /// Calls `found` with the index and the name of each member that has one.
    pub(super) fn member_names(
        &mut self,
        id: u32,
        mut found: impl FnMut(&mut Self, u32, &str),
    ) -> Result<()> {
        let mut next = self.tables.ids.slot(id)?.last_note;
        while let Some(&note) = self.tables.notes.get((next as usize).wrapping_sub(1)) {
            next = note.earlier;
            let instruction = self.stream.instruction(note.at)?;
            if let Some(member) =
                note.member.filter(|_| instruction.opcode == Spv::MemberName as u32)
            {
                found(self, member, &instruction.operands.rest(2).string());
            }
        }
        Ok(())
    }
}

impl Decorations {
    /// `a` is the decoration and its operands.
    fn apply(&mut self, a: Operands<'_>) -> Result<()> {
        use Decoration as D;
        let varying = &mut self.varying;
        match a.enumerant(0, "decoration", D::from_u32)? {
            D::Offset => self.offset = Some(a.get(1)?),
            D::Location => varying.location = Some(a.get(1)?),
            D::Binding => self.binding = Some(a.get(1)?),
            D::DescriptorSet => self.set = Some(a.get(1)?),
            D::BuiltIn => {
                varying.builtin = Some(builtin(a.enumerant(1, "built-in", BuiltIn::from_u32)?)?)
            }
            D::Block => varying.qualifiers |= Qualifiers::BLOCK,
            D::BufferBlock => self.buffer_block = true,
            D::RowMajor => self.row_major = true,
            D::ArrayStride => self.array_stride = Some(a.get(1)?),
            D::MatrixStride => self.matrix_stride = Some(a.get(1)?),
            D::SpecId => self.specialization = Some(a.get(1)?),
            D::InputAttachmentIndex => self.input_attachment = Some(a.get(1)?),
            D::Component => {
                varying.component = a.get(1)?;
                ensure!(varying.component < 4, "a component above 3");
            }
            D::Index => varying.index = a.get(1)?,
            D::Stream => varying.stream = a.get(1)?,
            D::XfbBuffer => varying.capture_buffer = Some(a.get(1)?),
            D::XfbStride => varying.capture_stride = Some(a.get(1)?),
            D::Flat => varying.qualifiers |= Qualifiers::FLAT,
            D::NoPerspective => varying.qualifiers |= Qualifiers::NO_PERSPECTIVE,
            D::Centroid => varying.qualifiers |= Qualifiers::CENTROID,
            D::Sample => varying.qualifiers |= Qualifiers::SAMPLE,
            D::Patch => varying.qualifiers |= Qualifiers::PATCH,
            D::Invariant => varying.qualifiers |= Qualifiers::INVARIANT,
            D::PassthroughNV => varying.qualifiers |= Qualifiers::PASSTHROUGH,
            D::PerVertexKHR => varying.qualifiers |= Qualifiers::PER_VERTEX,
            D::Coherent => self.memory |= Memory::COHERENT,
            D::Volatile => self.memory |= Memory::VOLATILE,
            D::Restrict => self.memory |= Memory::RESTRICT,
            D::NonWritable => self.memory |= Memory::READ_ONLY,
            D::NonReadable => self.memory |= Memory::WRITE_ONLY,
            // Defaults, hints and licences that it is always right to pass over.
            D::ColMajor
            | D::RelaxedPrecision
            | D::NonUniform
            | D::NoContraction
            | D::Aliased
            | D::AliasedPointer
            | D::RestrictPointer
            | D::GLSLShared
            | D::GLSLPacked
            | D::Uniform
            | D::UniformId
            | D::Alignment
            | D::CounterBuffer
            | D::UserSemantic
            | D::UserTypeGOOGLE
            | D::FuncParamAttr
            | D::MaxByteOffset
            | D::MaxByteOffsetId
            | D::AlignmentId
            | D::LinkageAttributes => {}
            other => refuse!(Unsupported, "the decoration {other:?} is not supported"),
        }
        Ok(())
    }
}

fn builtin(source: BuiltIn) -> Result<Builtin> {
    use BuiltIn as B;
    Ok(match source {
        B::Position => Builtin::Position,
        B::PointSize => Builtin::PointSize,
        B::ClipDistance => Builtin::ClipDistance,
        B::CullDistance => Builtin::CullDistance,
        B::VertexId => Builtin::VertexId,
        B::InstanceId => Builtin::InstanceId,
        B::VertexIndex => Builtin::VertexIndex,
        B::InstanceIndex => Builtin::InstanceIndex,
        B::BaseVertex => Builtin::BaseVertex,
        B::BaseInstance => Builtin::BaseInstance,
        B::DrawIndex => Builtin::DrawIndex,
        B::PrimitiveId => Builtin::PrimitiveId,
        B::InvocationId => Builtin::InvocationId,
        B::Layer => Builtin::Layer,
        B::ViewportIndex => Builtin::ViewportIndex,
        B::ViewportMaskNV => Builtin::ViewportMask,
        B::TessLevelOuter => Builtin::TessLevelOuter,
        B::TessLevelInner => Builtin::TessLevelInner,
        B::TessCoord => Builtin::TessCoord,
        B::PatchVertices => Builtin::PatchVertices,
        B::FragCoord => Builtin::FragCoord,
        B::PointCoord => Builtin::PointCoord,
        B::FrontFacing => Builtin::FrontFacing,
        B::SampleId => Builtin::SampleId,
        B::SamplePosition => Builtin::SamplePosition,
        B::SampleMask => Builtin::SampleMask,
        B::FragDepth => Builtin::FragDepth,
        B::FragStencilRefEXT => Builtin::StencilReference,
        B::HelperInvocation => Builtin::HelperInvocation,
        B::FullyCoveredEXT => Builtin::FullyCovered,
        B::BaryCoordKHR => Builtin::Barycentric,
        B::BaryCoordNoPerspKHR => Builtin::BarycentricLinear,
        B::ShadingRateKHR => Builtin::ShadingRate,
        B::PrimitiveShadingRateKHR => Builtin::PrimitiveShadingRate,
        B::FragSizeEXT => Builtin::FragSize,
        B::FragInvocationCountEXT => Builtin::FragInvocationCount,
        B::ViewIndex => Builtin::ViewIndex,
        B::DeviceIndex => Builtin::DeviceIndex,
        B::NumWorkgroups => Builtin::WorkgroupCount,
        B::WorkgroupSize => Builtin::WorkgroupSize,
        B::WorkgroupId => Builtin::WorkgroupId,
        B::LocalInvocationId => Builtin::LocalId,
        B::GlobalInvocationId => Builtin::GlobalId,
        B::LocalInvocationIndex => Builtin::LocalIndex,
        B::NumSubgroups => Builtin::SubgroupCount,
        B::SubgroupId => Builtin::SubgroupId,
        B::SubgroupSize => Builtin::SubgroupSize,
        B::SubgroupLocalInvocationId => Builtin::Lane,
        B::SubgroupEqMask => Builtin::EqMask,
        B::SubgroupGeMask => Builtin::GeMask,
        B::SubgroupGtMask => Builtin::GtMask,
        B::SubgroupLeMask => Builtin::LeMask,
        B::SubgroupLtMask => Builtin::LtMask,
        other => refuse!(Unsupported, "the built-in {other:?} is not supported"),
    })
}
