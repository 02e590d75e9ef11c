//! A camera that the user places, in a file's own coordinates.

use super::{Axis, Camera, Point, Projection, Up, Vector, direction_of};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aim {
    pub eye: Point,
    /// `None` for the middle of the bounds.
    pub target: Option<Point>,
    /// Horizontal, in degrees.
    pub fov: f64,
}

impl Aim {
    /// With parallel rays, it spans what the field of view would at the target.
    pub fn camera(&self, middle: Point, up: Up, is_parallel: bool) -> Camera {
        let upright = up.world_from_model();
        let way = upright * (self.target.unwrap_or(middle) - self.eye);
        let mut camera = Camera::new(self.eye, direction_of(way).unwrap_or(-Vector::z_axis()), self.fov);
        if is_parallel && way.norm() > 0.0 {
            let span = 2.0 * way.norm() * (self.fov.to_radians() / 2.0).tan();
            camera.projection = Projection::Orthographic { span, across: Axis::Width, aspect: None };
        }
        camera.turned(&upright.inverse(), &self.eye)
    }
}
