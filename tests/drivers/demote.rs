//! A demoted invocation goes on helping with derivatives, and has no effect.

use crate::harness::Stage::Fragment;
use crate::harness::{Format, Resource, Shape, Texture};
use crate::pipeline::Pipeline;
use crate::support::Spirv;

const HEADER: &str = "#extension GL_EXT_demote_to_helper_invocation : require
    layout(location = 0) out vec4 color;
    void demoteLeft() { if (gl_FragCoord.x < 1) { demote; } }";

#[test]
fn derivatives_stay_right() {
    let fragment = format!(
        "{HEADER}
        void main() {{
            float before = float(helperInvocationEXT());
            demoteLeft();
            float value = gl_FragCoord.x < 1 ? 3 : 10;
            color = vec4(dFdx(value), dFdx(float(helperInvocationEXT())), before, 1);
            if (gl_FragCoord.y < 1) {{ return; }}
            color.w = 2;
        }}"
    );
    Pipeline::fragment(2, 2, Spirv::glsl(Fragment, &fragment)).assert_pixels(&[
        [0.0; 4],
        [7.0, -1.0, 0.0, 1.0],
        [0.0; 4],
        [7.0, -1.0, 0.0, 2.0],
    ]);
}

#[test]
fn stores_and_atomics_count_only_before_it() {
    let fragment = format!(
        "{HEADER}
        layout(binding = 0) buffer Data {{ uint before[2]; uint after[2]; uint passed[2];
        uint count; }};
        layout(binding = 1, r32ui) uniform uimage2D image;
        void set(out uint word) {{ word = 3; }}
        void main() {{
            int x = int(gl_FragCoord.x);
            before[x] = 1;
            demoteLeft();
            after[x] = 2;
            set(passed[x]);
            color = vec4(atomicAdd(count, 1) + 5);
            imageStore(image, ivec2(x, 0), uvec4(4));
            imageAtomicAdd(image, ivec2(2, 0), 1);
        }}"
    );
    let image = Texture::new(Shape::D2, Format::R32ui, [3, 1, 1], &[0u32; 3]);
    Pipeline::fragment(2, 1, Spirv::glsl(Fragment, &fragment))
        .bind((0, 0), Resource::storage(&[0u32; 7]))
        .bind((0, 1), Resource::StorageImage(image))
        .check(|drawn| {
            assert_eq!(drawn.output.pixels(), [[0.0; 4], [5.0; 4]]);
            assert_eq!(drawn.read::<u32>((0, 0)), [1, 1, 0, 2, 0, 3, 1]);
            assert_eq!(drawn.read::<u32>((0, 1)), [0, 4, 1]);
        });
}

#[test]
fn termination_in_a_function_and_a_loop() {
    let fragment = "#extension GL_EXT_terminate_invocation : require
        layout(location = 0) out vec4 color;
        float keep(int i) { if (i == int(gl_FragCoord.x)) { terminateInvocation; } return 1; }
        void main() { color = vec4(0); for (int i = 0; i < 3; i += 2) { color += keep(i); } }";
    Pipeline::fragment(4, 1, Spirv::glsl(Fragment, fragment))
        .assert_pixels(&[[0.0; 4], [2.0; 4], [0.0; 4], [2.0; 4]]);
}
