//! Text without names or spacing means the same.

use std::fs;

use glslgen::builder::Helpers;
use glslgen::{Options, Request, ResourceKind, Shader, Target, Translator};

use crate::harness::Stage::{Compute, Fragment, Vertex};
use crate::harness::{Format, Job, Resource, Sampler, Shape, Slot, Texture, opengl};
use crate::kit::*;
use crate::support::{self, Source, Spirv, TARGETS};

pub fn bare(target: Target) -> Options {
    let mut options = Options::new(target);
    (options.omit_names, options.omit_spacing) = (true, true);
    options
}

/// The instructions of the shader's SPIR-V, but for `OpName` and `OpMemberName`.
pub fn nameless_code(words: &[u32]) -> Vec<&[u32]> {
    let (mut rest, mut code) = (&words[5..], Vec::new());
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at(first as usize >> 16);
        code.extend((!matches!(first & 0xffff, 5 | 6)).then_some(instruction));
    }
    code
}

#[test]
fn the_examples_compile_to_the_same_code() {
    let paths = fs::read_dir(EXAMPLES).unwrap().map(|entry| entry.unwrap().path());
    let binaries =
        paths.filter(|path| path.extension().unwrap() == "spv").map(|it| fs::read(it).unwrap());
    for bytes in binaries.chain([GUEST.to_vec()]) {
        let translate = |options| Translator::new(options).translate(&bytes).unwrap();
        let (usual, small) =
            (translate(Options::new(Target::Vulkan)), translate(bare(Target::Vulkan)));
        let words = [&usual, &small].map(support::compile);
        assert!(nameless_code(&words[0]) == nameless_code(&words[1]), "{}", small.glsl());
        for line in small.glsl().lines() {
            assert!(!line.is_empty() && !line.starts_with(' ') && !line.contains(" = "), "{line}");
        }
        let small = translate(bare(Target::OpenGl));
        opengl::compile(support::stage(&small), small.glsl()).unwrap();
    }
}

#[test]
fn no_name_is_left_and_the_values_are_the_same() {
    let source = "struct ownPair { int ownFirst; int ownSecond; };
        layout(binding = 0) buffer ownData { int ownResults[4]; };
        layout(binding = 1) uniform ownBlock { ownPair ownGiven; } ownInstance;
        layout(constant_id = 0) const int ownConstant = 5;
        shared int ownShared;
        int ownGlobal;
        int ownFunction(int ownParameter) { return ownParameter - -ownGlobal; }
        void main() {
            ownPair ownLocal = ownInstance.ownGiven;
            ownGlobal = ownShared = ownLocal.ownSecond;
            ownResults[0] = ownFunction(ownLocal.ownFirst);
            ownResults[1] = ownLocal.ownFirst + - -ownShared % ownConstant;
            ownResults[2] = int(ownLocal.ownFirst < -ownShared || ownShared >> 1 >= 3);
            ownResults[3] = int(1e-3 * ownShared + 1e+3);
        }";
    let job = Job::compute([1, 1, 1])
        .bind(0, Resource::storage(&[0; 4]))
        .bind(1, Resource::uniform(&[10, 7, 0, 0]));
    for spirv in [Spirv::glsl(Compute, source), Spirv::glsl_for("opengl4.5", Compute, source)] {
        for target in TARGETS {
            let shader = spirv.emit(&bare(target), &Request::new());
            assert!(!shader.glsl().contains("own"), "{}", shader.glsl());
            let names = Vec::from_iter(shader.reflection().resources().map(|it| it.name()));
            assert_eq!(names, ["ownData", "ownInstance"]);
            assert_eq!(support::run_shaders(&job, vec![shader]).read::<i32>(0), [17, 12, 1, 1000]);
        }
    }
}

/// Binds by the source's names, from reflection alone.
fn bound(shaders: &[Shader]) -> Job {
    let resources = shaders
        .iter()
        .flat_map(|it| it.reflection().resources().map(move |resource| (it, resource)));
    let (mut job, mut taken) = (Job::fullscreen(1, 1), Vec::new());
    for (shader, resource) in resources {
        assert!(shader.glsl().contains(resource.glsl_name()));
        let (at, value) = (resource.binding().unwrap(), resource.name().len() as f32);
        let texture = Texture::new(Shape::D2, Format::Rgba32f, [1, 1, 1], &[[value; 4]]);
        let contents = match resource.kind() {
            ResourceKind::CombinedTexture => Resource::Combined(texture, Sampler::NEAREST),
            ResourceKind::StorageBuffer => Resource::storage(&[value; 4]),
            _ => Resource::uniform(&[value; 4]),
        };
        if !taken.contains(&at) {
            taken.push(at);
            job = job.bind(Slot::new(at.set, at.slot, at.slot), contents);
        }
    }
    job
}

