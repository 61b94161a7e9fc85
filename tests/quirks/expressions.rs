//! Expressions in other words.

use glslgen::{Options, Target};

use crate::harness::{Job, Stage, Topology};
use crate::scaffold::*;
use crate::support::{self, Spirv, TARGETS};

fn negates(text: &str) -> bool {
    let is_prefix = |(at, _): (usize, &str)| {
        let next = text.as_bytes()[at + 1];
        (next == b'(' || next.is_ascii_alphabetic()) && " (".contains(&text[at - 1..at])
    };
    text.match_indices('-').any(is_prefix)
}

#[test]
fn negation_keeps_the_sign_of_zero() {
    let source = "void main() {
        vec2 pair = -uintBitsToFloat(uvec2(i[0], i[1]));
        precise float sum = -(pair.y + 4);
        mat2 turned = -mat2(pair.y, 2, 3, sum);
        double wide = -double(sum);
        o[0] = floatBitsToUint(pair.x);
        o[1] = floatBitsToUint(sum);
        o[2] = floatBitsToUint((turned * vec2(pair.y)).y);
        o[3] = unpackDouble2x32(wide).y;
        o[4] = -int(i[2]);
        o[5] = (-uvec2(i[2], i[3])).y;
    }";
    let job = kernel_job(&[0, 1.5f32.to_bits(), 7, 1], 6);
    let [sum, product] = [-2.5f32, -0.75].map(f32::to_bits);
    let expected = [1 << 31, sum, product, (2.5f64.to_bits() >> 32) as u32, -7i32 as u32, !0];
    let sources = forms(&kernel(1, &[], source));
    check_workaround("miscompiles_negation", &sources, negates, &job, &expected);
}

#[test]
fn negation_of_halves() {
    let source = "void main() { o[0] = packFloat2x16(-unpackFloat2x16(i[0])); }";
    let sources = [kernel(1, &["EXT_shader_explicit_arithmetic_types"], source).bytes()];
    let job = kernel_job(&[0xc000_3c00], 1);
    check_workaround("miscompiles_negation", &sources, negates, &job, &[0x4000_bc00]);
}

#[test]
fn float_clamp() {
    let source = "void main() {
        vec3 x = uintBitsToFloat(uvec3(i[0], i[1], i[2]));
        vec3 unit = clamp(x, 0, 1);
        for (int k = 0; k < 3; k++) { o[k] = floatBitsToUint(unit[k]); }
        o[3] = floatBitsToUint(clamp(x.zx, x.xy, vec2(2, 3)).y);
        o[4] = uint(clamp(double(x.z), 1, 5));
    }";
    let job = kernel_job(&[-2f32, 0.25, 9.0].map(f32::to_bits), 5);
    let [quarter, one] = [0.25f32, 1.0].map(f32::to_bits);
    let (sources, clamps) = (forms(&kernel(1, &[], source)), |it: &str| it.contains("clamp("));
    check_workaround(
        "miscompiles_float_clamp",
        &sources,
        clamps,
        &job,
        &[0, quarter, one, quarter, 5],
    );
}

#[test]
fn sums_of_swapped_halves() {
    let source = "void main() {
        uint x = i[0], high = x << 16, low = x >> 16;
        o[0] = low + high;
        o[1] = ((bitfieldExtract(x, 0, 16) * i[1]) << 16) + bitfieldExtract(x, 16, 16);
        o[2] = ((uvec2(x, i[1]) & 0xffff0000u) + (uvec2(i[1], x) & 0xffu)).x;
    }";
    let guest = "glslgen 1
        register r0, r1
        entry compute main workgroup(1) {
            r0 = bytes(storage, 0, 0):u32
            r1 = r0:u32 << 16
            r0 = r0:u32 >> 16
            bytes(storage, 1, 0) = r1:u32 + r0:u32
        }";
    let (quirk, adds) = ("miscompiles_sum_of_swapped_halves", |text: &str| text.contains(" + "));
    let job = kernel_job(&[0x8001_f002, 3], 3);
    let expected = [0xf002_8001, 0xd006_8001, 0x8001_0003];
    check_workaround(quirk, &forms(&kernel(1, &[], source)), adds, &job, &expected);
    let options = [Options::default(), suffering(Target::OpenGl, &[quirk])];
    assert_eq!(options.map(|it| adds(emit(guest.as_bytes(), &it).glsl())), [true, false]);
}

