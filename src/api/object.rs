//! Shapes and meshes at their places.

use std::sync::Arc;

use super::checked::{Checked, changed, direction, point, positive};
use super::{Material, Mesh, Placement};
use crate::scene::{self, Shape, Trs};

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
        Self::of(|| Ok(Shape::Model { model: Arc::clone(&mesh.model), placement: Trs::default() })).placement(placement)
    }

    /// Moves a shape from where its own numbers put it. For [`Object::mesh`], it replaces the placement given there.
    pub fn placement(self, placement: Placement) -> Self {
        Self(changed(self.0, placement.checked(), |object, pose| object.set_pose(pose)))
    }

    /// How it looks. A mesh's colours multiply those of the material.
    pub fn material(self, material: Material) -> Self {
        Self(changed(self.0, material.0, |object, material| object.set_material(Some(material))))
    }

    fn of(shape: impl FnOnce() -> Checked<Shape>) -> Self {
        Self(shape().map(|shape| scene::Object::new(shape, None, 0)))
    }
}

impl From<scene::Object> for Object {
    fn from(object: scene::Object) -> Self {
        Self(Ok(object))
    }
}
