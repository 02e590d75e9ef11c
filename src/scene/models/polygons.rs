//! The polygons that a model's triangles were cut from.

use serde::{Deserialize, Serialize};

use crate::assets::mesh::Row;

/// In the model's own space. The slot of each of its triangles then holds no material, but the number of the polygon.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Polygons {
    /// The mean of each one's corners.
    pub centres: Vec<Row>,
    /// Of unit length, or zero.
    pub normals: Vec<Row>,
}
