//! The pictures of one tile in path mode.

use super::canvas::{Canvas, packets};
use crate::base::film::{RadianceBuffer, Region};
use crate::base::simd::*;
use crate::engine::path::{Denoiser, Emitters, Guides, Noisy, PathJob, PathTracer};
use crate::engine::raster::Samples;
use crate::engine::render::frame::Frame;
use crate::engine::shade::{FloorShadows, RayState, with_bsdf};
use crate::engine::trace::CameraRays;

/// The paths of one tile so far.
#[derive(Default)]
pub(in crate::engine::render) struct TracedTile {
    samples: u32,
    /// For the denoiser, those of half the samples are kept apart, after the others.
    sums: RadianceBuffer,
    in_second_half: u32,
    guides: Guides,
}

impl TracedTile {
    fn noisy(&self, lattice: &Samples) -> Noisy<'_> {
        Noisy {
            sums: &self.sums,
            second: lattice.chunks(),
            samples: [self.samples - self.in_second_half, self.in_second_half],
            guides: &self.guides,
        }
    }
}

/// One thread's memory, which is reused from tile to tile and from frame to frame.
#[derive(Default)]
pub(in crate::engine::render) struct PathRenderer {
    canvas: Canvas,
    paths: PathTracer,
    floor: FloorShadows,
    denoiser: Denoiser,
    /// What the denoiser makes of a tile.
    means: RadianceBuffer,
}

impl PathRenderer {
    /// To be called before it is used with another frame.
    pub fn forget(&mut self) {
        self.paths.tracer.forget();
    }

    /// Brings each pixel of a tile up to `end` paths.
    #[simd]
    pub fn add_paths<S: Simd>(
        &mut self,
        simd: S,
        frame: &Frame,
        emitters: &Emitters,
        tile: &Region,
        end: u32,
        traced: &mut TracedTile,
    ) {
        let world = &frame.world;
        self.canvas.lay_out(frame, frame.path_outputs(), *tile, 0);
        let second = if frame.settings.denoise { self.canvas.lattice.chunks() } else { 0 };
        traced.sums.make_room(self.canvas.lattice.chunks() + second);
        traced.guides.make_room(second);
        if let Some(floor) = &frame.floor {
            with_bsdf!(world, B => self.floor.fill::<S, B<S>>(simd, &mut self.paths.tracer, world, floor, tile));
        }
        let job = PathJob {
            world,
            emitters,
            max_bounces: frame.settings.bounces.unwrap_or(u32::MAX),
            clamp: frame.settings.clamp.unwrap_or(f32::MAX),
            floor: frame.floor.as_ref().map(|floor| (floor, &self.floor)),
        };

        // The halves take turns in runs of a power of two, each of which is spread evenly by itself.
        let run = (frame.paths.unwrap_or(1) / 2).clamp(1, 16).ilog2();
        let half_of = |sample: u32| sample >> run & 1;
        let centres = frame.rays(self.canvas.origin(), &self.canvas.lattice);
        for packet in self.canvas.order.iter().map(|&packet| packet as usize) {
            for sample in traced.samples..end {
                let rays = CameraRays { lens: frame.lens, sample, is_jittered: frame.paths != Some(1), ..centres };
                let mut ray = RayState::from_camera(simd, &rays, packet);
                if frame.settings.denoise && sample < Guides::MOST_SAMPLES {
                    let tracer = &mut self.paths.tracer;
                    with_bsdf!(world, B => traced.guides.add::<S, B<S>>(simd, tracer, world, packet, ray));
                }
                ray.owner += half_of(sample) * (second * LANES) as u32;
                with_bsdf!(world, B => self.paths.start::<S, B<S>>(simd, &job, ray, &mut traced.sums));
            }
        }
        with_bsdf!(world, B => self.paths.follow::<S, B<S>>(simd, &job, 1, &mut traced.sums));
        traced.in_second_half += (traced.samples..end).map(half_of).sum::<u32>();
        traced.samples = traced.samples.max(end);
        traced.guides.samples = traced.samples.min(Guides::MOST_SAMPLES);
    }

    /// Draws a tile from its paths so far.
    pub fn draw(&mut self, frame: &Frame, tile: Region, traced: &TracedTile) -> &Canvas {
        develop(&mut self.canvas, frame, tile, &traced.sums, traced.samples);
        &self.canvas
    }

    /// Draws a tile without its noise. `round` has it and its neighbours.
    pub fn draw_denoised(&mut self, frame: &Frame, tile: Region, round: &[(Region, &TracedTile)]) -> &Canvas {
        dispatch!(frame.level, simd => self.denoise(simd, frame, tile, round));
        develop(&mut self.canvas, frame, tile, &self.means, 1);
        &self.canvas
    }

    #[simd]
    fn denoise<S: Simd>(&mut self, simd: S, frame: &Frame, tile: Region, round: &[(Region, &TracedTile)]) {
        let Some(&(_, own)) = round.iter().find(|(area, _)| *area == tile) else { return };
        self.denoiser.clear();
        for &(area, traced) in round {
            self.canvas.lay_out(frame, frame.path_outputs(), area, 0);
            let lattice = &self.canvas.lattice;
            for (packet, corner) in packets(lattice) {
                let (x, y) = lattice.points().of(simd, packet);
                let lanes = bits(x.simd_lt(area.size[0] as f32) & y.simd_lt(area.size[1] as f32));
                let place = [0, 1].map(|axis| area.corner[axis] + Denoiser::TILE - tile.corner[axis] + corner[axis]);
                self.denoiser.load(simd, &traced.noisy(lattice), packet, lanes, place);
            }
        }
        self.denoiser.filter(simd);

        self.canvas.lay_out(frame, frame.path_outputs(), tile, 0);
        let lattice = &self.canvas.lattice;
        self.means.make_room(lattice.chunks());
        for (packet, corner) in packets(lattice) {
            self.means.set(packet, self.denoiser.smoothed(simd, &own.noisy(lattice), packet, corner));
        }
    }
}

/// Draws a tile from the sums of so many paths.
fn develop(canvas: &mut Canvas, frame: &Frame, tile: Region, sums: &RadianceBuffer, samples: u32) {
    canvas.lay_out(frame, frame.path_outputs(), tile, 0);
    for layer in frame.layers(frame.path_outputs()) {
        dispatch!(frame.level, simd => canvas.develop(simd, frame, &layer, sums, samples));
    }
    canvas.finish(frame);
}
