//! Points and directions in the world.

use nalgebra::Rotation3;
use serde::{Deserialize, Serialize};

pub(crate) type Point = nalgebra::Point3<f64>;
pub(crate) type Vector = nalgebra::Vector3<f64>;
pub(crate) type Direction = nalgebra::UnitVector3<f64>;

/// Beyond this, sums and squares of coordinates are no longer safe.
pub(crate) const MAX_MAGNITUDE: f64 = 1e15;

/// The axis of a model that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Up {
    /// With the front toward +z.
    Y,
    /// With the front toward −y, as in CAD programs.
    Z,
}

impl Up {
    pub(crate) fn world_from_model(self) -> Rotation3<f64> {
        match self {
            Self::Y => Rotation3::identity(),
            Self::Z => Rotation3::from_basis_unchecked(&[Vector::x(), -Vector::z(), Vector::y()]),
        }
    }
}

/// `None` for zero.
pub(crate) fn direction_of(vector: Vector) -> Option<Direction> {
    // The square of a tiny length would vanish.
    (vector.amax() > 0.0).then(|| Direction::new_normalize(vector / vector.amax()))
}

/// Right and up for something that faces `forward`. Facing straight down, up is −z; straight up, +z.
pub(crate) fn frame_facing(forward: &Direction) -> (Vector, Vector) {
    const VERTICAL: f64 = 1e-6;
    let hint = if forward.x.hypot(forward.z) < VERTICAL { Vector::z() * forward.y.signum() } else { Vector::y() };
    let right = forward.cross(&hint).normalize();
    (right, right.cross(forward))
}

/// The lower of the two, if their number is even.
pub(crate) fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
