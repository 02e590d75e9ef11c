//! A sphere, cylinder or cone at a place, as the true shape.

use nalgebra::Matrix2;

use super::View;
use crate::assets::mesh::Solid;
use crate::base::simd::Affine;
use crate::scene::{Transform, Vector};

/// A point closer to a solid's surface than this many radii lies on it.
pub(super) const ON_THE_SURFACE: f64 = 1e-7;

/// Where the camera's rays start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EyeSide {
    Outside,
    Inside,
    /// The near plane cuts the solid, or the camera looks out through its back faces.
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedSolid {
    pub solid: Solid,
    pub centre: Vector,
    /// From the centre to one end.
    pub axis: Vector,
    /// How far it reaches from its axis, or a sphere from its centre.
    pub radius: f64,
    /// How far it reaches from its centre.
    pub bounding_radius: f64,
    pub unit_from_render: Transform,
    /// The same, for kernels.
    pub to_unit: Affine,
}

impl PlacedSolid {
    pub fn new(solid: Solid, render_from_unit: &Transform) -> Self {
        let products = render_from_unit.linear.tr_mul(&render_from_unit.linear);
        let (radius, bounding_radius) = if solid == Solid::Sphere {
            let [_, greatest] = render_from_unit.stretches();
            (greatest, greatest)
        } else {
            let across = larger_eigenvalue(&products.fixed_view::<2, 2>(0, 0).into());
            let shear = products.column(2).xy().norm();
            (across.sqrt(), (across + 2.0 * shear + products[(2, 2)]).sqrt())
        };
        let unit_from_render = render_from_unit.inverse();
        Self {
            solid,
            centre: render_from_unit.translation,
            axis: render_from_unit.linear.column(2).into(),
            radius,
            bounding_radius,
            unit_from_render,
            to_unit: Affine::new(&unit_from_render.matrix()),
        }
    }

    /// How far a point lies outside the solid, roughly, in radii. Negative inside.
    pub fn clearance(&self, point: &Vector) -> f64 {
        self.solid.clearance(&self.unit_from_render.point(point))
    }

    pub(super) fn eye_side(&self, view: &View) -> EyeSide {
        let clearance = self.clearance(&Vector::zeros());
        // A length in render space is at most this many radii, and a cone's clearance overstates by an eighth.
        let start_radius = 1.2 * view.ray_start_radius() * self.unit_from_render.linear.norm();
        let is_off_the_near_plane = || {
            let depth = self.centre.dot(&view.forward) - f64::from(view.depths[0]);
            depth.abs() > self.bounding_radius
        };
        if clearance < -start_radius {
            EyeSide::Inside
        } else if clearance > start_radius || (clearance > 0.0 && is_off_the_near_plane()) {
            EyeSide::Outside
        } else {
            EyeSide::Both
        }
    }
}

/// Of a symmetric matrix.
fn larger_eigenvalue(matrix: &Matrix2<f64>) -> f64 {
    matrix.trace() / 2.0 + ((matrix.m11 - matrix.m22) / 2.0).hypot(matrix.m12)
}
