//! Axis-aligned boxes in `f32`.

use serde::{Deserialize, Serialize};

use crate::assets::mesh::Row;

/// Four lanes wide, like a row of a mesh, so that growing it is two instructions. The fourth means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Aabb {
    pub min: Row,
    pub max: Row,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: [f32::INFINITY; 4], max: [f32::NEG_INFINITY; 4] };

    #[inline(always)]
    pub fn of_point(point: Row) -> Self {
        Self { min: point, max: point }
    }

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        for axis in 0..4 {
            // Unlike `f32::min`, these need not care for NaN.
            self.min[axis] = if other.min[axis] < self.min[axis] { other.min[axis] } else { self.min[axis] };
            self.max[axis] = if other.max[axis] > self.max[axis] { other.max[axis] } else { self.max[axis] };
        }
        self
    }

    #[inline(always)]
    pub fn centre(&self) -> Row {
        std::array::from_fn(|axis| 0.5 * (self.min[axis] + self.max[axis]))
    }

    /// Half the size along each axis, with room for the rounding of the centre and of what is done with it.
    #[inline(always)]
    pub fn half_size(&self) -> Row {
        const PADDING: f32 = 4.0 * f32::EPSILON;
        std::array::from_fn(|axis| {
            let (min, max) = (self.min[axis], self.max[axis]);
            0.5 * (max - min) + PADDING * (min.abs() + max.abs())
        })
    }

    /// Half the area of its surface.
    #[inline(always)]
    pub fn half_area(&self) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(self.max[axis] - self.min[axis]));
        x * y + y * z + z * x
    }

    #[inline(always)]
    pub fn longest_side(&self) -> f32 {
        (self.max[0] - self.min[0]).max(self.max[1] - self.min[1]).max(self.max[2] - self.min[2])
    }
}
