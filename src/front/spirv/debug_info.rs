//! The files and lines that a module says its instructions were compiled from. A translation needs
//! none of it, so it is read apart, and what is damaged is passed over.

use rustc_hash::FxHashMap;
use spirv::Op as Spv;

use super::stream::{Instruction, Operands, Stream, is_spirv};
use crate::ir::beginning;
use crate::{Error, ShaderLimits, text};

const DEBUG_SET: &str = "NonSemantic.Shader.DebugInfo.100";
const DEBUG_SOURCE: u32 = 35;
const DEBUG_SOURCE_CONTINUED: u32 = 102;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

#[derive(Debug, Default)]
pub(crate) struct DebugInfo {
    pub files: Vec<SourceFile>,
    /// From each of these words on: the index of a file, and a line from 1.
    changes: Vec<(u32, Option<(usize, u32)>)>,
}

#[derive(Debug, Default)]
pub(crate) struct SourceFile {
    pub name: String,
    text: String,
}

impl SourceFile {
    /// Its text, if the module has it and the lines can be counted in it.
    pub fn text(&self) -> Option<&str> {
        // For SPIR-V 1.0, glslang puts its own options first.
        let own = self
            .text
            .strip_prefix("// OpModuleProcessed")
            .and_then(|it| it.split_once("#line 1\n"));
        let text = own.map_or(self.text.as_str(), |parts| parts.1);
        let renumbers = text::lines(text).any(|line| line.trim_start().starts_with("#line"));
        Some(text).filter(|text| !text.is_empty() && !renumbers)
    }

    /// Its name without folders.
    pub fn short_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

impl DebugInfo {
    /// Empty for what is not SPIR-V.
    pub fn read(bytes: &[u8]) -> Self {
        let (mut swapped, mut reader) = (Vec::new(), Reader::default());
        if is_spirv(bytes)
            && let Ok(stream) = Stream::open(bytes, &mut swapped, &ShaderLimits::default())
        {
            let mut position = Stream::FIRST_INSTRUCTION;
            while let Ok(instruction) = stream.instruction(position) {
                reader.take(instruction);
                position = instruction.end();
            }
        }
        reader.info
    }

    /// The index of the file, and the line, of the instruction at a word.
    pub fn line_at(&self, position: u32) -> Option<(usize, u32)> {
        let after = self.changes.partition_point(|change| change.0 <= position);
        self.changes[after.checked_sub(1)?].1
    }
}

#[derive(Default)]
struct Reader {
    info: DebugInfo,
    strings: FxHashMap<u32, String>,
    numbers: FxHashMap<u32, u32>,
    /// By the id of a file's name, or of its `DebugSource`.
    files: FxHashMap<u32, usize>,
    continued: Option<usize>,
    debug_set: Option<u32>,
}

impl Reader {
    fn take(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let Instruction { operands, position, .. } = instruction;
        let operand = |index| operands.optional(index);
        match instruction.op().ok()? {
            Spv::String => _ = self.strings.insert(operand(0)?, operands.rest(1).string().into()),
            Spv::Constant => _ = self.numbers.insert(operand(1)?, operand(2)?),
            Spv::ExtInstImport if operands.rest(1).string() == DEBUG_SET => {
                self.debug_set = operand(0)
            }
            Spv::Source => self.start_text(operand(2)?, operands.rest(3).string().into()),
            Spv::SourceContinued => self.info.files[self.continued?].text += &operands.string(),
            Spv::Line => {
                let file = self.file(operand(0)?);
                self.info.changes.push((position, Some((file, operand(1)?))));
            }
            Spv::NoLine | Spv::FunctionEnd => self.info.changes.push((position, None)),
            Spv::ExtInst if operand(2) == self.debug_set => {
                self.take_extended(operands, position)?
            }
            _ => {}
        }
        Some(())
    }

    /// Texts are moved out of the strings, so that no module can multiply one.
    fn take_extended(&mut self, operands: Operands<'_>, position: u32) -> Option<()> {
        let operand = |index| operands.optional(index);
        match operand(3)? {
            DEBUG_SOURCE => {
                let file = self.file(operand(4)?);
                self.files.insert(operand(1)?, file);
                let text = self.strings.remove(&operand(5)?)?;
                self.start_text(operand(4)?, text);
            }
            DEBUG_SOURCE_CONTINUED => {
                self.info.files[self.continued?].text += &self.strings.remove(&operand(4)?)?;
            }
            DEBUG_LINE => {
                let line = (*self.files.get(&operand(4)?)?, *self.numbers.get(&operand(5)?)?);
                self.info.changes.push((position, Some(line)));
            }
            DEBUG_NO_LINE => self.info.changes.push((position, None)),
            _ => {}
        }
        Some(())
    }

    fn file(&mut self, name: u32) -> usize {
        *self.files.entry(name).or_insert_with(|| {
            let name = self.strings.get(&name).map_or("", |name| beginning(name)).into();
            self.info.files.push(SourceFile { name, text: String::new() });
            self.info.files.len() - 1
        })
    }

    fn start_text(&mut self, name: u32, text: String) {
        let file = self.file(name);
        self.continued = Some(file);
        if !text.is_empty() {
            self.info.files[file].text = text;
        }
    }
}

/// Adds the file and line that the instruction of an error was compiled from.
#[cold]
pub(crate) fn show_line(error: Error, bytes: &[u8]) -> Error {
    let Some(position) = error.position() else { return error };
    let info = DebugInfo::read(bytes);
    let Some((file, number)) = info.line_at(position) else { return error };
    let file = &info.files[file];
    let line = || text::lines(file.text()?).nth((number as usize).checked_sub(1)?);
    let shown = line().map(|line| text::excerpt(number, line, None)).unwrap_or_default();
    let name = file.name.replace(char::is_control, "\u{fffd}");
    error.with_excerpt(format!("\n  --> {name}:{number}{shown}"))
}
