//! Runs one module in the interpreter before and after the passes, and on both drivers.
//!
//! ```ignore
//! fn sums() -> Vec<Case> {
//!     vec![Case::text(SOURCE).uniform(0, &[1u32, 2]).storage(0, &[0u32]).expect(0, &[3u32])]
//! }
//! register!(sums); // A test for each function, and `GROUPS` for `rows::registry`.
//! ```
//!
//! A case that need not count towards the table's rows can just be `check`ed. Buffers without
//! expected words must still be the same everywhere, as far as the interpreter finds them exact.

mod check;
mod drive;
mod interpreted;
mod live;
mod observed;

use std::rc::Rc;

pub(crate) use check::Translation;
pub(crate) use live::live_rows;
pub(crate) use observed::{Observed, Sink, Want};

use crate::harness::{Job, Plain, Resource, bytes, wants_hardware};
use crate::ir::interpret::{Class, Key, Wires};
use crate::support::Spirv;
use crate::{Host, Module, Options, Request, Target, Translator, ir};

/// The lanes of a subgroup on the device that the harness uses.
pub(crate) fn driver_subgroup_size() -> u32 {
    if wants_hardware() { 32 } else { 8 }
}

/// Where the text for one target can run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Venue {
    /// On Mesa, and on a GPU when the harness has one.
    Mesa,
    /// On NVIDIA, for this reason. Without a GPU it is compiled by glslang.
    Nvidia(&'static str),
    /// Nowhere, for this reason. It is compiled by glslang.
    CompiledOnly(&'static str),
    /// Not even glslang has it, for this reason. It is translated and interpreted.
    TranslatedOnly(&'static str),
    /// In the interpreter alone. It counts for no row.
    Interpreter,
    /// The case is not for this target.
    Absent,
}

/// Functions that make cases, with their names.
pub(crate) type Groups = &'static [(&'static str, fn() -> Vec<Case>)];

/// Declares `GROUPS`, and for each function a test that checks its cases.
macro_rules! register {
    ($($group:ident),* $(,)?) => {
        pub(crate) const GROUPS: $crate::oracle::kit::Groups =
            &[$((concat!(module_path!(), "::", stringify!($group)), $group)),*];

        mod run {
            $(#[test]
            fn $group() {
                $crate::oracle::kit::check_all(&super::$group());
            })*
        }
    };
}
pub(crate) use register;

pub(crate) fn check_all(cases: &[Case]) {
    assert!(!cases.is_empty(), "a group without cases");
    cases.iter().for_each(Case::check);
}

type Configure = Rc<dyn Fn(&mut Options)>;
type Verify = Rc<dyn Fn(&Observed)>;

#[derive(Clone)]
pub(crate) struct Case {
    pub name: String,
    /// The stage that is under test and is interpreted, then the pipeline's others.
    modules: Vec<Module>,
    /// The first stage before its registers were cleaned up.
    raw: Option<ir::Module>,
    job: Job,
    resources: Vec<(Key, Resource)>,
    wanted: Vec<(Sink, Vec<Want>)>,
    verifiers: Vec<Verify>,
    configure: Vec<Configure>,
    request: Request,
    venues: [Venue; 2],
    subgroup_sizes: Vec<u32>,
    invocations: Vec<Wires>,
    is_interpreted: [bool; 2],
    is_racy: bool,
}

impl Case {
    pub fn module(module: Module) -> Self {
        Self {
            name: String::new(),
            modules: vec![module],
            raw: None,
            job: Job::compute([1; 3]),
            resources: Vec::new(),
            wanted: Vec::new(),
            verifiers: Vec::new(),
            configure: Vec::new(),
            request: Request::new(),
            venues: [Venue::Mesa; 2],
            subgroup_sizes: vec![driver_subgroup_size()],
            invocations: Vec::new(),
            is_interpreted: [true; 2],
            is_racy: false,
        }
    }

    /// A guest's text is also interpreted as it is written.
    #[track_caller]
    pub fn text(source: &str) -> Self {
        let case = Self::module(read(source.as_bytes()));
        match case.modules[0].ir.dialect {
            ir::Dialect::Guest => case.raw(crate::text::testing::as_written(source).unwrap()),
            _ => case,
        }
    }

    #[track_caller]
    pub fn spirv(source: &Spirv) -> Self {
        Self::module(read(&source.bytes()))
    }

