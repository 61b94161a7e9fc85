//! What another generator, front end or shaderc has made.

use glslgen::{Cache, GENERATOR_VERSION, Request, SpirvCompiler};

use crate::kit::*;

/// Gives each output another maker, and the checksum that the manual describes.
fn change_makers(folder: &TempDir, change: impl Fn(&str) -> String) {
    let database = database(folder);
    let mut query = database.prepare("SELECT * FROM outputs").unwrap();
    let read = |row: &rusqlite::Row<'_>| {
        Ok((row.get("id")?, [0, 1, 2, 3, 4].map(|column| row.get_unwrap(column))))
    };
    let rows: Vec<(i64, [Vec<u8>; 5])> =
        query.query_map([], read).unwrap().map(Result::unwrap).collect();
    for (id, mut columns) in rows {
        columns[2] = change(str::from_utf8(&columns[2]).unwrap()).into();
        let framed =
            columns.each_ref().map(|it| [&(it.len() as u64).to_le_bytes(), &it[..]].concat());
        let values = (&columns[2], *blake3::hash(&framed.concat()).as_bytes(), id);
        database
            .execute("UPDATE outputs SET maker = ?, checksum = ? WHERE id = ?", values)
            .unwrap();
    }
}

#[test]
fn another_generators_output_is_not_served_and_its_keys_survive() {
    let (folder, compiler) = (folder(), SpirvCompiler::new().unwrap());
    let use_all = || {
        let (cache, t) = (Cache::open(&folder).unwrap(), &mut translator());
        let stale = cache.entries().unwrap().pop().map(|it| (it.payload().to_vec(), it.is_stale()));
        let shader = cache.translate(t, &example("lit.frag"), &Request::new()).unwrap();
        cache.compile(&compiler, &shader).unwrap();
        cache.emit(t, &numbered(1), &sized(0)).unwrap();
        cache.link(t, [&numbered(1)], &sized(0)).unwrap();
        if !has(&cache, 1, 0) {
            insert(&cache, 1, 0, b"code");
        }
        (counts(&cache), stale)
    };
    assert_eq!(use_all(), ([0, 5, 0], None));
    // So it is the version that keeps them from being served below, and not the rewriting.
    change_makers(&folder, |maker| maker.into());
    assert_eq!(use_all(), ([5, 0, 0], Some((b"code".into(), false))));
    change_makers(&folder, |maker| maker.replace(GENERATOR_VERSION, "0.0.1+0123456789abcdef"));
    assert_eq!(use_all(), ([0, 5, 0], Some((b"code".into(), true))));
    assert_eq!(use_all(), ([5, 0, 0], Some((b"code".into(), false))));
    assert_eq!(rows(&folder, "outputs"), 5);
}

#[test]
fn another_front_end_makes_only_its_own_shaders_stale() {
    let folder = folder();
    for (version, expected) in [("1", [0, 2, 0]), ("1", [2, 0, 0]), ("2", [1, 1, 0])] {
        let cache = open_with(&folder, |it| it.front_end_version = version.into());
        cache.emit(&mut translator(), &numbered(1), &sized(0)).unwrap();
        has(&cache, 1, 0);
        insert(&cache, 1, 0, b"code");
        assert_eq!(counts(&cache), expected);
    }
}

/// A copy of the system's shaderc with another build id stands for an update of it.
#[cfg(target_os = "linux")]
#[test]
fn the_spirv_of_another_shaderc_is_not_served() {
    use std::fs;

    if let Some((folder, _)) = task() {
        let cache = Cache::open(folder).unwrap();
        let shader = cache.emit(&mut translator(), &numbered(1), &sized(0)).unwrap();
        cache.compile(&SpirvCompiler::new().unwrap(), &shader).unwrap();
        return println!("counts {:?}", counts(&cache));
    }
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let path = maps.split_whitespace().find(|it| it.contains("/libshaderc"));
    let path = std::path::Path::new(path.expect("this test needs shaderc as a shared library"));
    let (mut library, name) = (fs::read(path).unwrap(), path.file_name().unwrap());
    let (folder, same, other) = (folder(), folder(), folder());
    fs::write(same.path().join(name), &library).unwrap();
    let note = library.windows(8).position(|it| it == b"\x03\0\0\0GNU\0").unwrap();
    library[note + 8] ^= 1;
    fs::write(other.path().join(name), &library).unwrap();
    for (libraries, expected) in [
        (path.parent().unwrap(), "counts [0, 2, 0]"),
        (same.path(), "counts [2, 0, 0]"),
        (other.path(), "counts [1, 1, 0]"),
        (other.path(), "counts [2, 0, 0]"),
    ] {
        let text = passed(child(&folder, 0).env("LD_LIBRARY_PATH", libraries).output().unwrap());
        assert!(text.contains(expected), "{libraries:?}: {text}");
    }
}
