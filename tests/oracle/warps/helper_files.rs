//! Reading a user's helper file.

use crate::ir::{Effect, HelperFile};

fn refusal(source: &str) -> String {
    HelperFile::read("user.glsl", source).map(drop).expect_err(source).to_string()
}

fn effect(source: &str) -> Effect {
    HelperFile::read("user.glsl", source).unwrap().definitions.last().unwrap().effect
}

#[test]
fn a_fault_has_its_file_line_column_and_cause() {
    let faults = [
        ("float f(float x) {\n    return x +;\n}", "2:15", "unexpected `;`"),
        ("/* é */ float f() { return @; }", "1:28", "invalid token"),
        ("float f() {\n  return 1.0;", "2:14", "end of input"),
        ("float f(float x) { return f(x); }", "1:27", "`f` calls itself"),
        ("int g();\nint f() { return g(); }\nint g() { return f(); }", "3:18", "`f` calls itself"),
        ("int f() { return g(); }\nint g() { return 1; }", "1:18", "declared above"),
        ("int g();\nint f() { return g(); }", "2:18", "is defined"),
        ("int g(int a) { return a; }\nint f() { return g(1, 2); }", "2:18", "`int g(int a)`"),
        ("float f() { return scale; }", "1:20", "`scale` is not declared"),
        ("float f(float x) { return saturate(x); }", "1:27", "`saturate` is not declared"),
        ("float min(float x) { return x; }", "1:7", "GLSL keeps the name `min`"),
        ("void main() {}", "1:6", "GLSL keeps the name `main`"),
        ("int f(int a) { return a; }\nint f(int b) { return b; }", "2:5", "defined twice"),
        ("const int f = 1;\nint f() { return 1; }", "2:5", "defined twice"),
        ("void f(int lo\\\nng_name) {}", "1:12", "split over two lines"),
        ("uniform float scale;", "1:1", "pass this as an argument"),
        ("\n#define SCALE 2.0\n", "2:1", "write a `const`"),
        ("#ifdef A\nvoid f() {}\n#endif\n", "1:1", "outside a function"),
        ("void f() {\n#ifdef A\n}\n", "2:1", "no #endif"),
        ("void f() {\n#endif\n}\n", "2:1", "no #if"),
        ("#pragma helper fast\nvoid f() {}", "1:1", "`helper pure`"),
        ("void f() {}\n#pragma helper pure\n", "2:1", "no function's definition follows"),
        ("#pragma helper pure\nfloat f(float x) { return dFdx(x); }", "2:27", "`dFdx` does more"),
        ("void g() { discard; }\n#pragma helper pure\nvoid f() { g(); }", "3:1", "does more"),
        ("uint f(uint x) { return subgroupAdd(x); }", "1:25", "GL_KHR_shader_subgroup_arithmetic"),
    ];
    for (source, place, cause) in faults {
        let message = refusal(source);
        assert!(message.starts_with(&format!("user.glsl:{place}: ")), "{message}\n{source}");
        assert!(message.contains(cause), "{message}\n{source}");
    }
}

#[test]
fn what_glsl_allows_is_read() {
    let sources = [
        "",
        "// Nothing yet.",
        "#version 450 core\nprecision highp float;\nvoid f(void) {};",
        "#extension GL_ARB_gpu_shader_int64 : require\nuint64_t f(i64vec2 x) { return 1ul << x.y; }",
        "int f() { return -2147483648 + int(0xffffffff) + int(4294967295u); }",
        "float f(float x) { float a = x, b[2] = {x, x}, c; for (int i = 0, n = 2; i < n; i++) c += b[i]; return a + c; }",
        "struct Pair { int low, high; };\nconst int A = 1, B = 2;\nint f() { Pair p = Pair(A, B); return p.high; }",
        "float f(float x) { return x; }\nvec2 f(vec2 x) { return vec2(f(x.x), f(x.y)); }",
        "int f(int x) { switch (x) { case 0: return 1; default: break; } do x--; while (x > 0); return x; }",
        "int f(int x) {\n#if defined(GL_EXT_a) && 1\n return 1;\n#elif 0\n return 2;\n#else\n return x;\n#endif\n}",
        "float f(float x) { return \\\n x; }",
        "int f(int values[3]) { return values.length(); }\nconst int[2] T = int[2](1, 2);",
    ];
    for source in sources {
        if let Err(error) = HelperFile::read("user.glsl", source) {
            panic!("{error}\n{source}");
        }
    }
}

