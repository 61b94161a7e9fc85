//! Encodes the `dcl_` statements.

use super::instructions::{DIMENSIONS, return_types};
use super::operands::{self, Role};
use super::{choose, list, number, setting};

pub const SYSTEM_VALUES: &str = "undefined position clip_distance cull_distance
    rendertarget_array_index viewport_array_index vertex_id primitive_id instance_id is_front_face
    sampleIndex finalQuadUeq0EdgeTessFactor finalQuadVeq0EdgeTessFactor finalQuadUeq1EdgeTessFactor
    finalQuadVeq1EdgeTessFactor finalQuadUInsideTessFactor finalQuadVInsideTessFactor
    finalTriUeq0EdgeTessFactor finalTriVeq0EdgeTessFactor finalTriWeq0EdgeTessFactor
    finalTriInsideTessFactor finalLineDetailTessFactor finalLineDensityTessFactor";
const GLOBAL_FLAGS: &str = "refactoringAllowed enableDoublePrecisionFloatOps forceEarlyDepthStencil
    enableRawAndStructuredBuffers skipOptimization enableMinimumPrecision enable11_1DoubleExtensions
    enable11_1ShaderExtensions allResourcesBound";
const INTERPOLATIONS: &str = "- constant linear linear_centroid linear_noperspective
    linear_noperspective_centroid linear_sample linear_noperspective_sample";

/// The first word has neither the opcode nor the length yet.
pub fn encode(name: &str, suffixes: &[&str], groups: &[&str], rest: &str) -> Vec<u32> {
    let one_of = |words| vec![choose(rest, words) << 11];
    let numbers = || {
        let digits = rest.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
        Vec::from_iter(digits.map(number))
    };
    match &name["dcl_".len()..] {
        "globalFlags" => vec![rest.split('|').map(|it| 1 << 11 << choose(it, GLOBAL_FLAGS)).sum()],
        "temps"
        | "indexableTemp"
        | "maxout"
        | "gsinstances"
        | "thread_group"
        | "function_body"
        | "hs_fork_phase_instance_count"
        | "hs_join_phase_instance_count" => [vec![0], numbers()].concat(),
        "input_control_point_count" | "output_control_point_count" => vec![number(rest) << 11],
        "hs_max_tessfactor" => vec![0, number(rest.trim_matches(['l', '(', ')']))],
        "inputprimitive" => match rest.strip_prefix("patch") {
            Some(points) => vec![(7 + number(points)) << 11],
            None => one_of("- point line triangle - - lineadj triangleadj"),
        },
        "outputtopology" => one_of("- pointlist linelist linestrip trianglelist trianglestrip"),
        "tessellator_domain" => one_of("- domain_isoline domain_tri domain_quad"),
        "tessellator_partitioning" => one_of(
            "- partitioning_integer partitioning_pow2 partitioning_fractional_odd
            partitioning_fractional_even",
        ),
        "tessellator_output_primitive" => {
            one_of("- output_point output_line output_triangle_cw output_triangle_ccw")
        }
        "function_table" => {
            let numbers = numbers();
            [&[0, numbers[0], numbers.len() as u32 - 1], &numbers[1..]].concat()
        }
        "interface" => {
            let numbers = numbers();
            let ([id, length, sites], tables) = numbers.split_first_chunk().unwrap();
            let is_indexed = u32::from(!suffixes.is_empty());
            [&[is_indexed << 11, *id, *sites, length << 16 | tables.len() as u32], tables].concat()
        }
        "indexrange" => {
            let (first, count) = rest.rsplit_once(' ').unwrap();
            let first = operands::encode(first.trim_end_matches(','), Role::Destination);
            [vec![0], first, vec![number(count)]].concat()
        }
        kind if kind.starts_with("input") || kind.starts_with("output") => varying(kind, rest),
        kind => resource(kind, suffixes, groups, &list(rest)),
    }
}

/// The interpolation, the operand and the system value, of which the first and last may be empty.
pub fn split_varying(text: &str) -> (String, &str, &str) {
    let (mut modes, mut rest) = (Vec::new(), text.trim());
    while let Some((mode, after)) = rest.split_once(' ').filter(|it| !it.0.starts_with(['v', 'o']))
    {
        modes.push(mode);
        rest = after;
    }
    let (operand, system_value) = rest.split_once(',').unwrap_or((rest, ""));
    (modes.join("_"), operand, system_value.trim())
}

fn varying(kind: &str, rest: &str) -> Vec<u32> {
    let (mode, operand, system_value) = split_varying(rest);
    let mode = match &mode[..] {
        "" => kind.starts_with("input_ps").into(),
        mode => choose(mode, INTERPOLATIONS),
    };
    let mut words = [vec![mode << 11], operands::encode(operand, Role::Destination)].concat();
    // fxc declares the ids without a component, though it reads them with one.
    if operand.ends_with("ID") || ["vPrim", "oMask", "vThreadIDInGroupFlattened"].contains(&operand)
    {
        words[1] &= !3;
    }
    words.extend((!system_value.is_empty()).then(|| choose(system_value, SYSTEM_VALUES)));
    words
}

fn resource(kind: &str, suffixes: &[&str], groups: &[&str], fields: &[&str]) -> Vec<u32> {
    let (is_range, is_constant) = (fields[0].contains(':'), kind == "constantbuffer");
    let mut words = vec![0];
    let (operand, size) = match fields[0].rsplit_once('[') {
        Some((range, size)) if is_range && is_constant => (range, Some(size.trim_end_matches(']'))),
        _ => (fields[0], None),
    };
    let swizzle = if is_range || is_constant { ".xyzw" } else { "" };
    words.extend(operands::encode(&format!("{operand}{swizzle}"), Role::Source));
    words.extend(size.map(number));
    for &suffix in suffixes {
        words[0] |= match suffix {
            "glc" => 1 << 16,
            "rov" => 1 << 17,
            "opc" => 1 << 23,
            dimension => choose(dimension, DIMENSIONS) << 11,
        };
    }
    for group in groups {
        match group.parse::<u32>() {
            Ok(samples) => words[0] |= samples << 16,
            Err(_) => words.push(return_types(group)),
        }
    }
    for field in fields[1..].iter().filter(|field| !field.starts_with("space")) {
        match kind {
            "constantbuffer" => words[0] |= choose(field, "immediateIndexed dynamicIndexed") << 11,
            "sampler" => words[0] |= choose(field, "mode_default mode_comparison mode_mono") << 11,
            _ => words.push(number(field)),
        }
    }
    words.extend(is_range.then(|| setting(fields, "space").unwrap_or(0)));
    words
}
