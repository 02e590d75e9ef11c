//! One view of a scene, drawn whole, strip by strip, or a few samples at a time.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::frame::Frame;
use super::path_sums::PathSums;
use super::schedule::{OnProgress, Renderers, Tile, TileGrid};
use super::strips::{Strips, locked};
use super::tile::GoesOn;
use super::{RenderError, Settings};
use crate::base::film::{Image, Output, Region};
use crate::base::simd::Level;
use crate::engine::prepared::Prepared;
use crate::engine::shadow::KeptShadows;
use crate::engine::world::World;
use crate::scene::{Camera, Description};

/// Path tracing adds at most this many samples in a pass, so that it can stop soon.
const SAMPLES_PER_PASS: u32 = 32;

/// A strip that is handed over has enough rows to compress well.
const STREAMED_ROWS: u32 = 32;

/// A scene as one camera sees it, ready to be drawn on the current rayon thread pool.
///
/// [`Scene::render`](crate::Scene::render) is the short way. This one reuses memory, reports progress, hands over a
/// picture while it is drawn, and refines a path-traced one.
pub struct Drawing<'a> {
    frame: Frame<'a>,
    /// `None` until the first path is traced.
    paths: Option<PathSums>,
}

impl fmt::Debug for Drawing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Drawing").field("settings", &self.frame.settings).finish_non_exhaustive()
    }
}

impl<'a> Drawing<'a> {
    /// The settings have been checked.
    pub(crate) fn new(
        scene: &'a Description,
        prepared: &'a Prepared,
        camera: &Camera,
        settings: &Settings,
        level: Level,
    ) -> Self {
        Self { frame: Frame::new(scene, prepared, camera, settings, level), paths: None }
    }

    /// Draws with what the scene's earlier drawings have kept for its lights, and adds to that.
    pub(crate) fn keeping(mut self, kept: &KeptShadows) -> Self {
        self.frame.use_kept(kept);
        self
    }

    /// Draws into `image`, whose memory is reused.
    ///
    /// # Errors
    /// If there is no memory for it, or [`RenderError::Cancelled`] once `progress` breaks. A path-traced picture is
    /// then whole, but noisier: its first sample for each pixel is always finished.
    pub fn draw(&mut self, image: &mut Image, progress: OnProgress) -> Result<(), RenderError> {
        self.prepare(image, self.frame.region)?;
        if self.frame.settings.outputs.has(Output::Linear) || self.is_progressive() {
            // Path mode's sums, and then an encoder's copy of the floats, are taken where failing would abort.
            image.has_room_for_more_floats().then_some(()).ok_or(RenderError::OutOfMemory)?;
        }
        let Some(samples) = self.frame.paths else { return finished(self.draw_tiles(image, progress)) };

        // Refine the whole picture in passes.
        self.paths = None;
        _ = self.draw_tiles(image, &|_| ControlFlow::Continue(()));
        let paths = self.paths.insert(PathSums::new(&self.frame));
        let is_stopped = AtomicBool::new(false);
        let mut done = 0;
        while done < samples && !is_stopped.load(Ordering::Relaxed) {
            let end = (4 * done).clamp(1, done + SAMPLES_PER_PASS).min(samples);
            let report = |share: f32| {
                let answer = progress((done as f32 + share * (end - done) as f32) / samples as f32);
                is_stopped.fetch_or(answer.is_break(), Ordering::Relaxed);
                if done == 0 { ControlFlow::Continue(()) } else { answer }
            };
            _ = paths.add(&self.frame, image, end, &report);
            done = end;
        }
        paths.denoise(&self.frame, image);
        if is_stopped.into_inner() { Err(RenderError::Cancelled) } else { Ok(()) }
    }

    /// Whether the picture is path-traced, so that [`Drawing::refine`] can improve it.
    pub fn is_progressive(&self) -> bool {
        self.frame.paths.is_some()
    }

