//! Functions that a user wrote in GLSL, and the calls of them.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Effect, Module, Op, Passing, Storage, Type, Value};
use crate::error::{Result, ensure, refuse};
use crate::stage::Stages;

/// A file that has been read and checked. It stands alone, so any number of modules can share it.
#[derive(Debug, Default)]
pub(crate) struct HelperFile {
    pub name: String,
    /// With plain line ends and no byte-order mark.
    pub source: String,
    /// The names of its functions, constants and structs.
    pub symbols: Vec<String>,
    /// The other functions that it calls.
    pub outside_calls: Vec<String>,
    /// Every name that it declares, inside functions too.
    pub declared: FxHashSet<String>,
    pub extensions: Vec<HelperExtension>,
    /// Each after those that it needs.
    pub definitions: Vec<Definition>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct HelperExtension {
    pub name: String,
    /// Else the text makes do without it.
    pub is_required: bool,
}

/// A function, a constant or a struct. Its ranges are bytes of the source.
#[derive(Debug)]
pub(crate) struct Definition {
    pub function: Option<HelperFunction>,
    pub comment: Range<usize>,
    pub text: Range<usize>,
    /// Where the text has one of the file's symbols, and which.
    pub mentions: Vec<(Range<usize>, usize)>,
    pub needs: Vec<usize>,
    /// How many of the file's extensions come before it.
    pub extensions: usize,
    /// `None`, `Converges` or `Orders`, with all that it calls.
    pub effect: Effect,
    pub stages: Stages,
}

#[derive(Debug)]
pub(crate) struct HelperFunction {
    pub name: String,
    /// As messages show it.
    pub declaration: String,
    /// `None` if it has a type that only other helpers can pass.
    pub signature: Option<HelperSignature>,
}

#[derive(Debug)]
pub(crate) struct HelperSignature {
    /// `inout` is `Reference`.
    pub params: Vec<(Type, Passing)>,
    pub result: Type,
}

/// A definition as a module has it. Those of one file stand together and in order.
#[derive(Debug, Clone)]
pub(crate) struct UserHelper {
    pub file: Arc<HelperFile>,
    pub index: usize,
}

impl UserHelper {
    pub fn definition(&self) -> &Definition {
        &self.file.definitions[self.index]
    }

    /// Empty for what is no function.
    pub fn name(&self) -> &str {
        self.definition().function.as_ref().map_or("", |function| &function.name)
    }

    pub fn signature(&self) -> Option<&HelperSignature> {
        self.definition().function.as_ref()?.signature.as_ref()
    }

    fn describe(&self) -> String {
        let declaration = self.definition().function.as_ref().map_or("", |f| &f.declaration);
        let note = if self.signature().is_some() { "" } else { ", which only helpers can call" };
        format!("`{declaration}` in {}{note}", self.file.name)
    }

    /// The row that has the call's effect.
    fn call_op(&self) -> Op {
        let writes = |signature: &HelperSignature| {
            signature.params.iter().any(|&(_, passing)| passing != Passing::In)
        };
        match (self.definition().effect, self.signature().is_some_and(writes)) {
            (Effect::None, false) => Op::CallPureHelper,
            (Effect::None, true) => Op::CallWritingHelper,
            (Effect::Converges, false) => Op::CallConvergingHelper,
            _ => Op::CallHelper,
        }
    }
}

impl Module {
    /// Adding the same file again changes nothing.
    pub fn add_helpers(&mut self, file: &Arc<HelperFile>) {
        if !self.helper_files().any(|known| known.name == file.name && known.source == file.source)
        {
            let (first, helpers) = (self.user_helpers.len() as u32, 0..file.definitions.len());
            self.user_helpers.extend(helpers.map(|index| UserHelper { file: file.clone(), index }));
            self.helpers_by_name.extend(first..self.user_helpers.len() as u32);
            self.helpers_by_name.sort_by_key(|&index| self.user_helpers[index as usize].name());
        }
    }

    pub fn helper_files(&self) -> impl Iterator<Item = &HelperFile> {
        self.user_helpers.iter().filter(|helper| helper.index == 0).map(|helper| &*helper.file)
    }

    /// The helper of an instruction whose operation `calls_helper`.
    pub fn called_helper(&self, call: Value) -> &UserHelper {
        &self.user_helpers[self[call].immediate as usize]
    }

