//! What both renderers share: linking the shaders, filling their blocks, and saving the frame.

pub mod scene;

use std::fs;

use glslgen::{
    AlphaTest, BlockMember, Comparison, DepthRange, Options, Pipeline, PipelineState, Request,
    Resource, ResourceKind, Setting, SupportBlock, Target, Translator,
};
use scene::{HEIGHT, Values, WIDTH};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The same SPIR-V and the same state serve both APIs.
pub fn link(target: Target) -> Result<Pipeline> {
    let mut translator = Translator::new(Options::new(target));
    let vertex = translator.read(include_bytes!("planet.vert.spv"))?;
    let fragment = translator.read(include_bytes!("planet.frag.spv"))?;

    // What is left in the support block can change between draws without a new pipeline.
    let mut state = PipelineState::default();
    state.remap_depth = Some(DepthRange::ZeroToOne);
    state.flip_y = Setting::InBlock;
    state.alpha_test = Some(AlphaTest::new(Comparison::Greater, Setting::InBlock));

    let pipeline = translator.link([&vertex, &fragment], &Request::new().state(state))?;
    for shader in pipeline.shaders() {
        for diagnostic in shader.diagnostics() {
            eprintln!("{} shader: {diagnostic}", shader.stage());
        }
    }
    Ok(pipeline)
}

/// The contents of a uniform buffer or of the support block.
pub fn uniform_bytes(block: Resource<'_>) -> Vec<u8> {
    if block.kind() != ResourceKind::Support {
        return lay_out([block], &scene::uniforms());
    }
    let mut support = SupportBlock::default();
    // The camera's y points up, and both APIs store the row at y = -1 first.
    support.y_sign = -1.0;
    support.alpha_reference = scene::LEAST_DENSITY;
    support.to_bytes().as_ref().to_vec()
}

/// The push constants of all stages, for one draw.
pub fn push_constants(pipeline: &Pipeline, values: &Values) -> Vec<u8> {
    lay_out(pipeline.resources().filter(|it| it.kind() == ResourceKind::PushConstants), values)
}

/// Puts each value where the blocks, which share their bytes, have the member of its name.
fn lay_out<'a>(blocks: impl IntoIterator<Item = Resource<'a>>, values: &Values) -> Vec<u8> {
    let mut bytes = Vec::new();
    for block in blocks {
        let size = block.size().unwrap_or(0).next_multiple_of(16);
        bytes.resize(bytes.len().max(size as usize), 0);
        for member in block.members() {
            fill(member, member.name(), values, &mut bytes);
        }
    }
    bytes
}

/// `bytes` start where the block or struct does that has the member.
fn fill(member: BlockMember<'_>, path: &str, values: &Values, bytes: &mut [u8]) {
    for element in 0..member.count().unwrap_or(0) {
        let (path, start) = match member.array_stride() {
            Some(stride) => (format!("{path}[{element}]"), member.offset() + element * stride),
            None => (path.to_owned(), member.offset()),
        };
        let bytes = &mut bytes[start as usize..];
        for inner in member.members() {
            fill(inner, &format!("{path}.{}", inner.name()), values, bytes);
        }
        let (rows, stride) = (member.component_count(), member.matrix_stride().unwrap_or(0));
        let (column_step, row_step) = if member.is_row_major() { (4, stride) } else { (stride, 4) };
        for index in 0..rows * member.column_count() {
            let at = (index / rows * column_step + index % rows * row_step) as usize;
            bytes[at..at + 4].copy_from_slice(&values[&*path][index as usize].to_ne_bytes());
        }
    }
}

/// Saves a frame of RGBA bytes at half its size, to the file that the first argument names.
pub fn save(frame: &[u8]) -> Result<()> {
    let mut rgb = Vec::new();
    for rows in frame.chunks(2 * 4 * WIDTH as usize) {
        let (upper, lower) = rows.split_at(4 * WIDTH as usize);
        for (a, b) in upper.chunks(8).zip(lower.chunks(8)) {
            let sum = |i: usize| a[i] as u16 + a[i + 4] as u16 + b[i] as u16 + b[i + 4] as u16;
            rgb.extend([0, 1, 2].map(|channel| ((sum(channel) + 2) / 4) as u8));
        }
    }
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, WIDTH / 2, HEIGHT / 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&rgb)?;

    let path = std::env::args_os().nth(1).unwrap_or("planet.png".into());
    fs::write(&path, png).map_err(|cause| format!("{}: {cause}", path.display()))?;
    println!("saved {}", path.display());
    Ok(())
}
