//! Which picture of an order to draw next: a draft at once, and then better ones.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::outline::Outliner;
use super::pacing::Pacer;
use super::picture::{Order, Picture, Progress};
use crate::base::film::Image;
use crate::engine::render::settings::SAMPLES;
use crate::engine::render::{Drawing, OnProgress, RenderError};

/// Path mode shows its picture after at most this many more samples.
const SAMPLES_PER_PASS: u32 = 4;
/// A draft that would take longer than this at full size is sharpened in steps.
const PATIENCE: Duration = Duration::from_millis(100);

/// What passes from one order to the next.
#[derive(Default)]
pub(in crate::command::window) struct Previewer {
    pub(super) pacer: Pacer,
    outliner: Option<Outliner>,
}

impl Previewer {
    /// The first picture of a view, which is quick.
    pub fn glance(&mut self, order: &Order) -> Result<Picture, RenderError> {
        let go_on: OnProgress = &|_| ControlFlow::Continue(());
        let Some(size) = self.pacer.draft_size(order.size) else {
            return self.finish(order, &mut order.drawing()?, go_on);
        };
        let picture = self.draw(order, &mut order.draft(size)?, Progress::Draft, go_on)?;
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
            return self.draw(order, &mut order.draft(size)?, Progress::Draft, go_on);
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
pub(in crate::command::window) fn finer_draft(last: &Picture) -> Option<(u32, u32)> {
    let (width, height) = last.order.size;
    let growth = f64::from(width) / f64::from(last.image.width);
    let is_slow = last.progress == Progress::Draft && growth > 1.0 && last.time.mul_f64(growth * growth) > PATIENCE;
    is_slow.then(|| (width.min(2 * last.image.width), height.min(2 * last.image.height)))
}
