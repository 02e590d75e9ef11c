//! Making one vertex of the corners that lie at one place, which lets their faces be smoothed together.

use rayon::prelude::*;

use crate::mesh::Row;

/// The bits of each corner's position, and the corner's number.
#[derive(Default)]
pub(super) struct Soup(Vec<([u32; 3], u32)>);

impl Soup {
    pub fn of(positions: &[Row]) -> Self {
        let mut soup = Self(Vec::with_capacity(positions.len()));
        positions.iter().for_each(|&[x, y, z, _]| soup.push([x, y, z]));
        soup
    }

    pub fn push(&mut self, position: [f32; 3]) {
        // Adding zero makes −0 the same as 0.
        self.0.push((position.map(|coordinate| (coordinate + 0.0).to_bits()), self.0.len() as u32));
    }

    /// Hands each place to `add` once, and gives the number of each corner's place.
    pub fn weld(mut self, mut add: impl FnMut([f32; 3])) -> Vec<u32> {
        let mut vertices = vec![0; self.0.len()];
        self.0.par_sort_unstable_by_key(|&(bits, _)| bits);
        for (vertex, corners) in (0..).zip(self.0.chunk_by(|a, b| a.0 == b.0)) {
            add(corners[0].0.map(f32::from_bits));
            corners.iter().for_each(|&(_, corner)| vertices[corner as usize] = vertex);
        }
        vertices
    }
}
