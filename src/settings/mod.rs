//! Host and state files: versioned TOML, whose errors give the line and the nearest valid choice.

mod values;
mod writer;

use std::fmt::Display;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::error::{PositionUnit, Result, error, refuse};
use crate::file_kind::{FileKind, TOML};
use crate::limits::SETTINGS_BYTES;
use crate::{Error, spelling, text};

pub(crate) use values::Value;
pub(crate) use writer::Writer;

/// Brackets within each other, and dots in one key. No valid file has over 5.
const DEPTH: usize = 8;

/// Reads a file whose keys are `keys` and `version`, which must be from 1 to `latest`.
pub(crate) fn read<T>(
    source: &str,
    latest: u32,
    keys: &[&str],
    body: impl FnOnce(&Table<'_>) -> Result<T>,
) -> Result<T> {
    if source.len() > SETTINGS_BYTES {
        refuse!(Limit, "the file has over {SETTINGS_BYTES} bytes, the limit for a host or a state");
    }
    check_depth(source)?;
    let root = DeTable::parse(source).map_err(|cause| syntax_error(source, &cause))?;
    let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    let keys = &[keys, &["version"]].concat();
    let root = Item { source, root_keys: keys, name: "the file", value: &root };
    // A later version may have other keys, so this comes first.
    if let Some(given) = root.child("version") {
        let version: u32 = given.get()?;
        if !(1..=latest).contains(&version) {
            return Err(
                given.error(format_args!("version {version} is unknown; the latest is {latest}"))
            );
        }
    }
    body(&root.table(keys)?)
}

/// The parser recurses, and its own bound lets brackets and dotted keys multiply.
fn check_depth(source: &str) -> Result<()> {
    let (mut closers, mut dots) = (Vec::new(), 0);
    for token in toml_parser::Source::new(source).lex() {
        match token.kind() {
            TokenKind::LeftSquareBracket => closers.push(TokenKind::RightSquareBracket),
            TokenKind::LeftCurlyBracket => closers.push(TokenKind::RightCurlyBracket),
            TokenKind::Dot => dots += 1,
            TokenKind::Equals | TokenKind::Comma | TokenKind::Newline => dots = 0,
            other => drop(closers.pop_if(|closer| *closer == other)),
        }
        if closers.len().max(dots) > DEPTH {
            let at = token.span().start();
            return Err(error_at(
                source,
                at..at,
                format_args!("tables and arrays nest over {DEPTH} deep"),
            ));
        }
    }
    Ok(())
}

fn syntax_error(source: &str, cause: &toml::de::Error) -> Error {
    let span = cause.span().unwrap_or(0..0);
    let start =
        source.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    let mut line = source[start..].chars().take_while(|&letter| !"\n#".contains(letter));
    let odd_space = line.find(|letter| letter.is_whitespace() && !letter.is_ascii());
    let message =
        match (FileKind::of(source.as_bytes()).filter(|kind| kind.name != TOML), odd_space) {
            (_, Some(space)) => {
                format!("TOML does not take U+{:04X} for a space; type a plain one", space as u32)
            }
            (Some(FileKind { name, .. }), _) => {
                format!("the file is {name}, not a host or a state in TOML: {}", cause.message())
            }
            _ => cause.message().into(),
        };
    error_at(source, span, message)
}

fn error_at(source: &str, span: Range<usize>, message: impl Display) -> Error {
    let before = source.get(..span.start).unwrap_or(source).trim_start_matches('\u{feff}');
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().map_or(0, |start| start.chars().count()) + 1;
    let position = u32::try_from(line).ok().and_then(|line| PositionUnit::of_text(line, column));
    text::show_line(error!(Invalid, "{message}").at("", position.unwrap_or(0)), source.as_bytes())
}

/// A value in a file.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    source: &'a str,
    root_keys: &'a [&'a str],
    /// Its key, or that of the list which it is in.
    name: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Item<'a> {
    pub fn error(self, message: impl Display) -> Error {
        error_at(self.source, self.value.span(), message)
    }

    pub fn get<T: Value>(self) -> Result<T> {
        T::read(self)
    }

    /// The error for a value of another type than `wanted`, which has its article.
    pub fn is_not(self, wanted: impl Display) -> Error {
        let found = self.value.get_ref().type_str();
        let article = if found.starts_with(['a', 'i']) { "an" } else { "a" };
        self.error(format_args!("{} must be {wanted}, not {article} {found}", self.name))
    }

    pub fn as_text(self) -> Option<&'a str> {
        self.value.get_ref().as_str()
    }

    pub fn text(self) -> Result<&'a str> {
        self.as_text().ok_or_else(|| self.is_not("a string in quotes"))
    }

    pub fn choice<T: Copy>(self, words: &[(&str, T)]) -> Result<T> {
        let word = self.as_text().ok_or_else(|| {
            self.is_not(format_args!(
                "a word in quotes, such as {:?}",
                words.first().map_or("", |it| it.0)
            ))
        })?;
        spelling::choose(word.trim(), words)
            .map_err(|hint| self.error(format_args!("{} cannot be {word:?}{hint}", self.name)))
    }

    pub fn list(self) -> Result<impl ExactSizeIterator<Item = Self>> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.is_not("an array"))?;
        Ok(items.iter().map(move |value| Self { value, ..self }))
    }

    /// The entries of a table with any keys, each with its key as an item that errors can point at.
    fn entries(self) -> Result<Vec<(Range<usize>, Self)>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.is_not("a table"))?;
        let entry = |(key, value): (&'a Spanned<std::borrow::Cow<'a, str>>, _)| {
            (key.span(), Self { name: key.get_ref(), value, ..self })
        };
        let mut entries = Vec::from_iter(table.iter().map(entry));
        entries.sort_by_key(|entry| entry.0.start);
        Ok(entries)
    }

    /// A table that has no other keys than these, whatever their case, and each once.
    pub fn table(self, keys: &[&str]) -> Result<Table<'a>> {
        let mut seen = vec![false; keys.len()];
        for (span, item) in self.entries()? {
            let message = match keys.iter().position(|key| spelling::is_same(key, item.name)) {
                Some(index) if !std::mem::replace(&mut seen[index], true) => continue,
                Some(index) => format!("{} is given twice", keys[index]),
                None if self.root_keys.iter().any(|key| spelling::is_same(key, item.name)) => {
                    format!("{} belongs above the first [table], not in {}", item.name, self.name)
                }
                None => format!(
                    "{} has no key {:?}{}",
                    self.name,
                    item.name,
                    spelling::hint(item.name, keys)
                ),
            };
            return Err(error_at(self.source, span, message));
        }
        Ok(Table(self))
    }

    /// A table whose keys are distinct numbers below `count`.
    pub fn numbered(self, count: usize) -> Result<Vec<(usize, Self)>> {
        let mut seen = vec![false; count];
        let entry = |(span, item): (Range<usize>, Self)| {
            let message = match item.name.parse::<usize>().ok().filter(|&index| index < count) {
                Some(index) if !std::mem::replace(&mut seen[index], true) => {
                    return Ok((index, Self { name: self.name, ..item }));
                }
                Some(index) => format!("{} has {index} twice", self.name),
                None => {
                    format!("the keys of {} are 0 to {}, not {:?}", self.name, count - 1, item.name)
                }
            };
            Err(error_at(self.source, span, message))
        };
        self.entries()?.into_iter().map(entry).collect()
    }

    /// A table's entry or an array's element.
    fn child(self, key: &str) -> Option<Self> {
        match self.list() {
            Ok(mut items) => items.nth(key.parse().ok()?),
            Err(_) => self
                .entries()
                .ok()?
                .into_iter()
                .map(|it| it.1)
                .find(|it| spelling::is_same(it.name, key)),
        }
    }
}

