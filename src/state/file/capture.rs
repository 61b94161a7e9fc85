//! A buffer of transform feedback in a state file.

use crate::error::Result;
use crate::settings::{Item, Writer};
use crate::{CaptureBuffer, OutputSource};

pub(super) fn read(item: Item<'_>) -> Result<CaptureBuffer> {
    let table = item.table(&["stride", "stream", "outputs"])?;
    let mut buffer = CaptureBuffer::default();
    table.update("stride", &mut buffer.stride)?;
    table.update("stream", &mut buffer.stream)?;
    for item in table.item("outputs").map(Item::list).transpose()?.into_iter().flatten() {
        let output = item.table(&["location", "builtin", "component", "count", "offset"])?;
        let source = match (output.get("location")?, output.get("builtin")?) {
            (Some(location), None) => OutputSource::Location(location),
            (None, Some(builtin)) => builtin,
            _ => return Err(item.error("an output needs either a location or a builtin")),
        };
        let first: u32 = output.get("component")?.unwrap_or(0);
        let end = output.get("count")?.map_or(source.width(), |count| first.saturating_add(count));
        let next = buffer.outputs.last().map_or(0, |last| last.end());
        buffer.capture(source, first..end, output.get("offset")?.unwrap_or(next));
    }
    Ok(buffer)
}

pub(super) fn write(index: usize, buffer: &CaptureBuffer, file: &mut Writer) {
    file.table(format_args!("transform_feedback.{index}"));
    file.unless_default("stride", &buffer.stride);
    file.unless_default("stream", &buffer.stream);
    for output in &buffer.outputs {
        file.table(format_args!("[transform_feedback.{index}.outputs]"));
        match output.source {
            OutputSource::Location(location) => file.value("location", &location),
            builtin => file.value("builtin", &builtin),
        }
        file.unless_default("component", &output.components.start);
        file.value("count", &(output.components.len() as u32));
        file.value("offset", &output.offset);
    }
}
