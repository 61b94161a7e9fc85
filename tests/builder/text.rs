//! What the clean-up makes of register code.

use glslgen::builder::{Builder, FloatMode, Register, Type, Variable};
use glslgen::{Host, Options, Request, Stage, Target, Translator};

struct Machine {
    r: [Register; 4],
    p: Register,
    /// The inputs `x` and `n`, and the outputs `f` and `k`.
    x: Variable,
    n: Variable,
    f: Variable,
    k: Variable,
}

/// The statements of `main` on one line, after the outputs' defaults.
#[track_caller]
fn reads(code: impl FnOnce(&Builder, &Machine), wanted: &str) {
    let b = Builder::new(Stage::Vertex);
    let varyings = [
        b.input(0, Type::FLOAT),
        b.input(1, Type::INT),
        b.output(0, Type::FLOAT),
        b.output(1, Type::INT),
    ];
    varyings
        .into_iter()
        .zip(["x", "n", "f", "k"])
        .for_each(|(varying, name)| b.name(varying, name));
    let [x, n, f, k] = varyings;
    code(&b, &Machine { r: [(); 4].map(|()| b.register()), p: b.predicate(), x, n, f, k });
    let module = b.finish().unwrap();
    let host = Host::portable(Target::Vulkan).with_quirk("loses_values_of_last_pass", false);
    let shader =
        Translator::new(Options::for_host(host.unwrap())).emit(&module, &Request::new()).unwrap();
    let body =
        shader.glsl().split_once("void main() {").unwrap().1.trim_end().strip_suffix('}').unwrap();
    let body = Vec::from_iter(body.split_whitespace()).join(" ");
    let defaults = ["f = 0.0; ", "k = 0; ", "gl_Position = vec4(0.0, 0.0, 0.0, 1.0); "];
    assert_eq!(defaults.into_iter().fold(&body[..], str::trim_start_matches), wanted);
}

#[test]
fn a_register_has_a_type_for_each_live_range() {
    reads(
        |b, m| {
            b.set(m.r[0], m.x);
            b.when(b.less(m.n, 0), || b.set(m.r[0], b.mul(m.r[0], 2.0)));
            b.set(m.f, m.r[0]);
            b.set(m.r[0], m.n);
            b.when(b.less(m.x, 0.0), || b.set(m.r[0], b.add(m.r[0], 2)));
            b.set(m.k, m.r[0]);
        },
        "float v0 = x; if (n < 0) { v0 *= 2.0; } f = v0; int v1 = n; if (x < 0.0) { v1 += 2; } k = v1;",
    );
}

#[test]
fn and_for_each_component() {
    reads(
        |b, m| {
            let v = b.vector_register(4);
            b.begin_loop();
            b.set(v.mask(0b011), b.add(v.swizzle(&[0, 1]), m.x));
            b.set(v.component(2), b.add(v.component(2), 1));
            b.when(b.greater(v.component(2), m.n), || b.break_out());
            b.end_loop();
            b.set(m.f, v.component(0));
        },
        "vec2 v0 = vec2(0.0); int v1 = 0; do { v0 += x; v1++; } while (v1 <= n); f = v0.x;",
    );
}

#[test]
fn casts_and_masks_cancel() {
    reads(
        |b, m| {
            b.set(m.r[0], b.less(m.x, 1.0));
            b.set(m.r[1], b.as_uint(m.x));
            b.set(m.r[2], m.r[1]);
            b.set(m.f, b.as_float(b.bit_and(m.r[0], m.r[2])));
            b.set(m.r[3], m.n);
            b.set(m.r[3], b.add(m.r[3], 5u32));
            b.when(m.r[0], || b.set(m.k, m.r[3]));
        },
        "bool t0 = x < 1.0; f = t0 ? x : 0.0; if (t0) { k = n + 5; }",
    );
}

#[test]
fn integers_do_not_pass_through_a_float() {
    reads(
        |b, m| {
            b.set(m.r[0], m.n);
            b.when(b.less(m.x, 0.0), || b.set(m.r[0], b.sqrt(m.x)));
            b.set(m.f, b.mul(b.as_float(m.r[0]), m.r[0]));
            b.set(m.k, m.r[0]);
        },
        "int v0 = n; if (x < 0.0) { v0 = floatBitsToInt(sqrt(x)); } float t0 = intBitsToFloat(v0); f = t0 * t0; k = v0;",
    );
}

