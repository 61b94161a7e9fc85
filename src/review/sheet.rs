//! One stage of the page.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::listing::{Listing, Note};
use super::origins::Origins;
use super::outline::{Outline, outline};
use super::reasons::{self, Lines, Reason};
use super::tables::{self, Table};
use super::{Input, Record, blame};
use crate::ir::{Module, Op, Value};
use crate::syntax::Language;
use crate::text::{Item, write_with_places};
use crate::{Diagnostic, Shader, Stage};

pub(super) struct Sheet {
    pub stage: Stage,
    /// `None` if it was generated.
    pub input: Option<String>,
    pub entry_point: String,
    pub state_keys: Vec<&'static str>,
    pub position_unit: &'static str,
    pub panes: Vec<Listing>,
    pub diagnostics: Vec<(Diagnostic, Lines)>,
    pub extensions: Vec<Reason>,
    pub helpers: Vec<Reason>,
    pub tables: Vec<Table>,
}

/// Finds lines of the GLSL.
pub(super) struct Index<'a> {
    pub m: &'a Module,
    /// The lines of each declaration, by name.
    declarations: Outline<'a>,
    names: FxHashMap<Item, &'a str>,
    /// The statements that show an instruction, or that name a global.
    statements: FxHashMap<Value, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(shader: &'a Shader, record: &'a Record, glsl: &Listing) -> Self {
        let (m, mut declarations) = (&record.module, outline(shader.glsl()));
        declarations.values_mut().flatten().for_each(|range| *range = glsl.lines_of(range));
        let mut statements = FxHashMap::<_, Vec<_>>::default();
        for (values, start) in record.trace.statements.iter().zip(&shader.positions) {
            let operands = values.iter().flat_map(|&value| m.args(value));
            for &value in operands.filter(|&&it| m[it].op == Op::Global).chain(values) {
                statements.entry(value).or_default().push(glsl.line_at(start.0 as usize));
            }
        }
        let names = record.trace.declarations.iter().map(|it| (it.0, it.1.as_str())).collect();
        Self { m, declarations, names, statements }
    }

    pub fn declarations(&self, name: &str) -> &[Range<usize>] {
        self.declarations.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn heads(&self, name: &str) -> Vec<usize> {
        self.declarations(name).iter().map(|lines| lines.start).collect()
    }

    pub fn name(&self, global: Value) -> &'a str {
        self.names.get(&Item::Value(global)).copied().unwrap_or_default()
    }

    pub fn uses(&self, value: Value) -> Vec<usize> {
        self.statements.get(&value).cloned().unwrap_or_default()
    }

    /// The declaration of a global, or else its uses.
    pub fn of_global(&self, global: Value) -> Vec<usize> {
        Some(self.heads(self.name(global)))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| self.uses(global))
    }
}

/// The panes, while their lines are put into groups.
struct Panes<'a> {
    m: &'a Module,
    origins: Origins<'a>,
    source: Listing,
    ir: Listing,
    glsl: Listing,
    ir_lines: FxHashMap<Item, Range<usize>>,
    groups: usize,
}

impl<'a> Panes<'a> {
    fn new(shader: &Shader, m: &'a Module, input: Option<&Input<'a>>) -> Self {
        let (mut source, mut ir, mut glsl) = (
            Listing::new("source", ""),
            Listing::new("ir", "IR after the passes"),
            Listing::new("glsl", "GLSL"),
        );
        let origins = input.map(|input| Origins::new(input, &mut source)).unwrap_or_default();
        let (text, places) = write_with_places(m, true);
        ir.add(&text, Language::Ir);
        glsl.add(shader.glsl(), Language::Glsl);
        let mut ir_lines = FxHashMap::default();
        // Of the instructions on a line, the last is the outermost.
        for (item, bytes) in places {
            let lines = ir.lines_of(&bytes);
            if let Item::Value(value) = item {
                let line = &mut ir.lines[lines.start];
                line.origin = origins.describe(m[value].position);
                line.margin = origins.margin(m[value].position);
            }
            ir_lines.insert(item, lines);
        }
        Self { m, origins, source, ir, glsl, ir_lines, groups: 0 }
    }

