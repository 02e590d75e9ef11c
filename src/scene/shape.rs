//! The shapes of objects, and the TRS matrices that place them.

use std::sync::Arc;

use nalgebra::{Matrix3, Matrix4, Rotation3};

use super::{Bounds, Direction, Model, Point, Vector, frame_facing};
use crate::mesh::Solid;

/// Sizes are above zero.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Sphere {
        centre: Point,
        radius: f64,
    },
    Plane {
        point: Point,
        normal: Direction,
    },
    Cylinder {
        centre: Point,
        axis: Direction,
        radius: f64,
        height: f64,
    },
    /// The axis runs from the apex to the base.
    Cone {
        apex: Point,
        axis: Direction,
        radius: f64,
        height: f64,
    },
    Square {
        centre: Point,
        normal: Direction,
        side: f64,
    },
    Triangle([Point; 3]),
    Model {
        model: Arc<Model>,
        placement: Trs,
    },
}

impl Shape {
    /// Places the shape's unit form, whose axis or normal is +z: a ball of radius 1, a cylinder or cone of radius 1
    /// from z = −1 to 1 with the apex at −1, a square from −1 to 1. Triangles stand where their corners are.
    pub fn placement(&self) -> Trs {
        match *self {
            Self::Sphere { centre, radius } => Trs::new(centre, Rotation3::identity(), Vector::repeat(radius)),
            Self::Plane { point, normal } => Trs::facing(point, &normal, 1.0, 1.0),
            Self::Cylinder { centre, axis, radius, height } => Trs::facing(centre, &axis, radius, height / 2.0),
            Self::Cone { apex, axis, radius, height } => {
                Trs::facing(apex + *axis * (height / 2.0), &axis, radius, height / 2.0)
            }
            Self::Square { centre, normal, side } => Trs::facing(centre, &normal, side / 2.0, side / 2.0),
            Self::Triangle(_) => Trs::default(),
            Self::Model { placement, .. } => placement,
        }
    }

    /// The unit form of a curved shape.
    pub fn solid(&self) -> Option<Solid> {
        match self {
            Self::Sphere { .. } => Some(Solid::Sphere),
            Self::Cylinder { .. } => Some(Solid::Cylinder),
            Self::Cone { .. } => Some(Solid::Cone),
            _ => None,
        }
    }

    /// How far a point lies outside a curved shape, roughly, in radii. Negative inside.
    pub fn clearance(&self, point: &Point) -> Option<f64> {
        Some(self.solid()?.clearance(&self.placement().to_object(&point.coords)))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Sphere { .. } => "sphere",
            Self::Plane { .. } => "plane",
            Self::Cylinder { .. } => "cylinder",
            Self::Cone { .. } => "cone",
            Self::Square { .. } => "square",
            Self::Triangle(_) => "triangle",
            Self::Model { .. } => "mesh",
        }
    }

    /// `None` for a plane. A turned model gets the box round its own turned box.
    pub fn bounds(&self) -> Option<Bounds> {
        let disc = |centre: Point, axis: &Direction, radius: f64| {
            Bounds::around(centre, axis.map(|along| radius * (1.0 - along * along).max(0.0).sqrt()))
        };
        match self {
            Self::Sphere { centre, radius } => Some(Bounds::around(*centre, Vector::repeat(*radius))),
            Self::Plane { .. } => None,
            Self::Cylinder { centre, axis, radius, height } => {
                let half = **axis * (height / 2.0);
                Some(disc(centre - half, axis, *radius).union(disc(centre + half, axis, *radius)))
            }
            Self::Cone { apex, axis, radius, height } => {
                Some(disc(*apex, axis, 0.0).union(disc(apex + **axis * *height, axis, *radius)))
            }
            Self::Square { .. } => Some(self.placement().bounds_of(Point::origin(), Vector::new(1.0, 1.0, 0.0))),
            Self::Triangle(corners) => Bounds::of_points(*corners),
            Self::Model { model, placement } => Some(placement.bounds_of(model.bounds.centre(), model.bounds.reach())),
        }
    }
}

/// Scale, then rotate, then translate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trs {
    pub translation: Point,
    pub rotation: Rotation3<f64>,
    pub scale: Vector,
}

impl Trs {
    pub fn new(translation: Point, rotation: Rotation3<f64>, scale: Vector) -> Self {
        Self { translation, rotation, scale }
    }

    /// Rotates by `degrees` about z, then x, then y.
    pub fn from_degrees(translation: Point, degrees: Vector, scale: Vector) -> Self {
        let about = |axis: Direction, angle: f64| Rotation3::from_axis_angle(&axis, angle.to_radians());
        let rotation = about(Vector::y_axis(), degrees.y)
            * about(Vector::x_axis(), degrees.x)
            * about(Vector::z_axis(), degrees.z);
        Self::new(translation, rotation, scale)
    }

    /// Turns +z to `axis`, with x to the right and y up for someone whom the axis points at.
    pub fn facing(translation: Point, axis: &Direction, across: f64, along: f64) -> Self {
        let (right, up) = frame_facing(&-*axis);
        let rotation = Rotation3::from_basis_unchecked(&[right, up, **axis]);
        Self::new(translation, rotation, Vector::new(across, across, along))
    }

    /// Rotation times scale.
    pub fn linear(&self) -> Matrix3<f64> {
        self.rotation.matrix() * Matrix3::from_diagonal(&self.scale)
    }

    /// The model matrix.
    pub fn matrix(&self) -> Matrix4<f64> {
        self.linear().to_homogeneous().append_translation(&self.translation.coords)
    }

    /// The inverse of the model matrix. No scale may be zero.
    pub fn inverse_matrix(&self) -> Matrix4<f64> {
        let linear = Matrix3::from_diagonal(&self.scale.map(f64::recip)) * self.rotation.matrix().transpose();
        linear.to_homogeneous().prepend_translation(&-self.translation.coords)
    }

    /// Where a placed point came from.
    pub fn to_object(self, point: &Vector) -> Vector {
        self.rotation.inverse_transform_vector(&(point - self.translation.coords)).component_div(&self.scale)
    }

    /// The box round a placed box.
    pub fn bounds_of(&self, centre: Point, reach: Vector) -> Bounds {
        let linear = self.linear();
        Bounds::around(self.translation + linear * centre.coords, linear.abs() * reach)
    }
}

impl Default for Trs {
    fn default() -> Self {
        Self::new(Point::origin(), Rotation3::identity(), Vector::repeat(1.0))
    }
}
