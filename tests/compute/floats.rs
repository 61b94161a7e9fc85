//! Float instructions and GLSL.std.450, at every width that has them.

use crate::table::Expected::{self, Near};
use crate::table::{Number, Table, Type, tests_of};

const FINITE: &[f64] = &[0.0, 0.25, 0.5, -0.5, 0.7, 1.0, -1.0, 1.5, 2.5, -2.5, 3.0, -7.3, 100.25];
const SPECIAL: &[f64] = &[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0, 1.0, -1.0, 2.5];

type Relation = fn(&f64, &f64) -> bool;
/// One component of a function of three vectors.
type Geometric = dyn Fn(&[Number], &[Number], &[Number], usize) -> f64;
type Unary = fn(f64) -> f64;
type Ternary = fn(f64, f64, f64) -> f64;

tests_of!(comparisons: half("f16"), single("f32"), double("f64"));

fn comparisons(name: &str) {
    let values = Type::named(name).floats(SPECIAL);
    let mut table = Table::new(&[&values, &values, &values]);
    let relations: [(_, Relation); _] = [
        ("Equal", f64::eq),
        ("NotEqual", f64::ne),
        ("LessThan", f64::lt),
        ("LessThanEqual", f64::le),
        ("GreaterThan", f64::gt),
        ("GreaterThanEqual", f64::ge),
    ];
    for (relation, holds) in relations {
        for (order, with_nan) in [("Ord", false), ("Unord", true)] {
            let meaning = |a: Number, b: Number| match a.f().is_nan() || b.f().is_nan() {
                true => with_nan,
                false => holds(&a.f(), &b.f()),
            };
            let op = format!("OpF{order}{relation} %bool#");
            table.each(&format!("{op} %a# %b#"), |x| meaning(x[0], x[1]));
            table.each(&format!("{op} %a# %c#; OpLogicalNot %bool# $"), |x| !meaning(x[0], x[2]));
        }
    }
    table.each("OpIsNan %bool# %a#", |x| x[0].f().is_nan());
    table.each("OpIsInf %bool# %a#", |x| x[0].f().is_infinite());
    table.each("OpExtInst T# %glsl NMin %a# %b#", |x| x[0].f().min(x[1].f()));
    table.each("OpExtInst T# %glsl NMax %a# %b#", |x| x[0].f().max(x[1].f()));
    table.each("OpExtInst T# %glsl NClamp %a# %b# %c#", |x| {
        (x[1].f() <= x[2].f()).then(|| x[0].f().max(x[1].f()).min(x[2].f()))
    });
    table.check();
}

tests_of!(arithmetic: half("f16"), single("f32"), double("f64"));

