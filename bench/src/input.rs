//! The files to translate.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct Input {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The same data, so that a peer that wants words pays for no conversion.
    pub words: Vec<u32>,
    /// Found ahead of time, in SPIRV-Cross's favour.
    #[cfg(feature = "peers")]
    pub has_separate_textures: bool,
}

impl Input {
    pub fn instruction_count(&self) -> usize {
        count_instructions(&self.words)
    }
}

/// In a module of SPIR-V.
pub fn count_instructions(words: &[u32]) -> usize {
    let next = |&at: &usize| Some(at + (*words.get(at)? as usize >> 16).max(1));
    std::iter::successors(Some(5), next).count() - 1
}

/// Every file with this extension under `folder`, in the order of their paths.
pub fn read_folder(folder: &Path, extension: &str) -> io::Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            inputs.extend(read_folder(&path, extension)?);
        } else if path.extension().is_some_and(|own| own == extension) {
            let bytes = fs::read(&path)?;
            let words: Vec<_> =
                bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
            inputs.push(Input {
                #[cfg(feature = "peers")]
                has_separate_textures: extension == "spv" && has_separate_textures(&words),
                path,
                bytes,
                words,
            });
        }
    }
    inputs.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(inputs)
}

#[cfg(feature = "peers")]
fn has_separate_textures(words: &[u32]) -> bool {
    let module = spirv_cross2::Module::from_words(words);
    let resources = spirv_cross2::Compiler::<spirv_cross2::targets::None>::new(module)
        .and_then(|compiler| compiler.shader_resources()?.all_resources());
    resources.is_ok_and(|resources| !resources.separate_images.is_empty())
}
