//! The way from sample points to their Phong colours, which every pass of every mode but path tracing takes.

use super::Mode;
use super::camera::CameraRays;
use super::frame::Frame;
use crate::film::{Colour, Colours, Pixel, quantised};
use crate::raster::{Samples, Visibility};
use crate::shade::{Flight, Lighting, Viewer, Whitted, sky};
use crate::shadow::{Receivers, Shadows};
use crate::simd::*;
use crate::trace::{Directions, Hits, Quarry, Query, Resolver};

const BOUNCES: u32 = 8;

/// Each pixel sends about this many rays to a light that has a size or off a rough mirror, however many samples share them.
const SPREAD: u32 = 32;

/// Samples whose coordinates count from the point `origin` of the picture.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub origin: [f64; 2],
    pub samples: &'a Samples,
    /// The packets that matter, with neighbours together.
    pub order: &'a [u32],
    /// Which of how many samples of their pixels these are.
    pub sample: (u32, u32),
    /// The result is to be pixels, not colours.
    pub rounded: bool,
}

/// One thread's buffers. Each stage is a short loop over all packets, which lets the core overlap them.
#[derive(Default)]
pub(super) struct Pipeline {
    visibility: Visibility,
    resolver: Resolver,
    shadows: Shadows,
    whitted: Whitted,
    /// The packets that need more than plain Phong shading, and those that do not.
    elaborate: Vec<u32>,
    plain: Vec<u32>,
    /// The result, for each packet: one of these two.
    pub colours: Colours,
    pub pixels: Vec<Lanes<Pixel>>,
}

/// What one sample of the last pass met.
pub(super) struct Seen {
    pub instance: u32,
    pub material: u32,
    pub normal: [f32; 3],
    /// The red of its colour, which in a view of depth is the depth.
    pub value: f32,
}

impl Pipeline {
    pub fn seen_at(&self, packet: usize, lane: usize) -> Option<Seen> {
        let surfaces = &self.resolver.surfaces[packet];
        (self.resolver.seen[packet] >> lane & 1 == 1).then(|| Seen {
            instance: self.visibility.hits()[packet].instance.0[lane],
            material: surfaces.material.0[lane],
            normal: surfaces.normal.each_ref().map(|axis| axis.0[lane]),
            value: self.colours.red(packet, lane),
        })
    }

    #[simd]
    #[inline(never)]
    pub fn run<S: Simd>(&mut self, simd: S, frame: &Frame, pass: Pass) {
        let (world, rays) = (frame.world, frame.rays(pass.origin, pass.samples));
        self.colours.make_room(pass.samples.chunks());
        self.pixels.resize(pass.samples.chunks().max(self.pixels.len()), Lanes::default());
        self.whitted.tracer.forget();
        if frame.lens.is_some() {
            return self.shade_elaborately(simd, frame, &rays, pass);
        }
        if frame.settings.mode == Mode::Trace {
            self.trace(simd, frame, &rays, pass);
        } else {
            let clip_from_render = world.view.pixels_from_render(pass.origin);
            self.visibility.draw(simd, world, &clip_from_render, pass.samples);
        }
        let (hits, resolver) = (self.visibility.hits(), &mut self.resolver);
        if world.view.parallel_pixel.is_some() {
            rays.resolve_parallel(simd, world, hits, pass.order, resolver);
        } else {
            resolver.resolve(simd, world, &rays, hits, pass.order);
        }
        if let Some(viewer) = &frame.viewer {
            return self.view(simd, frame, viewer, &rays, pass);
        }
        let receivers = Receivers { surfaces: &resolver.surfaces, hits, seen: &resolver.seen, order: pass.order };
        self.shadows.cast(simd, world, receivers);

        let all_elaborate = !frame.phong.is_standard() || world.has_translucent_casters || world.has_soft_lights();
        if !all_elaborate && world.assets.materials.any == 0 {
            return self.shade(simd, frame, &rays, pass);
        }
        let (mut plain, mut elaborate) = (std::mem::take(&mut self.plain), std::mem::take(&mut self.elaborate));
        plain.clear();
        elaborate.clear();
        for &packet in pass.order {
            let kinds =
                gather(&world.assets.materials.kinds, self.resolver.surfaces[packet as usize].material.load(simd));
            let lanes =
                self.resolver.seen[packet as usize] & if all_elaborate { u16::MAX } else { bits(kinds.simd_ne(0)) };
            if lanes == 0 { &mut plain } else { &mut elaborate }.push(packet);
        }
        self.shade(simd, frame, &rays, Pass { order: &plain, ..pass });
        self.shade_elaborately(simd, frame, &rays, Pass { order: &elaborate, ..pass });
        (self.plain, self.elaborate) = (plain, elaborate);
    }

    #[inline(always)]
    fn trace<S: Simd>(&mut self, simd: S, frame: &Frame, rays: &CameraRays, pass: Pass) {
        let hits = self.visibility.hits_mut();
        hits.resize(pass.samples.chunks(), Hits::NONE);
        for packet in pass.order.iter().map(|&packet| packet as usize) {
            let query = Query::new(rays.whole(simd, packet), u16::MAX);
            hits[packet] = self.whitted.tracer.nearest(frame.world, &query, Quarry::Visible);
        }
    }

