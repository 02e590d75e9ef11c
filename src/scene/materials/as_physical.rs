//! The values of glTF's model that stand for a material.

use super::{Finish, Material, Physical, Textured};

impl Material {
    /// Its colour, glow, opacity and relief are left out, since both models take them from the material itself.
    pub fn as_physical(&self) -> Physical {
        let mut physical = self.physical.as_deref().cloned().unwrap_or_else(|| {
            let is_glass = f32::from(self.finish == Finish::Glass);
            Physical {
                metallic: Textured::plain(f32::from(self.finish == Finish::Metal)),
                roughness: Textured::plain(self.roughness_of_phong()),
                transmission: Textured::plain(is_glass),
                thickness: Textured::plain(is_glass),
                ior: if self.finish == Finish::Glass { self.ior } else { Physical::default().ior },
                ..Physical::default()
            }
        });
        physical.specular.factor *= f32::from(!self.is_dull);
        physical.metallic = self.metallic.as_deref().cloned().unwrap_or(physical.metallic);
        physical.roughness = self.roughness.as_deref().cloned().unwrap_or(physical.roughness);
        physical
    }

    /// The fuzz of metal and glass, and else that whose highlight is as wide as Phong's (Walter et al. 2007).
    pub fn roughness_of_phong(&self) -> f32 {
        match self.finish {
            Finish::Metal | Finish::Glass => self.fuzz,
            _ => (2.0 / (self.shininess + 2.0)).sqrt().sqrt(),
        }
    }
}
