//! The vector types, and the masks of their lanes.

use fearless_simd::prelude::*;

pub(crate) const LANES: usize = 16;

/// Sixteen floats.
pub(crate) type F<S> = fearless_simd::f32x16<S>;
/// Sixteen signed integers.
pub(crate) type I<S> = fearless_simd::i32x16<S>;
/// Sixteen unsigned integers.
pub(crate) type U<S> = fearless_simd::u32x16<S>;
pub(crate) type Mask<S> = fearless_simd::mask32x16<S>;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> F<S> {
    F::splat(simd, value)
}

/// The library's own `from_bits` is not marked for inlining, and a call would pass the vector through memory.
#[inline(always)]
pub(crate) fn from_bits<S: Simd>(bits: U<S>) -> F<S> {
    bits.bitcast()
}

/// 0, 1, …, 15.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> U<S> {
    U::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// Bit `i` is set if lane `i` is.
#[inline(always)]
pub(crate) fn bits<S: Simd>(mask: Mask<S>) -> u16 {
    mask.to_bitmask() as u16
}

#[inline(always)]
pub(crate) fn mask<S: Simd>(simd: S, bits: u16) -> Mask<S> {
    Mask::from_bitmask(simd, bits.into())
}

/// The bits of the first `count` lanes, or of all.
#[inline(always)]
pub(crate) fn first_lanes(count: usize) -> u16 {
    ((1u32 << count.min(LANES)) - 1) as u16
}

/// The lowest set lane.
#[inline(always)]
pub(crate) fn first_lane(bits: u16) -> usize {
    bits.trailing_zeros() as usize % LANES
}

/// The set lanes, from the lowest.
#[inline(always)]
pub(crate) fn each_lane(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| first_lane(bits));
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// For values below 2³¹: only AVX-512 converts unsigned numbers in one step.
#[inline(always)]
pub(crate) fn as_float<S: Simd>(value: U<S>) -> F<S> {
    value.cast_signed().to_float()
}

/// Rounds values from 0 to 2³¹ down.
#[inline(always)]
pub(crate) fn as_index<S: Simd>(value: F<S>) -> U<S> {
    value.to_int::<I<S>>().cast_unsigned()
}
