//! From text to tokens.

use std::borrow::Cow;

use crate::error::{PositionUnit, Result, error, refuse};
use crate::limits::Allowance;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A word or a quoted text, a `$` with a tag, or one of the first two and then the third.
    Word,
    Number,
    Symbol,
    /// Two backslashes and the rest of their line.
    Verbatim,
    /// Not inside parentheses or brackets.
    LineEnd,
    End,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub position: u32,
}

pub(super) const VERBATIM: &str = r"\\";
const PAIRS: [&str; 9] = ["->", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"];
const SINGLES: &str = "(){}[],;:.=+-*/%&|^~!<>";

/// Accents may be saved as marks of their own.
fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '\u{300}'..='\u{36f}')
}

/// It can stand without quotes.
pub(super) fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_letter)
}

fn word_length(text: &str) -> usize {
    text.find(|letter| !is_letter(letter)).unwrap_or(text.len())
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// The first word, after any comments, is that of the header.
pub(crate) fn has_header(mut text: &str) -> bool {
    text = text.trim_start();
    while text.starts_with("//") {
        text = text[line_length(text)..].trim_start();
    }
    text[..word_length(text)].eq_ignore_ascii_case("glslgen")
}

fn number_length(text: &str) -> usize {
    let mut end = word_length(text);
    let digit_at = |at: usize| text[at..].starts_with(|next: char| next.is_ascii_digit());
    if text[end..].starts_with('.') {
        end += 1 + word_length(&text[end + 1..]);
    }
    let has_exponent = text[..end].ends_with(['e', 'E']) && !text[..end].contains(['x', 'X']);
    if has_exponent && text[end..].starts_with(['+', '-']) && digit_at(end + 1) {
        end += 1 + word_length(&text[end + 1..]);
    }
    end
}

fn quoted_length(text: &str) -> Result<usize> {
    let mut letters = text.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '"' => return Ok(at + 1),
            '\n' | '\r' => break,
            '\\' if matches!(letters.next(), Some((_, '\n' | '\r'))) => break,
            _ => {}
        }
    }
    refuse!(Invalid, "this quotation is not closed on its line")
}

/// The kind and length of the token that starts with `first`.
fn measure(text: &str, first: char) -> Result<(Kind, usize)> {
    let name = match first {
        '0'..='9' => return Ok((Kind::Number, number_length(text))),
        '"' => quoted_length(text)?,
        '$' => 0,
        '\\' if text.starts_with(VERBATIM) => return Ok((Kind::Verbatim, line_length(text))),
        _ if is_letter(first) => word_length(text),
        _ if PAIRS.iter().any(|pair| text.starts_with(pair)) => return Ok((Kind::Symbol, 2)),
        _ if SINGLES.contains(first) => return Ok((Kind::Symbol, 1)),
        '#' => refuse!(Invalid, "`#` means nothing here; a comment starts with `//`"),
        _ => {
            refuse!(Invalid, "the character {first:?} (U+{:04X}) means nothing here", first as u32)
        }
    };
    Ok((Kind::Word, name + text[name..].strip_prefix('$').map_or(0, |tag| 1 + word_length(tag))))
}

/// The last token is `End`.
pub(super) fn tokens<'a>(mut rest: &'a str, allowance: &Allowance) -> Result<Vec<Token<'a>>> {
    let (mut tokens, mut line, mut column) = (Vec::new(), 1, 1);
    let mut brackets = Vec::new();
    loop {
        let position = PositionUnit::of_text(line, column)
            .ok_or_else(|| error!(Limit, "the text has {line} lines or more"))?;
        allowance.check_parts(tokens.len(), "tokens").map_err(|error| error.at("", position))?;
        let Some(first) = rest.chars().next() else {
            if let Some(&Token { text, position, .. }) = brackets.last() {
                return Err(error!(Invalid, "this `{text}` is never closed").at("", position));
            }
            tokens.push(Token { kind: Kind::End, text: "", position });
            return Ok(tokens);
        };
        let length = match first {
            '\n' | '\r' => {
                if brackets.last().is_none_or(|open: &Token<'_>| open.text == "{") {
                    tokens.push(Token { kind: Kind::LineEnd, text: "", position });
                }
                rest = rest.strip_prefix("\r\n").unwrap_or(&rest[1..]);
                (line, column) = (line + 1, 1);
                continue;
            }
            _ if first.is_whitespace() => first.len_utf8(),
            _ if rest.starts_with("//") => line_length(rest),
            _ => {
                let (kind, length) =
                    measure(rest, first).map_err(|error| error.at("", position))?;
                let token = Token { kind, text: &rest[..length], position };
                match_bracket(&mut brackets, token)?;
                tokens.push(token);
                length
            }
        };
        column += rest[..length].chars().count();
        rest = &rest[length..];
    }
}

fn match_bracket<'a>(open: &mut Vec<Token<'a>>, token: Token<'a>) -> Result<()> {
    let opener = match token.text {
        ")" => "(",
        "]" => "[",
        "}" => "{",
        text => {
            open.extend(matches!(text, "(" | "[" | "{").then_some(token));
            return Ok(());
        }
    };
    match open.pop() {
        Some(last) if last.text == opener => Ok(()),
        Some(Token { text: text @ ("(" | "["), position, .. }) => {
            Err(error!(Invalid, "this `{text}` is never closed").at("", position))
        }
        _ => Err(error!(Invalid, "this `{}` closes nothing", token.text).at("", token.position)),
    }
}

/// The line that a `Verbatim` token holds. One space after the backslashes is not part of it.
pub(super) fn verbatim_in(token: &str) -> &str {
    let line = &token[VERBATIM.len()..];
    line.strip_prefix(' ').unwrap_or(line)
}

/// The name that a word gives: without its tag, quotes and escapes.
pub(super) fn name_in(word: &str) -> Result<Cow<'_, str>> {
    let Some(quoted) = word.strip_prefix('"') else {
        return Ok(word.split('$').next().unwrap_or_default().into());
    };
    let (mut name, mut letters) = (String::new(), quoted.chars());
    while let Some(letter) = letters.next().filter(|&letter| letter != '"') {
        name.push(match (letter == '\\').then(|| letters.next().unwrap_or_default()) {
            None => letter,
            Some('n') => '\n',
            Some('t') => '\t',
            Some(same @ ('"' | '\\')) => same,
            Some('u') => {
                let parts = letters.as_str().strip_prefix('{').and_then(|it| it.split_once('}'));
                let (digits, rest) = parts.unwrap_or_default();
                letters = rest.chars();
                let code = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
                code.ok_or_else(|| {
                    error!(Invalid, "`\\u` needs a character's number, as in \\u{{e9}}")
                })?
            }
            Some(other) => refuse!(
                Invalid,
                "`\\{other}` is no escape; there are \\n, \\t, \\\", \\\\ and \\u{{..}}"
            ),
        });
    }
    Ok(name.into())
}

/// The reverse of `name_in`.
pub(super) fn quoted(name: &str) -> String {
    let mut text = String::from('"');
    for letter in name.chars() {
        match letter {
            '"' | '\\' | '\n' | '\t' => text.extend(letter.escape_default()),
            _ if letter.is_control() => text.extend(letter.escape_unicode()),
            _ => text.push(letter),
        }
    }
    text + "\""
}