#[test]
fn sums_that_may_carry_stay_sums() {
    let source = "void main() {
        uint x = i[0], twice = x << 16;
        o[0] = (x << 16) + (x >> 15);
        o[1] = (x << 16) + uint(int(x) >> 16);
        o[2] = (x << 15) + (x >> 16);
        if (x != 0) { twice = x; }
        o[3] = twice + (x >> 16);
    }";
    let x = 0x8001_f003u32;
    let sums =
        [(x << 16, x >> 15), (x << 16, (x as i32 >> 16) as u32), (x << 15, x >> 16), (x, x >> 16)];
    for source in forms(&kernel(1, &[], source)) {
        let options = suffering(Target::OpenGl, &["miscompiles_sum_of_swapped_halves"]);
        let run = dispatch(&kernel_job(&[x], 4), &source, &options);
        assert_eq!(run.read::<u32>(1), sums.map(|(a, b)| a.wrapping_add(b)));
    }
}

/// The swap needs a copy that only the planner adds.
#[test]
fn boolean_copies() {
    let source = "void main() {
        bool a = i[0] != 0, b = i[1] != 0, c = i[2] != 0;
        for (uint k = 0; k < i[3]; k++) { bool kept = a; a = b; b = c; c = kept; }
        o[0] = uint(a); o[1] = uint(b); o[2] = uint(c);
    }";
    let copies = |text: &str| {
        let booleans =
            Vec::from_iter(text.split("bool ").skip(1).flat_map(|it| it.split([' ', ';']).next()));
        booleans
            .iter()
            .any(|name| [';', ',', ')'].iter().any(|end| text.contains(&format!(" = {name}{end}"))))
    };
    let (sources, job) = (forms(&kernel(1, &[], source)), kernel_job(&[1, 0, 0, 4], 3));
    check_workaround("miscompiles_boolean_copies", &sources, copies, &job, &[0, 0, 1]);
}

#[test]
fn front_facing() {
    let source = "layout(location = 0) out vec4 color;
        float side() { if (!gl_FrontFacing) { return 2; } return 3; }
        void main() { color = vec4(gl_FrontFacing ? 5 : 7, side(), 0, 1); }";
    let corners = [[-1f32, -1., 0., 1.], [3., -1., 0., 1.], [-1., 3., 0., 1.]];
    let back = Job::draw(Topology::Triangles, 0..3).attribute(0, &[0, 2, 1].map(|it| corners[it]));
    for source in forms(&glsl(Stage::Fragment, &[], source)) {
        for target in TARGETS {
            let options = suffering(target, &["flips_front_facing"]);
            for (job, pixel) in
                [(&Job::fullscreen(1, 1), [5., 3., 0., 1.]), (&back, [7., 2., 0., 1.])]
            {
                let run = draw(job, &source, &options);
                let text = run.shaders[1].glsl();
                let converted = text.matches("floatBitsToInt(float(gl_FrontFacing))").count();
                assert!(converted > 0 && converted == text.matches("gl_FrontFacing").count());
                assert_eq!(run.pixels(), [pixel]);
            }
        }
    }
}

#[test]
fn fast_math_is_turned_off_on_opengl() {
    let source =
        kernel(1, &[], "void main() { o[0] = floatBitsToUint(uintBitsToFloat(i[0]) / 4); }");
    for target in TARGETS {
        assert!(!source.translate(target).glsl().contains("#pragma"));
        let options = suffering(target, &["loses_precision_to_fast_math"]);
        let run = dispatch(&kernel_job(&[3f32.to_bits()], 1), &source.bytes(), &options);
        let has_pragma = run.shaders[0].glsl().contains("\n#pragma optionNV(fastmath off)\n");
        assert_eq!(has_pragma, target == Target::OpenGl);
        assert_eq!(run.read::<f32>(1), [0.75]);
    }
}

