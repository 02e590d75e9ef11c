//! Pairing triangles with the chunks of the camera's samples that they may cover.

use super::samples::Cells;
use super::{Pair, Samples, Setups};
use crate::base::simd::*;

/// A triangle over more cells than this follows its edges, row by row, instead of filling its rectangle.
const MOST_CELLS: u32 = 24;

/// Queues the pairs of the `live` triangles in the sixteen slots from `first_slot`, which lie over these cells.
#[inline(always)]
pub(super) fn queue_pairs<S: Simd>(
    pairs: &mut Queue,
    samples: &Samples,
    setups: &Setups,
    first_slot: usize,
    cells: &Cells<S>,
    live: Mask<S>,
) {
    let is_large = ((cells.right - cells.left + 1) * (cells.bottom - cells.top + 1)).simd_gt(MOST_CELLS);
    if samples.is_lattice() {
        queue_packets(pairs, samples, setups, cells, live & !is_large, first_slot);
    } else {
        queue_runs(pairs, samples, cells, live & !is_large, first_slot);
    }
    for lane in each_lane(bits(live & is_large)) {
        queue_spans(cells.left.simd, pairs, samples, setups, cells.lane(lane), first_slot + lane);
    }
}

/// Queues the packets in the cells of each live lane, but for those outside an edge. Every lane moves on to its next
/// row by itself, so there is just one loop whose end can be mispredicted.
#[inline(always)]
fn queue_packets<S: Simd>(
    pairs: &mut Queue,
    samples: &Samples,
    setups: &Setups,
    cells: &Cells<S>,
    mut live: Mask<S>,
    first_slot: usize,
) {
    const NEXT_CHUNK: u32 = 1 << Pair::CHUNK_SHIFT;
    let next_row = samples.chunk_at(0, 1) as u32 * NEXT_CHUNK;

    // Find each triangle's first and last pair.
    let slots = lane_numbers(cells.top.simd) + first_slot as u32;
    let (first, end) = samples.runs(cells.top, cells.left, cells.right);
    let last = (samples.runs(cells.bottom, cells.right, cells.right).0 << Pair::CHUNK_SHIFT) | slots;
    let width = (end - first - 1) << Pair::CHUNK_SHIFT;

    // Step from the one to the other.
    let edges = setups.over_packets(cells.top.simd, first_slot);
    let mut pair = (first << Pair::CHUNK_SHIFT) | slots;
    let mut row_end = pair + width;
    let mut pairs = pairs.tail(MOST_CELLS as usize);
    while live.any_true() {
        let (column, row) = samples.cell_of(pair >> Pair::CHUNK_SHIFT);
        pairs.push(pair, live & edges.reach(as_float(column), as_float(row)));
        live &= pair.simd_ne(last);
        let wraps = pair.simd_eq(row_end);
        row_end = wraps.select(row_end + next_row, row_end);
        pair = wraps.select(row_end - width, pair + NEXT_CHUNK);
    }
}

/// [`queue_packets`] for scattered samples. All lanes step through their rows and chunks together.
#[inline(always)]
fn queue_runs<S: Simd>(pairs: &mut Queue, samples: &Samples, cells: &Cells<S>, mut live: Mask<S>, first_slot: usize) {
    let slots = lane_numbers(cells.top.simd) + first_slot as u32;
    let mut row = cells.top;
    while live.any_true() {
        let (mut chunk, end) = samples.runs(live.select(row, cells.top), cells.left, cells.right);
        let mut in_run = live & chunk.simd_lt(end);
        while in_run.any_true() {
            pairs.tail(1).push((chunk << Pair::CHUNK_SHIFT) | slots, in_run);
            chunk += 1;
            in_run &= chunk.simd_lt(end);
        }
        row += 1;
        live &= row.simd_le(cells.bottom);
    }
}

/// Queues the chunks between one triangle's edges, sixteen rows at a time.
#[inline(always)]
fn queue_spans<S: Simd>(simd: S, pairs: &mut Queue, samples: &Samples, setups: &Setups, cells: [u32; 4], slot: usize) {
    // In cells: room for the rounding in where a strip or a span ends.
    const MARGIN: f32 = 1.0 / 64.0;
    let [left, right, top, bottom] = cells;
    let grid = &samples.grid;
    let [width, height] = grid.cells_per_unit.map(f32::recip);
    for first_row in (top..bottom + 1).step_by(LANES) {
        // Find where the triangle starts and ends in each row of cells.
        let row = (lane_numbers(simd) + first_row).min(bottom);
        let strip = fma(as_float(row), height, grid.min[1]);
        let (from, to) = setups.spans(slot, strip - MARGIN * height, strip + (1.0 + MARGIN) * height);
        let (from, to) = ((from - MARGIN * width).max(grid.min[0]), (to + MARGIN * width).min(grid.max[0]));
        let (first, end) = samples.runs(row, grid.cell(0, from).max(left), grid.cell(0, to).min(right));
        let rows = first_lanes((bottom + 1 - first_row) as usize) & bits(from.simd_le(to) & first.simd_lt(end));

        // Queue each row's chunks.
        let (first, end) = (Lanes::from(first), Lanes::from(end));
        for lane in each_lane(rows) {
            for chunk in (first.0[lane]..end.0[lane]).step_by(LANES) {
                let run = ((lane_numbers(simd) + chunk) << Pair::CHUNK_SHIFT) | slot as u32;
                pairs.tail(1).push_first(run, LANES.min((end.0[lane] - chunk) as usize));
            }
        }
    }
}
