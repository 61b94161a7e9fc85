//! Loads, stores and atomics under render scale.

use glslgen::Stage;

use crate::harness::{self, Format, Job, Resource, Shape, Texture};
use crate::scene::{Scene, fullscreen};
use crate::shaders::{Row, Table, glsl};
use crate::texels::numbered;

fn blank([width, height, layers]: [u32; 3]) -> Resource {
    let shape = if layers > 1 { Shape::D2Array } else { Shape::D2 };
    let texels = vec![0u32; (width * height * layers) as usize];
    Resource::StorageImage(Texture::new(shape, Format::R32ui, [width, height, layers], &texels))
}

#[test]
fn loads_and_sizes() {
    let declarations = "
        layout(binding = 0, rgba32f) readonly uniform image2DArray planes;
        layout(binding = 1, rgba32f) readonly uniform image3D volume;";
    let rows: &[Row<'_>] = &[
        ("imageLoad(planes, ivec3(3, 1, 2))", &[6., 2., 2., 0.]),
        ("imageSize(planes)", &[4., 2., 3.]),
        ("imageLoad(volume, ivec3(1)).xyz, imageSize(volume).x", &[1., 1., 1., 4.]),
    ];
    let scene = Scene::new()
        .bind(0, Resource::StorageImage(numbered(Shape::D2Array, [8, 4, 3], 1)))
        .bind(1, Resource::StorageImage(numbered(Shape::D3, [4; 3], 1)));
    scene.scaled(0, &[2.0]).scaled(1, &[2.0]).check(&Table::glsl(
        Stage::Compute,
        declarations,
        rows,
    ));
}

#[test]
fn stores_leave_no_texel_of_the_host_out() {
    let source = "
        layout(binding = 0, r32ui) writeonly uniform uimage2DArray planes;
        void main() {
            ivec2 at = ivec2(gl_WorkGroupID.xy);
            imageStore(planes, ivec3(at, 1), uvec4(1 + at.x + 10 * at.y));
        }";
    let module = glsl(harness::Stage::Compute, source);
    // Each of the host's columns and rows, as the guest's.
    for (scale, guests) in [(1.0, &[0, 1][..]), (1.5, &[0, 1, 1]), (-3.0, &[0, 0, 0, 1, 1, 1])] {
        let side = guests.len();
        let stored = guests.iter().flat_map(|y| guests.iter().map(move |x| 1 + x + 10 * y));
        let expected = Vec::from_iter(vec![0u32; side * side].into_iter().chain(stored));
        let scene = Scene::new().bind(0, blank([side as u32, side as u32, 2])).scaled(0, &[scale]);
        scene.run(&Job::compute([2, 2, 1]), &[&module], |ran| {
            assert_eq!(ran.read::<u32>(0), expected);
        });
    }
}

#[test]
fn a_smaller_image_takes_stores_but_none_from_outside() {
    let source = "
        layout(binding = 0, r32ui) uniform uimage2D plane;
        void main() {
            imageStore(plane, ivec2(2, 1), uvec4(7));
            imageStore(plane, ivec2(-1, 0), uvec4(9));
        }";
    let scene = Scene::new().bind(0, blank([2, 1, 1])).scaled(0, &[0.5]);
    scene.run(&Job::compute([1; 3]), &[&glsl(harness::Stage::Compute, source)], |ran| {
        assert_eq!(ran.read::<u32>(0), [0, 7]);
    });
}

#[test]
fn atomics_act_on_the_first_texel_or_on_the_pixels_own() {
    let source = "
        layout(binding = 0, r32ui) uniform uimage2D counts;
        void main() { imageAtomicAdd(counts, ivec2(1, 0), 1); }";
    let module = glsl(harness::Stage::Fragment, source);
    for (scale, expected) in [(2.0, [0, 0, 8, 0, 0, 0, 0, 0]), (-2.0, [0, 0, 2, 2, 0, 0, 2, 2])] {
        let scene = Scene::new().bind(0, blank([4, 2, 1])).scaled(0, &[scale]);
        scene.run(&Job::fullscreen(4, 2), &[fullscreen(), &module], |ran| {
            assert_eq!(ran.read::<u32>(0), expected);
        });
    }
}

#[test]
fn under_a_negative_scale_a_pixel_stores_only_its_own_texel() {
    let source = "
        layout(binding = 0, r32ui) uniform uimage2D plane;
        void main() { imageStore(plane, ivec2(1, 0), uvec4(7)); }";
    let module = glsl(harness::Stage::Fragment, source);
    for (scale, expected) in [(2.0, [0, 0, 7, 7, 0, 0, 7, 7]), (-2.0, [0, 0, 7, 0, 0, 0, 7, 0])] {
        let scene = Scene::new().bind(0, blank([4, 2, 1])).scaled(0, &[scale]);
        scene.run(&Job::fullscreen(1, 2), &[fullscreen(), &module], |ran| {
            assert_eq!(ran.read::<u32>(0), expected);
        });
    }
}
