//! A text as the lines of a pane. In this folder lines count from 0.

use std::ops::Range;

use crate::syntax::{Kind, Language, tokens};

/// Of a long text, a browser lays out only the chunks that are in view.
const LONG_LINES: usize = 1000;
const CHUNK_LINES: usize = 100;
/// A line that wraps goes on under its indentation, unless that is wider.
const WIDEST_HANG: usize = 24;

#[derive(Default)]
pub(super) struct Listing {
    /// `source`, `ir` or `glsl`.
    pub kind: &'static str,
    pub title: String,
    pub lines: Vec<Line>,
    /// The byte at which each line of the last text starts.
    starts: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Line {
    /// In its pane and in its file; both from 1.
    pub id: usize,
    pub number: usize,
    /// The file that starts here, in a pane with several.
    pub heading: Option<String>,
    pub pieces: Vec<Piece>,
    pub groups: Vec<usize>,
    /// Its source position: in full, and for the margin.
    pub origin: String,
    pub margin: String,
    /// A diagnostic is about it.
    pub is_flagged: bool,
    pub notes: Vec<Note>,
}

pub(super) struct Piece {
    /// Empty for plain text.
    pub class: &'static str,
    pub text: String,
}

/// Something that is said under a line.
pub(super) struct Note {
    pub class: &'static str,
    pub label: &'static str,
    pub text: String,
}

fn class_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Comment => "c",
        Kind::Directive => "d",
        Kind::String => "s",
        Kind::Number => "n",
        Kind::Keyword => "k",
        Kind::Type => "t",
        Kind::Builtin | Kind::Call => "f",
        Kind::Name | Kind::Mark | Kind::Space => "",
    }
}

impl Listing {
    pub fn new(kind: &'static str, title: &str) -> Self {
        Self { kind, title: title.into(), ..Self::default() }
    }

    /// Adds a text whose lines end in LF, and returns which they are.
    pub fn add(&mut self, text: &str, language: Language) -> Range<usize> {
        let first = self.lines.len();
        self.starts =
            [0].into_iter().chain(text.match_indices('\n').map(|end| end.0 + 1)).collect();
        let new = |index| Line { id: first + index + 1, number: index + 1, ..Line::default() };
        self.lines.extend((0..self.starts.len()).map(new));
        let mut line = first;
        for token in tokens(text, language) {
            for (index, part) in token.text.split('\n').enumerate() {
                line += usize::from(index > 0);
                self.lines[line].push(class_of(token.kind), part);
            }
        }
        self.lines.pop_if(|last| last.pieces.is_empty());
        first..self.lines.len()
    }

    /// For a pane with one text.
    pub fn line_at(&self, byte: usize) -> usize {
        self.starts.partition_point(|&start| start <= byte) - 1
    }

    pub fn lines_of(&self, bytes: &Range<usize>) -> Range<usize> {
        if bytes.is_empty() {
            0..0
        } else {
            self.line_at(bytes.start)..self.line_at(bytes.end - 1) + 1
        }
    }

    /// Groups are filled one after another.
    pub fn join(&mut self, lines: Range<usize>, group: usize) {
        for line in &mut self.lines[lines] {
            if line.groups.last() != Some(&group) {
                line.groups.push(group);
            }
        }
    }

    pub fn is_long(&self) -> bool {
        self.lines.len() > LONG_LINES
    }

    pub fn chunks(&self) -> impl Iterator<Item = &[Line]> {
        self.lines.chunks(CHUNK_LINES)
    }

    pub fn number_width(&self) -> usize {
        self.lines.len().to_string().len()
    }

    pub fn margin_width(&self) -> usize {
        self.lines.iter().map(|line| line.margin.len()).max().unwrap_or(0)
    }
}

impl Line {
    fn push(&mut self, class: &'static str, text: &str) {
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.class == class => last.text.push_str(text),
            _ => self.pieces.push(Piece { class, text: text.into() }),
        }
    }

    pub fn hang(&self) -> usize {
        let first = self.pieces.first().map_or("", |piece| &piece.text);
        first.bytes().take(WIDEST_HANG).take_while(|&byte| byte == b' ').count()
    }
}
