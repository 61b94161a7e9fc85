//! The answer in linear time, for code with thousands of registers and as many calls or exits: each
//! component has one global variable, and a read sees a write only within straight code.

use super::{Reaching, Seen, Source, Touches, UNWRITTEN};
use crate::ir::{Module, Op};

impl Reaching {
    pub(super) fn coarse(m: &Module, touches: &Touches) -> Self {
        let mut found = Self::new(m);
        let slots = 0..touches.slots.len();
        let passed = Vec::from_iter(slots.map(|slot| found.add(Source::Passed, slot)));
        // By slot: the latest write, with its stretch of straight code.
        let (mut latest, mut stretch) = (vec![(UNWRITTEN, 0); passed.len()], 0);
        for &function in &m.order {
            stretch += 1;
            for &value in m.body(function) {
                match m[value].op {
                    Op::Read => {
                        found.firsts[value] = found.seen.len() as u32;
                        for slot in touches.slots_of(m, value) {
                            let is_direct = latest[slot].1 == stretch;
                            let def = if is_direct { latest[slot].0 } else { passed[slot] };
                            found.seen.push(Seen { def, is_direct });
                        }
                    }
                    Op::Write => {
                        found.firsts[value] = found.defs.len() as u32;
                        for (index, slot) in (0..).zip(touches.slots_of(m, value)) {
                            let def = found.add(Source::Write { write: value, index }, slot);
                            found.link(passed[slot], def);
                            latest[slot] = (def, stretch);
                        }
                    }
                    op if op == Op::Call || op.is_structure() => stretch += 1,
                    _ => {}
                }
            }
        }
        found
    }
}
