//! The share of light that each lobe reflects, from the table that `tables/generate.py` writes.

use crate::base::simd::*;

const SIDE: usize = 32;

static TABLE: [u32; SIDE * SIDE] = {
    let words = include_bytes!("../../../../tables/albedo.bin").as_chunks::<4>().0;
    let mut table = [0; SIDE * SIDE];
    let mut at = 0;
    while at < table.len() {
        table[at] = u32::from_le_bytes(words[at]);
        at += 1;
    }
    table
};

pub(super) struct Albedo<S: Simd> {
    /// GGX's lobe reflects F0 times the first, plus F90 times the second.
    pub of_f0: F<S>,
    pub of_f90: F<S>,
    /// It may be above 1.
    pub sheen: F<S>,
}

impl<S: Simd> Albedo<S> {
    /// `facing` is N·V.
    #[inline(always)]
    pub fn at(roughness: F<S>, facing: F<S>) -> Self {
        const LAST: f32 = SIDE as f32 - 1.0;
        let x = (rough_sqrt(facing) * LAST).min(LAST - 1e-3);
        let y = (roughness * LAST).min(LAST - 1e-3);
        let entries = gather_quads(&TABLE, as_index(y) * SIDE as u32 + as_index(x), SIDE);
        let mut sum = V3::zero(x.simd);
        for (&entry, &share) in entries.iter().zip(&bilinear_shares(x - x.floor(), y - y.floor(), splat(x.simd, 1.0))) {
            sum = V3::new(as_float(entry & 0x7FF), as_float(entry & (0x7FF << 11)), as_float(entry >> 22))
                .mul_add(share, sum);
        }
        Self { of_f0: sum.x * (1.0 / 2047.0), of_f90: sum.y * (1.0 / 2047.0 / 2048.0), sheen: sum.z * (2.0 / 1023.0) }
    }

    /// One over what a white lobe reflects, which is less than all, since light is lost between facets.
    #[inline(always)]
    pub fn white_gain(&self) -> F<S> {
        splat(self.of_f0.simd, 1.0) / (self.of_f0 + self.of_f90)
    }
}
