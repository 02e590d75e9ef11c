//! Drawing a picture: tiles over all threads, each composed from the stages below.

mod camera;
mod edges;
mod frame;
#[cfg(feature = "window")]
mod live;
mod passes;
#[cfg(feature = "window")]
mod picking;
mod pipeline;
mod renderer;
mod schedule;
pub(crate) mod settings;
mod sights;
#[cfg(feature = "cli")]
mod stream;
mod tile;

#[cfg(feature = "window")]
pub(crate) use passes::PathSums;
#[cfg(feature = "window")]
pub(crate) use picking::Picked;
#[cfg(feature = "cli")]
pub(crate) use renderer::FrameStats;
pub use renderer::Renderer;
pub use settings::{Mode, RenderError, Settings, Shading};
pub use sights::{Sight, Sights};

pub use crate::film::Tone;
pub use crate::world::Specular;
