//! The ways to read a picture, and how each keeps a texel in 32 bits.

use image::RgbaImage;

use crate::base::simd::*;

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

    /// Writes the picture's texels at full size, given the number of a row from the bottom.
    pub(super) fn rows_of(self, image: &RgbaImage, heights: Option<&[u16]>) -> impl Fn(usize, &mut [u32]) + Sync {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let pixels = image.as_chunks::<4>().0;
        let roots: [u32; 256] =
            std::array::from_fn(|level| Self::Light.pack(decoded([level as f32 / 255.0; 3])) & CHANNEL);
        let has_alpha = self == Self::Opacity && pixels.iter().any(|pixel| pixel[3] < u8::MAX);
        let height_at = move |x: usize, y: usize| match heights {
            Some(heights) => f32::from(heights[(height - 1 - y) * width + x]) / f32::from(u16::MAX),
            None => brightness(pixels[(height - 1 - y) * width + x]),
        };
        move |y, row| {
            let pairs = row.iter_mut().zip(&pixels[(height - 1 - y) * width..]);
            match self {
                Self::Colour => pairs.for_each(|(texel, &pixel)| {
                    let levels = u32::from_le_bytes(pixel);
                    *texel = (levels & 0xFF) << 2 | (levels & 0xFF00) << 4 | (levels & 0xFF_0000) << 6;
                }),
                Self::Light => pairs.for_each(|(texel, pixel)| {
                    let root = |channel: usize| roots[usize::from(pixel[channel])];
                    *texel = root(0) | root(1) << 10 | root(2) << 20;
                }),
                Self::Opacity if has_alpha => pairs.for_each(|(texel, pixel)| *texel = u32::from(pixel[3]) << 2),
                Self::Opacity => pairs.for_each(|(texel, &pixel)| *texel = self.pack([brightness(pixel), 0.0, 0.0])),
                Self::Slopes | Self::ClampedSlopes => {
                    let (below, above) = self.neighbours(y, height);
                    for (x, (texel, _)) in pairs.enumerate() {
                        let (left, right) = self.neighbours(x, width);
                        *texel = self.pack([
                            height_at(right, y) - height_at(left, y),
                            height_at(x, above) - height_at(x, below),
                            0.0,
                        ]);
                    }
                }
            }
        }
    }

    /// Those between which a texel's slope is taken, in a line of `count`.
    fn neighbours(self, at: usize, count: usize) -> (usize, usize) {
        let (before_first, after_last) = if self == Self::Slopes { (count - 1, 0) } else { (0, count - 1) };
        (at.checked_sub(1).unwrap_or(before_first), if at + 1 < count { at + 1 } else { after_last })
    }

    /// Writes the mean of each two by two texels of two rows. The loops are plain enough to become vector code.
    pub(super) fn halve(self, [lower, upper]: [&[u32]; 2], means: &mut [u32]) {
        let quads = lower.as_chunks().0.iter().zip(upper.as_chunks().0).map(|(&[a, b], &[c, d])| [a, b, c, d]);
        let pairs = means.iter_mut().zip(quads);
        let mean = |quad: [u32; 4], shift: u32, field: u32| {
            ((quad.map(|texel| texel >> shift & field).iter().sum::<u32>() + 2) / 4) << shift
        };
        let root_mean_square = |quad: [u32; 4], shift: u32| {
            let squares = quad.map(|texel| (texel >> shift & CHANNEL) as i32 as f32).map(|root| root * root);
            // Adding 2²³ rounds to a whole number, and leaves it in the lowest bits.
            (((squares[0] + squares[1] + squares[2] + squares[3]).sqrt() * 0.5 + 8_388_608.0).to_bits() & CHANNEL)
                << shift
        };
        match self {
            Self::Colour | Self::Opacity => pairs.for_each(|(texel, quad)| {
                *texel = mean(quad, 0, CHANNEL) | mean(quad, 10, CHANNEL) | mean(quad, 20, CHANNEL)
            }),
            Self::Light => pairs.for_each(|(texel, quad)| {
                *texel = root_mean_square(quad, 0) | root_mean_square(quad, 10) | root_mean_square(quad, 20)
            }),
            Self::Slopes | Self::ClampedSlopes => {
                pairs.for_each(|(texel, quad)| *texel = mean(quad, 0, 0xFFFF) | mean(quad, 16, 0xFFFF))
            }
        }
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

fn brightness([red, green, blue, _]: [u8; 4]) -> f32 {
    (f32::from(red) + f32::from(green) + f32::from(blue)) / (3.0 * 255.0)
}
