//! One job's command buffer, and the objects that live as long as it does.

use ash::vk;

use super::device::Device;
use super::memory::{Buffer, Image};
use super::validation;

const TIMEOUT_NANOSECONDS: u64 = 120_000_000_000;

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

pub struct Run {
    pub device: &'static Device,
    pub commands: vk::CommandBuffer,
    downloads: Vec<(Image, vk::Buffer)>,
    destructors: Vec<Box<dyn FnOnce()>>,
}

impl Run {
    pub fn begin(device: &'static Device) -> Result<Self, vk::Result> {
        let mut run = Self {
            device,
            commands: vk::CommandBuffer::null(),
            downloads: Vec::new(),
            destructors: Vec::new(),
        };
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
        unsafe {
            let pool = device.create_command_pool(&info, None)?;
            run.own(pool, ash::Device::destroy_command_pool);
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            run.commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(run.commands, &Default::default())?;
        }
        Ok(run)
    }

    /// Destroys `handle` when the run ends.
    pub fn own<T: Copy + 'static>(&mut self, handle: T, destroy: Destroy<T>) -> T {
        let device = self.device;
        self.destructors.push(Box::new(move || unsafe { destroy(device, handle, None) }));
        handle
    }

    /// A buffer that holds the image's level 0 once the run is submitted.
    pub fn download(&mut self, image: Image) -> Result<Buffer, vk::Result> {
        let usage = vk::BufferUsageFlags::TRANSFER_DST;
        let buffer = Buffer::new(self, usage, &vec![0; image.base_level_bytes])?;
        self.downloads.push((image, buffer.handle));
        Ok(buffer)
    }

    fn make_writes_visible_to_host(&self) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        let dependency = vk::DependencyInfo::default().memory_barriers(&barriers);
        unsafe { self.device.cmd_pipeline_barrier2(self.commands, &dependency) };
    }

    /// Runs the commands and waits for them.
    pub fn submit(&mut self) -> Result<(), vk::Result> {
        validation::stop_if_reported()?;
        for (image, buffer) in &self.downloads {
            image.copy_to(self, *buffer);
        }
        self.make_writes_visible_to_host();

        let (device, commands) = (self.device, [self.commands]);
        unsafe {
            device.end_command_buffer(self.commands)?;
            let fence = device.create_fence(&Default::default(), None)?;
            self.own(fence, ash::Device::destroy_fence);
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            // Held through the wait, so that the timeout measures this job alone.
            let queue = device.queue.lock().unwrap();
            device.queue_submit(*queue, &[submit], fence)?;
            let finished = device.wait_for_fences(&[fence], true, TIMEOUT_NANOSECONDS);
            if finished.is_err() {
                // The device may still be using the objects.
                self.destructors.clear();
            }
            finished
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        for destroy in self.destructors.drain(..).rev() {
            destroy();
        }
    }
}
