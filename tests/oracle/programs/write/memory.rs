//! Variables, buffers and a guest's registers, and the places in them.

use super::types::{Ty, spelled};
use super::{LANES, SEEDS, Writer};
use crate::ir::{Scalar, Type};

/// A place that only this invocation writes.
#[derive(Clone)]
pub struct Root {
    pub path: String,
    pub ty: Ty,
    pub is_global: bool,
    pub is_writable: bool,
    pub takes_atomics: bool,
}

/// What a place is needed for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    Atomic,
}

impl Root {
    pub fn local(path: String, ty: Ty, most: Use) -> Self {
        let (is_writable, takes_atomics) = (most != Use::Read, most == Use::Atomic);
        Self { path, ty, is_global: false, is_writable, takes_atomics }
    }

    fn allows(&self, purpose: Use) -> bool {
        [true, self.is_writable, self.takes_atomics][purpose as usize]
    }
}

const REGISTERS: [(&str, usize); 4] = [("r0", 4), ("r1", 4), ("r2", 2), ("r3", 1)];
/// Every host has eight storage buffers.
const LAST_SLOT: u32 = 7;

impl Writer {
    fn add_global(&mut self, path: String, ty: Ty, most: Use) -> Root {
        let root = Root { is_global: true, ..Root::local(path, ty, most) };
        self.roots.push(root.clone());
        root
    }

    pub fn declare_memory(&mut self) {
        self.declare("input lane: u32 builtin(gl_LocalInvocationIndex)".into());
        self.declare(format!("uniform_buffer seeds: u32x4[{LANES}] binding({SEEDS})"));
        self.declare(format!("storage_buffer results: u32[{}] binding(1)", 4 * LANES));
        self.declare("private digest: u32 = 1".into());
        self.declare("private seed: u32x4".into());
        self.prologue.push(vec!["seed = seeds[lane]".into()]);
        self.add_global("seed".into(), Type::UVEC4.into(), Use::Write);
        if self.is_guest {
            self.declare("register r0.xyzw, r1.xyzw, r2.xy, r3".into());
            self.declare("memory constant(3) size(64)".into());
            self.prologue.extend(["r0 = seed", "r2 = seed.wy"].map(|it| vec![it.into()]));
            self.next_slot += 1;
        }
        if self.random.one_in(3) {
            let members = vec![self.stored_type(), self.stored_type()];
            let (block, name) = (self.declare_struct(members), self.name());
            let layout = self.layout(&block);
            self.declare(format!("uniform_buffer {name}: {block} binding(2) layout({layout})"));
            self.add_global(name, block, Use::Read);
        }
        for _ in 0..self.random.pick(&[0, 1, 1, 2, 3]) {
            match self.random.below(7) {
                0..3 => {
                    let ty = self.stored_type();
                    self.buffer(ty);
                }
                3 => {
                    let ty = self.any_type();
                    self.shared(ty);
                }
                4 => self.constant(),
                _ => {
                    let (ty, name) = (self.any_type(), self.name());
                    let literal = self.literal(&ty);
                    self.declare(format!("private {name}: {ty} = {literal}"));
                    self.add_global(name, ty, Use::Write);
                }
            }
        }
    }

    fn constant(&mut self) {
        let (mut ty, name) = (self.any_type(), self.name());
        let mut value = self.literal(&ty);
        if self.random.one_in(2) {
            ty = Type::vector(self.scalar(), 1).into();
            let default = self.literal(&ty);
            value = format!("specialization({}, {default})", self.tags);
            if ty.numeric().is_some_and(Type::is_integer) && self.random.one_in(2) {
                let (operand, operator) = (self.name(), self.random.pick(&["+", "-", "*", "^"]));
                self.declare(format!("const {operand}: {ty} = {value}"));
                value = format!("{operand} {operator} {}", self.literal(&ty));
            }
        }
        self.declare(format!("const {name}: {ty} = {value}"));
        self.values.push(super::Named { word: name, ty, is_used: true });
    }

    /// A block with an element for each invocation, after a member that all of them read.
    fn buffer(&mut self, ty: Ty) -> Root {
        if self.next_slot > LAST_SLOT {
            return self.shared(ty);
        }
        let (head, items) = (self.stored_type(), Ty::Array(ty.clone().into(), LANES));
        let [block, first, second, name] = [(); 4].map(|()| self.name());
        let whole = Ty::Struct((block.clone(), vec![head.clone(), items.clone()]).into());
        let (layout, mut items) = (self.layout(&whole), items.to_string());
        if self.random.one_in(3) {
            items = items.replacen(&format!("[{LANES}]"), "[]", 1);
            let length = format!("digest = digest + bitcast(array_length({name}[1])):u32");
            self.prologue.push(vec![length]);
        }
        let qualifier = self.random.pick(&["", "", "", "coherent", "volatile", "restrict"]);
        self.declare(format!("struct {block} {{ {first}: {head}, {second}: {items} }}"));
        let slot = self.next_slot;
        self.declare(format!(
            "storage_buffer {name}: {block} binding({slot}) layout({layout}) {qualifier}"
        ));
        self.next_slot += 1;
        self.add_global(format!("{name}[0]"), head, Use::Read);
        self.add_global(format!("{name}[1][lane]"), ty, Use::Atomic)
    }

    pub fn shared(&mut self, ty: Ty) -> Root {
        let (name, literal) = (self.name(), self.literal(&ty));
        self.declare(format!("shared {name}: {}", Ty::Array(ty.clone().into(), LANES)));
        self.prologue.push(vec![format!("{name}[lane] = {literal}")]);
        self.add_global(format!("{name}[lane]"), ty, Use::Atomic)
    }

