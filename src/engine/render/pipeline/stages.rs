//! Taking the samples of one pass through the stages.

use super::geometry::write_geometry;
use super::open_blocks::{OpenBlocks, Seen};
use super::smoothness::Smoothness;
use crate::base::film::{Radiance, RadianceBuffer, Region, TileFilm};
use crate::base::simd::*;
use crate::engine::raster::{Samples, VisibilityBuffer};
use crate::engine::render::Mode;
use crate::engine::render::frame::Frame;
use crate::engine::render::layer::Source;
use crate::engine::shade::{CameraHits, FloorShadows, OcclusionCache, Show, Vertex, Viewer, Whitted, with_bsdf};
use crate::engine::shadow::{BLOCK, GROUP, MOST_RAYS, Receivers, ShadowMasks};
use crate::engine::trace::{CameraRays, GBuffer, Hits, RayKind, RayQuery, Stored};

const DEFAULT_BOUNCES: u32 = 8;

/// Each pixel sends about this many rays to a light that has a size or off a rough mirror, however many samples share
/// them.
const RAYS_PER_PIXEL: u32 = MOST_RAYS;

/// Samples whose coordinates count from the point `origin` of the picture.
#[derive(Clone, Copy)]
pub(in crate::engine::render) struct Pass<'a> {
    pub origin: [f64; 2],
    pub samples: &'a Samples,
    /// The packets that matter, with neighbours together.
    pub order: &'a [u32],
    /// Which of their pixels' samples these are, and of how many.
    pub sample: u32,
    pub samples_per_pixel: u32,
    /// What is to be found. With nothing, the rays pass through a pinhole.
    pub sources: &'a [Source],
}

/// One thread's buffers. Each stage is a short loop over many packets, which lets the core overlap them.
#[derive(Default)]
pub(in crate::engine::render) struct Pipeline {
    visibility: VisibilityBuffer,
    open_blocks: OpenBlocks,
    gbuffer: GBuffer,
    shadows: ShadowMasks,
    whitted: Whitted,
    occlusion: OcclusionCache,
    floor: FloorShadows,
    smoothness: Smoothness,
    /// The result: for each source, an entry for each packet.
    radiance: [RadianceBuffer; 2],
}

impl Pipeline {
    /// To be called before it is used with another frame.
    pub fn forget(&mut self) {
        self.whitted.tracer.forget();
        self.gbuffer.forget();
    }

    /// Traces what all the passes over a tile share, which is to be drawn on `film`.
    #[inline(always)]
    pub fn start_tile<S: Simd>(&mut self, simd: S, frame: &Frame, tile: &Region, film: &TileFilm) {
        let world = &frame.world;
        let tracer = &mut self.whitted.tracer;
        if let Some(occlusion) = &frame.occlusion {
            with_bsdf!(world, B => self.occlusion.fill::<S, B<S>>(simd, tracer, world, occlusion, tile));
        }
        if let Some(floor) = &frame.floor {
            with_bsdf!(world, B => self.floor.fill::<S, B<S>>(simd, tracer, world, floor, tile));
        }
        if frame.spares_textures() {
            self.smoothness.make_room(film.pixels, film.stride);
        }
    }

    pub fn radiance(&self, source: Source) -> &RadianceBuffer {
        &self.radiance[source as usize]
    }

    /// The [words](Smoothness) of the last pass through the pixels, if the frame spares textures.
    pub fn smoothness(&self) -> &[u32] {
        &self.smoothness.words
    }

    /// Writes the outputs that are geometry to `film`, if there is one. The samples are then its pixels.
    #[simd]
    #[inline(never)]
    pub fn run<S: Simd>(&mut self, simd: S, frame: &Frame, pass: &Pass, mut film: Option<&mut TileFilm>) {
        let world = &frame.world;
        let lens = frame.lens.filter(|_| !pass.sources.is_empty());
        let rays = CameraRays { lens, sample: pass.sample, ..frame.rays(pass.origin, pass.samples) };
        for &source in pass.sources {
            self.radiance[source as usize].make_room(pass.samples.chunks());
        }

        // Find what each sample sees. The rays of a lens share no origin, so they cannot be rasterized.
        if frame.settings.mode == Mode::Trace || frame.is_dense || lens.is_some() {
            self.trace(simd, frame, &rays, pass);
        } else {
            self.visibility.draw(simd, world, &world.view.pixels_from_render(pass.origin), pass.samples);
        }

        // Shade the blocks that lie in the open. Only other outputs need their surfaces.
        let mut orders = [(pass.order, false), (&[][..], true)];
        if is_lit(frame, pass)
            && pass.samples.is_lattice()
            && rays.start_at_eye()
            && frame.occlusion.is_none()
            && OpenBlocks::may_be_in(world)
        {
            let seen = Seen { world, rays: &rays, lattice: pass.samples, hits: self.visibility.hits() };
            let radiance = &mut self.radiance[Source::Picture as usize];
            self.open_blocks.shade(simd, &seen, pass.order, &mut self.gbuffer, radiance);
            orders[0].0 = &self.open_blocks.rest;
            if film.is_some() || pass.sources.len() > 1 {
                orders[1].0 = &self.open_blocks.shaded;
            }
        }

        // Take as many packets at a time through the other stages as is best for the cache.
        let stored = Stored { bulge: world.has_triangle_casters, distance: film.is_some() };
        let per_turn = packets_per_turn(frame, pass);
        let turns =
            orders.iter().flat_map(|&(order, is_shaded)| order.chunks(per_turn).map(move |turn| (turn, is_shaded)));
        for (order, is_shaded) in turns {
            let hits = self.visibility.hits();
            self.gbuffer.resolve(simd, world, &rays, hits, order, stored);
            let receivers = Receivers { surfaces: self.gbuffer.surfaces(), seen: &self.gbuffer.seen, hits, order };
            if let Some(film) = &mut film {
                write_geometry(simd, frame, &rays, receivers, film);
            }
            for &source in pass.sources {
                let radiance = &mut self.radiance[source as usize];
                match (source, frame.viewer) {
                    (Source::Albedo, _) => {
                        view(simd, frame, &Viewer::new(world, Show::Albedo, false), &rays, receivers, radiance)
                    }
                    (Source::Picture, Some(viewer)) => view(simd, frame, &viewer, &rays, receivers, radiance),
                    (Source::Picture, None) if is_shaded => {}
                    (Source::Picture, None) => {
                        let seen = cast_shadows(simd, frame, pass, &rays, receivers, &mut self.shadows);
                        let seen =
                            CameraHits { occlusion: frame.occlusion.is_some().then_some(&self.occlusion), ..seen };
                        if pass.samples.is_lattice() && frame.spares_textures() {
                            self.smoothness.write(simd, world, &seen);
                        }
                        match &frame.forward {
                            Some(forward) => forward.shade(simd, &mut self.whitted.tracer, world, &seen, radiance),
                            None => with_bsdf!(world, B => self.whitted.shade::<S, B<S>>(simd, world, &seen, radiance)),
                        }
                    }
                }
            }
        }
        if is_lit(frame, pass) {
            self.darken_floor(simd, frame, &rays, pass);
        }
    }

