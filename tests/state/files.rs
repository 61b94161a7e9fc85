//! State files.

use glslgen::{
    AlphaTest, AttributeType, ColorType, Comparison, DepthRange, Dimension, ErrorKind, ImageFormat,
    Options, OutputSource, PipelineState, Primitive, Request, Setting, Spacing, Stage, TextureId,
    TextureType, Winding,
};

use crate::scaffold::state;
use crate::support::Source;

const VERSION_1: &str = include_str!("version1.toml");

#[test]
fn version_1_has_its_meaning() {
    let mut expected = PipelineState::default();
    (expected.next_stage, expected.topology) = (Some(Stage::Geometry), Some(Primitive::Triangles));
    (expected.max_vertices, expected.workgroup_size) = (Some(12), Some([8, 4, 2]));
    (expected.shared_memory_bytes, expected.local_memory_bytes) = (Some(1024), Some(64));
    (expected.flip_y, expected.negate_y) = (true.into(), Setting::InBlock);
    expected.remap_depth = Some(DepthRange::ZeroToOne);
    expected.pixel_viewport = Some([1280.0, 720.0].into());
    (expected.point_size, expected.point_size_range) = (Some(4.0.into()), Some(Setting::InBlock));
    (expected.flip_origin, expected.flat_shading) = (Some(720.0.into()), [0, 3].into());
    (expected.early_z, expected.alpha_to_coverage_dither) = (true, true);
    (expected.dual_source_blend, expected.render_scale) = (true, true);
    let modes = &mut expected.tessellation;
    (modes.domain, modes.spacing) = (Some(Primitive::Quads), Some(Spacing::FractionalOdd));
    (modes.winding, modes.invert_winding) = (Some(Winding::Clockwise), true);
    (modes.point_mode, modes.output_vertices) = (Some(false), Some(4));
    expected.alpha_test = Some(AlphaTest::new(Comparison::GreaterEqual, 0.1));
    expected.clip_planes[0] = Some([1.0, 0.0, -0.0, 0.5].into());
    expected.clip_planes[5] = Some(Setting::InBlock);
    expected.back_colors.insert(0, 2);
    expected.attributes[1] = Some(AttributeType::SignedScaled);
    expected.attributes[31] = Some(AttributeType::Disabled);
    expected.color_targets[1].ty = Some(ColorType::Uint);
    expected.color_targets[1].bgra = Setting::InBlock;
    let buffer = &mut expected.transform_feedback[2];
    (buffer.stride, buffer.stream) = (Some(32), 1);
    buffer.capture(OutputSource::Position, 0..4, 16);
    buffer.capture(OutputSource::Location(3), 1..3, 4);

    let guest = "glslgen 1
        uniform t: combined(2d)[4] handle(2, 0x40 mask(0xfffff) | 3, 8 stride(8))
        output color: f32x4 location(0)
        entry fragment main { color = sample(t[0], f32x2(0.0, 0.0)) }";
    let module = glslgen::Translator::new(Options::default()).read(guest.as_bytes()).unwrap();
    let handle = module.handles().next().unwrap().0;
    expected.set_texture_type(
        handle,
        TextureType::new(Dimension::D2).arrayed().multisampled().signed(),
    );
    expected.set_array_length(handle, 4);
    expected.set_unnormalized(TextureId::texture(0, 5), true);
    let texels = TextureType::new(Dimension::Buffer).format(ImageFormat::Rgba8Snorm);
    expected.set_texture_type(TextureId::image(2, 1).in_stage(Stage::Fragment), texels);

    assert_eq!(state(VERSION_1), expected);
    assert_eq!(expected.to_toml(), VERSION_1.split_once('\n').unwrap().1);
}

#[test]
fn every_key_is_optional() {
    assert_eq!(state(""), PipelineState::default());
    assert_eq!(PipelineState::default().to_toml(), "version = 1\n");
    assert_eq!(state("[alpha_test]").alpha_test, Some(AlphaTest::new(Comparison::Always, 0.0)));
    let packed = state(
        "transform_feedback.0.outputs = [{ location = 1, component = 1 }, { builtin = 'layer' }]",
    );
    let outputs = packed.transform_feedback[0].outputs.iter();
    assert_eq!(
        Vec::from_iter(outputs.map(|it| (it.components.clone(), it.offset))),
        [(1..4, 0), (0..1, 12)]
    );
}

#[test]
fn files_as_people_save_and_type_them() {
    let clean = state(VERSION_1);
    for (name, text) in [
        ("CRLF", VERSION_1.replace('\n', "\r\n")),
        ("byte-order mark", format!("\u{feff}{VERSION_1}")),
        ("no last line end", VERSION_1.trim_end().into()),
        ("tabs and empty lines", VERSION_1.replace(" = ", "\t=\t").replace('\n', " \n\n\t")),
        ("an accent", format!("# état\n{VERSION_1}")),
        ("integers for floats", VERSION_1.replace("0.0]", "0]").replace("4.0", "4")),
        (
            "case",
            VERSION_1
                .replace("flip_y", "Flip_Y")
                .replace("zero-to-one", "Zero-To-One")
                .replace("alpha_test", "ALPHA_TEST"),
        ),
        (
            "dashes",
            VERSION_1.replace("point_size", "point-size").replace("greater-equal", "greater_equal"),
        ),
    ] {
        assert_eq!(state(&text), clean, "{name}");
    }
}

