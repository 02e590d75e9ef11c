//! One job's share of the work.

use std::ops::Range;

/// Share `index`, from 0, of `count`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Shares follow one another. The first few have one more than the rest, so it is the last that may be empty.
    pub fn of(self, all: Range<u32>) -> Range<u32> {
        let (each, left_over) = (all.len() as u32 / self.count, all.len() as u32 % self.count);
        let start = |index: u32| all.start + index * each + index.min(left_over);
        start(self.index)..start(self.index + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_are_even_and_cover_everything_once() {
        for (length, count) in (0..30).flat_map(|length| (1..40).map(move |count| (length, count))) {
            let shares: Vec<_> = (0..count).map(|index| Shard { index, count }.of(5..5 + length)).collect();
            assert!(shares.iter().cloned().flatten().eq(5..5 + length));
            assert!(
                shares.iter().all(|share| (length / count..=length.div_ceil(count)).contains(&(share.len() as u32)))
            );
        }
    }
}
