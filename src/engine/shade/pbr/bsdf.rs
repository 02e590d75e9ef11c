//! The model as the integrators see it.

use std::f32::consts::PI;

use super::Pbr;
use super::sampling::Chances;
use crate::base::sampling::Sampler;
use crate::base::simd::*;
use crate::engine::prepared::{PhysicalField, feature};
use crate::engine::shade::bsdf::{BsdfSample, Evaluation, Lobe};
use crate::engine::shade::optics::attenuation;
use crate::engine::shade::{Bsdf, ShadingPoint};
use crate::engine::trace::Interaction;
use crate::engine::world::{Incident, World};

impl<S: Simd> Bsdf<S> for Pbr<S> {
    #[inline(always)]
    fn at(world: &World, point: &ShadingPoint<S>) -> Self {
        Self::new(point.material.simd, world, point)
    }

    #[inline(always)]
    fn uses(&self, features: u32) -> bool {
        self.features & features != 0
    }

    #[inline(always)]
    fn point(&self) -> V3<S> {
        self.point
    }

    #[inline(always)]
    fn normal(&self) -> V3<S> {
        self.lobes.facets.normal
    }

    #[inline(always)]
    fn albedo(&self) -> V3<S> {
        self.base
    }

    #[inline(always)]
    fn emitted(&self, world: &World) -> V3<S> {
        if !self.uses(feature::GLOWING) {
            return V3::zero(self.material.simd);
        }
        let (glow, strength) = world.materials.gather_physical(self.material, PhysicalField::Emission);
        let emitted = self.base.mul_add(strength, self.glow_share.times(glow));
        if let Some(coat) = &self.lobes.coat { emitted * (-coat.share + 1.0) } else { emitted }
    }

    #[inline(always)]
    fn ambient(&self, world: &World, openness: Option<F<S>>) -> V3<S> {
        self.lit_all_round(self.material.simd, world, openness)
    }

    #[inline(always)]
    fn reflecting(&self, _: &World) -> Mask<S> {
        !self.is_emitter
    }

    #[inline(always)]
    fn add_light(&self, _: &World, light: &Incident<S>, lanes: Mask<S>, sum: V3<S>) -> V3<S> {
        let simd = self.material.simd;
        let is_lit = lanes & self.smooth_normal.dot(light.to_light).simd_gt(0.0);
        if !is_lit.any_true() {
            return sum;
        }
        let reflected = self.lobes.reflect(simd, light.to_light * inverse_sqrt(light.distance_squared), true).reflected;
        (reflected * splat(simd, PI)).times_plus(light.intensity, sum).or(is_lit, sum)
    }

    #[inline(always)]
    fn evaluate(&self, _: &World, direction: V3<S>) -> Evaluation<S> {
        let reflection = self.lobes.reflect(self.material.simd, direction, false);
        Evaluation {
            reflected: reflection.reflected,
            density: Chances::of(&self.lobes).density(&reflection) * (-self.mirror + 1.0),
        }
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        let mut glossy = *self;
        glossy.lobes.diffuse = V3::zero(self.material.simd);
        glossy
    }

    #[inline(always)]
    fn incoming(&self) -> V3<S> {
        -self.lobes.view
    }

    #[inline(always)]
    fn opacity(&self, _: &World) -> F<S> {
        self.opacity
    }

    #[inline(always)]
    fn mirror_share(&self, _: &World) -> F<S> {
        self.mirror
    }

    #[inline(always)]
    fn transmittance(&self, world: &World, surface: &Interaction<S>) -> V3<S> {
        let simd = self.material.simd;
        let past = V3::grey(-self.opacity + 1.0);
        let Some(glass) = &self.glass else { return past };

        // A path finds its own way through a solid. Otherwise the light is dimmed over the way to where the ray leaves.
        let mut through = glass.tint * (self.lobes.crossing * (-self.mirror + 1.0));
        if world.style.paths {
            through = V3::zero(simd).or(glass.is_solid, through);
        } else if self.uses(feature::SOLID) {
            through = through
                .times(attenuation(world, self.material, surface.distance))
                .or(glass.is_solid & !surface.front, through);
        }
        through.mul_add(self.opacity, past)
    }

    /// A lone ray takes the middle of a rough lobe, and sees all its blur. Several need only smooth the gaps between
    /// them.
    #[inline(always)]
    fn blur(&self, is_shared: Mask<S>) -> F<S> {
        let roughness = self.lobes.facets.roughness;
        is_shared.select(roughness * 0.6, roughness)
    }

    #[inline(always)]
    fn needs_ambient(&self, _: &World) -> Mask<S> {
        let is_mirror = self.is_traced & self.metallic.simd_gt(0.9);
        !self.is_emitter & !is_mirror & self.clearness.simd_lt(0.8)
    }

    #[inline(always)]
    fn is_rough(&self, _: &World) -> Mask<S> {
        self.rough_lanes()
    }

    #[inline(always)]
    fn rays_per_pixel(&self) -> u32 {
        self.rays_for_roughness()
    }

    #[inline(always)]
    fn specular_lobes(
        &self,
        _: &World,
        surface: &Interaction<S>,
        sampler: Sampler<S>,
        is_shared: Mask<S>,
    ) -> [Lobe<S>; 2] {
        self.traced_lobes(self.material.simd, surface, sampler, is_shared)
    }

    #[inline(always)]
    fn sample(&self, _: &World, surface: &Interaction<S>, choice: F<S>, sampler: Sampler<S>) -> BsdfSample<S> {
        self.sampled(choice.simd, surface, choice, sampler.pair())
    }
}
