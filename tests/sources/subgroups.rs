use glslgen::{ErrorKind, Host, Options, Request, Target};

use crate::harness::{Job, Resource, Stage};
use crate::shell::Shell;
use crate::support::{Source, Spirv, TARGETS, run, run_shaders};

/// Each invocation stores `result`, where the constant 2 has become a specialisation constant.
fn with_open_two(result: &str) -> Spirv {
    let source = format!(
        "#version 450
        #extension GL_KHR_shader_subgroup_clustered : require
        #extension GL_KHR_shader_subgroup_quad : require
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Data {{ uint words[]; }};
        void main() {{ uint own = gl_LocalInvocationIndex; words[own] = {result}; }}"
    );
    let text = Spirv::glsl(Stage::Compute, &source)
        .disassembly()
        .replace("%uint_2 = OpConstant", "%uint_2 = OpSpecConstant")
        .replacen("OpDecorate", "OpDecorate %uint_2 SpecId 9\nOpDecorate", 1);
    Spirv::assemble_for("vulkan1.1", &text)
}

/// Mesa has none.
fn without_clusters(target: Target) -> Options {
    let part = if target == Target::Vulkan { "clustered" } else { "basic" };
    let name = format!("GL_KHR_shader_subgroup_{part}");
    Options::for_host(Host::portable(target).without_extension(&name))
}

#[test]
fn a_specialisation_constant_may_size_a_cluster() {
    let spirv = with_open_two("subgroupClusteredAdd(own, 2u)");
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[0u32; 4]));
    for target in TARGETS {
        for (size, expected) in [(2, [1, 1, 5, 5]), (4, [6; 4])] {
            let options = without_clusters(target);
            let shader = spirv.emit(&options, &Request::new().specialize(9, size));
            let is_told =
                shader.diagnostics().iter().any(|it| it.code() == "specialization-frozen");
            assert_eq!(is_told, target == Target::Vulkan);
            assert_eq!(run_shaders(&job, vec![shader]).read::<u32>(0), expected);
        }
        let error = spirv.try_translate(target, &Request::new().specialize(9, 3)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Request);
    }
    let native = spirv.translate_with(Target::Vulkan, &Request::new().specialize(9, 4));
    assert!(native.glsl().contains("subgroupClusteredAdd(own, 4u)"), "{}", native.glsl());
}

#[test]
fn an_operand_that_must_be_known_is_not_taken_from_a_default() {
    let spirv = with_open_two("subgroupQuadSwapDiagonal(own)");
    for target in TARGETS {
        let error = spirv.try_translate(target, &Request::new()).unwrap_err();
        assert!(error.to_string().contains("specialisation constant"), "{error}");
    }
}

/// Vulkan says so, where the GLSL extensions leave those bits open.
#[test]
fn masks_have_no_bits_past_the_last_lane() {
    let source = "#version 450
        #extension GL_KHR_shader_subgroup_ballot : require
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer Data { uvec4 from, after; uint size; };
        void main() {
            from = gl_SubgroupGeMask;
            after = gl_SubgroupGtMask;
            size = gl_SubgroupSize;
        }";
    let spirv = Spirv::glsl(Stage::Compute, source);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[0u32; 9]));
    for target in TARGETS {
        let words = run(target, &job, &[&spirv]).read::<u32>(0);
        let bits = |mask: &[u32]| mask.iter().map(|word| word.count_ones()).sum::<u32>();
        assert_eq!([bits(&words[..4]), bits(&words[4..8]) + 1], [words[8]; 2]);
    }
}

#[test]
fn bits_of_a_ballot_are_counted_in_any_width() {
    let spirv = Shell {
        capabilities: "OpCapability Int64\nOpCapability GroupNonUniformBallot",
        declarations: "%long = OpTypeInt 64 0
            %four = OpTypeVector %uint 4
            %subgroup = OpConstant %uint 3
            %bits = OpConstant %uint 12
            %ballot = OpConstantComposite %four %bits %index0 %index0 %index0",
        code: "%count = OpGroupNonUniformBallotBitCount %long %subgroup Reduce %ballot
            %highest = OpGroupNonUniformBallotFindMSB %long %subgroup %ballot
            %r0 = OpUConvert %uint %count
            %r1 = OpUConvert %uint %highest",
        ..Shell::default()
    }
    .storing(2);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[0u32; 2]));
    for target in TARGETS {
        let shader = spirv.emit(&without_clusters(target), &Request::new());
        assert_eq!(run_shaders(&job, vec![shader]).read::<u32>(0), [2, 3]);
    }
}
