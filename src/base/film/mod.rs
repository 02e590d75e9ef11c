//! The film: light in floats while a tile is drawn, and the named outputs that it is developed into.

mod array;
mod band;
mod develop;
mod image;
mod output;
mod radiance;
mod region;
#[cfg(test)]
mod tests;
mod tile;

pub use array::Array;
pub(crate) use band::Band;
pub use develop::Tone;
pub(crate) use develop::{Development, Exposure, quantised};
pub use image::Image;
pub use output::Output;
pub(crate) use output::Outputs;
pub(crate) use radiance::{Radiance, RadianceBuffer};
pub(crate) use region::Region;
pub(crate) use tile::{Ink, TileFilm};
