//! Sharing a picture's tiles among the threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::tile::{Painter, Tile};
use crate::film::{Band, Image, Region};

/// What is behind these locks is overwritten before it is read, so another thread's panic does it no harm.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a lock that is held for a few microseconds, which is far less than falling asleep and waking would take.
pub(super) fn locked_soon<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    const TRIES: usize = 1000;
    (0..TRIES)
        .find_map(|_| mutex.try_lock().inspect_err(|_| std::hint::spin_loop()).ok())
        .unwrap_or_else(|| locked(mutex))
}

/// Tiles of one size, in rows over a part of the picture.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub area: Region,
    pub size: [u32; 2],
}

impl Grid {
    pub fn columns(&self) -> usize {
        self.area.size[0].div_ceil(self.size[0]) as usize
    }

    pub fn rows(&self) -> usize {
        self.area.size[1].div_ceil(self.size[1]) as usize
    }

    pub fn len(&self) -> usize {
        self.columns() * self.rows()
    }

    fn tile(&self, index: usize) -> Tile {
        let place = [index % self.columns(), index / self.columns()];
        let corner = [0, 1].map(|axis| self.area.corner[axis] + place[axis] as u32 * self.size[axis]);
        Tile { index, corner, size: Region { corner, size: self.size }.within(&self.area).size }
    }

    /// Has every tile drawn, in order, by whichever thread is free. `report` hears of the share that is done, and may
    /// break off. `painters` keeps the threads' memory between calls.
    pub fn draw(
        &self,
        painters: &Mutex<Vec<Painter>>,
        draw: impl Fn(&mut Painter, Tile) + Sync,
        report: impl Fn(f32) -> ControlFlow<()> + Sync,
    ) -> ControlFlow<()> {
        let (started, finished, stopped) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
        (0..rayon::current_num_threads().min(self.len())).into_par_iter().with_max_len(1).for_each(|_| {
            let mut painter = locked(painters).pop().unwrap_or_default();
            while !stopped.load(Ordering::Relaxed) {
                let index = started.fetch_add(1, Ordering::Relaxed);
                if index >= self.len() {
                    break;
                }
                draw(&mut painter, self.tile(index));
                let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
                stopped.fetch_or(report(done as f32 / self.len() as f32).is_break(), Ordering::Relaxed);
            }
            locked(painters).push(painter);
        });
        if stopped.into_inner() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// A grid over an image, with a band of its pixels for each row.
pub(super) struct Tiling<'a> {
    pub grid: Grid,
    bands: Vec<Mutex<Band<'a>>>,
}

impl<'a> Tiling<'a> {
    pub fn new(image: &'a mut Image, size: [u32; 2]) -> Self {
        Self { grid: Grid { area: image.area(), size }, bands: image.bands(size[1]).map(Mutex::new).collect() }
    }

    pub fn band(&self, tile: Tile) -> MutexGuard<'_, Band<'a>> {
        locked_soon(&self.bands[tile.index / self.grid.columns()])
    }
}
