//! Walking a tree with a packet of sixteen rays.
//!
//! Each live ray meets all sixteen boxes of a node in one vector, so a packet that scatters costs no more than its rays
//! would alone, and one that keeps together shares the branching and the stack.

use super::Rays;
use crate::mesh::{Node, Tree};
use crate::simd::*;
use crate::world::COINCIDENT;

/// A child that some rays enter, and how soon the first does.
#[derive(Clone, Copy)]
pub(crate) struct Pending {
    pub first: u32,
    pub count: u8,
    pub rays: u16,
    entry: f32,
}

/// Nearest child first. Walks nest, and share a stack.
pub(crate) struct Walk<'a, S: Simd> {
    tree: &'a Tree,
    origin: V3<S>,
    inverse: V3<S>,
    floor: usize,
}

impl<'a, S: Simd> Walk<'a, S> {
    #[inline(always)]
    pub fn new(tree: &'a Tree, rays: &Rays<S>, live: u16, stack: &mut Vec<Pending>) -> Self {
        let (d, floor) = (rays.direction, stack.len());
        stack.push(Pending { first: 0, count: 0, rays: live, entry: 0.0 });
        Self { tree, origin: rays.origin, inverse: V3::new(reciprocal(d.x), reciprocal(d.y), reciprocal(d.z)), floor }
    }

    /// The next leaf that some ray enters before its `limit`. A negative limit retires a ray.
    #[inline(always)]
    pub fn next_leaf(&self, limit: F<S>, stack: &mut Vec<Pending>) -> Option<Pending> {
        let limit = limit * (1.0 + 2.0 * COINCIDENT);
        while stack.len() > self.floor {
            let mut child = stack.pop()?;
            child.rays &= bits(limit.simd_ge(child.entry));
            match (child.rays, child.count) {
                (0, _) => {}
                (_, 0) => self.enter(&self.tree.nodes[child.first as usize], child.rays, &limit, stack),
                _ => return Some(child),
            }
        }
        None
    }

    /// Pushes the children that any live ray meets within its limit, the nearest last.
    #[inline(always)]
    fn enter(&self, node: &Node, live: u16, limit: &F<S>, stack: &mut Vec<Pending>) {
        // Rounding may shrink a ray's span within a box, and a flat box has none to spare (Ize 2013).
        const EXIT_PADDING: f32 = 1.0 + 8.0 * f32::EPSILON;
        let simd = limit.simd;
        let (centre, reach) = (V3::load(simd, &node.centre), V3::load(simd, &node.reach));
        let (mut rays, mut entries) = (U::splat(simd, 0), splat(simd, f32::MAX));
        for ray in each_lane(live) {
            let inverse = V3::splat(simd, self.inverse.lane(ray));
            let (middle, half) =
                ((centre - V3::splat(simd, self.origin.lane(ray))).times(inverse), reach.times(inverse.abs()));
            let entry = (middle - half).largest().max(0.0);
            let met = entry.simd_le(((middle + half).smallest() * EXIT_PADDING).min(limit[ray]));
            (rays, entries) = (met.select(rays | (1 << ray), rays), met.select(entries.min(entry), entries));
        }
        let floor = stack.len();
        for lane in each_lane(node.children & bits(rays.simd_ne(0))) {
            let child = Pending {
                first: node.first[lane],
                count: node.count[lane],
                rays: rays[lane] as u16,
                entry: entries[lane],
            };
            let mut at = stack.len();
            stack.push(child);
            while at > floor && stack[at - 1].entry < child.entry {
                stack[at] = stack[at - 1];
                at -= 1;
            }
            stack[at] = child;
        }
    }
}

/// Finite even for 0, so that the slab test meets no NaN.
#[inline(always)]
fn reciprocal<S: Simd>(value: F<S>) -> F<S> {
    splat(value.simd, 1.0) / value.abs().max(1e-20).copysign(value)
}
