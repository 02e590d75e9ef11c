//! An equirectangular picture of light, in 32 bits a texel.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::sphere::Grid;
use crate::base::simd::*;

/// A texel is three mantissas of nine bits, and one exponent of five (Ward 1991).
const MANTISSA_BITS: u32 = 9;
const MANTISSA: u32 = (1 << MANTISSA_BITS) - 1;
const EXPONENT_SHIFT: u32 = 3 * MANTISSA_BITS;
/// The smallest step is this share of the mean. The greatest value is then four million times the mean.
const FINEST_STEP: f32 = 1.0 / (1 << 18) as f32;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct LightMap {
    pub grid: Grid,
    /// In rows from the top, with a border of one texel, so that the four round any point lie in two pairs.
    pub texels: Vec<u32>,
    /// What a mantissa of 1 is worth under an exponent of 0.
    pub step: f32,
}

impl LightMap {
    /// `light` gives a texel by its column and row. It is finite, and not negative.
    pub fn new(grid: Grid, mean: f32, light: impl Fn(usize, usize) -> [f32; 3] + Sync) -> Self {
        let step = f32::from_bits((mean * FINEST_STEP).max(1e-30).to_bits() & 0x7F80_0000);
        let mut map = Self { grid, texels: vec![0; (grid.width + 2) * (grid.height + 2)], step };
        let rows = map.texels.par_chunks_exact_mut(grid.width + 2).skip(1).take(grid.height);
        rows.with_min_len(grid.rows_per_task()).enumerate().for_each(|(row, texels)| {
            for (column, texel) in texels[1..=grid.width].iter_mut().enumerate() {
                *texel = packed(light(column, row), step.recip());
            }
        });
        map.fill_border();
        map
    }

    /// A copy in which no channel of some texels is above that of `most`.
    pub fn dimmed(&self, texels: &[[usize; 2]], most: [f32; 3]) -> Self {
        let mut map = self.clone();
        for &[column, row] in texels {
            let light = self.texel(column, row);
            let dimmed = [0, 1, 2].map(|channel| light[channel].min(most[channel]));
            map.texels[self.index(column, row)] = packed(dimmed, self.step.recip());
        }
        map.fill_border();
        map
    }

    fn index(&self, column: usize, row: usize) -> usize {
        (row + 1) * (self.grid.width + 2) + column + 1
    }

    pub fn texel(&self, column: usize, row: usize) -> [f32; 3] {
        let texel = self.texels[self.index(column, row)];
        let step = self.step * (1u32 << (texel >> EXPONENT_SHIFT)) as f32;
        [0, 1, 2].map(|channel| (texel >> (channel * MANTISSA_BITS) & MANTISSA) as f32 * step)
    }

    /// The sides wrap round, and beyond a pole lies the opposite side of its row.
    fn fill_border(&mut self) {
        let Grid { width, height } = self.grid;
        let stride = width + 2;
        for (edge, border) in [(1, 0), (height, height + 1)] {
            self.texels.copy_within(edge * stride..(edge + 1) * stride, border * stride);
            self.texels[border * stride + 1..][..width].rotate_left(width / 2);
        }
        for row in self.texels.chunks_exact_mut(stride) {
            row[0] = row[width];
            row[width + 1] = row[1];
        }
    }

    /// Bilinearly, at shares of the width and the height.
    #[inline(always)]
    pub fn read<S: Simd>(&self, [across, down]: [F<S>; 2]) -> V3<S> {
        // Fetch the four texels.
        let x = fma(within_one(across), self.grid.width as f32, 0.5);
        let y = fma(within_one(down), self.grid.height as f32, 0.5);
        let stride = self.grid.width + 2;
        let texels = gather_quads(&self.texels, as_index(y) * stride as u32 + as_index(x), stride);

        // Add them up. Each mantissa stays where it is in the word until the end, which spares shifting it.
        let shares = bilinear_shares(x - x.floor(), y - y.floor(), splat(x.simd, 1.0));
        let mut sum = V3::zero(x.simd);
        for (&texel, &share) in texels.iter().zip(&shares) {
            let scale = from_bits(((texel >> EXPONENT_SHIFT) + 127) << 23);
            let mantissas = V3::new(
                as_float(texel & MANTISSA),
                as_float(texel & (MANTISSA << MANTISSA_BITS)),
                as_float(texel & (MANTISSA << (2 * MANTISSA_BITS))),
            );
            sum = mantissas.mul_add(share * scale, sum);
        }
        let shift = 1.0 / (1 << MANTISSA_BITS) as f32;
        sum.times(V3::splat(x.simd, [self.step, self.step * shift, self.step * shift * shift]))
    }
}

/// NaN becomes 0.
#[inline(always)]
fn within_one<S: Simd>(share: F<S>) -> F<S> {
    share.simd_gt(0.0).select(share, splat(share.simd, 0.0)).min(1.0)
}

#[inline]
fn packed(light: [f32; 3], per_step: f32) -> u32 {
    const MOST: f32 = MANTISSA as f32 * (1u32 << 31) as f32;
    // Unlike `f32::min`, this need not care for NaN.
    let [red, green, blue] = light.map(|level| if level * per_step < MOST { level * per_step } else { MOST });
    let octave = red.to_bits().max(green.to_bits()).max(blue.to_bits()) >> 23;
    let exponent = octave.saturating_sub(127 + MANTISSA_BITS - 1);
    let per_unit = f32::from_bits((127 - exponent) << 23);
    // Adding 2²³ rounds to a whole number, and leaves it in the lowest bits.
    let mantissa = |steps: f32| ((steps * per_unit + 8_388_608.0).to_bits() & 0xFFFF).min(MANTISSA);
    mantissa(red)
        | mantissa(green) << MANTISSA_BITS
        | mantissa(blue) << (2 * MANTISSA_BITS)
        | exponent << EXPONENT_SHIFT
}
