//! Path mode's picture, refined in passes.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::Renderer;
use super::frame::Frame;
use super::schedule::{Tiling, locked};
use super::tile::{Painter, Tile};
use crate::film::{Colours, Image};
use crate::path::Integrator;
use crate::simd::dispatch;

/// Path tracing takes small tiles, and adds at most this many samples to one in a pass, so that it can stop soon.
pub(super) const PATH_TILE: [u32; 2] = [32, 32];
const SAMPLES_PER_PASS: u32 = 32;

/// For each tile, how many samples it has, and their sum.
#[derive(Default)]
pub(crate) struct PathSums(Vec<Mutex<(u32, Colours)>>);

impl Renderer<'_> {
    /// Refines the whole picture in passes. The first has one sample and always ends, so there is always a picture.
    pub(super) fn draw_paths(
        &self,
        frame: &Frame,
        samples: u32,
        image: &mut Image,
        progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
    ) -> ControlFlow<()> {
        let integrator = Integrator::new(frame.world, self.settings.bounces, self.settings.clamp);
        let (mut sums, mut done) = (PathSums::default(), 0);
        while done < samples {
            let end = (4 * done).clamp(1, done + SAMPLES_PER_PASS).min(samples);
            let report = |share: f32| match progress((done as f32 + share * (end - done) as f32) / samples as f32) {
                _ if done == 0 => ControlFlow::Continue(()),
                answer => answer,
            };
            self.draw_pass((frame, &integrator), (&mut sums, end), image, &report)?;
            done = end;
        }
        ControlFlow::Continue(())
    }

    /// Brings every tile up to `end` samples.
    pub(super) fn draw_pass(
        &self,
        tools: (&Frame, &Integrator),
        (PathSums(sums), end): (&mut PathSums, u32),
        image: &mut Image,
        progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
    ) -> ControlFlow<()> {
        let tiling = Tiling::new(image, PATH_TILE);
        sums.resize_with(tiling.grid.len(), Mutex::default);
        let draw = |painter: &mut Painter, tile: Tile| {
            let (done, sums) = &mut *locked(&sums[tile.index]);
            let samples = std::mem::replace(done, end)..end;
            dispatch!(self.level, simd => painter.draw_paths(simd, tools, tile, samples, sums));
            self.copy_out(painter, &tiling, tile, 0);
        };
        tiling.grid.draw(&self.idle_painters, draw, progress)
    }
}
