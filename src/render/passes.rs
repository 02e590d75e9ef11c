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

impl Renderer<'_> {
    /// Refines the whole picture in passes. The first has one sample and always ends, so there is always a picture.
    pub(super) fn draw_paths(
        &self,
        frame: &Frame,
        samples: u32,
        image: &mut Image,
        progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
    ) -> ControlFlow<()> {
        let (integrator, tiling) =
            (Integrator::new(frame.world, self.settings.bounces, self.settings.clamp), Tiling::new(image, PATH_TILE));
        let sums: Vec<Mutex<Colours>> = (0..tiling.len()).map(|_| Mutex::default()).collect();
        let mut done = 0;
        while done < samples {
            let end = (4 * done).clamp(1, done + SAMPLES_PER_PASS).min(samples);
            let draw = |painter: &mut Painter, tile: Tile| {
                let sums = &mut locked(&sums[tile.index]);
                dispatch!(self.level, simd => painter.draw_paths(simd, (frame, &integrator), tile, done..end, sums));
                self.copy_out(painter, &tiling, tile, 0);
            };
            let report = |share: f32| match progress((done as f32 + share * (end - done) as f32) / samples as f32) {
                _ if done == 0 => ControlFlow::Continue(()),
                answer => answer,
            };
            tiling.draw(&self.idle_painters, draw, report)?;
            done = end;
        }
        ControlFlow::Continue(())
    }
}
