//! What Mesa's software drivers cannot run: the text compiles and says what the source does.

use glslgen::{ErrorKind, Request, Target};

use crate::harness::Stage::{self, Compute, Fragment, Geometry, Vertex};
use crate::harness::glslang;
use crate::support::{self, Spirv};

enum OnOpenGl<'a> {
    /// The text has the same parts as Vulkan's.
    Same,
    Has(&'a [&'a str]),
    /// With this in the message.
    Refused(&'a str),
}
use OnOpenGl::{Has, Refused, Same};

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

/// `extensions` are the source's. A fragment shader has an output `color`.
#[track_caller]
fn check(
    stage: Stage,
    extensions: &[&str],
    source: &str,
    on_vulkan: &[&str],
    on_opengl: OnOpenGl<'_>,
) {
    let header =
        String::from_iter(extensions.iter().map(|name| format!("#extension {name} : require\n")));
    let color = if stage == Fragment { "layout(location = 0) out vec4 color;" } else { "" };
    let spirv = Spirv::glsl(stage, &format!("{header}{color}{source}"));

    let shader = spirv.translate(Target::Vulkan);
    assert_has(shader.glsl(), extensions);
    assert_has(shader.glsl(), on_vulkan);
    let mut compiled = spirv.clone();
    compiled.words = support::compile(&shader);
    // spirv-opt validates its input as spirv-val does.
    compiled.after_passes(&[]);

    let result = spirv.try_translate(Target::OpenGl, &Request::new());
    let parts = match on_opengl {
        Same => [extensions, on_vulkan].concat(),
        Has(parts) => parts.to_vec(),
        Refused(cause) => {
            let error = result.map(|shader| shader.glsl().to_owned()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
            return assert_has(&error.to_string(), &[cause]);
        }
    };
    let shader = result.unwrap();
    assert_has(shader.glsl(), &parts);
    if let Err(log) = glslang::try_compile(stage, shader.glsl(), &["-G", "--auto-map-locations"]) {
        panic!("{log}\n{}", shader.glsl());
    }
}

#[test]
fn sparse_residency() {
    let source = "
        layout(binding = 0) uniform sampler2D map;
        layout(binding = 1, rgba8) uniform image2D image;
        layout(binding = 2) uniform sampler2DShadow shadow;
        void main() {
            vec4 a, b, c, d;
            float lit;
            bool resident = sparseTexelsResidentARB(sparseTextureARB(map, vec2(0), a, 1.0));
            resident = sparseTexelsResidentARB(sparseTexelFetchOffsetARB(map, ivec2(0), 1,
                ivec2(1), b)) && resident;
            resident = sparseTexelsResidentARB(sparseTextureGatherARB(map, vec2(0), c, 2)) && resident;
            resident = sparseTexelsResidentARB(sparseImageLoadARB(image, ivec2(0), d)) && resident;
            resident = sparseTexelsResidentARB(sparseTextureLodARB(shadow, vec3(0), 1.0, lit))
                && resident;
            color = resident ? (a + b + c + d) * lit : vec4(0);
        }";
    let parts = [
        "sparseTextureARB(",
        "sparseTexelFetchOffsetARB(",
        "sparseTextureGatherARB(",
        "sparseImageLoadARB(",
        "sparseTextureLodARB(",
        "sparseTexelsResidentARB(",
    ];
    check(Fragment, &["GL_ARB_sparse_texture2"], source, &parts, Same);
}

#[test]
fn minimum_level() {
    let source = "
        layout(binding = 0) uniform sampler2D map;
        void main() {
            color = textureClampARB(map, vec2(0), 2.0, 3.0);
            color += textureGradOffsetClampARB(map, vec2(0), vec2(1), vec2(2), ivec2(3), 4.0);
        }";
    let parts = ["textureClampARB(", ", 2.0, 3.0)", "textureGradOffsetClampARB(", "ivec2(3), 4.0)"];
    check(Fragment, &["GL_ARB_sparse_texture_clamp"], source, &parts, Same);
}

#[test]
fn passthrough_geometry() {
    let source = "
        layout(triangles) in;
        layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
        layout(location = 1, passthrough) in Unread { vec2 uv; } unread[];
        layout(location = 0) in int layer[];
        void main() { gl_Layer = layer[0]; }";
    let parts = ["layout(passthrough) in gl_PerVertex", "location = 1, passthrough) in vec2"];
    let emulated = Has(&["max_vertices = 3", "location = 1) out vec2", "EmitVertex();"]);
    check(Geometry, &["GL_NV_geometry_shader_passthrough"], source, &parts, emulated);
}

#[test]
fn interlock() {
    let source = "
        layout(sample_interlock_unordered) in;
        layout(binding = 0) coherent buffer Data { vec4 sum; };
        void main() { beginInvocationInterlockARB(); sum += 1.0; endInvocationInterlockARB(); }";
    let parts = [
        "sample_interlock_unordered",
        "coherent",
        "beginInvocationInterlockARB();",
        "endInvocationInterlockARB();",
    ];
    check(Fragment, &["GL_ARB_fragment_shader_interlock"], source, &parts, Same);
}

#[test]
fn barycentrics() {
    let source = "
        layout(location = 0) pervertexEXT in vec4 corners[];
        void main() { color = corners[2] * gl_BaryCoordEXT.z + gl_BaryCoordNoPerspEXT.x; }";
    let on_vulkan =
        ["pervertexEXT in vec4 corners[", "gl_BaryCoordEXT.z", "gl_BaryCoordNoPerspEXT.x"];
    let on_opengl = Has(&["GL_NV_fragment_shader_barycentric", "pervertexNV", "gl_BaryCoordNV.z"]);
    check(Fragment, &["GL_EXT_fragment_shader_barycentric"], source, &on_vulkan, on_opengl);
}

#[test]
fn multiview() {
    let source = "void main() { gl_Position = vec4(gl_ViewIndex); }";
    check(
        Vertex,
        &["GL_EXT_multiview"],
        source,
        &["gl_ViewIndex"],
        Has(&["uniform int viewIndex;"]),
    );
}

#[test]
fn subpass_inputs() {
    let source = "
        layout(input_attachment_index = 1, binding = 0) uniform subpassInput albedo;
        layout(input_attachment_index = 2, binding = 1) uniform usubpassInputMS ids;
        void main() { color = subpassLoad(albedo) + subpassLoad(ids, 3); }";
    let on_vulkan = ["input_attachment_index = 2", "usubpassInputMS ids", "subpassLoad(ids, 3)"];
    check(
        Fragment,
        &[],
        source,
        &on_vulkan,
        Has(&["usampler2DMS", "texelFetch(", "gl_FragCoord", ", 3)"]),
    );
}

#[test]
fn multisampled_textures_and_images() {
    let source = "
        layout(binding = 0) uniform sampler2DMSArray map;
        layout(binding = 1, r32ui) uniform uimage2DMS image;
        void main() {
            color = texelFetch(map, ivec3(0), gl_SampleID) * textureSamples(map) + gl_SamplePosition.x;
            imageStore(image, textureSize(map).xy, 2, imageLoad(image, ivec2(0), imageSamples(image)));
            imageAtomicAdd(image, ivec2(0), 3, 4);
        }";
    check(
        Fragment,
        &[],
        source,
        &["gl_SampleID)", "textureSamples(", "imageSamples(", ", 3, 4u)"],
        Same,
    );
}

#[test]
fn shading_rate() {
    let extensions = ["GL_EXT_fragment_shading_rate"];
    let source = "void main() { color = vec4(gl_ShadingRateEXT); }";
    check(Fragment, &extensions, source, &["gl_ShadingRateEXT"], Has(&["color = vec4("]));
    let source = "void main() { gl_PrimitiveShadingRateEXT = 5; }";
    check(
        Vertex,
        &extensions,
        source,
        &["gl_PrimitiveShadingRateEXT = 5;"],
        Refused(extensions[0]),
    );
}

#[test]
fn descriptor_arrays_without_a_size() {
    let source = "
        layout(binding = 0) uniform texture2D maps[];
        layout(binding = 1) uniform sampler soft;
        layout(location = 0) flat in int index;
        void main() { color = texture(nonuniformEXT(sampler2D(maps[index], soft)), vec2(0)); }";
    let parts = ["texture2D maps[];", "nonuniformEXT(sampler2D("];
    check(Fragment, &["GL_EXT_nonuniform_qualifier"], source, &parts, Refused("without a size"));
}

#[test]
fn debug_printing() {
    let source = r#"void main() { debugPrintfEXT("at \"%v3u\"\\\n", gl_GlobalInvocationID); }"#;
    let parts = [r#"debugPrintfEXT("at \042%v3u\042\134\n", gl_GlobalInvocationID);"#];
    check(Compute, &["GL_EXT_debug_printf"], source, &parts, Has(&["void main()"]));
}

#[test]
fn images_of_64_bit_integers() {
    let source = "
        layout(binding = 0, r64ui) uniform u64image2D image;
        void main() { imageAtomicMax(image, ivec2(0), imageLoad(image, ivec2(1)).x + 1ul); }";
    let extensions = ["GL_EXT_shader_image_int64", "GL_EXT_shader_explicit_arithmetic_types_int64"];
    check(
        Compute,
        &extensions,
        source,
        &["r64ui", "u64image2D", "imageAtomicMax("],
        Refused(extensions[0]),
    );
}

#[test]
fn loads_from_an_image_without_a_format() {
    let source = "layout(binding = 0) uniform image2D image;
        void main() { color = imageLoad(image, ivec2(0)); }";
    check(Fragment, &["GL_EXT_shader_image_load_formatted"], source, &["imageLoad("], Same);
}

#[test]
fn depth_and_stencil_outputs() {
    let source = "
        layout(depth_greater) out float gl_FragDepth;
        void main() { gl_FragDepth = 0.75; gl_FragStencilRefARB = 3; }";
    let parts = ["layout(depth_greater) out float gl_FragDepth;", "gl_FragStencilRefARB = 3;"];
    check(Fragment, &["GL_ARB_shader_stencil_export"], source, &parts, Same);
}

#[test]
fn layer_viewport_and_invariance_in_a_vertex_shader() {
    let source = "
        invariant gl_Position;
        void main() { gl_Position = vec4(1); gl_Layer = 1; gl_ViewportIndex = 2; }";
    let parts = ["invariant", "gl_Layer = 1;", "gl_ViewportIndex = 2;"];
    check(Vertex, &["GL_ARB_shader_viewport_layer_array"], source, &parts, Same);
}

#[test]
fn sixteen_bit_varyings() {
    let source = "layout(location = 0) in f16vec4 shade; void main() { color = shade * shade; }";
    let extensions = ["GL_EXT_shader_explicit_arithmetic_types_float16"];
    check(Fragment, &extensions, source, &["in f16vec4 shade;"], Has(&["in vec4 shade_frag;"]));
}

#[test]
fn a_non_uniform_sampler_parameter() {
    let source = "
        layout(binding = 0) uniform sampler2D maps[4];
        layout(location = 0) flat in int index;
        vec4 look(sampler2D map) { return texture(nonuniformEXT(map), vec2(0)); }
        void main() { color = look(maps[index]); }";
    check(
        Fragment,
        &["GL_EXT_nonuniform_qualifier"],
        source,
        &["maps[nonuniformEXT("],
        Has(&["for ("]),
    );
}

#[test]
fn a_call_that_only_stores_to_its_image_stays() {
    let source = "
        layout(binding = 0) writeonly uniform uimage2D picture;
        void put(writeonly uimage2D to) { imageStore(to, ivec2(0), uvec4(7)); }
        void main() { put(picture); }";
    check(Compute, &[], source, &["imageStore(picture"], Has(&["imageStore(picture"]));
}
