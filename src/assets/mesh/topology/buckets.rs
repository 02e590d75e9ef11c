//! A counting sort, which gathers what belongs to each vertex.

/// A list of items for each vertex, end to end in memory.
pub(super) struct Buckets<T> {
    /// Until a bucket is full, its entry is where the last item was put.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// `counts` has the number of items for each vertex, and then 0. Just so many must be put in before any is read.
    pub fn with_room(mut counts: Vec<u32>) -> Self {
        let mut total = 0;
        for count in &mut counts {
            total += *count;
            *count = total;
        }
        Self { starts: counts, items: vec![T::default(); total as usize] }
    }

    /// In front of those that the vertex has already.
    #[inline(always)]
    pub fn put(&mut self, vertex: usize, item: T) {
        self.starts[vertex] -= 1;
        self.items[self.starts[vertex] as usize] = item;
    }

    #[inline(always)]
    pub fn at(&self, vertex: usize) -> &[T] {
        &self.items[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    pub fn sort_each_by_key(&mut self, key: impl Fn(&T) -> u64) {
        for span in self.starts.windows(2) {
            self.items[span[0] as usize..span[1] as usize].sort_unstable_by_key(&key);
        }
    }
}
