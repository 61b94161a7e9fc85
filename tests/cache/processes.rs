//! Kills, a full disk, and several processes at once.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use glslgen::{Cache, SpirvCompiler};

use crate::kit::*;

const KEYS: u32 = 6;
const SIZES: u32 = 2;
/// Payloads are large, so that a write takes many calls of the system.
const PAYLOAD_WORDS: usize = 16 << 10;

fn payload(number: u32, turn: u32) -> Vec<u8> {
    (turn * KEYS + number).to_le_bytes().repeat(PAYLOAD_WORDS)
}

fn write(cache: &Cache, turn: u32) {
    let (number, size) = (turn % KEYS, turn / KEYS % SIZES);
    let shader = insert(cache, number, size, &payload(number, turn));
    assert_eq!(shader.glsl(), uncached(number, size).glsl());
}

/// Checks all that the cache gives, and counts its keys and shaders.
fn survey(cache: &Cache) -> [usize; 2] {
    let entries = cache.entries().unwrap();
    for entry in &entries {
        let word = u32::from_le_bytes(entry.payload()[..4].try_into().unwrap());
        assert_eq!(entry.key(), key(word % KEYS));
        assert!(entry.payload() == payload(word % KEYS, word / KEYS), "a payload is torn");
    }
    let shaders = (0..KEYS * SIZES).filter(|it| has(cache, it % KEYS, it / KEYS)).count();
    [entries.len(), shaders]
}

/// The file needs no repair, and each state was written together with its shader.
fn check_file(folder: &TempDir) -> [usize; 2] {
    let cache = Cache::open(folder).unwrap();
    let found = survey(&cache);
    assert_eq!(cache.take_failure().map(|it| it.to_string()), None);
    assert_eq!(rows(folder, "states"), found[1] as i64);
    let verdict = database(folder).query_row("PRAGMA integrity_check", [], |it| it.get(0));
    assert_eq!(verdict, Ok("ok".to_owned()));
    found
}

/// Where a stopped process is in its writing, by SQLite's description of its log.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Moment {
    /// The log has pages of a transaction, but not yet the one that ends it.
    InTransaction,
    /// It is copying the log into the file.
    InCheckpoint,
}

fn moment(folder: &Path) -> Option<Moment> {
    let beside = |suffix| File::open(format!("{}{suffix}", file_in(folder).display())).ok();
    let (index, log) = (beside("-shm")?, beside("-wal")?);
    let is_locked = |byte| {
        // SAFETY: all zeros are a valid `flock`, and the call writes only to it.
        let mut lock: libc::flock = unsafe { std::mem::zeroed() };
        (lock.l_type, lock.l_start, lock.l_len) = (libc::F_RDLCK as _, byte, 1);
        assert_eq!(unsafe { libc::fcntl(index.as_raw_fd(), libc::F_GETLK, &mut lock) }, 0);
        lock.l_type != libc::F_UNLCK as _
    };
    let (mut header, mut frame) = ([0; 136], [0; 24]);
    index.read_exact_at(&mut header, 0).ok()?;
    let word = |at: usize| u32::from_ne_bytes(header[at..at + 4].try_into().unwrap());
    let (committed, copied, to_copy, salt) = (word(16), word(96), word(128), &header[32..40]);
    if is_locked(121) && !is_locked(122) && copied < to_copy {
        return Some(Moment::InCheckpoint);
    }
    let frames = u64::from(committed)..;
    let ends = frames.map_while(|at| {
        log.read_exact_at(&mut frame, 32 + at * (24 + 4096)).ok()?;
        (frame[8..16] == *salt).then(|| frame[4..8] != [0; 4])
    });
    let ends = Vec::from_iter(ends);
    (is_locked(120) && !ends.is_empty() && !ends.contains(&true)).then_some(Moment::InTransaction)
}

