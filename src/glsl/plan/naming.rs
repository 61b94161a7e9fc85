//! Names a function's parameters, variables and stated values. A name is free again after its arm.

use super::{Kind, Planner};
use crate::glsl::names::Names;
use crate::ir::{FunctionId, Module, Op};

const COUNTERS: [&str; 3] = ["i", "j", "k"];

impl Planner {
    pub(super) fn name_locals(&mut self, m: &Module, function: FunctionId, names: &mut Names) {
        let outside = names.scope();
        for (number, &param) in (0..).zip(m.params(function)) {
            names.name_local(m, param, "p", || Some(number));
        }
        self.stack.clear();
        let (mut temporaries, mut variables, mut open_loops) = (0.., 0.., 0);
        for statement in &self.statements {
            let (value, op) = (statement.value, m[statement.value].op);
            match statement.kind {
                Kind::Initialize if statement.is_hidden => {}
                Kind::Initialize => names.name_local(m, m.arg(value, 0), "v", || variables.next()),
                Kind::Declare { .. } if op == Op::Local => {
                    names.name_local(m, value, "v", || variables.next())
                }
                Kind::Define | Kind::Declare { .. } => {
                    let is_texel = op.is_texture() && op <= Op::ImageLoad;
                    names.name_local(m, value, if is_texel { "texel" } else { "t" }, || {
                        temporaries.next()
                    });
                }
                Kind::Loop(header) if op == Op::Loop => {
                    self.stack.push(names.scope());
                    let init = self.loops[header].init.map(|init| self.statements[init]);
                    if let Some(init) = init.filter(|init| init.kind == Kind::Initialize) {
                        names.name_local(
                            m,
                            m.arg(init.value, 0),
                            COUNTERS[open_loops.min(COUNTERS.len() - 1)],
                            || None,
                        );
                    }
                    open_loops += 1;
                }
                _ if op.opens_construct() => self.stack.push(names.scope()),
                kind if op.is_structure() && op != Op::Continuing => {
                    names.end_scope(self.stack.last().copied().unwrap_or(outside));
                    self.stack.pop_if(|_| op == Op::End);
                    open_loops -= usize::from(matches!(kind, Kind::Loop(_)));
                }
                _ => {}
            }
        }
        names.end_scope(outside);
    }
}
