//! The one device that all tests share, with every shader feature it has switched on.

use std::error::Error;
use std::ffi::CStr;
use std::ops::Deref;
use std::sync::{LazyLock, Mutex};

use ash::{ext, khr, nv, vk};

use super::validation;
use crate::harness::wants_hardware;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const INSTALL_HINT: &str = "install libvulkan1, mesa-vulkan-drivers and vulkan-validationlayers";

/// Enabled where present.
const EXTENSIONS: &[&CStr] = &[
    ext::fragment_shader_interlock::NAME,
    ext::post_depth_coverage::NAME,
    ext::shader_atomic_float::NAME,
    ext::shader_atomic_float2::NAME,
    ext::shader_stencil_export::NAME,
    ext::shader_subgroup_ballot::NAME,
    ext::shader_subgroup_vote::NAME,
    ext::shader_viewport_index_layer::NAME,
    ext::transform_feedback::NAME,
    khr::shader_clock::NAME,
    nv::geometry_shader_passthrough::NAME,
    nv::viewport_array2::NAME,
];

pub struct Device {
    /// Keeps the loader's library open.
    _entry: ash::Entry,
    handle: ash::Device,
    pub nanoseconds_per_tick: f32,
    pub transform_feedback: ext::transform_feedback::DeviceFn,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub queue_family: u32,
    pub queue: Mutex<vk::Queue>,
}

impl Deref for Device {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.handle
    }
}

pub fn shared() -> &'static Device {
    // A failure is kept, so that every test reports the cause.
    static DEVICE: LazyLock<Result<Device, String>> =
        LazyLock::new(|| open().map_err(|error| error.to_string()));
    match &*DEVICE {
        Ok(device) => device,
        Err(cause) => panic!("no usable Vulkan 1.3 driver: {cause}; {INSTALL_HINT}"),
    }
}

fn open() -> Result<Device, Box<dyn Error>> {
    let entry = unsafe { ash::Entry::load()? };
    let layers = unsafe { entry.enumerate_instance_layer_properties()? };
    let validates = layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER));
    if !validates && !wants_hardware() {
        return Err("the validation layer is missing".into());
    }
    let instance = create_instance(&entry, validates)?;
    let physical = pick_physical_device(&instance)?;
    if validates {
        // Not earlier: the loader warns about other installed drivers while it lists devices.
        validation::listen(&entry, &instance)?;
    }

    let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
    let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    let queue_family = families
        .iter()
        .position(|family| family.queue_flags.contains(wanted))
        .ok_or("no queue both draws and computes")? as u32;
    let handle = create_device(&instance, physical, queue_family)?;
    Ok(Device {
        transform_feedback: ext::transform_feedback::Device::new(&instance, &handle).fp().clone(),
        memory: unsafe { instance.get_physical_device_memory_properties(physical) },
        nanoseconds_per_tick: unsafe { instance.get_physical_device_properties(physical) }
            .limits
            .timestamp_period,
        queue_family,
        queue: Mutex::new(unsafe { handle.get_device_queue(queue_family, 0) }),
        handle,
        _entry: entry,
    })
}

fn create_instance(entry: &ash::Entry, validates: bool) -> Result<ash::Instance, vk::Result> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let layers = [VALIDATION_LAYER.as_ptr()];
    let extensions = [ext::debug_utils::NAME.as_ptr()];
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    if validates {
        info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
    }
    unsafe { entry.create_instance(&info, None) }
}

fn pick_physical_device(instance: &ash::Instance) -> Result<vk::PhysicalDevice, Box<dyn Error>> {
    let hardware = wants_hardware();
    let suits = |&physical: &vk::PhysicalDevice| {
        let properties = unsafe { instance.get_physical_device_properties(physical) };
        let is_hardware = properties.device_type != vk::PhysicalDeviceType::CPU;
        is_hardware == hardware && properties.api_version >= vk::API_VERSION_1_3
    };
    let kind = if hardware { "hardware" } else { "software" };
    let found = unsafe { instance.enumerate_physical_devices()? }.into_iter().find(suits);
    found.ok_or_else(|| format!("there is no {kind} device").into())
}

fn create_device(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    queue_family: u32,
) -> Result<ash::Device, vk::Result> {
    let present = unsafe { instance.enumerate_device_extension_properties(physical)? };
    let has = |name: &CStr| present.iter().any(|e| e.extension_name_as_c_str() == Ok(name));
    let extensions: Vec<_> =
        EXTENSIONS.iter().filter(|name| has(name)).map(|name| name.as_ptr()).collect();

    let mut core_1_1 = vk::PhysicalDeviceVulkan11Features::default();
    let mut core_1_2 = vk::PhysicalDeviceVulkan12Features::default();
    let mut core_1_3 = vk::PhysicalDeviceVulkan13Features::default();
    let mut interlock = vk::PhysicalDeviceFragmentShaderInterlockFeaturesEXT::default();
    let mut atomic_float = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default();
    let mut atomic_float2 = vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT::default();
    let mut feedback = vk::PhysicalDeviceTransformFeedbackFeaturesEXT::default();
    let mut clock = vk::PhysicalDeviceShaderClockFeaturesKHR::default();
    let optional: [(_, &mut dyn vk::ExtendsPhysicalDeviceFeatures2); _] = [
        (ext::fragment_shader_interlock::NAME, &mut interlock),
        (ext::shader_atomic_float::NAME, &mut atomic_float),
        (ext::shader_atomic_float2::NAME, &mut atomic_float2),
        (ext::transform_feedback::NAME, &mut feedback),
        (khr::shader_clock::NAME, &mut clock),
    ];
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut core_1_1)
        .push_next(&mut core_1_2)
        .push_next(&mut core_1_3);
    for (extension, extension_features) in optional {
        if has(extension) {
            features = features.push_next(extension_features);
        }
    }
    unsafe { instance.get_physical_device_features2(physical, &mut features) };

    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(queue_family)
        .queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .push_next(&mut features);
    unsafe { instance.create_device(physical, &info, None) }
}
