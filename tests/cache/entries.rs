//! A caller's own keys and payloads.

use glslgen::{Cache, ErrorKind};

use crate::kit::*;

#[test]
fn they_are_listed_in_a_later_run_with_their_states() {
    let folder = folder();
    let cache = Cache::open(&folder).unwrap();
    for (number, size, payload) in [(7, 0, "old"), (3, 1, ""), (7, 2, "older"), (7, 0, "new")] {
        insert(&cache, number, size, payload.as_bytes());
    }
    drop(cache);
    let cache = Cache::open(&folder).unwrap();
    let entries = cache.entries().unwrap();
    let listed = entries.iter().map(|it| (it.key(), it.payload(), it.states(), it.is_stale()));
    assert_eq!(
        Vec::from_iter(listed),
        [
            (&b"key 7"[..], &b"new"[..], &[0, 2].map(sized_state)[..], false),
            (b"key 3", b"", &[sized_state(1)], false),
        ]
    );
    assert_eq!([0, 1, 2].map(|size| has(&cache, 7, size)), [true, false, true]);
    assert_eq!(cache.entry(b"key 7").unwrap().unwrap().payload(), b"new");
    assert!(cache.entry(b"key").unwrap().is_none());
    assert!(cache.get_pipeline(&translator(), b"key 7", &sized(0)).is_none());
    assert_eq!(rows(&folder, "outputs"), 3);
}

#[test]
fn any_bytes_serve() {
    let folder = folder();
    let cache = Cache::open(folder.path().join("not yet/there ü?%")).unwrap();
    let keys = [vec![], vec![0], vec![0, 0], vec![0xff; 100_000], example("lit.frag")];
    for (number, key) in (0..).zip(&keys) {
        cache.insert(&mut translator(), key, &key.repeat(9), &numbered(number), &sized(0)).unwrap();
    }
    for (number, key) in (0..).zip(&keys) {
        let shader = cache.get(&translator(), key, &sized(0)).unwrap();
        assert_eq!(shader.glsl(), uncached(number, 0).glsl());
        assert!(cache.entry(key).unwrap().unwrap().payload() == key.repeat(9));
    }
    // A key that has an input's bytes is no name for that input.
    let shader = cache.translate(&mut translator(), &keys[4], &sized(0)).unwrap();
    assert_eq!(shader.stage(), glslgen::Stage::Fragment);
}

#[test]
fn a_key_can_be_removed() {
    let folder = folder();
    let cache = Cache::open(&folder).unwrap();
    for (number, size) in [(1, 0), (1, 1), (2, 0)] {
        insert(&cache, number, size, b"code");
    }
    assert_eq!([(); 2].map(|()| cache.remove(&key(1)).unwrap()), [true, false]);
    assert_eq!([has(&cache, 1, 0), has(&cache, 1, 1), has(&cache, 2, 0)], [false, false, true]);
    assert_eq!(["entries", "states", "outputs", "uses"].map(|it| rows(&folder, it)), [1; 4]);
}

#[test]
fn a_path_that_cannot_be_a_cache_is_an_error_that_names_it() {
    let folder = folder();
    let (file, taken) = (folder.path().join("file"), folder.path().join("taken"));
    std::fs::write(&file, "mine").unwrap();
    std::fs::create_dir_all(file_in(&taken)).unwrap();
    for path in [&file, &file.join("below"), &taken] {
        let error = Cache::open(path).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cache);
        assert!(error.to_string().contains(path.to_str().unwrap()), "{error}");
    }
    assert!(Cache::open("").is_err());
    assert_eq!(std::fs::read(&file).unwrap(), b"mine");
}
