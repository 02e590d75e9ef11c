//! Pairing a mesh's triangles with the chunks of the camera's samples that they may cover.
//!
//! The tree drops the clusters that miss the samples. The rest are set up sixteen triangles at a time, and their
//! pairs are queued, so that they are tested in one loop with no branch to mispredict.

use super::depth::DepthBuffer;
use super::samples::Cells;
use super::{Batch, Pair, Projection, SLOTS, Samples, Setups, Winding};
use crate::mesh::{Mesh, Node, Tree};
use crate::simd::*;

/// A triangle over more cells than this follows its edges, row by row, instead of filling its rectangle.
const MOST_CELLS: u32 = 24;

/// Triangles are drawn once this many have gathered.
const TRIANGLES_PER_TURN: usize = 8 * LANES;

/// Memory that is reused from mesh to mesh.
#[derive(Default)]
pub(super) struct Rasterizer {
    nodes: Vec<u32>,
    triangles: Queue,
    corners: Vec<[Lanes<u32>; 3]>,
    positions: Vec<[Lanes<f32>; 3]>,
    pairs: Queue,
    pub setups: Setups,
}

/// One mesh over one set of samples.
pub(super) struct Pass<'a> {
    pub mesh: &'a Mesh,
    pub instance: u32,
    pub clip_from_object: Projection,
    pub winding: Winding,
    pub samples: &'a Samples,
}

