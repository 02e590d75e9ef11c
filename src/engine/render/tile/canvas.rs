//! The pixels of the tile that a thread has in hand, and the packets that cover them.

use crate::base::film::{Band, Ink, Output, Outputs, Radiance, RadianceBuffer, Region, TileFilm, quantised};
use crate::base::simd::*;
use crate::engine::raster::{PACKET_SIDE, Samples};
use crate::engine::render::frame::Frame;
use crate::engine::render::layer::Layer;

pub(in crate::engine::render) struct Canvas {
    pub film: TileFilm,
    /// A sample at the centre of each pixel, and its packets with neighbours together.
    pub lattice: Samples,
    pub order: Vec<u32>,
    /// With the margin.
    pub size: [u32; 2],
    tile: Region,
    margin: u32,
    outputs: Outputs,
    /// Spare memory for drawing lines.
    coverage: Vec<f32>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            film: TileFilm::default(),
            lattice: Samples::default(),
            order: Vec::new(),
            size: [0; 2],
            tile: Region::whole((0, 0)),
            margin: 0,
            outputs: Outputs::of(&[]),
            coverage: Vec::new(),
        }
    }
}

impl Canvas {
    /// Makes room for a tile and a margin, and lists its packets in blocks of four by four, and the blocks likewise.
    pub(super) fn lay_out(&mut self, frame: &Frame, outputs: Outputs, tile: Region, margin: u32) {
        self.tile = tile;
        self.margin = margin;
        self.outputs = outputs;
        let size = tile.size.map(|side| side + 2 * margin);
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

    /// The point of the picture at which its first sample lies.
    pub(super) fn origin(&self) -> [f64; 2] {
        self.tile.corner.map(|start| f64::from(start) - f64::from(self.margin) + 0.5)
    }

    /// Writes a layer to the film, from the sums of `count` samples for each pixel.
    #[simd]
    #[inline(never)]
    pub(super) fn develop<S: Simd>(
        &mut self,
        simd: S,
        frame: &Frame,
        layer: &Layer,
        sums: &RadianceBuffer,
        count: u32,
    ) {
        let rays = &frame.rays(self.origin(), &self.lattice);
        let lattice = &self.lattice;
        let film = &mut self.film;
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
                let is_empty =
                    is_plain && (sum.clear.simd_eq(count as f32) & sum.light.largest().simd_eq(0.0)).all_true();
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
                    let floats = layer.in_floats(&frame.world, rays, packet, mean, exposed);
                    film.write_packet(Output::Linear, corner, TileFilm::floats(floats));
                }
            }
        }
    }

    /// Draws any lines, and makes the pixels that the camera's viewport leaves out show nothing.
    pub(super) fn finish(&mut self, frame: &Frame) {
        let Self { tile, margin, outputs, .. } = *self;
        if let Some(lines) = &frame.lines {
            let ink = Ink { colour: lines.ink, light: frame.world.style.light_of(lines.ink) };
            for ([x, y], share) in lines.cover(&tile, &mut self.coverage) {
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

    /// Copies what the tile has in common with a band.
    pub fn copy_to(&self, level: Level, band: &mut Band) {
        dispatch!(level, simd => self.film.copy_to(simd, band, self.outputs, &self.tile, self.margin));
    }
}

/// The index of each packet of a lattice, and its top left pixel.
#[inline(always)]
pub(super) fn packets(lattice: &Samples) -> impl Iterator<Item = (usize, [u32; 2])> {
    let cells = (0..lattice.grid.rows).flat_map(|row| (0..lattice.grid.columns).map(move |column| [column, row]));
    cells.map(|cell| (lattice.chunk_at(cell[0], cell[1]), cell.map(|at| at * PACKET_SIDE)))
}
