//! Built-ins and outputs in the forms that SPIR-V allows and GLSL does not.

use crate::harness::Stage::{Fragment, TessControl, TessEvaluation, Vertex};
use crate::harness::{Job, Topology};
use crate::pipeline::{Pipeline, Way, fullscreen_vertex, glsl};
use crate::stages::{TESSELLATED_POSITION, fullscreen_patch};
use crate::support::Spirv;

const TYPES: &str = "
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %u0 = OpConstant %uint 0
    %u1 = OpConstant %uint 1
    %u2 = OpConstant %uint 2
    %u3 = OpConstant %uint 3
    %u4 = OpConstant %uint 4
    %f1 = OpConstant %float 1
    %f2 = OpConstant %float 2
    %f9 = OpConstant %float 9
    %InUint = OpTypePointer Input %uint
    %OutUint = OpTypePointer Output %uint
    %InVec4 = OpTypePointer Input %vec4
    %OutVec4 = OpTypePointer Output %vec4
    %OutFloat = OpTypePointer Output %float";

#[test]
fn indices_count_from_the_first_vertex_and_instance() {
    let vertex = "
        layout(location = 0, xfb_offset = 0) out ivec3 indices;
        void main() {
            indices = ivec3(gl_VertexIndex, gl_InstanceIndex, gl_BaseInstance);
            gl_PointSize = 1.0;
        }";
    let draw = Job::draw(Topology::Points, 1..3).instances(5..7).capture(&[0; 12]);
    for (job, [first, second]) in [(draw.clone(), [1, 2]), (draw.indexed(&[0, 4, 2], 10), [14, 12])]
    {
        let expected = [[first, 5, 5], [second, 5, 5], [first, 6, 5], [second, 6, 5]];
        Pipeline::new(job, [glsl(Vertex, vertex)])
            .check(|drawn| assert_eq!(drawn.output.captured::<[i32; 3]>(0), expected));
    }
}

#[test]
fn unsigned_vertex_and_instance_indices() {
    let vertex = Spirv::assemble(&format!(
        r#"OpCapability Shader
        OpCapability TransformFeedback
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %vertex %instance %result %size
        OpExecutionMode %main Xfb
        OpDecorate %vertex BuiltIn VertexIndex
        OpDecorate %instance BuiltIn InstanceIndex
        OpDecorate %size BuiltIn PointSize
        OpDecorate %result Location 0
        OpDecorate %result XfbBuffer 0
        OpDecorate %result XfbStride 4
        OpDecorate %result Offset 0
        {TYPES}
        %vertex = OpVariable %InUint Input
        %instance = OpVariable %InUint Input
        %result = OpVariable %OutUint Output
        %size = OpVariable %OutFloat Output
        %main = OpFunction %void None %action
        %start = OpLabel
        %v = OpLoad %uint %vertex
        %i = OpLoad %uint %instance
        %difference = OpISub %uint %v %i
        %half = OpUDiv %uint %difference %u2
        OpStore %result %half
        OpStore %size %f1
        OpReturn
        OpFunctionEnd"#
    ));
    let job = Job::draw(Topology::Points, 1..2).instances(3..4).capture(&[0u32]);
    Pipeline::new(job, [(Vertex, vertex)])
        .check(|drawn| assert_eq!(drawn.output.captured::<u32>(0), [u32::MAX / 2]));
}

#[test]
fn unsigned_sample_masks_and_primitive_id() {
    // The primitive id minus 1 is large only if it is taken as unsigned.
    let fragment = Spirv::assemble(&format!(
        r#"OpCapability Shader
        OpCapability Geometry
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %primitive %covered %kept %color
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %primitive BuiltIn PrimitiveId
        OpDecorate %primitive Flat
        OpDecorate %covered BuiltIn SampleMask
        OpDecorate %covered Flat
        OpDecorate %kept BuiltIn SampleMask
        OpDecorate %color Location 0
        {TYPES}
        %Mask = OpTypeArray %uint %u1
        %InMask = OpTypePointer Input %Mask
        %OutMask = OpTypePointer Output %Mask
        %primitive = OpVariable %InUint Input
        %covered = OpVariable %InMask Input
        %kept = OpVariable %OutMask Output
        %color = OpVariable %OutVec4 Output
        %main = OpFunction %void None %action
        %start = OpLabel
        %mask = OpLoad %Mask %covered
        OpStore %kept %mask
        %id = OpLoad %uint %primitive
        %below = OpISub %uint %id %u1
        %top = OpShiftRightLogical %uint %below %u4
        %is_large = OpUGreaterThan %bool %below %top
        %shade = OpSelect %float %is_large %f2 %f9
        %pixel = OpCompositeConstruct %vec4 %shade %shade %shade %shade
        OpStore %color %pixel
        OpReturn
        OpFunctionEnd"#
    ));
    Pipeline::fragment(1, 1, fragment).assert_pixels(&[[2.0; 4]]);
}

