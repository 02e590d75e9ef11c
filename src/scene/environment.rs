//! Which reflection model a scene takes, and the light from all round it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::environment::Sky;

/// Of an environment, and of a model's own lights.
pub(crate) const STRENGTHS: RangeInclusive<f64> = 0.0..=1e12;

/// How surfaces reflect light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Materials {
    /// Phong's model, with colours as they are written.
    #[default]
    Phong,
    /// glTF's physically based model, in linear light.
    Pbr,
}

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

/// What the camera sees where it sees no object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Backdrop {
    Background,
    Environment,
    /// Unlike a background, it gives no light and shows in no mirror.
    White,
}

/// What the user asks of any file, over what the file says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lighting {
    pub materials: Option<Materials>,
    pub environment: Environment,
    /// Multiplies a bare model's own lights, in place of metering them.
    pub light_strength: Option<f64>,
}

impl Lighting {
    /// For a file that would take `usual`.
    pub fn materials_for(&self, usual: Materials) -> Materials {
        self.materials.unwrap_or(if self.environment.sky.is_some() { Materials::Pbr } else { usual })
    }
}
