//! Light that changes only with height, such as a scene's background.

use serde::{Deserialize, Serialize};

use crate::base::simd::*;

/// A parabola in the direction's y, which stays a parabola when it is blurred.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gradient {
    level: [f32; 3],
    slope: [f32; 3],
    bend: [f32; 3],
}

impl Gradient {
    /// Through the light from straight up, from the horizon, and from straight down.
    pub fn through(up: [f32; 3], level: [f32; 3], down: [f32; 3]) -> Self {
        Self {
            level,
            slope: [0, 1, 2].map(|channel| (up[channel] - down[channel]) / 2.0),
            bend: [0, 1, 2].map(|channel| (up[channel] + down[channel]) / 2.0 - level[channel]),
        }
    }

    /// Of a blend between two sRGB colours.
    pub fn between(up: [f32; 3], down: [f32; 3]) -> Self {
        let level = [0, 1, 2].map(|channel| (up[channel] + down[channel]) / 2.0);
        Self::through(decoded(up), decoded(level), decoded(down))
    }

    pub(super) fn is_black(&self) -> bool {
        [self.level, self.slope, self.bend] == [[0.0; 3]; 3]
    }

    /// Round a unit direction with this `y`, in a lobe that runs from a line at a `spread` of 0 to a cosine at 1.
    #[inline(always)]
    pub(super) fn blurred<S: Simd>(&self, y: F<S>, spread: F<S>) -> V3<S> {
        // A cosine keeps 2/3 of the first Legendre polynomial, and 1/4 of the second.
        let mean = y * fma(spread, -1.0 / 3.0, 1.0);
        let mean_square = fma(fma(y, y, -1.0 / 3.0), fma(spread, -0.75, 1.0), 1.0 / 3.0);
        let sloped = V3::splat(y.simd, self.slope).mul_add(mean, V3::splat(y.simd, self.level));
        V3::splat(y.simd, self.bend).mul_add(mean_square, sloped).max(V3::zero(y.simd))
    }
}
