//! A value of a given type, from what is in scope and from the rows that have no signature.

use super::Writer;
use super::memory::Use;
use super::types::{Ty, scalar_of, spelled, splat};
use crate::ir::{Scalar, Type};

pub const ROUNDINGS: [&str; 4] = ["nearest_even", "down", "up", "zero"];

/// Bits that are worth meeting as a half, a float and a double.
const EDGE_FLOATS: [[u64; 3]; 6] = [
    [0x7c00, 0x7f80_0000, 0x7ff << 52],
    [0xfe00, 0xffc0_0000, 0xfff8 << 48],
    [0x8000, 1 << 31, 1 << 63],
    [0x7bff, 0x7f7f_ffff, (0x7ff << 52) - 1],
    [0x0400, 0x0080_0000, 1 << 52],
    [0x3555, 0x15ae_43fd, 0x3fb9_9999_9999_999a],
];

impl Writer {
    /// A name or a literal. Operations nest at most `depth` deep in it.
    pub fn value(&mut self, ty: &Ty, depth: u32) -> String {
        let unused = self.values.iter().position(|it| !it.is_used && it.ty == *ty);
        if let Some(index) = unused.filter(|_| self.random.one_in(2)) {
            self.values[index].is_used = true;
            return self.values[index].word.clone();
        }
        if depth > 0 && self.budget > 0 && !self.random.one_in(4) {
            return self.computed(ty, depth);
        }
        match self.random.below(8) {
            0 => Some(self.literal(ty)),
            1 | 2 => self.part_of_value(ty),
            3 => Some(self.seeded(ty)),
            _ => None,
        }
        .or_else(|| self.loaded(ty))
        .unwrap_or_else(|| self.seeded(ty))
    }

    /// A word that seldom folds to a constant.
    pub fn varying_word(&mut self) -> String {
        match self.random.below(4) {
            0 => "lane".into(),
            1 => format!("seed.{}", self.seed_lanes(1)),
            _ => self.value(&Type::UINT.into(), 0),
        }
    }

    pub fn seed_lanes(&mut self, count: u32) -> String {
        (0..count).map(|_| self.random.pick(&['x', 'y', 'z', 'w'])).collect()
    }

    fn part_of_value(&mut self, ty: &Ty) -> Option<String> {
        let wholes = Vec::from_iter(self.values.iter().filter(|it| it.ty.holds(ty)).cloned());
        let whole = (!wholes.is_empty()).then(|| self.random.pick(&wholes))?;
        let steps = self.steps(whole.ty, ty);
        Some(if steps.is_empty() { whole.word } else { self.define(ty, vec![whole.word + &steps]) })
    }

    fn loaded(&mut self, ty: &Ty) -> Option<String> {
        let place =
            self.guest_place(ty, Use::Read).or_else(|| self.existing_place(ty, Use::Read))?;
        Some(self.define(ty, vec![place]))
    }

    /// From the invocation's own words.
    fn seeded(&mut self, ty: &Ty) -> String {
        let Some(vector) = ty.numeric().filter(|ty| !ty.is_matrix()) else {
            return self.constructed(ty, 0);
        };
        let words = format!("seed.{}", self.seed_lanes(vector.rows()));
        let expression = match scalar_of(vector) {
            Scalar::Bool => format!("convert({words} & {}):{ty}", 1 << self.random.below(8)),
            _ if vector.is_float() && vector.is_scalar() && self.random.one_in(4) => {
                let bits = self.random.pick(&EDGE_FLOATS)[vector.bits().ilog2() as usize - 4];
                format!("select(({words} & 2) == 0, {bits:#x}:{ty}, 1.5:{ty})")
            }
            _ if vector.is_float() => format!("convert({words} & 15):{ty} * 0.25 - 1.25"),
            _ if vector.bits() == 64 => {
                format!("convert({words}):{ty} * {}", splat(vector, "0x1234567000000003"))
            }
            _ => format!("convert({words}):{ty}"),
        };
        self.define(ty, vec![expression])
    }

