//! Derivatives, interpolation, the ways to drop a fragment, and interlock.

use super::source::{SIDE, centres, fragment};
use crate::Target;
use crate::harness::Job;
use crate::oracle::kit::{Case, Sink, Venue, Want, register};

register!(derivatives, interpolation, discarding, interlock);

fn near(number: f32) -> Want {
    Want::Near(number, 1.0 / 256.0)
}

/// Of `-x * y + 8 * y`, which differs between the rows and the columns of a quad.
fn derivatives() -> Vec<Case> {
    let case = |suffix: &str| {
        let source = format!(
            "void main() {{
                vec2 at = floor(place);
                float f = 8 * at.y - at.x * at.y;
                color = vec4(dFdx{suffix}(f), dFdy{suffix}(vec2(1, f)).y, fwidth{suffix}(f), dFdx{suffix}(3 * at.x));
            }}"
        );
        let pixels = centres().flat_map(|centre| {
            // A derivative that need not be fine may come from either row or column of the quad.
            let [xs, ys] = centre
                .map(|at| at as u32)
                .map(|at| if suffix == "Fine" { [at; 2] } else { [at, at ^ 1] });
            let (dx, dy) = (ys.map(|y| 0.0 - y as f32), xs.map(|x| 8.0 - x as f32));
            let widths = dx.iter().flat_map(|dx| dy.map(|dy| dy - dx));
            let one_of =
                |numbers: &[f32]| Want::OneOf(numbers.iter().map(|it| it.to_bits()).collect());
            [one_of(&dx), one_of(&dy), one_of(&Vec::from_iter(widths)), one_of(&[3.0])]
        });
        let is_coarse = suffix == "Coarse";
        fragment(&[], &source).named(suffix).expect_in(Sink::Pixels, pixels).verify(move |seen| {
            let pixels = seen.read::<[f32; 4]>(Sink::Pixels);
            assert!(!is_coarse || pixels[0][0] == pixels[1][0], "two values in one row of a quad");
        })
    };
    ["", "Fine", "Coarse"].map(case).to_vec()
}

/// With one sample, the centroid and that sample are at the centre.
fn interpolation() -> Vec<Case> {
    let source = "void main() {
        color = vec4(interpolateAtOffset(place, vec2(0.25, -0.375)), interpolateAtCentroid(place).x,
            interpolateAtSample(place, 0).y);
    }";
    let pixels = centres().flat_map(|[x, y]| [x + 0.25, y - 0.375, x, y].map(near));
    vec![fragment(&[], source).expect_in(Sink::Pixels, pixels)]
}

fn discarding() -> Vec<Case> {
    let case = |name: &str, statement: &str, neighbours: &str| {
        let source = format!(
            "layout(binding = 0) buffer Marks {{ uvec2 marks[]; }};
            void leave() {{ {statement}; }}
            void main() {{
                uint pixel = uint(place.y) * {SIDE} + uint(place.x);
                marks[pixel] = uvec2(1, 7);
                if (pixel % 2 == 0) leave();
                marks[pixel].y = 2;
                color = vec4(pixel, {neighbours}, 1);
            }}"
        );
        let pixels = 0..SIDE * SIDE;
        let color = |pixel: u32| {
            if pixel.is_multiple_of(2) { [0.0; 4] } else { [pixel as f32, -1.0, 5.0, 1.0] }
        };
        fragment(&["EXT_demote_to_helper_invocation"], &source)
            .named(name)
            .storage(0, &[[0u32; 2]; (SIDE * SIDE) as usize])
            .expect(0, &Vec::from_iter(pixels.clone().map(|pixel| [1, 7 - pixel % 2 * 5])))
            .expect_in(Sink::Pixels, Want::all(&Vec::from_iter(pixels.map(color))))
    };
    let from_helpers = "dFdxFine(float(helperInvocationEXT())), dFdxFine(5.0 * pixel)";
    vec![case("discard", "discard", "-1, 5"), case("demote", "demote", from_helpers)]
}

/// The hash is right only if the overlapping triangles update it one at a time, in order.
fn interlock() -> Vec<Case> {
    let source = format!(
        "layout(pixel_interlock_ordered) in;
        layout(location = 1) flat in int instance;
        layout(binding = 0) coherent buffer Hashes {{ uint hashes[]; }};
        void main() {{
            int pixel = int(place.y) * {SIDE} + int(place.x);
            beginInvocationInterlockARB();
            hashes[pixel] = hashes[pixel] * 31 + instance;
            endInvocationInterlockARB();
            color = vec4(1);
        }}"
    );
    let hash = (0..200).fold(0u32, |hash, instance| hash.wrapping_mul(31).wrapping_add(instance));
    let case = fragment(&["ARB_fragment_shader_interlock"], &source)
        .on_both(Venue::Nvidia("Mesa's software drivers have no interlock"))
        .job(Job::fullscreen(SIDE, SIDE).instances(0..200))
        .not_interpreted()
        .storage(0, &[0u32; (SIDE * SIDE) as usize])
        .expect(0, &[hash; (SIDE * SIDE) as usize]);
    let ordering = (case.clone().named("Intel's ordering"))
        .host(|host| host.without_extension("GL_ARB_fragment_shader_interlock"))
        .on(Target::OpenGl, Venue::TranslatedOnly("neither a driver here nor glslang has it"))
        .on(Target::Vulkan, Venue::Absent);
    vec![case, ordering]
}
