//! Rasterizing triangles over sample points, for the camera and for the lights alike.
//!
//! Rays that share an origin need no tree walk each: a triangle meets just those whose points lie under its
//! projection. A [`Projection`] leads to a plane of samples, and [`Setups`] holds triangles as planes over it. Each
//! triangle is paired with the chunks of sixteen samples that it may cover, and the pairs are tested in one loop.
//! Nothing is clipped and nothing is snapped to a grid.

mod batch;
mod depth;
mod nearest;
mod projection;
mod rasterizer;
mod samples;
mod setup;

pub(crate) use batch::{Batch, Winding};
pub(crate) use nearest::Visibility;
pub(crate) use projection::{Footprint, Projection};
pub(crate) use samples::{Grid, PACKET_SIDE, Points, Samples};
pub(crate) use setup::{Pair, SLOTS, Setups};
