//! Where a camera stands to fill its picture with a model.

use nalgebra::{Matrix3, Vector2};
use rayon::prelude::*;

use super::{Model, Vector};

/// Keeps the eye outside a model that has next to no breadth.
const NEAREST: f64 = -1.1;
/// Fewer vertices than this are not worth another thread.
const VERTICES_PER_TASK: usize = 1 << 14;
/// The picture's sides, each as an axis and a sign.
const SIDES: [(usize, f64); 4] = [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)];

/// The vertices that faces use, in stage space: x right, y up, z away, and the model inside the unit ball.
pub(super) struct Subject<'a> {
    model: &'a Model,
    used: Vec<bool>,
    /// From the middle of the model's box.
    stage_from_centred: Matrix3<f64>,
    /// If the model turns: the unit axis, which is square to x. Each vertex then stands for its whole circle.
    axis: Option<Vector>,
}

impl<'a> Subject<'a> {
    pub fn new(model: &'a Model, stage_from_centred: Matrix3<f64>, axis: Option<Vector>) -> Self {
        let geometry = &model.parts[0].mesh.geometry;
        let mut used = vec![false; geometry.positions.len()];
        for &corner in geometry.triangles.iter().flat_map(|triangle| &triangle[..3]) {
            used[corner as usize] = true;
        }
        Self { model, used, stage_from_centred, axis }
    }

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
        let outline =
            self.outermost(half_view.x, |point, axis, sign| sign * (point[axis] - eye[axis]) / (point.z - eye.z));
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
        type Best = [(f64, Vector); 4];
        // A tie goes to the earlier point, however the work was split.
        let better = |earlier: Best, later: Best| -> Best {
            std::array::from_fn(|side| if later[side].0 > earlier[side].0 { later[side] } else { earlier[side] })
        };
        let nothing = || [(f64::NEG_INFINITY, Vector::zeros()); 4];
        let measured = |point: Vector| SIDES.map(|(axis, sign)| (measure(&point, axis, sign), point));
        let turning = self.axis.map(|axis| {
            let level = |normal: Vector| (normal - axis * axis.dot(&normal)).normalize();
            let ([left, right], along) =
                ([-1.0, 1.0].map(|sign| level(Vector::new(sign, 0.0, -spread))), axis.cross(&Vector::x()));
            (axis, [left, right, along, -along])
        });
        let shift = self.model.parts[0].model_from_mesh.translation - self.model.bounds.centre().coords;
        let [left, right, bottom, top] = (&self.model.parts[0].mesh.geometry.positions, &self.used)
            .into_par_iter()
            .with_min_len(VERTICES_PER_TASK)
            .filter(|(_, used)| **used)
            .map(|(&[x, y, z, _], _)| {
                let point = self.stage_from_centred * (Vector::new(x.into(), y.into(), z.into()) + shift);
                let Some((axis, spokes)) = &turning else { return measured(point) };
                let hub = axis * axis.dot(&point);
                let radius = (point - hub).norm();
                spokes.iter().map(|spoke| measured(hub + spoke * radius)).fold(nothing(), better)
            })
            .reduce(nothing, better)
            .map(|(_, point)| point);
        [[left, right], [bottom, top]]
    }
}
