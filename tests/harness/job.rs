//! The description of one dispatch or draw, without its shaders.

use std::mem::discriminant;
use std::ops::Range;

use super::data::{Plain, Scalar, bytes};
use super::framebuffer::Framebuffer;
use super::{Blend, Compare, Face, Format, Resource, Slot, Texture};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topology {
    Points,
    Lines,
    LineStrip,
    LinesAdjacency,
    LineStripAdjacency,
    Triangles,
    TriangleStrip,
    TriangleFan,
    TrianglesAdjacency,
    TriangleStripAdjacency,
    /// With this many vertices each.
    Patches(u32),
}

#[derive(Clone, Debug)]
pub struct Job {
    pub(super) work: Work,
    pub(super) bindings: Vec<Binding>,
    pub(super) push_constants: Vec<u8>,
    pub(super) addressed_buffers: Vec<AddressedBuffer>,
    pub(super) specializations: Vec<(u32, Vec<u8>)>,
    pub(super) is_separable: bool,
    pub(super) is_compatibility_profile: bool,
    pub(super) shares_context: bool,
    pub(super) is_timed: bool,
    pub(super) captured_names: Vec<String>,
    pub(super) has_point_origin_in_row_0: bool,
    pub(super) tolerated_warnings: Vec<&'static str>,
}

#[derive(Clone, Debug)]
pub(super) enum Work {
    Dispatch([u32; 3]),
    Draw(Draw),
}

#[derive(Clone, Debug)]
pub(super) struct Draw {
    pub topology: Topology,
    /// Positions in `indices`, if there are any.
    pub vertices: Range<u32>,
    pub instances: Range<u32>,
    pub indices: Option<Indices>,
    pub attributes: Vec<Attribute>,
    pub framebuffer: Framebuffer,
    pub clip_distances: u32,
    pub captures: Vec<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub(super) struct Indices {
    pub bytes: Vec<u8>,
    pub base_vertex: i32,
}

#[derive(Clone, Debug)]
pub(super) struct Attribute {
    pub location: u32,
    pub scalar: Scalar,
    pub components: usize,
    pub stride: u32,
    pub fetch: Fetch,
    pub per_instance: bool,
    pub bytes: Vec<u8>,
}

/// What a shader gets of an attribute's integers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fetch {
    Unchanged,
    Scaled,
    Normalized,
}

#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub slot: Slot,
    pub elements: Vec<Resource>,
}

#[derive(Clone, Debug)]
pub(super) struct AddressedBuffer {
    pub push_offset: usize,
    pub bytes: Vec<u8>,
}

impl Job {
    pub fn compute(workgroups: [u32; 3]) -> Self {
        Self::new(Work::Dispatch(workgroups))
    }

    /// One instance into one pixel, cleared to zero. Without a fragment shader nothing is
    /// rasterised.
    pub fn draw(topology: Topology, vertices: Range<u32>) -> Self {
        Self::new(Work::Draw(Draw {
            topology,
            vertices,
            instances: 0..1,
            indices: None,
            attributes: Vec::new(),
            framebuffer: Framebuffer::default(),
            clip_distances: 0,
            captures: Vec::new(),
        }))
    }

    /// A triangle that covers the target, with a `vec4` position at location 0.
    pub fn fullscreen(width: u32, height: u32) -> Self {
        let corners = [[-1.0f32, -1.0], [3.0, -1.0], [-1.0, 3.0]];
        Self::draw(Topology::Triangles, 0..3)
            .attribute(0, &corners.map(|[x, y]| [x, y, 0.0, 1.0]))
            .target(width, height)
    }

    fn new(work: Work) -> Self {
        Self {
            work,
            bindings: Vec::new(),
            push_constants: Vec::new(),
            addressed_buffers: Vec::new(),
            specializations: Vec::new(),
            is_separable: false,
            is_compatibility_profile: false,
            shares_context: false,
            is_timed: false,
            captured_names: Vec::new(),
            has_point_origin_in_row_0: false,
            tolerated_warnings: Vec::new(),
        }
    }

    pub fn bind(self, slot: impl Into<Slot>, resource: Resource) -> Self {
        self.bind_array(slot, [resource])
    }

