//! Atomic loads of memory that the shader cannot write.

use crate::harness::{Job, Resource};
use crate::shell::Shell;
use crate::support::{Spirv, TARGETS, run};

fn loading(storage: &str, decoration: &str) -> Spirv {
    Shell {
        decorations: &format!(
            "OpDecorate %Source Block
            OpMemberDecorate %Source 0 Offset 0
            OpDecorate %source DescriptorSet 0
            OpDecorate %source Binding 1
            {decoration}"
        ),
        declarations: &format!(
            "%Source = OpTypeStruct %uint
            %whole = OpTypePointer {storage} %Source
            %part = OpTypePointer {storage} %uint
            %source = OpVariable %whole {storage}"
        ),
        code: "%cell = OpAccessChain %part %source %index0
            %r0 = OpAtomicLoad %uint %cell %index1 %index0
            %r1 = OpAtomicLoad %uint %cell %index1 %index0",
        ..Shell::default()
    }
    .storing(2)
}

fn job(source: Resource) -> Job {
    Job::compute([1; 3]).bind(0, Resource::storage(&[0u32; 2])).bind(1, source)
}

#[test]
fn a_uniform_buffer_may_be_loaded_atomically() {
    let (spirv, job) = (loading("Uniform", ""), job(Resource::uniform(&[7u32; 4])));
    for target in TARGETS {
        assert_eq!(run(target, &job, &[&spirv]).read::<u32>(0), [7; 2]);
    }
}

/// `NonWritable` speaks of this variable alone, so another on its binding may be written.
#[test]
fn an_atomic_load_of_a_read_only_buffer_sees_the_writes_of_others() {
    let spirv = loading("StorageBuffer", "OpDecorate %source NonWritable");
    for target in TARGETS {
        let run = run(target, &job(Resource::storage(&[7u32])), &[&spirv]);
        assert_eq!(run.read::<u32>(0), [7; 2]);
        assert!(run.shaders[0].glsl().contains("coherent volatile readonly buffer"));
    }
}
