//! Collecting the chosen lanes of vectors.

use super::shuffle::is_avx2;
use super::{LANES, Mask, Simd, SimdBase, SimdMask, SimdSplit, U, bits};

/// A list that grows by the chosen lanes of a vector. Each push stores a whole vector, so there is spare room after it.
#[derive(Default)]
pub(crate) struct Queue {
    items: Vec<u32>,
    len: usize,
}

/// The end of a [`Queue`] during a loop. Its length can stay in a register, so no push waits for the last one's store.
pub(crate) struct Tail<'a> {
    items: &'a mut [u32],
    len: usize,
    queue_len: &'a mut usize,
}

impl Queue {
    /// For pushing up to this many vectors.
    #[inline(always)]
    pub fn tail(&mut self, vectors: usize) -> Tail<'_> {
        if self.items.len() < self.len + vectors * LANES {
            self.grow(vectors);
        }
        Tail { items: &mut self.items, len: self.len, queue_len: &mut self.len }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, vectors: usize) {
        self.items.resize((self.len + vectors * LANES).next_power_of_two(), 0);
    }

    /// Sixteen items from `start`. Those past the end are stale.
    #[inline(always)]
    pub fn vector_at<S: Simd>(&self, simd: S, start: usize) -> U<S> {
        U::from_slice(simd, &self.items[start..start + LANES])
    }

    /// Makes sure that [`Self::vector_at`] can read from any item.
    #[inline(always)]
    pub fn pad(&mut self) {
        self.tail(1);
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl Tail<'_> {
    /// Adds the first `count` lanes.
    #[inline(always)]
    pub fn push_first<S: Simd>(&mut self, values: U<S>, count: usize) {
        values.store_slice(&mut self.items[self.len..self.len + LANES]);
        self.len += count;
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, values: U<S>, chosen: Mask<S>) {
        if !is_avx2(values.simd) {
            return self.push_first(values.compress(chosen), bits(chosen).count_ones() as usize);
        }
        // Storing the halves one after the other spares joining them.
        let (low, high) = values.split();
        let (low_chosen, high_chosen) = values.simd.split_mask32x16(chosen);
        let low_count = (low_chosen.to_bitmask() as u8).count_ones() as usize;
        let room = &mut self.items[self.len..self.len + LANES];
        low.compress(low_chosen).store_slice(&mut room[..LANES / 2]);
        high.compress(high_chosen).store_slice(&mut room[low_count..low_count + LANES / 2]);
        self.len += low_count + (high_chosen.to_bitmask() as u8).count_ones() as usize;
    }
}

impl Drop for Tail<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.queue_len = self.len;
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
