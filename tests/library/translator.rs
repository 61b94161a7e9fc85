//! Reading, emitting and requests.

use glslgen::{
    Error, ErrorKind, Module, Options, Request, Shader, SpirvCompiler, Stage, Target, Translator,
};

use crate::harness::{self, bytes};
use crate::inputs::{Compute, empty_stage, examples};
use crate::support::{Spirv, TARGETS};

/// All that a caller can see of a shader.
fn observed(shader: &Shader) -> String {
    let lines = 1..=shader.glsl().lines().count();
    let positions = Vec::from_iter(lines.map(|line| shader.source_position(line)));
    let (reflection, diagnostics) = (shader.reflection(), shader.diagnostics());
    format!("{}{positions:?}\n{reflection:?}\n{diagnostics:?}", shader.glsl())
}

fn fresh(target: Target, bytes: &[u8]) -> Shader {
    Translator::new(Options::new(target)).translate(bytes).unwrap()
}

#[test]
fn the_default_target_is_opengl() {
    let bytes = &examples()[0].1;
    let shader = Translator::new(Options::default()).translate(bytes).unwrap();
    assert_eq!(shader.target(), Target::OpenGl);
    assert!(shader.glsl().starts_with("#version 450\n"));
    assert!(fresh(Target::Vulkan, bytes).glsl().starts_with("#version 460\n"));
}

#[test]
fn results_can_go_to_any_thread() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<Module>();
    shareable::<Shader>();
    shareable::<Error>();
    shareable::<SpirvCompiler>();

    let (_, bytes) = examples().remove(0);
    let mut translator = Translator::new(Options::default());
    let module = translator.read(&bytes).unwrap();
    let emitter = std::thread::spawn(move || translator.emit(&module, &Request::new()));
    assert_eq!(emitter.join().unwrap().unwrap().glsl(), fresh(Target::OpenGl, &bytes).glsl());
}

#[test]
fn a_module_emits_what_translate_gives_on_any_translator() {
    let mut reader = Translator::new(Options::default());
    let modules =
        Vec::from_iter(examples().into_iter().map(|it| (reader.read(&it.1).unwrap(), it)));
    for target in [TARGETS, TARGETS].concat() {
        let mut emitter = Translator::new(Options::new(target));
        for (module, (name, bytes)) in &modules {
            let emitted = emitter.emit(module, &Request::new()).unwrap();
            assert_eq!(observed(&emitted), observed(&fresh(target, bytes)), "{name}");
        }
    }
}

#[test]
fn earlier_shaders_leave_no_trace() {
    let examples = examples();
    for target in TARGETS {
        let mut translator = Translator::new(Options::new(target));
        for (name, bytes) in &examples {
            let expected = observed(&fresh(target, bytes));
            for (earlier_name, earlier) in &examples {
                translator.translate(earlier).unwrap();
                let found = observed(&translator.translate(bytes).unwrap());
                assert_eq!(found, expected, "{name} after {earlier_name}");
            }
        }
    }
}

#[test]
fn failures_leave_no_trace() {
    let lacks_modes = empty_stage("Geometry", "Geometry", &[]).bytes();
    for target in TARGETS {
        let mut translator = Translator::new(Options::new(target));
        for (name, bytes) in &examples() {
            let expected = observed(&fresh(target, bytes));
            let cut = (1..8).map(|eighths| &bytes[..bytes.len() / 32 * eighths * 4]);
            for bad in cut.chain([&lacks_modes[..]]) {
                translator.translate(bad).unwrap_err();
                assert_eq!(observed(&translator.translate(bytes).unwrap()), expected, "{name}");
            }
        }
    }
}

#[test]
fn byte_order_and_alignment_do_not_matter() {
    for (name, bytes) in examples() {
        let expected = observed(&fresh(Target::OpenGl, &bytes));
        let swapped = Vec::from_iter(bytes.chunks(4).flat_map(|word| word.iter().rev()).copied());
        assert_eq!(observed(&fresh(Target::OpenGl, &swapped)), expected, "{name}");
        let shifted = [&[0], &bytes[..]].concat();
        assert_eq!(observed(&fresh(Target::OpenGl, &shifted[1..])), expected, "{name}");
    }
}

