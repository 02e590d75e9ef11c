//! Finding the triangles that rays meet.

use super::triangle::Crossing;
use super::{Hits, RayPacket, StackEntry, Traversal, moller_trumbore, winners_of_ties};
use crate::mesh::{Solid, TriangleMesh};
use crate::simd::*;
use crate::world::{COINCIDENT, World};

/// Which triangles rays look for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RayKind {
    /// The nearest that the camera can see.
    Camera,
    /// The nearest.
    Scattered,
    /// The nearest that lets some light through, on the way to a light.
    Transmittance,
    /// Any opaque one on the way to a light: a ray retires at its first hit.
    Shadow,
}

/// Rays to follow.
#[derive(Clone, Copy)]
pub(crate) struct RayQuery<S: Simd> {
    pub rays: RayPacket<S>,
    pub lanes: u16,
    /// An instance that each ray has just left and cannot meet again.
    pub skip: U<S>,
    pub limit: f32,
    /// The lanes that have come straight from the eye, through sheer surfaces. They still see as the camera does.
    pub from_eye: u16,
}

impl<S: Simd> RayQuery<S> {
    #[inline(always)]
    pub fn new(rays: RayPacket<S>, lanes: u16) -> Self {
        Self { rays, lanes, skip: U::splat(rays.origin.x.simd, Hits::NO_INSTANCE), limit: f32::INFINITY, from_eye: 0 }
    }

    /// The lanes that may meet an instance.
    #[inline(always)]
    pub fn may_meet(&self, instance: u32) -> u16 {
        bits(((self.skip ^ instance) & World::SAME_OBJECT).simd_ne(0))
    }
}

/// The first triangle along each ray. `stack` is spare memory.
#[simd]
#[inline(never)]
pub(super) fn nearest_hits<S: Simd>(
    simd: S,
    world: &World,
    query: &RayQuery<S>,
    kind: RayKind,
    stack: &mut Vec<StackEntry>,
) -> Hits {
    // The camera's rays run from its near plane to its far one.
    let mut intersector = Intersector::new(simd, query.limit, kind);
    let mut query = *query;
    if let [near, far] = world.view.depths
        && kind == RayKind::Camera
        && (near > 0.0 || far < f32::INFINITY)
    {
        let per_depth = splat(simd, 1.0) / query.rays.direction.dot(V3::splat(simd, world.view.forward.cast::<f32>()));
        query.rays.origin = query.rays.at(per_depth * near);
        intersector.distance = per_depth * (far - near);
    }

    for plane in world.planes.iter().filter(|plane| kind != RayKind::Camera || !plane.is_hidden) {
        intersector.enter(simd, world, plane.instance, &query, query.lanes, stack);
    }
    let node = |index: u32| {
        let node = world.node(index);
        (&node.boxes, if kind == RayKind::Transmittance { node.translucent_casters } else { node.boxes.children })
    };
    let traversal = Traversal::new(world.root, &query.rays, query.lanes, stack);
    while let Some(leaf) = traversal.next_leaf(intersector.distance, stack, node) {
        let instance = if kind == RayKind::Camera { leaf.first } else { world.for_any_ray(leaf.first) };
        intersector.enter(simd, world, instance, &query, leaf.rays, stack);
    }
    intersector.hits
}

/// The best hits so far.
pub(crate) struct Intersector<S: Simd> {
    /// Negative for a ray that has retired.
    pub distance: F<S>,
    hits: Hits,
    kind: RayKind,
}

/// One instance's triangles, and the rays in its space.
struct Visit<'a, 'w, S: Simd> {
    world: &'a World<'w>,
    rays: RayPacket<S>,
    mesh: &'a TriangleMesh,
    instance: u32,
    /// The rays that pass through the backs of triangles.
    fronts_only: u16,
    /// How far along the rays the eye or the light is, if a face that it lies on is to hide nothing.
    viewpoint: Option<f32>,
}

impl<S: Simd> Intersector<S> {
    #[inline(always)]
    pub fn new(simd: S, limit: f32, kind: RayKind) -> Self {
        Self { distance: splat(simd, limit), hits: Hits::NONE, kind }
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
        let visit = Visit { world, rays, mesh, instance: id, fronts_only, viewpoint };
        if mesh.triangle_count() <= 2 && roots == mesh.bvh.nodes[0].children {
            return self.meet_each_triangle(&visit, 0..mesh.triangle_count() as u32, lanes);
        }

        // Half the rays through a ball's box miss the ball, and with it all the triangles within.
        if instance.round().is_some_and(|round| round.solid == Solid::Sphere) {
            let miss_squared = rays.origin.cross(rays.direction).length_squared();
            lanes &= bits(miss_squared.simd_le(rays.direction.length_squared() * 1.01));
        }

        // Test the clusters that they enter.
        let node = |index: u32| {
            let node = &mesh.bvh.nodes[index as usize];
            (node, if index == 0 { roots } else { node.children })
        };
        let traversal = Traversal::new(0, &rays, lanes, stack);
        while let Some(leaf) = traversal.next_leaf(self.distance, stack, node) {
            // The gather costs about as much as two tests.
            if leaf.rays.count_ones() + 2 < u32::from(leaf.count) {
                self.meet_each_ray(&visit, &leaf);
            } else {
                self.meet_each_triangle(&visit, leaf.first..leaf.first + u32::from(leaf.count), leaf.rays);
            }
        }
    }

