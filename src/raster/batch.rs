//! Projecting sixteen triangles.

use super::projection::Clip;
use super::{Footprint, Projection};
use crate::simd::*;

/// Which triangles are drawn, by the sign of the determinant of their corners in clip space.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Winding {
    Either,
    Positive,
    Negative,
}

impl Winding {
    #[inline(always)]
    pub(super) fn admits<S: Simd>(self, determinant: F<S>) -> Mask<S> {
        match self {
            Self::Either => determinant.abs().simd_gt(0.0),
            Self::Positive => determinant.simd_gt(0.0),
            Self::Negative => determinant.simd_lt(0.0),
        }
    }
}

/// Sixteen triangles in clip space.
pub(crate) struct Batch<S: Simd> {
    pub(super) triangles: U<S>,
    pub(super) corners: [Clip<S>; 3],
    pub(super) winding: Winding,
    /// Those that turn the wrong way are not ahead.
    pub footprint: Footprint<S>,
    /// The depth of some point near each, or 0.
    pub(super) reference: F<S>,
}

impl<S: Simd> Batch<S> {
    #[inline(always)]
    pub fn new(triangles: U<S>, [a, b, c]: &[[Lanes<f32>; 3]; 3], projection: &Projection, winding: Winding) -> Self {
        let simd = triangles.simd;
        let (a, b) = (projection.point(V3::load(simd, a)), projection.point(V3::load(simd, b)));
        let c = projection.point(V3::load(simd, c));
        let (p, q, r) = (a.divided(), b.divided(), c.divided());
        let (low, high) = (p.min(q).min(r), p.max(q).max(r));
        let whole = a.w.min(b.w).min(c.w).simd_gt(0.0);
        let mut footprint =
            Footprint { left: low.x, right: high.x, top: low.y, bottom: high.y, nearest: high.depth, ahead: whole };
        let mut reference = low.depth;
        if winding != Winding::Either {
            footprint.ahead &= winding.admits(fma(q.x - p.x, r.y - p.y, (q.y - p.y) * (p.x - r.x)));
        }
        if !whole.all_true() {
            // A triangle that crosses the viewer's plane has no corners to bound it by.
            let loose = Footprint::of_range(a.min(b).min(c), a.max(b).max(c));
            footprint = Footprint {
                left: whole.select(footprint.left, loose.left),
                right: whole.select(footprint.right, loose.right),
                top: whole.select(footprint.top, loose.top),
                bottom: whole.select(footprint.bottom, loose.bottom),
                nearest: whole.select(footprint.nearest, loose.nearest),
                ahead: footprint.ahead | (loose.ahead & !whole),
            };
            reference = whole.select(reference, splat(simd, 0.0));
        }
        Self { triangles, corners: [a, b, c], winding, footprint, reference }
    }
}
