//! The state of a run, and what each instruction does to the active lanes.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::cell::{Cell, Data};
use super::control::Frame;
use super::places::Place;
use super::{Accuracy, Emitted, Memory, Result, Setup, Stop, values};
use crate::Stage;
use crate::ir::{Module, Op, Value};

/// A bit for each lane.
pub(super) type Mask = u128;

pub(super) fn lanes(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// `count` lanes from `first` on.
pub(super) fn span(first: usize, count: usize) -> Mask {
    Mask::MAX.checked_shr(128 - count as u32).unwrap_or(0) << first
}

/// What never changes during a run.
pub(super) struct Program<'a> {
    pub m: &'a Module,
    pub setup: &'a Setup,
    pub stage: Stage,
    pub workgroup_size: [u32; 3],
    pub invocation_count: usize,
    /// The lanes that run together: a subgroup, or a whole warp if the code needs one.
    pub width: usize,
    /// For what opens a construct or starts an arm: the position of the next arm, or of the end.
    pub next_arms: FxHashMap<Value, usize>,
    constants: FxHashMap<Value, Data>,
}

impl<'a> Program<'a> {
    pub fn new(m: &'a Module, setup: &'a Setup) -> Result<Self> {
        let entry = m.entries[0];
        let has_warps = m.all_code().any(|value| super::warps::needs_a_warp(m[value].op));
        let mut program = Self {
            m,
            setup,
            stage: entry.stage,
            workgroup_size: [1; 3],
            invocation_count: setup.invocations.len(),
            width: setup.subgroup_size.max(if has_warps { 32 } else { 0 }) as usize,
            next_arms: super::control::next_arms(m),
            constants: FxHashMap::default(),
        };
        let initializers = m.globals.iter().filter_map(|global| global.initializer);
        let sizes = entry.modes.workgroup_size.into_iter().flatten();
        let used = m.all_code().flat_map(|value| m.args(value).iter().copied());
        for value in used.chain(initializers).chain(sizes).filter(|&value| m[value].is_constant()) {
            program.fold(value);
        }
        if entry.stage == Stage::Compute {
            let missing = || Stop::Undefined("a compute shader without a workgroup size".into());
            let sizes = entry.modes.workgroup_size.ok_or_else(missing)?;
            program.workgroup_size = sizes.map(|size| program.constant(size)[0].word());
            program.invocation_count = program.workgroup_size.iter().product::<u32>() as usize;
        }
        Ok(program)
    }

    pub fn fold(&mut self, value: Value) {
        let m = self.m;
        if self.constants.contains_key(&value) {
            return;
        }
        m.args(value).iter().for_each(|&arg| self.fold(arg));
        let args = Vec::from_iter(m.args(value).iter().map(|&arg| self.constant(arg)));
        let data = if m[value].op == Op::Specialization {
            let mut given = self.setup.specializations.iter();
            match given.find(|given| m[value].immediate == given.0.into()) {
                Some(&(_, bits)) if m.ty(value) == crate::ir::Type::BOOL => {
                    vec![Cell::exact(bits != 0)]
                }
                Some(&(_, bits)) => vec![Cell::exact(bits).low(m.ty(value).bits())],
                None => args[0].to_vec(),
            }
        } else {
            values::evaluate(m, value, &args)
        };
        self.constants.insert(value, data);
    }

    pub fn constant(&self, value: Value) -> &[Cell] {
        &self.constants[&value]
    }
}

/// What all subgroups can change.
pub(super) struct World {
    pub memory: Memory,
    /// Shared variables, and a control shader's outputs.
    pub shared: FxHashMap<Value, Data>,
    pub steps_left: u64,
    pub took_inexact_path: bool,
    pub doubts: BTreeSet<Value>,
}

impl World {
    pub fn new(setup: &Setup) -> Self {
        Self {
            memory: setup.memory.clone(),
            shared: FxHashMap::default(),
            steps_left: setup.steps,
            took_inexact_path: false,
            doubts: BTreeSet::new(),
        }
    }

    pub fn start_workgroup(&mut self) {
        self.shared.clear();
        self.memory.forget_workgroup();
    }

