//! Variables and the paths into them.

use super::Printer;
use crate::glsl::helpers::INDEX_NAMES;
use crate::ir::{Op, Precedence, Qualifiers, Shape, Storage, Type, Value};

impl Printer<'_> {
    pub(super) fn place(&mut self, place: Value) {
        let (m, args) = (self.m, self.m.args(place));
        match m[place].op {
            Op::Access => self.access(place),
            Op::Deref => self.index(args[0], Precedence::Postfix),
            Op::Texel => {
                self.value(args[0]);
                for &coordinate in &args[1..] {
                    self.put(", ");
                    self.index(coordinate, Precedence::Conditional);
                }
            }
            Op::Pair if args.iter().any(|&part| m.is_non_uniform(part)) => {
                self.put("nonuniformEXT(");
                self.call(self.names.ty(m.ty(place)), args);
                self.out.push(')');
            }
            Op::Pair | Op::Bindless => self.call(self.names.ty(m.ty(place)), args),
            _ => self.put(self.names.value(place)),
        }
    }

    /// A value that a place depends on, or in a helper the parameter that stands for it.
    fn index(&mut self, index: Value, least: Precedence) {
        match &mut self.parameters {
            Some(next) => {
                let name = INDEX_NAMES[*next];
                *next += 1;
                self.put(name);
            }
            None => self.operand(index, least),
        }
    }

    pub(super) fn subscript(&mut self, index: Value) {
        self.out.push('[');
        self.index(index, Precedence::Conditional);
        self.out.push(']');
    }

    /// A step that is known in advance.
    #[inline]
    pub(super) fn part(&mut self, holder: Type, index: u32) {
        match self.m.shape(holder) {
            Shape::Struct { members, .. } => {
                self.out.push('.');
                self.member((members.start + index) as usize);
            }
            _ if holder.is_vector() => {
                self.out.push('.');
                self.lane(index);
            }
            _ => {
                self.out.push('[');
                self.number(index);
                self.out.push(']');
            }
        }
    }

    #[inline]
    fn step(&mut self, holder: Type, index: Value) {
        match self.m.literal_bits(index) {
            Some(bits) if self.parameters.is_none() || self.m.is_struct(holder) => {
                self.part(holder, bits as u32)
            }
            _ => self.subscript(index),
        }
    }

    fn access(&mut self, place: Value) {
        let (m, root) = (self.m, self.m.arg(place, 0));
        let mut steps = m.steps(place);
        match m.as_global(root) {
            Some(global)
                if global.varying.builtin.is_some()
                    && global.varying.qualifiers.contains(Qualifiers::ARRAYED) =>
            {
                self.put(if global.storage == Storage::Input { "gl_in" } else { "gl_out" });
                steps.next().inspect(|&(holder, vertex)| self.step(holder, vertex));
                self.out.push('.');
                self.put(self.names.value(root));
            }
            // A block without an instance name.
            Some(_) if !self.names.has_name(root) => {
                let member = steps.next().and_then(|(_, index)| m.literal_bits(index)).unwrap_or(0);
                self.member(self.names.first_member(m, root) + member as usize);
            }
            Some(_) => self.name(root),
            None => self.operand(root, Precedence::Postfix),
        }
        if m.is_non_uniform(place) {
            for (holder, index) in steps.by_ref().take(m.dimensions(m.ty(root)).count()) {
                if m[index].is_constant() && self.parameters.is_none() {
                    self.step(holder, index);
                    continue;
                }
                self.put("[nonuniformEXT(");
                self.index(index, Precedence::Conditional);
                self.put(")]");
            }
        }
        for (holder, index) in steps {
            self.step(holder, index);
        }
    }

    /// Two places that are evaluated in one statement are the same.
    pub(super) fn same_place(&self, a: Value, b: Value) -> bool {
        let m = self.m;
        let same_index = |(&a, &b): (&Value, &Value)| {
            a == b
                || [a, b].map(|index| self.folded(index)) == [Some(Op::Load); 2]
                    && m.arg(a, 0) == m.arg(b, 0)
        };
        let (first, second) = (m.path(a), m.path(b));
        m.root(a) == m.root(b)
            && first.len() == second.len()
            && first.iter().zip(second).all(same_index)
    }
}
