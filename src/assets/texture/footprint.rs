//! The patch of a pattern that one pixel covers.

use crate::base::simd::*;

/// An ellipse in texture coordinates: u to the right and v up, each from 0 to 1 across one repeat.
#[derive(Clone, Copy)]
pub(crate) struct Footprint<S: Simd> {
    pub centre: [F<S>; 2],
    /// The ellipse's matrix (Heckbert 1989): the squares of its extents along u and v, and the mixed term.
    pub squares: [F<S>; 2],
    pub mixed: F<S>,
}

/// A footprint's own axes, in texels.
pub(super) struct Axes<S: Simd> {
    pub long_squared: F<S>,
    /// Rounding swamps it once it is a thousandth of the long one.
    pub short_squared: F<S>,
    /// The unit direction of the long one, or zero for a circle.
    pub direction: [F<S>; 2],
}

impl<S: Simd> Footprint<S> {
    /// How far it reaches along u (0) or v (1), from end to end.
    #[inline(always)]
    pub fn extent(&self, axis: usize) -> F<S> {
        self.squares[axis].sqrt()
    }

    /// The eigenvalues and the first eigenvector of its matrix, on a picture of this size.
    #[inline(always)]
    pub(super) fn axes(&self, [width, height]: [f32; 2]) -> Axes<S> {
        let xx = bounded(self.squares[0] * (width * width));
        let yy = bounded(self.squares[1] * (height * height));
        let xy = bounded(self.mixed * (width * height));

        // The eigenvalues lie on either side of their mean.
        let excess = (xx - yy) * 0.5;
        let spread = rough_sqrt(fma(excess, excess, xy * xy));

        // Of the eigenvector's two forms, take the one in which nothing cancels.
        let is_wide = excess.simd_ge(0.0);
        let larger = spread + excess.abs();
        let to_unit = rough_inverse_sqrt(fma(larger, larger, xy * xy));
        Axes {
            long_squared: fma(xx + yy, 0.5, spread),
            short_squared: fma(xx + yy, 0.5, -spread),
            direction: [is_wide.select(larger, xy) * to_unit, is_wide.select(xy, larger) * to_unit],
        }
    }
}

/// An area in texels whose square is finite. Anything else, NaN included, covers the whole picture anyway.
#[inline(always)]
fn bounded<S: Simd>(texels: F<S>) -> F<S> {
    const LARGEST: f32 = 1e16;
    texels.abs().simd_lt(LARGEST).select(texels, splat(texels.simd, LARGEST))
}
