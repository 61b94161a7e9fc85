//! The SPIR-V reader.
//!
//! It reads the declarations in one pass, then the functions that the entry points reach.
//! Signedness moves from the opcode into the types, phis become variables, and textures stay the
//! places they were loaded from.

mod addresses;
mod arithmetic;
mod atomics;
mod bits;
mod branches;
mod constants;
mod debug_info;
mod decorations;
mod entries;
mod extended;
mod functions;
mod ids;
mod images;
mod memory;
mod stream;
mod subgroups;
mod types;
mod variables;

use rustc_hash::FxHashMap;
use spirv::Op as Spv;

use crate::builder::flow::Flow;
use crate::error::{Result, ensure, refuse};
use crate::ir::{Dialect, Memory, Module, Value};
use crate::limits::Allowance;
use crate::{Error, ErrorKind};
use ids::{Def, Ids, InstructionSet};
use stream::{Instruction, Stream};

pub(crate) use debug_info::{DebugInfo, show_line};
pub(crate) use stream::{instruction_name, is_spirv};

/// What the reader keeps between modules, so as not to allocate.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    swapped: Vec<u8>,
    tables: Tables,
}

#[derive(Debug, Default)]
struct Tables {
    ids: Ids,
    notes: Vec<decorations::Note>,
    members: Vec<decorations::Decorations>,
    /// Where the `OpEntryPoint` instructions are.
    entry_instructions: Vec<u32>,
    /// The function of each execution mode, and where the mode is.
    modes: Vec<(u32, u32)>,
    /// The functions that are called and not yet read, by id.
    pending: Vec<u32>,
    phis: Vec<branches::Phi>,
    /// Why a declaration was refused. It matters only if an entry point uses it.
    refusals: Vec<Error>,
    specializations: FxHashMap<u32, Value>,
    /// By id, the structs with a coherent or volatile member at any depth.
    struct_duties: FxHashMap<u32, Memory>,
    /// The parameters that are coherent or volatile.
    parameter_duties: FxHashMap<Value, Memory>,
    values: Vec<Value>,
}

struct Reader<'a> {
    stream: Stream<'a>,
    m: &'a mut Module,
    flow: &'a mut Flow,
    tables: &'a mut Tables,
    /// The number of the function being read, or the greatest of all among the declarations. So
    /// one comparison tells the ids that are visible.
    scope: u32,
    workgroup_size: Option<Value>,
    /// Some conversion states its rounding, which GLSL cannot.
    prescribes_rounding: bool,
    /// The qualifiers that every buffer and image has been given.
    memory_of_all: Memory,
    /// How many decorations and modes have been applied, to members too.
    applied: usize,
}

pub(crate) fn read(
    bytes: &[u8],
    allowance: Allowance,
    m: &mut Module,
    flow: &mut Flow,
    scratch: &mut Scratch,
) -> Result<()> {
    let stream = Stream::open(bytes, &mut scratch.swapped, &allowance.limits)?;
    let tables = &mut scratch.tables;
    tables.ids.reset(stream.id_bound(), stream.len());
    tables.notes.clear();
    tables.entry_instructions.clear();
    tables.modes.clear();
    tables.pending.clear();
    tables.specializations.clear();
    tables.struct_duties.clear();
    tables.parameter_duties.clear();
    tables.refusals.clear();
    flow.begin_module(m, allowance);
    let mut reader = Reader {
        stream,
        m,
        flow,
        tables,
        scope: u32::MAX,
        workgroup_size: None,
        prescribes_rounding: false,
        memory_of_all: Memory::empty(),
        applied: 0,
    };
    reader.read_module()?;
    reader.flow.end_module(reader.m)
}

