//! The lines that a diagnostic is about. The passes keep no such notes, so they are found from what
//! its code concerns: a variable, or instructions of the source that the passes had to change.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sheet::Index;
use crate::Diagnostic;
use crate::diagnostic::Code;
use crate::ir::{
    Builtin, Bytes, Flags, FunctionId, Global, Module, Op, Role, Scalar, Space, Storage,
    TextureArgs, Value,
};

type Test = fn(&Module, Value) -> bool;

pub(super) struct Blame<'a> {
    index: &'a Index<'a>,
    /// The module as it was read, and the instructions that the entry point reaches there.
    source: Option<(&'a Module, Vec<Value>)>,
    /// The lines that show something from each source position.
    lines: BTreeMap<u32, Vec<usize>>,
    /// Globals and constants, by what messages call them.
    described: FxHashMap<String, Vec<Value>>,
}

impl<'a> Blame<'a> {
    pub fn new(index: &'a Index<'a>, source: Option<&'a Module>) -> Self {
        let (m, mut lines) = (index.m, BTreeMap::<_, Vec<_>>::new());
        for value in m.all_code().filter(|&value| m[value].position != 0) {
            index
                .uses(value)
                .into_iter()
                .for_each(|line| lines.entry(m[value].position).or_default().push(line));
        }
        let mut described = FxHashMap::<_, Vec<_>>::default();
        for global in &m.globals {
            described.entry(m.describe_texture(global)).or_default().push(global.value);
        }
        for constant in
            (0..m.insts.len() as u32).map(Value).filter(|&it| m[it].op == Op::Specialization)
        {
            let words = format!("specialisation constant {}", m[constant].immediate);
            described.entry(words).or_default().push(constant);
        }
        Self { index, source: source.map(|source| (source, reached(source, m))), lines, described }
    }

    /// The head of `main` stands for the whole shader.
    pub fn lines(&self, diagnostic: &Diagnostic) -> Vec<usize> {
        let code = Code::ALL.iter().find(|row| row.0 == diagnostic.code());
        let lines = code.map(|row| self.find(row.1, diagnostic.message()));
        lines.filter(|lines| !lines.is_empty()).unwrap_or_else(|| self.index.heads("main"))
    }

    fn find(&self, code: Code, message: &str) -> Vec<usize> {
        let m = self.index.m;
        let or_else = |first: Vec<usize>, second: &dyn Fn() -> Vec<usize>| {
            if first.is_empty() { second() } else { first }
        };
        match code {
            Code::AddressSearched => self.changed(|m, it| {
                m[it].op == Op::Bytes && Bytes::decode(m[it].immediate).space == Space::Global
            }),
            Code::AtomicityDropped => self.changed(|m, it| m[it].op.is_atomic()),
            Code::BarrierDropped => self.changed(|m, it| m[it].op == Op::Barrier),
            Code::DerivativeCoarsened => {
                self.changed(|m, it| matches!(m[it].op, Op::DxFine | Op::DyFine | Op::WidthFine))
            }
            Code::DoubleNarrowed => self.changed(|m, it| m.ty(it).scalar() == Some(Scalar::F64)),
            Code::HandleUntraced => self.changed(|m, it| m[it].op == Op::Handle),
            Code::InterlockDropped => {
                self.changed(|m, it| matches!(m[it].op, Op::BeginInterlock | Op::EndInterlock))
            }
            Code::LodApproximated => self.changed(|m, it| {
                has(m, it, |args| args.min_lod.or(args.reference.and(args.lod.or(args.bias))))
            }),
            Code::NarrowSubgroup => {
                self.changed(|m, it| (Op::WarpLane..=Op::SwizzleAdd).contains(&m[it].op))
            }
            Code::OffsetApproximated => self.changed(|m, it| has(m, it, |args| args.offset)),
            Code::PrecisionDropped => self.changed(|m, it| m[it].flags.contains(Flags::PRECISE)),
            Code::PrintDropped => self.changed(|m, it| m[it].op == Op::Print),
            Code::ResidencyAssumed => {
                self.changed(|m, it| m[it].op == Op::IsResident || has(m, it, |args| args.sparse))
            }
            Code::StoreDropped => {
                or_else(self.builtins_in(message), &|| self.changed(writes_outside))
            }
            Code::LoopGuarded => m
                .all_code()
                .filter(|&it| m[it].op == Op::Loop)
                .flat_map(|it| self.index.uses(it))
                .collect(),
            Code::BaseVertexDiffers => self.builtins(&[Builtin::BaseVertex]),
            Code::ClipDistanceReplaced => self.builtins(&[Builtin::ClipDistance]),
            Code::CoverageApproximated => {
                self.builtins(&[Builtin::SampleMask, Builtin::SampleMaskIn])
            }
            Code::ViewportDropped => {
                self.builtins(&[Builtin::ViewportIndex, Builtin::ViewportMask])
            }
            Code::ViewIndexAsUniform => self.builtins(&[Builtin::ViewIndex]),
            Code::AlphaAssumed | Code::StateIgnored => {
                self.globals(|it| it.storage == Storage::Output && it.varying.location == Some(0))
            }
            Code::InputUnwritten => or_else(self.inputs_in(message), &|| self.named_in(message)),
            Code::CaptureInBuffers => self.globals(|it| matches!(it.role, Role::Capture { .. })),
            Code::SubpassAsTexture => self.globals(|it| it.input_attachment.is_some()),
            // The message is the front end's own, and may quote anything.
            Code::SourceApproximated => Vec::new(),
            _ => or_else(self.named_in(message), &|| self.builtins_in(message)),
        }
    }

