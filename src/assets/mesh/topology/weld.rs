//! Making one vertex of the corners that lie at one place, which lets their faces be smoothed together.

use rayon::prelude::*;

use crate::assets::mesh::Row;

/// The bits of each corner's position, and the corner's number.
#[derive(Default)]
pub(crate) struct Soup(Vec<([u32; 3], u32)>);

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
    pub fn weld(self, mut add: impl FnMut([f32; 3])) -> Vec<u32> {
        number_places(self.0, |bits| add(bits.map(f32::from_bits)))
    }
}

/// Likewise for places of any kind, each with its corner's number.
pub(crate) fn number_places<P: Copy + Ord + Send>(mut corners: Vec<(P, u32)>, mut add: impl FnMut(P)) -> Vec<u32> {
    let mut vertices = vec![0; corners.len()];
    corners.par_sort_unstable_by_key(|&(place, _)| place);
    for (vertex, corners) in (0..).zip(corners.chunk_by(|a, b| a.0 == b.0)) {
        add(corners[0].0);
        corners.iter().for_each(|&(_, corner)| vertices[corner as usize] = vertex);
    }
    vertices
}
