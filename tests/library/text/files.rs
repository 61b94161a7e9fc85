//! Text as editors save it.

use glslgen::Target;

use super::{SAMPLES, compute, translator};

fn outcome(bytes: &[u8]) -> Result<String, String> {
    let shader = translator(Target::Vulkan).translate(bytes).map_err(|error| error.to_string())?;
    Ok(shader.glsl().to_owned())
}

fn spellings(clean: &str) -> [String; 8] {
    [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.trim_end().to_owned(),
        clean.replace("\n    ", "\n\t"),
        clean.replace(" binding", "\u{a0}binding"),
        format!("\n \n{}\n\n", clean.replace("{\n", "{\n\n")),
        clean.replace(") {\n", ")\n{\n"),
    ]
}

#[test]
fn line_ends_marks_and_spaces_change_nothing() {
    let clean = outcome(SAMPLES[0].as_bytes()).unwrap();
    for (index, text) in spellings(SAMPLES[0]).into_iter().enumerate() {
        assert_eq!(outcome(text.as_bytes()).as_ref(), Ok(&clean), "spelling {index}");
    }
}

#[test]
fn line_ends_and_marks_do_not_move_an_error() {
    let wrong = compute("data[0] = 1\ndata[1] = nothing");
    let clean = outcome(wrong.as_bytes()).unwrap_err();
    for text in &spellings(&wrong)[..4] {
        assert_eq!(outcome(text.as_bytes()).unwrap_err(), clean);
    }
}

#[test]
fn names_can_have_accents_in_either_form() {
    for name in ["caf\u{e9}", "cafe\u{301}"] {
        let text = compute(&format!("let {name} = data[1] + 1\ndata[0] = {name}"));
        assert!(outcome(text.as_bytes()).unwrap().contains("uint caf"));
    }
}

#[test]
fn other_encodings_are_named() {
    let text = compute("// caf\u{e9}");
    let latin = Vec::from_iter(text.chars().map(|letter| letter as u8));
    assert!(outcome(&latin).unwrap_err().starts_with("line 4 is not valid UTF-8"));
    let wide = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    assert!(outcome(&wide).unwrap_err().contains("UTF-16"));
}
