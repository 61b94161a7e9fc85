//! Asks OpenGL's drivers.

use glow::HasContext;
use glslgen::{Host, Limits, Profile};

use super::egl::Egl;
use super::{Device, with_known_quirks};
use crate::Failure;

const SUBGROUP_SIZE: u32 = 0x9532;
const SUBGROUP_SUPPORTED_STAGES: u32 = 0x9533;
const SUBGROUP_SUPPORTED_FEATURES: u32 = 0x9534;
const STAGES_BEFORE_RASTER: u32 = glow::VERTEX_SHADER_BIT
    | glow::TESS_CONTROL_SHADER_BIT
    | glow::TESS_EVALUATION_SHADER_BIT
    | glow::GEOMETRY_SHADER_BIT;

/// From the vertex stage to the compute stage.
type ByStage = [u32; 6];

const UNIFORM_BLOCKS: ByStage = [
    glow::MAX_VERTEX_UNIFORM_BLOCKS,
    glow::MAX_TESS_CONTROL_UNIFORM_BLOCKS,
    glow::MAX_TESS_EVALUATION_UNIFORM_BLOCKS,
    glow::MAX_GEOMETRY_UNIFORM_BLOCKS,
    glow::MAX_FRAGMENT_UNIFORM_BLOCKS,
    glow::MAX_COMPUTE_UNIFORM_BLOCKS,
];
const STORAGE_BLOCKS: ByStage = [
    glow::MAX_VERTEX_SHADER_STORAGE_BLOCKS,
    glow::MAX_TESS_CONTROL_SHADER_STORAGE_BLOCKS,
    glow::MAX_TESS_EVALUATION_SHADER_STORAGE_BLOCKS,
    glow::MAX_GEOMETRY_SHADER_STORAGE_BLOCKS,
    glow::MAX_FRAGMENT_SHADER_STORAGE_BLOCKS,
    glow::MAX_COMPUTE_SHADER_STORAGE_BLOCKS,
];
const TEXTURES: ByStage = [
    glow::MAX_VERTEX_TEXTURE_IMAGE_UNITS,
    glow::MAX_TESS_CONTROL_TEXTURE_IMAGE_UNITS,
    glow::MAX_TESS_EVALUATION_TEXTURE_IMAGE_UNITS,
    glow::MAX_GEOMETRY_TEXTURE_IMAGE_UNITS,
    glow::MAX_TEXTURE_IMAGE_UNITS,
    glow::MAX_COMPUTE_TEXTURE_IMAGE_UNITS,
];
const IMAGES: ByStage = [
    glow::MAX_VERTEX_IMAGE_UNIFORMS,
    glow::MAX_TESS_CONTROL_IMAGE_UNIFORMS,
    glow::MAX_TESS_EVALUATION_IMAGE_UNIFORMS,
    glow::MAX_GEOMETRY_IMAGE_UNIFORMS,
    glow::MAX_FRAGMENT_IMAGE_UNIFORMS,
    glow::MAX_COMPUTE_IMAGE_UNIFORMS,
];

/// At least one, with the GPUs first.
pub fn devices(profile: Profile) -> Result<Vec<Device>, Failure> {
    let egl = Egl::load()?;
    let (mut devices, mut failure) = (Vec::<Device>::new(), "EGL has no display".into());
    for display in egl.displays() {
        match egl.with_context(display, profile, |gl| Driver(gl).describe(profile)) {
            Ok(device) if devices.iter().any(|other| other.name == device.name) => {}
            Ok(device) => devices.push(device),
            Err(cause) => failure = cause,
        }
    }
    // Drivers keep threads that would outlive their code if the library were closed.
    std::mem::forget(egl);
    if devices.is_empty() { Err(failure) } else { Ok(devices) }
}

/// Its context is current, which is all that makes the queries safe.
struct Driver<'a>(&'a glow::Context);

