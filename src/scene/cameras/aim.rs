//! A camera that the user places, in a file's own coordinates.

use super::{Axis, Camera, Projection};
use crate::scene::{Bounds, Direction, Point, Up, Vector, direction_of};

/// The share of the tighter side that the ball round the bounds spans, from an orbit.
const FILL: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aim {
    pub station: Station,
    /// Horizontal, in degrees.
    pub fov: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Station {
    /// With no target, it looks at the middle of the bounds.
    Eye { eye: Point, target: Option<Point> },
    /// In degrees: from the front toward the right, and upward.
    Orbit { azimuth: f64, elevation: f64 },
}

impl Station {
    /// One of `count` that lie evenly all round, on Fibonacci's spiral.
    pub fn of_views(index: usize, count: usize) -> Self {
        let height = 1.0 - (2 * index + 1) as f64 / count as f64;
        Self::Orbit { azimuth: index as f64 * 180.0 * (3.0 - 5f64.sqrt()), elevation: height.asin().to_degrees() }
    }
}

impl Aim {
    /// For a picture whose width is `aspect` times its height. With parallel rays, it spans what the field of view
    /// would at the target.
    pub fn camera(&self, bounds: &Bounds, up: Up, is_parallel: bool, aspect: f64) -> Camera {
        let upright = up.world_from_model();
        let half_view = (self.fov.to_radians() / 2.0).tan();
        let (mut camera, distance) = match self.station {
            Station::Eye { eye, target } => {
                let way = upright * (target.unwrap_or(bounds.centre()) - eye);
                (Camera::new(eye, direction_of(way).unwrap_or(-Vector::z_axis()), self.fov), way.norm())
            }
            Station::Orbit { azimuth, elevation } => {
                let distance = bounds.radius_or(1.0) / (FILL * half_view / aspect.max(1.0)).atan().sin();
                let (across, toward) = azimuth.to_radians().sin_cos();
                let (rise, run) = elevation.to_radians().sin_cos();
                let back = Direction::new_normalize(Vector::new(run * across, rise, run * toward));
                let eye = bounds.centre() + upright.inverse() * *back * distance;
                (Camera::new(eye, -back, self.fov).oriented(-back, &Vector::new(toward, 0.0, -across)), distance)
            }
        };
        if is_parallel && distance > 0.0 {
            let span = 2.0 * distance * half_view;
            camera.projection = Projection::Orthographic { span, across: Axis::Width, aspect: None };
        }
        camera.turned(&upright.inverse(), &camera.position)
    }
}
