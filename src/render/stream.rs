//! A picture that is handed over band by band while it is drawn, and is never held whole.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::frame::{Frame, Sampling};
use super::schedule::{locked, locked_soon};
use super::tile::{Painter, Tile};
use super::{FrameStats, Mode, RenderError, Renderer};
use crate::film::{Image, Region};
use crate::scene::Camera;
use crate::shade::Show;

/// A row of tiles. It has pixels only from its first finished tile to its last.
#[derive(Default)]
struct Row {
    band: Option<Image>,
    finished: usize,
}

impl Renderer<'_> {
    /// Whether the picture is made in passes, each of which needs all of it.
    pub(crate) fn refines(&self) -> bool {
        self.settings.mode == Mode::Path && self.settings.show == Show::Lit
    }

    /// Like [`Renderer::draw`], for a renderer that does not refine. The thread that finishes a band hands it to
    /// `deliver`, so bands come several at once and only roughly in order.
    pub(crate) fn stream(
        &self,
        camera: &Camera,
        deliver: &(dyn Fn(&Image) + Sync),
        progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
    ) -> Result<FrameStats, RenderError> {
        let world = self.world(camera);
        let frame = Frame::new(self.level, &world, &self.settings, camera);
        assert!(!matches!(frame.sampling, Sampling::Paths(_)), "path mode cannot be streamed");
        let grid = self.grid(&frame);
        let rows: Vec<Mutex<Row>> = (0..grid.rows()).map(|_| Mutex::default()).collect();
        let (spare, out_of_memory) = (Mutex::new(Vec::new()), AtomicBool::new(false));

        let keep = |painter: &Painter, tile: Tile| -> Result<(), RenderError> {
            let mut row = locked_soon(&rows[tile.index / grid.columns()]);
            let mut band = row.band.take().unwrap_or_else(|| locked(&spare).pop().unwrap_or_default());
            let area = Region::spanning([grid.area.span(0), tile.corner[1]..tile.corner[1] + tile.size[1]]);
            self.prepare(&mut band, area)?;
            for mut pixels in band.bands(tile.size[1]) {
                self.copy_to(painter, &mut pixels, &grid, tile, frame.sampling.margin());
            }
            row.finished += 1;
            if row.finished < grid.columns() {
                row.band = Some(band);
            } else {
                band.crop(&self.region());
                deliver(&band);
                locked(&spare).push(band);
            }
            Ok(())
        };
        let outcome = self.draw_tiles(
            &frame,
            &grid,
            |painter, tile| keep(painter, tile).unwrap_or_else(|_| out_of_memory.store(true, Ordering::Relaxed)),
            |done| if out_of_memory.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { progress(done) },
        );
        if out_of_memory.into_inner() { Err(RenderError::OutOfMemory) } else { Ok(FrameStats::of(&world, outcome)) }
    }
}
