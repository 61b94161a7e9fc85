//! A result depends on its input, options and request, and on nothing that came before.

use std::sync::Arc;
use std::thread;

use glslgen::{Host, Options, PipelineState, Request, Translator};

use crate::damage::{Random, damaged};
use crate::kit::{corpus, observed, samples, setting};
use crate::support::TARGETS;

const STATE: &str =
    "flip_y = true\npoint_size = 2\nrender_scale = true\nalpha_test.compare = 'less'";

/// One translator does all kinds of work in a random order, and fails at much of it. After each
/// step it has to agree with a new one.
fn assert_history_is_forgotten(inputs: &[(String, Vec<u8>)], steps: usize) {
    let state = Arc::new(PipelineState::from_toml(STATE).unwrap());
    let requests = [Request::new(), Request::new().state(state), Request::new().specialize(0, 2)];
    let [mut opengl, vulkan] = TARGETS.map(Options::new);
    opengl.loop_guard = 1000.try_into().ok();
    // These make the passes and the printer stop halfway.
    let [mut few, mut short] =
        ["llvmpipe", "vulkan-1.1"].map(|it| Options::for_host(Host::named(it).unwrap()));
    (few.limits.instructions, few.limits.nesting, short.limits.output_bytes) = (300, 1, 1500);
    let (mut translated, mut refused) = (0, 0);
    for (seed, options) in (0..).zip([opengl, vulkan, few, short]) {
        let (random, mut used) = (&mut Random(seed), Translator::new(options.clone()));
        for step in 0..steps / 4 {
            let ((name, sound), request) = (random.pick(inputs), random.pick(&requests));
            let input = if step % 2 == 0 { damaged(sound, random) } else { sound.clone() };
            let expected =
                observed(Translator::new(options.clone()).translate_with(&input, request));
            *(if expected.is_ok() { &mut translated } else { &mut refused }) += 1;
            let found = match random.below(3) {
                0 => used.translate_with(&input, request),
                other => used.read(&input).and_then(|module| {
                    let second = used.read(&random.pick(inputs).1);
                    match second {
                        Ok(second) if other == 1 => drop(used.link([&module, &second], request)),
                        Ok(second) => drop(used.interface(&second, request)),
                        Err(_) => {}
                    }
                    used.emit(&module, request)
                }),
            };
            let found = observed(found);
            assert!(
                found == expected,
                "step {step} of run {seed}, {name}: {:?} and {:?}",
                found.err(),
                expected.err()
            );
        }
    }
    assert!(
        translated > steps / 5 && refused > steps / 5,
        "{translated} translated, {refused} refused"
    );
}

#[test]
fn earlier_work_and_failures_leave_no_trace() {
    assert_history_is_forgotten(&samples(), setting("GLSLGEN_MUTATIONS", 400));
}

#[test]
#[ignore = "needs the corpora"]
fn earlier_work_on_the_corpora_leaves_no_trace() {
    assert_history_is_forgotten(&corpus(), setting("GLSLGEN_MUTATIONS", 10_000));
}

#[test]
fn threads_that_share_modules_agree() {
    let (samples, mut reader) = (samples(), Translator::new(Options::default()));
    let modules = Vec::from_iter(samples.iter().map(|it| (reader.read(&it.1).unwrap(), &it.1)));
    let emit_from = |first: usize| {
        let mut translator = Translator::new(Options::default());
        for (module, input) in modules.iter().cycle().skip(first).take(modules.len()) {
            let expected = observed(Translator::new(Options::default()).translate(input));
            assert!(observed(translator.emit(module, &Request::new())) == expected);
        }
    };
    thread::scope(|scope| (0..4).for_each(|index| _ = scope.spawn(move || emit_from(3 * index))));
}
