//! SPIR-V, and which shaderc made it.
//!
//! shaderc does not tell its version, and the system can replace it under a program. So it is known
//! by the build ids of the files that its code was loaded from.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use findshlibs::{Avma, Segment, SharedLibrary, TargetSharedLibrary};

use super::Cache;
use super::key::digest;
use super::store::Place;
use crate::{Error, GENERATOR_VERSION, Shader, SpirvCompiler};

/// How the names of shaderc's own libraries start, and of those that it may use, after any `lib`.
const SHADERC: &str = "shaderc";
const PARTS: [&str; 3] = [SHADERC, "glslang", "SPIRV"];

/// `None` on a system that does not list a program's libraries, where no SPIR-V is kept.
static MAKER: LazyLock<Option<String>> = LazyLock::new(maker);

fn maker() -> Option<String> {
    let (mut parts, mut program, mut is_shared) = (Vec::new(), None, false);
    let here = Avma(maker as fn() -> _ as usize);
    TargetSharedLibrary::each(|library| {
        let name = Path::new(library.name()).file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_start_matches("lib");
        if library.segments().any(|segment| segment.contains_avma(library, here)) {
            program = identity(library);
        } else if PARTS.iter().any(|part| name.starts_with(part)) {
            is_shared |= name.starts_with(SHADERC);
            parts.push(identity(library));
        }
    });
    if !is_shared {
        parts = vec![program];
    }
    parts.sort();
    let parts = Option::<Vec<_>>::from_iter(parts)?;
    let hash = blake3::Hash::from(digest((parts, option_env!("GLSLGEN_GLSLANG_ARCHIVES"))));
    Some(format!("{GENERATOR_VERSION} shaderc {hash}"))
}

/// Not every linker gives a file a build id.
fn identity(library: &TargetSharedLibrary<'_>) -> Option<String> {
    library.id().map(|id| id.to_string()).or_else(|| {
        let file = fs::metadata(library.name()).ok()?;
        Some(format!("{} {:?}", file.len(), file.modified().ok()?))
    })
}

fn words(bytes: &[u8]) -> Option<Vec<u32>> {
    Some(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

impl Cache {
    /// As [`SpirvCompiler::compile`], for any shader. A hit needs no start of glslang, and shaders
    /// with the same text share their SPIR-V.
    pub fn compile(&self, compiler: &SpirvCompiler, shader: &Shader) -> Result<Vec<u32>, Error> {
        let Some(maker) = MAKER.as_deref() else { return compiler.compile(shader) };
        let environment = (shader.target(), shader.stage(), shader.reflection.vulkan_minor);
        let place = Place { name: digest(("spirv", environment, shader.glsl())), maker };
        if let Some(words) = self.count(self.store.find(&place, &|_| true, words)) {
            return Ok(words);
        }
        compiler.compile(shader).inspect(|words| {
            let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
            self.store.keep(&place, &|_| true, [&[], &bytes], None);
        })
    }
}
