//! What matte surfaces get of the light from all round, in nine numbers for each colour: the first three bands of
//! spherical harmonics (Ramamoorthi and Hanrahan 2001), written out as a polynomial in the normal.

use std::f32::consts::FRAC_1_PI;

use nalgebra::Vector3;

use crate::base::simd::*;

/// The factors of x, y, z, xx, yy, zz, xy, yz and zx.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Harmonics([[f32; 3]; 9]);

impl Harmonics {
    /// Adds light that comes from a unit direction. `light` is times its solid angle.
    pub fn add(&mut self, direction: Vector3<f32>, light: [f32; 3]) {
        // In three bands, max(cos, 0) is 3/32 + cos/2 + 15/32 cos².
        let [x, y, z] = direction.into();
        let square = |along: f32| (3.0 + 15.0 * along * along) / 32.0;
        let mixed = 15.0 / 16.0;
        let weights =
            [x / 2.0, y / 2.0, z / 2.0, square(x), square(y), square(z), mixed * x * y, mixed * y * z, mixed * z * x];
        for (term, weight) in self.0.iter_mut().zip(weights) {
            term.iter_mut().zip(light).for_each(|(sum, level)| *sum += level * weight * FRAC_1_PI);
        }
    }

    /// What white matte shows, at a unit normal.
    #[inline(always)]
    pub fn matte<S: Simd>(&self, V3 { x, y, z }: V3<S>) -> V3<S> {
        let mut sum = V3::zero(x.simd);
        for (&term, &power) in self.0.iter().zip(&[x, y, z, x * x, y * y, z * z, x * y, y * z, z * x]) {
            sum = V3::splat(x.simd, term).mul_add(power, sum);
        }
        sum.max(V3::zero(x.simd))
    }
}
