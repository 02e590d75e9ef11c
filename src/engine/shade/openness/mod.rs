//! How much of the light from all round gets to a point: ambient occlusion, and the shadows on a floor.
//!
//! Both trace their rays only at the nodes of a lattice over the picture. Four neighbouring nodes share one fixed set
//! of directions among them (Keller and Heidrich 2001), and a point takes a mean of the nodes round it in which each of
//! the four counts alike. So there is no grain, and a large picture takes about one ray for each pixel.

mod clearness;
mod floor;
mod lattice;
mod occlusion;

pub(crate) use floor::{Floor, FloorShadows};
pub(crate) use occlusion::{Occlusion, OcclusionCache};
