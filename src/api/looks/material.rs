//! How an object looks.

use super::Texture;
use crate::api::BuildError;
use crate::api::checked::{Checked, changed, fraction, fractions, not_negative, positive};
use crate::scene::{self, Finish, Textured, rgb_from_bytes};

/// How a surface looks. Each choice means what the `.rt` option of that name does.
#[derive(Clone, Debug)]
#[must_use]
pub struct Material(pub(in crate::api) Checked<scene::Material>);

impl Material {
    /// A plain surface, with kd = 0.8, ks = 0.2 and a shininess of 64.
    pub fn matte(rgb: [u8; 3]) -> Self {
        Self::finished(rgb, Ok(Finish::Matte))
    }

    /// A mirror that tints what it shows.
    pub fn metal(rgb: [u8; 3]) -> Self {
        Self::finished(rgb, Ok(Finish::Metal))
    }

    /// Tinted glass with this index of refraction, which for window glass is 1.5.
    pub fn glass(rgb: [u8; 3], index_of_refraction: f32) -> Self {
        Self::finished(rgb, Ok(Finish::Glass))
            .with(positive(index_of_refraction.into()), |material, index| material.ior = index as f32)
    }

    /// A surface that gives off `strength` times its colour. In path mode it lights the scene.
    pub fn emitter(rgb: [u8; 3], strength: f32) -> Self {
        Self::finished(rgb, not_negative(strength.into()).map(|_| Finish::Emitter(strength)))
    }

    /// Its colour more finely than in bytes, each part from 0 to 1.
    pub fn colour(self, rgb: [f32; 3]) -> Self {
        self.with(fractions(rgb), |material, rgb| material.colour = rgb)
    }

    /// The weights of Phong's diffuse term and highlight, each from 0 to 1, and the highlight's exponent.
    pub fn phong(self, kd: f32, ks: f32, shininess: f32) -> Self {
        self.with(fraction(kd), |material, kd| material.kd = kd)
            .with(fraction(ks), |material, ks| material.set_ks(ks))
            .with(not_negative(shininess.into()), |material, _| material.shininess = shininess)
    }

    /// The share that is a plain mirror, from 0 to 1.
    pub fn reflect(self, share: f32) -> Self {
        self.with(fraction(share), |material, share| material.reflect = share)
    }

    /// How rough a mirror, metal or glass is, from 0 to 1.
    pub fn fuzz(self, fuzz: f32) -> Self {
        self.with(fraction(fuzz), |material, fuzz| material.fuzz = fuzz)
    }

    /// The share of light that does not pass straight through, from 0 to 1.
    pub fn opacity(self, share: f32) -> Self {
        self.with(fraction(share), |material, share| material.opacity = share)
    }

    /// Under [`Materials::Pbr`](crate::Materials::Pbr), the share that is metal, from 0 to 1.
    pub fn metallic(self, share: f32) -> Self {
        self.with(fraction(share), |material, share| material.metallic = Textured::given(share))
    }

    /// Under [`Materials::Pbr`](crate::Materials::Pbr), its roughness from 0 to 1,
    /// in place of what its shininess or its fuzz gives.
    pub fn roughness(self, roughness: f32) -> Self {
        self.with(fraction(roughness), |material, roughness| material.roughness = Textured::given(roughness))
    }

    /// A picture that multiplies the colour. Where it is not opaque, the surface is not either.
    pub fn texture(self, texture: &Texture) -> Self {
        self.with(Ok(texture.map()), |material, map| {
            let patterns = material.patterns.get_or_insert_default();
            patterns.opacity = (!map.texture.is_opaque()).then(|| map.clone());
            patterns.texture = Some(map);
        })
    }

    /// Whether a scene would take it.
    ///
    /// # Errors
    /// For the first number that it was given and does not allow.
    pub fn check(&self) -> Result<(), BuildError> {
        self.0.as_ref().map(drop).map_err(Clone::clone)
    }

    fn finished(rgb: [u8; 3], finish: Checked<Finish>) -> Self {
        Self(finish.map(|finish| scene::Material { finish, ..scene::Material::coloured(rgb_from_bytes(rgb)) }))
    }

    fn with<T>(self, value: Checked<T>, set: impl FnOnce(&mut scene::Material, T)) -> Self {
        Self(changed(self.0, value, set))
    }
}
