//! Reading and writing files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::Failure;

/// More than the library takes of a host, a state or helpers.
const TEXT_BYTES: u32 = 16 << 20;

/// The path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an input.
pub fn name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// Stops one byte past the limit, which is enough for a refusal. A device or a pipe may have no end.
pub fn read(path: &Path, limit: u32) -> io::Result<Vec<u8>> {
    let most = u64::from(limit) + 1;
    if is_standard(path) {
        let mut bytes = Vec::new();
        return io::stdin().take(most).read_to_end(&mut bytes).map(|_| bytes);
    }
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize);
    file.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// A host file, a state file or a helper file.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    String::from_utf8(read(path, TEXT_BYTES)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        match error.as_bytes() {
            bytes if is_binary_shader(bytes) => "the file is a compiled shader, not text".into(),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "the file is in UTF-16; save it as UTF-8".into(),
            _ => format!("line {line} is not valid UTF-8, which the file must be saved as").into(),
        }
    })
}

pub fn is_binary_shader(start: &[u8]) -> bool {
    let spirv = spirv::MAGIC_NUMBER;
    [spirv.to_le_bytes(), spirv.to_be_bytes(), *b"DXBC"].iter().any(|it| start.starts_with(it))
}

/// Writes a file whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    replace(path, bytes).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let linked;
    let path = match fs::symlink_metadata(path) {
        // What a link leads to is replaced, since an input may be another name of that file.
        Ok(metadata) if metadata.is_symlink() && path.is_file() && !is_descriptor(path) => {
            linked = path.canonicalize()?;
            &linked
        }
        Ok(metadata) if !metadata.is_file() => return fs::write(path, bytes),
        _ => path,
    };
    let folder =
        path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref());
    fs::create_dir_all(folder)?;
    // Made by hand so that it gets the usual permissions, not a temporary file's.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// Such as `/dev/stdout`: someone holds the file open, and would not see another in its place.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}
