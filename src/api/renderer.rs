//! A scene with its settings and one of its own cameras.

use std::fmt;
use std::ops::ControlFlow;

use super::scene::level;
use super::{Camera, Scene};
use crate::base::film::Image;
use crate::engine::render::{RenderError, Settings};

/// Draws pictures of one scene through one of its cameras, on the current rayon thread pool.
pub struct Renderer<'a> {
    pub(super) scene: &'a Scene,
    pub(super) camera: Camera,
    pub(super) settings: Settings,
}

impl fmt::Debug for Renderer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl<'a> Renderer<'a> {
    /// Checks the settings, and builds what does not depend on the camera.
    ///
    /// # Errors
    /// If a setting is out of its range, or names a camera that the scene lacks.
    pub fn new(scene: &'a Scene, settings: &Settings) -> Result<Self, RenderError> {
        settings.check(scene.description())?;
        let camera = scene.cameras().nth(settings.camera).ok_or(RenderError::NoSuchCamera)?;
        level()?;
        scene.prepare();
        Ok(Self { scene, camera, settings: settings.clone() })
    }

    /// Draws the picture.
    ///
    /// # Errors
    /// If there is no memory for it.
    pub fn render(&self) -> Result<Image, RenderError> {
        self.render_with_progress(|_| ControlFlow::Continue(()))
    }

    /// Draws the picture, and tells `progress` the share that is done, up to 1, after each tile. The drawing threads
    /// call it, so calls may overlap and come slightly out of order.
    ///
    /// # Errors
    /// [`RenderError::Cancelled`] once `progress` breaks, or if there is no memory for the picture.
    pub fn render_with_progress(&self, progress: impl Fn(f32) -> ControlFlow<()> + Sync) -> Result<Image, RenderError> {
        self.scene.render_with_progress(&self.camera, &self.settings, &progress)
    }
}