#[test]
fn stages_link_and_draw_whether_or_not_they_know_each_other() {
    // Binding 0 has two declarations, which must not come by one name.
    let vertex = "layout(location = 0) in vec4 corner; layout(location = 1) out vec2 passed;
        layout(binding = 0) uniform One { vec2 x; } a; layout(binding = 1) uniform sampler2D bb;
        void main() { gl_Position = corner; passed = vec2(a.x.x, textureLod(bb, vec2(0), 0).x); }";
    let fragment = "layout(location = 1) in vec2 passed; layout(location = 0) out vec4 color;
        layout(binding = 0) uniform Two { vec4 y; } c; layout(binding = 1) uniform sampler2D bb;
        layout(binding = 2) readonly buffer Three { float z; };
        void main() { color = vec4(passed, c.y.x + z, texture(bb, vec2(0)).x); }";
    for (environment, target) in [
        ("vulkan1.1", Target::Vulkan),
        ("vulkan1.1", Target::OpenGl),
        ("opengl4.5", Target::OpenGl),
    ] {
        let mut translator = Translator::new(bare(target));
        let modules = [(Vertex, vertex), (Fragment, fragment)].map(|(stage, source)| {
            translator.read(&Spirv::glsl_for(environment, stage, source).bytes()).unwrap()
        });
        let apart =
            Vec::from_iter(modules.iter().map(|it| translator.emit(it, &Request::new()).unwrap()));
        for shaders in [apart, translator.link(&modules, &Request::new()).unwrap().into_shaders()] {
            assert_eq!(
                support::run_shaders(&bound(&shaders), shaders).pixels(),
                [[1.0, 2.0, 6.0, 2.0]]
            );
        }
    }
}

#[test]
fn what_opengl_finds_by_name_keeps_it() {
    let common = "struct Light { vec4 tint; }; layout(location = 0) uniform Light light;
        layout(binding = 0) uniform atomic_uint count;";
    let vertex = format!(
        "struct Other {{ vec4 at; }}; layout(location = 4) uniform Other other; {common}
        void main() {{ gl_Position = other.at * light.tint * atomicCounter(count); }}"
    );
    let fragment = format!(
        "{common} layout(location = 0) out vec4 color; void main() {{ color = light.tint * atomicCounter(count); }}"
    );
    let shaders = [(Vertex, vertex), (Fragment, fragment)].map(|(stage, source)| {
        Spirv::glsl_for("opengl4.5", stage, &source).emit(&bare(Target::OpenGl), &Request::new())
    });
    let text = shaders[1].glsl();
    assert!(
        text.contains("light.tint") && text.contains(" count;") && !text.contains("color"),
        "{text}"
    );
    opengl::link(&shaders.each_ref().map(|it| (support::stage(it), it.glsl()))).unwrap();
}

#[test]
fn a_users_helper_survives_without_its_spacing() {
    let file = "/* Two\n lines. */\nuint mixed(uint x) { // Why.
        uint/**/y = x - - 1u; y = y + ++ x; y += 0x1e + 1;
    #ifdef GL_NOTHING /* a\n b */
        y = 0u;
    #endif
        return y / /* half */ 2u; }";
    let text = "glslgen 1\nstorage_buffer data: u32 binding(0)\nentry compute main workgroup(1) { data = call mixed(data) }";
    for target in TARGETS {
        let mut translator = Translator::new(bare(target));
        translator.add_helpers(&Helpers::read("a.glsl", file).unwrap());
        let shader = translator.translate(text.as_bytes()).unwrap();
        assert!(!shader.glsl().contains("Why") && !shader.glsl().contains("Two"));
        let at = shader.reflection().resources().next().unwrap().binding().unwrap();
        let slot = Slot::new(at.set, at.slot, at.slot);
        let job = Job::compute([1, 1, 1]).bind(slot, Resource::storage(&[10u32]));
        assert_eq!(
            support::run_shaders(&job, vec![shader]).read::<u32>(slot),
            [(11 + 11 + 31) / 2]
        );
    }
}
