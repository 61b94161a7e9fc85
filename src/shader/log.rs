//! From a driver's messages back to the source.

use std::fmt::Write;

use crate::{Shader, text};

impl Shader {
    /// A driver's log of compiling [the text](Self::glsl), where each message that names a line is
    /// followed by that line and by its [source position](Self::source_position).
    ///
    /// It knows the forms `0:12(5):` of Mesa, `0(12) :` of NVIDIA, `ERROR: 0:12:` of glslang and
    /// other drivers, and `name:12:` of shaderc. The rest of the log is left as it is.
    pub fn annotate_log(&self, log: &str) -> String {
        let mut end = 0;
        let lines = Vec::from_iter(self.glsl.split_inclusive('\n').map(|line| {
            end += line.len();
            (end - line.len(), line.trim_end())
        }));
        let mut annotated = String::new();
        // OpenGL counts the NUL at the end of a log in its length.
        for message in log.trim_end_matches('\0').lines() {
            annotated.push_str(message);
            if let Some(number) = line_named_in(message)
                && let Some(&(start, line)) = lines.get((number as usize).wrapping_sub(1))
            {
                annotated += &text::excerpt(number, line, None);
                if let Some(position) = self.position_of_line_at(start) {
                    let _ = write!(
                        annotated,
                        "\n      = from {}",
                        self.position_unit.describe(position)
                    );
                }
            }
            annotated.push('\n');
        }
        annotated
    }
}

fn line_named_in(message: &str) -> Option<u32> {
    let digits = message.split_whitespace().take(3).find_map(|word| {
        word.match_indices([':', '(']).filter(|mark| mark.0 > 0).find_map(|(at, mark)| {
            let closing: &[char] = if mark == "(" { &[')'] } else { &[':', '('] };
            let digits = word[at + 1..].split_once(closing)?.0;
            digits.starts_with(|letter: char| letter.is_ascii_digit()).then_some(digits)
        })
    });
    digits?.parse().ok()
}
