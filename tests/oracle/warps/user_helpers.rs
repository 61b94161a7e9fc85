//! Calls of users' helpers.

use super::quads::VERTEX;
use super::scaffold::{module, with_helpers};
use crate::builder::{Helpers, Type};
use crate::harness::{Job, Stage};
use crate::ir::validate::CallOrder;
use crate::ir::{Edit, Op, Rewriter, Scalar};
use crate::oracle::kit::{Case, Sink, Want, register};
use crate::{Builder, Error, ErrorKind, Host, Module, Options, Request, Target, Translator};

register!(
    arguments_and_overloads,
    a_guests_places,
    clashing_names,
    effects_in_a_fragment,
    extensions
);

const FILE: &str = "// This file's own heading.

const uint BASE = 10u;
struct Digits { uint high, low; };

uint unusedHelper(uint x) { return x; }

uint later(uint x);

/* The last two
   decimal digits. */
Digits digits(uint x) { return Digits(x / BASE % BASE, later(x)); }

uint later(uint x) { return x % BASE; } // Not about the next one.
uint twice(uint x) { return 2u * x; }
float twice(float x) { return x + x + 0.5; }
uvec2 twice(uvec2 x) { return uvec2(twice(x.y), twice(x.x)); }

// Splits a number,
// and counts.
#pragma helper pure
bool split(in uint x, out uint low, inout uint total) {
    Digits both = digits(x);
    low = both.low;
    total += both.high;
    return x > 99u;
}

#pragma helper effects
uint fenced(uint x) { return x; }
";

/// What `FILE` has, for glslang.
const STAND_INS: &str = "
    uint user_twice(const uint x) { return 0; }
    float user_twice(const float x) { return 0; }
    uvec2 user_twice(const uvec2 x) { return x; }
    int user_twice(const int x) { return 0; }
    bool user_split(const uint x, out uint low, inout uint total) { return false; }
    bool user_split(const uint x, const uint low) { return false; }
    uint user_fenced(const uint x) { return 0; }
    uint user_digits(const uint x) { return 0; }
    uint user_missing() { return 0; }
    layout(binding = 0) buffer Words { uint words[]; };";

fn calling(body: &str, files: &[&str]) -> Result<Module, Error> {
    with_helpers(Stage::Compute, &format!("{STAND_INS} void main() {{ {body} }}"), files)
}

fn emit(module: &Module, host: Host) -> Result<String, Error> {
    let shader = Translator::new(Options::for_host(host)).emit(module, &Request::new())?;
    Ok(shader.glsl().into())
}

fn text(body: &str, file: &str) -> String {
    emit(&calling(body, &[file]).unwrap(), Host::portable(Target::OpenGl)).unwrap()
}

fn computes(module: Module, before: &[u32], after: &[u32]) -> Vec<Case> {
    vec![Case::module(module).not_interpreted().storage(0, before).expect(0, after)]
}

fn arguments_and_overloads() -> Vec<Case> {
    let body = "uint low, total = 1000, count = 0;
        uint old = total;
        words[2] = uint(user_split(words[0], low, total)) + old;
        words[3] = low;
        words[4] = total;
        for (uint i = 0; i < 3; i++) { user_split(words[1] + 10 * i, low, count); words[5] += low; }
        words[6] = count;
        words[7] = user_fenced(user_twice(words[1])) + uint(user_twice(float(words[1])) * 100.0);
        uvec2 pair = user_twice(uvec2(words[0], words[1]));
        words[0] = pair.x;
        words[1] = pair.y;";
    let after = [52, 694, 1001, 7, 1004, 18, 2 + 3 + 4, 52 + 5250];
    computes(calling(body, &[FILE]).unwrap(), &[347, 26, 0, 0, 0, 0, 0, 0], &after)
}

/// Registers and a guest's memory go in and out, and a number takes its parameter's type.
fn a_guests_places() -> Vec<Case> {
    let b = Builder::new(crate::Stage::Compute);
    b.set_workgroup_size([1; 3]);
    b.add_helpers(&Helpers::read("file.glsl", FILE).unwrap());
    let word = |index: u32| b.storage_memory(0, 4 * index, Type::UINT);
    let (low, total) = (b.register(), b.register());
    b.set(total, 100u32);
    b.call_helper("split", &[word(0).into(), low.into(), total.into()]);
    b.call_helper("split", &[58.into(), word(1).into(), word(2).into()]);
    b.set(word(3), low);
    b.set(word(4), total);
    computes(b.finish().unwrap(), &[347, 0, 20, 0, 0], &[347, 8, 25, 7, 104])
}

