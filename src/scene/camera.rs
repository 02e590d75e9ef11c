//! The camera, and its view and projection matrices.

use nalgebra::{Matrix3, Matrix4, Rotation3};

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
    /// The degrees by which the picture is turned counter-clockwise.
    pub roll: f64,
    /// The least and the greatest depth at which it sees anything, if there are any.
    pub depths: Option<[f64; 2]>,
    /// The part of the picture that the view fills: left, right, bottom and top, where the whole spans −1 to 1.
    pub viewport: Option<[f64; 4]>,
    /// The projection is orthographic, and shows what the field of view spans at the depth of this point.
    pub parallel_at: Option<Point>,
}

impl Camera {
    pub fn new(position: Point, forward: Direction, fov: f64) -> Self {
        Self {
            position,
            forward,
            fov,
            fov_is_vertical: false,
            mirrored: false,
            line: 0,
            aperture: 0.0,
            focus: None,
            roll: 0.0,
            depths: None,
            viewport: None,
            parallel_at: None,
        }
    }

    /// The view matrix of a world whose origin is the eye. The camera looks along −z of view space.
    pub fn view_from_eye_centred(&self) -> Matrix4<f64> {
        let (right, up) = frame_facing(&self.forward);
        let level = Matrix3::from_rows(&[right.transpose(), up.transpose(), -self.forward.transpose()]);
        (Rotation3::from_axis_angle(&Vector::z_axis(), self.roll.to_radians()) * level).to_homogeneous()
    }

    /// After the division by w, z is 1 / depth in perspective, and minus the depth otherwise.
    #[rustfmt::skip]
    pub fn clip_from_view(&self, aspect: f64) -> Matrix4<f64> {
        let [left, right, bottom, top] = self.viewport.unwrap_or([-1.0, 1.0, -1.0, 1.0]);
        let (across, up) = ((right - left) / 2.0, (top - bottom) / 2.0);
        let (x, y, aspect) = (left + across, bottom + up, aspect * across / up);
        let zoom = 1.0 / (self.fov.to_radians() / 2.0).tan();
        let (wide, tall) = if self.fov_is_vertical { (zoom / aspect, zoom) } else { (zoom, zoom * aspect) };
        let (wide, tall) = (if self.mirrored { -wide } else { wide } * across, tall * up);
        match self.parallel_depth() {
            None => Matrix4::new(
                wide, 0.0,  0.0 - x, 0.0,
                0.0,  tall, 0.0 - y, 0.0,
                0.0,  0.0,  0.0,     1.0,
                0.0,  0.0,  -1.0,    0.0,
            ),
            Some(depth) => Matrix4::new(
                wide / depth, 0.0,          0.0, x,
                0.0,          tall / depth, 0.0, y,
                0.0,          0.0,          1.0, 0.0,
                0.0,          0.0,          0.0, 1.0,
            ),
        }
    }

    /// A camera that has reached or passed its point falls back on perspective.
    pub fn parallel_depth(&self) -> Option<f64> {
        Some((self.parallel_at? - self.position).dot(&self.forward)).filter(|depth| depth.is_normal() && *depth > 0.0)
    }
}

/// Right and up for something that faces `forward`. Facing straight down, up is −z; straight up, +z.
pub(crate) fn frame_facing(forward: &Direction) -> (Vector, Vector) {
    const VERTICAL: f64 = 1e-6;
    let hint = if forward.x.hypot(forward.z) < VERTICAL { Vector::z() * forward.y.signum() } else { Vector::y() };
    let right = forward.cross(&hint).normalize();
    (right, right.cross(forward))
}
