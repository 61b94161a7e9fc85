//! Typed loads and stores, inside and outside their resources.

use glslgen::{
    Dimension, Host, ImageFormat, Options, PipelineState, Request, TextureId, TextureType,
};

use super::table::*;
use crate::case::{refusal, try_translate};
use crate::harness::{Format, Resource, Shape, Texture};

const ZEROS: &str = "0 0 0 0";

#[test]
fn a_load_outside_a_texture_gives_zeros() {
    let table = Table::new("cs_5_0", "dcl_resource_buffer (sint) t7");
    let mut table = with_all_shapes(table)
        .bind("t7", Resource::uniform_texels(Format::Rgba32i, &[1, 2, 3, 4, -5, 6, -7, 8]))
        .texture("t8", "texture2dms(4)", Texture::multisampled(3, 2, [1.0, 2.0, 3.0, 4.0]));
    for (code, expected) in [
        ("ld r0, k(7, 9, 9, 0), t0", "7.0 0.0 0.0 10.0"),
        ("ld r0, k(3, 2, 9, 1), t1", "3.0 0.0 2.0 11.0"),
        ("ld r0, k(7, 3, 9, 0), t2", "7.0 3.0 0.0 10.0"),
        ("ld r0, k(0, 0, 0, 2), t2", "0.0 0.0 0.0 12.0"),
        ("ld r0.xz, k(3, 1, 4, 1), t3.wwzz", "11.0 77 4.0"),
        ("ld r0, k(3, 1, 1, 1), t4", "3.0 1.0 1.0 11.0"),
        ("ld r0, k(1, 9, 9, 9), t7", "-5 6 -7 8"),
        ("bufinfo r0.x, t7", "2"),
        ("ld_aoffimmi(-8,2,7) r0, k(9, -1, 1, 0), t3", "1.0 1.0 1.0 10.0"),
        ("ldms r0, k(2, 1, 9, 9), t8, k(3)", "1.0 2.0 3.0 4.0"),
        ("ldms_aoffimmi(-2,0,0) r0, k(4, 1, 0, 0), t8, k(0)", "1.0 2.0 3.0 4.0"),
        ("ld r0, k(8, 0, 0, 0), t0", ZEROS),
        ("ld r0, k(0, 3, 0, 0), t1", ZEROS),
        ("ld r0, k(-1, 0, 0, 0), t2", ZEROS),
        ("ld r0, k(4, 0, 0, 1), t2", ZEROS),
        ("ld r0, k(0, 0, 0, 3), t2", ZEROS),
        ("ld r0, k(0, 0, 0, -1), t2", ZEROS),
        ("ld r0, k(0, 0, 5, 0), t3", ZEROS),
        ("ld r0, k(0, 0, 2, 1), t4", ZEROS),
        ("ld r0, k(2, 0, 0, 0), t7", ZEROS),
        ("ld r0, k(-2147483648, 0, 0, 0), t7", ZEROS),
        ("ld_aoffimmi(-1,0,0) r0, k(0, 0, 0, 0), t2", ZEROS),
        ("ldms r0, k(3, 0, 0, 0), t8, k(0)", ZEROS),
    ] {
        table.row(code, expected);
    }
    table.check();
}

const VIEWS: &str = "dcl_uav_typed_buffer (uint) u2\ndcl_uav_typed_texture2darray (float) u3";

#[test]
fn views_drop_stores_outside_and_are_taken_for_single_words() {
    let planes = Texture::new(Shape::D2Array, Format::R32f, [2, 1, 2], &[1f32, 2.0, 3.0, 4.0]);
    let mut table = Table::new("cs_5_0", VIEWS)
        .bind("u2", Resource::storage_texels(Format::R32ui, &[5u32, 6, 7]))
        .bind("u3", Resource::StorageImage(planes));
    for (code, expected) in [
        ("ld_uav_typed r0, k(2, 9, 9, 9), u2", "7 0 0 1"),
        ("ld_uav_typed r0, k(3, 0, 0, 0), u2", "0 0 0 1"),
        ("ld_uav_typed r0, k(0, 0, 1, 9), u3", "3.0 0.0 0.0 1.0"),
        ("ld_uav_typed r0, k(0, 1, 0, 0), u3", "0.0 0.0 0.0 1.0"),
        ("store_uav_typed u2, k(1, 0, 0, 0), k(60); ld_uav_typed r0.x, k(1), u2", "60"),
        ("store_uav_typed u3, k(1, 0, 1, 0), k(-4.5)", "77"),
        ("store_uav_typed u2, k(3), k(9); store_uav_typed u2, k(-1), k(9)", "77"),
        (
            "store_uav_typed u3, k(2, 0, 0, 0), k(9.0); store_uav_typed u3, k(0, 0, 2, 0), k(9.0)",
            "77",
        ),
    ] {
        table.row(code, expected);
    }
    for run in table.check() {
        assert_eq!(run.view::<u32>("u2"), [5, 60, 7]);
        assert_eq!(run.view::<f32>("u3"), [1.0, 2.0, 3.0, -4.5]);
        assert!(has_diagnostic(&run, "format-assumed"));
    }
}

