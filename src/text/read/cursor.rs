//! Stepping through the tokens, and the errors for those that do not fit.

use super::Reader;
use crate::Error;
use crate::error::{Result, error, refuse};
use crate::text::DEPTH;
use crate::text::lexer::{Kind, Token};
use crate::text::words::meaning_of;

/// Longer words are not compared, since that takes the square of their length.
const LONGEST_TYPO: usize = 64;

/// The error for a word that is none of the choices, with the nearest of them.
pub(super) fn unknown<S: AsRef<str>>(
    what: &str,
    word: Token<'_>,
    choices: impl IntoIterator<Item = S>,
) -> Error {
    let (text, choices): (_, Vec<S>) = (word.text, choices.into_iter().collect());
    let lower = text.to_lowercase();
    let comparable =
        choices.iter().map(S::as_ref).filter(|it| it.len().max(text.len()) <= LONGEST_TYPO);
    let nearest = comparable.map(|it| (strsim::osa_distance(&lower, &it.to_lowercase()), it)).min();
    let advice = match nearest {
        Some((0, choice)) => format!("; letter case matters: did you mean `{choice}`?"),
        Some((distance, choice)) if distance <= text.len().div_ceil(3) => {
            format!("; did you mean `{choice}`?")
        }
        Some(_) if choices.len() <= 8 => {
            let mut all: Vec<_> = choices.iter().map(|it| format!("`{}`", it.as_ref())).collect();
            all.sort();
            format!("; the choices are {}", all.join(", "))
        }
        Some((_, choice)) => format!("; the nearest is `{choice}`"),
        None => String::new(),
    };
    error!(Invalid, "unknown {what} `{text}`{advice}").at("", word.position)
}

pub(super) fn lookup<T: Copy>(what: &str, word: Token<'_>, words: &[(&str, T)]) -> Result<T> {
    meaning_of(words, word.text).ok_or_else(|| unknown(what, word, words.iter().map(|it| it.0)))
}

impl<'a> Reader<'a> {
    pub(super) fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub(super) fn ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    pub(super) fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += 1;
        self.m.position = token.position;
        token
    }

    /// Takes the next token if it has this text.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        (self.peek().text == text).then(|| self.take()).is_some()
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        let token = self.peek();
        let found = match token.kind {
            Kind::LineEnd => "the end of the line".into(),
            Kind::End => "the end of the file".into(),
            _ => format!("`{}`", token.text),
        };
        error!(Invalid, "expected {what}, found {found}").at("", token.position)
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub(super) fn next_word(&mut self) -> Option<Token<'a>> {
        (self.peek().kind == Kind::Word).then(|| self.take())
    }

    pub(super) fn word(&mut self, what: &str) -> Result<Token<'a>> {
        self.next_word().ok_or_else(|| self.expected(what))
    }

    pub(super) fn choose<T: Copy>(&mut self, what: &str, words: &[(&str, T)]) -> Result<T> {
        if !matches!(self.peek().kind, Kind::Word | Kind::Number) {
            return Err(self.expected(&format!("the {what}")));
        }
        lookup(what, self.take(), words)
    }

    pub(super) fn number(&mut self, what: &str) -> Result<u32> {
        if self.peek().kind != Kind::Number {
            return Err(self.expected(what));
        }
        let text = self.take().text;
        match super::literals::whole_number(text).map(u32::try_from) {
            Some(Ok(number)) => Ok(number),
            _ => refuse!(Invalid, "`{text}` is not a whole number of at most 32 bits"),
        }
    }

    pub(super) fn skip_line_ends(&mut self) {
        while self.peek().kind == Kind::LineEnd || self.peek().text == ";" {
            self.next += 1;
        }
    }

    pub(super) fn at_statement_end(&self) -> bool {
        matches!(self.peek().kind, Kind::LineEnd | Kind::End)
            || matches!(self.peek().text, ";" | "}")
    }

    pub(super) fn end_statement(&mut self) -> Result<()> {
        if !self.at_statement_end() {
            return Err(self.expected("the end of the line"));
        }
        self.skip_line_ends();
        Ok(())
    }

    /// The brace may be on a line of its own.
    pub(super) fn open_brace(&mut self) -> Result<()> {
        self.eat_after_line_ends("{").then_some(()).ok_or_else(|| self.expected("`{`"))
    }

    pub(super) fn eat_after_line_ends(&mut self, text: &str) -> bool {
        let start = self.next;
        self.skip_line_ends();
        let found = self.eat(text);
        if !found {
            self.next = start;
        }
        found
    }

    /// Reads something in parentheses.
    pub(super) fn inside<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let result = read(self)?;
        self.expect(")").map(|()| result)
    }

    /// One number in parentheses.
    pub(super) fn argument(&mut self) -> Result<u32> {
        self.inside(|reader| reader.number("a number"))
    }

    /// Reads items up to and with `close`. Commas part them, and in braces line ends do too.
    pub(super) fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat_after_line_ends(close) {
            self.skip_line_ends();
            items.push(item(self)?);
            if !self.eat(",") && self.peek().text != close && !self.at_statement_end() {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    pub(super) fn arguments<T>(
        &mut self,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect("(")?;
        self.list(")", item)
    }

    /// Goes one level deeper into what is read by recursion.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}

pub(super) fn too_deep() -> Error {
    error!(Limit, "this is nested more than {DEPTH} deep; give a part of it a name")
}