#[test]
fn nor_on_their_way_out_of_a_loop() {
    reads(
        |b, m| {
            let (again, goes_on) = (b.label(), b.label());
            b.set(m.r[0], m.n);
            b.place(again);
            b.when(b.less(m.x, 0.0), || b.set(m.r[0], b.sqrt(m.x)));
            b.jump_if(b.less(m.r[0], m.x), goes_on);
            b.set(m.k, m.r[0]);
            b.ret();
            b.place(goes_on);
            b.jump(again);
        },
        "int v0 = n; do { if (x < 0.0) { v0 = floatBitsToInt(sqrt(x)); } } while (intBitsToFloat(v0) < x); k = v0;",
    );
}

#[test]
fn a_register_leaves_a_loop_without_a_copy() {
    reads(
        |b, m| {
            let again = b.label();
            b.set(m.r[0], 1.0);
            b.place(again);
            b.set(m.r[0], b.mul(m.r[0], 3.0));
            b.jump_if(b.less(m.r[0], m.x), again);
            b.set(m.f, m.r[0]);
        },
        "float v0 = 1.0; do { v0 *= 3.0; } while (v0 < x); f = v0;",
    );
}

#[test]
fn constants_fold_and_dead_code_goes() {
    reads(
        |b, m| {
            b.set(m.r[0], 0x3fc0_0000u32);
            b.set(m.r[1], b.shift_left(b.add(m.r[3], 3), 33));
            b.set(m.p, b.less(m.r[1], 7));
            b.when(b.not(m.p), || b.set(m.r[0], m.x));
            b.when(b.less(m.x, 0.0), || b.set(m.r[2], b.sqrt(m.x)));
            b.set(m.f, b.mul(m.r[0], 3.0));
            b.set(m.k, m.r[1]);
        },
        "f = 4.5; k = 6;",
    );
}

#[test]
fn precise_operations_stay_apart() {
    reads(
        |b, m| {
            let mut mode = FloatMode::default();
            mode.precise = true;
            b.set_float_mode(mode);
            b.set(m.r[0], b.add(b.add(m.x, 1.0), 2.0));
            b.set(m.f, b.mul(m.r[0], 1.0));
            b.set(m.k, 0);
        },
        "precise float t0 = (x + 1.0 + 2.0) * 1.0; f = t0; k = 0;",
    );
}

#[test]
fn predicated_instructions_share_their_if() {
    reads(
        |b, m| {
            b.set(m.p, b.less(m.n, 0));
            b.when(m.p, || b.set(m.r[0], b.sqrt(m.x)));
            b.when(m.p, || b.set(m.f, m.r[0]));
            b.when(b.not(m.p), || b.set(m.k, 1));
            b.when(b.not(m.p), || b.set(m.f, 2));
        },
        "if (n < 0) { f = sqrt(x); } else { k = 1; f = 2.0; }",
    );
}

#[test]
fn memory_keeps_its_order_between_invocations() {
    reads(
        |b, m| {
            let word = b.storage_memory(0, 0, Type::INT);
            b.set(m.p, b.less(m.n, 0));
            b.when(m.p, || b.set(word, m.n));
            b.when(b.not(m.p), || b.set(m.k, word));
        },
        "bool t0 = n < 0; if (t0) { s0.words[0] = uint(n); } if (!t0) { k = int(s0.words[0]); }",
    );
}

#[test]
fn components_become_vectors() {
    reads(
        |b, m| {
            let (input, output) = (b.input(2, Type::VEC4), b.output(2, Type::VEC4));
            for (index, register) in (0..).zip(m.r) {
                b.set(
                    register,
                    b.mul(
                        b.element(input, index),
                        b.as_float(b.constant_memory(0, 4 * index, Type::UINT)),
                    ),
                );
            }
            (0..).zip(m.r).for_each(|(index, register)| b.set(b.element(output, index), register));
        },
        "out2 = in2 * c0.row0;",
    );
}
