//! Names, registers, spaces and arrays.

use glslgen::{Binding, Host, Options, PipelineState, Request, Target, TextureId};

use super::table::*;
use crate::case::{refusal, translate, try_translate};
use crate::harness::{Format, Resource, Sampler, Shape, Texture};

#[test]
fn reflection_has_names_registers_and_pairs() {
    let listing = "cs_5_1
        .bind albedo texture 3 space=1 id=0
        .bind nearest sampler 2 id=0
        .bind blending sampler 5 space=4 id=1
        dcl_sampler S0[2:2], mode_default, space=0
        dcl_sampler S1[5:5], mode_default, space=4
        dcl_resource_texture2d (float) T0[3:3], space=1
        dcl_uav_typed_buffer (float) U0[1:1], space=0
        dcl_temps 2
        dcl_thread_group 1, 1, 1
        sample_l r0, l(0.5), T0[3].xyzw, S0[2], l(0)
        sample_l r1, r0, T0[3].xyzw, S1[5], l(0)
        store_uav_typed U0[1], l(0), r1
        ret";
    let listed = |target| {
        let shader = translate(listing, target);
        let mut all = Vec::from_iter(shader.reflection().resources().map(|it| {
            let sampler = it.sampler().and_then(|sampler| sampler.source_binding());
            let pair = |at: Binding| (at.set, at.slot);
            (it.name().to_owned(), pair(it.source_binding().unwrap()), sampler.map(pair))
        }));
        all.sort();
        format!("{all:?}")
    };
    assert_eq!(
        listed(Target::Vulkan),
        r#"[("albedo", (1, 3), None), ("blending", (4, 5), None), ("nearest", (0, 2), None), ("u1", (0, 1), None)]"#
    );
    let pairs = listed(Target::OpenGl);
    assert_eq!(pairs.matches("albedo").count(), 2, "{pairs}");
    for pair in ["(1, 3), Some((0, 2))", "(1, 3), Some((4, 5))"] {
        assert!(pairs.contains(pair), "{pairs}");
    }
}

fn arrays(last: &str) -> Table {
    let declarations = format!(
        "dcl_input vThreadID.x
        dcl_sampler S0[1:2], mode_default, space=1
        dcl_resource_texture2d (float) T0[4:{last}], space=2
        dcl_resource_texture2d (float) T1[4:4], space=0"
    );
    let mut table = Table::new("cs_5_1", &declarations)
        .bind("s1,space1", Resource::Sampler(Sampler::NEAREST))
        .bind("s2,space1", Resource::Sampler(Sampler::LINEAR));
    for (register, base) in
        [("t4", 0.0), ("t4,space2", 40.), ("t5,space2", 50.), ("t6,space2", 60.)]
    {
        let texture = Texture::new(Shape::D2, Format::R32f, [2, 1, 1], &[base, base + 4f32]);
        table = table.bind(register, Resource::Texture(texture));
    }
    for (code, expected) in [
        ("ld r0.x, k(1, 0, 0, 0), T1[4]", "4.0"),
        ("ld r0.x, k(1, 0, 0, 0), T0[5]", "54.0"),
        ("mov r1.x, k(2); ld r0.x, k(0), T0[r1.x + 4]", "60.0"),
        ("mov r1.x, k(4); ld r0.x, k(0), T0[r1.x + 0].xyzw {nonuniform}", "40.0"),
        ("mov r1.x, k(1); resinfo_uint r0.xy, l(0), T0[r1.x + 4].xyzw {nonuniform}", "2 1"),
        ("sample_l r0.x, k(0.375), T0[6], S0[1], l(0)", "60.0"),
        ("sample_l r0.x, k(0.375), T0[5], S0[2], l(0)", "51.0"),
    ] {
        table.row(code, expected);
    }
    // lavapipe 22.3 takes the wrong sampler beside a run-time index, unless a loop spells it out.
    let sample = "sample_l r0.x, k(0.375), T0[r1.x + 4].xyzw {nonuniform}, \
        S0[r1.x + 1].xyzw {nonuniform}, l(0)";
    table.row(&format!("iadd r1.x, vThreadID.x, k(1); {sample}"), "51.0");
    table.is_for_mesa = true;
    table
}

#[test]
fn ranges_are_arrays_in_their_spaces() {
    arrays("6").check();
}

#[test]
fn the_state_gives_the_length_of_a_range_without_an_end() {
    let (mut table, mut state) = (arrays("*"), PipelineState::default());
    assert!(refusal(&table.listing()).contains("give its length in the state"));
    state.set_array_length(TextureId::texture(2, 4), 3);
    table.case.request = Request::new().state(state);
    table.check();
}

#[test]
fn each_invocation_can_have_its_own_element() {
    let listing = "cs_5_1
        dcl_resource_texture2d (uint) T0[2:4], space=0
        dcl_uav_typed_buffer (uint) U0[0:0], space=0
        dcl_input vThreadID.x
        dcl_temps 1
        dcl_thread_group 3, 1, 1
        mov r0.x, vThreadID.x
        ld r0, l(0), T0[r0.x + 2].xyzw {nonuniform}
        store_uav_typed U0[0], vThreadID.xxxx, r0
        ret";
    let mut case = crate::case::Case::compute([1; 3])
        .bind("u0", Resource::storage_texels(Format::R32ui, &[0u32; 3]));
    for register in 2..5u32 {
        let texels = Texture::new(Shape::D2, Format::R32ui, [1; 3], &[10 * register]);
        case = case.texture(&format!("t{register}"), texels);
    }
    assert!(translate(listing, Target::Vulkan).glsl().contains("nonuniformEXT"));
    for (target, host) in [(Target::OpenGl, "llvmpipe"), (Target::Vulkan, "lavapipe")] {
        case.options.host = glslgen::Host::named(host).ok();
        let run = case.run_shaders(case.translate(target, &[listing]));
        assert_eq!(run.view::<u32>("u0"), [20, 30, 40]);
    }
}

#[test]
fn every_stage_keeps_to_the_units_that_opengl_promises() {
    let units = |registers: &[u32], options: &Options| {
        let declarations =
            registers.iter().map(|it| format!("dcl_resource_texture2d (float) t{it}\n"));
        let loads = registers.iter().map(|it| format!("ld r0, r0, t{it}.xyzw\n"));
        let listing = format!(
            "ds_5_0\ndcl_tessellator_domain domain_tri\ndcl_output_siv o0.xyzw, position
            {}mov o0, r0\nret",
            String::from_iter(declarations.chain(loads))
        );
        let shader = try_translate(&listing, options).unwrap();
        let resources = shader.reflection().resources();
        let units = Vec::from_iter(resources.map(|it| it.binding().unwrap().slot));
        (units, shader.diagnostics().iter().any(|it| it.code() == "binding-moved"))
    };
    let (portable, mesa) =
        (Options::default(), Options::for_host(Host::named("llvmpipe").unwrap()));
    assert_eq!(units(&[0, 3], &portable), (vec![76, 79], false));
    assert_eq!(units(&[0, 23], &portable), (vec![76, 77], true));
    assert_eq!(units(&[0, 1, 2, 3, 4, 5], &portable), (vec![30, 31, 76, 77, 78, 79], true));
    assert_eq!(units(&[0, 23], &mesa), (vec![128, 151], false));
}
