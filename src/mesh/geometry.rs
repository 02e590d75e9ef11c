//! Indexed triangles as a loader or a tessellator makes them.
//!
//! Every row is 16 bytes, so that a kernel fetches it with one load.

/// x, y, z and an unused fourth number.
pub(crate) type Row = [f32; 4];

/// Three corner indices, counter-clockwise from the front, and a material slot.
pub(crate) type Corners = [u32; 4];

/// Every index is in range, and every value that a triangle uses is finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Geometry {
    pub positions: Vec<Row>,
    pub triangles: Vec<Corners>,
    /// Of unit length, or zero. A triangle whose three normals are zero is flat, as all are if there are none.
    pub normals: Option<Attribute>,
    /// u and v, with (0, 0) at the bottom left of a texture.
    pub coordinates: Option<Attribute>,
    /// Red, green and blue for each position, or nothing.
    pub colours: Vec<Row>,
}

/// A value at each corner of each triangle.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Attribute {
    pub values: Vec<Row>,
    /// One entry for each triangle, or `None` if the values are indexed like the positions.
    pub corners: Option<Vec<Corners>>,
}
