//! The features of a Vulkan device that matter to shaders, where no extension's name implies them.

use ash::{ext, khr, vk};

use super::vulkan::Physical;

impl Physical<'_> {
    pub fn feature_names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        macro_rules! take {
            ($features:expr, $($field:ident)*) => {
                let features = $features;
                $(names.extend((features.$field == vk::TRUE).then_some(stringify!($field)));)*
            };
        }
        macro_rules! ask {
            ($structure:ident, $extension:expr, $core_minor:expr, $($field:ident)*) => {
                take!(self.features::<vk::$structure<'_>>(self.has($extension, $core_minor)), $($field)*);
            };
        }
        take!(self.core_features(),
            geometry_shader tessellation_shader sample_rate_shading image_cube_array
            vertex_pipeline_stores_and_atomics fragment_stores_and_atomics
            shader_tessellation_and_geometry_point_size shader_image_gather_extended
            shader_storage_image_multisample shader_storage_image_read_without_format
            shader_storage_image_write_without_format shader_float64 shader_int64 shader_int16
            shader_resource_residency shader_resource_min_lod);
        ask!(PhysicalDevice16BitStorageFeatures, khr::_16bit_storage::NAME, Some(1),
            storage_buffer16_bit_access uniform_and_storage_buffer16_bit_access
            storage_push_constant16 storage_input_output16);
        ask!(PhysicalDeviceMultiviewFeatures, khr::multiview::NAME, Some(1), multiview);
        ask!(
            PhysicalDeviceShaderDrawParametersFeatures,
            khr::shader_draw_parameters::NAME,
            Some(1),
            shader_draw_parameters
        );
        ask!(PhysicalDevice8BitStorageFeatures, khr::_8bit_storage::NAME, Some(2),
            storage_buffer8_bit_access uniform_and_storage_buffer8_bit_access storage_push_constant8);
        ask!(PhysicalDeviceShaderFloat16Int8Features, khr::shader_float16_int8::NAME, Some(2),
            shader_float16 shader_int8);
        ask!(
            PhysicalDeviceScalarBlockLayoutFeatures,
            ext::scalar_block_layout::NAME,
            Some(2),
            scalar_block_layout
        );
        ask!(
            PhysicalDeviceBufferDeviceAddressFeatures,
            khr::buffer_device_address::NAME,
            Some(2),
            buffer_device_address
        );
        ask!(PhysicalDeviceDescriptorIndexingFeatures, ext::descriptor_indexing::NAME, Some(2),
            runtime_descriptor_array shader_sampled_image_array_non_uniform_indexing
            shader_storage_buffer_array_non_uniform_indexing
            shader_storage_image_array_non_uniform_indexing);
        ask!(PhysicalDeviceShaderAtomicInt64Features, khr::shader_atomic_int64::NAME, Some(2),
            shader_buffer_int64_atomics shader_shared_int64_atomics);
        ask!(
            PhysicalDeviceShaderSubgroupExtendedTypesFeatures,
            khr::shader_subgroup_extended_types::NAME,
            Some(2),
            shader_subgroup_extended_types
        );
        ask!(
            PhysicalDeviceShaderDemoteToHelperInvocationFeatures,
            ext::shader_demote_to_helper_invocation::NAME,
            Some(3),
            shader_demote_to_helper_invocation
        );
        ask!(PhysicalDeviceShaderAtomicFloatFeaturesEXT, ext::shader_atomic_float::NAME, None,
            shader_buffer_float32_atomic_add shader_shared_float32_atomic_add
            shader_image_float32_atomic_add shader_buffer_float64_atomic_add);
        ask!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT, ext::shader_atomic_float2::NAME, None,
            shader_buffer_float32_atomic_min_max shader_shared_float32_atomic_min_max
            shader_image_float32_atomic_min_max shader_buffer_float16_atomic_add);
        ask!(
            PhysicalDeviceTransformFeedbackFeaturesEXT,
            ext::transform_feedback::NAME,
            None,
            geometry_streams
        );
        ask!(
            PhysicalDeviceShaderClockFeaturesKHR,
            khr::shader_clock::NAME,
            None,
            shader_device_clock
        );
        let conservative: vk::PhysicalDeviceConservativeRasterizationPropertiesEXT<'_> =
            self.more(self.has(ext::conservative_rasterization::NAME, None));
        take!(conservative, fully_covered_fragment_shader_input_variable);
        names
    }
}
