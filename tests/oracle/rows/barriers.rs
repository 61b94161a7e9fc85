//! Barriers, across several subgroups and workgroups.

use super::source::compute;
use crate::Target;
use crate::harness::{Format, Resource, Shape, Texture};
use crate::ir::interpret::{Class, Key};
use crate::oracle::kit::{Case, Venue, register};

register!(workgroups, subgroups);

/// Each round hands every value to another invocation through one kind of memory.
fn workgroups() -> Vec<Case> {
    let source = "
        layout(local_size_x = 16, local_size_y = 2, local_size_z = 2) in;
        layout(binding = 0) buffer Results { uint results[]; };
        layout(binding = 1) coherent buffer Mail { uint mail[]; };
        layout(binding = 2, r32ui) coherent uniform uimage2D board;
        shared uint slots[64];
        void main() {
            int own = int(gl_LocalInvocationIndex), next = (own + 13) % 64;
            int group = int(gl_WorkGroupID.x + gl_NumWorkGroups.x * gl_WorkGroupID.y);
            uint x = gl_GlobalInvocationID.x + 100 * gl_GlobalInvocationID.y + 1000 * gl_GlobalInvocationID.z;
            slots[own] = x; memoryBarrierShared(); barrier();
            x = slots[next] * 3 + own; barrier();
            slots[own] = x; groupMemoryBarrier(); barrier();
            x = slots[next] * 3 + own;
            mail[group * 64 + own] = x; memoryBarrierBuffer(); barrier();
            x = mail[group * 64 + next] * 3 + own; barrier();
            mail[group * 64 + own] = x; memoryBarrier(); barrier();
            x = mail[group * 64 + next] * 3 + own;
            imageStore(board, ivec2(own, group), uvec4(x)); memoryBarrierImage(); barrier();
            results[group * 64 + own] = imageLoad(board, ivec2(next, group)).x * 3 + own;
        }";
    let expected = Vec::from_iter((0..4u32).flat_map(|group| {
        let id = |own: u32| {
            group % 2 * 16 + own % 16 + 100 * (group / 2 * 2 + own / 16 % 2) + 1000 * (own / 32)
        };
        let round =
            |x: Vec<u32>, _| Vec::from_iter((0..64).map(|own| x[(own + 13) % 64] * 3 + own as u32));
        (0..5).fold((0..64).map(id).collect(), round)
    }));
    let board = Texture::new(Shape::D2, Format::R32ui, [64, 4, 1], &[0u32; 256]);
    let case = compute(&[], source)
        .workgroups([2, 2, 1])
        .subgroup_sizes(&[4, 32, 128])
        .storage(0, &[0u32; 256])
        .storage(1, &[0u32; 256])
        .bind(Key::new(Class::Image, 2), Resource::StorageImage(board))
        .expect(0, &expected);
    vec![case]
}

fn subgroups() -> Vec<Case> {
    let source = "
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Results { uint results[]; };
        shared uint slots[64];
        void main() {
            uint own = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
            slots[own] = own * own;
            subgroupMemoryBarrier();
            subgroupBarrier();
            results[own] = slots[own ^ 3];
        }";
    let case = compute(&["KHR_shader_subgroup_basic"], source)
        .on(Target::OpenGl, Venue::Nvidia(super::subgroups::NO_KHR))
        .storage(0, &[0u32; 64])
        .expect(0, &Vec::from_iter((0..64u32).map(|own| (own ^ 3).pow(2))));
    vec![case]
}
