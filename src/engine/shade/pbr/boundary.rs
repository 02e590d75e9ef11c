//! The ways across glass: bent by Snell's law into and out of a solid, and nearly straight through a thin sheet.

use super::lobes::Lobes;
use crate::base::sampling::visible_facet;
use crate::base::simd::*;
use crate::engine::shade::optics::{Split, kept_above};
use crate::engine::trace::Interaction;

#[derive(Clone, Copy)]
pub(super) struct Glass<S: Simd> {
    pub ior: F<S>,
    pub is_solid: Mask<S>,
    /// What each crossing keeps. A solid has two.
    pub tint: V3<S>,
}

impl<S: Simd> Glass<S> {
    /// About the angle in radians over which it spreads a ray.
    #[inline(always)]
    pub fn spread(&self, lobes: &Lobes<S>) -> F<S> {
        let bending = self.is_solid.select((self.ior - 1.0).abs() / self.ior, self.blur());
        lobes.facets.alpha(0.0) * bending * 2.0
    }

    /// The share of its roughness that counts. A sheet that bends no light cannot blur it either.
    #[inline(always)]
    fn blur(&self) -> F<S> {
        self.is_solid.select(splat(self.ior.simd, 1.0), ((self.ior - 1.0).abs() * 2.0).min(1.0))
    }

    /// At a facet that two numbers pick, in the lanes that are `rough`. Its share that is reflected is 0 where the
    /// glossy lobe has seen to that.
    #[inline(always)]
    pub fn split(&self, lobes: &Lobes<S>, surface: &Interaction<S>, rough: Mask<S>, numbers: [F<S>; 2]) -> Split<S> {
        let zero = splat(self.ior.simd, 0.0);
        let facets = &lobes.facets;
        let facet = visible_facet(facets.normal, lobes.view, facets.alpha(0.0) * self.blur(), numbers);
        let split = Split::new(-lobes.view, facet.or(rough, facets.normal), surface.front, self.ior);

        // Through a sheet, the ray is the mirror image of the reflected one.
        let onward = split.refracted.or(self.is_solid, split.reflected.reflected(facets.normal));
        let reflects = self.is_solid & (!surface.front | split.fresnel.simd_ge(1.0));
        Split {
            reflected: kept_above(split.reflected, surface.face).unit(),
            refracted: kept_above(onward, -surface.face).unit(),
            fresnel: reflects.select(split.fresnel, zero),
        }
    }
}
