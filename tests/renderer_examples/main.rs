//! The two renderers in `examples/`, started through `cargo run`.
//!
//! With `GLSLGEN_REFRESH` set, as by `scripts/refresh`, their shaders are compiled anew.

mod reference;
#[path = "../../examples/planet/scene.rs"]
#[expect(dead_code, reason = "the reference has no use for triangles or samplers")]
mod scene;

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::{LazyLock, Once};

use glam::Vec3;

const SIZE: (u32, u32) = (scene::WIDTH / 2, scene::HEIGHT / 2);

/// Every third pixel of every third row, with its colour.
static EXPECTED: LazyLock<Vec<(u32, u32, Vec3)>> = LazyLock::new(|| {
    let tracer = reference::Tracer::new();
    let places = (0..SIZE.1).step_by(3).flat_map(|y| (0..SIZE.0).step_by(3).map(move |x| (x, y)));
    places.map(|(x, y)| (x, y, tracer.pixel(x, y))).collect()
});

fn example(name: &str, picture: &Path) -> Command {
    static REFRESH: Once = Once::new();
    if std::env::var_os("GLSLGEN_REFRESH").is_some() {
        REFRESH.call_once(|| {
            for source in ["examples/planet/planet.vert", "examples/planet/planet.frag"] {
                let binary = format!("{source}.spv");
                succeed(Command::new("glslangValidator").args(["-V", source, "-o", &binary]));
            }
        });
    }
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--quiet", "--locked", "--example", name, "--"]).arg(picture);
    command
}

#[track_caller]
fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));
    output
}

#[track_caller]
fn assert_draws_the_scene(command: &mut Command, picture: &Path) {
    let output = succeed(command);
    assert_eq!(String::from_utf8_lossy(&output.stdout), format!("saved {}\n", picture.display()));
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(!messages.contains(" shader: "), "there are diagnostics:\n{messages}");

    let mut reader =
        png::Decoder::new(Cursor::new(fs::read(picture).unwrap())).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut rgb).unwrap();
    assert_eq!(((frame.width, frame.height), frame.color_type), (SIZE, png::ColorType::Rgb));

    let errors = Vec::from_iter(EXPECTED.iter().map(|&(x, y, expected)| {
        let at = 3 * (y * SIZE.0 + x) as usize;
        let drawn = Vec3::from_array([0, 1, 2].map(|channel| rgb[at + channel] as f32));
        ((drawn - expected).abs().max_element(), x, y)
    }));
    // Where triangles only come near a sphere's edge, a sample or two of a pixel's four can differ.
    let wrong = Vec::from_iter(errors.iter().filter(|it| it.0 > 2.0));
    assert!(wrong.len() <= errors.len() / 1000, "{} are wrong: {:?}", wrong.len(), &wrong[..9]);
    assert!(wrong.iter().all(|it| it.0 < 128.0), "{wrong:?}");
    let lit = EXPECTED.iter().filter(|it| it.2.x > 50.0).count();
    assert!(lit > errors.len() / 10, "the scene is out of sight");
}

#[test]
fn opengl_draws_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("planet.png");
    assert_draws_the_scene(&mut example("opengl", &picture), &picture);
}

#[test]
fn vulkan_draws_the_scene_and_the_validation_layer_has_no_complaint() {
    let folder = tempfile::tempdir().unwrap();
    let [picture, log, settings] =
        ["planet.png", "log.txt", "vk_layer_settings.txt"].map(|name| folder.path().join(name));
    let lines = [
        "debug_action = VK_DBG_LAYER_ACTION_LOG_MSG",
        "report_flags = error,warn,perf,info",
        "enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
        &format!("log_filename = {}", log.display()),
    ];
    fs::write(&settings, lines.map(|line| format!("khronos_validation.{line}\n")).concat())
        .unwrap();
    let mut command = example("vulkan", &picture);
    command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    assert_draws_the_scene(command.env("VK_LAYER_SETTINGS_PATH", &settings), &picture);

    // The layer's greeting shows that it has run.
    let log = fs::read_to_string(log).expect("no log: install vulkan-validationlayers");
    assert!(log.contains("Validation Layer Active"), "{log}");
    for complaint in ["Validation Error", "Validation Warning", "Performance Warning"] {
        assert!(!log.contains(complaint), "{log}");
    }
}

#[test]
fn a_picture_that_cannot_be_saved_is_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let output = example("opengl", &folder.path().join("missing/planet.png")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("planet.png: "), "{output:?}");
}
