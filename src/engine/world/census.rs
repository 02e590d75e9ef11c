//! Listing and counting what a world holds.

use std::cell::Cell;

use super::World;
use crate::base::simd::each_lane;
use crate::engine::prepared::{Summary, feature};

/// About how many triangles a solid has when there are very many of them.
const TRIANGLES_PER_SOLID: u64 = 80;

impl World<'_> {
    /// The bounded surfaces whose materials have any of these features, in an order that depends on the scene alone.
    pub fn instances_with(&self, features: u32) -> Vec<u32> {
        let mut ids = Vec::new();
        self.prepared.bvh.search(|it| it.has(features), |slot, _| ids.push(slot));
        if self.root != 0 {
            let near_field = &self.node(self.root).boxes;
            ids.extend(each_lane(near_field.leaves).map(|lane| near_field.first[lane]));
        }
        ids.retain(|&id| self.instance(id).features() & features != 0 && !self.instance(id).item.is_marks());
        ids.sort_by_key(|&id| self.instance(id).rank);
        ids
    }

    pub fn instances_with_solids(&self) -> Vec<u32> {
        let mut ids = Vec::new();
        self.prepared.bvh.search(|it| it.solids > 0, |slot, _| ids.push(slot));
        ids
    }

    /// The triangles of all that casts its shadow by them.
    pub fn caster_triangles(&self) -> u64 {
        let whole = &self.prepared.bvh.whole;
        let count = whole.triangles + u64::from(whole.solids) * self.fixed_solids.triangle_count().unwrap_or(0);
        if self.style.shadows { count } else { 0 }
    }

    /// Whether the things whose boxes reach into the picture have more triangles than this.
    pub fn sees_more_triangles_than(&self, most: u64) -> bool {
        let per_solid = self.fixed_solids.triangle_count().unwrap_or(TRIANGLES_PER_SOLID);
        let triangles = |summary: &Summary| summary.triangles + u64::from(summary.solids) * per_solid;
        if triangles(&self.prepared.bvh.whole) <= most {
            return false;
        }
        let sides = self.view.side_planes();
        let count = Cell::new(0);
        let may_be_seen = |summary: &Summary| {
            let centre = self.view.point(&summary.bounds.centre()).push(1.0);
            let half_size = summary.bounds.half_size() * self.view.scale;
            count.get() <= most && sides.iter().all(|side| side.dot(&centre) + side.xyz().abs().dot(&half_size) >= 0.0)
        };
        self.prepared.bvh.search(may_be_seen, |_, summary| {
            // Marks would have to be made into triangles first.
            if !summary.has(feature::MARKS) {
                count.set(count.get() + triangles(summary));
            }
        });
        count.get() > most
    }
}
