//! The depth test, which keeps the nearest triangle at each sample.

use super::{Pair, Points, Setups};
use crate::simd::*;
use crate::trace::Hits;
use crate::world::COINCIDENT;

/// One entry for each chunk of samples.
#[derive(Default)]
pub(super) struct DepthBuffer {
    pub hits: Vec<Hits>,
    /// What a later triangle has to exceed: a little more than 1 / distance.
    depths: Vec<Lanes<f32>>,
    /// The depths of the camera's far and near planes.
    limits: [f32; 2],
    /// It holds what the last picture left, which the first to draw must overwrite.
    stale: bool,
}

impl DepthBuffer {
    pub fn begin(&mut self, chunks: usize, limits: [f32; 2]) {
        self.hits.resize(chunks, Hits::NONE);
        self.depths.resize(chunks, Lanes::default());
        (self.limits, self.stale) = (limits, true);
    }

    /// Tests every chunk against the triangle of a plane. Planes come before all else.
    #[inline(always)]
    pub fn draw_plane<S: Simd>(&mut self, simd: S, points: Points, (setups, slot): (&Setups, usize), instance: u32) {
        let (plane, stale) = (setups.at(simd, slot), std::mem::take(&mut self.stale));
        let (farthest, nothing) = (splat(simd, self.limits[0]), U::splat(simd, Hits::NO_INSTANCE));
        let (all_hits, depths) = (&mut self.hits[..], &mut self.depths[..]);
        for chunk in 0..all_hits.len().min(depths.len()) {
            let ((x, y), hits, stored) = (points.of(simd, chunk), &mut all_hits[chunk], &mut depths[chunk]);
            let (old, owner) = if stale { (farthest, nothing) } else { (stored.load(simd), hits.instance.load(simd)) };
            let (covered, depth) = plane.cover(x, y);
            // Set back, so that what lies on a plane shows.
            let depth = depth * (1.0 - 2.0 * COINCIDENT);
            let nearer = covered & depth.simd_gt(old);
            *stored = nearer.select(depth * (1.0 + COINCIDENT), old).into();
            *hits = Hits { instance: nearer.select(U::splat(simd, instance), owner).into(), ..Hits::NONE };
        }
    }

    /// Empties the buffer, unless a plane has been drawn over it.
    #[inline(always)]
    pub fn end_planes(&mut self) {
        if std::mem::take(&mut self.stale) {
            self.hits.fill(Hits::NONE);
            self.depths.fill(Lanes([self.limits[0]; LANES]));
        }
    }

    #[simd]
    #[inline(never)]
    pub fn test<S: Simd>(&mut self, simd: S, points: Points, setups: &Setups, pairs: &[u32], instance: u32) {
        let (instance, nearest) = (U::splat(simd, instance), splat(simd, self.limits[1]));
        let all_hits = &mut self.hits[..];
        let depths = &mut self.depths[..all_hits.len()];
        for &pair in pairs {
            let (slot, chunk) = (Pair(pair).slot(), Pair(pair).chunk());
            let (x, y) = points.of(simd, chunk);
            let (covered, depth) = setups.at(simd, slot).cover(x, y);
            let covered = covered & depth.simd_le(nearest);
            let (hits, old) = (&mut all_hits[chunk], depths[chunk].load(simd));
            let nearer = covered & depth.simd_gt(old);
            // A whole store, unlike a masked one, can be forwarded to the next pair, which often has the same chunk.
            depths[chunk] = covered.select(depth * (1.0 + COINCIDENT), splat(simd, 0.0)).max(old).into();
            hits.instance = nearer.select(instance, hits.instance.load(simd)).into();
            hits.triangle = nearer.select(U::splat(simd, setups.triangle(slot)), hits.triangle.load(simd)).into();
        }
    }
}
