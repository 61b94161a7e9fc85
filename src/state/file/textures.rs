//! The textures and images of a state file.

use std::fmt::Write;

use crate::error::Result;
use crate::handles::HandlePart;
use crate::settings::{Item, Table, Value, Writer};
use crate::state::textures::TextureSource;
use crate::state::{PipelineState, TextureId, TextureState};
use crate::{ConstantWord, HandleSource, TextureType};

const ID_KEYS: &[&str] = &["stage", "texture", "image", "set", "handle", "second_handle", "stride"];
const TYPE_KEYS: &[&str] = &["dimension", "arrayed", "multisampled", "type", "format"];

pub(super) fn read(list: Item<'_>, state: &mut PipelineState) -> Result<()> {
    for item in list.list()? {
        let table =
            item.table(&[ID_KEYS, TYPE_KEYS, &["array_length", "unnormalized"]].concat())?;
        let mut texture = TextureState { ty: texture_type(&table)?, ..TextureState::default() };
        table.update("array_length", &mut texture.array_length)?;
        table.update("unnormalized", &mut texture.is_unnormalized)?;
        if let Some(message) = texture.conflict() {
            return Err(item.error(message));
        }
        let id = TextureId { stage: table.get("stage")?, source: source(item, &table)? };
        if state.textures.insert(id, texture).is_some() {
            return Err(item.error("this texture has an entry already"));
        }
    }
    Ok(())
}

fn source(item: Item<'_>, table: &Table<'_>) -> Result<TextureSource> {
    let (set, second, stride) =
        (table.get("set")?, table.get("second_handle")?, table.get("stride")?);
    let is_bound = second.is_none() && stride.is_none();
    Ok(match (table.get("texture")?, table.get("image")?, table.get("handle")?) {
        (Some(slot), None, None) if is_bound => {
            TextureSource::Texture { set: set.unwrap_or(0), slot }
        }
        (None, Some(slot), None) if is_bound => {
            TextureSource::Image { set: set.unwrap_or(0), slot }
        }
        (None, None, Some(first)) if set.is_none() => {
            TextureSource::Handle(HandleSource { first, second, stride: stride.unwrap_or(0) })
        }
        _ => {
            let message = "an entry needs a texture or an image, which may have a set; or else a \
                           handle, which may have a second_handle and a stride";
            return Err(item.error(message));
        }
    })
}

fn texture_type(table: &Table<'_>) -> Result<Option<TextureType>> {
    if TYPE_KEYS.iter().all(|key| table.item(key).is_none()) {
        return Ok(None);
    }
    let mut ty = TextureType::new(table.needed("dimension")?);
    table.update("arrayed", &mut ty.arrayed)?;
    table.update("multisampled", &mut ty.multisampled)?;
    table.update("type", &mut ty.scalar)?;
    let Some(formatted) = table.get("format")?.map(|format| ty.format(format)) else {
        return Ok(Some(ty));
    };
    if table.item("type").is_some() && formatted.scalar != ty.scalar {
        return Err(table.error("type", "the format has another type of texels"));
    }
    Ok(Some(formatted))
}

pub(super) fn write(id: TextureId, texture: &TextureState, file: &mut Writer) {
    file.table("[textures]");
    file.unless_default("stage", &id.stage);
    match id.source {
        TextureSource::Handle(handle) => {
            file.value("handle", &handle.first);
            file.unless_default("second_handle", &handle.second);
            file.unless_default("stride", &handle.stride);
        }
        TextureSource::Texture { set, slot } | TextureSource::Image { set, slot } => {
            let is_image = matches!(id.source, TextureSource::Image { .. });
            file.value(if is_image { "image" } else { "texture" }, &slot);
            file.unless_default("set", &set);
        }
    }
    if let Some(ty) = texture.ty {
        file.value("dimension", &ty.dimension);
        file.unless_default("arrayed", &ty.arrayed);
        file.unless_default("multisampled", &ty.multisampled);
        match ty.format {
            Some(format) => file.value("format", &format),
            None => file.value("type", &ty.scalar),
        }
    }
    file.unless_default("array_length", &texture.array_length);
    file.unless_default("unnormalized", &texture.is_unnormalized);
}

impl Value for HandlePart {
    fn read(item: Item<'_>) -> Result<Self> {
        let table = item.table(&["buffer", "offset", "rotation", "mask"])?;
        Ok(Self {
            word: ConstantWord { slot: table.needed("buffer")?, offset: table.needed("offset")? },
            rotation: table.get("rotation")?.unwrap_or(0),
            mask: table.get("mask")?.unwrap_or(u32::MAX),
        })
    }

    fn write(&self, text: &mut String) {
        let _ = write!(text, "{{ buffer = {}, offset = {:#x}", self.word.slot, self.word.offset);
        if (self.rotation, self.mask) != (0, u32::MAX) {
            let _ = write!(text, ", rotation = {}, mask = {:#x}", self.rotation, self.mask);
        }
        text.push_str(" }");
    }
}
