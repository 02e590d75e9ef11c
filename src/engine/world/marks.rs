//! Points and lines as triangles for one view: a quad for each, which faces the eye and has its size in pixels.

use rayon::prelude::*;

use super::{Style, View};
use crate::assets::mesh::{Corners, PARALLEL_GRAIN, Primitive, Row, TriangleMesh, row_of, vector_of};
use crate::scene::{Transform, Vector};

/// A line is cut off where it is this share of its greatest depth from the eye's plane.
const NEAREST: f64 = 1e-5;
/// What lies farther off than this cannot be drawn in `f32`.
const FARTHEST: f64 = 1e18;
/// Past its end, a line goes at most this many of its half widths nearer or farther.
const STEEPEST: f64 = 8.0;

/// In pixels. Framing often puts both sides of a mark right on pixel centres, and only one of those may count.
pub(crate) const TIE_BREAK: f64 = 1.0 / 257.0;

/// In pixels.
pub(super) fn width_of(marks: &TriangleMesh, style: &Style) -> f64 {
    let is_points = marks.geometry.primitive == Primitive::Points;
    marks.geometry.mark_size.unwrap_or(if is_points { style.point_size } else { style.line_width })
}

/// In render space.
pub(super) fn as_quads(marks: &TriangleMesh, render_from_mesh: &Transform, view: &View, style: &Style) -> TriangleMesh {
    let geometry = &marks.geometry;
    let half_width = width_of(marks, style) / 2.0;
    let steps = view.pixel_steps();
    let place = |vertex: u32| render_from_mesh.point(&vector_of(geometry.positions[vertex as usize]));
    let quad_of = |&[start, end, ..]: &Corners| quad(view, &steps, [place(start), place(end)], half_width);
    let mut quads = marks.as_quads(geometry.triangles.par_iter().with_min_len(PARALLEL_GRAIN).map(quad_of).collect());

    let normal_matrix = render_from_mesh.inverse().linear.transpose();
    for normal in quads.geometry.normals.iter_mut().flat_map(|normals| &mut normals.values) {
        *normal = row_of((normal_matrix * vector_of(*normal)).try_normalize(0.0).unwrap_or_default());
    }
    quads
}

/// How far a quad may reach from its mark, which is at most this far from the eye.
pub(super) fn reach(view: &View, style: &Style, distance: f64) -> f64 {
    let [across, down] = view.pixel_steps();
    let half_diagonal = (style.widest_mark / 2.0 + TIE_BREAK) * (across.norm() + down.norm());
    (1.0 + STEEPEST) * if view.is_parallel() { half_diagonal } else { half_diagonal * distance }
}

/// It reaches half its width beyond each end, which makes a point a square, and closes the corners of a strip.
fn quad(view: &View, [across, down]: &[Vector; 2], mut ends: [Vector; 2], half_width: f64) -> [Row; 4] {
    // Cut off what lies behind the eye.
    let depth_of = |point: &Vector| if view.is_parallel() { 1.0 } else { point.dot(&view.forward) };
    let depths = ends.map(|end| depth_of(&end));
    let nearest = NEAREST * depths[0].max(depths[1]);
    if nearest <= 0.0 || ends.iter().any(|end| end.amax() > FARTHEST) {
        return [row_of(ends[0].map(|at| at.clamp(-FARTHEST, FARTHEST))); 4];
    }
    if let Some(behind) = (0..2).find(|&end| depths[end] < nearest) {
        ends[behind] = ends[0].lerp(&ends[1], (nearest - depths[0]) / (depths[1] - depths[0]));
    }

    // Find the way along it and the way across it, in pixels on the image plane.
    let depths = ends.map(|end| depth_of(&end));
    let way = ends[1] / depths[1] - ends[0] / depths[0];
    let [x, y] = [across, down].map(|step| way.dot(step) / step.norm_squared());
    let length = (x * x + y * y).sqrt();
    let [x, y] = if length > 0.0 { [x / length, y / length] } else { [1.0, 0.0] };
    let along = (across * x + down * y) * half_width;
    let aside = (down * x - across * y) * half_width;
    // Let it go on deeper or nearer past its ends, so that the depths between them stay those of its axis.
    let overshoot = if length > 0.0 { half_width / length } else { 0.0 };
    let shifts = [0, 1].map(|end| {
        let [own, other] = [ends[end], ends[1 - end]].map(|end| end.dot(&view.forward));
        let most = STEEPEST * half_width * across.norm() * depths[end];
        match view.is_parallel() {
            true => ((own - other) * overshoot).clamp(-most, most),
            false => (own / (1.0 + (1.0 - own / other) * overshoot).clamp(0.5, 2.0) - own).clamp(-most, most),
        }
    });
    let corner = |end: usize, offset: Vector| {
        let level = ends[end] + (offset + (across + down) * TIE_BREAK) * depths[end];
        row_of(level + if view.is_parallel() { view.forward } else { level / depths[end] } * shifts[end])
    };
    [corner(0, -along - aside), corner(0, aside - along), corner(1, along + aside), corner(1, along - aside)]
}
