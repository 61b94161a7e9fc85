//! The kinds of input that the fuzz targets have found to give text which does not compile.

use glslgen::{Options, Target, Translator};

use crate::harness::{Job, Resource, Stage, bytes, glslang, opengl};
use crate::inputs::positions_of;
use crate::support::{Spirv, TARGETS, compile};

fn outcome(target: Target, input: &[u8]) -> Result<(), String> {
    let shader =
        Translator::new(Options::new(target)).translate(input).map_err(|it| it.to_string())?;
    (target == Target::Vulkan).then(|| compile(&shader));
    Ok(())
}

#[track_caller]
fn assert_refused(target: Target, input: &[u8], cause: &str) {
    let message = outcome(target, input).unwrap_err();
    assert!(message.contains(cause), "{message}");
}

/// With another number in each decoration of a kind that has the old one.
fn redecorated(spirv: &Spirv, kind: spirv::Decoration, old: u32, new: u32) -> Vec<u8> {
    let mut words = spirv.words.clone();
    for at in positions_of(&spirv.words, spirv::Op::Decorate).into_iter().map(|at| at as usize) {
        if words[at + 2..at + 4] == [kind as u32, old] {
            words[at + 3] = new;
        }
    }
    bytes(&words)
}

#[test]
fn varyings_may_share_a_location_but_no_component() {
    let source = "#version 450
        layout(location = 0) in vec2 a[2];
        layout(location = 2) flat in dvec3 b;
        layout(location = 8, component = 2) in vec2 c;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(a[1] + vec2(b.yz), c); }";
    let spirv = Spirv::glsl(Stage::Fragment, source);
    let moved = |to| redecorated(&spirv, spirv::Decoration::Location, 8, to);
    for target in TARGETS {
        assert_eq!([1, 3].map(|location| outcome(target, &moved(location))), [Ok(()), Ok(())]);
        assert_refused(target, &moved(2), "overlaps another input at location 2");
        let lower = redecorated(&spirv, spirv::Decoration::Location, 2, 1);
        assert_refused(target, &lower, "overlaps another input at location 1");
    }
}

#[test]
fn a_binding_must_be_one_that_glsl_can_spell() {
    let source = "#version 450\nlayout(binding = 7) buffer B { uint x; };\nvoid main() { x = 1; }";
    let spirv = Spirv::glsl(Stage::Compute, source);
    let at = |binding| redecorated(&spirv, spirv::Decoration::Binding, 7, binding);
    assert_eq!(outcome(Target::Vulkan, &at(0xfffe)), Ok(()));
    assert_refused(Target::Vulkan, &at(0xffff), "binding 65535, past GLSL's");
}

#[test]
fn only_a_compute_shader_has_shared_memory() {
    let text = "glslgen 1\nshared sum: f32\nentry vertex main { gl_Position = f32x4(sum) }";
    for target in TARGETS {
        assert_refused(target, text.as_bytes(), "a vertex shader does not have");
    }
}

#[test]
fn so_must_a_uniforms_location_and_an_attachments_index() {
    let uniform = |location: u32| {
        format!(
            "glslgen 1\nuniform scale: f32 location({location})
            entry vertex main {{ gl_Position = f32x4(scale) }}"
        )
    };
    assert_eq!(outcome(Target::OpenGl, uniform(1023).as_bytes()), Ok(()));
    assert_refused(Target::OpenGl, uniform(65536).as_bytes(), "location 65536, past GLSL's");

    let source = "#version 450
        layout(input_attachment_index = 7, binding = 0) uniform subpassInput before;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(before); }";
    let spirv = Spirv::glsl(Stage::Fragment, source);
    let at = |index| redecorated(&spirv, spirv::Decoration::InputAttachmentIndex, 7, index);
    assert_eq!(outcome(Target::Vulkan, &at(254)), Ok(()));
    assert_refused(Target::Vulkan, &at(255), "input attachment 255, past GLSL's");
}

#[test]
fn plain_uniforms_may_not_share_a_location() {
    let second_at = |location: u32| {
        let text = format!(
            "glslgen 1
            struct Light {{ turn: f32x4x4, color: f32x4 }}
            uniform lights: Light[2] location(1)
            uniform scale: f32 location({location})
            entry vertex main {{ gl_Position = lights[1].color * scale }}"
        );
        text.into_bytes()
    };
    assert_eq!([0, 5].map(|it| outcome(Target::OpenGl, &second_at(it))), [Ok(()), Ok(())]);
    assert_refused(Target::OpenGl, &second_at(4), "at location 4");
}

