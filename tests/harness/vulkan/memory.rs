//! Buffers and images with their contents.

use ash::vk;

use super::recording::Run;
use crate::harness::{Format, Plain, Shape, Texture};

/// Mapped until its run ends.
pub struct Buffer {
    pub handle: vk::Buffer,
    mapped: *const [u8],
}

impl Buffer {
    pub fn new(
        run: &mut Run,
        usage: vk::BufferUsageFlags,
        bytes: &[u8],
    ) -> Result<Self, vk::Result> {
        use vk::MemoryPropertyFlags as Memory;

        let device = run.device;
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        unsafe {
            let handle = run.own(device.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let needs = device.get_buffer_memory_requirements(handle);
            let mut wanted = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
            // A timed shader must not wait for the bus.
            let types = device.memory.memory_types_as_slice();
            if usage.intersects(
                vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER,
            ) && types.iter().any(|it| it.property_flags.contains(wanted | Memory::DEVICE_LOCAL))
            {
                wanted |= Memory::DEVICE_LOCAL;
            }
            let memory = allocate(run, needs, wanted)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let start = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            let mapped = std::slice::from_raw_parts_mut(start.cast(), bytes.len());
            mapped.copy_from_slice(bytes);
            Ok(Self { handle, mapped })
        }
    }

    pub fn read(&self) -> Vec<u8> {
        unsafe { &*self.mapped }.to_vec()
    }

    pub fn view(&self, run: &mut Run, format: Format) -> Result<vk::BufferView, vk::Result> {
        let info = vk::BufferViewCreateInfo::default()
            .buffer(self.handle)
            .format(format.vulkan())
            .range(vk::WHOLE_SIZE);
        let view = unsafe { run.device.create_buffer_view(&info, None)? };
        Ok(run.own(view, ash::Device::destroy_buffer_view))
    }
}

/// Shaders and draws find it in the general layout.
#[derive(Clone, Copy)]
pub struct Image {
    handle: vk::Image,
    pub view: vk::ImageView,
    whole: vk::ImageSubresourceRange,
    base_level: vk::BufferImageCopy,
    pub base_level_bytes: usize,
}

impl Image {
    pub fn new(
        run: &mut Run,
        usage: vk::ImageUsageFlags,
        texture: &Texture,
    ) -> Result<Self, vk::Result> {
        let (image_type, view_type) = match texture.shape {
            Shape::D1 => (vk::ImageType::TYPE_1D, vk::ImageViewType::TYPE_1D),
            Shape::D1Array => (vk::ImageType::TYPE_1D, vk::ImageViewType::TYPE_1D_ARRAY),
            Shape::D2 => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D),
            Shape::D2Array => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D_ARRAY),
            Shape::D3 => (vk::ImageType::TYPE_3D, vk::ImageViewType::TYPE_3D),
            Shape::Cube => (vk::ImageType::TYPE_2D, vk::ImageViewType::CUBE),
            Shape::CubeArray => (vk::ImageType::TYPE_2D, vk::ImageViewType::CUBE_ARRAY),
        };
        let flags = match texture.shape {
            Shape::Cube | Shape::CubeArray => vk::ImageCreateFlags::CUBE_COMPATIBLE,
            _ => vk::ImageCreateFlags::empty(),
        };
        let base_level = level_region(texture, 0);
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(base_level.image_subresource.aspect_mask)
            .level_count(texture.levels.len() as u32)
            .layer_count(base_level.image_subresource.layer_count);
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(image_type)
            .format(texture.format.vulkan())
            .extent(base_level.image_extent)
            .mip_levels(whole.level_count)
            .array_layers(whole.layer_count)
            .samples(vk::SampleCountFlags::from_raw(texture.samples))
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);

        let device = run.device;
        unsafe {
            let handle = run.own(device.create_image(&info, None)?, ash::Device::destroy_image);
            let needs = device.get_image_memory_requirements(handle);
            let memory = allocate(run, needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            device.bind_image_memory(handle, memory, 0)?;

            let info = vk::ImageViewCreateInfo::default()
                .image(handle)
                .view_type(view_type)
                .format(info.format)
                .subresource_range(whole);
            let view =
                run.own(device.create_image_view(&info, None)?, ash::Device::destroy_image_view);
            let base_level_bytes = texture.levels[0].len();
            let image = Self { handle, view, whole, base_level, base_level_bytes };
            image.upload(run, texture)?;
            Ok(image)
        }
    }

    /// Must be the image's last use.
    pub fn copy_to(&self, run: &Run, buffer: vk::Buffer) {
        let (device, commands) = (run.device, run.commands);
        let (layout, regions) = (vk::ImageLayout::TRANSFER_SRC_OPTIMAL, [self.base_level]);
        self.change_layout(run, vk::ImageLayout::GENERAL, layout);
        unsafe { device.cmd_copy_image_to_buffer(commands, self.handle, layout, buffer, &regions) };
    }

    fn upload(&self, run: &mut Run, texture: &Texture) -> Result<(), vk::Result> {
        let (device, commands, image) = (run.device, run.commands, self.handle);
        let layout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;
        self.change_layout(run, vk::ImageLayout::UNDEFINED, layout);
        // Nothing can be copied to a multisampled image.
        if texture.samples > 1 {
            let color =
                vk::ClearColorValue { float32: Plain::from_bytes(&texture.levels[0][..16]) };
            unsafe { device.cmd_clear_color_image(commands, image, layout, &color, &[self.whole]) };
        }
        for (level, bytes) in texture.levels.iter().enumerate().filter(|_| texture.samples == 1) {
            let staging = Buffer::new(run, vk::BufferUsageFlags::TRANSFER_SRC, bytes)?.handle;
            let regions = [level_region(texture, level)];
            unsafe { device.cmd_copy_buffer_to_image(commands, staging, image, layout, &regions) };
        }
        self.change_layout(run, layout, vk::ImageLayout::GENERAL);
        Ok(())
    }

    fn change_layout(&self, run: &Run, old: vk::ImageLayout, new: vk::ImageLayout) {
        let barriers = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
            .old_layout(old)
            .new_layout(new)
            .image(self.handle)
            .subresource_range(self.whole)];
        let dependency = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        unsafe { run.device.cmd_pipeline_barrier2(run.commands, &dependency) };
    }
}

