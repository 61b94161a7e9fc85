//! Functions, and the dispatch of everything inside them.

use spirv::Op as Spv;

use super::Reader;
use super::arithmetic::direct;
use super::ids::{Def, InstructionSet};
use super::stream::{Instruction, Operands};
use super::variables::DUTIES;
use crate::builder::flow::Merge;
use crate::error::{Result, ensure, error, refuse};
use crate::ir::{Flags, FunctionId, Memory, Module, Op, Passing, Type, Value};

impl<'a> Reader<'a> {
    pub(super) fn note_function(&mut self, instruction: Instruction<'_>) -> Result<()> {
        self.define(
            instruction.operands.get(1)?,
            Def::Function { at: instruction.position, id: None },
        )
    }

    /// Declares a function when it is first named, and queues its body.
    pub(super) fn function_id(&mut self, id: u32) -> Result<FunctionId> {
        let at = match self.def(id)? {
            Def::Function { id: Some(function), .. } => return Ok(function),
            Def::Function { at, .. } => at,
            other => return Err(self.misuse(id, other, "a function")),
        };
        let mut instruction = self.stream.instruction(at)?;
        let result = self.ty(instruction.operands.get(0)?)?;
        if self.m.is_opaque(result) {
            refuse!(Unsupported, "a function returns a texture or sampler, which GLSL cannot do");
        }
        self.tables.values.clear();
        loop {
            instruction = self.stream.instruction(instruction.end())?;
            match instruction.op() {
                Ok(Spv::FunctionParameter) => {
                    let param = self
                        .declare_param(instruction.operands)
                        .map_err(|error| instruction.blame(error))?;
                    self.tables.values.push(param);
                }
                Ok(Spv::Line | Spv::NoLine) => {}
                _ => break,
            }
        }
        Module::check_parameters(self.tables.values.len())?;
        let name = self.name(id)?;
        let function = self.m.add_function(name, result, &self.tables.values);
        self.tables.ids.slot(id)?.def = Def::Function { at, id: Some(function) };
        self.tables.pending.push(id);
        Ok(function)
    }

    fn declare_param(&mut self, a: Operands<'_>) -> Result<Value> {
        let (ty, passing) = match self.def(a.get(0)?)? {
            Def::Pointer(pointee) => (self.ty(pointee)?, Passing::Reference),
            _ => (self.ty(a.get(0)?)?, Passing::In),
        };
        ensure!(ty != Type::VOID, "a parameter of type void");
        let passing = if self.m.is_opaque(ty) { Passing::In } else { passing };
        let name = self.name(a.get(1)?)?;
        let param = self.m.add_param(name, ty, passing);
        if passing == Passing::Reference || self.m.is_opaque(ty) {
            let duties = self.decorations(a.get(1)?)?.memory & DUTIES;
            if !duties.is_empty() {
                self.tables.parameter_duties.insert(param, duties);
            }
        }
        Ok(param)
    }

    pub(super) fn read_function(&mut self, id: u32) -> Result<()> {
        let Def::Function { at, id: Some(function) } = self.def(id)? else { return Ok(()) };
        self.tables.phis.clear();
        self.flow.begin_function(self.m);
        let entry = self.flow.new_block();
        self.flow.begin_block(self.m, entry)?;
        let mut instruction = self.stream.instruction(at)?;
        let mut params = self.m.function(function).params.range();
        loop {
            instruction = self.stream.instruction(instruction.end())?;
            self.m.position = instruction.position;
            let read = match instruction.op() {
                Ok(Spv::Label) => break,
                Ok(Spv::Line | Spv::NoLine) => Ok(()),
                Ok(Spv::FunctionParameter) => self.read_param(instruction.operands, params.next()),
                _ => Err(error!(Invalid, "a function without a body")),
            };
            read.map_err(|error| instruction.blame(error))?;
        }
        let label =
            instruction.operands.get(0).and_then(|label| self.define(label, Def::Block(entry)));
        label.map_err(|error| instruction.blame(error))?;
        let end = self.read_blocks(function, instruction.end())?;
        for index in 0..self.tables.phis.len() {
            let phi = self.tables.phis[index];
            let instruction = self.stream.instruction(phi.at)?;
            self.read_phi_sources(phi, instruction.operands.rest(2))
                .map_err(|error| instruction.blame(error))?;
        }
        self.flow.end_function(self.m, function).map_err(|error| end.blame(error))
    }

