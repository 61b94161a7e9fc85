//! The reasons for extensions and helpers, in words and lines.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::purposes::purpose;
use super::sheet::Index;
use crate::Shader;
use crate::extension::Extension;
use crate::glsl::{Cause, HelperReason, Trace};

/// No more lines are linked, and no more causes named, in one place.
const MOST_LISTED: usize = 8;

/// Lines of the GLSL, in order.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub fn new(mut lines: Vec<usize>) -> Self {
        lines.sort_unstable();
        lines.dedup();
        Self(lines)
    }

    pub fn all(&self) -> &[usize] {
        &self.0
    }

    /// From 1.
    pub fn listed(&self) -> impl Iterator<Item = usize> {
        self.0.iter().take(MOST_LISTED).map(|line| line + 1)
    }

    pub fn unlisted(&self) -> usize {
        self.0.len().saturating_sub(MOST_LISTED)
    }
}

/// Why an extension or a helper is there.
pub(super) struct Reason {
    pub name: String,
    pub line: usize,
    /// What it is good for.
    pub purpose: String,
    pub needs: Vec<Need>,
}

/// Such as `the operation` and `reduce_add`.
pub(super) struct Need {
    pub kind: &'static str,
    pub name: String,
    pub lines: Lines,
}

impl Reason {
    pub fn sentence(&self) -> String {
        let describe = |need: &Need| format!("{} {}", need.kind, need.name).trim_end().to_owned();
        let mut needs = Vec::from_iter(self.needs.iter().take(MOST_LISTED).map(describe));
        if self.needs.len() > MOST_LISTED {
            needs.push(format!("and {} more", self.needs.len() - MOST_LISTED));
        }
        format!("for {}", needs.join(", "))
    }
}

fn needs(causes: &[Cause], index: &Index<'_>) -> Vec<Need> {
    let mut needs = IndexMap::<_, Vec<usize>, FxBuildHasher>::default();
    for cause in causes {
        let (kind, name, lines) = match cause {
            Cause::Mode => ("a mode of the entry point", "", Vec::new()),
            &Cause::Global(global) => ("the variable", index.name(global), index.of_global(global)),
            &Cause::Instruction(value) => match index.m[value].op {
                op if op.calls_helper() => ("the source's call", "", index.uses(value)),
                op => ("the operation", op.row().name, index.uses(value)),
            },
            Cause::Helper(name) => ("the helper", name.as_str(), index.heads(name)),
        };
        needs.entry((kind, name)).or_default().extend(lines);
    }
    // These are all that the scan looks at besides.
    if needs.is_empty() {
        needs.insert(("the type of a constant, a variable or a function", ""), Vec::new());
    }
    let need = |((kind, name), lines): ((_, &str), _)| Need {
        kind,
        name: name.into(),
        lines: Lines::new(lines),
    };
    needs.into_iter().map(need).collect()
}

pub(super) fn extensions(shader: &Shader, trace: &Trace, index: &Index<'_>) -> Vec<Reason> {
    let directives = shader.glsl().lines().enumerate().take_while(|line| line.1.starts_with('#'));
    let reason = |(line, text): (usize, &str)| {
        let (name, behaviour) = text.strip_prefix("#extension ")?.split_once(" : ")?;
        let mut purpose = match Extension::named(name) {
            Some(extension) => format!("Gives {}.", purpose(extension)),
            None => "A helper file asks for it.".into(),
        };
        if behaviour == "enable" {
            purpose += " It is asked for, not required.";
        }
        let causes = trace.reasons.extensions.get(name).map_or(&[][..], Vec::as_slice);
        Some(Reason { name: name.into(), line, purpose, needs: needs(causes, index) })
    };
    directives.filter_map(reason).collect()
}

pub(super) fn helpers(trace: &Trace, index: &Index<'_>) -> Vec<Reason> {
    let reason = |(name, helper): (&String, &HelperReason)| {
        let lines = helper.comment.lines().map(|line| line.trim_matches(['/', '*', ' ', '\t']));
        let origin = helper.file.as_ref().map(|file| format!("From {file}."));
        Some(Reason {
            name: name.clone(),
            line: *index.heads(name).first()?,
            purpose: Vec::from_iter(lines.chain(origin.as_deref())).join(" "),
            needs: needs(&helper.causes, index),
        })
    };
    trace.reasons.helpers.iter().filter_map(reason).collect()
}
