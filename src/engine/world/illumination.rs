//! What lights a scene for one camera: its own lights and environment, or a bare model's that follow the camera.

use super::Style;
use crate::assets::environment::{Gradient, Sky, Surroundings};
use crate::scene::{Bounds, Camera, Description, Light, Rgb, STAGE_AMBIENT, stage_lights, studio_turn};

/// In the world's coordinates.
pub(super) struct Illumination {
    pub ambient: Rgb,
    pub lights: Vec<Light>,
    /// Only under the physically based model.
    pub surroundings: Option<Surroundings>,
}

impl Illumination {
    /// `bounds` hold the scene's bounded objects, if it has any.
    pub fn new(scene: &Description, camera: &Camera, style: &Style, bounds: Option<Bounds>) -> Self {
        let whole = if scene.is_stage_lit { Self::of_stage(camera, style, bounds) } else { Self::own(scene, style) };

        // In path mode, a bright background does most of the work of a bare model's lights.
        let makes_way = (scene.has_stage_lights || scene.is_stage_lit) && style.paths && !style.physical;
        if !makes_way {
            return whole;
        }
        let background = style.light_of(style.background.up).into_iter().fold(0.0, f32::max).min(1.0);
        whole.dimmed(1.0 - 0.75 * background)
    }

    fn own(scene: &Description, style: &Style) -> Self {
        let written = style.light_of(scene.ambient.colour);
        let surroundings = || {
            let environment = &scene.environment;
            let background = || Sky::Gradient(Gradient::between(style.background.up, style.background.down));
            let sky = environment.sky.clone().unwrap_or_else(background);
            Surroundings::new(sky, environment.degrees.unwrap_or(0.0), environment.strength.unwrap_or(1.0))
        };
        Self {
            ambient: [0, 1, 2].map(|channel| written[channel] * scene.ambient.ratio + scene.ambient_light[channel]),
            lights: scene.lights.clone(),
            surroundings: style.physical.then(surroundings),
        }
    }

    fn of_stage(camera: &Camera, style: &Style, bounds: Option<Bounds>) -> Self {
        if style.physical {
            let studio = Surroundings::turned(Sky::Studio, studio_turn(camera), 1.0);
            Self { ambient: [0.0; 3], lights: Vec::new(), surroundings: Some(studio) }
        } else {
            Self { ambient: [STAGE_AMBIENT; 3], lights: stage_lights(camera, bounds).into(), surroundings: None }
        }
    }

    fn dimmed(mut self, share: f32) -> Self {
        self.ambient = self.ambient.map(|level| level * share);
        self.lights.iter_mut().for_each(|light| light.ratio *= share);
        self
    }
}
