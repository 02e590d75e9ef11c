//! Pictures to sample, filtered to the size of a pixel.

mod addressing;
mod batch;
mod footprint;
mod layer;
mod picture;
mod probes;
mod pyramid;
#[cfg(test)]
mod tests;

pub(crate) use addressing::Addressing;
pub use addressing::Wrap;
pub(crate) use batch::ReadBatch;
pub(crate) use footprint::Footprint;
pub(crate) use layer::Layer;
pub(crate) use picture::Texture;
