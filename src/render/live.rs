//! What a window needs of a renderer besides whole pictures: other sizes, and path mode a pass at a time.

use std::ops::ControlFlow;

use super::frame::Frame;
use super::passes::PathSums;
use super::{Mode, RenderError, Renderer};
use crate::film::Image;
use crate::path::Integrator;
use crate::scene::Camera;
use crate::world::MeshStore;

impl Renderer<'_> {
    /// The meshes that have been built, for the renderer of an edited scene.
    pub(crate) fn store(&self) -> MeshStore {
        self.assets.store.clone()
    }

    /// Changes the settings that no mesh or material depends on.
    pub(crate) fn adjust(&mut self, size: (u32, u32), samples: Option<u32>) {
        (self.settings.size, self.settings.samples) = (Some(size), samples);
        self.assets.style.anti_aliased = samples != Some(1);
    }

    /// Brings every pixel of a path-traced picture up to `samples`. If that is broken off, the next call goes on.
    pub(crate) fn refine(
        &self,
        camera: &Camera,
        (sums, samples): (&mut PathSums, u32),
        image: &mut Image,
        progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
    ) -> Result<ControlFlow<()>, RenderError> {
        debug_assert_eq!(self.settings.mode, Mode::Path);
        let size = self.settings.size_for(self.assets.scene);
        image.prepare(size, self.settings.transparent, false).ok_or(RenderError::OutOfMemory)?;
        let world = self.world(camera);
        let frame = Frame::new(self.level, &world, &self.settings, camera);
        let integrator = Integrator::new(&world, self.settings.bounces, self.settings.clamp);
        Ok(self.draw_pass((&frame, &integrator), (sums, samples), image, progress))
    }
}
