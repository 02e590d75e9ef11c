//! Searching the whole world for the first triangle along each ray.

use super::{Intersector, StackEntry, Traversal};
use crate::base::simd::*;
use crate::engine::trace::{Hits, RayKind, RayPacket, RayQuery};
use crate::engine::world::World;

/// The first triangle along each ray. `stack` is spare memory.
#[simd]
#[inline(never)]
pub(crate) fn nearest_hits<S: Simd>(
    simd: S,
    world: &World,
    query: &RayQuery<S>,
    kind: RayKind,
    stack: &mut Vec<StackEntry>,
) -> Hits {
    // The camera's rays run from its near plane to its far one.
    let mut intersector = Intersector::new(simd, query.limit, kind);
    let mut query = query;
    let from_near_plane;
    if let [near, far] = world.view.depths
        && kind == RayKind::Camera
        && (near > 0.0 || far < f32::INFINITY)
    {
        let per_depth = splat(simd, 1.0) / query.rays.direction.dot(V3::splat(simd, world.view.forward.cast::<f32>()));
        from_near_plane =
            RayQuery { rays: RayPacket { origin: query.rays.at(per_depth * near), ..query.rays }, ..*query };
        query = &from_near_plane;
        intersector.distance = per_depth * (far - near);
    }

    // Planes have no boxes. All else is found by the BVH.
    for plane in world.planes.iter().filter(|plane| kind != RayKind::Camera || !plane.is_hidden) {
        intersector.enter(simd, world, plane.instance, query, query.lanes, stack);
    }
    let node = |index: u32| {
        let node = world.node(index);
        (&node.boxes, if kind == RayKind::Transmittance { node.translucent_casters } else { node.boxes.children })
    };
    let traversal = Traversal::new(world.root, &query.rays, query.lanes, stack);
    while let Some(leaf) = traversal.next_leaf(intersector.distance, stack, node) {
        let mut instance = if kind == RayKind::Camera { leaf.first } else { world.for_any_ray(leaf.first) };
        if kind == RayKind::Camera || query.from_eye & leaf.rays != 0 {
            instance = world.for_camera_ray(instance);
        }
        let lanes = if kind == RayKind::Scattered {
            intersector.settle_square(world, instance, query, leaf.rays)
        } else {
            leaf.rays
        };
        if lanes != 0 {
            intersector.enter(simd, world, instance, query, lanes, stack);
        }
    }
    intersector.hits
}
