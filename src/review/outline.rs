//! Where a GLSL text declares each name outside its functions.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::syntax::{Kind, Language, is_in_word, tokens};

/// The bytes of each declaration: several for overloads, and for a block that is announced first.
pub(super) type Outline<'a> = FxHashMap<&'a str, Vec<Range<usize>>>;

pub(super) fn outline(glsl: &str) -> Outline<'_> {
    let mut outline = Outline::default();
    let (mut offset, mut depth, mut start) = (0, 0usize, None);
    let (mut word, mut declared, mut is_function, mut is_past_name) = (None, None, false, false);
    for token in tokens(glsl, Language::Glsl) {
        offset += token.text.len();
        if matches!(token.kind, Kind::Space | Kind::Comment | Kind::Directive) {
            continue;
        }
        let first = *start.get_or_insert(offset - token.text.len());
        // The name is the last word before one of these, but for a block's instance.
        if let ("(" | "{" | "[" | "=" | ";", Some(name)) = (token.text, word)
            && !is_past_name
        {
            (declared, is_function) = (Some(name), token.text == "(");
            is_past_name = token.text == "{";
        }
        is_past_name |= depth == 0 && token.text == "=";
        match token.text {
            "(" | "{" | "[" => depth += 1,
            ")" | "}" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_name =
            depth == 0 && token.kind != Kind::Keyword && token.text.starts_with(is_in_word);
        word = is_name.then_some(token.text);
        if depth == 0 && (token.text == ";" || token.text == "}" && is_function) {
            if let Some(name) = declared.take() {
                outline.entry(name).or_default().push(first..offset);
            }
            (start, is_function, is_past_name) = (None, false, false);
        }
    }
    outline
}
