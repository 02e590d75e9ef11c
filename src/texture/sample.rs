//! Anisotropic filtering: a row of bilinear probes along a footprint's long axis (McCormack et al. 1999), in the level
//! whose texels are about as large as the footprint is wide.

use super::pyramid::{MipLevel, Pyramid};
use super::{Footprint, Layer};
use crate::simd::*;

/// A footprint that is longer than this many times its width is blurred to fit.
const MOST_PROBES: f32 = 8.0;

/// The share of the way from one level to the next in which both are read. As on graphics cards, it is the middle only.
const BLEND_ZONE: f32 = 0.3;

/// The mean over each footprint. A lane's result does not depend on the other lanes.
#[inline(always)]
pub(super) fn filtered<S: Simd>(
    simd: S,
    pyramid: &Pyramid,
    footprint: &Footprint<S>,
    clamp: bool,
    lanes: u16,
) -> V3<S> {
    let line = ProbeLine::new(simd, pyramid, footprint);
    let mut sum = V3::zero(simd);
    let mut waiting = mask(simd, lanes);
    let mut index = waiting.select(line.level, splat(simd, f32::MAX)).reduce_min() as usize;
    while let Some(level) = pyramid.levels.get(index) {
        let weight = -(line.level - index as f32).abs() + 1.0;
        let is_read = waiting & weight.simd_gt(0.0);
        if is_read.any_true() {
            let weight = is_read.select(weight, splat(simd, 0.0));
            sum = sum + line.mean(simd, pyramid, level, weight, clamp);
        }
        waiting &= line.level.simd_gt(index as f32);
        index = if waiting.any_true() { index + 1 } else { usize::MAX };
    }
    sum.times(V3::splat(simd, pyramid.layer.step(pyramid.size())))
}

/// The long axes of sixteen footprints.
struct ProbeLine<S: Simd> {
    /// In texture coordinates: the middle, and the way from end to end.
    centre: [F<S>; 2],
    span: [F<S>; 2],
    /// In the texels of the full size.
    length: F<S>,
    /// Its fraction is the share of the next coarser one.
    level: F<S>,
}

impl<S: Simd> ProbeLine<S> {
    #[inline(always)]
    fn new(simd: S, pyramid: &Pyramid, footprint: &Footprint<S>) -> Self {
        let [width, height] = pyramid.size();
        let axes = footprint.axes([width, height]);
        let length = rough_sqrt(axes.long_squared);

        // A float's bits are nearly its logarithm.
        let probe_area = axes.short_squared.max(axes.long_squared * MOST_PROBES.powi(-2)).max(1.0);
        let octaves = as_float(probe_area.to_bits() - 1f32.to_bits()) * (0.5 / (1 << 23) as f32);
        let coarser_share = fma(octaves - octaves.floor(), 1.0 / BLEND_ZONE, 0.5 - 0.5 / BLEND_ZONE).max(0.0).min(1.0);

        let [u, v] = footprint.centre;
        Self {
            centre: [u.is_finite().select(u, splat(simd, 0.0)), v.is_finite().select(v, splat(simd, 0.0))],
            span: [axes.direction[0] * (length * width.recip()), axes.direction[1] * (length * height.recip())],
            length,
            level: (octaves.floor() + coarser_share).min(pyramid.levels.len() as f32 - 1.0),
        }
    }

    /// The mean of probes that lie about a texel of one level apart, times `weight`.
    #[inline(always)]
    fn mean(&self, simd: S, pyramid: &Pyramid, level: &MipLevel, weight: F<S>, clamp: bool) -> V3<S> {
        let count = (self.length * level.scale).round_ties_even().max(1.0).min(MOST_PROBES);
        let spacing = splat(simd, 1.0) / count;
        let weight = weight * spacing;
        let mut sum = V3::zero(simd);
        let mut along = fma(spacing, 0.5, -0.5);
        let mut left = weight.simd_gt(0.0).select(count, splat(simd, 0.0));
        loop {
            // Find the four texels round the probe.
            let (column, rightward) = texel_before(fma(self.span[0], along, self.centre[0]), level.size[0], clamp);
            let (row, upward) = texel_before(fma(self.span[1], along, self.centre[1]), level.size[1], clamp);
            let first = row * level.row_length + column + level.first;
            let texels = gather_quads(&pyramid.texels, first, level.row_length as usize);

            // Add them, each by its share.
            let weight = left.simd_gt(0.0).select(weight, splat(simd, 0.0));
            let upper = weight * upward;
            let lower = weight - upper;
            let shares =
                [fma(-lower, rightward, lower), lower * rightward, fma(-upper, rightward, upper), upper * rightward];
            sum = match pyramid.layer {
                Layer::Colour | Layer::Opacity => plus_texels(sum, Layer::Colour, &texels, &shares),
                Layer::Light => plus_texels(sum, Layer::Light, &texels, &shares),
                Layer::Slopes | Layer::ClampedSlopes => plus_texels(sum, Layer::Slopes, &texels, &shares),
            };

            along += spacing;
            left -= 1.0;
            if !left.simd_gt(0.0).any_true() {
                return sum;
            }
        }
    }
}

#[inline(always)]
fn plus_texels<S: Simd>(mut sum: V3<S>, layer: Layer, texels: &[U<S>; 4], shares: &[F<S>; 4]) -> V3<S> {
    for (&texels, &share) in texels.iter().zip(shares) {
        sum = layer.unpack_lanes(texels).mul_add(share, sum);
    }
    sum
}

/// Of `count` texels and their border, the last whose centre lies before a coordinate, and the share of the next.
#[inline(always)]
fn texel_before<S: Simd>(at: F<S>, count: f32, clamp: bool) -> (U<S>, F<S>) {
    let position = if clamp { fma(at, count, 0.5).max(1.0).min(count) } else { fma(at - at.floor(), count, 0.5) };
    (as_index(position), position - position.floor())
}
