//! The file behind the tokens: its encoding, and its lines for messages.

use crate::Error;
use crate::error::{PositionUnit, Result, refuse};

/// Characters shown on each side of the caret.
const CONTEXT: usize = 70;

pub(super) const NEITHER: &str = "this is not a SPIR-V binary, which starts with the magic number \
    0x07230203, nor text IR, which starts with the line `glslgen 1`";

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

pub(super) fn decode(bytes: &[u8]) -> Result<&str> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes {
        refuse!(Invalid, "this file is in UTF-16; text IR must be saved as UTF-8");
    }
    let bytes = without_mark(bytes);
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text),
        Err(cause) => {
            let (valid, text) = (&bytes[..cause.valid_up_to()], String::from_utf8_lossy(bytes));
            if !super::lexer::has_header(&text) {
                refuse!(Invalid, "{NEITHER}");
            }
            let line = lines(&String::from_utf8_lossy(valid)).count();
            refuse!(Invalid, "line {line} is not valid UTF-8, which text IR must be saved as")
        }
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\n', '\r']))
}

/// Adds the line that an error is about, with a caret under its column.
pub(crate) fn show_line(error: Error, source: &[u8]) -> Error {
    let error = error.counted_in(PositionUnit::Line);
    let text = String::from_utf8_lossy(without_mark(source));
    let Some((number, line)) =
        error.position().and_then(|number| Some((number, lines(&text).nth(number as usize - 1)?)))
    else {
        return error;
    };
    let column = error.column().map(|column| column as usize - 1);
    let skipped = column.unwrap_or(0).saturating_sub(CONTEXT);
    let visible =
        |letter: char| if letter.is_control() && letter != '\t' { '\u{fffd}' } else { letter };
    let shown: String = line.chars().skip(skipped).take(2 * CONTEXT).map(visible).collect();
    let mut excerpt = format!("\n{number:5} | {shown}");
    if let Some(column) = column {
        let blank = |letter| if letter == '\t' { '\t' } else { ' ' };
        let indent: String = shown.chars().take(column - skipped).map(blank).collect();
        let margin = number.to_string().len().max(5);
        excerpt += &format!("\n{:margin$} | {indent}^", "");
    }
    error.with_excerpt(excerpt)
}
