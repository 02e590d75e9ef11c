//! What the window orders, and what it gets.

use std::sync::Arc;
use std::time::Duration;

use crate::api::Scene;
use crate::base::film::Image;
use crate::engine::render::settings::MARK_SIZES;
use crate::engine::render::{Drawing, RenderError, Settings};
use crate::scene::Camera;

/// What the window is to show.
#[derive(Clone)]
pub(in crate::command::window) struct Order {
    pub scene: Arc<Scene>,
    /// Their own size does not count.
    pub settings: Settings,
    pub size: (u32, u32),
    pub camera: Camera,
    /// The object to outline.
    pub selected: Option<usize>,
}

impl Order {
    pub fn shares_pixels(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene)
            && (&self.settings, self.size, self.camera) == (&other.settings, other.size, other.camera)
    }

    pub(super) fn settings_at(&self, size: (u32, u32)) -> Settings {
        // A draft is enlarged, and its points and lines with it.
        let shrunk =
            |pixels: f64| (pixels * (f64::from(size.0) / f64::from(self.size.0))).clamp(*MARK_SIZES.start(), pixels);
        let [point_size, line_width] = [self.settings.point_size, self.settings.line_width].map(shrunk);
        Settings { size: Some(size), point_size, line_width, ..self.settings.clone() }
    }

    /// That of the finished picture.
    pub fn drawing(&self) -> Result<Drawing<'_>, RenderError> {
        self.scene.drawing(&self.camera.into(), &self.settings_at(self.size))
    }

    /// That of a draft of this size.
    pub(super) fn draft(&self, size: (u32, u32)) -> Result<Drawing<'_>, RenderError> {
        self.scene.drawing(&self.camera.into(), &self.settings_at(size).samples(1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::command::window) enum Progress {
    /// With one sample, and perhaps fewer pixels than the window.
    Draft,
    /// Path mode has this many samples so far.
    Samples(u32),
    /// It is what `-o` would write.
    Finished,
}

#[derive(Clone)]
pub(in crate::command::window) struct Picture {
    pub order: Order,
    pub image: Arc<Image>,
    /// In the image's pixels.
    pub outline: Vec<[u32; 2]>,
    pub progress: Progress,
    pub time: Duration,
    pub triangles: u64,
}
