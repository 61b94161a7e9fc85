use glslgen::{Options, Target, Translator};

use crate::harness::{Format, Job, Resource, Shape, Stage, Texture, glslang};
use crate::support::{Spirv, TARGETS, compile, run_shaders};

/// The declarations of the target and of the source of an `OpCopyMemory`.
fn copy_with(masks: &str, target: Target) -> [String; 2] {
    let text = format!(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %to %from
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %Buffer Block
        OpMemberDecorate %Buffer 0 Offset 0
        OpDecorate %to DescriptorSet 0
        OpDecorate %to Binding 0
        OpDecorate %from DescriptorSet 0
        OpDecorate %from Binding 1
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %Buffer = OpTypeStruct %uint
        %block = OpTypePointer StorageBuffer %Buffer
        %to = OpVariable %block StorageBuffer
        %from = OpVariable %block StorageBuffer
        %main = OpFunction %void None %action
        %entry = OpLabel
        OpCopyMemory %to %from {masks}
        OpReturn
        OpFunctionEnd"#
    );
    let shader = Spirv::assemble_for("vulkan1.2", &text).translate(target);
    ["binding = 0", "binding = 1"]
        .map(|binding| shader.glsl().lines().find(|line| line.contains(binding)).unwrap().into())
}

#[test]
fn the_second_mask_of_a_copy_is_its_sources() {
    for (masks, expected) in [
        ("Volatile", [true, true]),
        ("Volatile None", [true, false]),
        ("None Volatile", [false, true]),
        ("Aligned 4 Volatile", [false, true]),
    ] {
        for target in TARGETS {
            let found = copy_with(masks, target).map(|line| line.contains("volatile"));
            assert_eq!(found, expected, "{masks}");
        }
    }
}

#[test]
fn a_length_is_taken_through_a_pointer_that_is_marked_as_non_uniform() {
    let source = "#version 450
        #extension GL_EXT_nonuniform_qualifier : require
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Data { uint words[]; } data[];
        void main() {
            uint own = gl_LocalInvocationIndex;
            data[0].words[own] = data[nonuniformEXT(own)].words.length() + data[1].words.length();
        }";
    let words = compile(&Spirv::glsl(Stage::Compute, source).translate(Target::Vulkan));
    let (array_length, decorate, non_uniform) = (5 << 16 | 68, 3 << 16 | 71, 5300);
    let pointers = words.windows(5).filter(|it| it[0] == array_length).map(|it| it[3]);
    let is_marked = |id| words.windows(3).any(|it| it == [decorate, id, non_uniform]);
    assert_eq!(Vec::from_iter(pointers.map(is_marked)), [true, false]);
}

const IMAGE_ARGUMENTS: &str = "#version 450
    layout(local_size_x = 1) in;
    layout(binding = 0, r32ui) uniform uimage2D first;
    layout(binding = 1, r32ui) uniform uimage2D second;
    void put(coherent writeonly uimage2D image) { imageStore(image, ivec2(0), uvec4(7u)); }
    void handOn(coherent writeonly uimage2D image) { put(image); }
    void main() { handOn(first); imageAtomicAdd(second, ivec2(0), 2u); }";

#[test]
fn an_image_keeps_its_format_in_a_function_and_takes_the_parameters_coherence() {
    // glslang 12 leaves the parameter's type without the format, which the validator refuses.
    let words = glslang::try_compile(Stage::Compute, IMAGE_ARGUMENTS, &["-V"]).unwrap();
    let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let image = || Resource::StorageImage(Texture::new(Shape::D2, Format::R32ui, [1; 3], &[1u32]));
    let job = Job::compute([1; 3]).bind(0, image()).bind(1, image());
    for target in TARGETS {
        let shader = Translator::new(Options::new(target)).translate(&bytes).unwrap();
        let run = run_shaders(&job, vec![shader]);
        assert_eq!([run.read::<u32>(0), run.read::<u32>(1)], [[7], [3]]);
        for part in ["r32ui) coherent uniform uimage2D first", "r32ui) uniform uimage2D second"] {
            assert!(run.shaders[0].glsl().contains(part));
        }
    }
}

#[test]
fn a_coherent_member_at_any_depth_makes_its_block_coherent() {
    let source = "#version 450
        layout(local_size_x = 1) in;
        struct Inner { uint word; };
        struct Outer { Inner inner[2]; };
        layout(binding = 0) buffer Deep { Outer outer; };
        layout(binding = 1) buffer Plain { uint plain; };
        void main() { plain = outer.inner[1].word; }";
    let text = Spirv::glsl(Stage::Compute, source).disassembly().replacen(
        "OpMemberDecorate",
        "OpMemberDecorate %Inner 0 Coherent\nOpMemberDecorate",
        1,
    );
    for target in TARGETS {
        let shader = Spirv::assemble_for("vulkan1.1", &text).translate(target);
        for part in [") coherent buffer Deep", ") buffer Plain"] {
            assert!(shader.glsl().contains(part), "{}", shader.glsl());
        }
    }
}
