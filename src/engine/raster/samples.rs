//! The points that triangles are tested against, in chunks of sixteen, and the grid that finds them.

use std::ops::Range;

use super::Footprint;
use crate::base::sampling::SamplePoints;
use crate::base::simd::*;

/// A chunk of the pixel lattice is a square of this many pixels a side.
pub(crate) const PACKET_SIDE: u32 = 4;

/// Cells over the rectangle that holds the samples.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grid {
    pub min: [f32; 2],
    pub max: [f32; 2],
    pub cells_per_unit: [f32; 2],
    pub columns: u32,
    pub rows: u32,
}

impl Grid {
    pub fn new(min: [f32; 2], max: [f32; 2], columns: u32, rows: u32) -> Self {
        let per_unit = |cells: u32, size: f32| (cells as f32 / size).min(1e20);
        let cells_per_unit = [per_unit(columns, max[0] - min[0]), per_unit(rows, max[1] - min[1])];
        Self { min, max, cells_per_unit, columns, rows }
    }

    /// One cell for each packet of a block of pixels whose centres are at whole numbers, from 0.
    pub fn of_pixels(width: u32, height: u32) -> Self {
        let (columns, rows) = (width.div_ceil(PACKET_SIDE), height.div_ceil(PACKET_SIDE));
        Self::new([-0.5; 2], [columns, rows].map(|cells| (cells * PACKET_SIDE) as f32 - 0.5), columns, rows)
    }

    /// The largest x and y within it, without their signs.
    #[inline(always)]
    pub fn extent(&self) -> [f32; 2] {
        [self.max[0].max(-self.min[0]), self.max[1].max(-self.min[1])]
    }

    /// The column (axis 0) or row (axis 1) of a coordinate, or the nearest. It never falls as the coordinate rises.
    #[inline(always)]
    pub fn cell<S: Simd>(&self, axis: usize, at: F<S>) -> U<S> {
        let last = if axis == 0 { self.columns } else { self.rows } as f32 - 1.0;
        as_index(((at - self.min[axis]) * self.cells_per_unit[axis]).max(0.0).min(last))
    }
}

/// For each lane a block of cells, with both ends included.
#[derive(Clone, Copy)]
pub(crate) struct Cells<S: Simd> {
    pub left: U<S>,
    pub right: U<S>,
    pub top: U<S>,
    pub bottom: U<S>,
}

impl<S: Simd> Cells<S> {
    /// Left, right, top and bottom.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [u32; 4] {
        [self.left[lane], self.right[lane], self.top[lane], self.bottom[lane]]
    }
}

/// Either a lattice of pixel centres, with one chunk in each cell, or scattered points sorted by cell, row by row.
#[derive(Default)]
pub(crate) struct Samples {
    pub grid: Grid,
    /// For a lattice, one entry for each column and each row. Otherwise one for each chunk.
    pub x: Vec<Lanes<f32>>,
    pub y: Vec<Lanes<f32>>,
    /// The first scattered point of each cell, and then their number. Empty for a lattice.
    pub starts: Vec<u32>,
    /// For each corner of a cell, the number of scattered points above it and to its left.
    totals: Vec<u32>,
    /// A chunk's entry in `x` is its index masked by this, and in `y` its index shifted by that.
    x_mask: usize,
    y_shift: u32,
}

impl Samples {
    /// The centres of a block of pixels. Rows of chunks are a power of two apart.
    pub fn set_lattice(&mut self, width: u32, height: u32) {
        self.grid = Grid::of_pixels(width, height);
        let stride = self.grid.columns.next_power_of_two();
        self.x_mask = stride as usize - 1;
        self.y_shift = stride.ilog2();
        let centres = |cell: u32, within: fn(u32) -> u32| {
            Lanes(std::array::from_fn(|lane| (cell * PACKET_SIDE + within(lane as u32)) as f32))
        };
        self.starts.clear();
        self.x.extend((self.x.len() as u32..stride).map(|column| centres(column, |lane| lane % PACKET_SIDE)));
        self.y.extend((self.y.len() as u32..self.grid.rows).map(|row| centres(row, |lane| lane / PACKET_SIDE)));
    }

    /// Makes room for `count` points, and zeroes `starts`. The caller fills in both. A lattice needs its own `Samples`.
    pub fn set_scattered(&mut self, grid: Grid, count: usize) {
        self.grid = grid;
        self.x_mask = usize::MAX;
        self.y_shift = 0;
        let chunks = count.div_ceil(LANES).max(self.x.len());
        self.x.resize(chunks, Lanes::default());
        self.y.resize(chunks, Lanes::default());
        self.starts.clear();
        self.starts.resize((grid.columns * grid.rows) as usize + 1, 0);
    }

