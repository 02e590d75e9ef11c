//! Walking a BVH with a packet of sixteen rays.
//!
//! Each live ray meets all sixteen boxes of a node in one vector, so a packet that scatters costs no more than its rays
//! would alone, and one that keeps together shares the branching and the stack.

use super::slabs::{inverse_of, slab_test};
use crate::assets::mesh::BvhNode;
use crate::base::simd::*;
use crate::engine::trace::RayPacket;
use crate::engine::world::COINCIDENT;

/// A child that some rays enter, and how soon the first does.
#[derive(Clone, Copy)]
pub(crate) struct StackEntry {
    pub first: u32,
    pub count: u8,
    pub rays: u16,
    entry: f32,
}

/// Nearest child first. Traversals nest, and share a stack.
pub(crate) struct Traversal<S: Simd> {
    origin: V3<S>,
    inverse_direction: V3<S>,
    widening: Option<Widening<S>>,
    stack_floor: usize,
}

/// Makes cones of segments. Each box grows by the cone's radius at its far side.
struct Widening<S: Simd> {
    /// How far the cone's base reaches along each axis.
    spread: V3<S>,
    /// A point's product with this is at least its share of the way to the base, if it lies in the cone.
    per_length: V3<S>,
    /// 1 for a cone that is too wide for that, else 0.
    least_share: F<S>,
}

impl<S: Simd> Traversal<S> {
    #[inline(always)]
    pub fn new(root: u32, rays: &RayPacket<S>, live: u16, stack: &mut Vec<StackEntry>) -> Self {
        let stack_floor = stack.len();
        stack.push(StackEntry { first: root, count: 0, rays: live, entry: 0.0 });
        Self { origin: rays.origin, inverse_direction: inverse_of(rays.direction), widening: None, stack_floor }
    }

    /// For all the segments from the origins of `rays` to the ellipses with these radii round their ends.
    #[inline(always)]
    pub fn widened(self, rays: &RayPacket<S>, [first, second]: [V3<S>; 2]) -> Self {
        let simd = first.x.simd;
        let squares = first.times_plus(first, second.times(second));
        let spread = V3::new(squares.x.sqrt(), squares.y.sqrt(), squares.z.sqrt()) * splat(simd, 1.001);
        let shortest =
            rays.direction.length_squared() - first.dot(rays.direction).abs() - second.dot(rays.direction).abs();
        let is_narrow = shortest.simd_gt(0.0);
        let per_length = (rays.direction * (splat(simd, 1.001) / shortest)).or(is_narrow, V3::zero(simd));
        let least_share = is_narrow.select(splat(simd, 0.0), splat(simd, 1.0));
        Self { widening: Some(Widening { spread, per_length, least_share }), ..self }
    }

    /// The next leaf that some ray enters before its `limit`. A negative limit retires a ray.
    ///
    /// `node` gives the node of an index, and those of its children that matter.
    #[inline(always)]
    pub fn next_leaf<'n>(
        &self,
        limit: F<S>,
        stack: &mut Vec<StackEntry>,
        node: impl Fn(u32) -> (&'n BvhNode, u16),
    ) -> Option<StackEntry> {
        let limit = limit * (1.0 + 2.0 * COINCIDENT);
        while stack.len() > self.stack_floor {
            let mut child = stack.pop()?;
            child.rays &= bits(limit.simd_ge(child.entry));
            if child.rays == 0 {
                continue;
            }
            if child.count > 0 {
                return Some(child);
            }
            let (node, children) = node(child.first);
            self.enter(node, children, child.rays, &limit, stack);
        }
        None
    }

    /// Pushes the children that any live ray meets within its limit.
    #[inline(always)]
    fn enter(&self, node: &BvhNode, children: u16, live: u16, limit: &F<S>, stack: &mut Vec<StackEntry>) {
        if self.widening.is_none() && children.count_ones() + 2 < live.count_ones() {
            return self.enter_box_by_box(node, children, live, limit, stack);
        }
        let simd = limit.simd;
        let centre = V3::load(simd, &node.centre);
        let half_size = V3::load(simd, &node.half_size);

        // Test one ray at a time.
        let mut rays = U::splat(simd, 0);
        let mut entries = splat(simd, f32::MAX);
        for ray in each_lane(live) {
            let inverse = V3::splat(simd, self.inverse_direction.lane(ray));
            let offset = centre - V3::splat(simd, self.origin.lane(ray));
            let mut half_size = half_size;
            if let Some(Widening { spread, per_length, least_share }) = &self.widening {
                let per_length = V3::splat(simd, per_length.lane(ray));
                let share = (offset.dot(per_length) + half_size.dot(per_length.abs())).max(least_share[ray]).min(1.0);
                half_size = V3::splat(simd, spread.lane(ray)).mul_add(share, half_size);
            }
            let (entry, met) = slab_test(offset, half_size, inverse, splat(simd, limit[ray]));
            rays = met.select(rays | (1 << ray), rays);
            entries = met.select(entries.min(entry), entries);
        }

        let floor = stack.len();
        for lane in each_lane(children & bits(rays.simd_ne(0))) {
            let child = StackEntry {
                first: node.first[lane],
                count: node.count[lane],
                rays: rays[lane] as u16,
                entry: entries[lane],
            };
            insert(stack, floor, child);
        }
    }

    /// The same, for more rays than boxes.
    #[inline(always)]
    fn enter_box_by_box(&self, node: &BvhNode, children: u16, live: u16, limit: &F<S>, stack: &mut Vec<StackEntry>) {
        let simd = limit.simd;
        let floor = stack.len();
        for lane in each_lane(children) {
            let offset = V3::splat(simd, Lanes::lane_of(&node.centre, lane)) - self.origin;
            let half_size = V3::splat(simd, Lanes::lane_of(&node.half_size, lane));
            let (entry, met) = slab_test(offset, half_size, self.inverse_direction, *limit);
            let rays = live & bits(met);
            if rays != 0 {
                let entry = mask(simd, rays).select(entry, splat(simd, f32::MAX)).reduce_min();
                insert(stack, floor, StackEntry { first: node.first[lane], count: node.count[lane], rays, entry });
            }
        }
    }
}

/// By distance, with the nearest on top.
#[inline(always)]
fn insert(stack: &mut Vec<StackEntry>, floor: usize, child: StackEntry) {
    let mut at = stack.len();
    stack.push(child);
    while at > floor && stack[at - 1].entry < child.entry {
        stack[at] = stack[at - 1];
        at -= 1;
    }
    stack[at] = child;
}
