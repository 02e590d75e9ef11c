//! Shuffles that AVX2 needs in a form of its own.
//!
//! Its vectors are two blocks of four lanes, and moving a lane to the other block is several times as slow as moving it
//! within its own. The library's generic shuffles cross the blocks at every step.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::{u32x4, u32x8};

use super::{LANES, Simd, SimdBase, SimdCombine, U};

/// Whether a vector is two registers of two blocks each.
#[inline(always)]
pub(super) fn is_avx2<S: Simd>(simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return matches!(simd.level(), fearless_simd::Level::Avx2(_));
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return (false, simd).0;
}

/// From sixteen rows of four numbers to the four columns.
#[inline(always)]
pub(super) fn transposed<S: Simd>(rows: &[u32x4<S>; LANES]) -> [U<S>; 4] {
    if is_avx2(rows[0].simd) {
        let low = columns_of_eight(&rows.as_chunks().0[0]);
        let high = columns_of_eight(&rows.as_chunks().0[1]);
        return [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])];
    }
    let fours = rows.as_chunks::<4>().0;
    let (low_xz, low_yw) = side_by_side(&fours[0]).deinterleave(side_by_side(&fours[1]));
    let (high_xz, high_yw) = side_by_side(&fours[2]).deinterleave(side_by_side(&fours[3]));
    let (x, z) = low_xz.deinterleave(high_xz);
    let (y, w) = low_yw.deinterleave(high_yw);
    [x, y, z, w]
}

#[inline(always)]
fn side_by_side<S: Simd>([a, b, c, d]: &[u32x4<S>; 4]) -> U<S> {
    a.combine(*b).combine(c.combine(*d))
}

#[inline(always)]
pub(super) fn columns_of_eight<S: Simd>(rows: &[u32x4<S>; 8]) -> [u32x8<S>; 4] {
    let [low_xz, low_yw] = unzipped_in_blocks(rows[0].combine(rows[4]), rows[1].combine(rows[5]));
    let [high_xz, high_yw] = unzipped_in_blocks(rows[2].combine(rows[6]), rows[3].combine(rows[7]));
    let [x, z] = unzipped_in_blocks(low_xz, high_xz);
    let [y, w] = unzipped_in_blocks(low_yw, high_yw);
    [x, y, z, w]
}

/// Within each block: the even lanes of `a` and then of `b`, and likewise the odd ones.
#[inline(always)]
fn unzipped_in_blocks<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> [u32x8<S>; 2] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let fearless_simd::Level::Avx2(avx2) = a.simd.level() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn shuffle(avx2: Avx2, a: __m256i, b: __m256i) -> [__m256i; 2] {
                let (a, b) = (_mm256_castsi256_ps(a), _mm256_castsi256_ps(b));
                let (even, odd) = (_mm256_shuffle_ps::<0x88>(a, b), _mm256_shuffle_ps::<0xDD>(a, b));
                [_mm256_castps_si256(even), _mm256_castps_si256(odd)]
            }
        );
        let [even, odd] = shuffle(avx2, bytemuck::cast(a.to_array()), bytemuck::cast(b.to_array()));
        return [u32x8::load_array(a.simd, bytemuck::cast(even)), u32x8::load_array(a.simd, bytemuck::cast(odd))];
    }
    let even = [a[0], a[2], b[0], b[2], a[4], a[6], b[4], b[6]];
    let odd = [a[1], a[3], b[1], b[3], a[5], a[7], b[5], b[7]];
    [u32x8::load_array(a.simd, even), u32x8::load_array(a.simd, odd)]
}
