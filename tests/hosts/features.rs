//! What needs an extension or a feature that the host lacks gets a fallback, or an error that names it.

use std::sync::LazyLock;

use glslgen::{ErrorKind, Host, Target};

use crate::harness::Stage;
use crate::support::{self, Spirv, TARGETS};
use crate::{accepted, assert_compiles, host, ir, refused, switched_on, translate};

const FRAGMENT: &str = "output color: f32x4 location(0)\nentry fragment main";

#[test]
fn a_stage_that_the_host_lacks_is_refused() {
    let stages = [
        ("geometry_shaders", "entry geometry main input(points) output(points) vertices(1) {}"),
        ("tessellation_shaders", "entry tessellation_control main vertices(3) {}"),
        ("tessellation_shaders", "entry tessellation_evaluation main input(quads) {}"),
    ];
    for target in TARGETS {
        for (feature, shader) in stages {
            accepted(&Host::portable(target), &ir(shader));
            let error = refused(&host(target, &format!("features.{feature} = false")), &ir(shader));
            assert_eq!(error.kind(), ErrorKind::Unsupported);
            assert!(error.to_string().contains(feature), "{error}");
        }
    }
}

#[test]
fn a_feature_without_a_fallback_is_named_with_the_line_that_needs_it() {
    let compute = "entry compute main workgroup(1)";
    let geometry = "entry geometry main input(points) output(points) vertices(1)";
    let cases = [
        ("geometry_shaders", "input id: i32 builtin(gl_PrimitiveID); output c: i32 location(0); entry fragment main { c = id }".into()),
        ("vertex_subgroups", "entry vertex main { gl_PointSize = reduce_add(1.0) }".into()),
        ("primitive_point_size", format!("output size: f32 builtin(gl_PointSize)\n{geometry} {{ size = 1.0 }}")),
        ("sample_shading", format!("input v: f32x4 location(0) sample\n{FRAGMENT} {{ color = v }}")),
        ("sample_shading", "input v: f32x4 location(0); output c: f32x4 location(0); entry fragment main { c = at_sample(v, 1) }".into()),
        ("cube_arrays", format!("uniform t: combined(cube, array) binding(0)\n{FRAGMENT} {{ color = sample(t, f32x4(1.0)) }}")),
        ("multisampled_images", format!("uniform t: image(rgba8, multisampled) binding(0)\n{FRAGMENT} {{ color = image_load(t, i32x2(0), sample = 0) }}")),
        ("unformatted_stores", format!("uniform t: image(2d) binding(0); {compute} {{ image_store(t, i32x2(0), value = f32x4(1.0)) }}")),
        ("float16_atomics", format!("storage_buffer x: f16 binding(0); {compute} {{ atomic_add(x, 1.0) }}")),
        ("float64_atomics", format!("storage_buffer x: f64 binding(0); {compute} {{ atomic_add(x, 1.0) }}")),
    ];
    for (feature, shader) in cases {
        accepted(&Host::portable(Target::Vulkan), &ir(&shader));
        let error =
            refused(&host(Target::Vulkan, &format!("features.{feature} = false")), &ir(&shader));
        assert!(error.to_string().contains(feature), "{error}");
        assert_eq!(error.position(), Some(3), "{error}");
    }
}

/// Between them they ask for most extensions.
static SHADERS: LazyLock<Vec<Spirv>> = LazyLock::new(shaders);

