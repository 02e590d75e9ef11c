//! The light that comes straight to a matte surface from the lights and the emitters.

use std::f32::consts::FRAC_1_PI;

use super::emitters::Picked;
use super::{Integrator, Paths, Vertex, fork};
use crate::sampling::{Sampler, in_disc};
use crate::shade::{Look, arriving, toward};
use crate::simd::*;
use crate::trace::{Hits, Surface, Tracer};
use crate::world::{Falloff, Lamp, kind};

/// With more lights than this, each vertex takes only every so many, from a start of its own.
const LIGHTS_PER_VERTEX: usize = 4;

/// The power heuristic: the weight of a sample of density `own`, which another technique finds with density `other`.
#[inline(always)]
fn weight_of<S: Simd>(own: F<S>, other: F<S>) -> F<S> {
    let ratio = (other / own).min(1e18);
    splat(own.simd, 1.0) / fma(ratio, ratio, 1.0)
}

impl Integrator<'_> {
    /// What a white matte surface would send on in `lanes`. Where the path `may_bounce`, its next ray takes a share.
    #[inline(always)]
    pub(super) fn direct_light<S: Simd>(
        &self,
        tracer: &mut Tracer,
        sampler: Sampler<S>,
        vertex: &Vertex<S>,
        lanes: u16,
        may_bounce: Mask<S>,
    ) -> V3<S> {
        let simd = sampler.key.simd;
        let mut sum = V3::splat(simd, [0.0; 3]);
        let stride = self.world.lights.len().div_ceil(LIGHTS_PER_VERTEX).max(1);
        for (group, lights) in (0..).zip(self.world.lights.chunks(stride)) {
            sum = sum + self.of_lights(simd, tracer, lights, sampler.fork(fork::LIGHTS + group), (vertex, lanes));
        }
        if self.emitters.power() > 0.0 {
            let picked = self.emitters.pick(vertex.surface.point, sampler.fork(fork::EMITTER).pair());
            let cosine = vertex.look.normal.dot((picked.point - vertex.surface.point).unit());
            let useful = mask(simd, lanes) & picked.density.simd_gt(0.0) & cosine.simd_gt(0.0);
            let query = toward(picked.point, &vertex.hits, &vertex.surface, bits(useful));
            let (share, by_chance) = (arriving(tracer, self.world, &query, picked.aim), cosine * FRAC_1_PI);
            let weight =
                may_bounce.select(weight_of(picked.density, by_chance), splat(simd, 1.0)) * by_chance / picked.density;
            sum =
                self.light_at(&picked, &vertex.surface, query.lanes).times(share).mul_add(weight, sum).or(useful, sum);
        }
        sum
    }

    /// I × N·L of one of `lights` for each lane, times their number.
    #[simd]
    #[inline(never)]
    fn of_lights<S: Simd>(
        &self,
        simd: S,
        tracer: &mut Tracer,
        lights: &[Lamp],
        sampler: Sampler<S>,
        (vertex, lanes): (&Vertex<S>, u16),
    ) -> V3<S> {
        let mut chosen = U::splat(simd, 0);
        if lights.len() > 1 {
            chosen = (sampler.fork(0).pair()[0] * lights.len() as f32)
                .to_int::<I<S>>()
                .cast_unsigned()
                .min(lights.len() as u32 - 1);
        }
        let (mut centre, mut intensity) = (V3::splat(simd, lights[0].place), V3::splat(simd, [0.0; 3]));
        let (mut radius, mut left) = (splat(simd, 0.0), lanes);
        while left != 0 {
            let (light, same) = (&lights[chosen[first_lane(left)] as usize], chosen.simd_eq(chosen[first_lane(left)]));
            let (place, mut own) = (V3::splat(simd, light.place), V3::splat(simd, light.intensity));
            if self.world.assets.style.falloff != Falloff::Off {
                own = own * light.fading((place - vertex.surface.point).length_squared());
            }
            (centre, intensity, radius) =
                (place.or(same, centre), own.or(same, intensity), same.select(splat(simd, light.radius), radius));
            left &= !bits(same);
        }
        let (mut query, direction) =
            (toward(centre, &vertex.hits, &vertex.surface, lanes), (centre - vertex.surface.point).unit());
        if radius.simd_gt(0.0).any_true() {
            query.rays.direction = in_disc(direction, sampler.pair()).mul_add(radius, query.rays.direction);
        }
        let share = arriving(tracer, self.world, &query, U::splat(simd, Hits::NO_INSTANCE));
        intensity.times(share) * (vertex.look.normal.dot(direction).max(0.0) * lights.len() as f32)
    }

    /// What the picked spots give off toward the points of `from`.
    #[inline(always)]
    fn light_at<S: Simd>(&self, picked: &Picked<S>, from: &Surface<S>, lanes: u16) -> V3<S> {
        let (simd, materials) = (picked.aim.simd, &self.world.assets.materials);
        let varies = kind::PATTERNED | kind::SHEER;
        if materials.any & varies == 0
            || bits((gather(&materials.kinds, picked.material) & varies).simd_ne(0)) & lanes == 0
        {
            return picked.light;
        }
        let spot = Surface { point: picked.point, normal: picked.normal, material: picked.material, ..*from };
        let look = Look::at(
            simd,
            self.world,
            &picked.hits,
            &spot,
            ((picked.point - from.point).unit(), splat(simd, 0.0)),
            lanes,
        );
        look.emitted * look.opacity
    }

    /// The weight of the light that paths have run into, which their last matte vertex may also have picked.
    #[inline(always)]
    pub(super) fn emission_weight<S: Simd>(
        &self,
        paths: &Paths<S>,
        Vertex { hits, surface, look }: &Vertex<S>,
    ) -> F<S> {
        let (direction, simd) = (paths.flight.rays.direction, paths.density.simd);
        let distance = paths.flight.travelled - paths.last_matte + surface.distance;
        let (from, slant) =
            (direction.mul_add(-distance, surface.point), distance * distance / surface.face.dot(direction).abs());
        let (shared, mut picked) = (look.is(kind::GLOWING) & paths.density.simd_gt(0.0), splat(simd, 0.0));
        for lane in each_lane(bits(shared)) {
            picked[lane] = self.emitters.density(
                self.world,
                hits.instance.0[lane],
                surface.material[lane],
                from.lane(lane),
                slant[lane],
            );
        }
        shared.select(weight_of(paths.density, picked), splat(simd, 1.0))
    }
}
