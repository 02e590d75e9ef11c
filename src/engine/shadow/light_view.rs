//! A light's view of some visible points.

use nalgebra::{Matrix4, RowVector4, Vector3};

use super::boxes::Boxes;
use crate::base::simd::*;
use crate::engine::raster::{ClipBox, Projection};
use crate::scene::{Direction, frame_facing};

/// Depth loses a bit each time that the distance from the light doubles, so a view ends at this many times its aim's.
const DEEPEST: f32 = 4.0;

/// A perspective projection from a light, aimed at one of the points.
///
/// Coordinates count from that point, not from the light, and depth is 0 there. So precision follows the distance from
/// the eye, however far off the light is.
pub(super) struct LightView {
    pub clip_from_render: Projection,
    /// The distance from the light to the point aimed at, which is also the largest x or y that it takes.
    pub distance: f32,
}

impl LightView {
    pub fn new(light: &Vector3<f64>, aim: [f32; 3]) -> Option<Self> {
        let aim = Vector3::from(aim).cast::<f64>();
        let (forward, distance) = Direction::try_new_and_get(aim - light, 0.0)?;
        // With x along the eye's ray, points that are neighbours in the picture have nearly one y, whatever their depths.
        let up = forward.cross(&aim).try_normalize(1e-6 * aim.norm()).unwrap_or_else(|| frame_facing(&forward).1);
        let right = forward.cross(&up);
        let row = |axis: Vector3<f64>| axis.push(-axis.dot(&aim)).transpose();
        let w = row(*forward) / distance + RowVector4::new(0.0, 0.0, 0.0, 1.0);
        let matrix = Matrix4::from_rows(&[row(right), row(up), row(-*forward), w]);
        Some(Self { clip_from_render: Projection::new(&matrix), distance: distance as f32 })
    }

    /// Where points fall and their depths, and the lanes that this view is precise enough for.
    #[inline(always)]
    pub fn project<S: Simd>(&self, point: V3<S>) -> (V3<S>, Mask<S>) {
        let clip = self.clip_from_render.point(point);
        let is_within = clip.x.abs().max(clip.y.abs()).simd_lt(clip.w * self.distance) & clip.w.simd_lt(DEEPEST);
        let divided = clip.divided();
        (V3::new(divided.x, divided.y, divided.depth), is_within)
    }

    /// The same for boxes round points, each with the depth of its farthest. It takes every point of a box that
    /// it takes, whatever the rounding.
    #[inline(always)]
    pub fn project_boxes<S: Simd>(&self, centre: V3<S>, half_size: V3<S>) -> (Boxes, Mask<S>) {
        let boxes @ ClipBox { low, high } = self.clip_from_render.boxes(centre, half_size);
        let widest = high.x.max(high.y).max(-low.x.min(low.y));
        let is_within = low.w.simd_gt(1.0 / DEEPEST)
            & high.w.simd_lt(0.99 * DEEPEST)
            & widest.simd_lt(low.w * (0.99 * self.distance));
        (Boxes { depth: boxes.farthest().into(), ..Boxes::of(&boxes.footprint()) }, is_within)
    }
}
