//! How a surface answers light. Every mode takes its materials through one [`Bsdf`].

mod bsdf;
mod camera_hits;
mod direct;
#[cfg(test)]
mod fixtures;
mod flat;
mod optics;
mod patterns;
mod phong;
mod polygons;
mod ray_state;
mod sheer_stack;
mod simple;
mod sky;
mod vertex;
mod views;
mod visibility;
mod whitted;

pub(crate) use bsdf::{Beam, Bsdf, ShadingPoint};
pub(crate) use camera_hits::CameraHits;
pub(crate) use flat::FlatBlock;
pub(crate) use phong::Phong;
pub(crate) use ray_state::{RAY_FIELDS, RayState};
pub(crate) use sky::sky;
pub(crate) use vertex::Vertex;
pub use views::Show;
pub(crate) use views::Viewer;
pub(crate) use visibility::{arriving, toward};
pub(crate) use whitted::Whitted;
