//! Texels by their integer coordinates, and queries. Nothing is filtered, and no format converts.

use super::cell::{Cell, Data};
use super::guest::constant_word;
use super::machine::{Machine, World};
use super::places::At;
use super::{Class, Key, Result, Stop, Texture};
use crate::ir::{Dim, Image, Op, Role, Scalar, TextureArgs, Value};

/// Which of a texture's three extents each coordinate runs along.
fn axes(image: Image) -> [usize; 3] {
    if image.dim == Dim::D1 { [0, 2, 1] } else { [0, 1, 2] }
}

impl Machine<'_> {
    fn texture_key(&self, world: &World, lane: usize, image: Value) -> Result<Key> {
        let m = self.m;
        let At::Resource { mut key, global } = self.place(lane, image)?.at else {
            return Err(Stop::Undefined("an index past an array of textures".into()));
        };
        let global = global.and_then(|global| m.as_global(global));
        if let Some(Role::Pair { sampler: Some(sampler), element: None, .. }) =
            global.map(|it| it.role)
        {
            key.element /= m.element_count(m.ty(sampler)).unwrap_or(1);
        }
        if let Some(source) = global.and_then(|global| global.handle) {
            let read = |word| constant_word(world, word, 4).map_or(0, Cell::word);
            key = Key::new(Class::Handle, source.resolve(key.element, read));
        } else if key.class == Class::Handle {
            key = Key::new(Class::Handle, key.slot + key.element);
        }
        if world.memory.textures.contains_key(&key) { Ok(key) } else { Err(Stop::Unbound(key)) }
    }

    fn integer(&self, lane: usize, operand: Option<Value>, index: usize) -> Option<i64> {
        let cell = operand.and_then(|operand| self.data(lane, operand).get(index).copied());
        let cell = cell.unwrap_or_default();
        cell.is_defined().then(|| cell.integer(Scalar::I32) as i64)
    }

    /// The level and the position in it.
    fn texel(&self, lane: usize, args: &TextureArgs, texture: &Texture) -> Option<(usize, usize)> {
        let level = usize::try_from(self.integer(lane, args.lod, 0)?).ok()?;
        let size = texture.sizes.get(level)?.map(i64::from);
        let mut at = [0; 3];
        for (index, axis) in axes(self.m.as_image(self.m.ty(args.image))?).into_iter().enumerate() {
            at[axis] = self.integer(lane, args.coordinate, index)?
                + self.integer(lane, args.offset, index)?;
        }
        let sample = self.integer(lane, args.sample, 0)?;
        let extents = at.into_iter().zip(size).chain([(sample, texture.samples.into())]);
        let position = extents.rev().try_fold(0, |position, (at, extent)| {
            (0..extent).contains(&at).then_some(position * extent + at)
        });
        Some((level, position? as usize))
    }

    pub fn locate_texel(&self, world: &World, lane: usize, value: Value) -> Result<At> {
        let args = self.m.texture_args(value);
        let key = self.texture_key(world, lane, args.image)?;
        let texel = self.texel(lane, &args, &world.memory.textures[&key]);
        Ok(texel.map_or(At::OutOfRange, |(_, index)| At::Texel { key, index }))
    }

    pub fn use_texture(&mut self, world: &mut World, lane: usize, value: Value) -> Result<Data> {
        let (op, args) = (self.m[value].op, self.m.texture_args(value));
        let image = self.m.as_image(self.m.ty(args.image)).unwrap();
        if matches!(op, Op::Sample | Op::SampleExplicit | Op::Gather | Op::QueryLod) {
            return Err(Stop::Unsupported(format!("`{}` needs a sampler", op.row().name)));
        }
        let key = self.texture_key(world, lane, args.image)?;
        let texture = world.memory.textures.get_mut(&key).unwrap();
        let texel = self.texel(lane, &args, texture);
        let result = match op {
            Op::Fetch | Op::ImageLoad => {
                let Some((level, index)) = texel else { return Ok(vec![Cell::UNDEFINED; 4]) };
                let one = Cell::exact(if image.scalar == Scalar::F32 { 1f32.to_bits() } else { 1 });
                let absent = [Cell::default(), Cell::default(), Cell::default(), one];
                [&texture.levels[level][index][..texture.channels], &absent[texture.channels..]]
                    .concat()
            }
            Op::ImageStore => {
                if let Some((_, index)) = texel.filter(|_| self.helpers >> lane & 1 == 0) {
                    texture.levels[0][index].copy_from_slice(self.data(lane, args.value.unwrap()));
                }
                Data::new()
            }
            Op::QuerySize => {
                let level =
                    self.integer(lane, args.lod, 0).and_then(|level| usize::try_from(level).ok());
                let faces = [1, 1, if image.dim == Dim::Cube { 6 } else { 1 }];
                let size = level.and_then(|level| texture.sizes.get(level));
                let extent = |axis: usize| {
                    size.map_or(Cell::UNDEFINED, |it| Cell::exact(it[axis] / faces[axis]))
                };
                let size = &axes(image).map(extent)[..image.size_type().rows() as usize];
                match args.component.map(|axis| self.data(lane, axis)[0].bits as usize) {
                    Some(axis) => vec![*size.get(axis).unwrap_or(&Cell::exact(1u32))],
                    None => size.to_vec(),
                }
            }
            Op::QueryLevels => vec![Cell::exact(texture.levels.len() as u32)],
            Op::QuerySamples => vec![Cell::exact(texture.samples)],
            _ => super::no_arm(op),
        };
        let Some(sparse) = args.sparse else { return Ok(result) };
        self.store(world, lane, &self.place(lane, sparse)?, &result)?;
        Ok(vec![Cell::default().inexact_if(true)])
    }
}
