//! An irregular z-buffer: the visible points themselves are the samples that a light's view rasterizes over.

use std::ops::Range;

use crate::raster::{Grid, Pair, Samples, Setups, Target};
use crate::simd::*;

/// Points in a light's view, in the order of the picture.
#[derive(Default)]
pub(super) struct Points {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub depth: Vec<f32>,
    /// Each one's packet times sixteen, plus its lane.
    pub owner: Vec<u32>,
}

impl Points {
    pub fn make_room(&mut self, count: usize) {
        let room = (count + 2 * LANES).max(self.x.len());
        [&mut self.x, &mut self.y, &mut self.depth].into_iter().for_each(|values| values.resize(room, 0.0));
        self.owner.resize(room, 0);
    }

    /// Writes the chosen lanes from `at`, and returns their number.
    #[inline(always)]
    pub fn write<S: Simd>(&mut self, at: usize, point: V3<S>, owner: U<S>, chosen: Mask<S>) -> usize {
        point.x.compress(chosen).store_slice(&mut self.x[at..at + LANES]);
        point.y.compress(chosen).store_slice(&mut self.y[at..at + LANES]);
        point.z.compress(chosen).store_slice(&mut self.depth[at..at + LANES]);
        owner.compress(chosen).store_slice(&mut self.owner[at..at + LANES]);
        bits(chosen).count_ones() as usize
    }

    #[inline(always)]
    pub fn position<S: Simd>(&self, simd: S, at: usize) -> (F<S>, F<S>) {
        (F::from_slice(simd, &self.x[at..at + LANES]), F::from_slice(simd, &self.y[at..at + LANES]))
    }

    /// Puts first the points that lie below `middle` on an axis, and returns where the others start.
    pub fn partition(&mut self, range: Range<usize>, axis: usize, middle: f32) -> usize {
        let mut end = range.start;
        for at in range {
            if [&self.x, &self.y][axis][at] < middle {
                [&mut self.x, &mut self.y, &mut self.depth].into_iter().for_each(|values| values.swap(at, end));
                self.owner.swap(at, end);
                end += 1;
            }
        }
        end
    }
}

/// What is known of each chunk of sorted points.
#[derive(Default)]
pub(super) struct Occlusion {
    depth: Vec<Lanes<f32>>,
    owner: Vec<Lanes<u32>>,
    dark: Vec<u16>,
    /// Nothing behind this can darken the chunk. Infinite once all of it is dark.
    farthest: Vec<f32>,
    /// Each point's cell, while they are sorted.
    cells: Vec<u32>,
}

impl Occlusion {
    /// Counts the points in each cell of a grid. Returns how many others an average point shares its cell with.
    #[inline(always)]
    pub fn count<S: Simd>(
        &mut self,
        simd: S,
        points: &Points,
        range: Range<usize>,
        grid: Grid,
        samples: &mut Samples,
    ) -> usize {
        samples.set_scattered(grid, range.len());
        self.cells.resize(self.cells.len().max(range.len() + LANES), 0);
        for (at, cells) in range.clone().step_by(LANES).zip(self.cells.chunks_exact_mut(LANES)) {
            let (x, y) = points.position(simd, at);
            (grid.cell(1, y) * grid.columns + grid.cell(0, x)).store_slice(cells);
        }
        let counts = &mut samples.starts[..];
        for &cell in &self.cells[..range.len()] {
            counts[cell as usize] += 1;
        }
        (counts.iter().map(|&count| u64::from(count) * u64::from(count)).sum::<u64>() / range.len() as u64) as usize
    }

    /// Sorts the counted points by cell.
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, points: &Points, range: Range<usize>, samples: &mut Samples) {
        let (count, chunks) = (range.len(), range.len().div_ceil(LANES));
        let mut end = 0;
        for start in &mut samples.starts {
            end += *start;
            *start = end;
        }
        self.depth.resize(chunks.max(self.depth.len()), Lanes::default());
        self.owner.resize(self.depth.len(), Lanes::default());
        self.depth[chunks - 1] = Lanes([f32::MAX; LANES]);

        let (xs, ys) = (&mut Lanes::flatten(&mut samples.x)[..count], &mut Lanes::flatten(&mut samples.y)[..count]);
        let (depths, owners) =
            (&mut Lanes::flatten(&mut self.depth)[..count], &mut Lanes::flatten(&mut self.owner)[..count]);
        let (from_x, from_y) = (&points.x[range.start..][..count], &points.y[range.start..][..count]);
        let (from_depth, from_owner) = (&points.depth[range.start..][..count], &points.owner[range.start..][..count]);
        let starts = &mut samples.starts[..];
        for (from, &cell) in self.cells[..count].iter().enumerate() {
            starts[cell as usize] -= 1;
            let to = starts[cell as usize] as usize;
            (xs[to], ys[to], depths[to], owners[to]) = (from_x[from], from_y[from], from_depth[from], from_owner[from]);
        }

        self.dark.clear();
        self.dark.resize(chunks, 0);
        self.dark[chunks - 1] = !first_lanes(count - (chunks - 1) * LANES);
        self.farthest.resize(chunks + LANES, 0.0);
        for (farthest, depths) in self.farthest.iter_mut().zip(&self.depth[..chunks]) {
            *farthest = depths.load(simd).reduce_min();
        }
    }

    /// Marks the `count` sorted points that are dark in their own packets.
    #[inline(always)]
    pub fn report(&self, count: usize, dark: &mut [u16]) {
        for (chunk, (&lanes, owners)) in self.dark.iter().zip(&self.owner).enumerate() {
            for lane in each_lane(lanes & first_lanes(count - chunk * LANES)) {
                let owner = owners.0[lane] as usize;
                dark[owner / LANES] |= 1 << (owner % LANES);
            }
        }
    }
}

impl Target for Occlusion {
    #[inline(always)]
    fn may_change<S: Simd>(&self, simd: S, chunks: Range<usize>, nearest: f32) -> bool {
        let mut first = chunks.start;
        loop {
            let behind = F::from_slice(simd, &self.farthest[first..first + LANES]).simd_lt(nearest);
            let found = bits(behind) & first_lanes(chunks.end - first) != 0;
            first += LANES;
            if found || first >= chunks.end {
                return found;
            }
        }
    }

    /// Whole chunks are tested, with no mask: a lane that lies outside the triangle's cells is a real point too.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, samples: &Samples, setups: &Setups, pairs: &mut [u32]) {
        let (depths, dark, farthest) = (&self.depth[..], &mut self.dark[..], &mut self.farthest[..]);
        let mut kept = 0;
        for at in 0..pairs.len() {
            let pair = Pair(pairs[at]);
            pairs[kept] = pair.0;
            kept += usize::from(farthest[pair.chunk()] < setups.nearest(pair.slot()));
        }
        for &pair in &pairs[..kept] {
            let (slot, chunk) = (Pair(pair).slot(), Pair(pair).chunk());
            let (x, y) = samples.points(simd, chunk);
            let (covered, depth) = setups.cover(slot, x, y);
            dark[chunk] |= bits(covered & depth.simd_gt(depths[chunk].load(simd)));
            farthest[chunk] = std::hint::select_unpredictable(dark[chunk] == u16::MAX, f32::INFINITY, farthest[chunk]);
        }
    }
}
