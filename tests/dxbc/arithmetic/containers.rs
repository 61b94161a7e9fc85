//! What is refused by name, and what a damaged file gets.

use glslgen::{ErrorKind, Options, Target, Translator};

use super::table::compute;
use crate::assembler::{assemble, chunks, container};
use crate::case::{FULLSCREEN, refusal};

#[track_caller]
fn error(bytes: &[u8]) -> glslgen::Error {
    Translator::new(Options::default()).translate(bytes).expect_err("it was translated")
}

fn with_word(mut bytes: Vec<u8>, at: usize, word: u32) -> Vec<u8> {
    bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
    bytes
}

#[test]
fn other_kinds_of_bytecode_are_refused_by_name() {
    let only = |name| container(&[(name, vec![0; 16])]);
    let bare = |version: u32| [version, 0xffff].map(u32::to_le_bytes).concat();
    for (bytes, name) in [
        (only("DXIL"), "DXIL"),
        (b"BC\xc0\xde\x21\x0c\0\0".to_vec(), "DXIL"),
        (only("FX10"), "an effect"),
        (bare(0xfeff_0901), "an effect"),
        (bare(0xfeff_2001), "an effect"),
        (only("LIBF"), "a library"),
        (container(&[("SHEX", bare(0xfff0_0050))]), "a library"),
        (only("Aon9"), "Direct3D 9"),
        (bare(0xfffe_0101), "Direct3D 9"),
        (bare(0xffff_0300), "Direct3D 9"),
    ] {
        let error = error(&bytes);
        assert!(error.to_string().contains(name), "{name}: {error}");
        assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
    for code in [
        "dcl_function_body fb0",
        "dcl_function_table ft0 = {fb0}",
        "dcl_interface fp0[1][1] = {ft0}",
        "fcall fp0[0][0]",
    ] {
        let message = refusal(&format!("ps_5_0\n{code}\nret"));
        assert!(message.contains("class linkage"), "{message}");
    }
}

#[test]
fn the_checksum_and_other_chunks_make_no_difference() {
    let text = |bytes: &[u8]| {
        Translator::new(Options::default()).translate(bytes).unwrap().glsl().to_owned()
    };
    let more = [vec![("Aon9", vec![1; 8]), ("STAT", vec![2; 5])], chunks(FULLSCREEN)].concat();
    let padded = [with_word(container(&more), 8, 0x1234_5678), vec![0; 7]].concat();
    assert_eq!(text(&padded), text(&assemble(FULLSCREEN)));
}

#[test]
fn damage_is_reported_with_its_chunk_and_offset() {
    let file = assemble("cs_5_0\ndcl_thread_group 1, 1, 1\nmov r0.x, l(1)\nret");
    let code = file.windows(4).position(|it| it == b"SHEX").unwrap() + 8;
    let mov = code + 24;
    for (at, word, chunk, cause) in [
        (24, 9999, "the DXBC header", "of its 9999 bytes"),
        (32, 9999, "the DXBC header", "past the end"),
        (code - 4, 9999, "SHEX", "past the end"),
        (code, 0x0009_0050, "SHEX", "no kind of shader"),
        (code, 0x0005_0060, "SHEX", "shader model 6.0"),
        (code + 4, 9999, "SHEX", "do not fit"),
        (mov, 0x0500_07ff, "SHEX", "no instruction"),
        (mov, 0x0000_0036, "SHEX", "mov cannot be 0 words long"),
        (mov, 0x7f00_0036, "SHEX", "mov cannot be 127 words long"),
        (mov + 4, 0x001f_f012, "SHEX", "no kind of register"),
    ] {
        let message = error(&with_word(file.clone(), at, word)).to_string();
        let place = format!("in {chunk} at {at:#x}");
        assert!(message.contains(cause) && message.contains(&place), "{place}: {message}");
    }
    for length in 4..file.len() {
        assert!(error(&file[..length]).to_string().contains("the DXBC header"));
    }
}

#[test]
fn no_mutation_panics() {
    let code = "ld_raw r1, r9.x, u1.xyzw
        loop
            ige r2.x, r0.x, l(4)
            breakc_nz r2.x
            mad_sat x0[r0.x + 1].xy, -|r1.xyxx|, icb[r0.x + 0].yxxx, cb0[r1.w + 2].zzzz
            switch r0.x
                case l(1)
                    udiv r1.x, r1.y, r1.z, r1.w
                    callc_z r1.x, l0
                    break
                default
                    bfi r1.xy, l(3, 4, 0, 0), r1.zzzz, x0[r1.y + 0].xyxx, r1.yxxx
                    break
            endswitch
            iadd r0.x, r0.x, l(1)
        endloop
        store_structured u0.xyzw, r9.x, l(0), r1
        ret
        label l0
        dadd r1.xy, r1.xyxy, d(1.0, 2.0)
        swapc r1.z, r1.w, r0.x, r1.x, r1.y
        ret";
    let declarations = "dcl_constantbuffer cb0[4], dynamicIndexed
        dcl_indexableTemp x0[5], 2
        dcl_immediateConstantBuffer { { 1.0, 2, 0, 0 }, { 3.0, 4, 0, 0 } }
        .bind Scene cbuffer 0
        .buffer Scene 64
        .member float4 rows[4] 0";
    let files = [assemble(&compute(declarations, code)), assemble(FULLSCREEN)];
    let mut state = 0x2545_f491_4f6c_dd1du64;
    let mut below = |limit: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let mut translators =
        [Target::OpenGl, Target::Vulkan].map(|it| Translator::new(Options::new(it)));
    let rounds = std::env::var("GLSLGEN_MUTATIONS").map_or(400, |it| it.parse().unwrap());
    let mut translated = 0;
    for round in 0..rounds {
        let mut file = files[usize::from(round % 5 == 0)].clone();
        for _ in 0..=below(2) {
            let at = below(file.len());
            file[at] = if below(2) == 0 { file[at] ^ 1 << below(8) } else { below(256) as u8 };
        }
        translated += usize::from(translators[round % 2].translate(&file).is_ok());
    }
    assert!(
        translated > rounds / 10 && translated < rounds * 9 / 10,
        "{translated} were translated"
    );
}
