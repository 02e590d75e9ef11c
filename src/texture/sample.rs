//! Anisotropic filtering: a row of trilinear probes along a footprint's long axis (McCormack et al. 1999).

use super::Footprint;
use super::layer::number;
use super::pyramid::Pyramid;
use crate::simd::*;

/// A footprint that is longer than this many times its width is blurred to fit.
const MOST_PROBES: f32 = 8.0;

/// A footprint this much longer than a whole number of probes is not worth another.
const SPARE_LENGTH: f32 = 0.25;

/// The mean over each footprint. A lane's result does not depend on the other lanes.
#[simd]
#[inline(never)]
pub(super) fn filtered<S: Simd>(
    simd: S,
    pyramid: &Pyramid,
    footprint: &Footprint<S>,
    clamp: bool,
    lanes: u16,
) -> V3<S> {
    let ([width, height], zero) = (pyramid.size(), splat(simd, 0.0));
    let axes = footprint.axes([width, height]);
    let probe_size = axes.short.max(axes.long * (1.0 / MOST_PROBES)).max(1.0);
    let probes = (axes.long / probe_size - SPARE_LENGTH).ceil().max(1.0).min(MOST_PROBES);
    let probes = mask(simd, lanes).select(probes, splat(simd, 1.0));
    let (spacing, most) = (axes.long / probes, probes.reduce_max() as u32);
    let stride = [axes.direction[0] * spacing * (1.0 / width), axes.direction[1] * spacing * (1.0 / height)];

    // The size's exponent is the finer of the two levels, and its mantissa the share of the coarser.
    let finer = (probe_size.to_bits() >> 23) - 127;
    let coarser_share = from_bits((probe_size.to_bits() & 0x007F_FFFF) | 1f32.to_bits()) - 1.0;
    let levels = if bits(coarser_share.simd_gt(0.0)) & lanes == 0 { 1 } else { 2 };

    let mut sum = V3::new(zero, zero, zero);
    for step in 0..levels {
        let level = gather_columns(&pyramid.levels, finer + step);
        let weight = if step == 0 { -coarser_share + 1.0 } else { coarser_share } / probes;
        for probe in 0..most {
            let along = fma(probes, -0.5, probe as f32 + 0.5);
            let at = [fma(stride[0], along, footprint.centre[0]), fma(stride[1], along, footprint.centre[1])];
            let weight = probes.simd_gt(probe as f32).select(weight, zero);
            sum = bilinear(pyramid, &level, at, clamp).mul_add(weight, sum);
        }
    }
    sum.times(V3::splat(simd, pyramid.layer.step([width, height])))
}

/// The blend of the four texels round a point, on each lane's level.
#[inline(always)]
fn bilinear<S: Simd>(pyramid: &Pyramid, &[first, width, height, _]: &[U<S>; 4], at: [F<S>; 2], clamp: bool) -> V3<S> {
    let (columns, rightward) = neighbours(at[0], width, clamp);
    let (rows, upward) = neighbours(at[1], height, clamp);
    let mut blend = V3::splat(first.simd, [0.0; 3]);
    for (row, share) in [(rows[0], -upward + 1.0), (rows[1], upward)] {
        let start = first + row * width;
        let left = pyramid.layer.unpack_lanes(gather(&pyramid.texels, start + columns[0]));
        let right = pyramid.layer.unpack_lanes(gather(&pyramid.texels, start + columns[1]));
        blend = (right - left).mul_add(rightward, left).mul_add(share, blend);
    }
    blend
}

/// The two of `count` texels whose centres lie round a coordinate, and the share of the second.
#[inline(always)]
fn neighbours<S: Simd>(at: F<S>, count: U<S>, clamp: bool) -> ([U<S>; 2], F<S>) {
    let (zero, last) = (splat(at.simd, 0.0), number(count) - 1.0);
    let at = at.is_finite().select(at, zero);
    let inside = if clamp { at.max(0.0).min(1.0) } else { at - at.floor() };
    let position = fma(inside, number(count), -0.5);
    let (before, after) = (position.floor(), position.floor() + 1.0);
    let (before_first, after_last) = if clamp { (zero, last) } else { (last, zero) };
    let (low, high) = (before.simd_lt(0.0).select(before_first, before), after.simd_gt(last).select(after_last, after));
    ([low.to_int::<I<S>>().cast_unsigned(), high.to_int::<I<S>>().cast_unsigned()], position - before)
}
