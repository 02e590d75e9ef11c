//! Drawing one tile, from first sample to finished pixels.

use std::ops::Range;

use super::edges::Edges;
use super::frame::{Frame, Sampling};
use super::pipeline::{Pass, Pipeline, Seen};
use crate::film::{Colour, Colours, Development, TileFilm, quantised};
use crate::path::{Integrator, PathTracer};
use crate::raster::{PACKET_SIDE, Samples};
use crate::shade::Flight;
use crate::simd::*;

/// A rectangle of the picture, in pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    pub index: usize,
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

impl Tile {
    /// Its pixels, counted from its own top left.
    pub fn pixels(self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.size[1]).flat_map(move |y| (0..self.size[0]).map(move |x| [x, y]))
    }
}

/// One thread's memory, which is reused from tile to tile and from frame to frame.
#[derive(Default)]
pub(super) struct Painter {
    pipeline: Pipeline,
    edges: Edges,
    paths: PathTracer,
    /// The tile that was drawn last.
    pub film: TileFilm,
    lattice: Samples,
    size: [u32; 2],
    order: Vec<u32>,
    sums: Colours,
}

impl Painter {
    /// Draws a tile with Phong shading.
    #[simd]
    pub fn draw<S: Simd>(&mut self, simd: S, frame: &Frame, tile: Tile) {
        let margin = frame.sampling.margin();
        let origin = tile.corner.map(|start| f64::from(start) - f64::from(margin) + 0.5);
        self.lay_out(tile.size.map(|side| side + 2 * margin));
        if let Sampling::Fixed(count @ 2..) = frame.sampling {
            self.accumulate(simd, frame, origin, count);
            develop(simd, frame, (&self.sums, count), None, &self.lattice, &mut self.film);
        } else {
            let (samples, rounded) = (&self.lattice, !frame.settings.floats);
            self.pipeline.run(simd, frame, Pass { origin, samples, order: &self.order, sample: (0, 1), rounded });
            if rounded {
                for row in 0..samples.grid.rows {
                    let packets = samples.chunk_at(0, row)..samples.chunk_at(samples.grid.columns, row);
                    self.film.write_packets(simd, row * PACKET_SIDE, &self.pipeline.pixels[packets]);
                }
            } else {
                develop(simd, frame, (&self.pipeline.colours, 1), None, samples, &mut self.film);
            }
        }
        if frame.sampling == Sampling::Adaptive {
            self.edges.refine(simd, &mut self.pipeline, frame, (origin, self.size), &mut self.film);
        }
        frame.blank_outside_viewport(tile, &mut self.film);
    }

    /// Adds some more paths through each pixel to a tile's `sums`, and draws the tile as it then is.
    #[simd]
    pub fn draw_paths<S: Simd>(
        &mut self,
        simd: S,
        (frame, integrator): (&Frame, &Integrator),
        tile: Tile,
        samples: Range<u32>,
        sums: &mut Colours,
    ) {
        self.lay_out(tile.size);
        self.paths.tracer.forget();
        sums.make_room(self.lattice.chunks());
        let (rays, wander) = (
            frame.rays(tile.corner.map(|start| f64::from(start) + 0.5), &self.lattice),
            frame.sampling != Sampling::Paths(1),
        );
        for packet in self.order.iter().map(|&packet| packet as usize) {
            for sample in samples.clone() {
                let (rays, sampler) = rays.sampled(simd, packet, sample, wander);
                self.paths.start(integrator, Flight::from_camera(rays, packet, sampler), sums);
            }
        }
        self.paths.follow(simd, integrator, 1, sums);
        let development = Development { gain: frame.settings.exposure.exp2(), tone: frame.settings.tone };
        develop(simd, frame, (sums, samples.end), Some(development), &self.lattice, &mut self.film);
        frame.blank_outside_viewport(tile, &mut self.film);
    }