#[test]
fn a_counter_has_a_word_of_its_own() {
    let second_at = |offset: u32| {
        let text = format!(
            "glslgen 1
            counter pair: u32[2] binding(0) offset(4)
            counter other: u32 binding(0) offset({offset})
            entry compute main workgroup(1) {{
                counter_increment(pair[1])
                counter_increment(other)
            }}"
        );
        text.into_bytes()
    };
    assert_eq!([0, 12].map(|it| outcome(Target::OpenGl, &second_at(it))), [Ok(()), Ok(())]);
    assert_refused(Target::OpenGl, &second_at(8), "overlaps");
    assert_refused(Target::OpenGl, &second_at(13), "not a word's");
    assert_refused(Target::OpenGl, &second_at(u32::MAX), "past GLSL's");
}

#[test]
fn a_colour_has_one_type_of_at_most_32_bits() {
    let sources = |first: &str, second: &str| {
        let text = format!(
            "glslgen 1
            output color: {first} location(0)
            output weight: {second} location(0) index(1)
            entry fragment main {{ color = 1; weight = 1 }}"
        );
        text.into_bytes()
    };
    for target in TARGETS {
        assert_eq!(outcome(target, &sources("f32", "f32x2")), Ok(()));
        assert_refused(target, &sources("f32", "i32"), "an output of another type");
        assert_refused(target, &sources("f64", "f64"), "cannot be passed at a location");
    }
}

#[test]
fn only_an_outer_length_stays_open() {
    let storing = |ty: &str, place: &str| {
        let text = format!(
            "glslgen 1
            const n: u32 = specialization(0, 4)
            struct Inner {{ cells: u32[2][n] }}
            struct Data {{ rows: {ty} }}
            storage_buffer data: Data binding(0)
            entry compute main workgroup(1) {{ data.rows{place} = 3 }}"
        );
        text.into_bytes()
    };
    assert_refused(Target::Vulkan, &storing("u32[2][]", "[1][1]"), "arrays that have no length");
    let varying = "glslgen 1
        const n: u32 = specialization(0, 4)
        input rows: f32[2][n] location(0)
        output color: f32 location(0)
        entry fragment main { color = rows[1][2] }";
    let is_frozen = |input: &[u8]| {
        let shader = Translator::new(Options::new(Target::Vulkan)).translate(input).unwrap();
        compile(&shader);
        shader.diagnostics().iter().any(|it| it.code() == "specialization-frozen")
    };
    assert!(is_frozen(&storing("u32[2][n]", "[1][1]")) && is_frozen(varying.as_bytes()));
    assert!(!is_frozen(&storing("u32[n][2]", "[1][1]")));
    assert!(!is_frozen(&storing("Inner", ".cells[1][1]")));
}

#[test]
fn an_index_that_only_glslang_can_work_out_is_kept_from_it() {
    for index in ["1:i32 / 0", "convert(floor(7.5)):i32"] {
        let text = format!(
            "glslgen 1
            input pair: f32x2 location(0)
            entry vertex main {{ gl_Position = f32x4(pair[{index}]) }}"
        );
        assert_eq!(outcome(Target::Vulkan, text.as_bytes()), Ok(()));
    }
}

#[test]
fn a_constant_with_a_huge_id_keeps_its_value() {
    let text = "glslgen 1
        const size: u32 = specialization(0x80000000, 4)
        storage_buffer data: u32[] binding(0)
        entry compute main workgroup(size) { data[0] = size }";
    let shader = Translator::new(Options::new(Target::Vulkan)).translate(text.as_bytes()).unwrap();
    compile(&shader);
    assert_eq!(shader.diagnostics()[0].code(), "specialization-frozen");
}

#[test]
fn a_literal_index_may_be_past_a_specialised_length() {
    let text = "glslgen 1
        const count: u32 = specialization(0, 4)
        uniform_buffer scene: { lights: f32x4[count] } binding(0)
        entry vertex main { gl_Position = scene.lights[5] }";
    for target in TARGETS {
        let shader = Translator::new(Options::new(target)).translate(text.as_bytes()).unwrap();
        assert!(!shader.glsl().contains("[5]"), "{}", shader.glsl());
    }
}

