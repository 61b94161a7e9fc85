//! Turns the source's names into identifiers that are legal and that hide nothing.

mod globals;
mod structs;
mod user_helpers;

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reserved::{self, Reserved};
use super::types;
use crate::error::Result;
use crate::fnv::{EMPTY_HASH, hash_more};
use crate::ir::{FunctionId, Global, Module, Span, Table, Type, Value, beginning};

const LONGEST: usize = 200;

const ILLEGAL: u8 = 1;
/// It may not follow another.
const UNDERSCORE: u8 = 2;
static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([ILLEGAL; 256], 0u8);
    while byte < 128 {
        if byte.is_ascii_alphanumeric() {
            classes[byte as usize] = 0;
        }
        byte += 1;
    }
    classes[b'_' as usize] = UNDERSCORE;
    classes
};

#[derive(Debug, Default)]
pub(super) struct Names {
    pool: String,
    values: Table<Span>,
    /// By interned type.
    types: Vec<Span>,
    /// By the module's members; empty until their struct is named.
    members: Vec<Span>,
    /// By global: the name of its block.
    blocks: Vec<Span>,
    /// By global: where in `members` those of its block start.
    first_members: Vec<usize>,
    functions: Vec<Span>,
    /// By the first user helper of a file, and the file's symbol.
    user_symbols: FxHashMap<(usize, usize), Span>,
    /// The hash of each name in scope, with the next suffix to try after it.
    taken: FxHashMap<u64, u32>,
    /// The names that go when their arm ends.
    scoped: Vec<u64>,
    /// The names that are taken for globals, but not for locals.
    placed_members: Vec<u64>,
    siblings: FxHashSet<u64>,
    is_vulkan: bool,
    /// The text is to have none of the source's names, where that can be.
    pub is_anonymous: bool,
    /// The next drafts start empty.
    ignores_source: bool,
}

/// A name that is being built at the end of the pool.
#[derive(Clone, Copy)]
struct Draft {
    start: usize,
    /// It may be the name of a function that the shader does not call.
    may_hide: bool,
    /// Where the part that has been hashed ends, and its hash.
    hashed: (usize, u64),
}

impl Names {
    #[inline]
    pub fn text(&self, span: Span) -> &str {
        &self.pool[span.range()]
    }

    /// Appends a name. A copy of a fixed length needs no call and no branch, and most names fit it.
    #[inline(always)]
    pub fn copy_to(&self, out: &mut String, span: Span) {
        const STEP: usize = 32;
        let (start, end) = (span.start as usize, out.len() + span.len());
        match self.pool.get(start..start + STEP) {
            Some(longer) if span.len() <= STEP => {
                out.push_str(longer);
                out.truncate(end);
            }
            _ => out.push_str(self.text(span)),
        }
    }

    #[inline]
    pub fn value_span(&self, value: Value) -> Span {
        self.values[value]
    }

    #[inline]
    pub fn member_span(&self, slot: usize) -> Span {
        self.members[slot]
    }

    /// Empty for a block without an instance name, and for a value that has no name.
    #[inline]
    pub fn value(&self, value: Value) -> &str {
        self.text(self.values[value])
    }

    #[inline]
    pub fn has_name(&self, value: Value) -> bool {
        !self.values[value].is_empty()
    }

    /// The name of the type inside any arrays.
    #[inline]
    pub fn ty(&self, ty: Type) -> &str {
        match ty.interned() {
            Some(index) => self.text(self.types[index]),
            None => types::plain_name(ty),
        }
    }

    pub fn member(&self, slot: usize) -> &str {
        self.text(self.members[slot])
    }

    pub fn block(&self, m: &Module, global: &Global) -> &str {
        self.text(self.blocks[m[global.value].immediate as usize])
    }

    /// The slot of the name of a block's first member.
    pub fn first_member(&self, m: &Module, block: Value) -> usize {
        self.first_members[m[block].immediate as usize]
    }

    pub fn function(&self, function: FunctionId) -> &str {
        self.text(self.functions[function.index()])
    }

    pub fn check_size(&self, m: &Module) -> Result<()> {
        m.allowance.check_bytes(self.pool.len(), "bytes of names")
    }

