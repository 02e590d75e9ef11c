//! Sixteen lanes at a time, with the same bits on every CPU.
//!
//! Kernels are written once, generic over `S: Simd`. An entry point carries `#[simd]`, and all that it calls with
//! vectors is `#[inline(always)]`: any other function, a closure included, loses the CPU's features.
//! Only operations that every level rounds alike are used, so no approximate reciprocals, and [`fma`] always fuses.

mod gather;
mod level;
mod maths;
mod vec3;

pub(crate) use fearless_simd::prelude::*;
pub(crate) use fearless_simd_macros::simd;
pub(crate) use gather::{gather, gather_corners, gather_rows};
pub(crate) use level::{Level, dispatch};
pub(crate) use maths::{difference_of_products, fma, inverse_sqrt, power, times_sign};
pub(crate) use vec3::{Affine, V3};

pub(crate) const LANES: usize = 16;

pub(crate) type F<S> = fearless_simd::f32x16<S>;
pub(crate) type I<S> = fearless_simd::i32x16<S>;
pub(crate) type U<S> = fearless_simd::u32x16<S>;
pub(crate) type Mask<S> = fearless_simd::mask32x16<S>;

/// One vector at rest: it fills one cache line, and belongs to no level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub(crate) struct Lanes<T>(pub [T; LANES]);

impl<T> Lanes<T> {
    /// The lanes of all the vectors, one after another.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn flatten(vectors: &mut [Self]) -> &mut [T]
    where
        T: bytemuck::Pod,
    {
        const { assert!(size_of::<Self>() == LANES * size_of::<T>()) };
        // SAFETY: `Lanes` is `repr(C)` round one array and, as asserted, has no padding. So the slice is just that many
        // `T`s, which are aligned and exclusively borrowed for as long as the result.
        unsafe { std::slice::from_raw_parts_mut(vectors.as_mut_ptr().cast(), vectors.len() * LANES) }
    }
}

impl Lanes<f32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> F<S> {
        F::load_array_ref(simd, &self.0)
    }
}

impl Lanes<u32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> U<S> {
        U::load_array_ref(simd, &self.0)
    }
}

impl<S: Simd> From<F<S>> for Lanes<f32> {
    #[inline(always)]
    fn from(vector: F<S>) -> Self {
        Self(vector.to_array())
    }
}

impl<S: Simd> From<U<S>> for Lanes<u32> {
    #[inline(always)]
    fn from(vector: U<S>) -> Self {
        Self(vector.to_array())
    }
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> F<S> {
    F::splat(simd, value)
}

/// 0, 1, …, 15.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> U<S> {
    U::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// Bit `i` is set if lane `i` is.
#[inline(always)]
pub(crate) fn bits<S: Simd>(mask: Mask<S>) -> u16 {
    mask.to_bitmask() as u16
}

#[inline(always)]
pub(crate) fn mask<S: Simd>(simd: S, bits: u16) -> Mask<S> {
    Mask::from_bitmask(simd, bits.into())
}

/// The bits of the first `count` lanes, or of all.
#[inline(always)]
pub(crate) fn first_lanes(count: usize) -> u16 {
    ((1u32 << count.min(LANES)) - 1) as u16
}

/// The lowest set lane.
#[inline(always)]
pub(crate) fn first_lane(bits: u16) -> usize {
    bits.trailing_zeros() as usize % LANES
}

/// The set lanes, from the lowest.
#[inline(always)]
pub(crate) fn each_lane(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| first_lane(bits));
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// A list that grows by the chosen lanes of a vector. Each push stores a whole vector, so there is spare room after it.
#[derive(Default)]
pub(crate) struct Queue {
    items: Vec<u32>,
    len: usize,
}

impl Queue {
    /// Adds the first `count` lanes.
    #[inline(always)]
    pub fn push_first<S: Simd>(&mut self, values: U<S>, count: usize) {
        if self.items.len() < self.len + LANES {
            self.grow();
        }
        values.store_slice(&mut self.items[self.len..self.len + LANES]);
        self.len += count;
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, values: U<S>, chosen: Mask<S>) {
        self.push_first(values.compress(chosen), bits(chosen).count_ones() as usize);
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        self.items.resize(2 * (self.len + LANES), 0);
    }

    /// Sixteen items from `start`. Those past the end are stale.
    #[inline(always)]
    pub fn vector_at<S: Simd>(&self, simd: S, start: usize) -> U<S> {
        U::from_slice(simd, &self.items[start..start + LANES])
    }

    /// Makes sure that [`Self::vector_at`] can read from any item.
    pub fn pad(&mut self) {
        if self.items.len() < self.len + LANES {
            self.grow();
        }
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl std::ops::Deref for Queue {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        &self.items[..self.len]
    }
}

impl std::ops::DerefMut for Queue {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.items[..self.len]
    }
}
