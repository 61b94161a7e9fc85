//! OpenGL contexts without a window.

use std::ffi::{CStr, c_char, c_void};

use glslgen::Profile;
use khronos_egl as egl;

use crate::Failure;

const PLATFORM_DEVICE: egl::Enum = 0x313F;
const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;
const LIBRARIES: &[&str] = match (cfg!(windows), cfg!(target_vendor = "apple")) {
    (true, _) => &["libEGL.dll", "EGL.dll"],
    (_, true) => &["libEGL.1.dylib", "libEGL.dylib"],
    _ => &["libEGL.so.1", "libEGL.so"],
};
/// A driver may give just the version that is asked for. The last is only there to be named as too old.
const VERSIONS: [(egl::Int, egl::Int); 3] = [(4, 6), (4, 5), (3, 2)];

pub struct Egl(egl::DynamicInstance<egl::EGL1_5>);

impl Egl {
    pub fn load() -> Result<Self, Failure> {
        let mut causes = Vec::new();
        for name in LIBRARIES {
            // SAFETY: a library of this name is EGL.
            match unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required_from_filename(name) }
            {
                Ok(instance) => return Ok(Self(instance)),
                Err(cause) => causes.push(format!("{name}: {cause}")),
            }
        }
        Err(format!("EGL 1.5 cannot be loaded ({})", causes.join("; ")).into())
    }

    /// The GPUs, the software devices, and then what the system gives without being asked for one.
    pub fn displays(&self) -> Vec<egl::Display> {
        let devices = self.devices().unwrap_or_default().into_iter();
        let natives = devices
            .map(|device| (PLATFORM_DEVICE, device))
            .chain([(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY)]);
        // SAFETY: each native display is of the kind that its platform takes.
        let displays = Vec::from_iter(natives.filter_map(|(platform, native)| unsafe {
            self.0.get_platform_display(platform, native, &[egl::ATTRIB_NONE]).ok()
        }));
        if displays.is_empty() {
            // SAFETY: every EGL takes the default display.
            return Vec::from_iter(unsafe { self.0.get_display(egl::DEFAULT_DISPLAY) });
        }
        displays
    }

    fn devices(&self) -> Option<Vec<*mut c_void>> {
        type List = unsafe extern "system" fn(egl::Int, *mut *mut c_void, *mut egl::Int) -> u32;
        type Describe = unsafe extern "system" fn(*mut c_void, egl::Int) -> *const c_char;
        type Any = extern "system" fn();

        let extensions = self.0.query_string(None, egl::EXTENSIONS).ok()?.to_str().ok()?;
        extensions.split(' ').find(|&name| name == "EGL_EXT_platform_device")?;
        let (mut devices, mut count) = (vec![std::ptr::null_mut(); 64], 0);
        // SAFETY: the extension gives these functions these types, and the list has the room that is stated.
        unsafe {
            let find = |name| self.0.get_proc_address(name);
            let list = std::mem::transmute::<Any, List>(find("eglQueryDevicesEXT")?);
            let describe = std::mem::transmute::<Any, Describe>(find("eglQueryDeviceStringEXT")?);
            list(devices.len() as egl::Int, devices.as_mut_ptr(), &mut count);
            devices.truncate(count as usize);
            devices.sort_by_key(|&device| {
                let extensions = describe(device, egl::EXTENSIONS);
                extensions.is_null()
                    || CStr::from_ptr(extensions).to_string_lossy().contains("device_software")
            });
        }
        Some(devices)
    }

    /// Calls `ask` while a context of the newest version is current.
    pub fn with_context<T>(
        &self,
        display: egl::Display,
        profile: Profile,
        ask: impl FnOnce(&glow::Context) -> T,
    ) -> Result<T, Failure> {
        let failed = |step: &'static str| move |cause| format!("{step} failed: {cause}");
        let Self(egl) = self;
        egl.initialize(display).map_err(failed("eglInitialize"))?;
        egl.bind_api(egl::OPENGL_API).map_err(failed("eglBindAPI"))?;
        let wanted =
            [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config =
            egl.choose_first_config(display, &wanted).map_err(failed("eglChooseConfig"))?;
        let config = config.ok_or("no EGL configuration renders desktop OpenGL")?;
        let profile = match profile {
            Profile::Compatibility => egl::CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
            _ => egl::CONTEXT_OPENGL_CORE_PROFILE_BIT,
        };
        let context = VERSIONS.into_iter().find_map(|(major, minor)| {
            let wanted = [
                [egl::CONTEXT_MAJOR_VERSION, major],
                [egl::CONTEXT_MINOR_VERSION, minor],
                [egl::CONTEXT_OPENGL_PROFILE_MASK, profile],
                [egl::NONE; 2],
            ];
            egl.create_context(display, config, None, wanted.as_flattened()).ok()
        });
        let context = context.ok_or("there is no context of OpenGL 3.2 or later")?;
        let answer = egl.make_current(display, None, None, Some(context)).map(|()| {
            let find =
                |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |it| it as _);
            // SAFETY: the context is current, and stays so while the functions are used.
            ask(&unsafe { glow::Context::from_loader_function(find) })
        });
        // The answer holds whether or not the clean-up works.
        let _ = egl.make_current(display, None, None, None);
        let _ = egl.destroy_context(display, context);
        Ok(answer.map_err(failed("eglMakeCurrent"))?)
    }
}
