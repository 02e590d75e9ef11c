//! What every integrator knows of its rays: what they carry, where they arrive, and what reaches that place.

mod camera_hits;
mod sky;
mod state;
mod vertex;
mod visibility;

pub(crate) use camera_hits::CameraHits;
pub(crate) use sky::{backdrop, sky};
pub(crate) use state::{RAY_FIELDS, RayState};
pub(crate) use vertex::Vertex;
pub(crate) use visibility::{arriving, toward};
pub(super) use visibility::{transmittance, transmitted, unoccluded};
