//! Forms that only NVIDIA's drivers get wrong, so that values from Mesa cannot show them to be gone.

use crate::harness::Stage;
use crate::scaffold::*;

/// `code` has `i` and `o`, as the kernels have.
#[track_caller]
fn check(quirk: &str, code: &str, is_faulty: fn(&str) -> bool, input: &[u32], expected: &[u32]) {
    let source = format!(
        "glslgen 1
        dialect vulkan
        storage_buffer i: u32[] binding(0) layout(std430)
        storage_buffer o: u32[] binding(1) layout(std430)
        {code}"
    );
    let job = kernel_job(input, expected.len());
    check_workaround(quirk, &[source.into_bytes()], is_faulty, &job, expected);
}

#[test]
fn a_measured_buffer_is_also_read() {
    let code = "entry compute main workgroup(1) {
        o[0] = bitcast(array_length(i)):u32
    }";
    check("measures_unused_buffers_as_empty", code, |it| !it.contains("i[0]"), &[7, 8, 9], &[3]);
}

#[test]
fn a_do_loop_tests_no_conjunction() {
    let code = "entry compute main workgroup(1) {
        var left: i32 = 4
        let flag: u32 = i[0]
        again:
        o[0] = o[0] + 1
        left = left - 1
        goto again if left > 0 && flag == 1
    }";
    let is_faulty = |text: &str| text.lines().any(|it| it.contains("while") && it.contains("&&"));
    check("skips_first_pass", code, is_faulty, &[0], &[1]);
    check("skips_first_pass", code, is_faulty, &[1], &[4]);
}

#[test]
fn a_variable_of_doubles_has_constant_indices() {
    let code = "entry compute main workgroup(1) {
        var wide: f64[3] = zero()
        let at: u32 = i[0]
        wide[at] = 5
        o[0] = convert(wide[1]):u32
        o[1] = convert(wide[2]):u32
        o[2] = convert(wide[at]):u32
    }";
    check("misindexes_wide_arrays", code, |it| it.contains("wide[at]"), &[2], &[0, 5, 5]);
}

#[test]
fn a_matrix_beside_doubles_has_constant_indices() {
    let code = "struct Mixed { grid: f32x2x2, wide: f64 }
    entry compute main workgroup(1) {
        var mixed: Mixed = zero()
        let at: u32 = i[0]
        mixed.grid[1][0] = 6
        o[0] = convert(mixed.grid[at][0]):u32
    }";
    check("misindexes_wide_arrays", code, |it| it.contains("grid[at]"), &[1], &[6]);
}

#[test]
fn long_vectors_of_doubles_are_shared_as_words() {
    let code = "shared wide: f64x4[2]
    entry compute main workgroup(1) {
        wide[i[0]] = f64x4(2, 3, 5, 7)
        o[0] = convert(wide[1][2]):u32
    }";
    check("misplaces_wide_shared_vectors", code, |it| it.contains("shared dvec4"), &[1], &[5]);
}

#[test]
fn a_struct_with_rows_is_no_variables_type() {
    let source = "struct Pose { mat2 turned; float size; };
        layout(binding = 0, row_major) buffer Input { Pose pose; };
        layout(binding = 1) buffer Output { float corner; };
        float above(Pose copy) { return copy.turned[1][0]; }
        void main() { corner = above(pose); }";
    let sources = [glsl(Stage::Compute, &[], source).bytes()];
    let input = [1f32, 2.0, 3.0, 4.0, 5.0, 0.0].map(f32::to_bits);
    let is_faulty = |text: &str| {
        text.contains("(pose)") || text.contains("= pose;") || text.contains("major) Pose ")
    };
    check_workaround(
        "confuses_rows_and_columns",
        &sources,
        is_faulty,
        &kernel_job(&input, 1),
        &[input[1]],
    );
}

#[test]
fn a_row_major_column_is_stored_by_components() {
    let source = "layout(binding = 0) buffer Input { vec2 column; };
        layout(binding = 1, row_major) buffer Output { mat2 turned; };
        void main() { turned[1] = column; }";
    let sources = forms(&glsl(Stage::Compute, &[], source));
    let [top, bottom] = [2f32, 3.0].map(f32::to_bits);
    let (job, is_faulty) = (kernel_job(&[top, bottom], 4), |it: &str| it.contains("turned[1] ="));
    check_workaround("confuses_rows_and_columns", &sources, is_faulty, &job, &[0, top, 0, bottom]);
}

