//! Making a [`Module`] from a guest's instructions.
//!
//! A front end decodes its instructions one by one and says what each does. It need not know the
//! types of registers or the shape of the control flow, and declares what it uses as it meets it.
//!
//! ```
//! use glslgen::builder::{Builder, Type};
//! use glslgen::{Options, Request, Stage, Translator};
//!
//! let b = Builder::new(Stage::Fragment);
//! let (r0, done) = (b.register(), b.label());
//! b.set(r0, b.input(0, Type::FLOAT));
//! b.jump_if(b.less(r0, 0.5), done);
//! b.set(r0, b.mul(r0, b.constant_memory(0, 16, Type::FLOAT)));
//! b.place(done);
//! b.set(b.output(0, Type::FLOAT), r0);
//!
//! let module = b.finish()?;
//! let shader = Translator::new(Options::default()).emit(&module, &Request::new())?;
//! assert!(shader.glsl().contains("v0 *= c0.row1;"));
//! # Ok::<(), glslgen::Error>(())
//! ```

mod arithmetic;
mod blocks;
mod control;
mod conversions;
mod far_uses;
pub(crate) mod flow;
mod functions;
mod handles;
mod helpers;
mod interface;
mod memory;
pub(crate) mod nesting;
mod operands;
mod registers;
mod signatures;
mod stages;
mod tags;
mod textures;
mod types;
mod variables;
mod warps;

use std::cell::RefCell;
use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

pub use arithmetic::{FloatMode, Sum};
pub use blocks::{Block, Layout, Member};
pub use functions::Parameter;
pub use handles::{Function, Label, Operand, Place, Register, Texture, Value, Variable};
pub use helpers::Helpers;
pub use interface::{Builtin, Location};
pub use memory::Atomic;
pub use signatures::DepthChange;
pub use textures::{Sampling, Source};
pub use types::Type;
pub use warps::{LaneMask, Shuffle, Shuffled};

use crate::error::{PositionUnit, Result};
use crate::ir::validate::CallOrder;
use crate::ir::{self, Dialect, Entry, FunctionId};
use crate::limits::{Allowance, INSTRUCTION_BYTES};
use crate::{Error, Module, ShaderLimits, Stage, passes};

/// Builds one shader.
///
/// Its methods take `&self`, so calls can nest: `b.add(b.mul(x, y), z)`. None of them fails or
/// panics. The first misuse is kept, with the method's name and the [position](Self::at), later
/// calls do nothing, and [`finish`](Self::finish) returns it.
pub struct Builder(RefCell<State>);

pub(crate) type Parts = (ir::Module, nesting::Nesting);

struct State {
    m: ir::Module,
    /// Tells this builder's handles from another's.
    id: u32,
    stage: Stage,
    mode: FloatMode,
    /// The function being built, and those that it has interrupted.
    body: functions::Body,
    interrupted: Vec<functions::Body>,
    spare: Vec<functions::Body>,
    /// The code of the functions that have ended.
    finished_code: Vec<ir::Value>,
    definitions: Vec<functions::Definition>,
    labels: Vec<control::LabelState>,
    registers: registers::Registers,
    textures: textures::Declared,
    error: Option<Error>,
}

impl Builder {
    /// Starts the entry point of a stage.
    pub fn new(stage: Stage) -> Self {
        Self::with_limits(stage, ShaderLimits::default())
    }

    /// The same, with other limits than the default ones. The translator that emits the module
    /// applies those of its own [options](crate::Options::limits).
    pub fn with_limits(stage: Stage, limits: ShaderLimits) -> Self {
        Self::within(stage, Allowance::while_building(limits), Default::default())
    }

