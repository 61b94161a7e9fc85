//! What a shader consists of, in postcard's encoding. Much of it is public, where deriving would
//! make serde's traits part of the API; so each type lists its parts here, and the compiler checks
//! that the list is whole.

use crate::bindings::Origin;
use crate::diagnostic::Code;
use crate::error::PositionUnit;
use crate::extension::{Extension, Extensions};
use crate::handles::HandlePart;
use crate::ir::{
    Builtin, Dim, Image, ImageKind, ModeFlags, Modes, Qualifiers, Scalar, Span, Varying,
};
use crate::reflect::records::{
    ConstantData, Data, MemberData, ResourceData, SamplerData, VaryingData,
};
use crate::{
    Binding, ConstantWord, Diagnostic, HandleSource, ImageFormat, Primitive, ResourceClass,
    ResourceId, ResourceKind, Shader, Spacing, Stage, Target, Winding,
};

pub(crate) trait Stored: Sized {
    fn put(&self, bytes: &mut Vec<u8>);
    /// `None` if the bytes are not those of one.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

macro_rules! plain {
    ($($ty:ty),*) => {$(
        impl Stored for $ty {
            fn put(&self, bytes: &mut Vec<u8>) {
                // Nothing can fail in writing these to memory.
                *bytes = postcard::to_extend(self, std::mem::take(bytes)).unwrap_or_default();
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
                *bytes = rest;
                Some(value)
            }
        }
    )*};
}

plain!(bool, u16, u32, u64, u128, usize, f32, String);

impl<T: Stored> Stored for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        self.iter().for_each(|value| value.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if bool::take(bytes)? { T::take(bytes).map(Some) } else { Some(None) }
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        self.iter().for_each(|value| value.put(bytes));
    }

    /// It grows as it reads, so a wrong length reserves nothing.
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|value| value.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let values: Option<Vec<T>> = (0..N).map(|_| T::take(bytes)).collect();
        values?.try_into().ok()
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

macro_rules! records {
    ($($ty:ident { $($field:ident)* $(..$rest:ident)? })*) => {$(
        impl Stored for $ty {
            fn put(&self, bytes: &mut Vec<u8>) {
                $(self.$field.put(bytes);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Stored::take(bytes)?,)* $(..Self::$rest())? })
            }
        }
    )*};
}

records! {
    Shader { glsl target positions position_unit reflection diagnostics dependencies }
    Data {
        text entry stage modes workgroup_size subgroup_size_needed extensions vulkan_minor
        is_passthrough captures resources members varyings constants
    }
    Modes { flags input output vertices spacing winding ..default }
    ResourceData {
        id kind name glsl_name ty source_binding binding location input_attachment offset count size
        bytes_used members image is_shadow tag scale_slot capture_buffer sampler is_read is_written
        has_atomics handle located_by is_handle_table
    }
    SamplerData { name binding handle tag element count }
    MemberData {
        name offset size count scalar rows columns array_stride matrix_stride is_row_major members
    }
    VaryingData {
        name glsl_name ty count is_output is_used scalar rows locations used_components varying
        semantic
    }
    Varying {
        builtin qualifiers location component index stream capture_buffer capture_offset
        capture_stride
    }
    ConstantData { name ty id bits }
    Image { kind scalar dim arrayed multisampled shadow format }
    ResourceId { stage origin sampler view }
    HandleSource { first second stride }
    HandlePart { word rotation mask }
    ConstantWord { slot offset }
    Binding { set slot }
    Span { start end }
}

/// A variant's number, and then what it holds.
macro_rules! enumerations {
    ($($ty:ident { $($number:literal $variant:ident $(($($part:ident),*))? $({$($field:ident),*})?,)* })*) => {$(
        impl Stored for $ty {
            fn put(&self, bytes: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($($part),*))? $({$($field),*})? => {
                        u32::put(&$number, bytes);
                        $($($part.put(bytes);)*)?
                        $($($field.put(bytes);)*)?
                    }
                )*}
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                match u32::take(bytes)? {
                    $($number => {
                        $($(let $part = Stored::take(bytes)?;)*)?
                        $($(let $field = Stored::take(bytes)?;)*)?
                        Some(Self::$variant $(($($part),*))? $({$($field),*})?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

enumerations! {
    Target { 0 OpenGl, 1 Vulkan, }
    Stage {
        0 Vertex, 1 TessellationControl, 2 TessellationEvaluation, 3 Geometry, 4 Fragment,
        5 Compute,
    }
    PositionUnit { 0 Word, 1 Address, 2 Line, }
    Dim { 0 D1, 1 D2, 2 D3, 3 Cube, 4 Rect, 5 Buffer, }
    ImageKind { 0 Texture, 1 Combined, 2 Storage, 3 Subpass, }
    ResourceClass {
        0 UniformBuffer, 1 StorageBuffer, 2 Texture, 3 Image, 4 Sampler, 5 Counter,
        6 ReadOnlyBuffer, 7 BufferCounter,
    }
    ResourceKind {
        0 UniformBuffer, 1 StorageBuffer, 2 PushConstants, 3 CombinedTexture, 4 Texture, 5 Sampler,
        6 StorageImage, 7 UniformTexelBuffer, 8 StorageTexelBuffer, 9 InputAttachment,
        10 AtomicCounter, 11 Uniform, 12 ViewIndex, 13 Support, 14 CaptureBuffer,
    }
    Origin {
        0 Slot { class, space, slot }, 1 Handle(class, handle), 2 Unbound(class, number),
        3 GlobalBuffer(address), 4 HandleTable(kind), 5 Support, 6 Capture(buffer),
        7 PushConstants, 8 LooseUniforms,
    }
}

/// Stored as another type, from which the way back can fail.
macro_rules! converted {
    ($($ty:ty as $form:ty: $to:expr, $from:expr;)*) => {$(
        impl Stored for $ty {
            fn put(&self, bytes: &mut Vec<u8>) {
                let to: fn(&Self) -> $form = $to;
                to(self).put(bytes);
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                <$form>::take(bytes).and_then($from)
            }
        }
    )*};
}

macro_rules! listed {
    ($($ty:ty),*) => {
        converted! { $($ty as usize: |&it| it as usize, |index| Self::ALL.get(index).copied();)* }
    };
}

listed!(Builtin, ImageFormat, Primitive, Scalar, Spacing, Winding);

converted! {
    ModeFlags as u16: Self::bits, Self::from_bits;
    Qualifiers as u16: Self::bits, Self::from_bits;
    Extensions as Vec<String>: |it| it.names().map(String::from).collect(), |names| {
        names.iter().try_fold(Self::default(), |mut all, name| {
            all.insert(Extension::named(name)?);
            Some(all)
        })
    };
    Diagnostic as (String, String): |it| (it.code().into(), it.message().into()), |(code, message)| {
        Code::ALL.iter().find(|row| row.0 == code).map(|row| Self::new(row.1, message))
    };
}

// These come last, since they use the macros.
#[cfg(feature = "cache")]
mod pipeline;
mod state;
