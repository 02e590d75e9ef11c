//! Shapes, and meshes from arrays.

use std::sync::Arc;

use super::Material;
use super::checked::{BuildError, Checked, changed, direction, point, positive, require};
use crate::formats::{MAX_MESH_COUNT, model_of_arrays};
use crate::scene::{self, Model, Shape, Trs};

/// A shape at a place. It is light grey until it is given a material.
#[derive(Clone, Debug)]
#[must_use]
pub struct Object(pub(super) Checked<scene::Object>);

impl Object {
    /// A ball. An `.rt` line gives the diameter, but this takes the radius.
    pub fn sphere(centre: [f64; 3], radius: f64) -> Self {
        Self::of(|| Ok(Shape::Sphere { centre: point(centre)?, radius: positive(radius)? }))
    }

    /// An infinite plane.
    pub fn plane(through: [f64; 3], normal: [f64; 3]) -> Self {
        Self::of(|| Ok(Shape::Plane { point: point(through)?, normal: direction(normal)? }))
    }

    /// A capped cylinder, which reaches half its height to each side of its centre.
    pub fn cylinder(centre: [f64; 3], axis: [f64; 3], radius: f64, height: f64) -> Self {
        Self::of(|| {
            let (radius, height) = (positive(radius)?, positive(height)?);
            Ok(Shape::Cylinder { centre: point(centre)?, axis: direction(axis)?, radius, height })
        })
    }

    /// A closed cone, whose axis points from the apex to the base.
    pub fn cone(apex: [f64; 3], axis: [f64; 3], radius: f64, height: f64) -> Self {
        Self::of(|| {
            let (radius, height) = (positive(radius)?, positive(height)?);
            Ok(Shape::Cone { apex: point(apex)?, axis: direction(axis)?, radius, height })
        })
    }

    /// A square, with one edge along `normal` × y.
    pub fn square(centre: [f64; 3], normal: [f64; 3], side: f64) -> Self {
        Self::of(|| Ok(Shape::Square { centre: point(centre)?, normal: direction(normal)?, side: positive(side)? }))
    }

    /// One flat triangle.
    pub fn triangle([a, b, c]: [[f64; 3]; 3]) -> Self {
        Self::of(|| Ok(Shape::Triangle([point(a)?, point(b)?, point(c)?])))
    }

    /// A mesh at a place. All objects of one mesh share its triangles.
    pub fn mesh(mesh: &Mesh, placement: Placement) -> Self {
        Self::of(|| Ok(Shape::Model { model: Arc::clone(&mesh.0), placement: placement.checked()? }))
    }

    /// How it looks.
    pub fn material(self, material: Material) -> Self {
        Self(changed(self.0, material.0, |object, material| object.material = Some(material)))
    }

    fn of(shape: impl FnOnce() -> Checked<Shape>) -> Self {
        Self(shape().map(|shape| scene::Object { shape, material: None, line: 0 }))
    }
}

/// A TRS model matrix: a mesh is scaled, then rotated, then moved. The default leaves it where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Placement {
    position: [f64; 3],
    degrees: [f64; 3],
    factors: [f64; 3],
}

impl Default for Placement {
    fn default() -> Self {
        Self::at([0.0; 3])
    }
}

impl Placement {
    /// Moves the mesh's origin to `position`.
    pub fn at(position: [f64; 3]) -> Self {
        Self { position, degrees: [0.0; 3], factors: [1.0; 3] }
    }

    /// The angles about x, y and z. The turn about z comes first, then x, then y.
    pub fn rotation(self, degrees: [f64; 3]) -> Self {
        Self { degrees, ..self }
    }

    /// The factors along x, y and z. A negative one mirrors, and none may be zero.
    pub fn scale(self, factors: [f64; 3]) -> Self {
        Self { factors, ..self }
    }

    fn checked(self) -> Checked<Trs> {
        self.factors.iter().try_for_each(|factor| positive(factor.abs()).map(drop))?;
        Ok(Trs::from_degrees(point(self.position)?, point(self.degrees)?.coords, self.factors.into()))
    }
}

/// Triangles that objects can share. A clone shares them too.
#[derive(Clone, Debug)]
pub struct Mesh(Arc<Model>);

impl Mesh {
    /// Each triangle is three indices into `positions`, counter-clockwise from the front. Edges where triangles meet at
    /// up to 40° are smoothed.
    ///
    /// # Errors
    /// If there are no triangles, or more than 2^28 triangles or positions, an index is out of range, or a coordinate
    /// is not within 10^15 of zero.
    pub fn new(positions: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Self, BuildError> {
        Self::checked(positions, Vec::new(), triangles)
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
        let (given, wanted) = (normals.len(), positions.len());
        require(given == wanted, || format!("a mesh with {wanted} positions needs as many normals, not {given}"))?;
        let row = |&normal: &[f64; 3]| Ok(direction(normal)?.cast::<f32>().push(0.0).into());
        Self::checked(positions, normals.iter().map(row).collect::<Checked<_>>()?, triangles)
    }

    fn checked(positions: &[[f64; 3]], normals: Vec<[f32; 4]>, triangles: &[[u32; 3]]) -> Checked<Self> {
        let count = positions.len();
        require(!triangles.is_empty(), || "a mesh needs a triangle".into())?;
        let is_within_limit = count.max(triangles.len()) <= MAX_MESH_COUNT;
        require(is_within_limit, || "a mesh has at most 2^28 positions, and as many triangles".into())?;
        positions.iter().try_for_each(|&position| point(position).map(drop))?;
        for &index in triangles.as_flattened() {
            require((index as usize) < count, || format!("a mesh with {count} positions has no index {index}"))?;
        }
        Ok(Self(Arc::new(model_of_arrays(positions, normals, triangles))))
    }
}