#[test]
fn floats_keep_their_bits() {
    for bits in [
        0x15ae_43fd,
        1,
        0x8000_0000,
        0x7f7f_ffff,
        0x7f80_0000,
        0xff80_0000,
        0x7fc0_0000,
        0x5f00_0000,
    ] {
        let mut given = PipelineState::default();
        given.alpha_test = Some(AlphaTest::new(Comparison::Less, f32::from_bits(bits)));
        assert_eq!(state(&given.to_toml()), given, "{bits:#x}");
    }
}

#[test]
fn an_error_has_the_line_the_cause_and_the_nearest_choice() {
    let capture = "[[transform_feedback.0.outputs]]\nlocation = 0\n";
    for (text, line, message) in [
        ("\nflipy = true", 2, "has no key \"flipy\"; the nearest is \"flip_y\""),
        (
            "[alpha_test]\n\ncomapre = 'less'",
            3,
            "alpha_test has no key \"comapre\"; the nearest is \"compare\"",
        ),
        (
            "[alpha_test]\ncompare = 'grater'",
            2,
            "compare cannot be \"grater\"; the nearest is \"greater\"",
        ),
        ("[alpha_test]\nflip_y = true", 2, "flip_y belongs above the first [table]"),
        (
            "remap_depth = 1",
            1,
            "remap_depth must be a word in quotes, such as \"zero-to-one\", not an integer",
        ),
        ("flip_y = 1", 1, "flip_y must be true or false, not an integer"),
        ("point_size = '4'", 1, "or \"block\", not a string"),
        ("point_size = 1e99", 1, "too large"),
        ("max_vertices = -1", 1, "from 0 to"),
        ("alpha_test = 'less'", 1, "alpha_test must be a table"),
        ("workgroup_size = [1, 2]", 1, "needs 3 values, not 2"),
        ("flip_y = true\nFLIP_Y = false", 2, "flip_y is given twice"),
        ("flip_y = true\nflip_y = false", 2, "duplicate key"),
        ("flip_y = true\r\npoint_size = 4,5\r\n", 2, ""),
        ("version = 2\nnew_key = 1", 1, "version 2 is unknown; the latest is 1"),
        ("[attributes]\n32 = 'int'", 2, "the keys of attributes are 0 to 31"),
        ("[attributes]\n1 = 'int'\n01 = 'uint'", 3, "has 1 twice"),
        ("\nnext_stage = 'vertex'", 2, "no stage comes before"),
        ("\ntopology = 'quads'", 2, "points, lines or triangles"),
        ("[tessellation]\ndomain = 'lines'", 2, "triangles, quads or isolines"),
        ("\ntopology = 'lines'\ntessellation.domain = 'quads'", 2, "gives triangles, not lines"),
        ("\npoint_size_range = [4, 2]", 2, "the least size"),
        ("\npoint_size = 0", 2, "above 0"),
        ("\npixel_viewport = [0, 1]", 2, "not 0"),
        ("\nworkgroup_size = [1, 0, 1]", 2, "from 1 to"),
        ("[back_colors]\n0 = 1\n1 = 2", 2, "both a front and a back colour"),
        ("[transform_feedback.1]\nstride = 14", 2, "a multiple of 4, such as 12"),
        (
            &format!("transform_feedback.0.stride = 8\n{capture}"),
            2,
            "ends at byte 16, past the stride of 8",
        ),
        (&format!("{capture}{capture}offset = 12"), 3, "overlaps the output at bytes 0 to 16"),
        (&format!("{capture}component = 3\ncount = 2"), 1, "of the output's 4"),
        (&format!("{capture}builtin = 'layer'"), 1, "either a location or a builtin"),
        ("[[textures]]\ndimension = '2d'", 1, "needs a texture or an image"),
        ("[[textures]]\nimage = 0\nformat = 'r32f'", 1, "needs the key dimension"),
        (
            "[[textures]]\nimage = 0\ndimension = '2d'\ntype = 'int'\nformat = 'r32f'",
            4,
            "another type",
        ),
        ("[[textures]]\ntexture = 0\ndimension = '3d'\narrayed = true", 1, "no texture or image"),
        ("[[textures]]\ntexture = 0\n[[textures]]\ntexture = 0", 3, "an entry already"),
    ] {
        let error = PipelineState::from_toml(text).unwrap_err();
        assert_eq!((error.kind(), error.position()), (ErrorKind::Invalid, Some(line)), "{error}");
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_state_from_code_is_checked_when_it_is_used() {
    let mut given = PipelineState::default();
    given.transform_feedback[1].capture(OutputSource::Position, 0..4, 2);
    let source = "glslgen 1\nentry vertex main { }";
    let error = source.try_emit(&Options::default(), &Request::new().state(given)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Request);
    assert!(error.to_string().contains("transform_feedback.1.outputs.0: an offset"), "{error}");
}

#[test]
fn damaged_files_get_a_state_or_an_error_with_a_line() {
    let deep = format!("flat_shading = {}", "[".repeat(100_000));
    let cut = VERSION_1.char_indices().map(|(at, _)| VERSION_1[..at].to_owned());
    let gapped = (1..VERSION_1.len()).map(|at| [&VERSION_1[..at - 1], &VERSION_1[at..]].concat());
    for text in cut.chain(gapped).step_by(3).chain([deep]) {
        match PipelineState::from_toml(&text) {
            Ok(read) => assert_eq!(state(&read.to_toml()), read),
            Err(error) => assert!(error.position().is_some(), "{error}"),
        }
    }
}