    /// All the rays against one triangle at a time.
    #[inline(always)]
    fn meet_each_triangle(&mut self, visit: &Visit<S>, triangles: std::ops::Range<u32>, lanes: u16) {
        let simd = self.distance.simd;
        for triangle in triangles {
            let corners = corners_in_every_lane(simd, visit.mesh, triangle);
            let crossing = moller_trumbore(&visit.rays, &corners);
            let met =
                visit.met(&visit.rays, &corners, &crossing, self.distance, facing(lanes, visit.fronts_only, &crossing));
            if met != 0 {
                self.record(visit, met, crossing.distance, primitives(U::splat(simd, triangle), &crossing));
            }
        }
    }

    /// All the triangles of a cluster against one ray at a time.
    #[inline(always)]
    fn meet_each_ray(&mut self, visit: &Visit<S>, leaf: &StackEntry) {
        let simd = self.distance.simd;
        let corners = visit.mesh.cluster_corners(simd, leaf.first);
        for ray in each_lane(leaf.rays) {
            let rays = visit.rays.only(ray);
            let crossing = moller_trumbore(&rays, &corners);
            let limit = splat(simd, self.distance[ray]);
            let fronts_only = if visit.fronts_only >> ray & 1 == 0 { 0 } else { u16::MAX };
            let met = visit.met(
                &rays,
                &corners,
                &crossing,
                limit,
                facing(first_lanes(leaf.count.into()), fronts_only, &crossing),
            );
            let primitives = primitives(lane_numbers(simd) + leaf.first, &crossing);
            for lane in each_lane(met) {
                self.record(visit, 1 << ray, splat(simd, crossing.distance[lane]), U::splat(simd, primitives[lane]));
            }
        }
    }

    /// Keeps those hits of `lanes` that are nearer than the best so far, or that coincide with it and win the tie.
    #[inline(always)]
    fn record(&mut self, visit: &Visit<S>, lanes: u16, distance: F<S>, primitives: U<S>) {
        let simd = distance.simd;
        let mut winners = lanes & bits(distance.simd_lt(self.distance * (1.0 - COINCIDENT)));
        if self.kind == RayKind::Shadow {
            self.distance = mask(simd, winners).select(splat(simd, -1.0), self.distance);
            return;
        }
        let ties = lanes & !winners & bits(distance.simd_lt(self.distance * (1.0 + COINCIDENT)));
        if ties != 0 {
            winners |= winners_of_ties(simd, visit.world, visit.instance, primitives, &self.hits, ties);
        }
        let winners = mask(simd, winners);
        self.distance = winners.select(distance, self.distance);
        self.hits.instance = winners.select(U::splat(simd, visit.instance), self.hits.instance.load(simd)).into();
        self.hits.primitive = winners.select(primitives, self.hits.primitive.load(simd)).into();
    }
}

impl<S: Simd> Visit<'_, '_, S> {
    /// Those of `lanes` whose crossing counts as a hit, and is not beyond `limit`.
    #[inline(always)]
    fn met(&self, rays: &RayPacket<S>, corners: &[V3<S>; 3], crossing: &Crossing<S>, limit: F<S>, lanes: u16) -> u16 {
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
fn facing<S: Simd>(lanes: u16, fronts_only: u16, crossing: &Crossing<S>) -> u16 {
    if fronts_only == 0 { lanes } else { lanes & (!fronts_only | bits(crossing.approach.simd_lt(0.0))) }
}

/// Where the point at the distance `viewpoint` lies on the triangle, so that only rounding makes the ray cross it.
#[inline(always)]
fn lies_on_face<S: Simd>(
    viewpoint: f32,
    rays: &RayPacket<S>,
    [a, b, c]: &[V3<S>; 3],
    crossing: &Crossing<S>,
) -> Mask<S> {
    const ROUNDING: f32 = 1e-6;
    let point = rays.at(splat(crossing.distance.simd, viewpoint));
    let gap = (crossing.distance - viewpoint).abs();
    let magnitude = a.abs().max(b.abs()).max(c.abs()).largest() + rays.origin.abs().max(point.abs()).largest();
    let is_in_plane = (gap * crossing.approach.abs()).simd_le(crossing.normal.length() * magnitude * ROUNDING);
    let size = (*a - point).abs().max((*b - point).abs()).max((*c - point).abs()).largest();
    is_in_plane & (gap * rays.direction.abs().largest() * 8.0).simd_lt(size)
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
