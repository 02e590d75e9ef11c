//! A material's values for the physically based model, as rows.

use super::feature;
use crate::assets::mesh::Row;
use crate::base::simd::decoded;
use crate::scene::{AlphaUse, Finish, Material, Physical};

/// Below this roughness, metal and glass send on one ray, and show other objects.
pub(crate) const SMOOTH: f32 = 0.1;

/// Colours are linear light.
#[derive(Clone, Copy)]
pub(crate) enum PhysicalField {
    /// The base colour, and the opacity.
    Base,
    /// Metallic, roughness, specular, and the share that is a mirror.
    Finish,
    /// The dielectric's F0, before it is cut off at 1 and multiplied by specular; and the transmission.
    Reflectance,
    /// The coat, its roughness, and the index of refraction.
    Coat,
    /// Its colour, and its roughness.
    Sheen,
    /// What a solid leaves of light over some distance, and one over that.
    Attenuation,
    /// The glow, and how much of its colour an emitter gives off.
    Emission,
}

pub(super) const PHYSICAL_FIELDS: usize = 7;

pub(super) fn rows_for(material: &Material, physical: &Physical) -> [Row; PHYSICAL_FIELDS] {
    const LARGEST: f32 = 1e15;
    let row = |[red, green, blue]: [f32; 3], fourth: f32| [red, green, blue, fourth];
    let of_ior = ((physical.ior - 1.0) / (physical.ior + 1.0)).powi(2);
    let reflectance = physical.reflectance.as_ref().map(|it| it.factor);
    let specular = if reflectance.is_some() { 1.0 } else { physical.specular.factor };
    [
        row(decoded(material.colour), material.opacity),
        [physical.metallic.factor, physical.roughness.factor, specular, material.reflect],
        row(
            reflectance.unwrap_or(physical.specular_colour.factor.map(|level| level * of_ior)),
            physical.transmission.factor,
        ),
        [physical.clearcoat.factor, physical.clearcoat_roughness.factor, physical.ior.clamp(0.01, 100.0), 0.0],
        row(physical.sheen_colour.factor, physical.sheen_roughness.factor),
        row(physical.attenuation_colour, physical.attenuation_distance.recip().min(LARGEST)),
        row(decoded(material.glow), if let Finish::Emitter(strength) = material.finish { strength } else { 0.0 }),
    ]
}

/// Those that some point of it may have.
pub(super) fn features_of(material: &Material, physical: &Physical) -> u32 {
    let is_emitter = matches!(material.finish, Finish::Emitter(_));
    let may_be_smooth = physical.roughness.factor < SMOOTH || physical.roughness.map.is_some();
    let may_be_dielectric = physical.metallic.factor < 1.0 || physical.metallic.map.is_some();
    let is_glass = physical.transmission.factor > 0.0 && may_be_dielectric;
    let reflecting = feature::those_that_hold([
        (physical.metallic.factor > 0.5 && may_be_smooth, feature::METAL),
        (is_glass, feature::GLASS),
        (is_glass && physical.thickness.factor > 0.0, feature::SOLID),
        (material.reflect > 0.0, feature::MIRROR),
        (physical.clearcoat.factor > 0.0, feature::COAT),
        (physical.sheen_colour.factor != [0.0; 3], feature::SHEEN),
    ]);
    feature::those_that_hold([
        (is_emitter, feature::EMITTER | feature::GLOWING),
        (!is_emitter, reflecting),
        (material.is_sheer(), feature::SHEER),
        (material.alpha_use == AlphaUse::Blended && material.has_alpha(), feature::BLENDED),
        (material.glow != [0.0; 3], feature::GLOWING),
    ])
}
