//! A shader depends on just the state of textures that can change it.

use glslgen::{PipelineState, TextureId};

use crate::harness::Stage;
use crate::scene::Scene;
use crate::shaders::{PLANE, glsl};

type Change<'a> = &'a dyn Fn(&mut PipelineState);

/// Whether each change to the default state makes another shader.
#[track_caller]
fn assert_matters(source: &str, changes: &[(Change<'_>, bool)]) {
    let module = glsl(Stage::Compute, source);
    let shaders = Scene::new().emit(&module);
    for (index, (change, matters)) in changes.iter().enumerate() {
        let scene = Scene::new().with(change);
        for (old, new) in shaders.iter().zip(scene.emit(&module)) {
            assert_eq!(old.glsl() != new.glsl(), *matters, "change {index}");
            assert_eq!(old.state_dependencies().matches(&scene.state), !matters, "change {index}");
            assert_eq!(new.state_dependencies().matches(&Default::default()), !matters);
        }
    }
}

#[test]
fn at_usual_and_at_far_bindings() {
    for (set, first) in [(0, 0), (3, 28), (1, 40), (4, 0)] {
        let source = format!(
            "layout(set = {set}, binding = {first} + 0) uniform sampler2D sampled;
            layout(set = {set}, binding = {first} + 1) uniform sampler3D fetched;
            layout(set = {set}, binding = {first} + 2) uniform sampler2D unused;
            layout(set = {set}, binding = {first} + 3) writeonly uniform image1D image;
            void main() {{
                imageStore(image, 0, textureLod(sampled, vec2(1), 0.0) + texelFetch(fetched, ivec3(0), 0));
            }}"
        );
        let texture = |slot| TextureId::texture(set, first + slot);
        assert_matters(
            &source,
            &[
                (&|it| it.set_unnormalized(texture(0), true), true),
                (&|it| it.set_unnormalized(texture(0), false), false),
                (&|it| it.set_unnormalized(texture(1), true), false),
                (&|it| it.set_texture_type(texture(1), PLANE), true),
                (&|it| it.set_texture_type(texture(2), PLANE.signed()), false),
                (&|it| it.set_texture_type(texture(3), PLANE), false),
                (&|it| it.set_texture_type(TextureId::image(set, first + 3), PLANE), true),
                (&|it| it.render_scale = true, false),
            ],
        );
    }
}

#[test]
fn render_scale_matters_to_a_fetch_from_a_plane() {
    let source = "
        layout(binding = 0) uniform sampler2D plane;
        layout(binding = 1) buffer Out { vec4 texel; };
        void main() { texel = texelFetch(plane, ivec2(1), 0); }";
    assert_matters(source, &[(&|it| it.render_scale = true, true)]);
}
