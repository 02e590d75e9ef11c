//! Finding the triangles that rays meet.

use super::{Hits, Pending, Rays, Walk, moller_trumbore};
use crate::mesh::{Corners, Geometry, Row, Solid};
use crate::simd::*;
use crate::world::{COINCIDENT, Caster, World};

/// Which triangles a search looks for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quarry {
    /// The nearest that the camera can see.
    Visible,
    Nearest,
    /// The nearest of the instances that let some light through.
    Translucent,
    /// Any: a ray retires at its first hit.
    Any,
}

/// Rays to follow.
#[derive(Clone, Copy)]
pub(crate) struct Query<S: Simd> {
    pub rays: Rays<S>,
    pub lanes: u16,
    /// An instance that each ray has just left and cannot meet again.
    pub skip: U<S>,
    pub limit: f32,
}

impl<S: Simd> Query<S> {
    #[inline(always)]
    pub fn new(rays: Rays<S>, lanes: u16) -> Self {
        Self { rays, lanes, skip: U::splat(rays.origin.x.simd, Hits::NO_INSTANCE), limit: f32::INFINITY }
    }
}

/// The first triangle along each ray. `stack` is spare memory.
#[simd]
#[inline(never)]
pub(crate) fn nearest_hits<S: Simd>(
    simd: S,
    world: &World,
    query: &Query<S>,
    quarry: Quarry,
    stack: &mut Vec<Pending>,
) -> Hits {
    let (mut search, mut query) = (Search::new(simd, query.limit, quarry), query);
    let from_near_plane;
    if let Some([near, far]) = world.view.depths.filter(|_| quarry == Quarry::Visible) {
        let Rays { origin, direction } = query.rays;
        let per_depth = splat(simd, 1.0) / direction.dot(V3::splat(simd, world.view.forward.cast::<f32>()));
        let rays = Rays { origin: direction.mul_add(per_depth * near, origin), direction };
        from_near_plane = Query { rays, ..*query };
        (query, search.distance) = (&from_near_plane, per_depth * (far - near));
    }
    for plane in world.planes.iter().filter(|plane| quarry != Quarry::Visible || !plane.unseen) {
        search.enter(simd, world, plane.instance, query, query.lanes, stack);
    }
    let walk = Walk::new(&world.tree, &query.rays, query.lanes, stack);
    while let Some(leaf) = walk.next_leaf(search.distance, stack) {
        search.enter(simd, world, world.instance_at(leaf.first) as u32, query, leaf.rays, stack);
    }
    Hits { instance: search.instance.into(), triangle: search.triangle.into() }
}

/// The best hits so far.
pub(crate) struct Search<S: Simd> {
    /// Negative for a ray that has retired.
    pub distance: F<S>,
    instance: U<S>,
    triangle: U<S>,
    quarry: Quarry,
}

/// One instance's triangles, and the rays in its space.
struct Visit<'a, S: Simd> {
    rays: Rays<S>,
    geometry: &'a Geometry,
    instance: u32,
    fronts_only: bool,
}

impl<S: Simd> Search<S> {
    #[inline(always)]
    pub fn new(simd: S, limit: f32, quarry: Quarry) -> Self {
        Self {
            distance: splat(simd, limit),
            instance: U::splat(simd, Hits::NO_INSTANCE),
            triangle: U::splat(simd, 0),
            quarry,
        }
    }

    /// Searches one instance with some of the rays.
    #[simd]
    #[inline(never)]
    pub fn enter(
        &mut self,
        simd: S,
        world: &World,
        index: u32,
        query: &Query<S>,
        lanes: u16,
        stack: &mut Vec<Pending>,
    ) {
        let (instance, mut lanes) = (&world.instances[index as usize], lanes & bits(query.skip.simd_ne(index)));
        if lanes == 0 || (self.quarry == Quarry::Translucent && instance.caster != Caster::Translucent) {
            return;
        }
        let (mesh, rays) = (&*instance.mesh, query.rays.transformed(&instance.object_from_render));
        let fronts_only = instance.fronts_only && self.quarry == Quarry::Visible;
        let visit = Visit { rays, geometry: &mesh.geometry, instance: index, fronts_only };
        if mesh.geometry.triangles.len() <= 2 {
            return self.meet_each_triangle(&visit, 0..mesh.geometry.triangles.len() as u32, lanes);
        }
        if instance.round().is_some_and(|round| round.solid == Solid::Sphere) {
            // Half the rays through a ball's box miss the ball, and with it all the triangles within.
            lanes &= bits(
                rays.origin.cross(rays.direction).length_squared().simd_le(rays.direction.length_squared() * 1.01),
            );
        }
        let walk = Walk::new(&mesh.tree, &rays, lanes, stack);
        while let Some(leaf) = walk.next_leaf(self.distance, stack) {
            // The gather costs about as much as two tests.
            if leaf.rays.count_ones() + 2 < u32::from(leaf.count) {
                self.meet_each_ray(&visit, &leaf);
            } else {
                self.meet_each_triangle(&visit, leaf.first..leaf.first + u32::from(leaf.count), leaf.rays);
            }
        }
    }

