//! Pictures of a scene, and rays into it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Scene;
use crate::api::Camera;
use crate::base::film::Image;
use crate::base::simd::Level;
use crate::engine::render::{self, Drawing, Hit, OnProgress, RenderError, Settings};

impl Scene {
    /// Draws what a camera sees, on the current rayon thread pool.
    ///
    /// # Errors
    /// If a setting or the camera is out of its range, or there is no memory for the picture.
    pub fn render(&self, camera: &Camera, settings: &Settings) -> Result<Image, RenderError> {
        self.render_with_progress(camera, settings, &|_| ControlFlow::Continue(()))
    }

    pub(in crate::api) fn render_with_progress(
        &self,
        camera: &Camera,
        settings: &Settings,
        progress: OnProgress,
    ) -> Result<Image, RenderError> {
        let mut image = Image::default();
        self.drawing(camera, settings)?.draw(&mut image, progress)?;
        Ok(image)
    }

    /// Draws many pictures, several at a time, which keeps all threads busy however small they are. Each has the pixels
    /// that it would have alone. `progress` hears of the share of all that is done.
    ///
    /// # Errors
    /// As for [`Scene::render`], or [`RenderError::Cancelled`] once `progress` breaks.
    pub fn render_each(&self, shots: &[(Camera, Settings)], progress: OnProgress) -> Result<Vec<Image>, RenderError> {
        let finished = AtomicUsize::new(0);
        let draw = |(camera, settings): &(Camera, Settings)| {
            let report = |share: f32| progress(((finished.load(Relaxed) as f32 + share) / shots.len() as f32).min(1.0));
            let image = self.render_with_progress(camera, settings, &report)?;
            finished.fetch_add(1, Relaxed);
            Ok(image)
        };

        // The first builds what they all share.
        let Some((first, rest)) = shots.split_first() else { return Ok(Vec::new()) };
        let mut images = vec![draw(first)?];
        images.append(&mut rest.par_iter().with_max_len(1).map(draw).collect::<Result<_, _>>()?);
        Ok(images)
    }

    /// Sets up what [`Scene::render`] would draw.
    ///
    /// # Errors
    /// If a setting or the camera is out of its range.
    pub fn drawing(&self, camera: &Camera, settings: &Settings) -> Result<Drawing<'_>, RenderError> {
        settings.check(&self.description)?;
        let camera = camera.0.as_ref().map_err(|_| RenderError::Camera)?;
        Ok(Drawing::new(&self.description, self.prepared(), camera, settings, level()?).keeping(&self.shadows))
    }

    /// For each ray, which is an origin and a direction, its first hit ahead. A ray that is zero or not finite has none.
    ///
    /// # Errors
    /// If `TESSRAY_SIMD` names no vector level.
    pub fn cast(&self, rays: &[[[f64; 3]; 2]]) -> Result<Vec<Option<Hit>>, RenderError> {
        Ok(render::cast(&self.description, self.prepared(), level()?, rays))
    }
}

pub(in crate::api) fn level() -> Result<Level, RenderError> {
    Level::from_environment().ok_or(RenderError::SimdLevel)
}
