//! Sharing a picture's tiles among the threads.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;

use super::frame::Frame;
use super::tile::{GoesOn, PathRenderer, TileRenderer};
use crate::base::film::Region;

/// Hears of the share of a drawing that is done, up to 1, and may break it off.
///
/// The drawing threads call it after each tile and within a slow one, so calls may overlap and come slightly out of
/// order.
pub type OnProgress<'a> = &'a (dyn Fn(f32) -> ControlFlow<()> + Sync);

/// What one thread draws with.
#[derive(Default)]
pub(super) struct Renderers {
    pub tiles: TileRenderer,
    /// `None` until the thread first traces paths.
    paths: Option<Box<PathRenderer>>,
}

impl Renderers {
    pub fn paths(&mut self) -> &mut PathRenderer {
        self.paths.get_or_insert_default()
    }

    fn forget(&mut self) {
        self.tiles.forget();
        self.paths.iter_mut().for_each(|paths| paths.forget());
    }
}

thread_local! {
    /// They are taken out while they are in use, so a drawing within a drawing gets its own.
    static RENDERERS: Cell<Option<Box<Renderers>>> = const { Cell::new(None) };
}

/// A rectangle of the picture that one thread draws at a time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    pub index: usize,
    pub area: Region,
}

/// The tiles of a whole picture that touch a region of it, in rows. So regions join exactly.
#[derive(Clone, Copy)]
pub(super) struct TileGrid {
    pub region: Region,
    tile_size: [u32; 2],
    area: Region,
}

impl TileGrid {
    /// Over the frame's region, and `margin` pixels round it.
    pub fn new(frame: &Frame, tile_size: [u32; 2], margin: u32) -> Self {
        let region = frame.region.grown(margin);
        Self { region, tile_size, area: region.rounded_out(tile_size).within(&Region::whole(frame.size)) }
    }

    pub fn columns(&self) -> usize {
        self.area.size[0].div_ceil(self.tile_size[0]) as usize
    }

    pub fn len(&self) -> usize {
        self.columns() * self.area.size[1].div_ceil(self.tile_size[1]) as usize
    }

    pub fn tile(&self, index: usize) -> Tile {
        let place = [index % self.columns(), index / self.columns()];
        let corner = [0, 1].map(|axis| self.area.corner[axis] + place[axis] as u32 * self.tile_size[axis]);
        Tile { index, area: Region { corner, size: self.tile_size }.within(&self.area) }
    }

    /// Those that have a pixel of an area.
    pub fn touching(&self, area: Region) -> impl Iterator<Item = Tile> {
        let common = area.within(&self.area);
        let [columns, rows] = [0, 1].map(|axis| {
            let place = |pixel: u32| ((pixel - self.area.corner[axis]) / self.tile_size[axis]) as usize;
            place(common.span(axis).start)..=place(common.span(axis).end - 1)
        });
        rows.flat_map(move |row| columns.clone().map(move |column| self.tile(row * self.columns() + column)))
    }

    /// Has every tile drawn, in order, by whichever thread is free. `report` hears of the share that is done, and may
    /// break off. A slow tile can ask it too, through its last argument, whether to go on.
    pub fn draw(
        &self,
        draw: impl Fn(&mut Renderers, Tile, GoesOn) + Sync,
        report: impl Fn(f32) -> ControlFlow<()> + Sync,
    ) -> ControlFlow<()> {
        let started = AtomicUsize::new(0);
        let finished = AtomicUsize::new(0);
        let is_stopped = AtomicBool::new(false);
        let goes_on_after = |done: usize| {
            is_stopped.fetch_or(report(done as f32 / self.len() as f32).is_break(), Ordering::Relaxed);
            !is_stopped.load(Ordering::Relaxed)
        };
        (0..rayon::current_num_threads().min(self.len())).into_par_iter().with_max_len(1).for_each(|_| {
            let mut renderers = RENDERERS.take().unwrap_or_default();
            renderers.forget();
            while !is_stopped.load(Ordering::Relaxed) {
                let index = started.fetch_add(1, Ordering::Relaxed);
                if index >= self.len() {
                    break;
                }
                draw(&mut renderers, self.tile(index), &|| goes_on_after(finished.load(Ordering::Relaxed)));
                goes_on_after(finished.fetch_add(1, Ordering::Relaxed) + 1);
            }
            RENDERERS.set(Some(renderers));
        });
        if is_stopped.into_inner() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
