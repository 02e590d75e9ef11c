//! Searching one instance, and keeping the best hit of each ray.

use super::short_cuts::{on_ball, on_square};
use super::slabs::{inverse_of, slab_test};
use super::visit::{Visit, facing};
use super::{StackEntry, Traversal, winners_of_ties};
use crate::assets::mesh::{Solid, TriangleMesh};
use crate::base::simd::*;
use crate::engine::trace::triangle::Crossing;
use crate::engine::trace::{Hits, RayKind, RayQuery, moller_trumbore};
use crate::engine::world::{COINCIDENT, Form, World};

/// The best hits so far.
pub(crate) struct Intersector<S: Simd> {
    /// Negative for a ray that has retired.
    pub distance: F<S>,
    pub(super) hits: Hits,
    kind: RayKind,
}

impl<S: Simd> Intersector<S> {
    #[inline(always)]
    pub fn new(simd: S, limit: f32, kind: RayKind) -> Self {
        Self { distance: splat(simd, limit), hits: Hits::NONE, kind }
    }

    /// Meets an instance that is a square, as walls often are. Returns the lanes that have yet to search it.
    #[inline(always)]
    pub(super) fn settle_square(&mut self, world: &World, id: u32, query: &RayQuery<S>, lanes: u16) -> u16 {
        let instance = world.instance(id);
        let lanes = lanes & query.may_meet(id);
        if lanes == 0
            || instance.form != Form::Flat
            || instance.item.is_one_sided
            || instance.roots != instance.mesh.bvh.nodes[0].children
        {
            return lanes;
        }
        let found = on_square(&instance.mesh, &query.rays.transformed(&instance.object_from_render), lanes);
        self.record(world, id, found.met, found.distance, found.primitives);
        found.unsettled
    }

    /// Searches one instance with some of the rays.
    #[simd]
    #[inline(never)]
    pub fn enter(
        &mut self,
        simd: S,
        world: &World,
        id: u32,
        query: &RayQuery<S>,
        lanes: u16,
        stack: &mut Vec<StackEntry>,
    ) {
        let instance = world.instance(id);
        let from_eye = if self.kind == RayKind::Camera { u16::MAX } else { query.from_eye };
        let mut lanes = lanes & query.may_meet(id) & if instance.item.is_marks() { from_eye } else { u16::MAX };
        let (roots, viewpoint) = match self.kind {
            // Planes and solids have put the eye on one of their sides already.
            RayKind::Camera => (instance.roots, Some(0.0).filter(|_| instance.solid.is_none() && !world.is_plane(id))),
            RayKind::Scattered => (instance.roots, None),
            RayKind::Transmittance => (instance.translucent_roots, Some(1.0)),
            RayKind::Shadow => (instance.opaque_roots, Some(1.0)),
        };
        if lanes == 0 || roots == 0 {
            return;
        }

        // Take the rays to the mesh's space.
        let mesh = &*instance.mesh;
        let rays = query.rays.transformed(&instance.object_from_render);
        let is_culled = if self.kind == RayKind::Camera { instance.fronts_only } else { instance.item.is_one_sided };
        let fronts_only = if is_culled { from_eye } else { 0 };
        let visit = Visit { world, rays: &rays, mesh, instance: id, fronts_only, viewpoint };
        if mesh.triangle_count() <= 2 && roots == mesh.bvh.nodes[0].children {
            return self.meet_each_triangle(&visit, 0, first_lanes(mesh.triangle_count()), lanes);
        }

        // Half the rays through a ball's box miss the ball, and with it all the triangles within.
        if let Some(round) = instance.round().filter(|round| round.solid == Solid::Sphere) {
            let miss_squared = rays.origin.cross(rays.direction).length_squared();
            lanes &= bits(miss_squared.simd_le(rays.direction.length_squared() * 1.01));
            if lanes != 0 && self.kind == RayKind::Scattered && fronts_only == 0 && world.style.paths {
                let found = on_ball(round.atlas(mesh), &rays, lanes);
                self.record(world, id, found.met, found.distance, found.primitives);
                lanes = found.unsettled;
            }
            if lanes == 0 {
                return;
            }
        }

        // Test the clusters that they enter.
        let node = |index: u32| {
            let node = &mesh.bvh.nodes[index as usize];
            (node, if index == 0 { roots } else { node.children })
        };
        let traversal = Traversal::new(0, &rays, lanes, stack);
        let inverse = inverse_of(rays.direction);
        while let Some(leaf) = traversal.next_leaf(self.distance, stack, node) {
            self.meet_cluster(&visit, &leaf, inverse);
        }
    }

