//! Projecting sixteen triangles.

use super::projection::{Clip, ClipBox};
use super::{Footprint, Projection};
use crate::base::simd::*;
use crate::engine::trace::Hits;
use crate::engine::world::Instance;

/// An instance as the camera or a light sees it.
pub(crate) struct MeshView<'a, 'w> {
    pub instance: &'a Instance<'w>,
    pub clip_from_object: Projection,
    /// The eye or the light, in render space.
    viewpoint: [f32; 3],
    pub(super) is_from_light: bool,
    fronts_only: bool,
    /// The sign of the determinant of a triangle's corners in clip space, if its front is seen.
    front_sign: f32,
}

impl<'a, 'w> MeshView<'a, 'w> {
    /// `is_mirrored` says that the picture is flipped.
    #[inline(always)]
    pub fn from_eye(instance: &'a Instance<'w>, clip_from_render: &Projection, is_mirrored: bool) -> Self {
        Self {
            is_from_light: false,
            fronts_only: instance.fronts_only,
            front_sign: if instance.mirrored == is_mirrored { -1.0 } else { 1.0 },
            ..Self::from_light(instance, clip_from_render, [0.0; 3])
        }
    }

    #[inline(always)]
    pub fn from_light(instance: &'a Instance<'w>, clip_from_render: &Projection, viewpoint: [f32; 3]) -> Self {
        let clip_from_object = clip_from_render.times(&instance.render_from_object);
        Self { instance, clip_from_object, viewpoint, is_from_light: true, fronts_only: false, front_sign: 1.0 }
    }

    /// The triangles that are drawn, by the determinant of their corners.
    #[inline(always)]
    pub(super) fn admits<S: Simd>(&self, determinant: F<S>) -> Mask<S> {
        if self.fronts_only { determinant * self.front_sign } else { determinant.abs() }.simd_gt(0.0)
    }

    /// [`Hits::BACK`] where the back is seen.
    #[inline(always)]
    pub(super) fn back_bits<S: Simd>(&self, determinant: F<S>) -> U<S> {
        (determinant.to_bits() ^ self.front_sign.to_bits()) & Hits::BACK
    }

    /// The triangles in whose plane the viewpoint lies. Only rounding would say what those cover.
    #[simd]
    #[inline(never)]
    fn is_edge_on<S: Simd>(&self, simd: S, corners: &[[Lanes<f32>; 3]; 3]) -> u16 {
        const ROUNDING: f32 = 1e-6;
        let to_render = &self.instance.render_from_object;
        let corners @ [a, b, c] = V3::load_corners(simd, corners);
        let viewpoint = V3::splat(simd, self.viewpoint);
        let normal = to_render.direction(b - a).cross(to_render.direction(c - a));
        let height = normal.dot(to_render.point(a) - viewpoint).abs();
        let rounding = fma(V3::magnitude_of(&corners), self.instance.rounding[0], self.instance.rounding[1]);
        bits(height.simd_le(normal.abs().largest() * fma(viewpoint.abs().largest(), ROUNDING, rounding)))
    }
}

/// Sixteen triangles in clip space.
pub(crate) struct Batch<S: Simd> {
    pub corners: [Clip<S>; 3],
    /// Those that turn the wrong way, or are seen edge on, are not ahead.
    pub footprint: Footprint<S>,
    /// The depth of some point near each, or 0.
    pub(super) reference: F<S>,
}

impl<S: Simd> Batch<S> {
    #[inline(always)]
    pub fn new(simd: S, corners: &[[Lanes<f32>; 3]; 3], view: &MeshView) -> Self {
        // A triangle is close to the viewpoint if one corner is this many times as far ahead as another.
        const CLOSE: f32 = 16.0;

        // Project the corners, and bound them.
        let a = view.clip_from_object.point(V3::load(simd, &corners[0]));
        let b = view.clip_from_object.point(V3::load(simd, &corners[1]));
        let c = view.clip_from_object.point(V3::load(simd, &corners[2]));
        let (p, q, r) = (a.divided(), b.divided(), c.divided());
        let (low, high) = (p.min(q).min(r), p.max(q).max(r));
        let least_w = a.w.min(b.w).min(c.w);
        let ahead = least_w.simd_gt(0.0);
        let mut footprint =
            Footprint { left: low.x, right: high.x, top: low.y, bottom: high.y, nearest: high.depth, ahead };
        let mut reference = low.depth;
        if view.fronts_only {
            footprint.ahead &= view.admits(fma(q.x - p.x, r.y - p.y, (q.y - p.y) * (p.x - r.x)));
        }

        let is_distant = (least_w * CLOSE).simd_gt(a.w.max(b.w).max(c.w));
        if !is_distant.all_true() {
            // A triangle that crosses the viewer's plane has no corners to bound it by.
            let loose = ClipBox { low: a.min(b).min(c), high: a.max(b).max(c) }.footprint();
            let is_edge_on = !is_distant & mask(simd, view.is_edge_on(simd, corners));
            footprint = Footprint {
                left: ahead.select(footprint.left, loose.left),
                right: ahead.select(footprint.right, loose.right),
                top: ahead.select(footprint.top, loose.top),
                bottom: ahead.select(footprint.bottom, loose.bottom),
                nearest: ahead.select(footprint.nearest, loose.nearest),
                ahead: (footprint.ahead | (loose.ahead & !ahead)) & !is_edge_on,
            };
            reference = ahead.select(reference, splat(simd, 0.0));
        }
        Self { corners: [a, b, c], footprint, reference }
    }
}