impl Driver<'_> {
    fn text(&self, name: u32) -> String {
        unsafe { self.0.get_parameter_string(name) }
    }

    fn signed(&self, name: u32) -> i32 {
        unsafe { self.0.get_parameter_i32(name) }
    }

    fn count(&self, name: u32) -> u32 {
        self.signed(name) as u32
    }

    /// The least among the stages that have any.
    fn in_each_stage(&self, names: ByStage) -> u32 {
        names.into_iter().map(|name| self.count(name)).filter(|&it| it > 0).min().unwrap_or(0)
    }

    fn is_nvidia(&self) -> bool {
        self.text(glow::VENDOR).starts_with("NVIDIA")
    }

    fn describe(&self, profile: Profile) -> Device {
        let name = format!("{}, OpenGL {}", self.text(glow::RENDERER), self.text(glow::VERSION));
        Device { name, host: self.host().map(|host| host.with_profile(profile)) }
    }

    fn host(&self) -> Result<Host, Failure> {
        let (version, extensions) = (self.0.version(), self.0.supported_extensions());
        let stores = [STORAGE_BLOCKS, IMAGES].map(|names| names[..4].to_vec()).concat();
        let mut host = Host::opengl((version.major, version.minor), extensions, self.limits())?
            .with_storage_buffer_alignment(self.count(glow::SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT))
            .with_feature("vertex_stores", stores.iter().all(|&name| self.count(name) > 0))?
            .with_feature("multisampled_images", self.count(glow::MAX_IMAGE_SAMPLES) > 0)?;
        let renderer = self.text(glow::RENDERER);
        if extensions.contains("GL_KHR_shader_subgroup") {
            let (lanes, stages) =
                (self.count(SUBGROUP_SIZE), self.count(SUBGROUP_SUPPORTED_STAGES));
            host = host
                .with_subgroup_sizes(lanes, lanes)
                .with_subgroup_operations(self.count(SUBGROUP_SUPPORTED_FEATURES))
                .with_feature("vertex_subgroups", !stages & STAGES_BEFORE_RASTER == 0)?;
        } else if let Some(lanes) = lanes_of_llvmpipe(&renderer) {
            host = host.with_subgroup_sizes(lanes, lanes);
        }
        let known = renderer.starts_with("llvmpipe").then_some("llvmpipe");
        with_known_quirks(host, known.or(self.is_nvidia().then_some("nvidia-opengl")))
    }

    fn limits(&self) -> Limits {
        let mut it = Limits::default();
        let counts = [
            (&mut it.vertex_attributes, glow::MAX_VERTEX_ATTRIBS),
            (&mut it.vertex_output_components, glow::MAX_VERTEX_OUTPUT_COMPONENTS),
            (&mut it.control_input_components, glow::MAX_TESS_CONTROL_INPUT_COMPONENTS),
            (&mut it.control_output_components, glow::MAX_TESS_CONTROL_OUTPUT_COMPONENTS),
            (
                &mut it.control_total_output_components,
                glow::MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS,
            ),
            (&mut it.patch_components, glow::MAX_TESS_PATCH_COMPONENTS),
            (&mut it.patch_vertices, glow::MAX_PATCH_VERTICES),
            (&mut it.evaluation_input_components, glow::MAX_TESS_EVALUATION_INPUT_COMPONENTS),
            (&mut it.evaluation_output_components, glow::MAX_TESS_EVALUATION_OUTPUT_COMPONENTS),
            (&mut it.geometry_input_components, glow::MAX_GEOMETRY_INPUT_COMPONENTS),
            (&mut it.geometry_output_components, glow::MAX_GEOMETRY_OUTPUT_COMPONENTS),
            (&mut it.geometry_total_output_components, glow::MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS),
            (&mut it.geometry_output_vertices, glow::MAX_GEOMETRY_OUTPUT_VERTICES),
            (&mut it.geometry_invocations, glow::MAX_GEOMETRY_SHADER_INVOCATIONS),
            (&mut it.fragment_input_components, glow::MAX_FRAGMENT_INPUT_COMPONENTS),
            (&mut it.draw_buffers, glow::MAX_DRAW_BUFFERS),
            (&mut it.dual_source_draw_buffers, glow::MAX_DUAL_SOURCE_DRAW_BUFFERS),
            (&mut it.clip_distances, glow::MAX_CLIP_DISTANCES),
            (&mut it.cull_distances, glow::MAX_CULL_DISTANCES),
            (&mut it.clip_and_cull_distances, glow::MAX_COMBINED_CLIP_AND_CULL_DISTANCES),
            (&mut it.workgroup_invocations, glow::MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
            (&mut it.shared_memory_bytes, glow::MAX_COMPUTE_SHARED_MEMORY_SIZE),
            (&mut it.uniform_block_bytes, glow::MAX_UNIFORM_BLOCK_SIZE),
            (&mut it.uniform_buffer_bindings, glow::MAX_UNIFORM_BUFFER_BINDINGS),
            (&mut it.storage_buffer_bindings, glow::MAX_SHADER_STORAGE_BUFFER_BINDINGS),
            (&mut it.counter_buffer_bindings, glow::MAX_ATOMIC_COUNTER_BUFFER_BINDINGS),
            (&mut it.texture_units, glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS),
            (&mut it.image_units, glow::MAX_IMAGE_UNITS),
            (&mut it.capture_buffers, glow::MAX_TRANSFORM_FEEDBACK_BUFFERS),
            (&mut it.capture_components, glow::MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS),
            (&mut it.vertex_streams, glow::MAX_VERTEX_STREAMS),
        ];
        counts.into_iter().for_each(|(limit, name)| *limit = self.count(name));
        [it.workgroup_size_x, it.workgroup_size_y, it.workgroup_size_z] =
            [0, 1, 2].map(|axis| unsafe {
                self.0.get_parameter_indexed_i32(glow::MAX_COMPUTE_WORK_GROUP_SIZE, axis) as u32
            });
        // Its compiler refuses a stride of just the figure that it reports.
        it.capture_components = it.capture_components.saturating_sub(self.is_nvidia().into());
        it.stage_uniform_blocks = self.in_each_stage(UNIFORM_BLOCKS);
        it.stage_storage_blocks = self.in_each_stage(STORAGE_BLOCKS);
        it.stage_textures = self.in_each_stage(TEXTURES);
        it.stage_images = self.in_each_stage(IMAGES);
        it.min_texel_offset = self.signed(glow::MIN_PROGRAM_TEXEL_OFFSET);
        it.max_texel_offset = self.signed(glow::MAX_PROGRAM_TEXEL_OFFSET);
        it.min_gather_offset = self.signed(glow::MIN_PROGRAM_TEXTURE_GATHER_OFFSET);
        it.max_gather_offset = self.signed(glow::MAX_PROGRAM_TEXTURE_GATHER_OFFSET);
        it
    }
}

/// OpenGL has no query for this without KHR's subgroups, but the name is `llvmpipe (LLVM 15, 256 bits)`.
fn lanes_of_llvmpipe(renderer: &str) -> Option<u32> {
    let bits = renderer.strip_prefix("llvmpipe")?.strip_suffix(" bits)")?.rsplit(' ').next()?;
    Some(bits.parse::<u32>().ok()? / 32)
}
