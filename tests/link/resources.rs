//! Resources of several stages, and what a renderer learns of them.

use glslgen::ResourceKind::{CombinedTexture, StorageBuffer, UniformBuffer};
use glslgen::{
    Binding, BindingMap, Pipeline, Request, ResourceClass, ResourceId, ScalarKind, Stage, Target,
};

use crate::harness::Stage::{Fragment, Vertex};
use crate::harness::{Format, Job, Resource, Sampler, Shape, Slot, Texture, opengl};
use crate::kit::*;
use crate::support::{self, TARGETS};

/// Binds what `contents` gives for each resource's name, where the reflection has it.
fn bound(pipeline: &Pipeline, contents: impl Fn(Stage, &str) -> Resource) -> Job {
    let mut job = Job::fullscreen(1, 1);
    for shader in pipeline.shaders() {
        for resource in shader.reflection().resources() {
            let at = resource.binding().unwrap();
            job = job.bind(
                Slot::new(at.set, at.slot, at.slot),
                contents(shader.stage(), resource.name()),
            );
        }
    }
    job
}

fn texel(value: f32) -> Resource {
    let texture = Texture::new(Shape::D2, Format::Rgba32f, [1, 1, 1], &[[value; 4]]);
    Resource::Combined(texture, Sampler::NEAREST)
}

#[test]
fn the_layout_has_each_binding_once_with_its_stages() {
    let stages = [
        vertex(
            "layout(binding = 0) uniform Scene { vec4 shift; }; layout(set = 1, binding = 3) uniform sampler2D maps[2];
            layout(set = 2, binding = 0) uniform Dead { vec4 dead; }; layout(location = 0) out vec4 unread;
            layout(push_constant) uniform Pushed { layout(offset = 16) vec3 more; };",
            "gl_Position += shift + textureLod(maps[1], more.xy, 0); unread = dead;",
        ),
        fragment(
            "layout(binding = 0) uniform Scene { vec4 tint; }; layout(binding = 1) buffer Data { vec4 data; };
            layout(set = 1, binding = 3) uniform sampler2D maps[4];
            layout(push_constant) uniform Pushed { layout(offset = 32) float gain; };",
            "gain * tint + data + texture(maps[3], vec2(0))",
        ),
    ];
    let linked = link(Target::Vulkan, &stages, &Request::new());
    let bindings = linked
        .bindings()
        .iter()
        .map(|it| (it.binding.set, it.binding.slot, it.kind, it.count, it.stages));
    let expected = [
        (0, 0, UniformBuffer, Some(1), 0x11),
        (0, 1, StorageBuffer, Some(1), 0x10),
        (1, 3, CombinedTexture, Some(4), 0x11),
    ];
    assert_eq!(Vec::from_iter(bindings), expected);
    let ranges = linked.push_constant_ranges().iter().map(|it| (it.offset, it.size, it.stages));
    assert_eq!(Vec::from_iter(ranges), [(16, 12, 0x1), (32, 4, 0x10)]);
}

#[test]
fn vertex_inputs_are_listed_by_location() {
    let writer = vertex(
        "layout(location = 1) in mat2x3 frame; layout(location = 3) in uvec2 ids; layout(location = 4) in float dead;
        layout(location = 5) in int low; layout(location = 5, component = 2) in int high; layout(location = 0) out float unread;",
        "gl_Position.xyz += frame * vec2(ids) + low + high; unread = dead;",
    );
    let linked = link(Target::Vulkan, &[writer], &Request::new());
    let inputs =
        linked.vertex_inputs().iter().map(|it| (it.location, it.scalar_kind, it.component_count));
    use ScalarKind::*;
    assert_eq!(
        Vec::from_iter(inputs),
        [(0, Float, 4), (1, Float, 3), (2, Float, 3), (3, Uint, 2), (5, Int, 3)]
    );
    let names = linked.vertex_inputs().iter().map(|it| &*it.name);
    assert_eq!(Vec::from_iter(names)[1..], ["frame", "frame", "ids", "low"]);
}

