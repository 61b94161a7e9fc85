//! Compute and graphics pipelines.

use std::ffi::{CStr, CString};

use ash::vk;

use super::recording::Run;
use crate::harness::data::{Scalar, bytes};
use crate::harness::job::{Attribute, Draw, Fetch, Work};
use crate::harness::{Blend, Face, Format, Job, Stage, Topology};

pub fn stage_flag(stage: Stage) -> vk::ShaderStageFlags {
    match stage {
        Stage::Vertex => vk::ShaderStageFlags::VERTEX,
        Stage::TessControl => vk::ShaderStageFlags::TESSELLATION_CONTROL,
        Stage::TessEvaluation => vk::ShaderStageFlags::TESSELLATION_EVALUATION,
        Stage::Geometry => vk::ShaderStageFlags::GEOMETRY,
        Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
        Stage::Compute => vk::ShaderStageFlags::COMPUTE,
    }
}

pub fn layout(
    run: &mut Run,
    sets: &[vk::DescriptorSetLayout],
    stages: vk::ShaderStageFlags,
    push_bytes: usize,
) -> Result<vk::PipelineLayout, vk::Result> {
    let ranges = [vk::PushConstantRange::default().stage_flags(stages).size(push_bytes as u32)];
    let mut info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets);
    if push_bytes > 0 {
        info = info.push_constant_ranges(&ranges);
    }
    let layout = unsafe { run.device.create_pipeline_layout(&info, None)? };
    Ok(run.own(layout, ash::Device::destroy_pipeline_layout))
}

pub fn create(
    run: &mut Run,
    job: &Job,
    stages: &[(Stage, &[u32])],
    layout: vk::PipelineLayout,
) -> Result<(vk::PipelineBindPoint, vk::Pipeline), vk::Result> {
    let (mut entries, mut data) = (Vec::new(), Vec::new());
    for (constant_id, value) in &job.specializations {
        let entry = vk::SpecializationMapEntry::default().constant_id(*constant_id);
        entries.push(entry.offset(data.len() as u32).size(value.len()));
        data.extend_from_slice(value);
    }
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);

    let names: Vec<_> = stages.iter().map(|(_, words)| first_entry_point(words)).collect();
    let mut shaders = Vec::new();
    for ((stage, words), name) in stages.iter().zip(&names) {
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        let module = unsafe { run.device.create_shader_module(&info, None)? };
        shaders.push(
            vk::PipelineShaderStageCreateInfo::default()
                .stage(stage_flag(*stage))
                .module(run.own(module, ash::Device::destroy_shader_module))
                .name(name)
                .specialization_info(&specialization),
        );
    }

    let (bind_point, pipeline) = match &job.work {
        Work::Dispatch(_) => (vk::PipelineBindPoint::COMPUTE, compute(run, &shaders, layout)?),
        Work::Draw(draw) => {
            (vk::PipelineBindPoint::GRAPHICS, graphics(run, draw, &shaders, layout)?)
        }
    };
    Ok((bind_point, run.own(pipeline, ash::Device::destroy_pipeline)))
}

fn first_entry_point(words: &[u32]) -> CString {
    const HEADER_WORDS: usize = 5;
    const OP_ENTRY_POINT: u32 = 15;

    let mut rest = &words[HEADER_WORDS..];
    while rest.first().expect("the module has no entry point") & 0xffff != OP_ENTRY_POINT {
        rest = &rest[(rest[0] as usize >> 16).max(1)..];
    }
    let operands = bytes(&rest[3..rest[0] as usize >> 16]);
    CStr::from_bytes_until_nul(&operands).unwrap().into()
}