#[test]
fn every_version_from_1_0_to_1_6_is_read() {
    let mut words = Compute::default().assemble().words;
    for minor in 0..=6 {
        words[1] = 0x1_0000 | minor << 8;
        assert_eq!(fresh(Target::Vulkan, &bytes(&words)).stage(), Stage::Compute);
    }
}

fn two_entry_points() -> Spirv {
    Spirv::assemble(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %place "place" %position
        OpEntryPoint Fragment %shade "shade" %color
        OpExecutionMode %shade OriginUpperLeft
        OpName %color "color"
        OpDecorate %position BuiltIn Position
        OpDecorate %color Location 0
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %float = OpTypeFloat 32
        %vec4 = OpTypeVector %float 4
        %Output = OpTypePointer Output %vec4
        %black = OpConstantNull %vec4
        %position = OpVariable %Output Output
        %color = OpVariable %Output Output
        %place = OpFunction %void None %action
        %1 = OpLabel
        OpStore %position %black
        OpReturn
        OpFunctionEnd
        %shade = OpFunction %void None %action
        %2 = OpLabel
        OpStore %color %black
        OpReturn
        OpFunctionEnd"#,
    )
}

#[test]
fn an_entry_point_is_chosen_by_name_and_is_the_first_by_default() {
    let mut translator = Translator::new(Options::default());
    let module = translator.read(&two_entry_points().bytes()).unwrap();
    let entry_points = Vec::from_iter(module.entry_points());
    assert_eq!(entry_points, [("place", Stage::Vertex), ("shade", Stage::Fragment)]);
    for (request, index, has, lacks) in [
        (Request::new().entry("shade"), 1, "color =", "gl_Position"),
        (Request::new().entry("place"), 0, "gl_Position =", "color"),
        (Request::new(), 0, "gl_Position =", "color"),
    ] {
        let shader = translator.emit(&module, &request).unwrap();
        assert_eq!((shader.reflection().entry_point(), shader.stage()), entry_points[index]);
        let text = shader.glsl();
        assert!(
            text.contains("void main()") && text.contains(has) && !text.contains(lacks),
            "{text}"
        );
    }
}

#[test]
fn a_wrong_entry_point_is_refused_with_the_right_ones() {
    let request = Request::new().entry("main");
    let error = two_entry_points().try_translate(Target::OpenGl, &request).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Request);
    for name in ["main", "place", "shade"] {
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_specialisation_holds_for_one_emission() {
    let source = "
        layout(constant_id = 3) const int COUNT = 11;
        layout(location = 0) out int result;
        void main() { result = COUNT; }";
    let bytes = Spirv::glsl(harness::Stage::Fragment, source).bytes();
    for target in TARGETS {
        let mut translator = Translator::new(Options::new(target));
        let module = translator.read(&bytes).unwrap();
        for (request, expected) in [
            (Request::new().specialize(3, 5).specialize(3, 22), "COUNT = 22;"),
            (Request::new().specialize(3, -7i32 as u64), "COUNT = -7;"),
            (Request::new().specialize(4, 22), "COUNT = 11;"),
            (Request::new(), "COUNT = 11;"),
        ] {
            let shader = translator.emit(&module, &request).unwrap();
            assert!(shader.glsl().contains(expected), "{}", shader.glsl());
            assert_eq!(shader.glsl().contains("constant_id = 3"), target == Target::Vulkan);
        }
    }
}

/// The accessor is made last but comes first, until the order of the calls is worked out again.
#[test]
fn functions_are_printed_before_their_callers_in_the_order_of_the_calls() {
    let text = "glslgen 1
        memory a: constant(0) size(64)
        memory b: constant(1) size(64)
        storage_buffer data: u32[4] binding(0)
        fn first() { if data[0] == 3 { data[1] = 2 } }
        entry compute main workgroup(1) {
            call first()
            data[2] = bytes(constant, data[3], 16):u32
        }";
    let shader = Translator::new(Options::default()).translate(text.as_bytes()).unwrap();
    let starts = ["void first(", "\nuint ", "void main("].map(|it| shader.glsl().find(it).unwrap());
    assert!(starts.is_sorted(), "{}", shader.glsl());
}
