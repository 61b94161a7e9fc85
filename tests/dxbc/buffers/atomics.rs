use glslgen::Target;

use super::{run, words};
use crate::case::{Case, translate};
use crate::harness::{Format, Resource};

const OLD: u32 = 0xffff_fff6;
/// The name with and without a result, the operands, and what they make of `OLD`.
const ATOMICS: &[(&str, &str, &str, u32)] = &[
    ("imm_atomic_and", "atomic_and", "l(12)", 4),
    ("imm_atomic_or", "atomic_or", "l(12)", 0xffff_fffe),
    ("imm_atomic_xor", "atomic_xor", "l(12)", 0xffff_fffa),
    ("imm_atomic_iadd", "atomic_iadd", "l(12)", 2),
    ("imm_atomic_imax", "atomic_imax", "l(12)", 12),
    ("imm_atomic_imin", "atomic_imin", "l(12)", OLD),
    ("imm_atomic_imin", "atomic_imin", "l(-16)", 0xffff_fff0),
    ("imm_atomic_umax", "atomic_umax", "l(12)", OLD),
    ("imm_atomic_umax", "atomic_umax", "l(-2)", 0xffff_fffe),
    ("imm_atomic_umin", "atomic_umin", "l(12)", 12),
    ("imm_atomic_cmp_exch", "atomic_cmp_store", "l(-10), l(5)", 5),
    ("imm_atomic_cmp_exch", "atomic_cmp_store", "l(5), l(6)", OLD),
    ("imm_atomic_exch", "imm_atomic_exch null,", "l(12)", 12),
];

#[test]
fn each_atomic_runs_on_each_kind_of_memory() {
    let count = 2 * ATOMICS.len();
    let mut listing = format!(
        "cs_5_0\ndcl_uav_raw u0\ndcl_uav_structured u1, 8\ndcl_uav_typed_buffer (uint,uint,uint,uint) u2
        dcl_uav_raw u3\ndcl_uav_raw u4\ndcl_tgsm_raw g0, {}\ndcl_temps 1\ndcl_thread_group 1, 1, 1\n",
        4 * count
    );
    for (index, (returning, plain, operands, _)) in ATOMICS.iter().enumerate() {
        let (word, byte) = (2 * index, 8 * index);
        listing += &format!("store_raw g0.xy, l({byte}), l(-10, -10, 0, 0)\n");
        for (memory, first, second, lane) in [
            ("u0", format!("{byte}"), format!("{}", byte + 4), 'x'),
            ("u1", format!("{index}, 0, 0, 0"), format!("{index}, 4, 0, 0"), 'y'),
            ("u2", format!("{word}"), format!("{}", word + 1), 'z'),
            ("g0", format!("{byte}"), format!("{}", byte + 4), 'w'),
        ] {
            listing += &format!("{returning} r0.{lane}, {memory}, l({first}), {operands}\n");
            listing += &format!("{plain} {memory}, l({second}), {operands}\n");
        }
        listing += &format!("store_raw u3.xyzw, l({}), r0.xyzw\n", 16 * index);
        listing +=
            &format!("ld_raw r0.xy, l({byte}), g0.xyxx\nstore_raw u4.xy, l({byte}), r0.xyxx\n");
    }
    listing += "atomic_iadd u1, l(0x80000000, 0, 0, 0), l(1)\n";
    let old = vec![OLD; count];
    let case =
        Case::compute([1, 1, 1]).bind("u0", words(old.clone())).bind("u1", words(old.clone()));
    let case = case.bind("u2", Resource::storage_texels(Format::R32ui, &old));
    let case = case.bind("u3", words(vec![0; 2 * count])).bind("u4", words(vec![0; count]));
    let expected = Vec::from_iter(ATOMICS.iter().flat_map(|row| [row.3; 2]));
    for run in run(&case, &listing) {
        for view in ["u0", "u1", "u2", "u4"] {
            assert_eq!(run.view::<u32>(view), expected, "{view}");
        }
        assert_eq!(run.view::<u32>("u3"), vec![OLD; 2 * count]);
    }
}

#[test]
fn a_counter_gives_the_count_before_it_goes_up_and_after_it_goes_down() {
    let listing = "cs_5_0\ndcl_uav_structured u0, 4\ndcl_uav_structured u1, 4\ndcl_temps 1
        dcl_resource_buffer (uint,uint,uint,uint) t0\ndcl_thread_group 2, 1, 1
        imm_atomic_consume r0.x, u0
        ld_structured r0.y, r0.x, l(0), u0.xxxx
        bufinfo r0.z, t0.xxxx
        imm_atomic_alloc r0.x, u1
        iadd r0.y, r0.y, r0.z
        store_structured u1.x, r0.x, l(0), r0.y";
    let case =
        Case::compute([1, 1, 1]).bind("u0", words([10, 20, 30, 40])).bind("u1", words([0; 4]));
    let case = case.bind("t0", Resource::uniform_texels(Format::R32ui, &[0u32; 5]));
    for run in run(&case.bind("counter0", words([3])).bind("counter1", words([1])), listing) {
        let mut appended = run.view::<u32>("u1");
        appended[1..3].sort();
        assert_eq!(appended, [0, 25, 35, 0]);
        assert_eq!([run.view::<u32>("counter0"), run.view("counter1")], [[1], [3]]);
    }
}

const ORDERED: &str =
    "ps_5_0\ndcl_uav_structured_rov u1, 4\ndcl_input_ps_siv linear noperspective v0.x, position
    dcl_output o0.xyzw\ndcl_temps 1
    ftou r0.x, v0.x
    ld_structured r0.y, r0.x, l(0), u1.xxxx
    imad r0.y, r0.y, l(10), l(1)
    store_structured u1.x, r0.x, l(0), r0.y
    mov o0.xyzw, l(0, 0, 0, 0)";

#[test]
fn an_ordered_view_is_used_inside_the_interlock() {
    for target in [Target::OpenGl, Target::Vulkan] {
        let shader = translate(ORDERED, target);
        let text = shader.glsl();
        let order =
            ["coherent", "beginInvocationInterlock", ".length()", "] = ", "endInvocationInterlock"];
        let places =
            order.map(|word| text.find(word).unwrap_or_else(|| panic!("no {word} in\n{text}")));
        assert!(places.is_sorted(), "{text}");
    }
}
