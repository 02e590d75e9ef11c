//! Where mirrors and glass send a ray.

use crate::base::sampling::{Sampler, on_sphere};
use crate::base::simd::*;
use crate::engine::prepared::PhysicalField;
use crate::engine::trace::Interaction;
use crate::engine::world::World;

/// A shading normal can send a ray into its own triangle. Mirroring it back out loses no light.
#[inline(always)]
pub(super) fn kept_above<S: Simd>(direction: V3<S>, face: V3<S>) -> V3<S> {
    face.mul_add(face.dot(direction).min(0.0) * -2.0, direction)
}

/// What solids of these materials leave of light over a distance in render space (Beer and Lambert).
#[inline(always)]
pub(super) fn attenuation<S: Simd>(world: &World, material: U<S>, distance: F<S>) -> V3<S> {
    let (left, per_distance) = world.materials.gather_physical(material, PhysicalField::Attenuation);
    let exponent = distance * per_distance * world.view.scale.recip() as f32;
    V3::new(power(left.x, exponent), power(left.y, exponent), power(left.z, exponent))
        .or(exponent.simd_gt(0.0), V3::one(distance.simd))
}

/// The two ways on from a smooth boundary, as unit directions.
pub(super) struct Split<S: Simd> {
    pub reflected: V3<S>,
    pub refracted: V3<S>,
    /// The share that glass reflects: 1 where it reflects totally.
    pub fresnel: F<S>,
}

impl<S: Simd> Split<S> {
    /// For a unit `direction`. The air is at the front of a surface.
    #[inline(always)]
    pub fn new(direction: V3<S>, normal: V3<S>, front: Mask<S>, ior: F<S>) -> Self {
        // Snell's law.
        let ratio = front.select(splat(ior.simd, 1.0) / ior, ior);
        let cosine = (-direction.dot(normal)).max(1e-4).min(1.0);
        let inner_cosine = fma(ratio * ratio, fma(cosine, cosine, -1.0), 1.0).max(0.0).sqrt();

        // Fresnel's equations for the two polarisations. Both are 1 where the inner cosine is 0.
        let perpendicular = fma(ratio, cosine, -inner_cosine) / fma(ratio, cosine, inner_cosine);
        let parallel = fma(ratio, -inner_cosine, cosine) / fma(ratio, inner_cosine, cosine);
        Self {
            reflected: direction.reflected(normal),
            refracted: normal.mul_add(fma(ratio, cosine, -inner_cosine), direction * ratio),
            fresnel: fma(perpendicular, perpendicular, parallel * parallel) * 0.5,
        }
    }

    /// Moves both directions to a random point of a ball of radius `fuzz`, and keeps each on its side of the triangle.
    #[inline(always)]
    pub fn scattered(mut self, fuzz: F<S>, surface: &Interaction<S>, sampler: Sampler<S>) -> Self {
        if fuzz.simd_gt(0.0).any_true() {
            let offset = on_sphere(sampler.pair());
            self.reflected = offset.mul_add(fuzz, self.reflected);
            self.refracted = offset.mul_add(fuzz, self.refracted);
        }
        self.reflected = kept_above(self.reflected, surface.face).unit();
        self.refracted = kept_above(self.refracted, -surface.face).unit();
        self
    }
}
