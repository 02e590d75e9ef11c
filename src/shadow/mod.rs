//! Which of a tile's visible points each light cannot reach. Shadows are exact.
//!
//! Meshes are rasterized over the points themselves, as the light sees them. Curved solids are culled by beams from
//! the light, or by rays where they crowd, and settled by bounds round their triangles. A plane mostly parts a light
//! from everything or nothing, which the world has dealt with already. A scene that is drawn again and again
//! keeps bounds on its meshes' depths, which spare most points the rasterizer. A light that has a size takes rays.

mod beams;
mod boxes;
mod kept;
mod light_view;
mod masks;
mod meshes;
mod occlusion;
mod penumbra;
mod reach;
mod receiver_grid;
mod receivers;
mod shafts;
mod solid_caster;
mod solids;
mod sorting;
#[cfg(test)]
mod tests;
mod traced;

pub(crate) use kept::{KeptShadows, PlacedMap};
pub(crate) use masks::{Shadow, ShadowMasks};
pub(crate) use penumbra::{MOST_RAYS, Penumbra};
pub(crate) use receivers::{BLOCK, GROUP, GroupBounds, Receivers};
pub(crate) use shafts::clear_blocks;
pub(crate) use traced::occluded;
