//! What the names in a definition's text do there.

use std::ops::Range;

use super::nesting::{is_keyword, is_word};
use super::tokens::Lexeme;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::glsl::helpers) enum Role {
    Declares,
    /// With so many arguments.
    Calls(usize),
    Uses,
}

pub(in crate::glsl::helpers) struct Word<'a> {
    pub text: &'a str,
    pub at: usize,
    pub role: Role,
}

impl Word<'_> {
    pub fn range(&self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }
}

/// Members and swizzles are left out. `discard` counts as a call.
pub(super) fn words<'a>(source: &'a str, lexemes: &[Lexeme]) -> Vec<Word<'a>> {
    let text = |index: usize| lexemes.get(index).map_or("", |it| &source[it.range.clone()]);
    let mut words: Vec<Word<'a>> = Vec::new();
    // For each open bracket, the call whose arguments it holds.
    let mut open: Vec<Option<usize>> = Vec::new();
    // How many brackets are open among the members of each open struct, and where the last ended.
    let (mut structs, mut struct_end) = (Vec::new(), None);
    for (index, lexeme) in lexemes.iter().enumerate() {
        let (previous, token, at) = (text(index.wrapping_sub(1)), text(index), lexeme.range.start);
        match token {
            "(" | "[" | "{" => {
                let follows = |word: &Word<'_>| word.at == lexemes[index - 1].range.start;
                open.push(words.last().is_some_and(follows).then(|| words.len() - 1));
                if token == "{" && [previous, text(index.wrapping_sub(2))].contains(&"struct") {
                    structs.push(open.len());
                }
            }
            ")" | "]" | "}" => {
                struct_end = structs.pop_if(|depth| *depth == open.len()).map(|_| index + 1);
                open.pop();
            }
            "," => {
                if let Some(&Some(call)) = open.last()
                    && let Role::Calls(count) = &mut words[call].role
                {
                    *count += 1;
                }
            }
            "discard" => words.push(Word { text: token, at, role: Role::Calls(0) }),
            _ if !lexeme.is_name || previous == "." => {}
            _ => {
                let follows_type = previous == "]"
                    || struct_end == Some(index)
                    || is_word(previous) && !is_keyword(previous) && !is_word(text(index + 1));
                let is_listed = previous == "," && (lexeme.is_among_statements || open.is_empty());
                let role = match text(index + 1) {
                    _ if follows_type || is_listed && text(index + 1) != "(" => Role::Declares,
                    "(" => Role::Calls(usize::from(text(index + 2) != ")")),
                    _ => Role::Uses,
                };
                if role != Role::Declares || structs.last() != Some(&open.len()) {
                    words.push(Word { text: token, at, role });
                }
            }
        }
    }
    words
}
