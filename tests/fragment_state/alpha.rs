//! The alpha test, the dither, and early tests.

use glslgen::builder::{Builder, Type};
use glslgen::{AlphaTest, ColorType, Comparison, Options, PipelineState, Request, Setting, Target};

use crate::harness::{Compare, Format, Job, Resource, Stage};
use crate::scene::{Scene, codes, fragment, lane, state};
use crate::support::{Source, Spirv};

const INPUT: &str = "layout(binding = 0, std430) readonly buffer In { float alphas[]; };
    #define ALPHA alphas[int(gl_FragCoord.x)]\n";
const PLAIN: &str =
    "layout(location = 0) out vec4 color; void main() { color = vec4(1, 0, 0, ALPHA); }";

fn with_alphas(source: &str) -> Spirv {
    fragment(&format!("{INPUT}{source}"))
}

fn row(alphas: &[f32]) -> Job {
    Job::fullscreen(alphas.len() as u32, 1).bind(0, Resource::storage(alphas))
}

fn testing(compare: Comparison, reference: impl Into<Setting<f32>>) -> PipelineState {
    state(|it| it.alpha_test = Some(AlphaTest::new(compare, reference)))
}

fn above_half() -> PipelineState {
    testing(Comparison::Greater, 0.5)
}

#[test]
fn each_comparison_keeps_what_rust_does() {
    type Passes = fn(&f32, &f32) -> bool;
    let comparisons: [(_, Passes); 8] = [
        (Comparison::Never, |_, _| false),
        (Comparison::Less, f32::lt),
        (Comparison::Equal, f32::eq),
        (Comparison::LessEqual, f32::le),
        (Comparison::Greater, f32::gt),
        (Comparison::NotEqual, f32::ne),
        (Comparison::GreaterEqual, f32::ge),
        (Comparison::Always, |_, _| true),
    ];
    let alphas = [-1.0, 0.25, 0.5, 0.5f32.next_up(), 2.0, f32::INFINITY, f32::NAN];
    let shader = with_alphas(PLAIN);
    for (compare, passes) in comparisons {
        for reference in [0.5, f32::NAN] {
            for setting in [Setting::Fixed(reference), Setting::InBlock] {
                let mut scene = Scene::new(row(&alphas), testing(compare, setting));
                scene.block.alpha_reference =
                    if setting == Setting::InBlock { reference } else { 9.0 };
                let kept = alphas.map(|alpha| f32::from(passes(&alpha, &reference)));
                for run in scene.draw(&shader) {
                    assert_eq!(lane(run.pixels(), 0), kept, "{compare:?} {setting:?} {reference}");
                    assert!(codes(&run.shaders[1]).is_empty());
                }
            }
        }
    }
}

#[test]
fn the_last_alpha_counts_however_it_was_written() {
    let sources = [
        "layout(location = 0) out vec4 color;
         void main() {
             color = vec4(1, 0, 0, 0.75);
             for (int i = 0; i < 4; i++) if (gl_FragCoord.x < i) { color.a = ALPHA; return; }
             color.a = 0;
         }",
        "layout(location = 0) out vec4 color;
         void paint(out vec4 c) { c = vec4(1); }
         void fade() { color.a *= ALPHA; if (color.a < 0) discard; }
         void main() { paint(color); fade(); }",
        "layout(location = 0) out vec4 colors[2];
         void main() { for (int i = 0; i < alphas.length(); i++) colors[i] = vec4(1, 0, 0, i == 0 ? ALPHA : 1 - ALPHA); }",
        "layout(location = 0) out vec2 rg; layout(location = 0, component = 2) out vec2 ba;
         void main() { rg = vec2(1); ba = vec2(1, ALPHA); }",
        "layout(location = 0) out vec3 rgb; layout(location = 0, component = 3) out float a;
         void main() { rgb = vec3(1); a = ALPHA; }",
    ];
    for source in sources {
        let targets = if source.contains("colors") { 2 } else { 1 };
        let job = row(&[0.25, 0.75]).color_targets(&[Format::Rgba32f; 2][..targets]);
        for shader in with_alphas(source).plain_and_optimized() {
            for run in Scene::new(job.clone(), above_half()).draw(&shader) {
                assert_eq!(lane(run.pixels(), 0), [0.0, 1.0]);
            }
        }
    }
}

