//! The file behind the tokens: its encoding, and its lines for messages.

use super::has_header;
use crate::Error;
use crate::error::{PositionUnit, Result, refuse};
use crate::file_kind::{FileKind, TEXT_IR};

/// Characters shown on each side of the caret.
const CONTEXT: usize = 70;

const WANTED: &str = "a SPIR-V binary, DXBC or text IR";

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Text IR is the last format to be tried, so this also refuses every other kind of file.
pub(super) fn decode(bytes: &[u8]) -> Result<&str> {
    let unmarked = without_mark(bytes);
    let valid = unmarked.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    if valid.len() == unmarked.len() && has_header(valid) {
        return Ok(valid);
    }
    match FileKind::of(bytes) {
        Some(FileKind { name: TEXT_IR, .. }) => {
            let line = lines(valid).count();
            refuse!(Invalid, "line {line} is not valid UTF-8, which text IR must be saved as")
        }
        Some(FileKind { name, hint }) => {
            refuse!(Invalid, "the file is {name}, not {WANTED}; {hint}")
        }
        None => refuse!(
            Invalid,
            "the file is not {WANTED}; those start with 0x07230203, `DXBC` and the line `glslgen 1`"
        ),
    }
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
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
    let excerpt = excerpt(number, line, error.column().map(|column| column as usize - 1));
    error.with_excerpt(excerpt)
}

/// A line end, and then a line of a source as messages show it. The column counts from 0.
pub(crate) fn excerpt(number: u32, line: &str, column: Option<usize>) -> String {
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
    excerpt
}
