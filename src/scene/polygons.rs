//! The polygons that a model's triangles were cut from.

use serde::{Deserialize, Serialize};

use crate::mesh::Row;

/// In the model's own space. The slot of each of its triangles then holds no material, but the number of the polygon
/// above [`Self::EDGE_BITS`] bits: bit `i` is set if the edge from corner `i` to the next is one of the polygon's.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Polygons {
    /// The mean of each one's corners.
    pub centres: Vec<Row>,
    /// Of unit length, or zero.
    pub normals: Vec<Row>,
}

impl Polygons {
    pub const EDGE_BITS: u32 = 3;
}