    pub fn variable(&mut self, ty: Ty) -> Root {
        let (value, name) = (self.value(&ty, 1), self.value_name());
        self.line(format!("var {name}: {ty} = {value}"));
        self.roots.push(Root::local(name, ty, Use::Write));
        self.roots[self.roots.len() - 1].clone()
    }

    /// The steps from a value or a place to a part of the wanted type.
    pub fn steps(&mut self, mut ty: Ty, wanted: &Ty) -> String {
        let mut steps = String::new();
        while ty != *wanted {
            let count = ty.part_count();
            let choices = Vec::from_iter((0..count).filter(|&index| ty.part(index).holds(wanted)));
            let index = self.random.pick(&choices);
            steps += &match self.random.below(8) {
                0..3 if matches!(ty, Ty::Struct(_)) => format!("[{index}]"),
                0 | 1 => format!("[{} % {count}]", self.varying_word()),
                2 => format!("[bitcast({} % {count}):i32]", self.varying_word()),
                _ => format!("[{index}]"),
            };
            ty = ty.part(index);
        }
        steps
    }

    pub fn existing_place(&mut self, ty: &Ty, purpose: Use) -> Option<String> {
        let fits = |root: &&Root| root.allows(purpose) && root.ty.holds(ty);
        let roots = Vec::from_iter(self.roots.iter().filter(fits).cloned());
        let root = (!roots.is_empty()).then(|| self.random.pick(&roots))?;
        Some(root.path + &self.steps(root.ty, ty))
    }

    /// It is declared if there is none.
    pub fn place(&mut self, ty: &Ty, purpose: Use) -> String {
        self.existing_place(ty, purpose).unwrap_or_else(|| match purpose {
            Use::Atomic if self.random.one_in(3) => self.shared(ty.clone()).path,
            Use::Atomic => self.buffer(ty.clone()).path,
            _ => self.variable(ty.clone()).path,
        })
    }

    /// Some of a guest's registers or bytes, most times that they can have the type.
    pub fn guest_place(&mut self, ty: &Ty, purpose: Use) -> Option<String> {
        let ty = ty.numeric().filter(|ty| self.is_guest && !ty.is_matrix() && ty.bits() >= 32)?;
        let (name, size) = self.random.pick(&REGISTERS);
        let (rows, is_truth) = (ty.rows() as usize, ty.scalar() == Some(Scalar::Bool));
        if purpose != Use::Atomic && ty.bits() == 32 && rows <= size && !self.random.one_in(5) {
            let mut letters = Vec::from_iter("xyzw"[..size].chars());
            let lanes = (0..rows).map(|_| letters.remove(self.random.below(letters.len())));
            return Some(format!("{name}.{}:{}", String::from_iter(lanes), spelled(ty)));
        }
        let bytes = ty.bits() / 8 * ty.rows();
        if is_truth || bytes > 16 || self.random.one_in(2) {
            return None;
        }
        let (mut name, mut align) = (spelled(ty), ty.bits() / 8);
        if purpose != Use::Atomic && ty.is_integer() && bytes == 4 && self.random.one_in(3) {
            align = self.random.pick(&[1, 2]);
            name = format!("{}{}", &name[..1], 8 * align);
        }
        let offset = match self.random.one_in(2) {
            true => format!("({} & {})", self.varying_word(), 16 - align),
            false => (self.random.below(16) as u32 & !(align - 1)).to_string(),
        };
        Some(match purpose == Use::Read && self.random.one_in(3) {
            true => format!("bytes(constant, 3, {offset}):{name}"),
            false => format!("bytes(storage, 0, lane * 32 + {offset}):{name}"),
        })
    }

    pub fn assignment(&mut self) {
        let ty = if self.is_guest && !self.random.one_in(3) {
            let scalar = self.random.pick(&[Scalar::U32, Scalar::I32, Scalar::F32, Scalar::Bool]);
            Type::vector(scalar, self.rows()).into()
        } else {
            self.any_type()
        };
        if let Some(place) = self.guest_place(&ty, Use::Write) {
            let value = self.value(&ty, 2);
            return self.line(format!("{place} = {value}"));
        }
        let mut place = self.place(&ty, Use::Write);
        let value = match ty.numeric().filter(|ty| !ty.is_matrix()) {
            Some(vector) if vector.rows() > 2 && self.random.one_in(2) => {
                place += self.random.pick(&[".xy", ".zx", ".yz"]);
                self.value(&vector.with_rows(2).into(), 2)
            }
            // What the printer turns into `+=` and its like.
            Some(numbers) if !ty.has_bools() && self.random.one_in(3) => {
                let operators: &[&str] =
                    if numbers.is_float() { &["+", "-", "*"] } else { &["+", "-", "*", "^", "|"] };
                let (operator, old) =
                    (self.random.pick(operators), self.define(&ty, vec![place.clone()]));
                let operand = self.value(&ty, 1);
                self.define(&ty, vec![format!("{old} {operator} {operand}"), operand])
            }
            _ => self.value(&ty, 2),
        };
        self.line(format!("{place} = {value}"));
    }

    /// Its indices are computed now, and used later.
    pub fn reference(&mut self) {
        let (ty, name) = (self.any_type(), self.value_name());
        let place = self.place(&ty, Use::Write);
        self.line(format!("ref {name} = {place}"));
        self.roots.push(Root::local(name, ty, Use::Write));
    }

    /// Storage buffers are compared whole.
    pub fn observe_memory(&mut self) {
        for root in self.roots.clone() {
            if root.is_writable && !root.path.ends_with("[1][lane]") {
                self.observe(&root.ty, &root.path);
            }
        }
        for (name, size) in REGISTERS {
            if self.is_guest && !self.random.one_in(4) {
                self.observe(&Type::UINT.with_rows(size as u32).into(), name);
            }
        }
    }
}
