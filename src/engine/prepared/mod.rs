//! What is kept of a scene between frames, in the world's coordinates: its materials as a table, and a BVH over its
//! objects. A change to the scene updates only what it touches.

pub(crate) mod feature;
mod item;
mod kept;
mod loose;
mod materials;
mod paint;
mod physical;
mod pictures;
mod scene_bvh;
mod summary;
mod unit_meshes;

pub(crate) use item::{Item, Source};
pub(crate) use kept::Prepared;
pub(crate) use materials::{Field, MaterialTable};
pub(crate) use paint::{Paint, Read, Role};
pub(crate) use physical::{PhysicalField, SMOOTH};
pub(crate) use scene_bvh::SceneNode;
pub(crate) use summary::Summary;
pub(crate) use unit_meshes::{FixedSolids, PLANE_CORNERS, SolidLevel, unit_plane, unit_square};
