//! Cameras.

use std::ops::RangeInclusive;

use super::BuildError;
use super::checked::{Checked, affine, changed, direction, not_negative, point, positive, require};
use crate::scene::{self, Axis, Direction, Projection};

/// In sides of the picture. Beyond these, `f32` no longer tells one pixel's ray from the next.
const FOCAL_SHARES: RangeInclusive<f64> = 1e-3..=1e9;
const FARTHEST_CENTRE: f64 = 1e3;

/// A place to see the scene from. The world's y is up in its picture, unless it is told otherwise.
#[derive(Clone, Debug)]
#[must_use]
pub struct Camera(pub(super) Checked<scene::Camera>);

impl Camera {
    /// A pinhole camera. The field of view is horizontal, in degrees: above 0 and at most 179.
    pub fn new(position: [f64; 3], direction: [f64; 3], field_of_view: f64) -> Self {
        let camera = || {
            let is_sound = positive(field_of_view).is_ok_and(|degrees| degrees <= 179.0);
            require(is_sound, || format!("a field of view is above 0 and at most 179, not {field_of_view}"))?;
            Ok(scene::Camera::new(point(position)?, super::checked::direction(direction)?, field_of_view))
        };
        Self(camera())
    }

    /// Turns it about its axis, so that `up` points up in its picture. Along the axis, `up` changes nothing.
    pub fn up(self, up: [f64; 3]) -> Self {
        Self(changed(self.0, direction(up), |camera, up| {
            if let Some(right) = camera.forward.cross(&up).try_normalize(1e-12) {
                *camera = camera.oriented(camera.forward, &right);
            }
        }))
    }

    /// Puts it where the rows of a rigid matrix from its own space to the world say. In that space x is right, y is up,
    /// and it looks along −z.
    pub fn pose(self, rows: [[f64; 4]; 4]) -> Self {
        const RIGID: f64 = 1e-3;
        let pose = affine(rows).and_then(|pose| {
            let is_rigid = pose.linear.is_orthogonal(RIGID) && !pose.mirrors();
            require(is_rigid, || format!("a camera's pose may only turn and move it, and {rows:?} does more"))?;
            Ok(pose)
        });
        Self(changed(self.0, pose, |camera, pose| {
            let forward = Direction::new_normalize(-pose.linear.column(2));
            *camera = camera.oriented(forward, &pose.linear.column(0).into());
            camera.position = pose.translation.into();
        }))
    }

    /// Gives it the focal lengths and the principal point of a calibrated camera, in the pixels of a picture of `size`.
    /// They count from the picture's top left corner, so the middle is half the size. Other sizes show the same view.
    pub fn intrinsics(self, focal: [f64; 2], centre: [f64; 2], size: [u32; 2]) -> Self {
        self.projected(|| {
            let shares = |pixels: [f64; 2]| Ok([0, 1].map(|axis| pixels[axis] / f64::from(size[axis])));
            require(!size.contains(&0), || format!("a picture has a pixel, and one of {size:?} has none"))?;
            let [focal, centre] = [shares(focal)?, shares(centre)?];
            let is_sound = focal.iter().all(|share| FOCAL_SHARES.contains(share));
            require(is_sound, || "a focal length is from 0.001 to a billion times the picture's side".into())?;
            let is_near = centre.iter().all(|share| share.abs() <= FARTHEST_CENTRE);
            require(is_near, || "a principal point lies within 1,000 sides of the picture".into())?;
            Ok(Projection::Intrinsics { focal, centre })
        })
    }

    /// Makes its rays parallel. They span `width`, and `height` or else what makes pixels square.
    pub fn orthographic(self, width: f64, height: Option<f64>) -> Self {
        self.projected(|| {
            let aspect = height.map(positive).transpose()?.map(|height| width / height);
            Ok(Projection::Orthographic { span: positive(width)?, across: Axis::Width, aspect })
        })
    }

    /// Lets it see only what lies between two distances along its axis. `far` may be infinite.
    pub fn depths(self, near: f64, far: f64) -> Self {
        let depths = not_negative(near).and_then(|near| {
            require(far > near, || format!("the far plane lies beyond the near one, and {far} is not above {near}"))?;
            Ok([near, far])
        });
        Self(changed(self.0, depths, |camera, depths| camera.depths = depths))
    }

    /// Gives it a lens of diameter `aperture`, which is sharp at the distance `focus`.
    pub fn lens(self, aperture: f64, focus: f64) -> Self {
        let opened = changed(self.0, not_negative(aperture), |camera, aperture| camera.aperture = aperture);
        Self(changed(opened, positive(focus), |camera, focus| camera.focus = Some(focus)))
    }

    /// Whether it can be drawn through.
    ///
    /// # Errors
    /// For the first number that it was given and does not allow.
    pub fn check(&self) -> Result<(), BuildError> {
        self.0.clone().map(drop)
    }

    fn projected(self, projection: impl FnOnce() -> Checked<Projection>) -> Self {
        Self(changed(self.0, projection(), |camera, projection| camera.projection = projection))
    }
}

impl From<scene::Camera> for Camera {
    fn from(camera: scene::Camera) -> Self {
        Self(Ok(camera))
    }
}
