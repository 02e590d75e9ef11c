//! The window's pictures of one scene: a draft at once, and then better ones.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::outline::outline;
use super::pacing::Pacer;
use crate::film::Image;
use crate::render::settings::SAMPLES;
use crate::render::{PathSums, RenderError, Renderer, Settings};
use crate::scene::{Camera, Scene};
use crate::world::MeshStore;

/// Path mode shows its picture after at most this many more samples.
const SAMPLES_PER_PASS: u32 = 4;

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
    pub fn shares_renderer(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene) && self.settings == other.settings
    }

    pub fn shares_pixels(&self, other: &Self) -> bool {
        self.shares_renderer(other) && (self.size, self.camera) == (other.size, other.camera)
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

/// What passes from one easel to the next when the scene or the settings change.
#[derive(Default)]
pub(super) struct Kit {
    pub pacer: Pacer,
    store: MeshStore,
    outline_store: MeshStore,
}

impl Kit {
    pub fn new(store: MeshStore) -> Self {
        Self { pacer: Pacer::default(), outline_store: store.clone(), store }
    }
}

pub(super) struct Easel<'a> {
    renderer: Renderer<'a>,
    kit: &'a mut Kit,
    /// Path mode's picture so far.
    paths: (PathSums, Image),
}

impl<'a> Easel<'a> {
    /// It serves the orders that share a renderer with this one.
    pub fn new(order: &'a Order, kit: &'a mut Kit) -> Result<Self, RenderError> {
        let settings = Settings { size: Some(order.size), ..order.settings.clone() };
        let renderer = Renderer::reusing(&order.scene, &settings, &kit.store)?;
        kit.store = renderer.store();
        Ok(Self { renderer, kit, paths: Default::default() })
    }

    /// The first picture of a view, which is quick.
    pub fn glance(&mut self, order: &Order) -> Result<Picture, RenderError> {
        self.paths.0 = PathSums::default();
        let draft_size = self.kit.pacer.draft_size(order.size);
        let (picture, _) = self.draw(order, draft_size, &|_| ControlFlow::Continue(()))?;
        match draft_size {
            Some(_) => self.kit.pacer.drafted_in(picture.time),
            None => self.kit.pacer.finished_in(picture.time),
        }
        Ok(picture)
    }

    /// The picture that follows an unfinished one, or `None` if it `is_outdated` before that is done.
    pub fn improve(
        &mut self,
        last: &Picture,
        is_outdated: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<Picture>, RenderError> {
        let Order { settings, size, camera, .. } = &last.order;
        let go_on = |_| if is_outdated() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        if !self.renderer.refines() {
            let (picture, stopped) = self.draw(&last.order, None, &go_on)?;
            return Ok((!stopped).then_some(picture).inspect(|picture| self.kit.pacer.finished_in(picture.time)));
        }
        let done = if let Progress::Samples(done) = last.progress { done } else { 0 };
        let most = settings.samples.unwrap_or(*SAMPLES.end());
        let samples = (2 * done).clamp(1, done + SAMPLES_PER_PASS).min(most);
        let (started, (sums, image)) = (Instant::now(), &mut self.paths);
        self.renderer.adjust(*size, settings.samples);
        if self.renderer.refine(camera, (sums, samples), image, &go_on)?.is_break() {
            return Ok(None);
        }
        Ok(Some(Picture {
            order: last.order.clone(),
            image: Arc::new(image.clone()),
            progress: if samples == most { Progress::Finished } else { Progress::Samples(samples) },
            time: started.elapsed() / (samples - done),
            outline: if done == 0 { self.outline(&last.order, *size)? } else { last.outline.clone() },
            triangles: last.triangles,
        }))
    }

    /// The same pixels, for an order that differs only in its selection.
    pub fn reselect(&mut self, last: Picture, order: Order) -> Result<Picture, RenderError> {
        Ok(Picture { outline: self.outline(&order, (last.image.width, last.image.height))?, order, ..last })
    }

    /// With whether it was broken off.
    fn draw(
        &mut self,
        order: &Order,
        draft_size: Option<(u32, u32)>,
        go_on: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
    ) -> Result<(Picture, bool), RenderError> {
        let (started, mut image, size) = (Instant::now(), Image::default(), draft_size.unwrap_or(order.size));
        self.renderer.adjust(size, draft_size.map_or(order.settings.samples, |_| Some(1)));
        let frame = self.renderer.draw(&order.camera, &mut image, go_on)?;
        let picture = Picture {
            order: order.clone(),
            image: Arc::new(image),
            outline: if frame.stopped { Vec::new() } else { self.outline(order, size)? },
            progress: draft_size.map_or(Progress::Finished, |_| Progress::Draft),
            time: started.elapsed(),
            triangles: frame.triangles,
        };
        Ok((picture, frame.stopped))
    }

    fn outline(&mut self, order: &Order, size: (u32, u32)) -> Result<Vec<[u32; 2]>, RenderError> {
        let Some(selected) = order.selected else { return Ok(Vec::new()) };
        let settings = Settings { size: Some(size), ..order.settings.clone() };
        outline((&order.scene, selected), &order.camera, &settings, &mut self.kit.outline_store)
    }
}
