//! The model at sixteen points, as the integrators see it.

use std::f32::consts::PI;

use super::ambient::Shelter;
use super::boundary::Glass;
use super::lobes::Lobes;
use super::sampling::Chances;
use crate::prepared::{Field, PhysicalField, SMOOTH, feature};
use crate::sampling::Sampler;
use crate::shade::bsdf::{BsdfSample, Evaluation, Lobe};
use crate::shade::optics::{attenuation, kept_above};
use crate::shade::values::Values;
use crate::shade::{Bsdf, ShadingPoint, patterns};
use crate::simd::*;
use crate::trace::Interaction;
use crate::world::{Incident, World};

/// Outside path mode, glass that spreads rays over less than this many radians takes just one, and rougher glass
/// takes so many for each radian, from 4 to 16.
const CLEAR: f32 = 0.03;
const RAYS_PER_RADIAN: f32 = 32.0;

#[derive(Clone, Copy)]
pub(crate) struct Pbr<S: Simd> {
    material: U<S>,
    lanes: u16,
    /// Those that some lane has, once its pictures have had their say.
    features: u32,
    /// The lanes that reflect nothing, and those whose glossy lobe is a ray.
    is_emitter: Mask<S>,
    is_traced: Mask<S>,
    point: V3<S>,
    /// The normal before any relief, which a light must face too.
    smooth_normal: V3<S>,
    base: V3<S>,
    metallic: F<S>,
    /// The share that is glass.
    clearness: F<S>,
    opacity: F<S>,
    mirror: F<S>,
    occlusion: F<S>,
    glow_share: V3<S>,
    lobes: Lobes<S>,
    glass: Option<Glass<S>>,
}

#[inline(always)]
fn has<S: Simd>(features: U<S>, wanted: u32) -> Mask<S> {
    (features & wanted).simd_ne(0)
}

impl<S: Simd> Pbr<S> {
    /// Metallic and roughness.
    pub fn finish(&self) -> [F<S>; 2] {
        [self.metallic, self.lobes.facets.roughness]
    }

    #[simd]
    #[inline(never)]
    fn new(simd: S, world: &World, point: &ShadingPoint<S>) -> Self {
        // Learn what this packet needs.
        let table = world.materials;
        let zero = splat(simd, 0.0);
        let own = table.gather(point.material, Field::Colour).1.to_bits() & world.style.features();
        let own = mask(simd, point.lanes).select(own, U::splat(simd, 0));
        let mut features = own.to_array().into_iter().fold(0, |all, lane| all | lane);

        // Gather the values, and apply the patterns.
        let (mut base, mut opacity) = table.gather_physical(point.material, PhysicalField::Base);
        let mut values = Values::of(table, point.material, features, point.normal);
        let mut normal = point.normal;
        let mut glow_share = V3::one(simd);
        if features & feature::PATTERNED != 0 {
            let lanes = bits(has(own, feature::PATTERNED));
            let patterned = patterns::apply(simd, world, &ShadingPoint { lanes, ..*point }, base, Some(&mut values));
            base = patterned.colour;
            normal = patterned.normal;
            opacity *= patterned.coverage;
            glow_share = patterned.glow_share;
        }
        values.metallic = values.metallic.min(1.0);
        values.roughness = values.roughness.min(1.0);
        values.transmission = has(own, feature::GLASS).select(values.transmission.min(1.0), zero);

        // Share the light among the lobes.
        let is_solid = has(own, feature::SOLID);
        let inside = is_solid & !point.hits.is_front(simd);
        let mut lobes = Lobes::new(base, normal, -point.incoming.unit(), &values, inside);
        if features & feature::SHEEN != 0 {
            lobes.add_sheen(&values);
        }
        if features & feature::COAT != 0 {
            lobes.add_coat(&values);
        }

        // Keep of the features that send rays on only those that these very points need.
        let is_glass = lobes.crossing.simd_gt(0.0);
        let is_metal = has(own, feature::METAL) & values.metallic.simd_gt(0.5);
        let is_traced = (is_metal | is_glass) & values.roughness.simd_lt(SMOOTH);
        let is_sheer = has(own, feature::SHEER) & opacity.simd_lt(1.0);
        for (lanes, feature) in [(is_traced, feature::METAL), (is_glass, feature::GLASS), (is_sheer, feature::SHEER)] {
            features &= if lanes.any_true() { u32::MAX } else { !feature };
        }
        let mut glass = None;
        if features & feature::GLASS != 0 {
            let tint = V3::new(base.x.sqrt(), base.y.sqrt(), base.z.sqrt()).or(is_solid, base);
            glass = Some(Glass { ior: table.gather_physical(point.material, PhysicalField::Coat).0.z, is_solid, tint });
        }
        Self {
            material: point.material,
            lanes: point.lanes,
            features,
            is_emitter: has(own, feature::EMITTER),
            is_traced,
            point: point.point,
            smooth_normal: point.normal,
            base,
            metallic: values.metallic,
            clearness: fma(-values.metallic, values.transmission, values.transmission),
            opacity: is_sheer.select(opacity, zero + 1.0),
            mirror: has(own, feature::MIRROR).select(values.mirror, zero),
            occlusion: values.occlusion,
            glow_share,
            lobes,
            glass,
        }
    }

