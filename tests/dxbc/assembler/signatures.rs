//! The input, output and patch constant signatures.
//!
//! ```text
//! .input  SV_VertexID 0 v0.x uint
//! .output COLOR 1 o1.xy float used=x stream=1
//! .output SV_Depth 0 oDepth float
//! .patch  SV_TessFactor 0 o0.x float
//! ```
//!
//! The semantic gives the system value. A listing that says nothing of its inputs, or of its
//! outputs, gets them from its declarations: register N is `TEXCOORD N` or `SV_Target N`, of floats.

use super::declarations::{SYSTEM_VALUES, split_varying};
use super::operands::{PRECISIONS, mask};
use super::{Chunk, bytes, choose, number, position, setting};

/// In the order of their system values.
const SEMANTICS: &str = "- SV_Position SV_ClipDistance SV_CullDistance SV_RenderTargetArrayIndex
    SV_ViewportArrayIndex SV_VertexID SV_PrimitiveID SV_InstanceID SV_IsFrontFace SV_SampleIndex";
const PIXEL_OUTPUTS: [(&str, &str); 5] = [
    ("oDepth", "SV_Depth"),
    ("oDepthGE", "SV_DepthGreaterEqual"),
    ("oDepthLE", "SV_DepthLessEqual"),
    ("oMask", "SV_Coverage"),
    ("oStencilRef", "SV_StencilRef"),
];
/// The system values as the tables abbreviate them.
const ABBREVIATIONS: &str = "NONE POS CLIPDST CULLDST RTINDEX VPINDEX VERTID PRIMID INSTID FFACE
    SAMPLE QUADEDGE QUADINT TRIEDGE TRIINT LINEDET LINEDEN";

struct Element {
    stream: u32,
    name: String,
    index: u32,
    system_value: u32,
    ty: String,
    register: u32,
    mask: u32,
    used: u32,
}

pub fn chunks(listing: &str, statements: &[String]) -> Vec<Chunk> {
    let has = |start: &str| statements.iter().any(|it| it.starts_with(start));
    let elements = |directive: &str, title| {
        let written = statements.iter().filter_map(|it| it.strip_prefix(directive));
        let mut all = Vec::from_iter(written.map(|it| from_directive(it, statements)));
        all.extend(from_table(listing, title));
        if all.is_empty() && !listing.contains(title) {
            all = from_declarations(&directive[1..], statements);
        }
        all
    };
    let mut chunks = vec![
        encode(["ISGN", "ISGN", "ISG1"], &elements(".input", "Input signature:"), false),
        encode(
            ["OSGN", if has("gs_5") { "OSG5" } else { "OSGN" }, "OSG1"],
            &elements(".output", "Output signature:"),
            true,
        ),
    ];
    if has("hs_") || has("ds_") {
        let patch = elements(".patch", "Patch Constant signature:");
        chunks.push(encode(["PCSG", "PCSG", "PSG1"], &patch, has("hs_")));
    }
    chunks
}

/// The register's number and the mask of `v1.xy`, `v[3][1].xy` or `oDepth`.
fn place(operand: &str) -> (u32, u32) {
    let operand = operand.split(' ').next().unwrap();
    let (register, letters) = operand.split_once('.').unwrap_or((operand, "xyzw"));
    let digits = register.rsplit(|it: char| !it.is_ascii_digit()).find(|it| !it.is_empty());
    digits.map_or((u32::MAX, 1), |digits| (number(digits), mask(letters)))
}

fn from_directive(text: &str, statements: &[String]) -> Element {
    let fields = Vec::from_iter(text.split_whitespace());
    let (name, index, (register, all)) = (fields[0], number(fields[1]), place(fields[2]));
    let has_domain = |domain| statements.iter().any(|it| it.ends_with(domain));
    let system_value = match position(name, "SV_TessFactor SV_InsideTessFactor") {
        Some(is_inside) if has_domain("domain_quad") => 11 + is_inside,
        Some(is_inside) if has_domain("domain_tri") => 13 + is_inside,
        Some(_) => 16 - index,
        None => position(name, SEMANTICS).unwrap_or(0),
    };
    Element {
        stream: setting(&fields, "stream").unwrap_or(0),
        name: name.into(),
        index,
        system_value: setting(&fields, "system").unwrap_or(system_value),
        ty: fields[3].into(),
        register,
        mask: all,
        used: fields.iter().find_map(|it| it.strip_prefix("used=")).map_or(all, mask),
    }
}

