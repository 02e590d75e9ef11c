//! An irregular z-buffer: the visible points themselves are the samples that a light's view rasterizes over.
//!
//! A mesh's clusters are narrowed down in stages: to the blocks of points under them, to the chunks, and to the chunks
//! with a lit point right behind them. Each stage is one loop over a queue. Only the clusters that are left are fetched.

use std::ops::Range;

use super::cloud::{Area, Boxes, Cloud};
use crate::mesh::{Geometry, Mesh, Node, Tree};
use crate::raster::{Batch, Pair, Projection, SLOTS, Setups, Winding};
use crate::simd::*;

/// Clusters are drawn once this many have gathered, so that what they hide is skipped soon after.
const CLUSTERS_PER_TURN: usize = 48;
/// A queue's item is a block or a chunk, above the place of a cluster in its turn.
const CLUSTER_BITS: u32 = (CLUSTERS_PER_TURN + LANES).next_power_of_two().ilog2();
/// Pairs are tested before their queue outgrows the nearest cache.
const PAIRS_PER_TURN: usize = 1024;

/// For each block. Retiring then costs a small share of what testing does.
const PAIRS_PER_RETIRING: usize = 32;

#[derive(Clone, Copy)]
struct Cluster {
    area: Area,
    first: u32,
    count: u8,
    /// Where its chunks end in their queue, or 0 if it has none.
    end: u32,
}

/// Memory that is reused from mesh to mesh.
#[derive(Default)]
pub(super) struct Occlusion {
    nodes: Vec<u32>,
    clusters: Vec<Cluster>,
    blocks: Queue,
    chunks: Queue,
    corners: Vec<[Lanes<f32>; 3]>,
    setups: Setups,
    pairs: Queue,
    /// The pairs that were tested since the dark points were last retired.
    tested: usize,
}

