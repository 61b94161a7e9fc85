//! A shader depends on the keys that can change its text, and on no other.

use glslgen::{
    AlphaTest, ColorType, Comparison, Options, PipelineState, Request, Setting, Translator,
};

use crate::scene::{fragment, state};
use crate::support::{Source, TARGETS};

const ALPHA: &str = "alpha_test alpha_to_coverage_dither color_targets";

/// Shaders, and their keys under the default state.
fn cases() -> Vec<(String, String)> {
    let at = |location: u32, value: &str| {
        format!("layout(location = {location}) out vec4 c; void main() {{ c = vec4({value}); }}")
    };
    let input = |declaration: &str| format!("layout(location = 0) {declaration} v; {}", at(2, "v"));
    let cases = [
        ("void main() {}".into(), "early_z"),
        ("layout(early_fragment_tests) in; void main() {}".into(), ""),
        (at(0, "1"), &format!("{ALPHA} early_z")[..]),
        (at(1, "1"), "color_targets dual_source_blend early_z"),
        (at(2, "gl_FragCoord.zw, gl_PointCoord.xx"), "color_targets early_z"),
        (at(2, "gl_FragCoord.x"), "color_targets early_z render_scale"),
        (at(2, "gl_FragCoord"), "color_targets early_z flip_origin render_scale"),
        (at(2, "dFdx(gl_FragCoord.z)"), "color_targets early_z"),
        (at(2, "dFdy(gl_FragCoord.z)"), "color_targets early_z flip_origin"),
        (at(2, "gl_SamplePosition.y"), "color_targets early_z flip_origin"),
        (input("in float"), "back_colors color_targets early_z flat_shading"),
        (input("flat in float"), "back_colors color_targets early_z"),
    ]
    .map(|(source, keys): (String, &str)| (source, keys.to_owned()));
    cases.into()
}

fn changes() -> [(&'static str, PipelineState); 9] {
    [
        (
            "alpha_test",
            state(|it| it.alpha_test = Some(AlphaTest::new(Comparison::Less, Setting::InBlock))),
        ),
        ("alpha_to_coverage_dither", state(|it| it.alpha_to_coverage_dither = true)),
        ("back_colors", state(|it| it.back_colors = [(0, 1)].into())),
        (
            "color_targets",
            state(|it| it.color_targets.iter_mut().for_each(|it| it.ty = Some(ColorType::Int))),
        ),
        ("dual_source_blend", state(|it| it.dual_source_blend = true)),
        ("early_z", state(|it| it.early_z = true)),
        ("flat_shading", state(|it| it.flat_shading = [0].into())),
        ("flip_origin", state(|it| it.flip_origin = Some(Setting::InBlock))),
        ("render_scale", state(|it| it.render_scale = true)),
    ]
}

#[test]
fn a_key_is_listed_exactly_if_it_changes_the_text() {
    for (source, expected) in cases() {
        let spirv = fragment(&source);
        for options in TARGETS.map(Options::new) {
            let plain = spirv.emit(&options, &Request::new());
            let mut keys = Vec::from_iter(plain.state_dependencies().keys());
            keys.sort_unstable();
            assert_eq!(keys.join(" "), expected, "{source}");
            for (key, state) in changes() {
                let matches = plain.state_dependencies().matches(&state);
                let changed = spirv.emit(&options, &Request::new().state(state));
                assert_eq!(changed.glsl() == plain.glsl(), matches, "{key} for {source}");
            }
        }
    }
}

#[test]
fn only_the_targets_that_are_declared_matter() {
    let spirv =
        fragment("layout(location = 2) out vec4 c[2]; void main() { c[0] = c[1] = vec4(1); }");
    let shader = spirv.emit(&Options::default(), &Request::new());
    for location in 0..8 {
        let state = state(|it| it.color_targets[location].bgra = true.into());
        assert_eq!(shader.state_dependencies().matches(&state), !(2..4).contains(&location));
    }
}

#[test]
fn what_the_passes_leave_reads_back_as_text() {
    let mut translator = Translator::new(Options::default());
    for (source, _) in cases() {
        let module = translator.read(&fragment(&source).bytes()).unwrap();
        for (key, state) in changes() {
            let text = translator.emit_ir(&module, &Request::new().state(state)).unwrap();
            if let Err(error) = translator.translate(text.as_bytes()) {
                panic!("{key}: {error}\n{text}");
            }
        }
    }
}
