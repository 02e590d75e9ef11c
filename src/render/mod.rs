//! Drawing a picture: tiles over all threads, each composed from the stages below.

mod cast;
mod drawing;
mod edges;
mod error;
mod frame;
mod geometry;
mod layer;
mod open_blocks;
mod pipeline;
mod schedule;
pub(crate) mod settings;
mod smoothness;
mod strips;
#[cfg(test)]
mod tests;
mod tile;

pub use cast::Hit;
pub(crate) use cast::cast;
pub use drawing::{Drawing, OnProgress};
pub use error::RenderError;
pub use settings::{Mode, Settings, Shading};