fn level_region(texture: &Texture, level: usize) -> vk::BufferImageCopy {
    let [width, height, third] = texture.level_size(level);
    let (depth, layers) = if texture.shape == Shape::D3 { (third, 1) } else { (1, third) };
    let aspect = match texture.format {
        Format::Depth32f => vk::ImageAspectFlags::DEPTH,
        _ => vk::ImageAspectFlags::COLOR,
    };
    let subresource = vk::ImageSubresourceLayers::default()
        .aspect_mask(aspect)
        .mip_level(level as u32)
        .layer_count(layers);
    vk::BufferImageCopy::default().image_subresource(subresource).image_extent(vk::Extent3D {
        width,
        height,
        depth,
    })
}

fn allocate(
    run: &mut Run,
    needs: vk::MemoryRequirements,
    properties: vk::MemoryPropertyFlags,
) -> Result<vk::DeviceMemory, vk::Result> {
    let (index, _) = (0..)
        .zip(run.device.memory.memory_types_as_slice())
        .find(|(index, memory)| {
            needs.memory_type_bits & (1 << index) != 0 && memory.property_flags.contains(properties)
        })
        .expect("no memory type fits");
    let mut addressable =
        vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
    let info = vk::MemoryAllocateInfo::default()
        .allocation_size(needs.size)
        .memory_type_index(index)
        .push_next(&mut addressable);
    let memory = unsafe { run.device.allocate_memory(&info, None)? };
    Ok(run.own(memory, ash::Device::free_memory))
}
