//! What a draw writes to, and the fixed functions on the way there.

use super::{Compare, Format, Shape, Texture};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Face {
    Front,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    /// `source + target`
    Add,
    /// `source + second source * target`
    DualSource,
}

#[derive(Clone, Debug)]
pub(super) struct Framebuffer {
    pub size: [u32; 2],
    /// `None` unless it is layered.
    pub layers: Option<u32>,
    pub samples: u32,
    /// By location.
    pub colors: Vec<Option<Format>>,
    pub clear_color: [f32; 4],
    /// The test, and the value before the draw.
    pub depth: Option<(Compare, f32)>,
    pub blend: Option<Blend>,
    pub culled: Option<Face>,
    pub viewports: Vec<[f32; 4]>,
}

impl Default for Framebuffer {
    fn default() -> Self {
        Self {
            size: [1, 1],
            layers: None,
            samples: 1,
            colors: vec![Some(Format::Rgba32f)],
            clear_color: [0.0; 4],
            depth: None,
            blend: None,
            culled: None,
            viewports: Vec::new(),
        }
    }
}

impl Framebuffer {
    /// With one sample: what a multisampled target is resolved into.
    pub fn cleared_color(&self, format: Format) -> Texture {
        self.cleared(format, self.clear_color)
    }

    /// What is drawn to in place of a target that is resolved.
    pub fn multisampled(&self, format: Format) -> Option<Texture> {
        (self.samples > 1).then(|| {
            let is_plain = self.layers.is_none() && self.depth.is_none();
            assert!(is_plain && format == Format::Rgba32f, "only RGBA32F is multisampled");
            Texture::multisampled(self.size[0], self.size[1], self.clear_color)
        })
    }

    pub fn cleared_depth(&self) -> Option<Texture> {
        self.depth.map(|(_, depth)| self.cleared(Format::Depth32f, [depth; 4]))
    }

    /// Each is x, y, width and height.
    pub fn viewports(&self) -> Vec<[f32; 4]> {
        let [width, height] = self.size.map(|extent| extent as f32);
        match self.viewports.is_empty() {
            true => vec![[0.0, 0.0, width, height]],
            false => self.viewports.clone(),
        }
    }

    fn cleared(&self, format: Format, value: [f32; 4]) -> Texture {
        let shape = if self.layers.is_some() { Shape::D2Array } else { Shape::D2 };
        let size = [self.size[0], self.size[1], self.layers.unwrap_or(1)];
        let texels = format.texel(value).repeat(size.iter().product::<u32>() as usize);
        Texture::new(shape, format, size, &texels)
    }
}
