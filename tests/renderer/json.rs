//! The command's JSON has what the library's reflection has.

use std::process::Command;

use glslgen::builder::{Builtin, Sampling, Type};
use glslgen::{ImageFormat, Module, ResourceClass, Stage};
use serde_json::{Value, json};

use crate::kit::*;

fn reflection(module: &Module, state: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ir"), module.to_text()).unwrap();
    std::fs::write(folder.path().join("state.toml"), state).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_glslgen"))
        .args(["translate", "a.ir", "--emit", "reflection", "--state", "state.toml"])
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Some object of the list has all these fields.
#[track_caller]
fn assert_lists(list: &Value, fields: Value) {
    let has_all =
        |it: &Value| fields.as_object().unwrap().iter().all(|(key, value)| it[key] == *value);
    assert!(list.as_array().unwrap().iter().any(has_all), "{fields} is not in {list:#}");
}

#[test]
fn uses_descriptors_tags_and_capture_are_in_the_json() {
    let module = build(Stage::Vertex, |b| {
        let depth = b.sample(b.texture(1, PLANE.arrayed()), 0.5, Sampling::new().compare(0.5));
        let texel = b.fetch(b.image(0, PLANE.format(ImageFormat::Rg16i)), 0, Sampling::new());
        let size = b.extract(b.input(2, Type::UVEC3), 1);
        b.tag(ResourceClass::UniformBuffer, 3, 77);
        b.set(b.builtin_output(Builtin::PointSize), depth);
        b.set(b.output(0, Type::UINT), b.add(size, word(b, 3, 20)));
        b.set(b.output(1, Type::IVEC4), texel);
    });
    let mut state = glslgen::PipelineState::default();
    state.render_scale = true;
    state.transform_feedback[1].capture(glslgen::OutputSource::Location(0), 0..1, 8);
    let found = reflection(&module, &state.to_toml());
    let resources = &found["resources"];
    assert_lists(resources, json!({ "kind": "uniform_buffer", "tag": 77, "bytes_used": 24 }));
    assert_lists(resources, json!({ "dimension": "2d", "arrayed": true, "shadow": true }));
    assert_lists(resources, json!({ "format": "rg16i", "texel_kind": "int", "scale_slot": 0 }));
    let attribute = json!({
        "location": 2, "location_count": 1, "scalar_kind": "uint", "scalar_bits": 32,
        "component_count": 3, "used_components": [1],
    });
    assert_lists(&found["inputs"], attribute);
    assert_eq!(found["capture_buffers"], json!([{ "buffer": 1, "stride": 12, "stream": 0 }]));
    assert!(found["state_keys"].as_array().unwrap().contains(&json!("render_scale")));
}
