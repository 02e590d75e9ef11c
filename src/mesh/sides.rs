//! Which triangles meet along each edge.

use super::Corners;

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
    starts: Vec<u32>,
    sides: Vec<Side>,
}

impl Sides {
    pub fn new(vertices: usize, triangles: &[Corners]) -> Self {
        let proper = || (0..).zip(triangles).filter(|(_, triangle)| Self::has_sides(triangle));
        let ends = |&[a, b, c, _]: &Corners| [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)]);

        // Sort by counting.
        let mut starts = vec![0; vertices + 1];
        proper().flat_map(|(_, triangle)| ends(triangle)).for_each(|[low, _]| starts[low as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut sides = vec![Side::default(); total as usize];
        for (number, triangle) in proper() {
            for (corner, [low, end]) in (0..).zip(ends(triangle)) {
                starts[low as usize] -= 1;
                sides[starts[low as usize] as usize] = Side { end, start: 4 * number + corner };
            }
        }
        for span in starts.windows(2) {
            sides[span[0] as usize..span[1] as usize].sort_unstable_by_key(|side| (side.end, side.start));
        }
        Self { starts, sides }
    }

    pub fn has_sides(&[a, b, c, _]: &Corners) -> bool {
        a != b && b != c && c != a
    }

    /// For each edge that leads from a vertex to a higher one, its sides.
    pub fn edges_from(&self, vertex: usize) -> impl Iterator<Item = &[Side]> {
        self.sides[self.starts[vertex] as usize..self.starts[vertex + 1] as usize].chunk_by(|a, b| a.end == b.end)
    }
}
