//! Which triangles meet at each vertex.

use crate::mesh::Corners;

/// The corners at each vertex. A corner's number is four times its triangle's, plus 0, 1 or 2.
pub(crate) struct Incidence {
    starts: Vec<u32>,
    corners: Vec<u32>,
}

impl Incidence {
    pub fn new(vertices: usize, triangles: &[Corners]) -> Self {
        let mut starts = vec![0; vertices + 1];
        for triangle in triangles {
            triangle[..3].iter().for_each(|&vertex| starts[vertex as usize] += 1);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut corners = vec![0; total as usize];
        for (number, triangle) in triangles.iter().enumerate() {
            for (corner, &vertex) in triangle[..3].iter().enumerate() {
                starts[vertex as usize] -= 1;
                corners[starts[vertex as usize] as usize] = (4 * number + corner) as u32;
            }
        }
        Self { starts, corners }
    }

    pub fn at(&self, vertex: usize) -> &[u32] {
        &self.corners[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}
