//! How surfaces look: Phong's material, glTF's, and the way from each to the other.

mod as_phong;
mod as_physical;
mod colour;
mod map;
mod material;
mod physical;
mod reflection_model;

pub(crate) use as_phong::VertexColours;
pub(crate) use colour::{Rgb, rgb_from_bytes};
pub(crate) use map::Map;
pub(crate) use material::{AlphaUse, Finish, Material, Patterns};
pub(crate) use physical::{AlphaMode, Physical, Textured};
pub use reflection_model::Materials;
