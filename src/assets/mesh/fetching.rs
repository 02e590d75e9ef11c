//! Fetching a mesh's triangles and attributes for a kernel, sixteen at a time.

use super::{Attribute, TriangleMesh};
use crate::base::simd::*;

impl TriangleMesh {
    /// The three vertex indices and the material slot of each lane's triangle.
    #[inline(always)]
    pub fn indices<S: Simd>(&self, triangles: U<S>) -> [U<S>; 4] {
        gather_columns(&self.geometry.triangles, triangles)
    }

    #[inline(always)]
    pub fn corners<S: Simd>(&self, indices: &[U<S>; 4]) -> [V3<S>; 3] {
        gather_corners(&self.geometry.positions, indices)
    }

    /// Starts to bring the sixteen triangles from `first` into the cache.
    #[inline(always)]
    pub fn prefetch_cluster(&self, first: u32) {
        (0..=LANES).step_by(4).for_each(|row| prefetch(&self.geometry.triangles, first as usize + row));
    }

    /// The corners of the sixteen triangles from `first`. Lanes past the end of a cluster hold other triangles.
    #[inline(always)]
    pub fn cluster_corners<S: Simd>(&self, simd: S, first: u32) -> [V3<S>; 3] {
        self.corners(&columns_from(simd, &self.geometry.triangles, first))
    }

    /// The same, in memory.
    #[inline(always)]
    pub fn stored_corners<S: Simd>(&self, simd: S, first: u32) -> [[Lanes<f32>; 3]; 3] {
        let [a, b, c] = self.cluster_corners(simd, first);
        [a.stored(), b.stored(), c.stored()]
    }
}

impl Attribute {
    /// The indices of its values, for triangles with these vertex `indices`.
    #[inline(always)]
    pub fn indices<S: Simd>(&self, triangles: U<S>, indices: &[U<S>; 4]) -> [U<S>; 4] {
        match &self.corners {
            Some(own) => gather_columns(own, triangles),
            None => *indices,
        }
    }

    /// Its values at the corners of triangles with these vertex `indices`.
    #[inline(always)]
    pub fn at_corners<S: Simd>(&self, triangles: U<S>, indices: &[U<S>; 4]) -> [V3<S>; 3] {
        gather_corners(&self.values, &self.indices(triangles, indices))
    }
}
