//! Fetching a different item for each lane.
//!
//! Plain loads and a transpose are as fast as the gather instructions, work on every level, and are safe.

use std::hint::black_box;

use fearless_simd::f32x4;

use super::{F, LANES, Simd, SimdBase, SimdCombine, U, V3};

/// The lanes of `index`, in memory: loading them one by one is cheaper than extracting them from a register.
#[inline(always)]
fn spilled<S: Simd>(index: &U<S>) -> &[u32; LANES] {
    black_box(index.as_array())
}

#[inline(always)]
pub(crate) fn gather<S: Simd>(values: &[u32], index: U<S>) -> U<S> {
    let mut lanes = [0; LANES];
    for (lane, &at) in lanes.iter_mut().zip(spilled(&index)) {
        *lane = values[at as usize];
    }
    U::load_array(index.simd, lanes)
}

/// Four rows side by side.
#[inline(always)]
fn four_rows<S: Simd>(simd: S, rows: &[[f32; 4]], [a, b, c, d]: [u32; 4]) -> F<S> {
    let low = f32x4::load_array_ref(simd, &rows[a as usize]).combine(f32x4::load_array_ref(simd, &rows[b as usize]));
    let high = f32x4::load_array_ref(simd, &rows[c as usize]).combine(f32x4::load_array_ref(simd, &rows[d as usize]));
    low.combine(high)
}

/// Sixteen rows, four to a vector, into one vector for each of their four columns.
#[inline(always)]
fn columns<S: Simd>([a, b, c, d]: [F<S>; 4]) -> (V3<S>, F<S>) {
    let ((low_xz, low_yw), (high_xz, high_yw)) = (a.deinterleave(b), c.deinterleave(d));
    let ((x, z), (y, w)) = (low_xz.deinterleave(high_xz), low_yw.deinterleave(high_yw));
    (V3::new(x, y, z), w)
}

/// The first three columns of each lane's row, and the fourth.
#[inline(always)]
pub(crate) fn gather_rows<S: Simd>(rows: &[[f32; 4]], index: U<S>) -> (V3<S>, F<S>) {
    let (simd, at) = (index.simd, spilled(&index).as_chunks::<4>().0);
    columns([
        four_rows(simd, rows, at[0]),
        four_rows(simd, rows, at[1]),
        four_rows(simd, rows, at[2]),
        four_rows(simd, rows, at[3]),
    ])
}

/// The rows at the three corners of each lane's triangle.
#[inline(always)]
pub(crate) fn gather_corners<S: Simd>(rows: &[[f32; 4]], triangles: &[[u32; 4]], index: U<S>) -> [V3<S>; 3] {
    #[inline(always)]
    fn quarter<S: Simd>(simd: S, rows: &[[f32; 4]], triangles: &[[u32; 4]], at: &[u32; 4]) -> [F<S>; 3] {
        let (a, b) = (&triangles[at[0] as usize], &triangles[at[1] as usize]);
        let (c, d) = (&triangles[at[2] as usize], &triangles[at[3] as usize]);
        [
            four_rows(simd, rows, [a[0], b[0], c[0], d[0]]),
            four_rows(simd, rows, [a[1], b[1], c[1], d[1]]),
            four_rows(simd, rows, [a[2], b[2], c[2], d[2]]),
        ]
    }
    let (simd, at) = (index.simd, spilled(&index).as_chunks::<4>().0);
    let (a, b) = (quarter(simd, rows, triangles, &at[0]), quarter(simd, rows, triangles, &at[1]));
    let (c, d) = (quarter(simd, rows, triangles, &at[2]), quarter(simd, rows, triangles, &at[3]));
    [columns([a[0], b[0], c[0], d[0]]).0, columns([a[1], b[1], c[1], d[1]]).0, columns([a[2], b[2], c[2], d[2]]).0]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Level, dispatch};

    #[test]
    fn each_lane_gets_its_own_triangle() {
        let mut random = fastrand::Rng::with_seed(2);
        let rows: Vec<[f32; 4]> = (0..40).map(|_| std::array::from_fn(|_| random.f32())).collect();
        let triangles: Vec<[u32; 4]> = (0..30).map(|_| std::array::from_fn(|_| random.u32(..40))).collect();
        let index: [u32; LANES] = std::array::from_fn(|_| random.u32(..30));
        for level in Level::available() {
            for (lane, &at) in index.iter().enumerate() {
                let got = dispatch!(level, simd => {
                    gather_corners(&rows, &triangles, U::load_array(simd, index)).map(|corner| corner.lane(lane))
                });
                for (corner, &vertex) in got.iter().zip(&triangles[at as usize]) {
                    assert_eq!(corner[..], rows[vertex as usize][..3]);
                }
            }
        }
    }
}