#[test]
fn only_a_fragment_shader_has_input_attachments() {
    let source = "#version 450
        layout(input_attachment_index = 0, binding = 0) uniform subpassInput before;
        layout(location = 0) out vec4 color;
        void main() { color = subpassLoad(before); }";
    let words = restaged(Stage::Fragment, source, spirv::ExecutionModel::Vertex);
    for target in TARGETS {
        assert_refused(target, &bytes(&words), "an input attachment, which a vertex shader");
    }
}

#[test]
fn a_members_offset_must_be_one_that_glsl_can_spell() {
    let bound = "layout(binding = 0) buffer B { layout(offset = 64) uint words[]; } b;";
    let addressed = "layout(buffer_reference) buffer B { layout(offset = 64) uint words[]; };
        layout(push_constant) uniform Push { B b; };";
    for block in [bound, addressed] {
        let source = format!(
            "#version 450
            #extension GL_EXT_buffer_reference : require
            {block}
            void main() {{ b.words[0] = 1; }}"
        );
        let mut words = Spirv::glsl(Stage::Compute, &source).words;
        let at = words.windows(2).position(|it| it == [spirv::Decoration::Offset as u32, 64]);
        words[at.unwrap() + 1] = 1 << 31;
        assert_refused(Target::Vulkan, &bytes(&words), "offset 2147483648, past GLSL's");
    }
}

#[test]
fn a_copy_of_all_vertices_may_have_more_than_the_primitive() {
    let text = "glslgen 1
        input sizes: f32[32] location(0)
        output size: f32 location(0)
        entry geometry main input(triangles) output(points) vertices(1) {
            let all: f32[32] = sizes
            size = all[gl_PrimitiveID]
            emit_vertex()
        }";
    assert_eq!(outcome(Target::Vulkan, text.as_bytes()), Ok(()));
}

#[test]
fn a_vertex_index_stays_within_the_longest_patch() {
    let text = "glslgen 1
        input sizes: f32[40] location(0)
        entry tessellation_evaluation main input(triangles) { gl_Position = f32x4(sizes[39]) }";
    assert_eq!(outcome(Target::Vulkan, text.as_bytes()), Ok(()));
}

#[test]
fn an_index_that_turns_out_constant_stays_in_range() {
    let body = "%nine = OpVariable %Local Function
        OpStore %nine %large
        %index = OpLoad %uint %nine
        %element = OpAccessChain %Element %table %index
        OpStore %element %input
        %again = OpAccessChain %Element %table %input
        %result = OpLoad %uint %again
        OpStore %word %result";
    let source = format!(
        "OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid
        %uint = OpTypeInt 32 0
        %action = OpTypeFunction %void
        %input = OpConstant %uint 1
        %two = OpConstant %uint 2
        %large = OpConstant %uint 9
        %Table = OpTypeArray %uint %two
        %TablePointer = OpTypePointer Workgroup %Table
        %Element = OpTypePointer Workgroup %uint
        %Local = OpTypePointer Function %uint
        %table = OpVariable %TablePointer Workgroup
        %word = OpVariable %Element Workgroup
        %main = OpFunction %void None %action
        %start = OpLabel
        {body}
        OpReturn
        OpFunctionEnd"
    );
    assert_eq!(outcome(Target::Vulkan, &Spirv::assemble(&source).bytes()), Ok(()));
}

/// With another stage in the entry point.
fn restaged(stage: Stage, source: &str, model: spirv::ExecutionModel) -> Vec<u32> {
    let mut words = Spirv::glsl(stage, source).words;
    let entry = positions_of(&words, spirv::Op::EntryPoint)[0] as usize;
    words[entry + 1] = model as u32;
    words
}

#[test]
fn a_varying_of_a_patchs_vertices_is_an_array() {
    let source = "#version 450
        layout(vertices = 1) out;
        layout(location = 0) patch out vec4 color;
        void main() { color = vec4(1.0); }";
    let mut words = Spirv::glsl(Stage::TessControl, source).words;
    for at in positions_of(&words, spirv::Op::Decorate).into_iter().map(|at| at as usize) {
        if words[at + 2] == spirv::Decoration::Patch as u32 {
            words[at + 2] = spirv::Decoration::Flat as u32;
        }
    }
    for target in TARGETS {
        assert_refused(target, &bytes(&words), "has to be an array");
    }
}

