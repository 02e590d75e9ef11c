//! Next event estimation: the light that comes straight to a surface from the lights, the emitters and the
//! environment.

use super::Emitters;
use super::emitters::EmitterSample;
use super::state::{PathState, fork};
use crate::assets::environment::{Distribution, Surroundings};
use crate::base::sampling::{Sampler, in_disc};
use crate::base::simd::*;
use crate::engine::prepared::{Field, feature};
use crate::engine::shade::{Beam, Bsdf, ShadingPoint, Vertex, arriving, toward};
use crate::engine::trace::{Hits, Interaction, Tracer};
use crate::engine::world::{Light, SUN_DISTANCE, World};

/// With more lights than this, each vertex takes only every so many, from a start of its own.
const LIGHTS_PER_VERTEX: usize = 4;

/// The weight of a sample of density `own`, which another technique finds with density `other`.
#[inline(always)]
pub(super) fn power_heuristic<S: Simd>(own: F<S>, other: F<S>) -> F<S> {
    let ratio = (other / own).min(1e18);
    splat(own.simd, 1.0) / fma(ratio, ratio, 1.0)
}

/// Some lanes of a vertex that are to be lit.
pub(super) struct DirectLight<'a, 'w, S: Simd, B> {
    pub world: &'a World<'w>,
    pub vertex: &'a Vertex<'a, S>,
    pub bsdf: &'a B,
    pub lanes: u16,
    pub sampler: Sampler<S>,
}

impl<S: Simd, B: Bsdf<S>> DirectLight<'_, '_, S, B> {
    /// What the surface sends back. Where the path `may_bounce`, its next ray takes a share of the emitters' light.
    #[inline(always)]
    pub fn gather(&self, simd: S, tracer: &mut Tracer, emitters: &Emitters, may_bounce: Mask<S>) -> V3<S> {
        let mut sum = V3::zero(simd);
        let group_size = self.world.lights.len().div_ceil(LIGHTS_PER_VERTEX).max(1);
        for (group, lights) in (0..).zip(self.world.lights.chunks(group_size)) {
            sum = sum + self.of_lights(simd, tracer, lights, self.sampler.fork(fork::LIGHTS + group));
        }
        if emitters.power() > 0.0 {
            sum = sum + self.of_emitters(simd, tracer, emitters, may_bounce);
        }
        if let Some((surroundings, distribution)) = self.world.surroundings.as_ref().zip(emitters.environment.as_ref())
        {
            sum = sum + self.of_environment(simd, tracer, surroundings, distribution, may_bounce);
        }
        sum
    }

    /// From one of `lights` for each lane, times their number.
    #[simd]
    #[inline(never)]
    fn of_lights(&self, simd: S, tracer: &mut Tracer, lights: &[Light], sampler: Sampler<S>) -> V3<S> {
        // Pick the lights.
        let point = self.bsdf.point();
        let mut incident = lights[0].incident(point);
        let mut radius = splat(simd, lights[0].radius);
        if lights.len() > 1 {
            let chosen = as_index(sampler.fork(0).single() * lights.len() as f32).min(lights.len() as u32 - 1).into();
            let mut groups = Groups::new(&chosen, self.lanes);
            while let Some((index, lanes)) = groups.next(simd) {
                incident = lights[index as usize].incident(point).or(mask(simd, lanes), &incident);
                radius = mask(simd, lanes).select(splat(simd, lights[index as usize].radius), radius);
            }
        }

        // Trace a ray to a point of each.
        let mut query = toward(self.world, point + incident.to_light, self.vertex, self.lanes);
        if radius.simd_gt(0.0).any_true() {
            query.rays.direction =
                in_disc(incident.to_light.unit(), sampler.pair()).mul_add(radius, query.rays.direction);
        }
        let share = arriving::<S, B>(tracer, self.world, &query, U::splat(simd, Hits::NO_INSTANCE));
        self.bsdf.add_light(self.world, &incident, mask(simd, self.lanes), V3::zero(simd)).times(share)
            * splat(simd, lights.len() as f32)
    }