fn arithmetic(name: &str) {
    let ty = Type::named(name);
    let (values, exponents) = (ty.floats(FINITE), Type::named("u32").integers(-4..5));
    let mut table = Table::new(&[&values, &values, &values, &exponents]);
    let exact: [(_, Ternary); _] = [
        ("OpFAdd T# %a# %b#", |a, b, _| a + b),
        ("OpFSub T# %a# %b#", |a, b, _| a - b),
        ("OpFMul T# %a# %b#", |a, b, _| a * b),
        ("OpFNegate T# %a#", |a, _, _| -a),
        ("OpExtInst T# %glsl FMin %a# %b#", |a, b, _| a.min(b)),
        ("OpExtInst T# %glsl FMax %a# %b#", |a, b, _| a.max(b)),
        ("OpExtInst T# %glsl FClamp %a# T#_n1 T#_2", |a, _, _| a.clamp(-1.0, 2.0)),
        ("OpExtInst T# %glsl Step %a# %b#", |edge, x, _| f64::from(x >= edge)),
        ("OpExtInst T# %glsl FAbs %a#", |a, _, _| a.abs()),
        ("OpExtInst T# %glsl FSign %a#", |a, _, _| f64::from(a > 0.0) - f64::from(a < 0.0)),
        ("OpExtInst T# %glsl Floor %a#", |a, _, _| a.floor()),
        ("OpExtInst T# %glsl Ceil %a#", |a, _, _| a.ceil()),
        ("OpExtInst T# %glsl Trunc %a#", |a, _, _| a.trunc()),
        ("OpExtInst T# %glsl RoundEven %a#", |a, _, _| a.round_ties_even()),
        ("OpExtInst T# %glsl Fract %a#", |a, _, _| a - a.floor()),
    ];
    for (text, meaning) in exact {
        table.each(text, |x| meaning(x[0].f(), x[1].f(), x[2].f()));
    }
    let loose: [(_, Ternary); _] = [
        ("OpFDiv T# %a# %b#", |a, b, _| a / b),
        ("OpFRem T# %a# T#_2", |a, _, _| a % 2.0),
        ("OpFRem T# %a# T#_n4", |a, _, _| a % -4.0),
        ("OpFMod T# %a# T#_2", |a, _, _| a.rem_euclid(2.0)),
        ("OpFMod T# %a# T#_n4", |a, _, _| -(-a).rem_euclid(4.0)),
        ("OpExtInst T# %glsl Fma %a# %b# %c#", f64::mul_add),
        ("OpExtInst T# %glsl FMix %a# %b# T#_0p25", |a, b, _| 0.75 * a + 0.25 * b),
        ("OpExtInst T# %glsl Sqrt %a#", |a, _, _| a.sqrt()),
        ("OpExtInst T# %glsl InverseSqrt %a#", |a, _, _| a.sqrt().recip()),
        ("OpExtInst T# %glsl SmoothStep T#_n1 T#_3 %a#", |a, _, _| {
            let t = ((a + 1.0) / 4.0).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }),
    ];
    for (text, meaning) in loose {
        table.each(text, |x| near_if_finite(meaning(x[0].f(), x[1].f(), x[2].f())));
    }
    table.each("OpExtInst T# %glsl Round %a#", |x| {
        (x[0].f().fract().abs() != 0.5).then(|| x[0].f().round())
    });
    table.each("OpExtInst T# %glsl Ldexp %a# %d#", |x| {
        // Mesa 22.3's OpenGL gives 1/32 for ldexp(0.0lf, -4).
        (name != "f64" || x[0].f() != 0.0).then(|| x[0].f() * 2f64.powi(x[3].s() as i32))
    });

    let exponent = |a: f64| if a == 0.0 { 0 } else { a.abs().log2().floor() as i32 + 1 };
    let splits = [
        ("Modf", name, format!("OpExtInst T# %glsl Modf %a# %private_{name}#")),
        ("Frexp", "i32", "OpExtInst T# %glsl Frexp %a# %private_i32#".into()),
        ("Frexp", "u32", "OpExtInst T# %glsl Frexp %a# %private_u32#".into()),
    ];
    for (function, second, with_pointer) in splits {
        let as_struct = format!("OpExtInst %struct_{name}#_{second}# %glsl {function}Struct %a#");
        for text in [format!("{as_struct}; OpCompositeExtract T# $ 0"), with_pointer.clone()] {
            table.each(&text, |x| match function {
                "Modf" => x[0].f().fract(),
                _ => x[0].f() / 2f64.powi(exponent(x[0].f())),
            });
        }
        let loaded = format!("{with_pointer}; OpLoad %{second}# %private_{second}#");
        for text in [format!("{as_struct}; OpCompositeExtract %{second}# $ 1"), loaded] {
            match function {
                "Modf" => table.each(&text, |x| x[0].f().trunc()),
                _ => table.each(&text, |x| i128::from(exponent(x[0].f()))),
            }
        }
    }
    table.check();
}

fn near_if_finite(value: f64) -> Option<Expected> {
    value.is_finite().then_some(Near(value))
}

tests_of!(transcendentals: half("f16"), single("f32"));

fn transcendentals(name: &str) {
    let values = Type::named(name).floats(&[0.125, 0.4, -0.6, 0.9, 1.25, -1.25, 2.0, 3.0]);
    let mut table = Table::new(&[&values, &values]);
    let functions: [(_, Unary); _] = [
        ("Radians", f64::to_radians),
        ("Degrees", f64::to_degrees),
        ("Sin", f64::sin),
        ("Cos", f64::cos),
        ("Tan", f64::tan),
        ("Asin", f64::asin),
        ("Acos", f64::acos),
        ("Atan", f64::atan),
        ("Sinh", f64::sinh),
        ("Cosh", f64::cosh),
        ("Tanh", f64::tanh),
        ("Asinh", f64::asinh),
        ("Acosh", f64::acosh),
        ("Atanh", f64::atanh),
        ("Exp", f64::exp),
        ("Exp2", f64::exp2),
        ("Log", f64::ln),
        ("Log2", f64::log2),
    ];
    for (function, meaning) in functions {
        table.each(&format!("OpExtInst T# %glsl {function} %a#"), |x| {
            near_if_finite(meaning(x[0].f()))
        });
    }
    table.each("OpExtInst T# %glsl Atan2 %a# %b#", |x| Near(x[0].f().atan2(x[1].f())));
    table.each("OpExtInst T# %glsl Pow %a# %b#", |x| {
        (x[0].f() > 0.0).then(|| Near(x[0].f().powf(x[1].f())))
    });
    table.check();
}

fn dot(a: &[Number], b: &[Number]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.f() * b.f()).sum()
}

