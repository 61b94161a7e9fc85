//! Buffers, textures and samplers: making, binding and reading them back.

use glow::{HasContext, PixelUnpackData};

use super::context::Context;
use crate::harness::{Format, Job, Resource, Sampler, Shape, Slot, Texture, bytes};

/// An object to read back, with its size in bytes.
pub enum Writable {
    Buffer(glow::Buffer, usize),
    Image(glow::Texture, Format, usize),
}

impl Writable {
    pub fn read(&self, gl: &Context) -> Vec<u8> {
        let (Self::Buffer(_, size) | Self::Image(.., size)) = *self;
        let mut bytes = vec![0; size];
        match *self {
            Self::Buffer(buffer, _) => unsafe {
                gl.bind_buffer(glow::COPY_READ_BUFFER, Some(buffer));
                gl.get_buffer_sub_data(glow::COPY_READ_BUFFER, 0, &mut bytes);
            },
            Self::Image(texture, format, _) => unsafe {
                let get_image: unsafe extern "system" fn(u32, i32, u32, u32, i32, *mut u8) =
                    gl.function("glGetTextureImage");
                let (_, layout, scalar) = format.opengl();
                get_image(texture.0.get(), 0, layout, scalar, size as i32, bytes.as_mut_ptr());
            },
        }
        bytes
    }
}

/// Returns what the job can write, with its slot and array element.
pub fn bind_all(gl: &Context, job: &Job) -> Vec<(Slot, usize, Writable)> {
    assert!(job.addressed_buffers.is_empty(), "OpenGL has no buffer addresses");
    let mut writable = Vec::new();
    for binding in &job.bindings {
        let Some(first_unit) = binding.slot.opengl else {
            continue;
        };
        for (element, resource) in binding.elements.iter().enumerate() {
            if let Some(object) = bind(gl, first_unit + element as u32, resource) {
                writable.push((binding.slot, element, object));
            }
        }
    }
    writable
}

fn bind(gl: &Context, unit: u32, resource: &Resource) -> Option<Writable> {
    let bind_image = |texture, format: Format| unsafe {
        let (internal, ..) = format.opengl();
        gl.bind_image_texture(unit, Some(texture), 0, true, 0, glow::READ_WRITE, internal);
    };
    match resource {
        Resource::UniformBuffer(bytes) => {
            indexed_buffer(gl, glow::UNIFORM_BUFFER, unit, bytes);
            None
        }
        Resource::StorageBuffer(bytes) => {
            Some(indexed_buffer(gl, glow::SHADER_STORAGE_BUFFER, unit, bytes))
        }
        Resource::Counters(bytes) => {
            Some(indexed_buffer(gl, glow::ATOMIC_COUNTER_BUFFER, unit, bytes))
        }
        Resource::Handles(elements) => {
            let handles =
                Vec::from_iter(elements.iter().map(|element| resident_handle(gl, element)));
            indexed_buffer(gl, glow::SHADER_STORAGE_BUFFER, unit, &bytes(&handles));
            None
        }
        Resource::UniformTexelBuffer(format, bytes) => {
            let (texture, _) = texel_buffer(gl, *format, bytes);
            unsafe { gl.bind_texture_unit(unit, Some(texture)) };
            None
        }
        Resource::StorageTexelBuffer(format, bytes) => {
            let (texture, buffer) = texel_buffer(gl, *format, bytes);
            bind_image(texture, *format);
            Some(Writable::Buffer(buffer, bytes.len()))
        }
        Resource::Combined(image, filtering) => unsafe {
            gl.bind_texture_unit(unit, Some(texture(gl, image)));
            gl.bind_sampler(unit, Some(sampler(gl, *filtering)));
            None
        },
        Resource::StorageImage(image) => {
            let texture = texture(gl, image);
            bind_image(texture, image.format);
            Some(Writable::Image(texture, image.format, image.levels[0].len()))
        }
        Resource::Texture(_) | Resource::Sampler(_) => {
            panic!("OpenGL has no separate textures or samplers; bind them at a Slot::vulkan")
        }
    }
}

fn resident_handle(gl: &Context, resource: &Resource) -> u64 {
    assert!(gl.supported_extensions().contains("GL_ARB_bindless_texture"), "no bindless textures");
    match resource {
        Resource::Combined(image, filtering) => unsafe {
            let get: unsafe extern "system" fn(u32, u32) -> u64 =
                gl.function("glGetTextureSamplerHandleARB");
            let make_resident: unsafe extern "system" fn(u64) =
                gl.function("glMakeTextureHandleResidentARB");
            let handle = get(texture(gl, image).0.get(), sampler(gl, *filtering).0.get());
            make_resident(handle);
            handle
        },
        Resource::StorageImage(image) => unsafe {
            let get: unsafe extern "system" fn(u32, i32, u8, i32, u32) -> u64 =
                gl.function("glGetImageHandleARB");
            let make_resident: unsafe extern "system" fn(u64, u32) =
                gl.function("glMakeImageHandleResidentARB");
            let is_layered = !matches!(image.shape, Shape::D1 | Shape::D2);
            let handle =
                get(texture(gl, image).0.get(), 0, is_layered.into(), 0, image.format.opengl().0);
            make_resident(handle, glow::READ_WRITE);
            handle
        },
        _ => panic!("only combined textures and storage images have handles"),
    }
}

/// Leaves the buffer bound to `target`.
pub fn buffer(gl: &Context, target: u32, bytes: &[u8]) -> glow::Buffer {
    unsafe {
        let buffer = gl.create_buffer().unwrap();
        gl.bind_buffer(target, Some(buffer));
        gl.buffer_data_u8_slice(target, bytes, glow::DYNAMIC_READ);
        buffer
    }
}