#[test]
fn the_effect_follows_from_the_text_or_the_pragma() {
    use Effect::{Converges, Orders};
    let pure = "vec2 f(vec2 x) { return mix(x, vec2(floatBitsToInt(x)), sin(x)); }";
    assert_eq!(effect(pure), Effect::None);
    let through_struct = "struct S { int x; };\nint f() { return S(1).x; }";
    assert_eq!(effect(through_struct), Effect::None);
    let through_callee = "float g(float x) { return dFdx(x); }\nfloat f(float x) { return g(x); }";
    assert_eq!(effect(through_callee), Converges);
    assert_eq!(effect("void f() { memoryBarrier(); }"), Orders);
    assert_eq!(effect("void f() { discard; }"), Orders);
    assert_eq!(effect("float f() { return gl_FragCoord.x; }"), Orders);
    assert_eq!(effect("#pragma helper pure\nfloat f() { return gl_FragCoord.x; }"), Effect::None);
    assert_eq!(effect("#pragma helper effects\nvoid f() {}"), Orders);
    let unknown = "#extension GL_AMD_shader_ballot : require\n@\nuint f(uint x) { return minInvocationsAMD(x); }";
    assert_eq!(effect(&unknown.replace('@', "")), Orders);
    assert_eq!(effect(&unknown.replace('@', "#pragma helper converges")), Converges);
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn no_depth_overflows_the_stack() {
    on_a_small_stack(|| {
        let shapes = [
            ("x = ", "(", "x", ")", ";"),
            ("x = ", "abs(", "x", ")", ";"),
            ("x = ", "-", "x", "", ";"),
            ("x = ", "x + ", "x", "", ";"),
            ("x = ", "(x + x + ", "x", ") + x + x", ";"),
            ("", "x = ", "x", "", ";"),
            ("", "x, ", "x", "", ";"),
            ("x = ", "true ? x : ", "x", "", ";"),
            ("x = ", "", "x", ".x", ";"),
            ("x = ", "", "x", "[0]", ";"),
            ("int y = ", "{", "x", "}", ";"),
            ("", "{", "", "}", ""),
            ("", "if (true) ", "x++;", "", ""),
            ("", "if (true) x++; else ", "x++;", "", ""),
            ("", "if (true) { x++; } else ", "x++;", "", ""),
            ("", "for (;;) ", "x++;", "", ""),
            ("", "do ", "x++;", " while (true);", ""),
            ("", "if (true) do x++; while (true); else ", "x++;", "", ""),
            ("", "struct { ", "int", " m; }", " s;"),
        ];
        for (head, open, core, close, tail) in shapes {
            let read = |depth: usize| {
                let body = [
                    head,
                    &open.replace('-', "- ").repeat(depth),
                    core,
                    &close.repeat(depth),
                    tail,
                ];
                HelperFile::read("deep.glsl", &format!("void f(int x) {{ {} }}", body.concat()))
            };
            let depths = Vec::from_iter(1..=300);
            let deepest = depths.partition_point(|&depth| read(depth).is_ok());
            assert!(deepest >= 40, "{open}{close}: {:?}", read(deepest + 1).map(drop));
            let message = read(5_000).map(drop).unwrap_err().to_string();
            assert!(message.contains("nest over 256 deep"), "{open}{close}: {message}");
        }
    });
}

#[test]
fn length_is_not_depth() {
    on_a_small_stack(|| {
        let table = format!("const int T[2001] = int[]({}0);\n", "-1, ".repeat(2000));
        let body = "if (x > 0) { x--; } while (x < 0) x++; ".repeat(500);
        let mut source = format!("{table}int f0(int x) {{ {body} return T[x]; }}\n");
        source.extend((1..1000).map(|n| format!("int f{n}(int x) {{ return f{}(x); }}\n", n - 1)));
        assert_eq!(HelperFile::read("long.glsl", &source).unwrap().definitions.len(), 1001);
    });
}

#[test]
fn a_damaged_file_is_read_or_refused_with_a_place() {
    let source = "#version 450\n#extension GL_A : enable\n/* é */\nstruct S { int a[2]; };\n#pragma helper pure\n\
        uint f(inout S s) {\n#ifdef GL_A\n return 0x1ul; // one\n#endif\n return uint(s.a[0]); }";
    let mut refused = 0;
    for (at, letter) in source.char_indices() {
        let (before, after) = (&source[..at], &source[at + letter.len_utf8()..]);
        let pieces = ["", "\\\n", "\\", "#", "é", "/*", "(", "}", "\0"];
        let damaged = [before, pieces[at % pieces.len()], after].concat();
        for text in [&damaged, before] {
            if let Err(error) = HelperFile::read("user.glsl", text) {
                assert!(error.to_string().starts_with("user.glsl:"), "{error}");
                refused += 1;
            }
        }
    }
    assert!(refused > source.len());
}
