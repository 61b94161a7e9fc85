//! An OpenGL context and a framebuffer, without a window. Nothing here concerns glslgen.

use glow::HasContext;
use khronos_egl as egl;

use crate::planet::Result;

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

/// Makes a context current on this thread for the rest of the process, with a target to draw to.
pub fn open(width: i32, height: i32) -> Result<glow::Context> {
    // SAFETY: the system's library of that name is EGL. Leaking it keeps it loaded.
    let egl = Box::leak(Box::new(unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }?));
    // SAFETY: this platform takes the default display.
    let display = unsafe {
        egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
    }?;
    egl.initialize(display)?;
    egl.bind_api(egl::OPENGL_API)?;
    let wanted =
        [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
    let config = egl.choose_first_config(display, &wanted)?.ok_or("EGL has no desktop OpenGL")?;
    let version = [egl::CONTEXT_MAJOR_VERSION, 4, egl::CONTEXT_MINOR_VERSION, 5, egl::NONE];
    let context = egl.create_context(display, config, None, &version)?;
    egl.make_current(display, None, None, Some(context))?;

    // SAFETY: the context is current.
    unsafe {
        let gl = glow::Context::from_loader_function(|name| {
            egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as _)
        });
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer()?));
        for (attachment, format) in [
            (glow::COLOR_ATTACHMENT0, glow::RGBA8),
            (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT32F),
        ] {
            let texture = gl.create_named_texture(glow::TEXTURE_2D)?;
            gl.texture_storage_2d(texture, 1, format, width, height);
            gl.framebuffer_texture(glow::FRAMEBUFFER, attachment, Some(texture), 0);
        }
        gl.viewport(0, 0, width, height);
        Ok(gl)
    }
}
