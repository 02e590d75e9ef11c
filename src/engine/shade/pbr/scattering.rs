//! The ways on from a surface: the two that Whitted's integrator traces, or one that a path picks.

use super::Pbr;
use super::sampling::Chances;
use crate::base::sampling::Sampler;
use crate::base::simd::*;
use crate::engine::prepared::feature;
use crate::engine::shade::bsdf::{BsdfSample, Lobe};
use crate::engine::shade::optics::kept_above;
use crate::engine::trace::Interaction;

/// Outside path mode, glass that spreads rays over less than this many radians takes just one, and rougher glass
/// takes so many for each radian, from 4 to 16.
const CLEAR: f32 = 0.03;
const RAYS_PER_RADIAN: f32 = 32.0;

impl<S: Simd> Pbr<S> {
    #[inline(always)]
    pub(super) fn rough_lanes(&self) -> Mask<S> {
        let is_glass = self.lobes.crossing.simd_gt(0.0);
        if let Some(glass) = &self.glass { is_glass & glass.spread(&self.lobes).simd_gt(CLEAR) } else { is_glass }
    }

    #[inline(always)]
    pub(super) fn rays_for_roughness(&self) -> u32 {
        let Some(glass) = &self.glass else { return 1 };
        let spread = (mask(self.material.simd, self.lanes) & self.rough_lanes())
            .select(glass.spread(&self.lobes), splat(self.material.simd, 0.0));
        ((spread.reduce_max() * RAYS_PER_RADIAN) as u32).clamp(4, 16)
    }

    #[inline(always)]
    fn mirrored(&self, surface: &Interaction<S>) -> V3<S> {
        kept_above((-self.lobes.view).reflected(self.lobes.facets.normal), surface.face).unit()
    }

    #[simd]
    #[inline(never)]
    pub(super) fn sampled(&self, simd: S, surface: &Interaction<S>, choice: F<S>, numbers: [F<S>; 2]) -> BsdfSample<S> {
        // The mirror takes the low choices, and glass the next.
        let zero = splat(simd, 0.0);
        let rest = -self.mirror + 1.0;
        let is_mirror = choice.simd_lt(self.mirror);
        let choice = (choice - self.mirror) / rest.max(f32::MIN_POSITIVE);
        let chances = Chances::of(&self.lobes);

        // Weigh a reflected ray by all the lobes together (Veach 1997).
        let direction = chances.direction(&self.lobes, choice, numbers);
        let reflection = self.lobes.reflect(simd, direction, false);
        let density = chances.density(&reflection);
        let weight = reflection.reflected * ((zero + 1.0) / density.max(1e-12));
        let mut sample = BsdfSample {
            lobe: Lobe {
                direction: kept_above(direction, surface.face),
                weight: V3::zero(simd).or(self.is_emitter, weight),
            },
            density: density * rest,
            transmitted: Mask::splat(simd, false),
            passes: Mask::splat(simd, false),
        };
        if let Some(glass) = &self.glass {
            let split = glass.split(&self.lobes, surface, glass.spread(&self.lobes).simd_gt(1e-4), numbers);
            let crosses = !is_mirror & choice.simd_lt(chances.crossing);
            sample.transmitted = crosses & choice.simd_ge(chances.crossing * split.fresnel);
            sample.passes = sample.transmitted & !glass.is_solid;
            let weight = glass.tint.or(sample.transmitted, V3::one(simd)) * (self.lobes.crossing / chances.crossing);
            sample.lobe.weight = weight.or(crosses, sample.lobe.weight);
            sample.lobe.direction =
                split.refracted.or(sample.transmitted, split.reflected).or(crosses, sample.lobe.direction);
            sample.density = crosses.select(zero, sample.density);
        }
        if self.features & feature::MIRROR != 0 {
            sample.lobe.weight = V3::one(simd).or(is_mirror, sample.lobe.weight);
            sample.lobe.direction = self.mirrored(surface).or(is_mirror, sample.lobe.direction);
            sample.density = is_mirror.select(zero, sample.density);
        }
        sample
    }

    #[simd]
    #[inline(never)]
    pub(super) fn traced_lobes(
        &self,
        simd: S,
        surface: &Interaction<S>,
        sampler: Sampler<S>,
        is_shared: Mask<S>,
    ) -> [Lobe<S>; 2] {
        let rest = -self.mirror + 1.0;
        let glossy = (self.lobes.glossy * self.occlusion).or(self.is_traced, V3::zero(simd));
        let mut reflected =
            Lobe { direction: self.mirrored(surface), weight: glossy.mul_add(rest, V3::grey(self.mirror)) };
        let Some(glass) = &self.glass else {
            return [reflected, Lobe { direction: -self.lobes.view, weight: V3::zero(simd) }];
        };
        let split = glass.split(&self.lobes, surface, is_shared, sampler.pair());
        let crossing = self.lobes.crossing * rest;
        reflected.direction = split.reflected.or(split.fresnel.simd_gt(0.0), reflected.direction);
        reflected.weight = reflected.weight + V3::grey(crossing * split.fresnel);
        [reflected, Lobe { direction: split.refracted, weight: glass.tint * (crossing * (-split.fresnel + 1.0)) }]
    }
}
