//! A refusal names its cause and, where there is one, the instruction.

use glslgen::ErrorKind::{self, Invalid, Limit, Unsupported};
use glslgen::{Error, Host, Options, Request, SpirvCompiler, Target, Translator};
use spirv::Op;

use crate::harness::{Stage, bytes};
use crate::inputs::{Compute, empty_stage, examples, positions_of};
use crate::support::{Spirv, TARGETS};

#[track_caller]
fn refusal(bytes: &[u8]) -> Error {
    match Translator::new(Options::default()).translate(bytes) {
        Ok(shader) => panic!("translated:\n{}", shader.glsl()),
        Err(error) => error,
    }
}

#[track_caller]
fn assert_says(error: &Error, kind: ErrorKind, cause: &str) {
    assert!(error.to_string().contains(cause), "{cause:?} is not in: {error}");
    assert_eq!(error.kind(), kind, "{error}");
}

/// The last instruction with that opcode is at fault.
#[track_caller]
fn assert_blames(module: Compute<'_>, op: Op, cause: &str) {
    let spirv = module.assemble();
    let (error, position) = (refusal(&spirv.bytes()), positions_of(&spirv.words, op).pop());
    assert_says(&error, Invalid, cause);
    assert_says(&error, Invalid, &format!("Op{op:?} at word {}", position.unwrap()));
    assert_eq!(error.position(), position);
}

fn body(body: &str) -> Compute<'_> {
    Compute { body, ..Compute::default() }
}

#[test]
fn what_is_not_spirv() {
    assert_says(&refusal(b""), Invalid, "empty");
    assert_says(&refusal(b"#version 450\nvoid main() {}\n"), Invalid, "not a SPIR-V");
    assert_eq!(refusal(b"\x03").position(), None);
}

#[test]
fn a_header_out_of_range() {
    for (index, word, kind, cause) in [(1, 0x1_0700, Unsupported, "1.7"), (3, !0, Limit, "bound")] {
        let mut words = Compute::default().assemble().words;
        words[index] = word;
        assert_says(&refusal(&bytes(&words)), kind, cause);
    }
}

#[test]
fn a_file_cut_at_any_byte() {
    let (_, whole) = examples().into_iter().find(|(name, _)| name == "lit.frag.spv").unwrap();
    let mut translator = Translator::new(Options::default());
    for length in 0..whole.len() {
        let error = translator.translate(&whole[..length]).expect_err(&format!("{length} bytes"));
        assert_eq!(error.kind(), Invalid, "{length} bytes: {error}");
    }
}

#[test]
fn a_file_cut_inside_an_instruction() {
    let words = Compute::default().assemble().words;
    let load = positions_of(&words, Op::Load)[0];
    let error = refusal(&bytes(&words[..load as usize + 2]));
    assert_says(&error, Invalid, "OpLoad");
    assert_eq!(error.position(), Some(load));
}

#[test]
fn an_instruction_of_no_words() {
    let mut words = Compute::default().assemble().words;
    let load = positions_of(&words, Op::Load)[0];
    words[load as usize] &= 0xffff;
    let error = refusal(&bytes(&words));
    assert_eq!((error.kind(), error.position()), (Invalid, Some(load)), "{error}");
}

#[test]
fn an_id_past_the_bound() {
    let mut words = Compute::default().assemble().words;
    let load = positions_of(&words, Op::Load)[0];
    words[load as usize + 3] = 9999;
    let error = refusal(&bytes(&words));
    assert_says(&error, Invalid, "9999");
    assert_eq!(error.position(), Some(load));
}

#[test]
fn an_id_that_is_undefined_or_of_the_wrong_kind() {
    assert_blames(body("%sum = OpIAdd %uint %input %missing"), Op::IAdd, "%");
    assert_blames(body("%sum = OpIAdd %uint %input %float"), Op::IAdd, "%");
    assert_blames(body("%sum = OpIAdd %one %input %input"), Op::IAdd, "type");
    assert_blames(body("OpBranch %one\n%next = OpLabel"), Op::Branch, "%");
}

#[test]
fn an_id_that_is_defined_twice() {
    let mut words = body("%sum = OpIAdd %uint %input %one").assemble().words;
    let add = positions_of(&words, Op::IAdd)[0] as usize;
    words[add + 2] = words[add + 3];
    let error = refusal(&bytes(&words));
    assert_eq!((error.kind(), error.position()), (Invalid, Some(add as u32)), "{error}");
}

#[test]
fn operands_of_the_wrong_type() {
    assert_blames(body("OpStore %word %half"), Op::Store, "f32");
    assert_blames(body("%sum = OpFAdd %float %half %input"), Op::FAdd, "u32");
    assert_blames(body("%sum = OpIAdd %uint %half %input"), Op::IAdd, "f32");
    assert_blames(body("%value = OpLoad %uint %input"), Op::Load, "pointer");
    assert_blames(body("%either = OpSelect %uint %half %one %zero"), Op::Select, "f32");
}

#[test]
fn a_member_past_the_end() {
    assert_blames(body("%place = OpAccessChain %WordPointer %data %one"), Op::AccessChain, "1");
}

#[test]
fn a_value_used_where_its_definition_does_not_dominate() {
    let text = "
        %is_zero = OpIEqual %bool %input %zero
        OpSelectionMerge %merge None
        OpBranchConditional %is_zero %then %merge
        %then = OpLabel
        %sum = OpIAdd %uint %input %one
        OpBranch %merge
        %merge = OpLabel
        OpStore %word %sum";
    // Reading 0 for it, as for any undefined value, is as good as a refusal.
    match body(text).assemble().try_translate(Target::Vulkan, &Request::new()) {
        Ok(shader) => assert!(!crate::support::compile(&shader).is_empty()),
        Err(error) => assert_eq!(error.kind(), Invalid),
    }
}

