//! Operands of a gather that are constants to SPIR-V, but not to glslang.

use glslgen::{ErrorKind, Request, Target};

use crate::harness::{Format, Job, Resource, Sampler, Shape, Texture};
use crate::shell::Shell;
use crate::support::{Spirv, TARGETS, run_shaders};

/// Gathers around the corner (1, 1) of 4 by 4 texels. `%open` has the id 3 and the default 1.
fn gathering(open_type: &str, operands: &str) -> Spirv {
    let lanes = (0..4).map(|lane| format!("%r{lane} = OpCompositeExtract %uint %texels {lane}\n"));
    Shell {
        capabilities: "OpCapability ImageGatherExtended",
        decorations: "OpDecorate %uniform DescriptorSet 0
            OpDecorate %uniform Binding 1
            OpDecorate %open SpecId 3",
        declarations: &format!(
            "%int = OpTypeInt 32 1
            %open = OpSpecConstant {open_type} 1
            %naught = OpConstant {open_type} 0
            %count = OpConstant %uint 4
            %Offset = OpTypeVector {open_type} 2
            %right = OpSpecConstantComposite %Offset %open %naught
            %down = OpSpecConstantComposite %Offset %naught %open
            %both = OpSpecConstantComposite %Offset %open %open
            %here = OpConstantNull %Offset
            %Offsets = OpTypeArray %Offset %count
            %offsets = OpSpecConstantComposite %Offsets %here %right %down %both
            %two = OpTypeVector %float 2
            %quarter = OpConstant %float 0.25
            %at = OpConstantComposite %two %quarter %quarter
            %four = OpTypeVector %uint 4
            %Image = OpTypeImage %uint 2D 0 0 0 1 Unknown
            %Texture = OpTypeSampledImage %Image
            %pointer = OpTypePointer UniformConstant %Texture
            %uniform = OpVariable %pointer UniformConstant"
        ),
        code: &format!(
            "%texture = OpLoad %Texture %uniform
            %texels = OpImageGather %four %texture %at {operands}
            {}",
            String::from_iter(lanes)
        ),
    }
    .storing(4)
}

/// Component `c` of the texel at `(x, y)` is `100 c + 10 y + x`.
fn job() -> Job {
    let texels = Vec::from_iter((0..64u32).map(|at| at % 4 * 100 + at / 16 * 10 + at / 4 % 4));
    let texture = Texture::new(Shape::D2, Format::Rgba32ui, [4, 4, 1], &texels);
    Job::compute([1; 3])
        .bind(0, Resource::storage(&[0u32; 4]))
        .bind(1, Resource::Combined(texture, Sampler::NEAREST))
}

#[test]
fn a_specialisation_constant_may_choose_the_component() {
    for spirv in ["%int", "%uint"].map(|ty| gathering(ty, "%open")) {
        for target in TARGETS {
            let shader = spirv.translate_with(target, &Request::new().specialize(3, 2));
            let is_told =
                shader.diagnostics().iter().any(|it| it.code() == "specialization-frozen");
            assert_eq!(is_told, target == Target::Vulkan);
            assert_eq!(run_shaders(&job(), vec![shader]).read::<u32>(0), [210, 211, 201, 200]);
        }
    }
}

#[test]
fn a_fifth_component_is_refused() {
    for spirv in ["%count", "%open"].map(|component| gathering("%int", component)) {
        for target in TARGETS {
            let error = spirv.try_translate(target, &Request::new().specialize(3, 4)).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Invalid);
            assert!(error.to_string().contains("component 4"), "{error}");
        }
    }
}

#[test]
fn specialisation_constants_may_give_four_offsets() {
    let spirv = gathering("%int", "%index0 ConstOffsets %offsets");
    for target in TARGETS {
        let shader = spirv.translate_with(target, &Request::new().specialize(3, 2));
        assert_eq!(run_shaders(&job(), vec![shader]).read::<u32>(0), [0, 2, 20, 22]);
    }
    let open = vec![spirv.translate(Target::Vulkan)];
    assert_eq!(run_shaders(&job().specialize(3, 2), open).read::<u32>(0), [0, 2, 20, 22]);
}
