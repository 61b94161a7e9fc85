//! Doubles as floats. The conversions of their bits are in `tests/oracle`.

use glslgen::{Request, Target};

use crate::harness::{Job, Resource, Stage};
use crate::hosts::{FLOAT64, INT64, assert_lacks, codes, glsl, run, without};
use crate::support::{Source, TARGETS, run_shaders};

pub const SPELLINGS: &[&str] = &["double ", "double(", "dvec", "dmat", "Double2x32", "0lf"];

fn narrowed(x: f64) -> f64 {
    f64::from(x as f32)
}

#[test]
fn memory_holds_doubles_and_arithmetic_is_in_floats() {
    let source = "layout(local_size_x = 1) in;
        layout(binding = 0) uniform In { float one; double third; layout(row_major) dmat2 matrix; };
        layout(binding = 1) buffer Out { uint index; dvec2 product; double results[]; };
        struct Pair { double low; dvec3 high; };
        shared Pair pair;
        void split(double x, out double whole, inout dvec3 rest) { rest.y = modf(x, whole); }
        void main() {
            product = matrix * dvec2(one, 2.0lf);
            pair = Pair(0.0lf, dvec3(1e-3lf));
            split(matrix[1][index] + 0.25lf, pair.low, pair.high);
            results[0] = third * 2.0lf;
            results[1] = third;
            results[2] = double(float(third));
            results[3] = pair.low - pair.high.y;
            results[4] = pair.high.z;
            results[5] = 0.1lf;
            results[6] = packDouble2x32(unpackDouble2x32(-third) ^ uvec2(0u, 0x100000u));
            results[7] = int64BitsToDouble(doubleBitsToInt64(third * one) + (1l << 52));
            results[8] = double(int64_t(one) << 40) + double(results.length());
            results[9] = double(one) * 1e300lf;
        }";
    let third = 1.0 / 3.0;
    let uniforms = [f64::from_bits(1f32.to_bits().into()), third, 1.0, 2.0, 3.0, 4.0];
    let mut data = [0.0; 14];
    data[0] = f64::from_bits(1);
    let job = Job::compute([1; 3])
        .bind(0, Resource::uniform(&uniforms))
        .bind(1, Resource::storage(&data));
    let near = narrowed(third);
    let expected = [
        [5.0, 11.0, 2.0 * near, third, near, 3.75],
        [narrowed(1e-3), 0.1, -near / 2.0, 2.0 * near, 2f64.powi(40), f32::MAX.into()],
    ];
    let spirv = glsl(Stage::Compute, source);
    for (target, missing) in
        TARGETS.map(|it| [(it, FLOAT64.to_vec()), (it, [FLOAT64, INT64].concat())]).concat()
    {
        let run = run(&without(target, &missing), &job, &[&spirv]);
        assert_lacks(&run, SPELLINGS);
        assert_eq!(codes(&run.shaders[0]), ["double-narrowed"]);
        assert_eq!(run.read::<f64>(1)[2..], expected.concat());
        let block = run.shaders[0].reflection().resources().next().unwrap();
        assert_eq!(Vec::from_iter(block.members().map(|member| member.offset())), [0, 8, 16]);
    }
}

#[test]
fn a_double_that_is_only_declared_loses_nothing() {
    let source = "layout(local_size_x = 1) in;
        layout(binding = 0) buffer Data { double unused; float used; };
        void main() { used *= 2.0; }";
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[1f32, 2.0, 3.0]));
    for target in TARGETS {
        let run = run(&without(target, FLOAT64), &job, &[&glsl(Stage::Compute, source)]);
        assert_lacks(&run, SPELLINGS);
        assert_eq!(codes(&run.shaders[0]), [""; 0]);
        assert_eq!(run.read::<f32>(0), [1.0, 2.0, 6.0]);
    }
}

#[test]
fn a_pipeline_cannot_specialise_a_double() {
    let source = "layout(local_size_x = 1) in;
        layout(constant_id = 3) const double scale = 1.0;
        layout(binding = 0) buffer Data { float value; };
        void main() { value = float(value * scale); }";
    let request = Request::new().specialize(3, 2.5f64.to_bits());
    let shader = glsl(Stage::Compute, source).emit(&without(Target::Vulkan, FLOAT64), &request);
    assert_eq!(codes(&shader), ["double-narrowed", "specialization-frozen"]);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[2f32])).specialize(3, 9f64);
    assert_eq!(run_shaders(&job, vec![shader]).read::<f32>(0), [5.0]);
}
