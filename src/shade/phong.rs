//! Phong's model, for every format and every mode but path tracing.

use super::optics::mirrored;
use crate::mesh::Row;
use crate::simd::*;
use crate::trace::Surfaces;
use crate::world::{Falloff, Lamp, Specular, World};

/// Below this R·V, the default highlight is under a fiftieth of a level.
const FAINT_HIGHLIGHT: f32 = 0.88;

/// albedo × (ambient + kd × Σ I × N·L) + ks × Σ I × max(R·V, 0)^shininess, over the lights that face and reach a point.
#[derive(Clone, Copy)]
pub(crate) struct Phong<'a> {
    diffuse: &'a [Row],
    gloss: &'a [Row],
    /// The row of `gloss` that all materials have, unless it varies.
    usual_gloss: Row,
    gloss_varies: bool,
    lights: &'a [Lamp],
    ambient: [f32; 3],
    specular: Specular,
    fades: bool,
}

/// The two sums at sixteen points.
pub(crate) struct Sums<S: Simd> {
    point: V3<S>,
    normal: V3<S>,
    direction: V3<S>,
    /// R·V is the same whether the light or the view is mirrored, and the view is mirrored only once.
    mirrored: V3<S>,
    ks: V3<S>,
    shininess: F<S>,
    diffuse: V3<S>,
    highlight: V3<S>,
}

impl<'a> Phong<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        let (assets, style) = (world.assets, &world.assets.style);
        Self {
            diffuse: &assets.materials.diffuse,
            gloss: &assets.materials.gloss,
            usual_gloss: assets.materials.gloss.first().copied().unwrap_or_default(),
            gloss_varies: assets.materials.gloss_varies,
            lights: &world.lights,
            ambient: assets.ambient,
            specular: style.specular,
            fades: style.falloff != Falloff::Off,
        }
    }

    /// It needs nothing but [`Self::shade_plain`], where its materials are plain.
    pub fn is_standard(&self) -> bool {
        self.specular != Specular::Blinn && !self.fades
    }

    /// The same model if it [is standard](Self::is_standard). Constants let the compiler drop what it does not use.
    #[inline(always)]
    pub fn standard<const GLOSS_VARIES: bool>(&self) -> Self {
        Self { specular: Specular::Phong, fades: false, gloss_varies: GLOSS_VARIES, ..*self }
    }

    /// The colours of plain materials. `dark` gives the shadowed lanes for the light of each index.
    #[inline(always)]
    pub fn shade_plain<S: Simd>(&self, surfaces: &Surfaces, direction: V3<S>, dark: impl Fn(usize) -> u16) -> V3<S> {
        let simd = direction.x.simd;
        let (point, normal) = (V3::load(simd, &surfaces.point), V3::load(simd, &surfaces.normal));
        let mut sums = self.begin(point, normal, direction, surfaces.material.load(simd));
        for (index, light) in self.lights.iter().enumerate() {
            self.add(&mut sums, light, V3::splat(simd, light.intensity), mask(simd, !dark(index)));
        }
        let (albedo, kd) = rows_of(self.diffuse, surfaces.material.load(simd));
        self.colour(&sums, albedo, kd)
    }

    /// `direction` leads to the point.
    #[inline(always)]
    pub(crate) fn begin<S: Simd>(&self, point: V3<S>, normal: V3<S>, direction: V3<S>, material: U<S>) -> Sums<S> {
        let (simd, [red, green, blue, shininess]) = (material.simd, self.usual_gloss);
        let (ks, shininess) = match self.gloss_varies {
            true => rows_of(self.gloss, material),
            false => (V3::splat(simd, [red, green, blue]), splat(simd, shininess)),
        };
        let nothing = V3::splat(simd, [0.0; 3]);
        Sums {
            point,
            normal,
            direction,
            mirrored: mirrored(direction, normal),
            ks,
            shininess,
            diffuse: nothing,
            highlight: nothing,
        }
    }

    /// Adds a light, of which `intensity` arrives in the `reached` lanes.
    #[inline(always)]
    pub(crate) fn add<S: Simd>(&self, sums: &mut Sums<S>, light: &Lamp, mut intensity: V3<S>, reached: Mask<S>) {
        let (simd, zero) = (intensity.x.simd, splat(intensity.x.simd, 0.0));
        let to_light = V3::splat(simd, light.place) - sums.point;
        let (squared, facing) = (to_light.length_squared(), sums.normal.dot(to_light));
        let lit = reached & facing.simd_gt(0.0);
        if self.fades {
            intensity = intensity * light.fading(squared);
        }
        // The rough root is off by a sixth of a level at most.
        sums.diffuse = intensity.mul_add(lit.select(facing * rough_inverse_sqrt(squared), zero), sums.diffuse);

        // The highlight's cosine is `alignment` over the root of `scale`. Its square needs no root.
        let (alignment, scale) = if self.specular == Specular::Blinn {
            let halfway = to_light.unit() - sums.direction.unit();
            (sums.normal.dot(halfway), halfway.length_squared())
        } else {
            (sums.mirrored.dot(to_light), squared * sums.direction.length_squared())
        };
        let shines = lit
            & match self.gloss_varies {
                // Even 0 to the power 0 is 1.
                true => alignment.simd_gt(0.0) | sums.shininess.simd_eq(0.0),
                false => (alignment * alignment.abs()).simd_gt(scale * (FAINT_HIGHLIGHT * FAINT_HIGHLIGHT)),
            };
        if shines.any_true() {
            let cosine_squared = shines.select(alignment * alignment / scale, zero).min(1.0);
            let shine = if self.gloss_varies {
                power(cosine_squared, sums.shininess * 0.5)
            } else {
                to_the_32nd(cosine_squared)
            };
            sums.highlight = intensity.mul_add(shines.select(shine, zero), sums.highlight);
        }
    }

    #[inline(always)]
    pub(crate) fn colour<S: Simd>(&self, sums: &Sums<S>, albedo: V3<S>, kd: F<S>) -> V3<S> {
        albedo.times_plus(sums.diffuse.mul_add(kd, V3::splat(kd.simd, self.ambient)), sums.highlight.times(sums.ks))
    }
}

#[inline(always)]
fn to_the_32nd<S: Simd>(mut value: F<S>) -> F<S> {
    for _ in 0..5 {
        value *= value;
    }
    value
}