fn from_table(listing: &str, title: &str) -> Vec<Element> {
    let rows = listing.lines().skip_while(|line| !line.contains(title)).skip(4);
    let rows = rows.map(|row| Vec::from_iter(row.split_whitespace().skip(1)));
    let is_letters = |field: &&str| field.chars().all(|letter| "xyzw".contains(letter));
    let element = |row: Vec<&str>| {
        let (stream, name) = row[0].split_once(':').unwrap_or(("m0", row[0]));
        let masks = row[2..].iter().copied().take_while(is_letters).count().max(1);
        let (letters, rest) = row[2..].split_at(masks);
        let mask_of = |fields: &[&str]| match &fields.concat()[..] {
            "N/A" | "YES" => 1,
            "NO" => 0,
            letters => mask(letters),
        };
        Element {
            stream: number(&stream[1..]),
            name: name.into(),
            index: number(row[1]),
            system_value: position(rest[1], ABBREVIATIONS).unwrap_or(0),
            ty: rest[2].into(),
            register: rest[0].parse().unwrap_or(u32::MAX),
            mask: mask_of(letters),
            used: mask_of(&rest[3..]),
        }
    };
    rows.take_while(|row| row.len() >= 6).map(element).collect()
}

fn from_declarations(direction: &str, statements: &[String]) -> Vec<Element> {
    let (mut all, mut stream) = (Vec::new(), 0);
    for (mnemonic, rest) in statements.iter().filter_map(|it| it.split_once(' ')) {
        if mnemonic == "dcl_stream" {
            stream = place(rest).0;
        }
        let suffix = mnemonic.strip_prefix("dcl_").and_then(|it| it.strip_prefix(direction));
        if !matches!(suffix, Some("" | "_sgv" | "_siv" | "_ps" | "_ps_sgv" | "_ps_siv")) {
            continue;
        }
        let (_, operand, system_value) = split_varying(rest);
        let (register, mask) = place(operand);
        let system_value = position(system_value, SYSTEM_VALUES).unwrap_or(0);
        let (name, index) = match PIXEL_OUTPUTS.iter().find(|row| row.0 == operand) {
            Some(row) => (row.1, 0),
            None if register == u32::MAX => continue,
            None if system_value != 0 => {
                let name = SEMANTICS.split_whitespace().nth(system_value as usize);
                (name.expect("a hull shader needs its signatures written out"), 0)
            }
            None if direction == "output" && statements.iter().any(|it| it.starts_with("ps_")) => {
                ("SV_Target", register)
            }
            None => ("TEXCOORD", register),
        };
        let is_integer = system_value > 3 || ["oMask", "oStencilRef"].contains(&operand);
        let (name, ty) = (name.into(), if is_integer { "uint" } else { "float" }.into());
        all.push(Element { stream, name, index, system_value, ty, register, mask, used: mask });
    }
    all
}

/// `names` are the chunk's when it is plain, when it has streams, and when it has precisions.
fn encode(names: [&'static str; 3], elements: &[Element], is_output: bool) -> Chunk {
    let has_precision = elements.iter().any(|it| it.ty.starts_with("min"));
    let has_streams = has_precision || names[0] != names[1];
    let size = 6 + usize::from(has_streams) + usize::from(has_precision);
    let (mut words, mut text) = (vec![elements.len() as u32, 8], Vec::new());
    for it in elements {
        let ty = match &it.ty[..] {
            "min16u" => 1,
            "min16i" => 2,
            "min16f" | "min2_8f" => 3,
            ty => choose(ty, "unknown uint int float"),
        };
        // An output tells what is never written.
        let used = if is_output { it.used ^ 15 } else { it.used };
        let name = (8 + 4 * size * elements.len() + text.len()) as u32;
        words.extend(has_streams.then_some(it.stream));
        words.extend([name, it.index, it.system_value, ty, it.register, it.mask | used << 8]);
        words.extend(has_precision.then(|| position(&it.ty, PRECISIONS).unwrap_or(0)));
        text.extend(it.name.bytes().chain([0]));
    }
    text.resize(text.len().next_multiple_of(4), 0xab);
    (names[if has_precision { 2 } else { 1 }], [bytes(&words), text].concat())
}
