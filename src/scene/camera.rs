//! The camera, and its view and projection matrices.

use nalgebra::{Matrix3, Matrix4};

use super::{Direction, Point, Vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub position: Point,
    pub forward: Direction,
    /// The field of view in degrees, above 0 and at most 179.
    pub fov: f64,
    /// It spans the picture's height, not its width.
    pub fov_is_vertical: bool,
    /// The picture is flipped left to right, as a left-handed world would show it.
    pub mirrored: bool,
    /// Its line in the scene's file, or 0.
    pub line: usize,
    /// The diameter of the lens, or 0 for a pinhole.
    pub aperture: f64,
    /// The distance of the sharp plane, or `None` for that of what is at the centre of the picture.
    pub focus: Option<f64>,
}

impl Camera {
    pub fn new(position: Point, forward: Direction, fov: f64) -> Self {
        Self { position, forward, fov, fov_is_vertical: false, mirrored: false, line: 0, aperture: 0.0, focus: None }
    }

    /// The view matrix of a world whose origin is the eye. The camera looks along −z of view space.
    pub fn view_from_eye_centred(&self) -> Matrix4<f64> {
        let (right, up) = frame_facing(&self.forward);
        Matrix3::from_rows(&[right.transpose(), up.transpose(), -self.forward.transpose()]).to_homogeneous()
    }

    /// A perspective projection with no far plane: after the division by w, z is 1 / distance.
    #[rustfmt::skip]
    pub fn clip_from_view(&self, aspect: f64) -> Matrix4<f64> {
        let zoom = 1.0 / (self.fov.to_radians() / 2.0).tan();
        let (wide, tall) = if self.fov_is_vertical { (zoom / aspect, zoom) } else { (zoom, zoom * aspect) };
        let wide = if self.mirrored { -wide } else { wide };
        Matrix4::new(
            wide, 0.0,  0.0,  0.0,
            0.0,  tall, 0.0,  0.0,
            0.0,  0.0,  0.0,  1.0,
            0.0,  0.0,  -1.0, 0.0,
        )
    }
}

/// Right and up for something that faces `forward`. Facing straight down, up is −z; straight up, +z.
pub(crate) fn frame_facing(forward: &Direction) -> (Vector, Vector) {
    const VERTICAL: f64 = 1e-6;
    let hint = if forward.x.hypot(forward.z) < VERTICAL { Vector::z() * forward.y.signum() } else { Vector::y() };
    let right = forward.cross(&hint).normalize();
    (right, right.cross(forward))
}
