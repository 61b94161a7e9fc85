//! Writes a random compute shader as text IR.
//!
//! Each invocation has memory of its own, indices are in range and loops are counted, so every
//! draft ends and has no race. All values and variables flow into a digest, which is stored.

mod control;
mod functions;
mod memory;
mod names;
mod rows;
mod types;
mod values;

pub use rows::drawn_rows;

use crate::ir::{Op, Scalar, Type};
use crate::oracle::random::Random;
use control::Construct;
use functions::Function;
use memory::Root;
use types::Ty;

pub const LANES: u32 = 4;
/// The slot of the uniform buffer that holds the only words which are not also plain floats.
pub const SEEDS: u32 = 0;

/// The forms of one line, from the boldest to one that is exact whatever its operands are.
pub type Line = Vec<String>;

#[derive(Clone)]
struct Named {
    word: String,
    ty: Ty,
    is_used: bool,
}

struct Writer {
    random: Random,
    is_guest: bool,
    has_awkward_names: bool,
    has_jumps: bool,
    /// Most programs are small, since a driver's time grows with the size.
    scale: i32,
    palette: Vec<Scalar>,
    given_names: Vec<String>,
    /// Those in the program so far, whose GLSL names are the most awkward of all.
    drawn_rows: Vec<Op>,
    tags: u32,
    next_slot: u32,
    /// How many more operations may be drawn.
    budget: i32,
    declarations: Vec<Line>,
    /// What `main` starts with.
    prologue: Vec<Line>,
    code: Vec<Line>,
    functions: Vec<Function>,
    /// What is in scope.
    values: Vec<Named>,
    roots: Vec<Root>,
    open: Vec<Construct>,
    /// The result of the function that is being written, unless that is `main`.
    returns: Option<Option<Ty>>,
}

/// It has the `featured` row, and others at random.
pub fn draft(seed: u64, featured: Op) -> Vec<Line> {
    let mut random = Random::new(seed);
    let mut palette = vec![Scalar::U32, Scalar::U32, Scalar::I32, Scalar::F32, Scalar::Bool];
    for _ in 0..random.below(3) {
        palette.extend([random.pick(&Scalar::ALL); 2]);
    }
    let writer = Writer {
        is_guest: random.one_in(3),
        has_awkward_names: random.one_in(2),
        has_jumps: random.one_in(3),
        scale: if random.one_in(16) { 3 } else { 1 },
        random,
        palette,
        given_names: Vec::new(),
        drawn_rows: vec![featured],
        tags: 0,
        next_slot: 3,
        budget: 0,
        declarations: Vec::new(),
        prologue: Vec::new(),
        code: Vec::new(),
        functions: Vec::new(),
        values: Vec::new(),
        roots: Vec::new(),
        open: Vec::new(),
        returns: None,
    };
    writer.program(featured)
}

impl Writer {
    fn program(mut self, featured: Op) -> Vec<Line> {
        let dialect = if self.is_guest {
            "guest"
        } else {
            self.random.pick(&["vulkan", "opengl", "unknown"])
        };
        self.declare(format!("dialect {dialect}"));
        self.declare_memory();
        for _ in 0..self.scaled(&[0, 0, 0, 1, 1, 2]) {
            self.function();
        }
        let functions = std::mem::take(&mut self.code);

        self.converged_start(featured);
        self.budget = self.scaled(&[1, 2, 4, 6]);
        self.scope(|writer| {
            while writer.budget > 0 {
                writer.statement();
            }
            writer.call_the_uncalled();
        });
        self.observe_memory();
        self.store_digest();

        let head = format!("entry compute main workgroup({LANES}) {{");
        let end = vec![vec!["}".into()]];
        [self.declarations, functions, vec![vec![head]], self.prologue, self.code, end].concat()
    }

    fn scaled(&mut self, counts: &[i32]) -> i32 {
        self.scale * self.random.pick(counts)
    }

    fn declare(&mut self, line: String) {
        self.declarations.push(vec![line]);
    }

    fn line(&mut self, line: impl Into<String>) {
        self.code.push(vec![line.into()]);
    }

    /// A new value that is one of the expressions, or else a literal.
    fn define(&mut self, ty: &Ty, mut expressions: Vec<String>) -> String {
        let word = self.value_name();
        expressions.push(self.literal(ty));
        self.code.push(expressions.iter().map(|it| format!("let {word}: {ty} = {it}")).collect());
        word
    }

    /// Leaves a value for later lines, or for the digest.
    fn keep(&mut self, ty: Ty, word: String) {
        self.values.push(Named { word, ty, is_used: false });
    }

    /// What nothing has used by the end goes into the digest.
    fn scope(&mut self, write: impl FnOnce(&mut Self)) {
        let (values, roots) = (self.values.len(), self.roots.len());
        write(self);
        for Named { word, ty, is_used } in self.values.split_off(values) {
            if !is_used {
                self.observe(&ty, &word);
            }
        }
        let (lasting, ending): (Vec<_>, Vec<_>) =
            self.roots.split_off(roots).into_iter().partition(|root| root.is_global);
        self.roots.extend(lasting);
        for root in ending.iter().filter(|root| root.is_writable) {
            self.observe(&root.ty, &root.path);
        }
    }

    /// Stirs some of a value or a place into the digest.
    fn observe(&mut self, ty: &Ty, path: &str) {
        for _ in 0..if ty.numeric().is_some() { 1 } else { 1 + self.random.below(2) } {
            let (mut ty, mut path) = (ty.clone(), path.to_string());
            while ty.numeric().is_none_or(Type::is_matrix) {
                let index = self.random.below(ty.part_count() as usize) as u32;
                path += &match matches!(ty, Ty::Struct(_)) || !self.random.one_in(4) {
                    true => format!("[{index}]"),
                    false => format!("[lane % {}]", ty.part_count()),
                };
                ty = ty.part(index);
            }
            let value = if path.starts_with('$') && !path.contains('[') {
                path
            } else {
                self.define(&ty, vec![path])
            };
            let word = self.word_of(ty.numeric().unwrap(), value, true);
            self.line(format!("digest = digest * 31 + {word}"));
        }
    }

    fn store_digest(&mut self) {
        self.line("results[lane * 4] = digest");
    }
}
