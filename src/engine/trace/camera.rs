//! The rays that leave the camera through some samples.

use super::{RayKind, RayPacket, RayQuery, Tracer};
use crate::base::sampling::{SamplePoints, Sampler, in_disc};
use crate::base::simd::*;
use crate::engine::world::{CornerRays, World};

/// A thin lens, in render space.
#[derive(Clone, Copy)]
pub(crate) struct Lens {
    radius: f32,
    focus: f32,
    axis: [f32; 3],
}

impl Lens {
    /// Without a `focus` it is sharp at what the centre of the picture shows, or failing that at the middle of things.
    #[simd]
    pub fn new<S: Simd>(simd: S, world: &World, aperture: f64, focus: Option<f64>) -> Self {
        let view = &world.view;
        let axis = view.forward.cast().into();
        let focus = focus.map(|focus| (focus * view.scale) as f32).unwrap_or_else(|| {
            let mut tracer = Tracer::default();
            let rays = RayPacket::from_eye(V3::splat(simd, axis));
            let hits = tracer.nearest(world, &RayQuery::new(rays, 1), RayKind::Camera);
            if hits.lanes(simd) == 0 {
                let middle = world.bounds().map(|bounds| view.point(&bounds.centre()).dot(&view.forward));
                return middle.filter(|&distance| distance > 0.0).unwrap_or(1.0) as f32;
            }
            tracer.interaction(simd, world, &rays, &hits).distance[0]
        });
        Self { radius: (aperture / 2.0 * view.scale) as f32, focus, axis }
    }
}

/// The forks of a sample's sampler that the camera takes, out of the way of those that shading takes.
const LENS: u32 = u32::MAX - 1;
const WITHIN_PIXEL: u32 = u32::MAX - 2;

#[derive(Clone, Copy)]
pub(crate) struct CameraRays<'a> {
    pub corners: CornerRays,
    pub points: SamplePoints<'a>,
    /// The pixel of the picture that the samples' coordinates count from.
    pub corner: [f32; 2],
    pub lens: Option<Lens>,
    pub seed: u64,
    /// Which of their pixels' samples these are.
    pub sample: u32,
    /// Each passes through a random point of its pixel.
    pub is_jittered: bool,
}

impl<'a> CameraRays<'a> {
    pub fn through_pinhole(corners: CornerRays, points: SamplePoints<'a>) -> Self {
        Self { corners, points, corner: [0.0; 2], lens: None, seed: 0, sample: 0, is_jittered: false }
    }

    #[inline(always)]
    pub fn start_at_eye(&self) -> bool {
        self.lens.is_none() && !self.corners.are_parallel()
    }

    /// The directions of a packet's rays, as they are with no lens and no jitter. They end on the image plane.
    #[inline(always)]
    pub fn direction<S: Simd>(&self, simd: S, packet: usize) -> V3<S> {
        let (x, y) = self.points.of(simd, packet);
        self.corners.through(x, y)
    }

    #[inline(always)]
    pub fn sampler<S: Simd>(&self, simd: S, packet: usize) -> Sampler<S> {
        let (x, y) = self.points.of(simd, packet);
        Sampler::new(self.seed, x + self.corner[0], y + self.corner[1], self.sample)
    }

    #[simd]
    #[inline(never)]
    pub fn rays<S: Simd>(&self, simd: S, packet: usize) -> RayPacket<S> {
        // Pick the point of the image plane.
        let (mut x, mut y) = self.points.of(simd, packet);
        if self.is_jittered {
            let [across, down] = self.sampler(simd, packet).fork(WITHIN_PIXEL).pair();
            (x, y) = (x + (across - 0.5), y + (down - 0.5));
        }
        let rays = RayPacket { origin: self.corners.origins(x, y), direction: self.corners.through(x, y) };
        let Some(lens) = &self.lens else { return rays };

        // Aim from a point of the lens at where that ray meets the sharp plane (Cook et al. 1984).
        let on_lens = in_disc(V3::splat(simd, lens.axis), self.sampler(simd, packet).fork(LENS).pair());
        RayPacket::between(on_lens.mul_add(splat(simd, lens.radius), rays.origin), rays.at(splat(simd, lens.focus)))
    }
}
