//! What a job left behind.

use std::time::Duration;

use super::data::{Plain, values};
use super::resource::Slot;

#[derive(Clone, Debug, Default)]
pub struct Output {
    /// Slot, array element and contents.
    pub(super) written: Vec<(Slot, usize, Vec<u8>)>,
    pub(super) addressed: Vec<Vec<u8>>,
    pub(super) captured: Vec<Vec<u8>>,
    /// By location.
    pub(super) colors: Vec<Option<Vec<u8>>>,
    pub(super) depths: Option<Vec<u8>>,
    pub(super) layers: usize,
    pub(super) device_time: Option<Duration>,
}

impl Output {
    #[track_caller]
    pub fn device_time(&self) -> Duration {
        self.device_time.expect("the job was not timed")
    }

    /// The storage buffer, storage texel buffer or storage image that was bound at `slot`.
    #[track_caller]
    pub fn read<T: Plain>(&self, slot: impl Into<Slot>) -> Vec<T> {
        self.read_element(slot, 0)
    }

    #[track_caller]
    pub fn read_element<T: Plain>(&self, slot: impl Into<Slot>, element: usize) -> Vec<T> {
        let slot = slot.into();
        let mut found = self.written.iter().filter(|(s, e, _)| (*s, *e) == (slot, element));
        match (found.next(), found.next()) {
            (Some((.., bytes)), None) => values(bytes),
            (None, _) => panic!("nothing was read back from element {element} of {slot:?}"),
            _ => panic!("two writable resources share {slot:?}"),
        }
    }

    /// In the order of the job's `addressed_buffer` calls.
    #[track_caller]
    pub fn addressed<T: Plain>(&self, index: usize) -> Vec<T> {
        values(&self.addressed[index])
    }

    #[track_caller]
    pub fn captured<T: Plain>(&self, buffer: usize) -> Vec<T> {
        values(&self.captured[buffer])
    }

    /// The RGBA32F target at location 0.
    #[track_caller]
    pub fn pixels(&self) -> Vec<[f32; 4]> {
        self.color(0)
    }

    /// A colour target: layer by layer, and row by row from clip-space y = -1.
    #[track_caller]
    pub fn color<T: Plain>(&self, location: usize) -> Vec<T> {
        let target = self.colors.get(location).and_then(Option::as_ref);
        values(target.expect("the job has no such colour target"))
    }

    #[track_caller]
    pub fn layer<T: Plain>(&self, location: usize, layer: usize) -> Vec<T> {
        let all = self.color(location);
        all.chunks(all.len() / self.layers).nth(layer).expect("no such layer").to_vec()
    }

    /// In the order of a colour target's pixels.
    #[track_caller]
    pub fn depths(&self) -> Vec<f32> {
        values(self.depths.as_ref().expect("the job has no depth buffer"))
    }
}
