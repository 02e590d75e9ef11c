//! A bounding volume hierarchy, sixteen wide, over items that it puts in the order of its leaves.
//!
//! The one tree culls for the camera and the lights, and guides rays. Its leaves are the clusters of a mesh.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;

use super::morton::{Curve, cut};
use super::{Aabb, Key, PARALLEL_GRAIN};
use crate::simd::{LANES, Lanes, first_lanes};

/// The boxes of up to sixteen children, one in each lane.
#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub centre: [Lanes<f32>; 3],
    pub reach: [Lanes<f32>; 3],
    /// A leaf's first item, or the index of a node.
    pub first: [u32; LANES],
    /// A leaf's number of items, or 0 for a node.
    pub count: [u8; LANES],
    /// The lanes that hold a child.
    pub children: u16,
    /// Those of them that are leaves.
    pub leaves: u16,
}

impl Node {
    pub fn items(&self, lane: usize) -> Range<usize> {
        self.first[lane] as usize..self.first[lane] as usize + usize::from(self.count[lane])
    }

    fn set_bounds(&mut self, lane: usize, bounds: &Aabb) {
        let (centre, reach) = (bounds.centre(), bounds.reach());
        for axis in 0..3 {
            (self.centre[axis].0[lane], self.reach[axis].0[lane]) = (centre[axis], reach[axis]);
        }
    }
}

/// Node 0 is the root, and a node comes before its children.
#[derive(Debug)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub bounds: Aabb,
}

impl Tree {
    /// Also gives the items in their new order. `whole` holds the centres of all their boxes.
    pub fn new(
        count: usize,
        whole: &Aabb,
        leaf_size: usize,
        bounds_of: impl Fn(usize) -> Aabb + Sync,
    ) -> (Self, Vec<Key>) {
        let (curve, items) = (Curve::new(whole, count), (0..count).into_par_iter().with_min_len(PARALLEL_GRAIN));
        let mut keys: Vec<Key> = items.map(|item| curve.key(item, &bounds_of(item))).collect();
        let mut nodes = branch(&mut keys, leaf_size);
        let fit_leaves = |node: &mut Node| {
            crate::simd::each_lane(node.leaves).fold(Aabb::EMPTY, |all, lane| {
                let bounds =
                    keys[node.items(lane)].iter().map(|key| bounds_of(key.item())).fold(Aabb::EMPTY, Aabb::union);
                node.set_bounds(lane, &bounds);
                all.union(bounds)
            })
        };
        let grain = grain(nodes.len(), count);
        let mut bounds: Vec<Aabb> = nodes.par_iter_mut().with_min_len(grain).map(fit_leaves).collect();
        for (index, node) in nodes.iter_mut().enumerate().rev() {
            for lane in crate::simd::each_lane(node.children & !node.leaves) {
                let child = bounds[node.first[lane] as usize];
                node.set_bounds(lane, &child);
                bounds[index] = bounds[index].union(child);
            }
        }
        (Self { nodes, bounds: bounds[0] }, keys)
    }
}

/// The least number of `parts` that is worth a task, if together they hold this many items.
fn grain(parts: usize, items: usize) -> usize {
    (PARALLEL_GRAIN * parts).div_ceil(items.max(1))
}

/// A run of keys, and where it starts among all of them.
struct Part<'a> {
    first: usize,
    keys: &'a mut [Key],
}

/// The nodes, level by level, still without their boxes.
fn branch(keys: &mut [Key], leaf_size: usize) -> Vec<Node> {
    let (total, mut nodes, mut level) = (keys.len(), Vec::new(), vec![Part { first: 0, keys }]);
    while !level.is_empty() {
        let (grain, end) = (grain(level.len(), total), nodes.len() + level.len());
        let divided: Vec<_> = level.into_par_iter().with_min_len(grain).map(|part| divide(part, leaf_size)).collect();
        level = Vec::new();
        nodes.reserve_exact(divided.len());
        for parts in divided {
            let mut node = Node { children: first_lanes(parts.len()), ..Node::default() };
            for (lane, part) in parts.into_iter().enumerate() {
                if part.keys.len() <= leaf_size {
                    (node.first[lane], node.count[lane]) = (part.first as u32, part.keys.len() as u8);
                    node.leaves |= 1 << lane;
                } else {
                    node.first[lane] = (end + level.len()) as u32;
                    level.push(part);
                }
            }
            nodes.push(node);
        }
    }
    nodes
}

