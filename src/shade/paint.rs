//! The patterns on a surface: its colour, normal and opacity at each point.

use crate::simd::*;
use crate::world::World;

/// Where rays have hit one instance, in one of its materials. Other lanes than `lanes` hold anything, NaN included.
pub(crate) struct Spots<S: Simd> {
    pub instance: u32,
    pub material: u32,
    pub lanes: u16,
    pub triangle: U<S>,
    /// In render space, a few roundings off the triangle.
    pub point: V3<S>,
    /// The unit normal for shading, on the side that is seen.
    pub normal: V3<S>,
    /// The ray's unit direction.
    pub direction: V3<S>,
    /// How wide a pixel's beam is on arrival, across the ray, in render space.
    pub width: F<S>,
}

pub(crate) struct Paint<S: Simd> {
    /// In linear light if the world's style says so.
    pub colour: V3<S>,
    pub normal: V3<S>,
    pub opacity: F<S>,
}

/// For a material that has patterns.
#[simd]
pub(crate) fn paint<S: Simd>(simd: S, world: &World, spots: &Spots<S>) -> Paint<S> {
    let material = &world.assets.materials.described[spots.material as usize];
    Paint { colour: V3::splat(simd, material.colour), normal: spots.normal, opacity: splat(simd, material.opacity) }
}
