//! Which diagnostics tell of a loss.

use crate::Diagnostic;
use crate::diagnostic::Code;

/// These ask something of the renderer, or define what the source left undefined.
const EXACT: [Code; 15] = [
    Code::AlphaAssumed,
    Code::BindingMoved,
    Code::CaptureInBuffers,
    Code::GeometryGenerated,
    Code::HandleUntraced,
    Code::InitializerDropped,
    Code::InputSplit,
    Code::InputUnwritten,
    Code::LocationMoved,
    Code::SpecializationFrozen,
    Code::StateIgnored,
    Code::SubpassAsTexture,
    Code::TessellationModesMoved,
    Code::TextureUnscaled,
    Code::ViewIndexAsUniform,
];

impl Diagnostic {
    /// The shader may give other results than its source. If not, it is exact once the renderer
    /// has done what the message asks, such as binding a resource elsewhere.
    pub fn is_lossy(&self) -> bool {
        !EXACT.iter().any(|exact| exact.name() == self.code())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_each_code_with_its_kind() {
        let rows = include_str!("../../docs/diagnostics.md").lines();
        let rows = Vec::from_iter(rows.filter(|row| row.starts_with("| `")));
        assert_eq!(rows.len(), Code::ALL.len());
        for (row, &(name, code)) in rows.into_iter().zip(Code::ALL) {
            let kind = match (Diagnostic::new(code, "").is_lossy(), code.needs_consent()) {
                (false, false) => "exact",
                (true, false) => "lossy",
                (true, true) => "refused",
                (false, true) => panic!("{name} needs consent, and loses nothing"),
            };
            assert!(row.starts_with(&format!("| `{name}` | {kind} | ")), "{name} is {kind}: {row}");
        }
    }
}