tests_of!(geometry_and_matrices: half("f16"), single("f32"), double("f64"));

/// Small whole numbers keep sums of products exact.
fn geometry_and_matrices(name: &str) {
    let values = Type::named(name).floats(&[-3.0, -2.0, -1.0, 1.0, 2.0, 4.0]);
    let mut table = Table::new(&[&values, &values, &values, &values]);
    for (suffix, n) in [("", 1), ("x3", 3)] {
        let mut case = |call: &str, meaning: &Geometric| {
            let count = if call.starts_with("T#") { n } else { 1 };
            table.whole(&format!("OpExtInst {}", call.replace('#', suffix)), |x| {
                (0..count).map(|i| Near(meaning(&x[0][..n], &x[1][..n], &x[2][..n], i))).collect()
            });
        };
        case("T %glsl Length %a#", &|a, _, _, _| dot(a, a).sqrt());
        case("T %glsl Distance %a# %b#", &|a, b, _, _| {
            (dot(a, a) - 2.0 * dot(a, b) + dot(b, b)).sqrt()
        });
        case("T# %glsl Normalize %a#", &|a, _, _, i| a[i].f() / dot(a, a).sqrt());
        case("T# %glsl FaceForward %a# %b# %c#", &|a, b, c, i| {
            if dot(b, c) < 0.0 { a[i].f() } else { -a[i].f() }
        });
        case("T# %glsl Reflect %a# %b#", &|a, b, _, i| a[i].f() - 2.0 * dot(a, b) * b[i].f());
        case("T# %glsl Refract %a# %b# T_0p5", &|a, b, _, i| {
            let k = 1.0 - 0.25 * (1.0 - dot(a, b).powi(2));
            0.5 * a[i].f() - (0.5 * dot(a, b) + k.sqrt()) * b[i].f()
        });
    }
    if name == "f16" {
        // Its terms cancel, which loses more bits than the tolerance has.
        table.allow_lavapipe_fault("Refract");
    }
    table.add_code(
        "%m = OpCompositeConstruct Tx3x2 %ax3 %bx3; %n3 = OpCompositeConstruct Tx2x3 %bx2 %cx2 %dx2
         %square = OpCompositeConstruct Tx2x2 %ax2 %bx2; %cube = OpCompositeConstruct Tx3x3 %ax3 %bx3 %cx3",
    );
    let cross = |x: &[[Number; 4]], i: usize| {
        let (j, k) = ((i + 1) % 3, (i + 2) % 3);
        x[0][j].f() * x[1][k].f() - x[0][k].f() * x[1][j].f()
    };
    let mut case = |text: &str, count, meaning: &dyn Fn(&[[Number; 4]], usize) -> f64| {
        table.whole(text, |x| (0..count).map(|i| near_if_finite(meaning(x, i))).collect());
    };
    let times_m = |x: &[[Number; 4]], v: usize, i: usize| dot(&[x[0][i], x[1][i]], &x[v]);
    case("OpDot T %ax4 %bx4", 1, &|x, _| dot(&x[0], &x[1]));
    case("OpExtInst Tx3 %glsl Cross %ax3 %bx3", 3, &cross);
    case("OpVectorTimesScalar Tx3 %ax3 %b", 3, &|x, i| x[0][i].f() * x[1][0].f());
    case("OpMatrixTimesVector Tx3 %m %cx2", 3, &|x, i| times_m(x, 2, i));
    case("OpVectorTimesMatrix Tx2 %cx3 %m", 2, &|x, i| dot(&x[2][..3], &x[i]));
    case("OpMatrixTimesMatrix Tx3x3 %m %n3; OpCompositeExtract Tx3 $ 2", 3, &|x, i| {
        times_m(x, 3, i)
    });
    case("OpMatrixTimesScalar Tx3x2 %m %c; OpCompositeExtract Tx3 $ 1", 3, &|x, i| {
        x[1][i].f() * x[2][0].f()
    });
    case("OpOuterProduct Tx3x2 %ax3 %bx2; OpCompositeExtract Tx3 $ 1", 3, &|x, i| {
        x[0][i].f() * x[1][1].f()
    });
    case("OpTranspose Tx2x3 %m; OpCompositeExtract Tx2 $ 2", 2, &|x, i| x[i][2].f());
    case("OpExtInst T %glsl Determinant %cube", 1, &|x, _| {
        (0..3).map(|i| cross(x, i) * x[2][i].f()).sum()
    });
    case("OpExtInst Tx2x2 %glsl MatrixInverse %square; OpCompositeExtract Tx2 $ 0", 2, &|x, i| {
        [x[1][1].f(), -x[0][1].f()][i] / cross(x, 2)
    });
    table.check();
}
