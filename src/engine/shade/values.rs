//! The numbers of the physically based model at sixteen points, which pictures may multiply.

use crate::base::simd::*;
use crate::engine::prepared::{MaterialTable, Paint, PhysicalField, Role, feature};

#[derive(Clone, Copy)]
pub(super) struct Values<S: Simd> {
    pub metallic: F<S>,
    pub roughness: F<S>,
    /// What is left of the environment's light.
    pub occlusion: F<S>,
    pub specular: F<S>,
    /// The dielectric's F0, before it is cut off at 1 and multiplied by `specular`.
    pub reflectance: V3<S>,
    pub transmission: F<S>,
    pub mirror: F<S>,
    pub coat: F<S>,
    pub coat_roughness: F<S>,
    pub coat_normal: V3<S>,
    pub sheen: V3<S>,
    pub sheen_roughness: F<S>,
}

impl<S: Simd> Values<S> {
    /// `features` are those of any lane.
    #[inline(always)]
    pub fn of(table: &MaterialTable, material: U<S>, features: u32, normal: V3<S>) -> Self {
        let none = (V3::zero(material.simd), splat(material.simd, 0.0));
        let (V3 { x: metallic, y: roughness, z: specular }, mirror) =
            table.gather_physical(material, PhysicalField::Finish);
        let (reflectance, transmission) = table.gather_physical(material, PhysicalField::Reflectance);
        let (V3 { x: coat, y: coat_roughness, .. }, _) =
            if features & feature::COAT != 0 { table.gather_physical(material, PhysicalField::Coat) } else { none };
        let (sheen, sheen_roughness) =
            if features & feature::SHEEN != 0 { table.gather_physical(material, PhysicalField::Sheen) } else { none };
        Self {
            metallic,
            roughness,
            occlusion: splat(material.simd, 1.0),
            specular,
            reflectance,
            transmission,
            mirror,
            coat,
            coat_roughness,
            coat_normal: normal,
            sheen,
            sheen_roughness,
        }
    }

    /// By the channel that glTF names for a role. An alpha comes in x.
    #[inline(always)]
    pub fn multiply(&mut self, role: Role, paint: &Paint, texel: V3<S>, lanes: Mask<S>) {
        let texel = texel.or(lanes, V3::one(texel.x.simd));
        match role {
            Role::Metallic => self.metallic *= texel.z,
            Role::Roughness => self.roughness *= texel.y,
            Role::Glossiness => self.roughness = lanes.select(fma(self.roughness - 1.0, texel.x, 1.0), self.roughness),
            Role::Occlusion => self.occlusion *= fma(texel.x - 1.0, paint.occlusion_strength, 1.0),
            Role::Specular => self.specular *= texel.x,
            Role::Reflectance => self.reflectance = self.reflectance.times(texel),
            Role::Transmission => self.transmission *= texel.x,
            Role::Coat => self.coat *= texel.x,
            Role::CoatRoughness => self.coat_roughness *= texel.y,
            Role::Sheen => self.sheen = self.sheen.times(texel),
            Role::SheenRoughness => self.sheen_roughness *= texel.x,
            Role::Colour | Role::Glow | Role::Opacity | Role::Normal | Role::Bump | Role::CoatNormal => {}
        }
    }
}
