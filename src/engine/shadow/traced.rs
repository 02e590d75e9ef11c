//! Shadow rays that are traced: those of points that the eye does not see directly, and of lights that have a size.

use super::solids::SolidCaster;
use crate::base::simd::*;
use crate::engine::trace::{Intersector, RayKind, RayPacket, RayQuery, StackEntry, Traversal};
use crate::engine::world::{Plane, World};

/// The lanes whose segment, from its origin to the end of its direction, meets something opaque.
///
/// `aim` is an instance that each segment ends on, and that cannot be in its way.
#[simd]
#[inline(never)]
pub(crate) fn occluded<S: Simd>(
    simd: S,
    world: &World,
    query: &RayQuery<S>,
    aim: U<S>,
    stack: &mut Vec<StackEntry>,
) -> u16 {
    let mut dark = 0;
    for plane in world.planes.iter().filter(|plane| plane.is_opaque) {
        dark |= crosses(&query.rays, plane);
    }

    // A solid settles its rays by its bounds, and anything else by its triangles.
    let mut intersector = Intersector::new(simd, 1.0, RayKind::Shadow);
    let near = query.rays.may_enter(&world.node(world.root).boxes, query.lanes);
    let node = |index: u32| {
        (&world.node(index).boxes, world.node(index).opaque_casters & if index == world.root { near } else { u16::MAX })
    };
    let traversal = Traversal::new(world.root, &query.rays, query.lanes & !dark, stack);
    while let Some(leaf) = traversal.next_leaf(intersector.distance, stack, node) {
        let instance = world.instance(leaf.first);
        let lanes = leaf.rays & bits(aim.simd_ne(leaf.first)) & query.may_meet(leaf.first);
        match instance.opaque_solid() {
            _ if lanes == 0 => {}
            Some(shape) => {
                let crossed = SolidCaster::new(shape).is_crossed_at(simd, instance, &query.rays, lanes);
                intersector.distance = mask(simd, crossed).select(splat(simd, -1.0), intersector.distance);
            }
            None => intersector.enter(simd, world, leaf.first, query, lanes, stack),
        }
    }
    query.lanes & (dark | bits(intersector.distance.simd_lt(0.0)))
}

/// The segments whose ends a plane parts. Those are known only to within rounding, and a light may lie on it.
#[inline(always)]
pub(super) fn crosses<S: Simd>(segments: &RayPacket<S>, plane: &Plane) -> u16 {
    let (from, to) = (segments.origin, segments.origin + segments.direction);
    let end_height = times_sign(to.point_by_row(&plane.row()), from.point_by_row(&plane.row()));
    bits(fma(from.abs().max(to.abs()).largest(), 1e-6, end_height).simd_lt(0.0))
}
