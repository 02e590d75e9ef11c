//! The shadows of spheres, cylinders and cones. They are culled by beams from the light, or by rays where they crowd,
//! and settled by bounds round their triangles.

mod cast;
mod caster;

pub(super) use cast::SolidShadows;
pub(super) use caster::SolidCaster;
