//! The shapes of objects.

use std::sync::Arc;

use nalgebra::Rotation3;
use serde::{Deserialize, Serialize};

use super::{Bounds, Direction, Model, Point, Transform, Trs, Vector};
use crate::assets::mesh::Solid;

/// Sizes are above zero.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
        #[serde(with = "super::sharing")]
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

    /// `None` for a plane.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds_under(&self.placement().transform())
    }

    /// The box round its unit form under a model matrix. A turned model gets the box round its own turned box.
    pub fn bounds_under(&self, matrix: &Transform) -> Option<Bounds> {
        Some(match self {
            Self::Plane { .. } => return None,
            Self::Sphere { .. } | Self::Cylinder { .. } | Self::Cone { .. } => matrix.bounds_of_solid(self.solid()?),
            Self::Square { .. } => matrix.bounds_of(&Bounds::around(Point::origin(), Vector::new(1.0, 1.0, 0.0))),
            Self::Triangle(corners) => Bounds::of_points(corners.map(|corner| matrix.point(&corner.coords).into()))?,
            Self::Model { model, .. } if model.parts.is_empty() => return None,
            Self::Model { model, .. } => matrix.bounds_of(&model.bounds),
        })
    }
}
