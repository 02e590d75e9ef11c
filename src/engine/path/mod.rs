//! Path tracing (Kajiya 1986): global illumination in linear light.
//!
//! Sixteen paths take each step together, and those that go on are packed into full packets again. At each surface a
//! path takes light both from a spot that it picks on an emitter and from what its next ray happens to hit, and the
//! power heuristic weighs the two (Veach and Guibas 1995).

mod denoise;
mod direct;
mod emitters;
mod guides;
mod integrator;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use denoise::{Denoiser, Noisy};
pub(crate) use emitters::Emitters;
pub(crate) use guides::Guides;
pub(crate) use integrator::{PathJob, PathTracer};
