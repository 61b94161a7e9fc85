//! The names that GLSL keeps for itself, as a hash table that the compiler builds.

use super::helpers::HELPERS;
use crate::fnv::{EMPTY_HASH, hash_more};
use crate::ir::{ROWS, Spelling};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reserved {
    No,
    /// A variable may hide it, as long as the shader does not call it.
    Function,
    /// A keyword on Vulkan only.
    VulkanKeyword,
    Keyword,
}

const KEYWORDS: &str = "main void bool int uint float double atomic_uint true false struct \
    const uniform buffer shared attribute varying coherent volatile restrict readonly writeonly \
    layout centroid flat smooth noperspective patch sample invariant precise in out inout \
    break continue do for while switch case default if else subroutine discard return demote \
    lowp mediump highp precision common partition active asm class union enum typedef template \
    this resource goto inline noinline public static extern external interface long short half \
    fixed unsigned superp input output filter sizeof cast namespace using packed row_major register char \
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t float16_t float32_t float64_t \
    samplerExternalOES nonuniformEXT pervertexEXT pervertexNV \
    perprimitiveEXT perprimitiveNV perviewNV taskNV taskPayloadSharedEXT devicecoherent \
    queuefamilycoherent workgroupcoherent subgroupcoherent shadercallcoherent nonprivate \
    terminateInvocation terminateRayEXT ignoreIntersectionEXT accelerationStructureEXT rayQueryEXT \
    tileImageEXT attachmentEXT iattachmentEXT uattachmentEXT defined VULKAN unused";

/// The functions that the printer calls by code of its own.
pub(super) const PRINTED_FUNCTIONS: &str = "mix texture textureProj textureLod textureGrad \
    textureOffset textureProjLod textureProjGrad textureProjOffset textureLodOffset \
    textureGradOffset textureProjLodOffset textureProjGradOffset textureGather textureGatherOffset \
    textureGatherOffsets texelFetch texelFetchOffset textureSize textureQueryLod \
    textureQueryLevels textureSamples imageLoad imageStore imageSize imageSamples subpassLoad \
    floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat doubleBitsToInt64 \
    doubleBitsToUint64 int64BitsToDouble uint64BitsToDouble float16BitsToInt16 float16BitsToUint16 \
    int16BitsToFloat16 uint16BitsToFloat16 packDouble2x32 debugPrintfEXT \
    textureClampARB textureOffsetClampARB textureGradClampARB textureGradOffsetClampARB \
    sparseTextureARB sparseTextureLodARB sparseTextureGradARB sparseTextureOffsetARB \
    sparseTextureLodOffsetARB sparseTextureGradOffsetARB sparseTextureClampARB \
    sparseTextureOffsetClampARB sparseTextureGradClampARB sparseTextureGradOffsetClampARB \
    sparseTextureGatherARB sparseTextureGatherOffsetARB sparseTextureGatherOffsetsARB \
    sparseTexelFetchARB sparseTexelFetchOffsetARB sparseImageLoadARB";

/// The other functions that a shader's own function could collide with.
const OTHER_FUNCTIONS: &str = "matrixCompMult noise1 noise2 noise3 noise4 ftransform \
    texture1DLod texture2DLod texture3DLod textureCubeLod texture2DProj shadow1D shadow2D \
    memoryBarrierAtomicCounter atomicLoad atomicStore controlBarrier anyInvocation allInvocations \
    allInvocationsEqual atomicCounterAdd atomicCounterSubtract min3 max3 mid3 pack16 pack32 pack64 \
    unpack8 unpack16 unpack32 packFloat2x16 unpackFloat2x16 packInt2x32 unpackInt2x32 \
    packInt2x16 packInt4x16 packUint2x16 packUint4x16 unpackInt2x16 unpackInt4x16 unpackUint2x16 \
    unpackUint4x16 halfBitsToInt16 halfBitsToUint16 int16BitsToHalf uint16BitsToHalf \
    countLeadingZeros countTrailingZeros absoluteDifference addSaturate subtractSaturate average \
    averageRounded multiply32x16 atomicCounterMin atomicCounterMax atomicCounterAnd \
    atomicCounterOr atomicCounterXor atomicCounterExchange atomicCounterCompSwap \
    controlBarrierArrive controlBarrierWait subgroupRotate subgroupClusteredRotate \
    subgroupMemoryBarrierBuffer subgroupMemoryBarrierImage subgroupMemoryBarrierShared \
    texture1DProj texture1DProjLod texture2DProjLod texture3DProj texture3DProjLod \
    texture2DRectProj texture1DArrayLod texture2DArrayLod shadow1DLod shadow2DLod shadow1DProj \
    shadow2DProj shadow1DProjLod shadow2DProjLod shadow2DRect shadow2DRectProj shadow1DArray \
    shadow2DArray shadow1DArrayLod";

const SLOTS: usize = 4096;

/// Open addressing. An entry is the hash's upper half, with its `Reserved` in the two lowest bits.
struct Table([u32; SLOTS]);