    /// On OpenGL the elements take consecutive bindings.
    pub fn bind_array(
        mut self,
        slot: impl Into<Slot>,
        elements: impl IntoIterator<Item = Resource>,
    ) -> Self {
        let elements = Vec::from_iter(elements);
        let kind = discriminant(elements.first().expect("an array needs an element"));
        let is_uniform = elements.iter().all(|other| discriminant(other) == kind);
        assert!(is_uniform, "an array's elements must be of one kind");
        let slot = slot.into();
        self.bindings.push(Binding { slot, elements });
        self
    }

    /// Vulkan only: for OpenGL, also bind a uniform buffer at a [`Slot::opengl`].
    pub fn push_constants<T: Plain>(mut self, values: &[T]) -> Self {
        self.push_constants = bytes(values);
        self
    }

    /// Vulkan only: a buffer whose address is written into the push constants at `push_offset`.
    pub fn addressed_buffer<T: Plain>(mut self, push_offset: usize, values: &[T]) -> Self {
        let bytes = bytes(values);
        self.addressed_buffers.push(AddressedBuffer { push_offset, bytes });
        self
    }

    /// Vulkan only. A `bool` is passed as a `u32`.
    pub fn specialize<T: Plain>(mut self, constant_id: u32, value: T) -> Self {
        self.specializations.push((constant_id, bytes(&[value])));
        self
    }

    /// OpenGL only: each stage is a program of its own.
    pub fn separable(self) -> Self {
        Self { is_separable: true, ..self }
    }

    /// OpenGL only.
    pub fn compatibility_profile(self) -> Self {
        Self { is_compatibility_profile: true, ..self }
    }

    /// OpenGL only: for a thread that runs many dispatches and no other job. Nothing is freed.
    pub fn in_shared_context(self) -> Self {
        Self { shares_context: true, ..self }
    }

    /// Vulkan only: a warning that holds this text does not fail the job. An error always does.
    pub fn tolerate_warning(mut self, text: &'static str) -> Self {
        self.tolerated_warnings.push(text);
        self
    }

    /// Vulkan only: the output gets the device's time for the dispatch or draw.
    pub fn timed(self) -> Self {
        Self { is_timed: true, ..self }
    }

    pub fn with_workgroups(self, workgroups: [u32; 3]) -> Self {
        Self { work: Work::Dispatch(workgroups), ..self }
    }

    pub fn instances(mut self, instances: Range<u32>) -> Self {
        self.draw_mut().instances = instances;
        self
    }

    /// The draw's range then selects from `indices`.
    pub fn indexed(mut self, indices: &[u32], base_vertex: i32) -> Self {
        let bytes = bytes(indices);
        self.draw_mut().indices = Some(Indices { bytes, base_vertex });
        self
    }

    /// One value for each vertex: an `f32` or an integer of up to 32 bits, or an array of up to four.
    pub fn attribute<T: Plain>(self, location: u32, values: &[T]) -> Self {
        self.add_attribute(location, values, Fetch::Unchanged, false)
    }

    /// Integers of 8 or 16 bits, which the shader gets as floats of the same value.
    pub fn scaled_attribute<T: Plain>(self, location: u32, values: &[T]) -> Self {
        self.add_attribute(location, values, Fetch::Scaled, false)
    }

    /// Integers of 8 or 16 bits, which the shader gets as fractions of the greatest.
    pub fn normalized_attribute<T: Plain>(self, location: u32, values: &[T]) -> Self {
        self.add_attribute(location, values, Fetch::Normalized, false)
    }

    pub fn instance_attribute<T: Plain>(self, location: u32, values: &[T]) -> Self {
        self.add_attribute(location, values, Fetch::Unchanged, true)
    }

    /// The size of all targets. Unless told otherwise there is one: RGBA32F, at location 0.
    pub fn target(self, width: u32, height: u32) -> Self {
        self.with_framebuffer(|it| it.size = [width, height])
    }

    /// All the colour targets, from location 0 on. There may be none.
    pub fn color_targets(self, formats: &[Format]) -> Self {
        self.with_framebuffer(|it| it.colors = formats.iter().copied().map(Some).collect())
    }

    /// Adds or replaces one colour target.
    pub fn color_target(self, location: usize, format: Format) -> Self {
        self.with_framebuffer(|it| {
            it.colors.resize(it.colors.len().max(location + 1), None);
            it.colors[location] = Some(format);
        })
    }