pub fn indexed_buffer(gl: &Context, target: u32, index: u32, bytes: &[u8]) -> Writable {
    let buffer = buffer(gl, target, bytes);
    unsafe { gl.bind_buffer_base(target, index, Some(buffer)) };
    Writable::Buffer(buffer, bytes.len())
}

fn texel_buffer(gl: &Context, format: Format, bytes: &[u8]) -> (glow::Texture, glow::Buffer) {
    let buffer = buffer(gl, glow::TEXTURE_BUFFER, bytes);
    let texture = new_texture(gl, glow::TEXTURE_BUFFER);
    unsafe { gl.tex_buffer(glow::TEXTURE_BUFFER, format.opengl().0, Some(buffer)) };
    (texture, buffer)
}

/// Binds it to the last unit for editing, where it displaces none of the job's textures.
fn new_texture(gl: &Context, target: u32) -> glow::Texture {
    unsafe {
        let units = gl.get_parameter_i32(glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS) as u32;
        gl.active_texture(glow::TEXTURE0 + units - 1);
        let texture = gl.create_texture().unwrap();
        gl.bind_texture(target, Some(texture));
        texture
    }
}

fn multisampled_texture(gl: &Context, image: &Texture) -> glow::Texture {
    let target = glow::TEXTURE_2D_MULTISAMPLE;
    let texture = new_texture(gl, target);
    let [width, height, _] = image.level_size(0).map(|extent| extent as i32);
    let (internal, layout, scalar) = image.format.opengl();
    unsafe {
        gl.tex_storage_2d_multisample(target, image.samples as i32, internal, width, height, true);
        let clear: unsafe extern "system" fn(u32, i32, u32, u32, *const u8) =
            gl.function("glClearTexImage");
        clear(texture.0.get(), 0, layout, scalar, image.levels[0].as_ptr());
    }
    texture
}

pub fn texture(gl: &Context, image: &Texture) -> glow::Texture {
    if image.samples > 1 {
        return multisampled_texture(gl, image);
    }
    let target = match image.shape {
        Shape::D1 => glow::TEXTURE_1D,
        Shape::D1Array => glow::TEXTURE_1D_ARRAY,
        Shape::D2 => glow::TEXTURE_2D,
        Shape::D2Array => glow::TEXTURE_2D_ARRAY,
        Shape::D3 => glow::TEXTURE_3D,
        Shape::Cube => glow::TEXTURE_CUBE_MAP,
        Shape::CubeArray => glow::TEXTURE_CUBE_MAP_ARRAY,
    };
    let texture = new_texture(gl, target);
    for level in 0..image.levels.len() {
        upload_level(gl, target, image, level);
    }
    unsafe {
        gl.tex_parameter_i32(target, glow::TEXTURE_MAX_LEVEL, image.levels.len() as i32 - 1);
        // With the default filters an integer texture is incomplete, even as a storage image.
        gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
        gl.tex_parameter_i32(target, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
    }
    texture
}

fn upload_level(gl: &Context, target: u32, image: &Texture, level: usize) {
    let bytes = &image.levels[level][..];
    let [w, h, d] = image.level_size(level).map(|extent| extent as i32);
    let (internal, layout, scalar) = image.format.opengl();
    let (level, internal) = (level as i32, internal as i32);
    let data = |bytes| PixelUnpackData::Slice(Some(bytes));
    let upload_2d = |target, h, bytes| unsafe {
        gl.tex_image_2d(target, level, internal, w, h, 0, layout, scalar, data(bytes));
    };
    match image.shape {
        Shape::D1 => unsafe {
            gl.tex_image_1d(target, level, internal, w, 0, layout, scalar, data(bytes));
        },
        Shape::D1Array => upload_2d(target, d, bytes),
        Shape::D2 => upload_2d(target, h, bytes),
        Shape::Cube => {
            let faces = bytes.chunks(bytes.len() / 6);
            for (target, face) in (glow::TEXTURE_CUBE_MAP_POSITIVE_X..).zip(faces) {
                upload_2d(target, h, face);
            }
        }
        Shape::D2Array | Shape::D3 | Shape::CubeArray => unsafe {
            gl.tex_image_3d(target, level, internal, w, h, d, 0, layout, scalar, data(bytes));
        },
    }
}

fn sampler(gl: &Context, filtering: Sampler) -> glow::Sampler {
    let (magnify, minify) = if filtering.linear {
        (glow::LINEAR, glow::LINEAR_MIPMAP_LINEAR)
    } else {
        (glow::NEAREST, glow::NEAREST_MIPMAP_NEAREST)
    };
    unsafe {
        // Vulkan always filters across a cube's faces.
        gl.enable(glow::TEXTURE_CUBE_MAP_SEAMLESS);
        let sampler = gl.create_sampler().unwrap();
        let set = |name, value: u32| gl.sampler_parameter_i32(sampler, name, value as i32);
        set(glow::TEXTURE_MAG_FILTER, magnify);
        set(glow::TEXTURE_MIN_FILTER, minify);
        for axis in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T, glow::TEXTURE_WRAP_R] {
            set(axis, if filtering.repeats { glow::REPEAT } else { glow::CLAMP_TO_EDGE });
        }
        if let Some(compare) = filtering.compare {
            set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
            set(glow::TEXTURE_COMPARE_FUNC, glow::NEVER + compare as u32);
        }
        sampler
    }
}
