//! Meshes, lines and points from arrays.

use std::sync::Arc;

use super::Mesh;
use super::vertices::{coordinates, require_one_each, rounded, unit_normals};
use crate::api::checked::{BuildError, Checked, fractions, point, require};
use crate::assets::mesh::normals::{CREASES, DEFAULT_CREASE, Smoothing, smooth};
use crate::assets::mesh::{Attribute, Corners, Geometry, Positions, Primitive};
use crate::engine::render::RenderError;
use crate::engine::render::settings::MARK_SIZES;
use crate::formats::{MAX_MESH_COUNT, line_corners, point_corners};
use crate::scene::{Material, Model};

/// Collects what a [`Mesh`] has besides its triangles. They keep their numbers, and the order of their corners.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct MeshBuilder<'a> {
    positions: &'a [[f64; 3]],
    faces: Faces<'a>,
    normals: Option<&'a [[f64; 3]]>,
    coordinates: Option<&'a [[f32; 2]]>,
    colours: Option<(&'a [[f32; 4]], Each)>,
    crease: Option<f64>,
    width: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
enum Faces<'a> {
    Triangles(&'a [[u32; 3]]),
    Lines(&'a [[u32; 2]]),
    Points,
}

/// What there is one value for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Each {
    Position,
    Face,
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
        MeshBuilder { faces: Faces::Triangles(triangles), ..Self::points(positions) }
    }

    /// Starts a set of lines, each between two of the `positions`. They are drawn as points are.
    pub fn lines<'a>(positions: &'a [[f64; 3]], ends: &'a [[u32; 2]]) -> MeshBuilder<'a> {
        MeshBuilder { faces: Faces::Lines(ends), ..Self::points(positions) }
    }

    /// Starts a cloud of squares whose size is in pixels. Only the camera sees them, and without normals they are unlit.
    /// One that is not finite is left out, and the others keep their numbers.
    pub fn points(positions: &[[f64; 3]]) -> MeshBuilder<'_> {
        MeshBuilder {
            positions,
            faces: Faces::Points,
            normals: None,
            coordinates: None,
            colours: None,
            crease: Some(DEFAULT_CREASE),
            width: None,
        }
    }
}

impl<'a> MeshBuilder<'a> {
    /// A normal of any length for each position.
    pub fn normals(self, normals: &'a [[f64; 3]]) -> Self {
        Self { normals: Some(normals), ..self }
    }

    /// Without normals, edges where triangles meet at up to this many degrees are smoothed. 0 is flat.
    pub fn crease(self, degrees: f64) -> Self {
        Self { crease: Some(degrees), ..self }
    }

    /// Without normals, all the triangles that share a position are smoothed together. That is far quicker than a crease.
    pub fn smooth(self) -> Self {
        Self { crease: None, ..self }
    }

    /// Of points or lines, from 0.5 to 256 pixels, in place of what the settings say.
    pub fn width(self, pixels: f64) -> Self {
        Self { width: Some(pixels), ..self }
    }

    /// Where each position lies in a [`Texture`](crate::Texture).
    pub fn texture_coordinates(self, coordinates: &'a [[f32; 2]]) -> Self {
        Self { coordinates: Some(coordinates), ..self }
    }

    /// Red, green, blue and opacity for each position, from 0 to 1.
    pub fn colours(self, colours: &'a [[f32; 4]]) -> Self {
        Self { colours: Some((colours, Each::Position)), ..self }
    }

    /// Red, green, blue and opacity for each triangle or line, in place of colours for the positions.
    pub fn face_colours(self, colours: &'a [[f32; 4]]) -> Self {
        let each = if matches!(self.faces, Faces::Points) { Each::Position } else { Each::Face };
        Self { colours: Some((colours, each)), ..self }
    }

