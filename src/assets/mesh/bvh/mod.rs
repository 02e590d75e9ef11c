//! A bounding volume hierarchy (BVH), sixteen wide. The one tree culls for the camera and the lights, and guides rays.

mod aabb;
mod build;
mod morton;
mod tree;

pub(crate) use aabb::Aabb;
pub(crate) use morton::partition;
pub(crate) use tree::{Bvh, BvhNode};