#[test]
fn atomics_outside_a_view_do_nothing() {
    let plane = Texture::new(Shape::D2, Format::R32i, [2, 2, 1], &[1, 2, 3, 4]);
    let views = "dcl_uav_typed_buffer (uint) u2\ndcl_uav_typed_texture2d (sint) u3";
    let mut table = Table::new("cs_5_0", views)
        .bind("u2", Resource::storage_texels(Format::R32ui, &[5u32, 6, 7]))
        .bind("u3", Resource::StorageImage(plane));
    for at in ["k(1, 1, 0, 0)", "k(3, 0, 0, 0)", "k(-1, 1, 0, 0)"] {
        table.row(&format!("atomic_iadd u2, {at}, l(10); atomic_imin u3, {at}, l(-9)"), "77");
    }
    table.row("imm_atomic_umax r0.x, u2, k(2), l(1)", "7");
    table.row("ld_uav_typed r0.x, k(0, 1, 0, 0), u3", "3");
    table.row("bufinfo r0.xy, u2", "3 3");
    for run in table.check() {
        assert_eq!(run.view::<u32>("u2"), [5, 26, 7]);
        assert_eq!(run.view::<i32>("u3"), [1, 2, 3, -9]);
        assert!(!has_diagnostic(&run, "format-assumed"));
    }
}

#[test]
fn the_text_ir_keeps_bounds_and_guesses() {
    let mut translator = glslgen::Translator::new(Options::default());
    let module = translator.read(&crate::assembler::assemble(&copy("float"))).unwrap();
    let direct = translator.emit(&module, &Request::new()).unwrap();
    let again = translator.translate(module.to_text().as_bytes()).unwrap();
    assert!(direct.glsl().contains("r32f") && direct.glsl().contains("imageSize"));
    assert_eq!(again.glsl(), direct.glsl());
}

#[test]
fn the_state_gives_formats() {
    let plane = TextureType::new(Dimension::D2);
    let mut state = PipelineState::default();
    state.set_texture_type(TextureId::image(0, 2), plane.format(ImageFormat::Rgba8ui));
    state.set_texture_type(TextureId::texture(0, 0), plane.format(ImageFormat::Rg32f));
    let image = Texture::new(Shape::D2, Format::Rgba8ui, [1; 3], &[1u8, 2, 3, 4]);
    let mut table = Table::new("cs_5_0", "dcl_uav_typed_texture2d (uint) u2")
        .bind("u2", Resource::StorageImage(image))
        .texture("t0", "texture2d", Texture::new(Shape::D2, Format::Rg32f, [1; 3], &[5f32, 6.0]));
    table.case.request = Request::new().state(state);
    table.row("ld_uav_typed r0, k(0), u2", "1 2 3 4");
    table.row("ld_uav_typed r0, k(1), u2", ZEROS);
    table.row("ld r0, k(0), t0", "5.0 6.0 0.0 1.0");
    table.row("ld r0, k(1, 0, 0, 0), t0", "0.0 0.0 0.0 1.0");
    assert!(!table.check().iter().any(|run| has_diagnostic(run, "format-assumed")));
}

fn copy(kind: &str) -> String {
    format!(
        "cs_5_0\ndcl_uav_typed_texture2d ({kind}) u0\ndcl_temps 1\ndcl_thread_group 1, 1, 1
        ld_uav_typed r0, l(1, 0, 0, 0), u0.xyzw\nstore_uav_typed u0, l(2, 0, 0, 0), r0\nret"
    )
}

#[test]
fn no_format_is_guessed_where_it_is_needless_or_wrong() {
    let on = |host| Options::for_host(Host::named(host).unwrap());
    let shader = try_translate(&copy("float"), &on("nvidia-opengl")).unwrap();
    assert!(
        shader.diagnostics().is_empty() && !shader.glsl().contains("r32f"),
        "{}",
        shader.glsl()
    );

    let normalized = try_translate(&copy("unorm"), &on("llvmpipe")).unwrap_err();
    let mut chunks = crate::assembler::chunks(&copy("float"));
    chunks.push(("SFI0", 0x800u64.to_le_bytes().into()));
    let bytes = crate::assembler::container(&chunks);
    let flagged = glslgen::Translator::new(on("llvmpipe")).translate(&bytes).unwrap_err();
    for error in [normalized, flagged] {
        assert!(error.to_string().contains("its format in the state"), "{error}");
    }
}

#[test]
fn unguarded_code_asks_for_no_size() {
    let mut options = Options::default();
    for is_unguarded in [false, true] {
        options.unguarded = is_unguarded;
        let shader = try_translate(&copy("float"), &options).unwrap();
        assert_eq!(shader.glsl().contains("imageSize"), !is_unguarded, "{}", shader.glsl());
    }
}

#[test]
fn an_instruction_on_the_wrong_resource_is_refused() {
    for (code, cause) in [
        ("ld r0, l(0), u2", "must be a t#"),
        ("ld r0, l(0), t5", "fetch does not apply"),
        ("ld r0, l(0), t9", "t9 is not declared"),
        ("ld r0, l(0), s0", "s0 is not a texture"),
        ("ldms r0, l(0), t2, l(0)", "takes no sample"),
        ("sample_l r0, l(0), u3, s0, l(0)", "u3 cannot be sampled"),
        ("sample_l r0, l(0), t2, t2, l(0)", "t2 is not a sampler"),
        ("gather4 r0, l(0), t4, s0.x", "gather does not apply"),
        ("resinfo r0, l(0), u2", "bufinfo"),
        ("sampleinfo r0, t2", "not multisampled"),
    ] {
        let mut table = with_all_shapes(Table::new("cs_5_0", VIEWS).samplers());
        table.row(code, ZEROS);
        let message = refusal(&table.listing());
        assert!(message.contains(cause), "{code}: {message}");
    }
}
