//! The shadows of lights that have a size. Shafts find the blocks of points that see all of a light, and the other
//! points send rays to it.

mod penumbra;
mod shafts;
#[cfg(test)]
mod tests;

pub(crate) use penumbra::{MOST_RAYS, Penumbra};
pub(crate) use shafts::clear_blocks;
pub(super) use shafts::mark_obstructed;
