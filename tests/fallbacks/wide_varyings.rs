//! Varyings of 64-bit types as words.

use crate::harness::{Job, Stage, Topology};
use crate::hosts::{FLOAT64, INT64, assert_lacks, glsl, refusal, run, without};
use crate::support::{Spirv, TARGETS};
use crate::{doubles, integers};

const VARYINGS: &str = "
    layout(location = 0) flat WAY i64vec3 NAME_three EACH;
    layout(location = 1, component = 2) flat WAY int64_t NAME_lone EACH;
    layout(location = 2) flat WAY u64vec4 NAME_fours EACH[2];
    layout(location = 6) WAY NAME_Block { flat dmat2x3 matrix; flat dvec2 two; } NAME_block EACH;";

fn varyings(way: &str, each: &str) -> String {
    VARYINGS.replace("WAY", way).replace("NAME", way).replace("EACH", each)
}

#[test]
fn they_pass_through_the_stages() {
    let vertex = format!(
        "layout(location = 0) in vec4 position;
        layout(location = 1) in i64vec3 given;
        layout(location = 3) in double scale;
        {}
        void main() {{
            gl_Position = position;
            int one = gl_InstanceIndex + 1;
            out_three.zx = given.xy;
            out_three[one] = given.z;
            out_lone = out_three.x + 1;
            out_fours[0] = u64vec4(1, 2, 3, 4);
            out_fours[one] = out_fours[0].wzyx << 40;
            out_block.matrix = dmat2x3(1, 2, 3, 4, 5, 6) * scale;
            out_block.two = dvec2(scale, -0.5);
        }}",
        varyings("out", "")
    );
    let geometry = format!(
        "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; {} {}
        void main() {{ for (int i = 0; i < 3; i++) {{
            gl_Position = gl_in[i].gl_Position;
            out_three = in_three[i]; out_lone = in_lone[i]; out_fours = in_fours[i];
            out_block.matrix = in_block[i].matrix; out_block.two = in_block[i].two;
            EmitVertex();
        }} }}",
        varyings("in", "[]"),
        varyings("out", "")
    );
    let fragment = format!(
        "layout(location = 0) out vec4 color; {}
        void main() {{
            int x = int(gl_FragCoord.x);
            color = vec4(in_three[x] >> 32, in_lone >> 32, in_fours[min(x, 1)][x + 1] >> 40,
                         in_block.matrix[min(x, 1)][x] + in_block.two.y);
        }}",
        varyings("in", "")
    );
    let stages =
        [(Stage::Vertex, vertex), (Stage::Geometry, geometry), (Stage::Fragment, fragment)]
            .map(|(stage, source)| glsl(stage, &source));
    let scale = 2f64.to_bits();
    let job = Job::fullscreen(3, 1)
        .attribute(1, &[[0, 7, u32::MAX, -8i32 as u32]; 3])
        .attribute(2, &[[0u32, 9]; 3])
        .attribute(3, &[[scale as u32, (scale >> 32) as u32]; 3]);
    for target in TARGETS {
        let run = run(&without(target, &[INT64, FLOAT64].concat()), &job, &stages.each_ref());
        assert_lacks(&run, &[integers::SPELLINGS, doubles::SPELLINGS].concat());
        let expected = [[-8.0, -7.0, 0.0, 1.5], [9.0, -7.0, 2.0, 9.5], [7.0, -7.0, 1.0, 11.5]];
        assert_eq!(run.pixels(), expected);
    }
}

#[test]
fn they_are_captured_with_all_their_bytes() {
    let source = "layout(xfb_buffer = 0, xfb_stride = 56) out;
        layout(location = 0, xfb_offset = 0) out dvec3 three;
        layout(location = 2, xfb_offset = 32) out int64_t two[2];
        void main() {
            gl_PointSize = 1.0;
            three = dvec3(0.5, -3, 1e10) * (gl_VertexIndex + 1);
            two = int64_t[](-1l << 40, 5);
        }";
    let job = Job::draw(Topology::Points, 1..2).capture(&[9u64; 7]);
    let [a, b, c] = [1.0, -6.0, 2e10f64].map(f64::to_bits);
    for target in TARGETS {
        let options = without(target, &[INT64, FLOAT64].concat());
        let run = run(&options, &job, &[&glsl(Stage::Vertex, source)]);
        assert_lacks(&run, &[integers::SPELLINGS, doubles::SPELLINGS].concat());
        assert_eq!(run.captured::<u64>(0), [a, b, c, 9, u64::MAX << 40, 5, 9]);
    }
}

#[test]
fn what_words_cannot_express_is_refused() {
    let gaps = "layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out dvec3 threes[2];
        void main() { threes[0] = dvec3(1); }";
    let crowded = "layout(location = 0) in dvec4 first; layout(location = 1) in vec4 second;
        void main() { gl_Position = vec4(first) + second; }";
    let cases = [
        (glsl(Stage::Vertex, gaps), "cannot capture \"threes\""),
        (Spirv::glsl_for("opengl4.5", Stage::Vertex, crowded), "\"first\" needs 2 locations"),
    ];
    for (spirv, expected) in cases {
        let message = refusal(&without(TARGETS[0], FLOAT64), &spirv);
        assert!(message.contains(expected), "{message}");
    }
}
