//! What makes a state contradict itself.

use std::fmt::Display;

use super::{CaptureBuffer, PipelineState, Setting, TextureState};
use crate::error::error;
use crate::ir::ImageKind;
use crate::{Dimension, Error, Primitive, Stage, limits};

pub(super) struct Conflict {
    /// The keys and indices that lead to it in a file, with dots between them.
    pub path: String,
    pub message: String,
}

type Checked = Result<(), Conflict>;

macro_rules! demand {
    ($condition:expr, $path:expr, $($message:tt)*) => {
        if !$condition {
            return Err(Conflict { path: $path.to_string(), message: format!($($message)*) });
        }
    };
}

/// False only for a fixed value that fails the test.
fn fits<T: Copy>(setting: Option<Setting<T>>, test: impl FnOnce(T) -> bool) -> bool {
    if let Some(Setting::Fixed(value)) = setting { test(value) } else { true }
}

fn is_length(number: f32) -> bool {
    number.is_finite() && number > 0.0
}

impl PipelineState {
    /// Refuses a state that contradicts itself, as emitting with it would.
    pub fn check(&self) -> Result<(), Error> {
        self.find_conflict()
            .map_err(|it| error!(Request, "in the state's {}: {}", it.path, it.message))
    }

    pub(super) fn find_conflict(&self) -> Checked {
        self.check_modes()?;
        self.check_rasterisation()?;
        for (id, texture) in &self.textures {
            texture.conflict().map_or(Ok(()), |it| {
                Err(Conflict { path: "textures".into(), message: format!("{it}, in {id:?}") })
            })?;
        }
        for (index, buffer) in self.transform_feedback.iter().enumerate() {
            check_capture(buffer, format_args!("transform_feedback.{index}"))?;
        }
        Ok(())
    }

    fn check_modes(&self) -> Checked {
        use Primitive::{Isolines, Lines, Points, Quads, Triangles};
        let modes = self.tessellation;
        demand!(
            !matches!(self.next_stage, Some(Stage::Vertex | Stage::Compute)),
            "next_stage",
            "no stage comes before that one"
        );
        demand!(
            self.topology.is_none_or(|it| it.vertex_count().is_some()),
            "topology",
            "it must be points, lines or triangles, with or without adjacency"
        );
        demand!(
            matches!(modes.domain, None | Some(Triangles | Quads | Isolines)),
            "tessellation.domain",
            "it must be triangles, quads or isolines"
        );
        if let Some((topology, domain)) = self.topology.zip(modes.domain) {
            let made = match modes.point_mode.unwrap_or(topology == Points) {
                true => Points,
                false if domain == Isolines => Lines,
                false => Triangles,
            };
            let (made, given) = (made.qualifier(), topology.qualifier());
            demand!(made == given, "topology", "the tessellator gives {made}, not {given}");
        }
        demand!(
            modes.output_vertices.is_none_or(|count| (1..=32).contains(&count)),
            "tessellation.output_vertices",
            "a patch has 1 to 32 vertices"
        );
        demand!(
            self.workgroup_size.into_iter().flatten().all(|size| size as i32 > 0),
            "workgroup_size",
            "each size must be from 1 to {}",
            i32::MAX
        );
        Ok(())
    }

    fn check_rasterisation(&self) -> Checked {
        demand!(
            fits(self.pixel_viewport, |size| size.map(f32::abs).into_iter().all(is_length)),
            "pixel_viewport",
            "the viewport's size must be finite and not 0"
        );
        demand!(
            fits(self.flip_origin, is_length),
            "flip_origin",
            "the target's height must be above 0"
        );
        demand!(fits(self.point_size, is_length), "point_size", "a point's size must be above 0");
        demand!(
            fits(self.point_size_range, |[least, greatest]| 0.0 <= least && least <= greatest),
            "point_size_range",
            "the least size must be from 0 to the greatest"
        );
        let last = limits::LOCATIONS - 1;
        demand!(
            self.flat_shading.last().is_none_or(|&location| location <= last),
            "flat_shading",
            "the last location is {last}"
        );
        for (&front, &back) in &self.back_colors {
            let path = format_args!("back_colors.{front}");
            demand!(front.max(back) <= last, path, "the last location is {last}");
            demand!(
                !self.back_colors.contains_key(&back),
                path,
                "location {back} cannot be both a front and a back colour"
            );
        }
        Ok(())
    }
}

impl TextureState {
    pub(super) fn conflict(&self) -> Option<&'static str> {
        let kinds = [ImageKind::Storage, ImageKind::Combined];
        Some(match self.ty {
            _ if self.array_length == Some(0) => "an array's length must be above 0",
            Some(ty) if kinds.iter().all(|&kind| ty.image(kind).is_err()) => {
                "no texture or image of that dimension can be so arrayed or multisampled"
            }
            Some(ty) if self.is_unnormalized && ty.dimension == Dimension::Cube => {
                "a cube's coordinates are a direction, so they cannot be unnormalised"
            }
            _ => return None,
        })
    }
}

fn check_capture(buffer: &CaptureBuffer, path: impl Display) -> Checked {
    demand!(buffer.stream < 4, format_args!("{path}.stream"), "the streams are 0 to 3");
    let stride = buffer.record_size();
    demand!(
        buffer.stride.is_none_or(|stride| stride.is_multiple_of(4)),
        format_args!("{path}.stride"),
        "a stride must be a multiple of 4, such as {}",
        stride & !3
    );
    demand!(
        buffer.outputs.len() <= limits::CAPTURED_OUTPUTS,
        format_args!("{path}.outputs"),
        "a buffer takes {} outputs at most",
        limits::CAPTURED_OUTPUTS
    );
    for (index, output) in buffer.outputs.iter().enumerate() {
        let (path, width) = (format_args!("{path}.outputs.{index}"), output.source.width());
        let (start, end) = (output.offset, output.end());
        demand!(
            !output.components.is_empty() && output.components.end <= width,
            path,
            "the components must be one or more of the output's {width}"
        );
        demand!(
            !matches!(output.source, super::OutputSource::Location(limits::LOCATIONS..)),
            path,
            "the last location is {}",
            limits::LOCATIONS - 1
        );
        demand!(
            start.is_multiple_of(4),
            path,
            "an offset must be a multiple of 4, such as {}",
            start & !3
        );
        demand!(end < 1 << 31, path, "an offset must be below 2 GiB");
        demand!(end <= stride, path, "it ends at byte {end}, past the stride of {stride}");
        let overlaps = |other: &&super::CapturedOutput| other.offset < end && start < other.end();
        if let Some(other) = buffer.outputs[..index].iter().find(overlaps) {
            demand!(
                false,
                path,
                "it overlaps the output at bytes {} to {}",
                other.offset,
                other.end()
            );
        }
    }
    Ok(())
}
