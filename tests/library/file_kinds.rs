//! Files as editors save them, and files of the wrong kind.

use glslgen::builder::Helpers;
use glslgen::{ErrorKind, Host, Options, PipelineState, Translator};

const GLSL: &str = "#version 450\nvoid main() {}\n";
const HLSL: &str = "float4 main(float4 at : POSITION) : SV_Position { return at; }";
const HOST: &str = "# r\u{e9}glages\nbase = \"opengl-4.5\"\n\n[limits]\ndraw_buffers = 4 # moins\n";
const STATE: &str =
    "# \u{e9}tat\nflip_y = true\n\n[alpha_test]\ncompare = \"less\"\nreference = 0.25\n";

fn refusal(bytes: &[u8]) -> String {
    Translator::new(Options::default()).translate(bytes).unwrap_err().to_string()
}

fn spellings(clean: &str) -> [String; 5] {
    [
        clean.into(),
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.trim_end().into(),
        format!("\n\t\n{}", clean.replace(" = ", "\t=\t").replace('\n', " \n\t")),
    ]
}

#[test]
fn other_text_is_named_with_a_hint() {
    for (text, kind, hint) in [
        ("", "empty", "check"),
        (GLSL, "GLSL source", "glslc"),
        ("// A comment.\nlayout(location = 0) in vec4 at;\n", "GLSL source", "glslc"),
        (HLSL, "HLSL source", "dxc -spirv"),
        ("[numthreads(8, 8, 1)]\nvoid main() {}\n", "HLSL source", "dxc -spirv"),
        ("; SPIR-V\n; Version: 1.0\nOpCapability Shader\n", "SPIR-V assembly", "spirv-as"),
        (
            "OpCapability Shader\nOpSource GLSL 450 %1 \"#version 450\"\n",
            "SPIR-V assembly",
            "spirv-as",
        ),
        ("; SV_Target 0\ntarget triple = \"dxil-ms-dx\"\n", "a listing of DXIL", "dxc -spirv"),
        ("// SV_Target 0\nps_5_0\ndcl_output o0.xyzw\nret\n", "a listing of Direct3D", "/Fo"),
        ("@fragment fn main() -> @location(0) vec4f {}", "WGSL source", "naga"),
        ("#include <metal_stdlib>\nfragment float4 f() {}", "Metal source", "SPIR-V or DXBC"),
        (
            "const uint32_t code[] = {0x07230203, 0x00010000};",
            "a shader as an array",
            "compiled file",
        ),
        ("version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer", "git lfs pull"),
        ("{\n  \"version\": 1\n}\n", "JSON", "give the shader"),
        (STATE, "TOML", "--state"),
        ("entry compute main workgroup(1) {}\n", "text IR without its first line", "glslgen 1"),
    ] {
        let count = if kind.contains("LFS") { 2 } else { 5 };
        for text in &spellings(text)[..count] {
            let message = refusal(text.as_bytes());
            assert!(message.starts_with(&format!("the file is {kind}")), "{text:?}: {message}");
            assert!(message.contains(hint), "{text:?}: {message}");
        }
    }
}

#[test]
fn other_binaries_are_named_with_a_hint() {
    let wide = |bytes: fn(u16) -> [u8; 2]| {
        Vec::from_iter("\u{feff}glslgen 1".encode_utf16().flat_map(bytes))
    };
    let header = [0, 0, 0, 0, 1, 44, 1, 36].map(u32::to_le_bytes);
    let dxil = [b"DXBC", header.as_flattened(), b"DXIL\0\0\0\0"].concat();
    for (bytes, kind, hint) in [
        (&wide(u16::to_le_bytes)[..], "UTF-16", "UTF-8"),
        (&wide(u16::to_be_bytes), "UTF-16", "UTF-8"),
        (&dxil, "DXIL", "dxc -spirv"),
        (b"BC\xc0\xde\x21\x0c\0\0", "DXIL", "dxc -spirv"),
        (b"\x1f\x8b\x08\0", "an archive", "unpack"),
        (b"#version 450 // caf\xe9", "GLSL source", "glslc"),
        (b"\0\x01\x02\xff float4", "not a SPIR-V binary, DXBC or text IR", "start with"),
    ] {
        let message = refusal(bytes);
        assert!(message.contains(kind) && message.contains(hint), "{message}");
    }
}

#[test]
fn hosts_and_states_are_read_as_editors_save_them() {
    let (host, state) = (Host::from_toml(HOST).unwrap(), PipelineState::from_toml(STATE).unwrap());
    assert!(host.limits().draw_buffers == 4 && state != PipelineState::default());
    for (host_text, state_text) in spellings(HOST).iter().zip(&spellings(STATE)) {
        assert_eq!(Host::from_toml(host_text).unwrap(), host, "{host_text:?}");
        assert_eq!(PipelineState::from_toml(state_text).unwrap(), state, "{state_text:?}");
    }
}

#[test]
fn a_space_that_toml_lacks_is_named() {
    let error =
        PipelineState::from_toml(&STATE.replace("reference ", "reference\u{a0}")).unwrap_err();
    assert!(error.to_string().contains("U+00A0") && error.position() == Some(6), "{error}");
}

#[test]
fn another_kind_of_file_is_no_host_state_or_helper() {
    for (text, kind) in
        [(HLSL, "HLSL source"), ("{ \"flip_y\": true }", "JSON"), ("glslgen 1\n", "text IR")]
    {
        for error in [
            Host::from_toml(text).unwrap_err(),
            PipelineState::from_toml(text).unwrap_err(),
            Helpers::read("a.glsl", text).unwrap_err(),
        ] {
            assert!(error.to_string().contains(kind), "{error}");
        }
    }
    let typo = PipelineState::from_toml("# for gl_Position, a vec4\nflip_y = tru").unwrap_err();
    assert!(!typo.to_string().contains("GLSL"), "{typo}");
}

#[test]
fn deep_and_long_settings_are_refused_on_a_small_stack() {
    let work = || {
        for text in [
            format!(
                "flip_y = {}1{}",
                format!("{{ {}a = ", "a.".repeat(8)).repeat(8),
                " }".repeat(8)
            ),
            format!("flip_y = {}", "[ }".repeat(1000)),
            format!("flip_y = {}", "[".repeat(100_000)),
            format!("flip_y = {}1{}", "{ a = ".repeat(10_000), " }".repeat(10_000)),
            format!("{}a = 1", "a.".repeat(100_000)),
            format!("[{}a]", "a.".repeat(100_000)),
            format!(
                "flip_y = {}1{}",
                format!("{{ {}a = ", "a.".repeat(70)).repeat(70),
                " }".repeat(70)
            ),
        ] {
            assert_eq!(PipelineState::from_toml(&text).unwrap_err().kind(), ErrorKind::Invalid);
        }
        assert_eq!(Host::from_toml(&"\n".repeat(2 << 20)).unwrap_err().kind(), ErrorKind::Limit);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}