    /// What each pixel of the last tile sees, if that was a view in floats with one sample.
    pub fn seen(&self) -> impl Iterator<Item = ([u32; 2], Seen)> {
        let lanes =
            self.order.iter().enumerate().flat_map(|(slot, &at)| (0..LANES).map(move |lane| (slot, at as usize, lane)));
        lanes.filter_map(|(slot, packet, lane)| {
            let [x, y] = self.lattice.points().at(packet, lane).map(|centre| centre as u32);
            Some(([x, y], self.pipeline.seen_at((slot, packet), lane)?))
                .filter(|_| x < self.size[0] && y < self.size[1])
        })
    }

    /// Lists the packets in blocks of four by four, and the blocks likewise.
    fn lay_out(&mut self, size: [u32; 2]) {
        if std::mem::replace(&mut self.size, size) == size {
            return;
        }
        self.lattice.set_lattice(size[0], size[1]);
        self.film.make_room(size[0], size[1]);
        let (columns, rows) = (self.lattice.grid.columns, self.lattice.grid.rows);
        let squares = |[left, top]: [u32; 2], step: u32, count: [u32; 2]| {
            (0..count[1]).flat_map(move |y| (0..count[0]).map(move |x| [left + x * step, top + y * step]))
        };
        let packets = squares([0, 0], 16, [columns.div_ceil(16), rows.div_ceil(16)])
            .flat_map(|group| squares(group, 4, [4, 4]))
            .flat_map(|block| squares(block, 1, [4, 4]))
            .filter(|&[column, row]| column < columns && row < rows);
        self.order.clear();
        self.order.extend(packets.map(|[column, row]| self.lattice.chunk_at(column, row) as u32));
    }

    /// Sums `count` pictures of the tile, each shifted within the pixel.
    #[inline(always)]
    fn accumulate<S: Simd>(&mut self, simd: S, frame: &Frame, origin: [f64; 2], count: u32) {
        self.sums.set_black(self.lattice.chunks());
        for sample in 0..count {
            let [x, y] = sample_offset(sample, count);
            let pass = Pass {
                origin: [origin[0] + x, origin[1] + y],
                samples: &self.lattice,
                order: &self.order,
                sample: (sample, count),
                rounded: false,
            };
            self.pipeline.run(simd, frame, pass);
            for packet in self.order.iter().map(|&packet| packet as usize) {
                let (sum, colour) = (self.sums.get(simd, packet), self.pipeline.colours.get(simd, packet));
                // Clamped first, or the edge of what is brighter than white would stay jagged.
                let light = sum.light + colour.light.min(V3::splat(simd, [1.0; 3]));
                self.sums.set(packet, &Colour { light, clear: sum.clear + colour.clear });
            }
        }
    }
}

/// A point of the Hammersley set, from the pixel's centre.
fn sample_offset(sample: u32, count: u32) -> [f64; 2] {
    let scattered = f64::from(sample.reverse_bits()) / 2f64.powi(32) + 0.5 / f64::from(count.next_power_of_two());
    [(f64::from(sample) + 0.5) / f64::from(count) - 0.5, scattered - 0.5]
}

/// Writes the means of sums of `count` colours to the film. Those that are linear light have a `development`.
#[inline(always)]
fn develop<S: Simd>(
    simd: S,
    frame: &Frame,
    (sums, count): (&Colours, u32),
    development: Option<Development>,
    lattice: &Samples,
    film: &mut TileFilm,
) {
    let weight = splat(simd, 1.0 / count as f32);
    for row in 0..lattice.grid.rows {
        for column in 0..lattice.grid.columns {
            let (sum, x, y) = (sums.get(simd, lattice.chunk_at(column, row)), column * PACKET_SIDE, row * PACKET_SIDE);
            let mean = Colour { light: sum.light * weight, clear: sum.clear * weight };
            let (exact, shown) = match &development {
                Some(development) => development.apply(mean),
                None if frame.viewer.is_some() => (mean, mean),
                None => (Colour { light: mean.light.min(V3::splat(simd, [1.0; 3])), ..mean }, mean),
            };
            film.write_packet(x, y, quantised(&shown));
            if frame.settings.floats {
                film.write_floats(x, y, &exact);
            }
        }
    }
}
