//! Phong's model (1975), with mirrors, metal and glass. Path mode takes it with no highlight, which is Lambert's.
//!
//! Its arithmetic is all in [`surface`]. [`simple`] and [`flat`] are shorter ways to it, which give the same bits.

mod flat;
mod polygons;
mod scattering;
mod simple;
mod surface;

pub(crate) use flat::FlatBlock;
pub(super) use simple::SimpleShader;
pub(crate) use surface::Phong;
