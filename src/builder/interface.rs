//! Inputs and outputs, by location and by byte address.

use super::{Builder, Operand, State, Type, Value, Variable};
use crate::error::{Result, ensure, refuse};
use crate::ir::{self, Attributes, Global, Length, Name, Op, Qualifiers, Storage, Varying};
use crate::{Stage, limits};

/// The most vertices of a patch. The text leaves the number to the stage.
const MOST_VERTICES: u32 = 32;

/// Where an input or output meets its neighbour, and how. A `u32` is a plain location.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Location {
    location: u32,
    component: u32,
    index: u32,
    stream: u32,
    qualifiers: Qualifiers,
}

macro_rules! qualifiers {
    ($($(#[$doc:meta])* $name:ident $flag:ident,)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self) -> Self {
            Self { qualifiers: self.qualifiers | Qualifiers::$flag, ..self }
        }
    )*};
}

impl Location {
    /// From the first component of a location, interpolated with perspective.
    pub fn new(location: u32) -> Self {
        Self { location, component: 0, index: 0, stream: 0, qualifiers: Qualifiers::empty() }
    }

    /// From another component.
    #[must_use]
    pub fn component(self, component: u32) -> Self {
        Self { component, ..self }
    }

    /// The second source of dual-source blending.
    #[must_use]
    pub fn second_source(self) -> Self {
        Self { index: 1, ..self }
    }

    /// A geometry shader's output to another stream than 0.
    #[must_use]
    pub fn stream(self, stream: u32) -> Self {
        Self { stream, ..self }
    }

    qualifiers! {
        /// Not interpolated. Integers never are.
        flat FLAT,
        /// Interpolated on the screen.
        no_perspective NO_PERSPECTIVE,
        /// Interpolated inside the covered part of the pixel.
        centroid CENTROID,
        /// Interpolated for each sample.
        per_sample SAMPLE,
        /// One value for a whole patch.
        patch PATCH,
        /// Computed alike in every shader that computes it alike.
        invariant INVARIANT,
    }
}

impl From<u32> for Location {
    fn from(location: u32) -> Self {
        Self::new(location)
    }
}

