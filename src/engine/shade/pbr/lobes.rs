//! How the light that comes to a surface is shared among its lobes, and what they reflect of one direction.

use std::f32::consts::FRAC_1_PI;

use super::albedo::Albedo;
use super::microfacet::{Ggx, LEAST_SHEEN_ROUGHNESS, charlie, schlick};
use crate::base::simd::*;
use crate::engine::shade::values::Values;

/// Any lobe is this rough at least, so that paths need no mirrors of their own kind.
pub(super) const LEAST_ROUGHNESS: f32 = 0.02;
/// A light that is a point sees this much, or a mirror would have no highlight.
const LEAST_ROUGHNESS_FOR_POINTS: f32 = 0.05;

/// Each weight has what the layers above it leave.
#[derive(Clone, Copy)]
pub(super) struct Lobes<S: Simd> {
    /// The unit vector toward whoever sees it.
    pub view: V3<S>,
    pub facets: Ggx<S>,
    /// The glossy lobe's Fresnel term, with the light that is lost between facets given back.
    f0: V3<S>,
    f90: V3<S>,
    /// The shares of light that the glossy and the diffuse lobe reflect.
    pub glossy: V3<S>,
    pub diffuse: V3<S>,
    /// The share that is left to the [boundary](super::boundary) of glass.
    pub crossing: F<S>,
    pub sheen: Option<Sheen<S>>,
    pub coat: Option<Coat<S>>,
}

#[derive(Clone, Copy)]
pub(super) struct Sheen<S: Simd> {
    colour: V3<S>,
    roughness: F<S>,
    pub albedo: V3<S>,
}

#[derive(Clone, Copy)]
pub(super) struct Coat<S: Simd> {
    pub facets: Ggx<S>,
    /// The share of light that it reflects.
    pub share: F<S>,
    white_gain: F<S>,
}

/// What the lobes reflect of one direction, as the BSDF times the cosine, and how densely each of them picks it.
pub(super) struct Reflection<S: Simd> {
    pub reflected: V3<S>,
    pub diffuse_density: F<S>,
    pub glossy_density: F<S>,
    pub coat_density: F<S>,
}

impl<S: Simd> Lobes<S> {
    /// With no sheen and no coat yet. Where it is seen from `inside` a solid, the boundary does the reflecting too.
    #[inline(always)]
    pub fn new(base: V3<S>, normal: V3<S>, view: V3<S>, values: &Values<S>, inside: Mask<S>) -> Self {
        let simd = view.x.simd;
        let one = V3::one(simd);
        let facets = Ggx::new(normal, view, values.roughness);
        let albedo = Albedo::at(values.roughness, facets.facing);

        // Each kind gets back what it loses between facets, as more of the same lobe (Turquin 2019).
        let lost = albedo.white_gain() - 1.0;
        let metal_f90 = base.mul_add(lost, one);
        let bare_f0 = values.reflectance.min(one) * values.specular;
        let dielectric_gain = bare_f0.mul_add(lost, one);
        let dielectric_f0 = bare_f0.times(dielectric_gain);
        let dielectric_f90 = dielectric_gain * values.specular;
        let entering = (-dielectric_f0.mul_add(albedo.of_f0, dielectric_f90 * albedo.of_f90).largest() + 1.0).max(0.0);

        // Mix the two.
        let dielectric = -values.metallic + 1.0;
        let clear = dielectric * values.transmission;
        let reflecting = inside.select(dielectric - clear, dielectric);
        let f0 = base.times(metal_f90).mul_add(values.metallic, dielectric_f0 * reflecting);
        let f90 = metal_f90.mul_add(values.metallic, dielectric_f90 * reflecting);
        Self {
            view,
            facets,
            f0,
            f90,
            glossy: f0.mul_add(albedo.of_f0, f90 * albedo.of_f90),
            diffuse: base * ((dielectric - clear) * entering),
            crossing: inside.select(clear, clear * entering),
            sheen: None,
            coat: None,
        }
    }

    #[inline(always)]
    pub fn add_sheen(&mut self, values: &Values<S>) {
        let roughness = values.sheen_roughness.max(LEAST_SHEEN_ROUGHNESS);
        let whole = Albedo::at(roughness, self.facets.facing).sheen;
        let albedo = values.sheen * whole.min(1.0);
        self.dim(-albedo.largest() + 1.0);
        self.sheen =
            Some(Sheen { colour: values.sheen * (splat(whole.simd, 1.0) / whole.max(1.0)), roughness, albedo });
    }

    #[inline(always)]
    pub fn add_coat(&mut self, values: &Values<S>) {
        let facets = Ggx::new(values.coat_normal, self.view, values.coat_roughness);
        let share = values.coat * fma(schlick(facets.facing), 0.96, 0.04);
        self.dim(-share + 1.0);
        self.coat = Some(Coat { facets, share, white_gain: Albedo::at(facets.roughness, facets.facing).white_gain() });
    }

    #[inline(always)]
    fn dim(&mut self, left: F<S>) {
        self.f0 = self.f0 * left;
        self.f90 = self.f90 * left;
        self.glossy = self.glossy * left;
        self.diffuse = self.diffuse * left;
        self.crossing *= left;
        if let Some(sheen) = &mut self.sheen {
            sheen.colour = sheen.colour * left;
            sheen.albedo = sheen.albedo * left;
        }
    }

    /// Of a unit direction, in which lies a light that `is_point`, or one of some extent.
    #[simd]
    #[inline(never)]
    pub fn reflect(&self, simd: S, light: V3<S>, is_point: bool) -> Reflection<S> {
        let least_roughness = if is_point { LEAST_ROUGHNESS_FOR_POINTS } else { LEAST_ROUGHNESS };
        let halfway = (light + self.view).unit();
        let cosine = self.facets.normal.dot(light).max(0.0);
        let (glossy, glossy_density) = self.facets.toward(light, halfway, least_roughness);
        let fresnel = (self.f90 - self.f0).mul_add(schlick(self.view.dot(halfway)), self.f0);
        let diffuse_density = cosine * FRAC_1_PI;
        let mut reflected = fresnel.mul_add(glossy, self.diffuse * diffuse_density);
        if let Some(Sheen { colour, roughness, .. }) = self.sheen {
            reflected = colour
                .mul_add(charlie(roughness, self.facets.facing, cosine, self.facets.normal.dot(halfway)), reflected);
        }
        let mut coat_density = splat(simd, 0.0);
        if let Some(Coat { facets, share, white_gain }) = &self.coat {
            let (coat, density) = facets.toward(light, halfway, least_roughness);
            reflected = reflected + V3::grey(if is_point { coat * *share } else { coat * *share * *white_gain });
            coat_density = density;
        }
        Reflection { reflected, diffuse_density, glossy_density, coat_density }
    }
}
