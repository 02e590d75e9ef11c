//! Fetching a different item for each lane.
//!
//! Plain loads and a transpose are as fast as the gather instructions, and work on every level. Indices are clamped to
//! the slice sixteen at a time, which is half the work of checking each.

#![allow(unsafe_code)]

use std::hint::black_box;

use fearless_simd::{u32x4, u64x2};

use super::shuffle::transposed;
use super::{Bytes, F, LANES, Simd, SimdBase, SimdMask, U, V3, fma, lane_numbers, splat};

/// The lanes, in memory: loading them one by one is cheaper than extracting them from a register.
#[inline(always)]
fn spilled<S: Simd>(index: &U<S>) -> &[u32; LANES] {
    black_box(index.as_array())
}

/// Indices that lie within a slice of this length, and below 2³¹.
#[inline(always)]
fn clamped<S: Simd>(index: U<S>, length: usize) -> U<S> {
    assert!(length > 0, "there is nothing to gather");
    index.min((length - 1).min(i32::MAX as usize) as u32)
}

/// An index past the end reads the last value.
#[inline(always)]
pub(crate) fn gather<S: Simd>(values: &[u32], index: U<S>) -> U<S> {
    let index = clamped(index, values.len());
    let mut lanes = [0; LANES];
    for (lane, &at) in lanes.iter_mut().zip(spilled(&index)) {
        // SAFETY: `at` was clamped to the slice.
        *lane = unsafe { *values.get_unchecked(at as usize) };
    }
    U::load_array(index.simd, lanes)
}

/// [`gather`], of floats.
#[inline(always)]
pub(crate) fn gather_floats<S: Simd>(values: &[f32], index: U<S>) -> F<S> {
    gather(bytemuck::cast_slice(values), index).bitcast()
}

/// The four columns of each lane's row. An index past the end reads the last row.
#[inline(always)]
pub(crate) fn gather_columns<S: Simd>(rows: &[[u32; 4]], index: U<S>) -> [U<S>; 4] {
    // An address can scale its index by 8 but not by 16, so the index counts half rows.
    let halves = clamped(index, rows.len()) << 1;
    let simd = index.simd;
    let mut loaded = [u32x4::splat(simd, 0); LANES];
    for (row, &half) in loaded.iter_mut().zip(spilled(&halves)) {
        // SAFETY: `half` is twice an index that was clamped to the slice, so this is the start of one of its rows.
        *row = u32x4::load_array_ref(simd, unsafe { &*rows.as_ptr().cast::<[u32; 2]>().add(half as usize).cast() });
    }
    transposed(&loaded)
}

/// Each lane's value and the one after it, and the same two in the next row. An index too near the end reads the last.
#[inline(always)]
pub(crate) fn gather_quads<S: Simd>(values: &[u32], index: U<S>, row_length: usize) -> [U<S>; 4] {
    let index = clamped(index, values.len().saturating_sub(row_length.saturating_add(1)));
    let mut loaded = [u32x4::splat(index.simd, 0); LANES];
    for (quad, &at) in loaded.iter_mut().zip(spilled(&index)) {
        // SAFETY: `at` was clamped to the slice less a row and one value, so all four lie within it.
        let pairs = unsafe {
            let first = values.as_ptr().add(at as usize);
            [first.cast::<u64>().read_unaligned(), first.add(row_length).cast::<u64>().read_unaligned()]
        };
        *quad = u64x2::load_array(index.simd, pairs).bitcast();
    }
    transposed(&loaded)
}

/// The shares of `weight` that bilinear filtering gives the values of [`gather_quads`], so far toward the later ones.
#[inline(always)]
pub(crate) fn bilinear_shares<S: Simd>(along_row: F<S>, across_rows: F<S>, weight: F<S>) -> [F<S>; 4] {
    let next = weight * across_rows;
    let own = weight - next;
    [fma(-own, along_row, own), own * along_row, fma(-next, along_row, next), next * along_row]
}

/// [`gather_columns`] of the sixteen rows from `first`.
#[inline(always)]
pub(crate) fn columns_from<S: Simd>(simd: S, rows: &[[u32; 4]], first: u32) -> [U<S>; 4] {
    let Some(rows) = rows.get(first as usize..first as usize + LANES) else {
        return gather_columns(rows, lane_numbers(simd) + first);
    };
    let mut loaded = [u32x4::splat(simd, 0); LANES];
    for (loaded, row) in loaded.iter_mut().zip(rows) {
        *loaded = u32x4::load_array_ref(simd, row);
    }
    transposed(&loaded)
}

/// The first three numbers of each lane's row, and the fourth.
#[inline(always)]
pub(crate) fn gather_rows<S: Simd>(rows: &[[f32; 4]], index: U<S>) -> (V3<S>, F<S>) {
    let [x, y, z, w] = gather_columns(bytemuck::cast_slice(rows), index);
    (V3::new(x.bitcast(), y.bitcast(), z.bitcast()), w.bitcast())
}

/// [`gather_rows`], for when all lanes often want the same row.
#[inline(always)]
pub(crate) fn rows_of<S: Simd>(rows: &[[f32; 4]], index: U<S>) -> (V3<S>, F<S>) {
    let simd = index.simd;
    match rows.get(index[0] as usize) {
        Some(&[x, y, z, w]) if index.simd_eq(index[0]).all_true() => (V3::splat(simd, [x, y, z]), splat(simd, w)),
        _ => gather_rows(rows, index),
    }
}

/// The rows at the three corners of each lane's triangle.
#[inline(always)]
pub(crate) fn gather_corners<S: Simd>(rows: &[[f32; 4]], corners: &[U<S>; 4]) -> [V3<S>; 3] {
    [gather_rows(rows, corners[0]).0, gather_rows(rows, corners[1]).0, gather_rows(rows, corners[2]).0]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::simd::{Level, dispatch};

    #[test]
    fn each_lane_gets_what_plain_indexing_gives() {
        let mut random = fastrand::Rng::with_seed(2);
        for (level, length) in Level::available().flat_map(|level| [1, 7, 40].map(|length| (level, length))) {
            let rows: Vec<[u32; 4]> = (0..length).map(|_| std::array::from_fn(|_| random.u32(..))).collect();
            let mut index: [u32; LANES] = std::array::from_fn(|_| random.u32(..45));
            index[5] = u32::MAX;
            let (columns, values) = dispatch!(level, simd => {
                let index = U::load_array(simd, index);
                (gather_columns(&rows, index).map(|column| *column), *gather(rows.as_flattened(), index))
            });
            let run = dispatch!(level, simd => columns_from(simd, &rows, 3).map(|column| *column));
            let quads = dispatch!(level, simd => {
                gather_quads(rows.as_flattened(), U::load_array(simd, index), 2).map(|column| *column)
            });
            for (lane, at) in index.map(|at| at as usize).into_iter().enumerate() {
                assert_eq!(columns.map(|column| column[lane]), rows[at.min(length - 1)]);
                assert_eq!(run.map(|column| column[lane]), rows[(3 + lane).min(length - 1)]);
                assert_eq!(quads.map(|column| column[lane]), rows.as_flattened()[at.min(4 * length - 4)..][..4]);
                assert_eq!(values[lane], rows.as_flattened()[at.min(4 * length - 1)]);
            }
        }
    }
}
