//! Numbers for random choices, and the directions and points that are made from them.

mod discrete;
mod points;
mod sobol;
mod spiral;
mod warp;

pub(crate) use discrete::choose;
pub(crate) use points::SamplePoints;
pub(crate) use sobol::Sampler;
pub(crate) use spiral::Spiral;
pub(crate) use warp::{across, circle, cosine_weighted, in_cone, in_disc, in_triangle, on_sphere, visible_facet};
