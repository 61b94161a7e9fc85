//! A compute shader that is written in the IR, and the words that its numbers travel as.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use super::expected::widened;
use super::number::Number;
use crate::error::Result;
use crate::harness::Stage;
use crate::ir::interpret::Cell;
use crate::ir::{self, Builtin, Name, Op, Scalar, Span, Type, Value};
use crate::oracle::kit::read;
use crate::support::Spirv;

/// Four components of an operand.
pub type Lanes = [Number; 4];

/// Has `uvec4 inputs[]` at binding 0 and `uvec4 outputs[]` at binding 1.
pub struct Kernel {
    pub m: ir::Module,
    start: usize,
    /// The global invocation's number.
    pub id: Value,
    /// The words that are to be written.
    kept: Vec<(Value, u32)>,
}

impl Kernel {
    /// `declarations` are GLSL.
    pub fn new(workgroup_size: usize, declarations: &str) -> Self {
        static READ: LazyLock<Mutex<HashMap<String, ir::Module>>> = LazyLock::new(Mutex::default);
        let source = format!(
            "#extension GL_EXT_shader_explicit_arithmetic_types : require
             #extension GL_EXT_shader_16bit_storage : require
             layout(local_size_x = {workgroup_size}) in;
             layout(binding = 0) readonly buffer Inputs {{ uvec4 all[]; }} inputs;
             layout(binding = 1) buffer Outputs {{ uvec4 all[]; }} outputs;
             {declarations}
             void main() {{}}"
        );
        let compile = |source: &String| read(&Spirv::glsl(Stage::Compute, source).bytes()).ir;
        let mut m = READ.lock().unwrap().entry(source).or_insert_with_key(compile).clone();
        let start = m.code.len();
        let ids = m.load_builtin(Builtin::GlobalId).unwrap();
        let id = m.extract(ids, 0).unwrap();
        Self { m, start, id, kept: Vec::new() }
    }

    pub fn element(&mut self, block: &str, index: Value) -> Result<Value> {
        let (block, member) = (global(&self.m, block), self.m.int(0));
        self.m.access(block, &[member, index])
    }

    /// Four components from `inputs[index]`, and their high words from `stride` further on.
    pub fn operand(&mut self, kind: Scalar, index: Value, stride: usize) -> Result<Value> {
        let place = self.element("inputs", index)?;
        let (low, ty) = (self.m.load(place)?, Type::vector(kind, 4));
        match kind.bits() {
            _ if kind == Scalar::Bool => self.m.op_with(Op::NotEqual, low, 0),
            64 => {
                let index = self.m.op_with(Op::Add, index, stride as u64)?;
                let place = self.element("inputs", index)?;
                let high = self.m.load(place)?;
                let pack = if kind.is_float() { Op::PackDouble } else { Op::PackUint64 };
                let packed = self.m.vector_from(4, |m, lane| {
                    let words = m.shuffle(&[(low, lane), (high, lane)])?;
                    m.op(pack, &[words])
                })?;
                self.m.bitcast(packed, ty)
            }
            bits => {
                let narrow = self.m.convert(low, Scalar::integer(bits, false).unwrap())?;
                self.m.bitcast(narrow, ty)
            }
        }
    }

    pub fn literal(&mut self, lanes: Lanes) -> Result<Value> {
        let ty = Type::vector(lanes[0].kind, 1);
        self.m.vector_from(4, |m, lane| Ok(m.literal(ty, lanes[lane as usize].bits)))
    }

