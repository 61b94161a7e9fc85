//! Variables and the paths into them.

use super::Printer;
use crate::glsl::helpers::INDEX_NAMES;
use crate::ir::{Op, Precedence, Shape, Storage, Type, Value};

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

    /// A step that is known in advance. Returns the type that it leads to.
    #[inline(always)]
    pub(super) fn part(&mut self, holder: Type, index: u32) -> Type {
        if holder.is_vector() {
            self.out.push('.');
            self.lane(index);
            return holder.component();
        }
        if let Shape::Struct { members, .. } = self.m.shape(holder) {
            let slot = (members.start + index) as usize;
            self.out.push('.');
            self.member(slot);
            return self.m.members[slot].ty;
        }
        self.out.push('[');
        self.small_number(index);
        self.out.push(']');
        self.m.part_or_void(holder, 0)
    }

    /// Returns the type that it leads to.
    fn step(&mut self, holder: Type, index: Value) -> Type {
        match self.m.literal_bits(index) {
            Some(bits) if self.parameters.is_none() || self.m.is_struct(holder) => {
                self.part(holder, bits as u32)
            }
            _ => {
                self.subscript(index);
                self.m.part_or_void(holder, 0)
            }
        }
    }

    #[inline(never)]
    pub(super) fn access(&mut self, place: Value) {
        let m = self.m;
        let Some((&root, path)) = m.args(place).split_first() else { return };
        let (mut ty, mut path) = (m.ty(root), path.iter().copied());
        match m.as_global(root) {
            Some(global) if global.varying.builtin.is_some() && global.is_arrayed() => {
                self.put(if global.storage == Storage::Input { "gl_in" } else { "gl_out" });
                ty = path.next().map_or(ty, |vertex| self.step(ty, vertex));
                self.out.push('.');
                self.put(self.names.value(root));
            }
            // A block without an instance name.
            Some(_) if !self.names.has_name(root) => {
                let member = path.next().and_then(|index| m.literal_bits(index)).unwrap_or(0);
                self.member(self.names.first_member(m, root) + member as usize);
                ty = m.part_or_void(ty, member as u32);
            }
            Some(_) => self.name(root),
            None => self.operand(root, Precedence::Postfix),
        }
        if m.is_non_uniform(place) {
            for index in path.by_ref().take(m.dimensions(m.ty(root)).count()) {
                ty = self.non_uniform_step(ty, index);
            }
        }
        path.fold(ty, |holder, index| self.step(holder, index));
    }

    #[cold]
    fn non_uniform_step(&mut self, array: Type, index: Value) -> Type {
        if self.m[index].is_constant() && self.parameters.is_none() {
            return self.step(array, index);
        }
        self.put("[nonuniformEXT(");
        self.index(index, Precedence::Conditional);
        self.put(")]");
        self.m.part_or_void(array, 0)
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