impl Rasterizer {
    /// Appends the items of a tree with one to a leaf whose boxes may cover a sample.
    #[simd]
    pub fn cull<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        projection: &Projection,
        samples: &Samples,
        items: &mut Vec<u32>,
    ) {
        self.nodes.push(0);
        while let Some(index) = self.nodes.pop() {
            let node = &tree.nodes[index as usize];
            let visible = visible_children(simd, node, projection, samples);
            items.extend(each_lane(visible & node.leaves).map(|lane| node.first[lane]));
            self.nodes.extend(each_lane(visible & !node.leaves).map(|lane| node.first[lane]));
        }
    }

    #[simd]
    pub fn draw<S: Simd>(&mut self, simd: S, pass: &Pass, buffer: &mut DepthBuffer) {
        let mut next = Some(0);
        while let Some(index) = next {
            let node = &pass.mesh.tree.nodes[index as usize];
            let visible = visible_children(simd, node, &pass.clip_from_object, pass.samples);
            let mut triangles = self.triangles.tail(LANES);
            for lane in each_lane(visible & node.leaves) {
                triangles.push_first(lane_numbers(simd) + node.first[lane], node.count[lane].into());
            }
            drop(triangles);
            self.nodes.extend(each_lane(visible & !node.leaves).map(|lane| node.first[lane]));
            next = self.nodes.pop();
            if self.triangles.len() >= TRIANGLES_PER_TURN || next.is_none() {
                self.draw_gathered(simd, pass, next.is_none(), buffer);
            }
        }
    }

    /// Draws the whole batches among the gathered triangles, and if `all`, the rest too.
    #[inline(always)]
    fn draw_gathered<S: Simd>(&mut self, simd: S, pass: &Pass, all: bool, buffer: &mut DepthBuffer) {
        let count = self.triangles.len();
        let (end, mut slot) = (if all { count } else { count - count % LANES }, 0);
        self.triangles.pad();
        // Fetching all corners first lets the loads of one batch overlap the waits of another.
        let geometry = &pass.mesh.geometry;
        self.corners.clear();
        for start in (0..end).step_by(LANES) {
            let indices = gather_columns(&geometry.triangles, self.triangles.vector_at(simd, start));
            self.corners.push([indices[0].into(), indices[1].into(), indices[2].into()]);
        }
        self.positions.clear();
        for corner in self.corners.as_flattened() {
            self.positions.push(gather_rows(&geometry.positions, corner.load(simd)).0.stored());
        }
        for start in (0..end).step_by(LANES) {
            let (triangles, corners) =
                (self.triangles.vector_at(simd, start), &self.positions.as_chunks().0[start / LANES]);
            let batch = Batch::new(triangles, corners, &pass.clip_from_object, pass.winding);
            if self.queue_batch(pass.samples, &batch, mask(simd, first_lanes(count - start)), slot) {
                slot += LANES;
            }
            if slot == SLOTS || start + LANES >= end {
                buffer.test(simd, pass.samples.points(), &self.setups, &self.pairs, pass.instance);
                self.pairs.clear();
                slot = 0;
            }
        }
        let rest = self.triangles.vector_at(simd, end);
        self.triangles.clear();
        self.triangles.tail(1).push_first(rest, count - end);
    }

    /// Sets up sixteen triangles from `slot`, and queues their pairs. Returns false if none needs its slot.
    #[inline(always)]
    fn queue_batch<S: Simd>(&mut self, samples: &Samples, batch: &Batch<S>, present: Mask<S>, slot: usize) -> bool {
        let (cells, over_samples) = samples.cells_under(&batch.footprint);
        if !(present & over_samples).any_true() {
            return false;
        }
        let live = present & over_samples & self.setups.set(slot, batch, &samples.grid);
        let large = ((cells.right - cells.left + 1) * (cells.bottom - cells.top + 1)).simd_gt(MOST_CELLS);
        if samples.is_lattice() {
            self.queue_packets(samples, &cells, live & !large, slot);
        } else {
            self.queue_runs(samples, &cells, live & !large, slot);
        }
        for lane in each_lane(bits(live & large)) {
            let block = [cells.left[lane], cells.right[lane], cells.top[lane], cells.bottom[lane]];
            self.queue_spans(cells.left.simd, samples, block, slot + lane);
        }
        true
    }

    /// Queues the packet in each cell of each live lane. Every lane moves on to its next row by itself, so there is just
    /// one loop whose end can be mispredicted.
    #[inline(always)]
    fn queue_packets<S: Simd>(&mut self, samples: &Samples, cells: &Cells<S>, mut live: Mask<S>, first_slot: usize) {
        const NEXT: u32 = 1 << Pair::CHUNK_SHIFT;
        let slots = lane_numbers(cells.top.simd) + first_slot as u32;
        let (first, end) = samples.runs(cells.top, cells.left, cells.right);
        let last = (samples.runs(cells.bottom, cells.right, cells.right).0 << Pair::CHUNK_SHIFT) | slots;
        let (width, next_row) = ((end - first - 1) << Pair::CHUNK_SHIFT, samples.chunk_at(0, 1) as u32 * NEXT);
        let mut pair = (first << Pair::CHUNK_SHIFT) | slots;
        let (mut row_end, mut pairs) = (pair + width, self.pairs.tail(MOST_CELLS as usize));
        while live.any_true() {
            pairs.push(pair, live);
            live &= pair.simd_ne(last);
            let wraps = pair.simd_eq(row_end);
            row_end = wraps.select(row_end + next_row, row_end);
            pair = wraps.select(row_end - width, pair + NEXT);
        }
    }

    /// [`Self::queue_packets`] for scattered samples. All lanes step through their rows and chunks together.
    #[inline(always)]
    fn queue_runs<S: Simd>(&mut self, samples: &Samples, cells: &Cells<S>, mut live: Mask<S>, first_slot: usize) {
        let (slots, mut row) = (lane_numbers(cells.top.simd) + first_slot as u32, cells.top);
        while live.any_true() {
            let (mut chunk, end) = samples.runs(live.select(row, cells.top), cells.left, cells.right);
            let mut in_run = live & chunk.simd_lt(end);
            while in_run.any_true() {
                self.pairs.tail(1).push((chunk << Pair::CHUNK_SHIFT) | slots, in_run);
                chunk += 1;
                in_run &= chunk.simd_lt(end);
            }
            row += 1;
            live &= row.simd_le(cells.bottom);
        }
    }

    /// Queues the chunks between one triangle's edges, sixteen rows at a time.
    #[inline(always)]
    fn queue_spans<S: Simd>(&mut self, simd: S, samples: &Samples, [left, right, top, bottom]: [u32; 4], slot: usize) {
        // In cells: room for the rounding in where a strip or a span ends.
        const MARGIN: f32 = 1.0 / 64.0;
        let grid = &samples.grid;
        let (width, height) = (1.0 / grid.cells_per_unit[0], 1.0 / grid.cells_per_unit[1]);
        for first_row in (top..bottom + 1).step_by(LANES) {
            let row = (lane_numbers(simd) + first_row).min(bottom);
            let strip = fma(row.cast_signed().to_float::<F<S>>(), height, grid.min[1]);
            let (from, to) = self.setups.spans(slot, strip - MARGIN * height, strip + (1.0 + MARGIN) * height);
            let (from, to) = ((from - MARGIN * width).max(grid.min[0]), (to + MARGIN * width).min(grid.max[0]));
            let (first, end) = samples.runs(row, grid.cell(0, from).max(left), grid.cell(0, to).min(right));
            let rows = first_lanes((bottom + 1 - first_row) as usize) & bits(from.simd_le(to) & first.simd_lt(end));
            let (first, end) = (Lanes::from(first), Lanes::from(end));
            for lane in each_lane(rows) {
                for chunk in (first.0[lane]..end.0[lane]).step_by(LANES) {
                    let pairs = ((lane_numbers(simd) + chunk) << Pair::CHUNK_SHIFT) | slot as u32;
                    self.pairs.tail(1).push_first(pairs, LANES.min((end.0[lane] - chunk) as usize));
                }
            }
        }
    }
}

#[inline(always)]
fn visible_children<S: Simd>(simd: S, node: &Node, projection: &Projection, samples: &Samples) -> u16 {
    let footprint = projection.boxes(V3::load(simd, &node.centre), V3::load(simd, &node.reach));
    let (cells, over_samples) = samples.cells_under(&footprint);
    node.children & bits(over_samples & samples.any_in(&cells))
}
