//! Anti-aliasing that spends samples only on the pixels at edges.

use crate::base::film::{Output, RadianceBuffer, TileFilm, quantised};
use crate::base::simd::*;
use crate::engine::raster::{Grid, PACKET_SIDE, Samples};
use crate::engine::render::frame::Frame;
use crate::engine::render::layer::{Layer, Source};
use crate::engine::render::pipeline::{Pass, Pipeline};

/// Eight rooks on a pixel, in sixteenths of it from its centre: the usual multisampling pattern.
const PATTERN: [[f32; 8]; 2] = [[1., -1., 5., -3., -5., -7., 3., 7.], [-3., 3., 1., -5., 5., -1., 7., -7.]];
const SAMPLES: usize = PATTERN[0].len();
const PIXELS_PER_CHUNK: usize = LANES / SAMPLES;

/// Each turn walks the meshes anew. Its samples still fit in the cache.
const PIXELS_PER_TURN: usize = 128 * 128 / SAMPLES;

/// A pixel is at an edge if it differs from the mean of two opposite neighbours by more than this many levels.
/// Unlike a difference from one neighbour, that passes over smooth slopes.
const CONTRAST: u8 = 4;
/// The same within a [smooth](Pipeline::smoothness) textured surface, where it takes a highlight, or an edge that is
/// seen in metal or glass.
const GLINT: u8 = 32;

/// One layer of a tile that has a sample at the centre of each pixel.
pub(super) struct Draft<'a, 'w> {
    pub frame: &'a Frame<'w>,
    pub layer: Layer,
    pub origin: [f64; 2],
    pub size: [u32; 2],
}

#[derive(Default)]
pub(super) struct Edges {
    /// For each packet of the tile: its pixels that are at an edge, and those that are so only in floats.
    marks: Vec<u16>,
    bright_marks: Vec<u16>,
    /// The tile in levels that start at white.
    brightness: Vec<u32>,
    /// Marked pixels, packet by packet, as x and y.
    pixels: Vec<[u16; 2]>,
    samples: Samples,
    order: Vec<u32>,
    /// The samples of sixteen pixels: as they are shown, and in floats.
    shown: RadianceBuffer,
    floats: RadianceBuffer,
}

impl Edges {
    /// Draws again, with more samples, the edges among the pixels that have all four neighbours in `film`.
    #[simd]
    #[inline(never)]
    pub fn refine<S: Simd>(&mut self, simd: S, pipeline: &mut Pipeline, draft: &Draft, film: &mut TileFilm) {
        let grid = Grid::of_pixels(draft.size[0], draft.size[1]);
        let is_spared = draft.layer.source == Source::Picture && draft.frame.spares_textures();
        let smoothness = is_spared.then_some(pipeline.smoothness());
        mark(simd, film.plane(draft.layer.output), smoothness, film.stride, draft.size, &mut self.marks);
        if draft.layer.has_floats {
            // Floats show edges between things that are all white in 8 bits.
            self.measure_brightness(simd, film);
            mark(simd, &self.brightness, None, film.stride, draft.size, &mut self.bright_marks);
            self.bright_marks.iter_mut().zip(&self.marks).for_each(|(bright, marks)| *bright &= !marks);
            list(&self.bright_marks, &grid, &mut self.pixels);
            self.resample(simd, pipeline, draft, false, film);
        }
        list(&self.marks, &grid, &mut self.pixels);
        self.resample(simd, pipeline, draft, true, film);
    }

    /// Gives each doubling of the light above 1 thirty-two levels.
    #[inline(always)]
    fn measure_brightness<S: Simd>(&mut self, simd: S, film: &TileFilm) {
        const PER_BIT: f32 = 32.0 / 255.0 / (1 << 23) as f32;
        let pixels = film.plane(Output::Linear).as_chunks::<4>().0;
        self.brightness.resize(pixels.len(), 0);
        for (first, levels) in (0..).step_by(LANES).zip(self.brightness.as_chunks_mut::<LANES>().0) {
            let light = V3::from_bits(&columns_from(simd, pixels, first)).max(V3::one(simd));
            let [red, green, blue] = light.to_bits();
            let above_white =
                V3::new(as_float(red), as_float(green), as_float(blue)) - V3::grey(splat(simd, 1f32.to_bits() as f32));
            *levels = *quantised(above_white * splat(simd, PER_BIT));
        }
    }