    /// For all colour targets. Those of integers get the same numbers.
    pub fn clear_color(self, color: [f32; 4]) -> Self {
        self.with_framebuffer(|it| it.clear_color = color)
    }

    /// Makes all targets arrays.
    pub fn layers(self, count: u32) -> Self {
        self.with_framebuffer(|it| it.layers = Some(count))
    }

    /// Gives RGBA32F targets four samples, whose mean is read back. Not with layers or depth.
    pub fn multisampled(self) -> Self {
        self.with_framebuffer(|it| it.samples = 4)
    }

    /// Adds a depth buffer that holds `clear`. Fragments that pass write to it.
    pub fn depth(self, compare: Compare, clear: f32) -> Self {
        self.with_framebuffer(|it| it.depth = Some((compare, clear)))
    }

    pub fn blend(self, blend: Blend) -> Self {
        self.with_framebuffer(|it| it.blend = Some(blend))
    }

    pub fn cull(self, face: Face) -> Self {
        self.with_framebuffer(|it| it.culled = Some(face))
    }

    /// Each is x, y, width and height, in pixels from row 0. The default is the whole target.
    pub fn viewports(self, viewports: &[[f32; 4]]) -> Self {
        self.with_framebuffer(|it| it.viewports = viewports.to_vec())
    }

    /// How many clip distances the shaders write. Only OpenGL needs to be told.
    pub fn clip_distances(mut self, count: u32) -> Self {
        self.draw_mut().clip_distances = count;
        self
    }

    /// Adds the next transform feedback buffer, with its contents before the draw.
    pub fn capture<T: Plain>(mut self, initial: &[T]) -> Self {
        let captures = &mut self.draw_mut().captures;
        assert!(captures.len() < 4, "at most four buffers can capture");
        captures.push(bytes(initial));
        self
    }

    /// OpenGL only: the first buffer captures these outputs, in a text that has no `xfb_offset`.
    pub fn capture_by_name(mut self, outputs: &[String]) -> Self {
        self.captured_names = outputs.to_vec();
        self
    }

    /// Makes OpenGL's `gl_PointCoord.y` grow with the rows, as Vulkan's does.
    pub fn point_coordinates_from_row_0(mut self) -> Self {
        self.has_point_origin_in_row_0 = true;
        self
    }

    /// `None` for a draw.
    pub fn workgroups(&self) -> Option<[u32; 3]> {
        if let Work::Dispatch(workgroups) = self.work { Some(workgroups) } else { None }
    }

    /// A draw's first target before the draw.
    pub fn cleared_target(&self) -> Option<Texture> {
        let Work::Draw(Draw { framebuffer, .. }) = &self.work else { return None };
        Some(framebuffer.cleared_color((*framebuffer.colors.first()?)?))
    }

    /// The transform feedback buffers before the draw.
    pub fn captures(&self) -> &[Vec<u8>] {
        if let Work::Draw(draw) = &self.work { &draw.captures } else { &[] }
    }

    fn add_attribute<T: Plain>(
        mut self,
        location: u32,
        values: &[T],
        fetch: Fetch,
        per_instance: bool,
    ) -> Self {
        let scalar_size = match T::SCALAR {
            Scalar::I8 | Scalar::U8 => 1,
            Scalar::I16 | Scalar::U16 => 2,
            Scalar::F32 | Scalar::I32 | Scalar::U32 => 4,
            _ => panic!("no attribute has 64 bits (an unsuffixed float is an f64)"),
        };
        let components = size_of::<T>() / scalar_size;
        assert!((1..=4).contains(&components), "an attribute has one to four components");
        assert!(scalar_size < 4 || fetch == Fetch::Unchanged, "32 bits are fetched unchanged");
        self.draw_mut().attributes.push(Attribute {
            location,
            scalar: T::SCALAR,
            components,
            stride: size_of::<T>() as u32,
            fetch,
            per_instance,
            bytes: bytes(values),
        });
        self
    }

    fn with_framebuffer(mut self, change: impl FnOnce(&mut Framebuffer)) -> Self {
        change(&mut self.draw_mut().framebuffer);
        self
    }

    fn draw_mut(&mut self) -> &mut Draw {
        match &mut self.work {
            Work::Draw(draw) => draw,
            Work::Dispatch(_) => panic!("this setting needs a draw, not a dispatch"),
        }
    }
}
