//! What gets a scale slot, and what is reported when there is none.

use glslgen::builder::{Sampling, Source, Type};
use glslgen::{Shader, Stage, Target, TextureId};

use crate::harness::{self, Resource};
use crate::scene::{Scene, codes};
use crate::shaders::{PLANE, Table, glsl, read};
use crate::support::Spirv;
use crate::texels::plane;

fn scaling() -> Scene {
    Scene::new().with(|state| state.render_scale = true)
}

fn slots(shader: &Shader) -> Vec<(&str, u32)> {
    shader.reflection().resources().filter_map(|it| Some((it.name(), it.scale_slot()?))).collect()
}

fn summing(declarations: &str, sum: &str) -> glslgen::Module {
    let source = format!(
        "#extension GL_EXT_nonuniform_qualifier : require
        {declarations}
        layout(location = 0) flat in int i;
        layout(location = 0) out vec4 color;
        void main() {{ color = {sum}; }}"
    );
    glsl(harness::Stage::Fragment, &source)
}

#[test]
fn traced_handles_and_their_arrays_and_choices_are_scaled() {
    let table = Table::built(Stage::Compute, |b, rows| {
        let word = |offset| b.get(b.constant_memory(1, offset, Type::UINT));
        let (how, at) = (Sampling::new(), rows.ints([1, 2]));
        let single = b.texture(Source::handle(word(b.get(0x100))), PLANE);
        rows.expect(b.fetch(single, at, how), &[2., 4., 0., 0.]);
        let offset = rows.unknown_ints([2, -1]);
        rows.expect(b.fetch(single, at, how.offset(offset)), &[6., 2., 0., 0.]);
        rows.expect(b.convert(b.texture_size(single, 0), Type::VEC3), &[6., 6., 1.]);
        let index = b.bit_and(b.as_uint(rows.unknown_int(1)), 1);
        let element = word(b.add(b.mul(index, 4), 0x200));
        rows.expect(b.fetch(b.texture(Source::handle(element), PLANE), at, how), &[4., 8., 0., 0.]);
        let chosen = b.select(b.equal(index, 1), word(b.get(0x104)), word(b.get(0x100)));
        rows.expect(b.fetch(b.texture(Source::handle(chosen), PLANE), at, how), &[5., 10., 0., 0.]);
    });
    let words = Vec::from_iter(0..0x4000u32);
    // lavapipe has no descriptor indexing.
    let scene =
        Scene::new().without("GL_EXT_nonuniform_qualifier").bind(1, Resource::uniform(&words));
    let scene = scene.bind(0x100, plane(12, 12)).bind(0x104, plane(12, 12));
    let scene = scene.bind_array(0x200, [plane(12, 12), plane(12, 12)]);
    scene.scaled(0x100, &[2.0]).scaled(0x104, &[5.0]).scaled(0x200, &[3.0, 4.0]).check(&table);
}

#[test]
fn only_what_counts_texels_has_a_slot_and_single_textures_come_first() {
    let module = summing(
        "layout(binding = 0) uniform sampler2D many[3];
        layout(binding = 3) uniform sampler2D sampled;
        layout(binding = 4) uniform sampler2D fetched;
        layout(binding = 4) uniform usampler2D same;",
        "texelFetch(many[i], ivec2(0), 0) + texture(sampled, vec2(0))
            + texelFetch(fetched, ivec2(0), 0) + texelFetch(same, ivec2(0), 0)",
    );
    for shader in scaling().emit(&module) {
        let mut found = slots(&shader);
        found.sort_unstable();
        assert_eq!(found, [("fetched", 0), ("many", 1), ("same", 0)]);
    }
    assert!(Scene::new().emit(&module).iter().all(|shader| slots(shader).is_empty()));
}

#[test]
fn what_is_past_the_last_slot_is_reported() {
    for (count, expected) in [(63, &[("one", 0), ("many", 1)][..]), (64, &[("one", 0)])] {
        let module = summing(
            &format!(
                "layout(binding = 0) uniform sampler2D one;
                layout(binding = 1) uniform sampler2D many[{count}];"
            ),
            "texelFetch(many[i], textureSize(one, 0), 0)",
        );
        for shader in scaling().emit(&module) {
            assert_eq!(slots(&shader), expected);
            assert_eq!(codes(&shader), ["texture-unscaled"][..2 - expected.len()]);
            assert!(shader.diagnostics().iter().all(|it| it.message().contains("\"many\"")));
        }
    }
}

#[test]
fn an_array_without_a_size_is_scaled_once_the_state_gives_its_length() {
    let module =
        summing("layout(binding = 0) uniform sampler2D all[];", "texelFetch(all[i], ivec2(0), 0)");
    assert_eq!(codes(&scaling().on(Target::Vulkan).emit(&module)[0]), ["texture-unscaled"]);
    let scene = scaling().with(|state| state.set_array_length(TextureId::texture(0, 0), 5));
    for shader in scene.emit(&module) {
        assert_eq!((slots(&shader), codes(&shader)), (vec![("all", 0)], vec![]));
    }
}

#[test]
fn an_untraced_handle_is_reported_if_its_texels_are_counted() {
    for fetches in [true, false] {
        let table = Table::built(Stage::Compute, |b, rows| {
            let texture = b.texture(Source::handle(b.as_uint(rows.unknown_int(1))), PLANE);
            let how = Sampling::new();
            let texel =
                if fetches { b.fetch(texture, 0, how) } else { b.sample(texture, 0.5, how) };
            rows.expect(texel, &[0.; 4]);
        });
        for shader in scaling().emit(&table.modules[0]) {
            let expected = ["handle-untraced", "texture-unscaled"];
            assert_eq!(codes(&shader), expected[..1 + usize::from(fetches)]);
        }
    }
}

#[test]
fn lengths_that_vulkan_can_specialise_and_textures_in_structs_are_reported() {
    let module = summing(
        "layout(constant_id = 0) const int count = 2;
        layout(binding = 0) uniform sampler2D some[count];",
        "texelFetch(some[i], ivec2(0), 0)",
    );
    assert_eq!(slots(&scaling().on(Target::OpenGl).emit(&module)[0]), [("some", 0)]);
    assert_eq!(codes(&scaling().on(Target::Vulkan).emit(&module)[0]), ["texture-unscaled"]);

    let source = "
        struct Material { sampler2D map; };
        layout(location = 0) uniform Material material;
        layout(location = 0) out vec4 color;
        void main() { color = texelFetch(material.map, ivec2(0), 0); }";
    let module = read(&Spirv::glsl_for("opengl4.5", harness::Stage::Fragment, source));
    assert_eq!(codes(&scaling().on(Target::OpenGl).emit(&module)[0]), ["texture-unscaled"]);
}
