//! The description of one dispatch or draw, without its shaders.

use std::mem::discriminant;
use std::ops::Range;

use super::data::{Plain, Scalar, bytes};
use super::resource::{Format, Resource, Shape, Slot, Texture};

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
    Triangles,
    TriangleStrip,
    TrianglesAdjacency,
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
    pub target_size: [u32; 2],
    pub clear_color: [f32; 4],
    pub clip_distances: u32,
    pub captures: Vec<Vec<u8>>,
}

impl Draw {
    pub fn cleared_target(&self) -> Texture {
        let [width, height] = self.target_size;
        let pixels = vec![self.clear_color; (width * height) as usize];
        Texture::new(Shape::D2, Format::Rgba32f, [width, height, 1], &pixels)
    }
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
    pub per_instance: bool,
    pub bytes: Vec<u8>,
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
            target_size: [1, 1],
            clear_color: [0.0; 4],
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

    /// One value for each vertex: an `f32`, `i32` or `u32`, or an array of up to four.
    pub fn attribute<T: Plain>(self, location: u32, values: &[T]) -> Self {
        self.add_attribute(location, values, false)
    }

    pub fn instance_attribute<T: Plain>(self, location: u32, values: &[T]) -> Self {
        self.add_attribute(location, values, true)
    }

    /// The size of the RGBA32F target at location 0.
    pub fn target(mut self, width: u32, height: u32) -> Self {
        self.draw_mut().target_size = [width, height];
        self
    }

    pub fn clear_color(mut self, color: [f32; 4]) -> Self {
        self.draw_mut().clear_color = color;
        self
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

    /// `None` for a draw.
    pub fn workgroups(&self) -> Option<[u32; 3]> {
        if let Work::Dispatch(workgroups) = self.work { Some(workgroups) } else { None }
    }

    /// A draw's target before the draw.
    pub fn cleared_target(&self) -> Option<Texture> {
        if let Work::Draw(draw) = &self.work { Some(draw.cleared_target()) } else { None }
    }

    /// The transform feedback buffers before the draw.
    pub fn captures(&self) -> &[Vec<u8>] {
        if let Work::Draw(draw) = &self.work { &draw.captures } else { &[] }
    }

    fn add_attribute<T: Plain>(mut self, location: u32, values: &[T], per_instance: bool) -> Self {
        let components = size_of::<T>() / 4;
        let is_32_bit = matches!(T::SCALAR, Scalar::F32 | Scalar::I32 | Scalar::U32);
        assert!(
            is_32_bit && (1..=4).contains(&components),
            "an attribute has one to four 32-bit components (an unsuffixed float is an f64)"
        );
        self.draw_mut().attributes.push(Attribute {
            location,
            scalar: T::SCALAR,
            components,
            per_instance,
            bytes: bytes(values),
        });
        self
    }

    fn draw_mut(&mut self) -> &mut Draw {
        match &mut self.work {
            Work::Draw(draw) => draw,
            Work::Dispatch(_) => panic!("this setting needs a draw, not a dispatch"),
        }
    }
}
