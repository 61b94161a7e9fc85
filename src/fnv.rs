//! The hash FNV-1a. It can be continued and computed at compile time, changes with any one byte, and
//! is the same on every platform and with every version of Rust.

pub(crate) const EMPTY_HASH: u64 = 0xcbf2_9ce4_8422_2325;

#[inline]
pub(crate) const fn hash_more(mut hash: u64, bytes: &[u8]) -> u64 {
    let mut index = 0;
    while index < bytes.len() {
        hash = (hash ^ bytes[index] as u64).wrapping_mul(0x100_0000_01b3);
        index += 1;
    }
    hash
}

#[inline]
pub(crate) const fn hash_of(bytes: &[u8]) -> u64 {
    hash_more(EMPTY_HASH, bytes)
}
