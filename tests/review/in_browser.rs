//! What the page does, in Chromium.

use glslgen::builder::Helpers;
use glslgen::{Options, Request, Review, Translator};
use serde_json::json;

use crate::browser::Browser;
use crate::harness::Stage;
use crate::kit::*;

const HELD: &str = ".line[aria-selected]";

/// The selector of the first line of a pane that has some text.
fn line(review: &Review, name: &str, part: &str) -> String {
    let index = pane(review, name).iter().position(|line| line.text.contains(part));
    format!("#{name}-{}", index.unwrap() + 1)
}

#[track_caller]
fn assert_only(texts: Vec<String>, part: &str) {
    assert!(matches!(&texts[..], [only] if only.contains(part)), "{part:?} in {texts:?}");
}

#[test]
fn pointing_lights_the_counterparts_at_any_size_and_in_both_themes() {
    let source = include_str!("../../examples/shaders/lit.frag");
    let review =
        review(Options::default(), &[("lit", &with_debug_info(Stage::Fragment, source, "-g"))]);
    let mut browser = Browser::open(review.html());
    let at = |name, part| line(&review, name, part);
    browser.resize(1400, 1400);
    for (pane, part) in [
        ("frag-glsl", "float facing"),
        ("frag-ir", "facing = max"),
        ("frag-source", "float facing"),
    ] {
        browser.point(&at(pane, part));
        assert_only(browser.texts(".glsl .lit"), "float facing = max(");
        assert_only(browser.texts(".source .lit"), "float facing");
        assert!(browser.texts(".ir .lit").last().unwrap().starts_with("facing = max("));
        assert_only(browser.texts(".status"), "from OpStore at word ");
        browser.point("h1");
        assert!(browser.texts(".lit").is_empty());
    }
    browser.click(&at("frag-glsl", "light +="));
    browser.point("h1");
    assert_only(browser.texts(".glsl .lit"), "light +=");

    // The lowest contrast of any text on a lit line's colour, as WCAG defines it.
    let contrast = "(() => {
        const linear = (it) => it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4;
        const light = (color) => color.match(/[\\d.]+/g).slice(0, 3)
            .reduce((sum, it, index) => sum + linear(it / 255) * [0.2126, 0.7152, 0.0722][index], 0.05);
        const paper = light(getComputedStyle(document.querySelector('.lit')).backgroundColor);
        const inks = [...document.querySelectorAll('.line, .line *')].map((it) => light(getComputedStyle(it).color));
        return [paper > 0.5, Math.min(...inks.map((ink) => Math.max(ink / paper, paper / ink))) >= 4.5];
    })()";
    for (scheme, is_light) in [("light", true), ("dark", false)] {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        browser.call("Emulation.setEmulatedMedia", features);
        assert_eq!(browser.run(contrast), json!([is_light, true]), "{scheme}");
    }
    browser.click("#theme");
    assert_eq!(browser.run(contrast), json!([true, true]));

    for (width, height, part) in
        [(1400, 500, "color = vec4"), (900, 700, "return"), (360, 740, "color = vec4")]
    {
        browser.resize(width, height);
        assert_eq!(browser.run("document.documentElement.scrollWidth <= innerWidth"), true);
        browser.run(&format!("location.hash = '{}'", at("frag-glsl", part)));
        for lit in [".source .lit", ".ir .lit", ".glsl .lit"] {
            assert!(browser.place(lit).is_some(), "{lit} does not show at {width}");
        }
    }
    browser.assert_quiet();
}

