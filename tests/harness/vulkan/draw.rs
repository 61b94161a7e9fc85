//! Records a draw, with its target, vertex input and transform feedback.

use std::ptr::null;

use ash::vk;

use super::framebuffer::Targets;
use super::memory::Buffer;
use super::recording::Run;
use crate::harness::job::Draw;

/// Filled once the run is submitted.
pub struct Drawn {
    pub targets: Targets,
    pub captures: Vec<Buffer>,
}

pub fn record(run: &mut Run, draw: &Draw) -> Result<Drawn, vk::Result> {
    let (device, commands) = (run.device, run.commands);
    bind_vertex_input(run, draw)?;
    let captures = bind_captures(run, draw)?;

    let targets = Targets::begin_rendering(run, &draw.framebuffer)?;
    let feedback = &device.transform_feedback;
    unsafe {
        if captures.is_empty() {
            record_draw_call(run, draw);
        } else {
            (feedback.cmd_begin_transform_feedback_ext)(commands, 0, 0, null(), null());
            record_draw_call(run, draw);
            (feedback.cmd_end_transform_feedback_ext)(commands, 0, 0, null(), null());
        }
        device.cmd_end_rendering(commands);
    }
    Ok(Drawn { targets, captures })
}

fn bind_vertex_input(run: &mut Run, draw: &Draw) -> Result<(), vk::Result> {
    let (device, commands) = (run.device, run.commands);
    for (binding, attribute) in (0..).zip(&draw.attributes) {
        let buffer = Buffer::new(run, vk::BufferUsageFlags::VERTEX_BUFFER, &attribute.bytes)?;
        unsafe { device.cmd_bind_vertex_buffers(commands, binding, &[buffer.handle], &[0]) };
    }
    if let Some(indices) = &draw.indices {
        let buffer = Buffer::new(run, vk::BufferUsageFlags::INDEX_BUFFER, &indices.bytes)?;
        unsafe { device.cmd_bind_index_buffer(commands, buffer.handle, 0, vk::IndexType::UINT32) };
    }
    Ok(())
}

fn bind_captures(run: &mut Run, draw: &Draw) -> Result<Vec<Buffer>, vk::Result> {
    let usage = vk::BufferUsageFlags::TRANSFORM_FEEDBACK_BUFFER_EXT;
    let buffers = draw.captures.iter().map(|initial| Buffer::new(run, usage, initial));
    let buffers = buffers.collect::<Result<Vec<_>, _>>()?;
    if !buffers.is_empty() {
        let handles: Vec<_> = buffers.iter().map(|buffer| buffer.handle).collect();
        let sizes: Vec<_> = draw.captures.iter().map(|bytes| bytes.len() as u64).collect();
        let (count, offsets) = (handles.len() as u32, vec![0; handles.len()]);
        let bind = run.device.transform_feedback.cmd_bind_transform_feedback_buffers_ext;
        unsafe { bind(run.commands, 0, count, handles.as_ptr(), offsets.as_ptr(), sizes.as_ptr()) };
    }
    Ok(buffers)
}

fn record_draw_call(run: &Run, draw: &Draw) {
    let (device, commands) = (run.device, run.commands);
    let (first, count) = (draw.vertices.start, draw.vertices.len() as u32);
    let (base_instance, instances) = (draw.instances.start, draw.instances.len() as u32);
    match &draw.indices {
        None => unsafe { device.cmd_draw(commands, count, instances, first, base_instance) },
        Some(indices) => unsafe {
            let base_vertex = indices.base_vertex;
            device.cmd_draw_indexed(commands, count, instances, first, base_vertex, base_instance);
        },
    }
}
