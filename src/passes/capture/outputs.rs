//! The outputs that can be captured, and which of their words the code writes.

use crate::error::Result;
use crate::ir::global::words::VaryingWords;
use crate::ir::{Builtin, Module, Op, Storage, Value};
use crate::passes::{Context, global_index};
use crate::support_block::Support;
use crate::{Setting, Stage};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Written {
    Never,
    Maybe,
    /// Before the first vertex is complete.
    Always,
}

pub(super) struct Output {
    pub words: VaryingWords,
    /// For each word.
    pub written: Vec<Written>,
}

/// Those that the code uses come first, since a built-in may be declared twice.
pub(super) fn list(context: &Context<'_>) -> Vec<Output> {
    let (m, stage) = (&*context.m, context.stage());
    let declared = m.globals.iter().filter(|global| global.storage == Storage::Output);
    let declared = declared.filter(|global| global.is_interface || context.is_used(global));
    let mut outputs = Vec::from_iter(
        declared
            .filter_map(|global| VaryingWords::of(m, global, stage))
            .map(|words| Output { words, written: vec![Written::Never; words.indices().len()] }),
    );
    outputs.sort_by_key(|output| !context.is_used(&output.words.global));
    let mut by_global = vec![None; m.globals.len()];
    for (index, output) in outputs.iter().enumerate() {
        by_global[m[output.words.global.value].immediate as usize] = Some(index);
    }
    for &function in &m.order {
        let (mut depth, mut is_reached) = (0, function == m.entry().function);
        for &value in m.body(function) {
            match m[value].op {
                Op::If | Op::Loop | Op::Switch | Op::Block => depth += 1,
                Op::End => depth -= 1,
                Op::Return | Op::EmitVertex | Op::EmitStreamVertex => is_reached = false,
                Op::Call if stage == Stage::Geometry => is_reached = false,
                _ => {}
            }
            for (at, &place) in m.args(value).iter().enumerate() {
                if m.writes_arg(value, at)
                    && let Some(index) = global_index(m, place).and_then(|it| by_global[it])
                {
                    outputs[index].note_write(m, value, place, is_reached && depth == 0);
                }
            }
        }
    }
    outputs
}

impl Output {
    fn note_write(&mut self, m: &Module, user: Value, place: Value, always_runs: bool) {
        let (reached, is_exact) = self.words.reached_by(m, place);
        let is_sure = always_runs && is_exact && m[user].op.is_store();
        let level = if is_sure { Written::Always } else { Written::Maybe };
        let lanes = (m[user].op == Op::StoreLanes && is_exact).then(|| m.lanes(user).mask());
        let words = self.written.iter_mut().skip(reached.start as usize).take(reached.len());
        for (index, written) in (0..).zip(words) {
            let lane = index / self.words.row.bits().div_ceil(32);
            if lanes.is_none_or(|lanes| lanes >> lane & 1 != 0) {
                *written = level.max(*written);
            }
        }
    }

    pub fn builtin(&self) -> Option<Builtin> {
        self.words.global.varying.builtin
    }

    pub fn store_default(&self, m: &mut Module, point_size: Option<Setting<f32>>) -> Result<()> {
        let words = &self.words;
        words.store(m, words.global.value, |m, index| match point_size {
            Some(size) if self.builtin() == Some(Builtin::PointSize) => {
                Support::PointSize.load_unless_fixed(m, size)
            }
            _ => Ok(words.default(m, index)),
        })
    }
}
