//! Where finished tiles go: strips of a few whole rows, each under a lock of its own.
//!
//! A row of tiles has several strips, and neighbouring tiles start at different ones, so threads seldom meet.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::schedule::{Tile, TileGrid};
use crate::base::film::{Band, Image, Region};

/// The rows of a picture under one lock: few, to spread the threads.
const LOCKED_ROWS: u32 = 16;

/// What is behind these locks is overwritten before it is read, so another thread's panic does it no harm.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // They are held for a few microseconds, which is far less than falling asleep and waking would take.
    const TRIES: usize = 1000;
    let soon = (0..TRIES).find_map(|_| mutex.try_lock().inspect_err(|_| std::hint::spin_loop()).ok());
    soon.unwrap_or_else(|| mutex.lock().unwrap_or_else(PoisonError::into_inner))
}

pub(super) struct Strips<T> {
    /// For each row of tiles.
    rows: Vec<Vec<(Region, Mutex<T>)>>,
    columns: usize,
}

impl<'i> Strips<Band<'i>> {
    /// The image is that of the grid's region.
    pub fn of_image(grid: &TileGrid, image: &'i mut Image) -> Self {
        let mut rest = image.band();
        Self::new(grid, LOCKED_ROWS, |area| rest.split_off(area.size[1]))
    }
}

impl<T> Strips<T> {
    /// `make` gets the area of each strip in turn, from the top.
    pub fn new(grid: &TileGrid, strip_rows: u32, mut make: impl FnMut(Region) -> T) -> Self {
        let row = |first_tile: usize| {
            let rows = grid.tile(first_tile).area.within(&grid.region).span(1);
            let area = |top: u32| Region::spanning([grid.region.span(0), top..rows.end.min(top + strip_rows)]);
            rows.clone().step_by(strip_rows as usize).map(area).map(|area| (area, Mutex::new(make(area)))).collect()
        };
        Self { rows: (0..grid.len()).step_by(grid.columns()).map(row).collect(), columns: grid.columns() }
    }

    /// Hands `write` each strip that a tile reaches, with its area.
    pub fn for_tile(&self, tile: Tile, mut write: impl FnMut(Region, &mut T)) {
        let strips = &self.rows[tile.index / self.columns];
        for (area, strip) in strips.iter().cycle().skip(tile.index % strips.len()).take(strips.len()) {
            write(*area, &mut locked(strip));
        }
    }
}
