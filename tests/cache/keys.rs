//! Each argument but the state is in the key.

use std::num::NonZeroU32;

use glslgen::builder::{Helpers, Type};
use glslgen::{
    Binding, BindingMap, Builder, Cache, EntryPoint, Host, Module, Options, Profile, Request,
    ResourceClass, ResourceId, SpirvCompiler, Stage, Target, Translator,
};

use crate::kit::*;

const SOURCE: &str = "glslgen 1
    uniform_buffer tint: f32x4 binding(4)
    output color: f32x4 location(0)
    entry fragment main interface(color) { color = tint }
    entry fragment other interface(color) { color = tint * tint }";

type Case<T> = (&'static str, T);

/// No case is served another's result, and in a later run each is served its own.
#[track_caller]
fn all_differ<T>(cases: &[Case<T>], make: impl Fn(&T, Option<&Cache>) -> Vec<u8>) {
    let folder = folder();
    for is_later in [false, true] {
        let cache = Cache::open(&folder).unwrap();
        for (done, (name, case)) in (1..).zip(cases) {
            assert!(make(case, Some(&cache)) == make(case, None), "{name}");
            assert_eq!(
                counts(&cache),
                if is_later { [done, 0, 0] } else { [0, done, 0] },
                "{name}"
            );
        }
    }
}

/// The same through each way to a shader or a pipeline.
fn differ_in_all_calls<T>(
    source: &[u8],
    cases: &[Case<T>],
    give: impl Fn(&T) -> (Translator, Request),
) {
    let module = translator().read(source).unwrap();
    for call in ["translate", "emit", "link", "insert", "insert_pipeline"] {
        println!("{call}");
        all_differ(cases, |case, cache| {
            let (t, request) = &mut give(case);
            match (call, cache) {
                ("translate", Some(it)) => it.translate(t, source, request).unwrap().to_bytes(),
                ("emit", Some(it)) => it.emit(t, &module, request).unwrap().to_bytes(),
                ("link", Some(it)) => whole(&it.link(t, [&module], request).unwrap()),
                ("insert", Some(it)) => (it.get(t, b"key", request))
                    .unwrap_or_else(|| it.insert(t, b"key", b"", &module, request).unwrap())
                    .to_bytes(),
                (_, Some(it)) => whole(&it.get_pipeline(t, b"key", request).unwrap_or_else(|| {
                    it.insert_pipeline(t, b"key", b"", [&module], request).unwrap()
                })),
                ("link" | "insert_pipeline", None) => whole(&t.link([&module], request).unwrap()),
                (_, None) => t.emit(&module, request).unwrap().to_bytes(),
            }
        });
    }
}

fn emit(module: &Module, cache: Option<&Cache>) -> Vec<u8> {
    let (t, request) = (&mut translator(), &Request::new());
    cache
        .map_or_else(|| translator().emit(module, request), |it| it.emit(t, module, request))
        .unwrap()
        .to_bytes()
}

#[test]
fn the_options() {
    let cases: &[Case<fn(&mut Options)>] = &[
        ("none", |_| {}),
        ("target", |it| it.target = Target::Vulkan),
        ("host", |it| it.host = Host::named("opengl-4.5").ok()),
        ("separable", |it| it.separable = true),
        ("loop guard", |it| it.loop_guard = NonZeroU32::new(1)),
        ("another loop guard", |it| it.loop_guard = NonZeroU32::new(2)),
        ("unguarded", |it| it.unguarded = true),
        ("source_comments", |it| it.source_comments = true),
        ("omit_names", |it| it.omit_names = true),
        ("omit_spacing", |it| it.omit_spacing = true),
        ("limits", |it| it.limits.call_depth = 9),
        ("allowed", |it| it.allow("store-dropped").unwrap()),
        ("another allowed", |it| it.allow("layer-dropped").unwrap()),
    ];
    differ_in_all_calls(SOURCE.as_bytes(), cases, |change| {
        let mut options = Options::default();
        change(&mut options);
        (Translator::new(options), Request::new())
    });
}

#[test]
fn the_host() {
    type Change = fn(Host) -> Host;
    let cases: &[Case<Change>] = &[
        ("none", |it| it),
        ("target", |_| Host::portable(Target::Vulkan)),
        ("profile", |it| it.with_profile(Profile::Compatibility)),
        ("extension", |it| it.without_extension("GL_ARB_shader_ballot")),
        ("feature", |it| it.with_feature("cube_arrays", false).unwrap()),
        ("quirk", |it| it.with_quirk("drops_stores_before_discard", true).unwrap()),
        ("subgroups", |it| it.with_subgroup_sizes(32, 32)),
        ("alignment", |it| it.with_storage_buffer_alignment(16)),
        ("subtexel bits", |it| it.with_subtexel_bits(4)),
        ("limits", |it| {
            let mut limits = it.limits().clone();
            limits.vertex_attributes = 16;
            it.with_limits(limits)
        }),
    ];
    differ_in_all_calls(SOURCE.as_bytes(), cases, |change| {
        let host = change(
            Host::portable(Target::OpenGl)
                .with_quirk("drops_stores_before_discard", false)
                .unwrap(),
        );
        (Translator::new(Options::for_host(host)), Request::new())
    });
}

#[test]
fn the_entry_point_the_specialisation_and_the_bindings() {
    let with_map = |fill: &dyn Fn(&mut BindingMap)| {
        let mut map = BindingMap::new();
        fill(&mut map);
        Request::new().bindings(map)
    };
    let class = ResourceClass::UniformBuffer;
    let (tint, at) = (ResourceId::slot(class, 0, 4), |slot| Binding::new(0, slot));
    let cases = [
        ("none", Request::new()),
        ("entry", Request::new().entry("main")),
        ("another entry", Request::new().entry("other")),
        ("stage", Request::new().stage(Stage::Fragment)),
        ("value", Request::new().specialize(0, 1)),
        ("another value", Request::new().specialize(0, 1 << 32 | 1)),
        ("another id", Request::new().specialize(1, 1)),
        ("place", with_map(&|it| it.place(tint, at(1)))),
        ("another place", with_map(&|it| it.place(tint, at(2)))),
        ("place in a stage", with_map(&|it| it.place(tint.in_stage(Stage::Vertex), at(2)))),
        ("another resource", with_map(&|it| it.place(ResourceId::SUPPORT, at(2)))),
        ("base", with_map(&|it| it.set_base(None, class, at(2)))),
        ("base of a stage", with_map(&|it| it.set_base(Stage::Vertex, class, at(2)))),
    ];
    differ_in_all_calls(SOURCE.as_bytes(), &cases, |request| (translator(), request.clone()));
}

#[test]
fn the_neighbours() {
    let vertex =
        |code| format!("glslgen 1\noutput a: f32x4 location(0)\nentry vertex main {{ {code} }}");
    let fragment = |code| {
        let varyings = "input a: f32x4 location(0)\noutput color: f32x4 location(0)";
        format!("glslgen 1\n{varyings}\nentry fragment main {{ {code} }}")
    };
    let interface = |text: String| {
        let module = translator().read(text.as_bytes()).unwrap();
        translator().interface(&module, &Request::new()).unwrap()
    };
    let (writes, reads) = ("a.x = 2.0; a.y = 3.0", "color = a");
    let next = [
        ("none", Request::new()),
        ("reads all", Request::new().next(interface(fragment(reads)))),
        ("reads x", Request::new().next(interface(fragment("color.x = a.x")))),
        ("reads y", Request::new().next(interface(fragment("color.x = a.y")))),
    ];
    let previous = [
        ("none", Request::new()),
        ("writes two", Request::new().previous(interface(vertex(writes)))),
        ("writes nothing", Request::new().previous(interface(vertex("")))),
    ];
    for (source, cases) in [(vertex(writes), &next[..]), (fragment(reads), &previous)] {
        differ_in_all_calls(source.as_bytes(), cases, |request| (translator(), request.clone()));
    }
}

fn helpers(name: &str, factor: u32) -> Helpers {
    Helpers::read(name, &format!("float scaled(float x) {{ return x * {factor}.0; }}")).unwrap()
}

#[test]
fn the_helpers_of_the_translator_and_of_whichever_read_the_module() {
    let source = b"glslgen 1\ninput x: f32 location(0)\noutput y: f32 location(0)
        entry fragment main { y = call scaled(x) }";
    let with = |file: &Helpers| {
        let mut translator = translator();
        translator.add_helpers(file);
        translator
    };
    let cases = [("one", helpers("a", 2)), ("text", helpers("a", 3)), ("name", helpers("b", 3))];
    all_differ(&cases, |file, cache| {
        let shader = match cache {
            Some(cache) => cache.translate(&mut with(file), source, &Request::new()),
            None => with(file).translate(source),
        };
        shader.unwrap().to_bytes()
    });
    all_differ(&cases, |file, cache| emit(&with(file).read(source).unwrap(), cache));
    differ_in_all_calls(SOURCE.as_bytes(), &cases, |file| (with(file), Request::new()));
}

#[test]
fn the_input_as_bytes_and_as_a_module() {
    let cases = [
        ("text", SOURCE.into()),
        ("a name", SOURCE.replace("tint", "tone").into()),
        ("positions", format!("\n{SOURCE}").into()),
        ("SPIR-V", example("lit.frag")),
        ("other SPIR-V", example("tonemap.frag")),
    ];
    all_differ::<Vec<u8>>(&cases, |source, cache| emit(&translator().read(source).unwrap(), cache));
    all_differ(&cases, |source, cache| {
        let shader = match cache {
            Some(cache) => cache.translate(&mut translator(), source, &Request::new()),
            None => translator().translate(source),
        };
        shader.unwrap().to_bytes()
    });
}

#[test]
fn all_that_a_builder_was_told() {
    fn output(b: &Builder, location: u32, factor: f32) {
        let product = b.mul(b.constant_memory(0, 0, Type::FLOAT), factor);
        b.set(b.output(location, Type::FLOAT), product);
    }
    fn call(b: &Builder, factor: u32) {
        b.add_helpers(&helpers("a", factor));
        b.set(b.output(0, Type::FLOAT), b.call_helper("scaled", &[1.0.into()]));
    }
    let cases: &[Case<fn(&Builder)>] = &[
        ("none", |b| output(b, 0, 2.0)),
        ("constant", |b| output(b, 0, 3.0)),
        ("location", |b| output(b, 1, 2.0)),
        ("position", |b| {
            b.at(8);
            output(b, 0, 2.0)
        }),
        ("tag", |b| {
            b.tag(ResourceClass::UniformBuffer, 0, 7);
            output(b, 0, 2.0)
        }),
        ("helper", |b| call(b, 2)),
        ("the helper's text", |b| call(b, 3)),
    ];
    all_differ(cases, |code, cache| {
        let b = Builder::new(Stage::Fragment);
        code(&b);
        emit(&b.finish().unwrap(), cache)
    });
}

#[test]
fn the_linked_stages_but_not_their_order() {
    let sources =
        [example("skinned.vert"), example("particles.vert"), example("lit.frag"), SOURCE.into()];
    let [skinned, particles, lit, text] = &sources.map(|it| translator().read(&it).unwrap());
    let stage = EntryPoint::new;
    let cases = [
        ("one", vec![stage(skinned)]),
        ("two", vec![stage(skinned), stage(lit)]),
        ("another fragment shader", vec![stage(skinned), stage(text)]),
        ("another vertex shader", vec![stage(particles), stage(text)]),
        ("a stage's entry", vec![stage(particles), stage(text).entry("other")]),
        ("a stage's value", vec![stage(particles).specialize(0, 1), stage(text)]),
        ("the other's value", vec![stage(particles), stage(text).specialize(0, 1)]),
    ];
    all_differ(&cases, |stages, cache| {
        let (t, stages, request) = (&mut translator(), stages.iter().cloned(), &Request::new());
        whole(&match cache {
            Some(cache) => cache.link(t, stages, request).unwrap(),
            None => t.link(stages, request).unwrap(),
        })
    });
    let folder = folder();
    let cache = Cache::open(&folder).unwrap();
    for stages in [[skinned, lit], [lit, skinned]] {
        cache.link(&mut translator(), stages, &Request::new()).unwrap();
    }
    assert_eq!(counts(&cache), [1, 1, 0]);
}

#[test]
fn the_shader_that_is_compiled() {
    let compiler = SpirvCompiler::new().unwrap();
    let empty = |stage| format!("glslgen 1\nentry {stage} main {{ }}").into_bytes();
    // The two have the same text.
    let layered = |minor| {
        let start = format!("glslgen 1\ndialect vulkan vulkan_minor({minor})");
        format!("{start}\nentry vertex main {{ gl_Layer = 1 }}").into_bytes()
    };
    let cases = [
        ("one", example("lit.frag")),
        ("text", example("tonemap.frag")),
        ("Vulkan 1.1", layered(1)),
        ("Vulkan 1.2", layered(2)),
        ("vertex", empty("vertex")),
        ("fragment", empty("fragment")),
    ];
    all_differ(&cases, |source, cache| {
        let shader = translator().translate(source).unwrap();
        let words =
            cache.map_or_else(|| compiler.compile(&shader), |it| it.compile(&compiler, &shader));
        words.unwrap().into_iter().flat_map(u32::to_le_bytes).collect()
    });
}
