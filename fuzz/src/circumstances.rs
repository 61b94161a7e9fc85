//! What an input is translated for. Its hash chooses, so that plain shaders serve as seeds.

use std::sync::{Arc, LazyLock};

use glslgen::{Host, Module, Options, PipelineState, Request, Translator};

use crate::hash;

/// The portable hosts are the likeliest, and the others take the fallbacks.
const HOSTS: [&str; 8] = [
    "portable-opengl",
    "portable-vulkan",
    "portable-opengl",
    "portable-vulkan",
    "opengl-4.5",
    "vulkan-1.1",
    "llvmpipe",
    "lavapipe",
];

const STATES: [&str; 3] = [
    r#"flip_y = true
    remap_depth = "zero-to-one"
    point_size = 4.0
    flip_origin = 720.0
    flat_shading = [0]
    alpha_test = { compare = "greater", reference = 0.5 }
    attributes = { 0 = "uint", 1 = "disabled" }
    color_targets.0.bgra = true"#,
    r#"render_scale = true
    pixel_viewport = "block"
    point_size_range = "block"
    clip_planes = { 0 = [1.0, 0.0, 0.0, 0.5], 2 = "block" }
    back_colors.0 = 2
    alpha_to_coverage_dither = true
    dual_source_blend = true
    topology = "triangles""#,
    r#"early_z = true
    color_targets.0.type = "int"
    attributes.0 = "signed-scaled"
    [transform_feedback.0]
    stride = 32
    outputs = [
        { builtin = "position", count = 4, offset = 0 },
        { location = 0, component = 1, count = 2, offset = 16 },
    ]"#,
];

const NEIGHBOURS: [&str; 2] = [
    "glslgen 1
    input position: f32x4 location(0)
    output color: f32x4 location(0)
    entry vertex main {
        color = position
        gl_Position = position
    }",
    "glslgen 1
    input color: f32x2 location(0)
    output target: f32x2 location(0)
    entry fragment main { target = color }",
];

pub fn translator_for(input: &[u8]) -> Translator {
    let name = HOSTS[hash(input) as usize % HOSTS.len()];
    Translator::new(Options::for_host(Host::named(name).expect("a built-in host")))
}

/// Half of all inputs get a state.
pub fn request_for(input: &[u8]) -> Request {
    static READ: LazyLock<[Arc<PipelineState>; 3]> = LazyLock::new(|| {
        STATES.map(|text| PipelineState::from_toml(text).expect("a valid state").into())
    });
    let state = READ.get(hash((input, "state")) as usize % (2 * STATES.len()));
    state.map_or_else(Request::new, |state| Request::new().state(state.clone()))
}

/// One in four is also linked with a vertex shader, a fragment shader or both.
pub fn neighbours_for(input: &[u8]) -> Option<&'static [Module; 2]> {
    static READ: LazyLock<[Module; 2]> = LazyLock::new(|| {
        let mut translator = Translator::new(Options::default());
        NEIGHBOURS.map(|text| translator.read(text.as_bytes()).expect("a valid shader"))
    });
    (hash((input, "link")) % 4 == 0).then(|| &*READ)
}