    #[inline(always)]
    fn darken_floor<S: Simd>(&mut self, simd: S, frame: &Frame, rays: &CameraRays, pass: &Pass) {
        let Some(floor) = &frame.floor else { return };
        let radiance = &mut self.radiance[Source::Picture as usize];
        for packet in pass.order.iter().map(|&packet| packet as usize) {
            let Radiance { light, clear } = radiance.get(simd, packet);
            if clear.simd_gt(0.0).any_true() {
                let query = RayQuery::new(rays.rays(simd, packet), bits(clear.simd_gt(0.0)));
                let tracer = &mut self.whitted.tracer;
                let left =
                    with_bsdf!(frame.world, B => self.floor.left::<S, B<S>>(simd, tracer, &frame.world, floor, &query));
                radiance.set(packet, Radiance { light, clear: clear * left });
            }
        }
    }

    #[inline(always)]
    fn trace<S: Simd>(&mut self, simd: S, frame: &Frame, rays: &CameraRays, pass: &Pass) {
        let hits = self.visibility.hits_mut();
        hits.resize(pass.samples.chunks(), Hits::NONE);
        for packet in pass.order.iter().map(|&packet| packet as usize) {
            let query = RayQuery::new(rays.rays(simd, packet), u16::MAX);
            hits[packet] = self.whitted.tracer.nearest(&frame.world, &query, RayKind::Camera);
        }
    }
}

/// Settles what the rasterizer can of the shadows.
#[inline(always)]
fn cast_shadows<'a, S: Simd>(
    simd: S,
    frame: &Frame,
    pass: &Pass,
    rays: &'a CameraRays,
    receivers: Receivers<'a>,
    shadows: &'a mut ShadowMasks,
) -> CameraHits<'a> {
    if frame.is_dense {
        shadows.skip(&frame.world, receivers.order.len());
    } else {
        shadows.cast(simd, &frame.world, &frame.light_maps, receivers);
    }
    CameraHits {
        rays,
        receivers,
        shadows,
        are_shadows_settled: !frame.is_dense,
        max_bounces: frame.settings.bounces.unwrap_or(DEFAULT_BOUNCES),
        rays_per_sample: RAYS_PER_PIXEL.div_ceil(pass.samples_per_pixel),
        samples_per_pixel: pass.samples_per_pixel,
        lanes_per_pixel: if pass.samples.is_lattice() { 1 } else { pass.samples_per_pixel },
        occlusion: None,
    }
}

#[simd]
#[inline(never)]
fn view<S: Simd>(
    simd: S,
    frame: &Frame,
    viewer: &Viewer,
    rays: &CameraRays,
    receivers: Receivers,
    radiance: &mut RadianceBuffer,
) {
    for (slot, packet) in receivers.order.iter().map(|&packet| packet as usize).enumerate() {
        let vertex =
            Vertex::seen(rays, packet, &receivers.hits[packet], receivers.seen[slot], &receivers.surfaces[slot]);
        let lanes = viewer.lanes(simd, &frame.world, &vertex);
        let colour = match lanes {
            0 => V3::zero(simd),
            _ => {
                let direction = rays.direction(simd, packet);
                with_bsdf!(frame.world, B => viewer.colour::<S, B<S>>(simd, &frame.world, direction, &vertex))
            }
        };
        radiance.set(packet, Radiance::in_lanes(colour, lanes));
    }
}

fn is_lit(frame: &Frame, pass: &Pass) -> bool {
    frame.viewer.is_none() && pass.sources.contains(&Source::Picture)
}

/// Few packets keep their surfaces in the nearest cache. But shadows share their work among many.
fn packets_per_turn(frame: &Frame, pass: &Pass) -> usize {
    let is_lit = is_lit(frame, pass);
    match (is_lit && frame.world.has_triangle_casters, is_lit && frame.world.has_solid_casters) {
        (true, _) => usize::MAX,
        (false, true) => GROUP,
        (false, false) => 2 * BLOCK,
    }
}
