//! Many operations in one shader, over many operands, against their meaning in Rust.

use std::cell::OnceCell;
use std::rc::Rc;

use super::domain::{Domain, hash};
use super::expected::Expected;
use super::kernel::{Kernel, Lanes, Slot, input_words};
use super::number::Number;
use crate::error::Result;
use crate::harness::{Resource, wants_hardware};
use crate::ir::interpret::Key;
use crate::ir::{self, Dialect, Module, Op, Scalar, Value};
use crate::oracle::kit::{Case, Observed, Venue};
use crate::{Target, passes};

/// The time that llvmpipe takes to compile grows faster than the shader.
const CHECKS_IN_A_SHADER: usize = 40;

pub type Operand = (Scalar, Domain);
/// An operand with its position, which picks its values.
type Input = (usize, Operand);
type Emit = dyn Fn(&mut Module, &[Value]) -> Result<Vec<Value>>;
type Meaning = dyn Fn(&[Lanes]) -> Vec<Expected>;

#[derive(Clone)]
struct Check {
    name: String,
    operands: Vec<Operand>,
    /// Gets each operand as a vector of four.
    emit: Rc<Emit>,
    /// Gives each component of each result.
    meaning: Rc<Meaning>,
    /// The lane of the operands that each component comes from.
    lanes: ir::Lanes,
    may_flush: bool,
    /// The operands for which the device's driver is known to be wrong.
    is_excused: Option<fn(&[Number]) -> bool>,
}

