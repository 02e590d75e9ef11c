//! How a surface answers light: Phong's model, for every mode and format.

#[cfg(test)]
mod fixtures;
mod paint;
mod views;

pub use views::Show;

use crate::scene::Background;
use crate::simd::*;
use crate::trace::Surfaces;
use crate::world::{Materials, World};

/// What does not change from packet to packet.
pub(crate) struct Phong<'a> {
    materials: &'a Materials,
    ambient: [f32; 3],
    /// The position and intensity of each.
    lights: Vec<([f32; 3], [f32; 3])>,
}

/// Below this R·V, the default highlight is under a thousandth of a level.
const FAINT_HIGHLIGHT: f32 = 0.8;

impl<'a> Phong<'a> {
    pub fn new(world: &World<'a>) -> Self {
        let lights = world.lights.iter().map(|light| (light.position.cast().into(), light.intensity)).collect();
        Self { materials: &world.assets.materials, ambient: world.assets.scene.ambient, lights }
    }

    /// albedo × (ambient + kd × Σ I × N·L) + ks × Σ I × max(R·V, 0)^shininess, over the lights that face and reach a point.
    ///
    /// `direction` leads to the surface. `dark` gives the shadowed lanes for each light in turn.
    #[inline(always)]
    pub fn shade<S: Simd>(&self, surfaces: &Surfaces, direction: V3<S>, dark: impl Iterator<Item = u16>) -> V3<S> {
        let simd = direction.x.simd;
        let (point, normal) = (V3::load(simd, &surfaces.point), V3::load(simd, &surfaces.normal));
        let (albedo, kd) = rows_of(simd, &self.materials.diffuse, &surfaces.material);
        let gloss = if self.materials.gloss_varies {
            rows_of(simd, &self.materials.gloss, &surfaces.material).0
        } else {
            V3::splat(simd, [self.materials.gloss[0][0], 0.0, 0.0])
        };
        // R·V is the same whether the light or the view is mirrored, and the view is mirrored only once.
        let (mirrored, view_squared) =
            (normal.mul_add(normal.dot(direction) * -2.0, direction), direction.length_squared());
        let faint = view_squared * if self.materials.gloss_varies { 0.0 } else { FAINT_HIGHLIGHT * FAINT_HIGHLIGHT };
        let zero = splat(simd, 0.0);
        let (mut diffuse, mut highlight) = (V3::new(zero, zero, zero), V3::new(zero, zero, zero));
        for (&(position, intensity), dark) in self.lights.iter().zip(dark) {
            let (to_light, intensity) = (V3::splat(simd, position) - point, V3::splat(simd, intensity));
            let (squared, facing, alignment) =
                (to_light.length_squared(), normal.dot(to_light), mirrored.dot(to_light));
            let lit = mask(simd, !dark) & facing.simd_gt(0.0);
            // The rough root is off by a sixth of a level at most.
            diffuse = intensity.mul_add(lit.select(facing * rough_inverse_sqrt(squared), zero), diffuse);
            let shines = lit & (alignment * alignment.abs()).simd_gt(faint * squared);
            if shines.any_true() {
                let cosine_squared = shines.select(alignment * alignment / (squared * view_squared), zero).min(1.0);
                let shine = if self.materials.gloss_varies {
                    power(cosine_squared, gloss.y * 0.5)
                } else {
                    to_the_32nd(cosine_squared)
                };
                highlight = intensity.mul_add(shines.select(shine, zero), highlight);
            }
        }
        highlight.mul_add(gloss.x, albedo.times(diffuse.mul_add(kd, V3::splat(simd, self.ambient))))
    }
}

#[inline(always)]
fn to_the_32nd<S: Simd>(mut value: F<S>) -> F<S> {
    for _ in 0..5 {
        value *= value;
    }
    value
}

/// Each lane's row of a table of materials. Most packets have just one.
#[inline(always)]
fn rows_of<S: Simd>(simd: S, table: &[[f32; 4]], material: &Lanes<u32>) -> (V3<S>, F<S>) {
    if material.load(simd).simd_eq(material.0[0]).all_true() {
        let [x, y, z, w] = table[material.0[0] as usize];
        (V3::splat(simd, [x, y, z]), splat(simd, w))
    } else {
        gather_rows(table, material.load(simd))
    }
}

/// What rays see that meet nothing.
#[inline(always)]
pub(crate) fn sky<S: Simd>(background: &Background, direction: V3<S>) -> V3<S> {
    let (up, down) = (V3::splat(direction.x.simd, background.up), V3::splat(direction.x.simd, background.down));
    if background.up == background.down {
        return up;
    }
    (up - down).mul_add(fma(direction.unit().y, 0.5, 0.5), down)
}
