//! A few points that stand for all the places that a model's clip takes it to, so that one framing serves them all.

use nalgebra::{Matrix3, Vector2};

use super::specks::box_without_specks;
use crate::assets::mesh::{Geometry, Positions, Primitive};
use crate::scene::models::outermost;
use crate::scene::{Material, Model, Vector};

/// Of a longer clip only so many frames are looked at, evenly spread.
const MOST_FRAMES: usize = 1000;

/// The outermost vertices of each frame: along the model's axes, and toward the sides of a view with the tangents
/// `half_view`, of a narrower one, and of a parallel one.
pub(super) fn swept(model: &Model, per_second: f64, stage_from_model: &Matrix3<f64>, half_view: Vector2<f64>) -> Model {
    let Some(frames) = model.motion.as_ref().map(|motion| motion.frames(per_second)) else { return model.clone() };
    let mut directions = Vec::new();
    for sign in [-1.0, 1.0] {
        directions.extend((0..3).map(|axis| Vector::ith(axis, sign)));
        for (axis, share) in [0, 1].into_iter().flat_map(|axis| [0.0, 0.5, 1.0].map(|share| (axis, share))) {
            let on_stage = Vector::ith(axis, sign) - Vector::z() * (share * half_view[axis]);
            directions.push(stage_from_model.tr_mul(&on_stage));
        }
    }
    let mut points: Vec<[f64; 3]> = Vec::new();
    for frame in (0..frames).step_by(frames.div_ceil(MOST_FRAMES)) {
        let posed = model.at(frame as f64 / per_second);
        let within = box_without_specks(&posed);
        let toward = |direction: &Vector| outermost(&posed.parts, within.as_ref(), |vertex| vertex.dot(direction));
        points.extend(directions.iter().filter(|_| !posed.parts.is_empty()).map(|it| <[f64; 3]>::from(toward(it))));
    }
    let (origin, positions) = Positions::of(&points);
    let usable = (0..positions.len() as u32).filter(|&at| positions[at as usize][0].is_finite());
    let triangles: Vec<_> = usable.map(|at| [at, at, at, 0]).collect();
    if triangles.is_empty() {
        return model.clone();
    }
    let geometry = Geometry { positions, triangles, primitive: Primitive::Points, ..Geometry::default() };
    Model::new(geometry, origin, vec![Material::default()])
}
