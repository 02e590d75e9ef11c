//! Cameras, in OpenGL's convention.

use pyo3::prelude::*;

use crate::arrays::{Given, Matrix, matrix};
use crate::faults::bad;
use crate::pickling::pickled_methods;

#[pyclass(frozen, module = "tessray._native")]
pub struct Camera(pub tessray::Camera);

/// Its pose, its focal lengths, its principal point, its depths, and whether it is orthographic.
type Numbers = (Matrix, [f64; 2], [f64; 2], [f64; 2], bool);

impl Camera {
    /// `names` are the arguments that may be at fault.
    pub fn checked(camera: tessray::Camera, names: &str) -> PyResult<Self> {
        camera.check().map_err(bad(names)).map(|()| Self(camera))
    }

    fn at_origin() -> tessray::Camera {
        tessray::Camera::new([0.0; 3], [0.0, 0.0, -1.0], 90.0)
    }
}

pickled_methods! {
    impl Camera {
        #[staticmethod]
        fn looking(eye: [f64; 3], direction: [f64; 3], up: [f64; 3], fov: f64) -> PyResult<Self> {
            Self::checked(tessray::Camera::new(eye, direction, fov).up(up), "eye, target or up")
        }

        #[staticmethod]
        fn pinhole(focal: [f64; 2], centre: [f64; 2], size: [u32; 2]) -> PyResult<Self> {
            Self::checked(Self::at_origin().intrinsics(focal, centre, size), "fx, fy, cx or cy")
        }

        #[staticmethod]
        fn orthographic(width: f64, height: Option<f64>) -> PyResult<Self> {
            Self::checked(Self::at_origin().orthographic(width, height), "width or height")
        }

        #[staticmethod]
        fn from_clip_matrix(rows: Given<f64>) -> PyResult<Self> {
            Self::checked(tessray::Camera::from_clip_matrix(matrix(&rows)?), "camera")
        }

        fn posed(&self, pose: Given<f64>) -> PyResult<Self> {
            Self::checked(self.0.clone().pose(matrix(&pose)?), "pose")
        }

        fn clipped(&self, near: f64, far: f64) -> PyResult<Self> {
            Self::checked(self.0.clone().depths(near, far), "near or far")
        }

        fn numbers(&self, size: [u32; 2]) -> PyResult<Numbers> {
            let own = self.0.calibration(size).map_err(bad("camera"))?;
            Ok((own.pose(), own.focal_lengths(), own.principal_point(), own.depths(), own.is_orthographic()))
        }
    }
}
