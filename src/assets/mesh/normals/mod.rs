//! Vertex normals for triangles that have none, weighted by angle (Thürmer and Wüthrich 1998), so that they do not
//! depend on how a face was cut into triangles.

mod shared;
mod smoothing;
mod star;
mod wedge;

pub(super) use shared::shared_normals;
pub(crate) use smoothing::{CREASES, DEFAULT_CREASE, Smoothing, smooth};
