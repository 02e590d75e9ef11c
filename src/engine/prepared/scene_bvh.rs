//! The top-level BVH, with one item to a leaf. Its boxes are in `f64`, so that it serves an eye anywhere.

use rayon::prelude::*;

use super::Summary;
use crate::assets::mesh::{Aabb, Bvh, PARALLEL_GRAIN, row_of};
use crate::base::simd::{LANES, each_lane};
use crate::scene::Point;

#[derive(Clone)]
pub(crate) struct SceneNode {
    pub children: [Summary; LANES],
    /// A leaf's item, or the index of a node.
    pub first: [u32; LANES],
    pub leaves: u16,
    /// The slot that holds it: a node times sixteen, plus a lane. The root's means nothing.
    parent: u32,
}

impl SceneNode {
    fn summary(&self) -> Summary {
        self.children.iter().fold(Summary::EMPTY, Summary::union)
    }
}

/// Node 0 is the root, and a node comes before its children.
#[derive(Clone)]
pub(crate) struct SceneBvh {
    pub nodes: Vec<SceneNode>,
    pub whole: Summary,
    /// The slot of each item.
    pub slots: Vec<u32>,
    /// The sum of the inner boxes' areas, which is what the tree costs to walk; and that sum when it was built.
    area: f64,
    area_as_built: f64,
    changes: usize,
}

impl SceneBvh {
    /// `middle` lies among the items, and keeps their order precise in `f32`.
    pub(super) fn new(items: &[Summary], middle: &Point) -> Self {
        // Only the order comes from single precision.
        let rounded = |item: usize| match &items[item] {
            item if item.is_empty() => Aabb::of_point([0.0; 4]),
            Summary { bounds, .. } => Aabb { min: row_of(bounds.min - middle), max: row_of(bounds.max - middle) },
        };
        let (outline, order) = Bvh::build(items.len(), 1, |_| false, rounded);

        // Fill in the leaves.
        let outlines = outline.nodes.par_iter().with_min_len(PARALLEL_GRAIN / LANES);
        let mut nodes: Vec<SceneNode> = outlines
            .map(|outline| {
                let children = [Summary::EMPTY; LANES];
                let mut node = SceneNode { children, first: outline.first, leaves: outline.leaves, parent: 0 };
                for lane in each_lane(outline.leaves) {
                    node.first[lane] = order[outline.first[lane] as usize];
                    node.children[lane] = items[node.first[lane] as usize];
                }
                node
            })
            .collect();

        // Sum them up, and note where each item and node is held.
        let mut slots = vec![0; items.len()];
        let mut area = 0.0;
        for (index, outline) in outline.nodes.iter().enumerate().rev() {
            for lane in each_lane(outline.children) {
                let slot = (index * LANES + lane) as u32;
                let child = nodes[index].first[lane] as usize;
                if outline.leaves >> lane & 1 == 1 {
                    slots[child] = slot;
                } else {
                    nodes[child].parent = slot;
                    nodes[index].children[lane] = nodes[child].summary();
                    area += nodes[index].children[lane].half_area();
                }
            }
        }
        Self { whole: nodes[0].summary(), nodes, slots, area, area_as_built: area, changes: 0 }
    }

    /// Changes one item, and refits the boxes above it.
    pub(super) fn set(&mut self, item: u32, mut summary: Summary) {
        let mut slot = self.slots[item as usize] as usize;
        self.changes += 1;
        loop {
            let node = &mut self.nodes[slot / LANES];
            let old = std::mem::replace(&mut node.children[slot % LANES], summary);
            if node.leaves >> (slot % LANES) & 1 == 0 {
                self.area += summary.half_area() - old.half_area();
            }
            if old == summary {
                return;
            }
            summary = node.summary();
            if slot < LANES {
                self.whole = summary;
                return;
            }
            slot = node.parent as usize;
        }
    }

    /// Whether it is time to build it anew. The changes so far have then paid for that.
    pub(super) fn is_worn(&self) -> bool {
        self.changes > self.slots.len() / 8 && self.area > 1.5 * self.area_as_built
    }

    /// Walks down to the children that `enters` lets in, and hands the leaves among them to `visit` with their slots.
    pub fn search(&self, mut enters: impl FnMut(&Summary) -> bool, mut visit: impl FnMut(u32, &Summary)) {
        let mut stack = vec![0];
        while let Some(index) = stack.pop() {
            let node = &self.nodes[index];
            for (lane, child) in node.children.iter().enumerate() {
                if child.is_empty() || !enters(child) {
                    continue;
                }
                if node.leaves >> lane & 1 == 1 {
                    visit((index * LANES + lane) as u32, child);
                } else {
                    stack.push(node.first[lane] as usize);
                }
            }
        }
    }

    pub fn item_in(&self, slot: u32) -> u32 {
        self.nodes[slot as usize / LANES].first[slot as usize % LANES]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Bounds, Vector};

    #[test]
    fn after_any_changes_a_search_finds_what_a_scan_finds() {
        let mut random = fastrand::Rng::with_seed(9);
        let place = |random: &mut fastrand::Rng| Point::from(Vector::from_fn(|_, _| 1e9 + 20.0 * random.f64()));
        let item = |random: &mut fastrand::Rng| match random.u32(..9) {
            0 => Summary::EMPTY,
            _ => Summary { bounds: Bounds::around(place(random), Vector::repeat(1.0)), solids: 1, ..Summary::EMPTY },
        };
        let mut items: Vec<_> = (0..900).map(|_| item(&mut random)).collect();
        let mut bvh = SceneBvh::new(&items, &place(&mut random));
        assert!(!bvh.is_worn());
        for _ in 0..300 {
            let changed = random.usize(..items.len());
            items[changed] = item(&mut random);
            bvh.set(changed as u32, items[changed]);

            let point = place(&mut random);
            let holds = |item: &Summary| item.bounds.distance_to(&point) == 0.0;
            let mut found = Vec::new();
            bvh.search(holds, |slot, _| found.push(bvh.item_in(slot) as usize));
            found.sort_unstable();
            assert!(found.into_iter().eq((0..items.len()).filter(|&at| holds(&items[at]))));
            assert_eq!(bvh.whole, items.iter().fold(Summary::EMPTY, Summary::union));
        }
        assert!(bvh.is_worn());
    }
}