    /// Brings every pixel of a path-traced picture up to `samples`, and leaves it in `image`. Any other picture is just
    /// drawn.
    ///
    /// # Errors
    /// If there is no memory for it, or [`RenderError::Cancelled`] once `progress` breaks. The next call then goes on.
    pub fn refine(&mut self, image: &mut Image, samples: u32, progress: OnProgress) -> Result<(), RenderError> {
        if !self.is_progressive() {
            return self.draw(image, progress);
        }
        self.prepare(image, self.frame.region)?;
        _ = self.draw_tiles(image, &|_| ControlFlow::Continue(()));
        let paths = self.paths.get_or_insert_with(|| PathSums::new(&self.frame));
        finished(paths.add(&self.frame, image, samples.max(1), progress))?;
        paths.denoise(&self.frame, image);
        Ok(())
    }

    /// Hands the picture to `deliver` in strips of whole rows, and never holds all of it, unless it is path-traced.
    /// The thread that finishes a strip delivers it, so they come several at once and only roughly in order.
    ///
    /// # Errors
    /// If there is no memory for a strip, or [`RenderError::Cancelled`] once `progress` breaks.
    pub fn stream(&mut self, deliver: &(dyn Fn(&Image) + Sync), progress: OnProgress) -> Result<(), RenderError> {
        if self.is_progressive() {
            let mut image = Image::default();
            return self.draw(&mut image, progress).map(|()| deliver(&image));
        }
        // A strip has pixels only from its first finished tile to its last.
        let grid = TileGrid::new(&self.frame, self.frame.tile_size(), 0);
        let strips = Strips::new(&grid, STREAMED_ROWS, |_| (None::<Image>, grid.columns()));
        let spare = Mutex::new(Vec::new());
        let is_out_of_memory = AtomicBool::new(false);
        let draw = |renderers: &mut Renderers, tile: Tile, goes_on: GoesOn| {
            let canvas = renderers.tiles.draw(&self.frame, tile.area, goes_on);
            strips.for_tile(tile, |area, (pixels, missing)| {
                let strip = pixels.get_or_insert_with(|| locked(&spare).pop().unwrap_or_default());
                if self.prepare(strip, area).is_err() {
                    return is_out_of_memory.store(true, Ordering::Relaxed);
                }
                canvas.copy_to(self.frame.level, &mut strip.band());
                *missing -= 1;
                if let Some(strip) = pixels.take_if(|_| *missing == 0) {
                    deliver(&strip);
                    locked(&spare).push(strip);
                }
            });
        };
        let report =
            |done| if is_out_of_memory.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { progress(done) };
        let outcome = grid.draw(draw, report);
        if is_out_of_memory.into_inner() { Err(RenderError::OutOfMemory) } else { finished(outcome) }
    }

    /// How many objects, or parts of models, the drawing has come near so far.
    pub(crate) fn instances(&self) -> usize {
        self.frame.world.placed_instances().count()
    }

    /// Their triangles.
    pub fn triangles(&self) -> u64 {
        self.frame.world.placed_instances().map(|instance| instance.mesh.triangle_count() as u64).sum()
    }

    /// The vector level in use, as `TESSRAY_SIMD` spells it.
    pub(crate) fn vector_level(&self) -> &'static str {
        self.frame.level.name()
    }

    /// For explaining a pixel.
    pub(crate) fn world(&self) -> &World<'a> {
        &self.frame.world
    }

    fn prepare(&self, image: &mut Image, area: Region) -> Result<(), RenderError> {
        image
            .prepare(area, self.frame.settings.outputs, self.frame.settings.transparent)
            .ok_or(RenderError::OutOfMemory)
    }

    /// Draws the outputs that are not path-traced.
    fn draw_tiles(&self, image: &mut Image, progress: OnProgress) -> ControlFlow<()> {
        if self.frame.tile_outputs.is_empty() {
            return ControlFlow::Continue(());
        }
        let grid = TileGrid::new(&self.frame, self.frame.tile_size(), 0);
        let strips = Strips::of_image(&grid, image);
        let draw = |renderers: &mut Renderers, tile: Tile, goes_on: GoesOn| {
            let canvas = renderers.tiles.draw(&self.frame, tile.area, goes_on);
            strips.for_tile(tile, |_, band| canvas.copy_to(self.frame.level, band));
        };
        grid.draw(draw, progress)
    }
}

fn finished(outcome: ControlFlow<()>) -> Result<(), RenderError> {
    if outcome.is_break() { Err(RenderError::Cancelled) } else { Ok(()) }
}
