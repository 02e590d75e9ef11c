//! The camera: a pose and a projection, and their matrices.

use nalgebra::{Matrix3, Matrix4, Rotation3};
use serde::{Deserialize, Serialize};

use super::{Axis, Projection};
use crate::scene::{Direction, MAX_MAGNITUDE, Point, Transform, Vector, direction_of, frame_facing};

/// As a viewport.
const WHOLE_PICTURE: [f64; 4] = [-1.0, 1.0, -1.0, 1.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Camera {
    pub position: Point,
    pub forward: Direction,
    /// The degrees by which the picture is turned counter-clockwise from having the world's y up.
    pub roll: f64,
    pub projection: Projection,
    /// The least and the greatest depth at which it sees anything. Only parallel rays can start behind the eye.
    pub depths: [f64; 2],
    /// The picture is flipped left to right, as a left-handed world would show it.
    pub mirrored: bool,
    /// How far the picture's rows slide to the right for each unit that they rise, where it spans −1 to 1 both ways.
    pub skew: f64,
    /// The part of the picture that the view fills: left, right, bottom and top, where the whole spans −1 to 1.
    pub viewport: Option<[f64; 4]>,
    /// The diameter of the lens, or 0 for a pinhole.
    pub aperture: f64,
    /// The distance of the sharp plane, or `None` for that of what is at the centre of the picture.
    pub focus: Option<f64>,
    /// Its line in the scene's file, or 0.
    pub line: usize,
}

impl Camera {
    pub const ALL_DEPTHS: [f64; 2] = [0.0, f64::INFINITY];

    /// With a horizontal field of view.
    pub fn new(position: Point, forward: Direction, fov: f64) -> Self {
        Self {
            position,
            forward,
            roll: 0.0,
            projection: Projection::Perspective { fov, across: Axis::Width },
            depths: Self::ALL_DEPTHS,
            mirrored: false,
            skew: 0.0,
            viewport: None,
            aperture: 0.0,
            focus: None,
            line: 0,
        }
    }

    /// Looks along `forward`, with the picture's right as near to `right` as can be.
    pub fn oriented(self, forward: Direction, right: &Vector) -> Self {
        let (level_right, level_up) = frame_facing(&forward);
        Self { forward, roll: -right.dot(&level_up).atan2(right.dot(&level_right)).to_degrees(), ..self }
    }

    /// At the origin of a node, looking along its −z with its y up. Its scale does not count.
    pub fn on_node(world_from_node: &Transform, projection: Projection) -> Self {
        let axis =
            |index: usize| Some(world_from_node.linear.column(index).into_owned()).filter(|it| it.norm().is_finite());
        let forward = axis(2).and_then(|back| direction_of(-back)).unwrap_or(-Vector::z_axis());
        let right = forward.cross(&axis(1).unwrap_or_default());
        let position = world_from_node.translation.map(|at| if at.abs() < MAX_MAGNITUDE { at } else { 0.0 });
        Self { projection, ..Self::new(position.into(), forward, 90.0).oriented(forward, &right) }
    }

    /// Carried round a point.
    pub fn turned(&self, rotation: &Rotation3<f64>, middle: &Point) -> Self {
        let right = rotation * self.view_from_world_axes().row(0).transpose();
        Self {
            position: middle + rotation * (self.position - middle),
            ..self.oriented(rotation * self.forward, &right)
        }
    }

    /// Carried along by a rigid transform.
    pub fn moved(&self, transform: &Transform) -> Self {
        let turned = self.turned(&Rotation3::from_matrix_unchecked(transform.linear), &Point::origin());
        Self { position: turned.position + transform.translation, ..turned }
    }

    /// From its own space to the world.
    pub fn pose(&self) -> Transform {
        Transform { linear: self.view_from_world_axes().transpose(), translation: self.position.coords }
    }

    /// Its focal lengths and its principal point, in the pixels of a picture and from its top left corner. For parallel
    /// rays the first are the pixels in a unit of length.
    pub fn intrinsics(&self, size: [u32; 2]) -> [[f64; 2]; 2] {
        let [width, height] = size.map(f64::from);
        let clip = self.clip_from_view(width / height);
        let [x, y] = [clip.m14 - clip.m13, clip.m24 - clip.m23];
        [[clip.m11 * width / 2.0, clip.m22 * height / 2.0], [(1.0 + x) * width / 2.0, (1.0 - y) * height / 2.0]]
    }

    /// Its rows are the picture's right and up, and the way back: the camera looks along −z of view space.
    pub fn view_from_world_axes(&self) -> Matrix3<f64> {
        let (right, up) = frame_facing(&self.forward);
        let level = Matrix3::from_rows(&[right.transpose(), up.transpose(), -self.forward.transpose()]);
        Rotation3::from_axis_angle(&Vector::z_axis(), self.roll.to_radians()) * level
    }

    /// The view matrix of a world whose origin is the eye.
    pub fn view_from_eye_centred(&self) -> Matrix4<f64> {
        self.view_from_world_axes().to_homogeneous()
    }

    /// For each pixel of a picture, the length of its ray from one depth to the next.
    pub fn ray_lengths(&self, (width, height): (u32, u32)) -> impl Fn([u32; 2]) -> f64 + use<> {
        let clip = self.clip_from_view(f64::from(width) / f64::from(height));
        let is_parallel = self.projection.is_orthographic();
        move |[x, y]| {
            let across = ((2.0 * f64::from(x) + 1.0) / f64::from(width) - 1.0 + clip.m13) / clip.m11;
            let up = (1.0 - (2.0 * f64::from(y) + 1.0) / f64::from(height) + clip.m23) / clip.m22;
            if is_parallel { 1.0 } else { Vector::new(across, up, 1.0).norm() }
        }
    }

    /// As a script's own projection is: with no viewport, and a z that runs from 0 at the near plane to 1 at the far.
    pub fn clip_between_planes(&self, aspect: f64) -> Matrix4<f64> {
        let [left, right, bottom, top] = self.viewport.unwrap_or(WHOLE_PICTURE);
        let mut clip = Self { viewport: None, ..*self }.clip_from_view(aspect * (right - left) / (top - bottom));
        let [near, far] = self.depths;
        clip.m33 = far / (near - far);
        clip.m34 = near * far / (near - far);
        clip
    }

    /// After the division by w, z is 1 / depth in perspective, and minus the depth otherwise.
    #[rustfmt::skip]
    pub fn clip_from_view(&self, aspect: f64) -> Matrix4<f64> {
        // Fit the projection into the viewport.
        let [left, right, bottom, top] = self.viewport.unwrap_or(WHOLE_PICTURE);
        let across = (right - left) / 2.0;
        let up = (top - bottom) / 2.0;
        let (zoom, centre) = self.projection.zoom_and_centre(aspect * across / up);
        let flip = if self.mirrored { -1.0 } else { 1.0 };
        let (wide, tall) = (flip * zoom[0] * across, zoom[1] * up);
        let (x, y) = (left + across * (1.0 + flip * centre[0]), bottom + up * (1.0 + centre[1]));

        let slant = self.skew * tall;
        if self.projection.is_orthographic() {
            return Matrix4::new(
                wide, slant, 0.0, x,
                0.0,  tall,  0.0, y,
                0.0,  0.0,   1.0, 0.0,
                0.0,  0.0,   0.0, 1.0,
            );
        }
        Matrix4::new(
            wide, slant, 0.0 - x, 0.0,
            0.0,  tall,  0.0 - y, 0.0,
            0.0,  0.0,   0.0,     1.0,
            0.0,  0.0,   -1.0,    0.0,
        )
    }
}