    fn constructed(&mut self, ty: &Ty, depth: u32) -> String {
        let parts = match ty.numeric().filter(|ty| ty.is_vector() && self.random.one_in(2)) {
            Some(vector) => {
                let first = 1 + self.random.below(vector.rows() as usize - 1) as u32;
                let rest = [vector.rows() - first].into_iter().filter(|_| first > 1);
                Vec::from_iter([first].into_iter().chain(rest).map(|n| vector.with_rows(n).into()))
            }
            None => Vec::from_iter(ty.parts()),
        };
        let is_sparse = parts.len() > 2 && ty.numeric().is_none_or(Type::is_matrix);
        let parts = parts.iter().map(|part| match is_sparse && self.random.one_in(2) {
            true => self.literal(part),
            false => self.value(part, depth),
        });
        let parts = Vec::from_iter(parts).join(", ");
        self.define(ty, vec![format!("construct({parts}):{ty}")])
    }

    pub fn computed(&mut self, ty: &Ty, depth: u32) -> String {
        self.budget -= 1;
        let depth = depth - 1;
        if let Some(result) = self.random.one_in(3).then(|| self.result_of_call(ty)).flatten() {
            return result;
        }
        match (self.random.below(16), ty.numeric()) {
            (0 | 1, _) => self.selected(ty, depth),
            (2 | 3, _) if ty.part_count() > 0 => self.constructed(ty, depth),
            (_, None) => self.constructed(ty, depth),
            (_, Some(matrix)) if matrix.is_matrix() => self.matrix(matrix, depth),
            (4 | 5, Some(vector)) => self.converted(vector, depth),
            (6, Some(vector)) => self.swizzled(vector, depth),
            (7 | 8, Some(floats)) if floats.is_float() => self.of_matrix(floats, depth),
            (_, Some(vector)) => self.row_with_result(vector, depth),
        }
    }

    fn selected(&mut self, ty: &Ty, depth: u32) -> String {
        let each = ty.numeric().filter(|ty| ty.is_vector() && self.random.one_in(2));
        let condition = each.map_or(Type::BOOL, |ty| ty.with_scalar(Scalar::Bool));
        let condition = self.value(&condition.into(), depth);
        let [yes, no] = [(); 2].map(|()| self.value(ty, depth));
        self.define(ty, vec![format!("select({condition}, {yes}, {no})")])
    }

    fn swizzled(&mut self, ty: Type, depth: u32) -> String {
        let rows = 2 + self.random.below(3);
        let vector = self.value(&ty.with_rows(rows as u32).into(), depth);
        let lanes = (0..ty.rows()).map(|_| self.random.pick(&['x', 'y', 'z', 'w'][..rows]));
        let expression = format!("swizzle({vector}, {})", String::from_iter(lanes));
        self.define(&ty.into(), vec![expression])
    }

    pub fn converted(&mut self, ty: Type, depth: u32) -> String {
        let (to, mut from) = (scalar_of(ty), self.scalar());
        let has_bits = to != Scalar::Bool && from != Scalar::Bool;
        let (operation, more) = match self.random.below(5) {
            0 if has_bits => {
                let fits = |it: &Scalar| it.bits() == to.bits() && ![to, Scalar::Bool].contains(it);
                from = self.random.pick(&Vec::from_iter(Scalar::ALL.into_iter().filter(fits)));
                ("bitcast", String::new())
            }
            1 | 2 if has_bits && to.is_float() => {
                ("convert_rounded", format!(", {}", self.random.pick(&ROUNDINGS)))
            }
            1 | 2 if has_bits && to.bits() >= 32 => {
                ("convert_saturated", format!(", {}", self.random.pick(&[8, 16, 32, to.bits()])))
            }
            _ => ("convert", String::new()),
        };
        let from = ty.with_scalar(from);
        let operand = self.value(&from.into(), depth);
        let tame = self.tamed(from, &operand, 1);
        let forms = [operand, tame].map(|it| format!("{operation}({it}{more}):{}", spelled(ty)));
        self.define(&ty.into(), forms.into())
    }

    pub fn matrix(&mut self, ty: Type, depth: u32) -> String {
        let (scalar, inner) = (scalar_of(ty), self.matrix_side());
        let sized = |columns, rows| Type::matrix(scalar, columns, rows);
        let (operation, operands) = match self.random.below(7) {
            5 if ty.rows() == ty.columns() => return self.inverted(ty),
            0 => ("transpose", vec![sized(ty.rows(), ty.columns())]),
            1 => ("outer_product", vec![sized(1, ty.rows()), sized(1, ty.columns())]),
            2 => ("product", vec![ty, sized(1, 1)]),
            3 => ("product", vec![sized(inner, ty.rows()), sized(ty.columns(), inner)]),
            4 => ("negate", vec![ty]),
            _ => return self.constructed(&ty.into(), depth),
        };
        self.linear(ty, operation, &operands, depth)
    }

