//! glTF's material. Its colours are linear light.

use serde::{Deserialize, Serialize};

use super::{Map, Rgb};

/// A factor, and the picture that multiplies it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Textured<T> {
    pub factor: T,
    pub map: Option<Map>,
}

impl<T> Textured<T> {
    pub fn plain(factor: T) -> Self {
        Self { factor, map: None }
    }

    /// As a material holds it.
    pub fn given(factor: T) -> Option<Box<Self>> {
        Some(Box::new(Self::plain(factor)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum AlphaMode {
    Opaque,
    /// What lies below this is left out.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Physical {
    /// Its picture's alpha multiplies `alpha`.
    pub base: Textured<Rgb>,
    pub alpha: f32,
    pub alpha_mode: AlphaMode,
    /// In their pictures, metallic is blue and roughness is green.
    pub metallic: Textured<f32>,
    pub roughness: Textured<f32>,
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

/// A white dielectric, with no extension.
impl Default for Physical {
    fn default() -> Self {
        Self {
            base: Textured::plain([1.0; 3]),
            alpha: 1.0,
            alpha_mode: AlphaMode::Opaque,
            metallic: Textured::plain(0.0),
            roughness: Textured::plain(1.0),
            normal: Textured::plain(1.0),
            occlusion: Textured::plain(1.0),
            emission: Textured::plain([0.0; 3]),
            ior: 1.5,
            specular: Textured::plain(1.0),
            specular_colour: Textured::plain([1.0; 3]),
            reflectance: None,
            transmission: Textured::plain(0.0),
            thickness: Textured::plain(0.0),
            attenuation_colour: [1.0; 3],
            attenuation_distance: f32::INFINITY,
            clearcoat: Textured::plain(0.0),
            clearcoat_roughness: Textured::plain(0.0),
            clearcoat_normal: Textured::plain(1.0),
            sheen_colour: Textured::plain([0.0; 3]),
            sheen_roughness: Textured::plain(0.0),
            is_unlit: false,
            is_double_sided: true,
        }
    }
}
