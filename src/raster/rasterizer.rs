//! Pairing a mesh's triangles with the chunks of samples that they may cover.
//!
//! The tree drops the clusters that miss the samples. The rest are set up sixteen triangles at a time, and their
//! pairs are queued, so that the target tests them in one loop with no branch to mispredict.

use super::projection::Clip;
use super::samples::Cells;
use super::setup::{Batch, SLOTS, Winding};
use super::{Footprint, Pair, Projection, Samples, Setups};
use crate::mesh::{Mesh, Node, Tree};
use crate::simd::*;

/// What is kept of the triangles that cover the samples.
pub(crate) trait Target {
    /// Which of the sixteen chunks from `first` could be changed by something that is no nearer than `nearest`.
    fn open_chunks<S: Simd>(&self, simd: S, first: usize, nearest: f32) -> u16;

    fn test<S: Simd>(&mut self, simd: S, samples: &Samples, setups: &Setups, pairs: &mut Queue);
}

/// A triangle over more cells than this follows its edges, row by row, instead of filling its rectangle.
const MOST_CELLS: u32 = 24;

/// Triangles are drawn once this many have gathered, so that what they hide can be skipped soon after.
const TRIANGLES_PER_TURN: usize = 4 * LANES;

/// Memory that is reused from mesh to mesh.
#[derive(Default)]
pub(crate) struct Rasterizer {
    nodes: Vec<u32>,
    triangles: Queue,
    corners: Vec<[Lanes<u32>; 3]>,
    positions: Vec<[Lanes<f32>; 3]>,
    pairs: Queue,
    pub(super) setups: Setups,
}

/// One mesh over one set of samples.
struct Pass<'a> {
    mesh: &'a Mesh,
    clip_from_object: Projection,
    winding: Winding,
    samples: &'a Samples,
}

impl Rasterizer {
    /// Appends the items of a tree with one to a leaf whose boxes may cover a sample.
    #[simd]
    pub fn cull<S: Simd, T: Target>(
        &mut self,
        simd: S,
        tree: &Tree,
        view: (&Projection, &Samples),
        target: &T,
        items: &mut Vec<u32>,
    ) {
        self.nodes.push(0);
        while let Some(index) = self.nodes.pop() {
            let node = &tree.nodes[index as usize];
            let visible = visible_children(simd, node, view.0, view.1, target);
            items.extend(each_lane(visible & node.leaves).map(|lane| node.first[lane]));
            self.nodes.extend(each_lane(visible & !node.leaves).map(|lane| node.first[lane]));
        }
    }

    #[simd]
    pub fn draw<S: Simd, T: Target>(
        &mut self,
        simd: S,
        mesh: &Mesh,
        view: (Projection, &Samples),
        winding: Winding,
        target: &mut T,
    ) {
        let pass = Pass { mesh, clip_from_object: view.0, winding, samples: view.1 };
        let mut next = Some(0);
        while let Some(index) = next {
            let node = &mesh.tree.nodes[index as usize];
            let visible = visible_children(simd, node, &pass.clip_from_object, pass.samples, target);
            for lane in each_lane(visible & node.leaves) {
                self.triangles.push_first(lane_numbers(simd) + node.first[lane], node.count[lane].into());
            }
            self.nodes.extend(each_lane(visible & !node.leaves).map(|lane| node.first[lane]));
            next = self.nodes.pop();
            if self.triangles.len() >= TRIANGLES_PER_TURN || next.is_none() {
                self.draw_gathered(simd, &pass, next.is_none(), target);
            }
        }
    }