    fn globals(&self, is_it: impl Fn(&Global) -> bool) -> Vec<usize> {
        let globals = self.index.m.globals.iter().filter(|global| is_it(global));
        globals.flat_map(|global| self.index.of_global(global.value)).collect()
    }

    /// The declarations of what a message names, or else the source's uses of it.
    fn named_in(&self, message: &str) -> Vec<usize> {
        let named = self.described.iter().filter(|it| mentions(message, it.0)).flat_map(|it| it.1);
        let lines = Vec::from_iter(named.flat_map(|&global| self.index.of_global(global)));
        match lines.is_empty() {
            true => self.uses_in_source(|m, global| mentions(message, &m.describe_global(global))),
            false => lines,
        }
    }

    fn inputs_in(&self, message: &str) -> Vec<usize> {
        let is_named = |location| mentions(message, &format!("location {location}"));
        self.uses_in_source(|_, it| {
            it.storage == Storage::Input && it.varying.location.is_some_and(is_named)
        })
    }

    fn builtins(&self, builtins: &[Builtin]) -> Vec<usize> {
        self.uses_in_source(|_, global| {
            global.varying.builtin.is_some_and(|it| builtins.contains(&it))
        })
    }

    fn builtins_in(&self, message: &str) -> Vec<usize> {
        let named = Builtin::ALL.iter().copied().filter(|it| mentions(message, it.row().name));
        self.builtins(&Vec::from_iter(named))
    }

    fn uses_in_source(&self, is_it: impl Fn(&Module, &Global) -> bool) -> Vec<usize> {
        let Some((m, code)) = &self.source else { return Vec::new() };
        let globals =
            FxHashSet::from_iter(m.globals.iter().filter(|it| is_it(m, it)).map(|it| it.value));
        if globals.is_empty() {
            return Vec::new();
        }
        let uses =
            code.iter().filter(|&&value| m.args(value).iter().any(|it| globals.contains(it)));
        self.at(uses.map(|&value| m[value].position))
    }

    /// The source's instructions of some kind that are no longer of it, or else all of that kind.
    fn changed(&self, is_it: Test) -> Vec<usize> {
        let (Some((source, code)), m) = (&self.source, self.index.m) else { return Vec::new() };
        let kept =
            FxHashSet::from_iter(m.all_code().filter(|&it| is_it(m, it)).map(|it| m[it].position));
        let all = code.iter().filter(|&&it| is_it(source, it)).map(|&it| source[it].position);
        let (same, changed): (Vec<_>, Vec<_>) = all.partition(|position| kept.contains(position));
        self.at(if changed.is_empty() { same } else { changed }.into_iter())
    }

    /// The lines that show some source positions. If all have gone: for each, the statement after it.
    fn at(&self, positions: impl Iterator<Item = u32>) -> Vec<usize> {
        let positions = FxHashSet::from_iter(positions.filter(|&position| position != 0));
        let shown =
            Vec::from_iter(positions.iter().filter_map(|it| self.lines.get(it)).flatten().copied());
        let nearest = |&position: &u32| {
            let (_, lines) = self.lines.range(position..).next().or(self.lines.last_key_value())?;
            lines.first().copied()
        };
        if shown.is_empty() { positions.iter().filter_map(nearest).collect() } else { shown }
    }
}

/// The instructions of the source that the entry point of the lowered module reaches.
fn reached(source: &Module, lowered: &Module) -> Vec<Value> {
    let wanted = (lowered.entry().stage, lowered.text(lowered.entry().name));
    let entries = source.entries.iter().filter(|it| (it.stage, source.text(it.name)) == wanted);
    let mut functions = FxHashSet::<FunctionId>::from_iter(entries.map(|entry| entry.function));
    let mut code = Vec::new();
    // Each function comes after all that it calls.
    for &function in source.order.iter().rev() {
        if functions.contains(&function) {
            let calls = source.body(function).iter().filter(|&&it| source[it].op == Op::Call);
            functions.extend(calls.map(|&call| source.callee(call)));
            code.extend(source.body(function));
        }
    }
    code
}

/// It is a texture operation with some operand.
fn has(m: &Module, value: Value, operand: fn(TextureArgs) -> Option<Value>) -> bool {
    m[value].op.is_texture() && operand(m.texture_args(value)).is_some()
}

/// It writes a buffer, an image, or a colour that dual-source blending has no room for.
fn writes_outside(m: &Module, value: Value) -> bool {
    let is_outside = |place: Value| match m.global_of(place) {
        Some(global) if global.storage == Storage::Output => global.varying.location >= Some(2),
        Some(global) => global.storage.is_resource(),
        None => matches!(m[m.root(place)].op, Op::Texel | Op::Deref | Op::Bytes | Op::Handle),
    };
    let op = m[value].op;
    (op.is_store() || op.is_atomic() || op == Op::ImageStore) && is_outside(m.arg(value, 0))
}

/// `binding 1` is not in `binding 12`.
fn mentions(message: &str, words: &str) -> bool {
    let ends_there = |at: usize| !message[at + words.len()..].starts_with(char::is_alphanumeric);
    message.match_indices(words).any(|found| ends_there(found.0))
}
