//! Anti-aliasing that spends samples only on the pixels at edges.

use super::frame::Frame;
use super::pipeline::{Pass, Pipeline};
use crate::film::TileFilm;
use crate::raster::{Grid, PACKET_SIDE, Samples};
use crate::simd::*;

/// Eight rooks on a pixel, in sixteenths of it from its centre: the usual multisampling pattern.
const PATTERN: [[f32; 8]; 2] = [[1., -1., 5., -3., -5., -7., 3., 7.], [-3., 3., 1., -5., 5., -1., 7., -7.]];
const SAMPLES: usize = PATTERN[0].len();
const PIXELS_PER_CHUNK: usize = LANES / SAMPLES;

/// A pixel is at an edge if it differs from the mean of two opposite neighbours by more than this many levels.
/// Unlike a difference from one neighbour, that passes over smooth slopes.
const CONTRAST: u8 = 4;

#[derive(Default)]
pub(super) struct Edges {
    /// For each packet of the tile, its pixels that are at an edge.
    marks: Vec<u16>,
    /// Those pixels, packet by packet, as x and y.
    pixels: Vec<[u16; 2]>,
    samples: Samples,
    order: Vec<u32>,
}

impl Edges {
    /// Draws again, with more samples, the edges among the pixels that have all four neighbours in `film`.
    #[simd]
    pub fn refine<S: Simd>(
        &mut self,
        simd: S,
        pipeline: &mut Pipeline,
        frame: &Frame,
        (origin, size): ([f64; 2], [u32; 2]),
        film: &mut TileFilm,
    ) {
        let grid = Grid::of_pixels(size[0], size[1]);
        self.find(simd, film, size, &grid);
        // A turn holds no more samples than the tile has pixels, so the buffers need not grow.
        let pixels_per_turn = (size[0] * size[1]) as usize / SAMPLES + 1;
        for pixels in self.pixels.chunks(pixels_per_turn) {
            place_samples(&mut self.samples, grid, pixels);
            self.order.clear();
            self.order.extend(0..self.samples.chunks() as u32);
            pipeline.run(
                simd,
                frame,
                Pass { origin, samples: &self.samples, order: &self.order, sample: (0, SAMPLES as u32), rounded: true },
            );
            for (&[x, y], samples) in pixels.iter().zip(Lanes::flatten(&mut pipeline.pixels).as_chunks::<SAMPLES>().0) {
                film.pixels[usize::from(y) * film.stride + usize::from(x)] = mean(samples);
            }
        }
    }

    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, film: &TileFilm, [width, height]: [u32; 2], grid: &Grid) {
        const SIDE: usize = PACKET_SIDE as usize;
        let columns = grid.columns as usize;
        self.marks.clear();
        self.marks.resize(columns * grid.rows as usize, 0);
        for y in 1..height as usize - 1 {
            for first in (1..width as usize - 1).step_by(LANES) {
                let at_edge = at_edge(simd, film, y * film.stride + first) & first_lanes(width as usize - 1 - first);
                for x in each_lane(at_edge).map(|lane| first + lane) {
                    self.marks[y / SIDE * columns + x / SIDE] |= 1 << (y % SIDE * SIDE + x % SIDE);
                }
            }
        }
        self.pixels.clear();
        for (row, marks) in self.marks.chunks_exact(columns).enumerate() {
            for (column, &marks) in marks.iter().enumerate() {
                let pixel = |lane: usize| [(column * SIDE + lane % SIDE) as u16, (row * SIDE + lane / SIDE) as u16];
                self.pixels.extend(each_lane(marks).map(pixel));
            }
        }
    }
}

/// Which of the sixteen pixels from `at` are at an edge.
#[inline(always)]
fn at_edge<S: Simd>(simd: S, film: &TileFilm, at: usize) -> u16 {
    let middle = U::from_slice(simd, &film.pixels[at..at + LANES]).to_bytes();
    let mut excess = U::splat(simd, 0);
    for step in [1, film.stride] {
        let before = U::from_slice(simd, &film.pixels[at - step..][..LANES]).to_bytes();
        let after = U::from_slice(simd, &film.pixels[at + step..][..LANES]).to_bytes();
        let mean = (before & after) + ((before ^ after) >> 1);
        excess |= U::from_bytes((mean.max(middle) - mean.min(middle)).saturating_sub(CONTRAST));
    }
    bits(excess.simd_ne(0))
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

/// The rounded mean of each byte. Every other byte has room above it for its sum.
#[inline(always)]
fn mean(pixels: &[u32; SAMPLES]) -> u32 {
    const ALTERNATE: u32 = 0x00FF_00FF;
    let of_bytes = |shift: u32| {
        let sum: u32 = pixels.iter().map(|pixel| pixel >> shift & ALTERNATE).sum();
        (((sum + 0x0001_0001 * (SAMPLES as u32 / 2)) / SAMPLES as u32) & ALTERNATE) << shift
    };
    of_bytes(0) | of_bytes(8)
}
