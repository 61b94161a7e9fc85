//! All state and all fallbacks at once, on every shape. Other tests check their values one by one;
//! these check that the compilers take whatever they make of each other.

use glslgen::builder::Sampling;
use glslgen::{Dimension, Stage, Target, TextureId, TextureType};

use crate::harness::{self, opengl};
use crate::scene::{Scene, fullscreen};
use crate::shaders::Table;
use crate::support;

fn every_form(dimension: Dimension, is_arrayed: bool) -> Table {
    use Dimension::*;
    let ty = TextureType::new(dimension);
    let ty = if is_arrayed { ty.arrayed() } else { ty };
    Table::built(Stage::Fragment, |b, rows| {
        let (number, resident) = (rows.unknown(0.5), b.register());
        let (texture, plain) = (b.texture_with_sampler(0, ty, 0), Sampling::new());
        let mut forms = vec![plain, plain.lod(number), plain.gradients(number, number)];
        if dimension != Rect {
            forms.extend([plain.bias(number), plain.min_lod(number), forms[2].min_lod(number)]);
        }
        let mut gathers = vec![plain];
        let mut vary = |change: &dyn Fn(Sampling) -> Sampling| {
            for list in [&mut forms, &mut gathers] {
                list.extend(Vec::from_iter(list.iter().map(|&how| change(how))));
            }
        };
        if dimension != Cube {
            vary(&|how| how.offset(rows.unknown_int(1)));
        }
        if dimension != D1 {
            vary(&|how| how.residency(resident));
        }
        let mut sum = b.get(number);
        let mut add = |texel, is_scalar| {
            sum = b.add(sum, if is_scalar { texel } else { b.extract(texel, 0) })
        };
        for (index, &how) in forms.iter().enumerate() {
            add(b.sample(texture, number, how), false);
            // OpenGL has no gradients for a cube array that compares.
            let lacks_gradients = dimension == Cube && is_arrayed && index % 3 == 2;
            if dimension != D3 && !lacks_gradients {
                add(b.sample(texture, number, how.compare(number)), true);
            }
        }
        if matches!(dimension, D2 | Rect) {
            gathers.push(plain.offsets([1, 2, 3, 4].map(|x| rows.ints([x, 0]))));
        }
        for how in gathers.into_iter().filter(|_| !matches!(dimension, D1 | D3)) {
            add(b.gather(texture, number, 1, how), false);
            add(b.gather(texture, number, 0, how.compare(number)), false);
        }
        if dimension != Cube {
            add(b.fetch(texture, 1, plain.offset(rows.unknown_int(1))), false);
        }
        rows.expect(sum, &[0.0]);
    })
}

#[test]
fn every_form_on_every_shape_compiles_for_a_bare_host() {
    use Dimension::*;
    let extensions = [
        "GL_EXT_texture_shadow_lod",
        "GL_ARB_sparse_texture2",
        "GL_ARB_sparse_texture_clamp",
        "GL_EXT_samplerless_texture_functions",
    ];
    let scene = extensions.into_iter().fold(Scene::new(), Scene::without);
    let scene = scene.lacking("four_offset_gather").lacking("variable_gather_offset");
    let scene =
        scene.hosts(|host| host.with_quirk("gathers_other_texel_at_boundaries", true).unwrap());
    let scene = scene.scaled(0, &[]).with(|it| it.set_unnormalized(TextureId::texture(0, 0), true));
    let vertex = &scene.clone().on(Target::OpenGl).emit(fullscreen())[0];
    let layered = [D1, D2, Cube].map(|dimension| (dimension, true));
    for (dimension, is_arrayed) in
        [D1, D2, D3, Cube, Rect].map(|it| (it, false)).into_iter().chain(layered)
    {
        for shader in scene.emit(&every_form(dimension, is_arrayed).modules[0]) {
            assert_eq!(shader.reflection().extensions().count(), 0);
            if shader.target() == Target::Vulkan {
                support::compile(&shader);
            } else {
                let stages = [
                    (harness::Stage::Vertex, vertex.glsl()),
                    (harness::Stage::Fragment, shader.glsl()),
                ];
                opengl::link(&stages).unwrap_or_else(|log| panic!("{}\n{log}", shader.glsl()));
            }
        }
    }
}
