//! The four shuffles, against a model of NVIDIA's hardware and against a recording of it.

use super::scaffold::{at_size, module, on_drivers, on_whole_warps};
use crate::Target;
use crate::harness::Stage;
use crate::oracle::kit::{Case, Venue, check_all, driver_subgroup_size, register};

register!(on_the_drivers, helpers_with_all_lanes, every_type);

const INVOCATIONS: u32 = 128;
const MODES: [&str; 4] = ["index", "up", "down", "xor"];
const SUFFIXES: [&str; 4] = ["", "_up", "_down", "_xor"];

struct Row {
    mode: usize,
    operand: u32,
    control: u32,
    /// A bit for each lane.
    valid: u32,
    sources: Vec<u32>,
}

impl Row {
    fn modelled(mode: usize, operand: u32, control: u32) -> Self {
        let [b, clamp, segment] = [operand, control, control >> 8].map(|bits| (bits & 31) as i32);
        let mut row = Self { mode, operand, control, valid: 0, sources: Vec::new() };
        for lane in 0..32 {
            let low = lane & segment;
            let limit = low | (clamp & !segment);
            let source = [low | (b & !segment), lane - b, lane + b, lane ^ b][mode];
            let is_valid = if MODES[mode] == "up" { source >= limit } else { source <= limit };
            row.valid |= u32::from(is_valid) << lane;
            row.sources.push(if is_valid { source } else { lane } as u32);
        }
        row
    }

    /// The invocation that each one reads, and its validity in bit 16. A subgroup of under 32 lanes
    /// is the start of a warp, and a source beyond it leaves a lane its own value.
    fn expected(&self, size: u32) -> impl Iterator<Item = u32> {
        let size = size.min(32);
        (0..INVOCATIONS).map(move |id| {
            let lane = id % size;
            let source = Some(self.sources[lane as usize]).filter(|&source| source < size);
            (id - lane + source.unwrap_or(lane)) | (self.valid >> lane & 1) << 16
        })
    }
}

fn modelled_rows() -> Vec<Row> {
    let operands = [
        (1, 0x1f),
        (1, 0x1c03),
        (3, 0x1807),
        (17, 0x1f),
        (2, 0x0000),
        (5, 0x1005),
        (0xffff_ffe6, 0xffff_e9ed),
    ];
    (0..4).flat_map(|mode| operands.map(|(b, c)| Row::modelled(mode, b, c))).collect()
}

const HEAD: &str = "layout(local_size_x = 128) in;
    layout(binding = 0) buffer Found { uint found[]; };
    layout(binding = 1) buffer Rows { uvec4 rows[]; };";

fn result(mode: usize, operands: &str) -> String {
    let name = format!("warp_shuffle{}", SUFFIXES[mode]);
    format!("{name}(id, {operands}) | uint({name}_valid({operands})) << 16")
}

/// A workgroup for each row, which it reads from a buffer.
fn from_buffer(rows: &[Row], size: u32, result: impl Fn(usize) -> String) -> Case {
    let arms = (0..4).map(|mode| format!("if (row.x == {mode}) word = {};\n", result(mode)));
    let source = format!(
        "{HEAD} void main() {{
            uint id = gl_LocalInvocationIndex, word = 0;
            uvec4 row = rows[gl_WorkGroupID.x];
            {}
            found[gl_GlobalInvocationID.x] = word;
        }}",
        String::from_iter(arms)
    );
    let inputs = Vec::from_iter(rows.iter().map(|it| [it.mode as u32, it.operand, it.control, 0]));
    expecting(&source, rows, size).storage(1, &inputs).workgroups([rows.len() as u32, 1, 1])
}

fn expecting(source: &str, rows: &[Row], size: u32) -> Case {
    let expected = Vec::from_iter(rows.iter().flat_map(|row| row.expected(size)));
    let case = Case::module(module(Stage::Compute, source));
    at_size(case.storage(0, &vec![u32::MAX; expected.len()]).expect(0, &expected), size)
}

fn dynamic(rows: &[Row], size: u32) -> Case {
    from_buffer(rows, size, |mode| result(mode, "row.y, row.z"))
}

/// The pass knows the operands, and takes its short cuts.
fn constant(rows: &[Row], size: u32) -> Case {
    let statements = rows.iter().zip(0..).map(|(row, index)| {
        let operands = format!("{}u, {}u", row.operand, row.control);
        format!("found[{}u + id] = {};\n", index * INVOCATIONS, result(row.mode, &operands))
    });
    let statements = String::from_iter(statements);
    let source =
        format!("{HEAD} void main() {{ uint id = gl_LocalInvocationIndex; {statements} }}");
    expecting(&source, rows, size)
}

