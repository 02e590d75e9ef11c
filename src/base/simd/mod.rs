//! Sixteen lanes at a time, with the same bits on every CPU.
//!
//! Kernels are written once, generic over `S: Simd`. An entry point carries `#[simd]`, and all that it calls with
//! vectors is `#[inline(always)]`: any other function, a closure included, loses the CPU's features.
//! Only operations that every level rounds alike are used, so no approximate reciprocals, and [`fma`] always fuses.
//! The one exception is the level `sse4`, which has to be asked for.
//!
//! Levels do differ in what `min` and `max` make of NaN, and in how a float out of range becomes an integer. So neither
//! may happen in a lane that counts. [`saturated`] is safe for any value.

mod affine;
mod gather;
mod groups;
mod lanes;
mod level;
mod maths;
mod memory;
mod queue;
mod reduce;
mod shuffle;
mod srgb;
mod vec3;
mod vectors;

pub(crate) use affine::Affine;
pub(crate) use fearless_simd::prelude::*;
pub(crate) use fearless_simd_macros::simd;
pub(crate) use gather::{
    bilinear_shares, columns_from, gather, gather_columns, gather_corners, gather_floats, gather_quads, gather_rows,
    rows_of,
};
pub(crate) use groups::Groups;
pub(crate) use lanes::Lanes;
pub(crate) use level::{Level, dispatch};
pub(crate) use maths::{
    angle, difference_of_products, fma, inverse_sqrt, power, rough_inverse_sqrt, rough_sqrt, saturated, times_sign,
};
pub(crate) use memory::{prefetch, unmasked};
pub(crate) use queue::Queue;
pub(crate) use reduce::{greatest_of_each, least_of_each};
pub(crate) use srgb::{decoded, encoded};
pub(crate) use vec3::V3;
pub(crate) use vectors::{
    F, I, LANES, Mask, U, as_float, as_index, bits, each_lane, first_lane, first_lanes, from_bits, lane_numbers, mask,
    splat,
};
