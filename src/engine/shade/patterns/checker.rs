//! The checkerboard, averaged exactly over a box round each footprint.

use crate::assets::texture::Footprint;
use crate::base::simd::*;

/// Along each side of a repeat.
const SQUARES: f32 = 8.0;

/// In squares. A narrower box would divide the rounding of its ends into visible noise.
const NARROWEST: f32 = 1.0 / 4096.0;

/// The share of each footprint that has the second colour. The square at the bottom left has the first.
#[inline(always)]
pub(super) fn share_of_other<S: Simd>(footprint: &Footprint<S>) -> F<S> {
    let agreement = mean_stripe(footprint, 0) * mean_stripe(footprint, 1);
    // Where the numbers overflow, the squares are far too small to see.
    agreement.is_finite().select(fma(agreement.max(-1.0).min(1.0), -0.5, 0.5), splat(agreement.simd, 0.5))
}

/// The mean along one axis of a wave that is 1 on even squares and −1 on odd ones.
#[inline(always)]
fn mean_stripe<S: Simd>(footprint: &Footprint<S>, axis: usize) -> F<S> {
    let centre = from_even(footprint.centre[axis] * SQUARES);
    let width = footprint.extent(axis) * SQUARES;
    let width = width.simd_lt(NARROWEST).select(splat(width.simd, NARROWEST), width);
    // The wave's integral is the distance from the nearest even number.
    let (start, end) = (fma(width, -0.5, centre), fma(width, 0.5, centre));
    (from_even(end).abs() - from_even(start).abs()) / (end - start)
}

#[inline(always)]
fn from_even<S: Simd>(value: F<S>) -> F<S> {
    value - (value * 0.5).round_ties_even() * 2.0
}
