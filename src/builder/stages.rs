//! What only some stages have: their modes, their special registers, and their operations.

use super::arithmetic::operations;
use super::flow::Exit;
use super::{Builder, Operand, Value};
use crate::error::{Result, ensure, refuse};
use crate::ir::{self, Builtin, Interlock, ModeFlags, Modes, Op, Storage};
use crate::stage::Stages;
use crate::{Primitive, Spacing, Stage, VaryingSet, Winding};

/// Declares a method for each row without operands or a result.
macro_rules! statements {
    ($($(#[$doc:meta])* $name:ident = $op:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) {
            self.act(stringify!($name), |s| s.emit(Op::$op, &[]));
        }
    )*};
}

fn set_input(modes: &mut Modes, input: Option<Primitive>) -> Result<()> {
    if let Some(input) = input {
        ensure!(input.vertex_count().is_some(), "{} are no input", input.qualifier());
    }
    modes.input = input;
    Ok(())
}

fn set_domain(modes: &mut Modes, domain: Primitive) -> Result<()> {
    let is_domain = matches!(domain, Primitive::Triangles | Primitive::Quads | Primitive::Isolines);
    ensure!(is_domain, "{} are no domain", domain.qualifier());
    modes.input = Some(domain);
    Ok(())
}

impl Builder {
    pub(super) fn set_modes(
        &self,
        call: &str,
        stages: Stages,
        change: impl FnOnce(&mut Modes) -> Result<()>,
    ) {
        self.act(call, |s| {
            ensure!(stages.has(s.stage), "a {} shader has no such mode", s.stage);
            change(&mut s.m.entries[0].modes)
        });
    }

    /// States a compute shader's workgroup size.
    pub fn set_workgroup_size(&self, size: [u32; 3]) {
        let sizes = size.map(|count| self.0.borrow_mut().m.uint(count));
        self.set_modes("set_workgroup_size", Stages::COMPUTE, |modes| {
            ensure!(!size.contains(&0), "a workgroup size of 0");
            modes.workgroup_size = Some(sizes);
            Ok(())
        });
    }

    /// States what a geometry shader takes, what it gives, and how many vertices at most. `None`
    /// leaves the input to the state's [`topology`](crate::PipelineState::topology), and the limit
    /// to its [`max_vertices`](crate::PipelineState::max_vertices).
    pub fn set_geometry(
        &self,
        input: impl Into<Option<Primitive>>,
        output: Primitive,
        most_vertices: impl Into<Option<u32>>,
    ) {
        use Primitive::{LineStrip, Points, TriangleStrip};
        let (input, most_vertices) = (input.into(), most_vertices.into());
        self.set_modes("set_geometry", Stages::GEOMETRY, |modes| {
            set_input(modes, input)?;
            ensure!(
                matches!(output, Points | LineStrip | TriangleStrip),
                "{} are no output",
                output.qualifier()
            );
            (modes.output, modes.vertices) = (Some(output), most_vertices);
            Ok(())
        });
    }

    /// Makes a geometry shader pass its primitive through, with these components of each vertex:
    /// of locations, the position, the point size and the distances. The code emits nothing, and
    /// its outputs hold for the whole primitive. A passed location that it does not declare as an
    /// [input](Self::input) is a `vec4`. `None` leaves the input to the state.
    ///
    /// ```
    /// use glslgen::builder::{Builder, Builtin};
    /// use glslgen::{OutputSource, Primitive, Stage, VaryingSet};
    ///
    /// let b = Builder::new(Stage::Geometry);
    /// let passed = VaryingSet::default().with(OutputSource::Position, 0..4);
    /// b.set_passthrough(Primitive::Triangles, passed.with(OutputSource::Location(0), 0..2));
    /// b.set(b.builtin_output(Builtin::Layer), 1);
    /// assert!(b.finish().is_ok());
    /// ```
    pub fn set_passthrough(&self, input: impl Into<Option<Primitive>>, passed: VaryingSet) {
        let input = input.into();
        self.set_modes("set_passthrough", Stages::GEOMETRY, |modes| set_input(modes, input));
        self.0.borrow_mut().m.passthrough_mask = Some(passed);
    }

    /// States how often a geometry shader runs for each primitive.
    pub fn set_invocations(&self, count: u32) {
        self.set_modes("set_invocations", Stages::GEOMETRY, |modes| {
            ensure!((1..=32).contains(&count), "{count} invocations, where 1 to 32 can run");
            modes.invocations = Some(count);
            Ok(())
        });
    }

    /// States the size of a control shader's output patch.
    pub fn set_output_vertices(&self, count: u32) {
        self.set_modes("set_output_vertices", Stages::CONTROL, |modes| {
            ensure!((1..=32).contains(&count), "a patch of {count} vertices");
            modes.vertices = Some(count);
            Ok(())
        });
    }

    /// States how patches are divided. Without a winding the tessellator gives points. What a
    /// shader does not state comes from the [state](crate::PipelineState::tessellation).
    pub fn set_tessellation(&self, domain: Primitive, spacing: Spacing, winding: Option<Winding>) {
        self.set_modes("set_tessellation", Stages::TESSELLATION, |modes| {
            set_domain(modes, domain)?;
            (modes.spacing, modes.winding) = (Some(spacing), winding);
            modes.flags.set(ModeFlags::POINT_MODE, winding.is_none());
            Ok(())
        });
    }

