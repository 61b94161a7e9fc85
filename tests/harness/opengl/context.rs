//! Headless OpenGL contexts on one shared EGL display.

use std::ffi::{CStr, c_char, c_void};
use std::ops::Deref;
use std::sync::LazyLock;

use glow::HasContext;
use khronos_egl as egl;

use super::program;
use crate::harness::{Job, Stage, wants_hardware};

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;
const PLATFORM_DEVICE: egl::Enum = 0x313F;
const INSTALL_HINT: &str = "install libegl1, libegl-mesa0 and libgl1-mesa-dri";

type Egl = egl::DynamicInstance<egl::EGL1_5>;

struct Display {
    egl: Egl,
    handle: egl::Display,
    config: egl::Config,
}

// SAFETY: EGL's display and config handles may be used from any thread.
unsafe impl Send for Display {}
unsafe impl Sync for Display {}

/// A failure is kept, so that every test reports the cause.
static DISPLAY: LazyLock<Result<&Display, String>> = LazyLock::new(|| {
    let display = Box::leak(Box::new(Display::open()?));
    // Mesa rebuilds its built-in functions whenever no live context has compiled a shader.
    let keeper = Context::on(display, egl::CONTEXT_OPENGL_CORE_PROFILE_BIT)?;
    program::compile(&keeper, Stage::Vertex, "#version 450\nvoid main() {}")?;
    keeper.release();
    std::mem::forget(keeper);
    Ok(display)
});

impl Display {
    fn open() -> Result<Self, String> {
        let egl = unsafe { Egl::load_required() }.map_err(failed("loading EGL"))?;
        let (platform, native) = if wants_hardware() {
            (PLATFORM_DEVICE, hardware_device(&egl)?)
        } else {
            (PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY)
        };
        let handle = unsafe { egl.get_platform_display(platform, native, &[egl::ATTRIB_NONE]) }
            .map_err(failed("eglGetPlatformDisplay"))?;
        egl.initialize(handle).map_err(failed("eglInitialize"))?;
        let wanted =
            [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl
            .choose_first_config(handle, &wanted)
            .map_err(failed("eglChooseConfig"))?
            .ok_or("no EGL config renders OpenGL")?;
        Ok(Self { egl, handle, config })
    }
}

fn hardware_device(egl: &Egl) -> Result<*mut c_void, String> {
    type QueryDevices = unsafe extern "system" fn(i32, *mut *mut c_void, *mut i32) -> u32;
    type QueryString = unsafe extern "system" fn(*mut c_void, i32) -> *const c_char;

    let mut devices = [std::ptr::null_mut(); 16];
    let mut count = 0;
    unsafe {
        let query_devices: QueryDevices = function(egl, "eglQueryDevicesEXT");
        let query_string: QueryString = function(egl, "eglQueryDeviceStringEXT");
        query_devices(devices.len() as i32, devices.as_mut_ptr(), &mut count);
        let is_hardware = |device: &*mut c_void| {
            let extensions = query_string(*device, egl::EXTENSIONS);
            !extensions.is_null()
                && !CStr::from_ptr(extensions)
                    .to_string_lossy()
                    .contains("EGL_MESA_device_software")
        };
        let found = devices.into_iter().take(count as usize).find(is_hardware);
        found.ok_or_else(|| "EGL lists no hardware device".into())
    }
}

/// # Safety
/// `F` must be the function's pointer type.
unsafe fn function<F>(egl: &Egl, name: &str) -> F {
    let address = egl.get_proc_address(name).unwrap_or_else(|| panic!("the driver lacks {name}"));
    unsafe { std::mem::transmute_copy(&address) }
}

fn failed<E: std::fmt::Display>(step: &str) -> impl Fn(E) -> String {
    move |error| format!("{step} failed: {error}")
}

/// Current on the thread that made it, until dropped.
pub struct Context {
    display: &'static Display,
    handle: egl::Context,
    gl: glow::Context,
}

impl Context {
    pub fn new() -> Self {
        Self::with_profile(egl::CONTEXT_OPENGL_CORE_PROFILE_BIT)
    }

    pub fn for_job(job: &Job) -> Self {
        const POINT_SPRITE: u32 = 0x8861;

        if !job.is_compatibility_profile {
            return Self::new();
        }
        let gl = Self::with_profile(egl::CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
        // The core profile has no other points.
        unsafe { gl.enable(POINT_SPRITE) };
        gl
    }

    fn with_profile(profile: egl::Int) -> Self {
        let context = DISPLAY.clone().and_then(|display| Self::on(display, profile));
        context.unwrap_or_else(|cause| panic!("no OpenGL 4.5 driver: {cause}; {INSTALL_HINT}"))
    }

    fn on(display: &'static Display, profile: egl::Int) -> Result<Self, String> {
        let egl = &display.egl;
        egl.bind_api(egl::OPENGL_API).map_err(failed("eglBindAPI"))?;
        let wanted = [
            egl::CONTEXT_MAJOR_VERSION,
            4,
            egl::CONTEXT_MINOR_VERSION,
            5,
            egl::CONTEXT_OPENGL_PROFILE_MASK,
            profile,
            egl::CONTEXT_OPENGL_DEBUG,
            egl::TRUE as egl::Int,
            egl::NONE,
        ];
        let handle = egl
            .create_context(display.handle, display.config, None, &wanted)
            .map_err(failed("eglCreateContext"))?;
        egl.make_current(display.handle, None, None, Some(handle))
            .map_err(failed("eglMakeCurrent"))?;
        let load = |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |f| f as _);
        let gl = unsafe { glow::Context::from_loader_function(load) };
        for alignment in [glow::PACK_ALIGNMENT, glow::UNPACK_ALIGNMENT] {
            unsafe { gl.pixel_store_i32(alignment, 1) };
        }
        Ok(Self { display, handle, gl })
    }

    /// Loads a function that glow does not wrap.
    ///
    /// # Safety
    /// `F` must be the function's pointer type.
    pub unsafe fn function<F>(&self, name: &str) -> F {
        unsafe { function(&self.display.egl, name) }
    }

    #[track_caller]
    pub fn expect_no_error(&self, step: &str) {
        let code = unsafe { self.get_error() };
        if code != glow::NO_ERROR {
            let log = unsafe { self.get_debug_message_log(16) };
            panic!("OpenGL error {code:#06x} while {step}: {log:#?}");
        }
    }

    fn release(&self) {
        let Display { egl, handle, .. } = self.display;
        egl.make_current(*handle, None, None, None).unwrap();
    }
}

impl Deref for Context {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.gl
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.release();
        let Display { egl, handle, .. } = self.display;
        egl.destroy_context(*handle, self.handle).unwrap();
    }
}
