//! A draw's targets, and the fixed functions before them.

use glow::HasContext;

use super::context::Context;
use super::resources::{self, Writable};
use crate::harness::framebuffer::Framebuffer;
use crate::harness::{Blend, Face, Output, Texture};

pub struct Targets {
    /// By location: what is read back, and what is drawn to if that has to be resolved.
    colors: Vec<Option<(Writable, Option<glow::Texture>)>>,
    depth: Option<Writable>,
    size: [i32; 2],
}

impl Targets {
    pub fn bind(gl: &Context, framebuffer: &Framebuffer) -> Self {
        let size = framebuffer.size.map(|extent| extent as i32);
        new_framebuffer(gl, glow::FRAMEBUFFER);
        let attach = |point, texture| unsafe {
            gl.framebuffer_texture(glow::FRAMEBUFFER, point, Some(texture), 0);
        };
        let (mut colors, mut points) = (Vec::new(), Vec::new());
        for (point, format) in (glow::COLOR_ATTACHMENT0..).zip(&framebuffer.colors) {
            points.push(format.map_or(glow::NONE, |_| point));
            colors.push(format.map(|format| {
                let (texture, read) = target(gl, &framebuffer.cleared_color(format));
                let samples = framebuffer.multisampled(format);
                let samples = samples.map(|image| resources::texture(gl, &image));
                attach(point, samples.unwrap_or(texture));
                (read, samples)
            }));
        }
        let depth = framebuffer.cleared_depth().map(|cleared| {
            let (texture, read) = target(gl, &cleared);
            attach(glow::DEPTH_ATTACHMENT, texture);
            read
        });
        unsafe {
            gl.draw_buffers(&points);
            // For a draw without any target.
            let set: unsafe extern "system" fn(u32, u32, i32) =
                gl.function("glFramebufferParameteri");
            set(glow::FRAMEBUFFER, glow::FRAMEBUFFER_DEFAULT_WIDTH, size[0]);
            set(glow::FRAMEBUFFER, glow::FRAMEBUFFER_DEFAULT_HEIGHT, size[1]);
        }
        set_fixed_functions(gl, framebuffer);
        Self { colors, depth, size }
    }

    pub fn read(&self, gl: &Context, output: &mut Output) {
        for color in &self.colors {
            output.colors.push(color.as_ref().map(|(read, samples)| {
                if let (Writable::Image(texture, ..), Some(samples)) = (read, samples) {
                    self.resolve(gl, *samples, *texture);
                }
                read.read(gl)
            }));
        }
        output.depths = self.depth.as_ref().map(|depth| depth.read(gl));
    }

    fn resolve(&self, gl: &Context, from: glow::Texture, to: glow::Texture) {
        for (role, texture) in [(glow::READ_FRAMEBUFFER, from), (glow::DRAW_FRAMEBUFFER, to)] {
            new_framebuffer(gl, role);
            unsafe { gl.framebuffer_texture(role, glow::COLOR_ATTACHMENT0, Some(texture), 0) };
        }
        let [w, h] = self.size;
        unsafe {
            gl.blit_framebuffer(0, 0, w, h, 0, 0, w, h, glow::COLOR_BUFFER_BIT, glow::NEAREST)
        };
    }
}

fn new_framebuffer(gl: &Context, role: u32) {
    unsafe { gl.bind_framebuffer(role, Some(gl.create_framebuffer().unwrap())) };
}

fn target(gl: &Context, cleared: &Texture) -> (glow::Texture, Writable) {
    let texture = resources::texture(gl, cleared);
    (texture, Writable::Image(texture, cleared.format, cleared.levels[0].len()))
}

fn set_fixed_functions(gl: &Context, framebuffer: &Framebuffer) {
    unsafe {
        let set_viewport: unsafe extern "system" fn(u32, *const f32) =
            gl.function("glViewportIndexedfv");
        let viewports = framebuffer.viewports();
        // This sets all viewports, as one viewport does on Vulkan when no shader picks another.
        gl.viewport(0, 0, framebuffer.size[0] as i32, framebuffer.size[1] as i32);
        for (index, viewport) in (0..).zip(&viewports) {
            set_viewport(index, viewport.as_ptr());
        }
        if let Some((compare, _)) = framebuffer.depth {
            gl.enable(glow::DEPTH_TEST);
            gl.depth_func(glow::NEVER + compare as u32);
        }
        if let Some(face) = framebuffer.culled {
            gl.enable(glow::CULL_FACE);
            gl.cull_face(if face == Face::Front { glow::FRONT } else { glow::BACK });
        }
        if let Some(blend) = framebuffer.blend {
            gl.enable(glow::BLEND);
            gl.blend_func(
                glow::ONE,
                if blend == Blend::Add { glow::ONE } else { glow::SRC1_COLOR },
            );
        }
    }
}
