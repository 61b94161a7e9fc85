//! The RDEF chunk: the names of resources, and the members of buffers.
//!
//! ```text
//! .bind Scene cbuffer 0
//! .bind albedo texture 3 count=2 space=1 id=0
//! .buffer Scene 112
//! .member float4x4 transform 0 row_major
//! .member Light lights[2] 64
//!   .member float3 color 0
//! .end
//! ```
//!
//! A binding also takes `dimension=`, `returns=`, `samples=` (or a stride) and `flags=`, and a
//! buffer `kind=`: 1 for a tbuffer, 3 for the element of a structured buffer. A member's size
//! is that of a constant buffer's packing, unless `size=` gives another.

use super::{Chunk, bytes, choose, number, setting};

const KINDS: &str =
    "cbuffer tbuffer texture sampler uav_typed structured uav_structured raw uav_raw
    append consume uav_counter";
const SCALARS: [(&str, u32); 5] =
    [("bool", 1), ("int", 2), ("float", 3), ("uint", 19), ("double", 39)];

type Lines<'a> = std::iter::Peekable<std::vec::IntoIter<Vec<&'a str>>>;

struct Writer {
    data: Vec<u8>,
    is_model_5: bool,
}

struct Member {
    name: u32,
    ty: u32,
    offset: u32,
    size: u32,
}

pub fn chunk(statements: &[String], version: u32) -> Option<Chunk> {
    let lines = Vec::from_iter(statements.iter().map(|it| Vec::from_iter(it.split_whitespace())));
    let (is_model_5, has_spaces) = (version & 255 >= 0x50, version & 255 == 0x51);
    let mut w = Writer { data: vec![0; if is_model_5 { 60 } else { 28 }], is_model_5 };
    let (mut lines, mut bindings, mut buffers) = (lines.into_iter().peekable(), vec![], vec![]);
    while let Some(line) = lines.next() {
        let given = |key| setting(&line, key).unwrap_or(0);
        match line[0] {
            ".bind" => {
                let mut record = vec![w.text(line[1]), choose(line[2], KINDS)];
                record.extend(["returns", "dimension", "samples"].map(given));
                record.extend([
                    number(line[3]),
                    setting(&line, "count").unwrap_or(1),
                    given("flags"),
                ]);
                record.extend(["space", "id"].map(given).iter().filter(|_| has_spaces));
                bindings.push(record);
            }
            ".buffer" => {
                let members = w.members(&mut lines);
                let more = if is_model_5 { &[u32::MAX, 0, u32::MAX, 0][..] } else { &[] };
                let variable =
                    |it: &Member| [&[it.name, it.offset, it.size, 2, it.ty, 0], more].concat();
                let first = w.words(&Vec::from_iter(members.iter().flat_map(variable)));
                buffers.push([
                    w.text(line[1]),
                    members.len() as u32,
                    first,
                    number(line[2]),
                    0,
                    given("kind"),
                ]);
            }
            _ => {}
        }
    }
    if bindings.is_empty() && buffers.is_empty() {
        return None;
    }
    let kind = [0xffff, 0xfffe, 0x4753, 0x4853, 0x4453, 0x4353][version as usize >> 16];
    let mut header = vec![buffers.len() as u32, w.words(&buffers.concat())];
    header.extend([bindings.len() as u32, w.words(&bindings.concat())]);
    header.extend([kind << 16 | (version >> 4 & 15) << 8 | version & 15, 0, w.text("a test")]);
    if is_model_5 {
        let (magic, binding_size) = if has_spaces { (0x2544_1313, 40) } else { (0x3131_4452, 32) };
        header.extend([magic, 60, 24, binding_size, 40, 36, 12, 0]);
    }
    w.data[..4 * header.len()].copy_from_slice(&bytes(&header));
    Some(("RDEF", w.data))
}

impl Writer {
    /// Returns their offset.
    fn words(&mut self, words: &[u32]) -> u32 {
        self.data.extend(bytes(words));
        (self.data.len() - 4 * words.len()) as u32
    }

    fn text(&mut self, text: &str) -> u32 {
        let start = self.data.len();
        self.data.extend(text.bytes().chain([0]));
        self.data.resize(self.data.len().next_multiple_of(4), 0xab);
        start as u32
    }

    fn members(&mut self, lines: &mut Lines) -> Vec<Member> {
        let mut members = Vec::new();
        while let Some(line) = lines.next_if(|line| line[0] == ".member") {
            members.push(self.member(&line, lines));
        }
        lines.next_if(|line| line[0] == ".end");
        members
    }

    fn member(&mut self, line: &[&str], lines: &mut Lines) -> Member {
        let (name, length) =
            line[2].trim_end_matches(']').split_once('[').unwrap_or((line[2], "0"));
        let length = number(length);
        let (mut record, size) = match SCALARS.iter().find(|row| line[1].starts_with(row.0)) {
            Some(&(scalar, code)) => {
                let shape = line[1][scalar.len()..].split_terminator('x');
                let (class, rows, columns) = match Vec::from_iter(shape.map(number))[..] {
                    [rows, columns] => {
                        (if line.contains(&"row_major") { 2 } else { 3 }, rows, columns)
                    }
                    [columns] => (1, 1, columns),
                    _ => (0, 1, 1),
                };
                let (vectors, lanes) = if class == 3 { (columns, rows) } else { (rows, columns) };
                let last = lanes * if scalar == "double" { 8 } else { 4 };
                let size = (length.max(1) * vectors - 1) * last.next_multiple_of(16) + last;
                (vec![class | code << 16, rows | columns << 16, length, 0], size)
            }
            None => {
                let members = self.members(lines);
                let records = members.iter().flat_map(|it| [it.name, it.ty, it.offset]);
                let first = self.words(&Vec::from_iter(records));
                let size = members.last().map_or(0, |it| it.offset + it.size);
                let counts = length | (members.len() as u32) << 16;
                let all = (length.max(1) - 1) * size.next_multiple_of(16) + size;
                (vec![5, 1 | (size / 4) << 16, counts, first], all)
            }
        };
        if self.is_model_5 {
            record.extend([0, 0, 0, 0, self.text(line[1])]);
        }
        let (offset, size) = (number(line[3]), setting(line, "size").unwrap_or(size));
        Member { name: self.text(name), ty: self.words(&record), offset, size }
    }
}
