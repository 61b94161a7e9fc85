//! Decides how a function reads, in side tables: which values fold into expressions, where
//! variables are declared, which form each loop takes, and what everything is called.

mod declarations;
mod folding;
mod forms;
mod naming;
mod sizes;
mod slots;

pub(super) use declarations::LARGEST_ZEROED;

use super::names::Names;
use crate::error::Result;
use crate::host::{Host, Quirk};
use crate::ir::{FunctionId, Length, Module, Table, Type, Usage, Value};

/// How a value appears where it is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Form {
    /// As its expression.
    #[default]
    Folded,
    /// It has a statement of its own, and a name if it is used.
    Stated,
    /// As the variable that it is stored to, which holds it for as long as it is needed.
    Stored(Value),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The instruction as it is. A named value is assigned.
    Plain,
    /// A value with its declaration.
    Define,
    /// A store that also declares its variable.
    Initialize,
    /// A variable alone.
    Declare { zeroed: bool },
    /// An `Else` that holds only the `If` after it.
    ElseIf,
    /// A `Case` whose declarations need braces.
    BracedCase,
    /// A `Loop` or its `End`, with the index of the header.
    Loop(usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Statement {
    pub value: Value,
    pub kind: Kind,
    /// It is printed as part of another, or not at all.
    pub is_hidden: bool,
    /// For an opener, its `End`.
    end: usize,
}

impl Statement {
    fn new(value: Value, kind: Kind) -> Self {
        Self { value, kind, is_hidden: false, end: 0 }
    }
}

/// The statements that a loop takes into its first or last line, by index.
#[derive(Debug, Clone, Default)]
pub(super) struct LoopHeader {
    pub init: Option<usize>,
    /// An `If` that only breaks, at the start of the body or at its end.
    pub test_before: Option<usize>,
    pub test_after: Option<usize>,
    pub steps: std::ops::Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Planner {
    pub statements: Vec<Statement>,
    pub loops: Vec<LoopHeader>,
    /// A Boolean is not copied as `a = b`, but as `a = b ? true : false`. Only the plan knows which
    /// values become copies.
    pub selects_copied_booleans: bool,
    is_for_glslang: bool,
    slots: Table<slots::Slot>,
    open_loops: Vec<(u32, u32)>,
    /// Where the innermost of those starts, or 0.
    loop_start: u32,
    declarations: declarations::Scratch,
    stack: Vec<usize>,
}

impl Planner {
    pub fn adapt_to(&mut self, host: &Host) {
        self.selects_copied_booleans = host.suffers(Quirk::MiscompilesBooleanCopies);
        self.is_for_glslang = host.is_vulkan();
    }

    /// The type's constructor takes its one element as `(0, row)`, which is not folded. glslang 12
    /// folds that of an array of matrices as if it made one matrix.
    pub fn hides_row(&self, m: &Module, ty: Type) -> bool {
        let is_lone_row = |(row, length): (Type, Length)| {
            length.count() == Some(1) && m.as_array(row).is_some() && m.innermost(row).is_matrix()
        };
        self.is_for_glslang && m.as_array(ty).is_some_and(is_lone_row)
    }

    pub fn reset(&mut self, m: &Module) {
        self.slots.reset(m.insts.len());
        self.declarations.reset(m);
    }

    #[inline]
    pub fn form(&self, value: Value) -> Form {
        self.slots[value].form
    }

    /// The store's value goes by the name of its variable from here on.
    pub fn is_first_store(&self, store: Value) -> bool {
        self.slots[store].names_value
    }

    pub fn plan(
        &mut self,
        m: &Module,
        usage: &Usage,
        function: FunctionId,
        names: &mut Names,
    ) -> Result<()> {
        self.fold(m, usage, function);
        let nesting = self.list_statements(m, usage, function)?;
        self.loops.clear();
        if nesting > 0 {
            self.choose_forms(m);
        }
        self.name_locals(m, function, names);
        Ok(())
    }
}
