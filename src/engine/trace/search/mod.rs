//! From rays to the triangles that they meet: down the world's BVH to an instance, and down its own to a cluster.

mod intersector;
mod nearest;
mod short_cuts;
mod slabs;
mod tie;
mod traversal;
mod visit;

pub(crate) use intersector::Intersector;
pub(super) use nearest::nearest_hits;
pub(crate) use tie::winners_of_ties;
pub(crate) use traversal::{StackEntry, Traversal};
