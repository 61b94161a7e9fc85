//! What cannot be one pipeline is refused, with both stages named.

use glslgen::{Module, Options, Request, Stage, Target, Translator};

use crate::harness::Stage::{Compute, Fragment, Geometry, Vertex};
use crate::kit::*;
use crate::support::TARGETS;
use crate::tessellation::pair_with_modes;

#[track_caller]
fn assert_refused(target: Target, modules: &[Module], parts: &[&str]) {
    let message = refusal(target, modules);
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn floats_do_not_feed_integers_or_doubles() {
    let writer = vertex("layout(location = 3) out vec2 given;", "given = corner.xy;");
    for (ty, name) in [("ivec2", "i32x2"), ("dvec2", "f64x2")] {
        let reader =
            fragment(&format!("layout(location = 3) flat in {ty} taken;"), "vec4(taken.x)");
        let stages = [writer.clone(), reader];
        let parts =
            ["vertex shader", "fragment shader", "x of location 3", "f32x2 \"given\"", name];
        TARGETS.into_iter().for_each(|target| assert_refused(target, &stages, &parts));
        for way in [Way::WithBoth, Way::WithNext] {
            let error = try_emit(&Options::default(), &stages, &Request::new(), way).unwrap_err();
            assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error}");
        }
    }
}

#[test]
fn types_may_differ_where_nothing_passes() {
    let stages = [
        vertex("layout(location = 0) out vec2 given;", "given = corner.xy;"),
        fragment("layout(location = 0, component = 2) flat in ivec2 taken;", "taken.xyxy"),
    ];
    check(&stages, [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn sets_of_stages_that_are_no_pipeline() {
    let (first, last) = (vertex("", ""), fragment("", "vec4(1)"));
    let compute = glsl(Compute, "void main() {}");
    let [control, _] = pair_with_modes("vulkan", "vertices(3)", "");
    let cases: [(&[&Module], &[&str]); 5] = [
        (&[], &["no stages"]),
        (&[&first, &last, &first], &["a vertex shader cannot follow a vertex shader"]),
        (&[&compute, &last], &["compute shader", "fragment shader"]),
        (&[&first, &control, &last], &["control shader", "fragment shader", "evaluation shader"]),
        (&[&first, &control], &["vertex and tessellation control shaders", "evaluation shader"]),
    ];
    for (modules, parts) in cases {
        assert_refused(Target::OpenGl, &Vec::from_iter(modules.iter().copied().cloned()), parts);
    }
    for lone in [first.clone(), last.clone(), compute, control] {
        assert_eq!(link(Target::Vulkan, &[lone], &Request::new()).shaders().len(), 1);
    }
    let mut translator = Translator::new(Options::default());
    let backwards = Request::new().next(translator.interface(&first, &Request::new()).unwrap());
    let error = translator.emit(&last, &backwards).unwrap_err().to_string();
    assert!(error.contains("a vertex shader cannot follow a fragment shader"), "{error}");
}

#[test]
fn modes_that_contradict_each_other() {
    let stages = pair_with_modes("vulkan", "vertices(3) input(quads)", "input(triangles)");
    assert_refused(
        Target::Vulkan,
        &stages,
        &["control shader", "evaluation shader", "quads", "triangles"],
    );
    let stages = pair_with_modes("vulkan", "vertices(3)", "");
    assert_refused(Target::Vulkan, &stages, &["evaluation shader", "domain"]);
    let [control, evaluation] =
        pair_with_modes("vulkan", "vertices(3) point_mode", "input(triangles)");
    let lines =
        glsl(Geometry, "layout(lines) in; layout(points, max_vertices = 1) out; void main() {}");
    let parts = ["evaluation shader gives points", "geometry shader takes lines"];
    assert_refused(Target::OpenGl, &[control, evaluation, lines], &parts);
}

#[test]
fn two_kinds_of_descriptor_on_one_binding() {
    let stages = [
        vertex(
            "layout(set = 1, binding = 2) uniform Scene { vec4 shift; };",
            "gl_Position += shift;",
        ),
        fragment(
            "layout(set = 1, binding = 2) uniform sampler2D image;",
            "texture(image, vec2(0))",
        ),
    ];
    let parts =
        ["vertex shader's", "\"Scene\"", "fragment shader's", "\"image\"", "set 1 binding 2"];
    assert_refused(Target::Vulkan, &stages, &parts);
    assert_eq!(link(Target::OpenGl, &stages, &Request::new()).bindings().len(), 2);
}

#[test]
fn two_types_of_uniform_at_one_location() {
    let stages = [
        glsl_for_opengl(
            Vertex,
            "layout(location = 1) uniform vec4 a; void main() { gl_Position = a; }",
        ),
        glsl_for_opengl(
            Fragment,
            &format!(
                "{COLOR} layout(location = 1) uniform int b; void main() {{ color = vec4(b); }}"
            ),
        ),
    ];
    assert_refused(Target::OpenGl, &stages, &["vertex shader's", "fragment shader's", "location"]);
}

#[test]
fn a_stages_own_error_says_which_stage_it_is_in() {
    let unsized_array = "\n#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform sampler2D images[];";
    let source = format!(
        "{unsized_array} {COLOR} void main() {{ color = texture(images[int(gl_FragCoord.x)], vec2(0)); }}"
    );
    let stages = [vertex("", ""), glsl(Fragment, &source)];
    let error = Translator::new(Options::default()).link(&stages, &Request::new()).unwrap_err();
    assert_eq!(error.stage(), Some(Stage::Fragment));
    assert!(error.to_string().starts_with("in the fragment shader: "), "{error}");
}

#[test]
fn a_location_that_no_driver_has_is_refused() {
    let writer = ir("output far: f32 location(100)\nentry vertex main { far = 1.0 }");
    assert_refused(Target::OpenGl, &[writer], &["\"far\"", "64 locations"]);
}