    /// Most rays that enter a cluster's box miss those of all its triangles, which is far less work to find.
    #[inline(always)]
    fn meet_cluster(&mut self, visit: &Visit<S>, leaf: &StackEntry, inverse_direction: V3<S>) {
        // For the rounding of a box, and of the distances that ties are judged by.
        const PADDING: f32 = 8.0 * f32::EPSILON;
        const BEYOND_TIES: f32 = 1.001;
        let simd = self.distance.simd;
        let corners @ [a, b, c] = visit.mesh.cluster_corners(simd, leaf.first);
        let low = a.min(b).min(c);
        let high = a.max(b).max(c);
        let centre = (low + high) * splat(simd, 0.5);
        let half_size = (low.abs() + high.abs()).mul_add(splat(simd, PADDING), high - centre);

        // Find the rays and the triangles that may meet.
        let mut rays = 0u16;
        let mut triangles = 0u16;
        for ray in each_lane(leaf.rays) {
            let offset = centre - V3::splat(simd, visit.rays.origin.lane(ray));
            let limit = splat(simd, self.distance[ray] * BEYOND_TIES);
            let (_, met) = slab_test(offset, half_size, V3::splat(simd, inverse_direction.lane(ray)), limit);
            let entered = bits(met) & first_lanes(leaf.count.into());
            rays |= u16::from(entered != 0) << ray;
            triangles |= entered;
        }

        // Loop over whichever are fewer.
        if triangles.count_ones() < rays.count_ones() {
            self.meet_each_triangle(visit, leaf.first, triangles, rays);
        } else {
            self.meet_each_ray(visit, leaf.first, &corners, triangles, rays);
        }
    }

    /// Some rays against one triangle at a time. A bit of `triangles` counts from the `first`.
    #[inline(always)]
    fn meet_each_triangle(&mut self, visit: &Visit<S>, first: u32, triangles: u16, lanes: u16) {
        let simd = self.distance.simd;
        for triangle in each_lane(triangles).map(|lane| first + lane as u32) {
            let corners = corners_in_every_lane(simd, visit.mesh, triangle);
            let crossing = moller_trumbore(visit.rays, &corners);
            let lanes = facing(lanes, visit.fronts_only, &crossing);
            let met = visit.met(visit.rays, &corners, &crossing, self.distance, lanes);
            if met != 0 {
                let primitives = primitives(U::splat(simd, triangle), &crossing);
                self.record(visit.world, visit.instance, met, crossing.distance, primitives);
            }
        }
    }

    /// Some triangles of a cluster against one ray at a time.
    #[inline(always)]
    fn meet_each_ray(&mut self, visit: &Visit<S>, first: u32, corners: &[V3<S>; 3], triangles: u16, lanes: u16) {
        let simd = self.distance.simd;
        for ray in each_lane(lanes) {
            let rays = visit.rays.only(ray);
            let crossing = moller_trumbore(&rays, corners);
            let limit = splat(simd, self.distance[ray]);
            let fronts_only = if visit.fronts_only >> ray & 1 == 0 { 0 } else { u16::MAX };
            let met = visit.met(&rays, corners, &crossing, limit, facing(triangles, fronts_only, &crossing));
            let primitives = primitives(lane_numbers(simd) + first, &crossing);
            for lane in each_lane(met) {
                let distance = splat(simd, crossing.distance[lane]);
                self.record(visit.world, visit.instance, 1 << ray, distance, U::splat(simd, primitives[lane]));
            }
        }
    }

    /// Keeps those hits of `lanes` that are nearer than the best so far, or that coincide with it and win the tie.
    #[inline(always)]
    fn record(&mut self, world: &World, instance: u32, lanes: u16, distance: F<S>, primitives: U<S>) {
        let simd = distance.simd;
        let mut winners = lanes & bits(distance.simd_lt(self.distance * (1.0 - COINCIDENT)));
        if self.kind == RayKind::Shadow {
            self.distance = mask(simd, winners).select(splat(simd, -1.0), self.distance);
            return;
        }
        let ties = lanes & !winners & bits(distance.simd_lt(self.distance * (1.0 + COINCIDENT)));
        if ties != 0 {
            winners |= winners_of_ties(simd, world, instance, primitives, &self.hits, ties);
        }
        let winners = mask(simd, winners);
        self.distance = winners.select(distance, self.distance);
        self.hits.instance = winners.select(U::splat(simd, instance), self.hits.instance.load(simd)).into();
        self.hits.primitive = winners.select(primitives, self.hits.primitive.load(simd)).into();
    }
}

#[inline(always)]
fn primitives<S: Simd>(triangles: U<S>, crossing: &Crossing<S>) -> U<S> {
    triangles | (!crossing.approach.to_bits() & Hits::BACK)
}

#[inline(always)]
fn corners_in_every_lane<S: Simd>(simd: S, mesh: &TriangleMesh, triangle: u32) -> [V3<S>; 3] {
    let rows = &mesh.geometry.positions;
    let [a, b, c, _] = mesh.geometry.triangles[triangle as usize];
    let [a, b, c] = [rows[a as usize], rows[b as usize], rows[c as usize]];
    [V3::splat(simd, [a[0], a[1], a[2]]), V3::splat(simd, [b[0], b[1], b[2]]), V3::splat(simd, [c[0], c[1], c[2]])]
}
