//! Long and deep text fits a small stack.

use std::thread;

use glslgen::{ErrorKind, Request, Target};

use super::{compute, translator};

const STACK_BYTES: usize = 256 << 10;

/// Reads, prints, reads again and emits.
fn on_small_stack(text: String) -> Result<(), ErrorKind> {
    let work = move || {
        let mut translator = translator(Target::Vulkan);
        let printed = translator.read(text.as_bytes())?.to_text();
        let module = translator.read(printed.as_bytes()).unwrap();
        translator.emit(&module, &Request::new()).map(drop)
    };
    let outcome = thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join();
    outcome.unwrap().map_err(|error| error.kind())
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}

#[test]
fn expressions_are_read_up_to_a_bound() {
    for (open, close) in [
        ("(", ")"),
        ("~", ""),
        ("min(1, ", ")"),
        ("data[", "]"),
        ("", " + 1"),
        ("1 + (", ")"),
        ("bitcast(", "):u32"),
        ("select(true, 1, ", ")"),
        ("atomic_add(data[0], ", ")"),
        ("image_load(picture, i32x2(bitcast(", "):i32)).x"),
    ] {
        let read = |depth| {
            let body = format!("data[0] = {}", nested(open, "data[1]", close, depth));
            on_small_stack(compute(&body) + "uniform picture: image(r32ui) binding(1)")
        };
        let deepest = (1..100).take_while(|&depth| read(depth).is_ok()).count();
        assert!(deepest >= 6, "{open} {close}");
        assert_eq!([read(deepest + 1), read(10_000)], [Err(ErrorKind::Limit); 2], "{open} {close}");
    }
}

#[test]
fn deep_types_and_layouts_are_refused() {
    for declaration in [
        format!("private x: {}", nested("{ a: ", "f32", " }", 10_000)),
        format!("private x: f32{}", "[1]".repeat(10_000)),
        format!("layout x {}", nested("{ 0 ", "", " }", 10_000)),
        format!("storage_buffer x: f32{}", "[2000000000]".repeat(3)),
    ] {
        assert_eq!(on_small_stack(compute("") + &declaration), Err(ErrorKind::Limit));
    }
}

#[test]
fn long_chains_of_constants() {
    for (first, step) in [("specialization(0, 1u)", "{} + 1"), ("u32x2(1, 2)", "u32x2({})")] {
        let line = |index: usize| {
            format!("const c{} = {}\n", index + 1, step.replace("{}", &format!("c{index}")))
        };
        let chain = String::from_iter((0..5000).map(line));
        let text = compute("data[0] = u32x2(c5000).x") + &format!("const c0 = {first}\n{chain}");
        assert_eq!(on_small_stack(text), Ok(()));
    }
}

#[test]
fn deep_statements() {
    let ifs = |depth| nested("if data[0] > 1 {\n", "data[1] = 1\n", "}\ndata[2] = 2\n", depth);
    assert_eq!(on_small_stack(compute(&ifs(500))), Ok(()));
    assert_eq!(on_small_stack(compute(&ifs(20_000))), Err(ErrorKind::Limit));
    let chain = "if data[0] == 1 { data[1] = 1 } else ".repeat(500);
    assert_eq!(on_small_stack(compute(&(chain + "{}"))), Ok(()));
}
