//! A bounding volume hierarchy, sixteen wide, over items in Morton order.
//!
//! The one tree culls for the camera and the lights, and guides rays. Its leaves are the clusters of a mesh.

use std::ops::Range;

use rayon::prelude::*;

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
    /// `bounds_of` takes a position in `keys`. A leaf holds at most `leaf_size` items.
    pub fn new(keys: &[Key], leaf_size: usize, bounds_of: impl Fn(usize) -> Aabb + Sync) -> Self {
        let mut nodes = branch(keys, leaf_size);
        let fit_leaves = |node: &mut Node| {
            crate::simd::each_lane(node.leaves).fold(Aabb::EMPTY, |all, lane| {
                let bounds = node.items(lane).map(&bounds_of).fold(Aabb::EMPTY, Aabb::union);
                node.set_bounds(lane, &bounds);
                all.union(bounds)
            })
        };
        let grain = PARALLEL_GRAIN / (LANES * leaf_size);
        let mut bounds: Vec<Aabb> = nodes.par_iter_mut().with_min_len(grain).map(fit_leaves).collect();
        for (index, node) in nodes.iter_mut().enumerate().rev() {
            for lane in crate::simd::each_lane(node.children & !node.leaves) {
                let child = bounds[node.first[lane] as usize];
                node.set_bounds(lane, &child);
                bounds[index] = bounds[index].union(child);
            }
        }
        Self { nodes, bounds: bounds[0] }
    }
}

/// The nodes, level by level, still without their boxes.
fn branch(keys: &[Key], leaf_size: usize) -> Vec<Node> {
    let (mut ranges, mut nodes, mut parts) = (Vec::new(), Vec::new(), Vec::with_capacity(LANES));
    ranges.push(0..keys.len());
    while let Some(range) = ranges.get(nodes.len()) {
        divide(keys, range.clone(), leaf_size, &mut parts);
        let mut node = Node { children: first_lanes(parts.len()), ..Node::default() };
        for (lane, part) in parts.drain(..).enumerate() {
            if part.len() <= leaf_size {
                (node.first[lane], node.count[lane]) = (part.start as u32, part.len() as u8);
                node.leaves |= 1 << lane;
            } else {
                node.first[lane] = ranges.len() as u32;
                ranges.push(part);
            }
        }
        nodes.push(node);
    }
    nodes
}

/// Cuts a range into at most sixteen parts, in order.
///
/// Parts aim at a size that fills whole levels below, so that the half-empty nodes are the few near the root.
fn divide(keys: &[Key], range: Range<usize>, leaf_size: usize, parts: &mut Vec<Range<usize>>) {
    // Uneven cuts leave a part about two thirds of its limit.
    const FAN_OUT: usize = 10;
    let mut limit = leaf_size;
    while range.len() > (limit * FAN_OUT).max(LANES) {
        limit = (limit * FAN_OUT).max(LANES);
    }
    parts.extend((!range.is_empty()).then_some(range));
    while parts.len() < LANES {
        let largest = parts.iter().enumerate().max_by_key(|(_, part)| part.len());
        let Some((index, part)) = largest.filter(|(_, part)| part.len() > limit) else { break };
        let (cut, end) = (part.start + cut(&keys[part.clone()]), part.end);
        parts[index].end = cut;
        parts.insert(index + 1, cut..end);
    }
}

/// Where the highest bit that differs among the keys turns on: a plane that halves their cell.
fn cut(keys: &[Key]) -> usize {
    match (keys[0].place() ^ keys[keys.len() - 1].place()).checked_ilog2() {
        Some(bit) => keys.partition_point(|key| key.place() >> bit & 1 == 0),
        None => keys.len() / 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::sorted_keys;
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
            let keys = sorted_keys(count, &whole, |item| points[item]);
            let sorted: Vec<Aabb> = keys.iter().map(|key| points[key.item()]).collect();
            let tree = Tree::new(&keys, leaf_size, |item| sorted[item]);
            assert!(items_under(&tree, 0, &sorted).into_iter().eq(0..count));
        }
    }
}
