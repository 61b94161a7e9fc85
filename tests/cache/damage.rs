//! Files that were damaged while nobody used them, and while somebody did.

use std::fs;
use std::sync::LazyLock;

use glslgen::Cache;

use crate::kit::*;

const KEYS: u32 = 12;
const PAGE: usize = 4096;

/// Some share a page, and some need pages of their own.
fn payload(number: u32) -> Vec<u8> {
    format!("payload {number};").repeat(if number % 6 == 5 { 500 } else { 80 }).into()
}

static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = folder();
    let cache = Cache::open(&folder).unwrap();
    (0..KEYS).for_each(|number| drop(insert(&cache, number, 0, &payload(number))));
    drop(cache);
    fs::read(file_in(&folder)).unwrap()
});

fn damaged(damage: impl FnOnce(&mut Vec<u8>)) -> TempDir {
    let (folder, mut bytes) = (folder(), SOUND.clone());
    damage(&mut bytes);
    fs::write(file_in(&folder), bytes).unwrap();
    folder
}

/// Does what an emulator would, and gives how many keys were listed and how many shaders found.
fn play(cache: &Cache) -> [u32; 2] {
    let entries = cache.entries().unwrap();
    for entry in &entries {
        assert!((0..KEYS).any(|it| entry.key() == key(it) && entry.payload() == payload(it)));
        assert!(entry.states().iter().all(|it| *it == sized_state(0)));
    }
    let missing = Vec::from_iter((0..KEYS).filter(|&number| !has(cache, number, 0)));
    missing.iter().for_each(|&number| drop(insert(cache, number, 0, &payload(number))));
    [entries.len() as u32, KEYS - missing.len() as u32]
}

/// Nothing wrong is given, and then the cache is whole again.
fn recover(what: &str, folder: &TempDir) -> [u32; 2] {
    println!("{what}");
    let run = || {
        let cache = Cache::open(folder).unwrap();
        (play(&cache), cache.take_failure())
    };
    let survivors = run().0;
    // A write can be the first to meet the damage, and the repair then shows what else was lost.
    let is_whole = || matches!(run(), ([KEYS, KEYS], None));
    assert!(is_whole() || is_whole(), "{what}: {:?}", run());
    survivors
}

fn find(bytes: &[u8], text: &str) -> usize {
    bytes.windows(text.len()).position(|it| it == text.as_bytes()).unwrap()
}

/// Pages that were split keep copies of their former rows.
fn change_all(bytes: &mut [u8], text: &str) {
    let mut at = find(bytes, text);
    while let Some(offset) = bytes[at..].windows(text.len()).position(|it| it == text.as_bytes()) {
        at += offset;
        bytes[at + 2] ^= 1;
    }
}

#[test]
fn a_damaged_shader_or_payload_costs_only_that() {
    let shader = damaged(|bytes| change_all(bytes, "* 7.5"));
    assert_eq!(recover("shader", &shader), [KEYS, KEYS - 1]);
    assert_eq!(rows(&shader, "outputs"), KEYS.into());
    for text in ["payload 7;", "key 7"] {
        assert_eq!(recover(text, &damaged(|bytes| change_all(bytes, text))), [KEYS - 1; 2]);
    }
    assert_eq!(recover("states", &damaged(|bytes| change_all(bytes, "point_size"))), [KEYS, 0]);
}

#[test]
fn damage_is_reported() {
    for (text, report) in [("* 7.5", "damaged shader"), ("payload 7;", "has been rebuilt")] {
        let folder = damaged(|bytes| change_all(bytes, text));
        let cache = Cache::open(&folder).unwrap();
        play(&cache);
        assert!(cache.take_failure().unwrap().to_string().contains(report));
        assert!(cache.take_failure().is_none());
    }
}

#[test]
fn a_shader_that_is_filed_under_another_name_is_not_served() {
    let folder = damaged(|_| {});
    let change = "UPDATE outputs SET name = (SELECT name FROM outputs WHERE id = 2) WHERE id = 1";
    database(&folder).execute(change, []).unwrap();
    assert_eq!(recover("name", &folder), [KEYS, KEYS - 1]);
}

#[test]
fn a_lost_page_costs_few_keys_and_mostly_none() {
    let pages = 1..SOUND.len() / PAGE;
    let lost = pages.map(|page| {
        let folder = damaged(|bytes| bytes[page * PAGE..][..PAGE].fill(0));
        KEYS - recover(&format!("page {page}"), &folder)[0]
    });
    let mut lost = Vec::from_iter(lost);
    lost.sort_unstable();
    // The root of the table of keys leads to all of them, and a leaf has room for five.
    let [.., most, KEYS] = lost[..] else { panic!("{lost:?}") };
    assert!(most <= 5 && lost[lost.len() / 2] == 0, "{lost:?}");
}

#[test]
fn each_byte_of_the_header() {
    for at in 0..108 {
        recover(&format!("byte {at}"), &damaged(|bytes| bytes[at] ^= 0x30));
    }
}

#[test]
fn bytes_in_the_structure_of_each_page() {
    for (page, at) in
        (0..SOUND.len()).step_by(PAGE).flat_map(|it| [(it, 4), (it, 9), (it, PAGE - 1)])
    {
        recover(&format!("byte {at} after {page}"), &damaged(|bytes| bytes[page + at] ^= 1));
    }
}

#[test]
fn a_changed_schema_or_version_loses_no_key() {
    for text in ["payload BLOB", "TABLE uses", "condition BLOB", "outputs ON DELETE"] {
        assert_eq!(recover(text, &damaged(|bytes| change_all(bytes, text)))[0], KEYS);
    }
    assert_eq!(recover("version", &damaged(|bytes| bytes[63] = 9)), [KEYS; 2]);
}

#[test]
fn a_file_that_is_cut_short_or_something_else() {
    for length in [0, 1, 99, PAGE, SOUND.len() / 2] {
        recover(&format!("{length} bytes"), &damaged(|bytes| bytes.truncate(length)));
    }
    let folder = damaged(|bytes| bytes.truncate(bytes.len() - PAGE));
    assert!(recover("all but a page", &folder)[0] >= KEYS - 5);
    assert_eq!(recover("SPIR-V", &damaged(|bytes| *bytes = example("lit.frag"))), [0, 0]);
    let folder = damaged(|_| {});
    for suffix in ["-wal", "-shm", "-journal"] {
        fs::write(format!("{}{suffix}", file_in(&folder).display()), example("lit.frag")).unwrap();
    }
    assert_eq!(recover("logs", &folder), [KEYS; 2]);
}

#[test]
fn a_repair_leaves_other_users_working() {
    let folder = damaged(|bytes| change_all(bytes, "payload 7;"));
    let [first, second] = [(); 2].map(|()| Cache::open(&folder).unwrap());
    assert!(has(&second, 7, 0));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert!(play(&first)[0] >= KEYS - 1));
        }
    });
    assert_eq!(play(&second), [KEYS; 2]);
    assert_eq!([&first, &second].map(|it| it.statistics().failures), [1, 0]);
}
