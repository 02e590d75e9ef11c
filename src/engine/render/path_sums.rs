//! A path-traced picture between its passes.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::frame::Frame;
use super::schedule::{OnProgress, Renderers, Tile, TileGrid};
use super::strips::{Strips, locked};
use super::tile::{GoesOn, TracedTile};
use crate::base::film::Image;
use crate::base::simd::dispatch;
use crate::engine::path::{Denoiser, Emitters};

/// Tiles are small, so that a drawing can stop soon.
const TILE_SIZE: [u32; 2] = [Denoiser::TILE; 2];

pub(super) struct PathSums {
    emitters: Emitters,
    grid: TileGrid,
    tiles: Vec<Mutex<TracedTile>>,
}

impl PathSums {
    pub fn new(frame: &Frame) -> Self {
        // The denoiser needs the neighbours of a region's tiles too.
        let grid = TileGrid::new(frame, TILE_SIZE, if frame.settings.denoise { Denoiser::TILE } else { 0 });
        let tiles = std::iter::repeat_with(Mutex::default).take(grid.len()).collect();
        Self { emitters: Emitters::new(&frame.world), grid, tiles }
    }

    /// Brings every tile up to `end` samples, and draws it unless it is to be denoised.
    pub fn add(&self, frame: &Frame, image: &mut Image, end: u32, progress: OnProgress) -> ControlFlow<()> {
        let strips = (!frame.settings.denoise).then(|| Strips::of_image(&self.grid, image));
        let draw = |renderers: &mut Renderers, tile: Tile, _: GoesOn| {
            let renderer = renderers.paths();
            let traced = &mut *locked(&self.tiles[tile.index]);
            dispatch!(frame.level, simd => renderer.add_paths(simd, frame, &self.emitters, &tile.area, end, traced));
            if let Some(strips) = &strips {
                let canvas = renderer.draw(frame, tile.area, traced);
                strips.for_tile(tile, |_, band| canvas.copy_to(frame.level, band));
            }
        };
        self.grid.draw(draw, progress)
    }

    /// Draws the paths so far without their noise, if that is asked for.
    pub fn denoise(&self, frame: &Frame, image: &mut Image) {
        if !frame.settings.denoise {
            return;
        }
        let held: Vec<_> = self.tiles.iter().map(locked).collect();
        let traced: Vec<&TracedTile> = held.iter().map(|tile| &**tile).collect();
        let grid = TileGrid::new(frame, TILE_SIZE, 0);
        let strips = Strips::of_image(&grid, image);
        let draw = |renderers: &mut Renderers, tile: Tile, _: GoesOn| {
            let touching = self.grid.touching(tile.area.grown(1));
            let round: Vec<_> = touching.map(|other| (other.area, traced[other.index])).collect();
            let canvas = renderers.paths().draw_denoised(frame, tile.area, &round);
            strips.for_tile(tile, |_, band| canvas.copy_to(frame.level, band));
        };
        _ = grid.draw(draw, |_| ControlFlow::Continue(()));
    }
}
