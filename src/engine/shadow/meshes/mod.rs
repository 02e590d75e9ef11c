//! The shadows of meshes, by rasterizing them from the light over the visible points.
//!
//! Blocks of points that no mesh can reach are dropped, and a light's map settles what it can. The other points are
//! projected into a grid, sorted if they lie tangled, and the meshes are drawn over that.

mod cast;
mod reach;
mod receiver_grid;
mod sorting;
mod z_buffer;

pub(super) use cast::{Job, MeshShadows};
