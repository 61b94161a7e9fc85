//! No name, string or path of an input becomes anything but an identifier or a string in the GLSL.

use glslgen::builder::Helpers;
use glslgen::{Host, Options, Request, Shader, Target, Translator};

use crate::harness::{Stage, opengl};
use crate::inputs::Compute;
use crate::support::{self, Source, TARGETS};

#[path = "../dxbc/assembler/mod.rs"]
mod assembler;

/// Each fits in the place of `PLACEHOLDER`.
const HOSTILE: [&str; 14] = [
    "a\n#error x\n",
    "a\r#error x",
    "a*/ b /*",
    "a// b",
    "a\\",
    "a\\\n",
    "a\"); b(\"",
    "a; } b {",
    "a\0b",
    "a\u{2028}\u{85}b",
    "a??/",
    "gl_Position",
    "__LINE__",
    "a[2] = 1, b",
];

/// `NAME` stands wherever the text IR takes a name or a string.
const EVERY_NAME: &str = r"glslgen 1
    dialect opengl
    helpers NAME {
        \\ float twice(float x) { return x + x; }
    }
    const NAME$1: i32 = specialization(0, 2)
    const NAME$2: f32[2] = construct(1.0, 2.0)
    struct NAME$3 { NAME$1: f32, NAME$2: f32[NAME$1] }
    struct NAME$4 { NAME: f32 }
    uniform_buffer NAME$5: NAME$3 binding(0)
    storage_buffer NAME$6: { NAME: u32 } binding(1)
    uniform NAME$7: texture(2d) binding(2)
    uniform NAME$8: sampler binding(3)
    uniform NAME$9: f32 location(0)
    input NAME$10: NAME$4 location(0) block
    input NAME$11: f32x2 location(1) semantic(NAME, 0)
    output NAME$12: f32x4 location(0)
    private NAME$13: NAME$4
    fn NAME$14(NAME$15: f32) -> f32 { return NAME$15 * NAME$13.NAME }
    entry fragment NAME {
        var NAME$16 = NAME$5.NAME$1 + NAME$9
        let NAME$17 = NAME$2[gl_SampleID] + NAME$10.NAME
        NAME$13.NAME = NAME$17 * NAME$17
        atomic_increment_wrap(NAME$6.NAME, 3)
        print(NAME, NAME$16)
        NAME$12 = sample(pair(NAME$7, NAME$8), NAME$11) * call twice(call NAME$14(NAME$16))
    }";

/// The text with each word as `x` and each string as `""`.
fn skeleton(shader: &Shader) -> String {
    let text = shader.glsl();
    assert!(text.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)), "{text:?}");
    let mut skeleton = String::new();
    for (index, part) in text.split('"').enumerate() {
        assert!(index % 2 == 0 || !part.contains('\n') && !part.ends_with('\\'), "{text}");
        for letter in if index % 2 == 0 { part } else { "\"\"" }.chars() {
            match letter.is_ascii_alphanumeric() || letter == '_' {
                true if skeleton.ends_with('x') => {}
                true => skeleton.push('x'),
                false => skeleton.push(letter),
            }
        }
    }
    skeleton
}

/// Each hostile name gives what a harmless one gives, but for identifiers and strings.
#[track_caller]
fn assert_names_stay_names(stage: Stage, input: impl Fn(&str) -> Vec<u8>) {
    for target in TARGETS {
        let mut translator = Translator::new(Options::new(target));
        let expected = skeleton(&translator.translate(&input("a")).unwrap());
        for name in HOSTILE {
            let shader = translator.translate(&input(name)).unwrap();
            assert_eq!(skeleton(&shader), expected, "{name:?}:\n{}", shader.glsl());
            match target {
                Target::Vulkan => drop(support::compile(&shader)),
                _ => drop(opengl::compile(stage, shader.glsl()).unwrap()),
            }
            let module = translator.read(&input(name)).unwrap();
            assert_eq!(
                translator.translate(module.to_text().as_bytes()).unwrap().glsl(),
                shader.glsl()
            );
        }
    }
}

