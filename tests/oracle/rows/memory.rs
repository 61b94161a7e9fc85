//! Places, constants, loads and stores.

use crate::harness::Stage;
use crate::oracle::kit::{Case, register};
use crate::support::Spirv;

register!(smoke);

fn smoke() -> Vec<Case> {
    let source = "layout(local_size_x = 16) in;
        layout(binding = 0) buffer B { uint words[]; };
        shared uint s[16];
        uint f(uint x, out uint y) { y = 0; for (uint i = 0; i < x; i++) { if (i == 3) continue; switch (i) { case 1: y += 100; default: y += i; break; case 9: return 7; } } return 1; }
        void main() { uint i = gl_LocalInvocationIndex, y; s[i] = f(i, y) * 1000; s[i] += y; barrier(); words[i] = s[15 - i] + words.length(); }";
    vec![Case::spirv(&Spirv::glsl(Stage::Compute, source)).storage(0, &[0u32; 16])]
}
