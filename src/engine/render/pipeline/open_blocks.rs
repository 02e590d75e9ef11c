//! Blocks of 16 by 16 pixels that show one facet in the open, as most of a floor or a wall does.
//!
//! A block's four corners bound its points, and so its shadows. Where nothing can be in the way of any light, it goes
//! straight from its rays to their radiance, with no surfaces stored in between.

use crate::base::film::RadianceBuffer;
use crate::base::simd::*;
use crate::engine::raster::Samples;
use crate::engine::shade::FlatBlock;
use crate::engine::shadow::{BLOCK, GROUP, GroupBounds, clear_blocks};
use crate::engine::trace::{CameraRays, Facet, GBuffer, Hits};
use crate::engine::world::World;

/// The pixels of a tile, and what their rays from the eye hit.
#[derive(Clone, Copy)]
pub(super) struct Seen<'a, 'w> {
    pub world: &'a World<'w>,
    pub rays: &'a CameraRays<'a>,
    pub lattice: &'a Samples,
    pub hits: &'a [Hits],
}

#[derive(Default)]
pub(super) struct OpenBlocks {
    /// The packets that have been shaded, and the others, each in the order that they were given in.
    pub shaded: Vec<u32>,
    pub rest: Vec<u32>,
    nodes: Vec<u32>,
}

impl OpenBlocks {
    /// Whether a world may have any.
    pub fn may_be_in(world: &World) -> bool {
        let is_parted = || world.planes.iter().any(|plane| world.lights.iter().any(|light| plane.may_hide(light)));
        !world.style.blends_light
            && !world.style.physical
            && (!world.style.shadows || (!world.planes.is_empty() && !is_parted()))
    }

    #[simd]
    #[inline(never)]
    pub fn shade<S: Simd>(
        &mut self,
        simd: S,
        seen: &Seen,
        order: &[u32],
        gbuffer: &mut GBuffer,
        radiance: &mut RadianceBuffer,
    ) {
        let world = seen.world;
        self.shaded.clear();
        self.rest.clear();
        for group in order.chunks(GROUP) {
            // Bound the blocks that lie on one facet.
            let mut facets = [None; LANES];
            let mut bounds = GroupBounds::default();
            for (lane, packets) in group.chunks_exact(BLOCK).enumerate() {
                let Some(facet) = seen.facet_of(simd, packets, gbuffer) else { continue };
                if seen.bound(simd, &facet, packets, lane, &mut bounds) {
                    facets[lane] = Some(facet);
                }
            }

            // Keep those that every light reaches in full.
            for light in world.lights.iter().filter(|_| world.style.shadows) {
                if bounds.filled != 0 {
                    bounds.filled = clear_blocks(simd, world, light, &bounds, &mut self.nodes);
                }
            }

            for (lane, packets) in group.chunks(BLOCK).enumerate() {
                let Some(facet) = facets[lane].filter(|_| bounds.filled >> lane & 1 != 0) else {
                    self.rest.extend_from_slice(packets);
                    continue;
                };
                let [centre, [x, y, z]] = bounds.block(lane);
                let block = FlatBlock { facet, packets, centre, radius: (x * x + y * y + z * z).sqrt() };
                block.shade(simd, world, seen.rays, &seen.hits[packets[0] as usize], radiance);
                self.shaded.extend_from_slice(packets);
            }
        }
    }
}

impl Seen<'_, '_> {
    /// The one facet under sixteen packets, if they form a square and it may lie in the open.
    #[inline(always)]
    fn facet_of<S: Simd>(&self, simd: S, packets: &[u32], gbuffer: &mut GBuffer) -> Option<Facet> {
        // Anything but a plane would be in the way of its own block's ball.
        let first = &self.hits[packets[0] as usize];
        let first_plane = self.world.planes.first().map_or(Hits::NO_INSTANCE, |plane| plane.instance);
        (!self.world.style.shadows || first.instance.0[0] >= first_plane).then_some(())?;
        let facet = gbuffer.facet_under(simd, self.world, self.hits, packets)?;
        let next_row = self.lattice.chunk_at(0, 1) as u32;
        let square = (lane_numbers(simd) >> 2) * next_row + (lane_numbers(simd) & 3) + packets[0];
        let is_square = U::from_slice(simd, packets).simd_eq(square).all_true();
        (is_square && FlatBlock::suits(simd, self.world, &facet, first)).then_some(facet)
    }

    /// Fills a lane of `bounds` with the box round a block, unless a corner only grazes the facet.
    #[inline(always)]
    fn bound<S: Simd>(&self, simd: S, facet: &Facet, packets: &[u32], lane: usize, bounds: &mut GroupBounds) -> bool {
        // As shares of the box's size and of its distance: more than points are lifted off the facet, and rounded.
        const SLACK: f32 = 0.01;
        const LIFT: f32 = 1e-5;
        const LAST: u32 = BLOCK as u32 - 1;
        let (left, top) = self.rays.points.of(simd, packets[0] as usize);
        let x = as_float((lane_numbers(simd) & 1) * LAST) + left[0];
        let y = as_float((lane_numbers(simd) >> 1 & 1) * LAST) + top[0];
        let corners = facet.seen_along(self.rays.corners.through(x, y));
        if !corners.distance.simd_gt(0.0).all_true() {
            return false;
        }
        let lift = LIFT * corners.point.abs().largest().reduce_max();
        for (axis, values) in [corners.point.x, corners.point.y, corners.point.z].into_iter().enumerate() {
            let (low, high) = (values.reduce_min(), values.reduce_max());
            bounds.centre[axis].0[lane] = (low + high) / 2.0;
            bounds.half_size[axis].0[lane] = (high - low) * (0.5 + SLACK) + lift;
        }
        bounds.filled |= 1 << lane;
        true
    }
}