#[test]
fn the_keyboard_reaches_lines_stages_diagnostics_and_tables() {
    let review = review(Options::default(), &[("v", &example("skinned.vert")), ("f", GUEST)]);
    let mut browser = Browser::open(review.html());
    let shown = ".sheet:not([hidden]) .facts b";
    assert_only(browser.texts(shown), "vertex");
    browser.press("Tab Tab Enter");
    assert_only(browser.texts(shown), "fragment");
    browser.press("1 ArrowDown ArrowDown ArrowDown ArrowUp");
    assert_eq!(
        browser.run("document.activeElement.getAttribute('aria-activedescendant')"),
        "vert-glsl-2"
    );
    browser.press("End k ArrowLeft");
    let last = pane(&review, "vert-glsl").into_iter().nth_back(1).unwrap();
    let held = browser.texts(&format!(".ir {HELD}"));
    assert!(counterparts(&last, &pane(&review, "vert-ir")).contains(&held[0].as_str()));
    browser.press("ArrowRight");
    assert_only(browser.texts(HELD), last.text.trim());
    browser.press("Escape");
    assert!(browser.texts(".lit").is_empty());

    browser.press("p");
    assert_only(browser.texts(shown), "fragment");
    assert_only(browser.texts(HELD), "hostBallot(p0)");
    assert!(browser.place(HELD).is_some() && browser.place(&format!("{HELD} + .note")).is_some());
    // From the pane, Tab leads on to the links of the cards.
    browser.press("Escape");
    let is_there =
        |it: &mut Browser| it.run("document.activeElement.textContent == 'saturate'") == true;
    assert!((0..30).any(|_| {
        browser.press("Tab");
        is_there(&mut browser)
    }));
    browser.press("Enter");
    assert_only(browser.texts(HELD), "float saturate(");
    assert!(browser.place(HELD).is_some());
    browser.assert_quiet();
}

#[test]
fn ten_thousand_lines_are_all_there_and_lead_to_each_other() {
    let statements =
        (0..10_000).map(|it| format!("    data[{it}] = data[{}] * 3 + {it}\n", it + 1));
    let text = format!(
        "glslgen 1\nstorage_buffer data: u32[] binding(0)\nentry compute main workgroup(1) {{\n{}}}",
        String::from_iter(statements)
    );
    let review = review(Options::default(), &[("long", text.as_bytes())]);
    let mut browser = Browser::open(review.html());
    let count = browser.run("document.querySelectorAll('.glsl .line').length");
    assert!(count == review.shaders()[0].glsl().lines().count() && count.as_u64() > Some(10_000));
    let check = |browser: &mut Browser, number: u32| {
        for lit in [".source .lit", ".ir .lit", ".glsl .lit"] {
            assert_only(browser.texts(lit), &format!("[{number}] = "));
            assert!(browser.place(lit).is_some(), "{lit} of {number} does not show");
        }
    };
    browser.press("1 End ArrowUp");
    check(&mut browser, 9_999);
    browser.run(&format!("location.hash = '{}'", line(&review, "comp-ir", "[5000] = ")));
    check(&mut browser, 5_000);
    browser.press("Escape");
    browser.point(&line(&review, "comp-ir", "[5003] = "));
    check(&mut browser, 5_003);
    // What is far from the view is not laid out.
    let far = "document.querySelector('#comp-glsl-2500').checkVisibility({ contentVisibilityAuto: true })";
    assert_eq!(browser.run(far), false);
    browser.assert_quiet();
}

#[test]
fn text_from_an_input_stays_text() {
    let markup = "</script></title>'><img src=x onerror=alert(1)><!-- &amp; {{7}}";
    let name = format!("{markup}\" id=\"planted");
    let text = format!(
        "glslgen 1 // {markup} \u{202e}\ncaveat {name:?}
        storage_buffer {name:?}: u32 binding(0)
        input {markup:?}: f32 location(0) semantic({name:?}, 0)
        entry fragment {name:?} {{ {name:?} = call twice(convert({markup:?}):u32) }}"
    );
    let mut translator = Translator::new(Options::default());
    let file = format!("// {markup}\nuint twice(uint x) {{ return 2u * x; }}");
    translator.add_helpers(&Helpers::read(&name, &file).unwrap());
    let module = translator.read(text.as_bytes()).unwrap();
    let review = translator.review([(name.as_str(), &module)], &Request::new()).unwrap();
    assert!(!review.html().contains('\u{202e}'));

    let mut browser = Browser::open(review.html());
    assert_eq!(browser.texts("script").len(), 1);
    assert!(browser.texts("img, #planted, [onerror]").is_empty());
    for selector in
        ["title", "h1", ".source h2", ".facts code", ".note.diagnostic", ".card dd", "td"]
    {
        assert!(browser.texts(selector).iter().any(|it| it.contains(&name)), "{selector}");
    }
    for selector in [".source .line", ".ir .line", ".glsl .line", "#frag-Helpers dd"] {
        assert!(browser.texts(selector).iter().any(|it| it.contains(markup)), "{selector}");
    }
    browser.press("n");
    assert_only(browser.texts(HELD), "void main");
    browser.assert_quiet();
}