/// Stops the child again and again, until it is caught at that moment.
fn stop_at(child: &Child, folder: &Path, wanted: Moment) {
    let (id, start, mut status) = (child.id() as libc::pid_t, Instant::now(), 0);
    loop {
        // SAFETY: the process is our child, and has not been reaped.
        unsafe { (libc::kill(id, libc::SIGSTOP), libc::waitpid(id, &mut status, libc::WUNTRACED)) };
        assert!(libc::WIFSTOPPED(status), "the child has ended");
        if moment(folder) == Some(wanted) {
            return;
        }
        let is_late = start.elapsed() > Duration::from_secs(120);
        // SAFETY: as above.
        unsafe { libc::kill(id, if is_late { libc::SIGKILL } else { libc::SIGCONT }) };
        assert!(!is_late, "the child was never {wanted:?}");
        std::thread::sleep(Duration::from_micros(100));
    }
}

fn write_for_ever(folder: &Path, first: u32) {
    let cache = Cache::open(folder).unwrap();
    (first..first + 100_000).for_each(|turn| write(&cache, turn));
}

#[test]
fn two_hundred_kills_in_the_middle_of_writes() {
    if let Some((folder, round)) = task() {
        return write_for_ever(&folder, round * 1001);
    }
    for batch in 0..10 {
        let (folder, mut before) = (folder(), [0; 2]);
        for round in 0..20 {
            let mut child = child(&folder, batch + round).stdout(Stdio::null()).spawn().unwrap();
            let is_late = round % 10 == 9;
            stop_at(
                &child,
                folder.path(),
                if is_late { Moment::InCheckpoint } else { Moment::InTransaction },
            );
            child.kill().unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGKILL));
            let found = check_file(&folder);
            assert!(found[0] >= before[0] && found[1] >= before[1], "{found:?} after {before:?}");
            before = found;
        }
        assert_eq!(before, [KEYS as usize, (KEYS * SIZES) as usize]);
    }
}