macro_rules! builtins {
    ($($(#[$doc:meta])* $name:ident $(($count:ident: u32))? = $row:ident $([$length:expr])?,)*) => {
        /// A variable that the pipeline gives or takes.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Builtin { $($(#[$doc])* $name $((builtins!(@count $count)))?,)* }

        impl Builtin {
            /// With the length, if it is an array.
            fn row(self) -> (ir::Builtin, Option<u32>) {
                match self {
                    $(Self::$name $(($count))? => (ir::Builtin::$row, [$($length)?].first().copied()),)*
                }
            }
        }
    };
    (@count $count:ident) => { u32 };
}

builtins! {
    /// `vec4`, in clip space.
    Position = Position,
    /// `float`.
    PointSize = PointSize,
    /// An array of this many `float`s, at most 8 with the cull distances.
    ClipDistances(count: u32) = ClipDistance[count],
    /// The same.
    CullDistances(count: u32) = CullDistance[count],
    /// `int`, with the base vertex.
    VertexId = VertexIndex,
    /// `int`, without the base instance.
    InstanceId = InstanceId,
    /// `int`.
    BaseVertex = BaseVertex,
    /// `int`.
    BaseInstance = BaseInstance,
    /// `int`.
    DrawIndex = DrawIndex,
    /// `int`.
    PrimitiveId = PrimitiveId,
    /// `int`: a control shader's vertex, or a geometry shader's instance.
    InvocationId = InvocationId,
    /// `int`.
    Layer = Layer,
    /// `int`.
    ViewportIndex = ViewportIndex,
    /// An array of one `int`.
    ViewportMask = ViewportMask[1],
    /// An array of four `float`s.
    OuterLevels = TessLevelOuter[4],
    /// An array of two `float`s.
    InnerLevels = TessLevelInner[2],
    /// `vec3`.
    TessellationCoordinate = TessCoord,
    /// `int`: the size of the input patch.
    PatchVertices = PatchVertices,
    /// `vec4`.
    FragmentCoordinate = FragCoord,
    /// `vec2`.
    PointCoordinate = PointCoord,
    /// `bool`.
    FrontFacing = FrontFacing,
    /// `int`.
    SampleId = SampleId,
    /// `vec2`.
    SamplePosition = SamplePosition,
    /// An array of one `int`.
    SampleMask = SampleMask[1],
    /// `bool`: conservative rasterisation found the whole pixel covered.
    FullyCovered = FullyCovered,
    /// `float`.
    Depth = FragDepth,
    /// `int`.
    StencilReference = StencilReference,
    /// `uvec3`: the invocation's place in its workgroup.
    ThreadId = LocalId,
    /// `uint`: the same as one number.
    ThreadIndex = LocalIndex,
    /// `uvec3`: its place in the dispatch.
    GlobalThreadId = GlobalId,
    /// `uvec3`.
    WorkgroupId = WorkgroupId,
    /// `uvec3`.
    WorkgroupCount = WorkgroupCount,
}

impl Builder {
    /// The input at a location: the same one each time. In tessellation and geometry shaders it has
    /// an [element](Self::element) for each vertex, unless it is a patch's.
    pub fn input(&self, location: impl Into<Location>, ty: Type) -> Variable {
        let location = location.into();
        self.locate("input", |s| s.generic(Storage::Input, location, ty))
    }

    /// The same for an output. A control shader's has an element for each vertex.
    pub fn output(&self, location: impl Into<Location>, ty: Type) -> Variable {
        let location = location.into();
        self.locate("output", |s| s.generic(Storage::Output, location, ty))
    }

    /// A built-in input. Position, point size and distances have vertices as other inputs do.
    pub fn builtin_input(&self, builtin: Builtin) -> Variable {
        self.locate("builtin_input", |s| s.builtin(Storage::Input, builtin.row()))
    }

    /// A built-in output.
    pub fn builtin_output(&self, builtin: Builtin) -> Variable {
        self.locate("builtin_output", |s| s.builtin(Storage::Output, builtin.row()))
    }

    /// Enables an input or output as an attribute: its components take four bytes each from this
    /// address on, and an array's elements 16 unless it is a built-in. Inputs, outputs and a
    /// patch's of each have their own addresses. This holds for the whole shader.
    pub fn map_attribute(&self, varying: Variable, address: u32) {
        self.act("map_attribute", |s| {
            let inst = s.inst(varying.0)?;
            let Some(global) = s.m.as_global_mut(inst).filter(|it| it.storage.is_varying()) else {
                refuse!(Invalid, "only a whole input or output can have an address")
            };
            let earlier = global.address.replace(address).unwrap_or(address);
            ensure!(earlier == address, "it has the address {earlier:#x} already");
            s.m.check_attribute_address(inst, s.stage)
        });
    }

    /// The 32-bit input at a byte address, which may be known only at run time. `vertex` counts
    /// where inputs have vertices. An address that is not [mapped](Self::map_attribute) reads 0.
    pub fn input_attribute(
        &self,
        address: impl Into<Operand>,
        vertex: Option<Operand>,
        ty: Type,
    ) -> Variable {
        self.attribute("input_attribute", Attributes::empty(), address.into(), vertex, ty)
    }

    /// The same for an output, where such an address also ignores stores. Without a `vertex` it is
    /// a control shader's own.
    pub fn output_attribute(
        &self,
        address: impl Into<Operand>,
        vertex: Option<Operand>,
        ty: Type,
    ) -> Variable {
        self.attribute("output_attribute", Attributes::OUTPUT, address.into(), vertex, ty)
    }

    /// The same for a patch: a control shader's output or an evaluation shader's input.
    pub fn patch_attribute(&self, address: impl Into<Operand>, ty: Type) -> Variable {
        let mut space = Attributes::PATCH;
        space.set(Attributes::OUTPUT, self.0.borrow().stage == Stage::TessellationControl);
        self.attribute("patch_attribute", space, address.into(), None, ty)
    }

    fn attribute(
        &self,
        call: &str,
        space: Attributes,
        address: Operand,
        vertex: Option<Operand>,
        ty: Type,
    ) -> Variable {
        self.locate(call, |s| {
            let args = [Some(address), vertex].into_iter().flatten();
            let args = args.map(|arg| s.typed(arg, ir::Type::UINT)).collect::<Result<Vec<_>>>()?;
            s.m.emit(Op::Attribute, ty.numeric()?, &args, space.bits())
        })
    }

    /// A fragment input, or a component of one, at the centroid of what is covered.
    pub fn at_centroid(&self, input: Variable) -> Value {
        self.compute("at_centroid", |s| {
            s.interpolant(input).and_then(|input| s.emit(Op::AtCentroid, &[input]))
        })
    }

    /// The same at a sample.
    pub fn at_sample(&self, input: Variable, sample: impl Into<Operand>) -> Value {
        self.interpolate("at_sample", Op::AtSample, input, sample.into(), ir::Type::INT)
    }

    /// The same at a `vec2` from the pixel's centre.
    pub fn at_offset(&self, input: Variable, offset: impl Into<Operand>) -> Value {
        self.interpolate("at_offset", Op::AtOffset, input, offset.into(), ir::Type::VEC2)
    }

    fn interpolate(&self, call: &str, op: Op, input: Variable, at: Operand, ty: ir::Type) -> Value {
        self.compute(call, |s| {
            let args = [s.interpolant(input)?, s.typed(at, ty)?];
            s.emit(op, &args)
        })
    }
}

impl State {
    fn interpolant(&mut self, input: Variable) -> Result<ir::Value> {
        let place = self.inst(input.0)?;
        let has_location = self.m.global_of(place).is_some_and(|it| it.varying.builtin.is_none());
        ensure!(has_location, "only an input at a location can be interpolated");
        Ok(place)
    }

    fn generic(&mut self, storage: Storage, at: Location, ty: Type) -> Result<ir::Value> {
        let Location { location, component, index, stream, qualifiers } = at;
        let varying = Varying {
            location: Some(location),
            component,
            index,
            stream,
            qualifiers,
            ..Varying::default()
        };
        let ty = ty.intern(&mut self.m)?;
        let (declared, is_new) = self.declare(storage, varying, ty)?;
        if is_new {
            if location.saturating_add(self.m.location_count(ty)) > limits::LOCATIONS {
                refuse!(Limit, "location {location} is not among the first {}", limits::LOCATIONS);
            }
            self.m.check_generic_varying(declared, self.stage)?;
        }
        Ok(declared)
    }

    pub(super) fn builtin(
        &mut self,
        storage: Storage,
        (builtin, length): (ir::Builtin, Option<u32>),
    ) -> Result<ir::Value> {
        let (row, is_input) = (builtin.row(), storage == Storage::Input);
        if !if is_input { row.read_in } else { row.written_in }.has(self.stage) {
            let direction = if is_input { "input" } else { "output" };
            refuse!(Unsupported, "{} is no {direction} of a {} shader", row.name, self.stage);
        }
        let is_distance = |it| matches!(it, ir::Builtin::ClipDistance | ir::Builtin::CullDistance);
        if is_distance(builtin) {
            let is_other = |it: &&Global| {
                it.storage == storage
                    && it.varying.builtin.is_some_and(|it| it != builtin && is_distance(it))
            };
            let others = self
                .m
                .globals
                .iter()
                .find(is_other)
                .and_then(|other| self.m.dimensions(self.m.ty(other.value)).last()?.count());
            let total = length.unwrap_or(0).saturating_add(others.unwrap_or(0));
            ensure!(total <= 8, "more than 8 clip and cull distances");
        }
        let ty =
            length.map_or(Ok(row.ty), |length| self.m.array_type(row.ty, Length::Fixed(length)))?;
        let mut varying = Varying { builtin: Some(builtin), ..Varying::default() };
        let is_level = matches!(builtin, ir::Builtin::TessLevelOuter | ir::Builtin::TessLevelInner);
        varying.qualifiers.set(Qualifiers::PATCH, is_level);
        self.declare(storage, varying, ty).map(|declared| declared.0)
    }

    /// The varying, and whether it is new.
    fn declare(
        &mut self,
        storage: Storage,
        varying: Varying,
        mut ty: ir::Type,
    ) -> Result<(ir::Value, bool)> {
        if varying.has_vertices(storage, self.stage) {
            ty = self.m.array_type(ty, Length::Fixed(MOST_VERTICES))?;
        }
        let key = |it: &Varying| (it.builtin, it.location, it.component, it.index);
        let is_same =
            |global: &&Global| global.storage == storage && key(&global.varying) == key(&varying);
        let Some(earlier) = self.m.globals.iter().find(is_same) else {
            let global = Global { storage, varying, ..Global::default() };
            return Ok((self.m.add_global(Name::NONE, ty, global), true));
        };
        let earlier_type = self.m.ty(earlier.value);
        ensure!(earlier_type == ty, "it was declared as {} before", self.m.describe(earlier_type));
        ensure!(
            (earlier.varying.qualifiers, earlier.varying.stream)
                == (varying.qualifiers, varying.stream),
            "it was declared with other qualifiers before"
        );
        Ok((earlier.value, false))
    }
}