    #[simd]
    #[inline(never)]
    fn lit_all_round(&self, simd: S, world: &World, openness: Option<F<S>>) -> V3<S> {
        let open = openness.unwrap_or(splat(simd, 1.0)) * (-self.clearness + 1.0);
        let mut sum = self.base.times(V3::splat(simd, world.ambient)) * open;
        if let Some(surroundings) = world.surroundings.as_ref().filter(|it| !world.style.paths && !it.is_black()) {
            let shelter = Shelter { mapped: self.occlusion, openness, horizon: self.smooth_normal };
            sum = self.lobes.under(surroundings, &shelter, self.lanes, self.lanes & !bits(self.is_traced)) + sum;
        }
        V3::zero(simd).or(self.is_emitter, sum)
    }

    #[inline(always)]
    fn rough_lanes(&self) -> Mask<S> {
        let is_glass = self.lobes.crossing.simd_gt(0.0);
        if let Some(glass) = &self.glass { is_glass & glass.spread(&self.lobes).simd_gt(CLEAR) } else { is_glass }
    }

    #[inline(always)]
    fn mirrored(&self, surface: &Interaction<S>) -> V3<S> {
        kept_above((-self.lobes.view).reflected(self.lobes.facets.normal), surface.face).unit()
    }

    #[simd]
    #[inline(never)]
    fn sampled(&self, simd: S, surface: &Interaction<S>, choice: F<S>, numbers: [F<S>; 2]) -> BsdfSample<S> {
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
        if self.uses(feature::MIRROR) {
            sample.lobe.weight = V3::one(simd).or(is_mirror, sample.lobe.weight);
            sample.lobe.direction = self.mirrored(surface).or(is_mirror, sample.lobe.direction);
            sample.density = is_mirror.select(zero, sample.density);
        }
        sample
    }

    #[simd]
    #[inline(never)]
    fn traced_lobes(&self, simd: S, surface: &Interaction<S>, sampler: Sampler<S>, is_shared: Mask<S>) -> [Lobe<S>; 2] {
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

    /// A lone ray takes the middle of a rough lobe, and sees all its blur. Several need only smooth the gaps between them.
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
        let Some(glass) = &self.glass else { return 1 };
        let spread = (mask(self.material.simd, self.lanes) & self.rough_lanes())
            .select(glass.spread(&self.lobes), splat(self.material.simd, 0.0));
        ((spread.reduce_max() * RAYS_PER_RADIAN) as u32).clamp(4, 16)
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
