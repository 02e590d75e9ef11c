//! The window's pictures of one scene: a draft at once, and then better ones.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::outline::Outliner;
use super::pacing::Pacer;
use crate::api::Scene;
use crate::film::Image;
use crate::render::settings::{MARK_SIZES, SAMPLES};
use crate::render::{Drawing, OnProgress, RenderError, Settings};
use crate::scene::Camera;

/// Path mode shows its picture after at most this many more samples.
const SAMPLES_PER_PASS: u32 = 4;
/// A draft that would take longer than this at full size is sharpened in steps.
const PATIENCE: Duration = Duration::from_millis(100);

/// What the window is to show.
#[derive(Clone)]
pub(super) struct Order {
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

    fn settings_at(&self, size: (u32, u32)) -> Settings {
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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Progress {
    /// With one sample, and perhaps fewer pixels than the window.
    Draft,
    /// Path mode has this many samples so far.
    Samples(u32),
    /// It is what `-o` would write.
    Finished,
}

#[derive(Clone)]
pub(super) struct Picture {
    pub order: Order,
    pub image: Arc<Image>,
    /// In the image's pixels.
    pub outline: Vec<[u32; 2]>,
    pub progress: Progress,
    pub time: Duration,
    pub triangles: u64,
}

/// What passes from one order to the next.
#[derive(Default)]
pub(super) struct Previewer {
    pub pacer: Pacer,
    outliner: Option<Outliner>,
}

impl Previewer {
    /// The first picture of a view, which is quick.
    pub fn glance(&mut self, order: &Order) -> Result<Picture, RenderError> {
        let go_on: OnProgress = &|_| ControlFlow::Continue(());
        let Some(size) = self.pacer.draft_size(order.size) else {
            return self.finish(order, &mut order.drawing()?, go_on);
        };
        let mut drawing = order.scene.drawing(&order.camera.into(), &order.settings_at(size).samples(1))?;
        let picture = self.draw(order, &mut drawing, Progress::Draft, go_on)?;
        self.pacer.drafted_in(picture.time);
        Ok(picture)
    }

    /// The picture that follows an unfinished one. `drawing` is its order's, and keeps path mode's samples.
    pub fn improve(
        &mut self,
        last: &Picture,
        drawing: &mut Drawing,
        go_on: OnProgress,
    ) -> Result<Picture, RenderError> {
        let order = &last.order;
        if let Some(size) = finer_draft(last) {
            let mut drawing = order.scene.drawing(&order.camera.into(), &order.settings_at(size).samples(1))?;
            return self.draw(order, &mut drawing, Progress::Draft, go_on);
        }
        if !drawing.is_progressive() {
            return self.finish(order, drawing, go_on);
        }
        let done = if let Progress::Samples(done) = last.progress { done } else { 0 };
        let most = order.settings.samples.unwrap_or(*SAMPLES.end());
        let samples = (2 * done).clamp(1, done + SAMPLES_PER_PASS).min(most);
        let started = Instant::now();
        let mut image = Image::default();
        drawing.refine(&mut image, samples, go_on)?;
        Ok(Picture {
            order: order.clone(),
            image: Arc::new(image),
            progress: if samples == most { Progress::Finished } else { Progress::Samples(samples) },
            time: started.elapsed() / (samples - done),
            outline: if done == 0 { self.outline(order, order.size)? } else { last.outline.clone() },
            triangles: drawing.triangles(),
        })
    }

    /// The same pixels, for an order that differs only in its selection.
    pub fn reselect(&mut self, last: Picture, order: Order) -> Result<Picture, RenderError> {
        Ok(Picture { outline: self.outline(&order, (last.image.width, last.image.height))?, order, ..last })
    }

    fn finish(&mut self, order: &Order, drawing: &mut Drawing, go_on: OnProgress) -> Result<Picture, RenderError> {
        self.draw(order, drawing, Progress::Finished, go_on).inspect(|picture| self.pacer.finished_in(picture.time))
    }

    fn draw(
        &mut self,
        order: &Order,
        drawing: &mut Drawing,
        progress: Progress,
        go_on: OnProgress,
    ) -> Result<Picture, RenderError> {
        let started = Instant::now();
        let mut image = Image::default();
        drawing.draw(&mut image, go_on)?;
        Ok(Picture {
            order: order.clone(),
            outline: self.outline(order, (image.width, image.height))?,
            image: Arc::new(image),
            progress,
            time: started.elapsed(),
            triangles: drawing.triangles(),
        })
    }

    fn outline(&mut self, order: &Order, size: (u32, u32)) -> Result<Vec<[u32; 2]>, RenderError> {
        let Some(selected) = order.selected else { return Ok(Vec::new()) };
        self.outliner.take_if(|outliner| !outliner.is_for(&order.scene, selected));
        let outliner = self.outliner.get_or_insert_with(|| Outliner::new(&order.scene, selected));
        outliner.outline(&order.camera, order.settings_at(size))
    }
}

/// The size of the next draft, which has twice the sides, if the finished picture is still far off.
pub(super) fn finer_draft(last: &Picture) -> Option<(u32, u32)> {
    let (width, height) = last.order.size;
    let growth = f64::from(width) / f64::from(last.image.width);
    let is_slow = last.progress == Progress::Draft && growth > 1.0 && last.time.mul_f64(growth * growth) > PATIENCE;
    is_slow.then(|| (width.min(2 * last.image.width), height.min(2 * last.image.height)))
}
