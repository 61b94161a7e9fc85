//! Asks Vulkan's drivers.

use std::ffi::CStr;

use ash::{ext, khr, vk};
use glslgen::Host;

use super::{Device, with_known_quirks};
use crate::Failure;

/// At least one, with the GPUs first.
pub fn devices() -> Result<Vec<Device>, Failure> {
    // SAFETY: the library of that name is Vulkan's loader.
    let entry = unsafe { ash::Entry::load() }
        .map_err(|cause| format!("the loader cannot be loaded: {cause}"))?;
    let instance = create_instance(&entry)
        .map_err(|cause| format!("vkCreateInstance failed: {cause} ({cause:?})"))?;
    // SAFETY: the instance lives until the devices have been described.
    let handles = unsafe { instance.enumerate_physical_devices() }.unwrap_or_default();
    let mut found = Vec::from_iter(handles.into_iter().map(|it| Physical::new(&instance, it)));
    found.sort_by_key(|it| match it.properties.device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::CPU => 2,
        _ => 1,
    });
    let devices = Vec::from_iter(found.iter().map(Physical::describe));
    // SAFETY: nothing was made from it, and it is not used again.
    unsafe { instance.destroy_instance(None) };
    if devices.is_empty() { Err("the loader finds no device".into()) } else { Ok(devices) }
}

fn create_instance(entry: &ash::Entry) -> Result<ash::Instance, vk::Result> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    // Without it the loader hides drivers such as MoltenVK.
    let portability = [khr::portability_enumeration::NAME.as_ptr()];
    // SAFETY: all that `info` points to outlives the calls.
    unsafe {
        let offered = entry.enumerate_instance_extension_properties(None)?;
        if offered
            .iter()
            .any(|it| it.extension_name_as_c_str() == Ok(khr::portability_enumeration::NAME))
        {
            info = info
                .enabled_extension_names(&portability)
                .flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        entry.create_instance(&info, None)
    }
}

/// A device of a live instance, which is all that makes the queries safe.
pub struct Physical<'a> {
    instance: &'a ash::Instance,
    handle: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    extensions: Vec<String>,
}

impl<'a> Physical<'a> {
    fn new(instance: &'a ash::Instance, handle: vk::PhysicalDevice) -> Self {
        let properties = unsafe { instance.get_physical_device_properties(handle) };
        let extensions = unsafe { instance.enumerate_device_extension_properties(handle) };
        let extensions = extensions.iter().flatten().map(|it| text(it.extension_name_as_c_str()));
        Self { instance, handle, properties, extensions: extensions.collect() }
    }

    fn version(&self) -> (u32, u32) {
        let version = self.properties.api_version;
        (vk::api_version_major(version), vk::api_version_minor(version))
    }

    /// It has an extension, or the version 1.x that took it in. 1.0 cannot be asked about any.
    pub fn has(&self, extension: &CStr, core_minor: Option<u32>) -> bool {
        let is_listed = self.extensions.iter().any(|name| name.as_bytes() == extension.to_bytes());
        self.version() >= (1, 1)
            && (is_listed || core_minor.is_some_and(|minor| self.version() >= (1, minor)))
    }

    pub fn core_features(&self) -> vk::PhysicalDeviceFeatures {
        unsafe { self.instance.get_physical_device_features(self.handle) }
    }

    /// All false unless the device `knows` the structure.
    pub fn features<T: vk::ExtendsPhysicalDeviceFeatures2 + Default>(&self, knows: bool) -> T {
        let mut features = T::default();
        if knows {
            let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut features);
            unsafe { self.instance.get_physical_device_features2(self.handle, &mut chain) };
        }
        features
    }

    /// All zeros unless the device `knows` the structure.
    pub fn more<T: vk::ExtendsPhysicalDeviceProperties2 + Default>(&self, knows: bool) -> T {
        let mut properties = T::default();
        if knows {
            let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
            unsafe { self.instance.get_physical_device_properties2(self.handle, &mut chain) };
        }
        properties
    }

    fn buffers_take(&self, formats: &[vk::Format], usage: vk::FormatFeatureFlags) -> bool {
        formats.iter().all(|&format| {
            let it =
                unsafe { self.instance.get_physical_device_format_properties(self.handle, format) };
            it.buffer_features.contains(usage)
        })
    }

    fn describe(&self) -> Device {
        let driver: vk::PhysicalDeviceDriverProperties<'_> =
            self.more(self.has(khr::driver_properties::NAME, Some(2)));
        let (major, minor) = self.version();
        let name = format!(
            "{}, Vulkan {major}.{minor} {} {}",
            text(self.properties.device_name_as_c_str()),
            text(driver.driver_name_as_c_str()),
            text(driver.driver_info_as_c_str()),
        );
        let known = match driver.driver_id {
            vk::DriverId::MESA_LLVMPIPE => Some("lavapipe"),
            vk::DriverId::NVIDIA_PROPRIETARY => Some("nvidia-vulkan"),
            _ => None,
        };
        let host = self.host().and_then(|host| match known {
            // It has this, but 22.3 gathers from the wrong texture.
            Some("lavapipe") => Ok(host.with_feature("four_offset_gather", false)?),
            _ => Ok(host),
        });
        let host = host.and_then(|host| with_known_quirks(host, known));
        Device { name: name.trim().into(), host }
    }

    fn host(&self) -> Result<Host, Failure> {
        use vk::{Format, FormatFeatureFlags as Usage, ShaderStageFlags as Stages};

        let names = self.extensions.iter().map(String::as_str).chain(self.feature_names());
        let host = Host::vulkan(self.version(), names, self.limits())?;
        let subgroups: vk::PhysicalDeviceSubgroupProperties<'_> = self.more(true);
        let sizes: vk::PhysicalDeviceSubgroupSizeControlProperties<'_> =
            self.more(self.has(ext::subgroup_size_control::NAME, Some(3)));
        let or_usual = |lanes| if lanes == 0 { subgroups.subgroup_size } else { lanes };
        let before_raster = Stages::ALL_GRAPHICS & !Stages::FRAGMENT;
        let scaled = [
            Format::R8G8B8A8_USCALED,
            Format::R8G8B8A8_SSCALED,
            Format::R16G16B16A16_USCALED,
            Format::R16G16B16A16_SSCALED,
        ];
        let snorm = [Format::R8G8B8A8_SNORM, Format::R16G16B16A16_SNORM];
        let limits = &self.properties.limits;
        Ok(host
            .with_subgroup_operations(subgroups.supported_operations.as_raw())
            .with_subgroup_sizes(
                or_usual(sizes.min_subgroup_size),
                or_usual(sizes.max_subgroup_size),
            )
            .with_storage_buffer_alignment(limits.min_storage_buffer_offset_alignment as u32)
            .with_subtexel_bits(limits.sub_texel_precision_bits)
            .with_feature("vertex_subgroups", subgroups.supported_stages.contains(before_raster))?
            .with_feature(
                "scaled_vertex_formats",
                self.buffers_take(&scaled, Usage::VERTEX_BUFFER),
            )?
            .with_feature(
                "snorm_buffer_textures",
                self.buffers_take(&snorm, Usage::UNIFORM_TEXEL_BUFFER),
            )?)
    }
}

fn text<E>(name: Result<&CStr, E>) -> String {
    name.unwrap_or_default().to_string_lossy().into()
}
