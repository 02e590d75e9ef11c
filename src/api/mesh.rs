//! Meshes from arrays.

use std::sync::Arc;

use super::checked::{BuildError, Checked, direction, fraction, point, require};
use crate::formats::MAX_MESH_COUNT;
use crate::mesh::normals::{DEFAULT_CREASE, Smoothing, smooth};
use crate::mesh::{Attribute, Geometry, Positions, Row, row_of};
use crate::scene::{Material, Model, Part, Point, Transform};

/// Triangles that objects can share. A clone shares them too.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(super) model: Arc<Model>,
    crease: f64,
}

/// Collects what a [`Mesh`] has besides its triangles. They keep their numbers, and the order of their corners.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct MeshBuilder<'a> {
    positions: &'a [[f64; 3]],
    triangles: &'a [[u32; 3]],
    normals: Option<&'a [[f64; 3]]>,
    coordinates: Option<&'a [[f32; 2]]>,
    colours: Option<(&'a [[f32; 4]], Each)>,
    crease: f64,
}

/// What there is one value for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Each {
    Position,
    Triangle,
}

impl Mesh {
    /// Each triangle is three indices into `positions`, counter-clockwise from the front. Edges where triangles meet at
    /// up to 40° are smoothed.
    ///
    /// # Errors
    /// If there are no triangles, or more than 2^28 triangles or positions, an index is out of range, or a coordinate
    /// is not within 10^15 of zero.
    pub fn new(positions: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Self, BuildError> {
        Self::builder(positions, triangles).build()
    }

    /// Like [`Mesh::new`], with a normal of any length for each position.
    ///
    /// # Errors
    /// As for [`Mesh::new`], or if a normal is zero or not finite, or their number is not that of the positions.
    pub fn with_normals(
        positions: &[[f64; 3]],
        normals: &[[f64; 3]],
        triangles: &[[u32; 3]],
    ) -> Result<Self, BuildError> {
        Self::builder(positions, triangles).normals(normals).build()
    }

    /// Starts a mesh like that of [`Mesh::new`].
    pub fn builder<'a>(positions: &'a [[f64; 3]], triangles: &'a [[u32; 3]]) -> MeshBuilder<'a> {
        MeshBuilder { positions, triangles, normals: None, coordinates: None, colours: None, crease: DEFAULT_CREASE }
    }

    /// The same triangles on other positions, far sooner than a new mesh. Without `normals`, they are worked out again.
    ///
    /// # Errors
    /// If there are not as many positions as before, or for what [`Mesh::with_normals`] refuses.
    pub fn deformed(&self, positions: &[[f64; 3]], normals: Option<&[[f64; 3]]>) -> Result<Self, BuildError> {
        let part = &self.model.parts[0];
        let count = part.mesh.geometry.positions.len();
        require_one_each(count, "positions", positions.len(), "new ones")?;
        let (origin, positions) = rounded(positions)?;
        let normals = match normals {
            Some(normals) => Some(unit_normals(normals, count)?),
            None => smooth(&positions, &part.mesh.triangles_as_given(), Smoothing::Crease(self.crease)),
        };
        let mesh = Arc::new(part.mesh.deformed(positions, normals));
        let part = Part { mesh, model_from_mesh: Transform::moving(origin.coords), ..part.clone() };
        Ok(Self { model: Arc::new(Model::of_part(part, Arc::clone(&self.model.materials))), ..*self })
    }
}

impl<'a> MeshBuilder<'a> {
    /// A normal of any length for each position.
    pub fn normals(self, normals: &'a [[f64; 3]]) -> Self {
        Self { normals: Some(normals), ..self }
    }

    /// Without normals, edges where triangles meet at up to this many degrees are smoothed. 0 is flat.
    pub fn crease(self, degrees: f64) -> Self {
        Self { crease: degrees, ..self }
    }

    /// Where each position lies in a [`Texture`](crate::Texture).
    pub fn coordinates(self, coordinates: &'a [[f32; 2]]) -> Self {
        Self { coordinates: Some(coordinates), ..self }
    }

