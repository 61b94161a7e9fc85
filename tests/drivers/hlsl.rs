//! SPIR-V that was made from HLSL, with its wrapped entry points and unsigned built-ins.

use crate::harness::Stage::{self, Fragment, Geometry, TessControl, TessEvaluation, Vertex};
use crate::harness::{Compare, Job, Resource, Sampler, Shape};
use crate::pipeline::Pipeline;
use crate::stages::fullscreen_patch;
use crate::support::Spirv;
use crate::texels::{colors, depths};

const POINT: &str =
    "struct Point { float4 position : SV_Position; nointerpolation float4 value : VALUE; };";

fn hlsl(stage: Stage, source: &str) -> (Stage, Spirv) {
    (stage, Spirv::hlsl(stage, &format!("{POINT}\n{source}")))
}

fn show_value() -> (Stage, Spirv) {
    hlsl(Fragment, "float4 main(Point p) : SV_Target { return p.value; }")
}

#[test]
fn constant_buffers_matrices_and_a_geometry_shader() {
    let vertex = "
        cbuffer Constants : register(b0) { row_major float2x2 rows; column_major float2x2 columns; };
        Point main(uint id : SV_VertexID) {
            Point p;
            p.position = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
            p.value = float4(mul(float2(1, id), rows), mul(float2(1, id), columns));
            return p;
        }";
    let geometry = "
        [maxvertexcount(3)]
        void main(triangle Point corners[3], inout TriangleStream<Point> stream) {
            for (uint i = 0; i < 3; i++) {
                Point p = corners[i];
                p.value = corners[2].value;
                stream.Append(p);
            }
        }";
    let job = Job::draw(crate::harness::Topology::Triangles, 0..3);
    let matrix = [[1.0f32, 2.0, 0.0, 0.0], [3.0, 4.0, 0.0, 0.0]];
    Pipeline::new(job, [hlsl(Vertex, vertex), hlsl(Geometry, geometry), show_value()])
        .bind((0, 0), Resource::uniform(&[matrix, matrix]))
        .assert_pixels(&[[7.0, 10.0, 5.0, 11.0]]);
}

#[test]
fn textures_and_samplers() {
    let fragment = "
        Texture2D<float4> colors : register(t0);
        Texture2DArray<float> depths : register(t1, space1);
        SamplerState sharp : register(s2);
        SamplerComparisonState equal : register(s3);
        float4 look(Texture2D<float4> t, SamplerState s) {
            return t.SampleLevel(s, float2(0.3, 0.6), 1);
        }
        float4 main() : SV_Target {
            uint width, height, levels;
            colors.GetDimensions(1, width, height, levels);
            float lit = depths.SampleCmpLevelZero(equal, float3(0.3, 0.6, 2), 162 / 4096.0);
            return float4(look(colors, sharp).y, colors.Load(int3(5, 1, 0)).x, width + levels, lit);
        }";
    Pipeline::fragment(1, 1, hlsl(Fragment, fragment).1)
        .bind((0, 0), Resource::Texture(colors(Shape::D2)))
        .bind((1, 1), Resource::Texture(depths(Shape::D2Array)))
        .bind((0, 2), Resource::Sampler(Sampler::NEAREST))
        .bind((0, 3), Resource::Sampler(Sampler::NEAREST.compare(Compare::Equal)))
        .assert_pixels(&[[2.0, 5.0, 8.0, 1.0]]);
}

#[test]
fn hull_and_domain_shaders() {
    let vertex = "
        Point main(float4 corner : POSITION, uint id : SV_VertexID) {
            Point p = { corner, float4(id, 0, 0, 0) };
            return p;
        }";
    let patch = "struct Patch { float edges[3] : SV_TessFactor;
        float inside : SV_InsideTessFactor; float sum : SUM; };";
    let hull = format!(
        r#"{patch}
        Patch constants(InputPatch<Point, 3> corners) {{
            Patch p = {{ {{ 1, 1, 1 }}, 1, corners[1].value.x + corners[2].value.x }};
            return p;
        }}
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
        [outputcontrolpoints(3)] [patchconstantfunc("constants")]
        Point main(InputPatch<Point, 3> corners, uint id : SV_OutputControlPointID) {{
            Point p = corners[id];
            p.value.y = 10 * id;
            return p;
        }}"#
    );
    let domain = format!(
        r#"{patch}
        [domain("tri")]
        Point main(const OutputPatch<Point, 3> corners, Patch patch, float3 at : SV_DomainLocation) {{
            Point p;
            p.position = corners[0].position * at.x + corners[1].position * at.y
                + corners[2].position * at.z;
            p.value = float4(corners[2].value.xy, patch.sum, patch.edges[0]);
            return p;
        }}"#
    );
    let stages = [
        hlsl(Vertex, vertex),
        hlsl(TessControl, &hull),
        hlsl(TessEvaluation, &domain),
        show_value(),
    ];
    Pipeline::new(fullscreen_patch(1), stages).assert_pixels(&[[2.0, 20.0, 3.0, 1.0]]);
}

#[test]
fn clip_distances_system_values_and_clip() {
    let vertex = "
        Point main(float4 corner : POSITION, uint instance : SV_InstanceID,
            out float2 planes : SV_ClipDistance) {
            planes = float2(1, 0.5 - corner.x);
            Point p = { corner, float4(instance, 0, 0, 0) };
            return p;
        }";
    let fragment = "
        float4 main(Point p, bool front : SV_IsFrontFace, uint primitive : SV_PrimitiveID) : SV_Target {
            clip(p.position.x - 1);
            return float4(p.value.x, front, primitive, p.position.x);
        }";
    let job = Job::fullscreen(4, 1).instances(6..7).clip_distances(2);
    Pipeline::new(job, [hlsl(Vertex, vertex), hlsl(Fragment, fragment)]).assert_pixels(&[
        [0.0; 4],
        [6.0, 1.0, 0.0, 1.5],
        [6.0, 1.0, 0.0, 2.5],
        [0.0; 4],
    ]);
}
