//! The model at sixteen points, and what they show of the lights.

use std::f32::consts::FRAC_1_PI;

use super::polygons;
use super::scattering::Scattering;
use crate::base::sampling::{Sampler, cosine_weighted};
use crate::base::simd::*;
use crate::engine::prepared::{Field, feature};
use crate::engine::shade::bsdf::{BsdfSample, Evaluation, Lobe};
use crate::engine::shade::optics::{Split, kept_above};
use crate::engine::shade::{Bsdf, ShadingPoint, patterns};
use crate::engine::trace::Interaction;
use crate::engine::world::{Incident, Specular, World};

/// albedo × (ambient + kd × Σ I × N·L) + ks × Σ I × max(R·V, 0)^shininess, over the lights that face and reach a point.
///
/// It holds what every light needs. The rest is read from the table by the few packets that want it. It is
/// compiled with the steps for `FEATURES` only.
#[derive(Clone, Copy)]
pub(crate) struct Phong<S: Simd, const FEATURES: u32 = { u32::MAX }> {
    material: U<S>,
    features: U<S>,
    point: V3<S>,
    normal: V3<S>,
    /// The normal before any relief, which a light must face too.
    smooth_normal: V3<S>,
    incoming: V3<S>,
    /// The view's part in the highlight. For Phong's it is mirrored, once, in place of each light; for Blinn's, unit.
    view: V3<S>,
    colour: V3<S>,
    /// The colour times kd, where the surface is matte.
    diffuse: V3<S>,
    /// The square of the cosine below which the highlight is too faint to show.
    faintest: F<S>,
    has_own_weights: bool,
    /// What patterns leave of the opacity, and of the glow.
    coverage: F<S>,
    glow_share: V3<S>,
}

/// Without the features that call other kernels, move the point or tilt the normal. With no call in it, a loop keeps
/// its vectors in registers, and takes half the time.
pub(super) type SimplePhong<S> = Phong<S, SIMPLE_FEATURES>;
const SIMPLE_FEATURES: u32 = feature::OWN_WEIGHTS;

impl<S: Simd, const FEATURES: u32> Phong<S, FEATURES> {
    const NOT_MATTE: u32 = feature::METAL | feature::GLASS | feature::EMITTER;

    /// The lanes that have any of these features.
    #[inline(always)]
    fn has(&self, features: u32) -> Mask<S> {
        (self.features & features).simd_ne(0)
    }

    /// `colour` where the surface is matte, and black elsewhere.
    #[inline(always)]
    fn if_matte(&self, colour: V3<S>) -> V3<S> {
        if self.uses(Self::NOT_MATTE) { V3::zero(colour.x.simd).or(self.has(Self::NOT_MATTE), colour) } else { colour }
    }

    #[inline(always)]
    fn faces(&self, light: &Incident<S>) -> Mask<S> {
        let faces = self.normal.dot(light.to_light).simd_gt(0.0);
        if self.uses(feature::PATTERNED) { faces & self.smooth_normal.dot(light.to_light).simd_gt(0.0) } else { faces }
    }

    /// [`Bsdf::add_light`] without the highlight. The rough root is off by a sixth of a level at most.
    #[inline(always)]
    pub(super) fn add_diffuse(&self, light: &Incident<S>, lanes: Mask<S>, sum: V3<S>) -> V3<S> {
        let cosine = self.normal.dot(light.to_light) * rough_inverse_sqrt(light.distance_squared);
        let cosine = (lanes & self.faces(light)).select(cosine, splat(cosine.simd, 0.0));
        (self.diffuse * cosine).times_plus(light.intensity, sum)
    }

    /// ks × cosⁿ in the lanes where it `shines`, from the square of the cosine.
    #[inline(always)]
    fn highlight(&self, world: &World, cosine_squared: F<S>, shines: Mask<S>) -> V3<S> {
        let simd = cosine_squared.simd;
        if self.has_own_weights {
            let (ks, shininess) = world.materials.gather(self.material, Field::Highlight);
            return ks * shines.select(power(cosine_squared, shininess * 0.5), splat(simd, 0.0));
        }
        // The default shininess is 64.
        let mut shine = cosine_squared;
        for _ in 0..5 {
            shine *= shine;
        }
        V3::grey(shine * world.materials.row(0, Field::Highlight)[0])
    }

    /// That with which [`Bsdf::sample`] picks a unit direction.
    #[inline(always)]
    fn density(&self, world: &World, direction: V3<S>) -> F<S> {
        let density = self.normal.dot(direction).max(1e-6) * FRAC_1_PI;
        if self.uses(feature::MIRROR) { density * (-self.mirror_share(world) + 1.0) } else { density }
    }

    #[inline(always)]
    fn scattering(&self, world: &World, surface: &Interaction<S>, sampler: Sampler<S>) -> Scattering<S> {
        let V3 { y: fuzz, z: ior, .. } = world.materials.gather(self.material, Field::Optics).0;
        let fuzz = self.has(feature::SCATTERS).select(fuzz, splat(fuzz.simd, 0.0));
        Scattering {
            split: Split::new(self.incoming.unit(), self.normal, surface.front, ior).scattered(fuzz, surface, sampler),
            colour: self.colour,
            mirror: self.mirror_share(world),
            is_metal: self.has(feature::METAL),
            is_glass: self.has(feature::GLASS),
            is_front: surface.front,
        }
    }
}

