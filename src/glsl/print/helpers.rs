//! The helper functions, with their placeholders filled in.

use super::Printer;
use crate::glsl::helpers::{INDEX_NAMES, Instance, for_each_index};
use crate::ir::{Op, Type, Value};

impl Printer<'_> {
    pub fn helpers(&mut self) {
        for (index, instance) in self.scan.helpers.iter().enumerate() {
            let helper = instance.helper;
            let is_explained = self.scan.helpers[..index]
                .iter()
                .any(|earlier| std::ptr::eq(earlier.helper, helper));
            let first = if is_explained { helper.lines.start } else { helper.comment.start };
            self.out.push('\n');
            for (number, line) in helper.file.lines().enumerate().take(helper.lines.end).skip(first)
            {
                if number < helper.lines.start {
                    self.put(line);
                } else {
                    self.helper_line(instance, line);
                }
                self.out.push('\n');
            }
        }
    }

    fn helper_line(&mut self, instance: &Instance, line: &str) {
        let on_image = instance.place.is_some_and(|place| self.m[place].op == Op::Texel);
        for piece in line.split_inclusive(|letter: char| !letter.is_ascii_alphanumeric()) {
            let (word, after) = piece.split_at(
                piece.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric()).len(),
            );
            match (word, instance.place) {
                ("MEMORY", Some(place)) => {
                    self.parameters = Some(0);
                    self.place(place);
                    self.parameters = None;
                }
                (_, Some(place)) if word == instance.helper.name => {
                    self.put(self.names.text(instance.name));
                    self.put(after);
                    self.index_parameters(place);
                    continue;
                }
                ("atomicCompSwap", _) if on_image => self.put("imageAtomicCompSwap"),
                _ => self.put(instance.substitute(word).unwrap_or(word)),
            }
            self.put(after);
        }
    }

    fn index_parameters(&mut self, place: Value) {
        let (m, mut names) = (self.m, INDEX_NAMES.iter());
        let is_coordinate = |index| m[place].op == Op::Texel && m.args(place)[1..].contains(&index);
        for_each_index(m, place, &mut |index| {
            // An index of either sign converts to `uint`.
            self.ty(if m.ty(index).is_integer() && !is_coordinate(index) {
                Type::UINT
            } else {
                m.ty(index)
            });
            self.out.push(' ');
            self.put(names.next().unwrap_or(&""));
            self.put(", ");
        });
    }
}