    #[inline(always)]
    fn shade<S: Simd>(&mut self, simd: S, frame: &Frame, rays: &CameraRays, pass: Pass) {
        if frame.world.assets.materials.gloss_varies {
            self.shade_plainly::<S, true>(simd, frame, rays, pass);
        } else {
            self.shade_plainly::<S, false>(simd, frame, rays, pass);
        }
    }

    #[simd]
    #[inline(never)]
    fn shade_plainly<S: Simd, const GLOSS_VARIES: bool>(
        &mut self,
        simd: S,
        frame: &Frame,
        rays: &CameraRays,
        pass: Pass,
    ) {
        let (phong, seen) = (frame.phong.standard::<GLOSS_VARIES>(), &self.resolver.seen[..]);
        let (surfaces, pixels) = (&self.resolver.surfaces[..seen.len()], &mut self.pixels[..seen.len()]);
        let (dark, from_eye) = (self.shadows.dark.chunks_exact(seen.len()), frame.world.view.parallel_pixel.is_none());
        for packet in pass.order.iter().map(|&packet| packet as usize) {
            let (surfaces, seen) = (&surfaces[packet], seen[packet]);
            // The eye is the origin, so a point is its own direction.
            let direction = if from_eye { V3::load(simd, &surfaces.point) } else { rays.of(simd, packet) };
            let dark = dark.clone().map(|dark| dark[packet]);
            let light = if seen == 0 { direction } else { phong.shade_plain(surfaces, direction, dark) };
            if pass.rounded && seen == u16::MAX {
                pixels[packet] = quantised(&Colour::opaque(light)).into();
                continue;
            }
            let colour = over_background(frame, light, seen, rays.of(simd, packet));
            if pass.rounded {
                pixels[packet] = quantised(&colour).into();
            } else {
                self.colours.set(packet, &colour);
            }
        }
    }

    #[inline(always)]
    fn round<S: Simd>(&mut self, simd: S, pass: Pass) {
        for packet in pass.order.iter().filter(|_| pass.rounded).map(|&packet| packet as usize) {
            self.pixels[packet] = quantised(&self.colours.get(simd, packet)).into();
        }
    }

    /// With a lens nothing has been rasterized, since its rays share no origin.
    #[simd]
    #[inline(never)]
    fn shade_elaborately<S: Simd>(&mut self, simd: S, frame: &Frame, rays: &CameraRays, pass: Pass) {
        let (bounces, spread) = (frame.settings.bounces.unwrap_or(BOUNCES), SPREAD.div_ceil(pass.sample.1));
        let (lighting, count) =
            (Lighting { world: frame.world, phong: &frame.phong, bounces, spread }, pass.samples.chunks());
        for packet in pass.order.iter().map(|&packet| packet as usize) {
            let (rays, sampler) = rays.sampled(simd, packet, pass.sample.0, false);
            let flight = Flight::from_camera(rays, packet, sampler);
            let colour = if frame.lens.is_some() {
                let hits = self.whitted.tracer.nearest(frame.world, &flight.query(u16::MAX), Quarry::Visible);
                self.whitted.shade(simd, &lighting, &flight, &hits, None)
            } else {
                let dark = |light: usize| self.shadows.dark[light * count + packet];
                self.whitted.shade(simd, &lighting, &flight, &self.visibility.hits()[packet], Some(&dark))
            };
            self.colours.set(packet, &colour);
            self.whitted.follow(simd, &lighting, LANES, &mut self.colours);
        }
        self.whitted.follow(simd, &lighting, 1, &mut self.colours);
        self.round(simd, pass);
    }

    #[inline(always)]
    fn view<S: Simd>(&mut self, simd: S, frame: &Frame, viewer: &Viewer, rays: &CameraRays, pass: Pass) {
        for packet in pass.order.iter().map(|&packet| packet as usize) {
            let (direction, seen) = (rays.of(simd, packet), self.resolver.seen[packet]);
            let light =
                viewer.colour(simd, direction, &self.visibility.hits()[packet], &self.resolver.surfaces[packet], seen);
            // These views are data, which a sky would pass for.
            let clear = over_background(frame, light, seen, direction).clear;
            self.colours.set(packet, &Colour { light: light.or(mask(simd, seen), V3::splat(simd, [0.0; 3])), clear });
        }
        self.round(simd, pass);
    }
}

/// `light` in the `seen` lanes, and the background in the rest.
#[inline(always)]
fn over_background<S: Simd>(frame: &Frame, light: V3<S>, seen: u16, direction: V3<S>) -> Colour<S> {
    let (simd, seen_lanes) = (light.x.simd, mask(light.x.simd, seen));
    if seen == u16::MAX {
        Colour::opaque(light)
    } else if frame.settings.transparent {
        Colour {
            light: light.or(seen_lanes, V3::splat(simd, [0.0; 3])),
            clear: seen_lanes.select(splat(simd, 0.0), splat(simd, 1.0)),
        }
    } else {
        Colour::opaque(light.or(seen_lanes, sky(frame.world, direction)))
    }
}
