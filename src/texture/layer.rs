//! The ways to read a picture, and how each keeps a texel in 32 bits.

use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use crate::simd::*;

/// What is taken from a picture. Each is a quantity that may be averaged, so that filtering it is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    /// Red, green and blue as written, from 0 to 1.
    Colour,
    /// The same, from sRGB to linear light.
    Light,
    /// In x: alpha if the picture has any, else brightness.
    Opacity,
    /// In x and y: how much the brightness rises for each unit of u and of v, in a picture that repeats.
    Slopes,
    /// The same, in a picture whose edge goes on.
    ClampedSlopes,
}

/// Colours have ten bits a channel, of which an 8-bit level fills the top eight.
const FULL: f32 = 4.0 * 255.0;
const CHANNEL: u32 = 0x3FF;

/// Slopes have sixteen bits each. The steepest, from black to white in two texels, is this far from level.
const STEEPEST: f32 = 128.0 * 255.0;
const LEVEL: f32 = 32_768.0;

impl Layer {
    pub(super) const COUNT: usize = 5;

    pub fn of_colour(is_linear: bool) -> Self {
        if is_linear { Self::Light } else { Self::Colour }
    }

    pub fn of_bumps(is_clamped: bool) -> Self {
        if is_clamped { Self::ClampedSlopes } else { Self::Slopes }
    }

    /// The picture's texels at full size, from the bottom row up.
    pub(super) fn texels(self, image: &RgbaImage, heights: Option<&[u16]>) -> Vec<u32> {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let pixel = |x: usize, y: usize| image.get_pixel(x as u32, (height - 1 - y) as u32);
        let by_channel = |table: &[u32; 256], Rgba([red, green, blue, _]): Rgba<u8>| {
            table[usize::from(red)] | table[usize::from(green)] << 10 | table[usize::from(blue)] << 20
        };
        match self {
            Self::Colour | Self::Light => {
                let table = std::array::from_fn(|level| {
                    let written = [level as f32 / 255.0; 3];
                    self.pack(if self == Self::Light { decoded(written) } else { written }) & CHANNEL
                });
                by_rows(width, height, |x, y| by_channel(&table, *pixel(x, y)))
            }
            Self::Opacity => {
                let has_alpha = image.pixels().any(|pixel| pixel[3] < u8::MAX);
                let opacity =
                    |pixel: &Rgba<u8>| if has_alpha { f32::from(pixel[3]) / 255.0 } else { brightness(pixel) };
                by_rows(width, height, |x, y| self.pack([opacity(pixel(x, y)), 0.0, 0.0]))
            }
            Self::Slopes | Self::ClampedSlopes => {
                let height_at = |x: usize, y: usize| match heights {
                    Some(heights) => f32::from(heights[(height - 1 - y) * width + x]) / f32::from(u16::MAX),
                    None => brightness(pixel(x, y)),
                };
                self.slopes(&by_rows(width, height, height_at), width)
            }
        }
    }

    /// The rise between each texel's two neighbours, across and up.
    fn slopes(self, heights: &[f32], width: usize) -> Vec<u32> {
        let neighbours = |at: usize, count: usize| {
            let (before_first, after_last) = if self == Self::Slopes { (count - 1, 0) } else { (0, count - 1) };
            (at.checked_sub(1).unwrap_or(before_first), if at + 1 < count { at + 1 } else { after_last })
        };
        let height = heights.len() / width;
        let at = |x: usize, y: usize| heights[y * width + x];
        by_rows(width, height, |x, y| {
            let (left, right) = neighbours(x, width);
            let (below, above) = neighbours(y, height);
            self.pack([at(right, y) - at(left, y), at(x, above) - at(x, below), 0.0])
        })
    }

    /// Light is kept as its square root, which spends the bits where the eye sees them and is cheap to undo.
    pub(super) fn pack(self, value: [f32; 3]) -> u32 {
        let rounded = |value: f32| (value + 0.5) as u32;
        let channels = |[x, y, z]: [f32; 3]| rounded(x * FULL) | rounded(y * FULL) << 10 | rounded(z * FULL) << 20;
        match self {
            Self::Colour | Self::Opacity => channels(value),
            Self::Light => channels(value.map(f32::sqrt)),
            Self::Slopes | Self::ClampedSlopes => {
                rounded(value[0] * STEEPEST + LEVEL) | rounded(value[1] * STEEPEST + LEVEL) << 16
            }
        }
    }

    pub(super) fn unpack(self, texel: u32) -> [f32; 3] {
        let channels = [0, 10, 20].map(|shift| (texel >> shift & CHANNEL) as f32 * (1.0 / FULL));
        let slope = |field: u32| (field as f32 - LEVEL) * (1.0 / STEEPEST);
        match self {
            Self::Colour | Self::Opacity => channels,
            Self::Light => channels.map(|root| root * root),
            Self::Slopes | Self::ClampedSlopes => [slope(texel & 0xFFFF), slope(texel >> 16), 0.0],
        }
    }

    /// Sixteen texels, in steps of [`Self::step`]. Each field stays where it is in the word, which spares shifting it.
    #[inline(always)]
    pub(super) fn unpack_lanes<S: Simd>(self, texels: U<S>) -> V3<S> {
        if matches!(self, Self::Slopes | Self::ClampedSlopes) {
            return V3::new(as_float(texels & 0xFFFF) - LEVEL, as_float(texels >> 16) - LEVEL, splat(texels.simd, 0.0));
        }
        let channels =
            V3::new(as_float(texels & CHANNEL), as_float(texels & (CHANNEL << 10)), as_float(texels & (CHANNEL << 20)));
        if self == Self::Light { channels.times(channels) } else { channels }
    }

    /// What one step of [`Self::unpack_lanes`] is worth, in a picture of this size.
    pub(super) fn step(self, [width, height]: [f32; 2]) -> [f32; 3] {
        let steps = [1.0 / FULL, 1.0 / (FULL * 1024.0), 1.0 / (FULL * 1024.0 * 1024.0)];
        match self {
            Self::Colour | Self::Opacity => steps,
            Self::Light => steps.map(|step| step * step),
            Self::Slopes | Self::ClampedSlopes => [width / (2.0 * STEEPEST), height / (2.0 * STEEPEST), 0.0],
        }
    }
}

/// A value for each column and row, made on all threads.
pub(super) fn by_rows<T: Clone + Default + Send>(
    width: usize,
    height: usize,
    value: impl Fn(usize, usize) -> T + Sync,
) -> Vec<T> {
    const TEXELS_PER_TASK: usize = 16_384;
    let mut values = vec![T::default(); width * height];
    values.par_chunks_mut(width).with_min_len(TEXELS_PER_TASK.div_ceil(width)).enumerate().for_each(|(y, row)| {
        row.iter_mut().enumerate().for_each(|(x, it)| *it = value(x, y));
    });
    values
}

fn brightness(&Rgba([red, green, blue, _]): &Rgba<u8>) -> f32 {
    (f32::from(red) + f32::from(green) + f32::from(blue)) / (3.0 * 255.0)
}
