//! Drawing one tile, from first sample to developed pixels.

use super::edges::{Draft, Edges};
use super::frame::{Frame, Sampling};
use super::layer::{Layer, Source};
use super::pipeline::{Pass, Pipeline};
use crate::film::{Ink, Output, Outputs, Radiance, RadianceBuffer, Region, TileFilm, quantised};
use crate::path::{Denoiser, Emitters, Guides, Noisy, PathJob, PathTracer};
use crate::raster::{PACKET_SIDE, Samples};
use crate::shade::{RayState, with_bsdf};
use crate::simd::*;
use crate::trace::CameraRays;

/// Whether the drawing is still wanted. It is asked after each run of this many samples.
pub(super) type GoesOn<'a> = &'a dyn Fn() -> bool;
const SAMPLES_UNASKED: u32 = 16;

/// One thread's memory, which is reused from tile to tile and from frame to frame.
#[derive(Default)]
pub(super) struct TileRenderer {
    pipeline: Pipeline,
    edges: Edges,
    paths: PathTracer,
    denoiser: Denoiser,
    /// The tile that was drawn last.
    pub film: TileFilm,
    coverage: Vec<f32>,
    lattice: Samples,
    size: [u32; 2],
    order: Vec<u32>,
    /// For each layer, the sums of its samples: as they are shown, and in floats.
    sums: [[RadianceBuffer; 2]; 3],
}

impl TileRenderer {
    /// To be called before it is used with another frame.
    pub fn forget(&mut self) {
        self.pipeline.forget();
        self.paths.tracer.forget();
    }

    /// Draws the frame's outputs that are not path-traced.
    #[simd]
    pub fn draw<S: Simd>(&mut self, simd: S, frame: &Frame, tile: &Region, goes_on: GoesOn) {
        let margin = frame.margin();
        let origin = tile.corner.map(|start| f64::from(start) - f64::from(margin) + 0.5);
        self.lay_out(frame, frame.tile_outputs, tile.size.map(|side| side + 2 * margin));
        let mut sources: Vec<Source> = frame.layers(frame.tile_outputs).map(|layer| layer.source).collect();
        sources.dedup();

        if sources.contains(&Source::Picture) {
            self.pipeline.start_tile(simd, frame, tile);
            self.pipeline.smoothness.make_room(self.film.pixels, self.film.stride);
        }

        // One pass through the pixels' centres gives the geometry, and the colours unless they take other samples.
        let count = if let Sampling::Fixed(count) = frame.sampling { count } else { 1 };
        let is_centred = count == 1 && frame.lens.is_none();
        let has_geometry = !frame.tile_outputs.among(Outputs::GEOMETRY).is_empty();
        if is_centred || has_geometry {
            let sources = if is_centred { &sources[..] } else { &[] };
            let pass =
                Pass { origin, samples: &self.lattice, order: &self.order, sample: 0, samples_per_pixel: 1, sources };
            self.pipeline.run(simd, frame, &pass, has_geometry.then_some(&mut self.film));
        }
        if is_centred {
            let rays = frame.rays(origin, &self.lattice);
            for layer in frame.layers(frame.tile_outputs) {
                develop(
                    simd,
                    frame,
                    &layer,
                    &rays,
                    self.pipeline.radiance(layer.source),
                    1,
                    &self.lattice,
                    &mut self.film,
                );
            }
        } else if !sources.is_empty() {
            self.supersample(simd, frame, origin, &sources, count, goes_on);
        }

        if frame.sampling == Sampling::Adaptive {
            for layer in frame.layers(frame.tile_outputs) {
                self.edges.refine(
                    simd,
                    &mut self.pipeline,
                    &Draft { frame, layer, origin, size: self.size },
                    &mut self.film,
                );
            }
        }
        self.finish(frame, frame.tile_outputs, tile, margin);
    }