/// Cuts a part into at most sixteen.
///
/// They aim at a size that fills whole levels below, so that the half-empty nodes are the few near the root.
fn divide(whole: Part, leaf_size: usize) -> Vec<Part> {
    // Uneven cuts leave a part about two thirds of its limit.
    const FAN_OUT: usize = 10;
    let (count, one_node) = (whole.keys.len(), LANES * leaf_size);
    let mut limit = if count > one_node { one_node } else { leaf_size };
    while count > one_node.max(limit * FAN_OUT) {
        limit *= FAN_OUT;
    }
    let mut parts = Vec::with_capacity(LANES);
    parts.extend((count > 0).then_some(whole));
    loop {
        // The largest are cut first, and together, so that even the root has work for several threads.
        parts.sort_by_key(|part| Reverse(part.keys.len()));
        let least = parts.first().map_or(0, |largest| largest.keys.len() / 2).max(limit);
        let chosen = parts.iter().take(LANES - parts.len()).take_while(|part| part.keys.len() > least).count();
        if chosen == 0 {
            break;
        }
        if count > 8 * PARALLEL_GRAIN {
            let halves: Vec<_> = parts[..chosen].par_iter_mut().map(|part| part.split_off(leaf_size)).collect();
            parts.extend(halves);
        } else {
            for at in 0..chosen {
                let half = parts[at].split_off(leaf_size);
                parts.push(half);
            }
        }
    }
    parts.sort_by_key(|part| part.first);
    // Of two triangles that coincide, the earlier then stays in front.
    for leaf in parts.iter_mut().filter(|part| part.keys.len() <= leaf_size) {
        leaf.keys.sort_unstable_by_key(|key| key.item());
    }
    parts
}

impl Part<'_> {
    fn split_off(&mut self, leaf_size: usize) -> Self {
        let at = cut(self.keys, leaf_size, LANES * leaf_size);
        let (kept, keys) = std::mem::take(&mut self.keys).split_at_mut(at);
        self.keys = kept;
        Self { first: self.first + at, keys }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::each_lane;

    /// The items under a node, after checking that each lies in every box above it.
    fn items_under(tree: &Tree, node: usize, points: &[Aabb]) -> Vec<usize> {
        let node = &tree.nodes[node];
        let under = |lane: usize| {
            let items = match node.count[lane] {
                0 => items_under(tree, node.first[lane] as usize, points),
                _ => node.items(lane).collect(),
            };
            for (item, axis) in items.iter().flat_map(|&item| (0..3).map(move |axis| (item, axis))) {
                assert!((points[item].min[axis] - node.centre[axis].0[lane]).abs() <= node.reach[axis].0[lane]);
            }
            items
        };
        each_lane(node.children).flat_map(under).collect()
    }

    #[test]
    fn every_item_is_in_one_leaf_and_inside_its_boxes() {
        let mut random = fastrand::Rng::with_seed(3);
        for (count, leaf_size, spread) in [(0, 16, 1.0), (1, 1, 1.0), (700, 1, 1.0), (9000, 16, 1.0), (999, 16, 0.0)] {
            let points: Vec<Aabb> =
                (0..count).map(|_| Aabb::of_point(std::array::from_fn(|_| spread * random.f32().powi(5)))).collect();
            let whole = points.iter().copied().fold(Aabb::EMPTY, Aabb::union);
            let (tree, keys) = Tree::new(count, &whole, leaf_size, |item| points[item]);
            let sorted: Vec<Aabb> = keys.iter().map(|key| points[key.item()]).collect();
            let mut items: Vec<_> = keys.iter().map(|key| key.item()).collect();
            items.sort_unstable();
            assert!(items.into_iter().eq(0..count));
            assert!(items_under(&tree, 0, &sorted).into_iter().eq(0..count));
        }
    }
}
