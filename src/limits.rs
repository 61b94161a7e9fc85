//! Bounds that keep time, memory and stack in proportion to the input. `docs/limits.md` lists them.

use std::fmt::Display;

use crate::error::{Result, error};
use crate::{Error, spelling};

/// Nested arrays and structs. Recursion over types and constants relies on it.
pub(crate) const TYPE_DEPTH: u32 = 32;
/// Members of a struct, with those of the structs inside it. A walk over a type relies on it.
pub(crate) const TYPE_PARTS: u32 = 1 << 16;
/// Scalars in a value that has to be written out piece by piece.
pub(crate) const EXPANDED_SCALARS: u32 = 1 << 16;
/// Locations that one struct, block or array of them takes among the varyings.
pub(crate) const LOCATIONS: u32 = 256;
/// A shader's own clip distances beside the state's planes. Each takes a statement.
pub(crate) const COPIED_DISTANCES: u32 = 256;
/// Outputs that the state captures in one buffer.
pub(crate) const CAPTURED_OUTPUTS: usize = 1024;
/// Bytes of a host file or a state file.
#[cfg(feature = "serialize")]
pub(crate) const SETTINGS_BYTES: usize = 1 << 20;
/// Parameters of a function, as in SPIR-V's universal limits. Passes compare each with the others.
pub(crate) const PARAMETERS: usize = 255;
/// Helper files that one text carries.
pub(crate) const HELPER_FILES: usize = 256;
/// Built-in helpers in one shader. An emulated atomic has one for each place that it acts on.
pub(crate) const HELPER_INSTANCES: usize = 1024;
/// Bytes of a name that count outside the reflection.
pub(crate) const NAME_BYTES: usize = 1024;

/// What an instruction counts as where it is compared with bytes.
pub(crate) const INSTRUCTION_BYTES: usize = 16;
/// Any input may grow as if it were this much larger.
const GRANTED_BYTES: usize = 64 << 10;

