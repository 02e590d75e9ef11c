//! The light that a surface sends back by itself: its own, the ambient light, and that of the lights.

use crate::base::simd::*;
use crate::engine::prepared::feature;
use crate::engine::shade::rays::{transmitted, unoccluded};
use crate::engine::shade::{Bsdf, Vertex, toward};
use crate::engine::shadow::{Penumbra, Shadow};
use crate::engine::trace::{Hits, RayQuery, Tracer};
use crate::engine::world::World;

/// The first of the forks of a sampler that the lights take.
const LIGHTS: u32 = 4;

const FEWEST_FOR_A_CONE: u32 = 3;

/// What it takes to trace the shadows that are not known.
#[derive(Clone, Copy)]
pub(super) struct ShadowRays<'a, S: Simd> {
    /// The rays that a point sends to each light that has a size.
    pub count: u32,
    /// What opaque things do to point lights is known already.
    pub are_settled: bool,
    /// For each light, the share that translucent things let through, if that is known.
    pub transmittances: Option<&'a [V3<S>]>,
    /// The share of directions from which the ambient light arrives, if that is traced.
    pub openness: Option<F<S>>,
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
    let mut sum = bsdf.ambient(world, shadow_rays.openness);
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
        sum = bsdf.add_light(world, &incident, mask(simd, lit), sum);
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
    if light.radius == 0.0 || to_centre.lanes == 0 {
        let lanes =
            if shadow_rays.are_settled { to_centre.lanes } else { unoccluded(tracer, world, &to_centre, no_aim) };
        return shadow_rays.through::<B>(tracer, world, index, &RayQuery { lanes, ..to_centre });
    }

    // Find the rays that get past all that is opaque. A cone costs about as much as a few rays do.
    let count = shadow_rays.count;
    let mut targets = std::mem::take(&mut tracer.targets);
    let sampler = vertex.state(simd).sampler.fork(LIGHTS + index as u32);
    let mut penumbra = Penumbra::new(light, &to_centre, sampler, count, &mut targets);
    let is_by_cone = count >= FEWEST_FOR_A_CONE;
    if is_by_cone {
        penumbra.trace(simd, world, light, &to_centre, &mut tracer.stack);
    }

    // Add up what they bring.
    let mut sum = V3::zero(simd);
    if is_by_cone && penumbra.filtered == 0 && shadow_rays.transmittances.is_none() {
        sum = V3::grey(as_float(penumbra.open.count_ones()));
    } else {
        for ray in 0..count {
            let query = penumbra.ray(ray, &to_centre);
            let lanes = if is_by_cone { query.lanes } else { unoccluded(tracer, world, &query, no_aim) };
            sum = sum + shadow_rays.through::<B>(tracer, world, index, &RayQuery { lanes, ..query });
        }
    }
    tracer.targets = targets;
    sum * splat(simd, 1.0 / count as f32)
}

impl<S: Simd> ShadowRays<'_, S> {
    /// The share of the light of an index that comes along segments which meet nothing opaque.
    #[inline(always)]
    fn through<B: Bsdf<S>>(&self, tracer: &mut Tracer, world: &World, index: usize, query: &RayQuery<S>) -> V3<S> {
        let simd = query.skip.simd;
        match self.transmittances {
            Some(known) => known[index].or(mask(simd, query.lanes), V3::zero(simd)),
            None => transmitted::<S, B>(tracer, world, query, U::splat(simd, Hits::NO_INSTANCE)),
        }
    }
}
