//! What the page says.

use glslgen::builder::{Builder, Helpers, Type};
use glslgen::{Options, Request, Target, Translator};

use crate::harness::Stage::{Compute, Fragment, Vertex};
use crate::kit::*;

const LOOP: &str = "glslgen 1
storage_buffer data: u32[] binding(0)
entry compute main workgroup(1) {
    var i: u32
    i = 0
    loop {
        unless i < data[0] { break }
        let $sum = data[1] + i
        data[2] = 7
        if i == 3 { data[3] = $sum } else { if i == 4 { data[4] = 1 } }
        i = i + 1
    }
}";

#[test]
fn it_shows_what_the_translator_makes_and_leaves_that_as_it_was() {
    for (target, is_small) in [(Target::OpenGl, false), (Target::Vulkan, true)] {
        let mut options = Options::new(target);
        (options.omit_names, options.omit_spacing, options.source_comments) =
            (is_small, is_small, is_small);
        let (mut translator, request) = (Translator::new(options), Request::new());
        let modules = ["skinned.vert", "lit.frag"].map(|it| translator.read(&example(it)).unwrap());
        let linked = translator.link(&modules, &request).unwrap();
        let irs = translator.link_ir(&modules, &request).unwrap();
        let review = translator.review([("f", &modules[1]), ("v", &modules[0])], &request).unwrap();
        for (shader, (_, ir)) in linked.shaders().iter().zip(irs) {
            let shown = |kind| pane(&review, &format!("{}-{kind}", shader.stage().suffix()));
            let text = |kind| String::from_iter(shown(kind).into_iter().map(|it| it.text + "\n"));
            assert_eq!((text("glsl"), text("ir")), (shader.glsl().into(), ir));
            assert!(
                counterparts(find(&shown("glsl"), "main("), &shown("ir"))[0].starts_with("entry")
            );
        }
        let again = translator.link(&modules, &request).unwrap();
        assert_eq!(again.shaders()[0].glsl(), linked.shaders()[0].glsl());
    }
}

#[test]
fn a_line_belongs_with_all_that_is_folded_into_it() {
    let review = review(Options::default(), &[("a", &example("lit.frag"))]);
    let (ir, glsl) = (pane(&review, "ir"), pane(&review, "glsl"));
    let expected: [(&str, &[&str]); 6] = [
        ("for (", &["var i:", "i = 0", "loop {", "unless i <", "break", "}", "i = i + 1"]),
        ("light +=", &["let $", "light = light +"]),
        ("vec4 albedo", &["var albedo", "albedo = sample("]),
        ("int lightCount", &["struct Scene", "uniform_buffer scene"]),
        ("struct Light", &["struct Light"]),
        ("float falloff(", &["fn \"falloff"]),
    ];
    for (line, starts) in expected {
        let found = counterparts(find(&glsl, line), &ir);
        let agrees = found.iter().zip(starts).all(|(found, start)| found.starts_with(start));
        assert!(agrees && found.len() == starts.len(), "{line}: {found:?}");
    }
    let (number, line) = (1..).zip(&glsl).find(|it| it.1.text.contains("light +=")).unwrap();
    let position = review.shaders()[0].source_position(number).unwrap();
    assert_eq!(line.origin, format!("OpStore at word {position}"));
}

#[test]
fn text_ir_is_shown_as_the_source_whatever_its_line_ends() {
    for text in [LOOP.into(), format!("\u{feff}{}", LOOP.replace('\n', "\r\n"))] {
        let review = review(Options::default(), &[("a", text.as_bytes())]);
        let (source, glsl) = (pane(&review, "source"), pane(&review, "glsl"));
        assert!(source.iter().map(|line| &line.text).eq(LOOP.lines()));
        assert_eq!(counterparts(find(&glsl, "= 7u"), &source), ["data[2] = 7"]);
        assert_eq!(find(&glsl, "= 7u").origin, "line 9");
        assert!(counterparts(find(&source, "i == 4"), &glsl).iter().any(|it| it.contains("== 4u")));
    }
}

#[test]
fn a_built_module_has_the_guests_addresses() {
    let b = Builder::new(glslgen::Stage::Fragment);
    b.at(0x18);
    b.set(b.output(0, Type::FLOAT), b.mul(b.input(0, Type::FLOAT), 3.0));
    let module = b.finish().unwrap();
    let review =
        Translator::new(Options::default()).review([("a", &module)], &Request::new()).unwrap();
    assert_eq!(find(&pane(&review, "glsl"), "* 3.0").origin, "address 0x18");
}

#[test]
fn extensions_and_helpers_name_what_needs_them() {
    let source = "#extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_ARB_gpu_shader_int64 : require
        layout(binding = 0) buffer Data { uint64_t wide; uint sum; };
        void main() { sum = subgroupAdd(gl_SubgroupInvocationID); wide++; }";
    let page = review(Options::new(Target::Vulkan), &[("a", &glsl(Compute, source))]);
    let lines = pane(&page, "glsl");
    let why = |part| find(&lines, part).notes.concat();
    assert_eq!(why("subgroup_arithmetic"), "needed for the operation reduce_add");
    assert_eq!(why("subgroup_basic"), "needed for the variable gl_SubgroupInvocationID");
    assert!(why("int64 :").starts_with("needed for the variable Data, the operation"));
    let number = lines.iter().position(|it| it.text.contains("subgroupAdd")).unwrap() + 1;
    let card = format!("across a subgroup.\n\nfor the operation reduce_add line {number}\n");
    assert!(without_tags(page.html()).contains(&card));

    let page = review(Options::default(), &[("a", GUEST)]);
    let lines = pane(&page, "glsl");
    let why = |part| find(&lines, part).notes.concat();
    assert_eq!(why("float saturate("), "needed for the operation saturate");
    assert_eq!(why("void storeField("), "needed for the operation atomic_store_field");
    assert_eq!(why("subgroup_ballot :"), "needed for the helper hostBallot");
}

