//! Fetching a different item for each lane.
//!
//! Plain loads and a transpose are as fast as the gather instructions, and work on every level. Indices are clamped to
//! the slice sixteen at a time, which is half the work of checking each.

#![allow(unsafe_code)]

use std::hint::black_box;

use fearless_simd::u32x4;

use super::{Bytes, F, LANES, Lanes, Simd, SimdBase, SimdCombine, SimdMask, U, V3, lane_numbers, splat};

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
    let (index, mut lanes) = (clamped(index, values.len()), [0; LANES]);
    for (lane, &at) in lanes.iter_mut().zip(spilled(&index)) {
        // SAFETY: `at` was clamped to the slice.
        *lane = unsafe { *values.get_unchecked(at as usize) };
    }
    U::load_array(index.simd, lanes)
}

/// The four columns of each lane's row. An index past the end reads the last row.
#[inline(always)]
pub(crate) fn gather_columns<S: Simd>(rows: &[[u32; 4]], index: U<S>) -> [U<S>; 4] {
    // An address can scale its index by 8 but not by 16, so the index counts half rows.
    let (simd, halves) = (index.simd, clamped(index, rows.len()) << 1);
    let mut loaded = [u32x4::splat(simd, 0); LANES];
    for (row, &half) in loaded.iter_mut().zip(spilled(&halves)) {
        // SAFETY: `half` is twice an index that was clamped to the slice, so this is the start of one of its rows.
        *row = u32x4::load_array_ref(simd, unsafe { &*rows.as_ptr().cast::<[u32; 2]>().add(half as usize).cast() });
    }
    let fours = loaded.as_chunks::<4>().0;
    transposed([side_by_side(&fours[0]), side_by_side(&fours[1]), side_by_side(&fours[2]), side_by_side(&fours[3])])
}

/// [`gather_columns`] of the sixteen rows from `first`.
#[inline(always)]
pub(crate) fn columns_from<S: Simd>(simd: S, rows: &[[u32; 4]], first: u32) -> [U<S>; 4] {
    let Some(rows) = rows.get(first as usize..first as usize + LANES) else {
        return gather_columns(rows, lane_numbers(simd) + first);
    };
    let fours = rows.as_flattened().as_chunks::<LANES>().0;
    let (a, b) = (U::load_array_ref(simd, &fours[0]), U::load_array_ref(simd, &fours[1]));
    transposed([a, b, U::load_array_ref(simd, &fours[2]), U::load_array_ref(simd, &fours[3])])
}

/// From four rows in each vector to one column in each.
#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [U<S>; 4]) -> [U<S>; 4] {
    let ((low_xz, low_yw), (high_xz, high_yw)) = (a.deinterleave(b), c.deinterleave(d));
    let ((x, z), (y, w)) = (low_xz.deinterleave(high_xz), low_yw.deinterleave(high_yw));
    [x, y, z, w]
}

#[inline(always)]
fn side_by_side<S: Simd>([a, b, c, d]: &[u32x4<S>; 4]) -> U<S> {
    a.combine(*b).combine(c.combine(*d))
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
    rows_at(index.simd, rows, &index.into())
}

/// [`rows_of`], for indices that are in memory.
#[inline(always)]
pub(crate) fn rows_at<S: Simd>(simd: S, rows: &[[f32; 4]], index: &Lanes<u32>) -> (V3<S>, F<S>) {
    let (first, index) = (index.0[0], index.load(simd));
    match rows.get(first as usize) {
        Some(&[x, y, z, w]) if index.simd_eq(first).all_true() => (V3::splat(simd, [x, y, z]), splat(simd, w)),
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
    use crate::simd::{Level, dispatch};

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
            for (lane, at) in index.map(|at| at as usize).into_iter().enumerate() {
                assert_eq!(columns.map(|column| column[lane]), rows[at.min(length - 1)]);
                assert_eq!(run.map(|column| column[lane]), rows[(3 + lane).min(length - 1)]);
                assert_eq!(values[lane], rows.as_flattened()[at.min(4 * length - 1)]);
            }
        }
    }
}
