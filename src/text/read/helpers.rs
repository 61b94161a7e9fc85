//! Helper files that the text carries, and calls of their functions.

use super::Reader;
use super::cursor::unknown;
use super::operations::{Known, Want};
use super::syntax::Expression;
use crate::error::{Result, refuse};
use crate::ir::{HelperSignature, Module, Passing, Type, Value};
use crate::limits::HELPER_FILES;
use crate::text::lexer::{self, Kind, Token};

/// The parameters at an index, of the overloads that the arguments known so far leave.
fn candidates(m: &Module, name: &str, index: usize, known: Known<'_>) -> Vec<(Type, Passing)> {
    let fits = |signature: &&HelperSignature| {
        let mut given = known.iter().zip(&signature.params);
        signature.params.len() == known.len()
            && given.all(|(arg, param)| arg.is_none_or(|arg| m.ty(arg) == param.0))
    };
    m.helper_signatures(name).filter(fits).map(|signature| signature.params[index]).collect()
}

impl<'a> Reader<'a> {
    pub(super) fn helper_file(&mut self) -> Result<()> {
        let word = self.word("the helper file's name")?;
        self.open_brace()?;
        let mut source = String::new();
        while !self.eat_after_line_ends("}") {
            self.skip_line_ends();
            if self.peek().kind != Kind::Verbatim {
                return Err(self.expected("a line of GLSL after `\\\\`"));
            }
            source.extend([lexer::verbatim_in(self.take().text), "\n"]);
        }
        self.m.position = word.position;
        let name = lexer::name_in(word.text)?;
        // The caller may have given the same file, without its last line end.
        if self
            .m
            .helper_files()
            .any(|file| file.name == name && file.source.lines().eq(source.lines()))
        {
            return Ok(());
        }
        if self.m.helper_files().count() >= HELPER_FILES {
            refuse!(Limit, "the text has more helper files than the limit of {HELPER_FILES}");
        }
        self.m.add_helper_file(&name, &source)
    }

    pub(super) fn call_helper(
        &mut self,
        word: Token<'a>,
        parts: &[Expression<'a>],
    ) -> Result<Value> {
        let name = lexer::name_in(word.text)?;
        let helpers = self.m.user_helpers.iter().map(|helper| helper.name());
        let helpers = helpers.filter(|helper| !helper.is_empty());
        if self.m.overloads(&name).next().is_none() {
            return Err(unknown(
                "function",
                word,
                helpers.chain(self.names.functions.keys().copied()),
            ));
        }
        let args = self.operands(&Vec::from_iter(parts), &|m, index, known| {
            let params = candidates(m, &name, index, known);
            let guess = parts[index].guess.map(|guess| guess.ty());
            let best = params.iter().find(|param| Some(param.0) == guess).or(params.first());
            let written = params.iter().filter(|param| param.1 != Passing::In);
            Want::PlaceOf(written.map(|param| param.0).collect(), best.map(|param| param.0))
        })?;
        self.m.call_helper(&name, &args)
    }
}
