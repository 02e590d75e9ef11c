//! Shadow rays that are traced: those of points that the eye does not see directly, of lights that have a size, and
//! through crowds of solids.

use super::Receivers;
use super::solids::Partial;
use crate::simd::*;
use crate::trace::{Pending, Quarry, Query, Rays, Search, Walk};
use crate::world::{Caster, World};

/// The lanes whose segment, from its origin to the end of its direction, meets something opaque.
///
/// `aim` is an instance that each segment ends on, and that cannot be in its way.
#[simd]
#[inline(never)]
pub(crate) fn blocked<S: Simd>(simd: S, world: &World, query: &Query<S>, aim: U<S>, stack: &mut Vec<Pending>) -> u16 {
    let (from, to) = (query.rays.origin, query.rays.origin + query.rays.direction);
    let mut dark = 0;
    for plane in world.planes.iter().filter(|plane| plane.casts) {
        let row = plane.normal.push(-plane.offset).cast::<f32>().into();
        // The end is known only to within the rounding of both, and a light may lie exactly on the plane.
        let beyond =
            fma(from.abs().max(to.abs()).largest(), 1e-6, times_sign(to.point_by_row(&row), from.point_by_row(&row)));
        dark |= bits(beyond.simd_lt(0.0));
    }
    let mut search = Search::new(simd, 1.0, Quarry::Any);
    let walk = Walk::new(&world.tree, &query.rays, query.lanes & !dark, stack);
    while let Some(leaf) = walk.next_leaf(search.distance, stack) {
        let index = world.instance_at(leaf.first) as u32;
        let (instance, lanes) =
            (&world.instances[index as usize], leaf.rays & bits(aim.simd_ne(index) & query.skip.simd_ne(index)));
        match &instance.caster {
            _ if lanes == 0 => {}
            Caster::Triangles => search.enter(simd, world, index, query, lanes, stack),
            Caster::Solid(shape) => {
                let starts_inside = instance.sealed.then_some(!instance.fronts_only);
                let crossed = Partial::of(shape).is_crossed(&query.rays, starts_inside, lanes);
                search.distance = mask(simd, crossed).select(splat(simd, -1.0), search.distance);
            }
            Caster::Nothing | Caster::Translucent => {}
        }
    }
    query.lanes & (dark | bits(search.distance.simd_lt(0.0)))
}

/// Darkens the points of one block that a solid hides from a light at `lamp`.
#[simd]
#[inline(never)]
pub(super) fn darken_by_rays<S: Simd>(
    simd: S,
    (world, lamp): (&World, V3<S>),
    block: usize,
    receivers: Receivers,
    (dark, stack): (&mut [u16], &mut Vec<Pending>),
) {
    let (whole_way, retired) = (splat(simd, 1.0), splat(simd, -1.0));
    for at in receivers.block(block) {
        let origin = V3::load(simd, &receivers.surfaces[at].point);
        let rays = Rays { origin, direction: lamp - origin };
        let starts_on = receivers.hits[receivers.order[at] as usize].instance.load(simd);
        let walk = Walk::new(&world.tree, &rays, receivers.seen[at] & !dark[at], stack);
        while let Some(leaf) = walk.next_leaf(mask(simd, dark[at]).select(retired, whole_way), stack) {
            let index = world.instance_at(leaf.first);
            let lanes = leaf.rays & bits(starts_on.simd_ne(index as u32));
            if let Some(shape) = world.instances[index].solid_seen_from_outside().filter(|_| lanes != 0) {
                dark[at] |= Partial::of(shape).is_crossed(&rays, Some(false), lanes);
            }
        }
    }
}
