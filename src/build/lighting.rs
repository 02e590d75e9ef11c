//! Cameras and lights.

use super::checked::{self, Checked, changed, fraction, not_negative, point, positive, require};
use crate::scene::{self, rgb_from_bytes};

/// A place to see the scene from. The world's y is up in its picture.
#[derive(Clone, Debug)]
#[must_use]
pub struct Camera(pub(super) Checked<scene::Camera>);

impl Camera {
    /// A pinhole camera. The field of view is horizontal, in degrees: above 0 and at most 179.
    pub fn new(position: [f64; 3], direction: [f64; 3], field_of_view: f64) -> Self {
        let camera = || {
            let is_sound = positive(field_of_view).is_ok_and(|degrees| degrees <= 179.0);
            require(is_sound, || format!("a field of view is above 0 and at most 179, not {field_of_view}"))?;
            Ok(scene::Camera::new(point(position)?, checked::direction(direction)?, field_of_view))
        };
        Self(camera())
    }

    /// Gives it a lens of diameter `aperture`, which is sharp at the distance `focus`.
    pub fn lens(self, aperture: f64, focus: f64) -> Self {
        let opened = changed(self.0, not_negative(aperture), |camera, aperture| camera.aperture = aperture);
        Self(changed(opened, positive(focus), |camera, focus| camera.focus = Some(focus)))
    }
}

/// A point or ball of light.
#[derive(Clone, Debug)]
#[must_use]
pub struct Light(pub(super) Checked<scene::Light>);

impl Light {
    /// A white point of light, with a ratio from 0 to 1.
    pub fn new(position: [f64; 3], ratio: f32) -> Self {
        let light =
            |position| Ok(scene::Light { position, ratio: fraction(ratio)?, colour: [1.0; 3], radius: 0.0, line: 0 });
        Self(point(position).and_then(light))
    }

    /// Its colour.
    pub fn colour(self, rgb: [u8; 3]) -> Self {
        Self(self.0.map(|light| scene::Light { colour: rgb_from_bytes(rgb), ..light }))
    }

    /// Makes it a ball, which casts soft shadows.
    pub fn radius(self, radius: f64) -> Self {
        Self(changed(self.0, not_negative(radius), |light, radius| light.radius = radius))
    }
}
