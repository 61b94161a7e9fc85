//! Hosts that differ from the portable one, and shaders that run on them.

use std::sync::LazyLock;

use glslgen::{ErrorKind, Host, Options, Request, Shader, SupportBlock, Target, Translator};

use crate::harness::{Job, Resource, Stage};
use crate::support::{Run, Spirv, TARGETS, run_with_support};

pub fn suffering(target: Target, quirks: &[&str]) -> Options {
    let add = |host: Host, quirk: &&str| host.with_quirk(quirk, true).unwrap();
    Options::for_host(quirks.iter().fold(Host::portable(target), add))
}

/// Extensions by their names, which start with `GL_`, and features by theirs.
pub fn lacking(target: Target, names: &[&str]) -> Options {
    let remove = |host: Host, name: &&str| match name.starts_with("GL_") {
        true => host.without_extension(name),
        false => host.with_feature(name, false).unwrap(),
    };
    Options::for_host(names.iter().fold(Host::portable(target), remove))
}

pub fn allowing(mut options: Options, code: &str) -> Options {
    options.allow(code).unwrap();
    options
}

/// Translates SPIR-V or text IR, and checks that what the passes leave can be read back.
#[track_caller]
pub fn emit(source: &[u8], options: &Options) -> Shader {
    let (mut translator, request) = (Translator::new(options.clone()), Request::new());
    let module = translator.read(source).unwrap_or_else(|error| panic!("{error}"));
    let shader = translator.emit(&module, &request).unwrap_or_else(|error| panic!("{error}"));
    let text = translator.emit_ir(&module, &request).unwrap();
    translator.read(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    shader
}

#[track_caller]
pub fn assert_refused(source: &[u8], options: &Options, parts: &[&str]) {
    let result = Translator::new(options.clone()).translate(source);
    let error = result.map(|shader| shader.glsl().to_owned()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    for part in parts {
        assert!(error.to_string().contains(part), "no {part:?} in: {error}");
    }
}

pub fn codes(shader: &Shader) -> Vec<&'static str> {
    shader.diagnostics().iter().map(|diagnostic| diagnostic.code()).collect()
}

/// `extensions` lack their `GL_`.
#[track_caller]
pub fn glsl(stage: Stage, extensions: &[&str], source: &str) -> Spirv {
    let header = extensions.iter().map(|name| format!("#extension GL_{name} : require\n"));
    Spirv::glsl_for("vulkan1.2", stage, &(String::from_iter(header) + source))
}

/// The module as it is and optimised.
pub fn forms(spirv: &Spirv) -> [Vec<u8>; 2] {
    spirv.plain_and_optimized().map(|spirv| spirv.bytes())
}

/// A compute shader with `i[]`, `o[]` and the invocation's `id`.
#[track_caller]
pub fn kernel(size: u32, extensions: &[&str], source: &str) -> Spirv {
    let source = format!(
        "#define id gl_LocalInvocationIndex
        layout(local_size_x = {size}) in;
        layout(binding = 0) buffer Input {{ uint i[]; }};
        layout(binding = 1) buffer Output {{ uint o[]; }};
        {source}"
    );
    glsl(Stage::Compute, extensions, &source)
}

pub fn kernel_job(input: &[u32], output_words: usize) -> Job {
    let output = Resource::storage(&vec![0u32; output_words]);
    Job::compute([1, 1, 1]).bind(0, Resource::storage(input)).bind(1, output)
}

#[track_caller]
pub fn dispatch(job: &Job, source: &[u8], options: &Options) -> Run {
    run_with_support(job, vec![emit(source, options)], &SupportBlock::default())
}

/// Runs a fragment shader behind a vertex shader that passes on the corner and the instance.
#[track_caller]
pub fn draw(job: &Job, fragment: &[u8], options: &Options) -> Run {
    static VERTEX: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let source = "layout(location = 0) in vec4 corner;
            layout(location = 0) flat out uint outNumber;
            void main() { gl_Position = corner; outNumber = gl_InstanceIndex + 1; }";
        glsl(Stage::Vertex, &[], source).bytes()
    });
    let shaders = vec![emit(&VERTEX, options), emit(fragment, options)];
    run_with_support(job, shaders, &SupportBlock::default())
}

/// Checks that the text has a faulty form without the flag and not with it, and that with it the
/// buffer at binding 1 gets these words on both drivers.
#[track_caller]
pub fn check_workaround(
    quirk: &str,
    sources: &[Vec<u8>],
    is_faulty: impl Fn(&str) -> bool,
    job: &Job,
    expected: &[u32],
) {
    for (source, target) in sources.iter().flat_map(|it| TARGETS.map(|target| (it, target))) {
        let healthy = Host::portable(target).with_quirk(quirk, false).unwrap();
        let plain = emit(source, &Options::for_host(healthy));
        assert!(is_faulty(plain.glsl()), "nothing to work around in\n{}", plain.glsl());
        let run = dispatch(job, source, &suffering(target, &[quirk]));
        assert!(!is_faulty(run.shaders[0].glsl()), "the faulty form is still there");
        assert_eq!(codes(&run.shaders[0]), codes(&plain));
        assert_eq!(run.read::<u32>(1), expected);
    }
}
