//! Which of the triangles that rays cross count as hits.

use crate::assets::mesh::TriangleMesh;
use crate::base::simd::*;
use crate::engine::trace::RayPacket;
use crate::engine::trace::triangle::Crossing;
use crate::engine::world::{COINCIDENT, World};

/// One instance's triangles, and the rays in its space.
pub(super) struct Visit<'a, 'w, S: Simd> {
    pub world: &'a World<'w>,
    pub rays: &'a RayPacket<S>,
    pub mesh: &'a TriangleMesh,
    pub instance: u32,
    /// The rays that pass through the backs of triangles.
    pub fronts_only: u16,
    /// How far along the rays the eye or the light is, if a face that it lies on is to hide nothing.
    pub viewpoint: Option<f32>,
}

impl<S: Simd> Visit<'_, '_, S> {
    /// Those of `lanes` whose crossing counts as a hit, and is not beyond `limit`.
    #[inline(always)]
    pub fn met(
        &self,
        rays: &RayPacket<S>,
        corners: &[V3<S>; 3],
        crossing: &Crossing<S>,
        limit: F<S>,
        lanes: u16,
    ) -> u16 {
        let in_range = crossing.distance.simd_gt(0.0) & crossing.distance.simd_lt(limit * (1.0 + COINCIDENT));
        let met = lanes & bits(crossing.inside & in_range);
        match self.viewpoint {
            Some(viewpoint) if met != 0 => met & !bits(lies_on_face(viewpoint, rays, corners, crossing)),
            _ => met,
        }
    }
}

/// `lanes`, less those of `fronts_only` that come to a triangle from behind.
#[inline(always)]
pub(super) fn facing<S: Simd>(lanes: u16, fronts_only: u16, crossing: &Crossing<S>) -> u16 {
    if fronts_only == 0 { lanes } else { lanes & (!fronts_only | bits(crossing.approach.simd_lt(0.0))) }
}

/// Where the point at the distance `viewpoint` lies on the triangle, so that only rounding makes the ray cross it.
#[inline(always)]
fn lies_on_face<S: Simd>(
    viewpoint: f32,
    rays: &RayPacket<S>,
    corners @ [a, b, c]: &[V3<S>; 3],
    crossing: &Crossing<S>,
) -> Mask<S> {
    const ROUNDING: f32 = 1e-6;
    let point = rays.at(splat(crossing.distance.simd, viewpoint));
    let gap = (crossing.distance - viewpoint).abs();
    let magnitude = V3::magnitude_of(corners) + rays.origin.abs().max(point.abs()).largest();
    let is_in_plane = (gap * crossing.approach.abs()).simd_le(crossing.normal.length() * magnitude * ROUNDING);
    let size = V3::magnitude_of(&[*a - point, *b - point, *c - point]);
    is_in_plane & (gap * rays.direction.abs().largest() * 8.0).simd_lt(size)
}
