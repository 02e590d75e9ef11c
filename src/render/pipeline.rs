//! The way from sample points to their Phong colours, which every pass of every mode but path tracing takes.

use super::Mode;
use super::camera::CameraRays;
use super::frame::Frame;
use crate::film::{Colour, Colours, Pixel, quantised};
use crate::raster::{Samples, Visibility};
use crate::shade::{Flight, Lighting, Viewer, Whitted, sky};
use crate::shadow::{BLOCK, GROUP, Receivers, Shadows};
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
    /// The resolver's slots that need more than plain Phong shading.
    elaborate: Vec<u32>,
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
    /// Of the last pass, which was a view in floats. `packet` is at `slot` in its order.
    pub fn seen_at(&self, (slot, packet): (usize, usize), lane: usize) -> Option<Seen> {
        let surfaces = &self.resolver.surfaces[slot];
        (self.resolver.seen[slot] >> lane & 1 == 1).then(|| Seen {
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
        if !(pass.rounded && frame.is_plain() && frame.viewer.is_none() && !frame.traces_everything()) {
            self.colours.make_room(pass.samples.chunks());
        }
        self.pixels.resize(pass.samples.chunks().max(self.pixels.len()), Lanes::default());
        self.whitted.tracer.forget();
        self.resolver.forget();
        self.elaborate.clear();
        if frame.traces_everything() {
            self.elaborate.extend(0..pass.order.len() as u32);
            return self.shade_elaborately(simd, frame, &rays, pass);
        }
        if frame.settings.mode == Mode::Trace || frame.is_dense {
            self.trace(simd, frame, &rays, pass);
        } else {
            let clip_from_render = world.view.pixels_from_render(pass.origin);
            self.visibility.draw(simd, world, &clip_from_render, pass.samples);
        }
        for order in pass.order.chunks(packets_per_turn(frame)) {
            self.light(simd, frame, &rays, Pass { order, ..pass });
        }
    }

    /// From the hits to the colours.
    #[inline(always)]
    fn light<S: Simd>(&mut self, simd: S, frame: &Frame, rays: &CameraRays, pass: Pass) {
        let (world, hits, resolver) = (frame.world, self.visibility.hits(), &mut self.resolver);
        if world.view.parallel_pixel.is_some() {
            rays.resolve_parallel(simd, world, hits, pass.order, resolver);
        } else {
            resolver.resolve(simd, world, rays, hits, pass.order);
        }
        if let Some(viewer) = &frame.viewer {
            return self.view(simd, frame, viewer, rays, pass);
        }
        let surfaces = &resolver.surfaces[..pass.order.len()];
        self.shadows.cast(simd, world, Receivers { surfaces, seen: &resolver.seen, hits, order: pass.order });
        if frame.is_plain() {
            return self.shade(simd, frame, rays, pass);
        }
        let everywhere = if frame.has_plain_light() { 0 } else { u16::MAX };
        for (slot, (surfaces, seen)) in surfaces.iter().zip(&mut resolver.seen).enumerate() {
            let kinds = gather(&world.assets.materials.kinds, surfaces.material.load(simd));
            if *seen & (everywhere | bits(kinds.simd_ne(0))) != 0 {
                self.elaborate.push(slot as u32);
                *seen = 0;
            }
        }
        self.shade(simd, frame, rays, pass);
        self.shade_elaborately(simd, frame, rays, pass);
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
        let (phong, count) = (frame.phong.standard::<GLOSS_VARIES>(), pass.order.len());
        let (surfaces, seen, pixels) =
            (&self.resolver.surfaces[..count], &self.resolver.seen[..count], &mut self.pixels[..]);
        let (dark, from_eye) = (&self.shadows.dark[..], frame.world.view.parallel_pixel.is_none());
        for (slot, packet) in pass.order.iter().map(|&packet| packet as usize).enumerate() {
            let (surfaces, seen) = (&surfaces[slot], seen[slot]);
            // The eye is the origin, so a point is its own direction.
            let direction = if from_eye { V3::load(simd, &surfaces.point) } else { rays.of(simd, packet) };
            let dark = |light: usize| dark[light * count + slot];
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

    #[simd]
    #[inline(never)]
    fn shade_elaborately<S: Simd>(&mut self, simd: S, frame: &Frame, rays: &CameraRays, pass: Pass) {
        let (bounces, spread) = (frame.settings.bounces.unwrap_or(BOUNCES), SPREAD.div_ceil(pass.sample.1));
        let (lighting, count) =
            (Lighting { world: frame.world, phong: &frame.phong, bounces, spread }, pass.order.len());
        for (slot, packet) in self.elaborate.iter().map(|&slot| (slot as usize, pass.order[slot as usize] as usize)) {
            let (rays, sampler) = rays.sampled(simd, packet, pass.sample.0, false);
            let flight = Flight::from_camera(rays, packet, sampler);
            let colour = if frame.traces_everything() {
                let hits = self.whitted.tracer.nearest(frame.world, &flight.query(u16::MAX), Quarry::Visible);
                self.whitted.shade(simd, &lighting, &flight, &hits, None)
            } else {
                let dark = |light: usize| self.shadows.dark[light * count + slot];
                self.whitted.shade(simd, &lighting, &flight, &self.visibility.hits()[packet], Some(&dark))
            };
            self.colours.set(packet, &colour);
            self.whitted.follow(simd, &lighting, LANES, &mut self.colours);
        }
        self.whitted.follow(simd, &lighting, 1, &mut self.colours);
        for packet in self.elaborate.drain(..).filter(|_| pass.rounded).map(|slot| pass.order[slot as usize] as usize) {
            self.pixels[packet] = quantised(&self.colours.get(simd, packet)).into();
        }
    }

    #[inline(always)]
    fn view<S: Simd>(&mut self, simd: S, frame: &Frame, viewer: &Viewer, rays: &CameraRays, pass: Pass) {
        for (slot, packet) in pass.order.iter().map(|&packet| packet as usize).enumerate() {
            let (direction, seen) = (rays.of(simd, packet), self.resolver.seen[slot]);
            let light =
                viewer.colour(simd, direction, &self.visibility.hits()[packet], &self.resolver.surfaces[slot], seen);
            // These views are data, which a sky would pass for.
            let clear = over_background(frame, light, seen, direction).clear;
            let colour = Colour { light: light.or(mask(simd, seen), V3::splat(simd, [0.0; 3])), clear };
            self.colours.set(packet, &colour);
            self.pixels[packet] = quantised(&colour).into();
        }
    }
}

/// Few packets keep their surfaces in the nearest cache. But shadows and rays share their work among many.
fn packets_per_turn(frame: &Frame) -> usize {
    if frame.viewer.is_some() || !frame.is_plain() || frame.world.triangle_casters.is_some() {
        usize::MAX
    } else if frame.world.has_solid_casters {
        GROUP
    } else {
        2 * BLOCK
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
