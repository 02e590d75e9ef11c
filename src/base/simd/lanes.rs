//! Vectors at rest in memory.

#![allow(unsafe_code)]

use serde::{Deserialize, Serialize};

use super::{F, LANES, Simd, SimdBase, U};

/// Sixteen numbers that fill one cache line, and belong to no level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(crate) struct Lanes<T>(pub [T; LANES]);

impl<T> Lanes<T> {
    /// The lanes of all the vectors, one after another.
    #[inline(always)]
    pub fn flatten(vectors: &mut [Self]) -> &mut [T] {
        const { assert!(size_of::<Self>() == LANES * size_of::<T>()) };
        // SAFETY: `Lanes` is `repr(C)` round one array and, as asserted, has no padding. So the slice is just that many
        // `T`s, which are aligned, and exclusively borrowed for as long as the result.
        unsafe { std::slice::from_raw_parts_mut(vectors.as_mut_ptr().cast(), vectors.len() * LANES) }
    }
}

impl Lanes<f32> {
    /// One lane of each of three vectors.
    #[inline(always)]
    pub fn lane_of([x, y, z]: &[Self; 3], lane: usize) -> [f32; 3] {
        [x.0[lane], y.0[lane], z.0[lane]]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> F<S> {
        F::load_array_ref(simd, &self.0)
    }
}

impl Lanes<u32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> U<S> {
        U::load_array_ref(simd, &self.0)
    }
}

impl<S: Simd> From<F<S>> for Lanes<f32> {
    #[inline(always)]
    fn from(vector: F<S>) -> Self {
        Self(vector.to_array())
    }
}

impl<S: Simd> From<U<S>> for Lanes<u32> {
    #[inline(always)]
    fn from(vector: U<S>) -> Self {
        Self(vector.to_array())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flattening_keeps_every_lane_in_order() {
        let mut vectors: Vec<_> =
            (0..3).map(|at| Lanes(std::array::from_fn(|lane| (at * LANES + lane) as u32))).collect();
        assert!(Lanes::flatten(&mut vectors).iter().copied().eq(0..48));
    }
}
