//! How mirrors, metal and glass share out the rays that meet them.

use crate::base::simd::*;
use crate::engine::shade::bsdf::{BsdfSample, Lobe};
use crate::engine::shade::optics::Split;

pub(super) struct Scattering<S: Simd> {
    pub split: Split<S>,
    pub colour: V3<S>,
    /// The share that is a plain mirror. The rest is metal, glass or matte.
    pub mirror: F<S>,
    pub is_metal: Mask<S>,
    pub is_glass: Mask<S>,
    pub is_front: Mask<S>,
}

impl<S: Simd> Scattering<S> {
    /// The reflected ray and the refracted one. Metal tints what it reflects, and glass what enters it.
    #[inline(always)]
    pub fn lobes(&self) -> [Lobe<S>; 2] {
        let Self { ref split, colour, mirror, is_metal, is_glass, is_front } = *self;
        let simd = mirror.simd;
        let finish = colour.or(is_metal, V3::grey(split.fresnel).or(is_glass, V3::zero(simd)));
        let tint = colour.or(is_front, V3::one(simd)).or(is_glass, V3::zero(simd));
        [
            Lobe { direction: split.reflected, weight: finish.mul_add(-mirror + 1.0, V3::grey(mirror)) },
            Lobe { direction: split.refracted, weight: tint * ((-mirror + 1.0) * (-split.fresnel + 1.0)) },
        ]
    }

    /// Each lobe is picked with the probability of its share, so only its tint is left to weigh the path.
    #[inline(always)]
    pub fn sample(&self, choice: F<S>, matte: &BsdfSample<S>) -> BsdfSample<S> {
        let Self { ref split, colour, mirror, is_metal, is_glass, is_front } = *self;
        let simd = mirror.simd;

        // The mirror takes the low choices. Of the rest, glass reflects Fresnel's share.
        let is_mirror = choice.simd_lt(mirror);
        let refracts = is_glass & choice.simd_ge(fma(-mirror + 1.0, split.fresnel, mirror));
        let is_specular = is_mirror | is_metal | is_glass;
        let tint = colour.or((!is_mirror & is_metal) | (refracts & is_front), V3::one(simd));
        BsdfSample {
            lobe: Lobe {
                direction: split.refracted.or(refracts, split.reflected).or(is_specular, matte.lobe.direction),
                weight: tint.or(is_specular, matte.lobe.weight),
            },
            density: is_specular.select(splat(simd, 0.0), matte.density),
            transmitted: refracts,
            passes: matte.passes,
        }
    }
}
