//! The reader of the text IR.
//!
//! It reads the declarations first and the bodies of functions after them, so a body can use all
//! that the file declares. The module's `position` is always that of the token or expression in
//! hand, and so becomes the place of any error.

mod control;
mod cursor;
mod declarations;
mod entries;
mod globals;
mod helpers;
mod layouts;
mod literals;
mod operations;
mod places;
mod statements;
mod syntax;
mod types;
mod values;
mod varyings;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{self, Kind, Token};
use super::{VERSION, source};
use crate::builder::nesting::Nesting;
use crate::error::{PositionUnit, Result, ensure, refuse};
use crate::ir::validate::check_module;
use crate::ir::{Dialect, FunctionId, HelperFile, LayoutId, Module, Name, Packing, Type, Value};
use crate::limits::Allowance;

#[derive(Debug, Clone, Copy)]
struct Symbol {
    value: Value,
    /// It stands for the only member of the block that `value` is.
    is_member: bool,
}

/// What the words of the text stand for.
#[derive(Default)]
struct Names<'a> {
    values: FxHashMap<&'a str, Symbol>,
    /// The names of the open scopes, and what each one hides.
    hidden: Vec<(&'a str, Option<Symbol>)>,
    types: FxHashMap<&'a str, Type>,
    /// For each struct that a name has led into, the indices of its members.
    members: FxHashMap<Type, FxHashMap<Box<str>, usize>>,
    layouts: FxHashMap<&'a str, LayoutId>,
    functions: FxHashMap<&'a str, FunctionId>,
}

/// A function whose body is still to be read.
struct Pending<'a> {
    function: FunctionId,
    params: Vec<Token<'a>>,
    /// The index of the token after its `{`.
    start: usize,
    has_jumps: bool,
}

struct Reader<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    m: &'a mut Module,
    nesting: &'a mut Nesting,
    names: Names<'a>,
    pending: Vec<Pending<'a>>,
    entries: Vec<entries::Unresolved<'a>>,
    body: control::Body<'a>,
    /// How deep the recursion is.
    depth: u32,
    is_prepared: bool,
    specialization_ids: FxHashSet<u64>,
    /// The address types that have no pointee yet.
    announced: Vec<(Token<'a>, usize)>,
    natural_layouts: FxHashMap<(Type, u8), LayoutId>,
    checked_layouts: FxHashSet<(Type, LayoutId)>,
}

/// Reads and checks a module, which can call these helpers besides its own. Returns whether the text
/// says that it has been through `passes::prepare`.
pub(crate) fn read(
    bytes: &[u8],
    allowance: Allowance,
    helpers: &[Arc<HelperFile>],
    m: &mut Module,
    nesting: &mut Nesting,
) -> Result<bool> {
    nesting.flow.begin_module(m, allowance);
    helpers.iter().for_each(|file| m.add_helpers(file));
    m.dialect = Dialect::Guest;
    m.position_unit = PositionUnit::Line;
    let text = source::decode(bytes)?;
    check_version(text)?;
    let mut reader = Reader {
        tokens: lexer::tokens(text, &allowance)?,
        next: 0,
        m,
        nesting,
        names: Names::default(),
        pending: Vec::new(),
        entries: Vec::new(),
        body: control::Body::default(),
        depth: 0,
        is_prepared: false,
        specialization_ids: FxHashSet::default(),
        announced: Vec::new(),
        natural_layouts: FxHashMap::default(),
        checked_layouts: FxHashSet::default(),
    };
    reader.module().map_err(|error| error.at("", reader.m.position))?;
    Ok(reader.is_prepared)
}

/// This comes before all else, since a newer version may have tokens that this one lacks.
fn check_version(text: &str) -> Result<()> {
    let lines = text.split(['\n', '\r']).map(|line| line.split("//").next().unwrap_or_default());
    let version = lines.flat_map(str::split_whitespace).nth(1).and_then(|word| word.parse().ok());
    if let Some(version) = version.filter(|&version: &u64| version > VERSION.into()) {
        refuse!(
            Unsupported,
            "this is version {version} of the text IR, and glslgen {} reads up to version {VERSION}",
            env!("CARGO_PKG_VERSION")
        );
    }
    Ok(())
}

impl<'a> Reader<'a> {
    fn module(&mut self) -> Result<()> {
        self.skip_line_ends();
        self.choose("first word", &[("glslgen", ())])?;
        let version = self.number("the version of the text IR")?;
        ensure!((1..=VERSION).contains(&version), "the text IR has no version {version}");
        self.end_statement()?;
        while self.peek().kind != Kind::End {
            self.declaration()?;
            self.end_statement()?;
            self.m.check_size()?;
        }
        ensure!(!self.entries.is_empty(), "the module has no entry point");
        self.check_addresses()?;
        let stages = self.stages()?;
        for pending in std::mem::take(&mut self.pending) {
            self.body.stage = stages[pending.function.index()];
            self.function_body(&pending)?;
        }
        self.finish_entries()?;
        self.check_varyings()?;
        // What no entry point reaches is checked too.
        self.m.order.extend((0..self.m.functions.len() as u32).map(FunctionId));
        self.m.position = 0;
        check_module(self.m)?;
        self.nesting.flow.end_module(self.m)
    }

    /// The name that a word gives to what it declares.
    fn name(&mut self, word: Token<'_>) -> Result<Name> {
        self.m.position = word.position;
        Ok(self.m.add_name(&lexer::name_in(word.text)?))
    }

    /// Inside a function a name may hide another.
    fn define(&mut self, word: Token<'a>, symbol: Symbol) -> Result<()> {
        self.m.position = word.position;
        let text = word.text;
        ensure!(
            !super::words::KEYWORDS.contains(&text),
            "`{text}` is a keyword; as a name it needs quotes or a tag, as in {text}$1"
        );
        let hidden = self.names.values.insert(text, symbol);
        match self.body.function {
            Some(_) => self.names.hidden.push((text, hidden)),
            None => ensure!(hidden.is_none(), "`{text}` is declared twice"),
        }
        Ok(())
    }

    fn define_value(&mut self, word: Token<'a>, value: Value) -> Result<()> {
        self.define(word, Symbol { value, is_member: false })
    }

    /// Forgets the names that were defined since `hidden` had this length.
    fn leave_scope(&mut self, length: usize) {
        for (text, hidden) in self.names.hidden.drain(length..).rev() {
            match hidden {
                Some(symbol) => self.names.values.insert(text, symbol),
                None => self.names.values.remove(text),
            };
        }
    }

    fn packing(&mut self) -> Result<Packing> {
        self.inside(|reader| reader.choose("packing", super::words::PACKINGS))
    }
}
