//! Sorting points into chunks of neighbours, for when neighbours in the picture lie far apart in a light's view.

use std::ops::Range;

use super::receiver_grid::{Chunk, ReceiverGrid};
use crate::assets::mesh::partition;
use crate::base::simd::*;
use crate::engine::shadow::boxes::{NO_SIDES, Rect};

/// The grid has about this many points to a cell, and cells this many times as tall as wide, so a chunk is square.
const POINTS_PER_CELL: f32 = 2.0;
const CELL_TALLNESS: f32 = 8.0;

/// If a point shares its cell with more than this many, the points are uneven, and each half gets a grid of its own.
const CROWDED: u64 = 32;
const MOST_HALVINGS: u32 = 12;

#[derive(Default)]
pub(super) struct Sorter {
    /// The bits of each point's x, y and depth, and its place in the grid that it came from.
    points: Vec<[u32; 4]>,
    cells: Vec<Lanes<u32>>,
    starts: Vec<u32>,
    /// Which point goes to each place, and once it has, its place in the grid that it came from.
    order: Vec<Lanes<u32>>,
}

impl Sorter {
    #[simd]
    pub fn sort<S: Simd>(&mut self, simd: S, from: &ReceiverGrid, to: &mut ReceiverGrid) {
        let count = self.take_points(simd, from);
        self.order.clear();
        self.order.resize(count.div_ceil(LANES), Lanes::default());

        // Counting-sort them by the cells of a grid.
        let mut ranges = vec![(0..count, 0)];
        while let Some((range, halvings)) = ranges.pop() {
            let area = if halvings == 0 { from.whole } else { area_of(&self.points[range.clone()]) };
            if self.count(simd, range.clone(), &area) > CROWDED && halvings < MOST_HALVINGS {
                let cut = range.start + halve(&mut self.points[range.clone()], &area);
                let halves = [range.start..cut, cut..range.end].into_iter().filter(|half| !half.is_empty());
                ranges.extend(halves.map(|half| (half, halvings + 1)));
            } else {
                self.place(range);
            }
        }
        // The last chunk is filled up with copies of a real point, which do no harm.
        let order = Lanes::flatten(&mut self.order);
        let last = order[count - 1];
        order[count..].fill(last);

        // Transpose them into chunks.
        to.clear(from.extent);
        for orders in self.order.chunks_mut(LANES) {
            for (order, chunk) in orders.iter_mut().zip(to.next_block()) {
                let [x, y, depth, place] = gather_columns(&self.points, order.load(simd));
                *chunk = Chunk { x: from_bits(x).into(), y: from_bits(y).into(), depth: from_bits(depth).into() };
                *order = place.into();
            }
            to.keep_block(simd, orders.len());
        }
        to.finish(simd);
    }

    /// Marks the points that are dark in the `sorted` grid in the one that they came from.
    pub fn report(&self, sorted: &ReceiverGrid, original: &mut ReceiverGrid) {
        let lit = original.lit.as_flattened_mut();
        let hidden = (0..sorted.blocks()).flat_map(|block| sorted.hidden(block));
        for (lanes, places) in hidden.zip(&self.order) {
            for place in each_lane(lanes).map(|lane| places.0[lane] as usize) {
                lit[place / LANES] &= !(1 << (place % LANES));
            }
        }
    }

    /// Returns their number.
    #[inline(always)]
    fn take_points<S: Simd>(&mut self, simd: S, grid: &ReceiverGrid) -> usize {
        let chunks = grid.chunks[..grid.blocks()].as_flattened();
        let mut count = 0;
        self.points.resize(self.points.len().max((chunks.len() + 1) * LANES), [0; 4]);
        for (index, chunk) in chunks.iter().enumerate() {
            let depth = chunk.depth.load(simd);
            let place = lane_numbers(simd) + (index * LANES) as u32;
            let present = depth.simd_lt(f32::INFINITY);
            let xz = chunk.x.load(simd).compress(present).to_bits().interleave(depth.compress(present).to_bits());
            let yw = chunk.y.load(simd).compress(present).to_bits().interleave(place.compress(present));
            let ((a, b), (c, d)) = (xz.0.interleave(yw.0), xz.1.interleave(yw.1));
            let fours = self.points[count..count + LANES].as_flattened_mut().as_chunks_mut::<LANES>().0;
            (fours[0], fours[1], fours[2], fours[3]) = (*a, *b, *c, *d);
            count += bits(present).count_ones() as usize;
        }
        count
    }

    /// Counts some points in each cell of a grid over their area. Returns how many share an average point's cell.
    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S, range: Range<usize>, area: &Rect) -> u64 {
        let cells = (range.len() as f32 / POINTS_PER_CELL).max(1.0);
        let [width, height] = area.size();
        let rows = (cells * height / (CELL_TALLNESS * width)).sqrt().max(1.0).min(cells);
        let grid = area.grid((cells / rows) as u32, rows as u32);
        self.cells.clear();
        for first in range.clone().step_by(LANES) {
            let [x, y, ..] = columns_from(simd, &self.points, first as u32);
            let (column, row) = (grid.cell(0, from_bits(x)), grid.cell(1, from_bits(y)));
            // Every other row runs backward, so that no chunk has points at both ends of the grid.
            let column = (row & 1).simd_eq(0).select(column, U::splat(simd, grid.columns - 1) - column);
            self.cells.push((row * grid.columns + column).into());
        }
        self.starts.clear();
        self.starts.resize((grid.columns * grid.rows) as usize, 0);
        let counts = &mut self.starts[..];
        for &cell in &Lanes::flatten(&mut self.cells)[..range.len()] {
            counts[cell as usize] += 1;
        }
        counts.iter().map(|&count| u64::from(count) * u64::from(count)).sum::<u64>() / range.len() as u64
    }

    /// Orders the counted points by cell.
    fn place(&mut self, range: Range<usize>) {
        let starts = &mut self.starts[..];
        let order = Lanes::flatten(&mut self.order);
        let mut end = range.start as u32;
        for start in starts.iter_mut() {
            end += *start;
            *start = end;
        }
        for (from, &cell) in range.zip(&*Lanes::flatten(&mut self.cells)) {
            starts[cell as usize] -= 1;
            order[starts[cell as usize] as usize] = from as u32;
        }
    }
}

fn area_of(points: &[[u32; 4]]) -> Rect {
    let widen = |[left, right, top, bottom]: [f32; 4], point: &[u32; 4]| {
        let [x, y, ..] = point.map(f32::from_bits);
        [left.min(x), right.max(x), top.min(y), bottom.max(y)]
    };
    Rect { sides: points.iter().fold(NO_SIDES, widen), depth: 0.0 }
}

/// Puts first the points in one half of the area, and returns their number.
fn halve(points: &mut [[u32; 4]], area: &Rect) -> usize {
    let axis = usize::from(area.size()[1] > area.size()[0]);
    let middle = area.sides[2 * axis].midpoint(area.sides[2 * axis + 1]);
    partition(points, |point| f32::from_bits(point[axis]) < middle)
}
