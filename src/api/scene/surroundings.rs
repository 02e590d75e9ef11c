//! Changing what lies round a scene's objects: cameras, light, the sky and the floor. A refused change changes nothing.

use super::Scene;
use crate::api::checked::{self, Checked, fraction};
use crate::api::{BuildError, Camera, Environment, Light};
use crate::scene::{Ambient, Backdrop, Background, Materials, rgb_from_bytes};

impl Scene {
    /// Replaces all its lights.
    ///
    /// # Errors
    /// If one was given a number that it does not allow, or there are more than 4,096.
    pub fn set_lights(&mut self, lights: impl IntoIterator<Item = Light>) -> Result<(), BuildError> {
        let lights: Vec<_> = lights.into_iter().map(|light| light.0).collect::<Checked<_>>()?;
        checked::light_count(lights.len())?;
        self.unshared().lights = lights;
        self.unshared().has_stage_lights = false;
        Ok(())
    }

    /// Replaces all its cameras.
    ///
    /// # Errors
    /// If one was given a number that it does not allow.
    pub fn set_cameras(&mut self, cameras: impl IntoIterator<Item = Camera>) -> Result<(), BuildError> {
        self.unshared().cameras = cameras.into_iter().map(|camera| camera.0).collect::<Checked<_>>()?;
        Ok(())
    }

    /// Light that reaches every surface alike.
    ///
    /// # Errors
    /// If the ratio is not from 0 to 1.
    pub fn set_ambient(&mut self, ratio: f32, rgb: [u8; 3]) -> Result<(), BuildError> {
        self.unshared().ambient = Ambient { ratio: fraction(ratio)?, colour: rgb_from_bytes(rgb) };
        self.unshared().ambient_light = [0.0; 3];
        Ok(())
    }

    /// Ambient light as linear light: so much of a surface's red, green and blue is added to it, in every mode.
    ///
    /// # Errors
    /// If a part is not from 0 to 10^15.
    pub fn set_ambient_light(&mut self, rgb: [f32; 3]) -> Result<(), BuildError> {
        self.unshared().ambient_light = checked::light(rgb)?;
        self.unshared().ambient = Ambient::default();
        Ok(())
    }

    /// Whether each camera sees it lit as a bare model is, by lights or a studio that turn with that camera. They stand in
    /// for its own lights, ambient light and environment.
    pub fn set_stage_lighting(&mut self, is_stage_lit: bool) {
        self.unshared().is_stage_lit = is_stage_lit;
    }

    /// The colours of the sky straight up and straight down.
    pub fn set_background(&mut self, up: [u8; 3], down: [u8; 3]) {
        self.unshared().background = Background { up: rgb_from_bytes(up), down: rgb_from_bytes(down) };
        self.unshared().backdrop = Some(Backdrop::Background);
    }

    /// How its surfaces reflect light. Its lights stay as they are: to open a model for either, see
    /// [`Opening::materials`](crate::Opening::materials).
    pub fn set_materials(&mut self, materials: Materials) {
        if self.description.materials != materials {
            self.unshared().materials = materials;
            self.forget_objects();
        }
    }

    /// Lights it from all round, and so makes its materials [`Materials::Pbr`].
    ///
    /// # Errors
    /// If the environment was given a number that it does not allow.
    pub fn set_environment(&mut self, environment: Environment) -> Result<(), BuildError> {
        self.unshared().environment = environment.0?;
        self.set_materials(Materials::Pbr);
        Ok(())
    }

    /// An endless level floor at this y, which shows only the shadows on it, as black that covers the background.
    /// It hides nothing, so it belongs beneath all objects.
    ///
    /// # Errors
    /// If the height is not within 10^15 of zero.
    pub fn set_floor(&mut self, height: Option<f64>) -> Result<(), BuildError> {
        height.map(|height| checked::point([0.0, height, 0.0])).transpose()?;
        self.unshared().floor = height;
        Ok(())
    }
}
