//! Runs many instructions in one shader, over many operands, against their meaning in Rust.
//!
//! A case is instructions without result names, such as `OpIAdd T# %a# %b#; OpNot T# $`. The
//! operands `%a`, `%b`, `%c` and `%d` also exist as vectors, such as `%ax3`. `T` is the type of `%a`,
//! `$` the result before, and `#` makes a scalar form and a vector form of the case.

use std::fmt::{self, Write};

use glslgen::Target;

use crate::assembly::kernel;
use crate::harness::{Job, Resource, Stage};
use crate::random::Random;
use crate::support::{TARGETS, run, run_original};

const ROWS: usize = 512;

/// An instruction, and its meaning for two operands.
pub type Binary<Operand, Result = Operand> = (&'static str, fn(Operand, Operand) -> Result);

/// A scalar type, by its name in the assembly.
#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    kind: char,
    pub bits: u32,
}

impl Type {
    pub fn named(name: &str) -> Self {
        Self { kind: name.chars().next().unwrap(), bits: name[1..].parse().unwrap_or(1) }
    }

    pub fn number(self, bits: u64) -> Number {
        Number { ty: self, bits: bits & u64::MAX >> (64 - self.bits) }
    }

    /// `value` is cut short towards zero for 16 bits, and must not be subnormal there.
    pub fn float(self, value: f64) -> Number {
        let single = (value as f32).to_bits();
        let magnitude = match value {
            _ if value.is_nan() => 0x7e00,
            _ => ((single & 0x7fff_ffff) >> 13).saturating_sub(112 << 10).min(0x7c00),
        };
        self.number(match self.bits {
            16 => (single >> 16 & 0x8000 | magnitude).into(),
            32 => single.into(),
            _ => value.to_bits(),
        })
    }

    pub fn floats(self, values: &[f64]) -> Vec<Number> {
        values.iter().map(|&value| self.float(value)).collect()
    }

    pub fn integers(self, values: impl IntoIterator<Item = i64>) -> Vec<Number> {
        values.into_iter().map(|value| self.number(value as u64)).collect()
    }

    /// Small values, the ends of both ranges, and patterns.
    pub fn edges(self) -> Vec<Number> {
        let top = 1i64 << (self.bits - 1);
        let patterns = [0x1234_5678_9abc_def3, -0x0fed_cba9_8765_4329, 1 << (self.bits / 2)];
        let ends = [top, !top, top + 1, 0, 1, 2, 7, 100, -1, -2, -7];
        self.integers(ends.into_iter().chain(patterns))
    }

    fn precision(self) -> f64 {
        match self.bits {
            16 => 1.0 / 1024.0,
            32 => f32::EPSILON.into(),
            _ => f64::EPSILON,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}{}", self.kind, self.bits)
    }
}

#[derive(Clone, Copy)]
pub struct Number {
    pub ty: Type,
    pub bits: u64,
}

impl Number {
    pub fn u(self) -> i128 {
        self.bits.into()
    }

    pub fn s(self) -> i128 {
        self.u() << (128 - self.ty.bits) >> (128 - self.ty.bits)
    }

