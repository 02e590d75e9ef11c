//! The library's own types: a scene that is kept and changed, and its parts. Each part checks its numbers, and the
//! scene tells of the first that was wrong when it is given that part.

mod camera;
mod camera_list;
mod checked;
mod geometry;
mod looks;
#[cfg(feature = "pack")]
mod pack;
mod renderer;
mod scene;
mod sights;

pub use camera::{Calibration, Camera};
pub use camera_list::CameraList;
pub use checked::BuildError;
pub use geometry::{Mesh, MeshBuilder, Object, Placement};
pub use looks::{Environment, Light, Material, MetallicRoughness, Texture};
#[cfg(feature = "pack")]
pub use pack::Pack;
pub use renderer::Renderer;
pub use scene::{Framing, Opening, Scene, SceneBuilder};
pub use sights::{Sight, Sights};
