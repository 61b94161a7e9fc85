//! Finding and declaring the variables of built-ins.

use super::{Builtin, Global, Module, Name, Op, Storage, Type, Value, Varying};
use crate::error::Result;

impl Module {
    /// It is asked for at each use, so a long search is made only once.
    pub fn find_builtin(
        &mut self,
        builtin: Builtin,
        storage: Storage,
        ty: Option<Type>,
    ) -> Option<Value> {
        const NEAR: usize = 256;
        let is_it = |global: &Global| {
            global.varying.builtin == Some(builtin)
                && global.storage == storage
                && ty.is_none_or(|ty| self.ty(global.value) == ty)
        };
        let mut known = self.far_builtins.iter().filter_map(|&index| self.globals.get(index));
        if let Some(global) = known.find(|global| is_it(global)) {
            return Some(global.value);
        }
        let index = self.globals.iter().position(is_it)?;
        self.far_builtins.extend((index > NEAR).then_some(index));
        Some(self.globals[index].value)
    }

    /// The input for a built-in, declared if the module does not have it in GLSL's type.
    pub fn builtin_input(&mut self, builtin: Builtin) -> Value {
        let ty = builtin.row().ty;
        if let Some(input) = self.find_builtin(builtin, Storage::Input, Some(ty)) {
            return input;
        }
        let varying = Varying { builtin: Some(builtin), ..Varying::default() };
        self.add_global(
            Name::NONE,
            ty,
            Global { storage: Storage::Input, varying, ..Global::default() },
        )
    }

    pub fn load_builtin(&mut self, builtin: Builtin) -> Result<Value> {
        let input = self.builtin_input(builtin);
        self.load(input)
    }

    /// The built-in that a value is a load of, under any casts of its sign.
    pub fn loaded_builtin(&self, mut value: Value) -> Option<Builtin> {
        while self[value].op == Op::Bitcast && self.ty(value).is_integer() {
            value = self.arg(value, 0);
        }
        (self[value].op == Op::Load).then(|| self.as_global(self.arg(value, 0)))??.varying.builtin
    }
}
