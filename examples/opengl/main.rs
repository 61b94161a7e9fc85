//! Draws a planet with OpenGL 4.5: `cargo run --example opengl -- planet.png`.
//!
//! The shaders are SPIR-V that was made for Vulkan. Every location, binding and offset here comes
//! from reflection. Objects are left for the end of the process to free.
//!
//! Each `unsafe` block calls OpenGL, and relies on the context that `main` has made current.

mod context;
#[path = "../planet/mod.rs"]
mod planet;

use glow::{Context, HasContext, PixelPackData, PixelUnpackData};
use glslgen::{Pipeline, Resource, ResourceKind, Stage, Target};
use planet::Result;
use planet::scene::{self, BACKGROUND, HEIGHT, Mesh, WIDTH};

fn main() -> Result<()> {
    let pipeline = planet::link(Target::OpenGl)?;
    let gl = context::open(WIDTH as i32, HEIGHT as i32)?;
    use_program(&gl, &pipeline)?;

    // OpenGL has no push constants, so they are a uniform buffer that is filled before each draw.
    let pushed = unsafe { gl.create_named_buffer() }?;
    for resource in pipeline.resources() {
        let slot = resource.binding().ok_or("a uniform outside any block")?.slot;
        match resource.kind() {
            ResourceKind::UniformBuffer | ResourceKind::Support => {
                let buffer = upload(&gl, &planet::uniform_bytes(resource))?;
                unsafe { gl.bind_buffer_base(glow::UNIFORM_BUFFER, slot, Some(buffer)) };
            }
            ResourceKind::PushConstants => unsafe {
                gl.bind_buffer_base(glow::UNIFORM_BUFFER, slot, Some(pushed));
            },
            ResourceKind::CombinedTexture => bind_texture(&gl, resource, slot)?,
            kind => return Err(format!("this renderer binds no {kind:?}").into()),
        }
    }

    let mut frame = vec![0; (4 * WIDTH * HEIGHT) as usize];
    unsafe {
        gl.enable(glow::DEPTH_TEST);
        gl.clear_buffer_f32_slice(glow::COLOR, 0, &BACKGROUND);
        gl.clear(glow::DEPTH_BUFFER_BIT);
        for mesh in scene::meshes() {
            bind_vertices(&gl, &pipeline, &mesh)?;
            for body in &mesh.bodies {
                let bytes = planet::push_constants(&pipeline, body);
                gl.named_buffer_data_u8_slice(pushed, &bytes, glow::STREAM_DRAW);
                gl.draw_arrays(glow::TRIANGLES, 0, mesh.vertex_count as i32);
            }
        }
        let pixels = PixelPackData::Slice(Some(&mut frame));
        gl.read_pixels(0, 0, WIDTH as i32, HEIGHT as i32, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
    }
    match unsafe { gl.get_error() } {
        glow::NO_ERROR => planet::save(&frame),
        code => Err(format!("OpenGL reports error {code:#x}").into()),
    }
}

fn use_program(gl: &Context, pipeline: &Pipeline) -> Result<()> {
    unsafe {
        let program = gl.create_program()?;
        for shader in pipeline.shaders() {
            let object = gl.create_shader(match shader.stage() {
                Stage::Vertex => glow::VERTEX_SHADER,
                Stage::TessellationControl => glow::TESS_CONTROL_SHADER,
                Stage::TessellationEvaluation => glow::TESS_EVALUATION_SHADER,
                Stage::Geometry => glow::GEOMETRY_SHADER,
                Stage::Fragment => glow::FRAGMENT_SHADER,
                stage => return Err(format!("a {stage} shader does not draw").into()),
            })?;
            gl.shader_source(object, shader.glsl());
            gl.compile_shader(object);
            if !gl.get_shader_compile_status(object) {
                return Err(shader.annotate_log(&gl.get_shader_info_log(object)).into());
            }
            gl.attach_shader(program, object);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(gl.get_program_info_log(program).into());
        }
        gl.use_program(Some(program));
    }
    Ok(())
}

fn upload(gl: &Context, bytes: &[u8]) -> Result<glow::Buffer> {
    unsafe {
        let buffer = gl.create_named_buffer()?;
        gl.named_buffer_data_u8_slice(buffer, bytes, glow::STATIC_DRAW);
        Ok(buffer)
    }
}

/// Where the source has a texture and a sampler apart, reflection tells which pair is on a unit.
fn bind_texture(gl: &Context, resource: Resource<'_>, unit: u32) -> Result<()> {
    let image = scene::texture(resource.name());
    let (width, height) = (image.width as i32, image.height as i32);
    let sampler_name = resource.sampler().map_or(resource.name(), |sampler| sampler.name());
    let filter = if scene::is_linear(sampler_name) { glow::LINEAR } else { glow::NEAREST };
    unsafe {
        let texture = gl.create_named_texture(glow::TEXTURE_2D)?;
        gl.texture_storage_2d(texture, 1, glow::RGBA8, width, height);
        let (format, ty) = (glow::RGBA, glow::UNSIGNED_BYTE);
        let texels = PixelUnpackData::Slice(Some(&image.rgba));
        gl.texture_sub_image_2d(texture, 0, 0, 0, width, height, format, ty, texels);
        gl.bind_texture_unit(unit, Some(texture));

        let sampler = gl.create_sampler()?;
        gl.sampler_parameter_i32(sampler, glow::TEXTURE_MIN_FILTER, filter as i32);
        gl.sampler_parameter_i32(sampler, glow::TEXTURE_MAG_FILTER, filter as i32);
        gl.sampler_parameter_i32(sampler, glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE as i32);
        gl.bind_sampler(unit, Some(sampler));
    }
    Ok(())
}

/// Feeds the attributes that are still read after linking, each from a buffer of floats.
fn bind_vertices(gl: &Context, pipeline: &Pipeline, mesh: &Mesh) -> Result<()> {
    unsafe {
        gl.bind_vertex_array(Some(gl.create_vertex_array()?));
        for input in pipeline.vertex_inputs() {
            let floats = &mesh.attributes[&*input.name];
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(upload(gl, bytemuck::cast_slice(floats))?));
            let components = input.component_count as i32;
            gl.vertex_attrib_pointer_f32(input.location, components, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(input.location);
        }
    }
    Ok(())
}
