//! Any decoration, on any variable of any stage, gives an error or text that compiles.

use glslgen::{Options, SpirvCompiler, Target, Translator};
use spirv::{Decoration as D, Op};

use crate::harness::{Stage, bytes};
use crate::inputs::positions_of;
use crate::support::Spirv;

#[rustfmt::skip]
const FLAGS: [D; 18] = [
    D::RelaxedPrecision, D::Block, D::BufferBlock, D::RowMajor, D::NoPerspective, D::Flat, D::Patch,
    D::Centroid, D::Sample, D::Invariant, D::Restrict, D::Volatile, D::Coherent, D::NonWritable,
    D::NonReadable, D::PassthroughNV, D::PerVertexKHR, D::NonUniform,
];

const NUMBERED: [(D, &[u32]); 10] = [
    (D::Stream, &[1, 4]),
    (D::Location, &[0, 9]),
    (D::Component, &[1, 2, 4]),
    (D::Index, &[1, 2]),
    (D::Binding, &[0]),
    (D::Offset, &[0, 2, 4, 9000]),
    (D::XfbBuffer, &[1, 20]),
    (D::XfbStride, &[2, 4, 20000]),
    (D::InputAttachmentIndex, &[300]),
    (D::BuiltIn, &[0, 1, 3, 7, 9, 11, 15, 22]),
];

fn check(stage: Stage, source: &str) {
    let words = Spirv::glsl(stage, &format!("#version 450\n{source}")).words;
    let operand = |at: u32, index: usize| words[at as usize + index];
    let variables = positions_of(&words, Op::Variable).into_iter().map(|at| vec![operand(at, 2)]);
    let members =
        positions_of(&words, Op::TypeStruct).into_iter().map(|at| vec![operand(at, 1), 0]);
    let numbered =
        NUMBERED.iter().flat_map(|(kind, all)| all.iter().map(|&it| vec![*kind as u32, it]));
    let decorations = Vec::from_iter(FLAGS.iter().map(|&it| vec![it as u32]).chain(numbered));
    let end = positions_of(&words, Op::TypeVoid)[0] as usize;

    let mut translator = Translator::new(Options::new(Target::Vulkan));
    let (compiler, mut texts) = (SpirvCompiler::new().unwrap(), std::collections::HashSet::new());
    let mut failures = Vec::new();
    for target in variables.chain(members) {
        for decoration in &decorations {
            let op = if target.len() == 1 { Op::Decorate } else { Op::MemberDecorate };
            let head = ((1 + target.len() + decoration.len()) as u32) << 16 | op as u32;
            let changed = [&words[..end], &[head], &target, decoration, &words[end..]].concat();
            let Ok(shader) = translator.translate(&bytes(&changed)) else { continue };
            if texts.insert(shader.glsl().to_owned()) {
                let error = compiler.compile(&shader).err();
                failures.extend(error.map(|it| format!("{target:?} {decoration:?}: {it}")));
            }
        }
    }
    assert!(texts.len() > 5, "the decorations have no effect");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn vertex() {
    check(
        Stage::Vertex,
        "layout(location = 0) in vec2 at; layout(location = 1) in mat2 turn;
        layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec2 uv;
        layout(location = 1) out Data { float a; dvec2 b; } data;
        void main() { uv = at; data.a = at.x; data.b = at; gl_Position = (turn * at).xyxy; }",
    );
}

#[test]
fn control() {
    check(
        Stage::TessControl,
        "layout(vertices = 3) out;
        layout(location = 0) in float share[]; layout(location = 0) out float both[][2];
        layout(location = 2) patch out vec2 last;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            both[gl_InvocationID][0] = share[0];
            last.x = gl_TessLevelOuter[0] = 1;
        }",
    );
}

#[test]
fn evaluation() {
    check(
        Stage::TessEvaluation,
        "layout(triangles) in;
        layout(location = 0) in float share[]; layout(location = 2) patch in vec2 last;
        layout(location = 0) out vec3 color;
        void main() { color = gl_TessCoord * share[1] + last.x; gl_Position = gl_in[0].gl_Position; }",
    );
}

#[test]
fn geometry() {
    check(
        Stage::Geometry,
        "layout(points) in; layout(points, max_vertices = 1) out;
        layout(location = 0) in vec2 uv[]; layout(location = 0, xfb_offset = 0) out vec2 same;
        layout(location = 1) out int layer;
        void main() {
            same = uv[0]; gl_Position = gl_in[0].gl_Position; layer = gl_Layer = gl_PrimitiveIDIn;
            EmitVertex();
        }",
    );
}

#[test]
fn fragment() {
    check(
        Stage::Fragment,
        "layout(location = 0) centroid in vec2 uv; layout(location = 1) flat in int number;
        layout(location = 2) in Data { float a[3]; } data;
        layout(location = 0) out vec2 color; layout(location = 1) out int other;
        layout(binding = 0) uniform sampler2D albedo;
        layout(binding = 1, input_attachment_index = 0) uniform subpassInput before;
        void main() {
            color = texture(albedo, uv).xy + subpassLoad(before).xy; other = number;
            gl_FragDepth = gl_FragCoord.z + data.a[1];
        }",
    );
}

#[test]
fn compute() {
    check(
        Stage::Compute,
        "layout(binding = 0) buffer Out { mat2 turn; uint count; }; shared uint sum; uint own;
        layout(binding = 1) uniform In { vec2 at; };
        layout(binding = 2, r32ui) uniform uimage2D image;
        layout(push_constant) uniform Push { uint step; };
        void main() {
            own = atomicAdd(count, step) + imageLoad(image, ivec2(at)).x;
            turn *= atomicAdd(sum, own);
            imageStore(image, ivec2(gl_LocalInvocationID), uvec4(own));
        }",
    );
}
