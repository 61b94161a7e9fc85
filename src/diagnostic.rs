//! What a translation lost or changed without failing.

use std::fmt;

/// Something that the caller should know about a shader that was translated.
///
/// ```
/// use glslgen::{Host, Options, Target, Translator};
///
/// let text = "glslgen 1
///     storage_buffer data: f64[] binding(0)
///     entry compute main workgroup(1) { data[0] = data[1] * data[2] }";
/// let host = Host::portable(Target::OpenGl).with_feature("float64", false)?;
/// let shader = Translator::new(Options::for_host(host)).translate(text.as_bytes())?;
/// assert_eq!(shader.diagnostics()[0].code(), "double-narrowed");
/// # Ok::<(), glslgen::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    code: Code,
    message: String,
}

macro_rules! codes {
    ($($variant:ident $name:literal $($ask:ident)?,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Code { $($variant,)* }

        impl Code {
            pub const ALL: &[(&str, Self)] = &[$(($name, Self::$variant),)*];

            /// It loses a store, a barrier or atomicity, so it is an error unless the caller allows it.
            pub fn needs_consent(self) -> bool {
                match self { $(Self::$variant => !stringify!($($ask)?).is_empty(),)* }
            }
        }
    };
}

codes! {
    AddressSearched "address-searched",
    AlphaAssumed "alpha-assumed",
    AtomicityDropped "atomicity-dropped" ASK,
    BarrierDropped "barrier-dropped" ASK,
    BaseVertexDiffers "base-vertex-differs",
    BindingMoved "binding-moved",
    CaptureDropped "capture-dropped" ASK,
    CaptureInBuffers "capture-in-buffers",
    ClipDistanceDropped "clip-distance-dropped" ASK,
    ClipDistanceReplaced "clip-distance-replaced",
    CoverageApproximated "coverage-approximated",
    DeepNesting "deep-nesting",
    DerivativeCoarsened "derivative-coarsened",
    DoubleNarrowed "double-narrowed",
    FloatControlsDropped "float-controls-dropped",
    FormatAssumed "format-assumed",
    GeometryGenerated "geometry-generated",
    HandleUntraced "handle-untraced",
    InitializerDropped "initializer-dropped",
    InputSplit "input-split",
    InputUnwritten "input-unwritten",
    InterlockDropped "interlock-dropped" ASK,
    LayerDropped "layer-dropped" ASK,
    LocationMoved "location-moved",
    LodApproximated "lod-approximated",
    LoopGuarded "loop-guarded",
    MemoryClamped "memory-clamped" ASK,
    NarrowSubgroup "narrow-subgroup",
    OffsetApproximated "offset-approximated",
    PrecisionDropped "precision-dropped",
    PrintDropped "print-dropped",
    ReconvergenceDropped "reconvergence-dropped",
    ResidencyAssumed "residency-assumed",
    SourceApproximated "source-approximated",
    SpecializationFrozen "specialization-frozen",
    StateIgnored "state-ignored",
    StoreDropped "store-dropped" ASK,
    SubpassAsTexture "subpass-as-texture",
    TessellationModesMoved "tessellation-modes-moved",
    TestedEarly "tested-early",
    TextureUnscaled "texture-unscaled",
    ViewIndexAsUniform "view-index-as-uniform",
    ViewportDropped "viewport-dropped" ASK,
}

impl Code {
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl Diagnostic {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// A stable name for the kind of diagnostic, such as `binding-moved`.
    pub fn code(&self) -> &'static str {
        self.code.name()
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
