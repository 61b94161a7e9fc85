//! Clocks and printing.

use super::source::compute;
use crate::Target;
use crate::oracle::kit::{Case, Venue, register};

register!(clocks, printing);

/// A clock never runs backwards, and it has moved after enough work.
fn clock(extension: &str, function: &str) -> Case {
    let source = format!(
        "layout(binding = 0) coherent buffer Results {{ uvec2 times[3]; uint rounds; uint count; }};
        void main() {{
            times[0] = {function}();
            times[1] = {function}();
            for (uint i = 0; i < rounds; i++) atomicAdd(count, i);
            times[2] = {function}();
        }}"
    );
    let case = compute(&[extension], &source).named(function).racy();
    case.storage(0, &[0, 0, 0, 0, 0, 0, 2000u32, 0]).verify(|seen| {
        let times = seen.read::<u64>(0);
        assert!(times[0] <= times[1] && times[1] < times[2], "{times:?}");
    })
}

fn clocks() -> Vec<Case> {
    vec![
        clock("ARB_shader_clock", "clock2x32ARB"),
        clock("EXT_shader_realtime_clock", "clockRealtime2x32EXT").on(
            Target::OpenGl,
            Venue::CompiledOnly("neither driver's OpenGL has a real-time clock"),
        ),
    ]
}

/// The text goes to a debugger, if there is one. The shader must run on regardless.
fn printing() -> Vec<Case> {
    let source = r#"
        layout(binding = 0) buffer Results { uint word; };
        void main() { debugPrintfEXT("%u and \"%v2f\"", word++, vec2(1, 2)); }"#;
    let case = compute(&["EXT_debug_printf"], source).storage(0, &[4u32]).expect(0, &[5u32]);
    let reason = "what is printed reaches only a debugger";
    vec![case.on(Target::OpenGl, Venue::Absent).on(Target::Vulkan, Venue::CompiledOnly(reason))]
}
