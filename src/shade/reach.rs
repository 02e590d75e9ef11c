//! How much of a light arrives at a point, by traced rays.

use super::Look;
use crate::shadow::blocked;
use crate::simd::*;
use crate::trace::{Hits, Quarry, Query, Rays, Tracer};
use crate::world::{World, kind};

/// Light that has passed more surfaces than this goes on unchanged.
const MOST_LAYERS: usize = 64;

/// The share of light that comes along each segment: nothing in the other lanes. See [`blocked`] for `aim`.
#[inline(always)]
pub(crate) fn arriving<S: Simd>(tracer: &mut Tracer, world: &World, query: &Query<S>, aim: U<S>) -> V3<S> {
    let (simd, shadows) = (aim.simd, world.assets.style.shadows && query.lanes != 0);
    let lanes = query.lanes & !if shadows { blocked(simd, world, query, aim, &mut tracer.stack) } else { 0 };
    passing(tracer, world, &Query { lanes, ..*query }, aim)
}

/// [`arriving`], for segments that are known to meet nothing opaque.
#[inline(always)]
pub(super) fn passing<S: Simd>(tracer: &mut Tracer, world: &World, query: &Query<S>, aim: U<S>) -> V3<S> {
    let simd = aim.simd;
    let share = if world.has_translucent_casters && query.lanes != 0 {
        filtered(simd, tracer, world, query, aim)
    } else {
        V3::splat(simd, [1.0; 3])
    };
    share.or(mask(simd, query.lanes), V3::splat(simd, [0.0; 3]))
}

/// What the sheer surfaces and the glass along each segment let through. Light is not bent on the way.
#[simd]
#[inline(never)]
fn filtered<S: Simd>(simd: S, tracer: &mut Tracer, world: &World, query: &Query<S>, aim: U<S>) -> V3<S> {
    let (end, white) = (query.rays.origin + query.rays.direction, V3::splat(simd, [1.0; 3]));
    let (mut query, mut share) = (Query { limit: 1.0, ..*query }, white);
    for _ in 0..MOST_LAYERS {
        let hits = tracer.nearest(world, &query, Quarry::Translucent);
        let lanes = bits(hits.instance.load(simd).simd_ne(Hits::NO_INSTANCE) & hits.instance.load(simd).simd_ne(aim));
        if lanes == 0 {
            break;
        }
        let surface = tracer.surface(simd, world, &query.rays, &hits);
        let look = Look::at(simd, world, &hits, &surface, (query.rays.direction.unit(), splat(simd, 0.0)), lanes);
        // The light runs against the ray, so it enters glass where the ray leaves. A pane has just the one surface.
        let tint = look.colour.or(!surface.front | surface.flat, white);
        let glass = look.is(if world.assets.style.linear { 0 } else { kind::GLASS });
        let through = tint.or(glass, V3::splat(simd, [0.0; 3])).mul_add(look.opacity, white * (-look.opacity + 1.0));
        share = share.times(through).or(mask(simd, lanes), share);
        let origin = surface.point_behind();
        query.rays = Rays { origin, direction: end - origin };
        query.skip = surface.left_for_good(&hits, Mask::splat(simd, true));
        query.lanes = lanes & bits(share.largest().simd_gt(0.0));
    }
    share
}