    /// Adds a scalar, vector or matrix to the results. Gives the kind and first word of each part.
    pub fn keep(&mut self, value: Value) -> Result<Vec<Slot>> {
        let (m, mut slots) = (&mut self.m, Vec::new());
        let ty = m.ty(value);
        let kind = widened(ty.scalar().unwrap());
        for column in 0..ty.columns() {
            let column = if ty.is_matrix() { m.extract(value, column)? } else { value };
            let wide = m.convert(column, kind)?;
            let bits = if kind == Scalar::F64 { wide } else { unsigned(m, wide)? };
            for lane in 0..ty.rows() {
                slots.push(Slot { kind, word: self.kept.len() });
                if kind.bits() == 32 {
                    self.kept.push((bits, lane));
                    continue;
                }
                let unpack = if kind.is_float() { Op::UnpackDouble } else { Op::UnpackUint64 };
                let component = m.component(bits, lane)?;
                let words = m.op(unpack, &[component])?;
                self.kept.extend([(words, 0), (words, 1)]);
            }
        }
        Ok(slots)
    }

    /// Writes the results of `invocations`. Gives the module and the words of its output.
    pub fn finish(mut self, invocations: usize) -> Result<(ir::Module, usize)> {
        let count = self.kept.len().div_ceil(4);
        let padding = (self.m.uint(0), 0);
        self.kept.resize(4 * count, padding);
        let outputs = global(&self.m, "outputs");
        let m = &mut self.m;
        let member = m.int(0);
        // Results gather in an array, since each store to a buffer takes llvmpipe long to compile.
        let array = m.array_type(Type::UVEC4, ir::Length::Fixed(count as u32))?;
        let results = m.add_local(Name::NONE, array);
        for (index, words) in self.kept.chunks(4).enumerate() {
            let (words, index) = (m.shuffle(words)?, m.int(index as i32));
            let place = match invocations {
                1 => m.access(outputs, &[member, index])?,
                _ => m.access(results, &[index])?,
            };
            m.store(place, words)?;
        }
        if invocations > 1 {
            // A count that the driver cannot know keeps it from unrolling the loop.
            let all = m.access(outputs, &[member])?;
            let length = m.op(Op::ArrayLength, &[all])?;
            let count = m.op_with(Op::Divide, length, invocations as u64)?;
            let id = m.with_sign(self.id, true)?;
            m.repeat(count, &mut |m, index| {
                let from = m.access(results, &[index])?;
                let words = m.load(from)?;
                let start = m.op_with(Op::Multiply, index, invocations as u64)?;
                let index = m.op(Op::Add, &[start, id])?;
                let to = m.access(outputs, &[member, index])?;
                m.store(to, words).map(drop)
            })?;
        }
        m.op(Op::Return, &[])?;
        let main = m.entries[0].function;
        m.functions[main.index()].body = Span::new(self.start, m.code.len());
        Ok((self.m, 4 * count * invocations))
    }
}

pub fn global(m: &ir::Module, name: &str) -> Value {
    m.globals.iter().find(|it| m.name_of(it.value) == name).expect(name).value
}

fn unsigned(m: &mut ir::Module, value: Value) -> Result<Value> {
    let ty = m.ty(value);
    m.bitcast(value, ty.with_scalar(Scalar::integer(ty.bits(), false).unwrap()))
}

/// The words of one operand in every row: the low ones, and then the high ones if it has any.
pub fn input_words(rows: &[Lanes]) -> Vec<u32> {
    let halves = 0..rows[0][0].kind.bits().div_ceil(32);
    halves
        .flat_map(|half| rows.as_flattened().iter().map(move |x| (x.bits >> (32 * half)) as u32))
        .collect()
}

/// Where one component of a result is among an invocation's words.
#[derive(Clone, Copy)]
pub struct Slot {
    kind: Scalar,
    word: usize,
}

impl Slot {
    /// `None` if the interpreter found it undefined.
    pub fn read(self, output: &[Cell], invocation: usize, invocations: usize) -> Option<Number> {
        let word = |word: usize| {
            let cell = output[(word / 4 * invocations + invocation) * 4 + word % 4];
            cell.is_defined().then(|| i128::from(cell.word()))
        };
        let high = if self.kind.bits() == 64 { word(self.word + 1)? } else { 0 };
        Some(Number::new(self.kind, word(self.word)? | high << 32))
    }
}
