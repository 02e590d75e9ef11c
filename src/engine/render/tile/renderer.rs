//! The outputs of one tile that are not path-traced.

use super::canvas::{Canvas, packets};
use super::edges::{Draft, Edges};
use crate::base::film::{Output, Outputs, RadianceBuffer, Region, TileFilm};
use crate::base::simd::*;
use crate::engine::render::frame::{Frame, Sampling};
use crate::engine::render::layer::Source;
use crate::engine::render::pipeline::{Pass, Pipeline};

/// Whether the drawing is still wanted. It is asked after each run of this many samples.
pub(in crate::engine::render) type GoesOn<'a> = &'a dyn Fn() -> bool;
const SAMPLES_UNASKED: u32 = 16;

/// One thread's memory, which is reused from tile to tile and from frame to frame.
#[derive(Default)]
pub(in crate::engine::render) struct TileRenderer {
    canvas: Canvas,
    pipeline: Pipeline,
    edges: Edges,
    /// For each layer, the sums of its samples: as they are shown, and in floats.
    sums: [[RadianceBuffer; 2]; 3],
}

impl TileRenderer {
    /// To be called before it is used with another frame.
    pub fn forget(&mut self) {
        self.pipeline.forget();
    }

    pub fn draw(&mut self, frame: &Frame, tile: Region, goes_on: GoesOn) -> &Canvas {
        self.canvas.lay_out(frame, frame.tile_outputs, tile, frame.margin());
        dispatch!(frame.level, simd => self.sample(simd, frame, &tile, goes_on));
        self.canvas.finish(frame);
        &self.canvas
    }

    #[simd]
    fn sample<S: Simd>(&mut self, simd: S, frame: &Frame, tile: &Region, goes_on: GoesOn) {
        let origin = self.canvas.origin();
        let sources = Source::all(frame.tile_outputs);
        if sources.contains(&Source::Picture) {
            self.pipeline.start_tile(simd, frame, tile, &self.canvas.film);
        }

        // One pass through the pixels' centres gives the geometry, and the colours unless they take other samples.
        let count = if let Sampling::Fixed(count) = frame.sampling { count } else { 1 };
        let is_centred = count == 1 && frame.lens.is_none();
        let has_geometry = !frame.tile_outputs.among(Outputs::GEOMETRY).is_empty();
        if is_centred || has_geometry {
            let sources = if is_centred { sources } else { &[] };
            let Canvas { film, lattice, order, .. } = &mut self.canvas;
            let pass = Pass { origin, samples: lattice, order, sample: 0, samples_per_pixel: 1, sources };
            self.pipeline.run(simd, frame, &pass, has_geometry.then_some(film));
        }
        if is_centred {
            for layer in frame.layers(frame.tile_outputs) {
                self.canvas.develop(simd, frame, &layer, self.pipeline.radiance(layer.source), 1);
            }
        } else if !sources.is_empty() {
            self.supersample(simd, frame, sources, count, goes_on);
        }

        if frame.sampling == Sampling::Adaptive {
            for layer in frame.layers(frame.tile_outputs) {
                let draft = Draft { frame, layer, origin, size: self.canvas.size };
                self.edges.refine(simd, &mut self.pipeline, &draft, &mut self.canvas.film);
            }
        }
    }

    /// Averages `count` pictures of the tile, each shifted within the pixel.
    #[simd]
    #[inline(never)]
    fn supersample<S: Simd>(&mut self, simd: S, frame: &Frame, sources: &[Source], count: u32, goes_on: GoesOn) {
        let centres = self.canvas.origin();
        let Canvas { film, lattice, order, .. } = &mut self.canvas;
        for (layer, [shown, floats]) in frame.layers(frame.tile_outputs).zip(&mut self.sums) {
            shown.set_black(lattice.chunks());
            floats.set_black(if layer.has_floats { lattice.chunks() } else { 0 });
        }
        for sample in (0..count).take_while(|&sample| sample == 0 || sample % SAMPLES_UNASKED != 0 || goes_on()) {
            let [x, y] = sample_offset(sample, count);
            let origin = [centres[0] + x, centres[1] + y];
            let pass = Pass { origin, samples: lattice, order, sample, samples_per_pixel: count, sources };
            self.pipeline.run(simd, frame, &pass, None);
            let rays = frame.rays(origin, lattice);
            for (layer, [shown, floats]) in frame.layers(frame.tile_outputs).zip(&mut self.sums) {
                for packet in order.iter().map(|&packet| packet as usize) {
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
            for (packet, corner) in packets(lattice) {
                let mean = shown.get(simd, packet).scaled(1.0 / count as f32);
                film.write_packet(layer.output, corner, [layer.development.pixels(mean)]);
                if layer.has_floats {
                    let mean = floats.get(simd, packet).scaled(1.0 / count as f32);
                    film.write_packet(Output::Linear, corner, TileFilm::floats(mean));
                }
            }
        }
    }
}

/// A point of the Hammersley set, from the pixel's centre.
fn sample_offset(sample: u32, count: u32) -> [f64; 2] {
    let scattered = f64::from(sample.reverse_bits()) / 2f64.powi(32) + 0.5 / f64::from(count.next_power_of_two());
    [(f64::from(sample) + 0.5) / f64::from(count) - 0.5, scattered - 0.5]
}
