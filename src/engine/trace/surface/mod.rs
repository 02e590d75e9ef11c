//! From a ray and the triangle that it meets, to the point and the normal there.
//!
//! A flat facet and a smooth solid need only the triangle's plane. Any other mesh needs its corners.

mod facet;
mod interaction;
mod meshes;
mod solids;

pub(crate) use facet::Facet;
pub(super) use facet::{FacetCache, Facets};
pub(super) use interaction::IncomingRays;
pub(crate) use interaction::{Interaction, Stored, SurfacePacket, shadow_origin};
pub(super) use meshes::{Fetched, on_triangles};
pub(super) use solids::on_round;
