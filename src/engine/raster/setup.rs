//! Triangles as four planes over the samples: three edges, and depth.
//!
//! With corners (x, y, w) in clip space, an edge's plane is the cross product of its ends, and its value at a sample
//! is Möller–Trumbore's triple product for that sample's ray. This holds behind the viewer too, hence no clipping
//! (Olano and Greer 1997).

use super::projection::Clip;
use super::{Batch, MeshView};
use crate::base::simd::*;

/// Edge planes are right to 1.5 ulp and take two roundings to evaluate. Widening by more than that leaves no cracks.
pub(super) const EDGE_SLACK: f32 = 4.0 * f32::EPSILON;

/// Sixteen triangles' planes, as they are before any widening.
pub(crate) struct Planes<S: Simd> {
    /// Each is opposite the corner of its index, and positive inside.
    pub edges: [V3<S>; 3],
    pub depth: V3<S>,
    /// Of the corners' matrix.
    pub determinant: F<S>,
    /// The most that a corner's depth differs from the level that it is measured from.
    rise: F<S>,
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    pub fn of(batch: &Batch<S>) -> Self {
        // The edges' planes are the rows of the adjugate of the corners' matrix.
        let [a, b, c] = &batch.corners;
        let edges = [edge_plane(b, c), edge_plane(c, a), edge_plane(a, b)];
        let determinant = fma(a.w, edges[0].z, fma(b.w, edges[1].z, c.w * edges[2].z));

        // Only the corners' differences from a nearby depth are interpolated, so a tiny triangle's rounding stays tiny.
        let level = -batch.reference;
        let rises = V3::new(fma(level, a.w, a.depth), fma(level, b.w, b.depth), fma(level, c.w, c.depth));
        let mut depth = V3::blend(&edges, rises) * (splat(a.w.simd, 1.0) / determinant);
        depth.z += batch.reference;
        let edges =
            [edges[0].times_sign(determinant), edges[1].times_sign(determinant), edges[2].times_sign(determinant)];
        Self { edges, depth, determinant, rise: rises.abs().largest() }
    }
}

#[inline(always)]
fn edge_plane<S: Simd>(from: &Clip<S>, to: &Clip<S>) -> V3<S> {
    V3::new(
        difference_of_products(from.y, to.w, from.w, to.y),
        difference_of_products(from.w, to.x, from.x, to.w),
        difference_of_products(from.x, to.y, from.y, to.x),
    )
}

/// One triangle in every lane, or one in each.
pub(crate) struct Setup<S: Simd> {
    pub(super) edges: [V3<S>; 3],
    pub(super) depth: V3<S>,
    pub(super) nearest: F<S>,
}

impl<S: Simd> Setup<S> {
    /// With the determinants, and the lanes that are drawn. No sample that a triangle may cover has a larger x or y
    /// than its `extent`.
    #[inline(always)]
    pub fn new(batch: &Batch<S>, view: &MeshView, extent: [F<S>; 2]) -> (Self, F<S>, Mask<S>) {
        let Planes { mut edges, mut depth, determinant, rise } = Planes::of(batch);
        let (slack_x, slack_y) = (extent[0] * EDGE_SLACK, extent[1] * EDGE_SLACK);

        // Widen each edge by its rounding.
        let mut all_slack = splat(rise.simd, 0.0);
        for edge in &mut edges {
            let slack = fma(edge.x.abs(), slack_x, edge.y.abs() * slack_y);
            edge.z += slack;
            all_slack += slack;
        }

        // The same rounding tilts a sliver's plane. A light lowers it by as much, or it would shadow its own points.
        if view.is_from_light {
            depth.z -= rise * (all_slack * 0.5 / determinant.abs()).min(1.0);
        }
        let live = batch.footprint.ahead & view.admits(determinant);
        (Self { edges, depth, nearest: batch.footprint.nearest }, determinant, live)
    }

    /// Which of sixteen samples the triangle covers, and its depth at each.
    #[inline(always)]
    pub fn cover(&self, x: F<S>, y: F<S>) -> (Mask<S>, F<S>) {
        let inside = V3::least_plane_at(&self.edges, x, y);
        // Seen edge on, a triangle's plane is so steep that the slack alone would carry it far from the triangle.
        (inside.simd_ge(0.0), self.depth.plane_at(x, y).min(self.nearest))
    }
}
