//! glTF's material. Its colours are linear light.

use super::{Map, Rgb};

/// A factor, and the picture that multiplies it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Textured<T> {
    pub factor: T,
    pub map: Option<Map>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AlphaMode {
    Opaque,
    /// What lies below this is left out.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Physical {
    /// Its picture's alpha multiplies `alpha`.
    pub base: Textured<Rgb>,
    pub alpha: f32,
    pub alpha_mode: AlphaMode,
    /// One picture has both: metallic in blue, and roughness in green.
    pub metallic: Textured<f32>,
    pub roughness: f32,
    /// The factors are the normal map's scale, and the occlusion's strength.
    pub normal: Textured<f32>,
    pub occlusion: Textured<f32>,
    /// With its strength.
    pub emission: Textured<Rgb>,
    pub ior: f32,
    pub specular: Textured<f32>,
    pub specular_colour: Textured<Rgb>,
    /// Of specular-glossiness: F0 itself. The picture's alpha multiplies the glossiness, which is 1 − `roughness`.
    pub reflectance: Option<Textured<Rgb>>,
    pub transmission: Textured<f32>,
    pub thickness: Textured<f32>,
    pub attenuation_colour: Rgb,
    pub attenuation_distance: f32,
    pub clearcoat: Textured<f32>,
    pub clearcoat_roughness: Textured<f32>,
    pub clearcoat_normal: Textured<f32>,
    pub sheen_colour: Textured<Rgb>,
    pub sheen_roughness: Textured<f32>,
    pub is_unlit: bool,
    pub is_double_sided: bool,
}
