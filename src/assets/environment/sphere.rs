//! The equirectangular projection, with +x in the middle of the picture and +y at its top.

use std::f32::consts::{PI, TAU};

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use crate::base::sampling::circle;
use crate::base::simd::*;

/// Where a direction of any length lies, as shares of the width and the height from the top left.
#[inline(always)]
pub(super) fn place_of<S: Simd>(direction: V3<S>) -> [F<S>; 2] {
    let V3 { x, y, z } = direction;
    [fma(angle(z, x), 1.0 / TAU, 0.5), angle(fma(x, x, z * z).sqrt(), y) * (1.0 / PI)]
}

/// The unit direction at a share of the width, whose y is `height`.
#[inline(always)]
pub(super) fn direction_at<S: Simd>(across: F<S>, height: F<S>) -> V3<S> {
    let (cosine, sine) = circle(across);
    let radius = -fma(-height, height, 1.0).max(0.0).sqrt();
    V3::new(cosine * radius, height, sine * radius)
}

/// The texels of a picture, as places on the sphere.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Grid {
    pub width: usize,
    pub height: usize,
}

impl Grid {
    /// Twice as wide as it is high.
    pub const fn of_width(width: usize) -> Self {
        Self { width, height: width / 2 }
    }

    /// Fewer are not worth waking another thread for.
    pub fn rows_per_task(&self) -> usize {
        16_384usize.div_ceil(self.width)
    }

    /// The angle from straight up, so many rows from the top.
    pub fn polar_angle(&self, rows: f32) -> f32 {
        rows * PI / self.height as f32
    }

    /// Of a texel's middle.
    pub fn direction(&self, column: usize, row: usize) -> Vector3<f32> {
        let (sine, cosine) = ((column as f32 + 0.5) * TAU / self.width as f32).sin_cos();
        let (radius, height) = self.polar_angle(row as f32 + 0.5).sin_cos();
        Vector3::new(-cosine * radius, height, -sine * radius)
    }

    /// Of each texel of a row.
    pub fn solid_angle(&self, row: usize) -> f32 {
        2.0 * self.polar_angle(row as f32 + 0.5).sin() * self.polar_angle(0.5).sin() * TAU / self.width as f32
    }
}

/// Of linear light with the primaries of Rec. 709.
pub(crate) fn luminance([red, green, blue]: [f32; 3]) -> f32 {
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}
