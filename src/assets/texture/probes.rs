//! Anisotropic filtering: a row of bilinear probes along a footprint's long axis (McCormack et al. 1999), in the level
//! whose texels are about as large as the footprint is wide.

use super::pyramid::{MipLevel, Pyramid};
use super::{Addressing, Footprint, Layer, Wrap};
use crate::base::simd::*;

/// A footprint that is longer than this many times its width is blurred to fit.
const MOST_PROBES: f32 = 8.0;

/// The share of the way from one level to the next in which both are read. As on graphics cards, it is the middle only.
const BLEND_ZONE: f32 = 0.3;

/// Adds the mean over each footprint, in each of some pyramids of one size, to its sum. The sums are then to be
/// [scaled](Pyramid::scaled). A lane's result does not depend on the other lanes.
#[inline(always)]
pub(super) fn filter<S: Simd>(
    pyramids: &[&Pyramid],
    footprint: &Footprint<S>,
    addressing: Addressing,
    lanes: u16,
    sums: &mut [V3<S>],
) {
    let simd = footprint.mixed.simd;
    let line = ProbeLine::new(simd, pyramids[0], footprint);
    line.send_probes(simd, pyramids[0], addressing, lanes, &mut Totals { pyramids, sums });
}

/// Sixteen bilinear reads in one level.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    /// The lower left of the four texels, and the shares of those to its right and above it.
    first: Lanes<u32>,
    rightward: Lanes<f32>,
    upward: Lanes<f32>,
    weight: Lanes<f32>,
}

impl Probe {
    /// The texels of the packet's corners.
    #[inline(always)]
    pub fn prefetch(&self, pyramid: &Pyramid) {
        [0, 3, 12, 15].into_iter().for_each(|lane| prefetch(&pyramid.texels, self.first.0[lane] as usize));
    }

    /// Adds the four texels to `sum`, each by its share.
    #[inline(always)]
    pub fn add_to<S: Simd>(&self, sum: V3<S>, pyramid: &Pyramid, row_length: u32) -> V3<S> {
        let simd = sum.x.simd;
        let texels = gather_quads(&pyramid.texels, self.first.load(simd), row_length as usize);
        let shares = bilinear_shares(self.rightward.load(simd), self.upward.load(simd), self.weight.load(simd));
        match pyramid.layer {
            Layer::Colour | Layer::Opacity => plus_texels(sum, Layer::Colour, &texels, &shares),
            Layer::Light => plus_texels(sum, Layer::Light, &texels, &shares),
            Layer::Slopes | Layer::ClampedSlopes => plus_texels(sum, Layer::Slopes, &texels, &shares),
        }
    }
}

/// Takes probes, each with the length of its level's rows.
pub(super) trait ProbeSink {
    fn take(&mut self, probe: Probe, row_length: u32);
}

/// Reads each probe at once.
struct Totals<'a, S: Simd> {
    pyramids: &'a [&'a Pyramid],
    sums: &'a mut [V3<S>],
}

impl<S: Simd> ProbeSink for Totals<'_, S> {
    #[inline(always)]
    fn take(&mut self, probe: Probe, row_length: u32) {
        for (sum, pyramid) in self.sums.iter_mut().zip(self.pyramids) {
            *sum = probe.add_to(*sum, pyramid, row_length);
        }
    }
}

/// The long axes of sixteen footprints.
#[derive(Clone, Copy, Default)]
pub(super) struct ProbeLine {
    /// In texture coordinates: the middle, and the way from end to end.
    centre: [Lanes<f32>; 2],
    span: [Lanes<f32>; 2],
    /// In the texels of the full size.
    length: Lanes<f32>,
    /// Its fraction is the share of the next coarser one.
    level: Lanes<f32>,
}

impl ProbeLine {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, pyramid: &Pyramid, footprint: &Footprint<S>) -> Self {
        let [width, height] = pyramid.size();
        let axes = footprint.axes([width, height]);
        let length = rough_sqrt(axes.long_squared);

