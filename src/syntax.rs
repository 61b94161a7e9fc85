//! Cuts GLSL or text IR into tokens, to colour it or to take out its spacing. Any text can be cut,
//! and the tokens add up to it. The command includes this file too, so it needs nothing else.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Glsl,
    Ir,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Space,
    Comment,
    /// A whole line for the preprocessor, without its end.
    Directive,
    String,
    Number,
    Keyword,
    Type,
    /// It starts with `gl_`.
    Builtin,
    /// A name before a parenthesis.
    Call,
    Name,
    /// Any other character.
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

pub(crate) fn tokens(mut rest: &str, language: Language) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let (kind, length) = first_token(rest, language)?;
        let text;
        (text, rest) = rest.split_at(length);
        Some(Token { kind, text })
    })
}

pub(crate) fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$')
}

fn first_token(text: &str, language: Language) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    let until = |is_past: fn(char) -> bool| text.find(is_past).unwrap_or(text.len());
    Some(match text.as_bytes() {
        _ if first.is_ascii_whitespace() => (Kind::Space, until(|it| !it.is_ascii_whitespace())),
        [b'/', b'/', ..] => (Kind::Comment, until(is_line_end)),
        [b'/', b'*', ..] => (Kind::Comment, block_comment(text)),
        // The lines of a helper file inside text IR.
        [b'\\', b'\\', ..] if language == Language::Ir => (Kind::String, until(is_line_end)),
        [b'#', ..] if language == Language::Glsl => (Kind::Directive, directive(text)),
        [b'"', ..] => (Kind::String, string(text)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(text)),
        _ if is_in_word(first) => {
            let (word, after) = text.split_at(until(|it| !is_in_word(it)));
            (classify(word, after, language), word.len())
        }
        _ => (Kind::Mark, first.len_utf8()),
    })
}

fn is_line_end(letter: char) -> bool {
    matches!(letter, '\n' | '\r')
}

fn block_comment(text: &str) -> usize {
    text[2..].find("*/").map_or(text.len(), |end| end + 4)
}

fn directive(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += match &text.as_bytes()[end..] {
            [] | [b'\n' | b'\r', ..] => return end,
            [b'/', b'/', ..] => {
                return text[end..].find(is_line_end).map_or(text.len(), |it| end + it);
            }
            [b'/', b'*', ..] => block_comment(&text[end..]),
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'\n', ..] => 2,
            _ => 1,
        };
    }
}

fn string(text: &str) -> usize {
    let mut is_escaped = true;
    for (index, letter) in text.char_indices() {
        match letter {
            _ if is_line_end(letter) => return index,
            '"' if !is_escaped => return index + 1,
            _ => is_escaped = letter == '\\' && !is_escaped,
        }
    }
    text.len()
}

fn number(text: &str) -> usize {
    let (is_hexadecimal, mut before) = (text.starts_with("0x") || text.starts_with("0X"), ' ');
    let is_past = |letter: char| {
        let follows_exponent = matches!(std::mem::replace(&mut before, letter), 'e' | 'E');
        let is_sign = matches!(letter, '+' | '-') && follows_exponent && !is_hexadecimal;
        !is_in_word(letter) && letter != '.' && !is_sign
    };
    text.find(is_past).unwrap_or(text.len())
}

const GLSL_KEYWORDS: &str = "break buffer case centroid coherent const continue default demote \
    discard do else false flat for if in inout invariant layout noperspective out patch precise \
    readonly restrict return sample shared smooth struct switch true uniform volatile while writeonly";
const IR_KEYWORDS: &str = "address block break call case caveat const continue continuing counter \
    default dialect discard else entry false fn glslgen helpers if input layout let loop memory out \
    output private push_constants ref register return shared storage_buffer struct switch true \
    uniform uniform_buffer unless unreachable var";

fn classify(word: &str, after: &str, language: Language) -> Kind {
    let (keywords, is_type) = match language {
        Language::Glsl => (GLSL_KEYWORDS, is_glsl_type(word)),
        Language::Ir => (IR_KEYWORDS, is_ir_type(word)),
    };
    match word {
        _ if is_type => Kind::Type,
        _ if keywords.split(' ').any(|keyword| keyword == word) => Kind::Keyword,
        _ if word.starts_with("gl_") => Kind::Builtin,
        _ if after.starts_with('(') => Kind::Call,
        _ => Kind::Name,
    }
}

/// `3` or `3x4`.
fn is_shape(text: &str) -> bool {
    matches!(text.as_bytes(), [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4'])
}

fn after_any<'a>(word: &'a str, starts: &'a [&str]) -> impl Iterator<Item = &'a str> {
    starts.iter().filter_map(move |start| word.strip_prefix(start))
}

fn is_glsl_type(word: &str) -> bool {
    const SCALARS: [&str; 5] = ["bool", "int", "uint", "float", "double"];
    const KINDS: [&str; 12] =
        ["", "b", "i", "u", "d", "f16", "i8", "u8", "i16", "u16", "i64", "u64"];
    const DIMENSIONS: [&str; 5] = ["1D", "2D", "3D", "Cube", "Buffer"];
    let is_compound = |rest: &str| {
        after_any(rest, &["vec", "mat"]).any(is_shape)
            || after_any(rest, &["sampler", "texture", "image"])
                .any(|shape| after_any(shape, &DIMENSIONS).next().is_some())
            || rest.starts_with("subpassInput")
    };
    matches!(word, "void" | "sampler" | "samplerShadow" | "atomic_uint")
        || after_any(word, &SCALARS).any(|width| matches!(width, "" | "8_t" | "16_t" | "64_t"))
        || after_any(word, &KINDS).any(is_compound)
}

fn is_ir_type(word: &str) -> bool {
    const SCALARS: [&str; 12] =
        ["bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"];
    matches!(word, "sampler" | "texture" | "combined" | "image" | "subpass")
        || after_any(word, &SCALARS)
            .any(|it| it.is_empty() || it.strip_prefix('x').is_some_and(is_shape))
}
