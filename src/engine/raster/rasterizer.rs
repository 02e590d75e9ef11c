//! Drawing one mesh over the camera's samples.
//!
//! The BVH drops the clusters that miss the samples or are hidden. The rest are set up sixteen triangles at a time, and
//! their pairs are queued, so that they are tested in one loop with no branch to mispredict.

use super::depth::DepthBuffer;
use super::front_to_back::{Children, FrontToBack};
use super::pairing::queue_pairs;
use super::{Batch, MeshView, SLOTS, Samples, Setups};
use crate::base::simd::*;
use crate::engine::world::World;

/// Triangles are drawn once this many have gathered.
const TRIANGLES_PER_TURN: usize = 8 * LANES;

/// One instance over one set of samples.
pub(super) struct Draw<'a, 'w> {
    pub world: &'a World<'w>,
    pub instance: u32,
    pub view: MeshView<'a, 'w>,
    pub samples: &'a Samples,
}

/// Memory that is reused from mesh to mesh.
#[derive(Default)]
pub(super) struct Rasterizer {
    pub waiting: FrontToBack,
    triangles: Queue,
    indices: Vec<[Lanes<u32>; 3]>,
    corners: Vec<[Lanes<f32>; 3]>,
    pairs: Queue,
    pub setups: Setups,
}

impl Rasterizer {
    #[simd]
    #[inline(never)]
    pub fn draw<S: Simd>(&mut self, simd: S, draw: &Draw, buffer: &mut DepthBuffer) {
        let instance = draw.view.instance;
        let mut next = Some(0);
        while let Some(index) = next {
            // Gather the triangles of the node's clusters, and put its other children in line.
            let node = &instance.mesh.bvh.nodes[index as usize];
            let children = Children::of(simd, node, &draw.view.clip_from_object, draw.samples);
            let visible = children.visible & if index == 0 { instance.roots } else { u16::MAX };
            let mut triangles = self.triangles.tail(LANES);
            for lane in each_lane(visible & node.leaves) {
                instance.mesh.prefetch_cluster(node.first[lane]);
                triangles.push_first(lane_numbers(simd) + node.first[lane], node.count[lane].into());
            }
            drop(triangles);
            self.waiting.push(node, &children, visible & !node.leaves);

            next = self.waiting.pop(simd, buffer, draw.samples).map(|child| child.first);
            if self.triangles.len() >= TRIANGLES_PER_TURN || next.is_none() {
                self.draw_gathered(simd, draw, next.is_none(), buffer);
            }
        }
    }

    /// Draws the whole batches among the gathered triangles, and if `all`, the rest too.
    #[inline(always)]
    fn draw_gathered<S: Simd>(&mut self, simd: S, draw: &Draw, all: bool, buffer: &mut DepthBuffer) {
        let count = self.triangles.len();
        let end = if all { count } else { count - count % LANES };
        self.triangles.pad();
        self.fetch_corners(simd, draw, end);

        // Set the batches up, and test their pairs whenever the slots are full.
        let [right, bottom] = draw.samples.grid.extent();
        let extent = [splat(simd, right), splat(simd, bottom)];
        let mut slot = 0;
        for start in (0..end).step_by(LANES) {
            let batch = Batch::new(simd, &self.corners.as_chunks().0[start / LANES], &draw.view);
            let (cells, over_samples) = draw.samples.cells_under(&batch.footprint);
            let wanted = over_samples & mask(simd, first_lanes(count - start));
            if wanted.any_true() {
                let triangles = self.triangles.vector_at(simd, start);
                let live = wanted & self.setups.set(slot, &batch, triangles, &draw.view, extent);
                queue_pairs(&mut self.pairs, draw.samples, &self.setups, slot, &cells, live);
                slot += LANES;
            }
            if slot == SLOTS || start + LANES >= end {
                buffer.test(simd, draw.world, draw.samples.points(), &self.setups, &self.pairs, draw.instance);
                self.pairs.clear();
                slot = 0;
            }
        }

        // Keep what is left for the next turn.
        let rest = self.triangles.vector_at(simd, end);
        self.triangles.clear();
        self.triangles.tail(1).push_first(rest, count - end);
    }

    /// Of the first `count` triangles. Fetching all first lets the loads of one batch overlap the waits of another.
    #[inline(always)]
    fn fetch_corners<S: Simd>(&mut self, simd: S, draw: &Draw, count: usize) {
        let mesh = &*draw.view.instance.mesh;
        self.indices.clear();
        for start in (0..count).step_by(LANES) {
            let [a, b, c, _] = mesh.indices(self.triangles.vector_at(simd, start));
            self.indices.push([a.into(), b.into(), c.into()]);
        }
        self.corners.clear();
        for indices in self.indices.as_flattened() {
            self.corners.push(gather_rows(&mesh.geometry.positions, indices.load(simd)).0.stored());
        }
    }
}