    #[inline]
    fn usable<'a>(&self, source: &'a str) -> &'a str {
        if self.ignores_source { "" } else { beginning(source) }
    }

    /// Starts a name with what is legal of the source's. That may be nothing.
    #[inline]
    fn draft(&mut self, source: &str) -> Draft {
        let (start, source) = (self.pool.len(), self.usable(source));
        let hashed = if source.is_empty() { None } else { self.add_legal(source) };
        Draft { start, may_hide: false, hashed: hashed.unwrap_or((start, EMPTY_HASH)) }
    }

    /// Gives the end and the hash of a name that was legal as it is.
    fn add_legal(&mut self, source: &str) -> Option<(usize, u64)> {
        let start = self.pool.len();
        if let [b'0'..=b'9', ..]
        | [b'g', b'l']
        | [b'G', b'L']
        | [b'g', b'l', b'_', ..]
        | [b'G', b'L', b'_', ..] = source.as_bytes()
        {
            self.pool.push('_');
        }
        let (mut previous, mut hash) = (0, EMPTY_HASH);
        let is_legal = source.bytes().all(|byte| {
            let class = CLASSES[usize::from(byte)];
            hash = hash_more(hash, &[byte]);
            class & (std::mem::replace(&mut previous, class) | ILLEGAL) == 0
        });
        if !is_legal || source.len() > LONGEST {
            self.add_words(source, start);
            return None;
        }
        let is_whole = self.pool.len() == start;
        self.pool.push_str(source);
        is_whole.then_some((self.pool.len(), hash))
    }

    /// Joins the letters and digits of a name by underscores.
    fn add_words(&mut self, mut source: &str, start: usize) {
        let is_letter = |byte: u8| CLASSES[usize::from(byte)] == 0;
        // glslang puts a function's parameter types after a parenthesis.
        while let Some(first) = source.bytes().position(|byte| is_letter(byte) || byte == b'(')
            && let rest = &source[first..]
            && let length @ 1.. = rest.bytes().take_while(|&byte| is_letter(byte)).count()
        {
            let word;
            (word, source) = rest.split_at(length);
            let needs_gap = match self.pool.len() == start {
                true => word.as_bytes()[0].is_ascii_digit() || word.eq_ignore_ascii_case("gl"),
                false => !self.pool.ends_with('_'),
            };
            if needs_gap {
                self.pool.push('_');
            }
            self.pool.push_str(word);
        }
        self.pool.truncate(self.pool.len().min(start + LONGEST));
    }

    fn is_blank(&self, draft: Draft) -> bool {
        self.pool.len() == draft.start
    }

    fn append(&mut self, word: &str, number: Option<u32>) {
        self.pool.push_str(word);
        if let Some(number) = number {
            self.pool.push_str(itoa::Buffer::new().format(number));
        }
    }

    fn append_suffix(&mut self, word: &str, number: Option<u32>) {
        if !self.pool.ends_with('_') {
            self.pool.push('_');
        }
        self.append(word, number);
    }

    /// A draft of the source's name or, if that gives nothing, of a word and a number.
    fn draft_or(&mut self, source: &str, word: &str, number: Option<u32>) -> Draft {
        let draft = self.draft(source);
        if self.is_blank(draft) {
            self.append(word, number);
        }
        draft
    }

    #[inline]
    fn reserved(&self, hash: u64) -> Reserved {
        reserved::lookup(hash, self.is_vulkan)
    }

    fn hash(&self, draft: Draft) -> u64 {
        hash_more(draft.hashed.1, &self.pool.as_bytes()[draft.hashed.0..])
    }

    /// Finishes a name, with a number after it if it is taken.
    fn claim(&mut self, draft: Draft) -> Span {
        let stem = self.hash(draft);
        let is_allowed =
            |reserved| reserved == Reserved::No || reserved == Reserved::Function && draft.may_hide;
        let mut hash = stem;
        if is_allowed(self.reserved(stem))
            && let Entry::Vacant(free) = self.taken.entry(stem)
        {
            free.insert(1);
        } else {
            let (end, mut number) = (self.pool.len(), self.taken.get(&stem).copied().unwrap_or(1));
            while hash == stem || self.taken.contains_key(&hash) {
                self.pool.truncate(end);
                self.append_suffix("", Some(number));
                hash = self.hash(draft);
                number += 1;
            }
            // Remembered only where searching would get slow, so that short-lived names start over.
            if number > 8 {
                self.taken.insert(stem, number);
            }
            self.taken.insert(hash, 1);
        }
        self.scoped.push(hash);
        Span::new(draft.start, self.pool.len())
    }

    fn fixed(&mut self, text: &str) -> Span {
        self.pool.push_str(text);
        Span::new(self.pool.len() - text.len(), self.pool.len())
    }

    /// Names a variable or a value of the function being planned.
    pub fn name_local(
        &mut self,
        m: &Module,
        value: Value,
        word: &str,
        number: impl FnOnce() -> Option<u32>,
    ) {
        let draft = self.draft(m.name_of(value));
        if self.is_blank(draft) {
            self.append(word, number());
        }
        self.values[value] = self.claim(draft);
    }

    /// A mark for `end_scope`.
    pub fn scope(&self) -> usize {
        self.scoped.len()
    }

    pub fn end_scope(&mut self, mark: usize) {
        for hash in self.scoped.drain(mark..) {
            self.taken.remove(&hash);
        }
    }
}
