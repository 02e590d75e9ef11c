//! Cameras.

use nalgebra::Matrix4;

use super::BuildError;
use super::checked::{self, Checked, affine, changed, not_negative, point, positive, require};
use crate::scene::{self, Axis, Direction, Projection};

/// A place to see the scene from. The world's y is up in its picture, unless it is told otherwise.
#[derive(Clone, Debug)]
#[must_use]
pub struct Camera(pub(super) Checked<scene::Camera>);

impl Camera {
    /// A pinhole camera. The field of view is horizontal, in degrees: above 0 and at most 179.
    pub fn new(position: [f64; 3], direction: [f64; 3], field_of_view: f64) -> Self {
        let camera = || {
            checked::field_of_view(field_of_view)?;
            Ok(scene::Camera::new(point(position)?, checked::direction(direction)?, field_of_view))
        };
        Self(camera())
    }

    /// The one that OpenGL would draw through, given the rows of its projection matrix times its view matrix. That may
    /// shift, skew and mirror the picture. Parallel rays start on its near plane, and their depths count from there.
    pub fn from_clip_matrix(rows: [[f64; 4]; 4]) -> Self {
        let camera = scene::Camera::of_clip_matrix(&Matrix4::from(rows).transpose());
        Self(camera.ok_or_else(|| BuildError(format!("no camera has the matrix {rows:?}"))))
    }

    /// Turns it about its axis, so that `up` points up in its picture. Along the axis, `up` changes nothing.
    pub fn up(self, up: [f64; 3]) -> Self {
        Self(changed(self.0, checked::direction(up), |camera, up| {
            if let Some(right) = camera.forward.cross(&up).try_normalize(1e-12) {
                *camera = camera.oriented(camera.forward, &right);
            }
        }))
    }

    /// Puts it where the rows of a rigid matrix from its own space to the world say. In that space x is right, y is up,
    /// and it looks along −z.
    pub fn pose(self, rows: [[f64; 4]; 4]) -> Self {
        let pose = affine(rows).and_then(|pose| {
            require(pose.is_rigid(), || format!("a camera's pose may only turn and move it, and {rows:?} does more"))?;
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
    pub fn intrinsics(self, focal_lengths: [f64; 2], principal_point: [f64; 2], size: [u32; 2]) -> Self {
        self.projected(|| {
            let shares = |pixels: [f64; 2]| [0, 1].map(|axis| pixels[axis] / f64::from(size[axis]));
            require(!size.contains(&0), || format!("a picture has a pixel, and one of {size:?} has none"))?;
            let rule = "a focal length is 0.001 to a billion sides of the picture, and a principal point within 1,000";
            Projection::calibrated(shares(focal_lengths), shares(principal_point))
                .ok_or_else(|| BuildError(rule.into()))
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

    /// Its numbers, for a picture of this size.
    ///
    /// # Errors
    /// As for [`Camera::check`].
    pub fn calibration(&self, size: [u32; 2]) -> Result<Calibration, BuildError> {
        self.0.clone().map(|camera| Calibration { camera, size })
    }

    fn projected(self, projection: impl FnOnce() -> Checked<Projection>) -> Self {
        Self(changed(self.0, projection(), |camera, projection| camera.projection = projection))
    }
}

/// Where a camera is, and how it projects onto the pixels of a picture.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    camera: scene::Camera,
    size: [u32; 2],
}

impl Calibration {
    /// As [`Camera::pose`] takes it.
    pub fn pose(&self) -> [[f64; 4]; 4] {
        self.camera.pose().rows()
    }

    /// As [`Camera::intrinsics`] takes them. If it is orthographic, they are the pixels in a unit of length. The first is
    /// negative if the picture is mirrored.
    pub fn focal_lengths(&self) -> [f64; 2] {
        self.camera.intrinsics(self.size)[0]
    }

    /// Where its axis meets the picture, from the top left corner.
    pub fn principal_point(&self) -> [f64; 2] {
        self.camera.intrinsics(self.size)[1]
    }

    /// As [`Camera::depths`] takes them.
    pub fn depths(&self) -> [f64; 2] {
        self.camera.depths
    }

    /// Whether its rays are parallel.
    pub fn is_orthographic(&self) -> bool {
        self.camera.projection.is_orthographic()
    }
}

impl From<scene::Camera> for Camera {
    fn from(camera: scene::Camera) -> Self {
        Self(Ok(camera))
    }
}
