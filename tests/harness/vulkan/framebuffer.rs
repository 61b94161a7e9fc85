//! A draw's targets.

use ash::vk;

use super::memory::{Buffer, Image};
use super::recording::Run;
use crate::harness::Output;
use crate::harness::framebuffer::Framebuffer;

/// Filled once the run is submitted.
pub struct Targets {
    colors: Vec<Option<Buffer>>,
    depth: Option<Buffer>,
}

impl Targets {
    pub fn begin_rendering(run: &mut Run, framebuffer: &Framebuffer) -> Result<Self, vk::Result> {
        use vk::ImageUsageFlags as Usage;

        let (mut colors, mut attachments) = (Vec::new(), Vec::new());
        for format in &framebuffer.colors {
            let Some(format) = *format else {
                colors.push(None);
                attachments.push(vk::RenderingAttachmentInfo::default());
                continue;
            };
            let image =
                Image::new(run, Usage::COLOR_ATTACHMENT, &framebuffer.cleared_color(format))?;
            colors.push(Some(run.download(image)?));
            attachments.push(match framebuffer.multisampled(format) {
                None => attachment(image),
                Some(samples) => attachment(Image::new(run, Usage::COLOR_ATTACHMENT, &samples)?)
                    .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                    .resolve_image_view(image.view)
                    .resolve_image_layout(vk::ImageLayout::GENERAL),
            });
        }
        let (mut depth, mut depth_attachment) = (None, vk::RenderingAttachmentInfo::default());
        if let Some(cleared) = framebuffer.cleared_depth() {
            let image = Image::new(run, Usage::DEPTH_STENCIL_ATTACHMENT, &cleared)?;
            (depth, depth_attachment) = (Some(run.download(image)?), attachment(image));
        }

        let [width, height] = framebuffer.size;
        let rendering = vk::RenderingInfo::default()
            .render_area(vk::Extent2D { width, height }.into())
            .layer_count(framebuffer.layers.unwrap_or(1))
            .color_attachments(&attachments)
            .depth_attachment(&depth_attachment);
        unsafe { run.device.cmd_begin_rendering(run.commands, &rendering) };
        Ok(Self { colors, depth })
    }

    pub fn read(&self, output: &mut Output) {
        output.colors = self.colors.iter().map(|color| color.as_ref().map(Buffer::read)).collect();
        output.depths = self.depth.as_ref().map(Buffer::read);
    }
}

fn attachment(image: Image) -> vk::RenderingAttachmentInfo<'static> {
    vk::RenderingAttachmentInfo::default()
        .image_view(image.view)
        .image_layout(vk::ImageLayout::GENERAL)
        .load_op(vk::AttachmentLoadOp::LOAD)
        .store_op(vk::AttachmentStoreOp::STORE)
}
