//! Low-discrepancy samples: Sobol's first two dimensions, shuffled and Owen-scrambled afresh for each use (Burley 2020).
//!
//! They depend only on the seed, the pixel, the sample's number and the use, so a picture is the same however it is split.

use crate::base::simd::*;

#[derive(Clone, Copy)]
pub(crate) struct Sampler<S: Simd> {
    /// The same for all the samples of a pixel.
    pub key: U<S>,
    pub sample: U<S>,
}

impl<S: Simd> Sampler<S> {
    #[inline(always)]
    pub fn new(seed: u64, x: F<S>, y: F<S>, sample: u32) -> Self {
        let seed = mixed(mixed(U::splat(x.simd, seed as u32)) ^ (seed >> 32) as u32);
        Self { key: mixed(mixed(x.to_bits() ^ seed) + y.to_bits()), sample: U::splat(x.simd, sample) }
    }

    /// An independent sampler for each `branch`.
    #[inline(always)]
    pub fn fork(self, branch: u32) -> Self {
        Self { key: mixed(self.key + branch.wrapping_add(1).wrapping_mul(0x9E37_79B9)), ..self }
    }

    #[inline(always)]
    fn shuffled(self) -> U<S> {
        scrambled(self.sample.reverse_bits(), self.key).reverse_bits()
    }

    /// The first of [`Self::pair`].
    #[inline(always)]
    pub fn single(self) -> F<S> {
        fraction(scrambled(self.shuffled(), mixed(self.key)))
    }

    /// Two numbers from 0 up to 1. Over any power of two of samples, they cover the square evenly.
    #[inline(always)]
    pub fn pair(self) -> [F<S>; 2] {
        let shuffled = self.shuffled();
        // With its bits reversed, the first dimension is the index, and the second the index times Pascal's triangle.
        let mut second = shuffled;
        for (shift, lanes) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F), (8, 0x00FF_00FF), (16, 0xFFFF)] {
            second ^= (second >> shift) & lanes;
        }
        let key = mixed(self.key);
        [fraction(scrambled(shuffled, key)), fraction(scrambled(second, (key ^ (key >> 15)) * 0x2C1B_3C6D))]
    }
}

#[inline(always)]
fn mixed<S: Simd>(mut value: U<S>) -> U<S> {
    value = (value ^ (value >> 16)) * 0x21F0_AAAD;
    value = (value ^ (value >> 15)) * 0x735A_2D97;
    value ^ (value >> 15)
}

/// Flips each bit by a hash of the bits below it, which is Owen's scrambling of the reversed number (Laine and Karras).
#[inline(always)]
fn scrambled<S: Simd>(mut value: U<S>, key: U<S>) -> U<S> {
    value = ((value ^ (value * 0x3D20_ADEA)) + key) * ((key >> 16) | 1);
    value ^= value * 0x0552_6C56;
    value ^ (value * 0x53A2_2864)
}

#[inline(always)]
fn fraction<S: Simd>(reversed: U<S>) -> F<S> {
    (reversed.reverse_bits() >> 8).cast_signed().to_float::<F<S>>() * (1.0 / 16_777_216.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_samples_put_one_in_each_cell_of_every_grid_of_sixteen() {
        for (level, branch) in Level::available().flat_map(|level| (0..20).map(move |branch| (level, branch))) {
            let [x, y] = dispatch!(level, simd => {
                let sampler = Sampler::new(7, splat(simd, 3.0), splat(simd, 5.0), 0).fork(branch);
                Sampler { sample: lane_numbers(simd) + 16 * branch, ..sampler }.pair().map(|values| *values)
            });
            for columns in [1, 2, 4, 8, 16] {
                let cell =
                    |at: usize| (x[at] * columns as f32) as u32 + columns * (y[at] * (16 / columns) as f32) as u32;
                assert_eq!((0..LANES).fold(0u32, |taken, at| taken | 1 << cell(at)), 0xFFFF);
            }
        }
    }
}
