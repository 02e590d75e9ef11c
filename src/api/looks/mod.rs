//! How things look: their materials and textures, and the light that falls on them.

mod environment;
mod light;
mod material;
mod metallic_roughness;
mod texture;

pub use environment::Environment;
pub use light::Light;
pub use material::Material;
pub use metallic_roughness::MetallicRoughness;
pub use texture::Texture;
