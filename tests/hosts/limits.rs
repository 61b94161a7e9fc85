//! A shader at a limit is translated, and one past it is refused with the limit's name.

use glslgen::{ErrorKind, Host, PipelineState, Request, Target, Translator};

use crate::limit_cases::{BINDING_POINTS, CASES, Case};
use crate::support::TARGETS;
use crate::{accepted, assert_compiles, host, ir, refused, table};

fn cases(target: Target) -> impl Iterator<Item = &'static Case> {
    CASES.iter().filter(move |case| case.only.is_none_or(|only| only == target))
}

fn value_of(host: &Host, limit: &str) -> i64 {
    table(host, "limits").into_iter().find(|it| it.0 == limit).unwrap().1.parse().unwrap()
}

#[test]
fn every_limit_has_a_case() {
    let covered = CASES.iter().map(|case| case.limit).chain(BINDING_POINTS.map(|it| it.0));
    let mut covered = Vec::from_iter(covered);
    let mut all =
        Vec::from_iter(table(&Host::portable(Target::OpenGl), "limits").into_iter().map(|it| it.0));
    covered.sort();
    all.sort();
    assert_eq!(covered, all);
}

#[test]
fn one_less_than_a_shader_needs_refuses_it_by_name() {
    for target in TARGETS {
        let usual = Host::named(if target == Target::Vulkan { "vulkan-1.1" } else { "opengl-4.5" });
        for case in cases(target) {
            let (name, needed) = (case.limit, value_of(usual.as_ref().unwrap(), case.limit));
            let shader = ir(&(case.shader)(needed));
            accepted(&host(target, &format!("limits.{name} = {needed}")), &shader);
            let less = needed - case.step.signum();
            let error = refused(&host(target, &format!("limits.{name} = {less}")), &shader);
            assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
            assert!(error.to_string().contains(&format!("{name} = {less}")), "{error}");
        }
    }
}

#[test]
fn opengl_has_only_so_many_binding_points() {
    for (name, like) in BINDING_POINTS {
        let shader = ir(&(CASES.iter().find(|case| case.limit == like).unwrap().shader)(6));
        accepted(&host(Target::OpenGl, &format!("limits.{name} = 6")), &shader);
        for less in [5, 0] {
            let error = refused(&host(Target::OpenGl, &format!("limits.{name} = {less}")), &shader);
            assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
            assert!(error.to_string().replace(' ', "_").contains(name), "{error}");
        }
    }
}

/// All but those where a driver's figure cannot be reached without passing another of its limits.
fn check_against_driver(name: &str) {
    let host = Host::named(name).unwrap();
    for case in cases(host.target()).filter(|it| it.limit != "control_total_output_components") {
        let most = value_of(&host, case.limit);
        if most < 1 << 20 {
            assert_compiles(&accepted(&host, &ir(&(case.shader)(most))));
        }
        let error = refused(&host, &ir(&(case.shader)(most + case.step)));
        assert_eq!(error.kind(), ErrorKind::Limit, "{}: {error}", case.limit);
    }
}

#[test]
fn what_is_at_the_limits_of_mesa_compiles() {
    check_against_driver("llvmpipe");
    check_against_driver("lavapipe");
}

#[test]
#[ignore = "needs NVIDIA's driver"]
fn what_is_at_the_limits_of_nvidias_hardware_compiles() {
    check_against_driver("nvidia-opengl");
    check_against_driver("nvidia-vulkan");
}

#[test]
fn the_portable_hosts_take_all_that_a_built_in_one_takes() {
    for name in Host::names() {
        let named = Host::named(name).unwrap();
        let portable = Host::portable(named.target());
        // lavapipe states 2 here, though Vulkan blends two sources into one target only.
        for case in CASES.iter().filter(|case| case.limit != "dual_source_draw_buffers") {
            let (own, generous) = (value_of(&named, case.limit), value_of(&portable, case.limit));
            assert!(own.abs() <= generous.abs(), "{name}: {}", case.limit);
        }
    }
}

