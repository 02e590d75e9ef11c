//! Collecting the chosen lanes of vectors.

use super::{LANES, Mask, Simd, SimdBase, U, bits};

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

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Overwrites sixteen items from `start`.
    #[inline(always)]
    pub fn set_vector_at<S: Simd>(&mut self, start: usize, values: U<S>) {
        values.store_slice(&mut self.items[start..start + LANES]);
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
