//! Functions and calls.

use rustc_hash::FxHashMap;

use super::control::Statement;
use super::far_uses::FarUses;
use super::flow::Exit;
use super::handles::{Given, Handle};
use super::nesting::Nesting;
use super::{Builder, Function, Label, Operand, Place, State, Type, Value, Variable};
use crate::error::{Result, ensure, error, refuse};
use crate::ir::{self, FunctionId, Op, Passing, Span};

/// Functions that are begun and not ended. Each has tables as long as the module.
const OPEN_LIMIT: usize = 64;

/// A parameter of a function.
#[derive(Debug, Clone, Copy)]
pub struct Parameter<'a> {
    name: &'a str,
    ty: Type,
    passing: Passing,
}

impl<'a> Parameter<'a> {
    /// The caller gives a value.
    pub fn input(name: &'a str, ty: Type) -> Self {
        Self { name, ty, passing: Passing::In }
    }

    /// The caller gives a variable or a register, which takes what the function leaves in the
    /// parameter. There it starts as 0.
    pub fn output(name: &'a str, ty: Type) -> Self {
        Self { name, ty, passing: Passing::Out }
    }

    /// The same, but it starts with the caller's value.
    pub fn in_out(name: &'a str, ty: Type) -> Self {
        Self { name, ty, passing: Passing::Reference }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Definition {
    Missing,
    /// With the position of the first call.
    Wanted(u32),
    Begun,
}

/// A function while it is built.
#[derive(Debug)]
pub(super) struct Body {
    pub function: FunctionId,
    pub nesting: Nesting,
    /// Its code, while another function interrupts it.
    code: Vec<ir::Value>,
    /// The open statements, with their positions.
    pub statements: Vec<(Statement, u32)>,
    pub labels: Vec<u32>,
    pub labels_by_address: FxHashMap<u32, Label>,
    pub far_uses: FarUses,
    /// The position of its `begin_function`.
    begun_at: u32,
}

impl Body {
    pub fn new(function: FunctionId, mut nesting: Nesting) -> Self {
        nesting.flow.resume_module();
        let (code, statements, labels, labels_by_address, far_uses) = Default::default();
        Self {
            function,
            nesting,
            code,
            statements,
            labels,
            labels_by_address,
            far_uses,
            begun_at: 0,
        }
    }

    /// Takes over the tables of one that has ended, which are as long as the module.
    fn reuse(mut self, function: FunctionId) -> Self {
        self.labels.clear();
        self.labels_by_address.clear();
        self.far_uses.clear();
        Self { function, ..self }
    }
}

impl Builder {
    /// Declares a function. It can be called before it is [defined](Self::begin_function), but
    /// must not reach itself.
    pub fn function(
        &self,
        name: &str,
        parameters: &[Parameter<'_>],
        result: Option<Type>,
    ) -> Function {
        self.run("function", |s| {
            crate::ir::Module::check_parameters(parameters.len())?;
            let m = &mut s.m;
            let mut declare = |it: &Parameter<'_>| {
                let (name, ty) = (m.add_name(it.name), it.ty.intern(m)?);
                Ok(m.add_param(name, ty, it.passing))
            };
            let params = parameters.iter().map(&mut declare).collect::<Result<Vec<_>>>()?;
            let result = result.map_or(Ok(ir::Type::VOID), |ty| ty.intern(m))?;
            let name = m.add_name(name);
            s.definitions.push(Definition::Missing);
            Ok(Function { builder: s.id, id: m.add_function(name, result, &params) })
        })
    }

    /// What follows, up to [`end_function`](Self::end_function), is the function's body. It may
    /// interrupt another function at any point, up to 64 deep.
    pub fn begin_function(&self, function: Function) {
        self.join("begin_function", |s| {
            s.check_builder(function.builder)?;
            let before =
                std::mem::replace(&mut s.definitions[function.id.index()], Definition::Begun);
            if before == Definition::Begun {
                let name = s.m.quote(s.m.function(function.id).name);
                refuse!(Invalid, "the function {name} is defined twice");
            }
            if s.interrupted.len() == OPEN_LIMIT {
                refuse!(Limit, "over {OPEN_LIMIT} functions are begun and not ended");
            }
            let body = s.spare.pop().map_or_else(
                || Body::new(function.id, Nesting::default()),
                |it| it.reuse(function.id),
            );
            let interrupted =
                std::mem::replace(&mut s.body, Body { begun_at: s.m.position, ..body });
            s.interrupted.push(Body { code: std::mem::take(&mut s.m.code), ..interrupted });
            s.body.nesting.begin_function(&s.m)?;
            for slot in s.m.function(function.id).params.range() {
                let param = s.m.operands[slot];
                if s.m[param].passing() == Passing::Out {
                    let zero = s.m.zero(s.m.ty(param))?;
                    s.m.store(param, zero)?;
                }
            }
            Ok(())
        });
    }

    /// Goes back to the function that was interrupted. Running off the end returns, with 0 if the
    /// function has a result.
    pub fn end_function(&self) {
        self.join("end_function", |s| {
            let Some(mut resumed) = s.interrupted.pop() else {
                refuse!(Invalid, "no function is begun; `finish` ends the entry point")
            };
            s.end_body()?;
            s.m.code = std::mem::take(&mut resumed.code);
            s.spare.push(std::mem::replace(&mut s.body, resumed));
            Ok(())
        });
    }

    /// A parameter of the present function, counted from 0.
    pub fn parameter(&self, index: usize) -> Variable {
        self.locate("parameter", |s| match s.m.params(s.function()).get(index) {
            Some(&param) => Ok(param),
            None => refuse!(Invalid, "the function has no parameter {index}"),
        })
    }

    /// Calls a function. The value must not be used if the function has no result.
    pub fn call(&self, function: Function, arguments: &[Operand]) -> Value {
        self.compute("call", |s| {
            s.check_builder(function.builder)?;
            if let definition @ Definition::Missing = &mut s.definitions[function.id.index()] {
                *definition = Definition::Wanted(s.m.position);
            }
            let params = s.m.params(function.id).iter();
            let params = Vec::from_iter(params.map(|&param| (s.m.ty(param), s.m[param].passing())));
            ensure!(
                arguments.len() == params.len(),
                "{} arguments for the {} parameters of {}",
                arguments.len(),
                params.len(),
                s.m.quote(s.m.function(function.id).name)
            );
            s.pass(arguments, &params, |m, args| m.call(function.id, args))
        })
    }

    /// Leaves a function without a result, or ends the invocation if this is the entry point.
    pub fn ret(&self) {
        self.act("ret", |s| {
            let result = s.m.function(s.function()).result;
            ensure!(result == ir::Type::VOID, "the function must return {}", s.m.describe(result));
            s.body.nesting.leave(&s.m, Exit::Return(None))
        });
    }

    /// Leaves a function with its result.
    pub fn ret_value(&self, result: impl Into<Operand>) {
        let result = result.into();
        self.act("ret_value", |s| {
            let ty = s.m.function(s.function()).result;
            ensure!(ty != ir::Type::VOID, "the function has no result");
            let result = s.typed(result, ty)?;
            s.body.nesting.leave(&s.m, Exit::Return(Some(result)))
        });
    }
}

impl State {
    /// Makes a call, with each argument that is written copied in and out through a variable.
    pub(super) fn pass(
        &mut self,
        arguments: &[Operand],
        params: &[(ir::Type, Passing)],
        call: impl FnOnce(&mut ir::Module, &[ir::Value]) -> Result<ir::Value>,
    ) -> Result<ir::Value> {
        let (mut args, mut copies) = (Vec::new(), Vec::new());
        for (index, (&argument, &(ty, passing))) in arguments.iter().zip(params).enumerate() {
            args.push(match argument.0 {
                _ if passing == Passing::In => self.typed(argument, ty)?,
                Given::Variable(handle) if self.is_unshared(handle, arguments) => {
                    self.inst(handle)?
                }
                Given::Variable(_) | Given::Register(_) => {
                    let copy = self.add_temporary(ty);
                    if passing == Passing::Reference {
                        let value = self.typed(argument, ty)?;
                        self.m.store(copy, value)?;
                    }
                    copies.push((Place(argument.0), copy));
                    copy
                }
                _ => refuse!(
                    Invalid,
                    "argument {index} is written, so it must be a variable or a register"
                ),
            });
        }
        let result = call(&mut self.m, &args)?;
        self.registers.forget();
        for (place, copy) in copies {
            let value = self.m.load(copy)?;
            self.assign_value(place, value)?;
        }
        Ok(result)
    }

    /// The callee cannot reach the variable by another way.
    fn is_unshared(&self, variable: Handle, arguments: &[Operand]) -> bool {
        let root = |handle: Handle| (handle.builder == self.id).then(|| self.m.root(handle.inst));
        let shares =
            |it: &&Operand| matches!(it.0, Given::Variable(other) if root(other) == root(variable));
        root(variable).is_some_and(|root| matches!(self.m[root].op, Op::Local | Op::Param))
            && arguments.iter().filter(shares).count() == 1
    }

    pub(super) fn end_body(&mut self) -> Result<()> {
        self.check_control_flow()?;
        let (function, position) = (self.function(), self.m.position);
        self.body.nesting.end_function(&mut self.m, function)?;
        self.m.position = position;
        let start = self.finished_code.len();
        self.finished_code.extend(self.m.body(function));
        self.m.functions[function.index()].body = Span::new(start, self.finished_code.len());
        Ok(())
    }

    pub(super) fn check_all_ended(&self) -> Result<()> {
        if self.interrupted.is_empty() {
            return Ok(());
        }
        let name = self.m.quote(self.m.function(self.function()).name);
        let error = error!(Invalid, "the function {name} is never ended");
        Err(error.in_call("begin_function", self.body.begun_at))
    }

    pub(super) fn check_definitions(&self) -> Result<()> {
        for (function, definition) in self.m.functions.iter().zip(&self.definitions) {
            if let Definition::Wanted(position) = *definition {
                let name = self.m.quote(function.name);
                return Err(error!(Invalid, "the function {name} is never defined")
                    .in_call("call", position));
            }
        }
        Ok(())
    }
}