/// A table whose keys have been checked.
pub(crate) struct Table<'a>(Item<'a>);

impl<'a> Table<'a> {
    pub fn item(&self, key: &str) -> Option<Item<'a>> {
        let entries = self.0.value.get_ref().as_table()?.iter();
        let (name, value) =
            entries.into_iter().find(|it| spelling::is_same(it.0.get_ref(), key))?;
        Some(Item { name: name.get_ref(), value, ..self.0 })
    }

    pub fn get<T: Value>(&self, key: &str) -> Result<Option<T>> {
        self.item(key).map(Item::get).transpose()
    }

    /// Changes `place` if the key is there.
    pub fn update<T: Value>(&self, key: &str, place: &mut T) -> Result<()> {
        self.get(key).map(|given| given.into_iter().for_each(|value| *place = value))
    }

    pub fn needed<T: Value>(&self, key: &str) -> Result<T> {
        self.get(key)?
            .ok_or_else(|| self.0.error(format_args!("{} needs the key {key}", self.0.name)))
    }

    /// An error at the value that a path of keys and indices with dots between them leads to, or at
    /// as much of it as the file has.
    pub fn error(&self, path: &str, message: impl Display) -> Error {
        let found = path.split('.').try_fold(self.0, |item, key| item.child(key).ok_or(item));
        found.unwrap_or_else(|nearest| nearest).error(message)
    }
}
