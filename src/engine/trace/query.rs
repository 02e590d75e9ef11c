//! What rays are asked to find.

use super::{Hits, RayPacket};
use crate::base::simd::*;
use crate::engine::world::World;

/// Which triangles rays look for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RayKind {
    /// The nearest that the camera can see.
    Camera,
    /// The nearest.
    Scattered,
    /// The nearest that lets some light through, on the way to a light.
    Transmittance,
    /// Any opaque one on the way to a light: a ray retires at its first hit.
    Shadow,
}

/// Rays to follow.
#[derive(Clone, Copy)]
pub(crate) struct RayQuery<S: Simd> {
    pub rays: RayPacket<S>,
    pub lanes: u16,
    /// An instance that each ray has just left and cannot meet again.
    pub skip: U<S>,
    pub limit: f32,
    /// The lanes that have come straight from the eye, through sheer surfaces. They still see as the camera does.
    pub from_eye: u16,
}

impl<S: Simd> RayQuery<S> {
    #[inline(always)]
    pub fn new(rays: RayPacket<S>, lanes: u16) -> Self {
        Self { rays, lanes, skip: U::splat(rays.origin.x.simd, Hits::NO_INSTANCE), limit: f32::INFINITY, from_eye: 0 }
    }

    /// The lanes that may meet an instance.
    #[inline(always)]
    pub fn may_meet(&self, instance: u32) -> u16 {
        bits(((self.skip ^ instance) & World::SAME_OBJECT).simd_ne(0))
    }
}
