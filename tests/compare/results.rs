//! What a run leaves behind, and when two runs agree.

use std::collections::BTreeMap;

use crate::harness::bytes;
use crate::spirv::Number;

/// Two floats agree if they are this far apart at most, times the greater of them or 1.
pub const TOLERANCE: f32 = 1e-4;

/// By a name that all sides share.
pub type Results = BTreeMap<String, Series>;

/// The words of a buffer or an image, or one component of an output over all vertices or pixels.
#[derive(Clone, Debug)]
pub struct Series {
    pub before: Vec<u32>,
    pub after: Vec<u32>,
    /// For each word, or one for all. Other words have to be equal.
    pub is_float: Vec<bool>,
}

#[derive(Debug, PartialEq)]
pub enum Agreement {
    /// Any NaN is as good as another.
    Exact,
    Close,
    Differs,
}

impl Series {
    pub fn over(before: u32, after: Vec<u32>, number: Number) -> Self {
        Self { before: vec![before; after.len()], after, is_float: vec![number == Number::Float] }
    }

    /// Each byte as a fraction of 255. One step is more than the tolerance.
    pub fn of_bytes(self) -> Self {
        let fractions = |words: Vec<u32>| {
            bytes(&words).iter().map(|&it| (f32::from(it) / 255.0).to_bits()).collect()
        };
        Self { before: fractions(self.before), after: fractions(self.after), is_float: vec![true] }
    }

    pub fn is_float(&self, index: usize) -> bool {
        self.is_float[index % self.is_float.len()]
    }

    fn is_same(&self, index: usize, other: u32) -> bool {
        let (word, is_nan) = (self.after[index], |bits| f32::from_bits(bits).is_nan());
        word == other || self.is_float(index) && is_nan(word) && is_nan(other)
    }

    /// Taken as floats, they are within the tolerance. Small integers are subnormal floats.
    pub fn looks_close(&self, index: usize, other: u32) -> bool {
        let [a, b] = [self.after[index], other].map(f32::from_bits);
        !a.is_subnormal() && !b.is_subnormal() && are_close(a, b)
    }

    /// Taken as floats. NaN is infinitely far from any number.
    pub fn distance(&self, index: usize, other: u32) -> f32 {
        let distance = (f32::from_bits(self.after[index]) - f32::from_bits(other)).abs();
        match distance {
            _ if self.is_same(index, other) => 0.0,
            _ if distance.is_nan() => f32::INFINITY,
            _ => distance,
        }
    }

    fn admits(&self, index: usize, other: u32) -> bool {
        let [a, b] = [self.after[index], other].map(f32::from_bits);
        self.is_same(index, other) || self.is_float(index) && are_close(a, b)
    }
}

fn are_close(a: f32, b: f32) -> bool {
    a.is_finite() && b.is_finite() && (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(1.0)
}

/// The series and the index of each word that is outside the tolerance, or missing.
pub fn wrong_words<'a>(reference: &'a Results, ours: &Results) -> Vec<(&'a str, usize)> {
    let mut wrong = Vec::new();
    for (name, expected) in reference {
        let found = ours.get(name).map_or(&[][..], |it| &it.after);
        let is_wrong = |&i: &usize| found.get(i).is_none_or(|word| !expected.admits(i, *word));
        if found != expected.after {
            wrong.extend((0..expected.after.len()).filter(is_wrong).map(|i| (&name[..], i)));
        }
    }
    wrong
}

pub fn describe(wrong: &[(&str, usize)], reference: &Results, ours: &Results) -> String {
    let is_finite =
        |(name, index): &&(&str, usize)| f32::from_bits(reference[*name].after[*index]).is_finite();
    let (count, finite, (name, index)) =
        (wrong.len(), wrong.iter().filter(is_finite).count(), wrong[0]);
    let [expected, found] =
        [reference, ours].map(|side| match side.get(name).map(|it| it.after[index]) {
            Some(word) => format!("{word:#x} ({:?})", f32::from_bits(word)),
            None => "missing".into(),
        });
    let first = format!("word {index} of {name} is {found}, not {expected}");
    format!("{count} words differ, {finite} of them finite in the reference: {first}")
}

/// Over the runs of all seeds.
pub fn agreement(reference: &[Results], ours: &[Results]) -> Agreement {
    let mut agreement = Agreement::Exact;
    for (reference, ours) in reference.iter().zip(ours) {
        if !wrong_words(reference, ours).is_empty() {
            return Agreement::Differs;
        }
        let is_exact = |(name, expected): (&String, &Series)| {
            let found = &ours[name].after;
            *found == expected.after || (0..found.len()).all(|i| expected.is_same(i, found[i]))
        };
        if !reference.iter().all(is_exact) {
            agreement = Agreement::Close;
        }
    }
    agreement
}

/// Whether two seeds leave different words somewhere. A seeded buffer differs from the start, so a
/// word counts only if one of the runs changed it.
pub fn depend_on_inputs(runs: &[Results]) -> bool {
    let differ = |a: &Series, b: &Series| {
        let is_written = |i: usize| a.after[i] != a.before[i] || b.after[i] != b.before[i];
        (0..a.after.len()).any(|i| is_written(i) && !a.is_same(i, b.after[i]))
    };
    runs.windows(2).any(|pair| pair[0].iter().any(|(name, series)| differ(series, &pair[1][name])))
}