    /// What a hit on `instance` has to beat. Of two surfaces that coincide, the earlier instance wins.
    #[inline(always)]
    fn limits(&self, instance: u32) -> F<S> {
        let (simd, later) =
            (self.distance.simd, self.instance.simd_gt(instance) & self.instance.simd_ne(Hits::NO_INSTANCE));
        self.distance * later.select(splat(simd, 1.0 + COINCIDENT), splat(simd, 1.0 - COINCIDENT))
    }

    #[inline(always)]
    fn record(&mut self, rays: Mask<S>, distance: F<S>, instance: u32, triangle: u32) {
        let simd = distance.simd;
        self.distance =
            rays.select(if self.quarry == Quarry::Any { splat(simd, -1.0) } else { distance }, self.distance);
        self.instance = rays.select(U::splat(simd, instance), self.instance);
        self.triangle = rays.select(U::splat(simd, triangle), self.triangle);
    }

    /// All the rays against one triangle at a time.
    #[inline(always)]
    fn meet_each_triangle(&mut self, visit: &Visit<S>, triangles: std::ops::Range<u32>, lanes: u16) {
        let simd = self.distance.simd;
        for triangle in triangles {
            let corners = corners_of(simd, &visit.geometry.positions, &visit.geometry.triangles[triangle as usize]);
            let (met, distance) = meet(&visit.rays, &corners, self.limits(visit.instance), visit.fronts_only);
            self.record(met & mask(simd, lanes), distance, visit.instance, triangle);
        }
    }

    /// All the triangles of a cluster against one ray at a time.
    #[inline(always)]
    fn meet_each_ray(&mut self, visit: &Visit<S>, leaf: &Pending) {
        let (simd, limits) = (self.distance.simd, self.limits(visit.instance));
        let indices = gather_columns(&visit.geometry.triangles, lane_numbers(simd) + leaf.first);
        let corners = gather_corners(&visit.geometry.positions, &indices);
        for ray in each_lane(leaf.rays) {
            let (origin, direction) =
                (V3::splat(simd, visit.rays.origin.lane(ray)), V3::splat(simd, visit.rays.direction.lane(ray)));
            // The lanes past the cluster's end hold the mesh's next triangles, or copies of its last: all are real.
            let (met, distances) =
                meet(&Rays { origin, direction }, &corners, splat(simd, limits[ray]), visit.fronts_only);
            if met.any_true() {
                let nearest = met.select(distances, splat(simd, f32::MAX)).reduce_min();
                let triangle = leaf.first + first_lane(bits(met & distances.simd_eq(nearest))) as u32;
                self.record(mask(simd, 1 << ray), splat(simd, nearest), visit.instance, triangle);
            }
        }
    }
}

#[inline(always)]
fn meet<S: Simd>(rays: &Rays<S>, corners: &[V3<S>; 3], limit: F<S>, fronts_only: bool) -> (Mask<S>, F<S>) {
    let crossing = moller_trumbore(rays, corners);
    let met = crossing.inside & crossing.distance.simd_gt(0.0) & crossing.distance.simd_lt(limit);
    (if fronts_only { met & crossing.approach.simd_lt(0.0) } else { met }, crossing.distance)
}

/// One triangle's corners in every lane.
#[inline(always)]
fn corners_of<S: Simd>(simd: S, rows: &[Row], corners: &Corners) -> [V3<S>; 3] {
    let (a, b, c) = (rows[corners[0] as usize], rows[corners[1] as usize], rows[corners[2] as usize]);
    [V3::splat(simd, [a[0], a[1], a[2]]), V3::splat(simd, [b[0], b[1], b[2]]), V3::splat(simd, [c[0], c[1], c[2]])]
}
