//! Sharing a picture's tiles among the threads.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;

use super::tile::{GoesOn, TileRenderer};
use crate::film::Region;

thread_local! {
    /// It is taken out while it is in use, so a drawing within a drawing gets one of its own.
    static RENDERER: Cell<Option<Box<TileRenderer>>> = const { Cell::new(None) };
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
    pub tile_size: [u32; 2],
    area: Region,
}

impl TileGrid {
    pub fn new(picture: (u32, u32), region: Region, tile_size: [u32; 2]) -> Self {
        Self { region, tile_size, area: region.rounded_out(tile_size).within(&Region::whole(picture)) }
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
        draw: impl Fn(&mut TileRenderer, Tile, GoesOn) + Sync,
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
            let mut renderer = RENDERER.take().unwrap_or_default();
            renderer.forget();
            while !is_stopped.load(Ordering::Relaxed) {
                let index = started.fetch_add(1, Ordering::Relaxed);
                if index >= self.len() {
                    break;
                }
                draw(&mut renderer, self.tile(index), &|| goes_on_after(finished.load(Ordering::Relaxed)));
                goes_on_after(finished.fetch_add(1, Ordering::Relaxed) + 1);
            }
            RENDERER.set(Some(renderer));
        });
        if is_stopped.into_inner() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