    /// Returns the function's last instruction.
    #[inline(never)]
    fn read_blocks(&mut self, function: FunctionId, start: u32) -> Result<Instruction<'a>> {
        let mut rest = self.stream.from(start);
        loop {
            let instruction = rest.next()?;
            self.m.position = instruction.position;
            if instruction.opcode == Spv::FunctionEnd as u32 {
                return Ok(instruction);
            }
            if let Err(error) = self.read_code(function, instruction) {
                return Err(instruction.blame(error));
            }
        }
    }

    fn read_param(&mut self, a: Operands<'_>, slot: Option<usize>) -> Result<()> {
        let param = self.m.operands[slot.unwrap_or_default()];
        let by_value =
            self.m[param].passing() == Passing::In && !self.m.is_opaque(self.m.ty(param));
        let def = if by_value { Def::Value(self.m.load(param)?) } else { Def::Place(param) };
        self.define(a.get(1)?, def)
    }

    #[inline(always)]
    fn read_code(&mut self, function: FunctionId, instruction: Instruction<'_>) -> Result<()> {
        let (op, a) = (instruction.op()?, instruction.operands);
        let Some(block) = self.flow.current_block() else {
            match op {
                Spv::Label => {
                    let block = self.block(a.get(0)?)?;
                    return self.flow.begin_block(self.m, block);
                }
                Spv::Line | Spv::NoLine => return Ok(()),
                Spv::ExtInst if self.def(a.get(2)?)? == Def::Import(InstructionSet::Ignorable) => {
                    return Ok(());
                }
                _ => refuse!(Invalid, "an instruction after the end of a block"),
            }
        };
        match op {
            Spv::Load => self.read_load(a),
            Spv::Store => self.read_store(a),
            Spv::AccessChain | Spv::InBoundsAccessChain => self.read_access(a),
            Spv::PtrAccessChain | Spv::InBoundsPtrAccessChain => self.read_pointer_access(a),
            Spv::Variable => self.read_local(a),
            Spv::CopyMemory => self.read_copy_memory(a),
            Spv::CopyObject | Spv::ExpectKHR => self.read_copy(a),
            Spv::CompositeExtract => self.read_extract(a),
            Spv::SampledImage | Spv::Image | Spv::ImageTexelPointer => self.read_image_place(op, a),
            Spv::ImageWrite => self.read_image_write(a),
            Spv::ExtInst | Spv::ExtInstWithForwardRefsKHR => self.read_extended(a),
            Spv::FunctionCall => self.read_result(a, |reader, _, a| reader.read_call(a)),
            Spv::Phi => self.read_phi(block, instruction),
            Spv::AtomicStore | Spv::ControlBarrier | Spv::MemoryBarrier => {
                self.read_synchronisation(op, a)
            }
            Spv::EmitVertex => self.plain(Op::EmitVertex),
            Spv::EndPrimitive => self.plain(Op::EndPrimitive),
            Spv::EmitStreamVertex => self.on_stream(Op::EmitStreamVertex, a),
            Spv::EndStreamPrimitive => self.on_stream(Op::EndStreamPrimitive, a),
            Spv::DemoteToHelperInvocation => self.plain(Op::Demote),
            Spv::BeginInvocationInterlockEXT => self.plain(Op::BeginInterlock),
            Spv::EndInvocationInterlockEXT => self.plain(Op::EndInterlock),
            Spv::Nop | Spv::Line | Spv::NoLine | Spv::AssumeTrueKHR => Ok(()),
            Spv::SelectionMerge | Spv::LoopMerge => {
                let merge = self.block(a.get(0)?)?;
                self.flow.set_merge(if op == Spv::LoopMerge {
                    Merge::Loop(merge)
                } else {
                    Merge::Selection(merge)
                });
                Ok(())
            }
            Spv::Label | Spv::Function => {
                refuse!(Invalid, "the block before has no branch or return")
            }
            Spv::Branch
            | Spv::BranchConditional
            | Spv::Switch
            | Spv::Return
            | Spv::ReturnValue
            | Spv::Kill
            | Spv::TerminateInvocation
            | Spv::Unreachable => {
                let exit = self.read_exit(function, op, a)?;
                self.flow.end_block(self.m, exit)
            }
            _ if let Some((op, sign)) = direct(op) => self.read_direct(op, sign, a),
            // What is left has a result, or it is one that the reader does not know.
            _ if !self.starts_with_type(a) => {
                refuse!(
                    Unsupported,
                    "this instruction is not supported, or its result type is not a type"
                )
            }
            _ => self.read_result(a, |reader, ty, a| reader.compute(op, ty, a)),
        }
    }

    /// Reads an instruction that has a result type and id. `compute` gets the type and the other
    /// operands, and may give an integer of the other sign.
    #[inline(always)]
    pub(super) fn read_result(
        &mut self,
        a: Operands<'_>,
        compute: impl FnOnce(&mut Self, Type, Operands<'_>) -> Result<Value>,
    ) -> Result<()> {
        let ([ty, id], a) = a.split()?;
        let ty = self.ty(ty)?;
        let first_new = self.m.insts.len();
        let computed = compute(self, ty, a)?;
        let value = if self.m.ty(computed) == ty { computed } else { self.as_type(computed, ty)? };
        if self.define_and_tell(id, Def::Value(value))? && value.index() >= first_new {
            self.annotate(id, value)?;
        }
        Ok(())
    }

    #[cold]
    fn as_type(&mut self, value: Value, ty: Type) -> Result<Value> {
        match self.m.ty(value) {
            found if found.is_integer() && ty.is_integer() => self.m.bitcast(value, ty),
            found => self.m.expect_type(found, ty).map(|()| value),
        }
    }

    #[inline(never)]
    fn annotate(&mut self, id: u32, value: Value) -> Result<()> {
        if !self.m[value].floats() {
            self.m[value].name = self.name(id)?;
            if self.tables.ids.slot(id)?.flags.contains(Flags::PRECISE)
                && self.m.ty(value).is_float()
            {
                self.m.set_flag(value, Flags::PRECISE);
            }
        }
        Ok(())
    }

    #[inline]
    fn starts_with_type(&mut self, a: Operands<'_>) -> bool {
        let first = a.get(0).and_then(|id| self.def(id));
        !matches!(first, Err(_) | Ok(Def::Value(_) | Def::Place(_)))
    }

    fn plain(&mut self, op: Op) -> Result<()> {
        self.m.op(op, &[]).map(drop)
    }

    fn on_stream(&mut self, op: Op, a: Operands<'_>) -> Result<()> {
        let stream = self.number(a, 0)?;
        let stream = self.m.int(stream as i32);
        self.m.op(op, &[stream]).map(drop)
    }

    fn read_call(&mut self, a: Operands<'_>) -> Result<Value> {
        let function = self.function_id(a.get(0)?)?;
        self.tables.values.clear();
        for id in a.rest(1).iter() {
            let arg = match self.def(id)? {
                Def::Place(place) => place,
                _ => self.value(id)?,
            };
            self.tables.values.push(arg);
        }
        let call = self.m.call(function, &self.tables.values)?;
        if !self.tables.parameter_duties.is_empty() {
            self.qualify_arguments(call);
        }
        Ok(call)
    }

    /// The parameter goes when its argument is bound into the function, so that takes its duties.
    fn qualify_arguments(&mut self, call: Value) {
        for index in 0..self.m.args(call).len() {
            let (arg, param) = (self.m.arg(call, index), self.m.params(self.m.callee(call))[index]);
            let duties = |it| self.tables.parameter_duties.get(&it).copied().unwrap_or_default();
            let new = duties(param) - duties(self.m.root(arg));
            self.qualify(arg, new.contains(Memory::COHERENT), new.contains(Memory::VOLATILE));
        }
    }
}