#[test]
fn outputs_start_with_their_initialisers() {
    let vertex = Spirv::assemble(&format!(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %builtins %block
        OpDecorate %PerVertex Block
        OpMemberDecorate %PerVertex 0 BuiltIn Position
        OpMemberDecorate %PerVertex 1 BuiltIn PointSize
        OpDecorate %Block Block
        OpDecorate %block Location 0
        {TYPES}
        %f0 = OpConstant %float 0
        %PerVertex = OpTypeStruct %vec4 %float
        %Block = OpTypeStruct %float %float
        %OutPerVertex = OpTypePointer Output %PerVertex
        %OutBlock = OpTypePointer Output %Block
        %center = OpConstantComposite %vec4 %f0 %f0 %f0 %f1
        %point = OpConstantComposite %PerVertex %center %f1
        %nines = OpConstantComposite %Block %f9 %f9
        %builtins = OpVariable %OutPerVertex Output %point
        %block = OpVariable %OutBlock Output %nines
        %main = OpFunction %void None %action
        %start = OpLabel
        %second = OpAccessChain %OutFloat %block %u1
        OpStore %second %f1
        OpReturn
        OpFunctionEnd"#
    ));
    let fragment = Spirv::assemble(&format!(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %block %color
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %Block Block
        OpDecorate %block Location 0
        OpDecorate %color Location 0
        {TYPES}
        %Block = OpTypeStruct %float %float
        %InBlock = OpTypePointer Input %Block
        %twos = OpConstantComposite %vec4 %f2 %f2 %f2 %f2
        %block = OpVariable %InBlock Input
        %color = OpVariable %OutVec4 Output %twos
        %main = OpFunction %void None %action
        %start = OpLabel
        %both = OpLoad %Block %block
        %first = OpCompositeExtract %float %both 0
        %second = OpCompositeExtract %float %both 1
        %red = OpAccessChain %OutFloat %color %u0
        %green = OpAccessChain %OutFloat %color %u1
        OpStore %red %first
        OpStore %green %second
        OpReturn
        OpFunctionEnd"#
    ));
    Pipeline::new(Job::draw(Topology::Points, 0..1), [(Vertex, vertex), (Fragment, fragment)])
        // The validation layer does not take an initialiser as a write of the point size.
        .except(&[Way::Untranslated])
        .assert_pixels(&[[9.0, 1.0, 2.0, 2.0]]);
}

/// `body` makes `%index` from `%id`, the unsigned invocation id; the outputs are stored there.
fn assert_control_shader_works(initializer: &str, body: &str, shown: [f32; 4]) {
    let control = Spirv::assemble(&format!(
        r#"OpCapability Tessellation
        OpMemoryModel Logical GLSL450
        OpEntryPoint TessellationControl %main "main" %invocation %from %to %values %outer %inner
        OpExecutionMode %main OutputVertices 3
        OpDecorate %invocation BuiltIn InvocationId
        OpDecorate %from BuiltIn Position
        OpDecorate %to BuiltIn Position
        OpDecorate %values Location 0
        OpDecorate %outer BuiltIn TessLevelOuter
        OpDecorate %inner BuiltIn TessLevelInner
        OpDecorate %outer Patch
        OpDecorate %inner Patch
        {TYPES}
        %Corners = OpTypeArray %vec4 %u3
        %Outer = OpTypeArray %float %u4
        %Inner = OpTypeArray %float %u2
        %InCorners = OpTypePointer Input %Corners
        %OutCorners = OpTypePointer Output %Corners
        %OutOuter = OpTypePointer Output %Outer
        %OutInner = OpTypePointer Output %Inner
        %Local = OpTypePointer Function %uint
        %storing = OpTypeFunction %void %uint
        %four_ones = OpConstantComposite %Outer %f1 %f1 %f1 %f1
        %two_ones = OpConstantComposite %Inner %f1 %f1
        %twos = OpConstantComposite %vec4 %f2 %f2 %f2 %f2
        %nines = OpConstantComposite %vec4 %f9 %f9 %f9 %f9
        %initial = OpConstantComposite %Corners %twos %twos %nines
        %invocation = OpVariable %InUint Input
        %from = OpVariable %InCorners Input
        %to = OpVariable %OutCorners Output
        %values = OpVariable %OutCorners Output {initializer}
        %outer = OpVariable %OutOuter Output
        %inner = OpVariable %OutInner Output
        %main = OpFunction %void None %action
        %start = OpLabel
        %copy = OpVariable %Local Function
        %id = OpLoad %uint %invocation
        OpStore %outer %four_ones
        OpStore %inner %two_ones
        {body}
        %source = OpAccessChain %InVec4 %from %index
        %position = OpLoad %vec4 %source
        %destination = OpAccessChain %OutVec4 %to %index
        OpStore %destination %position
        %stored = OpFunctionCall %void %store %index
        OpReturn
        OpFunctionEnd
        %store = OpFunction %void None %storing
        %vertex = OpFunctionParameter %uint
        %store_start = OpLabel
        %x = OpAccessChain %OutFloat %values %vertex %u0
        %number = OpConvertUToF %float %vertex
        OpStore %x %number
        OpReturn
        OpFunctionEnd"#
    ));
    let rest = if initializer.is_empty() { "0, 0" } else { "values[0].y, values[2].y" };
    let evaluation = format!(
        "layout(triangles) in;
        layout(location = 0) in vec4 values[];
        layout(location = 0) flat out vec4 value;
        void main() {{
            gl_Position = {TESSELLATED_POSITION};
            value = vec4(values[1].x, values[2].x, {rest});
        }}"
    );
    let fragment = "
        layout(location = 0) flat in vec4 value;
        layout(location = 0) out vec4 color;
        void main() { color = value; }";
    let stages = [
        fullscreen_vertex(),
        (TessControl, control),
        glsl(TessEvaluation, &evaluation),
        glsl(Fragment, fragment),
    ];
    Pipeline::new(fullscreen_patch(1), stages).assert_pixels(&[shown]);
}

#[test]
fn control_outputs_are_indexed_through_a_copy_of_the_invocation_id() {
    let body = "OpStore %copy %id\n%index = OpLoad %uint %copy";
    assert_control_shader_works("", body, [1.0, 2.0, 0.0, 0.0]);
}

#[test]
fn each_control_invocation_initialises_its_own_outputs() {
    let body = "%index = OpCopyObject %uint %id";
    assert_control_shader_works("%initial", body, [1.0, 2.0, 2.0, 9.0]);
}
