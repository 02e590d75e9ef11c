//! Shapes and meshes at their places.

use std::sync::Arc;

use once_cell::race::OnceBox;

use super::{Mesh, Placement};
use crate::api::Material;
use crate::api::checked::{Checked, changed, direction, point, positive};
use crate::assets::mesh::{Geometry, Row};
use crate::scene::{self, Model, Point, Shape, Trs, Vector};

/// A shape at a place. It is light grey until it is given a material.
#[derive(Clone, Debug)]
#[must_use]
pub struct Object(pub(in crate::api) Checked<scene::Object>);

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

    /// A box with its edges along the axes.
    pub fn cuboid(centre: [f64; 3], [x, y, z]: [f64; 3]) -> Self {
        Self::of(|| {
            let scale = Vector::new(positive(x)?, positive(y)?, positive(z)?) / 2.0;
            Ok(Shape::Model {
                model: unit_cube(),
                placement: Trs { translation: point(centre)?, scale, ..Trs::default() },
            })
        })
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

    /// Its mesh if it is one, with the rows of the matrix that places that, and what stands for the mesh's own materials.
    pub fn as_mesh(&self) -> Option<(Mesh, [[f64; 4]; 4], Option<Material>)> {
        let object = self.0.as_ref().ok()?;
        let Shape::Model { model, .. } = &object.shape else { return None };
        let material = object.material.clone().map(|material| Material(Ok(material)));
        (!model.is_shape).then(|| (Mesh::of(Arc::clone(model)), object.world_from_unit().rows(), material))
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

/// From −1 to 1. A corner's number has a bit for each of x, y and z.
fn unit_cube() -> Arc<Model> {
    const SIDES: [[u32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    static CUBE: OnceBox<Arc<Model>> = OnceBox::new();
    Arc::clone(CUBE.get_or_init(|| {
        let corner = |bits: u32| -> Row { [1, 2, 4, 0].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }) };
        let triangles = SIDES.iter().flat_map(|&[a, b, c, d]| [[a, b, c, 0], [a, c, d, 0]]).collect();
        let geometry = Geometry { positions: (0..8).map(corner).collect(), triangles, ..Geometry::default() };
        let model = Model::new(geometry, Point::origin(), vec![scene::Material::default()]);
        Box::new(Arc::new(Model { is_shape: true, ..model }))
    }))
}
