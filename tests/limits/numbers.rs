//! Each number of text IR, of a state and of a host is made huge in turn.

use std::sync::Arc;

use glslgen::{Host, Options, PipelineState, Request, Target, Translator};

use crate::allocator::peak;
use crate::kit::{compute, samples, stage};
use crate::shapes::GROWING;
use crate::support::TARGETS;

const MOST_BYTES: isize = 32 << 20;

const STATE: &str = r#"
    max_vertices = 4
    workgroup_size = [1, 1, 1]
    shared_memory_bytes = 16
    local_memory_bytes = 16
    tessellation.output_vertices = 4
    attributes.0 = "int"
    clip_planes.0 = "block"
    flat_shading = [0]
    back_colors.0 = 9
    color_targets.0.bgra = true
    render_scale = true
    transform_feedback.0 = { stride = 64, stream = 0, outputs = [
        { location = 0, component = 0, count = 1, offset = 0 }, { builtin = "position", offset = 16 },
    ] }
    textures = [{ texture = 1, set = 0, array_length = 2 }, { handle = { buffer = 0, offset = 0 }, stride = 4, array_length = 2 }]
"#;

/// The text with one of its numbers replaced, for each number and some huge values.
fn with_huge_numbers(text: &str) -> impl Iterator<Item = String> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let starts = text.match_indices(|letter: char| letter.is_ascii_digit()).map(|it| it.0);
    starts.filter(move |&at| !text[..at].ends_with(is_in_word)).flat_map(move |at| {
        let rest = text[at..].trim_start_matches(is_in_word);
        [1 << 28, u32::MAX].map(|number| format!("{}{number}{rest}", &text[..at]))
    })
}

fn lenient(mut options: Options) -> Options {
    for code in ["memory-clamped", "clip-distance-dropped", "capture-dropped"] {
        options.allow(code).unwrap();
    }
    options
}

/// Returns whether it was translated.
#[track_caller]
fn is_translated(options: &Options, input: &[u8], request: &Request, what: &str) -> bool {
    let (outcome, bytes) = peak(|| Translator::new(options.clone()).translate_with(input, request));
    assert!(bytes < MOST_BYTES, "{bytes} bytes for {what}");
    outcome.is_ok()
}

/// Shaders that leave their sizes to the state.
fn open_shaders() -> [Vec<u8>; 7] {
    let memory =
        "bytes(shared, data[0]):u32 = bytes(local, data[1]):u32\nbytes(local, data[2]):u32 = 1";
    let read = |texture| format!("data[0] = bitcast(fetch({texture}, i32x2(0), lod = 0).x):u32");
    let (input, output) = ("input i: f32x4 location(0)\n", "output o: f32x4 location(0)\n");
    let both = [input, output].concat();
    [
        stage("compute main", "storage_buffer data: u32[] binding(0)", memory),
        compute("uniform t: combined(2d)[] binding(1)", &read("t[data[1]]")),
        compute("", &read("handle(bytes(constant, 0, 4 * data[1]):u32):combined(2d)")),
        stage("vertex main", &both, "o = i\ngl_Position = i"),
        stage(
            "tessellation_control main",
            "output o: f32[4] location(0)",
            "o[gl_InvocationID] = 1.0",
        ),
        stage(
            "geometry main input(points) output(points)",
            output,
            "o = f32x4(1.0)\nemit_vertex()",
        ),
        stage("fragment main", &both, "o = i"),
    ]
}

#[test]
fn in_text_ir() {
    let (mut translated, mut refused) = (0, 0);
    for (_, sample) in samples().iter().filter(|sample| sample.0.ends_with(".ir")) {
        let targets = [Target::Vulkan, Target::Vulkan, Target::OpenGl].into_iter().cycle();
        for (text, target) in with_huge_numbers(str::from_utf8(sample).unwrap()).zip(targets) {
            let options = lenient(Options::new(target));
            let is_done = is_translated(&options, text.as_bytes(), &Request::new(), &text);
            *(if is_done { &mut translated } else { &mut refused }) += 1;
        }
    }
    assert!(translated > 50 && refused > 50, "{translated} translated, {refused} refused");
}

#[test]
fn in_a_state() {
    let request =
        |text: &str| PipelineState::from_toml(text).map(|it| Request::new().state(Arc::new(it)));
    let without_feedback =
        Host::from_toml("target = 'vulkan'\nfeatures.transform_feedback = false").unwrap();
    let all_options =
        [Options::default(), Options::for_host(unlimited(&without_feedback))].map(lenient);
    for input in open_shaders() {
        let mut translator = Translator::new(all_options[1].clone());
        translator.translate_with(&input, &request(STATE).unwrap()).unwrap();
        for text in with_huge_numbers(STATE) {
            for (request, options) in request(&text).iter().cycle().zip(&all_options) {
                is_translated(options, &input, request, &text);
            }
        }
    }
}

#[test]
fn in_a_shader_under_each_key_of_a_state() {
    let keys = STATE.lines().filter_map(|line| PipelineState::from_toml(line).ok());
    let requests = Vec::from_iter(keys.map(|state| Request::new().state(Arc::new(state))));
    assert!(requests.len() > 10);
    let options = lenient(Options::default());
    for (entry, position) in [
        ("vertex main", "gl_Position = f32x4(1.0)"),
        (
            "geometry main input(points) output(points) vertices(1)",
            "gl_Position = f32x4(1.0)\nemit_vertex()",
        ),
        ("fragment main", ""),
    ] {
        for place in ["location(0)", "builtin(gl_ClipDistance)", "builtin(gl_CullDistance)"] {
            let output = format!("output long: f32[4000000] {place}");
            let input = stage(entry, &output, &format!("long[0] = 1.0\n{position}"));
            Translator::new(options.clone()).read(&input).unwrap();
            for request in &requests {
                is_translated(&options, &input, request, &format!("{output} in {entry}"));
            }
        }
    }
}

/// The host with one value for each of its limits but the offsets.
fn with_limits(host: &Host, value: u32) -> Host {
    let file = host.to_toml();
    let (start, limits) = file.split_once("[limits]").unwrap();
    let names = limits.lines().filter_map(|line| Some(line.split_once(" = ")?.0));
    let line =
        |name: &str| format!("{name} = {}\n", if name.ends_with("offset") { 0 } else { value });
    Host::from_toml(&format!("{start}[limits]\n{}", String::from_iter(names.map(line)))).unwrap()
}

fn unlimited(host: &Host) -> Host {
    with_limits(host, u32::MAX)
}

#[test]
fn in_a_host() {
    let long =
        GROWING.iter().filter(|shape| shape.0.starts_with("long-") && !shape.0.contains("name"));
    let inputs =
        Vec::from_iter(long.map(|(name, make)| (name.to_string(), make())).chain(samples()));
    for target in TARGETS {
        let portable = Host::portable(target);
        for (host, is_roomy) in [(unlimited(&portable), true), (with_limits(&portable, 0), false)] {
            let options = lenient(Options::for_host(host));
            let translated =
                inputs.iter().filter(|it| is_translated(&options, &it.1, &Request::new(), &it.0));
            assert_eq!(translated.count() >= 10, is_roomy);
        }
    }
}
