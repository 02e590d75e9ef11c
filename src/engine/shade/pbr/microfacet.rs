//! The distributions of facets. All vectors have unit length.

use std::f32::consts::FRAC_1_PI;

use crate::base::simd::*;

/// GGX's surface (Walter et al. 2007), seen from one side.
#[derive(Clone, Copy)]
pub(super) struct Ggx<S: Simd> {
    pub normal: V3<S>,
    /// N·V, above 0.
    pub facing: F<S>,
    pub roughness: F<S>,
}

impl<S: Simd> Ggx<S> {
    /// Bends the normal toward a view that it faces away from, as blended ones do at an outline.
    #[inline(always)]
    pub fn new(mut normal: V3<S>, view: V3<S>, roughness: F<S>) -> Self {
        const LEAST_FACING: f32 = 0.01;
        let shortfall = -normal.dot(view) + LEAST_FACING;
        if shortfall.simd_gt(0.0).any_true() {
            normal = view.mul_add(shortfall, normal).unit().or(shortfall.simd_gt(0.0), normal);
        }
        Self { normal, facing: normal.dot(view).max(LEAST_FACING / 2.0).min(1.0), roughness }
    }

    #[inline(always)]
    pub fn alpha(&self, least_roughness: f32) -> F<S> {
        let roughness = self.roughness.max(least_roughness);
        roughness * roughness
    }

    /// D × G × N·L with Smith's correlated heights (Heitz 2014), and the density of L among the visible facets' rays.
    #[inline(always)]
    pub fn toward(&self, light: V3<S>, halfway: V3<S>, least_roughness: f32) -> (F<S>, F<S>) {
        // The square of the sine comes from a cross product, or sharp highlights would break up.
        let alpha = self.alpha(least_roughness);
        let along = self.normal.dot(halfway) * alpha;
        let root = alpha / fma(along, along, self.normal.cross(halfway).length_squared()).max(1e-12);
        let half_distribution = root * root * (0.5 * FRAC_1_PI);

        let alpha_squared = alpha * alpha;
        let cosine = self.normal.dot(light).max(0.0);
        let view_term = fma(self.facing * self.facing, -alpha_squared + 1.0, alpha_squared).sqrt();
        let light_term = fma(cosine * cosine, -alpha_squared + 1.0, alpha_squared).sqrt();
        let reflected = half_distribution * cosine / fma(cosine, view_term, self.facing * light_term);
        (reflected, half_distribution / (self.facing + view_term))
    }
}

/// The share of the way from F0 to F90 (Schlick 1994).
#[inline(always)]
pub(in crate::engine::shade) fn schlick<S: Simd>(cosine: F<S>) -> F<S> {
    let rest = (-cosine + 1.0).max(0.0);
    let square = rest * rest;
    square * square * rest
}

/// A smoother sheen would be a line at the outline, too thin for its table.
pub(super) const LEAST_SHEEN_ROUGHNESS: f32 = 0.15;

/// The BSDF of fibres times N·L: Charlie's distribution (Conty and Kulla 2017), with Neubelt and Pettineo's visibility
/// (2013).
#[inline(always)]
pub(super) fn charlie<S: Simd>(roughness: F<S>, facing: F<S>, cosine: F<S>, halfway_cosine: F<S>) -> F<S> {
    let exponent = splat(cosine.simd, 1.0) / (roughness * roughness);
    let distribution = (exponent + 2.0) * power(fma(-halfway_cosine, halfway_cosine, 1.0).max(0.0), exponent * 0.5);
    distribution * cosine * (0.125 * FRAC_1_PI) / fma(-cosine, facing, cosine + facing)
}