impl Occlusion {
    /// Appends the items of a tree with one to a leaf whose boxes may hide a point.
    #[simd]
    pub fn cull<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        projection: &Projection,
        cloud: &Cloud,
        items: &mut Vec<u32>,
    ) {
        self.nodes.push(0);
        while let Some(index) = self.nodes.pop() {
            let node = &tree.nodes[index as usize];
            let (boxes, children) = children_over(simd, node, projection, cloud);
            for lane in each_lane(children) {
                if hides_a_block(simd, cloud, &boxes.lane(lane)) {
                    if node.leaves >> lane & 1 == 0 { &mut self.nodes } else { &mut *items }.push(node.first[lane]);
                }
            }
        }
    }

    /// Darkens the points that a mesh hides.
    #[simd]
    pub fn draw<S: Simd>(&mut self, simd: S, mesh: &Mesh, view: (&Projection, Winding), cloud: &mut Cloud) {
        let mut next = Some(0);
        while let Some(index) = next {
            let node = &mesh.tree.nodes[index as usize];
            let (boxes, children) = children_over(simd, node, view.0, cloud);
            for lane in each_lane(children & !node.leaves) {
                if hides_a_block(simd, cloud, &boxes.lane(lane)) {
                    self.nodes.push(node.first[lane]);
                }
            }
            for lane in each_lane(children & node.leaves) {
                let (first, count) = (node.first[lane], node.count[lane]);
                self.clusters.push(Cluster { area: boxes.lane(lane), first, count, end: 0 });
            }
            next = self.nodes.pop();
            if self.clusters.len() >= CLUSTERS_PER_TURN || next.is_none() {
                self.find_chunks(simd, cloud);
                self.draw_clusters(simd, &mesh.geometry, view, cloud);
            }
        }
    }

    /// Lists each cluster's chunks, and drops the clusters that have none.
    #[simd]
    #[inline(never)]
    fn find_chunks<S: Simd>(&mut self, simd: S, cloud: &Cloud) {
        let (clusters, lanes) = (&mut self.clusters[..], lane_numbers(simd) << CLUSTER_BITS);
        let split = |item: u32| ((item >> CLUSTER_BITS) as usize, (item % (1 << CLUSTER_BITS)) as usize);
        let sixteen = (LANES as u32) << CLUSTER_BITS;
        self.blocks.clear();
        let mut blocks = self.blocks.tail(clusters.len() * cloud.block_boxes.len());
        for (index, cluster) in clusters.iter().enumerate() {
            let mut items = lanes + index as u32;
            for boxes in &cloud.block_boxes {
                blocks.push(items, boxes.behind(simd, &cluster.area));
                items += sixteen;
            }
        }
        drop(blocks);

        self.chunks.clear();
        let (mut chunks, chunk_boxes) = (self.chunks.tail(self.blocks.len()), &cloud.chunk_boxes[..]);
        for &item in self.blocks.iter() {
            let (block, index) = split(item);
            let items = lanes + (block as u32 * sixteen + index as u32);
            chunks.push(items, chunk_boxes[block].behind(simd, &clusters[index].area));
        }
        drop(chunks);

        let (items, dark, mut kept) = (&mut self.chunks[..], cloud.dark.as_flattened(), 0);
        let chunks = &cloud.chunks.as_flattened()[..dark.len()];
        for at in 0..items.len() {
            let (chunk, index) = split(items[at]);
            let (cluster, before) = (&mut clusters[index], kept);
            items[kept] = chunk as u32;
            kept += usize::from(chunks[chunk].behind(simd, &cluster.area) & !dark[chunk] != 0);
            cluster.end = std::hint::select_unpredictable(kept > before, kept as u32, cluster.end);
        }
        self.clusters.retain(|cluster| cluster.end != 0);
    }

    #[simd]
    #[inline(never)]
    fn draw_clusters<S: Simd>(
        &mut self,
        simd: S,
        geometry: &Geometry,
        view: (&Projection, Winding),
        cloud: &mut Cloud,
    ) {
        // Fetching all corners first lets the loads of one cluster overlap the waits of another.
        self.corners.resize(self.corners.len().max(3 * self.clusters.len()), Default::default());
        for (cluster, corners) in self.clusters.iter().zip(self.corners.as_chunks_mut::<3>().0) {
            let indices = columns_from(simd, &geometry.triangles, cluster.first);
            for corner in 0..3 {
                corners[corner] = gather_rows(&geometry.positions, indices[corner]).0.stored();
            }
        }
        let (grid, mut slot, mut start) = (cloud.whole.grid(1, 1), 0, 0);
        for index in 0..self.clusters.len() {
            let Cluster { count, end, .. } = self.clusters[index];
            let batch = Batch::new(U::splat(simd, 0), &self.corners.as_chunks().0[index], view.0, view.1);
            let live = self.setups.set(slot, &batch, &grid) & mask(simd, first_lanes(count.into()));
            self.queue_pairs(&batch, (slot, live), start..end as usize, cloud);
            (slot, start) = (slot + LANES, end as usize);
            if slot == SLOTS || self.pairs.len() > PAIRS_PER_TURN || index + 1 == self.clusters.len() {
                test(simd, &self.setups, &self.pairs, cloud);
                self.tested += self.pairs.len();
                self.pairs.clear();
                slot = 0;
            }
        }
        if self.tested > PAIRS_PER_RETIRING * cloud.blocks() {
            cloud.retire_dark(simd);
            self.tested = 0;
        }
        self.clusters.clear();
    }

    /// Pairs each of a cluster's chunks with the live triangles that reach its box.
    #[inline(always)]
    fn queue_pairs<S: Simd>(
        &mut self,
        batch: &Batch<S>,
        (slot, live): (usize, Mask<S>),
        chunks: Range<usize>,
        cloud: &Cloud,
    ) {
        let simd = batch.footprint.left.simd;
        let (slopes, slots) = (self.setups.slopes(simd, slot), lane_numbers(simd) + slot as u32);
        let (mut pairs, chunk_boxes) = (self.pairs.tail(chunks.len()), &cloud.chunk_boxes[..]);
        for &chunk in &self.chunks[chunks] {
            let area = chunk_boxes[chunk as usize / LANES].lane(chunk as usize % LANES);
            let [left, right, top, bottom] = area.sides;
            let sides = [splat(simd, left), splat(simd, right), splat(simd, top), splat(simd, bottom)];
            let reach = area.under(&batch.footprint) & slopes.may_cover(sides, splat(simd, area.depth));
            pairs.push(slots | (chunk << Pair::CHUNK_SHIFT), live & reach);
        }
    }
}

#[simd]
#[inline(never)]
fn test<S: Simd>(simd: S, setups: &Setups, pairs: &[u32], cloud: &mut Cloud) {
    let dark = cloud.dark.as_flattened_mut();
    let chunks = &cloud.chunks.as_flattened()[..dark.len()];
    for &pair in pairs {
        let (chunk, dark) = (&chunks[Pair(pair).chunk()], &mut dark[Pair(pair).chunk()]);
        let (covered, depth) = setups.at(simd, Pair(pair).slot()).cover(chunk.x.load(simd), chunk.y.load(simd));
        *dark |= bits(covered & depth.simd_gt(chunk.depth.load(simd)));
    }
}

/// The boxes of a node's children, and those that lie before the cloud as a whole.
#[inline(always)]
fn children_over<S: Simd>(simd: S, node: &Node, projection: &Projection, cloud: &Cloud) -> (Boxes, u16) {
    let footprint = projection.boxes(V3::load(simd, &node.centre), V3::load(simd, &node.reach));
    (Boxes::of(&footprint), node.children & bits(footprint.ahead & cloud.whole.under(&footprint)))
}

#[inline(always)]
fn hides_a_block<S: Simd>(simd: S, cloud: &Cloud, caster: &Area) -> bool {
    let mut hidden = Mask::splat(simd, false);
    for boxes in &cloud.block_boxes {
        hidden |= boxes.behind(simd, caster);
    }
    hidden.any_true()
}
