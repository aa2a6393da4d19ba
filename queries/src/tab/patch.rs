//! The difference between two versions of some bytes, by rsync's method, so that the server need not keep the older.

use fast_rsync::{Signature, SignatureOptions, apply_limited, diff};

/// The request header that gives the tag of the bytes that a tab has.
pub const HAS: &str = "offerscope-has";
/// The response header that marks a patch.
pub const IS_PATCH: &str = "offerscope-patch";
const BLOCKS: SignatureOptions = SignatureOptions { block_size: 192, crypto_hash_size: 8 };
const MOST_BYTES: usize = 1 << 30;

/// All that is needed of the older version.
pub struct Outline(Signature);

impl Outline {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Signature::calculate(bytes, BLOCKS))
    }

    pub fn bytes(&self) -> usize {
        self.0.serialized().len()
    }

    /// It begins with a checksum of the new version.
    pub fn patch_to(&self, new: &[u8]) -> Option<Vec<u8>> {
        let mut patch = crc32fast::hash(new).to_le_bytes().to_vec();
        diff(&self.0.index(), new, &mut patch).ok().map(|()| patch)
    }
}

/// `None` if the patch is not for these bytes.
pub fn patched(old: &[u8], patch: &[u8]) -> Option<Vec<u8>> {
    let (mut new, (checksum, delta)) = (Vec::with_capacity(old.len() + patch.len()), patch.split_first_chunk()?);
    apply_limited(old, delta, &mut new, MOST_BYTES).ok()?;
    (crc32fast::hash(&new).to_le_bytes() == *checksum).then_some(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_is_small_and_fits_only_its_own_bytes() {
        let old: Vec<u8> =
            (0..100_000_u32).flat_map(|number| number.wrapping_mul(2_654_435_761).to_le_bytes()).collect();
        let new = [&old[..5000], b"one more task", &old[5000..300_000], &old[300_100..]].concat();
        let patch = Outline::of(&old).patch_to(&new).unwrap();
        assert!(patch.len() < 1000);
        assert_eq!(patched(&old, &patch), Some(new.clone()));
        assert_eq!(patched(&new, &patch), None);
    }
}
