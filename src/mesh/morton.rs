//! Places along a Morton curve, and cutting a list of them in two by a plane.

use super::Aabb;

/// An item's place on the curve, above its index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key(u64);

const CELLS: f32 = 1024.0;
/// The bits of a place that hold its z. Those of y and x lie one and two higher.
const AXIS_BITS: u32 = 0x0924_9249;
const LARGE_BIT: u32 = 30;

/// Items larger than this share of the whole are kept apart: among small ones, they would swell their boxes.
const LARGE: f32 = 1.0 / 32.0;

/// A grid of cells over the centres of some items.
pub(super) struct Curve {
    corner: [f32; 4],
    cells_per_unit: f32,
    large: f32,
}

impl Curve {
    pub fn new(whole: &Aabb, items: usize) -> Self {
        // In a small mesh nearly every triangle is that large, and the few others belong among them.
        let large = if items < 4096 { 8.0 * LARGE } else { LARGE };
        Self { corner: whole.min, cells_per_unit: CELLS / whole.longest_side(), large: large * whole.longest_side() }
    }

    #[inline(always)]
    pub fn key(&self, item: usize, bounds: &Aabb) -> Key {
        let centre = bounds.centre();
        let cell =
            |axis: usize| spread(((centre[axis] - self.corner[axis]) * self.cells_per_unit).min(CELLS - 1.0) as u32);
        let place = u32::from(bounds.longest_side() > self.large) << LARGE_BIT | cell(0) << 2 | cell(1) << 1 | cell(2);
        Key(u64::from(place) << 32 | item as u64)
    }
}

impl Key {
    fn place(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn item(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Moves the keys to the two sides of a plane, and returns how many are on the first. Neither side is empty.
///
/// Many keys are parted by the plane that halves their cell, which takes one quick pass. Up to `few` are parted at a
/// multiple of `leaf_size`, so that leaves come out full.
pub(super) fn cut(keys: &mut [Key], leaf_size: usize, few: usize) -> usize {
    let differing = keys.iter().fold(0, |bits, key| bits | (key.0 ^ keys[0].0));
    match ((differing >> 32) as u32).checked_ilog2() {
        Some(bit) if keys.len() > few || bit == LARGE_BIT => partition(keys, |key| key.place() >> bit & 1 == 0),
        _ => {
            let middle = keys.len().div_ceil(leaf_size) / 2 * leaf_size;
            let axis_and_item = u64::from(AXIS_BITS << longest_axis(keys)) << 32 | u64::from(u32::MAX);
            keys.select_nth_unstable_by_key(middle, |key| key.0 & axis_and_item);
            middle
        }
    }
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
        let along = keys.iter().map(|key| (key.place() >> shift & AXIS_BITS) as i32);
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
