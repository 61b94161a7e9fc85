//! The type of a guest's texture or image.

use crate::error::{Result, ensure};
use crate::ir::{Image, ImageKind, Scalar};
use crate::{Dimension, ImageFormat};

/// The shape of a texture or image, and the kind of its texels. Whether it is sampled with a depth
/// comparison follows from how it is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureType {
    pub(crate) dimension: Dimension,
    pub(crate) arrayed: bool,
    pub(crate) multisampled: bool,
    pub(crate) scalar: Scalar,
    pub(crate) format: Option<ImageFormat>,
}

impl TextureType {
    /// Of floats, with one layer and one sample.
    pub const fn new(dimension: Dimension) -> Self {
        Self { dimension, arrayed: false, multisampled: false, scalar: Scalar::F32, format: None }
    }

    /// With layers, whose number follows the other coordinates.
    #[must_use]
    pub const fn arrayed(self) -> Self {
        Self { arrayed: true, ..self }
    }

    /// With several samples for each texel.
    #[must_use]
    pub const fn multisampled(self) -> Self {
        Self { multisampled: true, ..self }
    }

    /// Of `int`s.
    #[must_use]
    pub const fn signed(self) -> Self {
        Self { scalar: Scalar::I32, ..self }
    }

    /// Of `uint`s.
    #[must_use]
    pub const fn unsigned(self) -> Self {
        Self { scalar: Scalar::U32, ..self }
    }

    /// With a format, which also gives the kind of its texels. Reading an image without one needs
    /// `GL_EXT_shader_image_load_formatted`.
    #[must_use]
    pub fn format(self, format: ImageFormat) -> Self {
        Self { scalar: format.scalar(), format: Some(format), ..self }
    }

    pub(crate) fn image(self, kind: ImageKind) -> Result<Image> {
        let Self { dimension: dim, arrayed, multisampled, scalar, format } = self;
        let format = format.filter(|_| kind == ImageKind::Storage);
        let image = Image { kind, scalar, dim, arrayed, multisampled, shadow: false, format };
        let is_too_wide = scalar.bits() == 64 && kind != ImageKind::Storage;
        ensure!(image.exists() && !is_too_wide, "there is no texture or image like {self:?}");
        Ok(image)
    }
}
