//! Models: placed meshes with their materials, and the clips that move them.

mod extremes;
mod model;
mod motion;
mod part;
mod polygons;

pub(super) use extremes::outermost;
pub(crate) use model::Model;
pub(crate) use motion::{Clip, Motion, Posed, Rig};
pub(crate) use part::Part;
pub(crate) use polygons::Polygons;
