//! Makes the shaders of some stages in each way that a caller can, and draws with them.

use glslgen::{Error, Module, Options, Pipeline, Request, Shader, Target, Translator};

use crate::harness::{Job, Stage, Topology, wants_hardware};
use crate::support::{self, Spirv, TARGETS};

pub const CORNER: &str = "layout(location = 0) in vec4 corner;";
pub const COLOR: &str = "layout(location = 0) out vec4 color;";
pub const LEVELS: &str =
    "gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1);";
pub const TESSELLATED: &str =
    "mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord";

pub fn read(bytes: &[u8]) -> Module {
    Translator::new(Options::default()).read(bytes).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn glsl(stage: Stage, source: &str) -> Module {
    read(&Spirv::glsl(stage, source).bytes())
}

#[track_caller]
pub fn glsl_for_opengl(stage: Stage, source: &str) -> Module {
    read(&Spirv::glsl_for("opengl4.5", stage, source).bytes())
}

/// Text IR, without its first line.
pub fn ir(text: &str) -> Module {
    read(format!("glslgen 1\n{text}").as_bytes())
}

/// A vertex shader that hands its corner on as the position.
#[track_caller]
pub fn vertex(declarations: &str, body: &str) -> Module {
    let main = format!("void main() {{ gl_Position = corner; {body} }}");
    glsl(Stage::Vertex, &format!("{CORNER} {declarations} {main}"))
}

#[track_caller]
pub fn fragment(declarations: &str, color: &str) -> Module {
    glsl(Stage::Fragment, &format!("{COLOR} {declarations} void main() {{ color = {color}; }}"))
}

/// A geometry shader that emits each vertex `i` of a triangle after `body`.
#[track_caller]
pub fn geometry(declarations: &str, body: &str) -> Module {
    let source = format!(
        "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; {declarations}
        void main() {{
            for (int i = 0; i < 3; i++) {{ gl_Position = gl_in[i].gl_Position; {body} EmitVertex(); }}
        }}"
    );
    glsl(Stage::Geometry, &source)
}

/// One patch whose triangle covers the target.
pub fn fullscreen_patch(width: u32) -> Job {
    let corners = [[-1.0f32, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]];
    Job::draw(Topology::Patches(3), 0..3).attribute(0, &corners).target(width, 1)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Way {
    Linked,
    /// Each stage gets the interfaces that its neighbours have alone.
    WithBoth,
    /// From the last stage to the first, each gets the interface of the next as that was emitted.
    WithNext,
    /// No stage knows of another.
    Alone,
}

pub const KNOWING: [Way; 3] = [Way::Linked, Way::WithBoth, Way::WithNext];

/// NVIDIA's OpenGL links several types at one location only as `link` merges them.
pub fn ways_for_shared_locations(target: Target) -> &'static [Way] {
    if wants_hardware() && target == Target::OpenGl { &[Way::Linked] } else { &KNOWING }
}

/// `modules` are in the pipeline's order.
pub fn try_emit(
    options: &Options,
    modules: &[Module],
    request: &Request,
    way: Way,
) -> Result<Vec<Shader>, Error> {
    let mut translator = Translator::new(options.clone());
    if way == Way::Linked {
        return translator.link(modules.iter().rev(), request).map(Pipeline::into_shaders);
    }
    let mut requests = vec![request.clone(); modules.len()];
    for index in (1..modules.len()).rev().filter(|_| way != Way::Alone) {
        let own = if way == Way::WithNext { &requests[index] } else { request };
        let next = translator.interface(&modules[index], own)?;
        requests[index - 1] = requests[index - 1].clone().next(next);
        if way == Way::WithBoth {
            let previous = translator.interface(&modules[index - 1], request)?;
            requests[index] = requests[index].clone().previous(previous);
        }
    }
    modules
        .iter()
        .zip(&requests)
        .map(|(module, request)| translator.emit(module, request))
        .collect()
}

#[track_caller]
pub fn link(target: Target, modules: &[Module], request: &Request) -> Pipeline {
    let linked = Translator::new(Options::new(target)).link(modules, request);
    linked.unwrap_or_else(|error| panic!("refused for {target:?}: {error}"))
}

#[track_caller]
pub fn refusal(target: Target, modules: &[Module]) -> String {
    Translator::new(Options::new(target)).link(modules, &Request::new()).unwrap_err().to_string()
}

pub fn codes(shader: &Shader) -> Vec<&'static str> {
    shader.diagnostics().iter().map(|it| it.code()).collect()
}

#[track_caller]
pub fn assert_pixels(job: &Job, shaders: Vec<Shader>, expected: &[[f32; 4]]) {
    let run = support::run_shaders(job, shaders);
    let (got, is_near) = (run.pixels(), |(a, b): (&f32, &f32)| (a - b).abs() < 1e-3);
    assert!(
        got.len() == expected.len()
            && got.as_flattened().iter().zip(expected.as_flattened()).all(is_near),
        "got {got:?}, expected {expected:?}"
    );
}

/// Draws with the shaders of each way, but once only with any one set of texts.
#[track_caller]
pub fn check_with(
    options: &Options,
    job: &Job,
    modules: &[Module],
    request: &Request,
    ways: &[Way],
    expected: &[[f32; 4]],
) {
    let mut seen = Vec::new();
    for &way in ways {
        eprintln!("{:?}, {way:?}", options.target);
        let shaders = try_emit(options, modules, request, way).unwrap_or_else(|it| panic!("{it}"));
        let texts = Vec::from_iter(shaders.iter().map(|shader| shader.glsl().to_owned()));
        if !seen.contains(&texts) {
            seen.push(texts);
            assert_pixels(job, shaders, expected);
        }
    }
}

/// On both drivers.
#[track_caller]
pub fn check_ways(job: &Job, modules: &[Module], ways: &[Way], expected: &[[f32; 4]]) {
    for target in TARGETS {
        check_with(&Options::new(target), job, modules, &Request::new(), ways, expected);
    }
}

/// One pixel, on both drivers, in every way in which the stages know of each other.
#[track_caller]
pub fn check(modules: &[Module], expected: [f32; 4]) {
    check_ways(&Job::fullscreen(1, 1), modules, &KNOWING, &[expected]);
}

pub fn separable() -> Options {
    let mut options = Options::new(Target::OpenGl);
    options.separable = true;
    options
}