macro_rules! shader_limits {
    ($($(#[$doc:meta])* $name:ident, $variant:ident: $default:expr, up to $ceiling:expr;)*) => {
        /// How large a shader may be, and how much it may grow. Past one of these, there is an
        /// error of the kind [`Limit`](crate::ErrorKind::Limit) that names it.
        ///
        /// Each has a ceiling, which protects the stack or keeps positions within 32 bits. A value
        /// above that counts as the ceiling. What a driver can do is in its host's
        /// [`Limits`](crate::Limits).
        ///
        /// ```
        /// let mut options = glslgen::Options::default();
        /// options.limits.input_bytes = 100;
        /// let error = glslgen::Translator::new(options).translate(&[0; 101]).unwrap_err();
        /// assert!(error.to_string().contains("input_bytes = 100"));
        /// ```
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct ShaderLimits {
            $($(#[$doc])* pub $name: u32,)*
        }

        impl Default for ShaderLimits {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        #[cfg(feature = "cache")]
        crate::cache::keyed_fields! { ShaderLimits { $($name)* } }

        /// One of the [`ShaderLimits`].
        #[derive(Debug, Clone, Copy)]
        pub(crate) enum Bound {
            $($variant,)*
        }

        impl Bound {
            pub const ALL: &[(&str, Self)] = &[$((stringify!($name), Self::$variant),)*];

            const fn ceiling(self) -> u32 {
                match self {
                    $(Self::$variant => $ceiling,)*
                }
            }
        }

        impl ShaderLimits {
            /// The value that holds.
            #[inline]
            pub(crate) fn get(&self, bound: Bound) -> u32 {
                bound.ceiling().min(match bound {
                    $(Bound::$variant => self.$name,)*
                })
            }

            fn field(&mut self, bound: Bound) -> &mut u32 {
                match bound {
                    $(Bound::$variant => &mut self.$name,)*
                }
            }
        }
    };
}

shader_limits! {
    /// Bytes of SPIR-V, DXBC or text IR.
    input_bytes, InputBytes: 64 << 20, up to 1 << 30;
    /// The id bound of SPIR-V. The default is that format's own universal limit.
    ids, Ids: 0x3f_ffff, up to u32::MAX;
    /// Instructions and constants, with all that the passes add. Members of blocks, decorations,
    /// operands and tokens of text IR may each be four times as many.
    instructions, Instructions: 1 << 22, up to 1 << 27;
    /// Bytes of GLSL. The names in the IR and in the reflection may each take as many.
    output_bytes, OutputBytes: 256 << 20, up to 1 << 30;
    /// How many times as large as its input, plus 64 KiB, a shader may get: in bytes of GLSL, and
    /// in instructions of 16 bytes.
    growth, Growth: 64, up to u32::MAX;
    /// Arrays and structs within each other.
    type_nesting, TypeNesting: TYPE_DEPTH, up to TYPE_DEPTH;
    /// Members of a type, with those of the types inside it.
    type_members, TypeMembers: TYPE_PARTS, up to TYPE_PARTS;
    /// Scalars in a variable or value, and resources in an array. Buffers are the host's matter.
    array_length, ArrayLength: 1 << 22, up to u32::MAX;
    /// Statements within each other in one function of the GLSL.
    nesting, Nesting: 1024, up to 1 << 14;
    /// Calls within calls.
    call_depth, CallDepth: 1 << 14, up to u32::MAX;
}

impl ShaderLimits {
    /// Sets a limit by the name of its field. A value above the ceiling is an error.
    pub fn set(&mut self, name: &str, value: u32) -> Result<(), Error> {
        let bound = spelling::choose(name, Bound::ALL)
            .map_err(|hint| error!(Request, "there is no limit {name:?}{hint}"))?;
        if value > bound.ceiling() {
            return Err(error!(Request, "{} cannot be over {}", bound.name(), bound.ceiling()));
        }
        *self.field(bound) = value;
        Ok(())
    }

    /// Refuses an amount that is past a limit. `what` is a clause about that amount.
    #[inline]
    pub(crate) fn check(&self, bound: Bound, amount: usize, what: impl Display) -> Result<()> {
        if amount > self.get(bound) as usize { Err(self.excess(bound, &what)) } else { Ok(()) }
    }

    #[cold]
    fn excess(&self, bound: Bound, what: &dyn Display) -> Error {
        error!(Limit, "{what}, past the limit {} = {}", bound.name(), self.get(bound))
    }
}

impl Bound {
    fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

/// The limits for an input of some size.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Allowance {
    pub limits: ShaderLimits,
    pub input_bytes: usize,
    instructions: usize,
    output_bytes: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self::while_building(ShaderLimits::default())
    }
}

impl Allowance {
    pub fn new(limits: ShaderLimits, input_bytes: usize) -> Self {
        let [growth, instructions, output_bytes] =
            [Bound::Growth, Bound::Instructions, Bound::OutputBytes]
                .map(|it| limits.get(it) as usize);
        let grown = input_bytes.saturating_add(GRANTED_BYTES).saturating_mul(growth);
        Self {
            limits,
            input_bytes,
            instructions: instructions.min(grown / INSTRUCTION_BYTES),
            output_bytes: output_bytes.min(grown),
        }
    }

    /// A builder's input has no size until it is finished.
    pub fn while_building(limits: ShaderLimits) -> Self {
        Self::new(limits, usize::MAX)
    }

    #[inline]
    pub fn check_instructions(&self, count: usize) -> Result<()> {
        match count > self.instructions {
            true => Err(self.excess(Bound::Instructions, self.instructions, 1, "instructions")),
            false => Ok(()),
        }
    }

    /// For what is smaller than an instruction, such as operands.
    #[inline]
    pub fn check_parts(&self, count: usize, noun: &str) -> Result<()> {
        match count > 4 * self.instructions {
            true => Err(self.excess(Bound::Instructions, self.instructions, 4, noun)),
            false => Ok(()),
        }
    }

    #[inline]
    pub fn has_room_for(&self, bytes: usize) -> bool {
        bytes <= self.output_bytes
    }

    #[inline]
    pub fn check_bytes(&self, count: usize, noun: &str) -> Result<()> {
        match self.has_room_for(count) {
            true => Ok(()),
            false => Err(self.excess(Bound::OutputBytes, self.output_bytes, 1, noun)),
        }
    }

    #[cold]
    fn excess(&self, bound: Bound, most: usize, factor: usize, noun: &str) -> Error {
        let what = format!("the shader would come to over {} {noun}", most * factor);
        match most < self.limits.get(bound) as usize {
            true => {
                let what = format_args!("{what} from an input of {} bytes", self.input_bytes);
                self.limits.excess(Bound::Growth, &what)
            }
            false => self.limits.excess(bound, &what),
        }
    }
}

#[cfg(feature = "cache")]
crate::cache::keyed_fields! { Allowance { limits input_bytes instructions output_bytes } }
