//! The vertex shader that gives a fragment shader its inputs.

use std::fmt::Write;

use glslgen::Target;

use crate::spirv::{Number, Place, Varying};

/// The ranges come as attributes, so all seeds share one shader.
const START: &str = "#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 ranges;
layout(location = 2) in uint seed;

uint noise(uint cell) {
    uint bits = (seed + cell) * 0x9e3779b1u;
    return (bits ^ bits >> 15) * 0x85ebca6bu >> 20;
}

uint seededFloat(uint cell) {
    return floatBitsToUint(ranges.x + ranges.y * float(noise(cell)) / 4096.0);
}

uint seededInteger(uint cell) {
    return uint(ranges.z) + noise(cell) % uint(ranges.w);
}
";

/// Declares `inputs` as they are. Each component gets the bits that it has for the reference, which
/// may group the components otherwise.
pub fn text(inputs: &[Varying], reference: &[Varying], target: Target) -> String {
    let (mut text, mut body) = (START.to_string(), String::new());
    for (index, input) in inputs.iter().enumerate() {
        let values = Vec::from_iter(input.cells().map(|cell| value(cell, input.number, reference)));
        let (location, component) = match input.place {
            Place::Location(location, component) => (location, component),
            Place::BuiltIn(_) => continue,
        };
        let ty = type_name(input);
        let element = |values: &[String]| format!("{ty}({})", values.join(", "));
        let elements =
            Vec::from_iter(values.chunks((input.rows * input.columns) as usize).map(element));
        let (array, value) = match input.length {
            Some(length) => (format!("[{length}]"), format!("{ty}[]({})", elements.join(", "))),
            None => (String::new(), elements.concat()),
        };
        let component =
            if component > 0 { format!(", component = {component}") } else { String::new() };
        writeln!(text, "layout(location = {location}{component}) out {ty} fed{index}{array};")
            .unwrap();
        writeln!(body, "    fed{index} = {value};").unwrap();
    }
    if target == Target::OpenGl {
        body += "    gl_Position.z = 2.0 * position.z - position.w;\n";
    }
    format!(
        "{text}void main() {{\n    gl_Position = position;\n    gl_PointSize = 7.0;\n{body}}}\n"
    )
}

fn value(cell: (Place, u32), declared: Number, reference: &[Varying]) -> String {
    let Place::Location(location, component) = cell.0 else { return String::new() };
    let meant = reference.iter().find(|it| it.cells().any(|other| other == cell));
    let function = match meant.map_or(declared, |it| it.number) {
        Number::Float => "seededFloat",
        Number::Int | Number::Uint => "seededInteger",
    };
    let cast = match declared {
        Number::Float => "uintBitsToFloat",
        Number::Int => "int",
        Number::Uint => "",
    };
    format!("{cast}({function}({}u))", 4 * location + component)
}

fn type_name(varying: &Varying) -> String {
    let (scalar, prefix) = match varying.number {
        Number::Float => ("float", ""),
        Number::Int => ("int", "i"),
        Number::Uint => ("uint", "u"),
    };
    match (varying.rows, varying.columns) {
        (1, _) => scalar.into(),
        (rows, 1) => format!("{prefix}vec{rows}"),
        (rows, columns) => format!("mat{columns}x{rows}"),
    }
}