#[test]
fn a_least_level_needs_derivatives_or_gradients() {
    let source = "#version 450
        #extension GL_ARB_sparse_texture_clamp : require
        layout(binding = 0) uniform sampler2D map;
        layout(location = 0) out vec4 color;
        void main() { color = textureClampARB(map, vec2(0.5), 2.0); }";
    let words = restaged(Stage::Fragment, source, spirv::ExecutionModel::Vertex);
    assert_refused(Target::Vulkan, &bytes(&words), "cannot sample with a least level");
}

#[test]
fn a_captures_stride_is_a_multiple_of_its_numbers() {
    let source = "#version 450
        layout(location = 0, xfb_offset = 0, xfb_stride = 32) out vec4 color;
        void main() { color = vec4(1.0); }";
    let spirv = Spirv::glsl(Stage::Vertex, source);
    let with = |stride| redecorated(&spirv, spirv::Decoration::XfbStride, 32, stride);
    assert_eq!(outcome(Target::Vulkan, &with(20)), Ok(()));
    assert_refused(Target::Vulkan, &with(22), "a stride of 22");
}

#[test]
fn an_array_of_resources_has_a_limit() {
    let source = "#version 450
        layout(binding = 0) uniform sampler2D maps[5000000];
        layout(location = 0) out vec4 color;
        void main() { color = texture(maps[1], vec2(0.5)); }";
    let spirv = Spirv::glsl(Stage::Fragment, source).bytes();
    assert_refused(Target::Vulkan, &spirv, "5000000 resources, past the limit array_length");
}

#[test]
fn a_uniform_may_start_as_a_table_that_the_code_reads_too() {
    let text = "glslgen 1
        const table: u32[5] = construct(1:u32, 2:u32, 3:u32, 5:u32, 8:u32)
        uniform given: u32[5] location(0) = table
        storage_buffer data: u32[2] binding(0)
        entry compute main workgroup(1) { data[0] = given[data[0]] * 100 + table[data[1]] }";
    let shader = Translator::new(Options::default()).translate(text.as_bytes()).unwrap();
    let job = Job::compute([1, 1, 1]).bind(0, Resource::storage(&[4u32, 3]));
    assert_eq!(opengl::run(&job, &[(Stage::Compute, shader.glsl())]).read::<u32>(0), [805, 3]);
}

#[test]
fn tessellation_levels_are_no_more_than_glsls() {
    let source = "#version 450
        layout(vertices = 3) out;
        void main() { gl_TessLevelOuter[3] = 1.0; }";
    let (outer, inner) = (spirv::BuiltIn::TessLevelOuter, spirv::BuiltIn::TessLevelInner);
    let spirv = Spirv::glsl(Stage::TessControl, source);
    let input = redecorated(&spirv, spirv::Decoration::BuiltIn, outer as u32, inner as u32);
    assert_refused(Target::Vulkan, &input, "gl_TessLevelInner cannot be");

    let source = "#version 450
        layout(vertices = 3) out;
        void main() { gl_TessLevelInner = float[2](1.0, 2.0); }";
    let spirv = Spirv::glsl(Stage::TessControl, source);
    let fewer = redecorated(&spirv, spirv::Decoration::BuiltIn, inner as u32, outer as u32);
    assert_eq!(outcome(Target::Vulkan, &fewer), Ok(()));
}

#[test]
fn a_function_that_always_discards_still_has_a_return() {
    for body in ["", "if (false) { return 1.0; }"] {
        let source = format!(
            "#version 450
            layout(location = 0) out float color;
            float shade() {{ {body} discard; return 2.0; }}
            void main() {{ color = shade(); }}"
        );
        let spirv = Spirv::glsl(Stage::Fragment, &source).bytes();
        for target in TARGETS {
            assert_eq!(outcome(target, &spirv), Ok(()), "{body}");
        }
    }
}