#[inline(always)]
fn view_of<S: Simd>(world: &World, incoming: V3<S>, normal: V3<S>) -> V3<S> {
    if world.style.specular == Specular::Blinn { incoming.unit() } else { incoming.reflected(normal) }
}

impl<S: Simd> SimplePhong<S> {
    /// The same materials at other points.
    #[inline(always)]
    pub(super) fn moved(&self, world: &World, &ShadingPoint { point, normal, incoming, .. }: &ShadingPoint<S>) -> Self {
        Self { point, normal, smooth_normal: normal, incoming, view: view_of(world, incoming, normal), ..*self }
    }

    /// Whether it was compiled with all the features that its lanes have, `but` for these.
    #[inline(always)]
    pub(super) fn is_complete(&self, but: u32) -> bool {
        !self.has(!SIMPLE_FEATURES & !but).any_true()
    }

    /// Whether a light may give a highlight anywhere within `radius` of points that the eye sees, on their planes.
    #[inline(always)]
    pub(super) fn may_shine(&self, world: &World, light: &Incident<S>, radius: f32) -> bool {
        const ROUNDING: f32 = 1e-3;
        if world.style.specular != Specular::Phong {
            return world.style.specular == Specular::Blinn;
        }
        // Moving the end of a vector of length d by r turns it by a chord of at most r / (d − r).
        let to_eye = self.view.length();
        let to_light = light.distance_squared.sqrt();
        let radius = splat(to_eye.simd, radius);
        let turn = radius / (to_eye - radius).max(0.0) + radius / (to_light - radius).max(0.0);
        let cosine = self.view.dot(light.to_light) / (to_eye * to_light);
        !(cosine + turn + ROUNDING).simd_lt(self.faintest.sqrt()).all_true()
    }
}

impl<S: Simd, const FEATURES: u32> Bsdf<S> for Phong<S, FEATURES> {
    #[inline(always)]
    fn at(world: &World, point: &ShadingPoint<S>) -> Self {
        let simd = point.material.simd;

        // Gather the colours, and learn what else this packet needs.
        let (colour, features) =
            world.materials.gather(point.material, if world.style.linear { Field::Light } else { Field::Colour });
        let wanted = world.style.features() & !if point.mapped.is_some() { feature::COLOUR_MAP } else { 0 };
        let features = mask(simd, point.lanes).select(features.to_bits() & wanted, U::splat(simd, 0));
        let [default_kd, default_faintest, ..] = *world.materials.row(0, Field::Weights);
        let mut kd = splat(simd, default_kd);
        let mut phong = Self {
            material: point.material,
            features,
            point: point.point,
            normal: point.normal,
            smooth_normal: point.normal,
            incoming: point.incoming,
            view: point.incoming,
            colour,
            diffuse: colour,
            faintest: splat(simd, default_faintest),
            has_own_weights: false,
            coverage: splat(simd, 1.0),
            glow_share: V3::one(simd),
        };

        // Take the steps that its features ask for.
        if let Some(mapped) = point.mapped {
            phong.colour = phong.colour.times(mapped);
        }
        if phong.uses(feature::OWN_WEIGHTS) {
            phong.has_own_weights = true;
            V3 { x: kd, y: phong.faintest, .. } = world.materials.gather(point.material, Field::Weights).0;
        }
        if phong.uses(feature::ANY_PATTERN) {
            let patterned = ShadingPoint { lanes: bits(phong.has(feature::ANY_PATTERN)), ..*point };
            let patterned = patterns::apply(simd, world, &patterned, phong.colour, None);
            (phong.colour, phong.normal, phong.coverage) = (patterned.colour, patterned.normal, patterned.coverage);
            phong.glow_share = patterned.glow_share;
        }
        if phong.uses(feature::PER_POLYGON) {
            let whole = ShadingPoint { lanes: bits(phong.has(feature::PER_POLYGON)), normal: phong.normal, ..*point };
            let centres = polygons::at_centres(simd, world, whole);
            (phong.point, phong.normal, phong.incoming) = (centres.point, centres.normal, centres.incoming);
        }
        if world.style.specular == Specular::None {
            kd = splat(simd, 1.0);
        }
        phong.diffuse = phong.if_matte(phong.colour * kd);
        phong.view = view_of(world, phong.incoming, phong.normal);
        phong
    }

    #[inline(always)]
    fn uses(&self, features: u32) -> bool {
        features & FEATURES != 0 && self.has(features & FEATURES).any_true()
    }

    #[inline(always)]
    fn point(&self) -> V3<S> {
        self.point
    }

    #[inline(always)]
    fn normal(&self) -> V3<S> {
        self.normal
    }

    #[inline(always)]
    fn albedo(&self) -> V3<S> {
        self.colour
    }

