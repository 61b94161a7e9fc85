//! The state chooses among the shaders of one key.

use glslgen::{
    AlphaTest, Cache, Comparison, Dimension, ErrorKind, PipelineState, Request, Stage, TextureId,
    TextureType,
};

use crate::kit::*;

fn with(change: impl FnOnce(&mut PipelineState)) -> Request {
    let mut state = PipelineState::default();
    change(&mut state);
    Request::new().state(state)
}

#[test]
fn only_the_state_that_a_shader_depends_on_makes_a_variant() {
    let source = example("tonemap.frag");
    let plain = translator().translate(&source).unwrap();
    let texture = plain.reflection().resources().find(|it| it.dimension().is_some()).unwrap();
    let texture = texture.source_binding().map(|at| TextureId::texture(at.set, at.slot)).unwrap();
    let test = |bits| Some(AlphaTest::new(Comparison::Less, f32::from_bits(bits)));
    let volume = TextureType::new(Dimension::D3);
    let requests = [
        (Request::new(), false),
        (with(|it| it.flip_y = true.into()), true),
        (with(|it| it.alpha_test = test(0x3f00_0000)), false),
        (with(|it| it.alpha_test = test(0x3e00_0000)), false),
        (with(|it| (it.alpha_test, it.flip_y) = (test(0x3f00_0000), true.into())), true),
        (with(|it| it.alpha_test = test(0x7fc0_0001)), false),
        (with(|it| it.alpha_test = test(0x7fc0_0000)), false),
        (with(|it| it.alpha_test = test(0x7fc0_0001)), true),
        (with(|it| it.set_texture_type(texture, volume)), false),
        (with(|it| it.set_texture_type(TextureId::texture(3, 31), volume)), true),
        (with(|it| it.set_texture_type(texture, volume)), true),
        (Request::new(), true),
    ];
    let folder = folder();
    for (index, (request, is_hit)) in requests.iter().enumerate() {
        let cache = Cache::open(&folder).unwrap();
        let shader = cache.translate(&mut translator(), &source, request).unwrap();
        assert_eq!(shader.glsl(), translator().translate_with(&source, request).unwrap().glsl());
        assert_eq!(counts(&cache), if *is_hit { [1, 0, 0] } else { [0, 1, 0] }, "request {index}");
    }
    assert_eq!(rows(&folder, "outputs"), 6);
}

#[test]
fn every_key_of_the_state_is_kept() {
    let state = PipelineState::from_toml(include_str!("../state/version1.toml")).unwrap();
    let (folder, request) = (folder(), Request::new().state(state.clone()));
    let cache = Cache::open(&folder).unwrap();
    let module = glslgen::Builder::new(Stage::Compute).finish().unwrap();
    let made = cache.insert(&mut translator(), b"key", b"", &module, &request).unwrap();
    let kept = cache.get(&translator(), b"key", &request).unwrap();
    assert_eq!(kept.state_dependencies(), made.state_dependencies());
    assert_eq!(cache.entries().unwrap()[0].states(), [state]);
}

#[test]
fn a_pipeline_depends_on_the_state_of_all_its_stages() {
    let modules = ["skinned.vert", "lit.frag"].map(|it| translator().read(&example(it)).unwrap());
    let folder = folder();
    let cache = Cache::open(&folder).unwrap();
    let requests =
        [Request::new(), with(|it| it.flip_y = true.into()), with(|it| it.early_z = true)];
    for request in requests.iter().chain(&requests) {
        let pipeline = cache.link(&mut translator(), &modules, request).unwrap();
        assert!(whole(&pipeline) == whole(&translator().link(&modules, request).unwrap()));
    }
    assert_eq!(counts(&cache), [3, 3, 0]);
}

#[test]
fn the_state_that_a_neighbour_was_surveyed_with_is_not_in_the_key() {
    let [vertex, fragment] =
        ["skinned.vert", "lit.frag"].map(|it| translator().read(&example(it)).unwrap());
    let folder = folder();
    let cache = Cache::open(&folder).unwrap();
    for size in [1, 2] {
        let request = with(|it| it.workgroup_size = Some([size; 3]));
        let request = request.clone().next(translator().interface(&fragment, &request).unwrap());
        cache.emit(&mut translator(), &vertex, &request).unwrap();
    }
    assert_eq!(counts(&cache), [1, 1, 0]);
}

#[test]
fn what_is_refused_without_the_cache_is_refused_with_it() {
    let (folder, source) = (folder(), example("histogram.comp"));
    let cache = Cache::open(&folder).unwrap();
    cache.translate(&mut translator(), &source, &Request::new()).unwrap();
    let contradiction = with(|it| it.next_stage = Some(Stage::Vertex));
    for (source, request) in [(&source[..], contradiction), (&source[..40], Request::new())] {
        let error = cache.translate(&mut translator(), source, &request).unwrap_err();
        let expected = translator().translate_with(source, &request).unwrap_err();
        assert_eq!(error.to_string(), expected.to_string());
        assert_ne!(error.kind(), ErrorKind::Cache);
    }
    assert_eq!(rows(&folder, "outputs"), 1);
}
