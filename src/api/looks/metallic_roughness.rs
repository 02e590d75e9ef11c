//! glTF's material, from a program.

use std::sync::Arc;

use super::{Material, Texture};
use crate::api::checked::{self, Checked, changed, fraction, fractions};
use crate::scene::{AlphaMode, AlphaUse, Physical, VertexColours};

/// Collects the values of glTF's material. Its colours are linear light. Under Phong's model it is converted, as that of
/// a file is.
///
/// ```
/// let gold: tessray::Material = tessray::MetallicRoughness::new([1.0, 0.77, 0.34, 1.0]).metallic(1.0).roughness(0.3).into();
/// # gold.check().unwrap();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MetallicRoughness {
    values: Checked<Physical>,
    alpha_use: AlphaUse,
}

impl MetallicRoughness {
    /// A two-sided dielectric of roughness 0.5, from its base colour and its opacity, each from 0 to 1.
    pub fn new(rgba: [f32; 4]) -> Self {
        let plain = Self {
            values: Ok(Physical { alpha_mode: AlphaMode::Blend, ..Physical::default() }),
            alpha_use: AlphaUse::Opacity,
        };
        plain.roughness(0.5).with(fractions(rgba), |values, [red, green, blue, alpha]| {
            values.base.factor = [red, green, blue];
            values.alpha = alpha;
        })
    }

    /// The share that is metal, from 0 to 1.
    pub fn metallic(self, share: f32) -> Self {
        self.with(fraction(share), |values, share| values.metallic.factor = share)
    }

    /// From 0, a mirror, to 1.
    pub fn roughness(self, roughness: f32) -> Self {
        self.with(fraction(roughness), |values, roughness| values.roughness.factor = roughness)
    }

    /// The light that it gives off, which may exceed 1.
    pub fn emission(self, rgb: [f32; 3]) -> Self {
        self.with(checked::light(rgb), |values, rgb| values.emission.factor = rgb)
    }

    /// An sRGB picture that multiplies the base colour, and by its alpha the opacity.
    pub fn texture(self, texture: &Texture) -> Self {
        self.with(Ok(texture.map()), |values, map| values.base.map = Some(map))
    }

    /// Its green multiplies the roughness, and its blue the share that is metal.
    pub fn metallic_roughness_texture(self, texture: &Texture) -> Self {
        self.with(Ok(texture.map()), |values, map| {
            values.metallic.map = Some(map.clone());
            values.roughness.map = Some(map);
        })
    }

    /// Red leans the normal to the right, and green up.
    pub fn normal_texture(self, texture: &Texture) -> Self {
        self.with(Ok(texture.map()), |values, map| values.normal.map = Some(map))
    }

    /// Its red multiplies the light from all round.
    pub fn occlusion_texture(self, texture: &Texture) -> Self {
        self.with(Ok(texture.map()), |values, map| values.occlusion.map = Some(map))
    }

    /// An sRGB picture that multiplies the emission.
    pub fn emission_texture(self, texture: &Texture) -> Self {
        self.with(Ok(texture.map()), |values, map| values.emission.map = Some(map))
    }

    /// Whether the camera sees through the backs of a mesh's triangles.
    pub fn one_sided(self, is_one_sided: bool) -> Self {
        self.with(Ok(is_one_sided), |values, is_one_sided| values.is_double_sided = !is_one_sided)
    }

    /// For [`ForwardShading`](crate::ForwardShading): it stops all light, and its opacity is its pixels' alpha. If it `blends`,
    /// that also mixes them with what lies behind.
    #[doc(hidden)]
    pub fn forward_alpha(self, blends: bool) -> Self {
        Self { alpha_use: if blends { AlphaUse::Blended } else { AlphaUse::Written }, ..self }
    }

    fn with<T>(self, value: Checked<T>, set: impl FnOnce(&mut Physical, T)) -> Self {
        Self { values: changed(self.values, value, set), ..self }
    }
}

impl From<MetallicRoughness> for Material {
    fn from(MetallicRoughness { values, alpha_use }: MetallicRoughness) -> Self {
        Self(
            values.map(|values| crate::scene::Material { alpha_use, ..Arc::new(values).as_phong(VertexColours::None) }),
        )
    }
}
