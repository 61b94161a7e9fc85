//! Draws a planet with Vulkan 1.3: `cargo run --example vulkan -- planet.png`.
//!
//! Every location, binding and offset here comes from reflection. Objects are left for the end of
//! the process to free.
//!
//! Each `unsafe` block calls Vulkan, and relies on its rules of valid usage. To have them checked,
//! set `VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation`.

mod descriptors;
mod gpu;
#[path = "../planet/mod.rs"]
mod planet;

use ash::vk;
use glslgen::{Pipeline, SpirvCompiler, Target};
use gpu::{COLOR, DEPTH, Gpu, Image};
use planet::Result;
use planet::scene::{self, BACKGROUND, HEIGHT, Mesh, WIDTH};

const EXTENT: vk::Extent2D = vk::Extent2D { width: WIDTH, height: HEIGHT };

fn main() -> Result<()> {
    let pipeline = planet::link(Target::Vulkan)?;
    let gpu = Gpu::open()?;
    let layout = descriptors::bind(&gpu, &pipeline)?;
    bind_pipeline(&gpu, &pipeline, layout)?;
    let target = begin_rendering(&gpu)?;
    for mesh in scene::meshes() {
        draw(&gpu, &pipeline, layout, &mesh)?;
    }
    unsafe { gpu.device.cmd_end_rendering(gpu.commands) };
    planet::save(&gpu.finish(target)?)
}

fn bind_pipeline(gpu: &Gpu, pipeline: &Pipeline, layout: vk::PipelineLayout) -> Result<()> {
    // A renderer keeps one compiler for all its shaders, since the first use is slow.
    let compiler = SpirvCompiler::new()?;
    let mut stages = Vec::new();
    for shader in pipeline.shaders() {
        let words = compiler.compile(shader)?;
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        let module = unsafe { gpu.device.create_shader_module(&info, None) }?;
        let stage = vk::ShaderStageFlags::from_raw(shader.stage().mask());
        let info = vk::PipelineShaderStageCreateInfo::default();
        stages.push(info.stage(stage).module(module).name(c"main"));
    }

    // Each attribute that is still read after linking has a buffer of floats to itself.
    let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
    for (binding, input) in (0..).zip(pipeline.vertex_inputs()) {
        let format = match input.component_count {
            1 => vk::Format::R32_SFLOAT,
            2 => vk::Format::R32G32_SFLOAT,
            3 => vk::Format::R32G32B32_SFLOAT,
            _ => vk::Format::R32G32B32A32_SFLOAT,
        };
        let (location, stride) = (input.location, 4 * input.component_count);
        buffers.push(vk::VertexInputBindingDescription::default().binding(binding).stride(stride));
        attributes.push(vk::VertexInputAttributeDescription {
            location,
            binding,
            format,
            offset: 0,
        });
    }
    let vertices = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&buffers)
        .vertex_attribute_descriptions(&attributes);

    // The rest does not depend on the shaders.
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let whole = [vk::Viewport::default().width(WIDTH as f32).height(HEIGHT as f32).max_depth(1.0)];
    let scissors = [EXTENT.into()];
    let view = vk::PipelineViewportStateCreateInfo::default().viewports(&whole).scissors(&scissors);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS);
    let opaque = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&[COLOR])
        .depth_attachment_format(DEPTH);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .layout(layout)
        .vertex_input_state(&vertices)
        .input_assembly_state(&assembly)
        .viewport_state(&view)
        .rasterization_state(&rasterization)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .push_next(&mut formats);
    unsafe {
        let made = gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        let handle = made.map_err(|(_, cause)| cause)?[0];
        gpu.device.cmd_bind_pipeline(gpu.commands, vk::PipelineBindPoint::GRAPHICS, handle);
    }
    Ok(())
}

/// Gives the colour target.
fn begin_rendering(gpu: &Gpu) -> Result<Image> {
    let layout = vk::ImageLayout::ATTACHMENT_OPTIMAL;
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
    let target = gpu.image(EXTENT, COLOR, usage, layout)?;
    let depths = gpu.image(EXTENT, DEPTH, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT, layout)?;
    let cleared = |image: &Image, value| {
        vk::RenderingAttachmentInfo::default()
            .image_view(image.view)
            .image_layout(layout)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .clear_value(value)
    };
    let color = vk::ClearColorValue { float32: BACKGROUND };
    let depth_stencil = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
    let colors = [cleared(&target, vk::ClearValue { color })];
    let depth = cleared(&depths, vk::ClearValue { depth_stencil });
    let info = vk::RenderingInfo::default()
        .render_area(EXTENT.into())
        .layer_count(1)
        .color_attachments(&colors)
        .depth_attachment(&depth);
    unsafe { gpu.device.cmd_begin_rendering(gpu.commands, &info) };
    Ok(target)
}

fn draw(gpu: &Gpu, pipeline: &Pipeline, layout: vk::PipelineLayout, mesh: &Mesh) -> Result<()> {
    let (device, commands) = (&gpu.device, gpu.commands);
    for (binding, input) in (0..).zip(pipeline.vertex_inputs()) {
        let bytes = bytemuck::cast_slice(&mesh.attributes[&*input.name]);
        let (buffer, _) = gpu.buffer(vk::BufferUsageFlags::VERTEX_BUFFER, bytes)?;
        unsafe { device.cmd_bind_vertex_buffers(commands, binding, &[buffer], &[0]) };
    }
    for body in &mesh.bodies {
        let bytes = planet::push_constants(pipeline, body);
        // Ranges that overlap would have to be pushed together. These shaders have just one.
        for range in pipeline.push_constant_ranges() {
            let stages = vk::ShaderStageFlags::from_raw(range.stages);
            let part = &bytes[range.offset as usize..][..range.size as usize];
            unsafe { device.cmd_push_constants(commands, layout, stages, range.offset, part) };
        }
        unsafe { device.cmd_draw(commands, mesh.vertex_count, 1, 0, 0) };
    }
    Ok(())
}
