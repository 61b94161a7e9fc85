//! Source positions as the page shows them, and the source's text where there is one.

use std::ops::Range;

use super::Input;
use super::listing::Listing;
use crate::error::PositionUnit;
use crate::front::dxbc;
use crate::front::spirv::{self, DebugInfo};
use crate::syntax::Language;
use crate::text;

#[derive(Default)]
pub(super) struct Origins<'a> {
    /// `None` for a stage that was generated.
    unit: Option<PositionUnit>,
    bytes: &'a [u8],
    debug_info: DebugInfo,
    /// The lines that each file has in the pane.
    files: Vec<Range<usize>>,
}

impl<'a> Origins<'a> {
    pub fn new(input: &Input<'a>, pane: &mut Listing) -> Self {
        let (unit, bytes) = (input.module.ir.position_unit, &*input.module.source);
        let (debug_info, mut files) = (DebugInfo::read(bytes), Vec::new());
        let mut add = |name: &str, text: &str, language| {
            let lines = Vec::from_iter(text::lines(text.trim_start_matches('\u{feff}')));
            let lines = pane.add(&lines.join("\n"), language);
            match lines.start {
                _ if lines.is_empty() => {}
                0 => pane.title = name.into(),
                first => pane.lines[first].heading = Some(name.into()),
            }
            files.push(lines);
        };
        if unit == PositionUnit::Line {
            add(input.name, &String::from_utf8_lossy(bytes), Language::Ir);
        }
        for file in &debug_info.files {
            add(&file.name, file.text().unwrap_or_default(), Language::Glsl);
        }
        Self { unit: Some(unit), bytes, debug_info, files }
    }

    fn decode(&self, position: u32) -> Option<(PositionUnit, u32)> {
        self.unit.and_then(|unit| Some((unit, unit.decode(position)?)))
    }

    pub fn is_text(&self) -> bool {
        self.unit == Some(PositionUnit::Line)
    }

    /// What the margin counts.
    pub fn unit_name(&self) -> &'static str {
        match self.unit {
            Some(PositionUnit::Word) => "word",
            Some(PositionUnit::Line) => "line",
            Some(PositionUnit::Address) if dxbc::is_dxbc(self.bytes) => "byte",
            Some(PositionUnit::Address) => "address",
            None => "",
        }
    }

    pub fn margin(&self, position: u32) -> String {
        match self.decode(position) {
            Some((unit @ PositionUnit::Address, position)) => unit.describe(position),
            Some((_, position)) => position.to_string(),
            None => String::new(),
        }
    }

    /// Such as `OpStore at word 312, lit.frag:20`.
    pub fn describe(&self, position: u32) -> String {
        let Some((unit, decoded)) = self.decode(position) else { return String::new() };
        let instruction = match unit {
            PositionUnit::Word => spirv::instruction_name(self.bytes, decoded),
            PositionUnit::Address => dxbc::instruction_name(self.bytes, decoded).map(String::from),
            PositionUnit::Line => None,
        };
        let instruction = instruction.map(|name| name + " at ").unwrap_or_default();
        let line = self.debug_info.line_at(decoded);
        let line = line
            .map(|(file, line)| format!(", {}:{line}", self.debug_info.files[file].short_name()));
        format!(
            "{instruction}{} {}{}",
            self.unit_name(),
            self.margin(position),
            line.unwrap_or_default()
        )
    }

    /// Its line in the pane.
    pub fn source_line(&self, position: u32) -> Option<usize> {
        let (file, line) = match self.decode(position)? {
            (PositionUnit::Line, line) => (0, line),
            (_, position) => self.debug_info.line_at(position)?,
        };
        self.files.get(file)?.clone().nth((line as usize).checked_sub(1)?)
    }
}
