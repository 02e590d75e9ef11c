//! Axis-aligned boxes in the world.

use super::{Point, Vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The box that extends `reach` to either side of `centre`.
    pub fn around(centre: Point, reach: Vector) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    pub fn of_points(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    pub fn centre(&self) -> Point {
        nalgebra::center(&self.min, &self.max)
    }

    pub fn reach(&self) -> Vector {
        (self.max - self.min) / 2.0
    }
}
