//! Shadow rays that are traced: those of points that the eye does not see directly, and of lights that have a size.

use super::solids::Partial;
use crate::simd::*;
use crate::trace::{Pending, Quarry, Query, Search, Walk};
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
