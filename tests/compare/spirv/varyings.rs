//! The inputs and outputs of a module's first entry point.

use ::spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::{Module, Number, Variable, text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// With the component.
    Location(u32, u32),
    BuiltIn(BuiltIn),
}

#[derive(Clone, Copy, Debug)]
pub struct Varying {
    pub place: Place,
    pub number: Number,
    pub bits: u32,
    pub rows: u32,
    pub columns: u32,
    /// `None` unless it is an array.
    pub length: Option<u32>,
}

pub(super) struct Declared {
    pub varying: Varying,
    pub variable: Variable,
    pub member: Option<u32>,
    pub is_used: bool,
}

impl Varying {
    /// Where each of its numbers is, in the order of memory. A built-in's are numbered.
    pub fn cells(self) -> impl Iterator<Item = (Place, u32)> {
        (0..self.rows * self.columns * self.length.unwrap_or(1)).map(move |index| {
            match self.place {
                Place::Location(first, component) => {
                    (Place::Location(first + index / self.rows, component + index % self.rows), 0)
                }
                built_in => (built_in, index),
            }
        })
    }
}

impl Module {
    /// All that are declared.
    pub fn inputs(&self) -> Vec<Varying> {
        self.varyings(StorageClass::Input).iter().map(|it| it.varying).collect()
    }

    /// Those that the code names.
    pub fn outputs(&self) -> Vec<Varying> {
        let all = self.varyings(StorageClass::Output);
        all.iter().filter(|it| it.is_used).map(|it| it.varying).collect()
    }

    pub(super) fn varyings(&self, class: StorageClass) -> Vec<Declared> {
        let entry = &self.entry_point()[2..];
        let interface = &entry[text(entry).len() / 4 + 1..];
        let mut all = Vec::new();
        for variable in
            self.variables().filter(|it| it.class == class && interface.contains(&it.id))
        {
            let (place, is_used) =
                (self.place(variable.id, None), self.used.contains(&variable.id));
            let (Op::TypeStruct, [_, members @ ..]) = self.definition(variable.ty) else {
                let varying = self.varying(variable.ty, place.expect("a varying has no location"));
                all.push(Declared { varying, variable, member: None, is_used });
                continue;
            };
            let mut next = place;
            for (member, ty) in (0..).zip(members) {
                let place = self.place(variable.ty, Some(member)).or(next);
                let varying = self.varying(*ty, place.expect("a member has no location"));
                if let Some((Place::Location(last, _), _)) = varying.cells().last() {
                    next = Some(Place::Location(last + 1, 0));
                }
                let is_whole = matches!(varying.place, Place::Location(..));
                let is_used = is_used && (is_whole || self.names_member(variable.id, member));
                all.push(Declared { varying, variable, member: Some(member), is_used });
            }
        }
        all
    }

    fn names_member(&self, variable: u32, member: u32) -> bool {
        let mut chains = self.all(Op::AccessChain).chain(self.all(Op::InBoundsAccessChain));
        chains.any(|it| it[2] == variable && self.constant(it[3]) == Some(member))
    }

    fn place(&self, id: u32, member: Option<u32>) -> Option<Place> {
        let of = |decoration| self.decoration(id, member, decoration);
        Some(match of(Decoration::BuiltIn) {
            Some(built_in) => Place::BuiltIn(BuiltIn::from_u32(built_in).unwrap()),
            None => {
                Place::Location(of(Decoration::Location)?, of(Decoration::Component).unwrap_or(0))
            }
        })
    }

    fn varying(&self, ty: u32, place: Place) -> Varying {
        let (ty, length) = match self.definition(ty) {
            (Op::TypeArray, [_, element, length]) => (*element, self.constant(*length)),
            _ => (ty, None),
        };
        // What is no number, such as `FrontFacing`, has no bits.
        let (number, bits) = self.scalar(ty).unwrap_or((Number::Uint, 0));
        let (rows, columns) = self.extent(ty);
        Varying { place, number, bits, rows, columns, length }
    }
}
