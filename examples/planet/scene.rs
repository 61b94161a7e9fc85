//! What is drawn, under the names that the shaders have for it. It knows nothing of glslgen, of
//! bindings or of offsets.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3, vec3};

/// The size of the frame. The saved picture has half of it, which smooths its edges.
pub const WIDTH: u32 = 1600;
pub const HEIGHT: u32 = 900;
pub const BACKGROUND: [f32; 4] = [0.02, 0.03, 0.08, 1.0];
/// The rings have gaps where they are no denser than this.
pub const LEAST_DENSITY: f32 = 0.3;
const RING_RADIUS: f32 = 2.3;

/// Floats by name: those of each vertex for an attribute, or of a member such as `lights[1].color`.
pub type Values = HashMap<&'static str, Vec<f32>>;

/// A list of triangles.
pub struct Mesh {
    pub vertex_count: u32,
    pub attributes: Values,
    /// The push constants of each body that has this shape.
    pub bodies: Vec<Values>,
}

pub struct Texture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

fn camera() -> Mat4 {
    let view = view::look_at_mat4(vec3(0.0, 2.6, 8.0), Vec3::ZERO, vec3(0.28, 1.0, 0.0));
    proj::directx::perspective(0.42, WIDTH as f32 / HEIGHT as f32, 1.0, 50.0) * view
}

/// The members of the uniform buffers.
pub fn uniforms() -> Values {
    let direction = |x, y, z| vec3(x, y, z).normalize().to_array().to_vec();
    Values::from([
        ("viewProjection", camera().to_cols_array().to_vec()),
        ("ringRadius", vec![RING_RADIUS]),
        ("lights[0].direction", direction(-0.8, 0.3, 0.5)),
        ("lights[0].color", vec![1.1, 1.02, 0.9]),
        ("lights[1].direction", direction(0.7, -0.6, 0.5)),
        ("lights[1].color", vec![0.015, 0.035, 0.12]),
    ])
}

pub fn meshes() -> [Mesh; 2] {
    let mut spheres = vec![
        body(Vec3::ZERO, 1.0, 0, 0.004),
        body(vec3(1.6, -0.35, 2.3), 0.17, 2, 0.01),
        body(vec3(-2.2, 0.4, -2.6), 0.12, 2, 0.01),
    ];
    // Stars, scattered over the frame and far behind.
    let random = |seed: u32| (seed.pow(3).wrapping_mul(0x9e37_79b9) >> 16) as f32 / 65536.0;
    spheres.extend((1..90).map(|star| {
        let [x, y, size] = [0, 1, 2].map(|part| random(3 * star + part));
        let center = camera().inverse().project_point3(vec3(2.0 * x - 1.0, 2.0 * y - 1.0, 0.99));
        body(center, 0.012 + 0.016 * size * size, 3, 0.2 + 0.8 * size)
    }));
    let sphere = grid(96, 48, spheres, |u, v| {
        let (around, down) = (u * TAU, v * PI);
        let point = [down.sin() * around.cos(), down.cos(), down.sin() * around.sin()];
        (point, point, [v, 0.0])
    });
    // The alpha test cuts the rings out of a square.
    let mut rings = body(Vec3::ZERO, RING_RADIUS, 1, 0.006);
    rings.insert("isRing", vec![1.0]);
    let square = grid(1, 1, vec![rings], |u, v| {
        let (x, z) = (2.0 * u - 1.0, 2.0 * v - 1.0);
        ([x, 0.0, z], [0.0, 1.0, 0.0], [x, z])
    });
    [sphere, square]
}

fn body(center: Vec3, radius: f32, palette_row: u8, glow: f32) -> Values {
    Values::from([
        ("center", center.to_array().to_vec()),
        ("radius", vec![radius]),
        ("paletteRow", vec![(f32::from(palette_row) + 0.5) / PALETTE.len() as f32]),
        ("glow", vec![glow]),
        ("isRing", vec![0.0]),
    ])
}

/// `vertex` gives the position, the normal and the texture coordinate at a point of the unit square.
fn grid(
    columns: u32,
    rows: u32,
    bodies: Vec<Values>,
    vertex: impl Fn(f32, f32) -> ([f32; 3], [f32; 3], [f32; 2]),
) -> Mesh {
    let mut attributes = Values::new();
    for cell in 0..columns * rows {
        for (right, down) in [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)] {
            let (column, row) = (cell % columns + right, cell / columns + down);
            let (position, normal, uv) =
                vertex(column as f32 / columns as f32, row as f32 / rows as f32);
            attributes.entry("position").or_default().extend(position);
            attributes.entry("normal").or_default().extend(normal);
            attributes.entry("uv").or_default().extend(uv);
        }
    }
    Mesh { vertex_count: 6 * columns * rows, attributes, bodies }
}

/// The planet from pole to pole, the rings outwards, a moon, and a star.
#[rustfmt::skip]
const PALETTE: [[u32; 16]; 4] = [
    [0x5f7f96, 0x7f9aa0, 0xc9b48a, 0xa9743f, 0xe9cf9c, 0xc98a4b, 0xf6e6bf, 0xe0a862,
     0xf3dcab, 0xb96f3c, 0xe6c48c, 0xa87848, 0xcfb588, 0x9a9a88, 0x73909c, 0x5f7f96],
    [0x8a7a70, 0x8a7a70, 0x8a7a70, 0x8a7a70, 0x8a7a70, 0x8a7a70, 0x8a7a70, 0x8a7a70,
     0x8a7a70, 0xb89a7c, 0xe8c898, 0xffe9c0, 0xf0d8b0, 0xd8d0c4, 0xb8c8d8, 0x98b0d0],
    [0xffffff, 0xf0f8ff, 0xc0dcec, 0x90bcd8, 0x78a8cc, 0x8cb8d4, 0x6c9cc4, 0x80b0d0,
     0x6898c0, 0x88b4d4, 0x74a4c8, 0x90bcd8, 0xb0d0e4, 0xd8ecf8, 0xffffff, 0xffffff],
    [0xe8f0ff; 16],
];

/// In tenths, from the planet's centre outwards.
const RING_DENSITY: &[u8; 64] = b"0000000000000000000000000000000000124454677889899897218787768510";

pub fn texture(name: &str) -> Texture {
    match name {
        "palette" => {
            let texels = PALETTE.as_flattened().iter().map(|rgb| (rgb << 8 | 0xff).to_be_bytes());
            Texture { width: 16, height: 4, rgba: texels.flatten().collect() }
        }
        "ringDensity" => {
            let texels = RING_DENSITY.map(|digit| [0, 0, 0, 25 * (digit - b'0')]);
            Texture { width: 64, height: 1, rgba: texels.concat() }
        }
        _ => panic!("the scene has no texture {name}"),
    }
}

/// Whether a sampler, or a texture that comes with its own, blends between texels.
pub fn is_linear(name: &str) -> bool {
    name == "blending"
}
