//! The options that change the finished text: less spacing, and comments.

use std::fmt::Write;

use crate::error::Result;
use crate::front::spirv::DebugInfo;
use crate::limits::Allowance;
use crate::syntax::{Kind, Language, Token, is_in_word, tokens};
use crate::{Options, Shader};

/// Of a file's name in a comment.
const NAME_CHARACTERS: usize = 64;

impl Shader {
    #[inline]
    pub(crate) fn restyle(
        &mut self,
        options: &Options,
        source: &[u8],
        allowance: &Allowance,
    ) -> Result<()> {
        if options.omit_spacing {
            self.remove_spacing();
        }
        if options.source_comments {
            self.add_comments(&DebugInfo::read(source), allowance)?;
        }
        Ok(())
    }

    fn remove_spacing(&mut self) {
        let mut text = String::with_capacity(self.glsl.len());
        let mut statements = self.positions.iter_mut().peekable();
        let (mut offset, mut has_gap) = (0, false);
        let mut last = Token { kind: Kind::Space, text: "" };
        for token in tokens(&self.glsl, Language::Glsl) {
            offset += token.text.len();
            match token.kind {
                // A user's helper continues a line, so this is no gap.
                Kind::Space if last.text == "\\" && !has_gap => text.push_str(token.text),
                Kind::Space | Kind::Comment => {
                    if token.text.contains('\n') && !text.ends_with('\n') {
                        text.push('\n');
                    }
                }
                _ => {
                    if let Some(statement) = statements.next_if(|it| (it.0 as usize) < offset) {
                        statement.0 = text.len() as u32;
                    }
                    if has_gap && !text.ends_with('\n') && would_join(last, token) {
                        text.push(' ');
                    }
                    text.push_str(token.text);
                    last = token;
                }
            }
            has_gap = matches!(token.kind, Kind::Space | Kind::Comment);
        }
        self.glsl = text;
    }

    fn add_comments(&mut self, debug_info: &DebugInfo, allowance: &Allowance) -> Result<()> {
        let names = Vec::from_iter(debug_info.files.iter().map(|file| harmless(file.short_name())));
        let mut text = String::with_capacity(2 * self.glsl.len());
        let (mut statements, mut offset) = (self.positions.iter_mut().peekable(), 0);
        for line in self.glsl.split_terminator('\n') {
            let position = statements.next_if(|it| it.0 as usize == offset).and_then(|statement| {
                statement.0 = text.len() as u32;
                self.position_unit.decode(statement.1)
            });
            offset += line.len() + 1;
            text.push_str(line);
            if let Some(position) = position.filter(|_| line.trim_start() != "}") {
                text.extend([" // ", &self.position_unit.describe(position)]);
                if let Some((file, number)) = debug_info.line_at(position) {
                    let _ = write!(text, ", {}:{number}", names[file]);
                }
            }
            text.push('\n');
            allowance.check_bytes(text.len(), "bytes of GLSL")?;
        }
        self.glsl = text;
        Ok(())
    }
}

/// Without a space between them, they could be read as other tokens.
fn would_join(first: Token<'_>, second: Token<'_>) -> bool {
    let is_wordlike = |letter| is_in_word(letter) || letter == '.';
    match first.text.chars().next_back().zip(second.text.chars().next()) {
        Some((left, right)) if is_wordlike(left) && is_wordlike(right) => true,
        Some(('e' | 'E', '+' | '-')) => first.kind == Kind::Number,
        Some(('/', '*') | (_, '\\')) => true,
        Some((left, '=')) => "+-*/%<>=!&|^".contains(left),
        Some((left, right)) => left == right && "+-/<>&|^[".contains(left),
        None => false,
    }
}

/// It can neither end a comment nor continue it.
fn harmless(name: &str) -> String {
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || "._-".contains(*letter);
    name.chars().take(NAME_CHARACTERS).map(|it| Some(it).filter(is_plain).unwrap_or('_')).collect()
}
