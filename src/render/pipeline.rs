//! The way from sample points to their colours, which every pass of every mode takes.

use super::Mode;
use crate::raster::{Rasterizer, Samples, Visibility};
use crate::shade::{Phong, sky};
use crate::shadow::{Receivers, Shadows};
use crate::simd::*;
use crate::trace::{Facets, Pending, Rays, Surfaces, nearest_hits, resolve};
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
    surfaces: Vec<Surfaces>,
    seen: Vec<u16>,
    shadows: Shadows,
    /// The result: a colour for each sample.
    pub colours: Vec<[Lanes<f32>; 3]>,
}

impl Pipeline {
    #[simd]
    pub fn run<S: Simd>(&mut self, simd: S, frame: &Frame, pass: Pass) {
        let (world, chunks) = (frame.world, pass.samples.chunks());
        let rays = world.view.rays(pass.origin);
        if frame.mode == Mode::Trace {
            self.trace(simd, world, &rays, pass);
        } else {
            let clip_from_render = world.view.pixels_from_render(pass.origin);
            self.visibility.draw(simd, &mut self.rasterizer, world, &clip_from_render, pass.samples);
        }
        self.surfaces.resize(chunks.max(self.surfaces.len()), Surfaces::default());
        self.colours.resize(self.surfaces.len(), Default::default());
        self.resolve(simd, world, &rays, pass);
        let receivers =
            Receivers { surfaces: &self.surfaces, hits: &self.visibility.hits, seen: &self.seen, order: pass.order };
        self.shadows.cast(simd, &mut self.rasterizer, world, receivers);
        self.shade(simd, frame, &rays, pass);
    }

    #[simd]
    fn trace<S: Simd>(&mut self, simd: S, world: &World, rays: &CornerRays, pass: Pass) {
        self.visibility.hits.resize(pass.samples.chunks(), crate::trace::Hits::NONE);
        for chunk in pass.order.iter().map(|&chunk| chunk as usize) {
            let rays = Rays::from_eye(directions(simd, rays, pass.samples, chunk));
            self.visibility.hits[chunk] = nearest_hits(simd, world, &rays, &mut self.stack);
        }
    }

    #[simd]
    #[inline(never)]
    fn resolve<S: Simd>(&mut self, simd: S, world: &World, rays: &CornerRays, pass: Pass) {
        let mut facets = Facets::default();
        self.seen.clear();
        self.seen.resize(pass.samples.chunks(), 0);
        for chunk in pass.order.iter().map(|&chunk| chunk as usize) {
            let (direction, hits) = (directions(simd, rays, pass.samples, chunk), &self.visibility.hits[chunk]);
            self.seen[chunk] = resolve(world, direction, hits, &mut facets, &mut self.surfaces[chunk]);
        }
    }

    #[simd]
    #[inline(never)]
    fn shade<S: Simd>(&mut self, simd: S, frame: &Frame, rays: &CornerRays, pass: Pass) {
        let (chunks, background) = (self.seen.len(), &frame.world.assets.style.background);
        for chunk in pass.order.iter().map(|&chunk| chunk as usize) {
            let (direction, seen) = (directions(simd, rays, pass.samples, chunk), self.seen[chunk]);
            let dark = (0..frame.world.lights.len()).map(|light| self.shadows.dark[light * chunks + chunk]);
            let mut colour =
                if seen == 0 { direction } else { frame.phong.shade(&self.surfaces[chunk], direction, dark) };
            if seen != u16::MAX {
                colour = colour.or(mask(simd, seen), sky(background, direction));
            }
            self.colours[chunk] = colour.stored();
        }
    }
}

#[inline(always)]
fn directions<S: Simd>(simd: S, rays: &CornerRays, samples: &Samples, chunk: usize) -> V3<S> {
    let (x, y) = samples.points(simd, chunk);
    rays.through(x, y)
}
