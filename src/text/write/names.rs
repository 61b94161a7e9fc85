//! Gives each thing a word of its own, which also spells its name in the IR.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use crate::ir::{FunctionId, Type, Value, beginning};
use crate::text::lexer;
use crate::text::words::{self, KEYWORDS};

/// Words that must differ from each other.
#[derive(Default)]
pub(super) struct Namespace {
    taken: FxHashSet<String>,
    tags: u32,
}

/// A name with quotes if it needs them.
pub(super) fn spelled(name: &str) -> String {
    if lexer::is_plain(name) || name.is_empty() { name.into() } else { lexer::quoted(name) }
}

impl Namespace {
    /// The first of these words that is free: the name, the name with `tag`, and with a number.
    pub fn claim(&mut self, name: &str, tag: Option<&str>, is_reserved: bool) -> String {
        let name = spelled(beginning(name));
        let plain = (!name.is_empty() && !is_reserved).then(|| name.clone());
        let tagged = tag.map(|tag| format!("{name}${tag}"));
        if let Some(word) = plain.into_iter().chain(tagged).find(|it| self.taken.insert(it.clone()))
        {
            return word;
        }
        self.tags += 1;
        format!("{name}${}", self.tags)
    }
}

#[derive(Default)]
pub(super) struct Names {
    pub values: FxHashMap<Value, String>,
    pub types: FxHashMap<Type, String>,
    pub functions: FxHashMap<FunctionId, String>,
    value_words: Namespace,
    type_words: Namespace,
    /// The values of the function being written.
    locals: Vec<Value>,
}

impl Writer<'_> {
    pub(super) fn name_globals(&mut self) {
        let m = self.m;
        for global in &m.globals {
            self.name_value(global.value);
        }
        let mut function_words = Namespace::default();
        for &function in &m.order {
            let name = m.text(m.function(function).name);
            let is_reserved = name == "goto" || m.helper_signatures(name).next().is_some();
            self.names.functions.insert(function, function_words.claim(name, None, is_reserved));
        }
    }

    pub(super) fn name_value(&mut self, value: Value) -> String {
        let name = self.m.name_of(value);
        let builtin = self.m.as_global(value).and_then(|global| global.varying.builtin);
        let tag = builtin.map(|builtin| builtin.row().name).filter(|_| name.is_empty());
        let word = self.names.value_words.claim(name, tag, KEYWORDS.contains(&name));
        self.names.values.insert(value, word.clone());
        self.names.locals.push(value);
        word
    }

    pub(super) fn name_type(&mut self, ty: Type) -> String {
        let name = self.m.text(self.m.struct_name(ty));
        let word =
            self.names.type_words.claim(name, None, words::is_type_word(name) || name == "goto");
        self.names.types.insert(ty, word.clone());
        word
    }

    /// Writes a function, whose words are free again afterwards.
    pub(super) fn in_scope(&mut self, write: impl FnOnce(&mut Self)) {
        self.names.locals.clear();
        let tags = self.names.value_words.tags;
        write(self);
        let Names { values, value_words, locals, .. } = &mut self.names;
        value_words.tags = tags;
        for word in locals.iter().filter_map(|value| values.remove(value)) {
            value_words.taken.remove(&word);
        }
    }

    pub(super) fn word(&self, value: Value) -> &str {
        self.names.values.get(&value).map_or("$undeclared", String::as_str)
    }
}
