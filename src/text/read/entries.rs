//! Entry points and their modes.

use super::Reader;
use super::cursor::{lookup, unknown};
use super::globals::builtin_words;
use crate::error::{Result, ensure, refuse};
use crate::ir::{
    DepthTest, DerivativeGroup, Entry, FunctionId, Interlock, ModeFlags, Modes, Primitive, Spacing,
    Storage, Type, Value, Winding,
};
use crate::limits::LOCATIONS;
use crate::text::lexer::Token;
use crate::text::words::{self, STAGES};
use crate::{OutputSource, VaryingSet};

/// The names in an entry point, which may be declared after it.
pub(super) struct Unresolved<'a> {
    function: Token<'a>,
    interface: Option<Vec<Token<'a>>>,
}

/// Sets the mode that a layout qualifier of GLSL names, if it is one of these.
fn set<T: Copy>(mode: &mut Option<T>, all: &[T], name: fn(T) -> &'static str, word: &str) -> bool {
    all.iter().find(|&&it| name(it) == word).map(|&it| *mode = Some(it)).is_some()
}

fn mode_words() -> impl Iterator<Item = String> {
    ["workgroup", "input", "output", "vertices", "invocations", "interface", "passthrough"]
        .into_iter()
        .chain(Spacing::ALL.iter().map(|it| it.qualifier()))
        .chain(Winding::ALL.iter().map(|it| it.qualifier()))
        .chain(DepthTest::ALL.iter().map(|it| it.qualifier()))
        .chain(Interlock::ALL.iter().map(|it| it.qualifier()))
        .chain(DerivativeGroup::ALL.iter().map(|it| it.qualifier()))
        .map(String::from)
        .chain(words::flag_words(ModeFlags::all()))
}

impl<'a> Reader<'a> {
    pub(super) fn entry(&mut self) -> Result<()> {
        let stage = self.choose("stage", STAGES)?;
        let word = self.word("the entry point's name")?;
        let name = self.name(word)?;
        let function = self.eat("=").then(|| self.word("a function")).transpose()?;
        let (mut modes, mut interface) = (Modes::default(), None);
        while let Some(mode) = self.next_word() {
            match mode.text {
                "interface" => {
                    interface = Some(self.arguments(|it| it.word("an input or output"))?)
                }
                _ => self.mode(&mut modes, mode)?,
            }
        }
        if function.is_none() {
            self.declare_function(word, &[], Type::VOID)?;
        }
        self.m.entries.push(Entry { name, stage, modes, ..Entry::default() });
        self.entries.push(Unresolved { function: function.unwrap_or(word), interface });
        Ok(())
    }

    fn mode(&mut self, modes: &mut Modes, word: Token<'_>) -> Result<()> {
        match word.text {
            "workgroup" => modes.workgroup_size = Some(self.workgroup_size()?),
            "input" => modes.input = Some(self.primitive()?),
            "output" => {
                let strips = [Primitive::Points, Primitive::LineStrip, Primitive::TriangleStrip];
                let choices = strips.map(|it| (it.qualifier(), it));
                modes.output =
                    Some(self.inside(|reader| reader.choose("output primitive", &choices))?);
            }
            "passthrough" => self.m.passthrough_mask = Some(self.passed_components()?),
            "vertices" => modes.vertices = Some(self.argument()?),
            "invocations" => modes.invocations = Some(self.argument()?),
            text if words::set_flag(&mut modes.flags, text)
                || set(&mut modes.spacing, Spacing::ALL, Spacing::qualifier, text)
                || set(&mut modes.winding, Winding::ALL, Winding::qualifier, text)
                || set(&mut modes.depth_test, DepthTest::ALL, DepthTest::qualifier, text)
                || set(&mut modes.interlock, Interlock::ALL, Interlock::qualifier, text)
                || set(
                    &mut modes.derivative_group,
                    DerivativeGroup::ALL,
                    DerivativeGroup::qualifier,
                    text,
                ) => {}
            _ => return Err(unknown("mode", word, mode_words())),
        }
        Ok(())
    }

    fn primitive(&mut self) -> Result<Primitive> {
        let word = self.inside(|reader| reader.word("a primitive"))?;
        lookup(
            "primitive",
            word,
            &Vec::from_iter(Primitive::ALL.iter().map(|&it| (it.qualifier(), it))),
        )
    }

