//! Affine transforms, which may scale, shear and mirror.

use std::ops::Mul;

use nalgebra::{Matrix3, Matrix4};
use serde::{Deserialize, Serialize};

use super::{Bounds, Point, Vector};
use crate::assets::mesh::Solid;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Transform {
    pub linear: Matrix3<f64>,
    pub translation: Vector,
}

impl Default for Transform {
    fn default() -> Self {
        Self::moving(Vector::zeros())
    }
}

impl Transform {
    pub fn moving(translation: Vector) -> Self {
        Self { linear: Matrix3::identity(), translation }
    }

    /// The last row of `matrix` is taken to be 0, 0, 0, 1.
    pub fn of_matrix(matrix: &Matrix4<f64>) -> Self {
        Self { linear: matrix.fixed_view::<3, 3>(0, 0).into(), translation: matrix.fixed_view::<3, 1>(0, 3).into() }
    }

    pub fn matrix(&self) -> Matrix4<f64> {
        self.linear.to_homogeneous().append_translation(&self.translation)
    }

    pub fn rows(&self) -> [[f64; 4]; 4] {
        self.matrix().transpose().into()
    }

    /// It only turns and moves, but for as much rounding as data sets have.
    pub fn is_rigid(&self) -> bool {
        self.linear.is_orthogonal(2e-3) && !self.mirrors()
    }

    pub fn point(&self, point: &Vector) -> Vector {
        self.linear * point + self.translation
    }

    /// Of a transform that does not flatten.
    pub fn inverse(&self) -> Self {
        let linear = self.linear.try_inverse().unwrap_or_default();
        Self { linear, translation: -(linear * self.translation) }
    }

    /// The same, after a scale along the axes.
    pub fn prescaled(&self, factors: &Vector) -> Self {
        Self { linear: self.linear * Matrix3::from_diagonal(factors), ..*self }
    }

    pub fn mirrors(&self) -> bool {
        self.linear.determinant() < 0.0
    }

    /// It takes the axes to lines that are square to each other.
    fn is_unsheared(&self) -> bool {
        const SQUARE: f64 = 1e-12;
        let products = self.linear.tr_mul(&self.linear);
        let lengths = products.diagonal().map(f64::sqrt);
        [(0, 1), (1, 2), (2, 0)].into_iter().all(|(a, b)| products[(a, b)].abs() <= SQUARE * lengths[a] * lengths[b])
    }

    /// The least and the greatest factor by which it changes a length.
    pub fn stretches(&self) -> [f64; 2] {
        let lengths = || Vector::from_fn(|axis, _| self.linear.column(axis).norm());
        let factors = if self.is_unsheared() { lengths() } else { self.linear.singular_values_unordered() };
        [factors.min(), factors.max()]
    }

    /// It changes all lengths alike.
    pub fn is_even(&self) -> bool {
        let [least, greatest] = self.stretches();
        greatest - least <= 1e-9 * greatest
    }

    /// With a little thickness where it flattens, so that it has an inverse. `None` if it leaves only a point.
    pub fn thickened(&self) -> Option<Self> {
        const THINNEST: f64 = 1e-6;
        const SMALLEST: f64 = 1e-30;
        let [least, greatest] = self.stretches();
        // A scale along the axes loses no digits, however uneven it is.
        if least >= THINNEST * greatest || greatest < SMALLEST || (least >= SMALLEST && self.is_unsheared()) {
            return (greatest >= SMALLEST).then_some(*self);
        }
        let mut factors = self.linear.svd_unordered(true, true);
        factors.singular_values.apply(|factor| *factor = factor.max(THINNEST * greatest));
        Some(Self { linear: factors.recompose().ok()?, ..*self })
    }

    /// The box round a transformed box (Arvo 1990).
    pub fn bounds_of(&self, bounds: &Bounds) -> Bounds {
        Bounds::around(Point::from(self.point(&bounds.centre().coords)), self.linear.abs() * bounds.half_size())
    }

    /// The tightest box round a transformed unit solid.
    pub fn bounds_of_solid(&self, solid: Solid) -> Bounds {
        let on_axis = |z: f64| Point::from(self.translation + self.linear.column(2) * z);
        let disc =
            |z: f64| Bounds::around(on_axis(z), Vector::from_fn(|row, _| self.linear.row(row).transpose().xy().norm()));
        match solid {
            Solid::Sphere => Bounds::around(on_axis(0.0), Vector::from_fn(|row, _| self.linear.row(row).norm())),
            Solid::Cylinder => disc(-1.0).union(disc(1.0)),
            Solid::Cone => Bounds::of_point(on_axis(-1.0)).union(disc(1.0)),
        }
    }
}

/// `c_from_b * b_from_a` is `c_from_a`.
impl Mul for Transform {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self { linear: self.linear * first.linear, translation: self.point(&first.translation) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shear_by_one_stretches_by_the_golden_ratio() {
        let shear = Transform { linear: Matrix3::new(1., 1., 0., 0., 1., 0., 0., 0., 1.), translation: Vector::x() };
        let golden = 5f64.sqrt().midpoint(1.0);
        let [least, greatest] = shear.stretches();
        assert!((least - 1.0 / golden).abs() < 1e-12 && (greatest - golden).abs() < 1e-12);
        assert_eq!(shear.inverse() * shear, Transform::default());
    }

    #[test]
    fn what_flattens_gets_an_inverse_and_what_vanishes_does_not() {
        let flat = Transform::default().prescaled(&Vector::new(2.0, 0.0, 1.0));
        let thick = flat.thickened().unwrap();
        assert!((thick.linear - flat.linear).amax() < 1e-5);
        assert!(((thick.inverse() * thick).linear - Matrix3::identity()).amax() < 1e-9);
        assert_eq!(flat.prescaled(&Vector::zeros()).thickened(), None);
    }
}
