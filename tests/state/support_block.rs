//! The support block has one layout in the text, the reflection and the bytes.

use glslgen::{Options, Request, ResourceKind, Stage as ShaderStage, SupportBlock};

use crate::harness::{Job, Resource, Slot, Stage, opengl};
use crate::scaffold::{FORWARD, state};
use crate::support::{Source, Spirv, TARGETS};

/// Users keep buffers with this layout, so a later version can only add to it.
const VERSION_1: &[(&str, u32)] = &[
    ("ySign", 0),
    ("yDirection", 4),
    ("viewportSize", 8),
    ("pointSizeRange", 16),
    ("pointSize", 24),
    ("alphaReference", 28),
    ("targetHeight", 32),
    ("renderScale", 36),
    ("bgraTargets", 40),
    ("baseVertex", 44),
    ("baseInstance", 48),
    ("drawIndex", 52),
    ("captureFirstVertex", 56),
    ("captureVertexCount", 60),
    ("captureOffsets", 64),
    ("clipPlanes", 80),
    ("scales", 208),
    ("sampleCount", 1744),
];

fn reader(options: &Options) -> glslgen::Shader {
    Spirv::glsl(Stage::Vertex, FORWARD)
        .emit(options, &Request::new().state(state("flip_y = 'block'")))
}

#[test]
fn reflection_gives_the_layout() {
    for target in TARGETS {
        let shader = reader(&Options::new(target));
        let block = shader.reflection().resources().next().unwrap();
        // Some drivers round a block's size up to a whole row.
        assert_eq!(
            (block.kind(), block.size().map(|size| size.next_multiple_of(16))),
            (ResourceKind::Support, Some(SupportBlock::SIZE as u32))
        );
        assert_eq!(Vec::from_iter(block.members().map(|it| (it.name(), it.offset()))), VERSION_1);
    }
}

#[test]
fn a_driver_finds_each_field_in_the_declared_block() {
    let mut block = SupportBlock::default();
    (block.y_sign, block.y_direction, block.viewport_size) = (1.0, 2.0, [0.0, 3.0]);
    (block.point_size_range, block.point_size, block.alpha_reference) = ([0.0, 4.0], 5.0, 6.0);
    (block.target_height, block.render_scale, block.bgra_targets) = (7.0, 8.0, 9);
    (block.base_vertex, block.base_instance, block.draw_index) = (10, 11, 12);
    (block.capture_first_vertex, block.capture_vertex_count) = (13, 14);
    (block.capture_offsets[3], block.clip_planes[7][2]) = (15, 16.0);
    block.set_scale(ShaderStage::Compute, 63, 17.0);
    block.set_scale(ShaderStage::Vertex, 64, 99.0);
    block.sample_count = 18;

    let shader = reader(&Options::default());
    let start = shader.glsl().find("uniform GlslgenSupport").unwrap();
    let declaration = shader.glsl()[start..].split_inclusive("support;").next().unwrap();
    let last = |name: &str| match name {
        "viewportSize" | "pointSizeRange" => ".y",
        "captureOffsets" => ".w",
        "clipPlanes" => "[7].z",
        "scales" => "[95].w * support.scales[16].x",
        _ => "",
    };
    let stores = VERSION_1.iter().enumerate();
    let stores =
        stores.map(|(at, (name, _))| format!("found[{at}] = float(support.{name}{});", last(name)));
    let source = format!(
        "#version 450
        layout(local_size_x = 1) in;
        layout(binding = 1, std140) {declaration}
        layout(binding = 0) buffer Found {{ float found[]; }};
        void main() {{ {} }}",
        String::from_iter(stores)
    );
    let job = Job::compute([1; 3])
        .bind(0, Resource::storage(&[0f32; 18]))
        .bind(Slot::opengl(1), Resource::UniformBuffer(block.to_bytes().as_ref().to_vec()));
    let found = opengl::run(&job, &[(Stage::Compute, source.as_str())]).read::<f32>(0);
    assert_eq!(found, Vec::from_iter((1..=18).map(|it| it as f32)));
}