    #[inline(always)]
    fn emitted(&self, world: &World) -> V3<S> {
        let (glow, strength) = world.materials.gather(self.material, Field::Emission);
        self.colour.mul_add(strength, self.glow_share.times(if world.style.linear { glow.decoded() } else { glow }))
    }

    #[inline(always)]
    fn ambient(&self, world: &World, openness: Option<F<S>>) -> V3<S> {
        let ambient = self.if_matte(self.colour.times(V3::splat(self.material.simd, world.ambient)));
        if let Some(openness) = openness { ambient * openness } else { ambient }
    }

    #[inline(always)]
    fn evaluate(&self, world: &World, direction: V3<S>) -> Evaluation<S> {
        let simd = direction.x.simd;
        let light = Incident {
            to_light: direction,
            distance_squared: splat(simd, 1.0),
            intensity: V3::splat(simd, [FRAC_1_PI; 3]),
        };
        Evaluation {
            reflected: self.add_light(world, &light, Mask::splat(simd, true), V3::zero(simd)),
            density: self.density(world, direction),
        }
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        Self { diffuse: V3::zero(self.material.simd), ..*self }
    }

    #[inline(always)]
    fn incoming(&self) -> V3<S> {
        self.incoming
    }

    #[inline(always)]
    fn rays_per_pixel(&self) -> u32 {
        u32::MAX
    }

    #[inline(always)]
    fn blur(&self, _: Mask<S>) -> F<S> {
        splat(self.material.simd, 0.0)
    }

    #[inline(always)]
    fn needs_ambient(&self, _: &World) -> Mask<S> {
        !self.has(Self::NOT_MATTE)
    }

    #[inline(always)]
    fn reflecting(&self, world: &World) -> Mask<S> {
        !self.has(if world.style.specular == Specular::None { Self::NOT_MATTE } else { feature::EMITTER })
    }

    #[inline(always)]
    fn add_light(&self, world: &World, light: &Incident<S>, lanes: Mask<S>, sum: V3<S>) -> V3<S> {
        let zero = splat(self.material.simd, 0.0);
        let is_lit = lanes & self.faces(light);
        let sum = self.add_diffuse(light, lanes, sum);

        // The highlight's cosine is `alignment` over the root of `scale`. Its square needs no root.
        let (alignment, scale) = match world.style.specular {
            Specular::Phong => (self.view.dot(light.to_light), light.distance_squared * self.view.length_squared()),
            Specular::Blinn => {
                let halfway = light.to_light.unit() - self.view;
                (self.normal.dot(halfway), halfway.length_squared())
            }
            Specular::None => return sum,
        };
        let shines = is_lit & (alignment * alignment.abs()).simd_gt(scale * self.faintest);
        if !shines.any_true() {
            return sum;
        }
        self.highlight(world, shines.select(alignment * alignment / scale, zero).min(1.0), shines)
            .times_plus(light.intensity, sum)
    }

    #[inline(always)]
    fn opacity(&self, world: &World) -> F<S> {
        let opacity = world.materials.gather(self.material, Field::Weights).0.z * self.coverage;
        self.has(feature::SHEER).select(opacity, splat(opacity.simd, 1.0))
    }

    #[inline(always)]
    fn mirror_share(&self, world: &World) -> F<S> {
        let share = world.materials.gather(self.material, Field::Optics).0.x;
        self.has(feature::MIRROR).select(share, splat(share.simd, 0.0))
    }

    #[inline(always)]
    fn transmittance(&self, world: &World, surface: &Interaction<S>) -> V3<S> {
        let simd = self.material.simd;
        // The light runs against the ray, so it enters glass where the ray leaves. A pane has just the one surface.
        let tint = self.colour.or(!surface.front | surface.flat, V3::one(simd));
        let opacity = self.opacity(world);
        let is_glass = self.has(world.style.translucent() & feature::GLASS);
        tint.or(is_glass, V3::zero(simd)).mul_add(opacity, V3::grey(-opacity + 1.0))
    }

    #[inline(always)]
    fn is_rough(&self, world: &World) -> Mask<S> {
        self.has(feature::SCATTERS) & world.materials.gather(self.material, Field::Optics).0.y.simd_gt(0.0)
    }

    #[inline(always)]
    fn specular_lobes(&self, world: &World, surface: &Interaction<S>, sampler: Sampler<S>, _: Mask<S>) -> [Lobe<S>; 2] {
        self.scattering(world, surface, sampler).lobes()
    }

    #[inline(always)]
    fn sample(&self, world: &World, surface: &Interaction<S>, choice: F<S>, sampler: Sampler<S>) -> BsdfSample<S> {
        let simd = choice.simd;
        let direction = kept_above(cosine_weighted(self.normal, sampler.pair()), surface.face);
        let matte = BsdfSample {
            lobe: Lobe { direction, weight: self.if_matte(self.colour) },
            density: self.density(world, direction),
            transmitted: Mask::splat(simd, false),
            passes: Mask::splat(simd, false),
        };
        if !self.uses(feature::METAL | feature::GLASS | feature::MIRROR) {
            return matte;
        }
        self.scattering(world, surface, sampler).sample(choice, &matte)
    }
}