impl Table {
    const fn find(&self, hash: u64) -> usize {
        let mut slot = (hash ^ hash >> 20) as usize % SLOTS;
        while self.0[slot] != 0 && self.0[slot] >> 2 != (hash >> 34) as u32 {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    const fn insert(&mut self, hash: u64, kind: Reserved) {
        self.0[self.find(hash)] = (hash >> 32) as u32 & !3 | kind as u32;
    }

    const fn insert_joined(&mut self, parts: &[&str], kind: Reserved) {
        let (mut hash, mut index) = (EMPTY_HASH, 0);
        while index < parts.len() {
            hash = hash_more(hash, parts[index].as_bytes());
            index += 1;
        }
        self.insert(hash, kind);
    }

    /// Inserts each word of a list, after `prefix`.
    const fn insert_words(&mut self, prefix: u64, list: &str, kind: Reserved) {
        let (bytes, mut hash, mut index) = (list.as_bytes(), prefix, 0);
        while index <= bytes.len() {
            if index == bytes.len() || bytes[index] == b' ' {
                self.insert(hash, kind);
                hash = prefix;
            } else {
                hash = hash_more(hash, &[bytes[index]]);
            }
            index += 1;
        }
    }

    /// Inserts every word that is one of `prefixes`, then `stem`, then one of a list of suffixes.
    const fn insert_types(
        &mut self,
        mut prefixes: &[&str],
        stem: &str,
        suffixes: &str,
        kind: Reserved,
    ) {
        while let [prefix, rest @ ..] = prefixes {
            self.insert_words(
                hash_more(hash_more(EMPTY_HASH, prefix.as_bytes()), stem.as_bytes()),
                suffixes,
                kind,
            );
            prefixes = rest;
        }
    }
}

static TABLE: Table = {
    const NUMBERS: &[&str] = &[
        "", "b", "i", "u", "d", "h", "f", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64",
        "f16", "f32", "f64",
    ];
    const TEXELS: &[&str] = &["", "i", "u", "f16", "i64", "u64"];
    const SHAPES: &str =
        "1D 2D 3D Cube 2DRect 3DRect Buffer 1DArray 2DArray CubeArray 2DMS 2DMSArray";
    const SHADOWS: &str =
        "1DShadow 2DShadow CubeShadow 2DRectShadow 1DArrayShadow 2DArrayShadow CubeArrayShadow";
    use Reserved::*;
    let mut table = Table([0; SLOTS]);
    table.insert_words(EMPTY_HASH, KEYWORDS, Keyword);
    table.insert_words(EMPTY_HASH, "sampler samplerShadow", VulkanKeyword);
    table.insert_words(EMPTY_HASH, PRINTED_FUNCTIONS, Function);
    table.insert_words(EMPTY_HASH, OTHER_FUNCTIONS, Function);
    table.insert_types(NUMBERS, "vec", "2 3 4", Keyword);
    table.insert_types(
        &["", "d", "f16", "f32", "f64"],
        "mat",
        "2 3 4 2x2 2x3 2x4 3x2 3x3 3x4 4x2 4x3 4x4",
        Keyword,
    );
    table.insert_types(TEXELS, "sampler", SHAPES, Keyword);
    table.insert_types(TEXELS, "texture", SHAPES, VulkanKeyword);
    table.insert_types(TEXELS, "image", SHAPES, Keyword);
    table.insert_types(TEXELS, "subpassInput", " MS", VulkanKeyword);
    table.insert_types(&["", "f16"], "sampler", SHADOWS, Keyword);
    table.insert_types(&[""], "image", SHADOWS, Keyword);
    let mut rows = ROWS.as_slice();
    while let [row, rest @ ..] = rows {
        match row.spelling {
            Spelling::Call(name) | Spelling::Compare(_, _, name) => {
                table.insert_joined(&[name], Function)
            }
            Spelling::Atomic(suffix) => {
                table.insert_joined(&["atomic", suffix], Keyword);
                table.insert_joined(&["imageAtomic", suffix], Keyword);
            }
            _ => {}
        }
        rows = rest;
    }
    let mut helpers = HELPERS;
    while let [helper, rest @ ..] = helpers {
        table.insert_joined(&[helper.name], Function);
        helpers = rest;
    }
    table
};

#[inline]
pub(super) fn lookup(hash: u64, is_vulkan: bool) -> Reserved {
    match TABLE.0[TABLE.find(hash)] & 3 {
        0 => Reserved::No,
        1 => Reserved::Function,
        2 if !is_vulkan => Reserved::Function,
        _ => Reserved::Keyword,
    }
}

/// A type of this name would break a `layout(...)` that follows it.
pub(super) fn is_layout_word(name: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "set", "binding", "location", "component", "index", "offset", "stream", "std140", "std430",
        "scalar", "push_constant", "passthrough", "xfb_buffer", "xfb_offset", "xfb_stride",
        "buffer_reference", "buffer_reference_align", "input_attachment_index", "depth_greater",
        "depth_less", "depth_unchanged", "origin_upper_left", "pixel_center_integer",
    ];
    if !name.starts_with(|letter: char| letter.is_ascii_lowercase()) {
        return false;
    }
    let after_channels = name.trim_start_matches(['r', 'g', 'b', 'a']);
    let is_format =
        name.starts_with('r') && after_channels.starts_with(|letter: char| letter.is_ascii_digit());
    is_format || WORDS.contains(&name)
}

/// glslang knows the functions of all extensions, and lets no shader define one, enabled or not.
pub(super) fn may_be_of_an_extension(function: &str) -> bool {
    const VENDORS: [&str; 9] = ["ARB", "EXT", "KHR", "OES", "AMD", "ARM", "INTEL", "NV", "QCOM"];
    VENDORS.iter().any(|vendor| function.ends_with(vendor))
}
