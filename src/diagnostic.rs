//! What a translation lost or changed without failing.

use std::fmt;

/// Something that the caller should know about a shader that was translated.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    code: Code,
    message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Code {
    AddressSearched,
    BaseVertexDiffers,
    BindingMoved,
    DeepNesting,
    FloatControlsDropped,
    HandleUntraced,
    InitializerDropped,
    NarrowSubgroup,
    OffsetApproximated,
    LoopGuarded,
    PrintDropped,
    ReconvergenceDropped,
    SpecializationFrozen,
    SubpassAsTexture,
    TessellationModesMoved,
    ViewIndexAsUniform,
}

impl Diagnostic {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// A stable name for the kind of diagnostic, such as `binding-moved`.
    pub fn code(&self) -> &'static str {
        match self.code {
            Code::AddressSearched => "address-searched",
            Code::BaseVertexDiffers => "base-vertex-differs",
            Code::BindingMoved => "binding-moved",
            Code::DeepNesting => "deep-nesting",
            Code::FloatControlsDropped => "float-controls-dropped",
            Code::HandleUntraced => "handle-untraced",
            Code::InitializerDropped => "initializer-dropped",
            Code::NarrowSubgroup => "narrow-subgroup",
            Code::OffsetApproximated => "offset-approximated",
            Code::LoopGuarded => "loop-guarded",
            Code::PrintDropped => "print-dropped",
            Code::ReconvergenceDropped => "reconvergence-dropped",
            Code::SpecializationFrozen => "specialization-frozen",
            Code::SubpassAsTexture => "subpass-as-texture",
            Code::TessellationModesMoved => "tessellation-modes-moved",
            Code::ViewIndexAsUniform => "view-index-as-uniform",
        }
    }

    /// What happened, and what the caller has to do about it.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.message, self.code())
    }
}