#[test]
fn blocks_of_one_name_stay_apart_unless_they_are_one() {
    let blocks = |binding: u32, ty: &str| {
        format!(
            "layout(binding = 0) uniform Common {{ float common_; }};
            layout(binding = {binding}) uniform Own {{ {ty} own; }} block;
            layout(binding = {}) uniform Other{binding} {{ float member; }};",
            binding + 1
        )
    };
    let sum = "common_ + block.own.x + member";
    let writer = format!(
        "{CORNER} {} layout(location = 0) out float a; void main() {{ gl_Position = corner; a = {sum}; }}",
        blocks(1, "vec2")
    );
    let reader = format!(
        "{COLOR} {} layout(location = 0) in float a; void main() {{ color = vec4(a, {sum}, 0, 1); }}",
        blocks(3, "vec4")
    );
    let stages = [glsl_for_opengl(Vertex, &writer), glsl_for_opengl(Fragment, &reader)];
    let job = (0..5).fold(Job::fullscreen(1, 1), |job, slot| {
        job.bind(slot, Resource::uniform(&[(1 << slot) as f32; 4]))
    });
    check_ways(&job, &stages, &[Way::Linked], &[[7.0, 25.0, 0.0, 1.0]]);
    let linked = link(Target::OpenGl, &stages, &Request::new());
    let names = linked.shaders()[0].reflection().resources().map(|it| it.glsl_name());
    assert_eq!(Vec::from_iter(names), ["Common", "Own_vert", "Other1_vert"]);
}

#[test]
fn uniforms_meet_by_location_whatever_their_names() {
    let stages = [
        glsl_for_opengl(
            Vertex,
            "layout(location = 0) uniform vec4 a; layout(location = 1) uniform float b;
            void main() { gl_Position = a * b; }",
        ),
        glsl_for_opengl(
            Fragment,
            &format!(
                "{COLOR} layout(location = 0) uniform vec4 b; layout(location = 2) uniform int a;
                void main() {{ color = a * b; }}"
            ),
        ),
    ];
    let linked = link(Target::OpenGl, &stages, &Request::new());
    let texts = Vec::from_iter(linked.shaders().iter().map(|it| (support::stage(it), it.glsl())));
    opengl::link(&texts).unwrap_or_else(|log| panic!("{log}\n{texts:?}"));
}

#[test]
fn different_resources_never_share_a_binding() {
    // A guest's slot 0 and SPIR-V's binding 0 have the same usual binding on both APIs.
    let guest = ir("input corner: f32x4 location(0)
        output value: f32 location(0)
        entry vertex main { gl_Position = corner; value = bytes(constant, 0, 0):f32 }");
    let reader = fragment(
        "layout(binding = 0) uniform Own { float own; }; layout(location = 0) in float a;",
        "vec4(a, own, 0, 1)",
    );
    let stages = [guest, reader];
    let mut map = BindingMap::new();
    map.place(
        ResourceId::slot(ResourceClass::UniformBuffer, 0, 0).in_stage(Stage::Fragment),
        Binding::new(0, 0),
    );
    for target in TARGETS {
        for request in [Request::new(), Request::new().bindings(map.clone())] {
            let linked = link(target, &stages, &request);
            assert_eq!(linked.bindings().len(), 2);
            assert_eq!(Vec::from_iter(linked.shaders().iter().flat_map(codes)), ["binding-moved"]);
            let job =
                bound(&linked, |stage, _| Resource::uniform(&[stage as u32 as f32 + 2.0; 16384]));
            assert_pixels(&job, linked.into_shaders(), &[[2.0, 6.0, 0.0, 1.0]]);
        }
    }
}

#[test]
fn sets_that_flatten_to_one_unit_and_classes_that_share_a_number_are_parted() {
    let sampled = "gl_Position = corner; a = textureLod(first, vec2(0), 0).x;";
    let writer = |at: &str| {
        format!(
            "{CORNER} layout({at}) uniform sampler2D first; layout(location = 0) out float a; void main() {{ {sampled} }}"
        )
    };
    let reader = |second: &str, value: &str| {
        format!(
            "{COLOR} {second} layout(location = 0) in float a; void main() {{ color = vec4(a, {value}, 0, 1); }}"
        )
    };
    let flattened = [
        glsl(Vertex, &writer("set = 1, binding = 0")),
        glsl(
            Fragment,
            &reader("layout(binding = 16) uniform sampler2D second;", "texture(second, vec2(0)).x"),
        ),
    ];
    let by_class = [
        glsl_for_opengl(Vertex, &writer("binding = 0")),
        glsl_for_opengl(
            Fragment,
            &reader("layout(binding = 0) uniform Block { float value; };", "value"),
        ),
    ];
    for (target, stages) in [(Target::OpenGl, flattened), (Target::Vulkan, by_class)] {
        let linked = link(target, &stages, &Request::new());
        let job = bound(&linked, |_, name| match name {
            "first" => texel(2.0),
            "second" => texel(3.0),
            _ => Resource::uniform(&[3f32; 4]),
        });
        assert_pixels(&job, linked.into_shaders(), &[[2.0, 3.0, 0.0, 1.0]]);
    }
}