    /// Locations and built-ins, each with the letters or the mask of some components, or whole.
    fn passed_components(&mut self) -> Result<VaryingSet> {
        let mut passed = VaryingSet::default();
        self.arguments(|reader| {
            let source = match reader.next_word() {
                Some(word) => {
                    let sources = builtin_words().filter(|(_, builtin)| builtin.is_per_vertex());
                    let sources =
                        sources.filter_map(|it| Some((it.0, OutputSource::of_builtin(it.1)?)));
                    lookup("built-in to pass", word, &Vec::from_iter(sources))?
                }
                None => OutputSource::Location(reader.number("a location or a built-in")?),
            };
            ensure!(
                !matches!(source, OutputSource::Location(LOCATIONS..)),
                "the last location is {}",
                LOCATIONS - 1
            );
            let all = (1 << source.width()) - 1;
            let mask = if reader.eat(":") { reader.component_mask()? } else { all };
            ensure!(mask != 0 && mask <= all, "it has {} components to pass", source.width());
            passed.insert(source, mask as u8);
            Ok(())
        })?;
        Ok(passed)
    }

    fn component_mask(&mut self) -> Result<u32> {
        let Some(word) = self.next_word() else { return self.number("components") };
        word.text.chars().try_fold(0, |mask, letter| match words::LANES.find(letter) {
            Some(lane) => Ok(mask | 1 << lane),
            None => refuse!(Invalid, "the components are `x`, `y`, `z` and `w`, not `{letter}`"),
        })
    }

    fn workgroup_size(&mut self) -> Result<[Value; 3]> {
        let sizes = self.arguments(|reader| {
            let size = reader.constant(Some(Type::UINT))?;
            let is_positive = reader.m.ty(size).is_integer() && reader.m.evaluate(size)? != 0;
            // A specialisation may still mend a size of 0.
            ensure!(
                is_positive || !reader.m[size].is_literal(),
                "a workgroup size that is not positive"
            );
            Ok(size)
        })?;
        ensure!((1..=3).contains(&sizes.len()), "a workgroup has one, two or three sizes");
        let one = self.m.uint(1);
        Ok([0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(one)))
    }

    fn function_named(&self, word: Token<'_>) -> Result<FunctionId> {
        let functions = &self.names.functions;
        functions.get(word.text).copied().ok_or_else(|| unknown("function", word, functions.keys()))
    }

    /// The stage that a function is the entry point of, or else that of the first entry point.
    pub(super) fn stages(&self) -> Result<Vec<crate::Stage>> {
        let mut stages = vec![self.m.entry().stage; self.m.functions.len()];
        for (entry, unresolved) in self.m.entries.iter().zip(&self.entries).rev() {
            stages[self.function_named(unresolved.function)?.index()] = entry.stage;
        }
        Ok(stages)
    }

    pub(super) fn finish_entries(&mut self) -> Result<()> {
        let varyings = self.m.globals.iter().filter(|global| global.storage.is_varying());
        let varyings: Vec<_> = varyings.map(|global| global.value).collect();
        let all = self.m.add_list(&varyings);
        if let Some(global) = self.m.globals.iter().find(|global| global.is_interface) {
            self.m.position = self.m[global.value].position;
            let fits =
                matches!(self.m.entries[..], [entry] if entry.stage != crate::Stage::Compute);
            ensure!(fits, "`interface` marks a variable only where there is one graphics stage");
        }
        for (index, unresolved) in std::mem::take(&mut self.entries).into_iter().enumerate() {
            let function = self.function_named(unresolved.function)?;
            self.m.position = unresolved.function.position;
            let is_plain = self.m.params(function).is_empty()
                && self.m.function(function).result == Type::VOID;
            ensure!(is_plain, "an entry point has no parameters and no result");
            self.m.entries[index].function = function;
            self.m.entries[index].interface = match unresolved.interface {
                Some(words) => {
                    let listed = words.into_iter().map(|word| self.varying(word));
                    let listed = listed.collect::<Result<Vec<_>>>()?;
                    self.m.add_list(&listed)
                }
                None => {
                    let is_clear = self.m.entries.len() == 1 || all.is_empty();
                    ensure!(is_clear, "one of several entry points must list its `interface(..)`");
                    all
                }
            };
        }
        self.m.declare_passed()
    }

    fn varying(&mut self, word: Token<'_>) -> Result<Value> {
        let value = self.symbol(word, true)?.value;
        let is_varying = self.m.storage_of(value).is_some_and(Storage::is_varying);
        ensure!(is_varying, "`{}` is no input or output", word.text);
        Ok(value)
    }
}
