//! Triangle meshes: how they are stored, made, and clustered under a tree.

mod aabb;
mod clustered;
mod geometry;
mod icosphere;
mod lathe;
mod morton;
pub(crate) mod normals;
mod tree;

pub(crate) use aabb::Aabb;
pub(crate) use clustered::{Mesh, Round};
pub(crate) use geometry::{Attribute, Corners, Geometry, Row};
pub(crate) use icosphere::{ICOSPHERE_SAGITTA, icosphere, refined_sphere};
pub(crate) use lathe::{Lathe, Solid};
pub(crate) use morton::{Key, partition};
pub(crate) use tree::{Node, Tree};

/// Fewer triangles than this are not worth waking another thread for.
const PARALLEL_GRAIN: usize = 16_384;