#[test]
fn text_and_built_modules_are_tested_too() {
    let text = "glslgen 1
        output color: f32x4 location(0)
        entry fragment main { color = f32x4(gl_FragCoord.x - 0.25) }";
    let b = Builder::new(glslgen::Stage::Fragment);
    let x = b.element(b.builtin_input(glslgen::builder::Builtin::FragmentCoordinate), 0);
    let (color, register) = (b.output(0, Type::VEC4), b.register());
    b.set(register, b.sub(x, 0.25));
    (0..4).for_each(|index| b.set(b.element(color, index), register));
    let scene = Scene::new(Job::fullscreen(2, 1), above_half());
    for run in scene.draw(text).iter().chain(&scene.draw(&b.finish().unwrap())) {
        assert_eq!(run.pixels(), [[0.0; 4], [1.25; 4]]);
    }
}

#[test]
fn a_shader_that_always_discards_stays_valid() {
    let shader = fragment("layout(location = 0) out vec4 c; void main() { c = vec4(1); discard; }");
    for run in Scene::new(Job::fullscreen(1, 1), above_half()).draw(&shader) {
        assert_eq!(run.pixels(), [[0.0; 4]]);
    }
}

#[test]
fn a_missing_alpha_is_one() {
    let shader = fragment("layout(location = 0) out vec3 color; void main() { color = vec3(1); }");
    for (compare, red) in [(Comparison::Equal, 1.0), (Comparison::Less, 0.0)] {
        for run in Scene::new(Job::fullscreen(1, 1), testing(compare, 1.0)).draw(&shader) {
            assert_eq!(lane(run.pixels(), 0), [red]);
            assert_eq!(codes(&run.shaders[1]), ["alpha-assumed"]);
        }
    }
}

#[test]
fn the_targets_type_decides_whether_there_is_a_test() {
    let bits = with_alphas(
        "layout(location = 0) out uvec4 color;
         void main() { color = floatBitsToUint(vec4(1, 0, 0, ALPHA)); }",
    );
    let (job, mut state) = (row(&[0.25, 0.75]), above_half());
    let integers = job.clone().color_targets(&[Format::Rgba32ui]);
    let untyped = Scene::new(integers.clone(), state.clone()).draw(&bits);
    state.color_targets[0].ty = Some(ColorType::Uint);
    let typed = Scene::new(integers, state.clone()).draw(&with_alphas(PLAIN));
    for run in untyped.iter().chain(&typed) {
        assert_eq!(lane(run.pixels(), 0), [1.0, 1.0]);
        assert_eq!(codes(&run.shaders[1]), ["state-ignored"]);
    }
    state.color_targets[0].ty = Some(ColorType::Float);
    for run in Scene::new(job, state).draw(&bits) {
        assert_eq!(lane(run.pixels(), 0), [0.0, 1.0]);
    }
}

#[test]
fn a_dropped_fragment_still_gives_derivatives_and_stores() {
    let shader = with_alphas(
        "#extension GL_EXT_demote_to_helper_invocation : require
         layout(binding = 1, std430) buffer Out { uint ran[]; };
         layout(location = 0) out vec4 color;
         void main() {
             color.a = ALPHA;
             if (gl_FragCoord.x > 3) demote;
             color.rgb = vec3(dFdx(gl_FragCoord.x * 3));
             ran[int(gl_FragCoord.x)] = 1;
             if (color.a < 0.5) return;
             color.r += 1;
         }",
    );
    let job = row(&[0.25, 0.75, 0.75, 0.75]).bind(1, Resource::storage(&[0u32; 4]));
    for (state, reds) in
        [(above_half(), [0.0, 4.0, 4.0, 0.0]), (testing(Comparison::Never, 0.0), [0.0; 4])]
    {
        for run in Scene::new(job.clone(), state).draw(&shader) {
            assert_eq!(lane(run.pixels(), 0), reds);
            assert_eq!(run.read::<u32>(1), [1, 1, 1, 0]);
        }
    }
}

