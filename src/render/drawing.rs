//! One view of a scene, drawn whole, strip by strip, or a few samples at a time.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::frame::Frame;
use super::schedule::{Tile, TileGrid};
use super::strips::{Strips, locked};
use super::tile::{GoesOn, TileRenderer, TracedTile};
use super::{RenderError, Settings};
use crate::film::{Band, Image, Output, Outputs, Region};
use crate::path::{Denoiser, Emitters};
use crate::prepared::Prepared;
use crate::scene::{Camera, Description};
use crate::shadow::KeptShadows;
use crate::simd::{Level, dispatch};
use crate::world::World;

/// Path tracing takes small tiles, and adds at most this many samples to one in a pass, so that it can stop soon.
const PATH_TILE: [u32; 2] = [Denoiser::TILE; 2];
const SAMPLES_PER_PASS: u32 = 32;

/// The rows under one lock: few, to spread the threads. A strip that is handed over has enough to compress well.
const LOCKED_ROWS: u32 = 16;
const STREAMED_ROWS: u32 = 32;

/// Hears of the share of a drawing that is done, up to 1, after each tile and within a slow one, and may break it off. The drawing threads
/// call it, so calls may overlap and come slightly out of order.
pub type OnProgress<'a> = &'a (dyn Fn(f32) -> ControlFlow<()> + Sync);

/// A scene as one camera sees it, ready to be drawn on the current rayon thread pool.
///
/// [`Scene::render`](crate::Scene::render) is the short way. This one reuses memory, reports progress, hands over a
/// picture while it is drawn, and refines a path-traced one.
pub struct Drawing<'a> {
    frame: Frame<'a>,
    /// `None` until the first path is traced.
    paths: Option<PathSums>,
}

