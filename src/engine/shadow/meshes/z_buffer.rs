//! An irregular z-buffer (Johnson et al. 2005): the visible points themselves are the samples that a light's view
//! rasterizes over.
//!
//! A mesh's clusters are narrowed down in stages: to the blocks of points under them, to the chunks, and to the chunks
//! with a lit point right behind them. Each stage is one loop over a queue. Only the clusters that are left are fetched.
//! Whether a triangle hides a point does not depend on which other points there are.

use std::ops::Range;

use super::receiver_grid::ReceiverGrid;
use crate::assets::mesh::BvhNode;
use crate::base::simd::*;
use crate::engine::raster::{Batch, MeshView, Pair, Projection, SLOTS, Setups};
use crate::engine::shadow::boxes::{Boxes, Rect};
use crate::engine::world::World;

/// Clusters are drawn once this many have gathered, so that what they hide is skipped soon after.
const CLUSTERS_PER_TURN: usize = 48;
/// A queue's item is a block or a chunk, above the place of a cluster in its turn.
const CLUSTER_BITS: u32 = (CLUSTERS_PER_TURN + LANES).next_power_of_two().ilog2();
const BATCHES: usize = SLOTS / LANES;

/// For each block. Retiring then costs a small share of what testing does.
const PAIRS_PER_RETIRING: usize = 32;

/// A cluster is broad if its box has the area of this many blocks of points.
const BROAD: f32 = 32.0;

#[derive(Clone, Copy)]
struct Cluster {
    area: Rect,
    first: u32,
    count: u8,
    /// Where its chunks end in their queue, or 0 if it has none.
    end: u32,
}

/// Memory that is reused from mesh to mesh.
#[derive(Default)]
pub(super) struct ZBuffer {
    nodes: Vec<u32>,
    clusters: Vec<Cluster>,
    blocks: Queue,
    chunks: Queue,
    corners: Vec<[Lanes<f32>; 3]>,
    setups: Setups,
    /// For each batch of those: the boxes of its triangles, and which are drawn.
    footprints: [(Boxes, u16); BATCHES],
    pairs: Queue,
    /// The pairs that were tested since the dark points were last retired.
    tested: usize,
}

