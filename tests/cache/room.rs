//! The limit on the size.

use std::fs;

use glslgen::Cache;

use crate::kit::*;

const LIMIT: u64 = 80 << 10;

fn limited(folder: &TempDir) -> Cache {
    open_with(folder, |it| it.size_limit = LIMIT)
}

fn size(folder: &TempDir) -> u64 {
    fs::metadata(file_in(folder)).unwrap().len()
}

/// Whether it was a hit.
fn emit(cache: &Cache, number: u32) -> bool {
    let hits = cache.statistics().hits;
    let shader = cache.emit(&mut translator(), &numbered(number), &sized(0)).unwrap();
    assert_eq!(shader.glsl(), uncached(number, 0).glsl());
    cache.statistics().hits > hits
}

#[test]
fn what_was_used_least_recently_goes_first() {
    let folder = folder();
    for run in 0..20 {
        // The use of shader 0 counts also from a run that adds nothing.
        assert_eq!(emit(&limited(&folder), 0), run > 0);
        let cache = limited(&folder);
        assert!(!(1..=10).any(|index| emit(&cache, 10 * run + index)));
        assert_eq!(cache.statistics().failures, 0);
        drop(cache);
        assert!(size(&folder) <= LIMIT);
    }
    assert!(size(&folder) > LIMIT * 3 / 4);
    let cache = limited(&folder);
    assert_eq!([0, 200, 190, 1, 100].map(|it| emit(&cache, it)), [true, true, true, false, false]);
}

#[test]
fn a_lower_limit_holds_from_the_opening_and_spares_keys_and_other_files() {
    let folder = folder();
    let others = ["notes.txt", "glslgen-cache-2.sqlite", "glslgen-cache-1.sqlite.old", ".tmp12ab"];
    let others = others.map(|name| folder.path().join(name));
    others.iter().for_each(|path| fs::write(path, [7; 100_000]).unwrap());
    let cache = Cache::open(&folder).unwrap();
    insert(&cache, 0, 0, b"code");
    assert!(!(0..200).any(|number| emit(&cache, number)));
    drop(cache);
    assert!(size(&folder) > 2 * LIMIT);

    drop(limited(&folder));
    assert!(size(&folder) <= LIMIT);
    for limit in [LIMIT, 0] {
        let cache = open_with(&folder, |it| it.size_limit = limit);
        let entry = cache.entry(&key(0)).unwrap().unwrap();
        assert_eq!((entry.payload(), entry.states()), (&b"code"[..], &[sized_state(0)][..]));
        assert_eq!((entry.is_stale(), emit(&cache, 199)), (true, limit > 0));
    }
    assert!(others.iter().all(|path| fs::read(path).unwrap() == [7; 100_000]));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), others.len() + 1);
}

#[test]
fn what_cannot_fit_displaces_nothing() {
    let folder = folder();
    let cache = limited(&folder);
    insert(&cache, 1, 0, b"small");
    for length in [LIMIT - 10_000, 10 * LIMIT] {
        let shader = insert(&cache, 2, 0, &vec![1; length as usize]);
        assert_eq!(shader.glsl(), uncached(2, 0).glsl());
        assert!(cache.take_failure().unwrap().to_string().contains("limit of 81920 bytes"));
        assert_eq!((has(&cache, 1, 0), has(&cache, 2, 0)), (true, false));
    }
    assert_eq!(cache.entries().unwrap().len(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_place_of_the_file_is_not_followed() {
    let folder = folder();
    let precious = folder.path().join("precious");
    fs::write(&precious, "no database").unwrap();
    std::os::unix::fs::symlink(&precious, file_in(&folder)).unwrap();
    assert!(Cache::open(&folder).unwrap_err().to_string().contains("no plain file"));
    assert_eq!(fs::read(&precious).unwrap(), b"no database");
}
