//! The nodes of a BVH, and fitting their boxes to its items.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Aabb;
use crate::assets::mesh::PARALLEL_GRAIN;
use crate::base::simd::{LANES, Lanes, each_lane};

/// The boxes of up to sixteen children, one in each lane.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BvhNode {
    pub centre: [Lanes<f32>; 3],
    pub half_size: [Lanes<f32>; 3],
    /// A leaf's first item, or the index of a node.
    pub first: [u32; LANES],
    /// A leaf's number of items, or 0 for a node.
    pub count: [u8; LANES],
    /// The lanes that hold a child.
    pub children: u16,
    /// Those of them that are leaves.
    pub leaves: u16,
}

impl BvhNode {
    pub fn items(&self, lane: usize) -> Range<usize> {
        self.first[lane] as usize..self.first[lane] as usize + usize::from(self.count[lane])
    }

    pub fn set_bounds(&mut self, lane: usize, bounds: &Aabb) {
        let centre = bounds.centre();
        let half_size = bounds.half_size();
        for axis in 0..3 {
            self.centre[axis].0[lane] = centre[axis];
            self.half_size[axis].0[lane] = half_size[axis];
        }
    }
}

/// Node 0 is the root, and a node comes before its children. The items are numbered in the order of the leaves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bvh {
    pub nodes: Vec<BvhNode>,
    pub bounds: Aabb,
    /// The children of the root that hold the items which were to be kept apart, and only those.
    pub apart: u16,
    /// Likewise for the items that are large beside the whole.
    pub large: u16,
    /// The sum of the leaves' areas over that of the whole: about how many of them a ray meets.
    pub overlap: f64,
}

impl Bvh {
    /// Gives every node the boxes of its children, from the leaves up.
    pub(in crate::assets::mesh) fn fit(&mut self, items: usize, bounds_of: impl Fn(usize) -> Aabb + Sync) {
        let fit_leaves = |node: &mut BvhNode| {
            let mut all = Aabb::EMPTY;
            let mut area = 0.0;
            for lane in each_lane(node.leaves) {
                let bounds = node.items(lane).map(&bounds_of).fold(Aabb::EMPTY, Aabb::union);
                node.set_bounds(lane, &bounds);
                all = all.union(bounds);
                area += bounds.half_area();
            }
            (all, area)
        };
        let grain = nodes_per_task(self.nodes.len(), items);
        let mut fitted: Vec<(Aabb, f64)> = self.nodes.par_iter_mut().with_min_len(grain).map(fit_leaves).collect();
        for (index, node) in self.nodes.iter_mut().enumerate().rev() {
            for lane in each_lane(node.children & !node.leaves) {
                let child = fitted[node.first[lane] as usize].0;
                node.set_bounds(lane, &child);
                fitted[index].0 = fitted[index].0.union(child);
            }
        }
        self.bounds = fitted[0].0;
        self.overlap = fitted.iter().map(|(_, area)| area).sum::<f64>() / self.bounds.half_area();
    }

    /// The items under some children of the root.
    pub fn items_under(&self, roots: u16) -> impl Iterator<Item = usize> {
        let mut stack: Vec<_> = each_lane(roots).map(|lane| (&self.nodes[0], lane)).collect();
        let leaves = std::iter::from_fn(move || {
            loop {
                let (parent, lane) = stack.pop()?;
                if parent.count[lane] > 0 {
                    return Some(parent.items(lane));
                }
                let node = &self.nodes[parent.first[lane] as usize];
                stack.extend(each_lane(node.children).map(|lane| (node, lane)));
            }
        });
        leaves.flatten()
    }
}

/// The least number of nodes that is worth a task, if together they hold this many items.
pub(super) fn nodes_per_task(nodes: usize, items: usize) -> usize {
    (PARALLEL_GRAIN * nodes).div_ceil(items.max(1))
}
