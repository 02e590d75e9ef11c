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

/// A cluster is broad if its box has the area of this many blocks of points.
const BROAD: f32 = 32.0;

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
    pub fn draw<S: Simd>(&mut self, simd: S, mesh: &Mesh, projection: &Projection, cloud: &mut Cloud) {
        let mut next = Some(0);
        while let Some(index) = next {
            let node = &mesh.tree.nodes[index as usize];
            let (boxes, children) = children_over(simd, node, projection, cloud);
            for lane in each_lane(children & !node.leaves) {
                if hides_a_block(simd, cloud, &boxes.lane(lane)) {
                    self.nodes.push(node.first[lane]);
                }
            }
            let broad = bits(boxes.sizes(simd).simd_gt(cloud.block_size * BROAD));
            for lane in each_lane(children & node.leaves) {
                let (first, count) = (node.first[lane], node.count[lane]);
                let cluster = Cluster { area: boxes.lane(lane), first, count, end: 0 };
                if broad >> lane & 1 == 0 {
                    self.clusters.push(cluster);
                } else {
                    self.draw_broad(simd, &mesh.geometry, &cluster, projection, cloud);
                }
            }
            next = self.nodes.pop();
            if self.clusters.len() >= CLUSTERS_PER_TURN || next.is_none() {
                self.find_chunks(simd, cloud);
                self.draw_clusters(simd, &mesh.geometry, projection, cloud);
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
        let mut chunks = self.chunks.tail(self.blocks.len());
        for &item in self.blocks.iter() {
            let (block, index) = split(item);
            let items = lanes + (block as u32 * sixteen + index as u32);
            chunks.push(items, cloud.chunks_behind(simd, block, &clusters[index].area));
        }
        drop(chunks);

        let (items, lit, mut kept) = (&mut self.chunks[..], cloud.lit.as_flattened(), 0);
        let chunks = &cloud.chunks.as_flattened()[..lit.len()];
        for at in 0..items.len() {
            let (chunk, index) = split(items[at]);
            let (cluster, before) = (&mut clusters[index], kept);
            items[kept] = chunk as u32;
            kept += usize::from(chunks[chunk].behind(simd, &cluster.area) & lit[chunk] != 0);
            cluster.end = std::hint::select_unpredictable(kept > before, kept as u32, cluster.end);
        }
        self.clusters.retain(|cluster| cluster.end != 0);
    }

    /// Draws a cluster whose triangles are as large as blocks. Most of those miss most blocks, so each triangle is
    /// tested against whole blocks first, and then against sixteen chunks at a time.
    #[simd]
    #[inline(never)]
    fn draw_broad<S: Simd>(
        &mut self,
        simd: S,
        geometry: &Geometry,
        cluster: &Cluster,
        projection: &Projection,
        cloud: &mut Cloud,
    ) {
        if !hides_a_block(simd, cloud, &cluster.area) {
            return;
        }
        let batch = Batch::new(U::splat(simd, 0), &corners_of(simd, geometry, cluster), projection, Winding::Either);
        let live = self.setups.set(0, &batch, &cloud.whole.grid(1, 1)) & cloud.whole.under(&batch.footprint);
        let (footprints, lanes) = (Boxes::of(&batch.footprint), lane_numbers(simd) << Pair::CHUNK_SHIFT);
        for slot in each_lane(bits(live) & first_lanes(cluster.count.into())) {
            let (area, mut pairs) = (footprints.lane(slot), self.pairs.tail(cloud.blocks()));
            for (boxes, first) in cloud.block_boxes.iter().zip((0..).step_by(LANES)) {
                let blocks = boxes.behind(simd, &area) & self.setups.may_cover(simd, slot, &boxes.sides, &boxes.depth);
                for block in each_lane(bits(blocks)).map(|lane| first + lane) {
                    let Boxes { sides, depth } = &cloud.chunk_boxes[block];
                    let chunks =
                        cloud.chunks_behind(simd, block, &area) & self.setups.may_cover(simd, slot, sides, depth);
                    pairs.push(lanes + (((block * LANES) << Pair::CHUNK_SHIFT) + slot) as u32, chunks);
                }
            }
        }
        self.test_pairs(simd, cloud);
    }

    #[simd]
    #[inline(never)]
    fn test_pairs<S: Simd>(&mut self, simd: S, cloud: &mut Cloud) {
        let (lit, setups) = (cloud.lit.as_flattened_mut(), &self.setups);
        let chunks = &cloud.chunks.as_flattened()[..lit.len()];
        for &pair in self.pairs.iter() {
            let (chunk, lit) = (&chunks[Pair(pair).chunk()], &mut lit[Pair(pair).chunk()]);
            let (covered, depth) = setups.at(simd, Pair(pair).slot()).cover(chunk.x.load(simd), chunk.y.load(simd));
            *lit &= !bits(covered & depth.simd_gt(chunk.depth.load(simd)));
        }
        self.tested += self.pairs.len();
        self.pairs.clear();
    }

    #[simd]
    #[inline(never)]
    fn draw_clusters<S: Simd>(&mut self, simd: S, geometry: &Geometry, projection: &Projection, cloud: &mut Cloud) {
        // Fetching all corners first lets the loads of one cluster overlap the waits of another.
        self.corners.resize(self.corners.len().max(3 * self.clusters.len()), Default::default());
        for (cluster, corners) in self.clusters.iter().zip(self.corners.as_chunks_mut::<3>().0) {
            *corners = corners_of(simd, geometry, cluster);
        }
        let (grid, mut slot, mut start) = (cloud.whole.grid(1, 1), 0, 0);
        for index in 0..self.clusters.len() {
            let Cluster { count, end, .. } = self.clusters[index];
            let batch = Batch::new(U::splat(simd, 0), &self.corners.as_chunks().0[index], projection, Winding::Either);
            let live = self.setups.set(slot, &batch, &grid) & mask(simd, first_lanes(count.into()));
            self.queue_pairs(&batch, (slot, live), start..end as usize, cloud);
            (slot, start) = (slot + LANES, end as usize);
            if slot == SLOTS || self.pairs.len() > PAIRS_PER_TURN || index + 1 == self.clusters.len() {
                self.test_pairs(simd, cloud);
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

#[inline(always)]
fn corners_of<S: Simd>(simd: S, geometry: &Geometry, cluster: &Cluster) -> [[Lanes<f32>; 3]; 3] {
    let indices = columns_from(simd, &geometry.triangles, cluster.first);
    let [a, b, c] = gather_corners(&geometry.positions, &indices);
    [a.stored(), b.stored(), c.stored()]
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