    /// Finishes the mesh. With no line or point it is the default.
    ///
    /// # Errors
    /// As for [`Mesh::with_normals`], or if an array has the wrong length, a texture coordinate is not finite, a colour
    /// is not from 0 to 1, the crease is not from 0 to 180, or the width is out of its range.
    pub fn build(self) -> Result<Mesh, BuildError> {
        let count = self.positions.len();
        let normals = self.normals.map(|normals| unit_normals(normals, count)).transpose()?;
        let (primitive, triangles) = self.checked_faces()?;
        let crease = self.crease.unwrap_or(0.0);
        require(CREASES.contains(&crease), || format!("a crease is from 0 to 180, not {crease}"))?;
        require(self.width.is_none_or(|width| MARK_SIZES.contains(&width)), || RenderError::MarkSize.to_string())?;
        let (origin, positions) =
            if primitive == Primitive::Points { Positions::of(self.positions) } else { rounded(self.positions)? };

        let smoothing = self.crease.map_or(Smoothing::All, Smoothing::Crease);
        let smoothed = || (primitive == Primitive::Triangles).then(|| smooth(&positions, &triangles, smoothing))?;
        let geometry = Geometry {
            coordinates: self.coordinates.map(|given| coordinates(given, count)).transpose()?,
            colours: self
                .colours
                .map(|(given, each)| self.checked_colours(given, each, triangles.len()))
                .transpose()?,
            normals: normals.or_else(smoothed),
            mark_size: self.width.filter(|_| primitive != Primitive::Triangles),
            positions,
            triangles,
            primitive,
            ..Geometry::default()
        };
        if geometry.triangles.is_empty() {
            return Ok(Mesh::default());
        }

        let material = material_for(&geometry);
        let mut model = Model::new(geometry, origin, vec![material]);
        if let Some(mesh) = Arc::get_mut(&mut model.parts).and_then(|parts| Arc::get_mut(&mut parts[0].mesh)) {
            mesh.number_points_by_position();
        }
        Ok(Mesh { model: Arc::new(model), crease: self.crease })
    }

    fn checked_faces(&self) -> Checked<(Primitive, Vec<Corners>)> {
        let count = self.positions.len();
        let (primitive, faces): (_, Vec<Corners>) = match self.faces {
            Faces::Triangles(triangles) => {
                (Primitive::Triangles, triangles.iter().map(|&[a, b, c]| [a, b, c, 0]).collect())
            }
            Faces::Lines(lines) => (Primitive::Lines, lines.iter().copied().map(line_corners).collect()),
            Faces::Points => {
                let sound = (0..).zip(self.positions).filter(|&(_, &position)| point(position).is_ok());
                (Primitive::Points, sound.map(|(at, _)| point_corners(at)).collect())
            }
        };
        require(!faces.is_empty() || primitive != Primitive::Triangles, || "a mesh needs a triangle".into())?;
        let is_within_limit = count.max(faces.len()) <= MAX_MESH_COUNT;
        require(is_within_limit, || "a mesh has at most 2^28 positions, and as many triangles".into())?;
        let last = faces.as_flattened().iter().copied().max().unwrap_or(0);
        require(faces.is_empty() || (last as usize) < count, || {
            format!("a mesh with {count} positions has no index {last}")
        })?;
        Ok((primitive, faces))
    }

    fn checked_colours(&self, colours: &[[f32; 4]], each: Each, faces: usize) -> Checked<Attribute> {
        colours.iter().try_for_each(|&colour| fractions(colour).map(drop))?;
        match each {
            Each::Position => require_one_each(self.positions.len(), "positions", colours.len(), "colours")
                .map(|()| Attribute::per_vertex(colours.into())),
            Each::Face => require_one_each(faces, "triangles", colours.len(), "colours")
                .map(|()| Attribute::per_face(colours.into())),
        }
    }
}

fn material_for(geometry: &Geometry) -> Material {
    let mut material = Material::default();
    if let Some(colours) = &geometry.colours {
        material.take_vertex_colours();
        material.patterns.get_or_insert_default().vertex_opacity = colours.values.iter().any(|it| it[3] < 1.0);
    }
    if geometry.is_marks() && geometry.normals.is_none() { material.unlit() } else { material }
}