        // A float's bits are nearly its logarithm.
        let probe_area = axes.short_squared.max(axes.long_squared * MOST_PROBES.powi(-2)).max(1.0);
        let octaves = as_float(probe_area.to_bits() - 1f32.to_bits()) * (0.5 / (1 << 23) as f32);
        let coarser_share = saturated(fma(octaves - octaves.floor(), 1.0 / BLEND_ZONE, 0.5 - 0.5 / BLEND_ZONE));

        let [u, v] = footprint.centre;
        let [across, up] = axes.direction;
        Self {
            centre: [
                u.is_finite().select(u, splat(simd, 0.0)).into(),
                v.is_finite().select(v, splat(simd, 0.0)).into(),
            ],
            span: [(across * (length * width.recip())).into(), (up * (length * height.recip())).into()],
            length: length.into(),
            level: (octaves.floor() + coarser_share).min(pyramid.levels.len() as f32 - 1.0).into(),
        }
    }

    /// Sends the probes of `lanes`, from the finest level that any of them reads to the coarsest.
    #[inline(always)]
    pub fn send_probes<S: Simd>(
        &self,
        simd: S,
        pyramid: &Pyramid,
        addressing: Addressing,
        lanes: u16,
        sink: &mut impl ProbeSink,
    ) {
        let levels = self.level.load(simd);
        let mut waiting = mask(simd, lanes);
        let mut index = waiting.select(levels, splat(simd, f32::MAX)).reduce_min() as usize;
        while let Some(level) = pyramid.levels.get(index) {
            let weight = waiting.select(-(levels - index as f32).abs() + 1.0, splat(simd, 0.0)).max(0.0);
            self.send_row(level, weight, addressing, sink);
            waiting &= levels.simd_gt(index as f32);
            index = if waiting.any_true() { index + 1 } else { usize::MAX };
        }
    }

    /// Sends probes that lie about a texel of one level apart, and whose weights add up to `weight`.
    #[inline(always)]
    fn send_row<S: Simd>(&self, level: &MipLevel, weight: F<S>, addressing: Addressing, sink: &mut impl ProbeSink) {
        let simd = weight.simd;
        let count = (self.length.load(simd) * level.scale).round_ties_even().max(1.0).min(MOST_PROBES);
        let spacing = splat(simd, 1.0) / count;
        let count = weight.simd_gt(0.0).select(count, splat(simd, 0.0));
        let weight = weight * spacing;
        let mut sent = 0.0;
        while count.simd_gt(sent).any_true() {
            let along = fma(spacing, sent + 0.5, -0.5);
            let u = fma(self.span[0].load(simd), along, self.centre[0].load(simd));
            let v = fma(self.span[1].load(simd), along, self.centre[1].load(simd));
            let (column, mut rightward) = texel_before(u, level.size[0], addressing.wraps[0]);
            let (row, mut upward) = texel_before(v, level.size[1], addressing.wraps[1]);
            if addressing.is_nearest {
                let is_magnified = self.length.load(simd).simd_le(1.0);
                rightward = is_magnified.select(rightward.round_ties_even(), rightward);
                upward = is_magnified.select(upward.round_ties_even(), upward);
            }
            let probe = Probe {
                first: (row * level.row_length + column + level.first).into(),
                rightward: rightward.into(),
                upward: upward.into(),
                weight: count.simd_gt(sent).select(weight, splat(simd, 0.0)).into(),
            };
            sink.take(probe, level.row_length);
            sent += 1.0;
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
fn texel_before<S: Simd>(mut at: F<S>, count: f32, wrap: Wrap) -> (U<S>, F<S>) {
    if wrap == Wrap::Mirror {
        at = fma((at * 0.5).round_ties_even(), -2.0, at).abs();
    }
    let position =
        if wrap == Wrap::Repeat { fma(at - at.floor(), count, 0.5) } else { fma(at, count, 0.5).max(1.0).min(count) };
    (as_index(position), position - position.floor())
}
