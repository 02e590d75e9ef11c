//! An irregular z-buffer: the visible points themselves are the samples that a light's view rasterizes over.

use std::ops::Range;

use crate::raster::{Grid, Pair, Samples, Setups, Target};
use crate::simd::*;

/// Points in a light's view, in the order of the picture.
#[derive(Default)]
pub(super) struct Points {
    x: Vec<f32>,
    y: Vec<f32>,
    /// The bits of x, y and depth, and the point's packet times sixteen plus its lane: all that sorting has to move.
    rows: Vec<[u32; 4]>,
}

impl Points {
    pub fn make_room(&mut self, count: usize) {
        let room = (count + 2 * LANES).max(self.x.len());
        self.x.resize(room, 0.0);
        self.y.resize(room, 0.0);
        self.rows.resize(room, [0; 4]);
    }

    /// Writes the chosen lanes from `at`, and returns their number.
    #[inline(always)]
    pub fn write<S: Simd>(&mut self, at: usize, point: V3<S>, owner: U<S>, chosen: Mask<S>) -> usize {
        let (x, y) = (point.x.compress(chosen), point.y.compress(chosen));
        x.store_slice(&mut self.x[at..at + LANES]);
        y.store_slice(&mut self.y[at..at + LANES]);
        let (xz, yw) = (
            x.to_bits().interleave(point.z.compress(chosen).to_bits()),
            y.to_bits().interleave(owner.compress(chosen)),
        );
        let ((a, b), (c, d)) = (xz.0.interleave(yw.0), xz.1.interleave(yw.1));
        let fours = self.rows[at..at + LANES].as_flattened_mut().as_chunks_mut::<LANES>().0;
        (fours[0], fours[1], fours[2], fours[3]) = (*a, *b, *c, *d);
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
                self.x.swap(at, end);
                self.y.swap(at, end);
                self.rows.swap(at, end);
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
    dark: Vec<u16>,
    /// Nothing behind this can darken the chunk. Infinite once all of it is dark.
    farthest: Vec<f32>,
    /// The chunks that the latest tests darkened, and in which lanes.
    found: Vec<(u32, u16)>,
    /// Each point's cell, while they are sorted.
    cells: Vec<u32>,
    /// Which point goes to each place, and once it has, the lane of the tile that it came from.
    order: Vec<Lanes<u32>>,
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
        self.order.resize(chunks.max(self.order.len()), Lanes::default());
        self.order[chunks - 1] = Lanes([0; LANES]);
        let (starts, order) = (&mut samples.starts[..], Lanes::flatten(&mut self.order));
        for (from, &cell) in self.cells[..count].iter().enumerate() {
            starts[cell as usize] -= 1;
            order[starts[cell as usize] as usize] = from as u32;
        }

        self.depth.resize(self.order.len(), Lanes::default());
        self.farthest.resize(chunks + LANES, 0.0);
        for (chunk, order) in self.order[..chunks].iter_mut().enumerate() {
            let [x, y, depth, owner] = gather_columns(&points.rows[range.clone()], order.load(simd));
            (samples.x[chunk], samples.y[chunk]) = (F::from_bits(x).into(), F::from_bits(y).into());
            (self.depth[chunk], self.farthest[chunk]) = (F::from_bits(depth).into(), F::from_bits(depth).reduce_min());
            *order = owner.into();
        }
        // The last chunk is filled up with copies of a real point, which do no harm.
        self.dark.clear();
        self.dark.resize(chunks, 0);
    }

    /// Marks the dark points in their own packets.
    #[inline(always)]
    pub fn report(&self, dark: &mut [u16]) {
        for (&lanes, owners) in self.dark.iter().zip(&self.order) {
            for lane in each_lane(lanes) {
                let owner = owners.0[lane] as usize;
                dark[owner / LANES] |= 1 << (owner % LANES);
            }
        }
    }

    /// Drops the pairs whose triangle lies behind all of the chunk that is still lit.
    #[inline(always)]
    fn drop_hidden<S: Simd>(&self, simd: S, setups: &Setups, pairs: &mut Queue) {
        let mut kept = 0;
        pairs.pad();
        for start in (0..pairs.len()).step_by(LANES) {
            let some = pairs.vector_at(simd, start);
            let farthest = F::from_bits(gather(bytemuck::cast_slice(&self.farthest), some >> Pair::CHUNK_SHIFT));
            let nearest = setups.nearest(some & ((1 << Pair::CHUNK_SHIFT) - 1));
            let keep = farthest.simd_lt(nearest) & mask(simd, first_lanes(pairs.len() - start));
            pairs.set_vector_at(kept, some.compress(keep));
            kept += bits(keep).count_ones() as usize;
        }
        pairs.truncate(kept);
    }
}

impl Target for Occlusion {
    #[inline(always)]
    fn open_chunks<S: Simd>(&self, simd: S, first: usize, nearest: f32) -> u16 {
        bits(F::from_slice(simd, &self.farthest[first..first + LANES]).simd_lt(nearest))
    }

    /// Whole chunks are tested, with no mask: a lane that lies outside the triangle's cells is a real point too.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, samples: &Samples, setups: &Setups, pairs: &mut Queue) {
        self.drop_hidden(simd, setups, pairs);
        // Results are applied afterwards, so that no test waits for an earlier one on the same chunk.
        self.found.resize(pairs.len().max(self.found.len()), (0, 0));
        let (depths, found, mut count) = (&self.depth[..], &mut self.found[..], 0);
        let (xs, ys) = (&samples.x[..depths.len()], &samples.y[..depths.len()]);
        for &pair in pairs.iter() {
            let (slot, chunk) = (Pair(pair).slot(), Pair(pair).chunk());
            let (covered, depth) = setups.cover(slot, xs[chunk].load(simd), ys[chunk].load(simd));
            let lanes = bits(covered & depth.simd_gt(depths[chunk].load(simd)));
            found[count] = (chunk as u32, lanes);
            count += usize::from(lanes != 0);
        }
        for &(chunk, lanes) in &found[..count] {
            let (dark, farthest) = (&mut self.dark[chunk as usize], &mut self.farthest[chunk as usize]);
            *dark |= lanes;
            *farthest = std::hint::select_unpredictable(*dark == u16::MAX, f32::INFINITY, *farthest);
        }
    }
}
