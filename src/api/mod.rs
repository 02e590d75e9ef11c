//! The library's own types: a scene that is kept and changed, and its parts. Each part checks its numbers, and the
//! scene tells of the first that was wrong when it is given that part.

mod builder;
mod camera;
mod camera_list;
mod checked;
mod editing;
mod environment;
#[cfg(test)]
mod kept_shadow_tests;
mod light;
mod material;
mod mesh;
mod mesh_builder;
mod metallic_roughness;
mod object;
mod opening;
mod orbits;
#[cfg(feature = "pack")]
mod pack;
mod placement;
mod renderer;
mod scene;
mod sights;
mod texture;
mod vertices;

pub use builder::SceneBuilder;
pub use camera::{Calibration, Camera};
pub use camera_list::CameraList;
pub use checked::BuildError;
pub use environment::Environment;
pub use light::Light;
pub use material::Material;
pub use mesh::Mesh;
pub use mesh_builder::MeshBuilder;
pub use metallic_roughness::MetallicRoughness;
pub use object::Object;
pub use opening::Opening;
pub use orbits::Framing;
#[cfg(feature = "pack")]
pub use pack::Pack;
pub use placement::Placement;
pub use renderer::Renderer;
pub use scene::Scene;
pub use sights::{Sight, Sights};
pub use texture::Texture;
