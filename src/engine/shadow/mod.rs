//! Which of a tile's visible points each light cannot reach. Shadows are exact.
//!
//! [`ShadowMasks::cast`] picks a method for each light and each kind of caster:
//!
//! - [`meshes`] are rasterized over the points themselves, as the light sees them.
//! - [`kept`] bounds on their depths spare most points that, in a scene that is drawn again and again.
//! - [`solids`] are settled by bounds round their triangles.
//! - A plane mostly parts a light from everything or nothing, which the world has dealt with already.
//! - [`soft`] shadows take many rays from each point that may lie in one.
//!
//! Points that the eye does not see directly take a [`traced`] ray.

mod beams;
mod boxes;
mod kept;
mod light_view;
mod masks;
mod meshes;
mod receivers;
mod soft;
mod solids;
mod traced;

pub(crate) use kept::{KeptShadows, PlacedMap};
pub(crate) use masks::{Shadow, ShadowMasks};
pub(crate) use receivers::{BLOCK, GROUP, GroupBounds, Receivers};
pub(crate) use soft::{MOST_RAYS, Penumbra, clear_blocks};
pub(crate) use traced::occluded;
