//! The way from sample points to their colours, which every pass of every mode takes.

use super::Mode;
use crate::raster::{Rasterizer, Samples, Visibility};
use crate::shade::{Phong, sky};
use crate::shadow::{Receivers, Shadows};
use crate::simd::*;
use crate::trace::{Directions, Hits, Pending, Rays, Resolver, nearest_hits};
use crate::world::{CornerRays, World};

/// What all threads share while they draw one picture.
pub(super) struct Frame<'a> {
    pub world: &'a World<'a>,
    pub phong: Phong<'a>,
    pub mode: Mode,
}

/// Samples whose coordinates count from the point `origin` of the picture.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub origin: [f64; 2],
    pub samples: &'a Samples,
    /// The chunks that matter, with neighbours together.
    pub order: &'a [u32],
}

/// One thread's buffers. Each stage is a short loop over all packets, which lets the core overlap them.
#[derive(Default)]
pub(super) struct Pipeline {
    rasterizer: Rasterizer,
    visibility: Visibility,
    stack: Vec<Pending>,
    resolver: Resolver,
    shadows: Shadows,
    /// The result: a colour for each sample.
    pub colours: Vec<[Lanes<f32>; 3]>,
}

impl Pipeline {
    #[simd]
    pub fn run<S: Simd>(&mut self, simd: S, frame: &Frame, pass: Pass) {
        let world = frame.world;
        let rays = CameraRays { corners: world.view.rays(pass.origin), samples: pass.samples };
        if frame.mode == Mode::Trace {
            self.trace(simd, world, &rays, pass.order);
        } else {
            let clip_from_render = world.view.pixels_from_render(pass.origin);
            self.visibility.draw(simd, &mut self.rasterizer, world, &clip_from_render, pass.samples);
        }
        let (hits, resolver) = (&self.visibility.hits, &mut self.resolver);
        resolver.resolve(simd, world, &rays, hits, pass.order);
        let receivers = Receivers { surfaces: &resolver.surfaces, hits, seen: &resolver.seen, order: pass.order };
        self.shadows.cast(simd, &mut self.rasterizer, world, receivers);
        self.shade(simd, frame, &rays, pass.order);
    }

    #[simd]
    fn trace<S: Simd>(&mut self, simd: S, world: &World, rays: &CameraRays, packets: &[u32]) {
        self.visibility.hits.resize(rays.samples.chunks(), Hits::NONE);
        for packet in packets.iter().map(|&packet| packet as usize) {
            self.visibility.hits[packet] =
                nearest_hits(simd, world, &Rays::from_eye(rays.of(simd, packet)), &mut self.stack);
        }
    }

    #[simd]
    #[inline(never)]
    fn shade<S: Simd>(&mut self, simd: S, frame: &Frame, rays: &CameraRays, packets: &[u32]) {
        let (count, background) = (self.resolver.seen.len(), &frame.world.assets.style.background);
        self.colours.resize(count.max(self.colours.len()), Default::default());
        let (surfaces, seen) = (&self.resolver.surfaces[..count], &self.resolver.seen[..count]);
        let (colours, dark, lights) = (&mut self.colours[..count], &self.shadows.dark[..], frame.world.lights.len());
        for packet in packets.iter().map(|&packet| packet as usize) {
            let (direction, seen) = (rays.of(simd, packet), seen[packet]);
            let dark = (0..lights).map(|light| dark[light * count + packet]);
            let mut colour = if seen == 0 { direction } else { frame.phong.shade(&surfaces[packet], direction, dark) };
            if seen != u16::MAX {
                colour = colour.or(mask(simd, seen), sky(background, direction));
            }
            colours[packet] = colour.stored();
        }
    }
}

/// The rays through some samples.
struct CameraRays<'a> {
    corners: CornerRays,
    samples: &'a Samples,
}

impl Directions for CameraRays<'_> {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, packet: usize) -> V3<S> {
        let (x, y) = self.samples.points(simd, packet);
        self.corners.through(x, y)
    }
}
