//! The patch of a pattern that one pixel covers.

use crate::simd::*;

/// An ellipse in texture coordinates: u to the right and v up, each from 0 to 1 across one repeat.
#[derive(Clone, Copy)]
pub(crate) struct Footprint<S: Simd> {
    pub centre: [F<S>; 2],
    /// How u and v change from one side of the pixel to the other, in two directions at right angles on the screen.
    pub spans: [[F<S>; 2]; 2],
}

/// A footprint's own axes, in texels.
pub(super) struct Axes<S: Simd> {
    pub long: F<S>,
    pub short: F<S>,
    /// The unit direction of the long one, or zero for a circle.
    pub direction: [F<S>; 2],
}

impl<S: Simd> Footprint<S> {
    /// How far it reaches along u (0) or v (1), from end to end.
    #[inline(always)]
    pub fn extent(&self, axis: usize) -> F<S> {
        let (first, second) = (self.spans[0][axis], self.spans[1][axis]);
        fma(first, first, second * second).sqrt()
    }

    /// The eigenvalues and the first eigenvector of the ellipse's matrix, on a picture of this size (Heckbert 1989).
    #[inline(always)]
    pub(super) fn axes(&self, [width, height]: [f32; 2]) -> Axes<S> {
        let [[ax, ay], [bx, by]] = self.spans;
        let (ax, ay, bx, by) = (bounded(ax * width), bounded(ay * height), bounded(bx * width), bounded(by * height));
        let (xx, yy, xy) = (fma(ax, ax, bx * bx), fma(ay, ay, by * by), fma(ax, ay, bx * by));
        let excess = (xx - yy) * 0.5;
        let spread = fma(excess, excess, xy * xy).sqrt();
        let long = fma(xx + yy, 0.5, spread).sqrt();
        // The area gives the short axis without the cancellation that the second eigenvalue suffers.
        let short = fma(ax, by, -(ay * bx)).abs() / long.max(f32::MIN_POSITIVE);
        let (wide, larger) = (excess.simd_ge(0.0), spread + excess.abs());
        let (x, y) = (wide.select(larger, xy), wide.select(xy, larger));
        let to_unit = inverse_sqrt(fma(x, x, y * y));
        Axes { long, short, direction: [x * to_unit, y * to_unit] }
    }
}

/// A length in texels whose fourth power is finite. Anything else, NaN included, covers the whole picture anyway.
#[inline(always)]
fn bounded<S: Simd>(texels: F<S>) -> F<S> {
    const LONGEST: f32 = 1e8;
    texels.abs().simd_lt(LONGEST).select(texels, splat(texels.simd, LONGEST))
}
