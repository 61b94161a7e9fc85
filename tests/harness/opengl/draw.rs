//! Draws, with their target, vertex input and transform feedback.

use glow::HasContext;

use super::context::Context;
use super::framebuffer::Targets;
use super::program::Programs;
use super::resources;
use crate::harness::data::Scalar;
use crate::harness::job::{Attribute, Draw, Fetch};
use crate::harness::{Output, Stage, Topology};

pub fn run(gl: &Context, draw: &Draw, programs: &Programs, output: &mut Output) {
    let targets = Targets::bind(gl, &draw.framebuffer);
    set_state(gl, draw, programs);
    for attribute in &draw.attributes {
        bind_attribute(gl, attribute);
    }
    let captures: Vec<_> = (0..)
        .zip(&draw.captures)
        .map(|(i, bytes)| resources::indexed_buffer(gl, glow::TRANSFORM_FEEDBACK_BUFFER, i, bytes))
        .collect();

    if captures.is_empty() {
        submit(gl, draw);
    } else {
        unsafe { gl.begin_transform_feedback(captured_primitive(gl, draw, programs)) };
        submit(gl, draw);
        unsafe { gl.end_transform_feedback() };
    }
    output.captured = captures.iter().map(|buffer| buffer.read(gl)).collect();
    output.layers = draw.framebuffer.layers.unwrap_or(1) as usize;
    targets.read(gl, output);
}

fn set_state(gl: &Context, draw: &Draw, programs: &Programs) {
    unsafe {
        gl.bind_vertex_array(Some(gl.create_vertex_array().unwrap()));
        gl.enable(glow::PROGRAM_POINT_SIZE);
        for plane in 0..draw.clip_distances {
            gl.enable(glow::CLIP_DISTANCE0 + plane);
        }
        let set_provoking_vertex: unsafe extern "system" fn(u32) = gl.function("glProvokingVertex");
        set_provoking_vertex(glow::FIRST_VERTEX_CONVENTION);
        if let Topology::Patches(size) = draw.topology {
            gl.patch_parameter_i32(glow::PATCH_VERTICES, size as i32);
        }
        if programs.get(Stage::Fragment).is_none() {
            gl.enable(glow::RASTERIZER_DISCARD);
        }
    }
}

fn bind_attribute(gl: &Context, attribute: &Attribute) {
    resources::buffer(gl, glow::ARRAY_BUFFER, &attribute.bytes);
    let (location, size) = (attribute.location, attribute.components as i32);
    let scalar = match attribute.scalar {
        Scalar::I8 => glow::BYTE,
        Scalar::U8 => glow::UNSIGNED_BYTE,
        Scalar::I16 => glow::SHORT,
        Scalar::U16 => glow::UNSIGNED_SHORT,
        Scalar::I32 => glow::INT,
        Scalar::U32 => glow::UNSIGNED_INT,
        _ => glow::FLOAT,
    };
    unsafe {
        if attribute.fetch == Fetch::Unchanged && scalar != glow::FLOAT {
            gl.vertex_attrib_pointer_i32(location, size, scalar, 0, 0);
        } else {
            let is_normalized = attribute.fetch == Fetch::Normalized;
            gl.vertex_attrib_pointer_f32(location, size, scalar, is_normalized, 0, 0);
        }
        gl.vertex_attrib_divisor(location, attribute.per_instance.into());
        gl.enable_vertex_attrib_array(location);
    }
}

fn submit(gl: &Context, draw: &Draw) {
    let mode = match draw.topology {
        Topology::Points => glow::POINTS,
        Topology::Lines => glow::LINES,
        Topology::LineStrip => glow::LINE_STRIP,
        Topology::LinesAdjacency => glow::LINES_ADJACENCY,
        Topology::Triangles => glow::TRIANGLES,
        Topology::TriangleStrip => glow::TRIANGLE_STRIP,
        Topology::TrianglesAdjacency => glow::TRIANGLES_ADJACENCY,
        Topology::LineStripAdjacency => glow::LINE_STRIP_ADJACENCY,
        Topology::TriangleFan => glow::TRIANGLE_FAN,
        Topology::TriangleStripAdjacency => glow::TRIANGLE_STRIP_ADJACENCY,
        Topology::Patches(_) => glow::PATCHES,
    };
    let (first, count) = (draw.vertices.start as i32, draw.vertices.len() as i32);
    let (base_instance, instances) = (draw.instances.start, draw.instances.len() as i32);
    match &draw.indices {
        None => unsafe {
            gl.draw_arrays_instanced_base_instance(mode, first, count, instances, base_instance);
        },
        Some(indices) => unsafe {
            resources::buffer(gl, glow::ELEMENT_ARRAY_BUFFER, &indices.bytes);
            gl.draw_elements_instanced_base_vertex_base_instance(
                mode,
                count,
                glow::UNSIGNED_INT,
                first * 4,
                instances,
                indices.base_vertex,
                base_instance,
            );
        },
    }
}

/// OpenGL wants to be told what the last stage before rasterisation emits.
fn captured_primitive(gl: &Context, draw: &Draw, programs: &Programs) -> u32 {
    let query = |program, name| unsafe { gl.get_program_parameter_i32(program, name) as u32 };
    if let Some(program) = programs.get(Stage::Geometry) {
        match query(program, glow::GEOMETRY_OUTPUT_TYPE) {
            glow::POINTS => glow::POINTS,
            glow::LINE_STRIP => glow::LINES,
            _ => glow::TRIANGLES,
        }
    } else if let Some(program) = programs.get(Stage::TessEvaluation) {
        match query(program, glow::TESS_GEN_MODE) {
            _ if query(program, glow::TESS_GEN_POINT_MODE) != 0 => glow::POINTS,
            glow::ISOLINES => glow::LINES,
            _ => glow::TRIANGLES,
        }
    } else {
        match draw.topology {
            Topology::Points => glow::POINTS,
            Topology::Lines
            | Topology::LineStrip
            | Topology::LinesAdjacency
            | Topology::LineStripAdjacency => glow::LINES,
            _ => glow::TRIANGLES,
        }
    }
}
