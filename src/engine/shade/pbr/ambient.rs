//! What the lobes show of the environment, by prefiltered lookups (Karis 2013).

use super::lobes::Lobes;
use super::microfacet::Ggx;
use crate::assets::environment::Surroundings;
use crate::base::simd::*;
use crate::engine::shade::optics::kept_above;

/// What keeps the environment from a surface.
pub(super) struct Shelter<S: Simd> {
    /// What an occlusion map leaves.
    pub mapped: F<S>,
    /// The share of directions in which rays meet nothing, if they are traced.
    pub openness: Option<F<S>>,
    /// The normal before any relief, from beneath which no light comes.
    pub horizon: V3<S>,
}

impl<S: Simd> Shelter<S> {
    /// What is left for a lobe that reflects `albedo`. What is near is likely to be as bright as the surface itself, so
    /// some light comes back from it (Jimenez et al. 2016).
    #[inline(always)]
    fn left(&self, albedo: V3<S>, spread: F<S>) -> V3<S> {
        let Some(openness) = self.openness else { return V3::grey(self.mapped) };
        let open = fma(openness - 1.0, spread, 1.0);
        V3::new(with_bounces(open, albedo.x), with_bounces(open, albedo.y), with_bounces(open, albedo.z))
            .min(V3::grey(self.mapped))
    }
}

#[inline(always)]
fn with_bounces<S: Simd>(open: F<S>, albedo: F<S>) -> F<S> {
    let cubic =
        fma(fma(fma(albedo, 2.0404, -0.3324), open, fma(albedo, -4.7951, 0.6417)), open, fma(albedo, 2.7552, 0.6903));
    open * cubic.max(1.0)
}

impl<S: Simd> Lobes<S> {
    /// The glossy lobe counts only in the lanes `untraced`.
    #[inline(always)]
    pub fn under(&self, surroundings: &Surroundings, shelter: &Shelter<S>, lanes: u16, untraced: u16) -> V3<S> {
        let simd = self.crossing.simd;
        let wide = if let Some(sheen) = &self.sheen { self.diffuse + sheen.albedo } else { self.diffuse };
        let mut sum = surroundings.matte(self.facets.normal).times(wide).times(shelter.left(wide, splat(simd, 1.0)));
        if untraced != 0 {
            sum = self.mirrored(&self.facets, self.glossy, surroundings, shelter, untraced) + sum;
        }
        if let Some(coat) = &self.coat {
            sum = self.mirrored(&coat.facets, V3::grey(coat.share), surroundings, shelter, lanes) + sum;
        }
        sum
    }

    #[inline(always)]
    fn mirrored(
        &self,
        facets: &Ggx<S>,
        albedo: V3<S>,
        surroundings: &Surroundings,
        shelter: &Shelter<S>,
        lanes: u16,
    ) -> V3<S> {
        // A rough lobe leans from the mirror's direction toward the normal (Lagarde and de Rousiers 2014).
        let simd = facets.facing.simd;
        let alpha = facets.alpha(0.0);
        let smoothness = (-alpha + 1.0).max(0.0);
        let mirror = facets.normal.mul_add(facets.facing * 2.0, -self.view);
        let middle = (mirror - facets.normal).mul_add(smoothness * (rough_sqrt(smoothness) + alpha), facets.normal);
        let light = surroundings.blurred(simd, kept_above(middle, shelter.horizon).unit(), facets.roughness, lanes);

        // A narrow lobe mostly looks past what is near, or is not known to meet it.
        let spread = fma(facets.roughness, 1.0, 0.4).min(1.0);
        light.times(albedo).times(shelter.left(albedo, spread)).or(mask(simd, lanes), V3::zero(simd))
    }
}
