//! Hosts without descriptor indexing, and without functions for textures that have no sampler.

use glslgen::{Stage, Target, TextureId};

use crate::harness::{self, Job, Resource, Sampler, Shape};
use crate::scene::{Key, Scene};
use crate::shaders::{Row, Table, glsl};
use crate::texels::numbered;

const INDEXING: &str = "GL_EXT_nonuniform_qualifier";
const SAMPLERLESS: &str = "GL_EXT_samplerless_texture_functions";

fn square(side: u32) -> Resource {
    Resource::Texture(numbered(Shape::D2, [side, side, 1], 1))
}

#[test]
fn arrays_without_a_size_take_the_states_length_and_each_pixel_its_element() {
    let source = "
        #extension GL_EXT_nonuniform_qualifier : require
        #extension GL_EXT_samplerless_texture_functions : require
        layout(binding = 0) uniform texture2D maps[];
        layout(binding = 1) uniform sampler filters[];
        layout(location = 0) in vec4 corner;
        layout(location = 0) out vec4 color;
        void main() {
            int i = int(corner.x * 2 + 2), map = i / 2 + 1;
            float sampled = texture(nonuniformEXT(sampler2D(maps[nonuniformEXT(map)],
                filters[nonuniformEXT(i % 2)])), vec2(0.5625)).x;
            color = vec4(sampled, textureSize(maps[nonuniformEXT(map)], 0).x,
                texelFetch(maps[nonuniformEXT(map)], ivec2(1), 0).x, 0);
        }";
    let vertex = "
        layout(location = 0) in vec4 given; layout(location = 0) out vec4 corner;
        void main() { gl_Position = corner = given; }";
    let modules = [glsl(harness::Stage::Vertex, vertex), glsl(harness::Stage::Fragment, source)];
    let scene = Scene::new().without(INDEXING);
    scene.assert_refused(&modules[1], &["\"maps\"", "without a size", "length in the state"]);
    let scene = scene
        .with(|state| state.set_array_length(TextureId::texture(0, 0), 3))
        .with(|state| state.set_array_length(TextureId::texture(0, 1), 2))
        .bind_array(0, [2, 4, 12].map(square))
        .bind_array(1, [Sampler::NEAREST, Sampler::LINEAR].map(Resource::Sampler));
    let (job, modules) = (Job::fullscreen(4, 1), modules.each_ref());
    scene.run(&job, &modules, |ran| {
        let expected =
            [[2., 4., 1., 0.], [1.75, 4., 1., 0.], [6., 12., 1., 0.], [6.25, 12., 1., 0.]];
        assert_eq!(ran.run.pixels(), expected);
        assert!(!ran.run.shaders[1].glsl().contains(INDEXING));
    });
    scene.scaled(0, &[1.0, 2.0, 3.0]).run(&job, &modules, |ran| {
        let expected = [[2., 2., 2., 0.], [1.75, 2., 2., 0.], [6., 4., 3., 0.], [6.25, 4., 3., 0.]];
        assert_eq!(ran.run.pixels(), expected);
    });
}

#[test]
fn a_fetch_borrows_a_sampler_or_gets_one() {
    let declarations = "
        #extension GL_EXT_samplerless_texture_functions : require
        layout(binding = 0) uniform texture2D plane;
        layout(binding = 1) uniform sampler filters[2];
        vec2 size(texture2D it) { return textureSize(it, 0); }";
    let rows: &[Row<'_>] = &[
        ("texelFetch(plane, ivec2(3, 1), 0)", &[3., 1., 0., 0.]),
        ("size(plane), textureQueryLevels(plane)", &[4., 4., 1.]),
        ("textureLod(sampler2D(plane, filters[1]), vec2(0.5), 0.0).x", &[1.5]),
    ];
    let samplers = [Sampler::NEAREST, Sampler::LINEAR].map(Resource::Sampler);
    let scene = Scene::new().bind(0, square(4)).bind_array(1, samplers.clone());
    let lacking = scene.clone().without(SAMPLERLESS).bind_array(Key::MAX, samplers);
    let table = Table::glsl(Stage::Compute, declarations, rows);
    scene.check(&table);
    let mut shaders = lacking.check(&table);
    let alone = Table::glsl(Stage::Compute, declarations, &rows[..2]);
    shaders.extend(lacking.on(Target::Vulkan).reporting(&["binding-moved"]).check(&alone));
    assert!(shaders.iter().all(|shader| !shader.glsl().contains(SAMPLERLESS)));
}