impl Reader<'_> {
    fn read_module(&mut self) -> Result<()> {
        let minor = self.stream.minor_version();
        self.m.source_vulkan_minor = minor.saturating_sub(3).max(1);
        if minor > 0 {
            self.shows(Dialect::Vulkan);
        }
        let mut rest = self.stream.from(Stream::FIRST_INSTRUCTION);
        while !rest.is_empty() {
            let instruction = rest.next()?;
            if instruction.opcode == Spv::Function as u32 {
                self.note_function(instruction).map_err(|error| instruction.blame(error))?;
                rest = self.stream.from(self.stream.skip_body(instruction.end()));
            } else {
                self.m.position = instruction.position;
                self.read_declaration(instruction).map_err(|error| instruction.blame(error))?;
            }
        }
        self.read_entry_points()?;
        self.scope = 0;
        while let Some(id) = self.tables.pending.pop() {
            self.scope += 1;
            self.read_function(id)?;
        }
        Ok(())
    }

    /// Those of a struct or a function are applied again for each variable or entry point.
    fn count_applied(&mut self, count: usize) -> Result<()> {
        self.applied += count;
        self.m.allowance.check_parts(self.applied, "decorations and modes")
    }

    /// Notes a sign of which API the module was made for. Signs of OpenGL leave no doubt.
    fn shows(&mut self, dialect: Dialect) {
        if self.m.dialect != Dialect::OpenGl {
            self.m.dialect = dialect;
        }
    }

    #[inline]
    fn read_declaration(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let a = instruction.operands;
        let op = instruction.op()?;
        match op {
            Spv::Name => self.tables.ids.slot(a.get(0)?)?.name = instruction.position,
            Spv::MemberName
            | Spv::Decorate
            | Spv::MemberDecorate
            | Spv::DecorateId
            | Spv::DecorateString
            | Spv::MemberDecorateString => self.note_decoration(op, instruction)?,
            Spv::GroupDecorate | Spv::GroupMemberDecorate => self.apply_group(op, a)?,
            Spv::EntryPoint => self.tables.entry_instructions.push(instruction.position),
            Spv::ExecutionMode | Spv::ExecutionModeId => {
                self.tables.modes.push((a.get(0)?, instruction.position));
            }
            Spv::MemoryModel => {
                let model = spirv::AddressingModel::from_u32(a.get(0)?);
                if matches!(
                    model,
                    Some(spirv::AddressingModel::Physical32 | spirv::AddressingModel::Physical64)
                ) {
                    refuse!(Unsupported, "this is an OpenCL kernel, not a shader");
                }
            }
            Spv::ExtInstImport => {
                let set = InstructionSet::named(&a.rest(1).string());
                self.define(a.get(0)?, Def::Import(set))?;
            }
            Spv::String => self.define(a.get(0)?, Def::String(instruction.position))?,
            Spv::ExtInst | Spv::ExtInstWithForwardRefsKHR => {
                let set = self.def(a.get(2)?)?;
                ensure!(set == Def::Import(InstructionSet::Ignorable), "code outside a function");
            }
            Spv::Nop
            | Spv::Capability
            | Spv::Extension
            | Spv::Source
            | Spv::SourceContinued
            | Spv::SourceExtension
            | Spv::ModuleProcessed
            | Spv::DecorationGroup
            | Spv::Line
            | Spv::NoLine => {}
            _ => self.read_definition(op, instruction)?,
        }
        Ok(())
    }

    /// Reads a type, constant or variable. One that is not supported is refused only when used,
    /// so that a module with a mesh shader still gives its fragment shader.
    #[inline(never)]
    fn read_definition(&mut self, op: Spv, instruction: Instruction<'_>) -> Result<()> {
        let a = instruction.operands;
        let is_type = op.is_type() || op == Spv::TypeForwardPointer;
        let id = a.get(usize::from(!is_type))?;
        let def = match op {
            _ if is_type => self.read_type(op, instruction),
            Spv::Variable => self.read_global(a).map(Def::Place),
            _ if op.is_constant() || op == Spv::Undef => self.read_constant(op, a).map(Def::Value),
            _ => refuse!(Unsupported, "this instruction is not supported outside a function"),
        };
        self.m.check_size()?;
        let def = match def {
            Ok(def) => def,
            Err(error) => self.postpone(instruction.blame(error))?,
        };
        if op == Spv::TypePointer && matches!(self.tables.ids.slot(id)?.def, Def::Address { .. }) {
            self.tables.ids.slot(id)?.def = Def::None;
        }
        self.define(id, def)
    }

    #[cold]
    fn postpone(&mut self, error: Error) -> Result<Def> {
        if error.kind() != ErrorKind::Unsupported {
            return Err(error);
        }
        self.tables.refusals.push(error);
        Ok(Def::Refused(self.tables.refusals.len() as u32 - 1))
    }
}
