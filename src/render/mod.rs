//! Drawing a picture: tiles over all threads, each composed from the stages below.

mod edges;
mod pipeline;
mod renderer;
pub(crate) mod settings;
mod tile;

pub use renderer::Renderer;
pub use settings::{Mode, RenderError, Settings, Shading, Specular, Tone};
