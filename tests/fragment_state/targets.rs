//! The types of colour targets, BGRA, and the second source.

use glslgen::builder::{Builder, Type};
use glslgen::{
    AlphaTest, ColorType, Comparison, Host, Options, PipelineState, Request, Setting, Target,
};

use crate::harness::{Blend, Format, Job};
use crate::scene::{Scene, codes, fragment, state};
use crate::support::{Source, TARGETS};

const TYPES: [(ColorType, Format); 3] = [
    (ColorType::Float, Format::Rgba32f),
    (ColorType::Int, Format::Rgba32i),
    (ColorType::Uint, Format::Rgba32ui),
];

fn typed(types: &[ColorType]) -> PipelineState {
    state(|it| {
        it.color_targets.iter_mut().zip(types).for_each(|(target, &ty)| target.ty = Some(ty))
    })
}

#[test]
fn each_declared_type_gives_its_bits_to_each_target() {
    let shader = fragment(
        "layout(location = 0) out vec4 f; layout(location = 1) out ivec4 i; layout(location = 2) out uvec4 u;
         void twice(inout vec4 v) { v *= 2; }
         void main() {
             f = vec4(0.5, -1, 1.5, 2); twice(f);
             i = floatBitsToInt(f); u = uvec4(i);
             if (gl_FragCoord.x < 1) return;
             u.y = 0;
         }",
    );
    let bits = [1.0, -2.0, 3.0, 4.0].map(f32::to_bits);
    for shader in shader.plain_and_optimized() {
        for (ty, format) in TYPES {
            let job = Job::fullscreen(1, 1).color_targets(&[format; 3]);
            for run in Scene::new(job, typed(&[ty; 3])).draw(&shader) {
                assert_eq!([0, 1, 2].map(|at| run.color::<[u32; 4]>(at)[0]), [bits; 3]);
            }
        }
    }
}

#[test]
fn a_guests_integers_survive_a_float_output() {
    let words = [1, 0x7f80_0001, 0xffff_ffff, 0x8000_0000u32];
    let b = Builder::new(glslgen::Stage::Fragment);
    let color = b.output(0, Type::VEC4);
    for (index, word) in (0..).zip(words) {
        b.set(b.element(color, index), b.as_float(word));
    }
    let job = Job::fullscreen(1, 1).color_targets(&[Format::Rgba32ui]);
    for run in Scene::new(job, typed(&[ColorType::Uint])).draw(&b.finish().unwrap()) {
        assert_eq!(run.color::<[u32; 4]>(0), [words]);
    }
}

#[test]
fn each_element_of_an_array_has_its_own_target() {
    let shader = fragment(
        "layout(location = 0) out vec3 colors[8]; layout(location = 1, component = 3) out float a;
         void main() { for (int i = 0; i < 8 * gl_FragCoord.w; i++) colors[i] = vec3(i, 10, 20); a = 30; }",
    );
    let targets: [_; 8] = std::array::from_fn(|at| TYPES[at % 3]);
    let mut state = typed(&targets.map(|it| it.0));
    state.color_targets.iter_mut().for_each(|target| target.bgra = Setting::InBlock);
    let mut scene = Scene::new(Job::fullscreen(1, 1).color_targets(&targets.map(|it| it.1)), state);
    scene.block.bgra_targets = 0b1000_0110;
    for run in scene.draw(&shader) {
        for at in 0..8 {
            let expected = if [1, 2, 7].contains(&at) {
                [20.0, 10.0, at as f32]
            } else {
                [at as f32, 10.0, 20.0]
            };
            assert_eq!(run.color::<f32>(at)[..3], expected);
        }
        assert_eq!(run.color::<f32>(1)[3], 30.0);
    }
}

#[test]
fn red_and_blue_change_places_in_any_shape_of_output() {
    let cases: [(&str, &[f32]); 6] = [
        ("out vec4 c; void main() { c = vec4(1, 2, 0, 4); c.b = c.r + 2; }", &[3.0, 2.0, 1.0, 4.0]),
        ("out vec3 c[1]; void main() { c[0] = vec3(1, 2, 3); }", &[3.0, 2.0, 1.0]),
        ("out vec2 c; void main() { c = vec2(1, 2); }", &[0.0, 2.0, 1.0]),
        ("out float c; void main() { c = 1; }", &[0.0, 0.0, 1.0]),
        (
            "out vec2 rg; layout(location = 0, component = 2) out vec2 ba;
             void main() { rg = vec2(1, 2); ba = vec2(3, 4); }",
            &[3.0, 2.0, 1.0, 4.0],
        ),
        (
            "layout(component = 3) out float a; layout(location = 0) out vec3 c;
             void main() { a = 4; c = vec3(1, 2, 3); }",
            &[3.0, 2.0, 1.0, 4.0],
        ),
    ];
    for (source, expected) in cases {
        let shader = fragment(&format!("layout(location = 0) {source}"));
        for bgra in [Setting::Fixed(true), Setting::InBlock] {
            let mut scene =
                Scene::new(Job::fullscreen(1, 1), state(|it| it.color_targets[0].bgra = bgra));
            scene.block.bgra_targets = (bgra == Setting::InBlock).into();
            for run in scene.draw(&shader) {
                assert_eq!(run.pixels()[0][..expected.len()], *expected);
            }
        }
    }
}