#[test]
fn a_users_helpers_name_their_callers() {
    let file = "// Doubles.\nuint twice(uint x) { return 2u * x; }\nuint four(uint x) { return twice(twice(x)); }";
    let mut translator = Translator::new(Options::default());
    translator.add_helpers(&Helpers::read("mine.glsl", file).unwrap());
    let module = translator.read(LOOP.replace("= 7", "= call four(i)").as_bytes()).unwrap();
    let review = translator.review([("a", &module)], &Request::new()).unwrap();
    let glsl = pane(&review, "glsl");
    assert_eq!(find(&glsl, "uint twice(").notes, ["needed for the helper four"]);
    assert_eq!(find(&glsl, "uint four(").notes, ["needed for the source's call"]);
    assert!(review.html().contains("Doubles. From mine.glsl."));
}

#[test]
fn a_diagnostic_stands_at_the_lines_that_it_is_about() {
    let fragment = |declarations: &str, statement: &str| {
        let source = format!(
            "{declarations}\nlayout(location = 0) in float x; layout(location = 0) out vec4 color;
            void main() {{ color.x = x; {statement}; color.w = dFdx(x); }}"
        );
        glsl(Fragment, &source)
    };
    let (plain, data) = (Options::default(), "layout(binding = 0) buffer Data { float data; };");
    let mut no_stores = host("features.fragment_stores = false");
    no_stores.allow("store-dropped").unwrap();
    let mut guarded = Options::default();
    guarded.loop_guard = 9.try_into().ok();
    let cases = [
        (
            "derivative-coarsened",
            &host("features.derivative_control = false"),
            fragment("", "color.y = dFdxFine(x)"),
            "color.y =",
        ),
        (
            "double-narrowed",
            &host("features.float64 = false"),
            fragment("", "color.y = float(x * 0.1lf)"),
            "color.y =",
        ),
        ("store-dropped", &no_stores, fragment(data, "data = x; color.y = data"), "color.y ="),
        (
            "loop-guarded",
            &guarded,
            fragment("", "for (int i = 0; i < x; i++) color.y += x"),
            "for (",
        ),
        (
            "print-dropped",
            &plain,
            fragment("#extension GL_EXT_debug_printf : require", "debugPrintfEXT(\"a\")"),
            "color.w =",
        ),
        (
            "view-index-as-uniform",
            &plain,
            fragment("#extension GL_EXT_multiview : require", "color.y = gl_ViewIndex"),
            "color.y =",
        ),
        (
            "binding-moved",
            &plain,
            fragment(
                &format!("{data} layout(set = 40, binding = 0) uniform Far {{ float far; }};"),
                "color.y = far + data",
            ),
            "uniform Far",
        ),
        (
            "base-vertex-differs",
            &plain,
            glsl(Vertex, "void main() { gl_PointSize = 1; gl_Position = vec4(gl_BaseVertex); }"),
            "gl_Position =",
        ),
        ("narrow-subgroup", &plain, GUEST.into(), "hostBallot(p0)"),
        (
            "source-approximated",
            &plain,
            LOOP.replace("\nentry", "\ncaveat \"so\"\nentry").into(),
            "void main",
        ),
    ];
    for (code, options, input, part) in cases {
        let lines = pane(&review(options.clone(), &[("a", &input)]), "glsl");
        let flagged = Vec::from_iter(lines.iter().filter(|line| line.is_flagged));
        let is_right = |line: &Line| line.text.contains(part) && line.notes[0].starts_with(code);
        assert!(matches!(flagged[..], [line] if is_right(line)), "{code}: {flagged:#?}");
    }
}

#[test]
fn a_pipeline_has_the_linkers_diagnostics_and_generated_stages() {
    let vertex = "#extension GL_ARB_shader_viewport_layer_array : require
        void main() { gl_Position = vec4(1); gl_Layer = 1; }";
    let fragment = "layout(location = 3) in float lost; layout(location = 0) out vec4 color;
        void main() { color.x = 0.5; color.y = lost; }";
    let mut translator = Translator::new(host("base = 'opengl-4.5'"));
    let modules =
        [glsl(Vertex, vertex), glsl(Fragment, fragment)].map(|it| translator.read(&it).unwrap());
    let state = glslgen::PipelineState::from_toml("topology = 'triangles'").unwrap();
    let review = translator
        .review(["v", "f"].into_iter().zip(&modules), &Request::new().state(state))
        .unwrap();
    assert!(
        find(&pane(&review, "geom-glsl"), "void main").notes[0].starts_with("geometry-generated")
    );
    assert!(find(&pane(&review, "frag-glsl"), "color.y").notes[0].starts_with("input-unwritten"));
    assert!(review.html().contains("generated by glslgen"));
}

#[test]
fn bindings_and_varyings_are_tabulated() {
    let review = review(Options::default(), &[("a", &example("lit.frag"))]);
    let text = without_tags(&review.html().replace("<td>", " | "));
    for row in [
        "Scene_frag | uniform buffer | block | binding 0 | scene, binding 0 | read, ",
        "albedoMap_frag | combined texture | sampler2D | binding 1 | albedoMap, binding 1, with linearSampler | read\n",
        "uv_frag | input | vec2 | 2 | uv | xy read\n",
        "color | output | vec4 | 0 | color | xyzw written\n",
    ] {
        assert!(text.contains(row), "{row}");
    }
}