    /// The overloads that a call could mean, so that a literal can take its parameter's type.
    pub fn helper_signatures(&self, name: &str) -> impl Iterator<Item = &HelperSignature> {
        self.overloads(name).filter_map(|(_, helper)| helper.signature())
    }

    pub fn overloads(&self, name: &str) -> impl Iterator<Item = (u64, &UserHelper)> {
        let helper = |&index: &u32| (index.into(), &self.user_helpers[index as usize]);
        let first = self.helpers_by_name.partition_point(|index| helper(index).1.name() < name);
        let rest = self.helpers_by_name[first..].iter().map(helper);
        rest.take_while(move |(_, it)| it.name() == name && !name.is_empty())
    }

    /// Calls the overload that has exactly the arguments' types. An `in` parameter takes a value,
    /// and an `out` or `inout` one a place.
    pub fn call_helper(&mut self, name: &str, args: &[Value]) -> Result<Value> {
        let fits = |(_, helper): &(u64, &UserHelper)| self.fits_helper(helper, args);
        let fitting: Vec<_> = self.overloads(name).filter(fits).collect();
        match fitting[..] {
            [(index, helper)] => self.emit_helper_call(helper.call_op(), index, args),
            [] => self.refuse_helper_call(name, args),
            [(_, first), (_, second), ..] => refuse!(
                Invalid,
                "the call could mean {} or {}",
                first.describe(),
                second.describe()
            ),
        }
    }

    /// Passes rewrite loads and stores of most memory and would not see into the helper, so a local
    /// stands in for such a place.
    fn emit_helper_call(&mut self, op: Op, index: u64, given: &[Value]) -> Result<Value> {
        let copied_as = |m: &Self, number: usize| {
            let signature = m.user_helpers[index as usize].signature();
            let is_copied = m[given[number]].op.is_place() && !m.is_own_variable(given[number]);
            is_copied.then(|| signature.map_or(Passing::Out, |it| it.params[number].1))
        };
        self.call_with_copies(given, copied_as, |m, args| m.emit(op, Type::VOID, args, index))
    }

    fn is_own_variable(&self, place: Value) -> bool {
        self[self.root(place)].op == Op::Local || self.storage_of(place) == Some(Storage::Private)
    }

    fn fits_helper(&self, helper: &UserHelper, args: &[Value]) -> bool {
        let fits = |(&arg, &(ty, passing)): (&Value, &(Type, Passing))| {
            self.ty(arg) == ty && self[arg].op.is_place() == (passing != Passing::In)
        };
        helper.signature().is_some_and(|HelperSignature { params, .. }| {
            params.len() == args.len() && args.iter().zip(params).all(fits)
        })
    }

    /// The error for a call that no overload fits.
    pub fn refuse_helper_call<T>(&self, name: &str, args: &[Value]) -> Result<T> {
        let overloads: Vec<_> = self.overloads(name).map(|(_, it)| it.describe()).collect();
        ensure!(!overloads.is_empty(), "no helper file of the module has a function {name:?}");
        let describe = |&arg: &Value| {
            let kind = if self[arg].op.is_place() { "variable " } else { "" };
            format!("{kind}{}", self.describe(self.ty(arg)))
        };
        let given: Vec<_> = args.iter().map(describe).collect();
        refuse!(Invalid, "{name}({}) does not fit {}", given.join(", "), overloads.join(" or "))
    }

    /// How an argument reaches a function or a helper; `None` for any other instruction.
    pub fn passing_of(&self, value: Value, index: usize) -> Option<Passing> {
        match self[value].op {
            Op::Call => Some(self[self.params(self.callee(value))[index]].passing()),
            op if op.calls_helper() => Some(self.called_helper(value).signature()?.params[index].1),
            _ => None,
        }
    }

    /// Checks a call of a helper.
    pub(super) fn helper_result(&self, index: u64, args: &[Value]) -> Result<Type> {
        let Some(helper) = self.user_helpers.get(index as usize) else {
            refuse!(Invalid, "the module has no helper {index}");
        };
        let Some(signature) = helper.signature().filter(|_| self.fits_helper(helper, args)) else {
            return self.refuse_helper_call(helper.name(), args);
        };
        let is_allowed = |&arg: &Value| !self[arg].op.is_place() || self.is_own_variable(arg);
        ensure!(args.iter().all(is_allowed), "a helper can only write a local or private variable");
        Ok(signature.result)
    }
}
