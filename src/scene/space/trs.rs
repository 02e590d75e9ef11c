//! Model matrices that scale, then rotate, then translate.

use nalgebra::{Matrix3, Rotation3};
use serde::{Deserialize, Serialize};

use super::{Direction, Point, Transform, Vector, frame_facing};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

    /// The model matrix.
    pub fn transform(&self) -> Transform {
        let linear = self.rotation.matrix() * Matrix3::from_diagonal(&self.scale);
        Transform { linear, translation: self.translation.coords }
    }

    /// Where a placed point came from.
    pub fn to_object(self, point: &Vector) -> Vector {
        self.rotation.inverse_transform_vector(&(point - self.translation.coords)).component_div(&self.scale)
    }
}

impl Default for Trs {
    fn default() -> Self {
        Self::new(Point::origin(), Rotation3::identity(), Vector::repeat(1.0))
    }
}
