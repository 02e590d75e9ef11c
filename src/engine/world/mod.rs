//! The scene as one view sees it. Its nodes and instances are placed when a walk first reaches them, so what no ray
//! comes near costs nothing.
//!
//! Everything here is in *render space*: the world moved so that the eye is at the origin, and scaled by a power of
//! two so that a typical object is about 1 away. Both happen in `f64`, which lets the kernels run in `f32` at any
//! scale and position.

mod census;
mod corner_rays;
mod illumination;
mod instance;
mod light;
mod marks;
mod near_field;
mod node;
mod placed;
mod placer;
mod plane;
mod solid;
mod style;
mod tessellation;
mod uv_frame;
mod view;

pub(crate) use corner_rays::CornerRays;
pub(crate) use instance::{COINCIDENT, Form, Instance};
pub(crate) use light::{Anchor, Incident, Light, SUN_DISTANCE};
pub(crate) use marks::TIE_BREAK;
pub(crate) use node::PlacedNode;
pub(crate) use placed::World;
pub(crate) use plane::Plane;
pub(crate) use solid::{EyeSide, PlacedSolid};
pub use style::Specular;
pub(crate) use style::{Detail, Falloff, Style};
pub(crate) use uv_frame::{UvFrame, UvMapping};
pub(crate) use view::View;