const PLACEHOLDER: &str = "AnyNameOfTheSource";

fn with_name(binary: &[u8], name: &str) -> Vec<u8> {
    let (mut binary, name) = (binary.to_vec(), [name.as_bytes(), &[0; 18]].concat());
    let places = binary.windows(18).enumerate().filter(|it| it.1 == PLACEHOLDER.as_bytes());
    let places = Vec::from_iter(places.map(|it| it.0));
    assert!(places.len() > 3);
    places.into_iter().for_each(|at| binary[at..at + 18].copy_from_slice(&name[..18]));
    binary
}

#[test]
fn in_text_ir() {
    assert_names_stay_names(Stage::Fragment, |name| {
        EVERY_NAME.replace("NAME", &format!("\"{}\"", name.escape_unicode())).into()
    });
}

#[test]
fn in_spirv() {
    let annotations = &r#"%print = OpExtInstImport "NonSemantic.DebugPrintf"
        %text = OpString "NAME"
        OpSource GLSL 450 %text "NAME"
        OpSourceExtension "NAME"
        OpModuleProcessed "NAME"
        OpName %main "NAME"
        OpName %data "NAME"
        OpName %Data "NAME"
        OpMemberName %Data 0 "NAME"
        OpDecorateString %data UserSemantic "NAME""#
        .replace("NAME", PLACEHOLDER);
    let capabilities = &format!("OpExtension \"{PLACEHOLDER}\"");
    let body =
        "OpLine %text 1 1\n%printed = OpExtInst %void %print 1 %text %input\nOpStore %word %one";
    let binary =
        Compute { capabilities, annotations, body, ..Compute::default() }.assemble().bytes();
    assert_names_stay_names(Stage::Compute, |name| with_name(&binary, name));
}

#[test]
fn in_dxbc() {
    let listing = "ps_5_0
        .input NAME 0 v0.xy float
        .bind NAME cbuffer 0
        .bind NAME texture 0
        .bind NAME sampler 0
        .buffer NAME 32
        .member float4 NAME 0
        .member NAME NAME 16
        .member float4 NAME 0
        .end
        dcl_constantbuffer cb0[2], immediateIndexed
        dcl_sampler s0, mode_default
        dcl_resource_texture2d (float,float,float,float) t0
        dcl_input_ps linear v0.xy
        dcl_output o0.xyzw
        dcl_temps 1
        sample r0.xyzw, v0.xyxx, t0.xyzw, s0
        mad o0.xyzw, r0.xyzw, cb0[0].xyzw, cb0[1].xyzw
        ret";
    let binary = assembler::assemble(&listing.replace("NAME", PLACEHOLDER));
    assert_names_stay_names(Stage::Fragment, |name| with_name(&binary, name));
}

#[test]
fn a_host_takes_only_extensions_that_glslgen_knows() {
    let error = Host::from_toml("extensions.\"GL_x : enable\\n#error\" = true").unwrap_err();
    assert!(error.to_string().contains("has no key"), "{error}");
    let host = Host::opengl((4, 6), ["GL_x : enable\n#error"], Default::default()).unwrap();
    let text = "glslgen 1\nentry compute main workgroup(1) {}";
    assert!(!text.emit(&Options::for_host(host), &Request::new()).glsl().contains("#e"));
}

#[test]
fn no_comment_of_a_helper_reaches_past_its_end() {
    let function = "uint same(uint x) { return x; }\n";
    for (comment, place, cause) in [
        ("// C:\\\\\n", "1:7", "backslash"),
        ("// C:\\\r\n", "1:6", "backslash"),
        ("/* a *\\\n/\n", "1:7", "backslash"),
        ("\n// a\0\n", "2:5", "NUL"),
    ] {
        let message =
            Helpers::read("a.glsl", &format!("{comment}{function}")).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("a.glsl:{place}")) && message.contains(cause),
            "{message}"
        );
    }
    Helpers::read("a.glsl", "uint sum(uint x) { return x + \\\n x; }").unwrap();
}
