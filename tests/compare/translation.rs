//! Our side of a comparison: the default options, and no state unless the driver needs some.

use glslgen::{
    Error, ImageFormat, Options, PipelineState, Request, Resource, ResourceKind, ScalarKind,
    Shader, Target, TextureId, TextureType, Translator,
};

use crate::dxbc;

pub fn translate(source: &[u8], target: Target) -> Result<Shader, Error> {
    let mut translator = Translator::new(Options::new(target));
    let shader = translator.translate(source)?;
    // Mesa cannot load from an image without a format. These are the ones that vkd3d assumes.
    let mut state = PipelineState::default();
    let loads_any_format = |it: &Resource| {
        it.kind() == ResourceKind::StorageImage && it.is_read() && it.format().is_none()
    };
    let images = Vec::from_iter(shader.reflection().resources().filter(loads_any_format));
    if images.is_empty() || !dxbc::is_container(source) {
        return Ok(shader);
    }
    for image in images {
        let format = match image.texel_kind() {
            Some(ScalarKind::Float) => ImageFormat::R32f,
            Some(ScalarKind::Int) => ImageFormat::R32i,
            _ => ImageFormat::R32ui,
        };
        let (place, ty) =
            (image.source_binding().unwrap(), TextureType::new(image.dimension().unwrap()));
        let ty = if image.is_arrayed() { ty.arrayed() } else { ty };
        state.set_texture_type(TextureId::image(place.set, place.slot), ty.format(format));
    }
    translator.translate_with(source, &Request::new().state(state))
}