    /// The bits of a value that decides what happens next.
    pub fn decide(&mut self, cell: Cell, what: &str) -> Result<u64> {
        self.took_inexact_path |= cell.accuracy != Accuracy::Exact;
        match cell.is_defined() {
            true => Ok(cell.bits),
            false => Err(Stop::Undefined(format!("{what} is undefined"))),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Lane {
    pub values: FxHashMap<Value, Data>,
    pub places: FxHashMap<Value, Place>,
    pub variables: FxHashMap<Value, Data>,
    pub emitted: Vec<Emitted>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    AtBarrier(Value),
    Finished,
}

/// The lanes that run together.
pub(super) struct Machine<'a> {
    pub program: &'a Program<'a>,
    pub m: &'a Module,
    pub workgroup: [u32; 3],
    /// The position of lane 0 among the workgroup's invocations.
    pub first: usize,
    pub lanes: Vec<Lane>,
    pub active: Mask,
    /// Fragments that go on only for their neighbours' sake.
    pub helpers: Mask,
    pub discarded: Mask,
    pub frames: Vec<Frame>,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program<'a>, workgroup: [u32; 3], first: usize) -> Self {
        let count = program.width.min(program.invocation_count - first);
        let active = span(0, count);
        let mut machine = Self {
            program,
            m: program.m,
            workgroup,
            first,
            lanes: Vec::from_iter((0..count).map(|_| Lane::default())),
            active,
            helpers: 0,
            discarded: 0,
            frames: vec![Frame::new(program.m.entries[0].function, None, active)],
        };
        machine.helpers = machine.lanes_where(|lane| machine.starts_as_helper(lane));
        machine
    }

    pub fn data(&self, lane: usize, value: Value) -> &[Cell] {
        if self.m[value].is_constant() {
            return self.program.constant(value);
        }
        let data = self.lanes[lane].values.get(&value);
        data.unwrap_or_else(|| panic!("{value:?} is used by a lane that never computed it"))
    }

    /// The first component of an operand.
    pub fn operand(&self, lane: usize, value: Value, index: usize) -> Cell {
        self.data(lane, self.m.arg(value, index))[0]
    }

    pub fn lanes_where(&self, test: impl Fn(usize) -> bool) -> Mask {
        lanes(self.active).filter(|&lane| test(lane)).fold(0, |mask, lane| mask | 1 << lane)
    }

    /// Runs an instruction that leaves the control flow alone.
    pub fn execute(&mut self, world: &mut World, value: Value) -> Result<()> {
        for lane in lanes(self.active) {
            if self.m[value].op.is_place() {
                let place = self.locate(world, lane, value)?;
                self.lanes[lane].places.insert(value, place);
            } else {
                let mut data = self.result(world, lane, value)?;
                self.hold_to_standard(world, lane, value, &mut data);
                self.lanes[lane].values.insert(value, data);
            }
        }
        Ok(())
    }

    fn result(&mut self, world: &mut World, lane: usize, value: Value) -> Result<Data> {
        let (m, op, args) = (self.m, self.m[value].op, self.m.args(value));
        Ok(match op {
            Op::Load => self.load(world, lane, &self.place(lane, args[0])?)?,
            Op::Store => {
                let data = self.data(lane, args[1]).to_vec();
                self.store(world, lane, &self.place(lane, args[0])?, &data)?;
                Data::new()
            }
            Op::StoreLanes => {
                let (place, data) = (self.place(lane, args[0])?, self.data(lane, args[1]).to_vec());
                for (index, cell) in m.lanes(value).iter().zip(data) {
                    self.store(world, lane, &self.step(place, index)?, &[cell])?;
                }
                Data::new()
            }
            Op::ArrayLength => vec![self.array_length(world, self.place(lane, args[0])?)?],
            Op::Read | Op::Write => self.use_register(lane, value),
            Op::AddCarry | Op::SubtractBorrow | Op::Modf | Op::Frexp => {
                self.with_outs(world, lane, value)?
            }
            Op::UnsignedMultiplyWide | Op::SignedMultiplyWide => {
                let low = self.with_outs(world, lane, value)?;
                self.store(world, lane, &self.place(lane, args[3])?, &low)?;
                Data::new()
            }
            Op::IsOutOfPasses => {
                let place = self.place(lane, args[0])?;
                let left = self.load(world, lane, &place)?[0].word();
                self.store(world, lane, &place, &[Cell::exact(left.saturating_sub(1))])?;
                vec![Cell::exact(left == 0)]
            }
            Op::IsHelper => vec![Cell::exact(self.helpers >> lane & 1 != 0)],
            Op::Demote => {
                self.helpers |= 1 << lane;
                Data::new()
            }
            Op::AtCentroid | Op::AtSample | Op::AtOffset => self.interpolate(world, lane, value)?,
            Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
                self.emit(world, lane, value);
                Data::new()
            }
            // Every access is seen by all at once, and in order.
            Op::Nop
            | Op::Print
            | Op::BeginInterlock
            | Op::EndInterlock
            | Op::BeginOrdering
            | Op::MemoryBarrier
            | Op::BufferBarrier
            | Op::ImageBarrier
            | Op::SharedBarrier
            | Op::WorkgroupMemoryBarrier
            | Op::SubgroupBarrier
            | Op::SubgroupMemoryBarrier => Data::new(),
            Op::Clock | Op::RealtimeClock => {
                let time = Cell::exact(self.program.setup.steps - world.steps_left);
                super::packing::unpack(time.inexact_if(true), 2, 32).collect()
            }
            Op::InvocationInfo => vec![self.invocation_info(lane)],
            Op::YDirection => {
                vec![Cell::exact(if self.program.setup.negates_y { -1f32 } else { 1.0 }.to_bits())]
            }
            _ if op.calls_helper() => {
                return Err(Stop::Unsupported("a user's helper is GLSL".into()));
            }
            // Every texel that there is, is resident.
            Op::IsResident => vec![Cell::exact(true)],
            _ if (Op::Dx..=Op::WidthCoarse).contains(&op) => self.derivative(lane, value),
            _ if op.is_texture() => self.use_texture(world, lane, value)?,
            _ if op.is_atomic() => self.atomic(world, lane, value)?,
            _ if op.is_subgroup() => self.subgroup_result(lane, value)?,
            _ if super::lanes::is_lowered_warp(op) => self.lowered_warp_result(lane, value)?,
            _ if op.is_warp() => vec![self.warp_result(lane, value)],
            _ => values::evaluate(
                m,
                value,
                &Vec::from_iter(args.iter().map(|&arg| self.data(lane, arg))),
            ),
        })
    }

    fn with_outs(&mut self, world: &mut World, lane: usize, value: Value) -> Result<Data> {
        let (m, args) = (self.m, self.m.args(value));
        let (inputs, outs) = args.split_at(args.partition_point(|&arg| !m[arg].op.is_place()));
        let ty = m.ty(inputs[0]);
        let (results, stored): (Data, Data) = (0..ty.rows() as usize)
            .map(|row| {
                let cells = Vec::from_iter(inputs.iter().map(|&arg| self.data(lane, arg)[row]));
                <(Cell, Cell)>::from(values::two_results(m[value].op, ty.scalar().unwrap(), &cells))
            })
            .unzip();
        self.store(world, lane, &self.place(lane, outs[0])?, &stored)?;
        Ok(results)
    }
}
