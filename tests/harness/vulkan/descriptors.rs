//! A job's resources as descriptor sets.

use ash::vk;

use super::memory::{Buffer, Image};
use super::recording::Run;
use crate::harness::job::Binding;
use crate::harness::{Job, Resource, Sampler, Slot};

#[derive(Default)]
pub struct Descriptors {
    pub layouts: Vec<vk::DescriptorSetLayout>,
    pub sets: Vec<vk::DescriptorSet>,
    /// What the job can write, with its slot and array element.
    pub writable: Vec<(Slot, usize, Buffer)>,
}

impl Descriptors {
    pub fn new(run: &mut Run, job: &Job, stages: vk::ShaderStageFlags) -> Result<Self, vk::Result> {
        let mut sets: Vec<Vec<(u32, &Binding)>> = Vec::new();
        for binding in &job.bindings {
            if let Some((set, number)) = binding.slot.vulkan {
                sets.resize_with(sets.len().max(set as usize + 1), Vec::new);
                sets[set as usize].push((number, binding));
            }
        }
        let mut descriptors = Self::default();
        for bindings in sets {
            descriptors.add_set(run, &bindings, stages)?;
        }
        Ok(descriptors)
    }

    fn add_set(
        &mut self,
        run: &mut Run,
        bindings: &[(u32, &Binding)],
        stages: vk::ShaderStageFlags,
    ) -> Result<(), vk::Result> {
        let entries: Vec<_> = bindings
            .iter()
            .map(|(number, binding)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(*number)
                    .descriptor_type(descriptor_type(&binding.elements[0]))
                    .descriptor_count(binding.elements.len() as u32)
                    .stage_flags(stages)
            })
            .collect();
        let (layout, set) = allocate_set(run, &entries)?;
        self.layouts.push(layout);
        self.sets.push(set);

        for (number, binding) in bindings {
            for (element, resource) in binding.elements.iter().enumerate() {
                let place = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(*number)
                    .dst_array_element(element as u32)
                    .descriptor_type(descriptor_type(resource));
                if let Some(buffer) = write(run, place, resource)? {
                    self.writable.push((binding.slot, element, buffer));
                }
            }
        }
        Ok(())
    }
}

fn allocate_set(
    run: &mut Run,
    entries: &[vk::DescriptorSetLayoutBinding],
) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet), vk::Result> {
    let size = |ty, descriptor_count| vk::DescriptorPoolSize { ty, descriptor_count };
    let sizes: Vec<_> = entries
        .iter()
        .map(|entry| size(entry.descriptor_type, entry.descriptor_count))
        // A pool may not be empty, though a set may.
        .chain([size(vk::DescriptorType::SAMPLER, 1)])
        .collect();
    let device = run.device;
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(entries);
        let layouts = [device.create_descriptor_set_layout(&info, None)?];
        run.own(layouts[0], ash::Device::destroy_descriptor_set_layout);
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = device.create_descriptor_pool(&info, None)?;
        run.own(pool, ash::Device::destroy_descriptor_pool);
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        Ok((layouts[0], device.allocate_descriptor_sets(&info)?[0]))
    }
}

/// Makes the resource and points `place` at it. Returns the buffer to read back, if any.
fn write(
    run: &mut Run,
    place: vk::WriteDescriptorSet,
    resource: &Resource,
) -> Result<Option<Buffer>, vk::Result> {
    use vk::{BufferUsageFlags as BufferUsage, ImageUsageFlags as ImageUsage};

    let device = run.device;
    let update =
        |write: vk::WriteDescriptorSet| unsafe { device.update_descriptor_sets(&[write], &[]) };
    let update_image = |image_view, sampler| {
        let image_layout = vk::ImageLayout::GENERAL;
        update(place.image_info(&[vk::DescriptorImageInfo { sampler, image_view, image_layout }]));
    };
    match resource {
        Resource::UniformBuffer(bytes) | Resource::StorageBuffer(bytes) => {
            let usage = BufferUsage::UNIFORM_BUFFER | BufferUsage::STORAGE_BUFFER;
            let buffer = Buffer::new(run, usage, bytes)?;
            let info = vk::DescriptorBufferInfo::default().buffer(buffer.handle);
            update(place.buffer_info(&[info.range(vk::WHOLE_SIZE)]));
            return Ok(matches!(resource, Resource::StorageBuffer(_)).then_some(buffer));
        }
        Resource::UniformTexelBuffer(format, bytes) => {
            let buffer = Buffer::new(run, BufferUsage::UNIFORM_TEXEL_BUFFER, bytes)?;
            update(place.texel_buffer_view(&[buffer.view(run, *format)?]));
        }
        Resource::StorageTexelBuffer(format, bytes) => {
            let buffer = Buffer::new(run, BufferUsage::STORAGE_TEXEL_BUFFER, bytes)?;
            update(place.texel_buffer_view(&[buffer.view(run, *format)?]));
            return Ok(Some(buffer));
        }
        Resource::Combined(texture, filtering) => {
            let image = Image::new(run, ImageUsage::SAMPLED, texture)?;
            update_image(image.view, sampler(run, *filtering)?);
        }
        Resource::Texture(texture) => {
            let image = Image::new(run, ImageUsage::SAMPLED, texture)?;
            update_image(image.view, vk::Sampler::null());
        }
        Resource::Sampler(filtering) => {
            update_image(vk::ImageView::null(), sampler(run, *filtering)?)
        }
        Resource::StorageImage(texture) => {
            let image = Image::new(run, ImageUsage::STORAGE, texture)?;
            update_image(image.view, vk::Sampler::null());
            return run.download(image).map(Some);
        }
        Resource::Counters(_) | Resource::Handles(_) => unreachable!("it has no descriptor type"),
    }
    Ok(None)
}

fn sampler(run: &mut Run, filtering: Sampler) -> Result<vk::Sampler, vk::Result> {
    let (filter, between_levels) = if filtering.linear {
        (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR)
    } else {
        (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST)
    };
    let beyond_edge = match filtering.repeats {
        true => vk::SamplerAddressMode::REPEAT,
        false => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    };
    let mut info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .mipmap_mode(between_levels)
        .address_mode_u(beyond_edge)
        .address_mode_v(beyond_edge)
        .address_mode_w(beyond_edge)
        .max_lod(vk::LOD_CLAMP_NONE);
    if let Some(compare) = filtering.compare {
        info = info.compare_enable(true).compare_op(vk::CompareOp::from_raw(compare as i32));
    }
    let sampler = unsafe { run.device.create_sampler(&info, None)? };
    Ok(run.own(sampler, ash::Device::destroy_sampler))
}

fn descriptor_type(resource: &Resource) -> vk::DescriptorType {
    match resource {
        Resource::UniformBuffer(_) => vk::DescriptorType::UNIFORM_BUFFER,
        Resource::StorageBuffer(_) => vk::DescriptorType::STORAGE_BUFFER,
        Resource::UniformTexelBuffer(..) => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        Resource::StorageTexelBuffer(..) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        Resource::Combined(..) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        Resource::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
        Resource::Sampler(_) => vk::DescriptorType::SAMPLER,
        Resource::StorageImage(_) => vk::DescriptorType::STORAGE_IMAGE,
        Resource::Counters(_) | Resource::Handles(_) => {
            panic!("Vulkan has no atomic counters or texture handles; bind them at a Slot::opengl")
        }
    }
}
