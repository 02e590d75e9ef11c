//! The depth test, which keeps the nearest triangle at each sample.

use super::{Pair, Samples, Setups};
use crate::base::sampling::SamplePoints;
use crate::base::simd::*;
use crate::engine::trace::{Hits, winners_of_ties};
use crate::engine::world::{COINCIDENT, View, World};

/// One entry for each chunk of samples. Depth grows toward the viewer.
#[derive(Default)]
pub(super) struct DepthBuffer {
    pub hits: Vec<Hits>,
    depths: Vec<Lanes<f32>>,
    /// The depths of the camera's far and near planes.
    pub limits: [f32; 2],
    /// A depth times one plus this is just nearer than all that coincides with it. Its sign is that of the depths.
    pub margin: f32,
    /// It holds what the last picture left, which the first to draw must overwrite.
    is_stale: bool,
}

impl DepthBuffer {
    pub fn begin(&mut self, chunks: usize, view: &View) {
        self.hits.resize(chunks, Hits::NONE);
        self.depths.resize(chunks, Lanes::default());
        self.limits = view.raster_depths();
        self.margin = if view.is_parallel() { -COINCIDENT } else { COINCIDENT };
        self.is_stale = true;
    }

    /// Tests every chunk against the triangle of a plane. Planes come before all else, and in order, so they win no tie.
    #[inline(always)]
    pub fn draw_plane<S: Simd>(&mut self, simd: S, points: SamplePoints, setups: &Setups, slot: usize, instance: u32) {
        let plane = setups.at(simd, slot);
        let is_stale = std::mem::take(&mut self.is_stale);
        let [farthest, nearest] = self.limits;
        let just_nearer = 1.0 + self.margin;
        let primitive = U::splat(simd, setups.primitive(slot));
        for (chunk, (hits, stored)) in self.hits.iter_mut().zip(&mut self.depths).enumerate() {
            let (old, old_instance, old_primitive) = match is_stale {
                true => (splat(simd, farthest), U::splat(simd, Hits::NO_INSTANCE), primitive),
                false => (stored.load(simd), hits.instance.load(simd), hits.primitive.load(simd)),
            };
            let (x, y) = points.of(simd, chunk);
            let (covered, depth) = plane.cover(x, y);
            let wins = covered & depth.simd_gt(old * just_nearer) & depth.simd_le(nearest);
            *stored = wins.select(depth, old).into();
            hits.instance = wins.select(U::splat(simd, instance), old_instance).into();
            hits.primitive = wins.select(primitive, old_primitive).into();
        }
    }

    /// Empties the buffer, unless a plane has been drawn over it.
    #[inline(always)]
    pub fn end_planes(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.hits.fill(Hits::NONE);
            self.depths.fill(Lanes([self.limits[0]; LANES]));
        }
    }

    /// Tests each of `pairs`, whose triangles belong to one instance.
    #[simd]
    #[inline(never)]
    pub fn test<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        points: SamplePoints,
        setups: &Setups,
        pairs: &[u32],
        instance: u32,
    ) {
        let mut contest = self.contest(world, instance);
        for &pair in pairs {
            let (slot, chunk) = (Pair(pair).slot(), Pair(pair).chunk());
            let (x, y) = points.of(simd, chunk);
            let (covered, depth) = setups.at(simd, slot).cover(x, y);
            contest.enter(chunk, covered, depth, U::splat(simd, setups.primitive(slot)));
        }
    }

    #[inline(always)]
    pub fn contest<'a, 'w>(&'a mut self, world: &'a World<'w>, instance: u32) -> Contest<'a, 'w> {
        Contest {
            world,
            instance,
            depths: &mut self.depths[..self.hits.len()],
            hits: &mut self.hits,
            nearest: self.limits[1],
            just_nearer: 1.0 + self.margin,
            just_farther: 1.0 - self.margin,
        }
    }

    /// Whether all the samples in a block of cells already have something well before `depth`.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, simd: S, samples: &Samples, [left, right, top, bottom]: [u32; 4], depth: f32) -> bool {
        // Far more than the rounding of a box's depth, so that what is passed over could not have won.
        let depth = depth * (1.0 + 64.0 * self.margin);
        for row in top..bottom + 1 {
            for stored in &self.depths[samples.chunks_in(row, left, right)] {
                if !stored.load(simd).simd_gt(depth).all_true() {
                    return false;
                }
            }
        }
        true
    }
}

/// One instance against what a buffer holds.
pub(super) struct Contest<'a, 'w> {
    world: &'a World<'w>,
    instance: u32,
    hits: &'a mut [Hits],
    depths: &'a mut [Lanes<f32>],
    nearest: f32,
    just_nearer: f32,
    just_farther: f32,
}

impl Contest<'_, '_> {
    /// Tests a primitive at the samples of a chunk that it covers.
    #[inline(always)]
    pub fn enter<S: Simd>(&mut self, chunk: usize, covered: Mask<S>, depth: F<S>, primitive: U<S>) {
        // Compare its depth with what is there.
        let simd = depth.simd;
        let hits = &mut self.hits[chunk];
        let old = self.depths[chunk].load(simd);
        let contends = covered & depth.simd_le(self.nearest) & depth.simd_gt(old * self.just_farther);
        let mut wins = contends & depth.simd_gt(old * self.just_nearer);
        if (contends ^ wins).any_true() {
            wins |=
                mask(simd, winners_of_ties(simd, self.world, self.instance, primitive, hits, bits(contends ^ wins)));
        }

        // A whole store, unlike a masked one, can be forwarded to the next pair, which often has the same chunk.
        self.depths[chunk] = wins.select(depth, old).into();
        hits.instance = wins.select(U::splat(simd, self.instance), hits.instance.load(simd)).into();
        hits.primitive = wins.select(primitive, hits.primitive.load(simd)).into();
    }

    /// The lanes whose depths are not behind what their own samples hold. A sample is a chunk times sixteen, plus a lane.
    #[inline(always)]
    pub fn may_win<S: Simd>(&mut self, samples: U<S>, depths: F<S>) -> Mask<S> {
        depths.simd_gt(gather_floats(Lanes::flatten(self.depths), samples) * self.just_farther)
    }

    /// [`Self::enter`], at one sample. The depth is not before the near plane.
    #[inline(always)]
    pub fn enter_one<S: Simd>(&mut self, simd: S, sample: usize, depth: f32, primitive: u32) {
        let (chunk, lane) = (sample / LANES, sample % LANES);
        let old = &mut self.depths[chunk].0[lane];
        if depth > *old * self.just_nearer {
            *old = depth;
            self.hits[chunk].instance.0[lane] = self.instance;
            self.hits[chunk].primitive.0[lane] = primitive;
        } else if depth > *old * self.just_farther {
            self.enter(chunk, mask(simd, 1 << lane), splat(simd, depth), U::splat(simd, primitive));
        }
    }
}
