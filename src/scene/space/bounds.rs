//! Axis-aligned boxes in the world.

use serde::{Deserialize, Serialize};

use super::{Point, Vector};
use crate::assets::mesh::{Aabb, vector_of};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// It holds nothing, and leaves a union unchanged.
    pub const EMPTY: Self = Self {
        min: Point::new(f64::INFINITY, f64::INFINITY, f64::INFINITY),
        max: Point::new(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    pub fn around(centre: Point, half_size: Vector) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    pub fn of_point(point: Point) -> Self {
        Self { min: point, max: point }
    }

    pub fn of_points(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        points.into_iter().map(Self::of_point).reduce(Self::union)
    }

    pub fn of_aabb(aabb: &Aabb) -> Self {
        Self { min: vector_of(aabb.min).into(), max: vector_of(aabb.max).into() }
    }

    /// 0 inside.
    pub fn distance_to(&self, point: &Point) -> f64 {
        (self.min - point).sup(&(point - self.max)).sup(&Vector::zeros()).norm()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    pub fn centre(&self) -> Point {
        nalgebra::center(&self.min, &self.max)
    }

    pub fn half_size(&self) -> Vector {
        (self.max - self.min) / 2.0
    }

    /// Of the ball round it.
    pub fn radius(&self) -> f64 {
        self.half_size().norm()
    }

    /// The same, or `for_a_point` if it has no size.
    pub fn radius_or(&self, for_a_point: f64) -> f64 {
        Some(self.radius()).filter(|&radius| radius > 0.0).unwrap_or(for_a_point)
    }
}
