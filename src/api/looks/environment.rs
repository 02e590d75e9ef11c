//! The light from all round.

use std::path::Path;
use std::sync::Arc;

use crate::api::BuildError;
use crate::api::checked::{Checked, changed, picture_size, require};
use crate::assets::environment::{Panorama, Sky};
use crate::formats::{Files, read_panorama};
use crate::scene::{self, STRENGTHS, rgb_from_bytes};

/// The light from all round a scene, under [`Materials::Pbr`](crate::Materials::Pbr). A clone shares its picture.
#[derive(Clone, Debug)]
#[must_use]
pub struct Environment(pub(in crate::api) Checked<scene::Environment>);

impl Environment {
    /// Colourless soft boxes, under which matte shows about its own colour.
    pub fn studio() -> Self {
        Self::of(Ok(Sky::Studio))
    }

    /// The same light from everywhere. Black is none.
    pub fn even(rgb: [u8; 3]) -> Self {
        Self::of(Ok(Sky::even(rgb_from_bytes(rgb))))
    }

    /// An equirectangular picture of linear light, in rows from the top, with +x in its middle. A value that is
    /// negative or not finite counts as 0.
    pub fn picture(width: u32, height: u32, pixels: &[[f32; 3]]) -> Self {
        let checked = picture_size("an environment", width, height, pixels.len());
        Self::of(checked.map(|()| Sky::Picture(Arc::new(Panorama::new(width as usize, pixels)))))
    }

    /// Reads such a picture from an HDR or EXR file.
    ///
    /// # Errors
    /// If the file cannot be read as one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, BuildError> {
        let path = path.as_ref();
        let unusable = |cause| BuildError(format!("cannot use {} as the environment: {cause}", path.display()));
        read_panorama(&Files::Disk, path).map_err(unusable).map(|sky| Self::of(Ok(sky)))
    }

    /// Turns it counter-clockwise, as seen from above.
    pub fn rotation(self, degrees: f64) -> Self {
        let checked = require(degrees.is_finite(), || format!("an angle is finite, and {degrees} is not"));
        Self(changed(self.0, checked, |environment, ()| environment.degrees = Some(degrees)))
    }

    /// Multiplies its light, by 0 to 10^12.
    pub fn strength(self, factor: f32) -> Self {
        let checked =
            require(STRENGTHS.contains(&factor.into()), || format!("a strength is from 0 to 1e12, not {factor}"));
        Self(changed(self.0, checked, |environment, ()| environment.strength = Some(factor)))
    }

    /// Whether a scene would take it.
    ///
    /// # Errors
    /// For the first number that it was given and does not allow.
    pub fn check(&self) -> Result<(), BuildError> {
        self.0.as_ref().map(drop).map_err(Clone::clone)
    }

    fn of(sky: Checked<Sky>) -> Self {
        Self(sky.map(|sky| scene::Environment { sky: Some(sky), ..scene::Environment::default() }))
    }
}