#[test]
fn output_1_becomes_the_second_source() {
    let sources = [
        "layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;
         void main() { a = vec4(1, 2, 3, 4); b = vec4(0, 0.25, 0.5, 0.125); }",
        "layout(location = 0) out vec4 a; layout(location = 1) out uvec4 b;
         void main() { a = vec4(1, 2, 3, 4); b = floatBitsToUint(vec4(0, 0.25, 0.5, 0.125)); }",
        "layout(location = 0) out vec4 c[2];
         void main() { c = vec4[](vec4(1, 2, 3, 4), vec4(0, 0.25, 0.5, 0.125)); }",
        "layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;
         void main() { a = vec4(1, 2, 3, 4); b = vec4(0, 0.25, 0.5, 0.125); }",
    ];
    let job = Job::fullscreen(1, 1).clear_color([80.0; 4]).blend(Blend::DualSource);
    for shader in sources.map(fragment) {
        for (bgra, expected) in [(false, [1.0, 22.0, 43.0, 14.0]), (true, [43.0, 22.0, 1.0, 14.0])]
        {
            let state = state(|it| {
                (it.dual_source_blend, it.color_targets[0].bgra) = (true, bgra.into());
                // Neither concerns the second source.
                it.color_targets[1].ty = Some(ColorType::Int);
                it.alpha_test = Some(AlphaTest::new(Comparison::Greater, 1.0));
            });
            for run in Scene::new(job.clone(), state).draw(&shader) {
                assert_eq!(run.pixels(), [expected]);
            }
        }
    }
}

#[test]
fn a_third_output_beside_two_sources_is_a_loss_that_must_be_allowed() {
    let shader = fragment(
        "layout(location = 0) out vec4 a; layout(location = 1) out vec4 b; layout(location = 2) out vec4 c;
         void main() { c = vec4(0.5); a = c; b = c; }",
    );
    let job = Job::fullscreen(1, 1).clear_color([4.0; 4]).blend(Blend::DualSource);
    let mut scene = Scene::new(job, state(|it| it.dual_source_blend = true));
    let error = shader.try_emit(&Options::default(), &Request::new().state(scene.state.clone()));
    assert!(error.unwrap_err().to_string().contains("output 2 is lost; allow store-dropped"));
    scene.options = |target| {
        let mut options = Options::new(target);
        options.allow("store-dropped").unwrap();
        options
    };
    for run in scene.draw(&shader) {
        assert_eq!(run.pixels(), [[2.5; 4]]);
        assert_eq!(codes(&run.shaders[1]), ["store-dropped"]);
    }
}

#[test]
fn halves_are_tested_and_swapped_but_have_no_bits_for_integers() {
    let text = "glslgen 1
        output color: f16x4 location(0)
        entry fragment main { color = convert(f32x4(1.0, 2.0, 3.0, gl_FragCoord.x)):f16x4 }";
    let mut state = typed(&[ColorType::Float]);
    state.color_targets[0].bgra = true.into();
    state.alpha_test = Some(AlphaTest::new(Comparison::Greater, 1.0));
    let (options, request) = (Options::default(), Request::new().state(state));
    let vertex = "glslgen 1\ninput p: f32x4 location(0)\nentry vertex main { gl_Position = p }";
    // lavapipe has no 16-bit outputs.
    crate::support::compile(&text.emit(&Options::new(Target::Vulkan), &request));
    let shaders = [vertex, text].map(|it| it.emit(&options, &request));
    let run = crate::support::run_shaders(&Job::fullscreen(2, 1), shaders.into());
    assert_eq!(run.pixels(), [[0.0; 4], [3.0, 2.0, 1.0, 1.5]]);

    let error = text.try_emit(&options, &Request::new().state(typed(&[ColorType::Uint])));
    assert!(error.unwrap_err().to_string().contains("colour target 0 another type than \"color\""));
}

fn corrupting(target: Target) -> Options {
    Options::for_host(
        Host::portable(target).with_quirk("corrupts_undeclared_targets", true).unwrap(),
    )
}

#[test]
fn a_host_that_corrupts_undeclared_targets_gets_all_eight_outputs() {
    let shader =
        fragment("layout(location = 2) out vec4 c[2]; void main() { c[0] = c[1] = vec4(1); }");
    let job =
        Job::fullscreen(1, 1).color_targets(&[Format::Rgba32f; 8]).color_target(0, Format::Rgba32i);
    let mut scene = Scene::new(job, typed(&[ColorType::Int]));
    scene.options = corrupting;
    for run in scene.draw(&shader) {
        assert_eq!([run.color::<f32>(2), run.color(3)], [[1.0; 4]; 2]);
        let outputs = run.shaders[1].reflection().outputs();
        let mut declared =
            Vec::from_iter(outputs.map(|it| (it.location().unwrap(), it.glsl_type())));
        declared.sort();
        assert_eq!(
            declared,
            [0, 1, 2, 4, 5, 6, 7].map(|at| (at, if at == 0 { "ivec4" } else { "vec4" }))
        );
    }
}

#[test]
fn dual_source_blending_leaves_no_room_for_further_outputs() {
    let one = "layout(location = 0) out vec4 a; void main() { a = vec4(1); }";
    let two = one.replace("void", "layout(location = 0, index = 1) out vec4 b; void");
    for target in TARGETS {
        for (source, is_dual, count) in [(one, true, 1), (&two, false, 2)] {
            let request = Request::new().state(state(|it| it.dual_source_blend = is_dual));
            let shader = fragment(source).emit(&corrupting(target), &request);
            assert_eq!(shader.reflection().outputs().count(), count);
        }
    }
}

#[test]
fn outputs_that_no_targets_could_hold_are_refused() {
    let cases = [(9, "not fixed at 8 or less"), (200, "do not fit 8 colour targets")];
    for (length, message) in cases {
        let text =
            format!("glslgen 1\noutput c: f32x4[{length}] location(0)\nentry fragment main {{}}");
        let request = Request::new().state(typed(&[ColorType::Int]));
        let error = text.try_emit(&Options::default(), &request).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
