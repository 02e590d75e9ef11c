//! Laying surfaces over each other.

use crate::base::film::Radiance;
use crate::base::simd::*;

/// What shows of a pixel with less than this share is not looked for.
const FAINTEST: f32 = 1.0 / 1024.0;

/// What one surface would write into its pixels.
pub(super) struct Fragment<S: Simd> {
    pub lanes: u16,
    /// The lanes that let the pixel behind them show.
    pub blended: u16,
    pub colour: V3<S>,
    pub alpha: F<S>,
}

/// OpenGL's usual blending, in all four channels, taken from front to back.
pub(super) struct Stack<S: Simd> {
    colour: V3<S>,
    alpha: F<S>,
    /// The share that is left for what lies behind.
    rest: F<S>,
}

impl<S: Simd> Stack<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { colour: V3::zero(simd), alpha: splat(simd, 0.0), rest: splat(simd, 1.0) }
    }

    /// Returns the lanes that go on.
    #[inline(always)]
    pub fn add(&mut self, fragment: &Fragment<S>) -> u16 {
        let simd = self.rest.simd;
        let is_met = mask(simd, fragment.lanes);
        let share = mask(simd, fragment.blended).select(self.rest * fragment.alpha, self.rest);
        self.colour = fragment.colour.mul_add(share, self.colour).or(is_met, self.colour);
        self.alpha = is_met.select(fma(fragment.alpha, share, self.alpha), self.alpha);
        self.rest = is_met.select(self.rest - share, self.rest);
        fragment.lanes & bits(self.rest.simd_gt(FAINTEST))
    }

    #[inline(always)]
    pub fn over(&self, background: Radiance<S>) -> Radiance<S> {
        let alpha = fma(-background.clear + 1.0, self.rest, self.alpha);
        Radiance { light: background.light.mul_add(self.rest, self.colour), clear: -alpha + 1.0 }
    }
}
