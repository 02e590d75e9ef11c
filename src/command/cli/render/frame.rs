//! A frame that is ready to be drawn, as a sink gets it.

use crate::base::film::{Image, Region};
use crate::command::batch::Shot;
use crate::command::explain::Glance;
use crate::engine::render::{Drawing, OnProgress, RenderError, Settings};
use crate::scene::Camera;

pub(super) struct Frame<'a> {
    pub shot: Shot,
    pub camera: Camera,
    pub settings: &'a Settings,
    /// Of the whole picture, of which `area` is drawn.
    pub size: (u32, u32),
    pub area: Region,
    pub drawing: Drawing<'a>,
    pub progress: OnProgress<'a>,
    /// Of those of its input that are drawn.
    pub is_first: bool,
    pub wants_glance: bool,
}

impl Frame<'_> {
    pub fn draw(&mut self) -> Result<Image, RenderError> {
        let mut image = Image::default();
        self.drawing.draw(&mut image, self.progress)?;
        Ok(image)
    }

    /// If one is wanted.
    pub fn glance_at(&self, image: &Image) -> Option<Glance> {
        self.wants_glance.then(|| Glance::of(image))
    }
}
