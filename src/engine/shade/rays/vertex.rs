//! Where sixteen rays have met surfaces, whether the rasterizer or a tracer found them.

use super::RayState;
use crate::base::simd::*;
use crate::engine::shade::{Beam, ShadingPoint};
use crate::engine::trace::{CameraRays, Hits, SurfacePacket};

#[derive(Clone, Copy)]
pub(crate) struct Vertex<'a, S: Simd> {
    pub hits: &'a Hits,
    /// Those that hit anything.
    pub lanes: u16,
    pub surface: &'a SurfacePacket,
    source: Source<'a, S>,
}

/// The camera's rays are made only for the packets that need more of them than a point.
#[derive(Clone, Copy)]
enum Source<'a, S: Simd> {
    Camera(&'a CameraRays<'a>, usize),
    Traced(&'a RayState<S>),
}

impl<'a, S: Simd> Vertex<'a, S> {
    #[inline(always)]
    pub fn seen(camera: &'a CameraRays, packet: usize, hits: &'a Hits, lanes: u16, surface: &'a SurfacePacket) -> Self {
        Self { hits, lanes, surface, source: Source::Camera(camera, packet) }
    }

    #[inline(always)]
    pub fn traced(state: &'a RayState<S>, hits: &'a Hits, lanes: u16, surface: &'a SurfacePacket) -> Self {
        Self { hits, lanes, surface, source: Source::Traced(state) }
    }

    /// The share of its light that reaches a sample.
    #[inline(always)]
    pub fn throughput(&self, simd: S) -> V3<S> {
        if let Source::Traced(state) = self.source { state.throughput } else { V3::one(simd) }
    }

    /// Of the rays that led here.
    #[inline(always)]
    pub fn state(&self, simd: S) -> RayState<S> {
        match self.source {
            Source::Camera(camera, packet) => RayState::from_camera(simd, camera, packet),
            Source::Traced(state) => *state,
        }
    }

    #[inline(always)]
    pub fn shading_point(&self, simd: S) -> ShadingPoint<'a, S> {
        let (incoming, beam) = match self.source {
            // The eye is the origin, so a point is its own direction.
            Source::Camera(camera, _) if camera.start_at_eye() => (V3::load(simd, &self.surface.point), Beam::FromEye),
            Source::Camera(camera, packet) => (camera.rays(simd, packet).direction, Beam::FromEye),
            Source::Traced(state) => {
                (state.rays.direction, Beam::After(state.path_length + self.surface.distance.load(simd)))
            }
        };
        let point = V3::load(simd, &self.surface.point);
        let normal = V3::load(simd, &self.surface.normal);
        let material = self.surface.material.load(simd);
        ShadingPoint { hits: self.hits, lanes: self.lanes, point, normal, incoming, material, beam, mapped: None }
    }
}
