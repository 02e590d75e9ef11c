//! Points, directions, boxes and transforms, in `f64`.

mod bounds;
mod transform;
mod trs;
mod vectors;

pub(crate) use bounds::Bounds;
pub(crate) use transform::Transform;
pub(crate) use trs::Trs;
pub use vectors::Up;
pub(crate) use vectors::{Direction, MAX_MAGNITUDE, Point, Vector, direction_of, frame_facing, median};
