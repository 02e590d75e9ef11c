//! How much of a light arrives at a point, by traced rays.

use super::Vertex;
use crate::base::simd::*;
use crate::engine::shade::{Beam, Bsdf, ShadingPoint};
use crate::engine::shadow::occluded;
use crate::engine::trace::{Hits, RayKind, RayPacket, RayQuery, Tracer, shadow_origin};
use crate::engine::world::{Form, World};

/// Less of a light than this is none.
const FAINTEST: f32 = 1.0 / 4096.0;

/// The segments to `target` from those of `lanes` that face it.
#[inline(always)]
pub(crate) fn toward<S: Simd>(world: &World, target: V3<S>, vertex: &Vertex<S>, lanes: u16) -> RayQuery<S> {
    let simd = target.x.simd;
    let point = V3::load(simd, &vertex.surface.point);
    let normal = V3::load(simd, &vertex.surface.normal);
    let cosine = normal.dot((target - point).unit());
    let lanes = lanes & bits(cosine.simd_gt(0.0));

    // Neither a flat thing nor the outside of a convex one can be in its own way.
    let mut skip = U::splat(simd, Hits::NO_INSTANCE);
    let mut instances = vertex.hits.by_instance(lanes);
    while let Some((id, lanes)) = instances.next(simd) {
        let is_left = match world.instance(id).form {
            Form::Any => continue,
            Form::Convex => mask(simd, lanes) & vertex.hits.is_front(simd),
            Form::Flat => mask(simd, lanes),
        };
        skip = is_left.select(U::splat(simd, id), skip);
    }

    let bulge = if world.has_triangle_casters { vertex.surface.bulge.load(simd) } else { splat(simd, 0.0) };
    RayQuery {
        rays: RayPacket::between(shadow_origin(point, normal, bulge, cosine), target),
        lanes,
        skip,
        limit: 1.0,
        from_eye: 0,
    }
}

/// The share of light that comes along each segment: nothing in the other lanes. See [`occluded`] for `aim`.
#[inline(always)]
pub(crate) fn arriving<S: Simd, B: Bsdf<S>>(
    tracer: &mut Tracer,
    world: &World,
    query: &RayQuery<S>,
    aim: U<S>,
) -> V3<S> {
    let lanes = unoccluded(tracer, world, query, aim);
    transmitted::<S, B>(tracer, world, &RayQuery { lanes, ..*query }, aim)
}

/// The lanes whose segments meet nothing opaque.
#[inline(always)]
pub(in crate::engine::shade) fn unoccluded<S: Simd>(
    tracer: &mut Tracer,
    world: &World,
    query: &RayQuery<S>,
    aim: U<S>,
) -> u16 {
    if !world.style.shadows || query.lanes == 0 {
        return query.lanes;
    }
    query.lanes & !occluded(aim.simd, world, query, aim, &mut tracer.stack)
}

/// [`arriving`], for segments that are known to meet nothing opaque.
#[inline(always)]
pub(in crate::engine::shade) fn transmitted<S: Simd, B: Bsdf<S>>(
    tracer: &mut Tracer,
    world: &World,
    query: &RayQuery<S>,
    aim: U<S>,
) -> V3<S> {
    let simd = aim.simd;
    let share = match world.has_translucent_casters && query.lanes != 0 {
        true => transmittance::<S, B>(simd, tracer, world, query, aim),
        false => V3::one(simd),
    };
    share.or(mask(simd, query.lanes), V3::zero(simd))
}

/// What the sheer surfaces and the glass along each segment let through. Light is not bent on the way.
#[simd]
#[inline(never)]
pub(in crate::engine::shade) fn transmittance<S: Simd, B: Bsdf<S>>(
    simd: S,
    tracer: &mut Tracer,
    world: &World,
    query: &RayQuery<S>,
    aim: U<S>,
) -> V3<S> {
    let end = query.rays.origin + query.rays.direction;
    let mut query = RayQuery { limit: 1.0, ..*query };
    let mut share = V3::one(simd);
    while query.lanes != 0 {
        // Find the next surface.
        let hits = tracer.nearest(world, &query, RayKind::Transmittance);
        let lanes = hits.lanes(simd) & bits(hits.instance.load(simd).simd_ne(aim));
        if lanes == 0 {
            break;
        }

        // Filter the light by it.
        let mut surface = tracer.interaction(simd, world, &query.rays, &hits);
        surface.distance *= query.rays.direction.length();
        let point = ShadingPoint {
            hits: &hits,
            lanes,
            point: surface.point,
            normal: surface.normal,
            incoming: query.rays.direction,
            material: surface.material,
            beam: Beam::Thin,
            mapped: None,
        };
        share = share.times(B::at(world, &point).transmittance(world, &surface)).or(mask(simd, lanes), share);

        // Go on from behind it, unless that is past the end.
        let rest = RayPacket::between(surface.point_behind(), end);
        let goes_on = rest.direction.dot(surface.face).simd_lt(0.0) & share.largest().simd_gt(FAINTEST);
        query.rays = rest;
        query.skip = surface.left_for_good(&hits, Mask::splat(simd, true));
        query.lanes = lanes & bits(goes_on);
    }
    share
}
