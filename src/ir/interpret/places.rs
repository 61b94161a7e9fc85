//! Finding places, and loading from and storing to them.

use super::cell::{Cell, Data};
use super::machine::{Machine, World};
use super::{Class, Key, Result, Stop, integers, values};
use crate::Stage;
use crate::ir::{Dialect, Global, Layout, LayoutId, Op, Role, Scalar, Storage, Type, Value};

#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub ty: Type,
    pub at: At,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum At {
    /// Some cells of a variable.
    Variable {
        variable: Value,
        start: usize,
    },
    /// `spacing` is the distance between a vector's components or an array's elements, where the
    /// layout does not give it.
    Buffer {
        key: Key,
        offset: u64,
        layout: LayoutId,
        spacing: Option<u32>,
    },
    /// An integer of which memory has only some bits.
    Narrow {
        key: Key,
        offset: u64,
        bits: u32,
    },
    /// A texture, image or sampler, or an array of them or of blocks. The key is its first element's.
    Resource {
        key: Key,
        global: Option<Value>,
    },
    Texel {
        key: Key,
        index: usize,
    },
    /// It reads 0 and ignores stores.
    Nothing,
    OutOfRange,
}

impl At {
    pub fn packed(key: Key, offset: u64) -> Self {
        Self::Buffer { key, offset, layout: LayoutId::default(), spacing: None }
    }
}