impl ZBuffer {
    /// Appends the instances that cast shadows by their triangles, or only the `translucent` ones among them, whose
    /// boxes may hide a point.
    #[simd]
    #[inline(never)]
    pub fn cull<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        translucent: bool,
        projection: &Projection,
        receivers: &ReceiverGrid,
        instances: &mut Vec<u32>,
    ) {
        self.nodes.push(world.root);
        while let Some(index) = self.nodes.pop() {
            let placed = world.node(index);
            let node = &placed.boxes;
            let (boxes, children) = children_over(simd, node, projection, receivers);
            let casters = if translucent { placed.translucent_casters } else { placed.triangle_casters };
            for lane in each_lane(children & casters) {
                if hides_a_block(simd, receivers, &boxes.lane(lane)) {
                    if node.leaves >> lane & 1 == 0 { &mut self.nodes } else { &mut *instances }.push(node.first[lane]);
                }
            }
        }
    }

    /// Darkens the points that the triangles under some children of a mesh's root hide.
    #[simd]
    #[inline(never)]
    pub fn draw<S: Simd>(&mut self, simd: S, view: &MeshView, roots: u16, receivers: &mut ReceiverGrid) {
        let mut next = Some(0);
        while let Some(index) = next {
            // Go on into the nodes that may hide a block.
            let node = &view.instance.mesh.bvh.nodes[index as usize];
            let (boxes, children) = children_over(simd, node, &view.clip_from_object, receivers);
            let children = children & if index == 0 { roots } else { u16::MAX };
            for lane in each_lane(children & !node.leaves) {
                if hides_a_block(simd, receivers, &boxes.lane(lane)) {
                    self.nodes.push(node.first[lane]);
                }
            }

            // Draw broad clusters at once, and gather the others.
            let broad = bits(boxes.sizes(simd).simd_gt(receivers.block_size * BROAD));
            for lane in each_lane(children & node.leaves) {
                let cluster =
                    Cluster { area: boxes.lane(lane), first: node.first[lane], count: node.count[lane], end: 0 };
                if broad >> lane & 1 == 0 {
                    self.clusters.push(cluster);
                } else {
                    self.draw_broad(simd, view, &cluster, receivers);
                }
            }
            next = self.nodes.pop();
            if self.clusters.len() >= CLUSTERS_PER_TURN || next.is_none() {
                self.find_chunks(simd, receivers);
                self.draw_clusters(simd, view, receivers);
            }
        }
    }

    /// Lists each cluster's chunks, and drops the clusters that have none.
    #[simd]
    #[inline(never)]
    fn find_chunks<S: Simd>(&mut self, simd: S, receivers: &ReceiverGrid) {
        const SIXTEEN: u32 = (LANES as u32) << CLUSTER_BITS;
        let clusters = &mut self.clusters[..];
        let lanes = lane_numbers(simd) << CLUSTER_BITS;
        let split = |item: u32| ((item >> CLUSTER_BITS) as usize, (item % (1 << CLUSTER_BITS)) as usize);

        // Pair the clusters with the blocks behind them.
        self.blocks.clear();
        let mut blocks = self.blocks.tail(clusters.len() * receivers.block_boxes.len());
        for (index, cluster) in clusters.iter().enumerate() {
            let mut items = lanes + index as u32;
            for boxes in &receivers.block_boxes {
                blocks.push(items, boxes.behind(simd, &cluster.area));
                items += SIXTEEN;
            }
        }
        drop(blocks);

        // Pair them with those blocks' chunks.
        self.chunks.clear();
        let mut chunks = self.chunks.tail(self.blocks.len());
        for &item in self.blocks.iter() {
            let (block, index) = split(item);
            let items = lanes + (block as u32 * SIXTEEN + index as u32);
            chunks.push(items, receivers.chunks_behind(simd, block, &clusters[index].area));
        }
        drop(chunks);

        // Keep the chunks that have a lit point right behind the cluster's box.
        let items = &mut self.chunks[..];
        let lit = receivers.lit.as_flattened();
        let chunks = &receivers.chunks.as_flattened()[..lit.len()];
        let mut kept = 0;
        for at in 0..items.len() {
            let (chunk, index) = split(items[at]);
            let cluster = &mut clusters[index];
            let is_kept = chunks[chunk].behind(simd, &cluster.area) & lit[chunk] != 0;
            items[kept] = chunk as u32;
            kept += usize::from(is_kept);
            cluster.end = std::hint::select_unpredictable(is_kept, kept as u32, cluster.end);
        }
        self.clusters.retain(|cluster| cluster.end != 0);
    }

    /// Draws a cluster whose triangles are as large as blocks. Most of those miss most blocks, so each triangle is
    /// tested against whole blocks first, and then against sixteen chunks at a time.
    #[simd]
    #[inline(never)]
    fn draw_broad<S: Simd>(&mut self, simd: S, view: &MeshView, cluster: &Cluster, receivers: &mut ReceiverGrid) {
        if !hides_a_block(simd, receivers, &cluster.area) {
            return;
        }
        let batch = Batch::new(simd, &view.instance.mesh.stored_corners(simd, cluster.first), view);
        let live = self.setups.set(0, &batch, U::splat(simd, 0), view, batch.footprint.extent(receivers.extent));
        let footprints = Boxes::of(&batch.footprint);
        let lanes = lane_numbers(simd) << Pair::CHUNK_SHIFT;
        let live = bits(live & footprints.before(simd, &receivers.whole)) & first_lanes(cluster.count.into());
        for slot in each_lane(live) {
            let area = footprints.lane(slot);
            let mut pairs = self.pairs.tail(receivers.blocks());
            for (boxes, first) in receivers.block_boxes.iter().zip((0..).step_by(LANES)) {
                let blocks = boxes.behind(simd, &area) & self.setups.may_cover(simd, slot, &boxes.sides, &boxes.depth);
                for block in each_lane(bits(blocks)).map(|lane| first + lane) {
                    let Boxes { sides, depth } = &receivers.chunk_boxes[block];
                    let chunks =
                        receivers.chunks_behind(simd, block, &area) & self.setups.may_cover(simd, slot, sides, depth);
                    pairs.push(lanes + (((block * LANES) << Pair::CHUNK_SHIFT) + slot) as u32, chunks);
                }
            }
        }
        self.test_pairs(simd, receivers);
    }

    #[simd]
    #[inline(never)]
    fn draw_clusters<S: Simd>(&mut self, simd: S, view: &MeshView, receivers: &mut ReceiverGrid) {
        self.fetch_corners(simd, view);
        let mut start = 0;
        for first in (0..self.clusters.len()).step_by(BATCHES) {
            let turn = first..self.clusters.len().min(first + BATCHES);
            self.set_up(simd, view, turn.clone(), receivers.extent);
            self.queue_pairs(simd, turn.clone(), start, receivers);
            self.test_pairs(simd, receivers);
            start = self.clusters[turn.end - 1].end as usize;
        }
        self.clusters.clear();

        if self.tested > PAIRS_PER_RETIRING * receivers.blocks() {
            receivers.retire_dark(simd);
            self.tested = 0;
        }
    }

    /// Fetching all first lets the loads of one cluster overlap the waits of another.
    #[simd]
    #[inline(never)]
    fn fetch_corners<S: Simd>(&mut self, simd: S, view: &MeshView) {
        self.corners.resize(self.corners.len().max(3 * self.clusters.len()), Default::default());
        self.clusters.iter().for_each(|cluster| view.instance.mesh.prefetch_cluster(cluster.first));
        for (cluster, corners) in self.clusters.iter().zip(self.corners.as_chunks_mut::<3>().0) {
            *corners = view.instance.mesh.stored_corners(simd, cluster.first);
        }
    }

    #[simd]
    #[inline(never)]
    fn set_up<S: Simd>(&mut self, simd: S, view: &MeshView, turn: Range<usize>, extent: f32) {
        for (at, index) in turn.enumerate() {
            let batch = Batch::new(simd, &self.corners.as_chunks().0[index], view);
            let live = self.setups.set(at * LANES, &batch, U::splat(simd, 0), view, batch.footprint.extent(extent));
            self.footprints[at] =
                (Boxes::of(&batch.footprint), bits(live) & first_lanes(self.clusters[index].count.into()));
        }
    }

    /// Pairs each of the clusters' chunks, which begin at `start`, with the live triangles that reach its box.
    #[simd]
    #[inline(never)]
    fn queue_pairs<S: Simd>(&mut self, simd: S, turn: Range<usize>, mut start: usize, receivers: &ReceiverGrid) {
        let chunk_boxes = &receivers.chunk_boxes[..];
        let mut pairs = self.pairs.tail(self.clusters[turn.end - 1].end as usize - start);
        for (at, cluster) in self.clusters[turn].iter().enumerate() {
            let (footprints, live) = &self.footprints[at];
            let live = mask(simd, *live);
            let slopes = self.setups.slopes(simd, at * LANES);
            let slots = lane_numbers(simd) + (at * LANES) as u32;
            for &chunk in &self.chunks[start..cluster.end as usize] {
                let area = chunk_boxes[chunk as usize / LANES].lane(chunk as usize % LANES);
                let [left, right, top, bottom] = area.sides;
                let sides = [splat(simd, left), splat(simd, right), splat(simd, top), splat(simd, bottom)];
                let reach = footprints.before(simd, &area) & slopes.may_cover(sides, splat(simd, area.depth));
                pairs.push(slots | (chunk << Pair::CHUNK_SHIFT), live & reach);
            }
            start = cluster.end as usize;
        }
    }

    /// Darkens the points of each pair's chunk that its triangle covers, and lies before.
    #[simd]
    #[inline(never)]
    fn test_pairs<S: Simd>(&mut self, simd: S, receivers: &mut ReceiverGrid) {
        let lit = receivers.lit.as_flattened_mut();
        let chunks = &receivers.chunks.as_flattened()[..lit.len()];
        for &pair in self.pairs.iter() {
            let chunk = &chunks[Pair(pair).chunk()];
            let (covered, depth) =
                self.setups.at(simd, Pair(pair).slot()).cover(chunk.x.load(simd), chunk.y.load(simd));
            lit[Pair(pair).chunk()] &= !bits(covered & depth.simd_gt(chunk.depth.load(simd)));
        }
        self.tested += self.pairs.len();
        self.pairs.clear();
    }
}

/// The boxes of a node's children, and those that lie before the receivers as a whole.
#[inline(always)]
fn children_over<S: Simd>(simd: S, node: &BvhNode, projection: &Projection, receivers: &ReceiverGrid) -> (Boxes, u16) {
    let (boxes, ahead) = Boxes::of_children(simd, node, projection);
    let children = node.children & bits(ahead & boxes.before(simd, &receivers.whole));
    (boxes, children)
}

#[inline(always)]
fn hides_a_block<S: Simd>(simd: S, receivers: &ReceiverGrid, caster: &Rect) -> bool {
    let mut hidden = Mask::splat(simd, false);
    for boxes in &receivers.block_boxes {
        hidden |= boxes.behind(simd, caster);
    }
    hidden.any_true()
}