#[test]
fn a_refusal_names_the_variable_and_its_line() {
    let shader = ir("input near: f32x4 location(0)\ninput far: f32x4 location(16)
        entry vertex main { gl_Position = near + far }");
    let error = refused(&Host::named("opengl-4.5").unwrap(), &shader);
    let expected =
        "with \"far\" the vertex shader needs 17, past the host's limit vertex_attributes = 16";
    assert!(error.to_string().starts_with(expected), "{error}");
    assert_eq!(error.position(), Some(4));
}

#[test]
fn what_the_code_does_not_use_does_not_count() {
    let shader = ir("input unread: f32x4 location(40)\nuniform t: combined(2d)[500] binding(9, 0)
        output cull: f32[8] builtin(gl_CullDistance)\noutput clip: f32[8] builtin(gl_ClipDistance)
        entry vertex main { clip[7] = 1.0 }");
    for name in ["opengl-4.5", "vulkan-1.1"] {
        assert_compiles(&accepted(&Host::named(name).unwrap(), &shader));
    }
}

#[test]
fn views_of_one_descriptor_count_once_on_vulkan() {
    let shader = |second: u32| {
        ir(&format!(
            "storage_buffer words: u32[] binding(0)\nstorage_buffer floats: f32[] binding({second})
            entry compute main workgroup(1) {{ words[0] = 1; floats[1] = 1.0 }}"
        ))
    };
    let host = host(Target::Vulkan, "limits.stage_storage_blocks = 1");
    accepted(&host, &shader(0));
    refused(&host, &shader(1));
}

#[test]
fn a_long_vector_of_doubles_is_one_attribute_on_opengl_and_two_on_vulkan() {
    let shader =
        ir("input v: f64x4 location(0)\nentry vertex main { gl_Position = convert(v):f32 }");
    accepted(&host(Target::OpenGl, "limits.vertex_attributes = 1"), &shader);
    refused(&host(Target::Vulkan, "limits.vertex_attributes = 1"), &shader);
}

#[test]
fn sizes_from_the_request_and_the_state_are_checked_too() {
    let shader =
        ir("const size: u32 = specialization(0, 64)\nentry compute main workgroup(size) {}");
    let state = PipelineState::from_toml("workgroup_size = [64, 64, 1]").unwrap();
    let mut translator = Translator::new(glslgen::Options::new(Target::Vulkan));
    let error =
        translator.translate_with(&shader, &Request::new().specialize(0, 4096)).unwrap_err();
    assert!(error.to_string().contains("workgroup_size_x"), "{error}");
    let guest = b"glslgen 1\nentry compute main {}";
    let error = translator.translate_with(guest, &Request::new().state(state)).unwrap_err();
    assert!(error.to_string().contains("workgroup_invocations"), "{error}");
}

#[test]
fn no_limit_is_too_small_or_too_large_to_answer_for() {
    for target in TARGETS {
        let usual = Host::named(if target == Target::Vulkan { "vulkan-1.1" } else { "opengl-4.5" })
            .unwrap();
        let all = |value: fn(&str) -> i64| {
            let names = table(&usual, "limits").into_iter();
            host(
                target,
                &String::from_iter(
                    names.map(|(name, _)| format!("limits.{name} = {}\n", value(&name))),
                ),
            )
        };
        let widest = all(|name| match name {
            _ if name.starts_with("min_") => i32::MIN.into(),
            _ if name.starts_with("max_") => i32::MAX.into(),
            _ => u32::MAX.into(),
        });
        let narrowest = all(|_| 0);
        for case in cases(target) {
            let shader = ir(&(case.shader)(value_of(&usual, case.limit)));
            accepted(&widest, &shader);
            assert_eq!(refused(&narrowest, &shader).kind(), ErrorKind::Limit);
        }
    }
}