    /// From one spot on an emitter for each lane.
    #[inline(always)]
    fn of_emitters(&self, simd: S, tracer: &mut Tracer, emitters: &Emitters, may_bounce: Mask<S>) -> V3<S> {
        let spot = emitters.sample(self.bsdf.point(), self.sampler.fork(fork::EMITTER).pair());
        let direction = (spot.point - self.bsdf.point()).unit();
        let is_useful =
            mask(simd, self.lanes) & spot.density.simd_gt(0.0) & self.bsdf.normal().dot(direction).simd_gt(0.0);
        let query = toward(self.world, spot.point, self.vertex, bits(is_useful));
        let share = arriving::<S, B>(tracer, self.world, &query, spot.aim);

        let light = self.emitted_at(simd, &spot, direction, query.lanes).times(share);
        self.weighed(light, direction, spot.density, may_bounce).or(is_useful, V3::zero(simd))
    }

    /// From one direction for each lane.
    #[simd]
    #[inline(never)]
    fn of_environment(
        &self,
        simd: S,
        tracer: &mut Tracer,
        surroundings: &Surroundings,
        distribution: &Distribution,
        may_bounce: Mask<S>,
    ) -> V3<S> {
        let (direction, density) = distribution.sample(simd, self.sampler.fork(fork::ENVIRONMENT).pair());
        let far_off = direction.mul_add(splat(simd, SUN_DISTANCE as f32), self.bsdf.point());
        let query = toward(self.world, far_off, self.vertex, self.lanes & bits(density.simd_gt(0.0)));
        let share = arriving::<S, B>(tracer, self.world, &query, U::splat(simd, Hits::NO_INSTANCE));
        let light = surroundings.seen(simd, direction).times(share);
        self.weighed(light, direction, density, may_bounce).or(mask(simd, query.lanes), V3::zero(simd))
    }

    /// What is reflected of light from a direction that was picked with some density, less the next ray's share.
    #[inline(always)]
    fn weighed(&self, light: V3<S>, direction: V3<S>, density: F<S>, may_bounce: Mask<S>) -> V3<S> {
        let own = self.bsdf.evaluate(self.world, direction);
        let weight = may_bounce.select(power_heuristic(density, own.density), splat(density.simd, 1.0));
        own.reflected.times(light) * (weight / density)
    }

    /// What spots give off against a direction.
    #[inline(always)]
    fn emitted_at(&self, simd: S, spot: &EmitterSample<S>, direction: V3<S>, lanes: u16) -> V3<S> {
        let features = self.world.materials.gather(spot.material, Field::Colour).1.to_bits();
        if bits((features & (feature::ANY_PATTERN | feature::SHEER | feature::COAT)).simd_ne(0)) & lanes == 0 {
            return spot.light;
        }
        let EmitterSample { point, normal, material, .. } = *spot;
        let point = ShadingPoint {
            hits: &spot.hits,
            lanes,
            point,
            normal,
            incoming: direction,
            material,
            beam: Beam::Thin,
            mapped: None,
        };
        emitted::<S, B>(simd, self.world, &point)
    }
}

#[simd]
#[inline(never)]
fn emitted<S: Simd, B: Bsdf<S>>(simd: S, world: &World, point: &ShadingPoint<S>) -> V3<S> {
    let bsdf = B::at(world, point);
    bsdf.emitted(world) * bsdf.opacity(world)
}

/// The weight of the light that paths have run into where it `glows`, which their last vertex may also have picked.
#[inline(always)]
pub(super) fn emission_weight<S: Simd>(
    world: &World,
    emitters: &Emitters,
    path: &PathState<S>,
    hits: &Hits,
    surface: &Interaction<S>,
    glows: Mask<S>,
) -> F<S> {
    let simd = path.density.simd;
    let direction = path.ray.rays.direction;
    let distance = path.ray.path_length - path.last_diffuse + surface.distance;
    let from = direction.mul_add(-distance, surface.point);
    let slant = distance * distance / surface.face.dot(direction).abs();
    let is_shared = glows & path.density.simd_gt(0.0);
    let mut picked = splat(simd, 0.0);
    for lane in each_lane(bits(is_shared)) {
        picked[lane] =
            emitters.density(world, hits.instance.0[lane], surface.material[lane], from.lane(lane), slant[lane]);
    }
    is_shared.select(power_heuristic(path.density, picked), splat(simd, 1.0))
}
