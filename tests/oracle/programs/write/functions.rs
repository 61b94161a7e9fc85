//! Functions, and calls whose references alias each other and what the callee reaches by itself.

use super::Writer;
use super::memory::{Root, Use};
use super::types::Ty;

#[derive(Clone)]
pub struct Function {
    name: String,
    /// With what the function does to it, unless it is passed by value.
    parameters: Vec<(Ty, Option<Use>)>,
    result: Option<Ty>,
    is_called: bool,
}

impl Writer {
    pub fn function(&mut self) {
        let (name, result) = (self.name(), (!self.random.one_in(3)).then(|| self.any_type()));
        let mut parameters: Vec<(Ty, Option<Use>)> = Vec::new();
        let (mut heads, mut roots, mut outs) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.random.below(4) {
            let earlier = parameters.last().filter(|_| self.random.one_in(2));
            let (ty, word) =
                (earlier.cloned().map_or_else(|| self.any_type(), |it| it.0), self.name());
            let (passing, purpose) = match self.random.below(8) {
                0 | 1 => ("", None),
                2 => ("out ", Some(Use::Write)),
                3 => ("ref ", Some(Use::Read)),
                4 if !ty.has_bools() => ("ref ", Some(Use::Atomic)),
                _ => ("ref ", Some(Use::Write)),
            };
            heads.push(format!("{passing}{word}: {ty}"));
            if passing == "out " {
                outs.push(format!("{word} = {}", self.literal(&ty)));
            }
            roots.push(Root::local(word, ty.clone(), purpose.unwrap_or(Use::Write)));
            parameters.push((ty, purpose));
        }
        let arrow = result.as_ref().map_or(String::new(), |ty| format!(" -> {ty}"));
        self.line(format!("fn {name}({}){arrow} {{", heads.join(", ")));
        outs.into_iter().for_each(|line| self.line(line));
        (self.returns, self.budget) = (Some(result.clone()), self.scaled(&[1, 1, 3]));
        let mut last = String::new();
        self.scope(|writer| {
            writer.roots.extend(roots);
            while writer.budget > 0 {
                writer.statement();
            }
            last = result.as_ref().map_or(String::new(), |ty| writer.value(ty, 0));
        });
        if result.is_some() {
            self.line(format!("return {last}"));
        }
        self.line("}");
        self.returns = None;
        self.functions.push(Function { name, parameters, result, is_called: false });
    }

    fn call(&mut self, index: usize) -> String {
        self.functions[index].is_called = true;
        let Function { name, parameters, .. } = self.functions[index].clone();
        let arguments = Vec::from_iter(parameters.iter().map(|(ty, purpose)| match purpose {
            Some(purpose) => self.place(ty, *purpose),
            None => self.value(ty, 0),
        }));
        format!("call {name}({})", arguments.join(", "))
    }

    pub fn result_of_call(&mut self, ty: &Ty) -> Option<String> {
        let index = self.functions.iter().rposition(|it| it.result.as_ref() == Some(ty))?;
        let call = self.call(index);
        Some(self.define(ty, vec![call]))
    }

    fn call_statement(&mut self, index: usize) {
        let call = self.call(index);
        match self.functions[index].result.clone().filter(|_| !self.random.one_in(6)) {
            Some(ty) => {
                let value = self.define(&ty, vec![call]);
                self.keep(ty, value);
            }
            None => self.line(call),
        }
    }

    pub fn any_call(&mut self) {
        let index = self.random.below(self.functions.len());
        self.call_statement(index);
    }

    pub fn call_the_uncalled(&mut self) {
        for index in 0..self.functions.len() {
            if !self.functions[index].is_called {
                self.call_statement(index);
            }
        }
    }

    pub fn return_statement(&mut self) {
        let value = match self.returns.clone() {
            Some(Some(ty)) => self.value(&ty, 1),
            Some(None) => String::new(),
            None => {
                self.store_digest();
                String::new()
            }
        };
        self.line(format!("return {value}"));
    }
}