#[test]
fn a_process_that_is_stopped_in_a_write_holds_up_no_hit() {
    if let Some((folder, _)) = task() {
        return write_for_ever(&folder, 0);
    }
    let folder = folder();
    write(&Cache::open(&folder).unwrap(), 0);
    let mut child = child(&folder, 0).stdout(Stdio::null()).spawn().unwrap();
    stop_at(&child, folder.path(), Moment::InTransaction);
    let cache = Cache::open(&folder).unwrap();
    let (is_found, failures) = (has(&cache, 0, 0), cache.statistics().failures);
    (0..3).for_each(|_| drop(insert(&cache, 99, 0, b"")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((is_found, failures, cache.statistics().failures), (true, 0, 3));
    assert!(cache.take_failure().unwrap().to_string().contains("locked"));
    insert(&cache, 99, 0, b"");
    assert!(has(&cache, 99, 0));
}

/// No file of the child's can grow past `bytes`. A write that tries fails, or else ends the child.
fn with_disk(mut command: Command, bytes: u64, is_fatal: bool) -> std::process::Output {
    let limit = move || {
        let [size, core] = [bytes, 0].map(|it| libc::rlimit { rlim_cur: it, rlim_max: it });
        // SAFETY: these are plain calls of the system, which a forked process may make.
        unsafe {
            libc::signal(libc::SIGXFSZ, if is_fatal { libc::SIG_DFL } else { libc::SIG_IGN });
            libc::setrlimit(libc::RLIMIT_FSIZE, &size);
            libc::setrlimit(libc::RLIMIT_CORE, &core);
        }
        Ok(())
    };
    // SAFETY: the closure takes no lock and allocates nothing.
    unsafe { command.pre_exec(limit) }.output().unwrap()
}

#[test]
fn a_full_disk_costs_only_translations() {
    if let Some((folder, _)) = task() {
        let cache = Cache::open(folder).unwrap();
        for turn in 0..2 * KEYS {
            has(&cache, turn % KEYS, turn / KEYS);
            write(&cache, turn);
        }
        return assert!(cache.take_failure().unwrap().to_string().contains("cannot be"));
    }
    // The disk fills while the file, the log's index and the log are made, and then later.
    for kib in [0, 2, 10, 30, 50, 100, 200, 400] {
        for (is_fatal, is_new) in [(false, false), (false, true), (true, false), (true, true)] {
            let folder = folder();
            if !is_new {
                write(&Cache::open(&folder).unwrap(), 0);
            }
            let output = with_disk(child(&folder, 0), kib << 10, is_fatal);
            if is_fatal {
                assert_eq!(output.status.signal(), Some(libc::SIGXFSZ));
            } else {
                passed(output);
            }
            assert!(check_file(&folder)[1] >= usize::from(!is_new || kib >= 200));
            (0..KEYS).for_each(|turn| write(&Cache::open(&folder).unwrap(), turn));
            assert_eq!(check_file(&folder)[0], KEYS as usize);
        }
    }
}

#[test]
fn a_repair_on_a_full_disk_loses_nothing() {
    if let Some((folder, _)) = task() {
        return assert!(Cache::open(folder).unwrap().entries().is_err());
    }
    for is_fatal in [false, true] {
        let folder = folder();
        (0..KEYS).for_each(|turn| write(&Cache::open(&folder).unwrap(), turn));
        database(&folder).execute("UPDATE entries SET key = x'00' WHERE rowid = 1", []).unwrap();
        let output = with_disk(child(&folder, 0), 100 << 10, is_fatal);
        assert_eq!(output.status.signal(), is_fatal.then_some(libc::SIGXFSZ));
        assert_eq!(output.status.success(), !is_fatal);
        assert_eq!(survey(&Cache::open(&folder).unwrap()), [KEYS as usize - 1; 2]);
    }
}

#[test]
fn four_processes_at_once() {
    const MODULES: u32 = 120;
    if let Some((folder, process)) = task() {
        let compiler = SpirvCompiler::new().unwrap();
        let spirv = [0, 1].map(|size| compiler.compile(&uncached(0, size)).unwrap());
        // All four start when the parent closes their input, and race to make the file.
        println!("ready");
        std::io::stdin().read_line(&mut String::new()).unwrap();
        let cache =
            open_with(folder, |it| it.size_limit = if process < 4 { 1 << 30 } else { 500 << 10 });
        for turn in 0..MODULES {
            let (number, size) = ((turn + process % 4 * 7) % MODULES, turn % SIZES);
            let shader = cache.emit(&mut translator(), &numbered(number), &sized(size)).unwrap();
            assert!(shader.to_bytes() == uncached(number, size).to_bytes());
            assert_eq!(cache.compile(&compiler, &uncached(0, size)).unwrap(), spirv[size as usize]);
            write(&cache, turn + process);
            if turn % 10 == 0 {
                survey(&cache);
            }
        }
        // On a busy machine a writer can wait in vain.
        let failure = cache.take_failure().map(|it| it.to_string());
        return assert_eq!(failure.filter(|it| !it.contains("locked")), None);
    }
    // The second four have a limit, so they also remove what the others are about to read.
    for first in [0, 4] {
        let folder = folder();
        let start = |index: u32| {
            let mut command = child(&folder, first + index);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            command.spawn().unwrap()
        };
        let mut children = [0, 1, 2, 3].map(start);
        for child in &mut children {
            let printed = std::io::BufReader::new(child.stdout.as_mut().unwrap());
            assert!(std::io::BufRead::lines(printed).any(|line| line.unwrap().ends_with("ready")));
        }
        children.iter_mut().for_each(|child| drop(child.stdin.take()));
        children.into_iter().for_each(|child| drop(passed(child.wait_with_output().unwrap())));
        let cache = Cache::open(&folder).unwrap();
        assert_eq!(survey(&cache)[0], KEYS as usize);
        assert_eq!(cache.statistics().failures, 0);
        assert_eq!(rows(&folder, "outputs") > i64::from(MODULES * 3 / 2), first == 0);
    }
}
