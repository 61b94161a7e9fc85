//! Keeps the files that tests generate in step with their sources.

use std::path::Path;

/// Compares a file of the project with what it should hold, or rewrites it for `scripts/refresh`.
pub(crate) fn check(path: &str, expected: &str) {
    let full = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("GLSLGEN_REFRESH").is_some() {
        std::fs::write(&full, expected).unwrap();
    }
    let found = std::fs::read_to_string(&full).unwrap_or_default();
    assert!(found.lines().eq(expected.lines()), "{path} is out of date: run scripts/refresh");
}
