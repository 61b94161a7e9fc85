//! SPIR-V of every version, in either byte order, and for OpenGL.

use glslgen::{ResourceKind, Target};

use crate::harness::{Resource, Slot, Stage, bytes};
use crate::support::{Spirv, TARGETS, run, run_shaders};
use crate::words::job;

#[test]
fn every_version_in_either_byte_order() {
    let source = "
        struct S { uint a; uint list[2]; };
        layout(binding = 0) buffer Input { S given; };
        layout(binding = 1) buffer Output { S result; };
        void main() { S s = given; s.a++; if (s.a > 1) result = s; }";
    for minor in 0..=6 {
        let mut spirv = Spirv::glsl_for(&format!("spv1.{minor}"), Stage::Compute, source);
        assert_eq!(spirv.words[1], 0x1_0000 | minor << 8);
        let shaders = TARGETS.map(|target| spirv.translate(target));
        spirv.words.iter_mut().for_each(|word| *word = word.swap_bytes());
        for shader in shaders {
            assert_eq!(spirv.translate(shader.target()).glsl(), shader.glsl());
            let run = run_shaders(&job(&[1, 5, 6], 3), vec![shader]);
            assert_eq!(run.read::<u32>(1), [2, 5, 6], "version 1.{minor}");
        }
    }
}

#[test]
fn loose_uniforms_and_counters_move_into_buffers_on_vulkan() {
    let source = "
        layout(local_size_x = 8) in;
        layout(location = 0) uniform uint scale;
        layout(location = 1) uniform uint list[2];
        layout(location = 3) uniform int flag;
        layout(binding = 0, offset = 4) uniform atomic_uint up;
        layout(binding = 0, offset = 8) uniform atomic_uint down[2];
        layout(binding = 1, std430) buffer Output { uint o[]; };
        void main() {
            o[atomicCounterIncrement(up)] = flag == 1 ? scale * list[1] : 0;
            o[atomicCounterDecrement(down[1])] = atomicCounter(down[0]);
        }";
    let spirv = Spirv::glsl_for("opengl4.5", Stage::Compute, source);
    let shader = spirv.translate(Target::Vulkan);
    let find = |member: &str| {
        let mut resources = shader.reflection().resources();
        let block = resources.find(|block| block.members().any(|m| m.name() == member)).unwrap();
        (block, Slot::vulkan(block.binding().unwrap().set, block.binding().unwrap().slot))
    };
    let ((uniforms, uniform_slot), (_, counter_slot)) = (find("scale"), find("up"));
    assert_ne!(uniforms.kind(), ResourceKind::StorageBuffer);
    let mut contents = vec![0u8; uniforms.size().unwrap() as usize];
    for member in uniforms.members() {
        let words: &[u32] = match member.name() {
            "scale" => &[3],
            "list" => &[9, 0, 0, 0, 7],
            _ => &[1],
        };
        contents[member.offset() as usize..][..4 * words.len()].copy_from_slice(&bytes(words));
    }
    let job = job(&[0], 16)
        .bind(uniform_slot, Resource::uniform(&contents))
        .bind(counter_slot, Resource::storage(&[99u32, 0, 5, 16]));
    let run = run(Target::Vulkan, &job, &[&spirv]);
    assert_eq!(run.read::<[u32; 8]>(1), [[21; 8], [5; 8]]);
    assert_eq!(run.read::<u32>(counter_slot), [99, 8, 5, 8]);
}