    /// Red, green, blue and opacity for each position, from 0 to 1.
    pub fn colours(self, colours: &'a [[f32; 4]]) -> Self {
        Self { colours: Some((colours, Each::Position)), ..self }
    }

    /// The same for each triangle, in place of those.
    pub fn face_colours(self, colours: &'a [[f32; 4]]) -> Self {
        Self { colours: Some((colours, Each::Triangle)), ..self }
    }

    /// Finishes the mesh.
    ///
    /// # Errors
    /// As for [`Mesh::with_normals`], or if an array has the wrong length, a texture coordinate is not finite, a colour
    /// is not from 0 to 1, or the crease is not from 0 to 180.
    pub fn build(self) -> Result<Mesh, BuildError> {
        let count = self.positions.len();
        let normals = self.normals.map(|normals| unit_normals(normals, count)).transpose()?;
        require(!self.triangles.is_empty(), || "a mesh needs a triangle".into())?;
        let is_within_limit = count.max(self.triangles.len()) <= MAX_MESH_COUNT;
        require(is_within_limit, || "a mesh has at most 2^28 positions, and as many triangles".into())?;
        require((0.0..=180.0).contains(&self.crease), || format!("a crease is from 0 to 180, not {}", self.crease))?;
        let (origin, positions) = rounded(self.positions)?;
        for &index in self.triangles.as_flattened() {
            require((index as usize) < count, || format!("a mesh with {count} positions has no index {index}"))?;
        }

        let triangles: Vec<_> = self.triangles.iter().map(|&[a, b, c]| [a, b, c, 0]).collect();
        let geometry = Geometry {
            coordinates: self.coordinates.map(|given| coordinates(given, count)).transpose()?,
            colours: self.colours.map(|(given, each)| self.checked_colours(given, each)).transpose()?,
            normals: normals.or_else(|| smooth(&positions, &triangles, Smoothing::Crease(self.crease))),
            positions,
            triangles,
            ..Geometry::default()
        };
        let mut material = Material::default();
        if let Some(colours) = &geometry.colours {
            material.take_vertex_colours();
            material.patterns.get_or_insert_default().vertex_opacity = colours.values.iter().any(|it| it[3] < 1.0);
        }
        Ok(Mesh { model: Arc::new(Model::new(geometry, origin, vec![material])), crease: self.crease })
    }

    fn checked_colours(&self, colours: &[[f32; 4]], each: Each) -> Checked<Attribute> {
        colours.as_flattened().iter().try_for_each(|&level| fraction(level).map(drop))?;
        match each {
            Each::Position => require_one_each(self.positions.len(), "positions", colours.len(), "colours")
                .map(|()| Attribute::per_vertex(colours.into())),
            Each::Triangle => require_one_each(self.triangles.len(), "triangles", colours.len(), "colours")
                .map(|()| Attribute::per_face(colours.into())),
        }
    }
}

fn require_one_each(wanted: usize, things: &str, given: usize, values: &str) -> Checked<()> {
    require(given == wanted, || format!("a mesh with {wanted} {things} needs as many {values}, not {given}"))
}

/// With the origin that they count from.
fn rounded(positions: &[[f64; 3]]) -> Checked<(Point, Vec<Row>)> {
    positions.iter().try_for_each(|&position| point(position).map(drop))?;
    Ok(Positions::of(positions))
}

fn unit_normals(normals: &[[f64; 3]], positions: usize) -> Checked<Attribute> {
    require_one_each(positions, "positions", normals.len(), "normals")?;
    normals.iter().map(|&normal| Ok(row_of(*direction(normal)?))).collect::<Checked<_>>().map(Attribute::per_vertex)
}

fn coordinates(given: &[[f32; 2]], positions: usize) -> Checked<Attribute> {
    require_one_each(positions, "positions", given.len(), "texture coordinates")?;
    require(given.as_flattened().iter().all(|value| value.is_finite()), || "texture coordinates are finite".into())?;
    Ok(Attribute::per_vertex(given.iter().map(|&[u, v]| [u, v, 0.0, 0.0]).collect()))
}
