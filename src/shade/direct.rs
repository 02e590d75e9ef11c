//! The light that a surface sends back by itself: its own, the ambient light, and that of the lights.

use super::visibility::{transmitted, unoccluded};
use super::{Bsdf, Vertex, toward};
use crate::prepared::feature;
use crate::sampling::{Sampler, in_disc};
use crate::shadow::Shadow;
use crate::simd::*;
use crate::trace::{Hits, RayQuery, Tracer};
use crate::world::World;

/// The first of the forks of a sampler that the lights take.
const LIGHTS: u32 = 4;

/// What it takes to trace the shadows that are not known.
#[derive(Clone, Copy)]
pub(super) struct ShadowRays<'a, S: Simd> {
    /// The rays that a point sends to each light that has a size.
    pub count: u32,
    /// What opaque things do to point lights is known already.
    pub are_settled: bool,
    /// For each light, the share that translucent things let through, if that is known.
    pub transmittances: Option<&'a [V3<S>]>,
}

/// `known` gives the shadow of the light of each index.
#[inline(always)]
pub(super) fn local_light<S: Simd, B: Bsdf<S>>(
    tracer: &mut Tracer,
    world: &World,
    vertex: &Vertex<S>,
    bsdf: &B,
    known: impl Fn(usize) -> Shadow,
    shadow_rays: &ShadowRays<S>,
) -> V3<S> {
    let simd = bsdf.point().x.simd;
    let mut sum = bsdf.ambient(world);
    let mut open = vertex.lanes;
    if bsdf.uses(feature::GLOWING | feature::SCATTERS) {
        sum = sum + bsdf.emitted(world);
        open &= bits(bsdf.reflecting(world) & bsdf.opacity(world).simd_gt(0.0));
    }
    for (index, light) in world.lights.iter().enumerate() {
        let Shadow { dark, traced } = known(index);
        let mut incident = light.incident(bsdf.point());
        let lit = open & !dark;
        if lit & traced != 0 {
            let share = trace_shadow::<S, B>(simd, tracer, world, &{ *vertex }, index, lit & traced, shadow_rays);
            incident.intensity = incident.intensity.times(share).or(mask(simd, traced), incident.intensity);
        }
        sum = bsdf.reflected(world, &incident, mask(simd, lit)).times_plus(incident.intensity, sum);
    }
    sum
}

/// How much of the light of an index reaches the points in `lanes`.
#[simd]
#[inline(never)]
fn trace_shadow<S: Simd, B: Bsdf<S>>(
    simd: S,
    tracer: &mut Tracer,
    world: &World,
    vertex: &Vertex<S>,
    index: usize,
    lanes: u16,
    shadow_rays: &ShadowRays<S>,
) -> V3<S> {
    let light = &world.lights[index];
    let no_aim = U::splat(simd, Hits::NO_INSTANCE);
    let to_centre = toward(world, V3::splat(simd, light.place), vertex, lanes);
    let is_soft = light.radius > 0.0 && to_centre.lanes != 0;
    let count = if is_soft { shadow_rays.count } else { 1 };
    let sampler = if is_soft { Some(vertex.state(simd).sampler) } else { None };

    let mut sum = V3::zero(simd);
    for ray in 0..count {
        // From outside, a ball hides just what its disc does.
        let mut query = to_centre;
        if let Some(sampler) = sampler {
            let sampler = Sampler { sample: sampler.sample * count + ray, ..sampler.fork(LIGHTS + index as u32) };
            let on_disc = in_disc(to_centre.rays.direction.unit(), sampler.pair());
            query.rays.direction = on_disc.mul_add(splat(simd, light.radius), to_centre.rays.direction);
        }
        let lanes =
            if shadow_rays.are_settled && !is_soft { query.lanes } else { unoccluded(tracer, world, &query, no_aim) };
        let share = match shadow_rays.transmittances {
            Some(known) => known[index].or(mask(simd, lanes), V3::zero(simd)),
            None => transmitted::<S, B>(tracer, world, &RayQuery { lanes, ..query }, no_aim),
        };
        sum = sum + share;
    }
    sum * splat(simd, 1.0 / count as f32)
}