    /// Averages `count` pictures of the tile, each shifted within the pixel.
    #[simd]
    #[inline(never)]
    fn supersample<S: Simd>(
        &mut self,
        simd: S,
        frame: &Frame,
        centres: [f64; 2],
        sources: &[Source],
        count: u32,
        goes_on: GoesOn,
    ) {
        for (layer, [shown, floats]) in frame.layers(frame.tile_outputs).zip(&mut self.sums) {
            shown.set_black(self.lattice.chunks());
            floats.set_black(if layer.has_floats { self.lattice.chunks() } else { 0 });
        }
        for sample in (0..count).take_while(|&sample| sample == 0 || sample % SAMPLES_UNASKED != 0 || goes_on()) {
            let [x, y] = sample_offset(sample, count);
            let origin = [centres[0] + x, centres[1] + y];
            let pass =
                Pass { origin, samples: &self.lattice, order: &self.order, sample, samples_per_pixel: count, sources };
            self.pipeline.run(simd, frame, &pass, None);
            let rays = frame.rays(origin, &self.lattice);
            for (layer, [shown, floats]) in frame.layers(frame.tile_outputs).zip(&mut self.sums) {
                for packet in self.order.iter().map(|&packet| packet as usize) {
                    let radiance = self.pipeline.radiance(layer.source).get(simd, packet);
                    let exposed = layer.exposed(&frame.world, &rays, packet, radiance);
                    shown.add(packet, layer.development.shown(exposed));
                    if layer.has_floats {
                        floats.add(packet, layer.in_floats(&frame.world, &rays, packet, radiance, exposed));
                    }
                }
            }
        }
        for (layer, [shown, floats]) in frame.layers(frame.tile_outputs).zip(&self.sums) {
            for (packet, corner) in packets(&self.lattice) {
                let mean = shown.get(simd, packet).scaled(1.0 / count as f32);
                self.film.write_packet(layer.output, corner, [layer.development.pixels(mean)]);
                if layer.has_floats {
                    let mean = floats.get(simd, packet).scaled(1.0 / count as f32);
                    self.film.write_packet(Output::Linear, corner, TileFilm::floats(mean));
                }
            }
        }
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
        self.lay_out(frame, frame.path_outputs(), tile.size);
        let second = if frame.settings.denoise { self.lattice.chunks() } else { 0 };
        traced.sums.make_room(self.lattice.chunks() + second);
        traced.guides.make_room(second);
        self.pipeline.start_tile(simd, frame, tile);
        let job = PathJob {
            world,
            emitters,
            max_bounces: frame.settings.bounces.unwrap_or(u32::MAX),
            clamp: frame.settings.clamp.unwrap_or(f32::MAX),
            floor: frame.floor.as_ref().map(|floor| (floor, &self.pipeline.floor)),
        };
        // The halves take turns in runs of a power of two, each of which is spread evenly by itself.
        let run = (frame.paths.unwrap_or(1) / 2).clamp(1, 16).ilog2();
        let half_of = |sample: u32| sample >> run & 1;
        let centres = frame.rays(centre_of(tile), &self.lattice);
        for packet in self.order.iter().map(|&packet| packet as usize) {
            for sample in traced.samples..end {
                let rays = CameraRays { lens: frame.lens, sample, is_jittered: frame.paths != Some(1), ..centres };
                let mut ray = RayState::from_camera(simd, &rays, packet);
                if frame.settings.denoise && sample < Guides::MOST_SAMPLES {
                    with_bsdf!(world, B => traced.guides.add::<S, B<S>>(simd, &mut self.paths.tracer, world, packet, ray));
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

    /// Draws a tile from the sums of so many paths.
    #[simd]
    pub fn develop_paths<S: Simd>(
        &mut self,
        simd: S,
        frame: &Frame,
        tile: &Region,
        sums: &RadianceBuffer,
        samples: u32,
    ) {
        self.lay_out(frame, frame.path_outputs(), tile.size);
        let centres = frame.rays(centre_of(tile), &self.lattice);
        for layer in frame.layers(frame.path_outputs()) {
            develop(simd, frame, &layer, &centres, sums, samples, &self.lattice, &mut self.film);
        }
        self.finish(frame, frame.path_outputs(), tile, 0);
    }

    /// Draws a tile without its noise. `round` has it and its neighbours, with itself last.
    #[simd]
    pub fn develop_denoised<S: Simd>(&mut self, simd: S, frame: &Frame, round: &[(Region, &TracedTile)]) {
        let Some(&(tile, own)) = round.last() else { return };
        self.denoiser.clear();
        for (area, traced) in round {
            self.lay_out(frame, frame.path_outputs(), area.size);
            for (packet, corner) in packets(&self.lattice) {
                let (x, y) = self.lattice.points().of(simd, packet);
                let lanes = bits(x.simd_lt(area.size[0] as f32) & y.simd_lt(area.size[1] as f32));
                let place = [0, 1].map(|axis| area.corner[axis] + Denoiser::TILE - tile.corner[axis] + corner[axis]);
                self.denoiser.load(simd, &traced.noisy(&self.lattice), packet, lanes, place);
            }
        }
        self.denoiser.filter(simd);
        let mut means = std::mem::take(&mut self.sums[0][0]);
        means.make_room(self.lattice.chunks());
        for (packet, corner) in packets(&self.lattice) {
            means.set(packet, self.denoiser.smoothed(simd, &own.noisy(&self.lattice), packet, corner));
        }
        self.develop_paths(simd, frame, &tile, &means, 1);
        self.sums[0][0] = means;
    }

    /// Makes room for a tile of this size, and lists its packets in blocks of four by four, and the blocks likewise.
    fn lay_out(&mut self, frame: &Frame, outputs: Outputs, size: [u32; 2]) {
        self.film.make_room(size, frame.layers(outputs).fold(outputs, |all, layer| all.with(layer.output, true)));
        if std::mem::replace(&mut self.size, size) == size {
            return;
        }
        self.lattice.set_lattice(size[0], size[1]);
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

    /// Draws any lines, and makes the pixels that the camera's viewport leaves out show nothing.
    fn finish(&mut self, frame: &Frame, outputs: Outputs, tile: &Region, margin: u32) {
        if let Some(lines) = &frame.lines {
            let ink = Ink { colour: lines.ink, light: frame.world.style.light_of(lines.ink) };
            for ([x, y], share) in lines.cover(tile, &mut self.coverage) {
                self.film.paint([x + margin, y + margin], outputs.among(Outputs::PICTURES), &ink, share);
            }
        }
        let view = &frame.world.view;
        let pixels = tile.span(1).flat_map(|y| tile.span(0).map(move |x| [x, y]));
        if view.viewport.is_some() {
            for [x, y] in pixels.filter(|&[x, y]| !view.shows(x, y)) {
                let in_film = [x - tile.corner[0] + margin, y - tile.corner[1] + margin];
                self.film.blank(in_film, outputs, frame.settings.transparent);
            }
        }
    }
}

/// The paths of one tile so far.
#[derive(Default)]
pub(super) struct TracedTile {
    pub samples: u32,
    /// For the denoiser, those of half the samples are kept apart, after the others.
    pub sums: RadianceBuffer,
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

/// That of its first pixel.
fn centre_of(tile: &Region) -> [f64; 2] {
    tile.corner.map(|start| f64::from(start) + 0.5)
}

/// A point of the Hammersley set, from the pixel's centre.
fn sample_offset(sample: u32, count: u32) -> [f64; 2] {
    let scattered = f64::from(sample.reverse_bits()) / 2f64.powi(32) + 0.5 / f64::from(count.next_power_of_two());
    [(f64::from(sample) + 0.5) / f64::from(count) - 0.5, scattered - 0.5]
}

/// The index of each packet of a lattice, and its top left pixel.
#[inline(always)]
fn packets(lattice: &Samples) -> impl Iterator<Item = (usize, [u32; 2])> {
    let cells = (0..lattice.grid.rows).flat_map(|row| (0..lattice.grid.columns).map(move |column| [column, row]));
    cells.map(|cell| (lattice.chunk_at(cell[0], cell[1]), cell.map(|at| at * PACKET_SIDE)))
}

/// Writes a layer to the film, from the sums of `count` samples for each pixel.
#[simd]
#[inline(never)]
#[expect(clippy::too_many_arguments, reason = "they are unrelated")]
fn develop<S: Simd>(
    simd: S,
    frame: &Frame,
    layer: &Layer,
    rays: &CameraRays,
    sums: &RadianceBuffer,
    count: u32,
    lattice: &Samples,
    film: &mut TileFilm,
) {
    let is_bare = layer.development.is_bare() && !layer.has_floats && !layer.is_blended && count == 1;
    let is_plain = layer.has_plain_background(&frame.world) && !layer.has_floats;
    let mut empty = None;
    for row in 0..lattice.grid.rows {
        for column in 0..lattice.grid.columns {
            let packet = lattice.chunk_at(column, row);
            let corner = [column * PACKET_SIDE, row * PACKET_SIDE];
            let sum: Radiance<S> = sums.get(simd, packet);
            if is_bare && !sum.clear.simd_gt(0.0).any_true() {
                film.write_packet(layer.output, corner, [quantised(sum.light)]);
                continue;
            }
            let is_empty = is_plain && (sum.clear.simd_eq(count as f32) & sum.light.largest().simd_eq(0.0)).all_true();
            if let Some(pixels) = empty.filter(|_| is_empty) {
                film.write_packet(layer.output, corner, [pixels]);
                continue;
            }
            let mean = if count == 1 { sum } else { sum.scaled(1.0 / count as f32) };
            let exposed = layer.exposed(&frame.world, rays, packet, mean);
            let pixels = layer.development.pixels(exposed);
            film.write_packet(layer.output, corner, [pixels]);
            if is_empty {
                empty = Some(pixels);
            }
            if layer.has_floats {
                film.write_packet(
                    Output::Linear,
                    corner,
                    TileFilm::floats(layer.in_floats(&frame.world, rays, packet, mean, exposed)),
                );
            }
        }
    }
}
