//! The library's own types: a scene that is kept and changed, and its parts. Each part checks its numbers, and the
//! scene tells of the first that was wrong when it is given that part.

mod builder;
mod camera;
mod checked;
mod editing;
mod environment;
#[cfg(test)]
mod kept_shadow_tests;
mod light;
mod material;
mod mesh;
mod object;
mod opening;
mod placement;
mod renderer;
mod scene;
mod sights;

pub use builder::SceneBuilder;
pub use camera::Camera;
pub use checked::BuildError;
pub use environment::Environment;
pub use light::Light;
pub use material::{Material, Texture};
pub use mesh::{Mesh, MeshBuilder};
pub use object::Object;
pub use opening::Opening;
pub use placement::Placement;
pub use renderer::Renderer;
pub use scene::Scene;
pub use sights::{Sight, Sights};
