//! What surrounds a scene: the light from all round, and what is seen behind its objects.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Rgb;
use crate::assets::environment::Sky;

/// Of an environment, and of a model's own lights.
pub(crate) const STRENGTHS: RangeInclusive<f64> = 0.0..=1e12;

/// What is not given is left to the default, or to a scene's own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Environment {
    /// Without one, the background gives the light.
    pub sky: Option<Sky>,
    /// Counter-clockwise, as seen from above.
    pub degrees: Option<f64>,
    pub strength: Option<f32>,
}

impl Environment {
    pub fn or(&self, other: &Self) -> Self {
        Self {
            sky: self.sky.clone().or_else(|| other.sky.clone()),
            degrees: self.degrees.or(other.degrees),
            strength: self.strength.or(other.strength),
        }
    }
}

/// What a ray that meets nothing sees: a blend, linear in the y of its direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Background {
    pub up: Rgb,
    pub down: Rgb,
}

impl Background {
    pub fn plain(colour: Rgb) -> Self {
        Self { up: colour, down: colour }
    }
}

/// What the camera sees where it sees no object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Backdrop {
    Background,
    Environment,
    /// Unlike a background, it gives no light and shows in no mirror.
    White,
}