struct PathSums {
    emitters: Emitters,
    grid: TileGrid,
    tiles: Vec<Mutex<TracedTile>>,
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
    /// If there is no memory for it, or [`RenderError::Cancelled`] once `progress` breaks. A path-traced picture is then
    /// whole, but noisier: its first sample for each pixel is always finished.
    pub fn draw(&mut self, image: &mut Image, progress: OnProgress) -> Result<(), RenderError> {
        self.prepare(image, self.region())?;
        if self.frame.settings.outputs.has(Output::Linear) || self.is_progressive() {
            // Path mode's sums, and then an encoder's copy of the floats, are taken where failing would abort.
            image.has_room_for_more_floats().then_some(()).ok_or(RenderError::OutOfMemory)?;
        }
        let Some(samples) = self.frame.paths else { return finished(self.draw_tiles(image, progress)) };

        // Refine the whole picture in passes.
        let is_stopped = AtomicBool::new(false);
        let mut done = 0;
        self.paths = None;
        _ = self.draw_tiles(image, &|_| ControlFlow::Continue(()));
        while done < samples && !is_stopped.load(Ordering::Relaxed) {
            let end = (4 * done).clamp(1, done + SAMPLES_PER_PASS).min(samples);
            let report = |share: f32| {
                let answer = progress((done as f32 + share * (end - done) as f32) / samples as f32);
                is_stopped.fetch_or(answer.is_break(), Ordering::Relaxed);
                if done == 0 { ControlFlow::Continue(()) } else { answer }
            };
            _ = self.add_paths(image, end, &report);
            done = end;
        }
        self.denoise(image);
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
        self.prepare(image, self.region())?;
        _ = self.draw_tiles(image, &|_| ControlFlow::Continue(()));
        finished(self.add_paths(image, samples.max(1), progress))?;
        self.denoise(image);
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
        let grid = self.grid(self.frame.tile_size());
        let strips = Strips::new(&grid, STREAMED_ROWS, |_| (None::<Image>, grid.columns()));
        let spare = Mutex::new(Vec::new());
        let is_out_of_memory = AtomicBool::new(false);
        let draw = |renderer: &mut TileRenderer, tile: Tile, goes_on: GoesOn| {
            dispatch!(self.frame.level, simd => renderer.draw(simd, &self.frame, &tile.area, goes_on));
            strips.for_tile(tile, |area, (pixels, missing)| {
                let strip = pixels.get_or_insert_with(|| locked(&spare).pop().unwrap_or_default());
                if self.prepare(strip, area).is_err() {
                    return is_out_of_memory.store(true, Ordering::Relaxed);
                }
                self.copy(renderer, &mut strip.band(), self.frame.tile_outputs, tile, self.frame.margin());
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
    pub fn instances(&self) -> usize {
        self.frame.world.placed_instances().count()
    }

    /// Their triangles.
    pub fn triangles(&self) -> u64 {
        self.frame.world.placed_instances().map(|instance| instance.mesh.triangle_count() as u64).sum()
    }

    /// The vector level in use, as `TESSRAY_SIMD` spells it.
    pub fn vector_level(&self) -> &'static str {
        self.frame.level.name()
    }

    /// For explaining a pixel.
    pub(crate) fn world(&self) -> &World<'a> {
        &self.frame.world
    }

    fn region(&self) -> Region {
        self.frame.settings.region_for(self.frame.world.scene)
    }

    fn grid(&self, tile_size: [u32; 2]) -> TileGrid {
        TileGrid::new(self.frame.size, self.region(), tile_size)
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
        let grid = self.grid(self.frame.tile_size());
        let strips = bands(&grid, image);
        let draw = |renderer: &mut TileRenderer, tile: Tile, goes_on: GoesOn| {
            dispatch!(self.frame.level, simd => renderer.draw(simd, &self.frame, &tile.area, goes_on));
            strips.for_tile(tile, |_, band| {
                self.copy(renderer, band, self.frame.tile_outputs, tile, self.frame.margin())
            });
        };
        grid.draw(draw, progress)
    }

    /// Brings every tile up to `end` samples, and draws it unless it is to be denoised.
    fn add_paths(&mut self, image: &mut Image, end: u32, progress: OnProgress) -> ControlFlow<()> {
        let frame = &self.frame;
        let paths = self.paths.take().unwrap_or_else(|| {
            // The denoiser needs the neighbours of a region's tiles too.
            let margin = if frame.settings.denoise { Denoiser::TILE } else { 0 };
            let grid = TileGrid::new(frame.size, self.region().grown(margin), PATH_TILE);
            PathSums {
                emitters: Emitters::new(&frame.world),
                grid,
                tiles: std::iter::repeat_with(Mutex::default).take(grid.len()).collect(),
            }
        });
        let strips = (!frame.settings.denoise).then(|| bands(&paths.grid, image));
        let draw = |renderer: &mut TileRenderer, tile: Tile, _: GoesOn| {
            let traced = &mut *locked(&paths.tiles[tile.index]);
            dispatch!(frame.level, simd => renderer.add_paths(simd, frame, &paths.emitters, &tile.area, end, traced));
            if let Some(strips) = &strips {
                dispatch!(frame.level, simd => renderer.develop_paths(simd, frame, &tile.area, &traced.sums, traced.samples));
                strips.for_tile(tile, |_, band| self.copy(renderer, band, frame.path_outputs(), tile, 0));
            }
        };
        let outcome = paths.grid.draw(draw, progress);
        self.paths = Some(paths);
        outcome
    }

    /// Draws the paths so far without their noise, if that is asked for.
    fn denoise(&self, image: &mut Image) {
        let Some(paths) = self.paths.as_ref().filter(|_| self.frame.settings.denoise) else { return };
        let held: Vec<_> = paths.tiles.iter().map(locked).collect();
        let traced: Vec<&TracedTile> = held.iter().map(|tile| &**tile).collect();
        let grid = self.grid(PATH_TILE);
        let strips = bands(&grid, image);
        let draw = |renderer: &mut TileRenderer, tile: Tile, _: GoesOn| {
            let touching = paths.grid.touching(tile.area.grown(1));
            let mut round: Vec<_> = touching.map(|other| (other.area, traced[other.index])).collect();
            round.sort_by_key(|(area, _)| *area == tile.area);
            dispatch!(self.frame.level, simd => renderer.develop_denoised(simd, &self.frame, &round));
            strips.for_tile(tile, |_, band| self.copy(renderer, band, self.frame.path_outputs(), tile, 0));
        };
        _ = grid.draw(draw, |_| ControlFlow::Continue(()));
    }

    fn copy(&self, renderer: &TileRenderer, band: &mut Band, outputs: Outputs, tile: Tile, margin: u32) {
        dispatch!(self.frame.level, simd => renderer.film.copy_to(simd, band, outputs, &tile.area, margin));
    }
}

fn bands<'i>(grid: &TileGrid, image: &'i mut Image) -> Strips<Band<'i>> {
    let mut rest = image.band();
    Strips::new(grid, LOCKED_ROWS, |area| rest.split_off(area.size[1]))
}

fn finished(outcome: ControlFlow<()>) -> Result<(), RenderError> {
    if outcome.is_break() { Err(RenderError::Cancelled) } else { Ok(()) }
}
