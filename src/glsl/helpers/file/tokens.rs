//! glsl-lang's tokens on their way to its parser. They are recorded, and what the parser lacks is
//! made up for: wide literals, and conditional directives inside a function.

use std::ops::Range;

use glsl_lang::ast;
use glsl_lang::lexer::min::LexicalError;
use glsl_lang::lexer::min::str::{Lexer, LexerIterator};
use glsl_lang::lexer::{HasLexerError, LangLexer, LangLexerIterator, Token};
use glsl_lang::parse::{HasParser, LangParser, ParseContext, ParseOptions};

use super::Fault;
use super::nesting::{DEEPEST, Nesting};

pub(super) struct Lexeme {
    pub range: Range<usize>,
    /// An identifier, or a type that is not of GLSL's core.
    pub is_name: bool,
    pub is_among_statements: bool,
}

pub(super) struct Parsed {
    pub unit: ast::TranslationUnit,
    pub lexemes: Vec<Lexeme>,
    pub comments: Vec<Range<usize>>,
}

struct Tokens<'a> {
    source: &'a str,
    lexer: LexerIterator<'a>,
    lexemes: Vec<Lexeme>,
    nesting: Nesting,
    /// Where the line of the last conditional directive ends.
    directive_end: usize,
    open_conditionals: Vec<usize>,
    fault: Option<Fault>,
}

pub(super) fn parse<'a>(
    source: &str,
    type_names: impl Iterator<Item = &'a str>,
) -> Result<Parsed, Fault> {
    let context = ParseContext::new_with_comments();
    for name in type_names {
        context.add_type_name(ast::IdentifierData::from(name).into());
    }
    let mut tokens = Tokens {
        source,
        lexer: <Lexer<'_> as LangLexer<'_>>::new(source, &ParseOptions::default())
            .run(context.clone()),
        lexemes: Vec::new(),
        nesting: Nesting::default(),
        directive_end: 0,
        open_conditionals: Vec::new(),
        fault: None,
    };
    let parser = <<ast::TranslationUnit as HasParser>::Parser as LangParser>::new();
    let unit = LangParser::parse(&parser, context.clone(), &mut tokens);
    if let Some(fault) = tokens.fault {
        return Err(fault);
    }
    let unit = unit.map_err(|error| {
        let error = tokens.lexer.resolve_err(error);
        Fault::new(error.pos().start().into(), error.inner())
    })?;
    let data = context.data();
    let spans = data.comments().into_iter().flat_map(|comments| comments.keys());
    let comments = spans.map(|span| span.range().into()).collect();
    Ok(Parsed { unit, lexemes: tokens.lexemes, comments })
}

/// An integer above 2^31, or a number with the suffix of an extension's type.
fn is_wide_literal(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let suffixes = ["ul", "us", "l", "s", "u"];
    let digits = suffixes.iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(&text);
    let number = match digits.strip_prefix("0x") {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16),
        None => digits.parse(),
    };
    number.is_ok_and(|number| text.ends_with('l') || number <= u32::MAX.into())
        || text.strip_suffix("hf").is_some_and(|half| half.parse::<f32>().is_ok())
}

impl Tokens<'_> {
    /// Leaves out the lines of conditional directives, so that the parser sees all their branches.
    fn skips(&mut self, token: &Token, at: usize) -> Result<bool, Fault> {
        let is_matched = match token {
            _ if at < self.directive_end => return Ok(true),
            Token::PpIf | Token::PpIfDef | Token::PpIfNDef if !self.nesting.is_top_level() => {
                self.open_conditionals.push(at);
                true
            }
            _ if self.nesting.is_top_level() => return Ok(false),
            Token::PpElif | Token::PpElse => !self.open_conditionals.is_empty(),
            Token::PpEndIf => self.open_conditionals.pop().is_some(),
            _ => return Ok(false),
        };
        if !is_matched {
            return Err(Fault::new(at, "this directive has no #if in its function"));
        }
        self.directive_end = self.source[at..].find('\n').map_or(usize::MAX, |length| at + length);
        Ok(true)
    }

    fn record(&mut self, token: &Token, range: Range<usize>) -> Result<(), Fault> {
        let previous = self.lexemes.last().map_or("", |last| &self.source[last.range.clone()]);
        if !self.nesting.admits(previous, &self.source[range.clone()]) {
            let message = format!("statements and operators nest over {DEEPEST} deep");
            return Err(Fault::new(range.start, message));
        }
        if self.source[range.clone()].contains('\n') && !matches!(token, Token::PpRest(_)) {
            return Err(Fault::new(range.start, "a word is split over two lines"));
        }
        if let (true, Some(&at)) = (self.nesting.is_top_level(), self.open_conditionals.last()) {
            return Err(Fault::new(at, "this directive has no #endif in its function"));
        }
        self.lexemes.push(Lexeme {
            range,
            is_name: matches!(token, Token::Identifier(_) | Token::TypeName(_)),
            is_among_statements: self.nesting.is_among_statements(),
        });
        Ok(())
    }
}

impl HasLexerError for Tokens<'_> {
    type Error = LexicalError;
}

impl<'a> Iterator for Tokens<'a> {
    type Item = <LexerIterator<'a> as Iterator>::Item;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (start, token, end) = match self.lexer.next()? {
                Ok(token) => token,
                Err(LexicalError::Token { pos, .. })
                    if is_wide_literal(&self.source[pos.range()]) =>
                {
                    (pos.start(), Token::IntConstant(0), pos.end())
                }
                error => return Some(error),
            };
            let range = usize::from(start.offset)..usize::from(end.offset);
            let outcome = match self.skips(&token, range.start) {
                Ok(true) => continue,
                Ok(false) => self.record(&token, range),
                Err(fault) => Err(fault),
            };
            self.fault = outcome.err();
            return self.fault.is_none().then_some(Ok((start, token, end)));
        }
    }
}
