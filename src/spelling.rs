//! Finds a word among the valid ones, or the nearest to it.

/// The row for a word, whatever its case and whichever of `-` and `_` it has. The error is the end
/// of a message: it names the nearest word, and all of them if they are few.
pub(crate) fn choose<T: Copy>(word: &str, table: &[(&str, T)]) -> Result<T, String> {
    match table.iter().find(|row| is_same(row.0, word)) {
        Some(row) => Ok(row.1),
        None => Err(hint(word, &Vec::from_iter(table.iter().map(|row| row.0)))),
    }
}

pub(crate) fn is_same(a: &str, b: &str) -> bool {
    let plain = |letter: u8| if letter == b'-' { b'_' } else { letter.to_ascii_lowercase() };
    a.bytes().map(plain).eq(b.bytes().map(plain))
}

pub(crate) fn hint(word: &str, valid: &[&str]) -> String {
    // The measure takes time in the product of the lengths.
    let word = String::from_iter(word.chars().take(80)).to_ascii_lowercase();
    let likeness = |valid: &str| strsim::jaro_winkler(&word, &valid.to_ascii_lowercase());
    match valid.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => String::new(),
        Some(nearest) if valid.len() == 1 || valid.len() > 8 => {
            format!("; the nearest is {nearest:?}")
        }
        Some(nearest) => format!("; the nearest is {nearest:?}, of {}", valid.join(", ")),
    }
}
