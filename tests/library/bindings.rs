//! Bindings are a fixed function of the resource, so that stages translated apart agree.

use glslgen::{ErrorKind, Request, Shader, Target};

use crate::harness::Stage::{self, Compute, Fragment, Vertex};
use crate::support::Spirv;

/// The name, set and slot of each resource that has a binding, which the text must state too.
fn placed(shader: &Shader) -> Vec<(&str, u32, u32)> {
    let mut placed = Vec::new();
    for resource in shader.reflection().resources() {
        let Some(binding) = resource.binding() else { continue };
        let declares = |line: &&str| {
            line.starts_with("layout(")
                && line.split([' ', ';', '[']).any(|word| word == resource.glsl_name())
        };
        let line = shader.glsl().lines().find(declares).expect("a declaration");
        assert!(line.replace(')', ",").contains(&format!("binding = {},", binding.slot)), "{line}");
        placed.push((resource.name(), binding.set, binding.slot));
    }
    placed.sort();
    placed
}

fn in_several_sets() -> Spirv {
    let source = "
        layout(set = 0, binding = 3) uniform A { vec4 v; } a;
        layout(set = 2, binding = 1) uniform B { vec4 v; } b;
        layout(set = 0, binding = 4) buffer C { vec4 v; } c;
        layout(set = 2, binding = 2) buffer D { vec4 v; } d;
        layout(set = 1, binding = 5) uniform sampler2D e;
        layout(set = 3, binding = 0, r32f) uniform image2D f;
        layout(push_constant) uniform G { vec4 v; } g;
        void main() {
            d.v = a.v + b.v + c.v + texelFetch(e, ivec2(0), 0) + imageLoad(f, ivec2(0)) + g.v;
        }";
    Spirv::glsl(Compute, source)
}

#[test]
fn vulkan_keeps_sets_and_bindings() {
    let expected = [("a", 0, 3), ("b", 2, 1), ("c", 0, 4), ("d", 2, 2), ("e", 1, 5), ("f", 3, 0)];
    assert_eq!(placed(&in_several_sets().translate(Target::Vulkan)), expected);
}

#[test]
fn opengl_keeps_set_0_and_offsets_the_others() {
    let shader = in_several_sets().translate(Target::OpenGl);
    let slots = [("a", 3), ("b", 33), ("c", 4), ("d", 18), ("e", 21), ("f", 0), ("g", 64)];
    assert_eq!(placed(&shader), slots.map(|(name, slot)| (name, 0, slot)));
    // Drivers may have only 8 image units, so the image cannot be offset.
    let [moved] = shader.diagnostics() else { panic!("{:?}", shader.diagnostics()) };
    assert!(moved.code() == "binding-moved" && moved.message().contains("\"f\""));
}

#[test]
fn a_further_sampler_takes_a_unit_that_no_other_stage_does() {
    let source = "
        layout(binding = 2) uniform texture2D map;
        layout(binding = 0) uniform sampler sharp;
        layout(binding = 1) uniform sampler soft;
        layout(location = 0) out vec4 color;
        void main() {
            color = textureLod(sampler2D(map, sharp), vec2(0), 0)
                + textureLod(sampler2D(map, soft), vec2(0), 0);
        }";
    let units = |stage: Stage| {
        let shader = Spirv::glsl(stage, source).translate(Target::OpenGl);
        assert_eq!(shader.diagnostics(), []);
        Vec::from_iter(placed(&shader).iter().map(|it| it.2))
    };
    assert_eq!((units(Fragment), units(Vertex)), (vec![2, 64], vec![2, 74]));
}

#[test]
fn an_array_does_not_overlap_the_next_binding() {
    let source = "
        layout(binding = 0) uniform sampler2D many[3];
        layout(binding = 1) uniform sampler2D one;
        layout(location = 0) out vec4 color;
        void main() { color = texture(many[1], vec2(0)) + texture(one, vec2(0)); }";
    let shader = Spirv::glsl(Fragment, source).translate(Target::OpenGl);
    let [(_, _, many), (_, _, one)] = placed(&shader)[..] else { panic!("{}", shader.glsl()) };
    assert!(!(many..many + 3).contains(&one), "{}", shader.glsl());
    assert_eq!(Vec::from_iter(shader.diagnostics().iter().map(|it| it.code())), ["binding-moved"]);
}

#[test]
fn two_views_of_one_buffer_share_its_binding() {
    let source = "
        layout(binding = 1) buffer Floats { float v[]; } floats;
        layout(binding = 1) buffer Words { uint v[]; } words;
        void main() { floats.v[0] = 1.0; words.v[1] = 1; }";
    let shader = Spirv::glsl(Compute, source).translate(Target::OpenGl);
    assert_eq!(placed(&shader), [("floats", 0, 1), ("words", 0, 1)]);
    assert_eq!(shader.diagnostics(), []);
}

#[test]
fn opengl_classes_that_share_a_number_are_separated_on_vulkan() {
    let source = "
        layout(binding = 0) uniform Block { vec2 uv; } block;
        layout(binding = 0) uniform sampler2D map;
        layout(location = 0) out vec4 color;
        void main() { color = texture(map, block.uv); }";
    let spirv = Spirv::glsl_for("opengl4.5", Fragment, source);
    assert_eq!(placed(&spirv.translate(Target::OpenGl)), [("block", 0, 0), ("map", 0, 0)]);
    let shader = spirv.translate(Target::Vulkan);
    let placed = placed(&shader);
    assert_ne!(placed[0].2, placed[1].2);
    assert_eq!(shader.diagnostics()[0].code(), "binding-moved");
}

#[test]
fn more_textures_than_units_are_refused() {
    let source = "
        layout(binding = 0) uniform sampler2D maps[1000];
        layout(location = 0) out vec4 color;
        void main() { color = texture(maps[999], vec2(0)); }";
    let spirv = Spirv::glsl(Fragment, source);
    let error = spirv.try_translate(Target::OpenGl, &Request::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().contains("maps"), "{error}");
    assert_eq!(placed(&spirv.translate(Target::Vulkan)), [("maps", 0, 0)]);
}
