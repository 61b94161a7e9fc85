//! Names a file that was given in the place of another kind. Only messages depend on this.

/// What a file is, and what to do if it was meant as a shader.
pub(crate) struct FileKind {
    pub name: &'static str,
    pub hint: &'static str,
}

pub(crate) const EMPTY: &str = "empty";
pub(crate) const GLSL: &str = "GLSL source";
pub(crate) const TEXT_IR: &str = "text IR";
pub(crate) const TOML: &str = "TOML";

/// The marks are looked for in this much of a text.
const LOOKED_AT: usize = 1 << 16;

const COMPILE: &str = "compile its source to SPIR-V with dxc -spirv";
const FROM_METAL: &str = "give the SPIR-V or DXBC that it was made from";
const AS_BINARY: &str = "give the compiled file itself";
const AS_UTF8: &str = "save text as UTF-8, and write a binary with the compiler's -o, not with >";

/// By how the file starts.
const MAGIC: &[(&[&[u8]], &str, &str)] = &[
    (&[b"\x03\x02\x23\x07", b"\x07\x23\x02\x03"], "a SPIR-V binary", AS_BINARY),
    (&[b"DXBC"], "Direct3D bytecode", AS_BINARY),
    (&[b"\xff\xfe", b"\xfe\xff"], "text in UTF-16", AS_UTF8),
    (&[b"glslgen shader\0"], "a translated shader", "read it with Shader::from_bytes"),
    (
        &[b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ"],
        "an archive",
        "unpack it first",
    ),
    (&[b"MTLB"], "a Metal library", FROM_METAL),
    (&[b"version https://git-lfs"], "a Git LFS pointer", "fetch the file with git lfs pull"),
];

/// By a piece of text. The first that fits counts, so listings come before the sources that they quote.
const MARKS: &[(&[&str], &str, &str)] = &[
    (
        &["OpCapability ", "OpMemoryModel ", "; SPIR-V"],
        "SPIR-V assembly",
        "assemble it with spirv-as",
    ),
    (&["dxil-ms-dx", "@dx.op.", "; shader hash:"], "a listing of DXIL", COMPILE),
    (
        &["0x07230203", "0x03, 0x02, 0x23, 0x07", "const BYTE "],
        "a shader as an array in source code",
        AS_BINARY,
    ),
    (
        &["dcl_globalFlags", "dcl_input", "dcl_output", "dcl_temps", "dcl_thread_group"],
        "a listing of Direct3D bytecode",
        "give the binary, which fxc writes with /Fo",
    ),
    (&["metal_stdlib"], "Metal source", FROM_METAL),
    (
        &["@vertex", "@fragment", "@compute"],
        "WGSL source",
        "compile it to SPIR-V with naga or tint",
    ),
    (&["#version"], GLSL, GLSL_HINT),
    (
        &["SV_", "sv_", "[numthreads", "cbuffer ", "register(", "float4", "float3", "float2"],
        "HLSL source",
        "compile it with dxc -spirv, or with fxc",
    ),
    (&["void main", "gl_", "layout(", "layout (", "vec4", "vec3", "vec2"], GLSL, GLSL_HINT),
    (
        &[
            "entry vertex ",
            "entry fragment ",
            "entry compute ",
            "entry geometry ",
            "entry tessellation_",
        ],
        "text IR without its first line",
        "start it with the line `glslgen 1`",
    ),
];
const GLSL_HINT: &str = "compile it to SPIR-V with glslc or glslangValidator -V";

impl FileKind {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let found = |name, hint| Some(Self { name, hint });
        if let Some(&(_, name, hint)) =
            MAGIC.iter().find(|row| row.0.iter().any(|it| bytes.starts_with(it)))
        {
            return found(name, hint);
        }
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(LOOKED_AT)]);
        let text = text.trim_start_matches('\u{feff}').trim_start();
        if text.is_empty() && bytes.len() <= LOOKED_AT {
            return found(EMPTY, "check the step that was to write it");
        }
        if text.contains('\0') {
            return None;
        }
        if crate::text::has_header(text) {
            return found(TEXT_IR, AS_UTF8);
        }
        if text.starts_with('{') && text[1..].trim_start().starts_with('"') {
            return found("JSON", "give the shader that it describes");
        }
        if is_toml(text) {
            return found(TOML, "give a host with --host and a state with --state");
        }
        let &(_, name, hint) = MARKS.iter().find(|row| row.0.iter().any(|it| text.contains(it)))?;
        found(name, hint)
    }
}

fn is_toml(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    lines.next().is_some_and(|line| {
        let key =
            line.strip_prefix('[').map_or(line.split_once('='), |table| table.split_once(']'));
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-.".contains(letter);
        key.is_some_and(|(key, _)| key.trim_end().chars().all(is_plain))
    })
}