    /// States the domain alone.
    pub fn set_domain(&self, domain: Primitive) {
        self.set_modes("set_domain", Stages::TESSELLATION, |modes| set_domain(modes, domain));
    }

    /// States the spacing alone.
    pub fn set_spacing(&self, spacing: Spacing) {
        self.set_modes("set_spacing", Stages::TESSELLATION, |modes| {
            modes.spacing = Some(spacing);
            Ok(())
        });
    }

    /// States the winding alone.
    pub fn set_winding(&self, winding: Winding) {
        self.set_modes("set_winding", Stages::TESSELLATION, |modes| {
            modes.winding = Some(winding);
            Ok(())
        });
    }

    /// Has a fragment shader run for each sample, whatever it reads.
    pub fn set_per_sample(&self) {
        self.set_modes("set_per_sample", Stages::FRAGMENT, |_| Ok(()));
        self.builtin_input(super::Builtin::SampleId);
    }

    /// Has depth and stencil tested before a fragment shader runs.
    pub fn set_early_tests(&self) {
        self.set_modes("set_early_tests", Stages::FRAGMENT, |modes| {
            modes.flags |= ModeFlags::EARLY_TESTS;
            Ok(())
        });
    }

    /// A compute shader's thread id as one `uint`: x in bits 0 to 15, y to 25 and z above.
    pub fn packed_thread_id(&self) -> Value {
        self.compute("packed_thread_id", |s| {
            let input = s.builtin(Storage::Input, (Builtin::LocalId, None))?;
            let (m, id) = (&mut s.m, |m: &mut ir::Module, axis| {
                m.part(input, axis).and_then(|it| m.load(it))
            });
            [(1, 16), (2, 26)].into_iter().try_fold(id(m, 0)?, |packed, (axis, bit)| {
                let field = id(m, axis).and_then(|id| m.op_with(Op::ShiftLeft, id, bit))?;
                m.op(Op::BitOr, &[packed, field])
            })
        })
    }

    /// Whether this is a fragment's helper invocation; false in other stages.
    pub fn thread_kill(&self) -> Value {
        self.compute("thread_kill", |s| match s.stage {
            Stage::Fragment => s.m.load_builtin(Builtin::HelperInvocation),
            _ => Ok(s.m.boolean(false)),
        })
    }

    operations! {
        /// The vertices of the input primitive or patch shifted left by 16, as a `uint`; 0 in
        /// stages without one.
        invocation_info() = InvocationInfo;
        /// -1.0 if the [state](crate::PipelineState::negate_y) negates y, else 1.0.
        y_direction() = YDirection;
        /// The change of a float from one fragment to the next on the right.
        dx(x) = Dx;
        /// The same from one row to the next.
        dy(x) = Dy;
        /// `dx` within the fragment's own row.
        dx_fine(x) = DxFine;
        /// `dy` within its own column.
        dy_fine(x) = DyFine;
        /// `dx`, the same for a whole quad.
        dx_coarse(x) = DxCoarse;
        /// `dy`, the same for a whole quad.
        dy_coarse(x) = DyCoarse;
    }

    /// Drops the fragment and ends the invocation.
    pub fn discard(&self) {
        self.act("discard", |s| match s.stage {
            Stage::Fragment => s.body.nesting.leave(&s.m, Exit::Discard),
            stage => refuse!(Unsupported, "a {stage} shader cannot do this"),
        });
    }

    /// Starts the part of a fragment shader that runs for one fragment of a pixel at a time, in the
    /// order of the primitives. It may stand in any control flow.
    pub fn begin_interlock(&self) {
        self.act("begin_interlock", |s| {
            s.m.entries[0].modes.interlock = Some(Interlock::PixelOrdered);
            s.emit(Op::BeginInterlock, &[])
        });
    }

    statements! {
        /// Ends that part.
        end_interlock = EndInterlock;
        /// Drops the fragment, but lets the invocation run on for its neighbours' derivatives.
        demote = Demote;
        /// Waits for the workgroup or the patch, and orders shared memory or the outputs.
        barrier = Barrier;
        /// Orders the invocation's accesses to memory, as its workgroup sees them.
        workgroup_memory_barrier = WorkgroupMemoryBarrier;
        /// The same, as the whole device sees them.
        device_memory_barrier = MemoryBarrier;
    }

    /// Emits a geometry shader's outputs as a vertex of a stream, usually 0.
    pub fn emit_vertex(&self, stream: u32) {
        self.on_stream("emit_vertex", [Op::EmitVertex, Op::EmitStreamVertex], stream);
    }

    /// Ends a stream's strip.
    pub fn end_primitive(&self, stream: u32) {
        self.on_stream("end_primitive", [Op::EndPrimitive, Op::EndStreamPrimitive], stream);
    }

    fn on_stream(&self, call: &str, [first, other]: [Op; 2], stream: u32) {
        self.act(call, |s| {
            ensure!(stream < 4, "there is no stream {stream}");
            if stream == 0 { s.emit(first, &[]) } else { s.apply(other, [stream.into()]) }
        });
    }
}
