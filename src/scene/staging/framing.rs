//! Where a camera stands to fill its picture with a model.

use nalgebra::{Matrix3, Vector2};

use crate::scene::models::outermost;
use crate::scene::{Bounds, Part, Vector};

/// Keeps the eye outside a model that has next to no breadth.
const NEAREST: f64 = -1.1;

/// The vertices in use, in stage space: x right, y up, z away, and the model inside the unit ball.
pub(super) struct Subject<'a> {
    pub parts: &'a [Part],
    /// Round all that is to be framed. With `has_specks`, some vertices lie outside it.
    pub bounds: Bounds,
    pub has_specks: bool,
    /// From the middle of that box.
    pub stage_from_centred: Matrix3<f64>,
    /// If the model turns: the unit axis, which is square to x. Each vertex then stands for its whole circle.
    pub axis: Option<Vector>,
}

impl Subject<'_> {
    /// The nearest eye that sees every vertex within the tangents `half_view`, and sees them centred.
    pub fn eye_in_perspective(&self, half_view: Vector2<f64>) -> Vector {
        // Push each side of the view pyramid in until it touches; opposite sides then meet at the eye.
        let touching = self.outermost(half_view.x, |point, axis, sign| sign * point[axis] - half_view[axis] * point.z);
        let meeting = |axis: usize| {
            let [low, high] = touching[axis];
            let depth = (low.z + high.z - (high[axis] - low[axis]) / half_view[axis]) / 2.0;
            ((low[axis] + high[axis] - half_view[axis] * (high.z - low.z)) / 2.0, depth)
        };
        let ((x, z_for_width), (y, z_for_height)) = (meeting(0), meeting(1));
        let eye = Vector::new(x, y, z_for_width.min(z_for_height).min(NEAREST));

        // The looser side's outline differs from that far back, so slide until its margins are equal too.
        let outline = self.outermost(half_view.x, |point, axis, sign| {
            // Only the corner of a box can lie behind the eye.
            if point.z > eye.z { sign * (point[axis] - eye[axis]) / (point.z - eye.z) } else { f64::INFINITY }
        });
        let middle = |axis: usize| {
            let [low, high] = outline[axis];
            let (low_depth, high_depth) = (low.z - eye.z, high.z - eye.z);
            (low[axis] * high_depth + high[axis] * low_depth) / (low_depth + high_depth)
        };
        Vector::new(middle(0), middle(1), eye.z)
    }

    /// For parallel rays: the eye, and the z at which the tangents `half_view` just span the model.
    pub fn eye_in_parallel(&self, half_view: Vector2<f64>) -> (Vector, f64) {
        let outline = self.outermost(0.0, |point, axis, sign| sign * point[axis]);
        let [(x, for_width), (y, for_height)] = [0, 1].map(|axis| {
            let [low, high] = outline[axis].map(|point| point[axis]);
            ((low + high) / 2.0, (high - low) / 2.0 / half_view[axis])
        });
        let distance = Some(for_width.max(for_height)).filter(|&distance| distance > 0.0).unwrap_or(1.0);
        let eye = Vector::new(x, y, (-distance).min(NEAREST));
        (eye, eye.z + distance)
    }

    /// For x and y, the points with the greatest `measure(point, axis, sign)` at signs −1 and +1. A circle is measured
    /// at its front and back, and where planes touch it that spread to the left and right by the tangent `spread`.
    fn outermost(&self, spread: f64, measure: impl Fn(&Vector, usize, f64) -> f64 + Sync) -> [[Vector; 2]; 2] {
        let turning = self.axis.map(|axis| {
            let level = |normal: Vector| (normal - axis * axis.dot(&normal)).normalize();
            let [left, right] = [-1.0, 1.0].map(|sign| level(Vector::new(sign, 0.0, -spread)));
            let along = axis.cross(&Vector::x());
            (axis, [left, right, along, -along])
        });
        let centre = self.bounds.centre().coords;
        let side = |axis: usize, sign: f64| {
            let measured = |vertex: &Vector| {
                let point = self.stage_from_centred * (vertex - centre);
                let Some((pole, spokes)) = &turning else { return (measure(&point, axis, sign), point) };
                let hub = pole * pole.dot(&point);
                let radius = (point - hub).norm();
                let on_circle =
                    spokes.map(|spoke| hub + spoke * radius).map(|point| (measure(&point, axis, sign), point));
                on_circle.into_iter().fold(on_circle[0], |best, next| if next.0 > best.0 { next } else { best })
            };
            measured(&outermost(self.parts, self.has_specks.then_some(&self.bounds), |vertex| measured(vertex).0)).1
        };
        [0, 1].map(|axis| [-1.0, 1.0].map(|sign| side(axis, sign)))
    }
}
