//! Hosts that do not take `precise` well.

use glslgen::{Options, SupportBlock};

use crate::harness::{Compare, Format, Job, Resource, Sampler, Shape, Stage, Texture};
use crate::scaffold::*;
use crate::support::{TARGETS, run_with_support};

const SHADOWED: &str = "layout(binding = 0) uniform sampler2DShadow shadow;
    layout(location = 0) out vec4 color;
    void main() {
        precise float lit = texture(shadow, vec3(0.5, 0.5, gl_FragCoord.x / 2)) * 3 + gl_FragCoord.y;
        color = vec4(lit);
    }";

#[test]
fn precise_goes_only_beside_a_shadow_sample() {
    let depths = Texture::new(Shape::D2, Format::Depth32f, [1, 1, 1], &[0.5f32]);
    let job = Job::fullscreen(2, 1)
        .bind(0, Resource::Combined(depths, Sampler::NEAREST.compare(Compare::Less)));
    let unshadowed = SHADOWED.replace("sampler2DShadow", "sampler3D").replace(") * 3", ").x * 3");
    let [shadowed, unshadowed] =
        [SHADOWED, &unshadowed].map(|it| glsl(Stage::Fragment, &[], it).bytes());
    for target in TARGETS {
        assert!(emit(&shadowed, &Options::new(target)).glsl().contains("precise"));
        let options = suffering(target, &["rejects_precise_with_shadow_samples"]);
        let run = draw(&job, &shadowed, &options);
        assert!(!run.shaders[1].glsl().contains("precise"));
        assert_eq!(codes(&run.shaders[1]), ["precision-dropped"]);
        assert_eq!(run.pixels(), [[3.5; 4], [0.5; 4]]);

        let other = emit(&unshadowed, &options);
        assert!(other.glsl().contains("precise") && codes(&other).is_empty(), "{}", other.glsl());
    }
}

#[test]
fn an_invariant_position_stands_in_for_precise() {
    let vertex = "layout(location = 0) in vec4 corner;
        void main() { precise vec4 moved = corner * 2 + vec4(2, 0, 0, 0); gl_Position = moved; }";
    let fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }";
    let sources = [glsl(Stage::Vertex, &[], vertex), glsl(Stage::Fragment, &[], fragment)];
    for target in TARGETS {
        let plain = sources[0].translate(target);
        assert!(plain.glsl().contains("precise") && !plain.glsl().contains("invariant"));
        let options = suffering(target, &["runs_precise_slowly"]);
        let shaders = sources.iter().map(|it| emit(&it.bytes(), &options)).collect();
        // Mesa 22.3 warns of the member decoration that glslang, rightly, gives the position.
        let job = Job::fullscreen(2, 1).tolerate_warning("SpvDecorationInvariant");
        let run = run_with_support(&job, shaders, &SupportBlock::default());
        let text = run.shaders[0].glsl();
        assert!(!text.contains("precise") && text.contains("invariant gl_Position;"));
        assert_eq!([0, 1].map(|it| codes(&run.shaders[it])), [vec!["precision-dropped"], vec![]]);
        assert_eq!(run.pixels(), [[0.0; 4], [1.0; 4]]);
    }
}
