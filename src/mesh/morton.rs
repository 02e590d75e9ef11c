//! Ordering items along a Morton curve, so that neighbours in the list are neighbours in space.

use rayon::prelude::*;

use super::{Aabb, PARALLEL_GRAIN};

/// An item's place on the curve above its index, so that keys sort by place and no two are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(u64);

impl Key {
    pub fn place(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn item(self) -> usize {
        self.0 as u32 as usize
    }
}

const CELLS: f32 = 1024.0;

/// Items larger than this share of the whole are kept apart: among small ones, they would swell their boxes.
const LARGE: f32 = 1.0 / 32.0;

/// The keys of `count` items, sorted. `whole` holds the centres of all their boxes.
pub(crate) fn sorted_keys(count: usize, whole: &Aabb, bounds_of: impl Fn(usize) -> Aabb + Sync) -> Vec<Key> {
    let (scale, large) = (CELLS / whole.longest_side(), LARGE * whole.longest_side());
    // In a small mesh nearly every triangle is that large, and the few others belong among them.
    let large = if count < 4096 { 8.0 * large } else { large };
    let key = |item: usize| {
        let bounds = bounds_of(item);
        let centre = bounds.centre();
        let cell = |axis: usize| spread(((centre[axis] - whole.min[axis]) * scale).min(CELLS - 1.0) as u32);
        let place = u32::from(bounds.longest_side() > large) << 30 | cell(0) << 2 | cell(1) << 1 | cell(2);
        Key(u64::from(place) << 32 | item as u64)
    };
    let mut keys: Vec<Key> = (0..count).into_par_iter().with_min_len(PARALLEL_GRAIN).map(key).collect();
    keys.par_sort_unstable();
    keys
}

/// Moves each of ten bits to three times its position.
#[inline(always)]
fn spread(mut bits: u32) -> u32 {
    bits = (bits | bits << 16) & 0x0300_00FF;
    bits = (bits | bits << 8) & 0x0300_F00F;
    bits = (bits | bits << 4) & 0x030C_30C3;
    (bits | bits << 2) & 0x0924_9249
}
