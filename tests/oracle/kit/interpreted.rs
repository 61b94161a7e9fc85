//! A case in the interpreter.

use super::{Case, Observed, Sink, words};
use crate::harness::{Format, Resource, Texture};
use crate::ir::interpret::{
    self, Cell, Class, Emitted, Invocation, Key, Memory, Setup, Wire, Wires,
};
use crate::ir::{Builtin, Module};
use crate::{Stage, Target};

pub(super) fn is_writable(resource: &Resource) -> bool {
    use Resource::*;
    matches!(resource, StorageBuffer(_) | StorageTexelBuffer(..) | StorageImage(_) | Counters(_))
}

fn texels(format: Format, bytes: &[u8]) -> Vec<[Cell; 4]> {
    let texel =
        |words: &[u32]| std::array::from_fn(|index| Cell::exact(*words.get(index).unwrap_or(&0)));
    words(bytes).chunks(format.texel_size() / 4).map(texel).collect()
}

fn texture(source: &Texture) -> interpret::Texture {
    interpret::Texture {
        sizes: (0..source.levels.len()).map(|level| source.level_size(level)).collect(),
        samples: source.samples,
        channels: source.format.texel_size() / 4,
        levels: source
            .levels
            .iter()
            .map(|level| texels(source.format, &level.repeat(source.samples as usize)))
            .collect(),
    }
}

fn bind(memory: &mut Memory, key: Key, resource: &Resource) {
    let texture = match resource {
        Resource::UniformBuffer(bytes)
        | Resource::StorageBuffer(bytes)
        | Resource::Counters(bytes) => {
            return memory.bind(key, bytes);
        }
        Resource::UniformTexelBuffer(format, bytes)
        | Resource::StorageTexelBuffer(format, bytes) => {
            let size = [(bytes.len() / format.texel_size()) as u32, 1, 1];
            texture(&Texture::new(crate::harness::Shape::D1, *format, size, bytes))
        }
        Resource::Combined(source, _)
        | Resource::Texture(source)
        | Resource::StorageImage(source) => texture(source),
        Resource::Sampler(_) => return,
        // Each handle is its position.
        Resource::Handles(elements) => {
            for (handle, element) in (0..).zip(elements) {
                bind(memory, Key::new(Class::Handle, handle), element);
            }
            return memory
                .bind(key, &crate::harness::bytes(&Vec::from_iter(0..elements.len() as u64)));
        }
    };
    memory.textures.insert(key, texture);
}

impl Case {
    pub(super) fn interpret(&self, m: &Module, subgroup_size: u32) -> Observed {
        self.observe(m, &self.setup(subgroup_size))
    }

    pub fn setup(&self, subgroup_size: u32) -> Setup {
        let mut setup = Setup {
            workgroups: self.job.workgroups().unwrap_or([1; 3]),
            subgroup_size,
            specializations: self.request.specializations().to_vec(),
            invocations: self.invocations.clone(),
            storage_alignment: self
                .options_for(Target::OpenGl)
                .host
                .unwrap()
                .storage_buffer_alignment
                .into(),
            ..Setup::default()
        };
        self.resources.iter().for_each(|(key, resource)| bind(&mut setup.memory, *key, resource));
        let addressed = self.resources.iter().filter(|bound| bound.0.class == Class::Addressed);
        let addresses = Vec::from_iter(addressed.map(|bound| bound.0.address()));
        if !addresses.is_empty() {
            setup
                .memory
                .bind(Key::new(Class::PushConstants, 0), &crate::harness::bytes(&addresses));
        }
        setup
    }

    pub fn observe(&self, m: &Module, setup: &Setup) -> Observed {
        let outcome = interpret::run(m, setup)
            .unwrap_or_else(|stop| panic!("the interpreter stopped: {stop:?}"));

        let mut observed =
            Observed { is_doubtful: outcome.took_inexact_path, ..Observed::default() };
        for (key, _) in self.resources.iter().filter(|bound| is_writable(&bound.1)) {
            observed.sinks.insert(Sink::Resource(*key), outcome.memory.words(*key));
        }
        if m.entries[0].stage == Stage::Fragment {
            observed.sinks.insert(Sink::Pixels, self.pixels(&outcome.invocations));
        }
        for (buffer, initial) in self.job.captures().iter().enumerate() {
            let mut cells = captured(&outcome.invocations, buffer as u32);
            cells.extend(words(initial).into_iter().skip(cells.len()).map(Cell::exact));
            observed.sinks.insert(Sink::Captured(buffer), cells);
        }
        observed
    }

    fn pixels(&self, fragments: &[Invocation]) -> Vec<Cell> {
        let cleared = self.job.cleared_target().unwrap();
        let mut pixels = texels(cleared.format, &cleared.levels[0]);
        for (inputs, fragment) in
            self.invocations.iter().zip(fragments).filter(|it| !it.1.is_discarded)
        {
            let [x, y] = [0, 1].map(|axis| {
                f32::from_bits(inputs[&Wire::builtin(Builtin::FragCoord, axis)].word()) as u32
            });
            pixels[(y * cleared.level_size(0)[0] + x) as usize] = [0, 1, 2, 3].map(|component| {
                *fragment.outputs.get(&Wire::at(0, component)).unwrap_or(&Cell::UNDEFINED)
            });
        }
        pixels.concat()
    }
}

/// Buffer n is taken to capture every output of stream n that has a location, as points and
/// without gaps.
fn captured(invocations: &[Invocation], buffer: u32) -> Vec<Cell> {
    let mut vertices: Vec<&Wires> = Vec::new();
    for invocation in invocations {
        if invocation.emitted.is_empty() && buffer == 0 {
            vertices.push(&invocation.outputs);
        }
        for emitted in &invocation.emitted {
            match emitted {
                Emitted::Vertex { stream, outputs } if *stream == buffer => vertices.push(outputs),
                _ => {}
            }
        }
    }
    vertices
        .into_iter()
        .flatten()
        .filter(|(wire, _)| !wire.is_builtin())
        .map(|(_, cell)| *cell)
        .collect()
}
