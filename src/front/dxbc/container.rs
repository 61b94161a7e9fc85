//! The container: a header, and chunks that are named by four letters.

use std::fmt::Display;

use crate::Error;
use crate::error::{Result, error, refuse};

const MAGIC: &[u8] = b"DXBC";
/// After the magic number and a checksum, which is not checked: tools that patch a shader leave it.
const SIZE_AT: usize = 24;

const DXIL: &str = "this is DXIL, of shader model 6; compile its source to SPIR-V with dxc -spirv";
const EFFECT: &str = "this is an effect; compile each of its shaders by itself";
pub(super) const LIBRARY: &str = "this is a library of functions; link it into a shader first";
const DIRECT3D_9: &str = "this is Direct3D 9 bytecode; only shader models 4.0 to 5.1 are read";

pub(super) fn is_direct3d(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || refusal_of_bare_file(bytes).is_some()
}

/// For what Direct3D's compilers write without a container.
fn refusal_of_bare_file(bytes: &[u8]) -> Option<&'static str> {
    match bytes.first_chunk()? {
        [_, 1..=3, 0xfe | 0xff, 0xff] => Some(DIRECT3D_9),
        [0x01, 0x09 | 0x20, 0xff, 0xfe] => Some(EFFECT),
        b"BC\xc0\xde" => Some(DXIL),
        _ => None,
    }
}

/// The data of a chunk. Offsets count from its start, and errors give them from the file's.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    pub name: &'static str,
    pub start: usize,
    pub bytes: &'a [u8],
}

impl<'a> Chunk<'a> {
    pub fn error(&self, at: usize, message: impl Display) -> Error {
        let offset = self.start + at.min(self.bytes.len());
        error!(Invalid, "{message} (in {} at {offset:#x})", self.name)
    }

    pub fn word(&self, at: usize) -> Result<u32> {
        match self.bytes.get(at..).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => Ok(u32::from_le_bytes(bytes)),
            None => Err(self.error(at, "the data ends too early")),
        }
    }

    /// The offsets of records whose count and first offset are in the words at `count_at` and after.
    pub fn records(
        &self,
        count_at: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = usize> + use<>> {
        let (count, first) = (self.word(count_at)? as usize, self.word(count_at + 4)? as usize);
        if count > 0 && count > self.bytes.len().saturating_sub(first) / size {
            return Err(self.error(
                count_at,
                format_args!("{count} records do not fit from offset {first} on"),
            ));
        }
        Ok((0..count).map(move |index| first + index * size))
    }

    /// The name whose offset is in the word at `at`. One that is not UTF-8 counts as empty.
    pub fn name_at(&self, at: usize) -> Result<&'a str> {
        let rest = self.bytes.get(self.word(at)? as usize..).unwrap_or_default();
        match std::ffi::CStr::from_bytes_until_nul(rest) {
            Ok(name) => Ok(name.to_str().unwrap_or_default()),
            Err(_) => Err(self.error(at, "a name lies outside the chunk")),
        }
    }
}

/// The chunks that matter here.
#[derive(Default)]
pub(super) struct Container<'a> {
    pub code: Option<Chunk<'a>>,
    pub inputs: Option<Chunk<'a>>,
    pub outputs: Option<Chunk<'a>>,
    pub patch_constants: Option<Chunk<'a>>,
    pub definitions: Option<Chunk<'a>>,
    /// A bit for each optional feature that the shader needs.
    pub features: u32,
}

const KNOWN: &[&str] = &[
    "SHDR", "SHEX", "ISGN", "ISG1", "OSGN", "OSG5", "OSG1", "PCSG", "PSG1", "RDEF", "DXIL", "FX10",
    "LIBF", "Aon9", "SFI0",
];

impl<'a> Container<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        if let Some(refusal) = refusal_of_bare_file(bytes) {
            refuse!(Unsupported, "{refusal}");
        }
        let mut file = Chunk { name: "the DXBC header", start: 0, bytes };
        let size = file.word(SIZE_AT)? as usize;
        file.bytes = bytes.get(..size).ok_or_else(|| {
            file.error(SIZE_AT, format_args!("the file has {} of its {size} bytes", bytes.len()))
        })?;
        let (mut container, mut refusal) = (Self::default(), None);
        for index in 0..file.word(SIZE_AT + 4)? as usize {
            let Some(chunk) = chunk(file, SIZE_AT + 8 + 4 * index)? else { continue };
            match chunk.name {
                "SHDR" | "SHEX" => container.code = Some(chunk),
                "ISGN" | "ISG1" => container.inputs = Some(chunk),
                "OSGN" | "OSG5" | "OSG1" => container.outputs = Some(chunk),
                "PCSG" | "PSG1" => container.patch_constants = Some(chunk),
                "RDEF" => container.definitions = Some(chunk),
                "SFI0" => container.features = chunk.word(0)?,
                "DXIL" => refusal = Some(DXIL),
                "FX10" => refusal = Some(EFFECT),
                "LIBF" => refusal = Some(LIBRARY),
                _ => refusal = refusal.or(Some(DIRECT3D_9)),
            }
        }
        match refusal.filter(|_| container.code.is_none()) {
            Some(refusal) => refuse!(Unsupported, "{refusal}"),
            None => Ok(container),
        }
    }
}

/// The chunk whose offset is in the header's word at `at`, if it is of a known kind.
fn chunk(file: Chunk<'_>, at: usize) -> Result<Option<Chunk<'_>>> {
    let start = file.word(at)? as usize;
    let Some((&header, rest)) = file.bytes.get(start..).and_then(<[u8]>::split_first_chunk::<8>)
    else {
        return Err(
            file.error(at, format_args!("a chunk starts at {start:#x}, past the end of the file"))
        );
    };
    let Some(&name) = KNOWN.iter().find(|name| name.as_bytes() == &header[..4]) else {
        return Ok(None);
    };
    let size = file.word(start + 4)? as usize;
    match rest.get(..size) {
        Some(bytes) => Ok(Some(Chunk { name, start: start + 8, bytes })),
        None => Err(Chunk { name, ..file }.error(
            start + 4,
            format_args!("the chunk's {size} bytes run past the end of the file"),
        )),
    }
}
