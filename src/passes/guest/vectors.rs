//! A guest loads and stores one component at a time. Here those of one vector come together again,
//! so that `tidy` can find the vector expressions between them.

use crate::Stage;
use crate::error::Result;
use crate::ir::{Effect, FunctionId, Lanes, Module, Op, Storage, Type, Value};

/// How many loads are remembered.
const RECENT: usize = 12;

/// A global, the part of its index that is known only at run time, and the rest.
pub(super) type Key = (Value, Option<Value>, u32);

/// What has happened since the last change of arm.
pub(super) struct Vectors {
    function: Option<FunctionId>,
    /// No other invocation writes this one's outputs.
    owns_outputs: bool,
    loads: Vec<(Key, Value)>,
    /// An output, its latest store, and the components in that.
    stores: Vec<(Value, Value, [Option<Value>; 4])>,
}

impl Vectors {
    pub fn new(stage: Stage) -> Self {
        let owns_outputs = stage != Stage::TessellationControl;
        Self { function: None, owns_outputs, loads: Vec::new(), stores: Vec::new() }
    }

    #[inline]
    pub fn pass(&mut self, m: &Module, function: FunctionId, value: Value) {
        let (op, is_new) = (m[value].op, self.function.replace(function) != Some(function));
        match op.row().effect {
            effect if is_new || effect == Effect::Structure => {
                self.loads.clear();
                self.stores.clear();
            }
            Effect::None => {}
            _ if self.stores.is_empty() => {}
            Effect::Orders | Effect::Leaves => self.stores.clear(),
            _ if op == Op::Store && self.component_of_output(m, m.arg(value, 0)).is_some() => {}
            _ => m.args(value).iter().for_each(|&arg| self.forget(m.root(arg))),
        }
    }

    /// Something else touches this output.
    pub fn forget(&mut self, output: Value) {
        self.stores.retain(|store| store.0 != output);
    }

    /// A load of something that never changes.
    #[inline]
    pub fn load(
        &mut self,
        m: &mut Module,
        key: Key,
        place: impl FnOnce(&mut Module) -> Result<Value>,
    ) -> Result<Value> {
        if let Some(&(_, loaded)) = self.loads.iter().rev().take(RECENT).find(|load| load.0 == key)
        {
            return Ok(loaded);
        }
        let loaded = place(m).and_then(|place| m.load(place))?;
        self.loads.push((key, loaded));
        Ok(loaded)
    }

    /// A component of an input, taken from the whole vector.
    #[inline]
    pub fn load_input(&mut self, m: &mut Module, place: Value) -> Result<Option<Value>> {
        let (root, (outer, lane)) = match *m.path(place) {
            [lane] => (m.root(place), (None, lane)),
            [outer, lane] => (m.root(place), (Some(outer), lane)),
            _ => return Ok(None),
        };
        let is_component = m.steps(place).last().is_some_and(|(holder, _)| holder.is_vector());
        match m
            .literal_bits(lane)
            .filter(|_| is_component && m.storage_of(root) == Some(Storage::Input))
        {
            Some(lane) => {
                let vector =
                    self.load(m, (root, outer, 0), |m| m.access(root, outer.as_slice()))?;
                m.extract(vector, lane as u32).map(Some)
            }
            None => Ok(None),
        }
    }

    fn component_of_output(&self, m: &Module, place: Value) -> Option<(Value, usize)> {
        let (root, &[lane]) = (m.root(place), m.path(place)) else { return None };
        let is_own = self.owns_outputs
            && m.ty(root).is_vector()
            && m.storage_of(root) == Some(Storage::Output);
        Some((root, m.literal_bits(lane).filter(|_| is_own)? as usize))
    }

    /// Stores a component of an output together with those before. Returns whether it is one.
    pub fn join_store(&mut self, m: &mut Module, place: Value, value: Value) -> Result<bool> {
        let Some((output, lane)) = self.component_of_output(m, place) else { return Ok(false) };
        let mut components = [None; 4];
        if let Some(index) = self.stores.iter().position(|store| store.0 == output) {
            let (_, earlier, stored) = self.stores.swap_remove(index);
            (m[earlier].op, m[earlier].arg_count, components) = (Op::Nop, 0, stored);
        }
        components[lane] = Some(value);
        let lanes = (0..4)
            .filter(|&lane| components[lane as usize].is_some())
            .fold(Lanes::default(), Lanes::and);
        let vector = m.vector_from(lanes.count(), |_, index| {
            Ok(components[lanes.get(index) as usize].unwrap_or(value))
        })?;
        let store = match lanes.count() {
            1 => m.store(place, value)?,
            count if count == m.ty(output).rows() => m.store(output, vector)?,
            _ => m.emit(Op::StoreLanes, Type::VOID, &[output, vector], lanes.0)?,
        };
        self.stores.push((output, store, components));
        Ok(true)
    }
}