#[test]
fn a_long_array_of_structs_with_rows_is_set_apart() {
    let source = "struct Pose { mat4 turned; };
        layout(binding = 0, row_major) buffer Input { Pose poses[65]; };
        layout(binding = 1) buffer Output { float corner; };
        float above(Pose copy[65]) { return copy[64].turned[1][0]; }
        void main() { corner = above(poses); }";
    let sources = [glsl(Stage::Compute, &[], source).bytes()];
    let input = Vec::from_iter((0..65 * 16).map(|index| (index as f32).to_bits()));
    let (job, is_faulty) = (kernel_job(&input, 1), |it: &str| it.contains("major) Pose "));
    check_workaround("confuses_rows_and_columns", &sources, is_faulty, &job, &[input[64 * 16 + 1]]);
}

#[test]
fn no_struct_is_both_by_row_and_by_column() {
    let source = "struct Pose { mat2 turned; };
        layout(binding = 0, row_major) buffer Input { Pose given; };
        layout(binding = 1) buffer Output { Pose taken; };
        void main() { taken.turned[1] = given.turned[1]; }";
    let sources = forms(&glsl(Stage::Compute, &[], source));
    let input = [1f32, 2.0, 3.0, 4.0].map(f32::to_bits);
    let (job, is_faulty) = (kernel_job(&input, 4), |it: &str| it.contains("major) Pose "));
    let expected = [0, 0, input[1], input[3]];
    check_workaround("confuses_rows_and_columns", &sources, is_faulty, &job, &expected);
}

#[test]
fn negated_words_are_not_packed_directly() {
    let code = "entry compute main workgroup(1) {
        let wide: f64 = pack_double(-u32x2(i[0], i[1]))
        o[0] = convert(wide):u32
    }";
    let input = [0, ((6f64.to_bits() >> 32) as u32).wrapping_neg()];
    check("mispacks_negated_words", code, |it| it.contains("packDouble2x32(-"), &input, &[6]);
}

#[test]
fn a_part_of_a_column_is_stored_at_a_constant_index() {
    let code = "entry compute main workgroup(1) {
        var grid: f32x2x2 = zero()
        let at: u32 = i[0]
        grid[at][1] = 6
        o[0] = convert(grid[0][1]):u32
        o[1] = convert(grid[1][1]):u32
    }";
    check("loses_indexed_stores", code, |it| it.contains("grid[at]"), &[1], &[0, 6]);
}

#[test]
fn a_chosen_component_is_no_argument() {
    let code = "fn triple(ref number: u32) {
        number = number * 3
    }
    entry compute main workgroup(1) {
        var pair: u32x2 = u32x2(4, 5)
        let at: u32 = i[0]
        call triple(pair[at])
        o[0] = pair[0]
        o[1] = pair[1]
    }";
    check("loses_indexed_stores", code, |it| it.contains("triple(pair["), &[1], &[4, 15]);
}

#[test]
fn a_coherent_struct_is_passed_by_its_members() {
    let source = "glslgen 1
        dialect vulkan
        struct Pair { first: u32, second: u32 }
        struct Data { pair: Pair, rest: u32 }
        storage_buffer data: Data binding(0) layout(std430) coherent
        storage_buffer o: u32[] binding(1) layout(std430)
        fn difference(pair: Pair) -> u32 {
            return pair.second - pair.first
        }
        entry compute main workgroup(1) {
            o[0] = call difference(data.pair)
        }";
    let (job, is_faulty) = (kernel_job(&[2, 9, 0], 1), |it: &str| !it.contains("Pair("));
    check_workaround("rejects_coherent_arguments", &[source.into()], is_faulty, &job, &[7]);
}

/// The references that alias make the variable a global.
#[test]
fn a_global_struct_is_returned_in_a_local() {
    let code = "struct Pair { first: u32, second: u32 }
    fn add(ref sum: u32, ref term: u32) {
        sum = sum + term
        sum = sum + term
    }
    fn swap(out after: Pair, before: Pair) {
        after = construct(before.second, before.first):Pair
    }
    entry compute main workgroup(1) {
        var both: Pair = construct(i[0], i[1]):Pair
        call swap(both, both)
        call add(both.first, both.first)
        o[0] = both.first
    }";
    check("loses_results_in_global_structs", code, |it| it.contains("swap(both"), &[3, 8], &[32]);
}

#[test]
fn a_single_element_has_a_constant_index() {
    let code = "entry compute main workgroup(1) {
        var only: u32[1] = zero()
        let at: u32 = i[0]
        only[0] = i[1]
        o[0] = only[at]
    }";
    check("misindexes_single_elements", code, |it| it.contains("only[at]"), &[0, 8], &[8]);
}
