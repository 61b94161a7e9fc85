//! Any name in the source gives text that compiles, and good names survive.

use std::fmt::Write;

use glslgen::{Shader, Target};

use crate::harness::{Stage, opengl};
use crate::support::{self, Spirv, TARGETS};

/// A module in which each name is given to one thing of every kind, all of them in use.
fn naming_everything(names: &[&str]) -> Spirv {
    let [mut debug, mut layout, mut types, mut locals, mut body, mut functions] =
        [const { String::new() }; 6];
    for (i, name) in names.iter().enumerate() {
        let name = name.replace('\\', "\\\\").replace('"', "\\\"");
        for id in ["Pair", "constant", "global", "local", "function", "parameter", "result"] {
            writeln!(debug, "OpName %{id}{i} \"{name}\"").unwrap();
        }
        for (ty, member) in [(format!("Pair{i}"), 0), (format!("Pair{i}"), 1), ("Block".into(), i)]
        {
            writeln!(debug, "OpMemberName %{ty} {member} \"{name}\"").unwrap();
        }
        writeln!(layout, "OpMemberDecorate %Block {i} Offset {}", 4 * i).unwrap();
        writeln!(layout, "OpDecorate %constant{i} SpecId {i}").unwrap();
        types += &format!(
            "%Pair{i} = OpTypeStruct %float %float
            %PairPointer{i} = OpTypePointer Private %Pair{i}
            %index{i} = OpConstant %int {i}
            %constant{i} = OpSpecConstant %float {i}
            %global{i} = OpVariable %PairPointer{i} Private\n"
        );
        writeln!(locals, "%local{i} = OpVariable %LocalPointer Function").unwrap();
        body += &format!(
            "%member{i} = OpAccessChain %MemberPointer %block %index{i}
            %loaded{i} = OpLoad %float %member{i}
            OpStore %local{i} %loaded{i}
            %result{i} = OpFunctionCall %float %function{i} %local{i}
            %pair{i} = OpCompositeConstruct %Pair{i} %result{i} %constant{i}
            OpStore %global{i} %pair{i}
            %rest{i} = OpFRem %float %result{i} %loaded{i}
            OpStore %member{i} %rest{i}\n"
        );
        functions += &format!(
            "%function{i} = OpFunction %float None %unary
            %parameter{i} = OpFunctionParameter %LocalPointer
            %start{i} = OpLabel
            %given{i} = OpLoad %float %parameter{i}
            %old{i} = OpLoad %Pair{i} %global{i}
            %second{i} = OpCompositeExtract %float %old{i} 1
            %larger{i} = OpExtInst %float %std FMax %given{i} %second{i}
            OpReturnValue %larger{i}
            OpFunctionEnd\n"
        );
    }
    let members = " %float".repeat(names.len());
    Spirv::assemble(&format!(
        r#"OpCapability Shader
        %std = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpName %block ""
        {debug}{layout}
        OpDecorate %Block Block
        OpDecorate %block DescriptorSet 0
        OpDecorate %block Binding 0
        %void = OpTypeVoid
        %int = OpTypeInt 32 1
        %float = OpTypeFloat 32
        %LocalPointer = OpTypePointer Function %float
        %MemberPointer = OpTypePointer StorageBuffer %float
        %action = OpTypeFunction %void
        %unary = OpTypeFunction %float %LocalPointer
        %Block = OpTypeStruct {members}
        %BlockPointer = OpTypePointer StorageBuffer %Block
        %block = OpVariable %BlockPointer StorageBuffer
        {types}
        %main = OpFunction %void None %action
        %start = OpLabel
        {locals}{body}
        OpReturn
        OpFunctionEnd
        {functions}"#
    ))
}

#[track_caller]
fn assert_compiles(names: &[&str]) -> [Shader; 2] {
    let spirv = naming_everything(names);
    let shaders = TARGETS.map(|target| spirv.translate(target));
    let text = shaders[0].glsl();
    // Mesa only warns about reserved names, so its log must be empty.
    let log = opengl::compile(Stage::Compute, text).unwrap_or_else(|log| panic!("{log}\n{text}"));
    assert!(!log.contains("reserved"), "{log}\n{text}");
    support::compile(&shaders[1]);
    for shader in &shaders {
        let block = shader.reflection().resources().next().unwrap();
        assert_eq!(Vec::from_iter(block.members().map(|member| member.name())), names);
    }
    shaders
}

