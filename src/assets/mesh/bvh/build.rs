//! Building a [`Bvh`] from the top down, by cutting along a Morton curve.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::morton::{Key, cut, encode};
use super::tree::nodes_per_task;
use super::{Aabb, Bvh, BvhNode, partition};
use crate::assets::mesh::PARALLEL_GRAIN;
use crate::base::simd::{LANES, first_lanes};

impl Bvh {
    /// Also gives the items in the order of the leaves. No child of the root mixes those that `is_apart` with others.
    pub fn build(
        count: usize,
        leaf_size: usize,
        is_apart: impl Fn(usize) -> bool + Sync,
        bounds_of: impl Fn(usize) -> Aabb + Sync,
    ) -> (Self, Vec<u32>) {
        let items = (0..count).into_par_iter().with_min_len(PARALLEL_GRAIN);
        let mut keys: Vec<Key> = items.map(|item| Key::new(item, is_apart(item))).collect();
        encode(&mut keys, &bounds_of);
        let mut bvh = Builder { leaf_size, bounds_of: &bounds_of }.branch(&mut keys);
        let order: Vec<u32> = keys.par_iter().with_min_len(PARALLEL_GRAIN).map(|key| key.item() as u32).collect();
        drop(keys);
        bvh.fit(count, |at| bounds_of(order[at] as usize));
        (bvh, order)
    }
}

/// A run of keys, and where it starts among all of them.
struct Part<'a> {
    first: usize,
    keys: &'a mut [Key],
    is_apart: bool,
    is_large: bool,
}

impl Part<'_> {
    fn split_off(&mut self, at: usize) -> Self {
        let (kept, keys) = std::mem::take(&mut self.keys).split_at_mut(at);
        self.keys = kept;
        Self { first: self.first + at, keys, ..*self }
    }
}

struct Builder<'a, B> {
    leaf_size: usize,
    bounds_of: &'a B,
}

impl<B: Fn(usize) -> Aabb + Sync> Builder<'_, B> {
    /// The nodes, level by level, still without their boxes.
    fn branch(&self, keys: &mut [Key]) -> Bvh {
        let total = keys.len();
        let roots = self.divide(groups(keys));
        let lanes = |holds: fn(&Part) -> bool| roots.iter().rev().fold(0, |bits, it| bits << 1 | u16::from(holds(it)));
        let apart = lanes(|part| part.is_apart);
        let large = lanes(|part| part.is_large);

        let mut nodes = Vec::new();
        let mut level = vec![roots];
        while !level.is_empty() {
            let next_level_start = nodes.len() + level.len();
            let mut undivided = Vec::new();
            nodes.reserve_exact(level.len());
            for parts in level {
                let mut node = BvhNode { children: first_lanes(parts.len()), ..BvhNode::default() };
                for (lane, part) in parts.into_iter().enumerate() {
                    if part.keys.len() <= self.leaf_size {
                        node.first[lane] = part.first as u32;
                        node.count[lane] = part.keys.len() as u8;
                        node.leaves |= 1 << lane;
                    } else {
                        node.first[lane] = (next_level_start + undivided.len()) as u32;
                        undivided.push(part);
                    }
                }
                nodes.push(node);
            }
            let grain = nodes_per_task(undivided.len(), total).max(1);
            level = undivided.into_par_iter().with_min_len(grain).map(|part| self.divide(vec![part])).collect();
        }
        Bvh { nodes, bounds: Aabb::EMPTY, apart, large, overlap: 0.0 }
    }

    /// Cuts some parts into at most sixteen.
    ///
    /// They aim at a size that fills whole levels below, so that the half-empty nodes are the few near the root.
    fn divide<'k>(&self, mut parts: Vec<Part<'k>>) -> Vec<Part<'k>> {
        // Uneven cuts leave a part about two thirds of its limit.
        const FAN_OUT: usize = 10;
        let count: usize = parts.iter().map(|part| part.keys.len()).sum();
        let one_node = LANES * self.leaf_size;
        let mut limit = if count > one_node { one_node } else { self.leaf_size };
        while count > one_node.max(limit * FAN_OUT) {
            limit *= FAN_OUT;
        }
        let halve = |part: &mut Part<'k>| {
            let at = cut(part.keys, self.leaf_size, one_node, self.bounds_of);
            part.split_off(at)
        };
        parts.reserve_exact(LANES - parts.len());
        loop {
            // The largest are cut first, and together, so that even the root has work for several threads.
            parts.sort_by_key(|part| Reverse(part.keys.len()));
            let least = parts.first().map_or(0, |largest| largest.keys.len() / 2).max(limit);
            let chosen = parts.iter().take(LANES - parts.len()).take_while(|part| part.keys.len() > least).count();
            if chosen == 0 {
                break;
            }
            if count > 8 * PARALLEL_GRAIN {
                let halves: Vec<_> = parts[..chosen].par_iter_mut().map(halve).collect();
                parts.extend(halves);
            } else {
                for at in 0..chosen {
                    let half = halve(&mut parts[at]);
                    parts.push(half);
                }
            }
        }
        parts.sort_by_key(|part| part.first);
        parts
    }
}

