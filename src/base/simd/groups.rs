//! Taking a packet's lanes in groups that share a value, such as the instance that they hit.

use super::{Lanes, Simd, SimdBase, bits, first_lane};

pub(crate) struct Groups<'a> {
    values: &'a Lanes<u32>,
    remaining: u16,
}

impl<'a> Groups<'a> {
    #[inline(always)]
    pub fn new(values: &'a Lanes<u32>, lanes: u16) -> Self {
        Self { values, remaining: lanes }
    }

    /// A value, and the lanes that have it.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Option<(u32, u16)> {
        if self.remaining == 0 {
            return None;
        }
        let value = self.values.0[first_lane(self.remaining)];
        let lanes = self.remaining & bits(self.values.load(simd).simd_eq(value));
        self.remaining &= !lanes;
        Some((value, lanes))
    }
}
