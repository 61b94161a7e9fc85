//! The helper functions, with their placeholders filled in.

use std::ops::Range;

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
            let lines =
                |range: &Range<usize>| helper.file.lines().take(range.end).skip(range.start);
            self.out.push('\n');
            for line in lines(&helper.comment).filter(|_| !is_explained) {
                self.put(line);
                self.out.push('\n');
            }
            for line in lines(&helper.lines) {
                self.helper_line(instance, line);
                self.out.push('\n');
            }
        }
        self.scan.user_helpers.iter().for_each(|helper| self.user_helper(helper));
    }

    /// As its author wrote it, but for names that had to give way.
    fn user_helper(&mut self, index: usize) {
        let helper = &self.m.user_helpers[index];
        let (source, definition) = (&helper.file.source, helper.definition());
        self.out.push('\n');
        if !definition.comment.is_empty() {
            self.put(&source[definition.comment.clone()]);
            self.out.push('\n');
        }
        let mut done = definition.text.start;
        for (range, symbol) in &definition.mentions {
            self.put(&source[done..range.start]);
            self.put(self.names.user_symbol(self.m, index, *symbol));
            done = range.end;
        }
        self.put(&source[done..definition.text.end]);
        self.out.push('\n');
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
