//! Picking one of the reflecting lobes, and a direction in it.

use super::lobes::{LEAST_ROUGHNESS, Lobes, Reflection};
use crate::base::sampling::{cosine_weighted, visible_facet};
use crate::base::simd::*;

/// The chance of each lobe, which is in proportion to its light.
pub(super) struct Chances<S: Simd> {
    pub crossing: F<S>,
    coat: F<S>,
    glossy: F<S>,
    diffuse: F<S>,
}

impl<S: Simd> Chances<S> {
    #[inline(always)]
    pub fn of(lobes: &Lobes<S>) -> Self {
        let zero = splat(lobes.crossing.simd, 0.0);
        let coat = if let Some(coat) = &lobes.coat { coat.share } else { zero };
        let sheen = if let Some(sheen) = &lobes.sheen { sheen.albedo.largest() } else { zero };
        let glossy = lobes.glossy.largest();
        let diffuse = lobes.diffuse.largest() + sheen;
        let per_total = (zero + 1.0) / (lobes.crossing + coat + glossy + diffuse).max(1e-12);
        Self {
            crossing: lobes.crossing * per_total,
            coat: coat * per_total,
            glossy: glossy * per_total,
            diffuse: diffuse * per_total,
        }
    }

    /// That of a direction over all the reflecting lobes, any of which might have picked it.
    #[inline(always)]
    pub fn density(&self, reflection: &Reflection<S>) -> F<S> {
        let of_facets = fma(self.glossy, reflection.glossy_density, self.coat * reflection.coat_density);
        fma(self.diffuse, reflection.diffuse_density, of_facets)
    }

    /// For a `choice` from the chance of crossing up to 1.
    #[inline(always)]
    pub fn direction(&self, lobes: &Lobes<S>, choice: F<S>, numbers: [F<S>; 2]) -> V3<S> {
        let choice = choice - self.crossing;
        let mut normal = lobes.facets.normal;
        let mut alpha = lobes.facets.alpha(LEAST_ROUGHNESS);
        if let Some(coat) = &lobes.coat {
            normal = coat.facets.normal.or(choice.simd_lt(self.coat), normal);
            alpha = choice.simd_lt(self.coat).select(coat.facets.alpha(LEAST_ROUGHNESS), alpha);
        }
        let mirrored = (-lobes.view).reflected(visible_facet(normal, lobes.view, alpha, numbers));
        mirrored.or(choice.simd_lt(self.coat + self.glossy), cosine_weighted(lobes.facets.normal, numbers))
    }
}