/// The files' names meet a built-in helper's, a resource's, a variable's and each other's, and the
/// shader's names meet a function of GLSL's that only a helper calls.
fn clashing_names() -> Vec<Case> {
    let first = "const int scale = 3;
        int step2(int x) { return x * scale; }
        int signedModulo(int x) { int signedModulo_1 = step2(x); return signedModulo_1 + bitCount(x); }
        int words(int x) { return signedModulo(x) + 1; }";
    let second = "const int scale = 100;
        int step2(int x) { return x * scale; }
        int total(int x) { return step2(x); }";
    let source =
        "int user_words(const int x) { return 0; } int user_total(const int x) { return 0; }
        layout(binding = 0) buffer Words { int words[3]; int bitCount; };
        int scale = 5;
        int step2(int x) { return x + scale++; }
        void main() {
            int total = step2(words[0]);
            words[1] = user_words(total) + total % bitCount;
            words[2] = user_total(total) + scale;
        }";
    let module = with_helpers(Stage::Compute, source, &[first, second]).unwrap();
    computes(module, &[2, 0, 0, 4], &[2, 21 + 3 + 1 + 3, 706, 4])
}

fn effects_in_a_fragment() -> Vec<Case> {
    let file = "float slope(float x) { return dFdxFine(x * x); }
        void clip(float x) { if (x > 3.0) discard; }";
    let source = "float user_slope(const float x) { return 0; } void user_clip(const float x) {}
        layout(location = 0) out vec4 color;
        void main() {
            float x = floor(gl_FragCoord.x), slope = user_slope(x);
            user_clip(x);
            color = vec4(0);
            if (mod(x, 2.0) == 1.0) color.x = slope;
        }";
    let row = [0.0, 1.0, 0.0, 5.0].map(|x| [x, 0.0, 0.0, 0.0f32]);
    let pixels = [&row[..], &[[9.0; 4]; 2]].concat().repeat(2);
    let case = Case::module(with_helpers(Stage::Fragment, source, &[file]).unwrap())
        .with_stage(module(Stage::Vertex, VERTEX))
        .job(Job::fullscreen(6, 2).clear_color([9.0; 4]));
    vec![case.expect_in(Sink::Pixels, Want::all(&pixels))]
}

const WITH_EXTENSIONS: &str = "uint fenced(uint x) { return x; }
#extension GL_ARB_gpu_shader_int64 : enable
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable
#extension GL_NONE_such : enable
uint twice(uint x) {
#ifdef GL_NONE_such
    return 0u;
#else
    return uint(uint64_t(x) * 0x200000000ul >> 32);
#endif
}";

fn extensions() -> Vec<Case> {
    let module = calling("words[0] = user_twice(words[0]);", &[WITH_EXTENSIONS]).unwrap();
    computes(module, &[21], &[42])
}

#[test]
fn a_place_that_passes_rewrite_is_copied() {
    let source = "layout(binding = 0) buffer Words { uint words[]; };
        uint mark(const uint x) { return 0; }
        void main() { words[0] = 47; words[1] = 1; words[2] += mark(words[0]); }";
    let mut module = module(Stage::Compute, source);
    let m = &mut module.ir;
    m.add_helper_file("file.glsl", FILE).unwrap();
    let stores = m.all_code().filter(|&value| m[value].op == Op::Store);
    let places = Vec::from_iter(stores.map(|store| m.arg(store, 0)));
    let rewritten = Rewriter::default().run(m, |m, value| match m[value].op {
        Op::Call => {
            let is_large = m.call_helper("split", &[m.arg(value, 0), places[0], places[1]])?;
            m.convert(is_large, Scalar::U32).map(Edit::Replace)
        }
        _ => Ok(Edit::Keep),
    });
    rewritten.unwrap();
    CallOrder::default().update(m).unwrap();
    computes(module, &[0, 0, 9], &[7, 5, 9])[0].check();
}

