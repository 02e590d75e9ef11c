//! Indexed triangles as a loader or a tessellator makes them.
//!
//! Every row is 16 bytes, so that a kernel fetches it with one load.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

/// Fewer triangles or vertices than this are not worth waking another thread for.
pub(crate) const PARALLEL_GRAIN: usize = 16_384;

/// x, y, z and an unused fourth number.
pub(crate) type Row = [f32; 4];

/// Three corner indices, counter-clockwise from the front, and a material slot.
pub(crate) type Corners = [u32; 4];

#[inline(always)]
pub(crate) fn vector_of([x, y, z, _]: Row) -> Vector3<f64> {
    Vector3::new(x.into(), y.into(), z.into())
}

#[inline(always)]
pub(crate) fn row_of(vector: Vector3<f64>) -> Row {
    [vector.x as f32, vector.y as f32, vector.z as f32, 0.0]
}

/// What the entries of a geometry's `triangles` stand for. Lines and points are *marks*: their size is in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Primitive {
    #[default]
    Triangles,
    /// The corners are its start, and its end twice.
    Lines,
    /// All three corners are the point.
    Points,
}

/// Every index is in range, and every value that a triangle uses is finite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Geometry {
    pub positions: Vec<Row>,
    pub triangles: Vec<Corners>,
    /// For each triangle, in the order in which they were given: whether it is of the same polygon as the one before.
    /// Empty if there are only triangles.
    pub continues_polygon: Vec<bool>,
    pub primitive: Primitive,
    /// The width of its marks in pixels, in place of what the settings say.
    pub mark_size: Option<f64>,
    /// Of unit length, or zero. A triangle whose three normals are zero is flat, as all are if there are none.
    pub normals: Option<Attribute>,
    /// u and v, with (0, 0) at the bottom left of a texture.
    pub coordinates: Option<Attribute>,
    /// The sets of them after the first.
    pub other_coordinates: Vec<Attribute>,
    /// Red, green, blue and opacity.
    pub colours: Option<Attribute>,
    /// The way that a normal map's red runs, and the sign of normal × tangent that its green runs along.
    pub tangents: Option<Attribute>,
}

/// A value at each corner of each triangle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attribute {
    pub values: Vec<Row>,
    /// One entry for each triangle, or `None` if the values are indexed like the positions.
    pub corners: Option<Vec<Corners>>,
}

impl Attribute {
    /// One value for each position.
    pub fn per_vertex(values: Vec<Row>) -> Self {
        Self { values, corners: None }
    }

    /// One value for each triangle.
    pub fn per_face(values: Vec<Row>) -> Self {
        Self { corners: Some((0..values.len() as u32).map(|face| [face, face, face, 0]).collect()), values }
    }
}

impl Geometry {
    pub fn attributes_mut(&mut self) -> impl Iterator<Item = &mut Attribute> {
        [&mut self.normals, &mut self.coordinates, &mut self.colours, &mut self.tangents]
            .into_iter()
            .flatten()
            .chain(&mut self.other_coordinates)
    }

    /// The same attributes, each changed alike, on other triangles.
    pub fn with_attributes(
        &self,
        positions: Vec<Row>,
        triangles: Vec<Corners>,
        change: impl Fn(&Attribute) -> Attribute,
    ) -> Self {
        Self {
            positions,
            triangles,
            continues_polygon: Vec::new(),
            primitive: Primitive::Triangles,
            mark_size: None,
            normals: self.normals.as_ref().map(&change),
            coordinates: self.coordinates.as_ref().map(&change),
            other_coordinates: self.other_coordinates.iter().map(&change).collect(),
            colours: self.colours.as_ref().map(&change),
            tangents: self.tangents.as_ref().map(&change),
        }
    }

    pub fn is_marks(&self) -> bool {
        self.primitive != Primitive::Triangles
    }

    #[inline(always)]
    pub fn coordinates_of(&self, set: u8) -> Option<&Attribute> {
        set.checked_sub(1).map_or(self.coordinates.as_ref(), |other| self.other_coordinates.get(usize::from(other)))
    }

    #[inline(always)]
    pub fn corners_of(&self, triangle: usize) -> [Vector3<f64>; 3] {
        let [a, b, c, _] = self.triangles[triangle];
        let corner = |vertex: u32| vector_of(self.positions[vertex as usize]);
        [corner(a), corner(b), corner(c)]
    }

    /// An attribute's values at the corners of one triangle.
    pub fn values_at(&self, attribute: &Attribute, triangle: usize) -> [Row; 3] {
        let indices = attribute.corners.as_ref().unwrap_or(&self.triangles)[triangle];
        [0, 1, 2].map(|corner| attribute.values[indices[corner] as usize])
    }
}
