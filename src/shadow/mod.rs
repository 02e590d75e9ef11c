//! Which of a tile's visible points each light cannot reach. Shadows are exact: there are no shadow maps.
//!
//! Meshes are rasterized over the points themselves, as the light sees them. Curved solids are culled by beams from
//! the light, or by rays where they crowd, and settled by bounds round their triangles. A plane mostly parts a light
//! from everything or nothing, which the world has dealt with already.

mod beams;
mod boxes;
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
mod traced;

pub(crate) use masks::{Shadow, ShadowMasks};
pub(crate) use penumbra::{MOST_RAYS, Penumbra};
pub(crate) use receivers::{BLOCK, GROUP, Receivers};
pub(crate) use traced::occluded;