    /// Replaces the listed pixels in the layer's floats, and if `in_bytes` in its own output.
    #[simd]
    #[inline(never)]
    fn resample<S: Simd>(
        &mut self,
        simd: S,
        pipeline: &mut Pipeline,
        draft: &Draft,
        in_bytes: bool,
        film: &mut TileFilm,
    ) {
        let Draft { frame, layer, origin, size } = *draft;
        self.shown.make_room(SAMPLES);
        self.floats.make_room(SAMPLES);
        for pixels in self.pixels.chunks(PIXELS_PER_TURN) {
            // Find the radiance of their samples.
            place_samples(&mut self.samples, Grid::of_pixels(size[0], size[1]), pixels);
            self.order.clear();
            self.order.extend(0..self.samples.chunks() as u32);
            let (samples, order) = (&self.samples, &self.order[..]);
            let pass =
                Pass { origin, samples, order, sample: 0, samples_per_pixel: SAMPLES as u32, sources: &[layer.source] };
            pipeline.run(simd, frame, &pass, None);

            // Average them for sixteen pixels at a time.
            let rays = frame.rays(origin, samples);
            for (first_chunk, pixels) in (0..).step_by(SAMPLES).zip(pixels.chunks(LANES)) {
                for (at, chunk) in (first_chunk..).take(pixels.len().div_ceil(PIXELS_PER_CHUNK)).enumerate() {
                    let radiance = pipeline.radiance(layer.source).get(simd, chunk);
                    let exposed = layer.exposed(&frame.world, &rays, chunk, radiance);
                    self.shown.set(at, layer.development.shown(exposed));
                    if layer.has_floats {
                        self.floats.set(at, layer.in_floats(&frame.world, &rays, chunk, radiance, exposed));
                    }
                }
                if in_bytes {
                    let means = self.shown.means_of_eight(simd, 0);
                    film.write_pixels(layer.output, pixels, [layer.development.pixels(means)]);
                }
                if layer.has_floats {
                    film.write_pixels(Output::Linear, pixels, TileFilm::floats(self.floats.means_of_eight(simd, 0)));
                }
            }
        }
    }
}

/// Sets the bits of each packet's pixels that are at an edge.
#[inline(always)]
fn mark<S: Simd>(
    simd: S,
    pixels: &[u32],
    smoothness: Option<&[u32]>,
    stride: usize,
    [width, height]: [u32; 2],
    marks: &mut Vec<u16>,
) {
    const SIDE: usize = PACKET_SIDE as usize;
    let columns = width.div_ceil(PACKET_SIDE) as usize;
    marks.clear();
    marks.resize(columns * height.div_ceil(PACKET_SIDE) as usize, 0);
    for y in 1..height as usize - 1 {
        for first in (1..width as usize - 1).step_by(LANES) {
            let at = y * stride + first;
            let mut at_edge = bends(simd, pixels, stride, at, CONTRAST) & first_lanes(width as usize - 1 - first);
            if let Some(smoothness) = smoothness.filter(|_| at_edge != 0) {
                at_edge &= bends(simd, smoothness, stride, at, CONTRAST) | bends(simd, pixels, stride, at, GLINT);
            }
            for x in each_lane(at_edge).map(|lane| first + lane) {
                marks[y / SIDE * columns + x / SIDE] |= 1 << (y % SIDE * SIDE + x % SIDE);
            }
        }
    }
}

/// Which of the sixteen pixels from `at` differ from the mean of two neighbours by more than `contrast`.
#[inline(always)]
fn bends<S: Simd>(simd: S, pixels: &[u32], stride: usize, at: usize, contrast: u8) -> u16 {
    let middle = U::from_slice(simd, &pixels[at..at + LANES]).to_bytes();
    let mut excess = U::splat(simd, 0);
    for step in [1, stride] {
        let before = U::from_slice(simd, &pixels[at - step..][..LANES]).to_bytes();
        let after = U::from_slice(simd, &pixels[at + step..][..LANES]).to_bytes();
        let mean = (before & after) + ((before ^ after) >> 1);
        excess |= U::from_bytes((mean.max(middle) - mean.min(middle)).saturating_sub(contrast));
    }
    bits(excess.simd_ne(0))
}

/// Lists the marked pixels in the order of the grid's cells.
fn list(marks: &[u16], grid: &Grid, pixels: &mut Vec<[u16; 2]>) {
    const SIDE: usize = PACKET_SIDE as usize;
    pixels.clear();
    for (row, marks) in marks.chunks_exact(grid.columns as usize).enumerate() {
        for (column, &marks) in marks.iter().enumerate() {
            let pixel = |lane: usize| [(column * SIDE + lane % SIDE) as u16, (row * SIDE + lane / SIDE) as u16];
            pixels.extend(each_lane(marks).map(pixel));
        }
    }
}

/// `pixels` are in the order of the grid's cells.
#[inline(always)]
fn place_samples(samples: &mut Samples, grid: Grid, pixels: &[[u16; 2]]) {
    samples.set_scattered(grid, pixels.len() * SAMPLES);
    for (chunk, pixels) in pixels.chunks(PIXELS_PER_CHUNK).enumerate() {
        for (axis, lanes) in [&mut samples.x[chunk], &mut samples.y[chunk]].into_iter().enumerate() {
            for (index, lanes) in lanes.0.as_chunks_mut::<SAMPLES>().0.iter_mut().enumerate() {
                let centre = f32::from(pixels[index.min(pixels.len() - 1)][axis]);
                *lanes = PATTERN[axis].map(|offset| centre + offset / 16.0);
            }
        }
    }
    for &[x, y] in pixels {
        let cell = u32::from(y) / PACKET_SIDE * grid.columns + u32::from(x) / PACKET_SIDE;
        samples.starts[cell as usize + 1] += SAMPLES as u32;
    }
    samples.sum_counts();
}
