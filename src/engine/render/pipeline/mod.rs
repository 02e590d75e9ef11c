//! The way from sample points to their radiance, which every pass of every mode but path tracing takes:
//! visibility, surfaces, shadows, and shading.

mod geometry;
mod open_blocks;
mod smoothness;
mod stages;

pub(super) use stages::{Pass, Pipeline};