    /// Also interprets this form of the module, which still has its registers.
    pub fn raw(self, raw: ir::Module) -> Self {
        Self { raw: Some(raw), ..self }
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Another stage of the pipeline, which only the drivers run.
    pub fn with_stage(mut self, module: Module) -> Self {
        self.modules.push(module);
        self
    }

    pub fn workgroups(self, workgroups: [u32; 3]) -> Self {
        self.job(Job::compute(workgroups))
    }

    /// A dispatch or a draw, without the resources that the case binds.
    pub fn job(self, job: Job) -> Self {
        Self { job, ..self }
    }

    /// The inputs that the interpreter gives a stage of a draw. Without any it does not run.
    /// A fragment's `FragCoord` says which pixel it writes.
    pub fn invocations(self, invocations: Vec<Wires>) -> Self {
        Self { invocations, ..self }
    }

    /// A uniform buffer in set 0, or a guest's constant buffer.
    pub fn uniform<T: Plain>(self, slot: u32, values: &[T]) -> Self {
        self.bind(Key::new(Class::Uniform, slot), Resource::uniform(values))
    }

    pub fn storage<T: Plain>(self, slot: u32, values: &[T]) -> Self {
        self.bind(Key::new(Class::Storage, slot), Resource::storage(values))
    }

    /// Push constants come as a uniform buffer. A separate sampler has the class of a texture.
    pub fn bind(mut self, key: Key, resource: Resource) -> Self {
        self.resources.push((key, resource));
        self
    }

    /// All the bits of a storage buffer.
    pub fn expect<T: Plain>(self, slot: u32, values: &[T]) -> Self {
        self.expect_in(slot, Want::all(values))
    }

    /// One for each word. A number is the slot of a storage buffer.
    pub fn expect_in(
        mut self,
        sink: impl Into<Sink>,
        words: impl IntoIterator<Item = Want>,
    ) -> Self {
        self.wanted.push((sink.into(), Vec::from_iter(words)));
        self
    }

    /// Assertions that every run must pass.
    pub fn verify(mut self, verify: impl Fn(&Observed) + 'static) -> Self {
        self.verifiers.push(Rc::new(verify));
        self
    }

    /// The order of invocations shows in the results, so runs are not compared with each other.
    pub fn racy(self) -> Self {
        Self { is_racy: true, ..self }
    }

    pub fn options(mut self, configure: impl Fn(&mut Options) + 'static) -> Self {
        self.configure.push(Rc::new(configure));
        self
    }

    /// Changes the target's portable host.
    pub fn host(self, change: impl Fn(Host) -> Host + 'static) -> Self {
        self.options(move |options| options.host = options.host.take().map(&change))
    }

    pub fn request(self, request: Request) -> Self {
        Self { request, ..self }
    }

    pub fn on(mut self, target: Target, venue: Venue) -> Self {
        self.venues[usize::from(target == Target::Vulkan)] = venue;
        self
    }

    pub fn on_both(self, venue: Venue) -> Self {
        Self { venues: [venue; 2], ..self }
    }

    pub fn venue(&self, target: Target) -> Venue {
        self.venues[usize::from(target == Target::Vulkan)]
    }

    /// The interpreter runs with each of these, and not with the driver's. Drivers are compared
    /// with the first.
    pub fn subgroup_sizes(self, sizes: &[u32]) -> Self {
        Self { subgroup_sizes: sizes.to_vec(), ..self }
    }

    /// For what the interpreter does not model: filters, and helpers that a user wrote.
    pub fn not_interpreted(self) -> Self {
        Self { is_interpreted: [false; 2], ..self }
    }

    /// For passes that change the results on purpose, such as the loop guard.
    pub fn interpreted_only_after_the_passes(self) -> Self {
        Self { is_interpreted: [false, true], ..self }
    }

    fn resource(&self, key: Key) -> Option<&Resource> {
        self.resources.iter().find(|bound| bound.0 == key).map(|bound| &bound.1)
    }
}

/// Text IR or SPIR-V.
#[track_caller]
pub(crate) fn read(source: &[u8]) -> Module {
    match Translator::new(Options::default()).read(source) {
        Ok(module) => module,
        Err(error) => panic!("the case cannot be read: {error}"),
    }
}

fn words<T: Plain>(values: &[T]) -> Vec<u32> {
    bytes(values).chunks(4).map(u32::from_bytes).collect()
}
