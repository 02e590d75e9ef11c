//! The unit sphere, cylinder and cone: their true surfaces, and the triangles that stand for them.

mod atlas;
mod icosphere;
mod lathe;
mod solid;
mod subdivide;

pub(crate) use atlas::Atlas;
pub(crate) use icosphere::{ICOSPHERE_SAGITTA, icosphere, refined_sphere};
pub(crate) use lathe::Lathe;
pub(crate) use solid::Solid;
