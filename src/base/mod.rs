//! What every stage stands on. Nothing here knows of a scene.

pub(crate) mod diagnostic;
pub(crate) mod film;
pub(crate) mod sampling;
pub(crate) mod simd;
