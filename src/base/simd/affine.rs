//! Affine transforms of sixteen points, directions or normals.

use nalgebra::{Matrix3x4, Matrix4};

use super::{Simd, V3};

/// The top three rows of an affine matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Affine(pub [[f32; 4]; 3]);

impl Affine {
    pub fn new(matrix: &Matrix4<f64>) -> Self {
        Self(std::array::from_fn(|row| std::array::from_fn(|column| matrix[(row, column)] as f32)))
    }

    #[inline(always)]
    pub fn matrix(&self) -> Matrix3x4<f32> {
        Matrix3x4::from_fn(|row, column| self.0[row][column])
    }

    #[inline(always)]
    pub fn translation(&self) -> [f32; 3] {
        [self.0[0][3], self.0[1][3], self.0[2][3]]
    }

    #[inline(always)]
    pub fn point<S: Simd>(&self, p: V3<S>) -> V3<S> {
        V3::new(p.point_by_row(&self.0[0]), p.point_by_row(&self.0[1]), p.point_by_row(&self.0[2]))
    }

    #[inline(always)]
    pub fn direction<S: Simd>(&self, d: V3<S>) -> V3<S> {
        V3::new(d.direction_by_row(&self.0[0]), d.direction_by_row(&self.0[1]), d.direction_by_row(&self.0[2]))
    }

    /// Multiplies by the transpose, which takes a normal the opposite way to a point.
    #[inline(always)]
    pub fn normal_back<S: Simd>(&self, n: V3<S>) -> V3<S> {
        let [x, y, z] = &self.0;
        V3::new(
            n.direction_by_row(&[x[0], y[0], z[0], 0.0]),
            n.direction_by_row(&[x[1], y[1], z[1], 0.0]),
            n.direction_by_row(&[x[2], y[2], z[2], 0.0]),
        )
    }
}
