//! What the integrator is given of a tile.

use super::Vertex;
use crate::base::simd::*;
use crate::engine::shade::OcclusionCache;
use crate::engine::shadow::{Receivers, ShadowMasks};
use crate::engine::trace::CameraRays;

/// Packets of the camera's rays, with all that has been found of them.
pub(crate) struct CameraHits<'a> {
    pub rays: &'a CameraRays<'a>,
    pub receivers: Receivers<'a>,
    pub shadows: &'a ShadowMasks,
    /// The masks have settled all that opaque things do to point lights.
    pub are_shadows_settled: bool,
    pub max_bounces: u32,
    /// The rays that each sends to a light that has a size, and off a rough surface.
    pub rays_per_sample: u32,
    pub samples_per_pixel: u32,
    /// How many of those lie side by side in a packet: a power of two.
    pub lanes_per_pixel: u32,
    pub occlusion: Option<&'a OcclusionCache>,
}

impl CameraHits<'_> {
    /// With the index of its packet.
    #[inline(always)]
    pub fn vertex<S: Simd>(&self, slot: usize) -> (usize, Vertex<'_, S>) {
        let Receivers { surfaces, seen, hits, order } = self.receivers;
        let packet = order[slot] as usize;
        (packet, Vertex::seen(self.rays, packet, &hits[packet], seen[slot], &surfaces[slot]))
    }
}
