//! Which word goes where in a vertex's records.

use super::outputs::{self, Output, Written};
use super::{forget_decorations, without_capture};
use crate::error::{Result, ensure, refuse};
use crate::ir::global::words::{VaryingWords, WordLoader, default_number, is_one, word_scalar};
use crate::ir::{Builtin, ModeFlags, Module, Scalar, Storage, Value};
use crate::passes::Context;
use crate::state::CAPTURE_BUFFERS;
use crate::support_block::Support;
use crate::{CaptureBuffer, OutputSource, Setting, Stage};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// One of the layout's outputs, and its word.
    Output(usize, u32),
    /// What no output has.
    Missing(OutputSource, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Word {
    pub buffer: u32,
    pub offset: u32,
    pub source: Source,
    pub scalar: Scalar,
}

impl Word {
    pub fn is_followed_by(&self, next: &Self) -> bool {
        self.buffer == next.buffer && self.offset + 4 == next.offset
    }
}

pub(super) struct Layout {
    pub outputs: Vec<Output>,
    /// By buffer and offset.
    pub words: Vec<Word>,
    pub strides: [u32; CAPTURE_BUFFERS],
    pub streams: [u32; CAPTURE_BUFFERS],
    /// It is the state's, so what is written only on some paths has its default on the others.
    is_from_state: bool,
    /// The state's, which stands for the shader's where that writes none.
    point_size: Option<Setting<f32>>,
}

impl Layout {
    /// `None` if nothing is captured. Where `is_native`, the module's own decorations stay on its
    /// outputs at locations, and the layout leaves those out.
    pub fn find(context: &mut Context<'_>, is_native: bool) -> Result<Option<Self>> {
        let buffers = context.state.transform_feedback();
        let is_from_state = buffers.iter().any(|buffer| !buffer.outputs.is_empty());
        if !is_from_state && !context.m.entry().modes.flags.contains(ModeFlags::CAPTURES) {
            return Ok(None);
        }
        VaryingWords::check_total(context.m)?;
        if is_from_state {
            forget_decorations(context.m);
        }
        let mut layout = Self {
            outputs: outputs::list(context),
            words: Vec::new(),
            strides: Default::default(),
            streams: Default::default(),
            is_from_state,
            point_size: None,
        };
        if is_from_state {
            layout.read_state(buffers, context.stage())?;
        } else if !layout.read_decorations(context.m, is_native)? {
            return Ok(None);
        }
        layout.words.sort_by_key(|word| (word.buffer, word.offset));
        if layout.words.iter().any(|word| layout.builtin(word) == Some(Builtin::PointSize)) {
            layout.point_size = *context.state.point_size();
        }
        Ok(Some(layout))
    }

    fn read_state(&mut self, buffers: &[CaptureBuffer], stage: Stage) -> Result<()> {
        for (number, buffer) in (0..).zip(buffers).filter(|it| !it.1.outputs.is_empty()) {
            if buffer.stream > 0 && stage != Stage::Geometry {
                refuse!(
                    Request,
                    "transform feedback buffer {number} takes stream {}, but a {stage} shader has only stream 0",
                    buffer.stream
                );
            }
            self.strides[number as usize] = buffer.record_size();
            self.streams[number as usize] = buffer.stream;
            for output in &buffer.outputs {
                for (offset, at) in (output.offset..).step_by(4).zip(output.components.clone()) {
                    let (source, scalar) = self.locate(output.source, at);
                    self.words.push(Word { buffer: number, offset, source, scalar });
                }
            }
        }
        Ok(())
    }

    fn locate(&self, source: OutputSource, component: u32) -> (Source, Scalar) {
        let find = |component| {
            let mut outputs = self.outputs.iter().enumerate();
            outputs.find_map(|(index, it)| Some((index, it.words.find(source, component)?)))
        };
        // A missing component is of the kind of the others at its location.
        let holder = find(component).or_else(|| (0..4).find_map(find));
        let usual = source.to_builtin().and_then(|builtin| builtin.row().ty.scalar());
        let scalar = holder.map(|(index, _)| word_scalar(self.outputs[index].words.row)).or(usual);
        let found = find(component).map(|(index, word)| Source::Output(index, word));
        (found.unwrap_or(Source::Missing(source, component)), scalar.unwrap_or(Scalar::F32))
    }

    /// Returns whether any output is captured.
    fn read_decorations(&mut self, m: &mut Module, is_native: bool) -> Result<bool> {
        let (mut ends, mut alignments) = ([0; CAPTURE_BUFFERS], [1; CAPTURE_BUFFERS]);
        let mut taken: Vec<(u32, std::ops::Range<u32>)> = Vec::new();
        for (index, Output { words, .. }) in self.outputs.iter().enumerate() {
            let (varying, name) = (words.global.varying, || m.describe_global(&words.global));
            let Some(first) = varying.capture_offset else { continue };
            let (buffer, bits) = (varying.capture_buffer.unwrap_or(0), words.row.bits());
            if buffer >= CAPTURE_BUFFERS as u32
                || words.count > VaryingWords::MOST
                || first >= 1 << 30
            {
                refuse!(Limit, "{} is captured past the end of the last buffer", name());
            }
            let end = first + if bits < 32 { words.count * bits / 8 } else { words.count * 4 };
            let at = buffer as usize;
            ensure!(
                taken.iter().all(|it| it.0 != buffer || it.1.end <= first || end <= it.1.start),
                "{} is captured at {first}, where buffer {buffer} has another output",
                name()
            );
            ensure!(
                ends[at] == 0 || self.streams[at] == varying.stream,
                "{} is captured in buffer {buffer}, which takes another stream",
                name()
            );
            ensure!(
                first % (bits / 8).max(1) == 0,
                "{} is captured at {first}, which is no multiple of {}",
                name(),
                bits / 8
            );
            taken.push((buffer, first..end));
            (ends[at], alignments[at]) = (end.max(ends[at]), alignments[at].max(bits / 8));
            self.streams[at] = varying.stream;
            if is_native && varying.builtin.is_none() {
                continue;
            }
            if bits < 32 {
                refuse!(
                    Unsupported,
                    "{} has under 32 bits, so it needs transform feedback",
                    name()
                );
            }
            self.words.extend(words.indices().map(|word| Word {
                buffer,
                offset: first + 4 * word,
                source: Source::Output(index, word),
                scalar: word_scalar(words.row),
            }));
        }
        for (buffer, end) in ends.into_iter().enumerate().filter(|it| it.1 > 0) {
            let declared = m.globals.iter().filter(|it| it.is_interface).map(|it| it.varying);
            let given = declared
                .filter(|varying| varying.capture_buffer.unwrap_or(0) as usize == buffer)
                .find_map(|varying| varying.capture_stride);
            let stride = given.unwrap_or(end.next_multiple_of(alignments[buffer].max(4)));
            ensure!(
                end <= stride && stride % if is_native { alignments[buffer] } else { 4 } == 0,
                "a stride of {stride} does not fit the {end} bytes that buffer {buffer} captures"
            );
            self.strides[buffer] = stride;
        }
        // Each captured output states the stride, so that no other has to stay for it.
        for global in &mut m.globals {
            let varying = &mut global.varying;
            let stays = global.storage == Storage::Output && varying.builtin.is_none();
            match self.strides.get(varying.capture_buffer.unwrap_or(0) as usize) {
                Some(&stride) if stays && varying.capture_offset.is_some() => {
                    varying.capture_stride = Some(stride);
                }
                _ => *varying = without_capture(*varying),
            }
        }
        Ok(ends.iter().any(|&end| end > 0))
    }

    pub fn builtin(&self, word: &Word) -> Option<Builtin> {
        match word.source {
            Source::Output(index, _) => self.outputs[index].builtin(),
            Source::Missing(source, _) => source.to_builtin(),
        }
    }

    /// Starts the shader with the defaults of captured outputs that it may leave unwritten, and of
    /// those that are captured `in_place` and not written whole.
    pub fn store_defaults(&self, context: &mut Context<'_>, in_place: &[usize]) -> Result<()> {
        let needs_default = |&(index, output): &(usize, &Output)| {
            let is_it = |it: &Word| matches!(it.source, Source::Output(at, _) if at == index);
            let has = |level| output.written.contains(&level);
            self.is_from_state && has(Written::Maybe) && self.words.iter().any(is_it)
                || has(Written::Never) && in_place.contains(&index)
        };
        let outputs = Vec::from_iter(self.outputs.iter().enumerate().filter(needs_default));
        if outputs.is_empty() {
            return Ok(());
        }
        context
            .at_start(|m| outputs.iter().try_for_each(|it| it.1.store_default(m, self.point_size)))
    }

    /// A word's value, with the bits of a `scalar`.
    pub fn load(
        &self,
        m: &mut Module,
        loader: &mut WordLoader,
        word: &Word,
        scalar: Scalar,
    ) -> Result<Value> {
        let component = match word.source {
            Source::Output(index, at) => {
                let Output { words, written } = &self.outputs[index];
                if written[at as usize] != Written::Never {
                    return loader.word(m, words, at).and_then(|it| m.reinterpret(it, scalar));
                }
                words.component(at).filter(|_| words.row.bits() < 64)
            }
            Source::Missing(source, at) => Some((source, at)),
        };
        let value = match (component, self.point_size) {
            (Some((OutputSource::PointSize, _)), Some(size)) => {
                Support::PointSize.load_unless_fixed(m, size)?
            }
            _ => default_number(m, word.scalar, component.is_some_and(|it| is_one(it.0, it.1))),
        };
        m.reinterpret(value, scalar)
    }
}
