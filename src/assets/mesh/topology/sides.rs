//! Which triangles meet along each edge.

use std::ops::Range;

use rayon::prelude::*;

use super::buckets::Buckets;
use crate::assets::mesh::{Corners, PARALLEL_GRAIN};

/// Each share reads all the triangles, so many would gain nothing.
const MOST_SHARES: usize = 8;

/// An edge, as one triangle has it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Side {
    /// The higher of its two vertices.
    end: u32,
    /// Four times the triangle's number, plus the corner that it starts from.
    start: u32,
}

impl Side {
    pub fn triangle(self) -> usize {
        self.start as usize / 4
    }

    /// The corner that it starts from.
    pub fn corner(self) -> usize {
        self.start as usize % 4
    }

    /// Whether two sides of one edge run the same way.
    pub fn runs_like(self, other: Self, triangles: &[Corners]) -> bool {
        triangles[self.triangle()][self.corner()] == triangles[other.triangle()][other.corner()]
    }
}

/// The sides of all triangles that have three different vertices, by the lower of their own two.
pub(crate) struct Sides {
    /// Each is one thread's.
    shares: Vec<Buckets<Side>>,
    vertices_per_share: usize,
}

impl Sides {
    pub fn new(vertices: usize, triangles: &[Corners]) -> Self {
        let each = vertices.div_ceil(rayon::current_num_threads().min(MOST_SHARES)).max(PARALLEL_GRAIN);
        let share = |index: usize| share_of((index * each) as u32..vertices.min((index + 1) * each) as u32, triangles);
        Self { shares: (0..vertices.div_ceil(each)).into_par_iter().map(share).collect(), vertices_per_share: each }
    }

    pub fn has_sides(&[a, b, c, _]: &Corners) -> bool {
        a != b && b != c && c != a
    }

    /// For each edge that leads from a vertex to a higher one, its sides.
    pub fn edges_from(&self, vertex: usize) -> impl Iterator<Item = &[Side]> {
        let share = &self.shares[vertex / self.vertices_per_share];
        share.at(vertex % self.vertices_per_share).chunk_by(|a, b| a.end == b.end)
    }
}

/// The sides whose lower vertex is one of these, in the order of their higher ones.
fn share_of(vertices: Range<u32>, triangles: &[Corners]) -> Buckets<Side> {
    let mut counts = vec![0; vertices.len() + 1];
    each_side(&vertices, triangles, |vertex, _| counts[vertex] += 1);
    let mut sides = Buckets::with_room(counts);
    each_side(&vertices, triangles, |vertex, side| sides.put(vertex, side));
    sides.sort_each_by_key(|side| u64::from(side.end) << 32 | u64::from(side.start));
    sides
}

/// Visits those sides, each with the place of its lower vertex among `vertices`.
#[inline(always)]
fn each_side(vertices: &Range<u32>, triangles: &[Corners], mut visit: impl FnMut(usize, Side)) {
    for (number, triangle) in (0..).zip(triangles).filter(|(_, triangle)| Sides::has_sides(triangle)) {
        for corner in 0..3 {
            let (from, to) = (triangle[corner], triangle[(corner + 1) % 3]);
            if vertices.contains(&from.min(to)) {
                let side = Side { end: from.max(to), start: 4 * number + corner as u32 };
                visit((from.min(to) - vertices.start) as usize, side);
            }
        }
    }
}
