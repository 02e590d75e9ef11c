//! Rays that ask only whether the way is clear.

use crate::assets::environment::luminance;
use crate::base::simd::*;
use crate::engine::shade::Bsdf;
use crate::engine::shade::rays::transmittance;
use crate::engine::shadow::occluded;
use crate::engine::trace::{Hits, RayPacket, RayQuery, Tracer};
use crate::engine::world::World;

/// The share of the luminance that gets along each segment of `lanes`, whether or not lights cast shadows. It is 0 in
/// the other lanes. Translucent things count only in a scene with some feature of `dimming`.
#[inline(always)]
pub(super) fn clearness<S: Simd, B: Bsdf<S>>(
    tracer: &mut Tracer,
    world: &World,
    segments: RayPacket<S>,
    lanes: u16,
    dimming: u32,
) -> F<S> {
    let simd = segments.origin.x.simd;
    let mut query = RayQuery { limit: 1.0, ..RayQuery::new(segments, lanes) };
    let no_aim = U::splat(simd, Hits::NO_INSTANCE);
    query.lanes &= !occluded(simd, world, &query, no_aim, &mut tracer.stack);
    let mut share = splat(simd, 1.0);
    if world.has(dimming) || world.planes.iter().any(|plane| plane.is_translucent) {
        share = luminances(transmittance::<S, B>(simd, tracer, world, &query, no_aim));
    }
    mask(simd, query.lanes).select(share, splat(simd, 0.0))
}

#[inline(always)]
pub(super) fn luminances<S: Simd>(light: V3<S>) -> F<S> {
    light.dot(V3::splat(light.x.simd, [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(luminance)))
}

/// In the same order on every level.
#[inline(always)]
pub(super) fn sum_of_lanes<S: Simd>(values: F<S>) -> f32 {
    values.to_array().into_iter().sum()
}
