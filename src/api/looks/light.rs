//! Lights.

use crate::api::BuildError;
use crate::api::checked::{self, Checked, changed, fraction, not_negative, point, require};
use crate::scene::{self, LightKind, rgb_from_bytes};

/// A point or ball of light, a spot, or a sun.
#[derive(Clone, Debug)]
#[must_use]
pub struct Light(pub(in crate::api) Checked<scene::Light>);

impl Light {
    /// A white point of light, with a ratio from 0 to 1.
    pub fn new(position: [f64; 3], ratio: f32) -> Self {
        Self(point(position).and_then(|position| Ok(scene::Light::point(position, fraction(ratio)?, [1.0; 3]))))
    }

    /// White light that travels along `direction` everywhere, and never fades.
    pub fn sun(direction: [f64; 3], ratio: f32) -> Self {
        let light = Self::new([0.0; 3], ratio).0;
        Self(changed(light, checked::direction(direction), |light, direction| {
            light.kind = LightKind::Sun { direction }
        }))
    }

    /// Makes it a spot that shines along `direction`: whole up to `inner` degrees from that, and not past `outer`.
    pub fn spot(self, direction: [f64; 3], inner: f64, outer: f64) -> Self {
        let kind = checked::direction(direction).and_then(|direction| {
            let is_sound = 0.0 <= inner && inner <= outer && outer <= 180.0;
            require(is_sound, || format!("a spot's angles rise within 0 to 180, and {inner} and {outer} do not"))?;
            Ok(LightKind::Spot { direction, inner, outer })
        });
        Self(changed(self.0, kind, |light, kind| light.kind = kind))
    }

    /// In place of its ratio, which it may exceed.
    pub fn intensity(self, intensity: f32) -> Self {
        Self(changed(self.0, not_negative(intensity.into()), |light, _| light.ratio = intensity))
    }

    /// Its colour.
    pub fn colour(self, rgb: [u8; 3]) -> Self {
        Self(self.0.map(|light| scene::Light { colour: rgb_from_bytes(rgb), ..light }))
    }

    /// Gives it a colour of linear light, each part from 0 to 1. Under [`Materials::Pbr`](crate::Materials::Pbr) its
    /// intensity is then that of `KHR_lights_punctual`: a lamp fades as 1/d², and a sun of π makes white show 1.
    pub fn punctual(self, rgb: [f32; 3]) -> Self {
        Self(changed(self.0, checked::fractions(rgb), |light, colour| {
            *light = scene::Light { colour, is_punctual: true, ..*light }
        }))
    }

    /// Makes it a ball, which casts soft shadows.
    pub fn radius(self, radius: f64) -> Self {
        Self(changed(self.0, not_negative(radius), |light, radius| light.radius = radius))
    }

    /// Whether a scene would take it.
    ///
    /// # Errors
    /// For the first number that it was given and does not allow.
    pub fn check(&self) -> Result<(), BuildError> {
        self.0.as_ref().map(drop).map_err(Clone::clone)
    }
}

impl From<scene::Light> for Light {
    fn from(light: scene::Light) -> Self {
        Self(Ok(light))
    }
}
