//! The limits of a Vulkan device.

use ash::{ext, vk};
use glslgen::Limits;

use super::vulkan::Physical;

impl Physical<'_> {
    pub fn limits(&self) -> Limits {
        let (mut it, own) = (Limits::default(), &self.properties.limits);
        it.vertex_attributes = own.max_vertex_input_attributes;
        it.vertex_output_components = own.max_vertex_output_components;
        it.control_input_components = own.max_tessellation_control_per_vertex_input_components;
        it.control_output_components = own.max_tessellation_control_per_vertex_output_components;
        it.control_total_output_components = own.max_tessellation_control_total_output_components;
        it.patch_components = own.max_tessellation_control_per_patch_output_components;
        it.patch_vertices = own.max_tessellation_patch_size;
        it.evaluation_input_components = own.max_tessellation_evaluation_input_components;
        it.evaluation_output_components = own.max_tessellation_evaluation_output_components;
        it.geometry_input_components = own.max_geometry_input_components;
        it.geometry_output_components = own.max_geometry_output_components;
        it.geometry_total_output_components = own.max_geometry_total_output_components;
        it.geometry_output_vertices = own.max_geometry_output_vertices;
        it.geometry_invocations = own.max_geometry_shader_invocations;
        it.fragment_input_components = own.max_fragment_input_components;
        it.draw_buffers = own.max_fragment_output_attachments;
        it.dual_source_draw_buffers = own.max_fragment_dual_src_attachments;
        it.clip_distances = own.max_clip_distances;
        it.cull_distances = own.max_cull_distances;
        it.clip_and_cull_distances = own.max_combined_clip_and_cull_distances;
        [it.workgroup_size_x, it.workgroup_size_y, it.workgroup_size_z] =
            own.max_compute_work_group_size;
        it.workgroup_invocations = own.max_compute_work_group_invocations;
        it.shared_memory_bytes = own.max_compute_shared_memory_size;
        it.uniform_block_bytes = own.max_uniform_buffer_range;
        it.stage_uniform_blocks = own.max_per_stage_descriptor_uniform_buffers;
        it.stage_storage_blocks = own.max_per_stage_descriptor_storage_buffers;
        it.stage_textures = own.max_per_stage_descriptor_sampled_images;
        it.stage_samplers = own.max_per_stage_descriptor_samplers;
        it.stage_images = own.max_per_stage_descriptor_storage_images;
        it.descriptor_sets = own.max_bound_descriptor_sets;
        it.push_constant_bytes = own.max_push_constants_size;
        it.min_texel_offset = own.min_texel_offset;
        it.max_texel_offset = own.max_texel_offset as i32;
        it.min_gather_offset = own.min_texel_gather_offset;
        it.max_gather_offset = own.max_texel_gather_offset as i32;
        if self.has(ext::transform_feedback::NAME, None) {
            let capture: vk::PhysicalDeviceTransformFeedbackPropertiesEXT<'_> = self.more(true);
            it.capture_buffers = capture.max_transform_feedback_buffers;
            it.capture_components = capture.max_transform_feedback_buffer_data_stride / 4;
            it.vertex_streams = capture.max_transform_feedback_streams;
        }
        it
    }
}
