//! A device, its memory and one command buffer, without a window. Nothing here concerns glslgen.

use ash::vk;

use crate::planet::Result;

pub const COLOR: vk::Format = vk::Format::R8G8B8A8_UNORM;
pub const DEPTH: vk::Format = vk::Format::D16_UNORM;

pub struct Gpu {
    pub device: ash::Device,
    /// It records until `finish`.
    pub commands: vk::CommandBuffer,
    queue: vk::Queue,
    memory: vk::PhysicalDeviceMemoryProperties,
}

pub struct Image {
    pub view: vk::ImageView,
    handle: vk::Image,
    extent: vk::Extent2D,
    whole: vk::ImageSubresourceRange,
    layout: vk::ImageLayout,
}

impl Gpu {
    /// Takes the first device that has Vulkan 1.3 and can draw.
    pub fn open() -> Result<Self> {
        unsafe {
            // Leaking the loader keeps it loaded.
            let entry = Box::leak(Box::new(ash::Entry::load()?));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None)?;
            let found = instance.enumerate_physical_devices()?.into_iter().find_map(|physical| {
                let version = instance.get_physical_device_properties(physical).api_version;
                let family = (instance.get_physical_device_queue_family_properties(physical))
                    .iter()
                    .position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))?;
                (version >= vk::API_VERSION_1_3).then_some((physical, family as u32))
            });
            let (physical, family) = found.ok_or("no device has Vulkan 1.3")?;

            let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
            let queues = [queue.queue_priorities(&[1.0])];
            let mut features = vk::PhysicalDeviceVulkan13Features::default()
                .dynamic_rendering(true)
                .synchronization2(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device = instance.create_device(physical, &info.push_next(&mut features), None)?;

            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(device.create_command_pool(&info, None)?)
                .command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            let memory = instance.get_physical_device_memory_properties(physical);
            Ok(Self { queue: device.get_device_queue(family, 0), device, commands, memory })
        }
    }

    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let index = (0..self.memory.memory_type_count).find(|&index| {
            needs.memory_type_bits >> index & 1 != 0
                && self.memory.memory_types[index as usize].property_flags.contains(flags)
        });
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(index.ok_or("no type of memory suits")?);
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    /// A buffer with these bytes, and where they stay mapped.
    pub fn buffer(
        &self,
        usage: vk::BufferUsageFlags,
        bytes: &[u8],
    ) -> Result<(vk::Buffer, *const u8)> {
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let buffer = self.device.create_buffer(&info, None)?;
            let memory =
                self.allocate(self.device.get_buffer_memory_requirements(buffer), flags)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            mapped.cast::<u8>().copy_from(bytes.as_ptr(), bytes.len());
            Ok((buffer, mapped.cast()))
        }
    }

    pub fn image(
        &self,
        extent: vk::Extent2D,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
        layout: vk::ImageLayout,
    ) -> Result<Image> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        let aspect =
            if format == DEPTH { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let whole =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        unsafe {
            let handle = self.device.create_image(&info, None)?;
            let needs = self.device.get_image_memory_requirements(handle);
            let memory = self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            self.device.bind_image_memory(handle, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(handle)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(whole);
            let view = self.device.create_image_view(&info, None)?;
            let mut image =
                Image { view, handle, extent, whole, layout: vk::ImageLayout::UNDEFINED };
            self.transition(&mut image, layout);
            Ok(image)
        }
    }

    /// An image with these bytes, ready to be sampled.
    pub fn texture(&self, extent: vk::Extent2D, rgba: &[u8]) -> Result<Image> {
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let mut image = self.image(extent, COLOR, usage, vk::ImageLayout::TRANSFER_DST_OPTIMAL)?;
        let (source, _) = self.buffer(vk::BufferUsageFlags::TRANSFER_SRC, rgba)?;
        let (device, all) = (&self.device, [image.all_texels()]);
        unsafe {
            device.cmd_copy_buffer_to_image(self.commands, source, image.handle, image.layout, &all)
        };
        self.transition(&mut image, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
        Ok(image)
    }

    /// Runs what has been recorded, and gives the image's RGBA bytes.
    pub fn finish(self, mut image: Image) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (4 * image.extent.width * image.extent.height) as usize];
        let (buffer, mapped) = self.buffer(vk::BufferUsageFlags::TRANSFER_DST, &bytes)?;
        self.transition(&mut image, vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
        let to_host = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::TRANSFER)
            .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        let to_host = vk::DependencyInfo::default().memory_barriers(&to_host);
        let (device, commands, all) = (&self.device, self.commands, [image.all_texels()]);
        unsafe {
            device.cmd_copy_image_to_buffer(commands, image.handle, image.layout, buffer, &all);
            device.cmd_pipeline_barrier2(commands, &to_host);
            device.end_command_buffer(commands)?;
            let submit = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
            device.queue_submit(self.queue, &[submit], vk::Fence::null())?;
            device.queue_wait_idle(self.queue)?;
            mapped.copy_to(bytes.as_mut_ptr(), bytes.len());
        }
        Ok(bytes)
    }

    /// Changes an image's layout, after all earlier commands and before all later ones.
    fn transition(&self, image: &mut Image, layout: vk::ImageLayout) {
        let barrier = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
            .old_layout(std::mem::replace(&mut image.layout, layout))
            .new_layout(layout)
            .image(image.handle)
            .subresource_range(image.whole)];
        let barriers = vk::DependencyInfo::default().image_memory_barriers(&barrier);
        unsafe { self.device.cmd_pipeline_barrier2(self.commands, &barriers) };
    }
}

impl Image {
    fn all_texels(&self) -> vk::BufferImageCopy {
        let layer = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        vk::BufferImageCopy::default()
            .image_subresource(layer.layer_count(1))
            .image_extent(self.extent.into())
    }
}
