//! Reading back what each pixel's centre sees: its distance, normal and object.

use super::Renderer;
use crate::base::film::Output;
use crate::engine::render::RenderError;

/// What the centre of one pixel sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    distance: f32,
    normal: [f32; 3],
    object: u32,
}

impl Sight {
    /// The distance from the camera along the pixel's ray, in the scene's units.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The unit normal in world space, on the side that is seen, before any bump or normal map.
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }

    /// Which of the scene's objects it is, counted from 0 in the order of their lines or of their adding.
    pub fn object(&self) -> usize {
        self.object as usize
    }
}

/// A [`Sight`] for each pixel of a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Sights {
    width: u32,
    pixels: Vec<Option<Sight>>,
}

impl Sights {
    /// What a pixel sees, counted from the top left. `None` if it is the background, or lies outside the picture.
    pub fn at(&self, x: u32, y: u32) -> Option<Sight> {
        *self.pixels.get(y as usize * self.width as usize + x as usize).filter(|_| x < self.width)?
    }
}

impl Renderer<'_> {
    /// Finds the nearest surface at each pixel's centre, as a pinhole camera sees it. Mirrors and glass are surfaces
    /// like any other.
    ///
    /// # Errors
    /// If there is no memory for the result.
    pub fn sights(&self) -> Result<Sights, RenderError> {
        let settings = self.settings.clone().outputs(&[Output::Depth, Output::Normals, Output::Ids]);
        let image = self.scene.render(&self.camera, &settings)?;
        let camera = self.camera.0.as_ref().map_err(|_| RenderError::Camera)?;
        let ray_length = camera.ray_lengths(settings.size_for(self.scene.description()));
        let [left, top] = image.corner();
        let sight = |index: usize| {
            let pixel = [left + index as u32 % image.width(), top + index as u32 / image.width()];
            let object = image.ids()[index].checked_sub(1)?;
            let distance = f64::from(image.depth()[index]) * ray_length(pixel);
            Some(Sight { distance: distance as f32, normal: image.normals()[index], object })
        };
        let mut pixels = Vec::new();
        pixels.try_reserve_exact(image.ids().len()).map_err(|_| RenderError::OutOfMemory)?;
        pixels.extend((0..image.ids().len()).map(sight));
        Ok(Sights { width: image.width(), pixels })
    }
}
