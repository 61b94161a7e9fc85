//! A shader as bytes, for a cache: a mark, the format's version, the generator's, the shader, and a
//! checksum of all that.

use super::stored::Stored;
use crate::error::{error, refuse};
use crate::{Error, GENERATOR_VERSION, Shader};

const MARK: &[u8] = b"glslgen shader\0";
const FORMAT_VERSION: u32 = 1;

fn checksum(bytes: &[u8]) -> [u8; 8] {
    crate::fnv::hash_of(bytes).to_le_bytes()
}

impl Shader {
    /// All of the shader, with its reflection, diagnostics and state dependencies. The bytes are
    /// the same on every machine, and only [this generator](GENERATOR_VERSION) reads them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(2 * self.glsl.len());
        bytes.extend(MARK);
        (FORMAT_VERSION, GENERATOR_VERSION.to_owned()).put(&mut bytes);
        self.put(&mut bytes);
        bytes.extend(checksum(&bytes));
        bytes
    }

    /// The shader that [`to_bytes`](Self::to_bytes) was called on. The error is
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if another version wrote the bytes, and
    /// [`Invalid`](crate::ErrorKind::Invalid) if they are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = || error!(Invalid, "the bytes of the shader are damaged or cut short");
        let Some(mut rest) = bytes.strip_prefix(MARK) else {
            refuse!(Invalid, "the bytes do not start as those of a shader from glslgen do")
        };
        let format = u32::take(&mut rest).ok_or_else(damaged)?;
        if format != FORMAT_VERSION {
            refuse!(Unsupported, "the shader is in format {format}, not {FORMAT_VERSION}");
        }
        let (mut rest, sum) = rest.split_last_chunk().ok_or_else(damaged)?;
        if *sum != checksum(&bytes[..bytes.len() - sum.len()]) {
            return Err(damaged());
        }
        let generator = String::take(&mut rest).ok_or_else(damaged)?;
        if generator != GENERATOR_VERSION {
            refuse!(Unsupported, "the shader is from glslgen {generator}, not {GENERATOR_VERSION}");
        }
        Self::take(&mut rest).filter(|_| rest.is_empty()).ok_or_else(damaged)
    }
}
