//! Constructs, exits and calls, with lanes that part.

use super::source::compute;
use crate::oracle::kit::{Case, register};

register!(branches, loops, blocks);

/// Runs `uint walk(uint x)` on each input.
fn walk(function: &str, inputs: [u32; 16], meaning: fn(u32) -> u32) -> Case {
    let source = format!(
        "layout(local_size_x = 16) in;
        layout(binding = 0) buffer Words {{ uint words[]; }};
        {function}
        void main() {{ words[gl_LocalInvocationIndex] = walk(words[gl_LocalInvocationIndex]); }}"
    );
    compute(&[], &source).storage(0, &inputs).expect(0, &inputs.map(meaning))
}

fn branches() -> Vec<Case> {
    let function = "
        uint walk(uint x) {
            uint trail = 1;
            switch (int(x)) {
                case 0: case -1: trail = trail * 10 + 2;
                default: trail = trail * 10 + 3; if (x > 8) break;
                case 2: trail = trail * 10 + 4; break;
                case -2147483647 - 1: return 99;
                case 5: trail = trail * 10 + 5;
            }
            if (x % 2 == 0) { words[gl_LocalInvocationIndex] = 0; trail = trail * 10 + 6; }
            else if (x % 3 == 0) return trail;
            else trail = trail * 10 + 7;
            return trail + 1000000;
        }";
    let inputs = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, !0, !1, 1 << 31, !0 >> 1];
    vec![walk(function, inputs, |x| {
        let trail = match x as i32 {
            i32::MIN => return 99,
            0 => 1234,
            -1 => 123,
            2 => 14,
            5 => 15,
            _ if x > 8 => 13,
            _ => 134,
        };
        match (x % 2, x % 3) {
            (0, _) => trail * 10 + 1_000_006,
            (_, 0) => trail,
            _ => trail * 10 + 1_000_007,
        }
    })]
}

fn loops() -> Vec<Case> {
    let function = "
        uint walk(uint x) {
            uint sum = 0;
            for (uint i = 0; i < x; i++, sum += 1000) {
                if (i % 3 == 1) continue;
                for (uint j = 0; ; j++) {
                    if (j == i) break;
                    if (i * j == 77) return sum;
                    sum += j;
                }
                sum ^= 1;
            }
            return sum + 1000000;
        }";
    vec![walk(function, std::array::from_fn(|x| x as u32), |x| {
        let mut sum = 0;
        for i in 0..x {
            if i % 3 != 1 {
                for j in 0..i {
                    if i * j == 77 {
                        return sum;
                    }
                    sum += j;
                }
                sum ^= 1;
            }
            sum += 1000;
        }
        sum + 1_000_000
    })]
}

/// Exits that name a construct further out than the innermost.
fn blocks() -> Vec<Case> {
    let source = "glslgen 1
        storage_buffer data: u32[] binding(0)
        entry compute main workgroup(16) {
            ref trail = data[gl_LocalInvocationIndex]
            let x = gl_LocalInvocationIndex
            var pass = 0u
            outer: loop {
                unless pass < 2 { break }
                once: block {
                    switch x >> pass * 2 & 3 {
                    case 0:
                        continue outer
                    case 1:
                        break once
                    case 2:
                        break outer
                    }
                    trail = trail * 10 + 1
                }
                trail = trail * 10 + 2
            } continuing {
                trail = trail * 10 + 3
                pass = pass + 1
            }
        }";
    let trail = |x: usize| {
        let passes = [x & 3, x >> 2].into_iter().take_while(|&choice| choice != 2);
        let digits = String::from_iter(passes.map(|choice| ["3", "23", "", "123"][choice]));
        format!("9{digits}").parse::<u32>().unwrap()
    };
    vec![Case::text(source).storage(0, &[9u32; 16]).expect(0, &Vec::from_iter((0..16).map(trail)))]
}