fn shaders() -> Vec<Spirv> {
    let with = |stage, extensions: &str, source: &str| {
        let lines =
            extensions.split_whitespace().map(|it| format!("#extension GL_{it} : require\n"));
        Spirv::glsl_for("vulkan1.2", stage, &(String::from_iter(lines) + source))
    };
    let compute = |extensions, source: &str| {
        with(Stage::Compute, extensions, &format!("layout(local_size_x = 4) in; {source}"))
    };
    let fragment = |extensions, declarations: &str, body: &str| {
        let source =
            format!("{declarations} layout(location = 0) out vec4 c; void main() {{ {body} }}");
        with(Stage::Fragment, extensions, &source)
    };
    vec![
        compute("EXT_shader_explicit_arithmetic_types",
            "layout(binding = 0) buffer B { uint8_t a; int16_t b; float16_t c; int64_t d; };
            void main() { a += uint8_t(1); b *= b; c *= c; d += 1; }"),
        compute("EXT_scalar_block_layout",
            "layout(binding = 0, scalar) buffer B { float x; vec3 v[4]; }; void main() { v[2] = v[1] * x; }"),
        compute("EXT_buffer_reference",
            "layout(buffer_reference) buffer R { uint x; }; layout(push_constant) uniform P { R r; };
            void main() { r.x = 1; }"),
        compute("EXT_shader_atomic_float EXT_shader_atomic_float2",
            "layout(binding = 0) buffer B { float x; }; void main() { atomicAdd(x, 1.0); atomicMax(x, 2.0); }"),
        compute("EXT_shader_atomic_int64 ARB_gpu_shader_int64",
            "layout(binding = 0) buffer B { uint64_t x; }; void main() { atomicMax(x, 2ul); }"),
        compute("KHR_shader_subgroup_ballot KHR_shader_subgroup_vote",
            "layout(binding = 0) buffer B { uvec4 x; };
            void main() { if (subgroupAny(x.x > 0)) x = subgroupBallot(x.y > gl_SubgroupInvocationID); }"),
        compute("KHR_shader_subgroup_arithmetic KHR_shader_subgroup_shuffle KHR_shader_subgroup_quad",
            "layout(binding = 0) buffer B { uint x; };
            void main() { x = subgroupAdd(subgroupShuffle(subgroupQuadSwapVertical(x), 1)); }"),
        compute("EXT_shader_image_load_formatted",
            "layout(binding = 0) uniform image2D i; void main() { imageStore(i, ivec2(0), imageLoad(i, ivec2(1))); }"),
        compute("ARB_shader_clock", "layout(binding = 0) buffer B { uvec2 x; }; void main() { x = clock2x32ARB(); }"),
        fragment("EXT_nonuniform_qualifier", "layout(binding = 0) uniform sampler2D t[3];",
            "c = texture(t[nonuniformEXT(int(gl_FragCoord.x))], vec2(0));"),
        fragment("EXT_samplerless_texture_functions", "layout(binding = 0) uniform texture2D t;",
            "c = texelFetch(t, ivec2(0), 0);"),
        fragment("ARB_sparse_texture2", "layout(binding = 0) uniform sampler2D t;",
            "if (!sparseTexelsResidentARB(sparseTextureARB(t, vec2(0), c))) c = vec4(0);"),
        fragment("EXT_demote_to_helper_invocation", "", "if (gl_FragCoord.x > 1) demote; c = dFdx(gl_FragCoord);"),
        fragment("ARB_fragment_shader_interlock", "layout(binding = 0) coherent buffer B { uint x; };",
            "beginInvocationInterlockARB(); x++; endInvocationInterlockARB();"),
        fragment("ARB_shader_stencil_export", "", "gl_FragStencilRefARB = 1;"),
        fragment("EXT_fragment_shader_barycentric", "", "c = gl_BaryCoordEXT.xyzz;"),
        fragment("EXT_multiview", "", "c = vec4(gl_ViewIndex);"),
        with(Stage::Vertex, "ARB_shader_viewport_layer_array",
            "void main() { gl_Position = vec4(gl_BaseInstance, gl_DrawID, gl_InstanceIndex, 1); gl_Layer = 1; }"),
    ]
}

fn required(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.strip_prefix("#extension ")?.strip_suffix(" : require"))
}

#[test]
fn no_text_requires_an_extension_that_its_host_lacks() {
    let (mut fallbacks, mut refusals) = (0, 0);
    for spirv in &*SHADERS {
        let source = spirv.bytes();
        let mut hosts = Vec::from_iter(Host::names().map(|name| Host::named(name).unwrap()));
        for portable in TARGETS.map(Host::portable) {
            let Ok(native) = translate(&portable, &source) else { continue };
            hosts.extend(required(native.glsl()).map(|it| portable.clone().without_extension(it)));
        }
        for host in hosts {
            match translate(&host, &source) {
                Ok(shader) => {
                    let has = switched_on(&host, "extensions");
                    assert!(
                        required(shader.glsl()).all(|it| has.contains(&it.into())),
                        "{}",
                        shader.glsl()
                    );
                    fallbacks += 1;
                }
                Err(error) => {
                    let text = error.to_string();
                    let says_what = ["GL_", "feature", "allow "].iter().any(|it| text.contains(it));
                    let says_where = error.position().is_some()
                        || [", for ", "allow "].iter().any(|it| text.contains(it));
                    assert!(says_what && says_where, "{text}\n{}", spirv.disassembly());
                    refusals += 1;
                }
            }
        }
    }
    assert!(fallbacks > 100 && refusals > 20, "{fallbacks} and {refusals}");
}

#[test]
fn mesa_and_shaderc_take_what_is_made_for_mesa_and_for_the_core_hosts() {
    for spirv in &*SHADERS {
        for name in ["opengl-4.5", "llvmpipe", "vulkan-1.1", "lavapipe"] {
            let Ok(shader) = translate(&Host::named(name).unwrap(), &spirv.bytes()) else {
                continue;
            };
            assert_compiles(&shader);
            if name == "vulkan-1.1" {
                let mut compiled = spirv.clone();
                compiled.words = support::compile(&shader);
                // Vulkan 1.1 takes SPIR-V 1.3, and these two came into it from extensions.
                assert_eq!(compiled.words[1], 0x0001_0300);
                let listing = compiled.disassembly();
                let is_core =
                    |line: &str| line.contains("multiview") || line.contains("draw_parameters");
                assert!(
                    listing.lines().filter(|it| it.contains("OpExtension")).all(is_core),
                    "{listing}"
                );
            }
        }
    }
}
