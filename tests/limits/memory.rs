//! What a translator holds between shaders.

use glslgen::{Options, Request, Translator};

use crate::allocator::{calls, held, peak};
use crate::damage::{Random, damaged};
use crate::inputs::examples;
use crate::kit::{compute, corpus, each, samples, setting, stage};
use crate::shapes::GROWING;
use crate::support::TARGETS;

/// Its names and numbers are those of no other, so a table that kept them would grow.
fn unique(number: usize) -> Vec<u8> {
    let declarations =
        format!("struct S{number:08} {{ m{number:08}: u32 }}\nprivate g{number:08}: S{number:08}");
    compute(
        &declarations,
        &format!(
            "g{number:08}.m{number:08} = data[{number}]\ndata[0] = g{number:08}.m{number:08} + 1"
        ),
    )
}

#[test]
fn memory_is_flat() {
    let (samples, random) = (samples(), &mut Random(0));
    let broken = samples.iter().flat_map(|it| [(); 2].map(|()| damaged(&it.1, random)));
    let inputs = Vec::from_iter(broken.chain(samples.iter().map(|it| it.1.clone())));
    let before = held();
    let mut translators = TARGETS.map(|target| Translator::new(Options::new(target)));
    let (mut count, mut translated) = (0, 0);
    let mut round = || {
        for translator in &mut translators {
            for input in &inputs {
                translated += usize::from(translator.translate(input).is_ok());
                translator.translate(&unique(1_000_000 + count)).unwrap();
                count += 2;
            }
        }
        (count, held() - before)
    };
    // Two arrays that take turns have both met the largest shader only after some rounds.
    let warm = [(); 3].map(|()| round())[2].1;
    loop {
        let (count, bytes) = round();
        assert_eq!(bytes, warm, "after {count} shaders");
        if count >= setting("GLSLGEN_TEST_SHADERS", 1000) {
            println!("two translators hold {bytes} bytes after {count} shaders");
            break;
        }
    }
    assert!(translated > 0 && warm < 1 << 20, "{warm} bytes");
}

#[test]
fn a_huge_shader_does_not_keep_its_memory() {
    let arrays = each(8, "private v#: u32[60000] = zero()\n");
    let long_text = compute(&arrays, &each(8, "data[#] = v#[data[0]]\n"));
    let dead = "var v = 0\n".to_owned() + &"v = v + v + v + v\n".repeat(10_000);
    let long_code = stage("compute main workgroup(1)", "dialect vulkan", &dead);
    let refused = GROWING.iter().find(|shape| shape.0 == "spirv-groups-of-groups").unwrap().1();
    for input in [long_text, long_code, refused] {
        let before = held();
        let mut translator = Translator::new(Options::default());
        let needed = peak(|| drop(translator.translate(&input))).1;
        assert!(
            needed > 2 << 20 && held() - before < 1 << 16,
            "{} of {needed} bytes",
            held() - before
        );
        drop(translator.read(&input).and_then(|module| translator.emit(&module, &Request::new())));
        assert!(held() - before < 1 << 16, "{} bytes", held() - before);
    }
}

/// For each file that a warm translator takes, in ascending order.
fn allocations(files: &[(String, Vec<u8>)]) -> Vec<usize> {
    let mut translator = Translator::new(Options::default());
    let mut round = || {
        let mut counts = Vec::with_capacity(files.len());
        for (_, bytes) in files.iter().filter(|file| file.0.ends_with(".spv")) {
            let mut is_translated = false;
            let count = calls(|| is_translated = translator.translate(bytes).is_ok());
            counts.extend(is_translated.then_some(count));
        }
        counts.sort();
        counts
    };
    // Two arrays take turns.
    [(); 3].map(|()| round())[2].clone()
}

#[test]
#[cfg_attr(debug_assertions, ignore = "the checks between the passes allocate")]
fn a_warm_translator_allocates_little() {
    let counts = allocations(&examples());
    assert!(counts.len() >= 10 && counts.iter().sum::<usize>() <= 110, "{counts:?}");
}

#[test]
#[ignore = "needs the corpora and a build without debug assertions"]
fn allocations_on_the_corpora() {
    let counts = allocations(&corpus());
    let (median, most) = (counts[counts.len() / 2], counts[counts.len() - 1]);
    let mean = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
    assert!(median <= 6 && mean <= 7.5 && most <= 170, "median {median}, mean {mean}, most {most}");
}
