//! `version1.sqlite` was written by the first release. It must never change.

use std::fs;

use glslgen::{Cache, PipelineState, Request};
use rusqlite::Connection;

use crate::kit::*;

fn sample() -> TempDir {
    let folder = folder();
    fs::write(file_in(&folder), include_bytes!("version1.sqlite")).unwrap();
    folder
}

fn long_payload() -> Vec<u8> {
    Vec::from_iter((0..5000u32).map(|index| (index % 251) as u8))
}

fn full_state() -> PipelineState {
    PipelineState::from_toml(include_str!("../state/version1.toml")).unwrap()
}

#[test]
fn the_keys_payloads_and_states_of_format_1_open_whole() {
    let folder = sample();
    let cache = Cache::open(&folder).unwrap();
    let expected = [
        (key(1), b"first".to_vec(), vec![sized_state(0), sized_state(3)]),
        (vec![0, 0xff], long_payload(), vec![full_state()]),
        (vec![], vec![], vec![PipelineState::default()]),
    ];
    let check = |stale: [bool; 3]| {
        let entries = cache.entries().unwrap();
        let listed =
            entries.iter().map(|it| (it.key().into(), it.payload().into(), it.states().into()));
        assert_eq!(Vec::from_iter(listed), expected);
        assert_eq!(Vec::from_iter(entries.iter().map(|it| it.is_stale())), stale);
    };
    check([true; 3]);
    assert!(!has(&cache, 1, 0));
    assert!(cache.get_pipeline(&translator(), b"", &Request::new()).is_none());
    assert!(cache.entry(&[0, 0xff]).unwrap().is_some());
    insert(&cache, 1, 0, b"first");
    assert!(has(&cache, 1, 0));
    check([false, true, true]);
    assert_eq!(cache.statistics().failures, 0);
}

#[test]
fn a_new_file_has_the_same_tables() {
    let describe = |it: Connection| -> (String, i64, i64, String) {
        let query = "SELECT (SELECT group_concat(sql) FROM sqlite_schema), *
            FROM pragma_user_version, pragma_auto_vacuum, pragma_journal_mode";
        it.query_row(query, [], |row| row.try_into()).unwrap()
    };
    let (old, new) = (sample(), folder());
    drop(Cache::open(&new).unwrap());
    assert_eq!(describe(database(&new)), describe(database(&old)));
}
