//! The visible points that shadows may fall on, and the boxes round them.

use std::ops::Range;

use crate::base::simd::*;
use crate::engine::trace::{Hits, SurfacePacket};

/// The number of packets that are bounded together.
pub(crate) const BLOCK: usize = 16;

/// The packets in sixteen blocks, which are culled together.
pub(crate) const GROUP: usize = BLOCK * LANES;

/// Packets of visible points, listed so that every run of [`BLOCK`] lies close together in the picture.
#[derive(Clone, Copy)]
pub(crate) struct Receivers<'a> {
    pub surfaces: &'a [SurfacePacket],
    /// The lanes of each packet that see anything.
    pub seen: &'a [u16],
    /// What each packet hit is at its entry of `order`.
    pub hits: &'a [Hits],
    pub order: &'a [u32],
}

impl Receivers<'_> {
    /// The packets of one block.
    #[inline(always)]
    pub(super) fn block(&self, block: usize) -> Range<usize> {
        block * BLOCK..self.seen.len().min((block + 1) * BLOCK)
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> usize {
        self.seen.len().div_ceil(BLOCK)
    }

    #[inline(always)]
    pub(super) fn hits_of(&self, packet: usize) -> &Hits {
        &self.hits[self.order[packet] as usize]
    }

    #[inline(always)]
    pub(super) fn points<S: Simd>(&self, simd: S, packet: usize) -> V3<S> {
        V3::load(simd, &self.surfaces[packet].point)
    }
}

/// The boxes round the blocks of one group.
#[derive(Default)]
pub(crate) struct GroupBounds {
    pub centre: [Lanes<f32>; 3],
    pub half_size: [Lanes<f32>; 3],
    /// The blocks that hold any point.
    pub filled: u16,
}

impl GroupBounds {
    /// The centre and the half size of one block.
    #[inline(always)]
    pub fn block(&self, lane: usize) -> [[f32; 3]; 2] {
        [Lanes::lane_of(&self.centre, lane), Lanes::lane_of(&self.half_size, lane)]
    }
}

/// With `has_bulges`, the boxes also hold wherever shadow rays may be lifted to.
#[simd]
#[inline(never)]
pub(super) fn bound_blocks<S: Simd>(simd: S, receivers: Receivers, has_bulges: bool, groups: &mut Vec<GroupBounds>) {
    const PADDING: f32 = 4.0 * f32::EPSILON;
    for first_block in (0..receivers.blocks()).step_by(LANES) {
        // Bound each block, lane by lane.
        let mut lows = [[splat(simd, f32::MAX); LANES]; 3];
        let mut highs = [[splat(simd, f32::MIN); LANES]; 3];
        let mut bulges = [splat(simd, 0.0); LANES];
        for (lane, block) in (first_block..receivers.blocks()).take(LANES).enumerate() {
            let mut low = V3::splat(simd, [f32::MAX; 3]);
            let mut high = V3::splat(simd, [f32::MIN; 3]);
            for packet in receivers.block(block) {
                let point = receivers.points(simd, packet);
                if receivers.seen[packet] == u16::MAX {
                    (low, high) = (low.min(point), high.max(point));
                } else {
                    let seen = mask(simd, receivers.seen[packet]);
                    (low, high) = (low.min(point).or(seen, low), high.max(point).or(seen, high));
                }
            }
            (lows[0][lane], lows[1][lane], lows[2][lane]) = (low.x, low.y, low.z);
            (highs[0][lane], highs[1][lane], highs[2][lane]) = (high.x, high.y, high.z);
            for packet in receivers.block(block).filter(|_| has_bulges) {
                let bulge = receivers.surfaces[packet].bulge.load(simd);
                bulges[lane] = mask(simd, receivers.seen[packet]).select(bulges[lane].max(bulge), bulges[lane]);
            }
        }

        // Fold each block's lanes into one.
        let low = V3::new(least_of_each(&lows[0]), least_of_each(&lows[1]), least_of_each(&lows[2]));
        let high = V3::new(greatest_of_each(&highs[0]), greatest_of_each(&highs[1]), greatest_of_each(&highs[2]));
        let bulge = if has_bulges { greatest_of_each(&bulges) } else { splat(simd, 0.0) };
        let filled = low.x.simd_le(high.x);
        let (low, high) = (low.or(filled, V3::zero(simd)), high.or(filled, V3::zero(simd)));
        let padding = (low.abs() + high.abs()).mul_add(splat(simd, PADDING), V3::grey(bulge));
        groups.push(GroupBounds {
            centre: ((low + high) * splat(simd, 0.5)).stored(),
            half_size: (high - low).mul_add(splat(simd, 0.5), padding).stored(),
            filled: bits(filled),
        });
    }
}
