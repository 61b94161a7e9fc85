//! The pipeline's layout and its descriptor sets, from reflection.

use std::slice;

use ash::vk;
use glslgen::{Pipeline, Resource, ResourceKind};

use crate::gpu::Gpu;
use crate::planet::{self, Result, scene};

/// Makes the layout, and binds a filled set for each that it has.
pub fn bind(gpu: &Gpu, pipeline: &Pipeline) -> Result<vk::PipelineLayout> {
    let (mut by_set, mut sizes) = (Vec::<Vec<_>>::new(), Vec::new());
    for it in pipeline.bindings() {
        let (ty, count) = (descriptor_type(it.kind)?, it.count.ok_or("an array without a size")?);
        by_set.resize(by_set.len().max(it.binding.set as usize + 1), Vec::new());
        by_set[it.binding.set as usize].push(
            vk::DescriptorSetLayoutBinding::default()
                .binding(it.binding.slot)
                .descriptor_type(ty)
                .descriptor_count(count)
                .stage_flags(vk::ShaderStageFlags::from_raw(it.stages)),
        );
        sizes.push(vk::DescriptorPoolSize { ty, descriptor_count: count });
    }
    let ranges = Vec::from_iter(pipeline.push_constant_ranges().iter().map(|range| {
        let stage_flags = vk::ShaderStageFlags::from_raw(range.stages);
        vk::PushConstantRange { stage_flags, offset: range.offset, size: range.size }
    }));

    let device = &gpu.device;
    unsafe {
        let mut set_layouts = Vec::new();
        for bindings in &by_set {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            set_layouts.push(device.create_descriptor_set_layout(&info, None)?);
        }
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
        let layout = device.create_pipeline_layout(&info.push_constant_ranges(&ranges), None)?;

        let info = vk::DescriptorPoolCreateInfo::default().max_sets(by_set.len() as u32);
        let pool = device.create_descriptor_pool(&info.pool_sizes(&sizes), None)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
        let sets = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts))?;
        for resource in pipeline.resources() {
            write(gpu, &sets, resource)?;
        }
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        device.cmd_bind_descriptor_sets(gpu.commands, graphics, layout, 0, &sets, &[]);
        Ok(layout)
    }
}

fn descriptor_type(kind: ResourceKind) -> Result<vk::DescriptorType> {
    Ok(match kind {
        ResourceKind::UniformBuffer | ResourceKind::Support => vk::DescriptorType::UNIFORM_BUFFER,
        ResourceKind::CombinedTexture => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        ResourceKind::Texture => vk::DescriptorType::SAMPLED_IMAGE,
        ResourceKind::Sampler => vk::DescriptorType::SAMPLER,
        _ => return Err(format!("this renderer binds no {kind:?}").into()),
    })
}

fn write(gpu: &Gpu, sets: &[vk::DescriptorSet], resource: Resource<'_>) -> Result<()> {
    // Push constants have no binding.
    let Some(binding) = resource.binding() else { return Ok(()) };
    let (kind, name) = (resource.kind(), resource.name());
    let mut buffer = vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE);
    let mut image =
        vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
    if let ResourceKind::UniformBuffer | ResourceKind::Support = kind {
        let bytes = planet::uniform_bytes(resource);
        buffer.buffer = gpu.buffer(vk::BufferUsageFlags::UNIFORM_BUFFER, &bytes)?.0;
    }
    if let ResourceKind::Texture | ResourceKind::CombinedTexture = kind {
        let scene::Texture { width, height, rgba } = scene::texture(name);
        image.image_view = gpu.texture(vk::Extent2D { width, height }, &rgba)?.view;
    }
    if let ResourceKind::Sampler | ResourceKind::CombinedTexture = kind {
        let filter = if scene::is_linear(name) { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let info = vk::SamplerCreateInfo::default()
            .min_filter(filter)
            .mag_filter(filter)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE);
        image.sampler = unsafe { gpu.device.create_sampler(&info, None) }?;
    }
    // Vulkan reads whichever of the two the type calls for.
    let write = vk::WriteDescriptorSet::default()
        .dst_set(sets[binding.set as usize])
        .dst_binding(binding.slot)
        .descriptor_type(descriptor_type(kind)?)
        .buffer_info(slice::from_ref(&buffer))
        .image_info(slice::from_ref(&image));
    unsafe { gpu.device.update_descriptor_sets(&[write], &[]) };
    Ok(())
}