    /// The first item gives the lines their source position.
    fn add_group(&mut self, lines: Range<usize>, items: impl Iterator<Item = Item>) {
        self.groups += 1;
        self.glsl.join(lines.clone(), self.groups);
        for (index, item) in items.enumerate() {
            self.ir.join(self.ir_lines.get(&item).cloned().unwrap_or_default(), self.groups);
            let Item::Value(value) = item else { continue };
            let position = self.m[value].position;
            if index == 0 {
                let origin = self.origins.describe(position);
                self.glsl.lines[lines.clone()]
                    .iter_mut()
                    .for_each(|it| it.origin.clone_from(&origin));
            }
            // A compiler gives a variable whatever line it happens to be at.
            let is_reliable = !self.m[value].floats() || index == 0 && self.origins.is_text();
            if let Some(line) = self.origins.source_line(position).filter(|_| is_reliable) {
                self.source.join(line..line + 1, self.groups);
            }
        }
    }

    fn add_groups(&mut self, shader: &Shader, record: &Record, index: &Index<'_>) {
        for (values, start) in record.trace.statements.iter().zip(&shader.positions) {
            let line = self.glsl.line_at(start.0 as usize);
            self.add_group(line..line + 1, values.iter().copied().map(Item::Value));
        }
        // A block has its variable and its type in a row.
        for same in record.trace.declarations.chunk_by(|left, right| left.1 == right.1) {
            for lines in index.declarations(&same[0].1) {
                let is_function = matches!(same[0].0, Item::Function(_));
                let end = if is_function { lines.start + 1 } else { lines.end };
                self.add_group(lines.start..end, same.iter().map(|it| it.0));
            }
        }
    }
}

impl Sheet {
    pub fn reasons(&self) -> [(&'static str, &[Reason]); 2] {
        [("Extensions", &self.extensions), ("Helpers", &self.helpers)]
    }

    pub fn new(shader: &Shader, record: &Record, input: Option<&Input<'_>>) -> Self {
        let mut panes = Panes::new(shader, &record.module, input);
        let index = Index::new(shader, record, &panes.glsl);
        panes.add_groups(shader, record, &index);
        let Panes { origins, source, ir, mut glsl, .. } = panes;

        let mut diagnostics = Vec::new();
        let blame = blame::Blame::new(&index, input.map(|input| &input.module.ir));
        for diagnostic in shader.diagnostics() {
            let lines = Lines::new(blame.lines(diagnostic));
            lines.all().iter().for_each(|&line| glsl.lines[line].is_flagged = true);
            let class = if diagnostic.is_lossy() { "diagnostic lossy" } else { "diagnostic" };
            let note = Note { class, label: diagnostic.code(), text: diagnostic.message().into() };
            glsl.lines[lines.all().first().map_or(0, |&first| first)].notes.push(note);
            diagnostics.push((diagnostic.clone(), lines));
        }
        let extensions = reasons::extensions(shader, &record.trace, &index);
        let helpers = reasons::helpers(&record.trace, &index);
        for helper in &helpers {
            for line in index.declarations(&helper.name).iter().cloned().flatten() {
                glsl.lines[line].origin = format!("the helper {}", helper.name);
            }
        }
        for reason in extensions.iter().chain(&helpers) {
            let note = Note { class: "reason", label: "needed", text: reason.sentence() };
            glsl.lines[reason.line].notes.push(note);
        }
        Self {
            stage: shader.stage(),
            input: input.map(|input| input.name.into()),
            entry_point: shader.reflection().entry_point().into(),
            state_keys: shader.state_dependencies().keys().collect(),
            position_unit: origins.unit_name(),
            panes: [source, ir, glsl].into_iter().filter(|pane| !pane.lines.is_empty()).collect(),
            diagnostics,
            extensions,
            helpers,
            tables: tables::of(shader.reflection(), shader.target(), &index),
        }
    }
}
