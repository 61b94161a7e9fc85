//! Entry points and execution modes.

use spirv::{ExecutionMode, ExecutionModel};

use super::Reader;
use super::ids::Def;
use super::stream::Operands;
use crate::Stage;
use crate::error::{Result, ensure, error, refuse};
use crate::ir::{
    DepthTest, DerivativeGroup, Dialect, Entry, Interlock, ModeFlags, Modes, Primitive, Spacing,
    Span, Storage, Type, Value, Winding,
};

impl Reader<'_> {
    /// Reads the entry points of the classic stages. The others matter only if there is none.
    pub(super) fn read_entry_points(&mut self) -> Result<()> {
        let mut refusal = None;
        self.tables.modes.sort_unstable();
        for index in 0..self.tables.entry_instructions.len() {
            let instruction = self.stream.instruction(self.tables.entry_instructions[index])?;
            match stage(instruction.operands) {
                Ok(stage) => {
                    let entry = self.read_entry(stage, instruction.operands.rest(1));
                    self.m.entries.push(entry.map_err(|error| instruction.blame(error))?);
                }
                Err(error) => refusal = refusal.or(Some(instruction.blame(error))),
            }
        }
        match self.m.entries.is_empty() {
            true => {
                Err(refusal.unwrap_or_else(|| error!(Invalid, "the module has no entry point")))
            }
            false => Ok(()),
        }
    }

    fn read_entry(&mut self, stage: Stage, a: Operands<'_>) -> Result<Entry> {
        let (id, a) = (a.get(0)?, a.rest(1));
        let function = self.function_id(id)?;
        let is_plain =
            self.m.params(function).is_empty() && self.m.function(function).result == Type::VOID;
        ensure!(is_plain, "an entry point with parameters or a result");
        let name = self.m.add_name(&a.string());
        let modes = self.read_modes(id, stage)?;
        let first = self.m.operands.len();
        for variable in a.rest(a.string_words()).iter() {
            let place = match self.def(variable)? {
                Def::Place(place) => place,
                other => return Err(self.misuse(variable, other, "a variable")),
            };
            if self.m.storage_of(place).is_some_and(Storage::is_varying) {
                self.m.operands.push(place);
            }
        }
        Ok(Entry {
            name,
            stage,
            function,
            interface: Span::new(first, self.m.operands.len()),
            modes,
        })
    }

    fn read_modes(&mut self, function: u32, stage: Stage) -> Result<Modes> {
        let mut modes = Modes::default();
        modes.flags.set(ModeFlags::FLOAT_CONTROLS, self.prescribes_rounding);
        let first = self.tables.modes.partition_point(|mode| mode.0 < function);
        let count = self.tables.modes[first..].partition_point(|mode| mode.0 == function);
        self.count_applied(count)?;
        for index in first..first + count {
            let instruction = self.stream.instruction(self.tables.modes[index].1)?;
            let read = self.read_mode(&mut modes, instruction.operands.rest(1));
            read.map_err(|error| instruction.blame(error))?;
        }
        if let Some(size) = self.workgroup_size.filter(|_| stage == Stage::Compute) {
            modes.workgroup_size =
                Some(self.three(|reader, axis| reader.m.extract(size, axis as u32))?);
            ensure!(self.m.code.is_empty(), "the workgroup size is not made of three constants");
        }
        if modes.flags.contains(ModeFlags::PIXEL_CENTER_INTEGER) {
            self.shows(Dialect::OpenGl);
        } else if modes.flags.contains(ModeFlags::ORIGIN_UPPER_LEFT) {
            self.shows(Dialect::Vulkan);
        }
        Ok(modes)
    }

    fn three(
        &mut self,
        mut axis: impl FnMut(&mut Self, usize) -> Result<Value>,
    ) -> Result<[Value; 3]> {
        Ok([axis(self, 0)?, axis(self, 1)?, axis(self, 2)?])
    }

    fn read_mode(&mut self, modes: &mut Modes, a: Operands<'_>) -> Result<()> {
        use ExecutionMode as M;
        match a.enumerant(0, "execution mode", M::from_u32)? {
            M::LocalSize => {
                modes.workgroup_size =
                    Some(self.three(|reader, axis| Ok(reader.m.uint(a.get(axis + 1)?)))?)
            }
            M::LocalSizeId => {
                modes.workgroup_size = Some(self.three(|reader, axis| reader.operand(a, axis + 1))?)
            }
            M::OriginUpperLeft => modes.flags |= ModeFlags::ORIGIN_UPPER_LEFT,
            M::OriginLowerLeft => self.shows(Dialect::OpenGl),
            M::PixelCenterInteger => modes.flags |= ModeFlags::PIXEL_CENTER_INTEGER,
            M::EarlyFragmentTests => modes.flags |= ModeFlags::EARLY_TESTS,
            M::PostDepthCoverage => modes.flags |= ModeFlags::POST_DEPTH_COVERAGE,
            M::PointMode => modes.flags |= ModeFlags::POINT_MODE,
            M::Xfb => modes.flags |= ModeFlags::CAPTURES,
            M::RequireFullQuadsKHR => modes.flags |= ModeFlags::FULL_QUADS,
            M::QuadDerivativesKHR => modes.flags |= ModeFlags::QUAD_DERIVATIVES,
            M::SubgroupUniformControlFlowKHR => modes.flags |= ModeFlags::UNIFORM_CONTROL_FLOW,
            M::MaximallyReconvergesKHR => modes.flags |= ModeFlags::MAXIMAL_RECONVERGENCE,
            M::DenormPreserve
            | M::DenormFlushToZero
            | M::SignedZeroInfNanPreserve
            | M::RoundingModeRTE
            | M::RoundingModeRTZ
            | M::FPFastMathDefault => modes.flags |= ModeFlags::FLOAT_CONTROLS,
            M::Invocations => modes.invocations = Some(a.get(1)?),
            M::OutputVertices => modes.vertices = Some(a.get(1)?),
            M::InputPoints => modes.input = Some(Primitive::Points),
            M::InputLines => modes.input = Some(Primitive::Lines),
            M::InputLinesAdjacency => modes.input = Some(Primitive::LinesAdjacency),
            M::Triangles => modes.input = Some(Primitive::Triangles),
            M::InputTrianglesAdjacency => modes.input = Some(Primitive::TrianglesAdjacency),
            M::Quads => modes.input = Some(Primitive::Quads),
            M::Isolines => modes.input = Some(Primitive::Isolines),
            M::OutputPoints => modes.output = Some(Primitive::Points),
            M::OutputLineStrip => modes.output = Some(Primitive::LineStrip),
            M::OutputTriangleStrip => modes.output = Some(Primitive::TriangleStrip),
            M::SpacingEqual => modes.spacing = Some(Spacing::Equal),
            M::SpacingFractionalEven => modes.spacing = Some(Spacing::FractionalEven),
            M::SpacingFractionalOdd => modes.spacing = Some(Spacing::FractionalOdd),
            M::VertexOrderCw => modes.winding = Some(Winding::Clockwise),
            M::VertexOrderCcw => modes.winding = Some(Winding::CounterClockwise),
            M::DepthGreater => modes.depth_test = Some(DepthTest::Greater),
            M::DepthLess => modes.depth_test = Some(DepthTest::Less),
            M::DepthUnchanged => modes.depth_test = Some(DepthTest::Unchanged),
            M::PixelInterlockOrderedEXT => modes.interlock = Some(Interlock::PixelOrdered),
            M::PixelInterlockUnorderedEXT => modes.interlock = Some(Interlock::PixelUnordered),
            M::SampleInterlockOrderedEXT => modes.interlock = Some(Interlock::SampleOrdered),
            M::SampleInterlockUnorderedEXT => modes.interlock = Some(Interlock::SampleUnordered),
            M::DerivativeGroupQuadsKHR => modes.derivative_group = Some(DerivativeGroup::Quads),
            M::DerivativeGroupLinearKHR => modes.derivative_group = Some(DerivativeGroup::Linear),
            // GLSL infers these from the outputs that are written.
            M::DepthReplacing | M::StencilRefReplacingEXT => {}
            other => refuse!(Unsupported, "the execution mode {other:?} is not supported"),
        }
        Ok(())
    }
}

fn stage(a: Operands<'_>) -> Result<Stage> {
    use ExecutionModel as M;
    let name = match a.enumerant(0, "execution model", M::from_u32)? {
        M::Vertex => return Ok(Stage::Vertex),
        M::TessellationControl => return Ok(Stage::TessellationControl),
        M::TessellationEvaluation => return Ok(Stage::TessellationEvaluation),
        M::Geometry => return Ok(Stage::Geometry),
        M::Fragment => return Ok(Stage::Fragment),
        M::GLCompute => return Ok(Stage::Compute),
        M::Kernel => "OpenCL kernel",
        M::TaskNV | M::TaskEXT => "task",
        M::MeshNV | M::MeshEXT => "mesh",
        M::RayGenerationKHR => "ray generation",
        M::IntersectionKHR => "ray intersection",
        M::AnyHitKHR => "ray any-hit",
        M::ClosestHitKHR => "ray closest-hit",
        M::MissKHR => "ray miss",
        M::CallableKHR => "ray callable",
    };
    refuse!(Unsupported, "the {name} stage is not supported")
}