    /// Draws the whole batches among the gathered triangles, and if `all`, the rest too.
    #[inline(always)]
    fn draw_gathered<S: Simd, T: Target>(&mut self, simd: S, pass: &Pass, all: bool, target: &mut T) {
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
            let [a, b, c] = &self.positions.as_chunks().0[start / LANES];
            let batch =
                (self.triangles.vector_at(simd, start), [V3::load(simd, a), V3::load(simd, b), V3::load(simd, c)]);
            if self.queue_batch(pass, target, batch, mask(simd, first_lanes(count - start)), slot) {
                slot += LANES;
            }
            if slot == SLOTS || start + LANES >= end {
                target.test(simd, pass.samples, &self.setups, &mut self.pairs);
                self.pairs.clear();
                slot = 0;
            }
        }
        let rest = self.triangles.vector_at(simd, end);
        self.triangles.clear();
        self.triangles.push_first(rest, count - end);
    }

    /// Sets up sixteen triangles from `slot`, and queues their pairs. Returns false if none needs its slot.
    #[inline(always)]
    fn queue_batch<S: Simd, T: Target>(
        &mut self,
        pass: &Pass,
        target: &T,
        (triangles, corners): (U<S>, [V3<S>; 3]),
        present: Mask<S>,
        slot: usize,
    ) -> bool {
        let [a, b, c] = corners;
        let project = &pass.clip_from_object;
        let (batch, footprint) =
            project_batch(triangles, [project.point(a), project.point(b), project.point(c)], pass.winding);
        let (cells, over_samples) = pass.samples.cells_under(&footprint);
        if !(present & over_samples).any_true() {
            return false;
        }
        let live = present & over_samples & self.setups.set(slot, &batch, pass.winding, &pass.samples.grid);
        let large = ((cells.right - cells.left + 1) * (cells.bottom - cells.top + 1)).simd_gt(MOST_CELLS);
        self.queue_rectangles(pass.samples, &cells, live & !large, slot);
        for lane in each_lane(bits(live & large)) {
            let block = [cells.left[lane], cells.right[lane], cells.top[lane], cells.bottom[lane]];
            self.queue_spans(triangles.simd, pass.samples, target, block, slot + lane);
        }
        true
    }

    /// Queues every chunk under the cells of each live lane. All lanes step through their rows and chunks together.
    #[inline(always)]
    fn queue_rectangles<S: Simd>(&mut self, samples: &Samples, cells: &Cells<S>, mut live: Mask<S>, first_slot: usize) {
        let (slots, mut row) = (lane_numbers(cells.top.simd) + first_slot as u32, cells.top);
        while live.any_true() {
            let (mut chunk, end) = samples.runs(live.select(row, cells.top), cells.left, cells.right);
            let mut in_run = live & chunk.simd_lt(end);
            while in_run.any_true() {
                self.pairs.push((chunk << Pair::CHUNK_SHIFT) | slots, in_run);
                chunk += 1;
                in_run &= chunk.simd_lt(end);
            }
            row += 1;
            live &= row.simd_le(cells.bottom);
        }
    }

    /// Queues the chunks between one triangle's edges, sixteen rows at a time.
    #[inline(always)]
    fn queue_spans<S: Simd, T: Target>(
        &mut self,
        simd: S,
        samples: &Samples,
        target: &T,
        [left, right, top, bottom]: [u32; 4],
        slot: usize,
    ) {
        // In cells: room for the rounding in where a strip or a span ends.
        const MARGIN: f32 = 1.0 / 64.0;
        let grid = &samples.grid;
        let (width, height) = (1.0 / grid.cells_per_unit[0], 1.0 / grid.cells_per_unit[1]);
        for first_row in (top..=bottom).step_by(LANES) {
            let row = (lane_numbers(simd) + first_row).min(bottom);
            let strip = fma(row.cast_signed().to_float::<F<S>>(), height, grid.min[1]);
            let strip = [strip - MARGIN * height, strip + (1.0 + MARGIN) * height];
            let (from, to) = self.setups.spans(slot, strip[0], strip[1]);
            let (from, to) = ((from - MARGIN * width).max(grid.min[0]), (to + MARGIN * width).min(grid.max[0]));
            let nearest = self.setups.nearest_over(slot, [from, to], strip);
            let (first, end) = samples.runs(row, grid.cell(0, from).max(left), grid.cell(0, to).min(right));
            let rows = first_lanes((bottom + 1 - first_row) as usize) & bits(from.simd_le(to) & first.simd_lt(end));
            for lane in each_lane(rows) {
                for chunk in (first[lane]..end[lane]).step_by(LANES) {
                    let pairs = ((lane_numbers(simd) + chunk) << Pair::CHUNK_SHIFT) | slot as u32;
                    let open = target.open_chunks(simd, chunk as usize, nearest[lane]);
                    self.pairs.push(pairs, mask(simd, open & first_lanes((end[lane] - chunk) as usize)));
                }
            }
        }
    }
}

#[inline(always)]
fn visible_children<S: Simd, T: Target>(
    simd: S,
    node: &Node,
    projection: &Projection,
    samples: &Samples,
    target: &T,
) -> u16 {
    let footprint = projection.boxes(V3::load(simd, &node.centre), V3::load(simd, &node.reach));
    let (cells, over_samples) = samples.cells_under(&footprint);
    let candidates = node.children & bits(over_samples);
    if samples.is_lattice() {
        return candidates;
    }
    let mut visible = 0;
    for lane in each_lane(candidates) {
        'rows: for row in cells.top[lane]..cells.bottom[lane] + 1 {
            let mut run = samples.run(row, cells.left[lane], cells.right[lane]);
            while run.start < run.end {
                if target.open_chunks(simd, run.start, footprint.nearest[lane]) & first_lanes(run.len()) != 0 {
                    visible |= 1 << lane;
                    break 'rows;
                }
                run.start += LANES;
            }
        }
    }
    visible
}

/// The triangles' footprints, in which those that turn the wrong way are not ahead.
#[inline(always)]
fn project_batch<S: Simd>(triangles: U<S>, corners: [Clip<S>; 3], winding: Winding) -> (Batch<S>, Footprint<S>) {
    let [a, b, c] = corners;
    let (p, q, r) = (a.divided(), b.divided(), c.divided());
    let (low, high) = (p.min(q).min(r), p.max(q).max(r));
    let whole = a.w.min(b.w).min(c.w).simd_gt(0.0);
    let mut footprint =
        Footprint { left: low.x, right: high.x, top: low.y, bottom: high.y, nearest: high.depth, ahead: whole };
    let mut reference = p.depth.min(q.depth).min(r.depth);
    if winding != Winding::Either {
        footprint.ahead &= winding.admits(fma(q.x - p.x, r.y - p.y, (q.y - p.y) * (p.x - r.x)));
    }
    if !whole.all_true() {
        // A triangle that crosses the viewer's plane has no corners to bound it by.
        let loose = Footprint::of_range(a.min(b).min(c), a.max(b).max(c));
        footprint = Footprint {
            left: whole.select(footprint.left, loose.left),
            right: whole.select(footprint.right, loose.right),
            top: whole.select(footprint.top, loose.top),
            bottom: whole.select(footprint.bottom, loose.bottom),
            nearest: whole.select(footprint.nearest, loose.nearest),
            ahead: footprint.ahead | (loose.ahead & !whole),
        };
        reference = whole.select(reference, splat(reference.simd, 0.0));
    }
    (Batch { triangles, corners, nearest: footprint.nearest, reference }, footprint)
}