fn compute(
    run: &Run,
    shaders: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline, vk::Result> {
    assert_eq!(shaders.len(), 1, "a dispatch takes one shader");
    let info = vk::ComputePipelineCreateInfo::default().stage(shaders[0]).layout(layout);
    let created = unsafe { run.device.create_compute_pipelines(Default::default(), &[info], None) };
    created.map(|pipelines| pipelines[0]).map_err(|(_, code)| code)
}

fn graphics(
    run: &Run,
    draw: &Draw,
    shaders: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline, vk::Result> {
    let (buffers, attributes): (Vec<_>, Vec<_>) =
        (0..).zip(&draw.attributes).map(vertex_input).unzip();
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&buffers)
        .vertex_attribute_descriptions(&attributes);
    let assembly =
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology(draw.topology));

    let framebuffer = &draw.framebuffer;
    let viewports =
        Vec::from_iter(framebuffer.viewports().into_iter().map(|[x, y, width, height]| {
            vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }
        }));
    let [width, height] = framebuffer.size;
    let scissors = vec![vk::Extent2D { width, height }.into(); viewports.len()];
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let rasterizes = shaders.iter().any(|shader| shader.stage == vk::ShaderStageFlags::FRAGMENT);
    // Vulkan's y points down, so this is OpenGL's counter-clockwise.
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
        .front_face(vk::FrontFace::CLOCKWISE)
        .cull_mode(match framebuffer.culled {
            None => vk::CullModeFlags::NONE,
            Some(Face::Front) => vk::CullModeFlags::FRONT,
            Some(Face::Back) => vk::CullModeFlags::BACK,
        })
        .rasterizer_discard_enable(!rasterizes)
        .line_width(1.0);
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::from_raw(framebuffer.samples));
    let attachments = Vec::from_iter(
        framebuffer
            .colors
            .iter()
            .map(|format| format.map_or_else(Default::default, |_| blending(framebuffer.blend))),
    );
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
    let format = |format: &Option<Format>| format.map_or(vk::Format::UNDEFINED, Format::vulkan);
    let formats = Vec::from_iter(framebuffer.colors.iter().map(format));
    let mut rendering =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
    let mut depth = vk::PipelineDepthStencilStateCreateInfo::default();
    if let Some((compare, _)) = framebuffer.depth {
        rendering = rendering.depth_attachment_format(Format::Depth32f.vulkan());
        depth = depth
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::from_raw(compare as i32));
    }

    let tessellation;
    let mut info = vk::GraphicsPipelineCreateInfo::default()
        .stages(shaders)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout)
        .push_next(&mut rendering);
    if let Topology::Patches(size) = draw.topology {
        tessellation =
            vk::PipelineTessellationStateCreateInfo::default().patch_control_points(size);
        info = info.tessellation_state(&tessellation);
    }
    let created =
        unsafe { run.device.create_graphics_pipelines(Default::default(), &[info], None) };
    created.map(|pipelines| pipelines[0]).map_err(|(_, code)| code)
}

fn blending(blend: Option<Blend>) -> vk::PipelineColorBlendAttachmentState {
    use vk::BlendFactor as Factor;

    let factor = if blend == Some(Blend::DualSource) { Factor::SRC1_COLOR } else { Factor::ONE };
    vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)
        .blend_enable(blend.is_some())
        .src_color_blend_factor(Factor::ONE)
        .src_alpha_blend_factor(Factor::ONE)
        .dst_color_blend_factor(factor)
        .dst_alpha_blend_factor(factor)
}

fn attribute_format(attribute: &Attribute) -> vk::Format {
    use vk::Format as F;

    let family = match attribute.scalar {
        Scalar::I8 | Scalar::U8 => [F::R8_UNORM, F::R8G8_UNORM, F::R8G8B8_UNORM, F::R8G8B8A8_UNORM],
        Scalar::I16 | Scalar::U16 => {
            [F::R16_UNORM, F::R16G16_UNORM, F::R16G16B16_UNORM, F::R16G16B16A16_UNORM]
        }
        _ => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32_UINT, F::R32G32B32A32_UINT],
    };
    // Narrow formats are numbered UNORM, SNORM, USCALED, SSCALED, UINT, SINT; the others UINT, SINT, SFLOAT.
    let step = match (attribute.scalar, attribute.fetch) {
        (Scalar::F32, _) | (_, Fetch::Scaled) => 2,
        (Scalar::I32 | Scalar::U32, _) | (_, Fetch::Normalized) => 0,
        (_, Fetch::Unchanged) => 4,
    };
    let is_signed = matches!(attribute.scalar, Scalar::I8 | Scalar::I16 | Scalar::I32);
    F::from_raw(family[attribute.components - 1].as_raw() + step + i32::from(is_signed))
}

fn vertex_input(
    (binding, attribute): (u32, &Attribute),
) -> (vk::VertexInputBindingDescription, vk::VertexInputAttributeDescription) {
    let rate = if attribute.per_instance {
        vk::VertexInputRate::INSTANCE
    } else {
        vk::VertexInputRate::VERTEX
    };
    let buffer = vk::VertexInputBindingDescription::default()
        .binding(binding)
        .stride(attribute.stride)
        .input_rate(rate);
    let description = vk::VertexInputAttributeDescription::default()
        .binding(binding)
        .location(attribute.location)
        .format(attribute_format(attribute));
    (buffer, description)
}

fn topology(topology: Topology) -> vk::PrimitiveTopology {
    match topology {
        Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
        Topology::LineStrip => vk::PrimitiveTopology::LINE_STRIP,
        Topology::LinesAdjacency => vk::PrimitiveTopology::LINE_LIST_WITH_ADJACENCY,
        Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
        Topology::TriangleStrip => vk::PrimitiveTopology::TRIANGLE_STRIP,
        Topology::TrianglesAdjacency => vk::PrimitiveTopology::TRIANGLE_LIST_WITH_ADJACENCY,
        Topology::LineStripAdjacency => vk::PrimitiveTopology::LINE_STRIP_WITH_ADJACENCY,
        Topology::TriangleFan => vk::PrimitiveTopology::TRIANGLE_FAN,
        Topology::TriangleStripAdjacency => vk::PrimitiveTopology::TRIANGLE_STRIP_WITH_ADJACENCY,
        Topology::Patches(_) => vk::PrimitiveTopology::PATCH_LIST,
    }
}
