//! What a scene that is drawn again and again keeps for each light: bounds on the depths of its meshes.
//!
//! A light's map is a grid of texels, as a shadow map is, but it never guesses. A texel knows a depth below which all
//! is dark, and one above which nothing but that one sheet of triangles lies. A point that those do not settle, as
//! near the outline of a shadow, takes the exact test. So a map changes how long a frame takes, and not its pixels.
//! Where points are too tangled for bounds, it also keeps the casters themselves, sorted as the light sees them.
//!
//! Lengths here count in texels, and depth grows toward the light.

mod casters;
mod face;
mod light_buffer;
mod look_up;
mod map;
mod page;
mod placed_face;
mod store;
mod survey;
mod tangle;

pub(super) use look_up::{LookUp, Points};
pub(crate) use map::PlacedMap;
pub(crate) use store::KeptShadows;
pub(super) use tangle::{Sight, Tangle};