/// Mesa has no interlock, so this is only compiled.
#[test]
fn the_test_follows_the_critical_section() {
    let shader = fragment(
        "#extension GL_ARB_fragment_shader_interlock : require
         layout(binding = 0) coherent buffer B { float sum; };
         layout(location = 0) out vec4 color;
         void main() {
             beginInvocationInterlockARB();
             color = vec4(sum += 1);
             endInvocationInterlockARB();
             if (color.a > 4) return;
             color.a = 0;
         }",
    );
    let request = Request::new().state(above_half());
    let shader =
        [Target::OpenGl, Target::Vulkan].map(|it| shader.emit(&Options::new(it), &request));
    crate::harness::glslang::check(Stage::Fragment, shader[0].glsl()).unwrap();
    crate::support::compile(&shader[1]);
    for text in shader.iter().map(|it| it.glsl()) {
        let end = text.rfind("endInvocationInterlockARB()").unwrap();
        assert!(end < text.find("discard").unwrap(), "{text}");
    }
}

#[test]
fn early_tests_write_depth_before_the_alpha_test() {
    let shader = with_alphas(PLAIN);
    for early_z in [false, true] {
        let job = row(&[0.25, 0.75]).depth(Compare::Always, 1.0);
        let state = state(|it| (it.alpha_test, it.early_z) = (above_half().alpha_test, early_z));
        for run in Scene::new(job, state).draw(&shader) {
            assert_eq!(lane(run.pixels(), 0), [0.0, 1.0]);
            assert_eq!(Vec::from_iter(run.depths().iter().map(|&it| it < 1.0)), [early_z, true]);
            assert_eq!(codes(&run.shaders[1]), ["tested-early"][..early_z.into()]);
        }
    }
}

#[test]
fn early_tests_keep_hidden_fragments_from_running() {
    let shader = fragment(
        "layout(binding = 0) buffer B { uint runs; };
         void main() { atomicAdd(runs, 1u); gl_FragDepth = 0.5; }",
    );
    let job = Job::fullscreen(2, 1).color_targets(&[]).depth(Compare::Less, 0.0);
    for (early_z, runs) in [(false, 2), (true, 0)] {
        let job = job.clone().bind(0, Resource::storage(&[0u32]));
        for run in Scene::new(job, state(|it| it.early_z = early_z)).draw(&shader) {
            assert_eq!(run.read::<u32>(0), [runs]);
            assert_eq!(codes(&run.shaders[1]), ["tested-early"][..early_z.into()]);
        }
    }
}

#[test]
fn the_dither_keeps_a_pattern_of_the_guests_pixels() {
    const MASKS: [u32; 8] = [0, 1, 1, 9, 9, 11, 11, 15];
    let alphas = [-1.0, 0.1, 0.125, 0.3, 0.375, 0.6, 0.625, 0.8, 0.875, 1.0, 7.0, f32::NAN];
    let shader = with_alphas(&PLAIN.replace("ALPHA", "alphas[int(gl_FragCoord.x) / 2]"));
    for (scale, is_flipped) in [(1, false), (1, true), (2, false), (3, true)] {
        let (width, height) = (2 * alphas.len() * scale, 2 * scale);
        let state = state(|it| {
            (it.alpha_to_coverage_dither, it.render_scale) = (true, scale > 1);
            it.flip_origin = is_flipped.then_some(2.0.into());
        });
        let mut scene = Scene::new(row(&alphas).target(width as u32, height as u32), state);
        scene.block.render_scale = scale as f32;
        let kept = Vec::from_iter((0..width * height).map(|at| {
            let (x, y) = (at % width / scale, (at / width / scale) ^ usize::from(is_flipped));
            let mask = MASKS[((alphas[x / 2] * 8.0) as usize).min(7)];
            (mask >> (x % 2 + 2 * y) & 1) as f32
        }));
        for run in scene.draw(&shader) {
            assert_eq!(lane(run.pixels(), 0), kept, "scale {scale}");
        }
    }
}
