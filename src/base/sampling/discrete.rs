//! Picking among things of unequal weights.

use crate::base::simd::*;

/// The thing that each of `wanted` falls on, and where within its share, which is as good as a fresh number.
///
/// From `first`, `before` has the weight before each of `count` things, and then that of all.
#[inline(always)]
pub(crate) fn choose<S: Simd>(before: &[f32], first: U<S>, mut count: u32, wanted: F<S>) -> (U<S>, F<S>) {
    let mut chosen = first;
    while count > 1 {
        let middle = chosen + count / 2;
        chosen = gather_floats(before, middle).simd_le(wanted).select(middle, chosen);
        count -= count / 2;
    }
    let low = gather_floats(before, chosen);
    let high = gather_floats(before, chosen + 1);
    (chosen - first, ((wanted - low) / (high - low).max(f32::MIN_POSITIVE)).min(1.0))
}
