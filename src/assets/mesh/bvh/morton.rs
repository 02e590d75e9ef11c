//! Morton codes of boxes, and cutting a list of them in two by a plane (Lauterbach et al. 2009).

use rayon::prelude::*;

use super::Aabb;
use crate::assets::mesh::PARALLEL_GRAIN;

/// From the top: an item's group, whether it is large, its 30-bit Morton code, and its index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Key(u64);

const CELLS: f32 = 1024.0;
/// The bits of a code that hold its z. Those of y and x lie one and two higher.
const AXIS_BITS: u32 = 0x0924_9249;
const LARGE_BIT: u32 = 30;
const APART_BIT: u32 = 31;

/// Items larger than this share of the whole are kept apart: among small ones, they would swell their boxes.
const LARGE: f32 = 1.0 / 32.0;

impl Key {
    /// It has no code until [`encode`] gives it one.
    pub fn new(item: usize, is_apart: bool) -> Self {
        Self(u64::from(is_apart) << (32 + APART_BIT) | item as u64)
    }

    fn code(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn item(self) -> usize {
        self.0 as u32 as usize
    }

    pub fn is_apart(self) -> bool {
        self.code() >> APART_BIT == 1
    }

    pub fn is_large(self) -> bool {
        self.code() >> LARGE_BIT & 1 == 1
    }
}

/// Gives the keys their codes, in a grid that spans just their own boxes.
pub(super) fn encode(keys: &mut [Key], bounds_of: &(impl Fn(usize) -> Aabb + Sync)) {
    let boxes = keys.par_iter().with_min_len(PARALLEL_GRAIN).map(|key| bounds_of(key.item()));
    let whole = boxes.reduce(|| Aabb::EMPTY, Aabb::union);
    let cells_per_unit = CELLS / whole.longest_side();
    // In a small mesh nearly every triangle is that large, and the few others belong among them.
    let large = whole.longest_side() * if keys.len() < 4096 { 8.0 * LARGE } else { LARGE };
    keys.par_iter_mut().with_min_len(PARALLEL_GRAIN).for_each(|key| {
        let bounds = bounds_of(key.item());
        let centre = bounds.centre();
        let cell = |axis: usize| spread(((centre[axis] - whole.min[axis]) * cells_per_unit).min(CELLS - 1.0) as u32);
        let code = u32::from(bounds.longest_side() > large) << LARGE_BIT | cell(0) << 2 | cell(1) << 1 | cell(2);
        key.0 = Key::new(key.item(), key.is_apart()).0 | u64::from(code) << 32;
    });
}

/// Moves the keys to the two sides of a plane, and returns how many are on the first. Neither side is empty.
///
/// Many keys are parted by the plane that halves their cell, which takes one quick pass. Up to `few` are parted at a
/// multiple of `leaf_size`, so that leaves come out full.
pub(super) fn cut(
    keys: &mut [Key],
    leaf_size: usize,
    few: usize,
    bounds_of: &(impl Fn(usize) -> Aabb + Sync),
) -> usize {
    // Keys that crowd into a few cells, as they do when one item lies far off, get a finer grid.
    let fewest_bits = if keys.len() > few { 9 } else { 3 };
    let mut differing = differing_bits(keys);
    if differing < 1 << fewest_bits && keys.len() > 2 {
        encode(keys, bounds_of);
        differing = differing_bits(keys);
    }
    match differing.checked_ilog2() {
        Some(bit) if keys.len() > few || bit == LARGE_BIT => partition(keys, |key| key.code() >> bit & 1 == 0),
        _ => {
            let middle = keys.len().div_ceil(leaf_size) / 2 * leaf_size;
            let axis_and_item = u64::from(AXIS_BITS << longest_axis(keys)) << 32 | u64::from(u32::MAX);
            keys.select_nth_unstable_by_key(middle, |key| key.0 & axis_and_item);
            middle
        }
    }
}

fn differing_bits(keys: &[Key]) -> u32 {
    Key(keys.iter().fold(0, |bits, key| bits | (key.0 ^ keys[0].0))).code()
}

/// Lomuto's partition, with no branch to mispredict. Returns how many come first.
pub(crate) fn partition<T: Copy>(items: &mut [T], comes_first: impl Fn(T) -> bool) -> usize {
    let mut end = 0;
    for at in 0..items.len() {
        let item = items[at];
        items.swap(at, end);
        end += usize::from(comes_first(item));
    }
    end
}

/// As the shift of its bits. The bits of one axis compare as its coordinates do.
fn longest_axis(keys: &[Key]) -> u32 {
    let extent = |shift: &u32| {
        let along = keys.iter().map(|key| (key.code() >> shift & AXIS_BITS) as i32);
        let (least, greatest) = along.fold((i32::MAX, 0), |(least, greatest), at| (least.min(at), greatest.max(at)));
        // The borrow runs through the gaps between the bits, which the mask then clears.
        (greatest - least) as u32 & AXIS_BITS
    };
    (0..3).max_by_key(extent).unwrap_or(0)
}

/// Moves each of ten bits to three times its position.
#[inline(always)]
fn spread(mut bits: u32) -> u32 {
    bits = (bits | bits << 16) & 0x0300_00FF;
    bits = (bits | bits << 8) & 0x0300_F00F;
    bits = (bits | bits << 4) & 0x030C_30C3;
    (bits | bits << 2) & AXIS_BITS
}
