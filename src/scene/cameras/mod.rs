//! Cameras, and the ways to give one: by a pose and a projection, by a matrix, or aimed at a scene.

mod aim;
mod camera;
mod clip_matrix;
mod projection;

pub(crate) use aim::{Aim, Station};
pub(crate) use camera::Camera;
pub(crate) use projection::{Axis, Projection};