#[derive(Clone)]
pub struct Sheet {
    name: String,
    rows: usize,
    /// The interpreter is slow, so it gets only the first rows.
    pub interpreted_rows: usize,
    checks: Vec<Check>,
    /// For the checks that follow: a driver may flush denormal operands and results.
    pub may_flush: bool,
    /// More globals in GLSL, and what to bind for one of them.
    pub declarations: String,
    pub resource: Option<(Key, Resource)>,
    /// For OpenGL and for Vulkan.
    pub venues: [Venue; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Device {
    Mesa,
    Nvidia,
}

/// One check of one row, and where its results are.
struct Probe {
    check: usize,
    row: usize,
    invocation: usize,
    slots: Rc<[Slot]>,
}

impl Check {
    fn operands_of(&self, row: usize) -> Vec<Lanes> {
        self.operands.iter().enumerate().map(|(position, &it)| lanes(it, position, row)).collect()
    }

    fn expected(&self, row: usize) -> Vec<Expected> {
        let operands = self.operands_of(row);
        let mut expected = (self.meaning)(&operands);
        if !self.may_flush {
            return expected;
        }
        let flushed = Vec::from_iter(operands.iter().map(|lanes| lanes.map(Number::flushed)));
        let others = (flushed != operands).then(|| (self.meaning)(&flushed));
        for (index, one) in expected.iter_mut().enumerate() {
            let is_changed = |other: &Expected| !matches!((&*one, other), (Expected::Is(a), Expected::Is(b)) if a == b);
            let other = others.as_ref().map(|all| all[index].clone()).filter(is_changed);
            let more = [one.flushed(), other.map(Expected::with_either_zero)];
            if more.iter().any(Option::is_some) {
                *one = Expected::either(more.into_iter().flatten().chain([one.clone()]));
            }
        }
        expected
    }
}

fn lanes((kind, domain): Operand, position: usize, row: usize) -> Lanes {
    [0, 1, 2, 3].map(|lane| domain.at(kind, position, row, lane))
}

impl Sheet {
    /// The rows are a multiple of 64.
    pub fn new(name: impl Into<String>, rows: usize) -> Self {
        Self {
            name: name.into(),
            rows,
            interpreted_rows: (rows / 4).max(64),
            checks: Vec::new(),
            may_flush: false,
            declarations: String::new(),
            resource: None,
            venues: [Venue::Mesa; 2],
        }
    }

    /// A check that takes whole operands.
    pub fn whole<E: Into<Expected>>(
        &mut self,
        name: impl Into<String>,
        operands: &[Operand],
        emit: impl Fn(&mut Module, &[Value]) -> Result<Vec<Value>> + 'static,
        meaning: impl Fn(&[Lanes]) -> Vec<E> + 'static,
    ) {
        self.checks.push(Check {
            name: format!(
                "{} of {:?}",
                name.into(),
                Vec::from_iter(operands.iter().map(|it| it.0))
            ),
            operands: operands.to_vec(),
            emit: Rc::new(emit),
            meaning: Rc::new(move |x| meaning(x).into_iter().map(E::into).collect()),
            lanes: ir::Lanes::default(),
            may_flush: self.may_flush,
            is_excused: None,
        });
    }

    /// A check that works on each of so many components.
    pub fn sized<E: Into<Expected>>(
        &mut self,
        size: u32,
        name: &str,
        operands: &[Operand],
        emit: impl Fn(&mut Module, &[Value]) -> Result<Value> + 'static,
        meaning: impl Fn(&[Number]) -> E + 'static,
    ) {
        // A scalar takes the lane that vectors leave.
        let lanes = if size == 1 { ir::Lanes::range(3, 4) } else { ir::Lanes::range(0, size) };
        let emit = move |m: &mut Module, x: &[Value]| {
            let args = x.iter().map(|&x| m.swizzle(x, lanes)).collect::<Result<Vec<_>>>()?;
            Ok(vec![emit(m, &args)?])
        };
        self.whole(format!("{name} x{size}"), operands, emit, move |x| {
            let lane = |lane| meaning(&Vec::from_iter(x.iter().map(|x| x[lane as usize])));
            lanes.iter().map(lane).collect()
        });
        self.checks.last_mut().unwrap().lanes = lanes;
    }

    /// From 2 to 4, in turn.
    pub fn vector_size(&self) -> u32 {
        2 + (hash(self.checks.len() as u64) % 3) as u32
    }

    /// The same for a scalar and for a vector.
    pub fn each<E: Into<Expected>>(
        &mut self,
        name: &str,
        operands: &[Operand],
        emit: impl Fn(&mut Module, &[Value]) -> Result<Value> + Clone + 'static,
        meaning: impl Fn(&[Number]) -> E + Clone + 'static,
    ) {
        self.sized(1, name, operands, emit.clone(), meaning.clone());
        self.sized(self.vector_size(), name, operands, emit, meaning);
    }

    /// A row of the table, on a scalar and on a vector.
    pub fn op<E: Into<Expected>>(
        &mut self,
        op: Op,
        operands: &[Operand],
        meaning: impl Fn(&[Number]) -> E + Clone + 'static,
    ) {
        self.each(op.row().name, operands, move |m, x| m.op(op, x), meaning);
    }

    pub fn scalar_op<E: Into<Expected>>(
        &mut self,
        op: Op,
        operands: &[Operand],
        meaning: impl Fn(&[Number]) -> E + 'static,
    ) {
        self.sized(1, op.row().name, operands, move |m, x| m.op(op, x), meaning);
    }

    /// Names a fault of a driver's own function. The interpreter must still be right.
    pub fn excuse(&mut self, device: Device, start: &str, operands: fn(&[Number]) -> bool) {
        let checks = Vec::from_iter(self.checks.iter_mut().filter(|it| it.name.starts_with(start)));
        assert!(!checks.is_empty(), "{} has no check of {start}", self.name);
        for check in checks.into_iter().filter(|_| wants_hardware() == (device == Device::Nvidia)) {
            check.is_excused = Some(operands);
        }
    }

    /// Takes out the checks whose names start with this.
    pub fn split_off(&mut self, start: &str) -> Self {
        let checks = Vec::from_iter(self.checks.extract_if(.., |it| it.name.starts_with(start)));
        assert!(!checks.is_empty(), "{} has no check of {start}", self.name);
        Self { name: format!("{}: {start}", self.name), checks, ..self.clone() }
    }

    /// The words of all operands, and where each starts, in vectors.
    fn inputs(&self) -> (Vec<u32>, Vec<(Input, usize)>) {
        let (mut words, mut starts) = (Vec::new(), Vec::<(_, _)>::new());
        for key in self.checks.iter().flat_map(|it| it.operands.iter().copied().enumerate()) {
            if starts.iter().all(|start| start.0 != key) {
                starts.push((key, words.len() / 4));
                let rows = Vec::from_iter((0..self.rows).map(|row| lanes(key.1, key.0, row)));
                words.extend(input_words(&rows));
            }
        }
        (words, starts)
    }

    fn emit(&self, kernel: &mut Kernel, check: usize, operands: &[Value]) -> Rc<[Slot]> {
        let check = &self.checks[check];
        let results = (check.emit)(&mut kernel.m, operands);
        let results = results.unwrap_or_else(|error| panic!("{}: {error}", check.name));
        results.into_iter().flat_map(|result| kernel.keep(result).unwrap()).collect()
    }

    /// For the interpreter and for the drivers, with the operands in a buffer.
    pub fn cases(&self) -> Vec<Case> {
        let both = |checks: &[Check]| {
            let part = Self { checks: checks.to_vec(), ..self.clone() };
            let mut strict = part.clone();
            strict.checks.iter_mut().for_each(|check| check.is_excused = None);
            let interpreted = part.interpreted(strict.case(self.interpreted_rows));
            [interpreted, part.driven(part.case(self.rows)).not_interpreted()]
        };
        self.checks.chunks(CHECKS_IN_A_SHADER).flat_map(both).collect()
    }

    pub fn check_in_the_interpreter(&self) {
        self.interpreted(self.case(self.rows)).check();
    }

    /// Where the sheet says that it can run.
    pub fn driven(&self, case: Case) -> Case {
        case.on(Target::OpenGl, self.venues[0]).on(Target::Vulkan, self.venues[1])
    }

    fn interpreted(&self, case: Case) -> Case {
        let [opengl, vulkan] =
            self.venues.map(|it| if it == Venue::Absent { it } else { Venue::Interpreter });
        case.on(Target::OpenGl, opengl).on(Target::Vulkan, vulkan)
    }

    /// An invocation for each row.
    fn case(&self, rows: usize) -> Case {
        let (mut kernel, (words, starts)) = (Kernel::new(64, &self.declarations), self.inputs());
        let loaded = Vec::from_iter(starts.iter().map(|&(key, start)| {
            let index = kernel.m.op_with(Op::Add, kernel.id, start as u64).unwrap();
            (key, kernel.operand(key.1.0, index, self.rows).unwrap())
        }));
        let mut probes = Vec::new();
        for (check, Check { operands, .. }) in self.checks.iter().enumerate() {
            let find = |key| loaded.iter().find(|it| it.0 == key).unwrap().1;
            let operands = Vec::from_iter(operands.iter().copied().enumerate().map(find));
            let slots = self.emit(&mut kernel, check, &operands);
            let probe = |row| Probe { check, row, invocation: row, slots: slots.clone() };
            probes.extend((0..rows).map(probe));
        }
        let (m, size) = kernel.finish(rows).unwrap();
        let case = Case::module(crate::Module::built(m)).workgroups([rows as u32 / 64, 1, 1]);
        self.judged(case.subgroup_sizes(&[64]), &words, size, rows, probes)
    }

    /// A guest's module in which each check has `count` of its rows as literals. In every other one
    /// of them an operand still comes from the buffer.
    pub fn literal_case(&self, count: usize) -> Case {
        let (mut kernel, (words, starts)) = (Kernel::new(1, &self.declarations), self.inputs());
        let (mut probes, mut made) = (Vec::new(), Vec::new());
        for turn in 0..count {
            // An odd step reaches every row, and both of the first operands change.
            let row = (turn * 37 + turn / 16) % self.rows;
            made.clear();
            for (check, Check { operands, .. }) in self.checks.iter().enumerate() {
                let variable = (operands.len() > 1 && (turn + check) % 2 == 1)
                    .then(|| turn / 2 % operands.len());
                let operands = Vec::from_iter(operands.iter().copied().enumerate().map(|key| {
                    let wanted = (key, variable == Some(key.0));
                    if let Some(&(_, value)) = made.iter().find(|it: &&(_, Value)| it.0 == wanted) {
                        return value;
                    }
                    let start = starts.iter().find(|it| it.0 == key).unwrap().1;
                    let index = kernel.m.uint((start + row) as u32);
                    let value = match wanted.1 {
                        true => kernel.operand(key.1.0, index, self.rows),
                        false => kernel.literal(lanes(key.1, key.0, row)),
                    };
                    made.push((wanted, value.unwrap()));
                    made[made.len() - 1].1
                }));
                let slots = self.emit(&mut kernel, check, &operands);
                probes.push(Probe { check, row, invocation: 0, slots });
            }
        }
        let (mut m, size) = kernel.finish(1).unwrap();
        m.dialect = Dialect::Guest;
        passes::prepare(&mut m, &mut Default::default(), &mut Default::default()).unwrap();
        let case = Case::module(crate::Module::built(m)).subgroup_sizes(&[4]);
        let target = if self.venues[0] == Venue::Absent { Target::Vulkan } else { Target::OpenGl };
        let case = case.on_both(Venue::Absent).on(target, Venue::Interpreter);
        self.judged(case, &words, size, 1, probes)
    }

    fn judged(
        &self,
        case: Case,
        input: &[u32],
        size: usize,
        invocations: usize,
        probes: Vec<Probe>,
    ) -> Case {
        let (sheet, expected) = (self.clone(), OnceCell::new());
        let verify = move |observed: &Observed| {
            let expected = expected.get_or_init(|| sheet.expectations(&probes, invocations > 1));
            sheet.judge(observed, invocations, &probes, expected);
        };
        let case = self.resource.iter().cloned().fold(case, |case, (key, it)| case.bind(key, it));
        // Runs are compared with the meanings, which know where drivers may differ.
        case.named(&self.name).storage(0, input).storage(1, &vec![0u32; size]).racy().verify(verify)
    }

    fn expectations(&self, probes: &[Probe], has_all_rows: bool) -> Vec<Vec<Expected>> {
        let mut is_demanding = vec![!has_all_rows; self.checks.len()];
        let expected = Vec::from_iter(probes.iter().map(|probe| {
            let check = &self.checks[probe.check];
            let expected = check.expected(probe.row);
            assert_eq!(expected.len(), probe.slots.len(), "the components of {}", check.name);
            is_demanding[probe.check] |= !expected.iter().all(Expected::is_any);
            expected
        }));
        let idle = is_demanding.iter().position(|&it| !it).map(|index| &self.checks[index].name);
        assert_eq!(idle, None, "a check that expects nothing");
        expected
    }

    /// Reports the first wrong values of each check.
    fn judge(
        &self,
        observed: &Observed,
        invocations: usize,
        probes: &[Probe],
        expected: &[Vec<Expected>],
    ) {
        let (output, mut report) = (observed.cells(1), Vec::new());
        let mut counts = vec![0; self.checks.len()];
        for (probe, expected) in probes.iter().zip(expected) {
            for (part, (slot, wanted)) in probe.slots.iter().zip(expected).enumerate() {
                let found = slot.read(output, probe.invocation, invocations);
                if found.map_or_else(|| wanted.is_any(), |found| wanted.accepts(found)) {
                    continue;
                }
                let check = &self.checks[probe.check];
                let lane = check.lanes.iter().nth(part).unwrap_or(0) as usize;
                let operands =
                    Vec::from_iter(check.operands_of(probe.row).iter().map(|it| it[lane]));
                if check.is_excused.is_some_and(|is_excused| is_excused(&operands)) {
                    continue;
                }
                counts[probe.check] += 1;
                if counts[probe.check] <= 4 {
                    let (name, row) = (&check.name, probe.row);
                    report.push(format!(
                        "WRONG {name}, row {row}, part {part}: {operands:?} give {found:?}, not {wanted:?}"
                    ));
                }
            }
        }
        assert!(report.is_empty(), "\n{}", report.join("\n"));
    }
}
