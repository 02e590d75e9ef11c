//! Finding the triangle of a unit square or a unit ball without a search, for rays that go every way. The few rays that
//! these cannot settle are left to the BVH.

use crate::assets::mesh::{Atlas, TriangleMesh};
use crate::base::simd::*;
use crate::engine::trace::{Hits, RayPacket, moller_trumbore};

pub(super) struct Found<S: Simd> {
    /// The lanes that meet a triangle, and those of which it is not known yet.
    pub met: u16,
    pub unsettled: u16,
    pub distance: F<S>,
    pub primitives: U<S>,
}

/// A ray that crosses the plane well within the edges, or well outside them, is settled by that.
#[inline(always)]
pub(super) fn on_square<S: Simd>(square: &TriangleMesh, rays: &RayPacket<S>, lanes: u16) -> Found<S> {
    let simd = rays.origin.x.simd;
    let distance = -rays.origin.z / rays.direction.z;
    let V3 { x, y, .. } = rays.at(distance);
    let reach = x.abs().max(y.abs()) - 1.0;
    let margin = fma(rays.origin.abs().largest(), 1e-5, 1e-4);
    let triangles = x.simd_gt(y).select(U::splat(simd, square.faces[0]), U::splat(simd, square.faces[1]));
    Found {
        met: lanes & bits(reach.simd_lt(-margin) & distance.simd_gt(0.0)),
        unsettled: lanes & !bits(reach.abs().simd_gt(margin)),
        distance,
        primitives: triangles | (!rays.direction.z.to_bits() & Hits::BACK),
    }
}

/// The true sphere says where to look. The mesh is convex, so a ray meets one front at most, and from within one back.
#[inline(always)]
pub(super) fn on_ball<S: Simd>(atlas: &Atlas, rays: &RayPacket<S>, lanes: u16) -> Found<S> {
    let simd = rays.origin.x.simd;

    // Find the cell where each ray enters the sphere, or from within leaves it.
    let per_square = splat(simd, 1.0) / rays.direction.length_squared();
    let nearest = -rays.origin.dot(rays.direction) * per_square;
    let half_chord = ((-rays.at(nearest).length_squared() + atlas.radius * atlas.radius).max(0.0) * per_square).sqrt();
    let is_outside = rays.origin.length_squared().simd_gt(1.0001);
    let cells = atlas.cells_toward(rays.at(is_outside.select(nearest - half_chord, nearest + half_chord)));
    let lanes = lanes & !bits(is_outside & nearest.simd_lt(0.0));

    // Test each ray against the triangles there.
    let mut distances = Lanes::<f32>::default();
    let mut primitives = Lanes::<u32>::default();
    let mut met = 0;
    for lane in each_lane(lanes) {
        // A point within the sphere may yet be outside the mesh.
        let ray = rays.only(lane);
        let is_outside = bits(is_outside) >> lane & 1 == 1;
        if !is_outside {
            let outward = RayPacket::from_eye(ray.origin);
            let exit = in_cell(atlas, atlas.cells_toward(ray.origin)[0], &outward, false);
            if !exit.is_some_and(|(reach, _)| reach > 1.0) {
                continue;
            }
        }
        if let Some((distance, triangle)) = in_cell(atlas, cells[lane], &ray, is_outside) {
            distances.0[lane] = distance;
            primitives.0[lane] = triangle | if is_outside { 0 } else { Hits::BACK };
            met |= 1 << lane;
        }
    }
    Found { met, unsettled: lanes & !met, distance: distances.load(simd), primitives: primitives.load(simd) }
}

/// The distance to the front or the back of a triangle near a cell, and its index. The ray is the same in all lanes.
#[inline(always)]
fn in_cell<S: Simd>(atlas: &Atlas, cell: u32, ray: &RayPacket<S>, at_front: bool) -> Option<(f32, u32)> {
    let simd = ray.origin.x.simd;
    for cluster in atlas.clusters_at(cell) {
        let crossing = moller_trumbore(ray, &V3::load_corners(simd, &cluster.corners));
        let faces = if at_front { crossing.approach.simd_lt(0.0) } else { crossing.approach.simd_gt(0.0) };
        let met = cluster.lanes & bits(crossing.inside & faces & crossing.distance.simd_gt(0.0));
        if met != 0 {
            return Some((crossing.distance[first_lane(met)], cluster.first + first_lane(met) as u32));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use super::*;
    use crate::assets::mesh::Solid;
    use crate::engine::prepared::{SolidLevel, unit_square};

    /// Holds what `find` settles to a search of every triangle, and gives the share of the rays that it settled.
    fn settled_share<S: Simd>(
        simd: S,
        mesh: &TriangleMesh,
        reach: f32,
        find: impl Fn(&RayPacket<S>) -> Found<S>,
    ) -> f32 {
        const RAYS: usize = 400;
        let mut random = fastrand::Rng::with_seed(5);
        let mut vector = || Vector3::from_fn(|_, _| 2.0 * random.f32() - 1.0);
        let mut settled = 0;
        for _ in 0..RAYS {
            let origin = vector().normalize() * reach;
            let ray = RayPacket::between(V3::splat(simd, origin), V3::splat(simd, vector() * 0.7));
            let mut nearest = None;
            for first in (0..mesh.triangle_count()).step_by(LANES) {
                let crossing = moller_trumbore(&ray, &mesh.cluster_corners(simd, first as u32));
                for lane in each_lane(
                    bits(crossing.inside & crossing.distance.simd_gt(0.0)) & first_lanes(mesh.triangle_count() - first),
                ) {
                    let side = if crossing.approach[lane] < 0.0 { 0 } else { Hits::BACK };
                    if nearest.is_none_or(|(distance, _)| crossing.distance[lane] < distance) {
                        nearest = Some((crossing.distance[lane], (first + lane) as u32 | side));
                    }
                }
            }
            let found = find(&ray);
            if found.unsettled == 0 {
                settled += 1;
                assert_eq!((found.met != 0).then(|| (found.distance[0], found.primitives[0])), nearest);
            }
        }
        settled as f32 / RAYS as f32
    }

    #[test]
    fn they_find_the_triangle_that_a_full_search_does() {
        let ball = SolidLevel::all(Solid::Sphere).nth(4).unwrap().mesh();
        let atlas = ball.round.as_ref().unwrap().atlas(ball);
        dispatch!(Level::best(), simd => {
            assert!(settled_share(simd, unit_square(), 3.0, |ray| on_square(unit_square(), ray, 1)) > 0.99);
            // From afar, from between the mesh and the sphere, and from within.
            for (reach, least) in [(4.0, 0.9), (0.995, 0.1), (0.5, 0.9)] {
                assert!(settled_share(simd, ball, reach, |ray| on_ball(atlas, ray, 1)) > least);
            }
        });
    }
}