    /// No inverse is exact, so this gives the matrix itself.
    fn inverted(&mut self, ty: Type) -> String {
        let matrix = self.value(&ty.into(), 0);
        self.store_apart(ty.component(), &format!("inverse({matrix})[0][1]"));
        matrix
    }

    pub fn of_matrix(&mut self, ty: Type, depth: u32) -> String {
        let (scalar, inner) = (scalar_of(ty), self.matrix_side());
        let sized = |columns, rows| Type::matrix(scalar, columns, rows);
        let (operation, operands) = match self.random.one_in(2) {
            _ if ty.is_scalar() => ("determinant", vec![sized(inner, inner)]),
            true => ("product", vec![sized(inner, ty.rows()), sized(1, inner)]),
            false => ("product", vec![sized(1, inner), sized(ty.rows(), inner)]),
        };
        self.linear(ty, operation, &operands, depth)
    }

    fn linear(&mut self, ty: Type, operation: &str, operands: &[Type], depth: u32) -> String {
        let bold = Vec::from_iter(operands.iter().map(|&ty| self.value(&ty.into(), depth)));
        let tame =
            Vec::from_iter(operands.iter().zip(&bold).map(|(&ty, it)| self.tamed(ty, it, 0)));
        let forms = [bold, tame].map(|args| format!("{operation}({})", args.join(", ")));
        self.define(&ty.into(), forms.into())
    }

    /// An expression that is small, has few digits, and rises with the operand's position. That
    /// is inside the domain of most operations.
    pub fn tamed(&mut self, ty: Type, value: &str, position: usize) -> String {
        let (name, offset) = (spelled(ty), position as f32 * 2.0 - 0.75);
        if ty.is_matrix() {
            let column = Type::vector(scalar_of(ty), ty.rows());
            let columns =
                (0..ty.columns()).map(|at| self.tamed(column, &format!("({value})[{at}]"), 0));
            format!("construct({}):{name}", Vec::from_iter(columns).join(", "))
        } else if ty.is_integer() && position > 0 {
            format!("(({value} & 3) + {})", 4 * position)
        } else if !ty.is_float() {
            value.into()
        } else if self.random.one_in(2) {
            format!("(trunc(clamp({value}, -2.0, 5.0)) * 0.25 + {:?})", offset + 0.5)
        } else {
            format!("(convert(seed.{} & 7):{name} * 0.25 + {offset:?})", self.seed_lanes(ty.rows()))
        }
    }

    /// One word that depends on all of a vector's bits. If it must be exact, it may depend on fewer.
    pub fn word_of(&mut self, mut ty: Type, mut value: String, must_be_exact: bool) -> String {
        let mut step = |ty: Type, forms: Vec<String>| match must_be_exact {
            true => self.define(&ty.into(), forms),
            false => format!("({})", forms[0]),
        };
        if ty.is_float() {
            let (zero, bits) = (splat(ty, 0), ty.with_scalar(scalar_of(ty).with_sign(false)));
            let cast = format!("bitcast({value}):{}", spelled(bits));
            // A zero's sign is open.
            let signless = format!(
                "bitcast(select({value} == {zero}, {}, {value})):{}",
                splat(ty, 7),
                spelled(bits)
            );
            (value, ty) = (step(bits, vec![cast, signless]), bits);
        }
        let words = ty.with_scalar(Scalar::U32);
        if ty.bits() == 64 {
            value = format!("({value} + ({value} >> {}))", splat(words, 32));
        }
        if ty != words {
            value = step(words, vec![format!("convert({value}):{}", spelled(words))]);
        }
        if ty.is_scalar() {
            return value;
        }
        let terms = (0..ty.rows()).map(|lane| format!("({value})[{lane}] * {}", 2 * lane + 3));
        format!("({})", Vec::from_iter(terms).join(" + "))
    }
}
