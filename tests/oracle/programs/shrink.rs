//! Makes a text as short as it can while a test still holds for it.

use std::ops::Range;

/// How many more braces a line opens than it closes.
fn opening(line: &str) -> i32 {
    i32::from(line.ends_with('{')) - i32::from(line.starts_with('}'))
}

/// The lines from one on, up to where `count` statements have ended.
fn statements(lines: &[String], first: usize, count: usize) -> Option<Range<usize>> {
    let (mut depth, mut seen) = (0, 0);
    for (at, line) in lines.iter().enumerate().skip(first) {
        if depth == 0 && line.starts_with('}') {
            return (at > first).then_some(first..at);
        }
        depth += opening(line);
        seen += usize::from(depth == 0);
        if seen == count {
            return Some(first..at + 1);
        }
    }
    None
}

/// Simpler forms of a line that defines a value: a constant, or one of its operands.
fn simpler(line: &str) -> Vec<String> {
    let Some((head, expression)) = line.split_once(" = ").filter(|_| !line.starts_with("ref"))
    else {
        return Vec::new();
    };
    let is_separator = |letter: char| "(),[] ".contains(letter);
    let operands = expression.split(is_separator).filter(|word| word.contains('$'));
    let forms = ["zero()", "1"].into_iter().chain(operands);
    let forms = forms.filter(|_| !["zero()", "1"].contains(&expression));
    forms.filter(|it| it.len() < expression.len()).map(|it| format!("{head} = {it}")).collect()
}

/// Each is the lines to take out, and those to put there.
fn edits(lines: &[String], at: usize, count: usize) -> Vec<(Range<usize>, Vec<String>)> {
    let mut edits = Vec::from_iter(statements(lines, at, count).map(|range| (range, Vec::new())));
    if count > 1 {
        return edits;
    }
    match edits.first().map(|edit| edit.0.clone()) {
        Some(whole) if whole.len() > 2 => {
            let inside = lines[at + 1..whole.end - 1].iter();
            edits.push((whole, inside.cloned().collect()));
        }
        None if opening(&lines[at]) == 0 => edits.push((at..at + 1, Vec::new())),
        _ => {}
    }
    edits.extend(simpler(&lines[at]).into_iter().map(|line| (at..at + 1, vec![line])));
    edits
}

/// An edit that leaves no valid program just fails the test.
pub fn shrink(text: &str, mut holds: impl FnMut(&str) -> bool) -> String {
    let mut lines = Vec::from_iter(text.lines().map(|line| line.trim().to_string()));
    let mut counts = [16usize, 4].into_iter();
    loop {
        let (count, before) = (counts.next().unwrap_or(1), lines.clone());
        // Backwards, since uses have to go before definitions.
        for at in (0..lines.len()).rev().step_by(count.div_ceil(2)) {
            let edits = if at < lines.len() { edits(&lines, at, count) } else { Vec::new() };
            let mut edited = edits
                .into_iter()
                .map(|(range, new)| [&lines[..range.start], &new, &lines[range.end..]].concat());
            if let Some(shorter) = edited.find(|lines| holds(&lines.join("\n"))) {
                lines = shorter;
            }
        }
        if count == 1 && lines == before {
            return indented(&lines);
        }
    }
}

fn indented(lines: &[String]) -> String {
    let mut depth = 0;
    let indent = |line: &String| {
        let own = depth - i32::from(line.starts_with('}'));
        depth += opening(line);
        format!("{}{line}\n", "    ".repeat(own.max(0) as usize))
    };
    lines.iter().map(indent).collect()
}
