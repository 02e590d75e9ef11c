//! How a pattern lies on a shape that has no texture coordinates of its own.

use super::View;
use crate::base::simd::Affine;
use crate::scene::{Object, Shape};

/// The side of one repeat on a plane, in the world's units.
const PLANE_REPEAT: f64 = 8.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UvMapping {
    /// u and v are x and y.
    Planar,
    /// Longitude and latitude about y.
    Spherical,
    /// Once round y, with a square on each end.
    Cylindrical,
}

#[derive(Clone, Copy)]
pub(crate) struct UvFrame {
    pub mapping: UvMapping,
    /// To the unit shape, turned so that its pattern's top is at +y and its middle faces +z.
    pub from_render: Affine,
    /// Is added to planar coordinates. It stays in `f64`, so that a plane's pattern is precise far from its point.
    pub origin: [f64; 2],
}

impl UvFrame {
    /// `None` for a triangle or a mesh.
    pub(super) fn new(object: &Object, view: &View) -> Option<Box<Self>> {
        let unit_from_render = view.place(&object.world_from_unit()).inverse();
        let [x, y, z] = Affine::new(&unit_from_render.matrix()).0;
        let reversed = |row: [f32; 4]| row.map(|value| -value);
        let curved = |mapping: UvMapping, rows| Self { mapping, from_render: Affine(rows), origin: [0.0; 2] };
        let planar = |repeat: f64, shift: f64| Self {
            mapping: UvMapping::Planar,
            from_render: Affine::new(&(unit_from_render.linear / repeat).to_homogeneous()),
            origin: [0, 1].map(|axis| unit_from_render.translation[axis] / repeat + shift),
        };
        Some(Box::new(match object.shape {
            Shape::Plane { .. } => planar(PLANE_REPEAT, 0.0),
            Shape::Square { .. } => planar(2.0, 0.5),
            Shape::Sphere { .. } => curved(UvMapping::Spherical, [x, y, z]),
            Shape::Cylinder { .. } => curved(UvMapping::Cylindrical, [x, z, reversed(y)]),
            Shape::Cone { .. } => curved(UvMapping::Cylindrical, [x, reversed(z), y]),
            Shape::Triangle(_) | Shape::Model { .. } => return None,
        }))
    }
}
