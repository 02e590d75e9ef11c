//! The pixels of one tile, while it is drawn.

use fearless_simd::{u8x16, u8x64};

use super::{Band, Colour};
use crate::simd::*;

/// Red, green and blue times alpha, and then 255 minus alpha, from the lowest byte up.
pub(crate) type Pixel = u32;

/// Rounds colours to 8 bits.
#[inline(always)]
pub(crate) fn quantised<S: Simd>(Colour { light, clear }: &Colour<S>) -> U<S> {
    (level(light.x) & 0xFF) | (level(light.y) << 8) | (level(light.z) << 16) | (level(*clear) << 24)
}

/// Adding 2²³ rounds to a whole number, and leaves it in the lowest byte, with two zero bytes above it.
#[inline(always)]
fn level<S: Simd>(value: F<S>) -> U<S> {
    fma(value.max(0.0).min(1.0), 255.0, 8_388_608.0).to_bits()
}

/// Rows of pixels, with room to read a whole vector from any of them.
#[derive(Default)]
pub(crate) struct TileFilm {
    pub pixels: Vec<Pixel>,
    /// The same pixels before they are rounded, if they are wanted.
    floats: Vec<[f32; 4]>,
    pub stride: usize,
}

impl TileFilm {
    pub fn make_room(&mut self, width: u32, height: u32) {
        self.stride = (width as usize).next_multiple_of(LANES);
        self.pixels.resize(self.stride * (height as usize).next_multiple_of(4) + 2 * LANES, 0);
    }

    /// Writes a packet of four by four pixels, from its top left.
    #[inline(always)]
    pub fn write_packet<S: Simd>(&mut self, x: u32, y: u32, pixels: U<S>) {
        let first = y as usize * self.stride + x as usize;
        for (row, pixels) in pixels.as_array().as_chunks::<4>().0.iter().enumerate() {
            self.pixels[first + row * self.stride..][..4].copy_from_slice(pixels);
        }
    }

    /// Writes a whole row of packets, whose top is `y`.
    #[inline(always)]
    pub fn write_packets<S: Simd>(&mut self, simd: S, y: u32, packets: &[Lanes<Pixel>]) {
        let (fours, rest) = packets.as_chunks::<4>();
        for row in 0..4 {
            let pixels = &mut self.pixels[(y as usize + row) * self.stride..][..self.stride];
            for (pixels, four) in pixels.as_chunks_mut::<LANES>().0.iter_mut().zip(fours) {
                *pixels = std::array::from_fn(|x| four[x / 4].0[4 * row + x % 4]);
            }
        }
        for (packet, column) in rest.iter().zip(4 * fours.len() as u32..) {
            self.write_packet(4 * column, y, packet.load(simd));
        }
    }

    #[inline(always)]
    pub fn write_floats<S: Simd>(&mut self, x: u32, y: u32, colour: &Colour<S>) {
        self.floats.resize(self.pixels.len(), [0.0; 4]);
        for lane in 0..LANES {
            let [red, green, blue] = colour.light.lane(lane);
            self.floats[(y as usize + lane / 4) * self.stride + x as usize + lane % 4] =
                [red, green, blue, 1.0 - colour.clear[lane]];
        }
    }

    /// Makes one pixel black, and opaque unless it is to be `clear`.
    pub fn blank(&mut self, x: u32, y: u32, clear: bool) {
        let at = y as usize * self.stride + x as usize;
        self.pixels[at] = Pixel::from_le_bytes([0, 0, 0, u8::MAX * u8::from(clear)]);
        if let Some(floats) = self.floats.get_mut(at) {
            *floats = [0.0, 0.0, 0.0, f32::from(!clear)];
        }
    }

    /// Copies all but a margin of the tile into its band, from the column `left`.
    #[simd]
    pub fn copy_to<S: Simd>(&self, simd: S, band: &mut Band, left: usize, width: usize, margin: usize) {
        for row in 0..band.rgb.len() / (3 * band.width) {
            let (from, to) = ((row + margin) * self.stride + margin, row * band.width + left);
            let rgb = &mut band.rgb[3 * to..3 * (to + width)];
            if band.alpha.is_empty() {
                self.read_row(simd, from, rgb);
            } else {
                for ((rgb, alpha), pixel) in
                    rgb.as_chunks_mut::<3>().0.iter_mut().zip(&mut band.alpha[to..]).zip(&self.pixels[from..])
                {
                    let [red, green, blue, clear] = pixel.to_le_bytes();
                    *alpha = u8::MAX - clear;
                    *rgb = [red, green, blue]
                        .map(|level| (f32::from(level) * 255.0 / f32::from(*alpha).max(1.0)).round() as u8);
                }
            }
            if !band.floats.is_empty() {
                band.floats[to..to + width].copy_from_slice(&self.floats[from..from + width]);
            }
        }
    }

    /// Fills `rgb` with the opaque pixels from `first`.
    #[inline(always)]
    fn read_row<S: Simd>(&self, simd: S, first: usize, rgb: &mut [u8]) {
        const DROP_FOURTH: [u8; 16] = [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 7, 11, 15];
        let drop_fourth = u8x64::block_splat(u8x16::load_array(simd, DROP_FOURTH));
        let mut pixels = self.pixels[first..].as_chunks::<LANES>().0.iter();
        let (sixteens, rest) = rgb.as_chunks_mut::<{ 3 * LANES }>();
        for (bytes, pixels) in sixteens.iter_mut().zip(&mut pixels) {
            let packed =
                U::load_array_ref(simd, pixels).swizzle_dyn_within_blocks(drop_fourth).compress(mask(simd, 0x7777));
            bytes.copy_from_slice(&packed.to_bytes().as_slice()[..3 * LANES]);
        }
        for (bytes, pixel) in rest.as_chunks_mut::<3>().0.iter_mut().zip(pixels.flatten()) {
            bytes.copy_from_slice(&pixel.to_le_bytes()[..3]);
        }
    }
}