#[test]
fn a_varying_has_to_suit_the_stage() {
    use spirv::ExecutionModel::{Fragment, GLCompute, TessellationControl};
    let cases = [
        (
            "layout(location = 0) out mat2 m; void main() { m = mat2(1.0); }",
            (Stage::Vertex, Fragment),
            "f32x2x2 cannot be passed at a location here",
        ),
        (
            "layout(location = 0) in uint i; layout(binding = 0) buffer B { uint x; };
            void main() { x = i; }",
            (Stage::Vertex, GLCompute),
            "no inputs or outputs at locations",
        ),
        (
            "struct S { float a[3]; }; layout(location = 0) in S s;
            layout(binding = 0) buffer B { float x; }; void main() { x = s.a[1]; }",
            (Stage::Fragment, TessellationControl),
            "has to be an array",
        ),
    ];
    for (source, (stage, model), cause) in cases {
        let mut words = restaged(stage, &format!("#version 450\n{source}"), model);
        let entry = positions_of(&words, spirv::Op::EntryPoint)[0] as usize;
        let (function, end) = (words[entry + 2], entry + (words[entry] >> 16) as usize);
        let mode = match model {
            GLCompute => vec![spirv::ExecutionMode::LocalSize as u32, 1, 1, 1],
            TessellationControl => vec![spirv::ExecutionMode::OutputVertices as u32, 3],
            _ => vec![spirv::ExecutionMode::OriginUpperLeft as u32],
        };
        let head = (mode.len() as u32 + 2) << 16 | spirv::Op::ExecutionMode as u32;
        words.splice(end..end, [head, function].into_iter().chain(mode));
        for target in TARGETS {
            assert_refused(target, &bytes(&words), cause);
        }
    }
}

#[test]
fn an_address_is_no_attribute_and_no_colour() {
    use spirv::ExecutionModel::{Fragment, Vertex};
    let cases = [
        (Stage::Fragment, "layout(location = 0) in Node node;", "node.next = node;", Vertex),
        (Stage::Vertex, "layout(location = 0) out Node node;", "node = first;", Fragment),
    ];
    for (stage, varying, body, model) in cases {
        let source = format!(
            "#version 450
            #extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Node;
            layout(buffer_reference) buffer Node {{ Node next; }};
            layout(push_constant) uniform Start {{ Node first; }};
            {varying}
            void main() {{ {body} }}"
        );
        let input = bytes(&restaged(stage, &source, model));
        assert_refused(Target::Vulkan, &input, "cannot be passed at a location");
    }
}

#[test]
fn a_struct_holds_only_combined_samplers() {
    let holding = |member: &str| {
        format!(
            "glslgen 1
            struct Inner {{ member: {member}[2] }}
            struct Outer {{ x: f32, inner: Inner }}
            uniform u: Outer
            output color: f32 location(0)
            entry fragment main {{
                color = u.x
            }}"
        )
    };
    assert_eq!(outcome(Target::OpenGl, holding("combined(cube)").as_bytes()), Ok(()));
    for member in ["sampler", "texture(cube, array)", "subpass(2d)", "image(rgba8)"] {
        for target in TARGETS {
            assert_refused(target, holding(member).as_bytes(), "inside a struct");
        }
    }
}

#[test]
fn glslang_survives_precise_members_of_built_arrays_in_opengls_text() {
    let input = include_bytes!("../oracle/programs/found/precise-member-of-a-built-array.ir");
    let shader = Translator::new(Options::new(Target::OpenGl)).translate(input).unwrap();
    // The crash is a read out of bounds, which need not show.
    assert!(!shader.glsl().contains("Pair[1](Pair(1.0, number))"), "{}", shader.glsl());
    assert_eq!(glslang::check(Stage::Compute, shader.glsl()), Ok(()));
}

#[test]
fn a_retyped_builtin_is_declared_though_the_entry_point_omits_it() {
    let source = "glslgen 1
        output layer: u32 builtin(gl_Layer)
        output number: i32 location(0)
        entry geometry main input(points) output(points) vertices(1) interface(number) {
            number = 3
            layer = 3
        }";
    for target in TARGETS {
        let shader = Translator::new(Options::new(target)).translate(source.as_bytes()).unwrap();
        assert!(shader.glsl().contains("gl_Layer = 3;"), "{}", shader.glsl());
    }
}
