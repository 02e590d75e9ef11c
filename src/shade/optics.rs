//! Where mirrors and glass send a ray.

use super::Look;
use crate::sampling::{Sampler, on_sphere};
use crate::simd::*;
use crate::trace::Surface;

#[inline(always)]
pub(super) fn mirrored<S: Simd>(direction: V3<S>, normal: V3<S>) -> V3<S> {
    normal.mul_add(normal.dot(direction) * -2.0, direction)
}

/// A shading normal can send a ray into its own triangle. Mirroring it back out loses no light.
#[inline(always)]
pub(crate) fn kept_above<S: Simd>(direction: V3<S>, face: V3<S>) -> V3<S> {
    face.mul_add(face.dot(direction).min(0.0) * -2.0, direction)
}

/// The two ways on from a surface, as unit directions.
pub(crate) struct Split<S: Simd> {
    pub reflected: V3<S>,
    pub refracted: V3<S>,
    /// The share that glass reflects: 1 where it reflects totally.
    pub fresnel: F<S>,
}

impl<S: Simd> Split<S> {
    /// The air is at the front of a surface.
    #[inline(always)]
    pub fn new(direction: V3<S>, surface: &Surface<S>, look: &Look<S>, sampler: Sampler<S>) -> Self {
        let (normal, one) = (look.normal, splat(look.ior.simd, 1.0));
        let ratio = surface.front.select(one / look.ior, look.ior);
        let cosine = (-direction.dot(normal)).max(1e-4).min(1.0);
        let inner_squared = fma(ratio * ratio, fma(cosine, cosine, -1.0), 1.0);
        let inner = inner_squared.max(0.0).sqrt();
        // Fresnel's equations for the two polarisations. Both are 1 where the inner cosine is 0.
        let (across, along) = (
            fma(ratio, cosine, -inner) / fma(ratio, cosine, inner),
            fma(ratio, -inner, cosine) / fma(ratio, inner, cosine),
        );
        let (mut reflected, mut refracted) =
            (mirrored(direction, normal), normal.mul_add(fma(ratio, cosine, -inner), direction * ratio));
        if look.fuzz.simd_gt(0.0).any_true() {
            let scatter = on_sphere(sampler.pair());
            (reflected, refracted) = (scatter.mul_add(look.fuzz, reflected), scatter.mul_add(look.fuzz, refracted));
        }
        Self {
            reflected: kept_above(reflected, surface.face).unit(),
            refracted: kept_above(refracted, -surface.face).unit(),
            fresnel: fma(across, across, along * along) * 0.5,
        }
    }
}
