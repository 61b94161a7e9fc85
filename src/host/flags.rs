//! Tables of named flags, and sets of them.

/// Declares the flags with the name that each has in a host file, and a set of them.
macro_rules! flags {
    ($(#[$meta:meta])* $name:ident in $set:ident { $($(#[$doc:meta])* $variant:ident $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            pub const ALL: &[(&str, Self)] = &[$(($word, Self::$variant),)*];

            #[allow(dead_code, reason = "not every kind of flag is named in messages")]
            pub fn name(self) -> &'static str {
                Self::ALL[self as usize].0
            }
        }

        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub(crate) struct $set(u64);

        impl $set {
            #[allow(dead_code, reason = "not every kind of set needs it")]
            pub const EVERY: Self = Self(u64::MAX >> (64 - $name::ALL.len()));

            pub fn has(self, flag: $name) -> bool {
                self.0 >> flag as u8 & 1 != 0
            }

            pub fn set(&mut self, flag: $name, is_on: bool) {
                self.0 = self.0 & !(1 << flag as u8) | u64::from(is_on) << flag as u8;
            }
        }

        #[cfg(feature = "cache")]
        crate::cache::keyed_as! { $set => |it| it.0; }

        impl FromIterator<$name> for $set {
            fn from_iter<I: IntoIterator<Item = $name>>(flags: I) -> Self {
                Self(flags.into_iter().fold(0, |bits, flag| bits | 1 << flag as u8))
            }
        }
    };
}
pub(super) use flags;