/// The helpers are given their lane, so a driver of any size can run all 32.
fn helpers_alone(rows: &[Row]) -> Case {
    from_buffer(rows, 32, |mode| {
        let (mode, operands) = (MODES[mode], "id & 31u, row.y, row.z");
        format!("id & ~31u | {mode}_source({operands}) | uint({mode}_valid({operands})) << 16")
    })
}

fn on_the_drivers() -> Vec<Case> {
    let rows = modelled_rows();
    let few = Vec::from_iter(modelled_rows().into_iter().step_by(3));
    let mut cases = on_drivers(|size| dynamic(&rows, size));
    cases.extend(on_drivers(|size| constant(&few, size)).into_iter().step_by(2));
    cases
}

fn helpers_with_all_lanes() -> Vec<Case> {
    vec![helpers_alone(&modelled_rows()).interpreted_only_after_the_passes()]
}

/// Each lane has an operand of its own, and a float's bits arrive as they are.
fn every_type() -> Vec<Case> {
    let source = "layout(local_size_x = 8) in;
        layout(binding = 0) buffer Floats { float floats[8]; };
        layout(binding = 1) buffer Ints { int ints[8]; };
        void main() {
            uint id = gl_LocalInvocationIndex;
            floats[id] = warp_shuffle(floats[id], 7u - id, 0x1807u);
            ints[id] = warp_shuffle_xor(ints[id], 7u, 0x1fu);
        }";
    let words = [0, 0x8000_0000, 1, 0x7f80_0000, 0x7fc1_2345, !0, 0x7fff_ffff, 0x3f80_0000u32];
    let reversed = Vec::from_iter(words.into_iter().rev());
    let case = Case::module(module(Stage::Compute, source)).storage(0, &words).storage(1, &words);
    on_drivers(|_| case.clone().expect(0, &reversed).expect(1, &reversed))
}

#[test]
fn a_wider_subgroup_is_split_into_warps() {
    let rows = Vec::from_iter(modelled_rows().into_iter().step_by(3));
    check_all(&on_whole_warps(dynamic(&rows, 32)));
    constant(&rows, 32).on_both(Venue::Interpreter).subgroup_sizes(&[128]).check();
}

/// The interpreter finds a read out of range undefined.
#[test]
fn a_narrow_subgroup_is_never_read_out_of_range() {
    let rows = Vec::from_iter(modelled_rows().into_iter().step_by(3));
    for size in [4, 16] {
        dynamic(&rows, size).on_both(Venue::Interpreter).check();
        constant(&rows, size).on_both(Venue::Interpreter).check();
    }
}

/// Lines of a mode, two operands, the mask of valid lanes, and the lane that each lane read.
fn recorded_rows() -> Vec<Row> {
    let path = std::env::var("GLSLGEN_SHUFFLE_TABLE").expect("set GLSLGEN_SHUFFLE_TABLE");
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
        None => text.parse().unwrap(),
    };
    let text = std::fs::read_to_string(path).unwrap();
    let rows = Vec::from_iter(text.lines().skip(1).map(|line| {
        let fields = Vec::from_iter(line.split(['\t', ' ', ',']));
        let mode = MODES.iter().position(|&mode| mode == fields[0]).expect(line);
        let [operand, control, valid] = [1, 2, 3].map(|index| number(fields[index]));
        Row {
            mode,
            operand,
            control,
            valid,
            sources: fields[4..].iter().map(|it| number(it)).collect(),
        }
    }));
    assert_eq!(rows.len(), 1040);
    assert!(rows.iter().all(|row| row.sources.len() == 32));
    rows
}

#[test]
#[ignore = "needs the recording, in GLSLGEN_SHUFFLE_TABLE"]
fn recording_matches_the_interpreter() {
    let rows = recorded_rows();
    check_all(&on_whole_warps(dynamic(&rows, 32)));
    constant(&rows, 32).on_both(Venue::Interpreter).subgroup_sizes(&[64]).check();
}

/// On a GPU that is every lane of every row. Mesa runs the helpers so, and shuffles its 8 lanes.
#[test]
#[ignore = "needs the recording, in GLSLGEN_SHUFFLE_TABLE"]
fn recording_matches_the_drivers() {
    let rows = recorded_rows();
    helpers_alone(&rows).not_interpreted().check();
    check_all(&on_drivers(|size| dynamic(&rows, size).not_interpreted()));
}

#[test]
#[ignore = "needs the recording, in GLSLGEN_SHUFFLE_TABLE"]
fn recording_matches_the_drivers_with_constant_operands() {
    let size = driver_subgroup_size();
    // llvmpipe takes long to compile a loop for each shuffle.
    let opengl = Venue::Nvidia("only KHR's shuffle is short enough");
    for rows in recorded_rows().chunks(130) {
        constant(rows, size).on(Target::OpenGl, opengl).not_interpreted().check();
    }
}