    pub fn f(self) -> f64 {
        let (exponent, fraction) = ((self.bits >> 10 & 31) as i32, (self.bits & 1023) as f64);
        let sign = if self.s() < 0 { -1.0 } else { 1.0 };
        match (self.ty.bits, exponent) {
            (64, _) => f64::from_bits(self.bits),
            (32, _) => f32::from_bits(self.bits as u32).into(),
            (_, 31) if fraction == 0.0 => sign * f64::INFINITY,
            (_, 31) => f64::NAN,
            (_, 0) => sign * fraction * 2f64.powi(-24),
            _ => sign * (1024.0 + fraction) * 2f64.powi(exponent - 25),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.ty.kind == 'f' { self.f().fmt(f) } else { self.s().fmt(f) }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Expected {
    /// Wrapped to the result's width.
    Integer(i128),
    /// Rounded either way to the result's precision.
    Float(f64),
    /// For functions whose precision the APIs leave loose.
    Near(f64),
    Undefined,
}

impl From<i128> for Expected {
    fn from(value: i128) -> Self {
        Self::Integer(value)
    }
}

impl From<bool> for Expected {
    fn from(value: bool) -> Self {
        Self::Integer(value.into())
    }
}

impl From<f64> for Expected {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl<T: Into<Self>> From<Option<T>> for Expected {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Undefined, T::into)
    }
}

impl Expected {
    /// Narrow results arrive widened, which shows any stray bits that an emulation left.
    fn accepts(self, ty: Type, found: Number) -> bool {
        let is_close = |wanted: f64, tolerance: f64| {
            let value = found.f();
            let fits = value.abs() < 1e-4 || ty.float(value).f() == value;
            let is_same = value == wanted || value.is_nan() && wanted.is_nan();
            is_same || fits && (value - wanted).abs() < tolerance
        };
        match self {
            Self::Integer(wanted) if ty.kind == 'i' => ty.number(wanted as u64).s() == found.s(),
            Self::Integer(wanted) => ty.number(wanted as u64).u() == found.u(),
            Self::Float(wanted) => is_close(wanted, wanted.abs() * ty.precision()),
            Self::Near(wanted) => {
                is_close(wanted, wanted.abs().max(1.0) * (16.0 * ty.precision()).max(1e-3))
            }
            Self::Undefined => true,
        }
    }
}

struct Case {
    text: String,
    ty: Type,
    /// For each row, each component.
    expected: Vec<Vec<Expected>>,
}

pub struct Table {
    /// For each row, each operand's four components.
    rows: Vec<Vec<[Number; 4]>>,
    code: String,
    words: usize,
    cases: Vec<Case>,
    driver_faults: Vec<&'static str>,
}

impl Table {
    /// Takes the values of each operand. The first two meet in every pair.
    pub fn new(domains: &[&[Number]]) -> Self {
        let mut random = Random::new(0);
        let mut operand = |row: usize, position: usize| {
            let domain = domains[position];
            let mut components = [(); 4].map(|()| random.pick(domain));
            if let Some(period) = [1, domains[0].len()].get(position) {
                components[0] = domain[row / period % domain.len()];
            }
            components
        };
        let rows = (0..ROWS).map(|row| (0..domains.len()).map(|p| operand(row, p)).collect());
        let (cases, driver_faults) = Default::default();
        let mut table =
            Self { rows: rows.collect(), code: String::new(), words: 0, cases, driver_faults };
        for (position, domain) in domains.iter().enumerate() {
            table.load_operand(position, domain[0].ty);
        }
        table
    }

    fn load_operand(&mut self, position: usize, ty: Type) {
        let name = ["%a", "%b", "%c", "%d"][position];
        let parts = ["", "1", "2", "3"].map(|suffix| format!("{name}{suffix}"));
        for (component, part) in parts.iter().enumerate() {
            let read = |half: usize| {
                let start = ((position * 4 + component) * 2 + half) * ROWS;
                format!(
                    "{part}i{half} = OpIAdd %u32 %id %u32_{start}; {part}w{half} = Read {part}i{half};"
                )
            };
            let low = format!("{part}w0");
            let bits = match ty.bits {
                32 => format!("OpCopyObject %u32 {low}"),
                64 => format!("OpCompositeConstruct %u32x2 {low} {part}w1"),
                bits => format!("OpUConvert %u{bits} {low}"),
            };
            let is_unsigned = ty.kind == 'u' && ty.bits < 64;
            let cast = if is_unsigned { "OpCopyObject" } else { "OpBitcast" };
            let high = if ty.bits == 64 { read(1) } else { String::new() };
            self.add_code(&format!(
                "{}{high}{part}b = {bits}; {part} = {cast} {ty} {part}b",
                read(0)
            ));
        }
        for count in 2..=4 {
            let parts = parts[..count].join(" ");
            self.add_code(&format!("{name}x{count} = OpCompositeConstruct {ty}x{count} {parts}"));
        }
    }

    fn with_type(&self, text: &str) -> String {
        let typed = |text: String, after| {
            text.replace(&format!(" T{after}"), &format!(" {}{after}", self.rows[0][0][0].ty))
        };
        [' ', 'x', '_'].into_iter().fold(text.into(), typed)
    }

    /// Statements that later cases need.
    pub fn add_code(&mut self, text: &str) {
        self.code += &self.with_type(text);
        self.code += "\n";
    }

    /// A case that works on each component. `meaning` gets that component of every operand.
    pub fn each<E: Into<Expected>>(&mut self, text: &str, meaning: impl Fn(&[Number]) -> E) {
        let vector = 2 + self.cases.len() % 3;
        for (count, suffix) in [(1, String::new()), (vector, format!("x{vector}"))] {
            self.whole(&text.replace('#', &suffix), |operands| {
                let component = |c| meaning(&Vec::from_iter(operands.iter().map(|o| o[c])));
                (0..count).map(component).collect()
            });
        }
    }

    /// A case whose `meaning` gets whole operands and gives each component of the result.
    pub fn whole<E: Into<Expected>>(
        &mut self,
        text: &str,
        meaning: impl Fn(&[[Number; 4]]) -> Vec<E>,
    ) {
        let text = self.with_type(text);
        let (mut result, mut result_type) = (String::new(), "");
        for (step, instruction) in text.split(';').enumerate() {
            let operands = instruction.replace('$', &result);
            result = format!("%r{}s{step}", self.cases.len());
            result_type = instruction.split_whitespace().nth(1).unwrap();
            writeln!(self.code, "{result} = {operands}").unwrap();
        }
        let (scalar, count) = result_type.split_once('x').unwrap_or((result_type, "1"));
        let (ty, count) = (Type::named(&scalar[1..]), count.parse().unwrap());
        for component in 0..count {
            match count {
                1 => self.keep(ty, &format!("OpCopyObject {scalar} {result}")),
                _ => self.keep(ty, &format!("OpCompositeExtract {scalar} {result} {component}")),
            }
        }
        let row = |row: &Vec<_>| Vec::from_iter(meaning(row).into_iter().map(E::into));
        let expected = Vec::from_iter(self.rows.iter().map(row));
        assert!(expected.iter().all(|row| row.len() == count), "components of {text}");
        let is_defined = |expected| !matches!(expected, Expected::Undefined);
        assert!(expected.concat().into_iter().any(is_defined), "{text} is never defined");
        self.cases.push(Case { text, ty, expected });
    }

    /// Results gather in an array, since each store to a buffer takes llvmpipe long to compile.
    fn keep(&mut self, ty: Type, definition: &str) {
        let name = format!("%k{}", self.words);
        let widen = match (ty.kind, ty.bits) {
            ('b', _) => format!("OpSelect %u32 {name} %u32_1 %u32_0"),
            (_, 32 | 64) => format!("OpCopyObject {ty} {name}"),
            ('u', _) => format!("OpUConvert %u32 {name}"),
            ('i', _) => format!("OpSConvert %i32 {name}"),
            _ => format!("OpFConvert %f32 {name}"),
        };
        writeln!(self.code, "{name} = {definition}; {name}w = {widen}").unwrap();
        let words = match (ty.kind, ty.bits) {
            (_, 64) => {
                writeln!(self.code, "{name}p = OpBitcast %u32x2 {name}w").unwrap();
                (0..2).map(|half| format!("OpCompositeExtract %u32 {name}p {half}")).collect()
            }
            ('u' | 'b', _) => vec![format!("OpCopyObject %u32 {name}w")],
            _ => vec![format!("OpBitcast %u32 {name}w")],
        };
        for word in words {
            let n = self.words;
            let slot = format!("%slot{n} = OpAccessChain %Function_u32 %results %u32_{n}");
            writeln!(self.code, "%kept{n} = {word}; {slot}; OpStore %slot{n} %kept{n}").unwrap();
            self.words += 1;
        }
    }

    /// On Vulkan, cases with this text may be wrong where the original SPIR-V has the same wrong value.
    pub fn allow_lavapipe_fault(&mut self, text: &'static str) {
        self.driver_faults.push(text);
    }

    /// Reports every case that is wrong.
    pub fn check(&self) {
        let spirv = kernel(64, &self.assembly());
        let mut input = Vec::new();
        for word in 0..self.rows[0].len() * 8 {
            let half = |row: &Vec<[Number; 4]>| row[word / 8][word / 2 % 4].bits >> (word % 2 * 32);
            input.extend(self.rows.iter().map(|row| half(row) as u32));
        }
        let job = Job::compute([ROWS as u32 / 64, 1, 1])
            .bind(0, Resource::storage(&input))
            .bind(1, Resource::storage(&vec![0u32; self.words * ROWS]));
        let original =
            std::cell::LazyCell::new(|| run_original(&job, &[(Stage::Compute, &spirv)]).read(1));
        let (mut report, mut failed_runs) = (String::new(), Vec::new());
        for (form, spirv) in ["plain", "optimised"].into_iter().zip(spirv.plain_and_optimized()) {
            for target in TARGETS {
                let run = run(target, &job, &[&spirv]);
                for fault in self.faults(target, &run.read(1), &original) {
                    writeln!(report, "WRONG on {target:?}, {form}: {fault}").unwrap();
                }
                if !report.is_empty() && failed_runs.is_empty() {
                    failed_runs.push(run);
                }
            }
        }
        assert!(report.is_empty(), "\n{report}");
    }

    fn assembly(&self) -> String {
        let Self { code, words, .. } = self;
        format!(
            "%Results = OpTypeArray %u32 %u32_{words}; %results = OpVariable %Function_Results Function
             {code}
             %size = OpArrayLength %u32 %output 0; %count = OpUDiv %u32 %size %u32_{ROWS}
             OpBranch %copy
             %copy = OpLabel; %n = OpPhi %u32 %u32_0 %main_entry %next %copy
             %from = OpAccessChain %Function_u32 %results %n; %result = OpLoad %u32 %from
             %start = OpIMul %u32 %n %u32_{ROWS}; %to = OpIAdd %u32 %start %id; Write %to %result
             %next = OpIAdd %u32 %n %u32_1; %more = OpULessThan %bool %next %count
             OpLoopMerge %done %copy None; OpBranchConditional %more %copy %done
             %done = OpLabel"
        )
    }

    /// The first wrong value of each case.
    fn faults(
        &self,
        target: Target,
        output: &[u32],
        original: &impl std::ops::Deref<Target = Vec<u32>>,
    ) -> Vec<String> {
        let (mut faults, mut first_word) = (Vec::new(), 0);
        for Case { text, ty, expected } in &self.cases {
            let (wide, count) = (Type { bits: ty.bits.max(32), ..*ty }, expected[0].len());
            let words = wide.bits as usize / 32;
            let is_excused = target == Target::Vulkan
                && self.driver_faults.iter().any(|fault| text.contains(fault));
            faults.extend((0..ROWS * count).find_map(|index| {
                let (row, component) = (index / count, index % count);
                let read = |output: &[u32]| {
                    let word = |n| output[(first_word + component * words + n) * ROWS + row];
                    wide.number((0..words).map(|n| u64::from(word(n)) << (32 * n)).sum())
                };
                let (found, wanted) = (read(output), expected[row][component]);
                let is_fine = wanted.accepts(*ty, found) || is_excused && found.bits == read(original).bits;
                (!is_fine).then(|| {
                    format!(
                        "{text} gives {found:?}, not {wanted:?} (the original: {:?}), in component {component} of {:?}",
                        read(original),
                        self.rows[row]
                    )
                })
            }));
            first_word += count * words;
        }
        faults
    }
}

/// One test for each list of arguments to a function.
macro_rules! tests_of {
    ($function:ident: $($name:ident($($argument:expr),*)),* $(,)?) => {
        mod $function {
            $(#[test]
            fn $name() {
                super::$function($($argument),*);
            })*
        }
    };
}

pub(crate) use tests_of;
