//! Runs jobs on Vulkan 1.3, where any warning or error from the validation layer is a failure.

mod descriptors;
mod device;
mod draw;
mod framebuffer;
mod memory;
mod pipeline;
mod recording;
mod stopwatch;
mod validation;

use ash::vk;

use super::job::Work;
use super::{Job, Output, Stage};
use descriptors::Descriptors;
use memory::Buffer;
use recording::Run;
use stopwatch::Stopwatch;

/// Runs the job with each module's first entry point. Panics on any failure.
#[track_caller]
pub fn run(job: &Job, stages: &[(Stage, impl AsRef<[u32]>)]) -> Output {
    match try_run(job, stages) {
        Ok(output) => output,
        Err(messages) => panic!("Vulkan refused the job:\n{messages}"),
    }
}

/// The error holds the validation messages. A missing driver still panics.
pub fn try_run(job: &Job, stages: &[(Stage, impl AsRef<[u32]>)]) -> Result<Output, String> {
    let stages: Vec<_> = stages.iter().map(|(stage, words)| (*stage, words.as_ref())).collect();
    let device = device::shared();
    validation::watch(&job.tolerated_warnings, || execute(&mut Run::begin(device)?, job, &stages))
}

fn execute(run: &mut Run, job: &Job, stages: &[(Stage, &[u32])]) -> Result<Output, vk::Result> {
    let visibility = stages.iter().fold(vk::ShaderStageFlags::empty(), |flags, (stage, _)| {
        flags | pipeline::stage_flag(*stage)
    });
    let descriptors = Descriptors::new(run, job, visibility)?;
    let (push_constants, addressed) = push_constants(run, job)?;
    let layout = pipeline::layout(run, &descriptors.layouts, visibility, push_constants.len())?;
    let (bind_point, pipeline) = pipeline::create(run, job, stages, layout)?;

    let (device, commands) = (run.device, run.commands);
    unsafe {
        device.cmd_bind_pipeline(commands, bind_point, pipeline);
        if !descriptors.sets.is_empty() {
            device.cmd_bind_descriptor_sets(
                commands,
                bind_point,
                layout,
                0,
                &descriptors.sets,
                &[],
            );
        }
        if !push_constants.is_empty() {
            device.cmd_push_constants(commands, layout, visibility, 0, &push_constants);
        }
    }
    let stopwatch = job.is_timed.then(|| Stopwatch::start(run)).transpose()?;
    let drawn = match &job.work {
        Work::Dispatch([x, y, z]) => {
            unsafe { device.cmd_dispatch(commands, *x, *y, *z) };
            None
        }
        Work::Draw(draw) => Some((draw, draw::record(run, draw)?)),
    };
    stopwatch.iter().for_each(|it| it.stop(run));
    run.submit()?;

    let device_time = stopwatch.map(|it| it.read(run)).transpose()?;
    let mut output = Output { device_time, ..Output::default() };
    // Only the time is wanted.
    if job.is_timed {
        return Ok(output);
    }
    for (slot, element, buffer) in &descriptors.writable {
        output.written.push((*slot, *element, buffer.read()));
    }
    output.addressed = addressed.iter().map(Buffer::read).collect();
    if let Some((draw, drawn)) = drawn {
        output.captured = drawn.captures.iter().map(Buffer::read).collect();
        output.layers = draw.framebuffer.layers.unwrap_or(1) as usize;
        drawn.targets.read(&mut output);
    }
    Ok(output)
}

/// The job's push constants with the addresses filled in, and the buffers they point to.
fn push_constants(run: &mut Run, job: &Job) -> Result<(Vec<u8>, Vec<Buffer>), vk::Result> {
    let mut bytes = job.push_constants.clone();
    let mut buffers = Vec::new();
    for addressed in &job.addressed_buffers {
        let usage = vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let buffer = Buffer::new(run, usage, &addressed.bytes)?;
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.handle);
        let address = unsafe { run.device.get_buffer_device_address(&info) };
        let end = addressed.push_offset + size_of_val(&address);
        bytes.resize(bytes.len().max(end), 0);
        bytes[addressed.push_offset..end].copy_from_slice(&address.to_ne_bytes());
        buffers.push(buffer);
    }
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    Ok((bytes, buffers))
}
