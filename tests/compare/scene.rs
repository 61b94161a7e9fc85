//! The dispatch or draw for each stage, and what is read back from it.

use std::collections::BTreeMap;

use ::spirv::BuiltIn;
use glslgen::{SupportBlock, Target};

use crate::contents::{self, Contents};
use crate::harness::{
    Compare, Format, Job, Output, Plain, Resource, Stage, Topology, glslang, opengl, vulkan,
};
use crate::program::{Bound, Code, Program};
use crate::reference::Reference;
use crate::results::{Results, Series};
use crate::seeds::Seed;
use crate::spirv::{Descriptor, Number, Place, Varying};
use crate::{feeder, support};

const VERTICES: u32 = 24;
const INDICES: u32 = 48;
const INSTANCES: u32 = 2;
const TARGET: [u32; 2] = [20, 14];
/// What targets hold where nothing is drawn.
const CLEARED: f32 = 77.0;
const CLEARED_DEPTH: f32 = 0.4375;
const NOT_CAPTURED: u32 = 0x7777_7777;

pub struct Scene<'a> {
    pub reference: &'a Reference,
    pub program: &'a Program<'a>,
}

impl Scene<'_> {
    /// The error is the driver's refusal.
    pub fn run(&self, seed: &Seed, contents: &Contents) -> Result<Results, String> {
        let output = self.execute(&self.job(seed, contents))?;
        let bindings = self.program.bindings(self.reference, contents);
        let mut results = self.stored(&output, &bindings, contents);
        match self.reference.stage {
            Stage::Vertex => results.extend(self.captured(&output)),
            Stage::Fragment => results.extend(self.drawn(&output)),
            _ => {}
        }
        Ok(results)
    }

    pub fn job(&self, seed: &Seed, contents: &Contents) -> Job {
        let mut block = SupportBlock::default();
        let mut job = match self.reference.stage {
            Stage::Vertex => self.vertices(seed, &mut block),
            Stage::Fragment => self.pixels(seed),
            // More than one group along each axis that the shader seems to use.
            _ => Job::compute(match self.reference.workgroup_size {
                [1, 1, 1] => [5, 3, 2],
                size => size.map(|extent| extent.min(2)),
            }),
        };
        for Bound { slot, elements, .. } in &self.program.bindings(self.reference, contents) {
            job = match slot {
                Some(slot) => job.bind_array(*slot, elements.clone()),
                None => job.push_constants(elements[0].contents()),
            };
        }
        let shaders = self.program.shader.map(std::slice::from_ref).unwrap_or_default();
        // Real shaders draw warnings, such as for an output that nothing reads.
        support::bind_support(&job, shaders, &block).tolerate_warning("")
    }

    pub fn execute(&self, job: &Job) -> Result<Output, String> {
        let stage = self.reference.stage;
        let feeder = |target| {
            let text =
                || feeder::text(&self.program.inputs, &self.reference.module.inputs(), target);
            (stage == Stage::Fragment).then(text)
        };
        match &self.program.code {
            Code::Vulkan(words) => {
                let before = feeder(Target::Vulkan)
                    .map(|it| (Stage::Vertex, glslang::compile(Stage::Vertex, &it)));
                vulkan::try_run(
                    job,
                    &Vec::from_iter(before.into_iter().chain([(stage, words.clone())])),
                )
            }
            Code::OpenGl(text, _) => {
                let before = feeder(Target::OpenGl).map(|it| (Stage::Vertex, it));
                Ok(opengl::run(
                    job,
                    &Vec::from_iter(before.into_iter().chain([(stage, text.clone())])),
                ))
            }
        }
    }

    /// Indexed and instanced, with bases, so that the ids are inputs too.
    fn vertices(&self, seed: &Seed, block: &mut SupportBlock) -> Job {
        let mut stream = seed.stream("indices");
        let indices =
            Vec::from_iter((0..INDICES).map(|i| stream.below(if i < 12 { 4 } else { VERTICES })));
        let (base_vertex, base_instance) = (seed.index % 3, seed.index % 2);
        (block.base_vertex, block.base_instance) = (base_vertex as i32, base_instance as i32);
        let mut job = Job::draw(Topology::Triangles, 0..INDICES)
            .indexed(&indices, base_vertex as i32)
            .instances(base_instance..base_instance + INSTANCES);

        let meant = locations(&self.reference.module.inputs());
        for (location, declared) in locations(&self.program.inputs) {
            let (mut stream, number) =
                (seed.stream(location), *meant.get(&location).unwrap_or(&declared));
            let vertex = |_| [(); 4].map(|()| stream.word(number));
            let words = Vec::from_iter((0..VERTICES + base_vertex).map(vertex));
            job = match declared {
                Number::Float => job.attribute(
                    location,
                    &Vec::from_iter(words.iter().map(|it| it.map(f32::from_bits))),
                ),
                Number::Int => job.attribute(
                    location,
                    &Vec::from_iter(words.iter().map(|it| it.map(u32::cast_signed))),
                ),
                Number::Uint => job.attribute(location, &words),
            };
        }
        match (self.program.outputs.iter().flat_map(|it| it.cells()).count(), &self.program.code) {
            (0, _) => job,
            (words, code) => {
                let job = job.capture(&vec![NOT_CAPTURED; words * (INDICES * INSTANCES) as usize]);
                if let Code::OpenGl(_, names) = code { job.capture_by_name(names) } else { job }
            }
        }
    }

    /// Two triangles in perspective, of which one faces away. No edge meets a pixel's centre.
    fn pixels(&self, seed: &Seed) -> Job {
        let corners: [[f32; 4]; 6] = [
            [-1.0, -1.0, 0.25, 1.0],
            [1.0, -1.0, 0.5, 2.0],
            [-1.0, 1.125, 0.75, 0.5],
            [1.0, -1.0, 0.125, 1.0],
            [-1.0, 1.125, 0.375, 4.0],
            [1.0, 1.125, 0.875, 2.0],
        ];
        let are_points = has(&self.reference.module.inputs(), BuiltIn::PointCoord);
        let (topology, scale) =
            if are_points { (Topology::Points, 0.47) } else { (Topology::Triangles, 1.0) };
        let positions = corners.map(|[x, y, z, w]| [scale * x * w, scale * y * w, z * w, w]);
        let Seed { floats, integers, .. } = seed;
        let mut stream = seed.stream("corners");
        let [start, width] = [floats.start, floats.end - floats.start].map(|it| stream.nudged(it));
        let ranges = [start, width, integers.start as f32, integers.len() as f32];
        let mut job = Job::draw(topology, 0..6)
            .attribute(0, &positions)
            .attribute(1, &[ranges; 6])
            .attribute(2, &[(); 6].map(|()| stream.bits() as u32))
            .target(TARGET[0], TARGET[1])
            .point_coordinates_from_row_0()
            .color_targets(&[])
            .clear_color([CLEARED; 4]);
        let outputs = self.reference.module.outputs();
        for (location, number) in locations(&outputs) {
            job = job.color_target(location as usize, contents::widest_format(number));
        }
        // OpenGL ignores the mask if there is only one sample.
        if has(&outputs, BuiltIn::SampleMask)
            && !has(&outputs, BuiltIn::FragDepth)
            && locations(&outputs).values().all(|it| *it == Number::Float)
        {
            job = job.multisampled();
        }
        if has(&outputs, BuiltIn::FragDepth) {
            job.depth(Compare::Always, CLEARED_DEPTH)
        } else {
            job
        }
    }

    /// All that the reference could write. What a side does not bind stays as it was.
    fn stored(&self, output: &Output, bindings: &[Bound], contents: &Contents) -> Results {
        let mut results = Results::new();
        for (key, elements) in contents {
            for (index, element) in elements.iter().enumerate() {
                let before = words(element.contents());
                let is_float = match (element, &self.reference.needs[key].descriptor) {
                    (Resource::StorageBuffer(_), Descriptor::StorageBuffer(fields)) => {
                        let mut is_float = vec![false; before.len()];
                        for field in
                            fields.iter().filter(|it| (it.number, it.bits) == (Number::Float, 32))
                        {
                            is_float[field.offset as usize / 4] = true;
                        }
                        is_float
                    }
                    (Resource::StorageTexelBuffer(format, _), _) => {
                        vec![format.holds_floats() && format.component_size() == 4]
                    }
                    (Resource::StorageImage(it), _) => {
                        vec![it.format.holds_floats() && it.format.component_size() == 4]
                    }
                    _ => continue,
                };
                let after = match bindings.iter().find(|it| it.key == *key) {
                    Some(bound) => output.read_element(bound.slot.unwrap(), index),
                    None => before.clone(),
                };
                let series = Series { before, after, is_float };
                let holds_fractions = matches!(element, Resource::StorageImage(it) if matches!(it.format, Format::R8 | Format::Rg8 | Format::Rgba8));
                results.insert(
                    format!("{key:?}[{index}]"),
                    if holds_fractions { series.of_bytes() } else { series },
                );
            }
        }
        results
    }

    fn captured(&self, output: &Output) -> Results {
        let cells =
            self.program.outputs.iter().flat_map(|it| it.cells().map(|cell| (cell, it.number)));
        let cells = Vec::from_iter(cells);
        let records = if cells.is_empty() { Vec::new() } else { output.captured(0) };
        let series = |(index, (cell, number)): (usize, &(_, Number))| {
            let after = records[index..].iter().step_by(cells.len()).copied().collect();
            (format!("output {cell:?}"), Series::over(NOT_CAPTURED, after, *number))
        };
        cells.iter().enumerate().map(series).collect()
    }

    fn drawn(&self, output: &Output) -> Results {
        let mut results = Results::new();
        for varying in self.reference.module.outputs() {
            let cleared =
                if varying.number == Number::Float { CLEARED.to_bits() } else { CLEARED as u32 };
            for (place, _) in varying.cells() {
                let (before, after) = match place {
                    Place::Location(location, component) => {
                        let texels = output.color::<[u32; 4]>(location as usize);
                        (cleared, texels.iter().map(|it| it[component as usize]).collect())
                    }
                    Place::BuiltIn(BuiltIn::FragDepth) => (
                        CLEARED_DEPTH.to_bits(),
                        output.depths().into_iter().map(f32::to_bits).collect(),
                    ),
                    Place::BuiltIn(_) => continue,
                };
                results.insert(
                    format!("target {place:?}"),
                    Series::over(before, after, varying.number),
                );
            }
        }
        results
    }
}

fn has(varyings: &[Varying], built_in: BuiltIn) -> bool {
    varyings.iter().any(|it| it.place == Place::BuiltIn(built_in))
}

fn locations(varyings: &[Varying]) -> BTreeMap<u32, Number> {
    let cells = varyings.iter().flat_map(|it| it.cells().map(|cell| (cell.0, it.number)));
    let located = |(place, number)| match place {
        Place::Location(location, _) => Some((location, number)),
        Place::BuiltIn(_) => None,
    };
    cells.filter_map(located).collect()
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.chunks(4).map(u32::from_bytes).collect()
}
