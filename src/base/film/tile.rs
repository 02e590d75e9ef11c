//! The developed pixels of one tile.

use fearless_simd::{u8x16, u8x64};

use super::{Band, Output, Outputs, Radiance, Region};
use crate::base::simd::*;

/// The word of an 8-bit pixel that nothing covers.
const CLEAR: u32 = 0xFF << 24;

/// A plane of rows for each output, with room to read a whole vector from any pixel.
///
/// A pixel of 8-bit colour is one word: see [`Development::pixels`](super::Development::pixels).
#[derive(Default)]
pub(crate) struct TileFilm {
    planes: [Vec<u32>; Output::ALL.len()],
    /// The pixels from one row to the next.
    pub stride: usize,
    /// Those of a plane, with that room.
    pub pixels: usize,
}

/// A colour as the 8-bit picture has it, from 0 to 1, and as the floats do.
pub(crate) struct Ink {
    pub colour: [f32; 3],
    pub light: [f32; 3],
}

impl TileFilm {
    pub fn make_room(&mut self, [width, height]: [u32; 2], outputs: Outputs) {
        self.stride = (width as usize).next_multiple_of(LANES);
        self.pixels = self.stride * (height as usize).next_multiple_of(4) + 2 * LANES;
        for output in outputs.iter() {
            let plane = &mut self.planes[output as usize];
            plane.resize(plane.len().max(self.pixels * output.words()), 0);
        }
    }

    #[inline(always)]
    pub fn plane(&self, output: Output) -> &[u32] {
        &self.planes[output as usize]
    }

    /// Writes a packet of four by four pixels, from its top left.
    #[inline(always)]
    pub fn write_packet<S: Simd, const WORDS: usize>(
        &mut self,
        output: Output,
        [x, y]: [u32; 2],
        words: [U<S>; WORDS],
    ) {
        let pixels = self.planes[output as usize].as_chunks_mut::<WORDS>().0;
        let first = y as usize * self.stride + x as usize;
        for row in 0..4 {
            for (column, pixel) in pixels[first + row * self.stride..][..4].iter_mut().enumerate() {
                for word in 0..WORDS {
                    pixel[word] = words[word][4 * row + column];
                }
            }
        }
    }

    /// Writes up to sixteen scattered pixels, each given as x and y.
    #[inline(always)]
    pub fn write_pixels<S: Simd, const WORDS: usize>(&mut self, output: Output, at: &[[u16; 2]], words: [U<S>; WORDS]) {
        let pixels = self.planes[output as usize].as_chunks_mut::<WORDS>().0;
        for (lane, &[x, y]) in at.iter().enumerate().take(LANES) {
            for word in 0..WORDS {
                pixels[usize::from(y) * self.stride + usize::from(x)][word] = words[word][lane];
            }
        }
    }

    /// The words of [`Output::Linear`].
    #[inline(always)]
    pub fn floats<S: Simd>(Radiance { light, clear }: Radiance<S>) -> [U<S>; 4] {
        [light.x.to_bits(), light.y.to_bits(), light.z.to_bits(), (-clear + 1.0).to_bits()]
    }

    /// Lays ink over a share of a pixel, which is above 0, in outputs that are pictures.
    pub fn paint(&mut self, [x, y]: [u32; 2], outputs: Outputs, ink: &Ink, share: f32) {
        let at = y as usize * self.stride + x as usize;
        if outputs.has(Output::Linear) {
            let [red, green, blue] = ink.light;
            for (word, ink) in self.planes[Output::Linear as usize][4 * at..].iter_mut().zip([red, green, blue, 1.0]) {
                *word = (f32::from_bits(*word) * (1.0 - share) + ink * share).to_bits();
            }
        }
        for output in [Output::Rgb, Output::Rgba].into_iter().filter(|&output| outputs.has(output)) {
            // The colours are not multiplied by alpha.
            let word = &mut self.planes[output as usize][at];
            let [red, green, blue, clear] = word.to_le_bytes().map(f32::from);
            let under = (1.0 - clear / 255.0) * (1.0 - share);
            let mix = |own: f32, ink: f32| (own * under + 255.0 * ink * share) / (under + share);
            let mixed =
                [mix(red, ink.colour[0]), mix(green, ink.colour[1]), mix(blue, ink.colour[2]), clear * (1.0 - share)];
            *word = u32::from_le_bytes(mixed.map(|level| (level + 0.5) as u8));
        }
    }

    /// Makes a pixel of each output show nothing. The picture's is black, unless it is to be transparent.
    pub fn blank(&mut self, [x, y]: [u32; 2], outputs: Outputs, is_transparent: bool) {
        for output in outputs.iter() {
            let words = output.words();
            let pixel = &mut self.planes[output as usize][(y as usize * self.stride + x as usize) * words..][..words];
            pixel.fill(0);
            match output {
                Output::Rgb if is_transparent => pixel[0] = CLEAR,
                Output::Rgba => pixel[0] = CLEAR,
                Output::Linear if !is_transparent => pixel[3] = 1f32.to_bits(),
                Output::Faces => pixel[0] = u32::MAX,
                _ => {}
            }
        }
    }

    /// Copies what `tile` has in common with a band. The film starts `margin` pixels above the tile, and to its left.
    #[simd]
    #[inline(never)]
    pub fn copy_to<S: Simd>(&self, simd: S, band: &mut Band, outputs: Outputs, tile: &Region, margin: u32) {
        // A picture is larger than the cache, and its rows are too far apart for the processor to foresee.
        const ROWS_AHEAD: usize = 4;
        const CACHE_LINE: usize = 64;
        let common = tile.within(&band.area);
        let width = common.size[0] as usize;
        let offset = |area: &Region, y: u32, margin: u32, stride: usize| {
            (y + margin - area.corner[1]) as usize * stride + (common.corner[0] + margin - area.corner[0]) as usize
        };
        for output in outputs.iter() {
            for y in common.span(1) {
                let from = offset(tile, y, margin, self.stride);
                let to = offset(&band.area, y, 0, band.area.size[0] as usize);
                let ahead = (to + ROWS_AHEAD * band.area.size[0] as usize) * output.bytes();
                for at in (0..width * output.bytes() + CACHE_LINE).step_by(CACHE_LINE) {
                    prefetch(band.planes[output as usize], ahead + at);
                }
                let words = &self.plane(output)[from * output.words()..];
                let bytes = &mut band.planes[output as usize][to * output.bytes()..][..width * output.bytes()];
                match output {
                    Output::Rgb | Output::Albedo => drop_fourth_bytes(simd, words, bytes),
                    Output::Rgba => {
                        for (bytes, pixel) in bytes.as_chunks_mut::<4>().0.iter_mut().zip(words) {
                            *bytes = (pixel ^ CLEAR).to_le_bytes();
                        }
                    }
                    _ => bytes.copy_from_slice(&bytemuck::cast_slice(words)[..bytes.len()]),
                }
                if output == Output::Rgb && !band.alpha.is_empty() {
                    for (alpha, pixel) in band.alpha[to..to + width].iter_mut().zip(words) {
                        *alpha = !(pixel >> 24) as u8;
                    }
                }
            }
        }
    }
}

/// Fills `rgb` with the colours of the first pixels.
#[inline(always)]
fn drop_fourth_bytes<S: Simd>(simd: S, pixels: &[u32], rgb: &mut [u8]) {
    const DROP_FOURTH: [u8; 16] = [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 7, 11, 15];
    let drop_fourth = u8x64::block_splat(u8x16::load_array(simd, DROP_FOURTH));
    let mut pixels = pixels.as_chunks::<LANES>().0.iter();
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
