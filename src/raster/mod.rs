//! Rasterizing triangles over sample points, for the camera and for the lights alike.
//!
//! Rays that share an origin need no tree walk each: a triangle meets just those whose points lie under its
//! projection. A [`Projection`] leads to a plane with [`Samples`] on it, the [`Rasterizer`] pairs triangles with
//! chunks of sixteen samples, and a [`Target`] keeps the result. Nothing is clipped and nothing is snapped to a grid.

mod nearest;
mod projection;
mod rasterizer;
mod samples;
mod setup;

pub(crate) use nearest::Visibility;
pub(crate) use projection::{Footprint, Projection};
pub(crate) use rasterizer::{Rasterizer, Target};
pub(crate) use samples::{Grid, PACKET_SIDE, Samples};
pub(crate) use setup::{Pair, Setups, Winding};