/// The keys in up to four parts: apart or not, and large or not.
fn groups(keys: &mut [Key]) -> Vec<Part<'_>> {
    let mut parts = vec![Part { first: 0, keys, is_apart: false, is_large: false }];
    for test in [Key::is_apart, Key::is_large] {
        for at in 0..parts.len() {
            if parts[at].keys.iter().any(|&key| test(key)) {
                let others = partition(parts[at].keys, |key| !test(key));
                let chosen = parts[at].split_off(others);
                parts.push(chosen);
            }
        }
    }
    parts.retain(|part| !part.keys.is_empty());
    for part in &mut parts {
        part.is_apart = part.keys[0].is_apart();
        part.is_large = part.keys[0].is_large();
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::simd::each_lane;

    /// The items under a node, after checking that each lies in every box above it.
    fn checked_items(bvh: &Bvh, node: usize, points: &[Aabb]) -> Vec<usize> {
        let node = &bvh.nodes[node];
        let under = |lane: usize| {
            let items = match node.count[lane] {
                0 => checked_items(bvh, node.first[lane] as usize, points),
                _ => node.items(lane).collect(),
            };
            for (item, axis) in items.iter().flat_map(|&item| (0..3).map(move |axis| (item, axis))) {
                assert!((points[item].min[axis] - node.centre[axis].0[lane]).abs() <= node.half_size[axis].0[lane]);
            }
            items
        };
        each_lane(node.children).flat_map(under).collect()
    }

    #[test]
    fn every_item_is_in_one_leaf_inside_its_boxes_and_with_its_own_group() {
        let mut random = fastrand::Rng::with_seed(3);
        for (count, leaf_size, spread) in [(0, 16, 1.0), (1, 1, 1.0), (700, 1, 1.0), (9000, 16, 1.0), (999, 16, 0.0)] {
            let points: Vec<Aabb> =
                (0..count).map(|_| Aabb::of_point(std::array::from_fn(|_| spread * random.f32().powi(5)))).collect();
            let (bvh, mut order) = Bvh::build(count, leaf_size, |item| item % 7 == 3, |item| points[item]);
            let sorted: Vec<Aabb> = order.iter().map(|&item| points[item as usize]).collect();
            assert!(checked_items(&bvh, 0, &sorted).into_iter().eq(0..count));
            assert!(bvh.items_under(bvh.apart).all(|at| order[at] % 7 == 3));
            assert!(bvh.items_under(bvh.nodes[0].children & !bvh.apart).all(|at| order[at] % 7 != 3));
            order.sort_unstable();
            assert!(order.into_iter().eq(0..count as u32));
        }
    }

    #[test]
    fn one_item_far_off_leaves_the_leaves_of_the_rest_small() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut points: Vec<_> = (0..16_000).map(|_| Aabb::of_point([random.f32(), random.f32(), 0.0, 0.0])).collect();
        points.push(Aabb::of_point([0.0, 0.0, 1e9, 0.0]));
        let (bvh, _) = Bvh::build(points.len(), LANES, |_| false, |item| points[item]);
        let leaves = bvh.nodes.iter().flat_map(|node| each_lane(node.leaves).map(move |lane| (node, lane)));
        let area: f32 = leaves.map(|(node, lane)| 4.0 * node.half_size[0].0[lane] * node.half_size[1].0[lane]).sum();
        // Leaves that do not overlap cover at most the unit square.
        assert!(area < 1.2, "{area}");
    }
}