#[test]
fn an_extension_comes_with_the_helpers_below_it() {
    assert!(!text("words[0] = user_fenced(1u);", WITH_EXTENSIONS).contains("#extension"));
    let required =
        "#extension GL_ARB_shader_clock : require\n#extension GL_AMD_gcn_shader : require
        uint fenced(uint x) { return clock2x32ARB().x; }";
    let module = calling("words[0] = user_fenced(1u);", &[required]).unwrap();
    let host = Host::portable(Target::OpenGl);
    let lines =
        "\n#extension GL_ARB_shader_clock : require\n#extension GL_AMD_gcn_shader : require\n";
    assert!(emit(&module, host.clone()).unwrap().contains(lines));
    let error = emit(&module, host.without_extension("GL_ARB_shader_clock")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains("GL_ARB_shader_clock"), "{error}");
}

const SPLITS: &str =
    "uint low, total = 0; user_split(words[0], low, total); words[1] = low + total;";

#[test]
fn what_is_called_is_printed_after_its_callees_with_its_comment() {
    let text = text(SPLITS, FILE);
    let parts = [
        "\nconst uint BASE = 10u;\n",
        "\nstruct Digits { uint high, low; };\n",
        "\n\nuint later(uint x) { return x % BASE; }\n",
        "\n/* The last two\n   decimal digits. */\nDigits digits(uint x) {",
        "\n// Splits a number,\n// and counts.\nbool split(in uint x,",
        "\nvoid main",
    ];
    let places = parts.map(|part| text.find(part).unwrap_or_else(|| panic!("{part}\n{text}")));
    assert!(places.is_sorted(), "{text}");
    for absent in ["heading", "unusedHelper", "twice", "Not about", "#pragma"] {
        assert!(!text.contains(absent), "{text}");
    }
}

#[test]
fn a_file_gives_the_same_text_however_it_was_saved() {
    let body = format!("{SPLITS} user_fenced(1u);");
    let (clean, windows) = (text(&body, FILE), FILE.replace('\n', "\r\n"));
    let saved =
        [&windows, &format!("\u{feff}{windows}"), &FILE.replace('\n', "\r"), FILE.trim_end()];
    for file in saved {
        assert_eq!(text(&body, file), clean);
    }
}

#[test]
fn a_pure_call_folds_and_goes_when_unused() {
    let folded = text("words[0] = user_twice(user_twice(words[1])) + 1;", FILE);
    assert!(folded.contains("words[0] = twice(twice(words[1])) + 1u;"), "{folded}");
    let unused =
        "uint low, total = 0; user_twice(words[0]); user_split(1u, low, total); user_fenced(2u);";
    let pruned = text(unused, FILE);
    assert!(!pruned.contains("twice") && !pruned.contains("split"), "{pruned}");
    assert!(pruned.contains("    fenced(2u);"), "{pruned}");
}

#[test]
fn a_wrong_call_shows_the_signatures() {
    let calls = [
        (
            "user_twice(1);",
            "twice(i32) does not fit `uint twice(uint x)` in file1.glsl or `float twice(float x)` in \
             file1.glsl or `uvec2 twice(uvec2 x)` in file1.glsl",
        ),
        (
            "user_split(1u, 2u);",
            "split(u32, u32) does not fit `bool split(in uint x, out uint low, inout uint total)`",
        ),
        ("user_digits(1u);", "`Digits digits(uint x)` in file1.glsl, which only helpers can call"),
        ("user_missing();", "no helper file of the module has a function \"missing\""),
        (
            "user_fenced(1u);",
            "could mean `uint fenced(uint x)` in file1.glsl or `uint fenced(uint y)` in file3.glsl",
        ),
    ];
    for (call, wanted) in calls {
        let error = calling(call, &[FILE, "", "uint fenced(uint y) { return y; }"]).unwrap_err();
        assert!(error.to_string().contains(wanted), "{error}");
    }
}

#[test]
fn a_helper_is_refused_in_a_stage_that_lacks_what_it_uses() {
    let file = "void leave() { discard; }\nuint fenced(uint x) { leave(); return x; }";
    let module = calling("user_fenced(1u);", &[file]).unwrap();
    let error = emit(&module, Host::portable(Target::OpenGl)).unwrap_err();
    assert!(error.to_string().contains("a compute shader cannot do what fenced does"), "{error}");
}