#[test]
fn recursion() {
    let functions = "
        %again = OpFunction %void None %action
        %again_start = OpLabel
        %inner = OpFunctionCall %void %again
        OpReturn
        OpFunctionEnd";
    let module = Compute { functions, ..body("%outer = OpFunctionCall %void %again") };
    assert_blames(module, Op::FunctionCall, "calls itself");
}

#[test]
fn stages_that_glsl_for_opengl_lacks() {
    for (model, name) in [
        ("MeshEXT", "mesh"),
        ("MeshNV", "mesh"),
        ("TaskEXT", "task"),
        ("RayGenerationKHR", "ray generation"),
        ("ClosestHitKHR", "closest hit"),
        ("AnyHitKHR", "any hit"),
        ("MissKHR", "miss"),
        ("IntersectionKHR", "intersection"),
        ("CallableKHR", "callable"),
    ] {
        let error = refusal(&empty_stage("Shader", model, &[]).bytes());
        assert!(error.to_string().replace('-', " ").contains(name), "{name}: {error}");
        assert_eq!(error.kind(), Unsupported);
    }
}

#[test]
fn real_mesh_and_ray_shaders_are_refused_for_their_stage() {
    let ray = r#"
        OpCapability RayTracingKHR
        OpExtension "SPV_KHR_ray_tracing"
        OpMemoryModel Logical GLSL450
        OpEntryPoint MissKHR %main "main" %payload
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %float = OpTypeFloat 32
        %Scene = OpTypeAccelerationStructureKHR
        %Payload = OpTypePointer IncomingRayPayloadKHR %float
        %payload = OpVariable %Payload IncomingRayPayloadKHR
        %main = OpFunction %void None %action
        %start = OpLabel
        OpReturn
        OpFunctionEnd"#;
    assert_says(&refusal(&Spirv::assemble_for("vulkan1.2", ray).bytes()), Unsupported, "miss");
    let mesh = empty_stage("MeshShadingEXT", "MeshEXT", &["OutputPrimitivesEXT 1", "OutputPoints"]);
    assert_says(&refusal(&mesh.bytes()), Unsupported, "mesh");
}

#[test]
fn a_mode_that_glsl_needs_is_never_invented() {
    for (model, modes, missing) in [
        ("Geometry", &["OutputPoints", "OutputVertices 1"][..], "input"),
        ("Geometry", &["InputPoints", "OutputVertices 1"], "output"),
        ("Geometry", &["InputPoints", "OutputPoints"], "vert"),
        ("TessellationControl", &[], "patch"),
        ("TessellationEvaluation", &["SpacingEqual"], "domain"),
        ("GLCompute", &[], "size"),
    ] {
        for target in TARGETS {
            let spirv = empty_stage("Shader", model, modes);
            let error = spirv.try_translate(target, &Request::new()).expect_err(model).to_string();
            assert!(error.contains("does not state") && error.contains(missing), "{error}");
        }
    }
}

#[test]
fn a_specialisation_that_empties_an_array() {
    let source = "
        layout(constant_id = 0) const int COUNT = 2;
        shared int values[COUNT];
        void main() { values[gl_LocalInvocationIndex] = 1; }";
    let (spirv, request) = (Spirv::glsl(Stage::Compute, source), Request::new().specialize(0, 0));
    let error = spirv.try_translate(Target::OpenGl, &request).unwrap_err();
    assert_says(&error, ErrorKind::Request, "length");
}

#[test]
fn opengl_text_is_not_compiled_to_spirv() {
    let shader = Compute::default().assemble().translate(Target::OpenGl);
    let error = SpirvCompiler::new().unwrap().compile(&shader).unwrap_err();
    assert_says(&error, ErrorKind::Request, "Vulkan");
}

#[test]
fn a_shaderc_error_shows_the_generated_line() {
    // SPIR-V has no bound on a workgroup's size, and glslang has.
    let spirv = empty_stage("Shader", "GLCompute", &["LocalSize 1 1 1000000"]);
    let host = Host::portable(Target::Vulkan);
    let mut limits = host.limits().clone();
    (limits.workgroup_size_z, limits.workgroup_invocations) = (u32::MAX, u32::MAX);
    let options = Options::for_host(host.with_limits(limits));
    let shader = Translator::new(options).translate(&spirv.bytes()).unwrap();
    let error = SpirvCompiler::new().unwrap().compile(&shader).unwrap_err();
    let (number, line) =
        (1..).zip(shader.glsl().lines()).find(|it| it.1.contains("1000000")).unwrap();
    assert_says(&error, ErrorKind::Compile, &format!("{number} | {line}"));
}

#[test]
fn a_bindless_sampler_cannot_compare_unless_its_type_does() {
    let text = "glslgen 1
        input handle: u32x2 location(0) flat
        output lit: f32 location(0)
        entry fragment main { lit = sample(bindless(handle):combined(2d), f32x2(0.5), reference = 0.5) }";
    let mut options = glslgen::Options::default();
    options.host = Some(glslgen::Host::named("nvidia-opengl").unwrap());
    let error = glslgen::Translator::new(options).translate(text.as_bytes()).unwrap_err();
    assert!(
        error.to_string().contains("behind a bindless handle is used as another type"),
        "{error}"
    );
}
