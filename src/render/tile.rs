//! Drawing one tile, from first sample to finished pixels.

use super::edges::Edges;
use super::pipeline::{Frame, Pass, Pipeline};
use crate::film::{TileFilm, quantised};
use crate::raster::{PACKET_SIDE, Samples};
use crate::simd::*;

/// A rectangle of the picture, in pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sampling {
    /// The centre of each pixel, and more at edges.
    Adaptive,
    Fixed(u32),
}

impl Sampling {
    /// The pixels that are drawn round a tile and then dropped: finding edges needs each pixel's neighbours.
    pub fn margin(self) -> u32 {
        u32::from(self == Self::Adaptive)
    }
}

/// One thread's memory, which is reused from tile to tile and from frame to frame.
#[derive(Default)]
pub(super) struct Painter {
    pipeline: Pipeline,
    edges: Edges,
    film: TileFilm,
    lattice: Samples,
    size: [u32; 2],
    order: Vec<u32>,
    sums: Vec<[Lanes<f32>; 3]>,
}

impl Painter {
    #[simd]
    pub fn draw<S: Simd>(&mut self, simd: S, frame: &Frame, tile: Tile, sampling: Sampling) {
        let margin = sampling.margin();
        let origin = tile.corner.map(|start| f64::from(start) - f64::from(margin) + 0.5);
        self.lay_out(tile.size.map(|side| side + 2 * margin));
        match sampling {
            Sampling::Adaptive | Sampling::Fixed(1) => {
                self.pipeline.run(simd, frame, Pass { origin, samples: &self.lattice, order: &self.order });
                develop(simd, &self.pipeline.colours, 1.0, &self.lattice, &mut self.film);
            }
            Sampling::Fixed(count) => {
                self.accumulate(simd, frame, origin, count);
                develop(simd, &self.sums, 1.0 / count as f32, &self.lattice, &mut self.film);
            }
        }
        if sampling == Sampling::Adaptive {
            self.edges.refine(simd, &mut self.pipeline, frame, (origin, self.size), &mut self.film);
        }
    }

    /// Copies the tile that was drawn last into its rows of the picture.
    #[simd]
    pub fn copy_out<S: Simd>(&self, simd: S, tile: Tile, margin: u32, band: &mut [u8]) {
        let rows = band.chunks_exact_mut(band.len() / tile.size[1] as usize);
        for (y, row) in (margin..).zip(rows) {
            self.film.read_row(simd, margin, y, &mut row[3 * tile.corner[0] as usize..][..3 * tile.size[0] as usize]);
        }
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
        self.sums.clear();
        self.sums.resize(self.lattice.chunks(), Default::default());
        for sample in 0..count {
            let [x, y] = sample_offset(sample, count);
            let pass = Pass { origin: [origin[0] + x, origin[1] + y], samples: &self.lattice, order: &self.order };
            self.pipeline.run(simd, frame, pass);
            for (sum, colour) in self.sums.iter_mut().zip(&self.pipeline.colours) {
                // Clamped first, or the edge of what is brighter than white would stay jagged.
                *sum = (V3::load(simd, sum) + V3::load(simd, colour).min(V3::splat(simd, [1.0; 3]))).stored();
            }
        }
    }
}

/// A point of the Hammersley set, from the pixel's centre.
fn sample_offset(sample: u32, count: u32) -> [f64; 2] {
    let scattered = f64::from(sample.reverse_bits()) / 2f64.powi(32) + 0.5 / f64::from(count.next_power_of_two());
    [(f64::from(sample) + 0.5) / f64::from(count) - 0.5, scattered - 0.5]
}

#[inline(always)]
fn develop<S: Simd>(simd: S, colours: &[[Lanes<f32>; 3]], weight: f32, lattice: &Samples, film: &mut TileFilm) {
    for row in 0..lattice.grid.rows {
        for column in 0..lattice.grid.columns {
            let colour = V3::load(simd, &colours[lattice.chunk_at(column, row)]) * splat(simd, weight);
            film.write_packet(column * PACKET_SIDE, row * PACKET_SIDE, quantised(colour));
        }
    }
}