#[test]
fn indices_into_subgroup_masks() {
    let source = "void main() {
        uvec4 kept = gl_SubgroupLtMask;
        uint lane = gl_SubgroupInvocationID;
        o[id] = gl_SubgroupEqMask[i[0]] >> lane | (kept[i[0]] + 1) >> lane << 1
            | (subgroupBallot(true)[i[0]] & 1) << 2 | gl_SubgroupEqMask[i[1]] << 3;
    }";
    let indexes = |text: &str| text.contains("[i[") || text.contains("[t");
    let sources = forms(&kernel(4, &["KHR_shader_subgroup_ballot"], source));
    check_workaround(
        "misindexes_subgroup_masks",
        &sources,
        indexes,
        &kernel_job(&[0, 3], 4),
        &[7; 4],
    );
}

/// NVIDIA's Vulkan driver wants a gather's component signed, which is all that GLSL can say.
#[test]
fn the_component_of_a_gather_is_signed_on_every_host() {
    let source = "glslgen 1
        uniform map: combined(2d) binding(0)
        output color: f32x4 location(0)
        entry fragment main { color = gather(map, f32x2(0.5), component = 2) }";
    let mut spirv = Spirv::glsl(Stage::Compute, "void main() {}");
    spirv.words = support::compile(&emit(source.as_bytes(), &Options::new(Target::Vulkan)));
    let text = spirv.disassembly();
    let gather = text.lines().find(|line| line.contains("OpImageGather")).unwrap();
    assert!(gather.ends_with("%int_2"), "{gather}");
}

#[test]
fn doubles_are_rounded_at_ties_and_when_large() {
    let source = "void main() {
        for (int k = 0; k < i.length() / 2; k++) {
            double x = packDouble2x32(uvec2(i[2 * k], i[2 * k + 1]));
            dvec3 whole = dvec3(roundEven(dvec2(x, -x)), trunc(-x)) + 0.25;
            for (int part = 0; part < 3; part++) {
                uvec2 words = unpackDouble2x32(whole[part]);
                o[6 * k + 2 * part] = words.x;
                o[6 * k + 2 * part + 1] = words.y;
            }
        }
    }";
    let ties =
        [0.5f64, 1.5, 2.5, 3.5, 1e9 + 0.5, 1e9 + 1.5, 1e15 + 1.5, 1e-300, 2f64.powi(52), 1e300];
    let numbers = Vec::from_iter(ties.into_iter().flat_map(|x| [x.next_down(), x, x.next_up()]));
    let words = |x: f64| [x.to_bits() as u32, (x.to_bits() >> 32) as u32];
    let wholes =
        numbers.iter().flat_map(|&x| [x.round_ties_even(), (-x).round_ties_even(), (-x).trunc()]);
    let expected = Vec::from_iter(wholes.flat_map(|whole| words(whole + 0.25)));
    let job = kernel_job(&Vec::from_iter(numbers.into_iter().flat_map(words)), expected.len());
    let rounds = |text: &str| text.contains("roundEven(") || text.contains("trunc(");
    check_workaround("misrounds_doubles", &forms(&kernel(1, &[], source)), rounds, &job, &expected);
}

#[test]
fn an_extended_integer_keeps_its_order() {
    let source = "bool isNegative(int64_t x) { return x < 0; }
    void main() {
        int64_t x = int64_t(int(i[id]));
        i64vec2 pair = i64vec2(ivec2(i[id], ~i[id]));
        o[4 * id] = uint(isNegative(x));
        o[4 * id + 1] = uint(x >= -5);
        o[4 * id + 2] = uint(min(x, 3l) >> 32);
        o[4 * id + 3] = uint(greaterThan(pair, i64vec2(4)).y);
    }";
    let numbers = [0, 5, -5, -6, i32::MIN, i32::MAX];
    let facts = |x: i32| [(x < 0).into(), (x >= -5).into(), (x >> 31) as u32, (!x > 4).into()];
    let expected = Vec::from_iter(numbers.into_iter().flat_map(facts));
    let job = kernel_job(&numbers.map(|x| x as u32), expected.len());
    let sources = forms(&kernel(6, &["EXT_shader_explicit_arithmetic_types"], source));
    let extends = |text: &str| text.contains("int64_t(int(");
    check_workaround("miscompares_extended_integers", &sources, extends, &job, &expected);
}
