//! Triangle meshes.
mod geometry;
pub(crate) mod normals;
pub(crate) use geometry::{Attribute, Corners, Geometry, Row};
pub(crate) struct Mesh {
    pub geometry: Geometry,
}
impl Mesh {
    pub fn new(geometry: Geometry) -> Self {
        Self { geometry }
    }
}
