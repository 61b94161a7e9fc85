//! Holds the assembler to what fxc makes of the same listings.

use std::fs;
use std::path::{Path, PathBuf};

use crate::assembler::{self, instructions};

fn listings(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            listings(&path, found);
        } else if path.extension().is_some_and(|it| it == "asm") {
            found.push(path);
        }
    }
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

fn chunk<'a>(file: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let all = words(file);
    let mut starts = all[8..][..all[7] as usize].iter().map(|&start| start as usize);
    let start = starts.find(|&start| file[start..].starts_with(name.as_bytes()))?;
    Some(&file[start + 8..][..words(&file[start + 4..start + 8])[0] as usize])
}

/// A listing has six decimals of what it takes for a float, which it does from 2^23 up.
fn is_same(ours: u32, theirs: u32) -> bool {
    let [a, b] = [ours, theirs].map(f32::from_bits);
    let is_rounded = b.is_normal() && (a - b).abs() <= 1e-6 * b.abs().max(1.0);
    ours == theirs || is_rounded && (ours << 1 == 0 || a.abs() >= 1e-6)
}

/// The words of each element, as the widest form has them, and its name.
fn elements(name: &str, data: &[u8]) -> Vec<(String, Vec<u32>)> {
    let (size, name_at) = [(8, 1), (7, 1), (6, 0)]["15N".find(&name[3..]).unwrap_or(2)];
    let all = words(data);
    let element = |record: &[u32]| {
        let mut record = record.to_vec();
        let text = std::ffi::CStr::from_bytes_until_nul(&data[record.remove(name_at) as usize..]);
        record.splice(..0, (size == 6).then_some(0));
        record.resize(7, 0);
        (text.unwrap().to_string_lossy().into_owned(), record)
    };
    all[2..].chunks(size).take(all[0] as usize).map(element).collect()
}

fn difference(listing: &str, file: &[u8]) -> Option<String> {
    assembler::chunks(listing).into_iter().find_map(|(name, ours)| {
        // A listing does not tell which form of a chunk the file has.
        let other = match name {
            "SHDR" => "SHEX",
            "OSGN" => "OSG1",
            _ => name,
        };
        let found = [name, other].into_iter().find_map(|it| Some((it, chunk(file, it)?)));
        let Some((their_name, theirs)) = found else { return Some(format!("it has no {name}")) };
        if !name.starts_with("SH") {
            let (ours, theirs) = (elements(name, &ours), elements(their_name, theirs));
            return (ours != theirs).then(|| format!("{name}: {ours:x?} for {theirs:x?}"));
        }
        let (ours, theirs) = (instructions(&words(&ours)), instructions(&words(theirs)));
        let is_equal = |(a, b): &(&Vec<u32>, &Vec<u32>)| {
            // fxc now and then leaves a spare word at the end.
            (a.len()..a.len() + 2).contains(&b.len())
                && a[0] == b[0]
                && a.iter().zip(*b).all(|(&a, &b)| is_same(a, b))
        };
        match ours.iter().zip(&theirs).find(|pair| !is_equal(pair)) {
            Some((ours, theirs)) => Some(format!("{ours:08x?} for {theirs:08x?}")),
            None => (ours.len() != theirs.len()).then(|| "the lengths differ".into()),
        }
    })
}

#[test]
#[ignore = "needs GLSLGEN_DXBC_CORPUS: a folder of .dxbc files, with fxc's listings as .asm"]
fn the_assembler_makes_what_fxc_makes() {
    let mut paths = Vec::new();
    listings(Path::new(&std::env::var_os("GLSLGEN_DXBC_CORPUS").unwrap()), &mut paths);
    let (mut compared, mut differences) = (0, Vec::new());
    for path in &paths {
        let listing = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
        // These have more than the listing shows: messages, or a second program for Direct3D 9.
        if ["printf", "Level9"].iter().any(|word| listing.contains(word)) {
            continue;
        }
        compared += 1;
        let found = difference(&listing, &fs::read(path.with_extension("dxbc")).unwrap());
        differences.extend(found.map(|it| format!("{}: {it}", path.display())));
    }
    println!("{compared} of {} listings were compared", paths.len());
    assert!(compared > 0 && differences.is_empty(), "{}", differences.join("\n"));
}
