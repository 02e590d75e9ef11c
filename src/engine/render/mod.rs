//! Drawing a picture: tiles over all threads, each composed from the stages below.

mod cast;
mod drawing;
mod error;
mod frame;
mod layer;
mod path_sums;
mod pipeline;
mod schedule;
pub(crate) mod settings;
mod strips;
#[cfg(test)]
mod tests;
mod tile;

pub use cast::Hit;
pub(crate) use cast::cast;
pub use drawing::Drawing;
pub use error::RenderError;
pub use schedule::OnProgress;
pub use settings::{Mode, Settings, Shading};
