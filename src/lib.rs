//! A fast CPU renderer for miniRT scenes and OBJ meshes.
//!
//! # Conventions
//! - The world is right-handed with y up. Screen right is forward × y, and the field of view is horizontal.
//! - The front of a triangle is the side from which its corners run counter-clockwise.
//! - Pixels count from the top left, and the centre of pixel (x, y) is (x + ½, y + ½).
//! - Depth in the rasterizer grows toward the viewer.
//! - Colours run from 0 to 1 and are used as written, with no gamma.
//! - A matrix named `b_from_a` takes points of space `a` to space `b`.

#[cfg(feature = "cli")]
mod batch;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostic;
#[cfg(feature = "cli")]
mod explain;
mod film;
mod formats;
mod mesh;
mod open;
mod output;
mod path;
mod raster;
mod render;
mod sampling;
mod scene;
mod shade;
mod shadow;
mod simd;
mod texture;
mod trace;
#[cfg(feature = "window")]
mod window;
mod world;

pub use diagnostic::{Diagnostic, Severity};
pub use film::Image;
pub use open::OpenError;
pub use render::{Mode, RenderError, Renderer, Settings, Shading, Specular, Tone};
pub use scene::Scene;
pub use shade::Show;