    /// It builds in the memory of `parts`, which `finish_parts` gives back.
    pub(crate) fn within(stage: Stage, allowance: Allowance, parts: Parts) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        let (mut m, mut nesting) = parts;
        nesting.flow.begin_module(&mut m, allowance);
        (m.dialect, m.position_unit) = (Dialect::Guest, PositionUnit::Address);
        let name = m.add_name("main");
        let function = m.add_function(name, ir::Type::VOID, &[]);
        m.entries.push(Entry { name, stage, function, ..Entry::default() });
        let builder = Self(RefCell::new(State {
            m,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            stage,
            mode: FloatMode::default(),
            body: functions::Body::new(function, nesting),
            interrupted: Vec::new(),
            spare: Vec::new(),
            finished_code: Vec::new(),
            definitions: vec![functions::Definition::Begun],
            labels: Vec::new(),
            registers: registers::Registers::default(),
            textures: textures::Declared::default(),
            error: None,
        }));
        builder.act("new", |s| s.body.nesting.begin_function(&s.m));
        builder
    }

    /// Says where in the guest's code the calls from here on come from. Errors and
    /// [`Shader::source_position`](crate::Shader::source_position) give it back.
    pub fn at(&self, position: u32) {
        self.0.borrow_mut().m.position = position.saturating_add(1);
    }

    /// The first misuse so far, for a front end that wants to stop early.
    pub fn error(&self) -> Option<Error> {
        self.0.borrow().error.clone()
    }

    /// Ends the entry point. Jumps become statements and registers become values; constants are
    /// folded, dead code is dropped, and handles and addresses are traced.
    pub fn finish(self) -> Result<Module, Error> {
        let (mut ir, mut nesting) = self.finish_parts()?;
        passes::prepare(&mut ir, &mut nesting, &mut Default::default())
            .map_err(|error| error.counted_in(PositionUnit::Address))?;
        Ok(Module::built(ir))
    }

    /// The module before any clean-up.
    #[cfg(test)]
    pub(crate) fn finish_as_built(self) -> Result<ir::Module> {
        self.finish_parts().map(|parts| parts.0)
    }

    pub(crate) fn finish_parts(self) -> Result<Parts> {
        self.act("finish", State::finish);
        let state = self.0.into_inner();
        state.error.map_or(Ok((state.m, state.body.nesting)), Err)
    }

    /// Runs one call. After a misuse it gives a handle that is never looked at.
    #[inline]
    fn run<T: handles::Blank>(&self, call: &str, work: impl FnOnce(&mut State) -> Result<T>) -> T {
        let state = &mut *self.0.borrow_mut();
        if state.error.is_none() {
            match work(state).and_then(|result| state.m.check_size().map(|()| result)) {
                Ok(result) => {
                    state.body.far_uses.name_latest(call);
                    return result;
                }
                Err(error) => state.error = Some(error.in_call(call, state.m.position)),
            }
        }
        T::BLANK
    }

    #[inline]
    fn act<T>(&self, call: &str, work: impl FnOnce(&mut State) -> Result<T>) {
        self.run(call, |s| work(s).map(drop))
    }

    /// A call after which the registers may hold what another path has put there.
    #[inline]
    fn join<T>(&self, call: &str, work: impl FnOnce(&mut State) -> Result<T>) {
        self.act(call, |s| work(s).map(|_| s.registers.forget()))
    }

    #[inline]
    fn compute(&self, call: &str, work: impl FnOnce(&mut State) -> Result<ir::Value>) -> Value {
        self.run(call, |s| work(s).map(|inst| Value(s.handle(inst))))
    }

    #[inline]
    fn locate(&self, call: &str, work: impl FnOnce(&mut State) -> Result<ir::Value>) -> Variable {
        self.run(call, |s| work(s).map(|inst| Variable(s.handle(inst))))
    }
}

impl State {
    fn finish(&mut self) -> Result<()> {
        self.check_all_ended()?;
        let Allowance { limits, input_bytes, .. } = self.m.allowance;
        if input_bytes == usize::MAX {
            let items = self.m.insts.len() + self.m.members.len() + self.m.operands.len() / 4;
            let helpers: usize = self.m.helper_files().map(|file| file.source.len()).sum();
            let size = INSTRUCTION_BYTES * items + self.m.strings.len() + helpers;
            self.m.allowance = Allowance::new(limits, size);
        }
        self.end_body()?;
        self.m.code.clone_from(&self.finished_code);
        self.check_definitions()?;
        let m = &mut self.m;
        let varyings = m.globals.iter().filter(|global| global.storage.is_varying());
        let interface = Vec::from_iter(varyings.map(|global| global.value));
        m.entries[0].interface = m.add_list(&interface);
        m.position = 0;
        m.declare_passed()?;
        CallOrder::default().update(m)
    }

    fn function(&self) -> FunctionId {
        self.body.function
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("stage", &self.0.borrow().stage).finish_non_exhaustive()
    }
}