#[track_caller]
fn assert_words_compile(names: &str) {
    assert_compiles(&Vec::from_iter(names.split_whitespace()));
}

#[test]
fn keywords_and_reserved_words() {
    assert_words_compile(
        "in out inout float vec4 mat2x3 dvec2 if do switch default true struct layout buffer shared
        sample patch precise flat smooth subroutine coherent restrict lowp precision invariant
        input output filter common partition active class union enum template this half fixed long
        superp namespace using sizeof cast goto inline public static extern interface hvec2 resource
        packed row_major sampler sampler2D texture2D samplerShadow subpassInput image2D atomic_uint
        float16_t int64_t u8vec4 f32vec2 demote nonuniformEXT sampler3DRect samplerExternalOES",
    );
}

#[test]
fn names_of_built_ins_and_macros() {
    assert_words_compile(
        "main max trunc texture length mix barrier gl_Position gl_ gl_GlobalInvocationID GL_ES
        GL_core_profile GL_ARB_shader_ballot VULKAN __LINE__ __VERSION__ defined",
    );
}

#[test]
fn hostile_characters() {
    let long = "x".repeat(2000);
    assert_compiles(&[
        "",
        "_",
        "__",
        "a__b",
        "a_",
        "_1",
        "9lives",
        "a b",
        "a.b",
        "type.Foo<float, 4>",
        "$Globals",
        "@main(vf4;",
        "naïve",
        "変数",
        "a\nb",
        "\n#error",
        "*/",
        "//",
        "a\\",
        "\"",
        ";}",
        "(",
        &long,
    ]);
}

#[test]
fn names_that_clash_with_each_other_or_with_generated_ones() {
    assert_words_compile("a a a_1 a_2 a_1_1 a_ a.1 t0 t1 t2 v0 v1 m0 m1 f0 p0 Block Struct frem");
}

#[test]
fn good_names_survive_and_reflection_has_both() {
    let source = "
        struct Wave { float height; };
        layout(binding = 0) uniform Sea { Wave wave; } sea;
        layout(location = 0) in float phase;
        layout(location = 0) out float step;
        float crest(float angle) { float lift = sin(angle); return lift * lift * sea.wave.height; }
        void main() { step = crest(phase); }";
    let shader = Spirv::glsl(Stage::Fragment, source).translate(Target::OpenGl);
    for part in ["struct Wave", "float crest(float angle)", "float lift =", "sea.wave.height"] {
        assert!(shader.glsl().contains(part), "no {part} in\n{}", shader.glsl());
    }
    assert_eq!(shader.reflection().resources().next().unwrap().glsl_name(), "Sea_frag");
    let output = shader.reflection().outputs().next().unwrap();
    assert_eq!(output.name(), "step");
    assert!(shader.glsl().contains(&format!("out float {};", output.glsl_name())));
}

#[test]
fn spirv_for_opengl_keeps_the_names_that_link_its_stages() {
    let source = "
        layout(binding = 0) uniform Camera { vec4 eye; };
        layout(binding = 0) uniform sampler2D heights;
        void main() { gl_Position = texture(heights, eye.xy); }";
    let shader = Spirv::glsl_for("opengl4.5", Stage::Vertex, source).translate(Target::OpenGl);
    let mut names = Vec::from_iter(shader.reflection().resources().map(|it| it.glsl_name()));
    names.sort();
    assert_eq!(names, ["Camera", "heights"]);
}

#[test]
fn names_of_layout_qualifiers_and_names_that_a_suffix_makes_reserved() {
    let spirv = naming_everything(&["gl", "GL", "binding", "set", "std430", "offset", "rgba8"]);
    support::compile(&spirv.translate(Target::Vulkan));
    assert!(opengl::compile(Stage::Compute, spirv.translate(Target::OpenGl).glsl()).is_ok());
}