impl Machine<'_> {
    pub fn place(&self, lane: usize, value: Value) -> Result<Place> {
        let ty = self.m.ty(value);
        Ok(match (self.lanes[lane].places.get(&value), self.m.as_global(value)) {
            (Some(&place), _) => place,
            (_, Some(global)) if global.storage.is_resource() => self.resource(global)?,
            _ => Place { ty, at: At::Variable { variable: value, start: 0 } },
        })
    }

    fn resource(&self, global: &Global) -> Result<Place> {
        let (m, ty) = (self.m, self.m.ty(global.value));
        let class = match global.storage {
            Storage::Counter => Class::Counters,
            _ if global.role == Role::Counters => Class::Counters,
            Storage::UniformBuffer => Class::Uniform,
            Storage::StorageBuffer => Class::Storage,
            Storage::PushConstants => Class::PushConstants,
            _ if !m.is_opaque(ty) => {
                return Err(Stop::Unsupported("a uniform outside a block".into()));
            }
            _ if global.role == Role::HandleTable => Class::Handle,
            _ => match m.as_image(m.innermost(ty)) {
                Some(image) if image.kind == crate::ir::ImageKind::Storage => Class::Image,
                _ => Class::Texture,
            },
        };
        let binding = global.source_binding.filter(|_| class != Class::Handle).unwrap_or_default();
        let key = Key { class, set: binding.set, slot: binding.slot, element: 0 };
        Ok(match global.storage {
            Storage::Counter => Place { ty, at: At::packed(key, global.counter_offset.into()) },
            _ => self.element(ty, key, Some(global.value)),
        })
    }

    /// Some of an array of resources. One block is its buffer.
    fn element(&self, ty: Type, key: Key, global: Option<Value>) -> Place {
        let block =
            global.and_then(|global| self.m.as_global(global)).filter(|it| it.storage.is_block());
        let at = match block.filter(|_| self.m.is_struct(ty)) {
            Some(block) => At::Buffer { key, offset: 0, layout: block.layout, spacing: None },
            None => At::Resource { key, global },
        };
        Place { ty, at }
    }

    /// Runs an instruction that gives a place.
    pub fn locate(&mut self, world: &mut World, lane: usize, value: Value) -> Result<Place> {
        let (m, args, ty) = (self.m, self.m.args(value), self.m.ty(value));
        let at = match m[value].op {
            Op::Access => {
                let mut place = self.place(lane, args[0])?;
                for &index in &args[1..] {
                    let index = self.data(lane, index)[0];
                    place = self.step(place, index.word())?;
                    if world.decide(index, "an index").is_err() {
                        place.at = At::OutOfRange;
                    }
                }
                place.at
            }
            Op::Deref => {
                let address = world.decide(self.operand(lane, value, 0), "an address")?;
                let key = Key::new(Class::Addressed, ((address >> 32) as u32).wrapping_sub(1));
                let layout = m.pointee(m.ty(args[0])).unwrap().layout;
                At::Buffer { key, offset: address & 0xffff_ffff, layout, spacing: None }
            }
            Op::Pair => self.place(lane, args[0])?.at,
            Op::Bytes => self.locate_bytes(world, lane, value)?,
            Op::Attribute => self.locate_attribute(world, lane, value)?,
            Op::Handle | Op::Bindless => {
                let handle = world.decide(self.operand(lane, value, 0), "a handle")?;
                At::Resource { key: Key::new(Class::Handle, handle as u32), global: None }
            }
            Op::Texel => self.locate_texel(world, lane, value)?,
            op => super::no_arm(op),
        };
        Ok(Place { ty, at })
    }

    pub fn step(&self, Place { ty: whole, at }: Place, index: u32) -> Result<Place> {
        let m = self.m;
        let ty = m.part_type(whole, index).map_err(|error| Stop::Undefined(error.to_string()))?;
        let at = match at {
            _ if index >= m.part_count(whole).unwrap_or(1 << 31) => At::OutOfRange,
            At::Variable { variable, start } => {
                At::Variable { variable, start: start + values::part(m, whole, index).unwrap().1 }
            }
            At::Buffer { key, offset, layout, spacing } => {
                let (plain, component) = (LayoutId::default(), whole.bits() / 8);
                let times = |stride: u32| u64::from(stride) * u64::from(index);
                let (distance, layout, spacing) = match m.layout(layout) {
                    Layout::Struct { .. } => {
                        let field = m.fields_of(layout)[index as usize];
                        (field.offset.into(), field.layout, None)
                    }
                    Layout::Array { stride, element } => (times(stride), element, None),
                    Layout::Matrix { stride, row_major: true } => {
                        (times(component), plain, Some(stride))
                    }
                    Layout::Matrix { stride, .. } => (times(stride), plain, None),
                    Layout::Plain if whole.is_numeric() => {
                        (times(spacing.unwrap_or(component)), plain, None)
                    }
                    // An array of counters.
                    Layout::Plain => (times(4 * values::size(m, ty) as u32), plain, None),
                };
                At::Buffer { key, offset: offset + distance, layout, spacing }
            }
            At::Resource { key, global } => {
                let element = key.element + index * m.element_count(ty).unwrap_or(1);
                return Ok(self.element(ty, Key { element, ..key }, global));
            }
            other => other,
        };
        Ok(Place { ty, at })
    }

    pub fn array_length(&self, world: &World, place: Place) -> Result<Cell> {
        let At::Buffer { key, offset, layout, .. } = place.at else { return Ok(Cell::UNDEFINED) };
        let Layout::Array { stride, .. } = self.m.layout(layout) else { unreachable!() };
        let size = world.memory.size(key).ok_or(Stop::Unbound(key))?;
        Ok(Cell::exact(size.saturating_sub(offset) / u64::from(stride)))
    }

    fn is_shared(&self, variable: Value) -> bool {
        let is_control = self.program.stage == Stage::TessellationControl;
        let storage = self.m.as_global(variable).map(|global| global.storage);
        storage == Some(Storage::Shared) || is_control && storage == Some(Storage::Output)
    }

    pub fn variable<'s>(
        &'s mut self,
        world: &'s mut World,
        lane: usize,
        variable: Value,
    ) -> &'s mut Data {
        let is_shared = self.is_shared(variable);
        let home = if is_shared { &world.shared } else { &self.lanes[lane].variables };
        let initial = (!home.contains_key(&variable)).then(|| match self.m.as_global(variable) {
            Some(global) if global.storage == Storage::Input => self.input(lane, global),
            Some(&Global { initializer: Some(value), .. }) => self.program.constant(value).to_vec(),
            // A guest's scalars and vectors stand for its registers, which start as 0.
            None | Some(Global { storage: Storage::Private, .. })
                if self.m.dialect == Dialect::Guest && self.m.ty(variable).is_numeric() =>
            {
                vec![Cell::default(); values::size(self.m, self.m.ty(variable))]
            }
            _ => vec![Cell::UNDEFINED; values::size(self.m, self.m.ty(variable))],
        });
        let home = if is_shared { &mut world.shared } else { &mut self.lanes[lane].variables };
        home.entry(variable).or_insert_with(|| initial.unwrap())
    }

    pub fn load(&mut self, world: &mut World, lane: usize, place: &Place) -> Result<Data> {
        let (ty, count) = (place.ty, values::size(self.m, place.ty));
        Ok(match (place.at, self.m.part_count(ty)) {
            (At::Variable { variable, start }, _) => {
                self.variable(world, lane, variable)[start..][..count].to_vec()
            }
            (At::Nothing, _) => vec![Cell::default(); count],
            (At::OutOfRange, _) => vec![Cell::UNDEFINED; count],
            (At::Buffer { .. } | At::Resource { .. }, Some(parts)) => {
                let parts =
                    (0..parts).map(|index| self.load(world, lane, &self.step(*place, index)?));
                parts.collect::<Result<Vec<_>>>()?.concat()
            }
            (At::Buffer { key, offset, .. }, None) => {
                let cell = world.memory.read(key, offset, ty.scalar().map_or(8, Scalar::bytes))?;
                vec![if ty == Type::BOOL {
                    Cell::exact(cell.is_true()).computed_from(&[cell])
                } else {
                    cell
                }]
            }
            (At::Narrow { key, offset, bits }, _) => {
                let extend = |field| integers::extend(field, bits.into(), ty.scalar().unwrap());
                vec![world.memory.read(key, offset, bits / 8)?.moved(extend).low(32)]
            }
            (At::Texel { key, index }, _) => vec![world.memory.textures[&key].levels[0][index][0]],
            (At::Resource { .. }, None) => unreachable!("a texture is no value"),
        })
    }

    pub fn store(
        &mut self,
        world: &mut World,
        lane: usize,
        place: &Place,
        data: &[Cell],
    ) -> Result<()> {
        match (place.at, self.m.part_count(place.ty)) {
            (At::Variable { variable, start }, _) => {
                self.variable(world, lane, variable)[start..][..data.len()].copy_from_slice(data);
            }
            (At::Nothing, _) => {}
            (At::OutOfRange, _) => return Err(Stop::Undefined("a store out of range".into())),
            (At::Buffer { key, .. } | At::Narrow { key, .. } | At::Texel { key, .. }, _)
                if self.helpers >> lane & 1 != 0 && key.class != Class::Local => {}
            (At::Buffer { .. } | At::Resource { .. }, Some(parts)) => {
                for index in 0..parts {
                    let (ty, start) = values::part(self.m, place.ty, index).unwrap();
                    let data = &data[start..][..values::size(self.m, ty)];
                    self.store(world, lane, &self.step(*place, index)?, data)?;
                }
            }
            (At::Buffer { key, offset, .. }, None) => {
                world.memory.write(
                    key,
                    offset,
                    place.ty.scalar().map_or(8, Scalar::bytes),
                    data[0],
                )?;
            }
            (At::Narrow { key, offset, bits }, _) => {
                world.memory.write(key, offset, bits / 8, data[0])?
            }
            (At::Texel { key, index }, _) => {
                world.memory.textures.get_mut(&key).unwrap().levels[0][index][0] = data[0];
            }
            (At::Resource { .. }, None) => unreachable!("a texture is no value"),
        }
        Ok(())
    }
}
