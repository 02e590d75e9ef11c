//! Which triangles meet at each vertex.

use super::buckets::Buckets;
use crate::assets::mesh::Corners;

/// The corners at each vertex. A corner's number is four times its triangle's, plus 0, 1 or 2.
pub(crate) struct Incidence(Buckets<u32>);

impl Incidence {
    pub fn new(vertices: usize, triangles: &[Corners]) -> Self {
        let mut counts = vec![0; vertices + 1];
        for triangle in triangles {
            triangle[..3].iter().for_each(|&vertex| counts[vertex as usize] += 1);
        }
        let mut corners = Buckets::with_room(counts);
        for (number, triangle) in triangles.iter().enumerate() {
            for (corner, &vertex) in triangle[..3].iter().enumerate() {
                corners.put(vertex as usize, (4 * number + corner) as u32);
            }
        }
        Self(corners)
    }

    #[inline]
    pub fn at(&self, vertex: usize) -> &[u32] {
        self.0.at(vertex)
    }
}
