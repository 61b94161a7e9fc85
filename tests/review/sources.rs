//! Drivers' messages, comments and errors lead to the source.

use glslgen::{Options, Shader, Target, Translator};

use crate::harness::{Stage, glslang, opengl};
use crate::kit::*;
use crate::support::{self, Spirv};

const TEXT: &str = "glslgen 1
storage_buffer data: u32[] binding(0)
entry compute main workgroup(1) {
    data[0] = 1

    data[1] = bit_reverse(data[2])
}";

const SOURCE: &str = "#version 450
layout(location = 0) in float x;
layout(location = 0) out vec4 color;
void main() {
    color.x = x;
    color.y = float(x * 0.1lf);
}
";

fn translate(bytes: &[u8], change: impl FnOnce(&mut Options)) -> Shader {
    let mut options = Options::default();
    change(&mut options);
    Translator::new(options).translate(bytes).unwrap()
}

#[test]
fn the_logs_of_mesa_and_glslang_lead_to_the_source_in_every_style() {
    for style in 0..8 {
        let shader = translate(TEXT.as_bytes(), |it| {
            (it.omit_names, it.omit_spacing, it.source_comments) =
                (style & 1 != 0, style & 2 != 0, style & 4 != 0);
        });
        // As a driver would see it that lacks the function.
        let text = shader.glsl().replace("bitfieldReverse", "unknown");
        let mut logs = vec![opengl::compile(Stage::Compute, &text).unwrap_err()];
        logs.extend((style == 0).then(|| glslang::check(Stage::Compute, &text).unwrap_err()));
        for log in logs {
            let annotated = shader.annotate_log(&log);
            let after = annotated.lines().skip_while(|line| !line.contains("unknown")).skip(1);
            let [line, origin] = Vec::from_iter(after.take(2))[..] else { panic!("{annotated}") };
            assert!(
                line.contains("bitfieldReverse(") && origin.ends_with("= from line 6"),
                "{annotated}"
            );
        }
    }
}

#[test]
fn other_forms_of_log_are_known_and_the_rest_is_left_alone() {
    let shader = translate(TEXT.as_bytes(), |_| {});
    let (number, line) = (1..).zip(shader.glsl().lines()).find(|it| it.1.contains("= 1u")).unwrap();
    for message in [
        format!("0({number}) : error C1503: undefined variable \"x\""),
        format!("WARNING: 0:{number}: 'x' : unused"),
        format!(r"C:\shaders\a.comp:{number}: error: x"),
    ] {
        let expected = format!("{message}\n{number:5} | {line}\n      = from line 4\n");
        assert_eq!(shader.annotate_log(&format!("{message}\r\n\0")), expected);
    }
    assert_eq!(shader.annotate_log("0:1(1): é"), "0:1(1): é\n    1 | #version 450\n");
    let rest =
        "Compute info\n0:0(1): a\n0:999(1): b\n0:99999999999999999999(1): c\nERROR: 1 errors (2)\n";
    assert_eq!(shader.annotate_log(rest), rest);
}

#[test]
fn comments_give_the_position_of_each_statement() {
    let shader = translate(TEXT.as_bytes(), |it| it.source_comments = true);
    let comments = shader.glsl().lines().filter_map(|line| line.split_once("; // "));
    let comments =
        Vec::from_iter(comments.map(|(code, comment)| (code.ends_with("= 1u"), comment)));
    assert_eq!(comments, [(true, "line 4"), (false, "line 6")]);
}

#[test]
fn debug_information_gives_comments_errors_and_the_page_their_lines() {
    for flag in ["-g", "-gVS"] {
        let bytes = with_debug_info(Stage::Fragment, SOURCE, flag);
        let shader = translate(&bytes, |it| it.source_comments = true);
        let line = shader.glsl().lines().find(|line| line.contains("color.y")).unwrap();
        assert!(line.contains("; // word ") && line.ends_with(", stdin:6"), "{flag}: {line}");

        let page = review(Options::default(), &[("a", &bytes)]);
        let (source, glsl) = (pane(&page, "source"), pane(&page, "glsl"));
        assert_eq!(counterparts(find(&glsl, "color.y"), &source), ["color.y = float(x * 0.1lf);"]);

        let stores =
            SOURCE.replace("void main", "layout(binding = 0) buffer B { float b; }; void main");
        let bytes = with_debug_info(Stage::Fragment, &stores.replace("color.x =", "b ="), flag);
        let error = Translator::new(host("features.fragment_stores = false")).translate(&bytes);
        let error = error.unwrap_err().to_string();
        assert!(error.ends_with(")\n  --> stdin:5\n    5 |     b = x;"), "{flag}: {error}");
    }
}

#[test]
fn lines_that_a_directive_renumbers_are_not_quoted() {
    let bytes = with_debug_info(Stage::Fragment, &SOURCE.replace("void", "#line 1\nvoid"), "-g");
    let page = review(Options::default(), &[("a", &bytes)]);
    assert!(pane(&page, "source").is_empty());
    assert!(find(&pane(&page, "glsl"), "color.y").origin.ends_with("stdin:3"));
}

#[test]
fn a_files_name_stays_inside_its_comment() {
    let spirv = Spirv::assemble(
        "OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main \"main\"
        OpExecutionMode %main OriginUpperLeft
        %file = OpString \"folder/é\n#error ??x\"
        %void = OpTypeVoid
        %type = OpTypeFunction %void
        %main = OpFunction %void None %type
        %start = OpLabel
        OpLine %file 7 0
        OpKill
        OpFunctionEnd",
    );
    let shader =
        translate(&spirv.bytes(), |it| (it.source_comments, it.target) = (true, Target::Vulkan));
    assert!(shader.glsl().contains(", ___error___x:7\n"), "{}", shader.glsl());
    support::compile(&shader);
}

#[test]
fn damaged_debug_information_makes_nothing_panic() {
    let mut options = Options::default();
    options.source_comments = true;
    let (mut translator, mut pages) = (Translator::new(options), 0);
    for flag in ["-g", "-gVS"] {
        let whole = with_debug_info(Stage::Fragment, SOURCE, flag);
        for (at, word) in (20..whole.len()).step_by(4).zip([0, 1, u32::MAX].into_iter().cycle()) {
            let mut bytes = whole.clone();
            bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
            let page = translator
                .read(&bytes)
                .and_then(|it| translator.review([("a", &it)], &Default::default()));
            pages += usize::from(page.is_ok());
        }
    }
    assert!(pages > 100, "{pages}");
}
