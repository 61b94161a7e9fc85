//! Comparisons at a level or with a bias, on hosts without `GL_EXT_texture_shadow_lod`.

use glslgen::builder::{Sampling, Type};
use glslgen::{Dimension, Stage, Target, TextureType};

use crate::harness::{self, Sampler, Shape};
use crate::scene::Scene;
use crate::shaders::{PLANE, Table};
use crate::texels::{depth_at, depths, striped_levels};

const EXTENSION: &str = "GL_EXT_texture_shadow_lod";
const CUBE: TextureType = TextureType::new(Dimension::Cube);

/// A direction, and the texel that it points at in a face of 16 by 16: x, y and the face.
const DIRECTIONS: [([f32; 3], [u32; 3]); 4] = [
    ([3.0, 0.5625, -1.6875], [12, 6, 0]),
    ([0.8125, -1.0, 0.9375], [14, 0, 3]),
    ([0.046875, 0.015625, -0.25], [6, 7, 5]),
    ([-1.0, -0.5625, 0.1875], [9, 12, 1]),
];

fn texels() -> Scene {
    Scene::new()
        .bind(0, depths(Shape::D2Array, [16, 8, 3], Sampler::NEAREST))
        .bind(1, depths(Shape::Cube, [16, 16, 6], Sampler::NEAREST))
        .bind(2, depths(Shape::CubeArray, [16, 16, 12], Sampler::NEAREST))
}

/// Passes only for the texel of a level that covers one of the first level.
fn only([x, y, layer]: [u32; 3], level: u32) -> Sampling {
    Sampling::new().compare(depth_at([x >> level, y >> level, layer, level]))
}

fn on_arrays_and_cubes() -> Table {
    Table::built(Stage::Fragment, |b, rows| {
        let (planes, cube) = (b.texture(0, PLANE.arrayed()), b.texture(1, CUBE));
        let at = b.mul(b.add(rows.pixel(), rows.floats([5.5, 2.5])), rows.floats([0.0625, 0.125]));
        let at = b.construct(Type::VEC3, [at, b.get(2.0)]);
        for (lod, level) in [(-2.0, 0), (0.0, 0), (0.25, 0), (1.0, 1), (1.75, 2), (1000.0, 3)] {
            for lod in [b.get(lod), rows.unknown(lod)] {
                rows.expect(b.sample(planes, at, only([5, 2, 2], level).lod(lod)), &[1.]);
            }
            for (direction, texel) in DIRECTIONS {
                let how = only(texel, level).lod(rows.unknown(lod));
                rows.expect(b.sample(cube, rows.floats(direction), how), &[1.]);
            }
        }
        rows.expect(b.sample(planes, at, only([5, 2, 2], 0).lod(1.0)), &[0.]);
        let offset = rows.ints([2, 1]);
        rows.expect(b.sample(planes, at, only([9, 4, 2], 1).lod(1.0).offset(offset)), &[1.]);
        rows.expect(b.sample(planes, at, only([5, 2, 2], 2).bias(rows.unknown(2.0))), &[1.]);
        rows.expect(b.sample(planes, at, only([9, 4, 2], 1).bias(1.0).offset(offset)), &[1.]);
    })
}

fn on_cube_arrays(stage: Stage, levels: &[u32]) -> Table {
    Table::built(stage, |b, rows| {
        for (&level, ([x, y, z], [s, t, face])) in
            levels.iter().flat_map(|it| DIRECTIONS.map(|d| (it, d)))
        {
            let how = only([s, t, face + 6], level).lod(level as f32);
            rows.expect(
                b.sample(b.texture(2, CUBE.arrayed()), rows.floats([x, y, z, 1.0]), how),
                &[1.],
            );
        }
    })
}

/// A level between two blends them.
fn between_levels() -> (Scene, Table) {
    let table = Table::built(Stage::Compute, |b, rows| {
        for (lod, share) in [(0.25, 0.25), (0.5, 0.5), (1.0, 1.0), (1.75, 0.25), (2.5, 0.5)] {
            let how = Sampling::new().compare(0.5).lod(rows.unknown(lod));
            rows.expect(b.sample(b.texture(0, PLANE.arrayed()), 0.4, how), &[share]);
            for (direction, _) in DIRECTIONS {
                rows.expect(b.sample(b.texture(1, CUBE), rows.floats(direction), how), &[share]);
            }
        }
    });
    let scene = Scene::new()
        .bind(0, striped_levels(Shape::D2Array, [16, 8, 2]))
        .bind(1, striped_levels(Shape::Cube, [16, 16, 6]));
    (scene, table)
}

#[test]
fn gradients_select_the_level() {
    texels().without(EXTENSION).check(&on_arrays_and_cubes());
    texels()
        .without(EXTENSION)
        .on(Target::Vulkan)
        .check(&on_cube_arrays(Stage::Compute, &[0, 1, 3]));
}

#[test]
fn gradients_blend_levels() {
    let (scene, table) = between_levels();
    // Mesa's logarithm is a line between powers of two.
    let tolerance = if harness::wants_hardware() { 0.01 } else { 0.05 };
    scene.without(EXTENSION).within(tolerance).check(&table);
}

#[test]
fn opengl_takes_a_cube_arrays_implicit_level_and_says_when_that_may_differ() {
    let scene = texels().without(EXTENSION).on(Target::OpenGl);
    scene.check(&on_cube_arrays(Stage::Compute, &[0]));
    let scene = scene.reporting(&["lod-approximated"]);
    scene.check(&on_cube_arrays(Stage::Fragment, &[0]));
    let shaders = scene.emit(&on_cube_arrays(Stage::Compute, &[1]).modules[0]);
    assert_eq!(crate::scene::codes(&shaders[0]), ["lod-approximated"]);
}

/// glslang 12 lacks the extension, so on Vulkan only the fallback runs.
#[test]
fn the_extension_gives_the_same() {
    let native = texels().on(Target::OpenGl);
    for table in [on_arrays_and_cubes(), on_cube_arrays(Stage::Compute, &[0, 1, 3])] {
        assert!(native.check(&table)[0].glsl().contains(EXTENSION));
    }
    let (scene, table) = between_levels();
    scene.on(Target::OpenGl).within(0.01).check(&table);
}
