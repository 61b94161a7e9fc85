//! Code that cannot be reached is left out, since NVIDIA's OpenGL may run it.

use glslgen::{Options, Translator};

/// Whether the text still has a store that follows this code in a loop.
fn is_passed(code: &str) -> bool {
    let text = format!(
        "glslgen 1
        storage_buffer data: u32[2] binding(0)
        entry compute main workgroup(1) {{
            outer: loop {{
                if data[0] == 7 {{ break }}
                {code}
                data[1] = 12345
            }}
        }}"
    );
    let shader = Translator::new(Options::default()).translate(text.as_bytes()).unwrap();
    shader.glsl().contains("12345")
}

#[test]
fn nothing_follows_a_construct_that_never_ends() {
    for code in [
        "if data[0] == 1 { return } else { continue }",
        "switch data[0] {\ncase 1:\nreturn\ndefault:\nbreak outer\n}",
        "switch data[0] {\ndefault:\ndata[0] = 2\ncase 1:\nreturn\n}",
        "loop { if data[0] == 1 { return }\ndata[0] = data[1] }",
        "block { if data[0] == 1 { break outer }\nreturn }",
        "block { if data[0] == 1 { return } else { return }\nbreak }",
    ] {
        assert!(!is_passed(code), "{code}");
    }
}

#[test]
fn one_way_past_a_construct_is_enough() {
    for code in [
        "if data[0] == 1 { return }",
        "if data[0] == 1 { data[0] = 2 } else { return }",
        "if data[0] == 1 { return } else { data[0] = 2 }",
        "switch data[0] {\ncase 1:\nreturn\n}",
        "switch data[0] {\ncase 1:\nbreak\ndefault:\nreturn\n}",
        "switch data[0] {\ndefault:\nreturn\ncase 1:\ndata[0] = 2\n}",
        "inner: loop { loop { if data[0] == 1 { break inner }\ndata[0] = data[1] } }",
        "loop { data[0] = data[1] } continuing { if data[0] == 1 { break } }",
        "block { if data[0] == 1 { break }\nreturn }",
    ] {
        assert!(is_passed(code), "{code}");
    }
}
