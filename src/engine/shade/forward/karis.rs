//! pyrender's reflectance: Cook and Torrance's highlight over Lambert's term.

use std::f32::consts::{FRAC_1_PI, PI};

use crate::base::simd::*;
use crate::engine::shade::pbr::schlick;
use crate::engine::shade::values::Values;

/// A dielectric's F0, which is also the least roughness.
const DIELECTRIC: f32 = 0.04;

/// The model of Karis (2013), with unit vectors.
pub(super) struct Surface<S: Simd> {
    normal: V3<S>,
    view: V3<S>,
    facing: F<S>,
    diffuse: V3<S>,
    reflectance: V3<S>,
    alpha_squared: F<S>,
    /// The k of Schlick's masking.
    masking: F<S>,
}

impl<S: Simd> Surface<S> {
    #[inline(always)]
    pub fn new(base: V3<S>, values: &Values<S>, normal: V3<S>, view: V3<S>) -> Self {
        let dielectric = -values.metallic + 1.0;
        let roughness = values.roughness.max(DIELECTRIC);
        Self {
            normal,
            view,
            facing: normal.dot(view).abs().max(0.001).min(1.0),
            diffuse: base * (dielectric * ((1.0 - DIELECTRIC) * FRAC_1_PI)),
            reflectance: base.mul_add(values.metallic, V3::grey(dielectric * DIELECTRIC)),
            alpha_squared: (roughness * roughness) * (roughness * roughness),
            masking: (roughness + 1.0) * (roughness + 1.0) * 0.125,
        }
    }

    /// The BRDF times N·L.
    #[inline(always)]
    pub fn reflected(&self, light: V3<S>) -> V3<S> {
        let one = V3::one(light.x.simd);
        let halfway = (light + self.view).unit();
        let cosine = self.normal.dot(light).max(0.001).min(1.0);
        let along = self.normal.dot(halfway).max(0.001).min(1.0);

        // Find D × G over the denominator.
        let root = fma(along * along, self.alpha_squared - 1.0, 1.0);
        let open = -self.masking + 1.0;
        let masked = fma(cosine, open, self.masking) * fma(self.facing, open, self.masking);
        let both = cosine * self.facing;
        let gloss = self.alpha_squared * both / (root * root * PI * masked * fma(both, 4.0, 0.001));

        // Fresnel's share takes that, and the rest the diffuse colour.
        let fresnel = (one - self.reflectance).mul_add(schlick(self.view.dot(halfway)), self.reflectance);
        (one - fresnel).times_plus(self.diffuse, fresnel * gloss) * cosine
    }
}
