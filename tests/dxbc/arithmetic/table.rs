//! Runs instructions on many operands, and holds them to models from the functional specification.

use crate::case::Case;
use crate::harness::Resource;

/// What a word of a result may be.
#[derive(Debug, Clone, Copy)]
pub enum Expected {
    Bits(u32),
    /// Any NaN stands for another.
    Float(f32),
    /// Within this distance.
    Near(f32, f32),
    Anything,
}

impl Expected {
    fn allows(self, bits: u32) -> bool {
        let found = f32::from_bits(bits);
        match self {
            Self::Bits(expected) => bits == expected,
            Self::Float(it) | Self::Near(it, _) if it.is_nan() => found.is_nan(),
            Self::Near(it, distance) if it.is_finite() => (found - it).abs() <= distance,
            Self::Float(it) | Self::Near(it, _) => found == it,
            Self::Anything => true,
        }
    }
}

/// The registers `r1` to `r4`.
pub type Sources = [[u32; 4]; 4];
/// Code that takes `$a` to `$d` to `r0`, and what that then holds.
pub type Row = (String, Box<dyn Fn(Sources) -> [Expected; 4]>);

/// An instruction that treats each component alike.
pub fn row(code: &str, model: impl Fn([u32; 4]) -> Expected + 'static) -> Row {
    let each = move |sources: Sources| [0, 1, 2, 3].map(|lane| model(sources.map(|it| it[lane])));
    (code.into(), Box::new(each))
}

pub fn mask(holds: bool) -> u32 {
    if holds { u32::MAX } else { 0 }
}

/// Every pair of the values as the first two operands, with changing ones after them.
pub fn pairs<T: Copy>(values: &[T]) -> Vec<[T; 4]> {
    let count = values.len();
    let picks =
        |at: usize| [at / count, at, at / count + 3 * at + 1, 5 * (at / count) + 7 * at + 2];
    (0..(count * count).next_multiple_of(4))
        .map(|at| picks(at).map(|it| values[it % count]))
        .collect()
}

pub fn by_lane(operands: &[[u32; 4]]) -> Vec<Sources> {
    let turned =
        |lanes: &[[u32; 4]]| [0, 1, 2, 3].map(|at| [0, 1, 2, 3].map(|lane| lanes[lane][at]));
    operands.chunks(4).map(turned).collect()
}

/// A compute shader with the input in `u1`, the output in `u0`, and the group's number in `r9.x`.
pub fn compute(declarations: &str, code: &str) -> String {
    format!(
        "cs_5_0
        dcl_globalFlags refactoringAllowed
        dcl_uav_structured u0, 16
        dcl_uav_raw u1
        dcl_input vThreadGroupID.x
        dcl_temps 10
        {declarations}
        dcl_thread_group 1, 1, 1
        mov r9.x, vThreadGroupID.x
        {code}"
    )
}

/// With the operands in a buffer, and some of them again as immediates, which get folded.
pub fn check(rows: &[Row], inputs: &[Sources], is_unguarded: bool) {
    let immediates = Vec::from_iter([0, inputs.len() * 2 / 3].map(|at| &inputs[at]));
    let mut code = format!("imul null, r9.xy, r9.xxxx, l(64, {}, 0, 0)\n", rows.len());
    for register in 1..=4 {
        code += &format!("ld_raw r{register}, r9.x, u1.xyzw\niadd r9.x, r9.x, l(16)\n");
    }
    let mut add_rows = |operands: [String; 4]| {
        for (text, _) in rows {
            let named = ["$a", "$b", "$c", "$d"].iter().zip(&operands);
            let text =
                named.fold(text.clone(), |text, (name, operand)| text.replace(name, operand));
            code += &format!(
                "mov r0, l(0)\n{text}\nstore_structured u0.xyzw, r9.y, l(0), r0\niadd r9.y, r9.y, l(1)\n"
            );
        }
        code += "// next\n";
    };
    add_rows(["r1", "r2", "r3", "r4"].map(String::from));
    for sources in &immediates {
        add_rows(sources.map(|[x, y, z, w]| format!("l({x}, {y}, {z}, {w})")));
    }
    let start = format!("mov r9.y, l({})\n", rows.len() * inputs.len());
    let listing =
        compute("", &code.replacen("// next\n", &format!("retc_nz vThreadGroupID.x\n{start}"), 1));

    let all = Vec::from_iter(inputs.iter().chain(immediates));
    let mut case = Case::compute([inputs.len() as u32, 1, 1])
        .bind("u0", Resource::storage(&vec![[7u32; 4]; all.len() * rows.len()]))
        .bind("u1", Resource::storage(inputs));
    case.options.unguarded = is_unguarded;
    let mut faults = Vec::new();
    for run in case.run(&[&listing]) {
        let results = run.view::<[u32; 4]>("u0");
        for (at, (text, model)) in rows.iter().enumerate() {
            let mut cases = all.iter().zip(results.iter().skip(at).step_by(rows.len())).enumerate();
            faults.extend(cases.find_map(|(number, (sources, found))| {
                let expected = model(**sources);
                let is_right = expected.iter().zip(found).all(|(it, &bits)| it.allows(bits));
                let how = if number < inputs.len() { "loaded" } else { "immediate" };
                (!is_right).then(|| {
                    format!(
                        "{text} on {}, {how}: {sources:x?} gives {found:x?}, not {expected:x?}",
                        run.target()
                    )
                })
            }));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Runs code that takes `r1` to `r0` once for each input, and returns what each driver gives.
pub fn map(
    declarations: &str,
    code: &str,
    subroutines: &str,
    inputs: &[[u32; 4]],
) -> Vec<Vec<[u32; 4]>> {
    let code = format!(
        "ishl r9.y, r9.x, l(4)\nld_raw r1, r9.y, u1.xyzw\n{code}
        store_structured u0.xyzw, r9.x, l(0), r0\nret\n{subroutines}"
    );
    let case = Case::compute([inputs.len() as u32, 1, 1])
        .bind("u0", Resource::storage(&vec![[7u32; 4]; inputs.len()]))
        .bind("u1", Resource::storage(inputs));
    case.run(&[&compute(declarations, &code)]).map(|run| run.view("u0")).collect()
}
