//! Rasterizing triangles over sample points, for the camera and for the lights alike.
//!
//! Rays that share an origin need no tree walk each: a triangle meets just those whose points lie under its
//! projection. A [`Projection`] leads to a plane of samples, and [`Setups`] holds triangles as planes over it. Each
//! triangle is paired with the chunks of sixteen samples that it may cover, and the pairs are tested in one loop.
//! Nothing is clipped and nothing is snapped to a grid (Olano and Greer 1997).
//!
//! A [`VisibilityBuffer`] does all of that for the camera. A light brings its own samples, and pairs them itself.

mod batch;
mod depth;
mod front_to_back;
mod overlap;
mod pairing;
mod points;
mod projection;
mod rasterizer;
mod samples;
mod setup;
mod slots;
#[cfg(test)]
mod tests;
mod visibility;

pub(crate) use batch::{Batch, MeshView};
pub(crate) use projection::{ClipBox, Footprint, Projection};
pub(crate) use samples::{Grid, PACKET_SIDE, Samples};
pub(crate) use setup::{Planes, Setup};
pub(crate) use slots::{Pair, SLOTS, Setups};
pub(crate) use visibility::VisibilityBuffer;