    /// Turns `starts`, where the caller has counted each cell's points in the entry after its own, into what it should be.
    pub fn sum_counts(&mut self) {
        let columns = self.grid.columns as usize;
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        self.totals.clear();
        self.totals.resize((columns + 1) * (self.grid.rows as usize + 1), 0);
        for row in 0..self.grid.rows as usize {
            let (above, below) = self.totals[row * (columns + 1)..].split_at_mut(columns + 1);
            let starts = &self.starts[row * columns..=(row + 1) * columns];
            for ((total, above), start) in below.iter_mut().zip(above).zip(starts) {
                *total = *above + start - starts[0];
            }
        }
    }

    #[inline(always)]
    pub fn is_lattice(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn chunks(&self) -> usize {
        match self.starts.last() {
            Some(&count) => (count as usize).div_ceil(LANES),
            None => (self.grid.rows as usize) << self.y_shift,
        }
    }

    /// The index of a lattice's chunk.
    #[inline(always)]
    pub fn chunk_at(&self, column: u32, row: u32) -> usize {
        ((row << self.y_shift) + column) as usize
    }

    /// The column and the row of each of a lattice's chunks.
    #[inline(always)]
    pub fn cell_of<S: Simd>(&self, chunk: U<S>) -> (U<S>, U<S>) {
        (chunk & self.x_mask as u32, chunk >> self.y_shift)
    }

    #[inline(always)]
    pub fn points(&self) -> SamplePoints<'_> {
        SamplePoints { x: &self.x, y: &self.y, x_mask: self.x_mask, y_shift: self.y_shift }
    }

    /// The cells under each footprint, and the lanes whose footprint may hold a sample.
    #[inline(always)]
    pub fn cells_under<S: Simd>(&self, footprint: &Footprint<S>) -> (Cells<S>, Mask<S>) {
        let grid = &self.grid;
        let (mut left, mut right) = (footprint.left.max(grid.min[0]), footprint.right.min(grid.max[0]));
        let (mut top, mut bottom) = (footprint.top.max(grid.min[1]), footprint.bottom.min(grid.max[1]));
        if self.is_lattice() {
            (left, right, top, bottom) = (left.ceil(), right.floor(), top.ceil(), bottom.floor());
        }
        let cells = Cells {
            left: grid.cell(0, left),
            right: grid.cell(0, right),
            top: grid.cell(1, top),
            bottom: grid.cell(1, bottom),
        };
        (cells, footprint.ahead & left.simd_le(right) & top.simd_le(bottom))
    }

    /// The lanes whose cells hold any sample.
    #[inline(always)]
    pub fn any_in<S: Simd>(&self, cells: &Cells<S>) -> Mask<S> {
        if self.is_lattice() {
            return Mask::splat(cells.top.simd, true);
        }
        // A summed-area table (Crow 1984) counts the points in any block by its four corners.
        let table = &self.totals[..];
        let stride = self.grid.columns + 1;
        let (above, below) = (cells.top * stride, (cells.bottom + 1) * stride);
        let falling = gather(table, above + cells.left) + gather(table, below + cells.right + 1);
        falling.simd_ne(gather(table, above + cells.right + 1) + gather(table, below + cells.left))
    }

    /// The chunks of the cells from `left` to `right` in a row of the grid.
    #[inline(always)]
    pub fn chunks_in(&self, row: u32, left: u32, right: u32) -> Range<usize> {
        if self.is_lattice() {
            return self.chunk_at(left, row)..self.chunk_at(right + 1, row);
        }
        let [start, end] = [left, right + 1].map(|column| self.starts[(row * self.grid.columns + column) as usize]);
        if start < end { start as usize / LANES..(end as usize).div_ceil(LANES) } else { 0..0 }
    }

    /// [`Self::chunks_in`] for each lane: the first chunk and the one after the last.
    #[inline(always)]
    pub fn runs<S: Simd>(&self, row: U<S>, left: U<S>, right: U<S>) -> (U<S>, U<S>) {
        if self.is_lattice() {
            return ((row << self.y_shift) + left, (row << self.y_shift) + right + 1);
        }
        let first_cell = row * self.grid.columns;
        let (start, end) = (gather(&self.starts, first_cell + left), gather(&self.starts, first_cell + right + 1));
        let first = start >> LANES.ilog2();
        (first, start.simd_lt(end).select((end + (LANES as u32 - 1)) >> LANES.ilog2(), first))
    }
}
